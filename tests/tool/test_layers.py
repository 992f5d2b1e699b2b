"""The check of the source's layout, which scripts/lint runs."""

import subprocess
import sys

import pytest
from support import PROJECT


@pytest.mark.parametrize(
    "includes, words",
    [
        ({"base/a.c": "text/b.h"}, "base/a.c: it may not include text/b.h"),
        ({"decima/a.c": "glacier/b.h"}, "may not include"),
        ({"tool/a.c": "decima/b.h"}, "may not include"),
        ({"tree/x/a.c": "tree/y/b.h", "tree/y/c.c": "tree/x/d.h"}, "include each other"),
        ({f"base/{n}.c": "base/a.h" for n in range(21)}, "21 modules"),
        ({"new/a.c": "base/b.h"}, "in no layer"),
        ({"tree/x/a.c": "base/b.h"}, None),
    ],
)
def test_the_layers_stay_one_way(folder, includes, words):
    source = folder({name: f'#include "{header}"\n'.encode() for name, header in includes.items()})
    command = [sys.executable, PROJECT / "scripts/check_layers.py", source]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode == 0) if words is None else (done.returncode and words in done.stderr)
