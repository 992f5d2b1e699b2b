from dataclasses import replace

import pytest
from builders.glacier.media import RGBA8, Texture, bank, event
from builders.glacier.rpkg import Resource, package
from support import names, read_json, shell
from support.game_pictures import check_png, read_dds

TEXT = "0000000000000001.TEXT"

each_texture = pytest.mark.parametrize(
    "texture",
    [
        Texture(1),
        Texture(1, atlas=bytes(28), states_atlas_offset=False),
        Texture(2, atlas=bytes(28)),
        Texture(2, side=4, format=RGBA8, first_inline=0, states_atlas_offset=False),
        Texture(3),
        Texture(3, lz4=True, atlas=bytes(28)),
    ],
    ids=["h1", "h1 atlas", "h2 atlas", "h2 whole", "h3", "h3 lz4"],
)


@each_texture
def test_a_texture_takes_all_mips_from_its_texd(mount, texture):
    root = mount({"chunk0.rpkg": package([texture.text(), replace(texture.texd(), lz4=True)])})
    stem = root / f"chunk0.rpkg/TEXT/{TEXT}"
    assert shell('ls -l "$1"', stem.parent).count(".png") == 1
    assert root.stats()["chunks_decompressed"] == 0
    assert read_dds(stem.parent / f"{TEXT}.dds").pixels == b"".join(texture.mips())
    check_png(stem)
    game = read_json(stem.parent / f"{TEXT}.json")["game"]
    assert game == ["HITMAN", "HITMAN 2", "HITMAN 3"][texture.game - 1]


@each_texture
def test_without_its_texd_a_texture_shows_its_own_mips(mount, texture):
    dds = read_dds(mount(texture.text().loose()) / f"{TEXT}.dds")
    assert dds.width == texture.side >> texture.first_inline
    assert dds.pixels == b"".join(texture.mips()[texture.first_inline:])


@pytest.mark.parametrize(
    "game, other, width",
    [
        (2, Texture(2, atlas=bytes(28)), 16),
        (2, Texture(2, side=32), 4),
        (3, Texture(3, side=8), 4),
        (3, Texture(3, side=32), 4),
        (3, Texture(3, format=RGBA8), 4),
    ],
    ids=["own atlas", "other measures", "too short", "too long", "other format"],
)
def test_a_texd_is_used_only_if_it_fits(mount, game, other, width):
    texture = Texture(game)
    dds = read_dds(mount(texture.text().loose() | other.texd().loose()) / f"{TEXT}.dds")
    assert dds.width == width
    assert dds.pixels == b"".join(texture.mips()[-width.bit_length():])


