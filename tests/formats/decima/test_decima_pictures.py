import mmap
import os
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import pytest
from builders.decima import media as build
from builders.decima.archives import pieces
from builders.decima.media import KEY, noise
from PIL import Image
from support import names, read_json
from support.picture_checks import (
    BGRA, GREY, Dds, check_pngs, greatest_difference, read_dds, read_picture,
    read_with_imagemagick, swap_red_and_blue,
)

STREAM = "art/big.core.stream"
BC6H_MODES = [0, 1, *(number for number in range(32) if number & 2)]  # the 4 reserved ones too


def view(mounted, suffix, core="a", type="Texture"):
    return mounted / f"{core}.core/groups/{type}/{KEY}{suffix}"


def pictures(mounted, core="a", type="Texture"):
    listed = names(view(mounted, "", core, type).parent)
    return [name.removeprefix(KEY) for name in listed if name.endswith((".png", ".dds"))]


def read_exactly(path, offset, size):
    """Past the page cache, so that the kernel reads nothing ahead."""
    descriptor = os.open(path, os.O_RDONLY | os.O_DIRECT)
    try:
        buffer = mmap.mmap(-1, size)
        return buffer[: os.preadv(descriptor, [buffer], offset)]
    finally:
        os.close(descriptor)


@pytest.mark.parametrize(
    "format, block_size, code",
    [
        (build.BC1, 8, "DXT1"),
        (build.BC2, 16, "DXT3"),
        (build.BC3, 16, "DXT5"),
        (build.BC4, 8, "ATI1"),
        (build.BC5, 16, 83),
    ],
)
def test_random_blocks_agree_with_pillow(mount, format, block_size, code):
    blocks = noise(64 * 33 * block_size)
    mounted = mount({"a.core": build.texture(format, (255, 130), blocks)})
    png, dds = view(mounted, ".png"), view(mounted, ".dds")
    assert read_dds(dds) == Dds((255, 130), 0, 1, code, 1, False, blocks)
    assert greatest_difference(read_picture(png), read_picture(dds)) <= 1
    check_pngs([png])


def test_signed_blocks_are_unsigned_ones_moved_by_half(mount):
    """Pillow 9.4 misreads signed blocks, so it is given their unsigned twins."""
    blocks = noise(256 * 16)
    moved = bytes(byte ^ 0x80 * (at % 8 < 2) for at, byte in enumerate(blocks))
    mounted = mount({
        "signed.core": build.texture(build.BC5S, (64, 64), blocks),
        "twin.core": build.texture(build.BC5, (64, 64), moved),
    })
    png, dds = view(mounted, ".png", "signed"), view(mounted, ".dds", "twin")
    assert greatest_difference(read_picture(png), read_picture(dds)) <= 2


def test_every_mode_of_bc7_equals_pillow(mount):
    blocks = bytearray(noise(8 * 1024 * 16))
    for number, at in enumerate(range(0, len(blocks), 16)):
        blocks[at] = (blocks[at] << 1 | 1) << number % 8 & 0xFF
    mounted = mount({"a.core": build.texture(build.BC7, (512, 256), bytes(blocks))})
    png, dds = (read_picture(view(mounted, suffix)) for suffix in (".png", ".dds"))
    assert greatest_difference(png, dds) == 0


def every_mode_of_bc6h(mount, format):
    blocks = b"".join(build.bc6h_blocks(mode, 256) for mode in BC6H_MODES)
    return mount({"a.core": build.texture(format, (64, 64 * len(BC6H_MODES)), blocks)})


def test_every_mode_of_bc6h_agrees_with_pillow(mount):
    mounted = every_mode_of_bc6h(mount, build.BC6H)
    png, dds = view(mounted, ".png"), view(mounted, ".dds")
    assert read_dds(dds).format == 95
    assert greatest_difference(read_picture(png), read_picture(dds)) <= 1
    check_pngs([png])


