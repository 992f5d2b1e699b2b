"""Speed, as counts of requests and chunks."""

import os
import random

import pytest
from builders import samples
from builders.decima import cores
from builders.decima.cores import Object
from builders.nintendo.archives import sarc
from support import shell, wait_until

OBJECTS = 1000
CORE = samples.simple_core(samples.random_payloads(0, OBJECTS, 500), 65536)
FILES = {f"{number}.core": CORE for number in range(4)}
FILE_COUNT = len(FILES) * 2 * OBJECTS


def cost(mounted, command):
    before = mounted.stats()
    shell(f'cd "$1"; {command}', mounted.path)
    after = mounted.stats()
    return {name: after["server"][name] - count for name, count in before["server"].items()}


def test_find_gets_bare_names_and_renders_nothing(mount):
    mounted = mount(FILES)
    spent = cost(mounted, "find .")
    assert spent["lookups"] < 10 and spent["readdirs"] < FILE_COUNT / 10 and spent["reads"] <= 2
    assert mounted.stats()["cache"]["misses"] < 20


@pytest.mark.parametrize("first", ["true", "find ."])
def test_ls_gets_sizes_with_the_listing(mount, first):
    mounted = mount(FILES)
    cost(mounted, first)
    spent = cost(mounted, "ls -lR")
    assert spent["lookups"] + spent["getattrs"] < FILE_COUNT / 10 and spent["pushes"] == 0


def test_grep_is_pushed_to_and_its_second_pass_stays_in_the_kernel(mount):
    mounted = mount(FILES)
    spent = cost(mounted, "grep -rc x .")
    assert spent["opens"] <= 2 and spent["lookups"] < 100 and spent["pushes"] > FILE_COUNT / 2
    assert mounted.stats()["chunks_decompressed"] == len(FILES) * (
        1 + os.path.getsize(mounted / "0.core/.raw") // 65536
    )
    # The kernel may reclaim pages at any moment, so the best of a few passes counts.
    assert min(sum(cost(mounted, "grep -rc x .").values()) for _ in range(3)) < 20


def test_nopush_gives_the_same_bytes_by_reads_alone(mount):
    pushed, asked = mount(FILES), mount(FILES, "nopush")
    shell('diff -r "$1" "$2"', pushed.path, asked.path)
    assert pushed.stats()["server"]["pushes"] > 0
    assert asked.stats()["server"]["pushes"] == 0 and asked.stats()["server"]["reads"] >= FILE_COUNT


def test_only_the_views_that_a_caller_reads_are_pushed(mount):
    assert 0 < cost(mount(FILES), "grep -rc --include=*.json id .")["pushes"] <= FILE_COUNT / 2 + 20


NESTED = {f"{folder}/{number}.core": CORE for folder in range(10) for number in range(2)}


def test_a_walk_is_scouted_and_nothing_is_made_twice(mount):
    scouted, plain = mount(NESTED), mount(NESTED, "nopush")
    listings = [shell('cd "$1"; ls -lR', mounted.path) for mounted in (scouted, plain)]
    assert [line.split()[4:5] for line in listings[0].splitlines()] == [
        line.split()[4:5] for line in listings[1].splitlines()
    ]
    wait_until(lambda: scouted.stats()["server"]["scouted"] > 0)
    assert plain.stats()["server"]["scouted"] == 0
    assert scouted.stats()["cache"]["misses"] == plain.stats()["cache"]["misses"]


def test_a_long_walk_is_scouted_once(mount):
    pack = sarc({f"{folder}/a": b"1" for folder in range(20)})
    mounted = mount({f"{number}.sarc": pack for number in range(400)})
    assert 0 < cost(mounted, "grep -rc 1 .")["scouted"] < 1.5 * 400 * 21


def test_the_scout_goes_no_deeper_than_its_caller(mount):
    mounted = mount(NESTED)
    shell('find "$1" -maxdepth 2', mounted.path)
    wait_until(lambda: mounted.stats()["server"]["scouted"] > 0)
    assert mounted.stats()["chunks_decompressed"] == 0


def test_listing_the_root_again_is_not_going_deeper(mount):
    files = {f"{folder}{number}.core": CORE for folder in ("", "a/b/") for number in range(20)}
    mounted = mount(files)
    assert {len(os.listdir(mounted.path)) for _ in range(10)} == {21}
    wait_until(lambda: mounted.stats()["server"]["scouted"] > 0)
    assert len(os.listdir(mounted / "a/b")) == 20
    wait_until(lambda: mounted.stats()["server"]["scouted"] > 1)
    assert mounted.stats()["chunks_decompressed"] == 0


def test_the_scout_stays_below_where_its_caller_began(mount):
    scouted, plain = mount(NESTED), mount(NESTED, "nopush")
    for mounted in (scouted, plain):
        shell('grep -rc x "$1"/3', mounted.path)
    wait_until(lambda: scouted.stats()["server"]["scouted"] > 0)
    assert scouted.stats()["chunks_decompressed"] == plain.stats()["chunks_decompressed"]


def test_scattered_reads_of_evicted_chunks_keep_nothing(mount):
    payload = bytes(random.Random(1).choices(b"abcd", k=200 * 16384))
    mounted = mount({"a.core": samples.simple_core([payload], 16384)}, "cache=128k")
    with open(mounted / "a.core/groups/A/000000.bin", "rb", buffering=0) as file:
        assert file.read() == payload
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_RANDOM)
        before = mounted.stats()
        for offset in range(0, 150 * 16384, 5 * 4096):
            assert os.pread(file.fileno(), 4096, offset) == payload[offset : offset + 4096]
    after = mounted.stats()
    assert after["chunks_decompressed"] - before["chunks_decompressed"] >= 120
    assert after["cache"]["misses"] - before["cache"]["misses"] < 40


def test_two_tables_past_the_budget_are_not_parsed_for_each_file_when_used_in_turn(mount):
    core = cores.rttibin("2.12", [Object("A", b"x")] * OBJECTS)
    mounted = mount({"a.core": core, "b.core": core}, "cache=32k")
    paths = [f"{name}.core/groups/A/{number:06}.bin" for number in range(200) for name in "ab"]
    assert {(mounted / path).stat().st_size for path in paths} == {1}
    assert mounted.stats()["cache"]["misses"] < 50


def test_a_miss_is_asked_once(mount):
    assert cost(mount(FILES), "for i in {1..50}; do test ! -e 0.core/absent; done")["lookups"] < 8


@pytest.mark.plain
def test_half_a_million_objects_take_little_memory(mount):
    count = 500_000
    objects = [Object("A", b"x", (number + 1).to_bytes(16, "little")) for number in range(count)]
    mounted = mount({"a.core": cores.rttibin("2.12", objects)})
    last = mounted / "a.core/groups/A" / cores.spell(objects[-1].uuid)
    assert (
        last.with_suffix(".bin").read_bytes() == b"x"
        and last.with_suffix(".json").stat().st_size > 0
    )
    stats = mounted.stats()
    assert stats["cache"]["bytes"] < 72 * count and stats["index"]["bytes"] < 5 * count
