"""Reading Kraken chunks out of a pack, in CPU time. The real chunks need the corpus."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from builders.decima import archives
from builders.oodle import streams
from support import CORPUS

from .harness import BUILD, Figure, Setting

REAL = Path(CORPUS) / "oodle/files/real"
RESTART = b"\x8c\x06"


def whole_chunks(path: Path) -> list[bytes]:
    """The compressed blocks of a stream that have 256 KiB and depend on no other."""
    blocks, rest = [], path.read_bytes()
    while rest:
        quantum = int.from_bytes(rest[2:5], "big") % streams.BLOCK + 1
        size = 2 + streams.BLOCK if rest[0] & 0x40 else 5 + quantum
        blocks.append(rest[:size])
        rest = rest[size:]
    return [block for block in blocks[:-1] if block.startswith(RESTART)]


def measure(setting: Setting, what: str, chunks: list[bytes], key: int | None = None) -> Figure:
    left = iter(chunks)
    plain = {1: bytes(len(chunks) * streams.BLOCK)}  # gives the pack its tables
    (setting.scratch / "a.bin").write_bytes(
        archives.pack(plain, key=key, encode=lambda _: next(left))
    )
    command: list[str | Path] = [
        BUILD / "kraken-bench",
        str(9 * setting.runs),
        setting.scratch,
        "a.bin/unnamed/0000000000000001",
    ]
    rows = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    size, own, peer = (median(map(float, column)) for column in zip(*map(bytes.split, rows)))
    return Figure(
        f"{what}, {len(chunks)} chunks",
        f"{size / own / 1e6:.0f} MB/s",
        f"libzstd {size / peer / 1e6:.0f} MB/s ({peer / own:.2f}x)",
    )


def run(setting: Setting) -> Iterator[Figure]:
    made = [streams.encode(streams.mixture(streams.BLOCK, seed)) for seed in range(16)]
    yield measure(setting, "generated", made)
    if not REAL.is_dir():
        yield Figure("real chunks are skipped: there is no corpus", "", "")
        return
    for generation, what, key in [
        ("older", "real, as in Horizon", None),
        ("newer", "real, as in Death Stranding, obfuscated", 7),
    ]:
        paths = sorted((REAL / f"kraken-{generation}").iterdir())
        yield measure(setting, what, [c for path in paths for c in whole_chunks(path)], key)
