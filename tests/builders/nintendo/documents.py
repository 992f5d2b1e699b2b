"""AAMP, MSBT, size tables, lists and headers, and the fuzzing stages of all the documents."""

import struct
import zlib

from builders.nintendo.ainb import ainb
from builders.nintendo.archives import mark, pad, sarc
from builders.nintendo.byml import Typed, byml

AAMP_STRINGS = (7, 8, 15, 20)
AAMP_BUFFERS = {13: "i", 14: "f", 18: "I", 19: "B"}


def crc(name):
    return zlib.crc32(name.encode())


def aamp_data(kind, value):
    """The bytes before the place that the parameter points at, and those from there on."""
    if kind in AAMP_STRINGS:
        return b"", value.encode() + b"\0"
    if kind in AAMP_BUFFERS:
        items = struct.pack(f"<{len(value)}{AAMP_BUFFERS[kind]}", *value)
        return struct.pack("<I", len(value)), items
    if 9 <= kind <= 12:
        return b"", struct.pack("<" + "2I30f" * (kind - 8), *value)
    if isinstance(value, list):
        return b"", struct.pack(f"<{len(value)}f", *value)
    return b"", struct.pack({1: "<f", 2: "<i"}.get(kind, "<I"), value)


def aamp(root, version=0):
    """A list is (objects, lists), each {name: content}; an object is {name: (type, value)}."""
    out = bytearray(b"AAMP" + struct.pack("<5I24x", 2, 3, 0, version, 4) + b"xml\0")

    def add_children(record, field, children, size, fill):
        start = len(out)
        out.extend(bytes(size * len(children)))
        struct.pack_into("<HH", out, record + field, (start - record) // 4, len(children))
        for number, (name, content) in enumerate(children.items()):
            struct.pack_into("<I", out, start + number * size, crc(name))
            fill(start + number * size, content)

    def fill_parameter(record, content):
        before, data = aamp_data(*content)
        out.extend(before)
        struct.pack_into("<I", out, record + 4, (len(out) - record) // 4 | content[0] << 24)
        out.extend(pad(data, 4))

    def fill_object(record, content):
        add_children(record, 4, content, 8, fill_parameter)

    def fill_list(record, content):
        add_children(record, 8, content[0], 8, fill_object)
        add_children(record, 4, content[1], 12, fill_list)

    out.extend(struct.pack("<I8x", crc("param_root")))
    fill_list(len(out) - 12, root)
    struct.pack_into("<I", out, 12, len(out))
    return bytes(out)


def msbt_text(parts, order, encoding):
    """Each part is a string, a tag (group, type, parameters) or a closing tag (group, type)."""
    codec = ["utf-8", "utf-16", "utf-32"][encoding]
    codec += {"<": "-le", ">": "-be"}[order] if encoding else ""
    out = b""
    for part in parts:
        if isinstance(part, str):
            out += part.encode(codec)
        elif len(part) == 2:
            out += "\x0f".encode(codec) + struct.pack(order + "2H", *part)
        else:
            out += "\x0e".encode(codec) + struct.pack(order + "3H", *part[:2], len(part[2]))
            out += part[2]
    return out + "\0".encode(codec)


def tag_texts(*texts):
    """The parameters of a tag that holds these texts."""
    encoded = [text.encode("utf-16-le") for text in texts]
    return b"".join(struct.pack("<H", len(text)) + text for text in encoded)


def offset_table(order, start, items):
    offsets = [start + sum(map(len, items[:i])) for i in range(len(items))]
    return struct.pack(f"{order}{len(items)}I", *offsets) + b"".join(items)


def msbt(messages, order="<", encoding=1, speakers=None, **more):
    """`messages` is (label, parts) pairs; a label is a string, an id or None. `more`: sections."""
    count = struct.pack(order + "I", len(messages))
    texts = [msbt_text(parts, order, encoding) for _, parts in messages]
    labels = [bytes([len(label)]) + label.encode() + struct.pack(order + "I", number)
              for number, (label, _) in enumerate(messages) if isinstance(label, str)]
    ids = [struct.pack(order + "2I", label, number)
           for number, (label, _) in enumerate(messages) if isinstance(label, int)]
    sections = {**more, "TXT2": count + offset_table(order, 4 + 4 * len(texts), texts)}
    if labels:
        sections["LBL1"] = struct.pack(order + "5I", 2, 0, 20, len(labels), 20)
        sections["LBL1"] += b"".join(reversed(labels))
    if ids:
        sections["NLI1"] = struct.pack(order + "I", len(ids)) + b"".join(ids)
    if speakers:
        names = [msbt_text([name], order, encoding) for name in speakers]
        sections["ATR1"] = count + struct.pack(order + "I", 4)
        sections["ATR1"] += offset_table(order, 8 + 4 * len(names), names)
    body = b"".join(pad(tag.encode() + struct.pack(order + "I8x", len(data)) + data, 16, b"\xab")
                    for tag, data in sections.items())
    return (b"MsgStdBn" + mark(order)
            + struct.pack(order + "2xBBH2xI10x", encoding, 3, len(sections), 32 + len(body)) + body)


def size_entries(hashes, names, order, width):
    return (b"".join(struct.pack(order + "2I", *entry) for entry in hashes)
            + b"".join(struct.pack(f"{order}{width}sI", name.encode(), size)
                       for name, size in names.items()))


def restbl(hashes, names, stated_width=160):
    head = b"RESTBL" + struct.pack("<4I", 1, stated_width, len(hashes), len(names))
    return head + size_entries(hashes, names, "<", 160)


def rstb(hashes, names, order):
    head = b"RSTB" + struct.pack(order + "2I", len(hashes), len(names))
    return head + size_entries(hashes, names, order, 128)


def bstar(strings):
    body = b"".join(string.encode() + b"\0" for string in strings)
    return b"STAR" + struct.pack("<2I", 1, len(strings)) + body


def blal(hashes, order="<"):
    return b"BLAL" + mark(order) + struct.pack(f"{order}HI{len(hashes)}I", 1, len(hashes), *hashes)


def switch_file(magic, name):
    return struct.pack("<8sBBH2s2xI12xHH", magic, 1, 2, 3, mark("<"), 36, 4, 5) + name + b"\0"


def cloth(parameters):
    return b"Phive\0\1\0" + mark("<") + struct.pack("<BB2I12x", 3, 3, 32, 32) + parameters


def tag_table(tags_by_path):
    """The keys are (prefix, name, suffix)."""
    tags = sorted({tag for own in tags_by_path.values() for tag in own})
    bits = sum(1 << number * len(tags) + tags.index(tag)
               for number, own in enumerate(tags_by_path.values()) for tag in own)
    return byml({
        "PathList": [part for path in tags_by_path for part in path], "TagList": tags,
        "BitTable": bits.to_bytes((len(tags_by_path) * len(tags) + 7) // 8, "little"),
        "RankTable": "",
    })


def stages():
    tree = {"a": [1, 0.5, "s", None, True, b"xy", Typed(0xD4, -1), Typed(0xD6, 0.1)],
            "h": Typed(0x21, {1: Typed(0xC8, [1, 2])}),
            "w": Typed(0x32, {5: Typed(0xC4, {"a": 1})})}
    parameters = aamp(({"o": {"b": (0, 1), "s": (20, "x"), "n1": (14, [1.0]), "y": (19, b"ab")}},
                       {"bones": ({"bone_0": {"v": (4, [1, 2, 3]), "c": (9, [0] * 32)}}, {})}))
    messages = [("A", ["x\n", (0, 3, b"\1\0"), "\U0001F600", (0, 3)]), (7, ["y"]), (None, [])]
    tags = ["a", (0, 4, b""), (1, 1, bytes(4)), (1, 4, b"\1\xcd"), (3, 0, bytes(2)),
            (2, 11, tag_texts("n") + bytes(2)), (201, 5, tag_texts("a", "b", "")),
            (201, 6, tag_texts("a", "b", ""))]
    particles = {"PtclBin": Typed(0xA2, switch_file(b"VFXB    ", b"p"))}
    files = {
        "a.byml": byml(tree),
        "b.byml": byml(["s", b"z"], ">", 1, 0xC5, blob_table=True),
        "Tag.Product.1.rstbl.byml": tag_table({("a", "b", "c"): ["T", "U"]}),
        "a.esetb.byml": byml(particles),
        "a.bphcl": cloth(parameters),
        "a.aamp": parameters,
        "a.msbt": msbt(messages, speakers="abc", TSY1=bytes(12)),
        "b.msbt": msbt(messages, ">", 0),
        "c.msbt": msbt(messages, encoding=2),
        "d.msbt": msbt([("A", tags)]),
        "a.ainb": ainb(0x408),
        "a.rsizetable": restbl([(1, 2), (3, 4)], {"n": 5}),
        "b.rsizetable": rstb([(1, 2)], {}, ">"),
        "a.bstar": bstar("ab"),
        "a.blal": blal([1, 2]),
        "a.bnsh": switch_file(b"BNSH", b"s"),
        "a.ptcl": switch_file(b"VFXB    ", b"p"),
        "a.bcul": b"data",
    }
    found = {name: {f"source/{name}": content} for name, content in files.items()}
    found["a.aamp"]["data/names.txt"] = b"o\r\nbones\nn%d\n"
    child = {"$parent": "Work/b.gyml", "d": {"a": 1}, "l": [{"$parent": "Work/x.gyml"}]}
    parent = {"$parent": "Work/c.gyml", "d": {"b": 2}, "h": Typed(0x20, {1: 2})}
    found["parents"] = {
        "source/child.pack": sarc({"a.bgyml": byml(child)}),
        "source/Pack/ResidentCommon.pack": sarc({"b.bgyml": byml(parent)}),
        "source/c.bgyml": byml({"$parent": "Work/b.gyml", "h": Typed(0x20, {2: 0.5})}),
    }
    return found
