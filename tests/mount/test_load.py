"""Many readers, pushing, and ending in the middle of it all."""

import os
import signal
import subprocess
import sys

from support import load
import pytest
from builders import samples
from support import is_mounted, shell, wait_until

pytestmark = pytest.mark.threads

MAP_EVERYTHING = """
import mmap, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.bin"):
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as mapped:
        mapped[:]
"""


def test_32_readers_with_a_cache_smaller_than_their_working_set(mount):
    mounted = mount(load.source_files(), load.CACHE)
    assert load.run_round(mounted, 0, 60) > 0.8 * 60 * load.READERS
    stats = mounted.stats()["cache"]
    assert stats["evictions"] > 1000 and stats["bytes"] <= stats["limit"]


def test_a_cold_file_is_parsed_once_however_many_want_it(mount):
    files = {"a.core": samples.simple_core([b"x"] * 20_000, 1 << 20)}
    alone, crowded = mount(files), mount(files)
    shell('cat "$1"/a.core/info.json', alone.path)
    shell(
        'for i in {1..16}; do cat "$1"/a.core/{info.json,no$i} & done; wait',
        crowded.path,
        check=False,
    )
    assert crowded.stats()["cache"]["misses"] == alone.stats()["cache"]["misses"]
    assert crowded.stats()["chunks_decompressed"] == 1


@pytest.mark.parametrize("ending", ["signal", "unmount"])
@pytest.mark.parametrize("pushes", [10, 300, 1500])
def test_ending_amid_grep_rg_and_mmap_leaves_nothing_stuck(mount, ending, pushes):
    core = samples.simple_core(samples.random_payloads(0, 1000, 9000), 65536)
    mounted = mount({f"{number}.core": core for number in range(6)}, "cache=2m")
    commands = [
        ["grep", "-rc", "x"],
        ["grep", "-rc", "y"],
        ["rg", "-ac", "x"],
        [sys.executable, "-c", MAP_EVERYTHING],
    ]
    readers = [
        subprocess.Popen(
            [*command, mounted.path], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        for command in commands
    ]
    wait_until(
        lambda: mounted.stats()["server"]["pushes"] >= pushes or readers[0].poll() is not None, 60
    )
    if ending == "signal":
        mounted.process.send_signal(signal.SIGTERM)
    else:
        shell('fusermount3 -uz "$1"', mounted.path)
    assert mounted.process.wait(timeout=60) == 0
    for process in readers:
        process.terminate()  # rg retries a failed listing for ever
        process.wait(timeout=60)
    assert not is_mounted(mounted.path) and not os.path.lexists(mounted.path)