@pytest.mark.parametrize(
    "format, digest",
    [
        (build.BC6H, "61c2b635ae3c966e53138c8094446cb1e578d7582e133f4d8e28b1f4f74251a1"),
        (build.BC6HS, "a4d316fb4b348333622b11801954b5a4099f1fc293b0b814ba80c7bc480ccc56"),
    ],
    ids=["unsigned", "signed"],
)
def test_every_mode_of_bc6h_equals_mesa(mount, format, digest):
    """Digests of Mesa 22.3's floats, clipped and rounded. Pillow 9.4 misreads signed blocks."""
    picture = read_picture(view(every_mode_of_bc6h(mount, format), ".png"))
    assert sha256(picture.convert("RGB").tobytes()).hexdigest() == digest


def test_one_pixel_of_each_format(mount):
    nan = float("nan")
    cases = {
        build.RGBA8: (b"\1\2\3\4", BGRA, (1, 2, 3, 4)),
        build.R8: (b"\7", GREY, (7, 7, 7, 255)),
        30: (b"\1\2", (0x40, 16, 0xFF, 0xFF00, 0, 0), (1, 2, 0, 255)),
        28: (struct.pack("<H", 0x4040), 56, (64, 64, 64, 255)),
        38: (struct.pack("4b", -128, -127, 0, 127), 31, (0, 0, 128, 255)),
        19: (struct.pack("<4e", -1, 0.25, 7, 0.003), "q\0\0\0", (0, 64, 255, 1)),
        15: (struct.pack("<4f", nan, 1e-30, 0.6, float("inf")), "t\0\0\0", (0, 0, 153, 255)),
        59: (struct.pack("<I", 14 << 6 | 13 << 17 | 15 << 27), 26, (128, 64, 255, 255)),
        60: (struct.pack("<I", 1023 | 341 << 20 | 2 << 30), 24, (255, 0, 85, 170)),
        build.BC4S: (b"\x7f\x81\2" + bytes(5), 81, (219, 219, 219, 255)),
        build.BC7: (bytes(16), 98, (0, 0, 0, 0)),
    }
    mounted = mount({f"{n}.core": build.texture(n, (1, 1), case[0]) for n, case in cases.items()})
    for format, (_, described, colour) in cases.items():
        assert read_dds(view(mounted, ".dds", format)).format == described
        assert read_picture(view(mounted, ".png", format)).getpixel((0, 0)) == colour
    check_pngs([view(mounted, ".png", format) for format in cases])


@pytest.mark.parametrize("mips, count", [(1, 21 * 6), (3, 21 * 6 + 10 * 3 + 5)])
@pytest.mark.parametrize("format, pixel_size", [(build.RGBA8, 4), (build.R8, 1)])
def test_pillow_and_imagemagick_read_plain_pixels(mount, format, pixel_size, mips, count):
    pixels = noise(count * pixel_size)
    dds = view(mount({"a.core": build.texture(format, (21, 6), pixels, mips=mips)}), ".dds")
    stored = Image.frombytes("RGBA" if pixel_size == 4 else "L", (21, 6), pixels)
    expected = stored.convert("RGBA").tobytes()
    assert read_picture(dds).tobytes() == read_with_imagemagick(dds) == expected


def test_wide_formats_have_direct3d_numbers_or_else_dx10(mount):
    numbers = {26: 36, 22: 111, 21: 112, 19: 113, 18: 114, 17: 115, 15: 116}
    expected = {format: chr(number) + "\0\0\0" for format, number in numbers.items()}
    expected |= {28: 56, 27: 35, 60: 24}
    mounted = mount({f"{n}.core": build.texture(n, (1, 1), bytes(16)) for n in expected})
    assert {n: read_dds(view(mounted, ".dds", n)).format for n in expected} == expected


def test_a_read_may_start_and_end_within_a_reordered_pixel(mount):
    pixels = noise(16)
    dds = view(mount({"a.core": build.texture(build.RGBA8, (2, 2), pixels)}), ".dds")
    for start in range(8):
        for size in range(1, 9):
            expected = swap_red_and_blue(pixels)[start : start + size]
            assert read_exactly(dds, 128 + start, size) == expected


def test_an_array_keeps_its_pixels_under_a_dx10_header(mount):
    core = build.texture(build.RGBA8, (1, 1), b"rgbaRGBA", shape=build.ARRAY, slices=2)
    dds = read_dds(view(mount({"a.core": core}), ".dds"))
    assert dds == Dds((1, 1), 0, 1, 28, 2, False, b"rgbaRGBA")


