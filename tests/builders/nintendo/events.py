"""Flowcharts, timelines, the events of animations, and the cuts of scenes."""

import struct

from builders.nintendo.graphs import asb
from builders.nintendo.image import Image, PooledImage, SwitchImage

NONE = 0xFFFF
SCALARS = {int: (2, "i"), bool: (3, "I"), float: (4, "f"), str: (5, "Q")}


def add_value(image, value):
    """A tuple is an argument's name, or an actor's two names. Bytes are a value as stored."""
    if value is None:
        return 0
    if isinstance(value, bytes):
        return image.place(value)
    if isinstance(value, dict):
        pointers = [add_value(image, item) for item in value.values()]
        return image.add(f"BxH4xQ{len(value)}Q", 1, len(value), image.dictionary(value), *pointers)
    if isinstance(value, tuple):
        return image.add(f"BxH12x{len(value)}Q", 0 if len(value) == 1 else 12, 1, *value)
    items = value if isinstance(value, list) else [value]
    kind, layout = SCALARS[type(items[0])]
    return image.add(f"BxH12x{len(items)}{layout}", kind + 5 * (items is value), len(items), *items)


def add_actors(image, actors):
    """Each is (name, sub-name, argument, actions, queries, parameters)."""
    return image.array("6Q3HBx", [
        (*names, image.array("Q", actions), image.array("Q", queries), add_value(image, values),
         len(actions), len(queries), 0 if names[2] else NONE, 1)
        for *names, actions, queries, values in actors])


def pack_event(image, name, event, index):
    kind, *fields = event
    if kind == "action":
        actor, action, values, following = fields
        rest = 0, index(following), actor, action, add_value(image, values), 0, 0
    elif kind == "switch":
        actor, query, cases = fields
        table = image.array("IH2x", [(result, index(to)) for result, to in cases.items()])
        rest = 1, len(cases), actor, query, 0, table, 0
    elif kind == "fork":
        *branches, join = map(index, fields)
        rest = 2, len(branches), join, 0, image.array("H", branches), 0, 0
    elif kind == "join":
        rest = 3, index(fields[0]), 0, 0, 0, 0, 0
    else:
        rest = 4, index(fields[2]), 0, 0, 0, *fields[:2]
    return image.pack("QBx3H3Q", name, *rest)


def flowchart(actors, events, entry_points, name="Flow"):
    """Events go by name, or by a raw index. Each entry point has the same two variables."""
    def index(event):
        return [*events].index(event) if event in events else NONE if event is None else event

    image = SwitchImage(0x48, b"BFEVFL", 0x300, name)
    records = [pack_event(image, *item, index) for item in events.items()]
    variables = image.add("i4xHB5xQHB5x", -3, 1, 2, image.add("2f", 0.5, 1), 2, 9)
    entries = [(image.dictionary(["Count", "Range"]), variables, index(start))
               for start in entry_points.values()]
    chart = image.add("4s12x5H6x5Q", b"EVFL", len(actors), 0, 0, len(events), len(entries), name,
                      add_actors(image, actors), image.place(*records),
                      image.dictionary(entry_points), image.array("8x2Q4xH2x", entries))
    return bytes(image.put(0x20, "2H4xQ", 1, 0, image.add("Q", chart)))


ACTORS = [("Npc", "", "", ["Wait", "Talk"], ["Choice"], {"IsWorld": False}),
          ("Npc", "Guard", "Who", [], [], None)]
VALUES = {"MessageId": "EventFlowMsg/Gate:Talk01", "Count": -1, "Loud": True, "Speed": 0.5,
          "Ints": [1, 2], "Flags": [True], "Place": [0.5, 1.5], "Names": ["a", "b"],
          "Inner": {"A": 1}, "Self": ("Who",), "Other": ("Npc", "Guard")}
EVENTS = {"Greet": ("action", 0, 1, VALUES, "Ask"),
          "Ask": ("switch", 0, 0, {0: "Split", 7: "Leave"}),
          "Split": ("fork", "Greet", "Leave", "Meet"), "Meet": ("join", None),
          "Leave": ("sub_flow", "Common", "Warp", None)}


def timeline():
    image = SwitchImage(0x48, b"BFEVFL", 0x300, "Scene")
    values = add_value(image, {"A": 1})
    line = image.add("4s12xf6H8Q", b"TLIN", 90, 1, 2, 1, 1, 1, 1, "Scene",
                     add_actors(image, ACTORS[:1]), image.add("2f2HB3xQ", 1, 2, 0, 1, 3, values),
                     image.add("f2H8xQ", 4, 0, 0, 0), 0, image.add("Q", "Scene_effect"),
                     image.add("fI2Q", 5, 0, "C01", 0), values)
    return bytes(image.put(0x20, "2H20xQ", 0, 1, image.add("Q", line)))


def fnv1a(name):
    value = 0x811C9DC5
    for byte in name.encode():
        value = (value ^ byte) * 0x01000193 % 2**32
    return value


def baev(entries):
    """From {name: indices}. There is one group."""
    image = Image(0x28)

    def array(layout, items):
        return image.array(layout, items), len(items), struct.calcsize("<" + layout)

    values = [image.add("I4xi", 0, -2), image.add("I4xf", 1, 0.5), image.add("I4x3f", 3, 1, 2, 3),
              image.add("I4xQ", 5, "Ankle")]
    event = ("Step", *array("Q2I2f", [(*array("Q", values), 1, 0)]),
             *array("Q2I2f", [(*array("Q", []), 2, 3)]))
    groups = array("Q4I", [(*array("QQ2IQ2I8x", [event]), 0xABC, 30)])
    table = array("I4xQ2I", [(fnv1a(name), *array("I", own)) for name, own in entries.items()])
    root = image.add("8xI12xQ2IQ2I", 0x10000, *table, *groups)
    return bytes(image.put(0, "4s8xI16xQ", b"BFFH", 8, root))


def cutinfo():
    image = PooledImage(20)
    cut = image.add("f4I2s", 30, 1, "Link", "Left", 2, b"\1\2")
    return bytes(image.put(0, "4s4I", b"GECR", 1, 1, image.place(image.pool) - 16, cut - 16))


def stages():
    files = {"a.bfevfl": flowchart(ACTORS, EVENTS, {"Talk": "Greet"}), "a.bfevtm": timeline(),
             "a.baev": baev({"Walk": [0]}), "a.cutinfo": cutinfo()}
    return {name: {f"source/{name}": content} for name, content in files.items()} | {
        "named-baev": {"source/a.root.baev": baev({"a": []}),
                       "source/AS/a.root.asb": asb({"a": (4, "")}, is_bare=True)}}
