"""Starting, refusing and ending."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from builders import samples
from support import COREFS, Mount, is_mounted, names, shell, wait_until, write_files

FILES = {"a.core": samples.simple_core([b"payload"])}
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to be another user")


def corefs(*arguments, cwd=None):
    return subprocess.run([COREFS, *arguments], capture_output=True, text=True, cwd=cwd, timeout=30)


@pytest.fixture
def source(tmp_path):
    return write_files(tmp_path / "source", FILES)


def test_help_and_version():
    assert (corefs("--help").returncode, corefs("-V").returncode) == (0, 0)
    assert "-o cache=SIZE" in corefs("-h").stdout and corefs("--version").stdout.startswith(
        "corefs 0."
    )


def test_detaching_with_relative_paths_and_a_missing_mount_point(fuse, tmp_path):
    write_files(tmp_path / "a, \\ é", FILES)
    point = tmp_path / "made"
    assert (
        corefs(
            "-o", "rw,noexec,nofail,x-systemd.automount", "a, \\ é", "made", cwd=tmp_path
        ).returncode
        == 0
    )
    try:
        assert (point / "a.core/groups/A/000000.bin").read_bytes() == b"payload"
        [line] = [
            line
            for line in Path("/proc/self/mounts").read_text().splitlines()
            if str(point) in line
        ]
        assert line.startswith(f"{tmp_path}/a,\\040\\134\\040é {point} fuse.corefs ro,")
    finally:
        shell('fusermount3 -u "$1"', point)
    wait_until(lambda: not point.exists())


def test_unmounting(fuse, source, tmp_path):
    point = tmp_path / "a point"
    assert corefs(source, point).returncode == 0
    try:
        with open(point / "a.core/info.json"):
            busy = corefs("-u", point)
    finally:
        done = corefs("-u", "a point/", cwd=tmp_path)
    assert busy.returncode == 4 and "if it is busy, leave it" in busy.stderr
    assert (done.returncode, done.stderr) == (0, "") and not point.exists()
    elsewhere = corefs("--unmount", source)
    assert elsewhere.returncode == 4 and "corefs is not mounted there" in elsewhere.stderr
    assert corefs("-u").returncode == corefs("-u", source, point).returncode == 2


def test_unmounting_a_dead_mount(fuse, source, tmp_path):
    mounted = Mount(source, tmp_path / "point")
    mounted.process.kill()
    mounted.process.wait()
    wait_until(lambda: corefs("-u", f"{mounted.path}/").returncode == 0)
    assert not is_mounted(mounted.path)


def test_the_manual_s_cp_leaves_folders_that_can_be_emptied(mount, tmp_path):
    shell('umask 022; cp -r --no-preserve=mode "$1" "$2"', mount(FILES).path, tmp_path / "copy")
    modes = {path.stat().st_mode & 0o777 for path in (tmp_path / "copy").rglob("*")}
    assert modes == {0o755, 0o644}


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, "unmount"])
def test_it_ends_cleanly(mount, ending):
    mounted = mount(FILES)
    assert names(mounted / "a.core") == ["groups", "info.json"]
    if ending == "unmount":
        shell('fusermount3 -u "$1"', mounted.path)
    else:
        mounted.process.send_signal(ending)
    assert mounted.process.wait(timeout=30) == 0
    assert not is_mounted(mounted.path) and not mounted.path.exists()


@pytest.mark.parametrize(
    "arguments, status, words",
    [
        ("source", 2, "usage"),
        ("source point more", 2, "'more'"),
        ("--bogus source point", 2, "'--bogus'"),
        ("-o cahce=1m source point", 2, "unknown option 'cahce=1m'"),
        ("-o cache=lots source point", 2, "'cache=lots'"),
        ("-o cache=99999999999999999g source point", 2, "'cache="),
        ("-o views=raw:pretty source point", 2, "'views=raw:pretty'"),
        ("-o depth=-1 source point", 2, "'depth=-1'"),
        ("-o verify=no source point", 2, "'verify=no'"),
        ("-o data=absent source point", 2, "'data=absent': No such file"),
        ("-o base=source/a.core source point", 2, "not a folder"),
        ("absent point", 3, "absent: No such file"),
        ("/dev/null point", 3, "/dev/null: it is neither"),
        ("source source", 4, "inside the source"),
        ("source source/point", 4, "source/point: it is inside the source"),
        ("source link/point", 4, "link/point: it is inside the source"),
        ("source .", 4, "would be hidden"),
        ("source absent/point", 4, "absent/point: No such file"),
        ("source full/file", 4, "not a folder"),
        ("source full", 4, "not empty"),
    ],
)
def test_refusals_are_one_sentence_and_leave_nothing(source, tmp_path, arguments, status, words):
    (tmp_path / "link").symlink_to("source")
    write_files(tmp_path / "full", {"file": b""})
    done = corefs(*arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (status, 1) and words in done.stderr
    assert names(tmp_path) == ["full", "link", "source"] and names(source) == ["a.core"]


def test_mounting_again_straight_after_an_unmount(fuse, source, tmp_path):
    once = '"$1" "$2" "$3" && ls "$3" && fusermount3 -u "$3"'
    listed = shell(f"for _ in {{1..30}}; do {once}; done", COREFS, source, tmp_path / "made")
    assert listed.split() == ["a.core"] * 30


def test_nohup_is_respected(mount):
    mounted = mount(FILES, prefix=("nohup",))
    assert names(mounted.path) == ["a.core"]
    mounted.process.send_signal(signal.SIGHUP)
    with pytest.raises(subprocess.TimeoutExpired):
        mounted.process.wait(timeout=0.2)


def test_it_ends_even_if_it_was_started_with_signals_blocked(mount):
    mounted = mount(FILES, prefix=("env", "--block-signal"))
    assert names(mounted.path) == ["a.core"]
    mounted.process.terminate()
    assert mounted.process.wait(timeout=10) == 0


def test_mounting_twice_is_refused(mount, source):
    done = corefs(source, mount(source).path)
    assert done.returncode == 4 and "mounted there already" in done.stderr


def test_one_file_mounts_as_a_folder_of_its_name(mount, source):
    write_files(source, {"other.core": b"x"})
    mounted = mount(source / "a.core")
    assert names(mounted.path) == ["a.core"] and not (mounted / "other.core").exists()
    assert (mounted / "a.core/groups/A/000000.bin").read_bytes() == b"payload"


@pytest.fixture
def public(fuse):
    """A folder that anyone may use, with the program and a source in it."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o777)
        shutil.copy(COREFS, name)
        write_files(Path(name) / "source", FILES)
        yield Path(name)


