"""The textures of Killzone on PS2."""

import struct

from . import cores
from .archives import pieces
from .cores import Object, Run
from .media import UUID, noise

INDEX_4, INDEX_8, ALPHA_4, ALPHA_8, GLOW_8, RGBA_8888 = range(6)
RGB_888, PLACEHOLDER = 13, 22
STREAM_HEADER = b"<CoreStreamData>" + bytes(48)


def unit_number(x, y, width):
    if width < 16:
        return y * width + x
    y0, y1, y2, y3 = (y >> bit & 1 for bit in range(4))
    row, shift = y0 + 2 * y2 + 4 * y3, 4 * (y1 != y2)
    start = 16 * width * (y // 16) + 32 * (x // 16) + 2 * width * row
    return start + 4 * ((x + shift) % 8) + y1 + 2 * (x >> 3 & 1)


def swizzled(values, width, bits):
    """Of one value to a byte, in rows."""
    units = bytearray(len(values) + 1)
    for number, value in enumerate(values):
        units[unit_number(number % width, number // width, width)] = value
    if bits == 8:
        return bytes(units[:-1])
    return bytes(low | high << 4 for low, high in zip(units[::2], units[1::2]))


def palette_chunk(colours):
    """Of 16 or 256 colours, each 4 bytes."""
    header = b"H" * 16
    if len(colours) == 16:
        inverted = [colour[:3] + bytes([255 - colour[3]]) for colour in colours]
        return b"".join([header, *colours, header, *inverted]).ljust(0x100, b"\0")
    eights = pieces(b"".join(colours), 32)
    eights[1::4], eights[2::4] = eights[2::4], eights[1::4]
    return b"".join([header, *eights]).ljust(0x500, b"\0")


def chunks_of(pixels, palette=b""):
    return pieces(pixels + bytes(-len(pixels) % 256), 768) + [palette] * bool(palette)


def texture(format, size, chunks, mips=1, is_streamed=False, is_in_rows=False):
    """An object. If it is streamed, its chunks are the first in the stream file."""
    content = b"".join(chunks)
    payload = struct.pack("<2I24x3I4x2I", not is_streamed, is_in_rows, *size, format, mips,
                          len(chunks))
    payload += struct.pack(f"<{len(chunks)}I", *map(len, chunks))
    payload += content * (not is_streamed) + struct.pack("<3I", max(len(chunks) - 1, 0), 0, 0)
    stream = (len(STREAM_HEADER), len(content)) if is_streamed else (0, 0)
    return Object("Texture", payload + bytes(-len(payload) % 16), UUID, stream=stream)


def core(*objects, version="1.79"):
    runs = [Run([item], has_streams=True) for item in objects]
    return cores.described(runs, order="<", version=version)


def stages():
    indexed = [noise(40), palette_chunk(pieces(noise(64), 4))]
    streamed = texture(INDEX_4, (16, 4), indexed, mips=2, is_streamed=True)
    return {
        "textures": {
            "source/a.core": core(streamed, texture(RGB_888, (2, 2), [noise(12)])),
            "source/a.corestream": STREAM_HEADER + b"".join(indexed),
        },
    }
