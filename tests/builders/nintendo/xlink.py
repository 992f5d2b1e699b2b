"""An XLink in which every user has one of each kind of call and trigger."""

import zlib

from builders.nintendo.image import PooledImage

NONE = 2**64 - 1


def definitions(image):
    strings = b"Scale\0Name\0Volume\0Loop\0Bits\0Delay\0none\0"
    rows = [(b"Scale", 1, "d", 1), (b"Name", 4, "Q", strings.index(b"none")),
            (b"Volume", 1, "d", 0.75), (b"Loop", 2, "Q", 0), (b"Bits", 5, "Q", 0),
            (b"Delay", 0, "q", -1)]
    body = b"".join(image.pack("QI4x" + layout, strings.index(name), kind, default)
                    for name, kind, layout, default in rows) + strings
    return image.pack("3I4xI4x", 24 + len(body), 1, 4, 1) + body + bytes(-len(body) % 8)


def add_user(image, sets, conditions):
    pack = image.pack
    containers = [pack("BB2x2i4xQ6x2B", 0, 0, 1, 2, "Ground", 1, 0), pack("BB2x2i4x", 1, 0, 3, 3),
                  pack("BB2x2i4x2Q4xH2B3I2i", 5, 0, 3, 9, "X", "Y", 2, 2, 1, 7, 8, 9, 3, -1)]
    starts = [sum(map(len, containers[:number])) for number in range(3)]
    calls = [("Step", 1, -1, starts[0], NONE), ("Stone", 0, 0, sets[0], conditions[0]),
             ("Any", 1, 0, starts[1], NONE), ("Soft", 0, 2, sets[1], conditions[1]),
             ("Grid", 1, -1, starts[2], NONE)]
    body = pack("QI12x", "Ground", 0)
    body += b"".join(pack("Q2xH2iI8x2Q", key, flags, 1, parent, number, content, condition)
                     for number, (key, flags, parent, content, condition) in enumerate(calls))
    body += b"".join(containers)
    triggers = (pack("Q2h4x", "Slot", 0, 0) + pack("QhBxi", "Walk", 0, 1, 1)
                + pack("I4x2QiH2xQ", 1, 0, 12, 30, 1, 0)
                + pack("I4x2QiH2xQ", 2, 48, "Run", 9, 16, NONE) + pack("QI2i4x", "Speed", 0, 0, 0)
                + pack("IH2x3Q", 3, 0, 96, conditions[2], NONE) + pack("IH2x2Q", 4, 0, 480, NONE))
    return image.place(pack("4xH2x9I4xQ", 1, 5, 2, 1, 1, 1, 2, 1, 1, 1, 0x38 + len(body)), body,
                       triggers)


def xlink(users, version=0x24):
    count = len(users)
    offsets = 0x60 + 4 * (count + count % 2)
    image = PooledImage(offsets + 8 * count)
    image.place(definitions(image))
    first = image.add("Q4I", 15, 1 << 24 | image.text("stone"), 0, 1, 5 << 24 | 9)
    sets = [0, image.add("Q3I", 11, 4 << 24, 6 << 24, 2 << 24) - first]
    conditions = [image.add("I4B8xQ", 0, 0, 5, 0, 0, "Stone"), image.add("If", 1, 0.25),
                  image.add("I4B4xf", 0, 2, 1, 0, 0, 3.5)]
    for number, name in enumerate(users):
        image.put(0x60 + 4 * number, "I", zlib.crc32(name.encode()))
        image.put(offsets + 8 * number, "Q",
                  add_user(image, sets, [at - conditions[0] for at in conditions]))
    tables = image.add("2Qfi2f4HQ8x2f", "Ground", "Stone", 0.5, 1, 1, 2, 0, 1, 3, 0, "Speed", 0, 1)
    overrides, groups = image.add("2I", 1, 1), image.add("IQ2bB5x", 1, "Limit", 1, 4, 0)
    return bytes(image.put(0, "4s4xI12x2Q6IQI4x2Q", b"XLNK", version, overrides, tables, 1, 1, 2, 1,
                           1, 1, groups, count, conditions[0], image.place(image.pool)))


def stages():
    return {"xlink": {"source/a.belnk": xlink(["Player"]), "data/users.txt": b"Player\n"}}