def test_an_unknown_format_has_no_picture(mount):
    mounted = mount({"a.core": build.texture(14, (4, 4), bytes(16))})
    assert pictures(mounted) == []
    assert mounted.faults() == ""


def test_rows_longer_than_a_deflate_block(mount):
    mounted = mount({"a.core": build.texture(build.BC3, (16383, 5), noise(4096 * 2 * 16))})
    png, dds = view(mounted, ".png"), view(mounted, ".dds")
    assert greatest_difference(read_picture(png), read_picture(dds)) <= 1
    check_pngs([png])


def test_only_the_rows_that_are_read_are_decoded(mount):
    mounted = mount({"a.core": build.texture(build.BC1, (2048, 4096), bytes(512 * 1024 * 8))})
    png = view(mounted, ".png")
    assert sum(path.stat().st_size for path in png.parent.iterdir()) > 2048 * 4096 * 4
    assert mounted.stats()["chunks_decompressed"] == 0
    assert read_exactly(png, 0, 65536).startswith(b"\x89PNG")
    assert 0 < mounted.stats()["chunks_decompressed"] <= 4


@pytest.mark.threads
def test_a_png_is_the_same_in_any_order_of_reading(mount):
    pixels = noise(300 * 400 * 4)
    mounted = mount({"a.core": build.texture(build.RGBA8, (300, 400), pixels)})
    png = view(mounted, ".png")
    offsets = range(0, png.stat().st_size, 8192)[::-1]
    with ThreadPoolExecutor(4) as pool:
        content = b"".join(list(pool.map(lambda at: read_exactly(png, at, 8192), offsets))[::-1])
    at, deflated = 8, b""
    while at < len(content):
        end = at + 8 + int.from_bytes(content[at : at + 4])
        assert zlib.crc32(content[at + 4 : end]) == int.from_bytes(content[end : end + 4])
        deflated += content[at + 8 : end] * (content[at + 4 : at + 8] == b"IDAT")
        at = end + 4
    rows = (pixels[at : at + 1200] for at in range(0, len(pixels), 1200))
    assert zlib.decompress(deflated) == b"".join(b"\0" + row for row in rows)


@pytest.mark.parametrize("game", ["hzd", "ds"])
def test_a_texture_follows_its_stream_file(mount, game):
    chain = noise(32 + 8 + 2 + 1)
    core = build.texture(build.R8, (8, 4), chain[40:], game, mips=4, streamed=(2, 40))
    whole = mount({"deep/a.core": core, STREAM: b"..." + chain[:40] + b"..."})
    assert read_dds(view(whole, ".dds", "deep/a")) == Dds((8, 4), 0, 4, GREY, 1, False, chain)
    assert read_picture(view(whole, ".png", "deep/a")).getchannel("G").tobytes() == chain[:32]
    alone = mount({"a.core": core})
    assert read_dds(view(alone, ".dds")) == Dds((2, 1), 0, 2, GREY, 1, False, chain[40:])
    assert read_picture(view(alone, ".png")).getchannel("G").tobytes() == chain[40:42]
    assert whole.faults() + alone.faults() == ""


def test_slices_are_regrouped_for_a_dds(mount):
    def core(shape, slices, pixels):
        return build.texture(build.R8, (2, 1), pixels, mips=2, shape=shape, slices=slices)

    mounted = mount({
        "cube.core": core(build.CUBE, 0, b"AABBCCDDEEFFabcdef"),
        "array.core": core(build.ARRAY, 2, b"AABBab"),
        "volume.core": core(build.VOLUME, 1, b"AABBa"),
    })
    cube, array, volume = (read_dds(view(mounted, ".dds", n)) for n in ("cube", "array", "volume"))
    assert cube == Dds((2, 1), 0, 2, GREY, 1, True, b"AAaBBbCCcDDdEEeFFf")
    assert array == Dds((2, 1), 0, 2, 61, 2, False, b"AAaBBb")
    assert volume == Dds((2, 1), 2, 2, GREY, 1, False, b"AABBa")
    assert read_picture(view(mounted, ".png", "volume")).getchannel("R").tobytes() == b"AA"


