"""Checks the layout of src/ that src/README.md describes: python3 check_layers.py FOLDER."""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# A layer may include those before it. The folders of one layer may not include each other.
LAYERS = [
    {"base"},
    {"text", "stream"},
    {"codec"},
    {"format"},
    {"media"},
    {"wwise"},
    {"archive", "decima", "glacier", "nintendo"},
    {"tree"},
    {"mount", "tool"},
]
# Everything after these reaches them only through formats.def.
ENGINES = LAYERS[6]
MAX_MODULES = 20

RANKS = {name: rank for rank, layer in enumerate(LAYERS) for name in layer}


def may_include(user: str, used: str) -> bool:
    return user == used or (RANKS[used] < RANKS[user] and used not in ENGINES)


def find_faults(root: Path) -> Iterator[str]:
    includes: dict[Path, set[Path]] = defaultdict(set)
    modules: dict[Path, set[str]] = defaultdict(set)
    for file in sorted(path.relative_to(root) for path in root.glob("*/**/*.[ch]")):
        if file.parts[0] not in RANKS:
            yield f"{file}: its folder is in no layer"
            continue
        modules[file.parent].add(file.stem)
        text = (root / file).read_text()
        for header in map(Path, re.findall(r'^#include "(.*/.*)"', text, re.MULTILINE)):
            if header.parts[0] not in RANKS or header.parent == file.parent:
                continue
            includes[file.parent].add(header.parent)
            if not may_include(file.parts[0], header.parts[0]):
                yield f"{file}: it may not include {header}"

    for folder, names in modules.items():
        if len(names) > MAX_MODULES:
            yield f"{folder}: {len(names)} modules are more than {MAX_MODULES}; split it"
    try:
        graphlib.TopologicalSorter(includes).prepare()
    except graphlib.CycleError as error:
        yield "these folders include each other: " + ", ".join(map(str, error.args[1][1:]))


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(Path(sys.argv[1]))) or 0)
