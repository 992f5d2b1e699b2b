"""Checks of the DDS and PNG views of a texture, by readers other than corefs."""

import struct
from dataclasses import dataclass

from PIL import Image, ImageChops
from support import shell

ROUNDING = 2


@dataclass
class Dds:
    width: int
    height: int
    mips: int
    pixels: bytes


def read_dds(path):
    data = path.read_bytes()
    height, width, mips = struct.unpack_from("<2I8xI", data, 12)
    return Dds(width, height, max(mips, 1), data[148 if data[84:88] == b"DX10" else 128:])


def check_png(stem, channels="RGBA"):
    """STEM.png is valid, and is Pillow's reading of STEM.dds with these sources of its channels."""
    shell('pngcheck -q "$1"', f"{stem}.png")
    with Image.open(f"{stem}.dds") as dds, Image.open(f"{stem}.png") as png:
        bands = dict(zip("RGBA", dds.convert("RGBA").split()))
        bands |= {"0": Image.new("L", dds.size, 0), "1": Image.new("L", dds.size, 255)}
        assert png.size == dds.size
        for source, band in zip(channels, png.convert("RGBA").split()):
            assert ImageChops.difference(bands[source], band).getextrema()[1] <= ROUNDING, stem