def test_a_dds_has_only_the_mips_that_exist(mount):
    mounted = mount({
        "short.core": build.texture(build.R8, (4, 4), bytes(20), mips=3),
        "surplus.core": build.texture(build.R8, (2, 2), bytes(9), mips=6),
    })
    assert read_dds(view(mounted, ".dds", "short")) == Dds((4, 4), 0, 2, GREY, 1, False, bytes(20))
    assert read_dds(view(mounted, ".dds", "surplus")) == Dds((2, 2), 0, 2, GREY, 1, False, bytes(5))


@pytest.mark.parametrize(
    "size, details, cause",
    [
        ((16383, 16383), {}, "too few for the largest mip"),
        ((0, 4), {}, "0 by 4 pixels"),
        ((1, 1), {"shape": build.ARRAY, "slices": 65535}, "layers pass the limit"),
        ((2, 2), {"mips": 2, "streamed": (1, 3)}, "not whole mips"),
        ((4, 4), {"mips": 2, "streamed": (1, 16)}, "stream file is too short"),
    ],
)
def test_a_damaged_texture_has_no_picture(mount, size, details, cause):
    core = build.texture(build.R8, size, bytes(4), **details)
    mounted = mount({"a.core": core, STREAM: bytes(9)})
    assert pictures(mounted) == []
    assert cause in mounted.log()
    assert read_json(view(mounted, ".json"))["type"] == "Texture"


@pytest.mark.parametrize("game", ["hzd", "ds"])
def test_objects_with_several_images(mount, game):
    images = [build.image(game, build.R8, (1, 1), bytes([n])) for n in range(30)]
    images[1] = build.image(game, build.R8, (1, 1), b"", streamed=(1, 1))
    mounted = mount({
        "both.core": build.ui_texture(game, images[0], images[1]),
        "one.core": build.ui_texture(game, images[0], b""),
        "list.core": build.texture_list(game, images),
        STREAM: b"...\1",
    })
    assert pictures(mounted, "one", "UITexture") == [".dds", ".png"]
    assert read_dds(view(mounted, ".dds", "both", "UITexture")).pixels == b"\0"
    assert read_dds(view(mounted, ".large.dds", "both", "UITexture")).pixels == b"\1"
    assert read_dds(view(mounted, ".dds", "list", "TextureList")).pixels == b"\0"
    folder = view(mounted, ".images", "list", "TextureList")
    assert names(folder) == [f"{n:03}.{kind}" for n in range(30) for kind in ("dds", "png")]
    shown = [read_picture(folder / f"{n:03}.png").getpixel((0, 0))[0] for n in range(30)]
    assert shown == list(range(30))


def test_pictures_belong_to_the_media_view(mount):
    files = {"a.core": build.texture(build.R8, (1, 1), b"\0")}
    assert names(view(mount(files, "views=media"), "").parent) == [KEY + ".dds", KEY + ".png"]
    unlisted = mount(files, "views=json")
    assert pictures(unlisted) == []
    assert read_picture(unlisted / f"a.core/.by-id/{KEY}.png").size == (1, 1)


def reordered(rgba, order):
    return bytes(rgba[at + "RGBA".index(c)] for at in range(0, len(rgba), 4) for c in order)


@pytest.mark.parametrize("width, height", [(16, 4), (4, 16), (8, 8)])
def test_morton_order(mount, width, height):
    mips = [noise(256 >> 2 * mip, mip) for mip in range(2)]

    def stored(order):
        return b"".join(
            build.in_morton_order(reordered(pixels, order), width >> mip, height >> mip)
            for mip, pixels in enumerate(mips)
        )

    size = (width, height)
    mounted = mount({
        "hd.core": build.hd_texture(7, size, 2, stored("ARGB")),
        "two.core": build.killzone_2_texture(6, size, 2, [stored("ARGB")], 0x85),
        "remapped.core": build.killzone_2_texture(5, size, 2, [stored("RGBA")], 0x85, 0xAA93),
    })
    for core in ("hd", "two", "remapped"):
        assert read_dds(view(mounted, ".dds", core)).pixels == b"".join(mips)
        assert read_picture(view(mounted, ".png", core)).tobytes() == mips[0]