def as_nobody(public, device_mode, commands):
    """Runs with a /dev of its own, which leaves the machine's /dev/fuse as it is."""
    user = pwd.getpwnam("nobody")
    script = f"""set -e; cd "$1"; mkdir dev; mount -t tmpfs none dev; mknod -m 666 dev/null c 1 3
        {f"mknod -m {device_mode} dev/fuse c 10 229" if device_mode else ""}
        mount --move dev /dev
        exec setpriv --reuid {user.pw_uid} --regid {user.pw_gid} --clear-groups sh -c "$2" 2>&1"""
    return shell('unshare -m bash -c "$1" bash "$2" "$3"', script, public, commands)


@as_root
@pytest.mark.plain
def test_an_ordinary_user_mounts_through_fusermount(public):
    write_files(public / "source", {"secret.core": FILES["a.core"], "secret": b"x"})
    for name in ("secret.core", "secret"):
        (public / "source" / name).chmod(0o600)
    commands = """./corefs source m && cat m/a.core/groups/A/000000.bin && echo && ls m
        ls m/secret.core; cat m/secret; fusermount3 -u m"""
    lacking, *lines = as_nobody(public, 666, commands).splitlines()
    assert "corefs-tool data --fetch" in lacking
    assert lines[:4] == ["payload", "a.core", "secret", "secret.core"]
    assert len(lines) == 6 and "Permission denied" in lines[4]


@as_root
@pytest.mark.plain
@pytest.mark.parametrize(
    "mode, words", [(None, "/dev/fuse is missing"), (600, "/dev/fuse is closed")]
)
def test_a_missing_or_closed_device_is_explained(public, mode, words):
    output = as_nobody(public, mode, "./corefs source m; echo $?")
    assert words in output and output.endswith("\n4\n") and not (public / "m").exists()
