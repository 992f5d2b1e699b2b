"""Games of retail size, and of three times that. Time and memory should follow the size."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from builders.decima import archives
from builders.glacier import documents
from builders.glacier.rpkg import Resource, package
from support import write_files

from .generate import MIB
from .harness import BUILD, Figure, Setting, corefs, timed, warm
from .nintendo import FOLDERS, write_romfs

PARTITIONS, PATCHES = 10, 3
MOD_FILES = 200
HORIZON_PACKS = ("Initial", "Remainder", "DLC1", "Patch")

Cost = tuple[float, int]  # seconds, and peak bytes


def write_patched(scratch: Path, name: str, patch: bytes) -> None:
    """A copy of the game, with one more package."""
    shutil.copytree(scratch / "game", scratch / "patched")
    write_files(scratch / "patched", {name: patch})


def write_hitman(scratch: Path, count: int) -> None:
    """One resource in a hundred is a LINE, whose text is in the package that is searched last."""
    each = count // (PARTITIONS * PATCHES)
    table = Resource(count + 1, "LOCR", documents.locr([[], [("KEY", "text")]]))
    line = documents.line("KEY")
    for number in range(PARTITIONS * PATCHES):
        patch, chunk = divmod(number, PARTITIONS)
        resources = [
            Resource(id, "SCDA", b"data", [id - 1] * (id % 4))
            if id % 100
            else Resource(id, "LINE", line, [table.id])
            for id in range(number * each + 1, (number + 1) * each + 1)
        ] + [table] * (number == PARTITIONS - 1)
        name = f"chunk{chunk}patch{patch}.rpkg" if patch else f"chunk{chunk}.rpkg"
        write_files(scratch / "game", {name: package(resources, deletions=[] if patch else None)})
    ids = sorted(range(1, count, count // MOD_FILES), key=lambda id: id % each)
    changed = [Resource(id, "SCDA", b"mod") for id in ids]
    write_files(scratch / "mod", {"mod.rpkg": package(changed)})
    small = [Resource(id, "SCDA", b"mod") for id in range(1, each, each // MOD_FILES)]
    write_patched(scratch, f"chunk0patch{PATCHES}.rpkg", package(small, deletions=[]))


def write_horizon(scratch: Path, count: int) -> None:
    core = archives.frame(1, bytes(64))
    for stem in HORIZON_PACKS:
        paths = [f"models/set{number // 20}/{stem}{number}.core"
                 for number in range(count // len(HORIZON_PACKS))]
        write_files(scratch / "game", {
            f"{stem}.bin": archives.pack(dict.fromkeys(paths, core)),
            f"{stem}.idx": archives.pack_index(paths),
        })
    changed = dict.fromkeys(paths[:MOD_FILES], archives.frame(1, bytes([1] * 64)))
    write_patched(scratch, "Patch_mod.bin", archives.pack(changed))


def write_actors(scratch: Path, count: int) -> None:
    write_romfs(scratch / "game", count, FOLDERS)


def tool(*arguments: str) -> Callable[[Path], Cost]:
    def measure(scratch: Path) -> Cost:
        start = time.perf_counter()
        command = ["time", "-f", "%M", "-o", "peak", str(BUILD / "corefs-tool"), *arguments]
        done = subprocess.run(command, cwd=scratch, capture_output=True, check=False)
        seconds = time.perf_counter() - start
        if done.returncode != (arguments[0] == "diff"):
            raise RuntimeError(f"{arguments[0]} failed: {done.stdout[-500:]!r} {done.stderr!r}")
        return seconds, int((scratch / "peak").read_text().split()[-1]) * 1024

    return measure


def mounted(command: str, *options: str) -> Callable[[Path], Cost]:
    def measure(scratch: Path) -> Cost:
        with corefs(scratch / "game", scratch / "mount", *options, log=subprocess.DEVNULL) as mount:
            return timed(command, mount.path)[0], mount.memory("VmHWM")

    return measure


SHAPES = (
    ("HITMAN resources", 400_000, write_hitman, {
        "`find`": mounted("find . | wc -l", "merge"),
        "`verify`": tool("verify", "game"),
        "`diff --mod`": tool("diff", "--mod", "game", "mod"),
        "`diff -o merge`": tool("diff", "-o", "merge", "game", "patched"),
    }),
    ("Horizon entries", 200_000, write_horizon, {
        "`find`": mounted("find . -name '*.core' -prune | wc -l", "merge"),
        "`verify`": tool("verify", "game"),
        "`diff -o merge`": tool("diff", "-o", "merge", "game", "patched"),
    }),
    ("actor packs", 15_000, write_actors, {
        "`ls -l`": mounted("ls -l Pack/Actor | wc -l"),
        "`verify`": tool("verify", "game"),
    }),
)


def run(setting: Setting) -> Iterator[Figure]:
    for unit, retail_count, write, jobs in SHAPES:
        count = retail_count // 50 if setting.quick else retail_count
        costs = []
        for factor in (1, 3):
            scratch = setting.scratch / "shape"
            write(scratch, count * factor)
            os.sync()
            warm(scratch)
            costs.append({name: measure(scratch) for name, measure in jobs.items()})
            shutil.rmtree(scratch)
        for name in jobs:
            (seconds, peak), (more_seconds, more_peak) = (cost[name] for cost in costs)
            yield Figure(
                f"{name}, {count:,} {unit}",
                f"{seconds:.2f} s, {peak / MIB:.0f} MiB",
                f"three times as many {more_seconds:.1f} s ({more_seconds / seconds:.1f}x), "
                f"{more_peak / MIB:.0f} MiB",
            )
