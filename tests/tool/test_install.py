"""Installing, in ways that leave the machine as it was, and using what was installed."""

import os
import re
import shutil
import subprocess

import pytest
from support import PROJECT, names, shell

from tool.running import contents, game, make

pytestmark = pytest.mark.plain

RESOURCE = "0000000000000001.PRIM"


def files_in(root):
    return {path for path, content in contents(root).items() if content is not None}


def mount_and_list(corefs, source, point):
    shell('cd / && "$@"', corefs, source, point)
    try:
        return names(point / "chunk0.rpkg" / "PRIM")
    finally:
        shell('fusermount3 -u "$1"', point)


def check_library(prefix, source, program):
    library = prefix / "lib"
    exported = shell('nm -D --defined-only "$1"', library / "libcorefs.so")
    headers = "".join(path.read_text() for path in (prefix / "include/corefs").iterdir())
    declared = set(re.findall(r"^(?!typedef)\w.*?\b(corefs_\w+)\(", headers, re.MULTILINE))
    assert set(re.findall(r" [TDBR] (\w+)", exported)) == declared
    compile = """export PKG_CONFIG_PATH=$1/pkgconfig LD_LIBRARY_PATH=$1
                 cc -Wall -Wextra -Werror "$2" $(pkg-config --cflags --libs corefs) -o "$3" &&
                 "$3" "$4" chunk0.rpkg/MATI"""
    listed = shell(compile, library, prefix / "share/doc/corefs/example.c", program, source)
    assert listed.startswith("143\t0000000000000002.MATI\n")


def test_a_clone_installs_and_uninstalls(fuse, folder, tmp_path):
    if not (PROJECT / ".git").exists():
        pytest.skip("this is not a git checkout")
    clone, prefix, source = tmp_path / "clone", tmp_path / "prefix", folder(game())
    shell('git -c safe.directory="*" clone -q "file://$1" "$2"', PROJECT, clone)
    make("install", "CFLAGS=-O0", "WERROR=", f"PREFIX={prefix}", folder=clone)
    assert shell('git -C "$1" status --porcelain', clone) == ""
    shutil.rmtree(clone / "build")

    assert RESOURCE in mount_and_list(prefix / "bin/corefs", source, tmp_path / "m")
    check_library(prefix, source, tmp_path / "example")

    make("uninstall", f"PREFIX={prefix}", folder=clone)
    assert files_in(prefix) == set()


def check_mount_command(root, source, scratch):
    """As the system would: mount(8) runs mount.fuse3, which finds corefs on its own PATH."""
    (scratch / "fstab").write_text(
        f"{source} {scratch}/point fuse.corefs ro,nofail,noauto,x-systemd.automount,merge 0 0\n"
    )
    script = """set -e; cd /; trap 'umount -q "$2/point" || true' EXIT; mkdir "$2/point"
                mount -t tmpfs none /run; mount --bind "$0/usr/bin" /usr/local/bin
                mount -t fuse.corefs -o depth=0 "$1" "$2/point"
                stat -c %F "$2/point/chunk0.rpkg"; findmnt -no FSTYPE "$2/point"; umount "$2/point"
                mount -T "$2/fstab" "$2/point"; grep -ao coat "$2"/point/chunk0/MATI/*.MATI"""
    said = shell('unshare -m sh -c "$@"', script, root, source, scratch)
    assert said.splitlines() == ["regular file", "fuse.corefs", "coat"]


def test_a_missing_library_is_named(tmp_path):
    hider = tmp_path / "pkg-config"
    hider.write_text('#!/bin/sh\ncase "$*" in *libcjson*) exit 1 ;; esac\nexec pkg-config "$@"\n')
    hider.chmod(0o755)
    command = ["make", "-s", "-C", PROJECT, f"BUILD={tmp_path}/build", f"PKG_CONFIG={hider}"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode != 0 and "does not find: libcjson. Install" in done.stderr


def test_a_system_with_dpkg_and_no_apt_is_told_what_to_install(tmp_path):
    for program in ("dpkg-query", "dirname"):
        (tmp_path / program).symlink_to(shutil.which(program) or "/bin/true")
    script = 'PATH=$2; source "$1"; need_packages libcjson-dev'
    said = shell(script, PROJECT / "scripts/common.sh", tmp_path)
    assert "has no apt" in said and said.endswith(": libcjson-dev\n")


def test_the_package(fuse, folder, tmp_path):
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("this is not Debian")
    make("deb", f"DEB_FOLDER={tmp_path}")
    [package] = tmp_path.glob("corefs_*.deb")
    depends = shell('dpkg-deb -f "$1" Depends', package).strip()
    assert {"fuse3", "libc6", "liblz4-1", "libzstd1"} < {d.split()[0] for d in depends.split(",")}
    assert "libvorbisenc2" in depends  # dpkg cannot see what is loaded later
    assert "libfuse3" in depends and "-dev" not in depends
    shell('dpkg-checkbuilddeps -I -d "$1" <(printf "Source: corefs\\n")', depends)

    if shutil.which("lintian"):
        errors = shell('lintian "$1" | grep ^E:', package, check=False)
        assert errors == "E: corefs: no-copyright-file\n"

    root = folder({"var/lib/dpkg/status": b""})
    dpkg = """PATH=$PATH:/usr/sbin:/sbin dpkg --root="$1" --log=/dev/null --path-include='*' \
              --force-depends,not-root "$2" "$3" """
    shell(dpkg, root, "--install", package)
    assert {
        "bin/corefs-tool",
        "share/bash-completion/completions/corefs-tool",
        "share/zsh/vendor-completions/_corefs",
        "share/applications/corefs.desktop",
        "share/mime/packages/corefs.xml",
        "include/corefs/corefs.h",
    } < files_in(root / "usr")
    assert not [name for name in files_in(root / "usr") if name.endswith(".cache")]
    pages = {f"man{page.suffix[1:]}/{page.name}.gz" for page in (PROJECT / "man").iterdir()}
    assert files_in(root / "usr/share/man") == pages
    assert str(root) not in (root / "usr/libexec/corefs-open").read_text()
    source = folder(game())
    assert RESOURCE in mount_and_list(root / "usr/bin/corefs", source, tmp_path / "m")

    if os.geteuid() != 0 or subprocess.run(["unshare", "-m", "true"]).returncode != 0:
        pytest.skip("the package works, but trying mount(8) takes root")
    check_mount_command(root, source, folder({}))