@pytest.mark.parametrize("lz4", [False, True])
def test_a_cube_has_each_face_with_all_its_mips(mount, lz4):
    cube = Texture(3, lz4=lz4, faces=6)
    root = mount(cube.text().loose() | cube.texd().loose())
    assert read_dds(root / f"{TEXT}.dds").pixels == b"".join(
        mip[len(mip) // 6 * face:][: len(mip) // 6] for face in range(6) for mip in cube.mips()
    )
    header = read_json(root / f"{TEXT}.json")
    assert (header["cube"], header["layers"], "no_picture" in header) == (True, 6, False)
    assert (root / f"{TEXT}.png").exists()


@pytest.mark.parametrize("name, meta", [(".meta.json", b'{"a": [1,]}'), (".meta", b"short")])
def test_a_damaged_meta_is_reported_and_shrinks_no_picture(mount, name, meta):
    texture, whole = Texture(3), Texture(3, first_inline=0)
    root = mount({
        TEXT: texture.text().data, TEXT + name: meta, **texture.texd().loose(),
        f"whole/{TEXT}": whole.text().data, f"whole/{TEXT}{name}": meta,
    })
    assert not (root / f"{TEXT}.png").exists()
    assert f"its {name} file" in read_json(root / f"{TEXT}.json")["no_picture"]
    assert f"its {name} file" in root.log()
    assert read_dds(root / f"whole/{TEXT}.dds").width == 16


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_meta_json_as_editors_save_it(mount, encoding):
    texture = Texture(3)
    meta = '{"hash_reference_data":\r\n[{"hash": "0000000000000002"}]}\r\n'.encode(encoding)
    root = mount({TEXT: texture.text().data, f"{TEXT}.meta.json": meta, **texture.texd().loose()})
    assert read_dds(root / f"{TEXT}.dds").width == 16


def test_a_volume_has_no_picture(mount):
    root = mount({TEXT: Texture(3, shape=1).text().data, "notes.text": b"words"})
    assert names(root.path) == [TEXT, f"{TEXT}.json", "notes.text"]
    assert "not established" in read_json(root / f"{TEXT}.json")["no_picture"]


def test_whole_files_get_their_true_extensions(mount):
    views = {
        "a.GFXI.png": b"\x89PNG..", "b.GFXI.jpg": b"\xff\xd8\xff.", "c.GFXI.dds": b"DDS .",
        "d.GFXV.usm": b"CRID.", "e.WWEM.wem": b"RIFF.", "f.WWES.wem": b"RIFF..",
    }
    files = {name[:-4]: content for name, content in views.items()}
    files |= {"g.WBNK": bank(b"BKHD.") + b"rest", "h.GFXI": b"odd", "i.WBNK": bank(b"BKHD.")[:-1]}
    views["g.WBNK.bnk"] = b"BKHD."
    root = mount(files)
    listed = [name for name in names(root.path) if not name.endswith(".json")]
    assert {name: (root / name).read_bytes() for name in listed} == files | views


@pytest.mark.parametrize("effect", [None, 0xFFFFFFFF, 1])
def test_an_event_with_one_sound(mount, effect):
    resource = Resource(1, "WWEV", event([(7, b"RIFF")], [(2, 8, b"RI")], effect), [10, 11, 12])
    root = mount(resource.loose())
    assert (root / f"{resource.name}.wem").read_bytes() == b"RIFF"
    assert read_json(root / f"{resource.name}.json") == {
        "name": "Play_beep", "radius": 2.5, "embedded": [{"wem_id": 7, "size": 4}],
        "streamed": [{"wem_id": 8, "resource": "000000000000000C", "prefetch_size": 2}],
    } | ({"effect": "000000000000000B"} if effect == 1 else {})


def test_an_event_with_several_sounds_has_a_folder(mount):
    root = mount({"a.WWEV": event([(7, b"one"), (4_000_000_000, b"two")])})
    assert names(root.path) == ["a.WWEV", "a.WWEV.json", "a.WWEV.sounds"]
    sounds = {path.name: path.read_bytes() for path in (root / "a.WWEV.sounds").iterdir()}
    assert sounds == {"7.wem": b"one", "4000000000.wem": b"two"}


@pytest.mark.parametrize("options, folder", [(["merge"], "chunk1"), ([], "chunk1.rpkg")])
@pytest.mark.parametrize(
    "patches, width",
    [
        ({"chunk0patch1": "deletes"}, 4),
        ({"chunk0patch1": "deletes", "chunk0patch2": "adds"}, 16),
        ({"chunk0patch2": "adds", "chunk0patch10": "deletes"}, 4),
        ({"chunk2patch1": "deletes"}, 16),
    ],
    ids=["deleted", "added again", "deleted again", "deleted in another partition"],
)
def test_a_texd_that_a_patch_deletes_is_not_used(mount, options, folder, patches, width):
    texture = Texture(3)
    texd = texture.texd()
    kinds = {"deletes": package([], deletions=[texd.id]), "adds": package([texd], deletions=[])}
    files = {"chunk0.rpkg": package([texd]), "chunk1.rpkg": package([texture.text()])}
    root = mount(files | {f"{name}.rpkg": kinds[kind] for name, kind in patches.items()}, *options)
    assert read_dds(root / f"{folder}/TEXT/{TEXT}.dds").width == width
