"""One AINB graph that uses every part that corefs reads, and the view expected of it."""

import struct
import uuid

GUID = "01234567-89ab-cdef-0123-456789abcdef"
FLOAT_SELECTOR, STRING_SELECTOR = 4, 5


class Writer:
    def __init__(self, start):
        self.start, self.body, self.pool = start, b"", b"\0"

    def text(self, string):
        offset = len(self.pool)
        self.pool += string.encode() + b"\0"
        return offset

    def pack(self, layout, *values):
        return struct.pack("<" + layout, *(self.text(v) if isinstance(v, str) else v
                                           for v in values))

    def add(self, layout, *values):
        offset = self.start + len(self.body)
        self.body += self.pack(layout, *values)
        return offset


def add_parameters(writer):
    add = writer.add
    properties = [add("IIi", "i", 0, -1), add("III", "b", 0x80000000, 1), add("IIf", "f", 0, 0.5),
                  add("III", "s", 0xC2000003, "text"), add("II3f", "v", 0, 1, 2, 3),
                  add("III", "p", "Actor", 0)]
    ports = [0] * 12
    ports[0] = add("IhhIi" * 2, "unused", -1, 0, 0, 0, "Input", 1, -0x8000, 0, 7)
    ports[1] = add("I", writer.text("Out") | 1 << 31)
    ports[10] = add("IIhhII", "Many", "Filter", -101, 2, 0, 0)
    ports[11] = add("II", "Who", "Actor")
    return add("6I", *properties), add("12I", *ports), add("hhI" * 3, 9, 9, 0, 1, 0, 0, 1, 1, 0)


def add_blackboard(writer, version):
    kinds = [("Name", "I", "Link"), ("Count", "i", -2), ("Mask", "I", 2**31), ("Speed", "f", 1.5),
             ("Done", "I", 1), ("Where", "3f", 1, 2, 3), ("Target", "")]
    kinds = [kind for kind in kinds if kind[0] != "Mask" or version == 0x408]
    start, offset = writer.add(""), 0
    for number, (_, layout, *_) in enumerate(kinds):
        writer.add("4H", 1, number, offset, 0)
        offset += struct.calcsize(layout)
    for name, *_ in kinds:
        writer.add("II", name, "who" if name == "Name" else "")
    for _, layout, *values in kinds:
        writer.add(layout, *values)
    return start


def add_first_child(writer, selector_type):
    if selector_type == FLOAT_SELECTOR:
        return writer.add("iIIfIf", 1, "", 0, 0.5, 0x80000002, 1)
    return writer.add("iIII", 1, "", 0, "Sword")


def ainb(version=0x407, selector_type=STRING_SELECTOR):
    name_hash = "" if version == 0x404 else "4x"
    node_layout = f"HHHBxI{name_hash}4xI8xIHH4x16s"
    writer = Writer(0x74 + 24 + 2 * struct.calcsize("<" + node_layout))
    add, guid = writer.add, uuid.UUID(GUID).bytes_le
    properties, ports, sources = add_parameters(writer)
    plugs = [add_first_child(writer, selector_type), add("iIII", 1, "", 0, ""), add("iI", 0, 4)]
    selector = add("48xII88x4x4B12x3I", 1, 1, 2, 0, 1, 2, *plugs)
    query = add("36I20x", *[0, 1] * 6, 0, 0, 0, 1, *[0] * 16, 0, 1, 0, 1)
    attachment = add(f"II4x{name_hash}", "Extra", add("4xII40x", 0, 1))
    fields = {
        0x04: version, 0x08: writer.text("Graph.root"), 0x0C: 1, 0x10: 2,
        0x20: add_blackboard(writer, version), 0x2C: properties, 0x34: ports, 0x38: sources,
        0x3C: attachment, 0x40: add("I", 0), 0x4C: add("I", 0),
        0x5C: add("4I", 1, "Walk.module.ainb", "AI", 2), 0x60: writer.text("AI"), 0x24: add(""),
    }
    return (b"AIB " + b"".join(writer.pack("I", fields.get(at, 0)) for at in range(4, 0x74, 4))
            + writer.pack("I16sHH", "Root", guid, 0, 2)
            + writer.pack(node_layout, selector_type, 0, 1, 4, "", selector, 0, 0, 1, guid)
            + writer.pack(node_layout, 0, 1, 0, 1, "QueryThing", query, 0, 0, 0, guid)
            + writer.body + writer.pool)


def ainb_view(version=0x407):
    def one(name, value, **more):
        return [{"name": name, "value": value, **more}]

    selector = {
        "type": 5, "name": "", "flags": 4, "guid": GUID, "properties": {},
        "inputs": {"Int": one("Input", 7, sources=[[1, 0]])}, "outputs": {},
        "plugs": {"2": [{"node": 1, "name": "", "case": "Sword"}, {"node": 1, "name": ""}],
                  "3": [{"node": 0, "transition": 4}]},
        "attachments": [{"name": "Extra", "properties": {"Int": one("i", -1)}}], "queries": [1],
    }
    query = {
        "type": 0, "name": "QueryThing", "flags": 1, "guid": GUID,
        "properties": {"Int": one("i", -1), "Bool": one("b", True, blackboard=0),
                       "Float": one("f", 0.5), "String": one("s", "text", expression=3),
                       "Vector3F": one("v", [1, 2, 3]),
                       "Pointer": one("p", None, **{"class": "Actor"})},
        "inputs": {"Pointer": one("Many", None, sources=[[1, 0], [1, 1]], **{"class": "Filter"})},
        "outputs": {"Int": [{"name": "Out"}], "Pointer": [{"name": "Who", "class": "Actor"}]},
        "plugs": {}, "attachments": [], "queries": [],
    }
    blackboard = {"String": one("Name", "Link", note="who"), "S32": one("Count", -2),
                  "F32": one("Speed", 1.5), "Bool": one("Done", True),
                  "Vec3f": one("Where", [1, 2, 3]), "VoidPtr": one("Target", None)}
    return {
        "version": version, "name": "Graph.root", "category": "AI",
        "commands": [{"name": "Root", "guid": GUID, "node": 0, "second_node": 1}],
        "nodes": [selector, query],
        "modules": [{"path": "Walk.module.ainb", "category": "AI", "count": 2}],
        "blackboard": blackboard | ({"U32": one("Mask", 2**31)} if version == 0x408 else {}),
    }
