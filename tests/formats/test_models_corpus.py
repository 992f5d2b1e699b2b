"""Real models against the values that another reader gave."""

import pytest
from support import read_json
from support.gltf import Model, box, flat, near


def triangle_count(model):
    return sum(len(mesh["triangles"]) for mesh in model.meshes)


def used_positions(model):
    return [mesh["POSITION"][n] for mesh in model.meshes for n in set(flat(mesh["triangles"]))]


def check_box(points, expected):
    assert box(points) == pytest.approx(expected["min"] + expected["max"], abs=2e-4, rel=1e-5)


def check_rest_pose(model):
    for mesh in model.meshes:
        for vertex in range(0, len(mesh.get("JOINTS_0", [])), 16):
            assert model.skinned(mesh, vertex) == near(mesh["POSITION"][vertex], 1e-3)


def test_hitman(mount, corpus):
    mounted = mount(corpus / "glacier-more/files")
    for name, expected in read_json(corpus / "glacier-more/expected/models.json").items():
        model = Model(mounted / f"{name}.glb")
        assert len(model.meshes) == expected["meshes"], name
        assert len(model.all("POSITION")) == expected["vertices"]
        assert triangle_count(model) == expected["triangles"]
        check_box(model.all("POSITION"), expected["box_y_up"])
        check_box(model.all("TEXCOORD_0"), expected["uv_box"])
        assert model.bones == expected.get("bones", [])
        assert {material.get("name") for material in model.json["materials"]} - {None} == {
            title or id for id, title in expected["materials"].items()}
        check_rest_pose(model)


def test_zelda(mount, corpus):
    mounted = mount(corpus / "nintendo-more/files")
    for name, models in read_json(corpus / "nintendo-more/expected/model/geometry.json").items():
        [expected], model = models.values(), Model(mounted / f"model/{name}.glb")
        assert len(used_positions(model)) == expected["vertices_used"], name
        assert triangle_count(model) == expected["triangles"]
        check_box(used_positions(model), expected)
        assert model.bones == expected["bones"]
        assert [material["name"] for material in model.json["materials"]] == expected["materials"]
        for mesh in model.meshes:
            first = expected["first_triangle"][mesh["name"]]
            assert list(mesh["triangles"][0]) == first["indices"]
            assert mesh["POSITION"][first["indices"][0]] == near(first["first_vertex_in_model"])
        check_rest_pose(model)
    for path in (corpus / "nintendo-more/expected/phive").iterdir():
        expected, model = read_json(path), Model(mounted / f"phive/{path.stem}.glb")
        assert triangle_count(model) == expected["triangles"]
        check_box(model.all("POSITION"), expected["bounds"])
