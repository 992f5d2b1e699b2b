"""Builds Nintendo's textures and sound: BNTX, BFRES, TXTG, BWAV and BARS."""

import random
import struct
import zlib
from dataclasses import dataclass

import zstandard
from builders.nintendo.sound_data import new_amta, old_amta

PCM16, ADPCM, OPUS = range(3)
OPUS_SILENCE = b"\xf8\xff\xfe"  # 20 ms
ASTC_BLOCKS = [
    (4, 4), (5, 4), (5, 5), (6, 5), (6, 6), (8, 5), (8, 6), (8, 8), (10, 5), (10, 6), (10, 8),
    (10, 10), (12, 10), (12, 12),
]


def ceiling(count, unit):
    return -(-count // unit)


def padded(data, alignment):
    return data + bytes(-len(data) % alignment)


def tile(rows, stack_height):
    """Lays the rows out tile by tile, the other way round from a reader, which goes by row."""
    tiled = bytearray()
    for top in range(0, len(rows), 8 * stack_height):
        for left in range(0, len(rows[0]), 64):
            for run in range(32 * stack_height):
                x = left + 32 * (run >> 4 & 1) + 16 * (run >> 1 & 1)
                y = top + 8 * (run >> 5) + 2 * (run >> 2 & 3) + (run & 1)
                tiled += (rows[y][x:x + 16] if y < len(rows) else b"").ljust(16, b"\0")
    return bytes(tiled)


@dataclass
class Texture:
    """Random pixels with no zero byte. An element is (width, height, bytes)."""

    width: int
    height: int
    format: int
    element: tuple = (4, 4, 8)
    mips: int = 1
    layers: int = 1
    stack_height: int = 16
    name: str = "Texture"
    channels: bytes = b""
    depth: int = 1
    shape: int = 1
    tile_mode: int = 0
    content: bytes = b""  # in place of the random pixels, if there is one mip and one layer

    def rows(self, layer, mip):
        element_width, element_height, size = self.element
        row_size = ceiling(max(self.width >> mip, 1), element_width) * size
        if self.content:
            return [self.content[at:at + row_size] for at in range(0, len(self.content), row_size)]
        generator = random.Random(f"{self.name} {layer} {mip}")
        count = ceiling(max(self.height >> mip, 1), element_height)
        return [generator.randbytes(row_size).replace(b"\0", b"\1") for _ in range(count)]

    def pixels(self, mips=None):
        """As a DDS holds them."""
        places = [(layer, mip) for layer in range(self.layers) for mip in range(mips or self.mips)]
        return b"".join(row for place in places for row in self.rows(*place))

    def surface(self, layer, mip, shrinks):
        rows = self.rows(layer, mip)
        if self.tile_mode == 1:
            return b"".join(padded(row, 32) for row in rows)
        height = self.stack_height
        while shrinks and height > 1 and len(rows) <= 4 * height:
            height //= 2
        return tile(rows, height)


def astc_texture(size, block, container, is_srgb, content=b""):
    codes = {
        "bntx": 0x2D00 + 0x100 * ASTC_BLOCKS.index(block) + (6 if is_srgb else 1),
        "txtg": 0x109 if is_srgb else 0x101,
    }
    return Texture(*size, codes[container], (*block, 16), content=content)


def switch_header(magic, version, name_offset):
    return struct.pack("<8sI2sHI12x", magic, version, b"\xff\xfe", 12, name_offset)


def bntx_record(texture, start):
    """The record, its name, its mip pointers and its data, to be put at `start`."""
    name = padded(struct.pack("<H", len(texture.name)) + texture.name.encode() + b"\0", 8)
    surfaces = [
        texture.surface(layer, mip, shrinks=mip > 0)
        for layer in range(texture.layers) for mip in range(texture.mips)
    ]
    pointers = start + 0x78 + len(name)
    first = pointers + 8 * texture.mips
    offsets = [first + sum(map(len, surfaces[:mip])) for mip in range(texture.mips)]
    data = b"".join(surfaces)
    record = struct.pack(
        "<4s14xH2xH4xI4x5I24xI4x4sB3xQ8xQ", b"BRTI", texture.tile_mode, texture.mips,
        texture.format, texture.width, texture.height, texture.depth, texture.layers,
        texture.stack_height.bit_length() - 1, len(data), texture.channels or b"\2\3\4\5",
        texture.shape, start + 0x78, pointers,
    )
    return record + name + struct.pack(f"<{texture.mips}Q", *offsets) + data


def bntx(*textures):
    head = switch_header(b"BNTX", 0x40100, 0x30)
    head += struct.pack("<4sIQ8s", b"NX  ", len(textures), 0x38, b"set")
    body = b""
    for texture in textures:
        start = 0x38 + 8 * len(textures) + len(body)
        head += struct.pack("<Q", start)
        body += bntx_record(texture, start)
    return head + body


def bfres(embedded=b"", at=0x100):
    return (switch_header(b"FRES    ", 0x50003, 0x20) + b"model\0").ljust(at, b"\0") + embedded


def listed_bfres(version, *files, padding=0):
    """With a whole header, which lists the embedded files. `padding` comes before their bytes."""
    pointer_at, count_at = (0xB8, 0xEC) if version >= 9 else (0x98, 0xC8)
    image = bytearray(switch_header(b"FRES    ", version << 16, 0x20) + b"model\0")
    image = image.ljust(0x100 + 16 * len(files) + padding, b"\0")
    struct.pack_into("<Q", image, pointer_at, 0x100 if files else 0)
    struct.pack_into("<H", image, count_at, len(files))
    for number, content in enumerate(files):
        image += bytes(-len(image) % 8)
        struct.pack_into("<QI", image, 0x100 + 16 * number, len(image), len(content))
        image += content
    struct.pack_into("<I", image, 0x1C, len(image))
    return bytes(image)


def txtg(texture, trimmed=False, with_sizes=True):
    compressor = zstandard.ZstdCompressor(write_content_size=with_sizes)
    places = [(layer, mip) for mip in range(texture.mips) for layer in range(texture.layers)]
    surfaces = [texture.surface(*place, shrinks=True) for place in places]
    frames = [compressor.compress(data.rstrip(b"\0") if trimmed else data) for data in surfaces]
    block = 0x7F00 + 16 * (texture.element[0] - 1) + texture.element[1] - 1
    head = struct.pack(
        "<2H4s3HB9x4s32xH6xI8x", 0x50, 0x11, b"6PK0", texture.width, texture.height,
        texture.layers, texture.mips, texture.channels or b"\0\1\2\3", texture.format, block,
    )
    head += b"".join(struct.pack("<HBB", *place, 1) for place in places)
    return head + b"".join(struct.pack("<2I", len(frame), 6) for frame in frames) + b"".join(frames)


def opus_stream(packets, pre_skip):
    data = b"".join(struct.pack(">2I", len(packet), 0) + packet for packet in packets)
    head = struct.pack("<2I2BH2I8xH2x", 0x80000001, 0x18, 0, 1, 0, 48000, 0x20, pre_skip)
    return head + struct.pack("<2I", 0x80000004, len(data)) + data


def bwav(codec, count, channels, order="<", prefetch=False, coefficients=(0,) * 16,
         points=((0, 0, 0),), loop_end=-1, speakers=range(16)):
    """A channel is its stored data, and a seek point is (sample, *history). The last loops."""
    head = b"BWAV" + struct.pack(order + "2HI2H", 0xFEFF, 1, 0, prefetch, len(channels))
    offset = len(head) + len(channels) * (0x40 + 12 * len(points))
    for speaker, data in zip(speakers, channels):
        head += struct.pack(
            order + "2H3I16h2I2Hi", codec, speaker, 48000, count * (9 if prefetch else 1), count,
            *coefficients, 0 if prefetch else offset, offset, len(points), len(points) - 1,
            loop_end,
        )
        head += b"".join(struct.pack(order + "I2x2h2x", *point) for point in points)
        offset += len(data)
    return head + b"".join(channels)


def fwav(body, magic=b"FWAV", order="<"):
    return magic + struct.pack(order + "H6xI", 0xFEFF, 16 + len(body)) + body


def amta(name, version, order="<"):
    return (new_amta if version == 5 else old_amta)(order, name)


def bars(sounds, version=5, order="<"):
    """From {name: sound or None}. Equal sounds are stored once."""
    names = sorted(sounds, key=lambda name: zlib.crc32(name.encode()))
    start = 16 + 12 * len(names)
    rows, body, stored = b"", b"", {None: 0xFFFFFFFF}
    for name in names:
        metadata = start + len(body)
        body += amta(name, version, order)
        if sounds[name] not in stored:
            stored[sounds[name]] = start + len(body)
            body += sounds[name] + bytes(8)
        rows += struct.pack(order + "2I", metadata, stored[sounds[name]])
    head = b"BARS" + struct.pack(order + "I2HI", start + len(body), 0xFEFF, 0x0102, len(names))
    hashes = b"".join(struct.pack(order + "I", zlib.crc32(name.encode())) for name in names)
    return head + hashes + rows + body


def stages():
    rows = Texture(2, 2, 0x0B01, (1, 1, 4), mips=2, layers=2, tile_mode=1)
    tiled = Texture(4, 4, 0x1A01, stack_height=1, name="Tiled")
    opus = bwav(OPUS, 1000, [opus_stream([OPUS_SILENCE] * 2, 312)])
    adpcm = bwav(ADPCM, 17, [bytes(range(16)), bytes(range(11))], coefficients=range(16))
    stage_files = {
        "bntx": {"a.bntx": bntx(rows, tiled)},
        "astc": {"a.bntx": bntx(Texture(7, 3, 0x2E06, (5, 4, 16), tile_mode=1))},
        "bfres": {"a.bfres": bfres(bntx(rows))},
        "listed-bfres": {"a.bfres": listed_bfres(10, b"flag")},
        "txtg": {"a.txtg": txtg(Texture(4, 36, 0x0202, mips=2), trimmed=True)},
        "opus": {"a.bwav": opus},
        "adpcm": {"a.bwav": adpcm},
        "bars": {"a.bars": bars({"a": bwav(PCM16, 2, [b"abcd"]), "b": None})},
        "old-bars": {"a.bars": bars({"a": fwav(b"ab", order=">")}, 4, ">")},
    }
    return {
        stage: {"source/" + name: content for name, content in files.items()}
        for stage, files in stage_files.items()
    }
