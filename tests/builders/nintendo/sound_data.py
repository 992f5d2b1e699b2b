"""The metadata of sounds, their groups and curves, and rumble."""

import struct

from builders.nintendo.byml import byml
from builders.nintendo.image import Image, PooledImage


def old_amta(order="<", name="Rain"):
    image = PooledImage(0x1C, order)
    data = image.add("4s4xI4x4B4x3If64xf", b"DATA", name, 1, 2, 1, 4, 48000, 5, 99, -20, 0.5)
    markers = image.add("4s4x5I", b"MARK", 1, 7, "Drop", 10, 20)
    attributes = image.add("4s4x2If", b"EXT_", 1, "Wet", 0.25)
    strings = image.place(b"STRG", bytes(4), image.pool)
    return bytes(image.put(0, "4s2H5I", b"AMTA", 0xFEFF, 0x400, image.place(), data, markers,
                           attributes, strings))


def new_amta(order="<", name="Rain"):
    image = Image(0x38, order)
    markers, tags, attributes = (image.add("5I", 1, 7, 0, 10, 20), image.add("2I", 1, 0),
                                 image.add("3I", 1, 0, 3))
    image.put(0, "4s2H8x5I8xI6B", b"AMTA", 0xFEFF, 0x500, image.add("I2fI", 0b11001, 0.5, -20, 6),
              markers, 0, tags, attributes, 4, 1, 2, 0, 0, 1, 1)
    for at, text in ((0x24, name), (markers + 8, "Drop"), (tags + 4, "Sky"),
                     (attributes + 4, "Wet")):
        image.put(at, "I", image.text(text) - at)
    return bytes(image.put(8, "I", image.place()))


def bagst(is_of_tears, order="<"):
    image = PooledImage(0x24, order)
    group = "I12x4f40x4fIi52xf4xI"
    values = 1, 2, 0, 0, -1, -1, -1, -1, 2, 45, 0.5
    groups = image.add(group, "Root", *values, 0), image.add(group + "I3fI", "Voice", *values, 1,
                                                             "Root", 0.5, 1, 2, 3)
    blocks = [image.add("4s4x7I", b"TREE", "Voice", 24, 0, 1, 12, 1, 0),
              image.add("4s4x3I", b"GRP ", 2, *groups)]
    for tag in (b"MAND", b"PASE", b"GCCD") if is_of_tears else ():
        document = byml({"Of": tag.decode()})
        blocks.append(image.place(image.pack("4sI", tag, len(document)), document))
    blocks.append(image.place(b"STRG", bytes(4), image.pool))
    return bytes(image.put(0, f"4s2H4x{len(blocks)}I", b"AGST", 0xFEFF, 2, *blocks))


def baatarc():
    return struct.pack("<4s3I8s2s", b"ATRA", 1, 26, 1, b"12345678", b"ab")


def bnvib(*loop):
    return struct.pack(f"<I2H{len(loop)}II4B", 4 + 4 * len(loop), 3, 200, *loop, 4, 1, 2, 3, 4)


def stages():
    files = {"a.amta": old_amta(), "b.amta": new_amta(), "a.bagst": bagst(True),
             "a.baatarc": baatarc(), "a.bnvib": bnvib(1, 2, 3)}
    return {name: {f"source/{name}": content} for name, content in files.items()}
