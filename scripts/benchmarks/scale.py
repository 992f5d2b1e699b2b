"""How time and memory follow the size of the source. The peer is corefs on a smaller one."""

import os
import random
import shutil
import subprocess
import threading
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from builders.decima import container, cores
from support import CORPUS

from . import generate
from .generate import MIB
from .harness import BUILD, Figure, Setting, corefs, medians, timed, warm

CACHE_MIB = 64
REAL_DATA = ("decima-horizon/types/*", "decima-horizon/paths/*", "decima-killzone/*.json.gz",
             "glacier/files/names/*", "nintendo/files/names/*")


def mount_seconds(source: Path, point: Path, data: Path) -> float:
    start = time.perf_counter()
    command: list[str | Path] = [BUILD / "corefs", "-o", f"data={data}", source, point]
    subprocess.run(command, stderr=subprocess.DEVNULL, check=True)
    seconds = time.perf_counter() - start
    subprocess.run(["fusermount3", "-u", point], check=True)
    return seconds


def mounting(scratch: Path, count: int) -> Figure:
    (scratch / "point").mkdir()
    (scratch / "no-data").mkdir()
    for name, files in (("one", 1), ("many", count)):
        (scratch / name).mkdir()
        for number in range(files):
            (scratch / name / f"{number}.core").write_bytes(cores.frames([(1, bytes(16))]))
    runs = {
        name: partial(mount_seconds, scratch / name, scratch / "point", scratch / "no-data")
        for name in ("one", "many")
    }
    one, many = medians(11, runs).values()
    return Figure(
        f"mounting {count:,} cores",
        f"{many * 1e3:.1f} ms",
        f"one core {one * 1e3:.1f} ms ({one / many:.2f}x)",
    )


def mounting_with_data(scratch: Path) -> Figure:
    """A real Horizon pack, with the real type databases and name lists of all games."""
    (scratch / "all-data").mkdir()
    files = [path for pattern in REAL_DATA for path in CORPUS.glob(pattern)]
    for path in files:
        shutil.copy(path, scratch / "all-data")
    source = CORPUS / "oodle/files/packs/hzd"
    runs = {
        name: partial(mount_seconds, source, scratch / "point", scratch / name)
        for name in ("no-data", "all-data")
    }
    none, every = medians(21, runs).values()
    return Figure(
        f"mounting a Horizon pack, with {len(files)} data files",
        f"{every * 1e3:.1f} ms",
        f"with none {none * 1e3:.1f} ms ({none / every:.2f}x)",
    )


def walking(scratch: Path, data: str, count: int) -> Iterator[Figure]:
    peaks = []

    def per_file(name: str, objects: int) -> float:
        warm(scratch / name)
        with corefs(scratch / name, scratch / "point", data, f"cache={CACHE_MIB}m") as mounted:
            seconds, _ = timed("grep -rl thing_1234", mounted.path)
            peaks.append(mounted.memory("VmHWM") / MIB)
        return seconds / (2 * objects) * 1e6

    for name, core_count in (("few", 2), ("all", 20)):
        generate.Generator().write_cores(scratch / name, core_count, count // 20, spread=0.5)
    sizes = {"few": count // 10, "all": count}
    walks = {name: partial(per_file, name, objects) for name, objects in sizes.items()}
    few, many = medians(1, walks).values()
    yield Figure(
        f"`grep -r`, {count:,} objects",
        f"{many:.1f} µs a file",
        f"a tenth of them {few:.1f} µs ({few / many:.2f}x)",
    )
    allowed = CACHE_MIB + 32 + 64 * count / MIB
    yield Figure(
        f"peak memory in that, with `cache={CACHE_MIB}m`",
        f"{max(peaks):.0f} MiB",
        f"the budget, 32 MiB and 64 bytes an object make {allowed:.0f} MiB",
    )


def lookup_seconds(group: Path, count: int) -> float:
    paths = [f"{group}/{number:06}.bin" for number in random.Random(1).sample(range(count), 2001)]
    os.stat(paths.pop())
    start = time.perf_counter()
    for path in paths:
        os.stat(path)
    return (time.perf_counter() - start) / len(paths)


def looking_up(scratch: Path, count: int) -> Figure:
    (scratch / "groups").mkdir()
    objects = [cores.Object("Large", b"x")] * count + [cores.Object("Small", b"x")] * 2500
    (scratch / "groups/a.core").write_bytes(cores.rttibin("2.12", objects))

    def measure(group: str, size: int) -> float:
        with corefs(scratch / "groups", scratch / "point") as mounted:
            return lookup_seconds(mounted.path / "a.core/groups" / group, size) * 1e6

    small, large = medians(
        5, {"small": partial(measure, "Small", 2500), "large": partial(measure, "Large", count)}
    ).values()
    return Figure(
        f"lookup among {count:,} objects",
        f"{large:.1f} µs",
        f"among 2,500 {small:.1f} µs ({small / large:.2f}x)",
    )


def beside_slow_work(scratch: Path, size: int) -> Figure:
    """Entering a core under `-o verify` decompresses all of it, to find its checksum wrong."""
    chunk = container.compress(generate.Generator().filler(MIB))
    (scratch / "groups/slow.core").write_bytes(
        container.assemble([chunk] * (size // MIB), MIB, size)
    )
    with corefs(scratch / "groups", scratch / "point", "verify", log=subprocess.DEVNULL) as mounted:
        paths = (mounted.path / f"a.core/groups/Large/{number:06}.bin" for number in range(10**6))

        def read_seconds() -> float:
            start = time.perf_counter()
            next(paths).read_bytes()
            return time.perf_counter() - start

        idle = median(read_seconds() for _ in range(500))
        slow = threading.Thread(target=os.listdir, args=[mounted.path / "slow.core"])
        slow.start()
        busy = [read_seconds() for _ in range(500)]
        was_busy = slow.is_alive()
        slow.join()
    if not was_busy:
        raise RuntimeError("the reads waited for the slow work")
    return Figure(
        "a small read during a long decompression",
        f"{median(busy) * 1e6:.0f} µs",
        f"when idle {idle * 1e6:.0f} µs ({idle / median(busy):.2f}x)",
    )


def run(setting: Setting) -> Iterator[Figure]:
    share = 20 if setting.quick else 1
    yield mounting(setting.scratch, 20_000 // share)
    if CORPUS.is_dir():
        yield mounting_with_data(setting.scratch)
    data = generate.write_data(setting.scratch / "data")
    yield from walking(setting.scratch, data, 500_000 // share)
    yield looking_up(setting.scratch, 500_000 // share)
    yield beside_slow_work(setting.scratch, 512 * MIB)
