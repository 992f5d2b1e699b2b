import gzip
import json
from functools import cache

import pytest
from builders.decima import models as build
from builders.decima.databases import Database
from builders.decima.models import JOINTS, PLAIN, UINT8, UNORM8, WEIGHTS, moved, stream
from support.gltf import Model, box, flat, near

UPRIGHT_SQUARE = [(0, 0, 0), (1, 0, 0), (0, 2, 0), (1, 2, 0)]


@cache
def real_database(path):
    return Database(json.loads(gzip.decompress(path.read_bytes())))


class Game:
    def __init__(self, mount, name, path=None):
        self.mount, self.name, self.path, self.cores = mount, name, path, []

    def core(self, stem="a", **options):
        database = real_database(self.path) if self.path else None
        self.cores.append(build.Core(self.name, stem, database, **options))
        return self.cores[-1]

    def open(self, *options, without=None):
        files = {k: v for core in self.cores for k, v in core.files().items() if k != without}
        data = ({self.path.name: self.path.read_bytes()} if self.path
                else {"types.json": self.cores[0].database.text()})
        return self.mount(files, *options, data=data)

    def model(self, reference, **options):
        return Model(self.open(**options) / self.cores[0].path(reference))


@pytest.fixture(params=["hzd", "ds", "dsdc"])
def game(request, mount):
    return Game(mount, request.param)


@pytest.mark.parametrize("is_streamed", [False, True])
def test_primitives_share_arrays(game, is_streamed):
    core = game.core(is_streamed=is_streamed)
    vertices, indices = core.vertices(), core.indices()
    floats = stream("3f", [(0, build.FLOAT, 3, 0)], [(0, 0, 0), (0, 5, 0), (0, 0, 7)])
    model = game.model(core.mesh([
        core.primitive(vertices, indices, 0, 3), core.primitive(vertices, indices, 3, 6),
        core.primitive(core.vertices([floats]), core.indices((2, 1, 0), is_wide=True), 0, 3)]))
    assert [mesh["triangles"] for mesh in model.meshes] == [[(0, 1, 2)], [(2, 1, 3)], [(2, 1, 0)]]
    assert model.meshes[1]["POSITION"] == UPRIGHT_SQUARE
    assert model.meshes[1]["NORMAL"] == [(0, 0, 1)] * 4
    assert model.meshes[1]["TEXCOORD_0"] == build.UVS
    assert model.meshes[2]["POSITION"] == [(0, 0, 0), (0, 0, -5), (0, 7, 0)]
    assert model.notes == []


def test_horizon_adds_an_offset_to_indices(mount):
    game = Game(mount, "hzd")
    core = game.core()
    model = game.model(core.mesh([core.primitive(core.vertices(), core.indices(), 0, 3, offset=1)]))
    assert model.meshes[0]["triangles"] == [(1, 2, 3)]


def skinned_vertices(core):
    skin = stream("8B", [(0, UINT8, 4, JOINTS), (4, UNORM8, 4, WEIGHTS)],
                  [(2, 3, 0, 0, 51, 102, 0, 0)] + [(3, 0, 0, 0, 0, 0, 0, 0)] * 3)
    return [core.primitive(core.vertices([*PLAIN, skin]), core.indices())]


def check_character(game):
    core, rig, art = game.core("models/a"), game.core("rig"), game.core("art/b")
    skeleton = rig.far(rig.skeleton({"root": -1, "loose": 0, "hip": 1, "head": 2}))
    colour = art.texture()
    textures = art.far(art.texture_set({art.texture(): 0x80801303, colour: 0x82211101}))
    decoy = art.far(art.texture_set({art.texture(): 0x31211101}))
    effect = core.effect({"Shadowmap": [(1, decoy)], "Deferred": [(3, decoy), (1, textures)]})
    meshes = [core.mesh(skinned_vertices(core), [effect], skin=(skeleton, core.bindings(heights)))
              for heights in ({2: 1.5, 0: 0.5}, {3: 2})]
    whole = core.multi([(mesh, moved()) for mesh in meshes])
    mounted = game.open()
    model = Model(mounted / core.path(whole))
    assert model.bones == ["root", "loose", "hip", "head"]
    assert flat(map(model.in_scene, model.bones)) == near(flat((0, y, 0) for y in (.5, .5, 1.5, 2)))
    assert model.in_scene("head", (1, 0, 0)) == near((0, 2, -1))
    for mesh in model.meshes:
        assert model.influences(mesh, 0) == pytest.approx({"hip": 0.4, "head": 0.2, "root": 0.4})
        assert model.influences(mesh, 1) == {"head": 1}
        assert flat(model.skinned(mesh, n) for n in range(4)) == near(flat(UPRIGHT_SQUARE))
        assert model.picture(mesh) == mounted / art.path(colour, ".png")
    assert [material["alphaMode"] for material in model.json["materials"]] == ["MASK"]
    assert ["no mesh binds" in note for note in model.notes] == [True]


