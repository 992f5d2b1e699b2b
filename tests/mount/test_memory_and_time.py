"""Inputs that are small, or ordinary, and could cost without bound."""

import os
import struct
import time
from pathlib import Path

import pytest
from builders.decima import container, cores
from builders.glacier.rpkg import Resource, package
from builders.nintendo.archives import mark, name_hash, sarc, zstd
from support import SANITIZED, names, shell, wait_until, write_files

MIB = 1 << 20


@pytest.mark.threads
def test_large_blocks_wait_their_turn(mount):
    size, readers = 48 * MIB, 8
    stored = zstd(sarc({"a.txt": bytes(size)}))
    mounted = mount({f"{number}.pack.zs": stored for number in range(readers)}, "cache=4m")
    before = mounted.memory()
    counts = shell('for pack in "$1"/*; do cat "$pack"/a.txt | wc -c & done; wait', mounted.path)
    assert counts.split() == [str(size)] * readers
    if not SANITIZED:
        assert mounted.memory("VmHWM") - before < 4 * size


def test_large_blocks_read_in_turn_stay_if_the_budget_and_two_more_hold_them(mount):
    stored = zstd(bytes(10 * MIB))
    mounted = mount({f"{number}.txt.zs": stored for number in range(4)}, "cache=25m")
    for offset in range(0, 10 * MIB, MIB):
        for number in range(4):
            with open(mounted / f"{number}.txt", "rb") as file:
                assert os.pread(file.fileno(), 1, offset) == b"\0"
            time.sleep(0.01)  # ends the turn
    assert mounted.stats()["chunks_decompressed"] <= 3 * 4


@pytest.mark.parametrize("cache", ["1m", "2m", "4m", "6m"])
@pytest.mark.parametrize("count", [2, 5])
def test_packages_read_in_turn_are_not_parsed_again_for_each_file(mount, cache, count):
    resources = [Resource(number + 1, "PRIM", b"x") for number in range(20_000)]
    stored = package(resources)
    mounted = mount({f"chunk{number}.rpkg": stored for number in range(count)}, f"cache={cache}")
    before = mounted.bytes_read()
    for resource in resources[:50]:
        for number in range(count):
            assert (mounted / f"chunk{number}.rpkg" / resource.path).read_bytes() == b"x"
    assert mounted.bytes_read() - before < 4 * count * len(stored)


def test_the_owners_of_a_core_are_scanned_once_for_all_its_groups(mount):
    objects = [(number + 1, b"%016d" % number) for number in range(300)]
    mounted = mount({"a.core": cores.frames(objects)})
    groups = [name for name in names(mounted / "a.core/groups") if name.endswith(".json")]
    assert len(groups) == len(objects) and (mounted / "a.core/groups" / groups[0]).read_bytes()
    before = mounted.stats()["cache"]["misses"]
    for name in groups[1:]:
        assert (mounted / "a.core/groups" / name).read_bytes()
    assert mounted.stats()["cache"]["misses"] - before <= len(groups)


def sharing(inner, count):
    """A SARC whose members all have the same bytes."""
    spelled = [f"{number:02}.sarc" for number in range(count)]
    entries = b"".join(
        struct.pack("<4I", name_hash(name), 1 << 24 | 2 * number, 0, len(inner))
        for number, name in enumerate(spelled)
    )
    tables = b"SFAT" + struct.pack("<HHI", 12, count, 101) + entries + b"SFNT\x08\0\0\0"
    tables += b"".join(name.encode() + b"\0" for name in spelled)
    sizes = struct.pack("<IIHH", 20 + len(tables) + len(inner), 20 + len(tables), 0x100, 0)
    return b"SARC\x14\0" + mark("<") + sizes + tables + inner


def copies(inner, count):
    return sarc({f"{number:02}.sarc.zs": zstd(inner) for number in range(count)})


@pytest.mark.parametrize("nest", [sharing, copies])
def test_archives_within_archives_cannot_multiply_without_end(mount, nest):
    content = sarc({"leaf.txt": b"leaf"})
    for _ in range(6):
        content = nest(content, 30)
    mounted = mount({"a.sarc.zs": zstd(content)})
    found = shell('timeout 100 find "$1" -name ERROR.txt', mounted.path).split()
    assert len(found) == 30 * 30
    refused = Path(found[0]).parent
    assert "its 30 members pass the limit of" in (refused / "ERROR.txt").read_text()
    assert names(refused) == ["ERROR.txt", "unsplit.bin"]


def test_an_archive_with_bytes_of_its_own_opens_whatever_its_siblings(mount):
    inner = sarc({f"{number}.txt": b"" for number in range(600)})
    siblings = {f"{number}.bin": b"x" for number in range(100)} | {"zeros.bin": bytes(8 * MIB)}
    members = {"plain.sarc": inner, "packed.sarc.zs": zstd(inner), "in.sarc": sarc({"a": inner})}
    folder = mount({"a.pack.zs": zstd(sarc(siblings | members))}) / "a.pack"
    counts = [len(names(folder / name)) for name in ("plain.sarc", "packed.sarc", "in.sarc/a")]
    assert counts == [600] * 3


def test_a_few_shared_members_open_at_any_depth(mount):
    content = sarc({"leaf.txt": b"leaf"})
    for _ in range(6):
        content = sharing(content, 2)
    mounted = mount({"a.sarc": content})
    assert shell('find "$1" -name leaf.txt -exec cat {} +', mounted.path) == "leaf" * 2**6


def watch_count(mounted):
    infos = Path(f"/proc/{mounted.process.pid}/fdinfo")
    return shell('cat "$1"/* || true', infos).count("inotify wd:")


@pytest.mark.threads
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_the_targets_of_links_are_watched_for_as_long_as_they_are_linked(mount, tmp_path, link):
    store = write_files(tmp_path / "store", {f"{number}.txt": b"old" for number in range(20)})
    source = write_files(tmp_path / "game", {})
    for name in names(store):
        link(store / name, source / name)
    mounted = mount(source)
    assert (mounted / "7.txt").read_bytes() == b"old"
    wait_until(lambda: watch_count(mounted) == 1 + 20)
    (store / "7.txt").write_bytes(b"new")
    wait_until(lambda: shell('cat "$1"', mounted / "7.txt", check=False) == "new")
    (source / "7.txt").unlink()
    wait_until(lambda: watch_count(mounted) == 1 + 19)


def test_a_long_read_does_not_fill_the_cache(mount):
    core = container.wrap(cores.rttibin("2.12", [cores.Object("A", bytes(64 * MIB))]), 256 * 1024,
                          checksum=bytes(16))
    mounted = mount({"a.core": core})
    assert int(shell('cat "$1" | wc -c', mounted / "a.core/groups/A/000000.bin")) == 64 * MIB
    stats = mounted.stats()
    assert stats["cache"]["bytes"] < 32 * MIB and stats["chunks_decompressed"] < 257 + 16
