"""corefs-tool: extract against unsquashfs, and diff against diff -r over two mounts."""

import os
import random
import shutil
from functools import partial
from pathlib import Path

from builders.decima import container, horizon
from builders.glacier import rpkg

from .harness import BUILD, Figure, Setting, against, corefs, medians, timed

TOOL = BUILD / "corefs-tool"
OBJECTS_PER_CORE = 100
CHANGED_EVERY = 100


def core(health: int) -> bytes:
    machines = [
        ("Machine", f"m{n}", {"Name": f"Machine {n}", "Health": 1 if n else health})
        for n in range(OBJECTS_PER_CORE)
    ]
    return bytes(container.wrap(horizon.core(*machines)))


def write_cores(folder: Path, count: int, is_patched: bool) -> None:
    usual, changed = core(1), core(2 if is_patched else 1)
    folder.mkdir()
    for n in range(count):
        (folder / f"{n}.core").write_bytes(usual if n % CHANGED_EVERY else changed)


def write_package(folder: Path, count: int) -> None:
    noise = random.Random(1)
    resources = [
        rpkg.Resource(n, "SCDA", noise.randbytes(noise.randrange(1, 128)) * 256, lz4=True)
        for n in range(count)
    ]
    folder.mkdir()
    (folder / "chunk0.rpkg").write_bytes(rpkg.package(resources))


def extraction(setting: Setting, what: str, source: str) -> Figure:
    scratch = setting.scratch

    def unpack(command: str) -> float:
        os.sync()
        seconds = timed(command, scratch)[0]
        # Put aside rather than deleted: ext4 is slow to reuse inodes that it has just freed.
        (scratch / "out").rename(scratch / "done" / str(len(os.listdir(scratch / "done"))))
        return seconds

    extract = f"'{TOOL}' extract -o data=types.json {source} out"
    (scratch / "done").mkdir(exist_ok=True)
    unpack(f"{extract} && mksquashfs out tree.squashfs -comp lz4 -noappend -quiet -no-progress")
    commands = {"ours": extract, "peer": "unsquashfs -quiet -no-progress -d out tree.squashfs"}
    times = medians(setting.runs, {name: partial(unpack, line) for name, line in commands.items()})
    return Figure(
        f"`extract` of {what}",
        f"{times['ours']:.2f} s",
        against("unsquashfs", times["peer"], times["ours"]),
    )


def comparison(setting: Setting, count: int) -> Figure:
    scratch = setting.scratch
    data = f"data={scratch}/types.json"

    def with_tool() -> float:
        seconds, output = timed(f"'{TOOL}' diff -o '{data}' old new", scratch)
        if output.count(b"\n") != count // CHANGED_EVERY:
            raise RuntimeError("diff did not find one change in each changed core")
        return seconds

    def over_mounts() -> float:
        with corefs(scratch / "old", scratch / "a", data, "views=json"):
            with corefs(scratch / "new", scratch / "b", data, "views=json"):
                return timed("diff -r a b", scratch)[0]

    times = medians(setting.runs, {"ours": with_tool, "peer": over_mounts})
    return Figure(
        f"`diff` of {count:,} cores, 1% changed",
        f"{times['ours']:.3f} s",
        against("`diff -r` over two mounts", times["peer"], times["ours"]),
    )


def run(setting: Setting) -> list[Figure]:
    cores, resources = (100, 1_000) if setting.quick else (300, 10_000)
    (setting.scratch / "types.json").write_bytes(horizon.TYPES.text())
    write_cores(setting.scratch / "old", cores, is_patched=False)
    write_cores(setting.scratch / "new", cores, is_patched=True)
    write_package(setting.scratch / "package", resources)
    figures = [
        comparison(setting, cores),
        extraction(setting, f"{cores * OBJECTS_PER_CORE:,} objects and their JSON", "old"),
        extraction(setting, f"a package of {resources:,} resources", "package"),
    ]
    shutil.rmtree(setting.scratch / "done")
    return figures
