"""ASB, and the expressions and blackboards that it shares with AINB."""

import uuid

from builders.nintendo.image import PooledImage

BOUND = 1 << 31


def guid(name):
    return uuid.uuid5(uuid.NAMESPACE_OID, name)


def finish(image, magic, fields):
    """Places the pool, and fills the header from {offset: u32}."""
    for offset, value in (fields | {0x24: image.place(image.pool)}).items():
        image.put(offset, "I", value)
    return magic + bytes(image)[4:]


def exb(version=2):
    """One expression, whose lines are CODE."""
    image = PooledImage(0x2C)
    real, string, vector = (number + (version == 3) for number in (4, 5, 6))
    constants = image.add("i4fI", -70000, 0.25, 1, 2, 3, 'a"b')
    instructions = [
        (2, 3, 2, 3, 0, 0), (5, real, 7, 0, 4, 3), (7, real, 2, 10, 0, 0x8401), (4, 2, 2, 0, 8, 0),
        (2, vector, 9, 3, 1, 8), (12, vector, 5, 3, 0, 4), (20, string, 8, 1, 0, image.text("Hi")),
        (2, string, 5, 4, 0, 20), (27, real, 12, 0, 0, 0), (28, 0, 2, 0, 8, 11),
        (29, 0, 0, 0, 0, 11), (25, 2, 6, 0, 0, 1), (1, 0, 0, 0, 0, 0)]
    code = image.add("I", len(instructions))
    image.array("4B2H", instructions)
    ranges = ("iI", -1, 0) if version == 1 else ("i3I", -1, 0, 0, len(instructions))
    expressions = image.add(f"I{ranges[0]}8x2H", 1, *ranges[1:], real, 1)
    signatures = image.add("2I", 1, "Abs( Float, Float )")
    return bytes(image.put(0, "4sI16x5I", b"EXB ", version, expressions, code, signatures,
                           constants, image.place(image.pool)))


CODE = {"input": "caller", "output": "float", "main": [
    "int global[0] = -70000", "float local[4] += 3.0", "float global[0] *= input[1].y",
    "bool not global[8]", "vec3 output[1] = (1.0, 2.0, 3.0)", "vec3 result[0] *=s 0.25",
    'string local_string[0] == "Hi"', 'string result[0] = "a\\"b"',
    "call Abs( Float, Float ) global[12]", "jz global[8] 11", "jmp 11", "bool argument[0] && true",
    "end"]}


def add_body(image, layout, values, links):
    """`links` maps a class to its records, each a layout and its values."""
    runs, offsets = [], []
    for link_class in range(6):
        records = links.get(link_class, [])
        runs += [len(records), len(offsets)]
        offsets += [image.add(*record) for record in records]
    return image.add(f"{layout}12B{len(offsets)}I", *values, *runs, *offsets)


def add_tables(image):
    """One of everything that a node can index. Gives {header field: value}."""
    add = image.add
    values = [0x10 << 24 | add("2I", 0, 1), 0x40 << 24 | add("2I", 0, "Left")]
    parameters = add("3I", 2, *values)
    event = add("2I5If5I2f", 1, 1, "Step", 0, parameters, 0, 9, 1,
                "Hold", 0, add("I", 0), 0, 8, 2, 3)
    entry = add("2I2BH2If8x", "Run", "Wait", 2, 1, 1, "Speed", 0, 0.5)
    blackboard = add("16xH6x8xH2xH2x8x2I4f", 1, 1, 4, "Speed", "Target", 1.5, 1, 2, 3)
    return {
        0x14: 1, 0x18: 1, 0x1C: 1, 0x20: blackboard, 0x30: add("I", event),
        0x2C: add("I2HI2B2xI2HIiIi60x", 1, 0, 9, 1, 1, 0, 0, 2, 4, 0, 1, 0, 2),
        0x34: add("2H3I2H", 1, 0, "Main", "", "Root", 0, 1),
        0x38: add("2I16s", 0, add("IfI", 0, 4, 0), guid("sync").bytes_le), 0x3C: add("I", 0),
        0x40: add("IfI5f", 0, 1, 2, 3, 4, 5, 6, 7), 0x44: 1,
        0x48: add("4I", add("If", "Arm", 0.5), "Upper", 1, 0), 0x4C: 1,
        0x54: add("I4xIiI", 1, 1, -1, entry), 0x58: add("2I", 1, "Tag"),
        0x5C: add("4I", 1, "a", "b", "c"), 0x60: image.place(exb()),
        0x64: add("2I", 1, add("2I", 1, "Run")), 0x68: add("2If", 1, "Blend", 2),
    }


def asb(nodes, is_bare=False, version=0x417):
    """From {name: (type, layout, values..., links)}. The first node owns one of each extra."""
    image = PooledImage(0x6C + 0x30 + 0x24 * len(nodes))
    fields = {} if is_bare else add_tables(image)
    for number, (name, (kind, layout, *values)) in enumerate(nodes.items()):
        links = values.pop() if values and isinstance(values[-1], dict) else {}
        extras = int(number == 0 and not is_bare)
        image.put(0x9C + 0x24 * number, "H2B2I4H16s", kind, extras, 0, extras and fields[0x58],
                  add_body(image, layout, values, links), 0, extras, 0, extras, guid(name).bytes_le)
    image.put(0x6C, "3If3I16sH", "Run", 0, 0, -1, 0, 1, 2, guid("Run").bytes_le, 0)
    fields |= {4: version, 8: image.text("Graph.root"), 0x0C: 1, 0x10: len(nodes)}
    return finish(image, b"ASB ", fields)


NODES = {
    "pick": (1, "If3I", BOUND | 2 << 26 | 1 << 28, 0, 0, 1, 0,
             {2: [("IfIfI", 0, 1, 0, 2, 1), ("2I8xI", 0, "other", 2)]}),
    "state": (4, "", {3: [("iI", 0, 0), ("iI", -1, 99)], 4: [("I", 2)]}),
    "event": (10, "I", 0),
    "material": (11, "5I", 1, BOUND | 1 << 25 | 3, "Glow", 0, 1),
    "dummy": (13, "If2I", BOUND | 1 << 30, 8, BOUND | 1 << 24, 0),
    "either": (21, "5I", 0, 1, 0, 0, 0, {2: [("I", 2), ("I", 3)]}),
    "empty": (5, ""),
}


def stages():
    return {"asb": {"source/a.asb": asb(NODES)}}
