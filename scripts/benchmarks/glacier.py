"""Entering a large RPKG, and loading a hash list of the published one's size."""

import os
import time
from pathlib import Path

from builders.glacier.rpkg import Resource, id_of, package

from .harness import Figure, Setting, against, corefs, medians, timed

TYPES = ("TEMP", "TBLU", "PRIM", "WWEM", "DLGE", "FXAS")
MIB = 1 << 20


def path_of(number: int) -> str:
    folder = f"_pro/environment/geometry/props/set_{number % 97}/collection_{number % 2003}"
    return f"[assembly:/{folder}/source_file.wl2?/item_number_{number:07}.prim].pc_prim"


def write_inputs(scratch: Path, resource_count: int, line_count: int) -> None:
    ids = [id_of(path_of(number)) for number in range(line_count)]
    resources = [
        Resource(id, TYPES[number % len(TYPES)], b"data", ids[: number % 16])
        for number, id in enumerate(ids[:resource_count])
    ]
    (scratch / "game").mkdir()
    (scratch / "game/chunk0.rpkg").write_bytes(package(resources))
    (scratch / "game/small.rpkg").write_bytes(package(resources[:1]))
    with open(scratch / "hash_list.txt", "w") as file:
        file.writelines(f"{id:016X}.PRIM,{path_of(number)}\n" for number, id in enumerate(ids))


def run(setting: Setting) -> list[Figure]:
    scratch = setting.scratch
    resource_count, line_count = (30_000, 160_000) if setting.quick else (300_000, 1_600_000)
    write_inputs(scratch, resource_count, line_count)
    titles = ("names=title", f"data={scratch / 'hash_list.txt'}")
    index_bytes, peak_growth = {}, {}

    def enter(name: str, *options: str) -> float:
        with corefs(scratch / "game", scratch / "mount", *options) as mounted:
            idle = mounted.memory()
            start = time.perf_counter()
            os.listdir(mounted.path / name)
            seconds = time.perf_counter() - start
            stats = mounted.stats()
            index_bytes[name, options] = stats["index"]["bytes"] + stats["cache"]["bytes"]
            peak_growth[name, options] = mounted.memory("VmHWM") - idle
        return seconds

    seconds = medians(
        setting.runs,
        {
            "package": lambda: enter("chunk0.rpkg"),
            "titled package": lambda: enter("chunk0.rpkg", *titles),
            "list": lambda: enter("small.rpkg", *titles),
            "md5sum of the package": lambda: timed("md5sum game/chunk0.rpkg", scratch)[0],
            "md5sum of the list": lambda: timed("md5sum hash_list.txt", scratch)[0],
        },
    )

    def timing(what: str, ours: str, peer: str) -> Figure:
        return Figure(what, f"{seconds[ours]:.3f} s", against(peer, seconds[peer], seconds[ours]))

    def size(what: str, ours: int, file: str, divisor: int, unit: str) -> Figure:
        stored = (scratch / file).stat().st_size
        yardstick = f"the file has {stored / divisor:.0f} {unit}"
        return Figure(what, f"{ours / divisor:.0f} {unit}", yardstick)

    index, memory = index_bytes["chunk0.rpkg", ()], peak_growth["small.rpkg", titles]
    return [
        timing(f"entering {resource_count:,} resources", "package", "md5sum of the package"),
        size("their index, a resource", index, "game/chunk0.rpkg", resource_count, "B"),
        timing(f"a hash list of {line_count:,} lines", "list", "md5sum of the list"),
        size("peak memory for that", memory, "hash_list.txt", MIB, "MiB"),
        timing("both, with `names=title`", "titled package", "md5sum of the list"),
    ]
