"""Writes the fuzzing stages: python3 -m fuzz.stages [READER FOLDER].

A module under builders/ is a reader's fuzz entry if it has `stages()`, which gives
{stage name: {"source/PATH" or "data/NAME": bytes}}. Stages should be small: a few hundred
bytes a file, and one file with its companions. With no arguments, this lists the readers.
"""

import importlib
import pkgutil
import sys
from pathlib import Path

import builders


def readers():
    found = {}
    for module in pkgutil.walk_packages(builders.__path__, "builders."):
        loaded = importlib.import_module(module.name)
        if hasattr(loaded, "stages"):
            found[module.name.removeprefix("builders.").replace(".", "-")] = loaded
    return found


def write(reader, folder):
    """Fills FOLDER/stages and FOLDER/seeds, and returns the seeds."""
    seeds = []
    (folder / "seeds").mkdir(parents=True, exist_ok=True)
    for stage, files in readers()[reader].stages().items():
        (folder / "stages" / stage / "data").mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            path = folder / "stages" / stage / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            seeds.append(folder / "seeds" / f"{len(seeds)}")
            seeds[-1].write_bytes(f"{stage}/{name}\n\0".encode() + content)
    return seeds


if __name__ == "__main__":
    if len(sys.argv) == 3:
        write(sys.argv[1], Path(sys.argv[2]))
    else:
        print("\n".join(readers()))
