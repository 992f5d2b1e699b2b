"""Checks of PNG and DDS files, by programs that share nothing with corefs."""

import io
import struct
import subprocess
from collections import namedtuple

from PIL import Image, ImageChops

Dds = namedtuple("Dds", "size depth mips format layers is_cube pixels")


def read_dds(path):
    """`format` is a four-letter code or a DXGI number."""
    content = path.read_bytes()
    assert content[:8] == b"DDS \x7c\0\0\0"
    height, width, _, depth, mips = struct.unpack_from("<5I", content, 12)
    code, is_cube = content[84:88].decode(), content[113] == 0xFE
    if code != "DX10":
        return Dds((width, height), depth, mips, code, 1, is_cube, content[128:])
    format, _, _, layers = struct.unpack_from("<4I", content, 128)
    return Dds((width, height), depth, mips, format, layers, is_cube, content[148:])


def read_picture(path):
    return Image.open(io.BytesIO(path.read_bytes())).convert("RGBA")


def check_pngs(paths):
    done = subprocess.run(["pngcheck", "-q", *paths], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def greatest_difference(first, second):
    assert first.size == second.size
    return max(greatest for _, greatest in ImageChops.difference(first, second).getextrema())
