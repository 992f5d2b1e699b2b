"""Game-like sources: the same bytes on every run."""

import random
import struct
from pathlib import Path

from builders.decima import container, cores, horizon
from builders.decima.databases import define

CHUNK_SIZE = 256 * 1024
MIB = 2**20
CLASSES = [f"Resource{letter}" for letter in "ABCDEFGHIJ"]
FIELDS = (
    "Name:String Position:Vec3 Extent:Vec3 Colour:Vec3 Mass:float Friction:float Range:float "
    "Count:int Flags:uint32 Kind:EKind Parent:Ref<Vec3> Material:Ref<Vec3>"
)
TYPES = define(
    {"Vec3": "X:float Y:float Z:float"} | dict.fromkeys(CLASSES, FIELDS),
    {"EKind": (4, {"Static": 0, "Dynamic": 1, "Trigger": 2})},
    tails=CLASSES,
)


class Generator:
    def __init__(self) -> None:
        self.random = random.Random(1)
        # Short repeats among noise, which LZ4 halves at about the speed that it has on game data.
        words = [self.random.randbytes(self.random.randrange(4, 20)) for _ in range(1250)]
        self.pool = b"".join(self.random.choices(words, k=3 * MIB // 2))

    def filler(self, size: int) -> bytes:
        parts = []
        while size > 0:
            start = self.random.randrange(len(self.pool) - MIB)
            parts.append(self.pool[start : start + min(size, MIB)])
            size -= MIB
        return b"".join(parts)

    def payload(self, number: int, count: int, size: int) -> bytes:
        name = b"thing_%d" % self.random.randrange(10**6)
        floats = (self.random.uniform(-100, 100) for _ in range(12))
        links = (self.random.randrange(count + 1) for _ in range(2))
        fields = struct.pack("<2I", number + 1, len(name)) + name
        fields += struct.pack("<12f3IxIxI", *floats, number, 5, number % 3, *links)
        return fields + self.filler(size - len(fields))

    def core(self, sizes: list[int]) -> bytes:
        objects = [
            cores.Object(
                CLASSES[number * len(CLASSES) // len(sizes)],
                self.payload(number, len(sizes), size),
                self.random.randbytes(16),
            )
            for number, size in enumerate(sizes)
        ]
        return bytes(container.wrap(cores.rttibin("2.12", objects), CHUNK_SIZE, checksum=bytes(16)))

    def write_cores(self, folder: Path, count: int, objects_each: int, spread: float = 1.5) -> None:
        """Sizes are log-normal, with a median of 600 bytes."""
        folder.mkdir(parents=True)
        for number in range(count):
            sizes = [int(600 * self.random.lognormvariate(0, spread)) for _ in range(objects_each)]
            (folder / f"level{number}.core").write_bytes(self.core(sizes))

    def write_small_cores(self, folder: Path, count: int) -> None:
        """Horizon's shape: one to five objects a core, uncompressed, in folders of twenty."""
        classes = ["Machine", "VoiceResource", "SentenceGroupResource"]
        for number in range(count):
            described = [
                (self.random.choice(classes), f"{number} {i}", {"Name": f"thing_{number}"})
                for i in range(1 + number % 5)
            ]
            path = folder / f"area{number // 400}/set{number // 20}/{number}.core"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(horizon.core(*described))


def write_data(folder: Path) -> str:
    """Returns the option that names it."""
    folder.mkdir()
    (folder / "named.json").write_bytes(TYPES.text())
    (folder / "framed.json").write_bytes(horizon.TYPES.text())
    return f"data={folder}"
