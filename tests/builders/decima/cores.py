"""The tables of every version of the core format, around payloads that are given as bytes."""

import struct
from collections import Counter
from dataclasses import dataclass, field

NO_UUID = bytes(16)


@dataclass
class Object:
    type: str
    payload: bytes = b""
    uuid: bytes = NO_UUID
    unsized: bool = False
    allocations: int = 0  # records in its first list, up to 2.07
    video_allocations: int = 0
    stream: tuple = (0, 0)  # Core 1.79


def spell(uuid):
    digits = uuid.hex()
    return "-".join((digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:]))


def keys(objects):
    """The KEY of each object."""
    positions, repeats, found = Counter(), Counter(), []
    for item in objects:
        repeats[item.uuid] += 1
        if item.uuid == NO_UUID:
            found.append(f"{positions[item.type]:06}")
        else:
            found.append(spell(item.uuid) + f"~{repeats[item.uuid]}" * (repeats[item.uuid] > 1))
        positions[item.type] += 1
    return found


def varint(value, order):
    if value < 0x80:
        return bytes([value & 0xFF])
    if value < 0x10000:
        return struct.pack(order + "BH", 0x81, value)
    return struct.pack(order + "BI", 0x80, value)


def index(value, choices, order):
    return struct.pack(order + ("B" if choices <= 256 else "H" if choices <= 65536 else "I"), value)


def allocation_list(count, owner, order):
    record = b"".join(varint(value, order) for value in (300, 16, 255, -1, owner))
    return varint(count, order) + record * count


def object_lists(item, number, order):
    counts = (item.allocations, item.video_allocations)
    return b"".join(allocation_list(count, number, order) for count in counts)


def atom(text, wide, order):
    if isinstance(text, str):
        text = text.encode({"<": "utf-16-le", ">": "utf-16-be"}[order] if wide else "utf-8")
    length = len(text) // 2 if wide else len(text)
    if length < 0xFE:
        text = bytes([length]) + text
    elif length < 0x10000:
        text = struct.pack(order + "BH", 0xFE, length) + text
    else:
        text = struct.pack(order + "BI", 0xFF, length) + text
    return varint(len(text), order) + text


def object_headers(objects, order, padding=b""):
    return b"".join(
        item.uuid + struct.pack(order + "I", 0 if item.unsized else len(item.payload)) + padding
        for item in objects
    )


def type_numbers(objects, others=()):
    return {name: i for i, name in enumerate(dict.fromkeys([o.type for o in objects] + [*others]))}


def byte_order(version):
    return ">" if version in ("1.58", "1.73") else "<"


def atom_tables(version, objects, strings):
    order = byte_order(version)
    types = type_numbers(objects, strings)
    explicit = varint(sum(item.uuid != NO_UUID for item in objects), order)
    out = f"RTTIBin<{version}>  ".encode() + struct.pack(
        order + "?3I2H", order == ">", 1, 2, 3, 4, 5
    )
    out += bytes(8) * (version == "2.07") + varint(len(types), order)
    out += b"".join(varint(len(name.encode()), order) + name.encode() for name in types)
    out += varint(len(objects), order)
    out += b"".join(index(types[item.type], len(types), order) for item in objects)
    out += explicit * (version != "1.58")
    out += object_headers(objects, order, bytes(12) * (version == "1.58"))
    out += allocation_list(len(strings), -1, order) + varint(len(strings), order)
    for name, table in strings.items():
        out += index(types[name], len(types), order) + varint(len(table), order)
        out += b"".join(atom(text, name == "WString", order) for text in table)
    out += explicit + varint(len(objects), order)
    return out + b"".join(allocation_list(1, i, order)[1:] for i in range(len(objects)))


def inline_tables(version, objects, string_counts=(0, 0)):
    types = type_numbers(objects)
    out = f"RTTIBin<{version}> \3\0".encode() + struct.pack("<5I", 1, *string_counts, 4, len(types))
    for name in types:
        out += struct.pack("<I", len(name.encode())) + name.encode() + bytes(range(16))
    out += struct.pack(f"<{len(objects) + 1}I", len(objects), *(types[o.type] for o in objects))
    return (
        out + struct.pack("<I", sum(not o.unsized for o in objects)) + object_headers(objects, "<")
    )


def rttibin(version, objects, strings=None, string_counts=(0, 0)):
    if version in ("2.12", "2.19"):
        return inline_tables(version, objects, string_counts) + b"".join(o.payload for o in objects)
    order = byte_order(version)
    parts = [object_lists(item, i, order) + item.payload for i, item in enumerate(objects)]
    return atom_tables(version, objects, strings or {}) + b"".join(parts)


def frames(objects):
    """RTTIBinaryVersion 2, from (type id, payload) pairs."""
    return b"".join(struct.pack("<QI", id, len(payload)) + payload for id, payload in objects)


@dataclass
class Run:
    """Objects of one class in a Core 1.79. An attribute is (name, code, flags, size, offset)."""

    objects: list
    attributes: list = field(default_factory=list)
    has_uuids: bool = True
    has_streams: bool = False
    has_trailer: bool = False


def described_strings(runs, strings):
    names = [
        name for run in runs for name in (run.objects[0].type, *(a[0] for a in run.attributes))
    ]
    return list(dict.fromkeys([*strings, *names]))


def described(runs, strings=(), order=">", version="1.79"):
    """Object ids count from 101, in file order. A size of None means a string."""

    def words(*values):
        return struct.pack(f"{order}{len(values)}I", *(value & 0xFFFFFFFF for value in values))

    strings = described_strings(runs, strings)
    block = words(len(strings))
    for text in strings:
        text = text.encode() if isinstance(text, str) else text
        block += words(len(text)) + text + bytes(-len(text) % 4)
    block += bytes(-(24 + len(block)) % 16)
    out = f"Core<{version}><PSX{3 if order == '>' else 2}>".encode() + b"\5\0\0\0"
    out += words(len(block)) + block
    ids = iter(range(101, 2**32))
    for run in runs:
        head = words(strings.index(run.objects[0].type), len(run.objects), 0, len(run.attributes))
        for name, code, flags, size, offset in run.attributes:
            layout = -1 if size is None else 4 << 28 | size
            head += words(
                strings.index(name), int.from_bytes(code.encode()) | flags, layout, offset
            )
        head += words(run.has_uuids, run.has_streams)
        for item in run.objects:
            head += words(len(item.payload), next(ids)) + item.uuid * run.has_uuids
            head += words(*item.stream) * run.has_streams + words(7, 9) * run.has_trailer
        head += bytes(-(len(out) + 4 + len(head)) % 16)
        out += words(len(head)) + head + b"".join(item.payload for item in run.objects)
    return out + words(-1)
