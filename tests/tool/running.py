"""Running corefs-tool, and a small game to run it on."""

import json
import os
import pty
import subprocess
import tempfile
import tty
from pathlib import Path

from builders.decima import container, cores, horizon, killzone
from builders.glacier import rpkg
from builders.glacier.resources import borg, mati, prim
from support import BUILD, PROJECT, shell, write_files

TOOL = BUILD / "corefs-tool"
PISTOL = 0x003A5492CD41B759
HASH_LIST = b"003A5492CD41B759.PRIM,[assembly:/_pro/items/pistol.prim].pc_prim\n"


def tool(*arguments, status=0, **options):
    done = subprocess.run([TOOL, *map(str, arguments)], capture_output=True, timeout=60, **options)
    assert done.returncode == status, (done.stdout[-2000:], done.stderr[-2000:])
    return done


def lines(*arguments, status=0):
    return tool(*arguments, status=status).stdout.decode().splitlines()


def complaint(*arguments, **options):
    return tool(*arguments, status=2, **options).stderr.decode()


def report(*arguments, status=0):
    return json.loads(tool(*arguments, "--json", status=status).stdout)


def on_terminal(*arguments, status=0):
    """What a terminal is sent as standard output. It must fit the terminal's buffer."""
    screen, terminal = pty.openpty()
    with open(screen, "rb", buffering=0) as reader, open(terminal, "wb", buffering=0) as writer:
        tty.setraw(terminal)
        done = subprocess.run([TOOL, *map(str, arguments)], stdout=terminal, timeout=60)
        assert done.returncode == status
        writer.write(b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += reader.read(4096)
    return shown[:-1].decode()


def make(*arguments, folder=PROJECT):
    """Under a lock, since tests that run at once could each link the library."""
    shell('PKGSYSTEM_ENABLE_FSYNC=0 flock "$1" make -s -j"$(nproc)" -C "$@"', folder, *arguments)


def contents(folder):
    """{relative path: bytes, a link's target, or None for a folder}"""
    return {
        str(path.relative_to(folder)): (
            os.readlink(path) if path.is_symlink() else None if path.is_dir() else path.read_bytes()
        )
        for path in folder.rglob("*")
    }


def packed(format, files):
    """A zip or 7zip archive."""
    with tempfile.TemporaryDirectory() as name:
        folder = write_files(Path(name, "files"), files)
        command = ["bsdtar", "-cf", f"{name}/packed", "--format", format, "-C", folder, *files]
        subprocess.run(command, check=True)
        return Path(name, "packed").read_bytes()


def key(name):
    return cores.spell(horizon.uuid(name))


def machine(name, **values):
    usual = {"Name": name, "Position": {"X": 0, "Y": 0, "Z": 0}, "Health": 1, "Speed": 1}
    return "Machine", name, usual | {"Drops": []} | values


def game():
    resources = [
        rpkg.Resource(1, "PRIM", prim(), [2, 9], lz4=True, scrambled=True),
        rpkg.Resource(2, "MATI", mati("coat", [])),
        rpkg.Resource(3, "BORG", borg({"root": -1}), [1]),
    ]
    return {
        "level.core": container.wrap(killzone.level("2.12"), 64),
        "scenes/greeting.core": horizon.scene("greeting", [("hello", "ann", {"English": "Hi"})]),
        "voices/ann.core": horizon.voice("ann", {"English": "Ann"}),
        "chunk0.rpkg": rpkg.package(resources),
        "read me.txt": b"text",
        "empty": b"",
    }
