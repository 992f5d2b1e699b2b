"""What a desktop makes of an installation, and "Open with corefs". No display is needed."""

import os
import shutil
import signal
import struct
import subprocess
from pathlib import Path

import pytest
from builders.decima import archives as decima
from builders.decima import horizon
from builders.nintendo import archives as nintendo
from builders.nintendo import byml, media
from support import COREFS, PROJECT, SANITIZED, is_mounted, names, shell, wait_until, write_files

from tool.running import contents, game, key, make

# The mark `plain` would skip only after the module's fixture had installed.
pytestmark = pytest.mark.skipif(SANITIZED, reason="not under a sanitizer")

FOLDER = "inode/directory"
MANAGER = "thunar.desktop"  # sorts after corefs
MANAGER_ENTRY = f"""[Desktop Entry]
Type=Application
Name=Files
Exec=true %f
MimeType={FOLDER};application/zstd;application/x-core;application/octet-stream;text/plain;
""".encode()
SYSTEM_TYPES = Path("/usr/share/mime/packages/freedesktop.org.xml")
SCRIPT_TOOLS = "cut findmnt flock fold fusermount3 grep head iconv mkdir realpath rmdir sed stat tr"

BINARY = bytes(range(3, 250, 7)) + bytes(200)
CORE_DUMP = b"\x7fELF\2\1\1" + bytes(9) + struct.pack("<HHI", 4, 62, 1) + bytes(200)
SARC = nintendo.sarc({"a": b"b"})
GAME_FILES = {
    "ann.core": horizon.voice("ann", {"English": "Ann"}),
    "level": game()["level.core"],
    "chunk0.rpkg": game()["chunk0.rpkg"],
    "package": game()["chunk0.rpkg"],
    "Initial.bin": decima.pack({"a": b"b"}),
    "7017f9bb.bin": decima.pack({"a": b"b"}, key=7),
    "archive": decima.psarc({"a": b"b"}),
    "Horse.pack.zs": nintendo.zstd(SARC),
    "Tag.rstbl.byml.zs": nintendo.zstd(b"YB"),
    "TitleBG.pack": SARC,
    "Horse.sbmodelsh": nintendo.yaz0(SARC),
    "model": media.bfres(),
    "Horse.bfres.mc": nintendo.mcpk(media.bfres()),
    "Horse.bars": BINARY,
}
OTHER_FILES = {
    "core": CORE_DUMP,
    "program.core": CORE_DUMP,
    "uart.core": b"CAPI=2:\nname: uart\n",
    "firmware.bin": BINARY,
    "backup.zst": nintendo.zstd(b"a"),
    "recipes.zs": b"import mods;\n",
    "other.pack": BINARY,
    "pack-12ab.pack": b"PACK\0\0\0\2" + BINARY,
} | {
    f"word{number}": word + b" and so on, in plain words\n"
    for number, word in enumerate(b"SARC BARS PSAR GKPR 2KPR BKHD Yaz0 AAMP P@0".split())
}


class Desktop:
    """A system with a file manager, and a user who has chosen no defaults."""

    def __init__(self, root):
        for program in ("gio", "xdg-mime", "update-mime-database", "update-desktop-database"):
            if not shutil.which(program):
                pytest.skip(f"there is no {program}")
        self.root, self.home = root, write_files(root / "home", {})
        system = {
            f"applications/{MANAGER}": MANAGER_ENTRY,
            f"mime/packages/{SYSTEM_TYPES.name}": SYSTEM_TYPES.read_bytes(),
        }
        self.environment = {
            "HOME": str(self.home),
            "PATH": os.environ["PATH"],
            "XDG_CONFIG_DIRS": f"{root}/etc",
            "XDG_DATA_DIRS": f"{root}/usr/local/share:{root}/usr/share",
            "XDG_RUNTIME_DIR": f"{root}/run",
            "GIO_USE_VFS": "local",
            "PKGSYSTEM_ENABLE_FSYNC": "0",
        }
        self.run(PROJECT / "scripts/packaging/refresh-desktop",
                 write_files(root / "usr/share", system))

    def run(self, *command, status=0, **environment):
        done = subprocess.run(command, env=self.environment | environment, cwd=self.root,
                              capture_output=True, text=True, timeout=60)
        assert done.returncode == status, done.stderr
        return done.stdout

    def handlers(self, mime_type):
        """GIO's default, and then all that it offers."""
        words = self.run("gio", "mime", mime_type).split()
        return [word for word in words if word.endswith(".desktop")]

    def defaults(self, mime_type):
        return self.handlers(mime_type)[:1] + self.run(
            "xdg-mime", "query", "default", mime_type).split()

    def types(self, files):
        folder = write_files(self.root / "files", files)
        said = self.run("gio", "info", "-a", "standard::content-type", *map(folder.joinpath, files))
        found = [line.split()[1] for line in said.splitlines() if "content-type:" in line]
        return dict(zip(files, found, strict=True))


