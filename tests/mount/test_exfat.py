"""A source on exFAT, where a file gets a new inode number whenever the kernel has forgotten it."""

import errno
import os
import random
import shutil
import subprocess

import pytest
from builders.decima.archives import pack
from support import BUILD, is_mounted, shell, wait_until, write_files
from support.archives import contents

SMALL, LARGE = 200 << 10, 3 << 20
OTHERS = {f"other/{n}.stream": b"%d" % n for n in range(40)}  # more than stay open


@pytest.fixture
def card(fuse, tmp_path):
    if os.getuid() != 0 or not shutil.which("mount.exfat-fuse"):
        pytest.skip("mounting exFAT takes root and exfat-fuse")
    image, point = tmp_path / "card.img", tmp_path / "card"
    shell('truncate -s 64M "$1" && mkfs.exfat "$1" && mkdir "$2"', image, point)
    device = shell('losetup --find --show "$1"', image, check=False).strip()
    if not device:
        pytest.skip("there is no free loop device")
    try:
        shell('mount.exfat-fuse "$1" "$2"', device, point)
        yield point
    finally:
        if is_mounted(point):
            shell('umount -l "$1"', point)
        shell('losetup -d "$1"', device)


def forget(card):
    """Does what drop_caches does, but only to this filesystem."""
    shell('mount -i -o remount "$1"', card)


def close_and_forget(tree, card):
    for name in OTHERS:
        (tree / name).read_bytes()
    forget(card)


def read_at(file, offset):
    return os.pread(file.fileno(), 4096, offset)


@pytest.mark.parametrize("size", [SMALL, LARGE])
def test_an_unchanged_file_stays_readable(card, mount, size):
    content = random.Random(size).randbytes(size)
    write_files(card, OTHERS | {"a/read.stream": content, "a/unread.stream": content})
    tree = mount(card, "nopush")
    number = (card / "a/unread.stream").stat().st_ino
    with open(tree / "a/read.stream", "rb") as read, open(tree / "a/unread.stream", "rb") as unread:
        os.posix_fadvise(read.fileno(), 0, 0, os.POSIX_FADV_RANDOM)
        assert read_at(read, 0) == content[:4096]
        close_and_forget(tree, card)
        assert (card / "a/unread.stream").stat().st_ino != number

        (card / "a/new").write_bytes(b"makes it look at the folder again")
        wait_until((tree / "a/new").exists)
        assert read.read() == unread.read() == content
        assert os.fstat(read.fileno()).st_ino == (tree / "a/read.stream").stat().st_ino


@pytest.mark.parametrize("command", ["mv", "cp --preserve=timestamps"])
@pytest.mark.parametrize("size", [SMALL, LARGE])
def test_a_replacement_with_the_same_size_and_time_is_never_mixed_in(card, mount, size, command):
    old = bytes(size)
    new = old[: size - 9000] + b"new" * 3000
    write_files(card, OTHERS | {"a/file.stream": old, "b/next": new})
    for name in "a/file.stream", "b/next":
        os.utime(card / name, (1e9, 1e9))
    tree = mount(card, "nopush")
    with open(tree / "a/file.stream", "rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_RANDOM)
        assert read_at(file, 0) == old[:4096]
        close_and_forget(tree, card)
        shell(command + ' "$1/b/next" "$1/a/file.stream"', card)
        assert (card / "a/file.stream").stat().st_mtime == 1e9
        with pytest.raises(OSError) as failure:
            read_at(file, size - 4096)
        assert failure.value.errno in (errno.ESTALE, errno.EIO)

    def is_new():
        try:
            return (tree / "a/file.stream").read_bytes() == new
        except OSError:
            return False

    wait_until(is_new)


def test_a_folder_can_be_deleted_after_a_large_file_in_it_was_read(card, mount):
    write_files(card, OTHERS | {"mod/large.stream": bytes(LARGE)})
    tree = mount(card, "nopush")
    assert (tree / "mod/large.stream").read_bytes() == bytes(LARGE)
    close_and_forget(tree, card)
    shutil.rmtree(card / "mod")
    wait_until(lambda: not (tree / "mod").exists())


def test_extract_writes_every_file(card, tmp_path):
    files = {f"d{n % 40}/e/{n}.stream": b"%d" % n * 50 for n in range(600)}
    write_files(card, files | {"a.bin": pack({1: bytes(LARGE)})})
    with subprocess.Popen([BUILD / "corefs-tool", "extract", card, tmp_path / "out"]) as tool:
        while tool.poll() is None:
            forget(card)
    assert tool.returncode == 0
    assert contents(tmp_path / "out") == files | {"a.bin/unnamed/0000000000000001": bytes(LARGE)}
