"""What linger, standby and directory prefetch each gain, in time and in CPU seconds."""

import os
import resource
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from . import generate, nintendo
from .harness import Figure, Setting, corefs, timed, warm

MECHANISMS = ["dir_prefetch", "linger", "standby"]
GREP = "grep -rl thing_1234 | sort"


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(
    command: str, source: Path, option: str, enabled: list[str]
) -> tuple[float, float, bytes]:
    """Seconds, the CPU seconds of the command and corefs together, and the output."""
    os.environ["COREFS_BENCH_WITHOUT"] = ",".join(set(MECHANISMS) - set(enabled))
    start = children_cpu_seconds()
    try:
        with corefs(source, source.with_name("mount"), option) as mounted:
            seconds, output = timed(command, mounted.path)
    finally:
        del os.environ["COREFS_BENCH_WITHOUT"]
    return seconds, children_cpu_seconds() - start, output


def compare(setting: Setting, what: str, command: str, source: Path, option: str) -> Figure:
    variants: dict[str, list[str]] = {"all": MECHANISMS, "none": []}
    for name in MECHANISMS:
        variants[f"only {name}"] = [name]
    for name in MECHANISMS:
        variants[f"all but {name}"] = [other for other in MECHANISMS if other != name]
    warm(source)
    rounds = [
        {name: measure(command, source, option, enabled) for name, enabled in variants.items()}
        for _ in range(min(setting.runs, 3))
    ]
    if len({output for row in rounds for _, _, output in row.values()}) != 1:
        raise RuntimeError(f"the outputs of {what} differ")

    def cell(name: str) -> str:
        seconds = median(row[name][0] for row in rounds)
        return f"{seconds:.2f} s ({median(row[name][1] for row in rounds):.2f} CPU)"

    others = (f"{name} {cell(name)}" for name in variants if name != "all")
    return Figure(what, cell("all"), ", ".join(others))


def run(setting: Setting) -> Iterator[Figure]:
    share = 10 if setting.quick else 1
    levels, small, romfs = (setting.scratch / name for name in ("levels", "small", "romfs"))
    generator = generate.Generator()
    generator.write_cores(levels, 5, 3000 // share)
    generator.write_small_cores(small, 1500 // share)
    nintendo.write_romfs(romfs, 300 // share, nintendo.FOLDERS)
    data = generate.write_data(setting.scratch / "data")
    yield compare(setting, "`grep -r`", GREP, levels, data)
    yield compare(setting, "`rg`", "rg -uuu -l thing_1234 . | sort", levels, data)
    yield compare(setting, "`grep -r`, small cores", GREP, small, data)
    yield compare(setting, "`grep -r`, actor packs", nintendo.GREP, romfs, "views=json")
