"""One AINB graph that uses every part that corefs reads, and the view expected of it."""

import struct
import uuid

from builders.nintendo.graphs import BOUND, CODE, exb, finish, guid
from builders.nintendo.image import PooledImage

GUID = "01234567-89ab-cdef-0123-456789abcdef"
FLOAT_SELECTOR, STRING_SELECTOR, RANDOM_SELECTOR = 4, 5, 6
NODE = "HHHBxI{}4xI8xIHH4x16s"


def add_parameters(image):
    add = image.add
    properties = [add("IIi", "i", 0, -1), add("III", "b", BOUND, 1),
                  add("IIf", "f", BOUND | 3 << 26, 0.5), add("III", "s", 0xC2000000, "text"),
                  add("II3f", "v", 0xC2000003, 1, 2, 3), add("III", "p", "Actor", 0)]
    ports = [0] * 12
    ports[0] = add("IhhIi" * 2, "unused", -1, 0, 0, 0, "Input", 1, -0x8000, 1 << 23, 7)
    ports[1] = add("I", image.text("Out") | 1 << 31)
    ports[10] = add("IIhhII", "Many", "Filter", -101, 2, 0, 0)
    ports[11] = add("II", "Who", "Actor")
    sources = add("hhI" * 3, 9, 9, 0, 1, 0, 0, 1, 1, BOUND)
    return {0x2C: add("6I", *properties), 0x34: add("12I", *ports), 0x38: sources,
            0x28: add("4I", 1, properties[0] + 8, "Side", "Left")}


def add_blackboard(image, version):
    kinds = [("Name", "I", "Link"), ("Count", "i", -2), ("Mask", "I", 2**31), ("Speed", "f", 1.5),
             ("Done", "I", 1), ("Where", "3f", 1, 2, 3), ("Target", "")]
    kinds = [kind for kind in kinds if kind[0] != "Mask" or version == 0x408]
    start, offset = image.place(), 0
    for number, (_, layout, *_) in enumerate(kinds):
        image.add("4H", 1, number, offset, 0)
        offset += struct.calcsize(layout)
    for name, *_ in kinds:
        flags = BOUND | 1 << 22 if name == "Name" else 0
        image.add("II", image.text(name) | flags, "who" if name == "Name" else "")
    for _, layout, *values in kinds:
        image.add(layout, *values)
    image.add("I12x", "Work/Table.gyml")
    return start


def add_children(image, selector_type):
    if selector_type == FLOAT_SELECTOR:
        return image.add("iIIfIf", 1, "", 0, 0.5, BOUND, 1), image.add("iI", 1, "")
    if selector_type == RANDOM_SELECTOR:
        return image.add("iIIf", 1, "", 0, 0.25), image.add("iIIf", 1, "", BOUND, 2)
    return image.add("iIII", 1, "", 0, "Sword"), image.add("iIII", 1, "", 0, "")


def ainb(version=0x407, selector_type=STRING_SELECTOR):
    name_hash = "" if version == 0x404 else "4x"
    node = NODE.format(name_hash)
    image = PooledImage(0x74 + 24 + 2 * struct.calcsize("<" + node))
    add, same = image.add, uuid.UUID(GUID).bytes_le
    fields = add_parameters(image)
    plugs = [*add_children(image, selector_type), add("iI", 0, 0), add("iI", 7, 4)]
    selector = add("48xII88x4x4B12x4I", 1, 1, 2, 0, 2, 2, *plugs)
    query = add("36I20x", *[0, 1] * 6, 0, 0, 0, 1, *[0] * 16, 0, 1, 0, 1)
    image.put(0x74, "I16sHH" + node * 2, "Root", same, 0, 2,
              selector_type, 0, 2, 4, "", selector, 0, 0, 2, same,
              0, 1, 0, 1, "QueryThing", query, 0, 0, 0, same)
    return finish(image, b"AIB ", fields | {
        0x04: version, 0x08: image.text("Graph.root"), 0x0C: 1, 0x10: 2, 0x18: 1,
        0x20: add_blackboard(image, version), 0x30: add("3I", image.place() + 4, BOUND, "Next"),
        0x3C: add(f"II4x{name_hash}", "Extra", add("4xII40x", 0, 1)), 0x40: add("2I", 0, 1),
        0x44: image.place(exb({0x404: 1, 0x407: 2, 0x408: 3}[version])),
        0x48: add("2xH4xBx3h", 1, 1, 0, 1, 1), 0x4C: add("2I", 0, 5),
        0x5C: add("4I", 1, "Walk.module.ainb", "AI", 2), 0x60: image.text("AI"),
        0x68: add("7I", 2, 1, "Slot", "Spin", 9, "Slot", "Lost"), 0x70: add("2I", 1, 2),
    })


