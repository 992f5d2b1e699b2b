"""Whatever an ordinary folder may hold, and what must stay out of reach."""

import os
import pwd
import struct
import tempfile
from pathlib import Path

import pytest
from builders import samples
from builders.decima import cores
from builders.nintendo.archives import sarc
from builders.nintendo.byml import byml
from support import COREFS, Mount, names, read_json, shell, wait_until, write_files

CORE = samples.simple_core([b"payload"])
PAYLOAD = "groups/A/000000.bin"
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


def streamed_texture(location):
    """A Horizon core whose texture has its pixels in another file."""
    source = struct.pack("<I", len(location)) + location + struct.pack("<QQ", 0, 0)
    image = struct.pack("<4H2B22x4I", 0, 4, 4, 0, 1, 66, 12 + len(source), 0, 8, 1) + source
    return cores.frames([(0xF2E1AFB7052B3866, b"\1" * 16 + bytes(4) + image)])


def streams_in(core):
    return [path.read_bytes() for path in core.glob("groups/Texture/*.stream")]


def test_names_of_the_source_are_left_alone(mount):
    odd = [
        "UPPER.CORE",
        "with space, comma.core",
        "日本語:%?.core",
        os.fsdecode(b"\xff.core"),
        "n" * 250 + ".core",
        "sniffed",
    ]
    mounted = mount(dict.fromkeys(odd, CORE) | {"empty.core": b"", "known.txt": CORE})
    assert names(mounted.path) == sorted([*odd, "empty.core", "known.txt"])
    assert {(mounted / name / PAYLOAD).read_bytes() for name in odd} == {b"payload"}
    assert [(mounted / name).read_bytes() for name in ("empty.core", "known.txt")] == [b"", CORE]


@pytest.mark.parametrize("packed", [False, True])
def test_a_stored_file_hides_the_view_of_its_name(mount, packed):
    document = byml({"a": "b"})
    files = {"a.byml": document, "a.byml.json": b"stored", "b.byml": document}
    folder = mount({"d": sarc(files)} if packed else {f"d/{n}": c for n, c in files.items()}) / "d"
    assert names(folder) == [*files, "b.byml.json"]
    assert (folder / "a.byml.json").read_bytes() == b"stored"


def test_links_are_followed_where_that_shows_more_and_never_loop(mount, tmp_path):
    source = write_files(tmp_path / "source", {"in/a.core": CORE})
    outside = write_files(tmp_path / "outside", {"b.core": CORE})
    links = {
        "file.core": outside / "b.core",
        "folder": outside,
        "alias": source / "in",
        "in/up": "..",
        "self": "self",
        "dangling": "nowhere",
        "around": tmp_path,
        "mounted": tmp_path / "mount0/in",
    }
    for name, target in links.items():
        (source / name).symlink_to(target)
    (outside / "back").symlink_to(source)
    mounted = mount(source)
    for path in (
        "file.core",
        "folder/b.core",
        "alias/a.core",
        "in/up/in/a.core",
        "folder/back/file.core",
    ):
        assert (mounted / path / PAYLOAD).read_bytes() == b"payload"
    found = shell('cd "$1"; find . -type l | sort', mounted.path).split()
    assert found == [
        "./alias",
        "./around",
        "./dangling",
        "./folder/back",
        "./in/up",
        "./mounted",
        "./self",
    ]


def test_fifos_are_left_out_and_never_opened(mount, tmp_path):
    source = write_files(tmp_path / "source", {"a.core": streamed_texture(b"cache:pipe")})
    for name in ("pipe", "pipe.core"):
        os.mkfifo(source / name)
    (source / "device.core").symlink_to("/dev/zero")
    mounted = mount(source)
    assert names(mounted.path) == ["a.core"] and streams_in(mounted / "a.core") == []


def test_paths_in_game_files_stay_within_the_source_and_the_base(mount, tmp_path):
    write_files(tmp_path, {"secret": b"outside!", "base/in/base.stream": b"the base"})
    locations = [
        b"cache:in/a.stream",
        b"in/base.stream",
        b"../secret",
        b"in/../../secret",
        os.fsencode(tmp_path / "secret"),
        b"link",
    ]
    files = {
        f"mod/deep/{i}.core": streamed_texture(location) for i, location in enumerate(locations)
    }
    source = write_files(tmp_path / "source", files | {"mod/in/a.stream": b"own file"})
    (source / "link").symlink_to(tmp_path / "secret")
    mounted = mount(source, f"base={tmp_path}/base")
    assert [streams_in(mounted / name) for name in files] == [
        [b"own file"],
        [b"the base"],
        [],
        [],
        [],
        [],
    ]


def test_the_source_is_never_written_to(mount, tmp_path):
    files, data = samples.two_versions()
    source = write_files(tmp_path / "source", files)
    state = 'cd "$1"; find . -printf "%p %s %T@ %C@\\n" | sort'
    before = shell(state, source)
    assert "grass" in shell('grep -r grass "$1"', mount(source, data=data).path)
    assert shell(state, source) == before


