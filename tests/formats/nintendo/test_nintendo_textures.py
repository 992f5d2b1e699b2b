import random
from dataclasses import replace

import pytest
from builders.nintendo.archives import mcpk, yaz0, zstd
from builders.nintendo.media import Texture, bfres, bntx, listed_bfres, txtg
from PIL import Image
from support import names, read_json, shell
from support.game_pictures import check_png, read_dds
from support.picture_checks import read_picture, read_with_imagemagick

RGBA8 = (1, 1, 4)
TWO = [Texture(8, 8, 0x1A01, name="Wood^s"), Texture(5, 3, 0x0B01, RGBA8, name="a/b.c")]


@pytest.mark.parametrize(
    "texture",
    [
        Texture(100, 300, 0x1A06, mips=9, stack_height=8),
        Texture(37, 21, 0x0201, (1, 1, 1), stack_height=32),
        Texture(19, 9, 0x0B01, RGBA8, mips=2, tile_mode=1),
        Texture(16, 16, 0x1F0A, (4, 4, 16), mips=3, layers=6, shape=3, stack_height=1),
        Texture(50, 50, 0x3206, (8, 5, 16), layers=2, stack_height=2),
    ],
    ids=["mips", "bytes", "plain rows", "cube", "astc"],
)
def test_a_bntx_is_untiled(mount, texture):
    root = mount({"a.bntx": bntx(texture)})
    dds = read_dds(root / "a.bntx.dds")
    assert (dds.width, dds.height, dds.mips) == (texture.width, texture.height, texture.mips)
    assert dds.pixels == texture.pixels()


@pytest.mark.parametrize(
    "texture, options",
    [
        (Texture(100, 200, 0x0202, mips=8), {}),
        (Texture(100, 200, 0x0202, mips=8), {"trimmed": True, "with_sizes": False}),
        (Texture(8, 8, 0x0901, (4, 4, 16), mips=2, layers=3), {"trimmed": True}),
        (Texture(64, 64, 0x0101, (8, 8, 16)), {}),
        (Texture(9, 9, 0x0C0C, (1, 1, 1)), {}),
        (Texture(64, 160, 0x0202, stack_height=8), {}),
        (Texture(64, 160, 0x0202, stack_height=4), {"trimmed": True}),
    ],
    ids=["padded", "trimmed", "layers", "astc", "bytes", "tall stacks", "halved stacks"],
)
def test_a_txtg_is_untiled(mount, texture, options):
    root = mount({"a.txtg": txtg(texture, **options)})
    assert read_dds(root / "a.txtg.dds").pixels == texture.pixels()


@pytest.mark.parametrize("code", [0x0101, 0x0102])
@pytest.mark.parametrize("word, block", [(32563, (4, 4)), (32628, (8, 5)), (32631, (8, 8))])
def test_the_astc_block_of_a_txtg_is_in_its_own_word(mount, code, word, block):
    texture = Texture(64, 80, code, (*block, 16))
    content = txtg(texture)
    assert content[0x44:0x48] == word.to_bytes(4, "little")
    root = mount({"a.txtg": content})
    assert read_json(root / "a.txtg.json")["pixel_format"] == "ASTC_%dx%d" % block
    assert read_dds(root / "a.txtg.dds").pixels == texture.pixels()


@pytest.mark.parametrize("block, stated", [((4, 4), 0x77), ((8, 8), 0x33)])
def test_an_astc_block_that_belies_the_length_gives_no_picture(mount, block, stated):
    content = bytearray(txtg(Texture(64, 64, 0x0102, (*block, 16))))
    content[0x44] = stated
    root = mount({"a.txtg": content})
    assert names(root.path) == ["a.txtg", "a.txtg.json"]
    assert "where its format would take" in read_json(root / "a.txtg.json")["no_picture"]


@pytest.mark.parametrize("code, order", [(0x0B01, "RGBA"), (0x0B06, "RGBA"), (0x0C01, "BGRA")])
def test_other_programs_read_32_bit_pixels_in_either_order(mount, code, order):
    texture = Texture(19, 9, code, RGBA8, mips=2)
    stored = Image.frombytes("RGBA", (19, 9), texture.pixels(mips=1), "raw", order)
    dds = mount({"a.bntx": bntx(texture)}) / "a.bntx.dds"
    assert read_picture(dds).tobytes() == read_with_imagemagick(dds) == stored.tobytes()


def test_mips_past_one_pixel_are_left_out(mount):
    texture = Texture(8, 8, 0x0202, mips=7, layers=2)
    dds = read_dds(mount({"a.txtg": txtg(texture)}) / "a.txtg.dds")
    assert (dds.mips, dds.pixels) == (4, texture.pixels(mips=4))


def test_a_png_takes_its_channels_from_their_sources(mount):
    root = mount({
        "a.bntx": bntx(Texture(9, 9, 0x0B01, RGBA8, channels=b"\4\0\1\2")),
        "a.txtg": txtg(Texture(9, 9, 0x0A0A, RGBA8, channels=b"\2\4\5\0")),
    })
    check_png(root / "a.bntx", "B01R")
    check_png(root / "a.txtg", "B01R")
    assert read_json(root / "a.txtg.json") == {
        "format": "TXTG", "version": 17, "width": 9, "height": 9, "depth": 1, "layers": 1,
        "mips": 1, "cube": False, "pixel_format": "R8G8B8A8", "pixel_format_code": "0x0a0a",
        "srgb": False, "channels": "B01R",
    }