def chain(names):
    """A graph in which each node has the next as its child, and an input from the one before."""
    image = PooledImage(0x74 + 24 + 60 * len(names))
    inputs = image.array("IhhIi", [("In", number - 1, 0, 0, 0) for number in range(len(names))])
    image.put(0x74, "I16sH", "Root", guid("Root").bytes_le, 0)
    for number, name in enumerate(names):
        body = image.add("48xII88x4x2B14xI", number, 1, number + 1 < len(names), 0,
                         image.add("iI", number + 1, ""))
        image.put(0x8C + 60 * number, NODE.format("4x"), 0, number, 0, 0, name, body, 0, 0, 0,
                  guid(name).bytes_le)
    return finish(image, b"AIB ", {4: 0x407, 8: image.text("Chain"), 0x0C: 1, 0x10: len(names),
                                   0x34: image.add("I44x", inputs), 0x60: image.text("AI")})


def ainb_view(version=0x407):
    def one(name, value, **more):
        return [{"name": name, "value": value, **more}]

    first, second = {"node": 0, "node_guid": GUID}, {"node": 1, "node_guid": GUID + "~2"}
    patched = one("i", -1, enum="Side", enum_value="Left")
    source = {"node_guid": GUID + "~2", "output": "Out"}
    selector = {
        "type": 5, "type_name": "StringSelector", "name": "", "flags": 4, "guid": GUID,
        "properties": {}, "outputs": {},
        "inputs": {"Int": one("Input", 7, sources=[[1, 0]], uses_default=True,
                              **{"from": [source]})},
        "plugs": {"2": [second | {"name": "", "case": "Sword"},
                        second | {"name": "", "default": True}],
                  "3": [first | {"transition": 0, "transition_type": "state_end", "command": "Next",
                                 "after_calculation": True},
                        {"node": 7, "node_guid": 7, "transition": 4}]},
        "attachments": [{"name": "Extra", "properties": {"Int": patched}}, 1],
        "queries": [1, None], "query_guids": [GUID + "~2", 5],
    }
    sources = [source | {"output": "Who"},
               source | {"output": 1, "blackboard": 0, "blackboard_name": "Target"}]
    query = {
        "type": 0, "type_name": "UserDefined", "name": "QueryThing", "flags": 1, "guid": GUID,
        "key": GUID + "~2",
        "properties": {"Int": patched, "Bool": one("b", True, blackboard=0, blackboard_name="Done"),
                       "Float": one("f", 0.5, blackboard=0, blackboard_name="Where.z"),
                       "String": one("s", "text", expression=0, expression_code=CODE),
                       "Vector3F": one("v", [1, 2, 3], expression=3, expression_code=3),
                       "Pointer": one("p", None, **{"class": "Actor"})},
        "inputs": {"Pointer": one("Many", None, sources=[[1, 0], [1, 1]],
                                  **{"class": "Filter", "from": sources})},
        "outputs": {"Int": [{"name": "Out"}], "Pointer": [{"name": "Who", "class": "Actor"}]},
        "plugs": {}, "attachments": [], "queries": [],
        "actions": [{"slot": "Slot", "action": "Spin"}],
    }
    entries = {"S32": ("Count", -2), "F32": ("Speed", 1.5), "Bool": ("Done", True),
               "Vec3f": ("Where", [1, 2, 3]), "VoidPtr": ("Target", None)}
    entries |= {"U32": ("Mask", 2**31)} if version == 0x408 else {}
    blackboard = {kind: one(*entry, inherit="root") for kind, entry in entries.items()}
    blackboard["String"] = one("Name", "Link", note="who", inherit="parent", file="Work/Table.gyml")
    replacement = {"type": "replace_child", "node_guid": GUID, "position": 1,
                   "new_node_guid": GUID + "~2"}
    return {
        "version": version, "name": "Graph.root", "category": "AI",
        "commands": [{"name": "Root", "guid": GUID, **first, "second_node": 1,
                      "second_node_guid": GUID + "~2"}],
        "nodes": [selector, query],
        "modules": [{"path": "Walk.module.ainb", "category": "AI", "count": 2}],
        "blackboard": blackboard, "blackboard_ids": [1, 2],
        "actions": [{"node": 9, "slot": "Slot", "action": "Lost"}],
    } | ({"replacements": [replacement]} if version != 0x404 else {})
