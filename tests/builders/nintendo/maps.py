"""Terrain, maps of areas and heights, and what stands on them."""

import struct
from itertools import accumulate, pairwise

from builders.nintendo.image import Image


def differences(rows, modulus):
    return [(now - before) % modulus for row in rows for before, now in pairwise([0, *row])]


def wide_heights(rows):
    """Tears of the Kingdom's .hght."""
    steps = [(step + 16 * 7 + 8) % 65536 for step in differences(rows, 65536)]

    def nibbles(shift):
        return bytes((a >> shift & 15) << 4 | b >> shift & 15
                     for a, b in zip(steps[::2], steps[1::2]))

    return nibbles(0) + nibbles(4) + bytes(step >> 8 for step in steps)


def wide_materials(*planes):
    return b"".join(bytes(differences(rows, 256)) for rows in planes)


def beco(rows, order="<"):
    """A row is a list of (value, length)."""
    stored = [b"".join(struct.pack(order + "2H", *run) for run in row) for row in rows]
    offsets = [end // 2 for end in accumulate(map(len, stored), initial=0)][:-1]
    return struct.pack(f"{order}4I{len(rows)}I", 0x112233, len(rows), 10, 0, *offsets) + b"".join(
        stored)


def bhtmp(rows):
    """A cell is a height or None."""
    return struct.pack("<2I8x", len(rows), len(rows[0])) + b"".join(
        struct.pack("<2f", cell or 0, cell is not None) for row in rows for cell in row)


def link(image, at, target):
    image.put(at, "i", target - at)


def add_links(image, targets):
    start = image.place(bytes(4 * len(targets)))
    for number, target in enumerate(targets):
        link(image, start + 4 * number, target)
    return start


def breath_tscb():
    image = Image(0x38, ">")
    link(image, 0x34, image.add("I4f", 3, 0.5, 0.25, 0, 1))
    tile = image.add("7fI4x", 1, 2, 0.5, 0, 0.25, 1, 0, 2)
    link(image, tile + 0x20, image.text("5000000000"))
    link(image, 0x30, add_links(image, [tile]))
    return bytes(image.put(0, "4sB11x2f2I8xf", b"TSCB", 10, 500, 800, 1, 1, 32))


def tears_tscb():
    image = Image(0x7C)
    kind, tile = image.add("I100x", 0x2000), image.add("3f20xI68x", 1, 2, 0.5, 1)
    for at, target in ((kind + 0x60, image.text("Material")), (kind + 0x64, image.text("mate")),
                       (tile + 0x60, image.text("5000000000")),
                       (tile + 0x64, add_links(image, [image.add("I28x2f", 0, 0.25, 0.5)]))):
        link(image, at, target)
    for at, record in zip((0x70, 0x74, 0x78), (kind, image.add("I12x2f", 3, 0.5, 0.25), tile)):
        link(image, at, add_links(image, [record]))
    return bytes(image.put(0, "4sI8x2f24x3I", b"TSCB", 0x70C, 500, 800, 1, 1, 1))


def blwp():
    return struct.pack(">4sB15x2I4x3I4x7f4x8s", b"PrOD", 1, 1, 0x50, 32, 1, 0, *range(7), b"Tree")


def vsts():
    return {"v.vsts": b"VSTS\1\0\0\x0a" + struct.pack("<IB2II20x", 1, 7, 0, 0, 1),
            "g.vsts": struct.pack("<4s2I2s", b"GSTS", 5, 2, b"ab"),
            "c.vsts": struct.pack("<4s2I9f", b"CSTS", 5, 1, *range(9))}


def stages():
    files = {"a.beco": beco([[(1, 2), (2, 1)], [(3, 3)]]), "b.beco": beco([[(300, 2)]], ">"),
             "a.bhtmp": bhtmp([[1, None], [2, 5]]), "a.tscb": breath_tscb(),
             "b.tscb": tears_tscb(), "a.blwp": blwp(), "a.grass.extm": bytes(16384), **vsts()}
    return {name: {f"source/{name}": content} for name, content in files.items()}
