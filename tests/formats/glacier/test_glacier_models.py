import dataclasses
import errno
import math
import subprocess

import pytest
from builders.glacier import resources as build
from builders.glacier.media import Texture
from builders.glacier.rpkg import Resource, package
from support import BUILD, write_files
from support.gltf import Model, box, flat, near

UPRIGHT = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
PRIM, BORG, MATI, MATE = 0xA1, 0xA2, 0xA3, 0xA4
TEXT = Texture(3, side=4, first_inline=0, lz4=True).text()
SKIN = [([153, 0, 0, 0, 0, 102], [1, 0, 0, 0, 0, 2])] * 3


@pytest.fixture
def model(mount):
    return lambda kind, content: Model(mount({f"a.{kind}": content}) / f"a.{kind}.glb")


def character(state=(), slot="mapTexture2D_03"):
    bindings = [("RSTA", list(state)), build.texture_slot("mapTexture2D_01", 2),
                build.texture_slot(slot, 1)]
    return [
        Resource(PRIM, "PRIM", build.prim([{"material": 1, "skin": SKIN}], 8, 0), [BORG, MATI]),
        Resource(BORG, "BORG", build.borg({"root": -1, "spine": 0, "head": 1})),
        Resource(MATI, "MATI", build.mati("coat.mi", bindings), [MATE, TEXT.id, 0xBAD]),
        Resource(MATE, "MATE", build.mate({slot: "mapDiffuse"}, [], {})),
        TEXT,
    ]


def volume(mesh):
    """Positive if a closed mesh is right side out."""
    total = 0
    for triangle in mesh["triangles"]:
        a, b, c = (mesh["POSITION"][index] for index in triangle)
        total += sum(a[i] * (b[i - 2] * c[i - 1] - b[i - 1] * c[i - 2]) for i in range(3))
    return total / 6


@pytest.mark.parametrize("floats", [False, True])
def test_the_finest_level_stands_upright(model, floats):
    meshes = [{"lods": 0xFC, "indices": (2, 1, 0)}, {"lods": 6, "floats": floats, "colours": True}]
    [mesh] = model("PRIM", build.prim(meshes)).meshes
    assert flat(mesh["POSITION"]) == near(flat(UPRIGHT))
    assert flat(mesh["NORMAL"]) == near((0, 0, 1) * 3, 0.01)
    assert flat(mesh["TEXCOORD_0"]) == near((0, 0, 1, 0, 0, 1))
    assert mesh["triangles"] == [(0, 1, 2)]


def loose(resources):
    return {name: data for item in resources for name, data in item.loose(f"{item.type}/").items()}


def packed(resources):
    return {"chunk1.rpkg": package(resources[:2]), "chunk0.rpkg": package(resources[2:])}


@pytest.mark.parametrize("store, options", [
    (loose, ()), (packed, ()), (packed, ("merge",)), (packed, ("names=title",))])
def test_a_character_has_its_skin_and_colour(mount, store, options):
    mounted = mount(store(character()), *options)
    models = [Model(path) for path in mounted.path.rglob("*.PRIM.glb")]
    assert models
    for model in models:
        [mesh] = model.meshes
        assert model.notes == [] and model.bones == ["root", "spine", "head"]
        assert model.in_scene("head") == near((0, 3, 0))
        assert model.influences(mesh, 0) == pytest.approx({"spine": 0.6, "head": 0.4})
        assert flat(model.skinned(mesh, n) for n in range(3)) == near(flat(UPRIGHT))
        assert mesh["material"]["name"] == "coat.mi"
        picture = model.picture(mesh)
        assert f"{TEXT.id:016X}" in picture.name and picture.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("store, options", [
    (packed, "merge"), (packed, "merge,names=title"), (loose, "names=title")])
def test_links_hold_after_extraction(tmp_path, store, options):
    source = write_files(tmp_path / "game", store(character()))
    names = f"{TEXT.id:016X}.TEXT,[assembly:/my coat.texture].pc_tex\n"
    data = write_files(tmp_path / "data", {"hash_list.txt": names.encode()})
    subprocess.run([BUILD / "corefs-tool", "extract", "-o", f"{options},data={data}", source,
                    tmp_path / "out"], check=True)
    [model] = map(Model, (tmp_path / "out").rglob("*.PRIM.glb"))
    assert model.picture(model.meshes[0]).name.count("my coat") == ("title" in options)


@pytest.mark.parametrize("number, content, note, has_picture", [
    (3, build.mate({}, [], {}), "name no colour", False),
    (3, b"damaged", "without their MATE", True),
    (4, b"damaged", "has no picture", False),
])
def test_a_missing_or_guessed_colour_is_noted(mount, number, content, note, has_picture):
    resources = character()
    resources[2].references[2] = TEXT.id
    resources[number] = dataclasses.replace(resources[number], data=content)
    model = Model(mount(loose(resources)) / f"{resources[0].path}.glb")
    assert [note in found for found in model.notes] == [True]
    assert bool(model.picture(model.meshes[0])) == has_picture


