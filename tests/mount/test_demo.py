import re

import pytest
from builders import samples
from support import PROJECT, shell, write_files

pytestmark = pytest.mark.plain


def demo(*arguments):
    output = shell('"$@"', PROJECT / "scripts/demo", *arguments)
    shell(re.search(r"Unmount it with: (.*)", output)[1])
    return output


def test_the_sample_game(fuse):
    output = demo()
    assert '"type": "Machine"' in output and "gate_030\tGuard" in output
    assert '<     "Health": 1000,\n---\n>     "Health": 800,' in output


def test_a_source_of_ones_own(fuse, tmp_path):
    output = demo(
        write_files(tmp_path / "a game", {"$(true).core": samples.simple_core([b"a", b"bc"])})
    )
    assert '<   "size": 1\n' in output