def test_compressed_textures_of_the_ps3(mount):
    chain, faces = noise(64 + 16 + 16), [noise(32 + 8, face) for face in range(6)]
    streamed = build.killzone_3_texture(22, (8, 8), 3, chain[64:], streamed_size=64)
    files = {
        "hd.core": build.hd_texture(23, (8, 8), 3, chain),
        "two.core": build.killzone_2_texture(21, (8, 8), 3, [chain]),
        "cube.core": build.killzone_2_texture(19, (8, 8), 2, faces),
        "three.core": build.killzone_3_texture(22, (8, 8), 3, chain),
        "streamed.core": streamed,
        "streamed.corestream": b"..." + chain[:64],
        "alone.core": streamed,
    }
    mounted = mount(files, data={"types.json": build.KILLZONE_3.text()})
    for core in ("hd", "two", "three", "streamed"):
        png, dds = view(mounted, ".png", core), view(mounted, ".dds", core)
        assert read_dds(dds) == Dds((8, 8), 0, 3, "DXT5", 1, False, chain)
        assert greatest_difference(read_picture(png), read_picture(dds)) <= 1
    cube = read_dds(view(mounted, ".dds", "cube"))
    assert cube == Dds((8, 8), 0, 2, "DXT1", 1, True, b"".join(faces))
    assert read_dds(view(mounted, ".dds", "alone")).pixels == chain[64:]


def test_no_picture_where_the_layout_is_not_established(mount):
    pixels = bytes(512)
    files = {
        "hd-placeholder": build.hd_texture(27, (2**32 - 1, 2**32 - 1), 1, b""),
        "hd-other": build.hd_texture(5, (4, 4), 1, pixels),
        "hd-odd": build.hd_texture(7, (3, 4), 1, pixels),
        "two-linear": build.killzone_2_texture(5, (4, 4), 1, [pixels], chip_format=0xA5),
        "two-float": build.killzone_2_texture(31, (4, 4), 1, [pixels]),
        "three-plain": build.killzone_3_texture(6, (4, 4), 1, pixels),
        "three-cube": build.killzone_3_texture(20, (4, 4), 1, pixels, shape=build.CUBE),
    }
    data = {"types.json": build.KILLZONE_3.text()}
    mounted = mount({f"{name}.core": core for name, core in files.items()}, data=data)
    assert {name: pictures(mounted, name) for name in files} == dict.fromkeys(files, [])
    assert mounted.faults() == ""


def test_a_killzone_hd_texture_with_no_range_has_no_stream(mount):
    files = {"a.core": build.hd_texture(21, (4, 4), 1, noise(8)), "a.CoreStream": b"of others"}
    listed = names(view(mount(files), "").parent)
    assert [name.removeprefix(KEY) for name in listed] == [".bin", ".dds", ".json", ".png"]


def test_a_vita_texture_is_not_read_as_a_ps3_one(mount):
    tail = struct.pack("<6B3xI4x", build.FLAT, 2, 2, 0, 1, 20, 8) + noise(8)
    core = build.typed_core(build.KILLZONE_3, "2.07", "Texture", tail, Name="")
    mounted = mount({"a.core": core}, data={"types.json": build.KILLZONE_3.text()})
    assert pictures(mounted) == []
    assert read_json(view(mounted, ".json"))["extra"] == {"size": len(tail)}


@pytest.mark.parametrize(
    "format, element_size, side", [(build.RGBA8, 4, 1), (build.R8, 1, 1), (build.BC1, 8, 4)]
)
@pytest.mark.parametrize("is_streamed", [False, True])
def test_horizon_on_the_ps4(mount, format, element_size, side, is_streamed):
    mips = [noise(20 * 12 * element_size), noise(10 * 6 * element_size, 1)]
    large, small = (
        build.in_ps4_tiles(pieces(mip, element_size), columns)
        for mip, columns in zip(mips, (20, 10))
    )
    inline, streamed = (small, (1, len(large))) if is_streamed else (large + small, (0, 0))
    image = build.ps4_image(format, (20 * side, 12 * side), inline, 2, streamed)
    tree = mount({"a.core": build.ui_texture("hzd", image, b""), STREAM: b"..." + large + b"..."})
    shown = read_json(view(tree, ".json", type="UITexture"))
    assert "error" not in shown
    assert read_dds(view(tree, ".dds", type="UITexture")).pixels == b"".join(mips)
    assert view(tree, ".stream", type="UITexture").exists() == is_streamed


