import struct

import pytest
from builders.nintendo import media
from builders.nintendo import models as build
from builders.nintendo.archives import mcpk
from support import read_json
from support.gltf import Model, flat, near

IN_PLACE = (0, 0, 0, 1, 0, 0, 0, 1, 0)
AT_THE_HEAD = (0, 3, 0, 0, 4, 0, -1, 3, 0)


def one_texture(name):
    return media.bfres(media.bntx(media.Texture(4, 4, 0x1A01, name=name)))


@pytest.mark.parametrize("version", [5, 10])
@pytest.mark.parametrize("weight_count, positions, influences", [
    (0, AT_THE_HEAD, {"Head": 1}), (1, AT_THE_HEAD, {"Head": 1}),
    (2, IN_PLACE, {"Head": 0.8, "Root": 0.2})])
def test_vertices_are_in_the_space_that_their_weights_imply(
        mount, version, weight_count, positions, influences):
    model = Model(mount({"a.bfres": build.scene_file(version, weight_count)}) / "a.bfres.glb")
    [mesh] = model.meshes
    assert (mesh["name"], mesh["material"]["name"]) == ("Body", "Fur")
    assert flat(mesh["POSITION"]) == near(positions)
    assert flat(model.skinned(mesh, n) for n in range(3)) == near(positions)
    assert model.influences(mesh, 0) == pytest.approx(influences)
    assert flat(mesh["NORMAL"]) == near((0, 0, 1) * 3) and mesh["TEXCOORD_0"] == [(1, 0)] * 3
    assert ["Fur_Alb" in note for note in model.notes] == [True]


@pytest.mark.parametrize("name, content, picture", [
    ("TexToGo/Fur_Alb.txtg", media.txtg(media.Texture(4, 4, 0x202)), "TexToGo/Fur_Alb.txtg.png"),
    ("Model/a #1.Tex.bfres", one_texture("Fur_Alb"), "Model/a #1.Tex.bfres.png"),
    ("Model/a #1.Tex.bfres",
     media.bfres(media.bntx(*(media.Texture(4, 4, 0x1A01, name=n) for n in ("b", "Fur_Alb")))),
     "Model/a #1.Tex.bfres.textures/Fur_Alb.png")])
def test_the_colour_is_linked(mount, name, content, picture):
    mounted = mount({"Model/a #1.bfres": build.scene_file(), name: content})
    model = Model(mounted / "Model/a #1.bfres.glb")
    assert model.picture(model.meshes[0]) == mounted / picture and model.notes == []
    assert model.json["samplers"] == [{"wrapS": 33648, "wrapT": 33071}]


def test_no_link_leads_to_a_missing_or_another_picture(mount):
    files = {"TexToGo/Fur_Alb.txtg": media.txtg(media.Texture(4, 4, 0x202))[:40],
             "a.bfres": build.scene_file(), "a.Tex.bfres": one_texture("Eye_Alb")}
    model = Model(mount(files) / "a.bfres.glb")
    assert model.picture(model.meshes[0]) is None and "Fur_Alb" in model.notes[0]


def test_unknown_normals_cost_only_themselves(mount):
    content = build.scene_file().replace(b"\2\x0e\0\0", b"\2\x7f\0\0")
    model = Model(mount({"a.bfres": content}) / "a.bfres.glb")
    assert "NORMAL" not in model.meshes[0] and "0x7f02" in model.notes[1]


@pytest.mark.parametrize("stride, cause", [(0, "overlap"), (1 << 20, "")])
def test_bad_buffers_are_a_fault(mount, stride, cause):
    content = build.scene_file().replace(
        struct.pack("<I12xI", 6, 12), struct.pack("<I12xI", stride, 12)
    )
    mounted = mount({"a.bfres": content})
    model = Model(mounted / "a.bfres.glb")
    assert model.meshes == [] and "a shape is left out" in model.notes[1]
    assert "a.bfres.glb" in mounted.faults() and cause in mounted.faults()


def test_a_retail_model_has_its_skeleton_and_says_why_no_more(mount):
    mounted = mount({"a.bfres.mc": mcpk(build.scene_file(flags=9))})
    model = Model(mounted / "a.bfres.mc.glb")
    assert model.meshes == [] and model.in_scene("Head", (1, 0, 0)) == near((0, 4, 0))
    assert "MeshCodec" in model.notes[0]
    assert "MeshCodec" in str(read_json(mounted / "a.bfres.mc.json"))


def test_a_collision_shape(mount):
    model = Model(mount({"a.bphsh": build.bphsh()}) / "a.bphsh.glb")
    corners = [[mesh["POSITION"][n] for n in triangle]
               for mesh in model.meshes for triangle in mesh["triangles"]]
    a, b, c, d = (-1, -2, -4), (1, -2, -4), (1, -2, 4), (-1, -2, 4)
    assert corners == [[a, b, c], [a, c, d], [(0, 0, 0), (0, 9.5, 0), (0, 0, 1)]]