@pytest.mark.parametrize("prefix", ["usr", "home/.local"])
def test_it_is_offered_and_takes_nothing_over(tmp_path, prefix):
    desktop = Desktop(tmp_path)
    before = contents(tmp_path)
    make("install", f"PREFIX={tmp_path}/{prefix}")
    entry = tmp_path / prefix / "share/applications/corefs.desktop"
    assert desktop.run("desktop-file-validate", entry) == ""

    assert "corefs.desktop" in desktop.handlers(FOLDER)
    assert desktop.defaults(FOLDER) == [MANAGER, MANAGER]
    for mime_type in set(desktop.types(GAME_FILES).values()):
        assert desktop.defaults(mime_type) == ["corefs.desktop"] * 2, mime_type
    for mime_type in set(desktop.types(OTHER_FILES).values()):
        assert "corefs.desktop" not in desktop.handlers(mime_type), mime_type

    make("uninstall", f"PREFIX={tmp_path}/{prefix}")
    shutil.rmtree(tmp_path / "files")
    left = {name for name, content in contents(tmp_path).items() if content is not None}
    assert left == {name for name, content in before.items() if content is not None}
    assert "corefs" not in (tmp_path / "usr/share/applications/mimeinfo.cache").read_text()


def test_every_type_of_a_game_is_in_the_entry():
    script = """grep -o 'mime-type type="application/[^"]*' "$1" | cut -d '"' -f 2"""
    declared = set(shell(script, PROJECT / "scripts/packaging/mime.xml").split())
    listed = shell('sed -n "s/^MimeType=//p" "$1"', PROJECT / "scripts/packaging/corefs.desktop.in")
    assert declared - set(listed.split(";")) == {"application/x-core"}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    desktop = Desktop(tmp_path_factory.mktemp("desktop"))
    make("install", f"PREFIX={desktop.root}/usr/local")
    return desktop


class User:
    """Has a home of its own, and stand-ins for the programs that would show something."""

    def __init__(self, desktop, root):
        self.desktop, self.root = desktop, root
        self.home, self.programs = write_files(root / "home", {}), write_files(root / "bin", {})
        for program in SCRIPT_TOOLS.split():
            (self.programs / program).symlink_to(shutil.which(program))
        self.environment = {
            "HOME": str(self.home),
            "XDG_RUNTIME_DIR": f"{root}/run",
            "PATH": str(self.programs),
            "DISPLAY": "none",
        }
        self.give("xdg-open", 'printf "%s\\n" "$1"')
        self.notified = self.record("notify-send")

    def give(self, program, script):
        (self.programs / program).write_text(f"#!/bin/sh\n{script}\n")
        (self.programs / program).chmod(0o755)

    def record(self, program, status=0):
        """Returns a function that gives the arguments of the program's last run."""
        log = self.root / f"{program}.log"
        self.give(program, f'printf "%s\\0" "$@" >{log}; exit {status}')
        return lambda: log.read_text().split("\0")[:-1] if log.exists() else None

    def run(self, *command, status=0):
        return self.desktop.run(*command, status=status, **self.environment).rstrip("\n")

    def open(self, source, status=0):
        opener = self.desktop.root / "usr/local/libexec/corefs-open"
        return Path(self.run(opener, source, status=status))


@pytest.fixture
def user(fuse, installed, tmp_path):
    yield User(installed, tmp_path)
    for point in tmp_path.glob("*/* (corefs*)"):
        if is_mounted(point):
            shell('fusermount3 -uz "$1"', point)


def test_the_mount_is_where_a_side_bar_shows_it_and_leaves_nothing(user, tmp_path):
    source = write_files(tmp_path / "game", game())
    write_files(user.home / ".local/share/corefs", {"types.json": horizon.TYPES.text()})
    point = user.open(source)
    assert point == user.home / "game (corefs)"
    assert f"ann.{key('ann')}.json" in names(point / "voices/ann.core/groups/VoiceResource")
    assert user.open(source) == point
    listed = user.desktop.run("gio", "mount", "-li", HOME=str(user.home),
                              GIO_USE_VOLUME_MONITOR="unix")
    assert "can_unmount=1" in listed.split("game (corefs) ->")[1].split("Mount(")[0]
    shell('umount "$1"', point)  # as the eject button does
    wait_until(lambda: names(user.home) == [".local"])


