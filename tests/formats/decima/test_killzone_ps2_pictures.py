from dataclasses import replace

import pytest
from builders.decima import ps2
from builders.decima.archives import pieces
from builders.decima.cores import Object
from builders.decima.media import KEY, noise
from support import names
from support.picture_checks import BGRA, Dds, check_pngs, read_dds, read_picture

STEM = f"a.core/groups/Texture/{KEY}"
PALETTE = pieces(noise(1024, "palette"), 4)
# The bits of a pixel, and the colour of each value.
VALUES = {
    ps2.INDEX_4: (4, PALETTE[:16]),
    ps2.INDEX_8: (8, PALETTE),
    ps2.ALPHA_4: (4, [bytes([255, 255, 255, 17 * n]) for n in range(16)]),
    ps2.ALPHA_8: (8, [bytes([255, 255, 255, n]) for n in range(256)]),
    ps2.GLOW_8: (8, [bytes([n, n, n, 255]) for n in range(256)]),
}


def level(format, width, height):
    """Random pixels: as stored, and as RGBA."""
    if format == ps2.RGBA_8888:
        return (noise(4 * width * height),) * 2
    if format == ps2.RGB_888:
        stored = noise(3 * width * height)
        return stored, b"".join(colour + b"\xff" for colour in pieces(stored, 3))
    bits, colours = VALUES[format]
    values = [byte % len(colours) for byte in noise(width * height)]
    return ps2.swizzled(values, width, bits), b"".join(colours[value] for value in values)


def suffixes(tree):
    return [name.removeprefix(KEY) for name in names((tree / STEM).parent)]


@pytest.mark.parametrize("format", [*VALUES, ps2.RGBA_8888, ps2.RGB_888])
@pytest.mark.parametrize("size", [(64, 160), (16, 8), (5, 3)], ids=str)
@pytest.mark.parametrize("is_streamed", [False, True])
def test_every_format(mount, format, size, is_streamed):
    count = 4 if size[0] >= 16 else 3
    stored, rgba = zip(*(level(format, *(max(n >> mip, 1) for n in size)) for mip in range(count)))
    palette = ps2.palette_chunk(VALUES[format][1]) if format <= ps2.INDEX_8 else b""
    chunks = ps2.chunks_of(b"".join(stored), palette)
    tree = mount({
        "a.core": ps2.core(ps2.texture(format, size, chunks, count, is_streamed)),
        "a.corestream": ps2.STREAM_HEADER + b"".join(chunks) * is_streamed + b"of others",
    })
    assert suffixes(tree) == [".bin", ".dds", ".json", ".png"] + [".stream"] * is_streamed
    assert (tree / f"{STEM}.png").stat().st_size > len(rgba[0])
    assert tree.stats()["chunks_decompressed"] == 0
    assert read_dds(tree / f"{STEM}.dds") == Dds(size, 0, count, BGRA, 1, False, b"".join(rgba))
    assert read_picture(tree / f"{STEM}.png").tobytes() == rgba[0]
    check_pngs([tree / f"{STEM}.png"])


@pytest.mark.parametrize("format, bits", [(ps2.ALPHA_4, 4), (ps2.ALPHA_8, 8)])
def test_known_positions(mount, format, bits):
    units = {(1, 0): 4, (8, 0): 2, (16, 0): 32, (0, 1): 64, (0, 2): 17, (5, 7): 213, (31, 15): 511}
    stored = sum(value << bits * unit for value, unit in enumerate(units.values(), 1))
    texture = ps2.texture(format, (32, 16), [stored.to_bytes(64 * bits, "little")])
    alpha = read_picture(mount({"a.core": ps2.core(texture)}) / f"{STEM}.png").getchannel("A")
    step = 255 // (2**bits - 1)
    assert [alpha.getpixel(at) for at in units] == [step * value for value in range(1, 8)]


def test_bits_3_and_4_of_an_index_are_exchanged(mount):
    palette = bytes(16) + b"".join(bytes([n, 0, 0, 128]) for n in range(256)) + bytes(240)
    texture = ps2.texture(ps2.INDEX_8, (5, 1), ps2.chunks_of(bytes([7, 8, 16, 24, 233]), palette))
    picture = read_picture(mount({"a.core": ps2.core(texture)}) / f"{STEM}.png")
    assert list(picture.getdata()) == [(n, 0, 0, 128) for n in (7, 16, 8, 24, 241)]


def test_mips_end_where_their_order_is_not_known(mount):
    texture = ps2.texture(ps2.GLOW_8, (32, 4), [bytes(256)], mips=3)
    assert read_dds(mount({"a.core": ps2.core(texture)}) / f"{STEM}.dds").mips == 1


def test_only_a_loading_screen_of_its_own_has_no_picture(mount):
    screen = ps2.texture(ps2.INDEX_8, (512, 512), [bytes(0x8000)] * 8 + [bytes(0x500)])
    assert suffixes(mount({"a.core": ps2.core(screen)})) == [".bin", ".json"]
    assert ".png" in suffixes(mount({"a.core": ps2.core(screen, Object("Material", bytes(16)))}))


@pytest.mark.parametrize(
    "content",
    [
        ps2.core(ps2.texture(ps2.PLACEHOLDER, (2**32 - 1, 2**32 - 1), [])),
        ps2.core(ps2.texture(6, (4, 4), [bytes(256)])),
        ps2.core(ps2.texture(ps2.GLOW_8, (16, 16), [bytes(256)], is_in_rows=True)),
        ps2.core(ps2.texture(ps2.GLOW_8, (24, 8), [bytes(256)])),
        ps2.core(ps2.texture(ps2.GLOW_8, (16, 2), [bytes(256)])),
        ps2.core(ps2.texture(ps2.GLOW_8, (16, 16), [bytes(256)]), version="1.77"),
        ps2.core(ps2.texture(ps2.GLOW_8, (16, 16), [bytes(256)], is_streamed=True)),
    ],
    ids=["placeholder", "format", "in rows", "width", "height", "1.77", "no stream file"],
)
def test_no_picture_and_no_error(mount, content):
    tree = mount({"a.core": content})
    assert suffixes(tree) == [".bin", ".json"]
    assert tree.faults() == ""


GLOW = ps2.texture(ps2.GLOW_8, (16, 16), [bytes(256)])
STREAMED = ps2.texture(ps2.GLOW_8, (16, 16), [bytes(256)], is_streamed=True)


@pytest.mark.parametrize(
    "texture, cause",
    [
        (ps2.texture(ps2.GLOW_8, (0, 4), []), "0 by 4 pixels"),
        (ps2.texture(ps2.GLOW_8, (16, 16), [bytes(256)], mips=2), "too few for mips of 320"),
        (ps2.texture(ps2.INDEX_4, (4, 4), [bytes(256)]), "0 bytes are too few"),
        (ps2.texture(ps2.INDEX_8, (4, 4), [bytes(256)] * 2), "the palette has 256 bytes"),
        (replace(GLOW, payload=GLOW.payload[:0x34] + b"\xff" * 12), "chunks"),
        (replace(GLOW, payload=GLOW.payload[:0x100]), "256 bytes"),
        (replace(STREAMED, stream=(64, 255)), "do not fit a stream range of 255"),
        (replace(STREAMED, stream=(65, 256)), "stream file is too short"),
    ],
)
def test_a_damaged_texture_has_no_picture(mount, texture, cause):
    tree = mount({"a.core": ps2.core(texture), "a.corestream": ps2.STREAM_HEADER + bytes(256)})
    assert not {".png", ".dds"} & set(suffixes(tree))
    assert cause in tree.log()
