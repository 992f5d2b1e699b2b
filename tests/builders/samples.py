"""Ready-made sources for the tests of the mount itself, and for the demo."""

import random
import sys
from pathlib import Path

from support import write_files

from .decima import container, cores, horizon
from .decima.cores import Object


def simple_core(payloads, chunk_size=4096):
    """Its objects are groups/A/000000.bin and so on."""
    content = cores.rttibin("2.12", [Object("A", payload) for payload in payloads])
    return container.wrap(content, chunk_size, checksum=bytes(16))


def random_payloads(seed, count, largest=3000):
    draw = random.Random(seed)
    return [draw.randbytes(draw.randrange(1, largest)) * 2 for _ in range(count)]


def game(patched):
    """A patch changes one line of dialogue and one number."""
    warning = "Mind the tall grass." if patched else "Mind the grass."
    lines = [
        ("gate_010", "guard", {"English": "Who goes there?", "German": "Wer da?"}),
        ("gate_020", "hunter", {"English": "A friend, with a bow.", "German": "Ein Freund."}),
        ("gate_030", "guard", {"English": warning, "German": "Achte auf das Gras."}),
    ]
    machines = [
        (
            "Machine",
            name,
            {
                "Name": name,
                "Health": health,
                "Speed": 7.5,
                "Drops": ["Wire", "Lens"],
                "Position": {"X": 12.5, "Y": -3, "Z": 0.1},
            },
        )
        for name, health in (("Grazer", 150), ("Stalker", 800 if patched else 1000))
    ]
    return {
        "scenes/gate.core": horizon.scene("gate", lines),
        "voices/guard.core": horizon.voice("guard", {"English": "Guard", "German": "Wache"}),
        "voices/hunter.core": horizon.voice("hunter", {"English": "Hunter", "German": "Jägerin"}),
        "machines.core": container.wrap(horizon.core(*machines)),
        "readme.txt": b"A sample game.\n",
    }


def two_versions():
    """The files of a source with `v1` and `v2` in it, and those of its data folder."""
    versions = (("v1", game(False)), ("v2", game(True)))
    source = {
        f"{name}/{path}": content for name, files in versions for path, content in files.items()
    }
    return source, {"sample_types.json": horizon.TYPES.text()}


if __name__ == "__main__":
    for folder, files in zip(("game", "data"), two_versions()):
        write_files(Path(sys.argv[1]) / folder, files)
