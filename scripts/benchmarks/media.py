"""A BC7 texture read as PNG through a fresh mount, against Pillow converting its DDS."""

import io
import time
from pathlib import Path

from builders.decima import media as decima_media
from PIL import Image

from .harness import Figure, Setting, against, corefs, medians

BLOCK_SIZE = 16
MODE_COUNT = 8


def random_blocks(side: int) -> bytes:
    """Every mode as often as any other and in no order, which is the slowest case."""
    blocks = bytearray(decima_media.noise(side * side))
    for at in range(0, len(blocks), BLOCK_SIZE):
        blocks[at] = (blocks[at] | 1) << blocks[at + 1] % MODE_COUNT & 0xFF
    return bytes(blocks)


def read_seconds(path: Path) -> float:
    start = time.perf_counter()
    with open(path, "rb", buffering=0) as file:
        while file.read(1 << 17):
            pass
    return time.perf_counter() - start


def run(setting: Setting) -> list[Figure]:
    side = 512 if setting.quick else 2048
    source, point = setting.scratch / "source", setting.scratch / "mount"
    source.mkdir()
    core = decima_media.texture(decima_media.BC7, (side, side), random_blocks(side))
    (source / "a.core").write_bytes(core)
    stem = point / "a.core/groups/Texture" / decima_media.KEY
    with corefs(source, point):
        dds = stem.with_suffix(".dds").read_bytes()

    def through_mount() -> float:
        with corefs(source, point):
            return read_seconds(stem.with_suffix(".png"))

    def with_pillow() -> float:
        start = time.perf_counter()
        Image.open(io.BytesIO(dds)).save(io.BytesIO(), "PNG", compress_level=0)
        return time.perf_counter() - start

    seconds = medians(setting.runs, {"corefs": through_mount, "Pillow": with_pillow})
    ours, peer = seconds["corefs"], seconds["Pillow"]
    what = f"a {side}x{side} BC7 texture as PNG"
    return [Figure(what, f"{ours:.3f} s", against("Pillow", peer, ours))]