def test_resolved_views_are_listed(user, tmp_path):
    files = {"a.bgyml": byml.byml({"$parent": "Work/b.gyml"}), "b.bgyml": byml.byml({"Life": 1})}
    source = write_files(tmp_path / "game", files)
    assert "a.bgyml.resolved.json" in names(user.open(source))


def test_xdg_open_runs_it_for_a_type_of_the_games(user, tmp_path):
    source = write_files(tmp_path / "game", {"a.sarc": SARC}) / "a.sarc"
    user.give("mimetype", "echo application/x-nintendo-sarc")
    user.environment["PATH"] += os.pathsep + os.environ["PATH"]
    user.environment["BROWSER"] = "false"
    assert user.run(shutil.which("xdg-open"), source) == f"{user.home}/a.sarc (corefs)"


def test_sources_of_one_name_and_the_users_own_files_stay_apart(user, tmp_path):
    write_files(user.home, {"game (corefs)/mine": b""})
    first, second = (write_files(tmp_path / name / "game", {name: b""}) for name in "ab")
    points = [user.open(first), user.open(second)]
    assert [names(point) for point in points] == [["a"], ["b"]]
    assert names(user.home / "game (corefs)") == ["mine"]
    shell('umount "$1"', points[0])
    assert user.open(second) == points[1]


def test_two_clicks_give_one_mount(user, tmp_path):
    source = write_files(tmp_path / "game", {"a": b""})
    opener = user.desktop.root / "usr/local/libexec/corefs-open"
    shown = user.run("/bin/sh", "-c", '"$0" "$1" & "$0" "$1" & wait', opener, source)
    assert shown.splitlines() == [f"{user.home}/game (corefs)"] * 2


def test_a_dead_mount_is_replaced(user, tmp_path):
    source, point = write_files(tmp_path / "game", {"a": b""}), user.home / "game (corefs)"
    daemon = subprocess.Popen([COREFS, "-f", source, point])
    wait_until(lambda: is_mounted(point) and names(point))
    daemon.send_signal(signal.SIGKILL)
    daemon.wait()
    assert user.open(source) == point
    assert os.statvfs(point).f_namemax == 255
    shell('umount "$1"', point)
    wait_until(lambda: names(user.home) == [])


def test_the_home_folder_is_mounted_elsewhere(user):
    point = user.open(user.home)
    assert point == user.root / "run/home (corefs)" and is_mounted(point)
    assert user.notified()[-1].endswith(f'corefs -u "{point}"')


def test_a_mount_is_not_mounted_again(user, tmp_path):
    user.open(user.open(write_files(tmp_path / "game", {"a": b""})), status=1)
    assert "in a corefs mount already" in user.notified()[-1]


def test_lacking_data_is_told_and_names_stay_text(user, tmp_path):
    source = write_files(tmp_path / '.Pokémon <b>&\\n"$(id)', game())
    dialog = user.record("zenity")
    point = user.open(source)
    assert point.name == "Pokemon _b___n__(id) (corefs)"
    assert user.notified()[-1].endswith(
        f"--fetch '{tmp_path}/.Pokémon &lt;b&gt;&amp;\\\\n\"$(id)'")
    assert dialog() is None

    shell('umount "$1"', point)
    user.record("notify-send", status=1)
    user.open(source)
    assert {"--warning", "--no-markup"} < set(dialog())
    assert dialog()[-1].endswith(f"--fetch '{source}'")


def test_a_failure_is_told_with_no_notifications_or_zenity(user):
    (user.programs / "notify-send").unlink()
    assert "gone: No such file" in user.open("gone", status=1).read_text()
    user.give("xmessage", "sed s/^/shown:/")
    assert str(user.open("gone", status=1)).startswith("shown:realpath: gone: No such file")


@pytest.mark.parametrize("section, default", [
    ("Added Associations", MANAGER),  # as a file manager records the last use
    ("Default Applications", "corefs.desktop"),
])
def test_only_the_user_makes_it_the_default_for_folders(user, tmp_path, section, default):
    choices = f"[{section}]\n{FOLDER}=corefs.desktop;\nimage/png=mine.desktop;\n"
    write_files(user.home, {".config/mimeapps.list": choices.encode()})
    user.environment["PATH"] += os.pathsep + os.environ["PATH"]
    assert user.run("gio", "mime", FOLDER).splitlines()[0].endswith("corefs.desktop")
    user.open(write_files(tmp_path / "game", {"a": b""}))
    assert user.run("gio", "mime", FOLDER).splitlines()[0].endswith(default)
    assert "image/png=mine.desktop;" in (user.home / ".config/mimeapps.list").read_text()
