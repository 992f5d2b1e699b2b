"""BYML from Python values. A dict, list, str, bytes, bool, int, float or None is what it seems."""

import struct
from typing import Any, NamedTuple


class Typed(NamedTuple):
    """A value of another type byte. A hash map takes a dict whose keys are numbers."""

    type: int
    value: Any


PLAIN_TYPES = {str: 0xA0, bytes: 0xA1, list: 0xC0, dict: 0xC1, bool: 0xD0, int: 0xD1, float: 0xD2,
               type(None): 0xFF}
INLINE = {0xD0: "I", 0xD1: "i", 0xD2: "f", 0xD3: "I"}
WIDE = {0xD4: "q", 0xD5: "Q", 0xD6: "d"}


def typed(value):
    return value if isinstance(value, Typed) else (PLAIN_TYPES[type(value)], value)


def collect(value, keys, strings, seen):
    kind, value = typed(value)
    if kind == 0xA0:
        strings.add(value)
    elif isinstance(value, (dict, list)) and id(value) not in seen:
        seen.add(id(value))
        if kind in (0xC1, 0xC4):
            keys.update(value)
        for item in value.values() if isinstance(value, dict) else value:
            collect(item, keys, strings, seen)


class Writer:
    def __init__(self, order, header_size):
        self.order, self.out = order, bytearray(header_size)
        self.keys, self.strings, self.placed = {}, {}, {}
        self.blobs = None

    def number(self, value, width=4):
        return value.to_bytes(width, "little" if self.order == "<" else "big")

    def head(self, kind, count):
        return bytes([kind]) + self.number(count, 3)

    def append(self, data):
        offset = len(self.out)
        self.out += data + bytes(-len(data) % 4)
        return offset

    def table(self, kind, items):
        if not items:
            return 0
        offsets = [4 * len(items) + 8]
        for item in items:
            offsets.append(offsets[-1] + len(item))
        relocation = self.number(8, 8) if kind == 0xC5 else b""
        return self.append(self.head(kind, len(items)) + b"".join(map(self.number, offsets))
                           + relocation + b"".join(items))

    def slot(self, kind, value):
        if kind in INLINE:
            return struct.pack(self.order + INLINE[kind], value)
        if kind in WIDE:
            return self.number(self.append(struct.pack(self.order + WIDE[kind], value)))
        if kind == 0xA0:
            return self.number(self.strings[value])
        if kind == 0xA1 and self.blobs is not None:
            self.blobs.append(value)
            return self.number(len(self.blobs) - 1)
        if kind in (0xA1, 0xA2):
            alignment = self.number(4) if kind == 0xA2 else b""
            return self.number(self.append(self.number(len(value)) + alignment + value))
        return self.number(0 if value is None else self.container(kind, value))

    def body(self, kind, keys, types, slots):
        if kind in (0xC0, 0xC8):
            types = types if kind == 0xC0 else types[:1] or b"\xff"
            return types + bytes(-len(types) % 4) + b"".join(slots)
        if kind in (0xC1, 0xC4):
            body = b"".join(self.number(self.keys[key], 3) + types[i:i + 1] + slots[i]
                            for i, key in enumerate(keys))
        else:
            width = 4 * (kind % 16 + 1)
            body = b"".join(self.number(key, width) + slot for key, slot in zip(keys, slots))
            body += types + bytes(-len(types) % 4)
        return body + (bytes(range(len(keys))) if kind == 0xC4 or kind >> 4 == 3 else b"")

    def container(self, kind, value):
        """One object that comes twice is stored once, so a list may even hold itself."""
        if id(value) not in self.placed:
            keys = sorted(value) if isinstance(value, dict) else range(len(value))
            items = [typed(value[key]) for key in keys]
            types = bytes(item[0] for item in items)
            head = self.head(kind, len(items))
            size = len(self.body(kind, keys, types, [bytes(4)] * len(items)))
            start = self.placed[id(value)] = self.append(head + bytes(size))
            slots = [self.slot(*item) for item in items]
            self.out[start + 4:start + 4 + size] = self.body(kind, keys, types, slots)
        return self.placed[id(value)]


def byml(root, order="<", version=7, table_type=0xC2, blob_table=False):
    """`blob_table` gives the header of Mario Kart 8."""
    writer = Writer(order, 20 if blob_table else 16)
    writer.blobs = [] if blob_table else None
    keys, strings = set(), set()
    collect(root, keys, strings, set())
    writer.keys = {key: i for i, key in enumerate(sorted(keys))}
    writer.strings = {string: i for i, string in enumerate(sorted(strings))}
    offsets = [writer.table(table_type, [text.encode() + b"\0" for text in table])
               for table in (writer.keys, writer.strings)]
    kind, value = typed(root)
    if isinstance(value, (dict, list)):
        start = writer.container(kind, value)
    elif root is None:
        start = 0
    else:
        start = writer.append(writer.head(kind, 0) + writer.slot(kind, value))
    offsets += [writer.table(0xC3, writer.blobs), start] if blob_table else [start]
    header = (b"YB" if order == "<" else b"BY") + writer.number(version, 2)
    header += b"".join(map(writer.number, offsets))
    return header + bytes(writer.out[len(header):])
