"""The JSON of models, collision shapes, trails and layouts."""

import pytest
from builders.nintendo import layouts
from builders.nintendo import models as build
from support import read_json


@pytest.mark.parametrize("version", [5, 8, 9, 10])
def test_a_model(body, version):
    view = body("a.bfres", build.model_file(version))
    pose = {"visible": True, "scale": [0, 1, 2], "rotation": [3, 4, 5], "translation": [7, 8, 9]}
    assert view["models"] == {"Wolf": {
        "bones": {"Root": {"parent": None} | pose, "Head": {"parent": "Root"} | pose},
        "materials": {"Fur": {
            "textures": {"_a0": {"name": "Fur_Alb", "wrap": [1, 2]}}, "shader_archive": "arc",
            "shading_model": "model", "attributes": {}, "samplers": {"_a0": "_a0"},
            "options": {"color": "2"} | ({"shadow": True} if version == 10 else {}),
            "render_info": {"pass": ["no"]}, "user_data": {"Note": [7]},
            "parameters": {"Gloss": 0.5, "Srt": [1, 0, 1, 2, 3, 4]}}},
        "shapes": {"Body": {"material": "Fur", "bone": "Head", "weights_per_vertex": 2,
                            "vertices": 24, "triangles": [12, 4],
                            "attributes": {"_p0": "0x1805"}}}}}
    walk = {"frames": 30, "loop": True} if version == 10 else {}
    assert view["skeletal_animations"] == {"Walk": walk}
    assert view["material_animations"] == {"Blink": {}} and "no_geometry" not in view


def test_a_retail_model(mount):
    model = {"Model/a.bfres": build.model_file(flags=2 | 8)}
    shared = build.external_names({1 << 40: "low", build.EXTERNAL_KEY: "color", 1 << 62: "high"})
    for files, name in ((model, "0x1122334455667788"),
                        (model | {"Shader/ExternalBinaryString.bfres.mc": shared}, "color")):
        view = read_json(mount(files) / "Model/a.bfres.json")
        assert view["models"]["Wolf"]["materials"]["Fur"]["options"] == {"shadow": True, name: "2"}
        assert "mesh codec" in view["no_geometry"]


def test_a_collision_shape(body):
    assert body("a.bphsh", build.bphsh()) == {
        "kind": "shape", "shape": "hknpMeshShape", "vertices": 7, "triangles": 3,
        "bounds": {"min": [-1, -2, -4], "max": [1, 9.5, 4]},
        "materials": [{"material": 7, "sub_material": 1, "flags": "0x0000000000000002",
                       "collision_mask": "0x00000000000000ff"}]}


def test_trails(body):
    points = [[[0, 1, 2], [3, 4, 5], [6, 7, 8], [9, 10, 11]]]
    assert body("a.wbr", build.wbr())["trails"] == [
        {"name": "Sword", "unknown1": 1, "unknown2": 2, "points": points}]


@pytest.mark.parametrize("version, order", [(9, "<"), (5, ">")])
def test_a_layout(body, version, order):
    def pane(kind, **more):
        return {"type": kind, "visible": True, "origin": 2, "alpha": 128, "translation": [0, 1, 2],
                "rotation": [3, 4, 5], "scale": [6, 7], "size": [8, 9], **more}

    def material(name):
        return {"name": name, "colors": ["#00000000", "#ff8000ff"], "textures": ["Icon"]}

    children = {
        "Picture": pane("pic", colors=["#ffffffff"] * 4, material=material("Shown"),
                        uv=[list(range(8))]),
        "Text": pane("txt", material=7, font="Bold", text="剣!", colors=["#00000000"] * 2,
                     font_size=[1, 2], text_id="id"),
        "Part": pane("prt", magnify=[1, 1], overrides=["Inner"], layout="Button")}
    assert body("a.bflyt", layouts.bflyt(version, order)) == {
        "name": "Menu", "width": 1280, "height": 720, "textures": ["Icon"], "fonts": ["Bold"],
        "panes": {"Root": pane("pan", user_data={"N": [-5], "S": "N"}, children=children)},
        "other_materials": [material("Frame")], "groups": {"All": ["Text"]},
        "undecoded_sections": ["cnt1"]}


def test_an_unknown_kind_of_pane_keeps_its_children(body):
    view = body("a.bflyt", layouts.bflyt().replace(b"pan1", b"new1").replace(b"cnt1", b"usd1"))
    assert list(view["panes"]["$undecoded"]["children"]) == ["Picture", "Text", "Part"]
    assert view["undecoded_sections"] == ["new1", "usd1", "usd1"]


@pytest.mark.parametrize("version, order", [(9, "<"), (5, ">")])
def test_the_animation_of_a_layout(body, version, order):
    view = body("a.bflan", layouts.bflan(version, order))
    assert "no public layout" in view["targets"][1].pop("error")
    assert view == {
        "name": "In", "order": 3, "start": -1, "end": 20, "binds_children": True, "groups": ["All"],
        "frames": 20, "loop": True, "textures": ["Tex"], "targets": [
            {"name": "Text", "kind": 0, "tracks": [
                {"tag": "FLPA", "index": 0, "component": 1, "keys": [[0, 5, 0.5]]},
                {"tag": "FLPA", "index": 0, "component": 0, "keys": [[2, 1]]}]},
            {"name": "User", "kind": 2}]}