@as_root
def test_read_only_media_and_our_own_mount_bound_into_the_source(mount, tmp_path):
    source = write_files(tmp_path / "source", {"a.core": CORE, "inner/hidden": b""})
    shell('mount --bind "$1" "$1" && mount -o remount,ro,bind "$1"', source)
    try:
        mounted = mount(source)
        shell('mount --bind "$1" "$2/inner"', mounted.path, source)
        assert names(mounted.path) == ["a.core"]
        assert (mounted / "a.core" / PAYLOAD).read_bytes() == b"payload"
    finally:
        shell('umount -Rl "$1"', source)


@as_root
@pytest.mark.parametrize("options", ["allow_other", "allow_other,uid=65534,gid=65534"])
def test_allow_other_shows_nobody_what_the_source_denies_them(fuse, options):
    user = pwd.getpwnam("nobody")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        files = dict.fromkeys(["open.core", "private.core", "listed.core", "closed/a.core"], CORE)
        files |= {f"{n}.core": streamed_texture(f"{n}.stream".encode()) for n in "sp"}
        files |= {"c.core": streamed_texture(b"closed/c.stream"), "closed/c.stream": b"closed"}
        source = write_files(
            folder / "source", files | {"s.stream": b"shared", "p.stream": b"private"}
        )
        (source / "link.core").symlink_to(source / "closed/a.core")
        shell(
            'cd "$1"; chmod 600 private.core p.stream; chmod 700 closed; '
            "setfacl -m u:nobody:- listed.core",
            source,
        )
        mounted = Mount(source, folder / "mount", [options])
        try:
            read = 'cd "$1"; setpriv --reuid $2 --regid $3 --clear-groups '
            read += 'find -L . -name "$4" -exec cat {} +'
            found = [
                shell(read, mounted.path, user.pw_uid, user.pw_gid, pattern, check=False)
                for pattern in ("000000.bin", "0101*.stream")
            ]
            assert found == ["payload", "shared"]
            assert (mounted / "private.core" / PAYLOAD).read_bytes() == b"payload"
        finally:
            mounted.close()


@as_root
def test_allow_other_leaves_a_folder_with_an_access_list_to_its_owner(mount, tmp_path):
    source = write_files(tmp_path / "source", {"listed/a.txt": b""})
    shell('setfacl -m u:nobody:- "$1"', source / "listed")
    folder = mount(source, "allow_other") / "listed"
    assert (names(folder), folder.stat().st_mode & 0o777) == (["a.txt"], 0o500)


@as_root
def test_allow_other_follows_the_rights_of_the_source_and_the_base_themselves(mount, tmp_path):
    base = write_files(tmp_path / "base", {"a.stream": b"the base"})
    base.chmod(0o700)
    mounted = mount({"a.core": streamed_texture(b"a.stream")}, "allow_other", f"base={base}")
    for mode in (0o755, 0o700):
        mounted.source.chmod(mode)
        wait_until(lambda mode=mode: mounted.path.stat().st_mode & 0o777 == mode & 0o555)
    core = mounted / "a.core"
    assert streams_in(core) == []
    for mode, count in ((0o755, 1), (0o700, 0)):
        base.chmod(mode)
        find = 'find "$1" -name "*.stream"'
        wait_until(lambda count=count: len(shell(find, core, check=False).split()) == count)


@as_root
def test_the_mount_of_another_user_in_the_source_leaves_its_siblings_alone(fuse, tmp_path):
    with tempfile.TemporaryDirectory() as name:
        source = write_files(Path(name), {"a.core": CORE})
        source.chmod(0o755)
        theirs = Mount(tmp_path, source / "theirs")
        try:
            tool = 'cd "$1"; setpriv --reuid 65534 --clear-groups --regid 65534 '
            tool += './corefs-tool ls "$2"'
            assert "a.core" in shell(tool, COREFS.parent, source)
        finally:
            theirs.close()


@as_root
def test_access_lists_still_count_after_the_source_is_renamed(mount, tmp_path):
    mounted = mount({}, "allow_other")
    files = {"listed.txt": b"", "open.txt": b""}
    folder = write_files(tmp_path / "d", files)
    shell('cd "$1"; chmod 644 *; setfacl -m u:nobody:- listed.txt', folder)
    folder.rename(mounted.source.rename(tmp_path / "renamed") / "d")
    wait_until((mounted / "d").exists)
    assert [(mounted / "d" / name).stat().st_mode & 0o777 for name in files] == [0o400, 0o444]


@pytest.mark.plain
def test_10000_cores_mount_like_one_and_are_read_with_64_descriptors(mount):
    files = {
        f"{number:05}.core": cores.frames([(7, b"%016d" % number)]) for number in range(10_000)
    }
    many, one = mount(files, prefix=("prlimit", "--nofile=64")), mount({"a.core": CORE})
    assert many.stats()["index"] == one.stats()["index"] and many.stats()["cache"]["misses"] == 0
    assert shell('cd "$1"; grep -rah --include=*.bin . | sort', many.path).split() == [
        f"{n:016}" for n in range(10_000)
    ]
    assert read_json(many / "00000.core/info.json")["object_count"] == 1