@pytest.mark.parametrize(
    "name, content", [("a.bntx", bntx(*TWO)), ("a.bfres", bfres(bntx(*TWO), at=0x41000))],
    ids=["bntx", "bfres"],
)
def test_several_textures_make_a_folder(mount, name, content):
    root = mount({name: content})
    folder = root / f"{name}.textures"
    assert names(root.path) == [name, f"{name}.json", folder.name]
    stems = ["Wood^s", "a%2Fb.c"]
    assert names(folder) == [stem + end for stem in stems for end in (".dds", ".json", ".png")]
    for stem, texture in zip(stems, TWO):
        assert read_dds(folder / f"{stem}.dds").pixels == texture.pixels()
        check_png(folder / stem)
    listed = [read_json(folder / f"{stem}.json") for stem in stems]
    assert read_json(root / f"{name}.json")["textures"] == listed


@pytest.mark.parametrize("at", [0x3FFE0, 0x3FFF8, 0x40000, 0x80000])
def test_a_bfres_has_its_textures_at_any_aligned_offset(mount, at):
    root = mount({"a.bfres": bfres(bntx(TWO[0]), at=at)})
    assert read_dds(root / "a.bfres.dds").pixels == TWO[0].pixels()


def test_a_bfres_without_textures_has_only_its_header(mount):
    root = mount({"a.bfres": bfres(), "u.bfres": b"FRES\4\5\0\3\xfe\xff" + bytes(60)})
    assert names(root.path) == ["a.bfres", "a.bfres.json", "u.bfres", "u.bfres.json"]
    assert read_json(root / "a.bfres.json") == {
        "format": "BFRES", "platform": "Switch", "version": "5.0.3", "name": "model",
        "textures": [],
    }
    assert read_json(root / "u.bfres.json")["version"] == "4.5.0.3"


@pytest.mark.parametrize(
    "name, content, reason",
    [
        ("a.bntx", bntx(replace(TWO[0], depth=4)), "volumes"),
        ("a.bntx", bntx(Texture(4, 4, 0x0701, (1, 1, 2))), "format is not known"),
        ("a.bntx", bntx(Texture(32, 32, 0x1A01, stack_height=1))[:-1], "mip 0"),
        ("a.txtg", txtg(Texture(64, 64, 0x0B0B, RGBA8)), "16384 bytes"),
    ],
    ids=["volume", "5-6-5", "cut short", "wider pixels"],
)
def test_a_doubtful_layout_gives_no_picture(mount, name, content, reason):
    root = mount({name: content})
    assert names(root.path) == [name, f"{name}.json"]
    header = read_json(root / f"{name}.json")
    assert reason in header.get("textures", [header])[0]["no_picture"]


def test_listing_textures_decodes_nothing(mount):
    root = mount({"a.bntx": bntx(*TWO), "b.txtg": txtg(Texture(64, 64, 0x0202, mips=3))})
    assert shell('ls -lR "$1"', root.path).count(".png") == 3
    assert root.stats()["chunks_decompressed"] == 0


def test_listing_packed_models_decompresses_only_their_headers(mount):
    noise = random.Random(1).randbytes(1 << 20)
    models = [mcpk(listed_bfres(10, *files) + noise) for files in ((), (b"",), (b"7", b"flag"))]
    root = mount({f"{n:03}.bfres.mc": models[n % 3] for n in range(200)})
    before = root.bytes_read()
    assert names(root.path) == [
        f"{n:03}.bfres.mc{suffix}" for n in range(200) for suffix in ("", ".json")
    ]
    assert root.stats()["chunks_decompressed"] == 0
    assert root.bytes_read() - before < 200 * 150_000


@pytest.mark.parametrize("version", [5, 8, 9, 10, 11])
@pytest.mark.parametrize("wrap", [bytes, mcpk, zstd, yaz0])
def test_a_model_that_lists_textures_has_them(mount, version, wrap):
    one, two = (listed_bfres(version, b"flag", bntx(*TWO[:n]), padding=5000) for n in (1, 2))
    root = mount({"a.bfres": wrap(one), "b.bfres": wrap(two)})
    assert names(root.path) == [
        "a.bfres", "a.bfres.dds", "a.bfres.json", "a.bfres.png",
        "b.bfres", "b.bfres.json", "b.bfres.textures",
    ]
    assert read_dds(root / "a.bfres.dds").pixels == TWO[0].pixels()


def test_the_views_of_a_document_share_one_parse(mount):
    root = mount({"a.bfres": bfres(bntx(TWO[0]), at=8 << 20)})
    before = root.bytes_read()
    for suffix in ".json", ".dds", ".png":
        assert (root / f"a.bfres{suffix}").stat().st_size > 0
    assert 16 << 20 < root.bytes_read() - before < 20 << 20  # the search, and the models
