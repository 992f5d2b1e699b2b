"""Saves and blueprints."""

import struct

from builders.nintendo.image import Image

# MurmurHash3 x86-32 with a seed of 0, from the algorithm's published test values.
HASHES = {"a": 0x3C2569B2, "ab": 0x9BBFD75F, "abc": 0xB3DD93FA, "abcd": 0x43ED676A,
          "Hello, world!": 0xC0363E43}
MATRIX = [[1, 0, 0, 5], [0, 1, 0, 6], [0, 0, 1, 7]]


def cai(actors, bonds=()):
    image = Image(6688)
    for number, actor in enumerate(actors):
        image.put(12 + 280 * number, "12f104x128s", *sum(MATRIX, []), actor.encode())
    for number, bond in enumerate(bonds):
        image.put(0x1704 + 12 * number + 8, "2B", *bond)
    image.put(0x1800, "6f", -1, -2, -3, 1, 2, 3)
    return bytes(image.put(0, "6s2x3B", b"CmbAct", 2, len(actors), len(bonds)))


def sav(flags):
    """From {type: {name or hash: value}}. A value is a u32, or the bytes that one points to."""
    image = Image(0x20 + 8 * sum(1 + len(own) for own in flags.values()))
    image.put(0, "3I", 0x01020304, 7, len(image.data))
    pairs = []
    for kind, own in flags.items():
        pairs += [0, kind]
        for name, value in own.items():
            pairs += [HASHES.get(name, name),
                      image.place(value) if isinstance(value, bytes) else value]
    return bytes(image.put(0x20, f"{len(pairs)}I", *pairs))


def packed(layout, *values):
    return struct.pack("<" + layout, *values)


FLAGS = {
    0: {"a": 1, "Hello, world!": 0}, 1: {"a": packed("IH", 9, 0x101)}, 2: {"ab": 2**32 - 1},
    4: {"a": 0x3F000000}, 6: {"abc": HASHES["abcd"]}, 7: {"a": packed("3I", 2, HASHES["ab"], 5)},
    11: {"a": packed("I3f", 1, 1, 2, 3)}, 12: {"a": b"sixteen letters!"},
    19: {"a": packed("2I2s", 1, 2, b"\1\2")}, 22: {"a": packed("q", -1)},
    26: {"a": packed("32s", "馬".encode("utf-16-le"))}, 32: {"a": packed("3Q", 255, 0, 7)},
}


def stages():
    blueprint = cai(["Fan"])[:300]
    return {"sav": {"source/a.sav": sav(FLAGS), "data/flags.txt": b"a\nabcd\n"},
            "cai": {"source/a.cai": blueprint}, "totkab": {"source/a.totkab": b"TOTK" + blueprint}}
