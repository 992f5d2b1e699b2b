"""The LZ4 chunk container, and how little of it is decompressed."""

import errno
import os
import random

import pytest
from builders.decima import container, cores
from builders.decima.cores import Object
from support import names, read_json

CHUNK = 256 * 1024


def test_oversize_stored_and_short_chunks(mount):
    noise = random.Random(1).randbytes(3000)
    content = noise[:2000] + bytes(2000) + noise + b"end"
    stored = container.wrap(content, 1000, stored={1, 2})
    assert int.from_bytes(stored[32:36], "little") > 1000
    mounted = mount({"a.core": stored}, "depth=0", "verify")
    assert (mounted / "a.core").read_bytes() == content


def test_a_chunk_as_long_as_its_content_is_tried_as_lz4_first(mount):
    block = b"\x10a\x01\x00" + b"\xd0" + b"thirteen more"
    content = b"aaaaathirteen more"
    assert len(block) == len(content)
    mounted = mount({"a.core": container.assemble([block], 18, 18)}, "depth=0")
    assert (mounted / "a.core").read_bytes() == content


def test_the_checksum_vector_as_literal_bytes(mount):
    content = bytes(range(31))
    checksum = bytes.fromhex("88c822c826e0c45feb92aac7c5043334")
    files = {"a.core": container.wrap(content, 7, checksum=checksum)}
    assert (mount(files, "verify", "depth=0") / "a.core").read_bytes() == content


def test_verify_refuses_a_stale_checksum_and_only_verify_does(mount):
    content = cores.rttibin("2.12", [Object("A", b"payload")])
    files = {"a.core": container.wrap(content, checksum=b"stale checksum!!")}
    core = mount(files) / "a.core"
    assert read_json(core / "info.json")["compression"] == {"codec": "lz4", "chunk_size": CHUNK}
    core = mount(files, "verify") / "a.core"
    assert names(core) == ["ERROR.txt", "unsplit.bin"]
    assert "a.core: offset 16: the MurmurHash3" in (core / "ERROR.txt").read_text()
    with pytest.raises(OSError) as failure:
        (mount(files, "verify", "depth=0") / "a.core").read_bytes()
    assert failure.value.errno == errno.EIO


def test_a_damaged_chunk_fails_alone_with_one_log_line(mount):
    objects = [Object("A", bytes([number]) * 1000) for number in range(5)]
    content = cores.rttibin("2.12", objects)
    chunks = [container.compress(content[at : at + 500]) for at in range(0, len(content), 500)]
    chunks[5] = b"\xff" * len(chunks[5])
    mounted = mount({"a.core": container.assemble(chunks, 500, len(content))})
    for _ in range(3):
        with pytest.raises(OSError) as failure:
            (mounted / "a.core/groups/A/000002.bin").read_bytes()
        assert failure.value.errno == errno.EIO
    assert (mounted / "a.core/groups/A/000003.bin").read_bytes() == objects[3].payload
    [line] = mounted.faults().splitlines()
    assert "a.core/groups/A/000002.bin: offset" in line and "chunk 5" in line


def test_a_cut_file_serves_the_chunks_that_it_has(mount):
    objects = [Object("A", random.Random(number).randbytes(1000)) for number in range(3)]
    core = mount({"a.core": container.wrap(cores.rttibin("2.12", objects), 500)[:-300]}) / "a.core"
    assert "the chunks end at" in (core / "ERROR.txt").read_text()
    assert (core / "groups/A/000000.bin").read_bytes() == objects[0].payload
    with pytest.raises(OSError):
        (core / "groups/A/000002.bin").read_bytes()


class Stretch:
    """Stands for a payload where only its length is needed."""

    def __init__(self, size):
        self.size = size

    def __len__(self):
        return self.size


def large_core(sizes):
    """A 2.12 core whose payloads are a pattern. Returns it, its tables' size and the pattern."""
    tables = cores.inline_tables("2.12", [Object("A", Stretch(size)) for size in sizes])
    pattern = random.Random(0).randbytes(251) * (CHUNK // 251 + 1)
    total = len(tables) + sum(sizes)
    head = tables + pattern[len(tables) % CHUNK : CHUNK]
    chunks = [container.compress(head[at : at + CHUNK]) for at in range(0, len(head), CHUNK)]
    chunks += [container.compress(pattern[:CHUNK])] * (total // CHUNK - len(chunks))
    chunks.append(container.compress(pattern[: total % CHUNK]))
    return container.assemble(chunks, CHUNK, total), len(tables), pattern[:CHUNK]


def test_offsets_past_4_gib(mount):
    stored, tables_size, pattern = large_core([2**31 + 5, 2**31 + 7, 100])
    mounted = mount({"a.core": stored})
    start = (tables_size + 2**32 + 12) % CHUNK
    assert (mounted / "a.core/groups/A/000002.bin").read_bytes() == pattern[start : start + 100]
    assert (mounted / "a.core/.raw").stat().st_size == tables_size + 2**32 + 112


def test_the_stored_file_itself_may_pass_4_gib(mount, tmp_path):
    count, size = 130, 32 * 2**20
    last = container.compress(b"the end")
    header = container.assemble([b""] * count + [last], size, count * size + 7)[:32]
    table = size.to_bytes(4, "little") * count + len(last).to_bytes(4, "little")
    (tmp_path / "source").mkdir()
    with open(tmp_path / "source/a.core", "wb") as file:
        file.write(header + table)
        file.seek(count * size, os.SEEK_CUR)
        file.write(last)
    with open(mount(tmp_path / "source", "depth=0") / "a.core", "rb") as file:
        file.seek(count * size - 2)
        assert file.read() == b"\0\0the end"


@pytest.mark.plain
def test_a_gibibyte_is_entered_cheaply_and_read_within_the_budget(mount):
    stored, tables_size, pattern = large_core([600, 53_100] * 20_000)
    mounted = mount({"a.core": stored, "sniffed": stored}, "cache=16m")
    assert [path.is_dir() for path in mounted.path.iterdir()] == [True, True]
    assert mounted.stats()["chunks_decompressed"] == 0

    assert len((mounted / "a.core/groups/A/020000.bin").read_bytes()) == 600
    assert mounted.stats()["chunks_decompressed"] <= tables_size // CHUNK + 1 + 2

    total = 0
    with open(mounted / "a.core/.raw", "rb") as file:
        while chunk := file.read(CHUNK):
            assert total < tables_size or pattern.startswith(chunk)
            total += len(chunk)
            if total % 2**26 == 0:
                assert mounted.stats()["cache"]["bytes"] <= 16 * 2**20
    stats = mounted.stats()
    assert (
        total > 2**30
        and stats["cache"]["limit"] == 16 * 2**20
        and stats["cache"]["evictions"] > 0
    )
    assert stats["chunks_decompressed"] < 1.05 * total / CHUNK
    assert mounted.memory("VmHWM") < (16 + 32) * 2**20