def test_a_mod_takes_its_colour_from_the_game(mount, tmp_path):
    prim, *rest = character()
    mod = mount(prim.loose()).source
    game = {"chunk0.rpkg": package([Resource(PRIM, "PRIM", build.prim()), *rest])}
    mounted = mount(game, "merge", f"mod={mod}")
    assert any(model.bones and model.picture(model.meshes[0])
               for model in map(Model, mounted.path.rglob("*.PRIM.glb")))
    alone = Model(mount(mod, f"base={mounted.source}") / f"{prim.name}.glb")
    assert len(alone.bones) == 3 and alone.picture(alone.meshes[0]) is None
    assert ["-o mod=" in note for note in alone.notes] == [True]


@pytest.mark.parametrize("state, expected", [
    ([("CULL", "TwoSided")], {"doubleSided": True, "alphaMode": "OPAQUE"}),
    ([("BENA", 1)], {"doubleSided": False, "alphaMode": "BLEND"}),
    ([("ATST", 1), ("AREF", 51)], {"alphaMode": "MASK", "alphaCutoff": 0.2}),
])
def test_the_render_state_is_kept(mount, state, expected):
    resources = character(state)
    [mesh] = Model(mount(loose(resources)) / f"{resources[0].path}.glb").meshes
    assert expected.items() <= mesh["material"].items()


def test_what_is_missing_is_named(mount):
    prim = character()[0]
    model = Model(mount(prim.loose()) / f"{prim.name}.glb")
    assert flat(model.all("POSITION")) == near(flat(UPRIGHT)) and model.bones == []
    assert model.meshes[0]["material"]["name"] == f"{MATI:016X}"
    assert "no skin" in model.notes[0] and f"{MATI:016X}" in model.notes[1]


def test_joints_of_another_skeleton_give_no_skin(mount):
    resources = character()
    resources[1].data = build.borg({"root": -1})
    model = Model(mount(loose(resources)) / f"{resources[0].path}.glb")
    assert "JOINTS_0" not in model.meshes[0] and "no skin" in model.notes[0]


@pytest.mark.parametrize("mesh, cause", [
    ({"indices": (0, 1, 3)}, "vertex"), ({"floats": True}, "no number")])
def test_a_listing_decodes_no_vertex(mount, mesh, cause):
    damaged = build.prim([mesh]).replace(build.f32(0, 0, 0, 1, 0, 0), build.f32(math.nan) * 6, 1)
    mounted = mount({"a.PRIM": damaged if "floats" in mesh else build.prim([mesh])})
    assert all(path.stat().st_size > 0 for path in mounted.path.glob("a.*"))
    assert mounted.faults() == ""
    with pytest.raises(OSError) as raised:
        (mounted / "a.PRIM.glb").read_bytes()
    assert raised.value.errno == errno.EIO and cause in mounted.faults()


def test_a_damaged_model_says_so(model):
    broken = model("PRIM", build.prim()[:-30])
    assert broken.meshes == [] and "not whole" in broken.notes[0]


def test_a_skeleton_alone(model):
    rig = model("BORG", build.borg({"a": -1, "b": 0, "c": -1}))
    assert flat(map(rig.in_scene, "abc")) == near((0, 1, 0, 0, 2, 0, 0, 1, 0))


def test_areas_become_triangles(model):
    corners = [(0, 0, 0), (2, 0, 0), (2, 3, 1), (0, 3, 1)]
    [mesh] = model("NAVP", build.navp([((1, 1, 0), [(at, None) for at in corners])])).meshes
    assert mesh["POSITION"] == [(0, 0, 0), (2, 0, 0), (2, 1, -3), (0, 1, -3)]
    assert mesh["triangles"] == [(0, 1, 2), (0, 2, 3)]


def test_collision_shapes_are_in_place_and_right_side_out(model):
    solids = [build.primitive("BOX", 1, 2, 3), build.primitive("SPH", 2),
              build.primitive("CAP", 1, 2)]
    found = model("ALOC", build.aloc(
        {"CVX": [build.hull()], "TRI": [build.triangles(n) for n in (0, 4, 8)], "ICP": solids}))
    hull, *meshes, cuboid, sphere = found.meshes
    assert hull["POSITION"] == [(1, 3, -2), (2, 3, -2), (1, 4, -2)]
    assert [
        (mesh["POSITION"], mesh["triangles"]) for mesh in meshes
    ] == [(UPRIGHT, [(0, 1, 2)])] * 3
    assert box(cuboid["POSITION"]) == [0, 0, -4, 2, 6, 0] and volume(cuboid) == 48
    assert box(sphere["POSITION"]) == near((-1, 1, -4, 3, 5, 0)) and 30 < volume(sphere) < 33.6
    assert ["capsules" in note for note in found.notes] == [True]


def test_capsules_alone_still_give_their_note(model):
    found = model("ALOC", build.aloc({"ICP": [build.primitive("CAP", 1, 2)]}))
    assert found.meshes == [] and "capsules" in found.notes[0]


def test_shapes_do_not_each_read_the_file(mount):
    content = build.aloc({"ICP": [build.primitive("BOX", 1, 2, 3)] * 200}) + bytes(1 << 20)
    mounted = mount({"a.ALOC": content})
    assert len(Model(mounted / "a.ALOC.glb").meshes) == 200
    assert mounted.bytes_read() < 8 * len(content)