@pytest.mark.parametrize("data", [None, {"types.json": build.HORIZON.text()}])
def test_each_class_on_the_ps4(mount, data):
    large, small = noise(9 * 8 * 4), noise(4 * 4 * 4, 1)
    streamed = build.in_ps4_tiles(pieces(large, 4), 9)
    inline = build.in_ps4_tiles(pieces(small, 4), 4)
    image = build.ps4_image(build.RGBA8, (9, 8), inline, 2, (1, len(streamed)))
    plain = build.ps4_image(build.RGBA8, (4, 4), inline)
    core = build.known_core("ps4", "Texture", image) + build.wave("PCM", noise(4))
    files = {
        "a.core": core,
        "ui.core": build.ui_texture("hzd", plain, image),
        "list.core": build.texture_list("hzd", [image, plain]),
    }
    tree = mount(files | {STREAM: b"..." + streamed}, data=data)
    expected = {
        view(tree, ".png"): large,
        view(tree, ".png", "ui", "UITexture"): small,
        view(tree, ".large.png", "ui", "UITexture"): large,
        view(tree, ".images/000.png", "list", "TextureList"): large,
        view(tree, ".images/001.png", "list", "TextureList"): small,
    }
    assert {path: read_picture(path).tobytes() for path in expected} == expected
    assert view(tree, ".stream").read_bytes() == streamed
    assert read_dds(view(mount(files, data=data), ".dds")).pixels == small


def test_known_positions_in_ps4_tiles(mount):
    elements = {(1, 0): 1, (0, 1): 2, (5, 3): 27, (8, 0): 64, (0, 8): 128}
    image = build.ps4_image(build.RGBA8, (16, 16), b"".join(bytes([n]) * 4 for n in range(256)))
    tree = mount({"a.core": build.known_core("ps4", "Texture", image)})
    picture = read_picture(view(tree, ".png"))
    assert {at: picture.getpixel(at)[0] for at in elements} == elements


def test_a_ps4_texture_tells_the_game(mount):
    image = build.ps4_image(build.R8, (1, 1), bytes(256))
    assert "hzd_types.json.gz" in mount({"a.core": build.known_core("ps4", "Texture", image)}).log()


@pytest.mark.parametrize("size, shape", [(512, build.FLAT), (256, build.ARRAY)])
def test_ps4_pixels_of_another_size_or_shape_give_no_picture(mount, size, shape):
    image = build.ps4_image(build.RGBA8, (8, 8), noise(size), shape=shape)
    tree = mount({"a.core": build.ui_texture("hzd", image, b"")})
    assert pictures(tree, type="UITexture") == []


def test_sizes_that_add_up_by_chance_do_not_make_a_ps4_image(mount):
    """The inline size is overstated, as the streamed size plus the streamed mips."""
    image = bytearray(build.image("hzd", build.R8, (2, 2), b"\5", mips=2, streamed=(1, 4)))
    struct.pack_into("<I", image, 36, 5)
    tree = mount({"a.core": build.known_core("hzd", "Texture", image), STREAM: b"...\1\2\3\4"})
    assert read_dds(view(tree, ".dds")).pixels == b"\1\2\3\4\5"


def test_a_length_of_0_does_not_take_in_the_next_textures_pixels(mount):
    image = build.image("hzd", build.RGBA8, (2, 2), b"", streamed=(1, 16))
    image = image[:-8] + bytes(8)
    tree = mount({"a.core": build.known_core("hzd", "Texture", image), STREAM: noise(99)})
    assert view(tree, ".stream").read_bytes() == noise(99)[3:19]