def test_a_character_is_joined_from_three_cores(game):
    check_character(game)


@pytest.mark.parametrize("name", ["hzd", "ds", "dsdc"])
def test_the_real_databases_have_the_fields(mount, corpus, name):
    check_character(Game(mount, name, corpus / f"decima-horizon/types/{name}_types.json.gz"))


def test_only_death_stranding_has_a_third_set_of_weights(game):
    core = game.core()
    elements = [(4 * n, UINT8 if n % 2 else UNORM8, 4, WEIGHTS + n) for n in range(6)]
    row = [0, 0, 0, 51, 0, 1, 2, 3, 0, 0, 0, 0, 4, 5, 6, 7, 51, 0, 0, 0, 8, 9, 10, 11]
    vertices = core.vertices([*PLAIN, stream("24B", elements, [row] * 4)])
    skin = core.skeleton({str(n): -1 for n in range(12)}), core.bindings({})
    model = game.model(core.mesh([core.primitive(vertices, core.indices())], skin=skin))
    expected = {"0": 0.8, "4": 0.2} if game.name == "hzd" else {"0": 0.6, "4": 0.2, "9": 0.2}
    assert model.influences(model.meshes[0], 0) == pytest.approx(expected)


@pytest.mark.parametrize("options", [(), ("names=title",)])
def test_a_texture_in_the_same_core(game, options):
    core = game.core()
    effect = core.effect({"Deferred": [(1, core.texture_set({core.texture(): 0x31211101}))]})
    core.mesh(effects=[effect])
    groups = game.open(*options) / "a.core/groups"
    [model] = map(Model, groups.glob("*/*.glb"))
    assert [model.picture(model.meshes[0])] == list(groups.glob("Texture/*.png"))
    assert model.meshes[0]["material"]["alphaMode"] == "OPAQUE"


def test_the_finest_level_with_its_parts_in_place(game):
    core = game.core()
    square, shadow = core.mesh(), core.mesh(flags=8)
    inner = core.multi([(square, moved(scale=-2)), (shadow, moved())])
    levels = core.levels({shadow: 9, core.multi([(inner, moved(10)), (square, moved())]): 0})
    mounted = game.open()
    model = Model(mounted / core.path(levels))
    assert [box(mesh["POSITION"]) for mesh in model.meshes] == [
        [8, 0, 0, 10, 2, 0], [0, 0, 0, 1, 2, 0]]
    assert [mesh["triangles"][0] for mesh in model.meshes] == [(0, 2, 1), (0, 1, 2)]
    assert model.notes == ["meshes that only cast shadows are left out"]
    assert len(Model(mounted / core.path(shadow)).meshes) == 1


def test_parts_need_no_transforms_in_the_directors_cut(mount):
    game = Game(mount, "dsdc")
    core = game.core()
    assert game.model(core.multi([(core.mesh(), None)])).all("POSITION") == UPRIGHT_SQUARE


def test_what_is_missing_is_named_and_the_rest_kept(game):
    core, gone = game.core(), game.core("gone")
    skin = gone.far(gone.skeleton({"a": -1})), core.bindings({})
    bad = core.primitive(core.vertices(), core.indices(), end=9)
    mesh = core.mesh([bad, *skinned_vertices(core)], [None, gone.far(gone.effect({}))], skin=skin)
    whole = core.multi([(gone.far(gone.mesh()), moved()), (mesh, moved())])
    model = game.model(whole, without="gone.core")
    assert model.all("POSITION") == UPRIGHT_SQUARE and model.bones == []
    assert [note.split(":")[0] for note in model.notes] == [
        "a mesh is left out", "a mesh has no skin", "a mesh is left out", "a mesh has no material"]
    assert ["of gone, which is missing" in note for note in model.notes] == [1, 1, 0, 1]


def test_a_missing_stream_file_is_named(game):
    model = game.model(game.core(is_streamed=True).mesh(), without="a.core.stream")
    [note] = model.notes
    assert model.meshes == [] and "a.core.stream is missing" in note


def test_ranges_that_do_not_add_up_give_no_guess(mount):
    game = Game(mount, "ds")
    model = game.model(game.core(is_streamed=True).mesh(length=512))
    assert model.meshes == [] and "take 768 bytes, but its source has 512" in model.notes[0]


@pytest.mark.plain
def test_a_mesh_that_holds_itself_ends(mount):
    game = Game(mount, "hzd")
    core = game.core()
    model = game.model(core.multi([(0, moved())] * 20))
    assert model.meshes == [] and any("limits" in note for note in model.notes)
