"""BFLYT and BFLAN."""

import struct

from builders.nintendo.archives import pad


def sectioned(magic, sections, version, order):
    body = b"".join(tag.encode() + struct.pack(order + "I", 8 + len(pad(data, 4))) + pad(data, 4)
                    for tag, data in sections)
    return magic + struct.pack(order + "2H2IH2x", 0xFEFF, 20, version << 24, 20 + len(body),
                               len(sections)) + body


def bflyt(version=9, order="<", more_panes=()):
    def pack(layout, *values):
        return struct.pack(order + layout, *values)

    def pane(name, rest=b""):
        return pack("3Bx24s8x10f", 1, 2, 128, name.encode(), *range(10)) + rest

    def material(name):
        colours = b"\0\0\0\0\xff\x80\0\xff"
        fields = pack("I4x8s", 1, colours) if version >= 8 else pack("8sI", colours, 1)
        return pack("28s", name) + fields + pack("H2x", 0)

    text = "剣!\0".encode("utf-16-le" if order == "<" else "utf-16-be")
    materials = material(b"Shown"), material(b"Frame")
    return sectioned(b"FLYT", [
        ("lyt1", pack("4x2f8x6s", 1280, 720, b"Menu")), ("txl1", pack("H2xI5s", 1, 4, b"Icon")),
        ("fnl1", pack("H2xI5s", 1, 4, b"Bold")),
        ("mat1", pack("H2x2I", 2, 20, 20 + len(materials[0])) + b"".join(materials)),
        ("pan1", pane("Root")),
        ("usd1", pack("H2x2IHBx2IHBxi4s", 2, 28, 24, 1, 1, 18, 16, 1, 0, -5, b"N\0S\0")),
        ("pas1", b""), *(("pan1", pane(name)) for name in more_panes),
        ("pic1", pane("Picture", pack("16sHBx8f", b"\xff" * 16, 0, 1, *range(8)))),
        ("txt1", pane("Text", pack("2x3H8xI8x2f8xI4s", 6, 7, 0, 0x88, 1, 2, 0x84, b"id") + text)),
        ("prt1", pane("Part", pack("I2f40s7s", 1, 1, 1, b"Inner", b"Button"))), ("pae1", b""),
        ("grp1", pack("34sH24s", b"All", 1, b"Text")), ("cnt1", b""),
    ], version, order)


def bflan(version=9, order="<"):
    def pack(layout, *values):
        return struct.pack(order + layout, *values)

    gap = 4 * (version >= 8)
    binding = pack(f"2H2I{gap}x2hB3x4s36s", 3, 1, 28 + gap, 32 + gap, -1, 20, 1, b"In", b"All")
    tracks = pack("3BxH2xI3f", 0, 1, 2, 1, 12, 0, 5, 0.5), pack("3BxH2xIfH2x", 0, 0, 1, 1, 12, 2, 1)
    target = pack("28s2B2xI4sB3x2I", b"Text", 1, 0, 36, b"FLPA", 2, 16, 40) + b"".join(tracks)
    targets = pack("HBx2H2I4s2I", 20, 1, 1, 2, 28, 4, b"Tex", 36, 36 + len(target))
    return sectioned(b"FLAN", [
        ("pat1", binding), ("pai1", targets + target + pack("28s2B2x", b"User", 1, 2)),
    ], version, order)


def stages():
    return {"bflyt": {"source/a.bflyt": bflyt()}, "bflan": {"source/a.bflan": bflan(5, ">")}}
