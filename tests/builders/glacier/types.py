"""Builds ZHMTypes.json, and the BIN1 resources that are not entities."""

import json
import struct

from builders.glacier.documents import (
    array, bin1, f32, record, resource_pointer, string, temp, u32, variant,
)
from builders.glacier.rpkg import Resource

MARKS = {
    1: ("STemplateSubEntity", 88), 2: ("STemplateFactorySubEntity", 88),
    3: ("STemplateFactorySubEntity", 112),
}


def type_file(game, enums=None, structures=None):
    """From {name: (size, {name: value})} and {name: (size, [(name, type, offset)])}."""
    name, size = MARKS.get(game, ("SAnyGame", 1))
    return json.dumps({
        "enums": [
            {"name": name, "size": size, "values": [{"name": n, "value": v} for n, v in of.items()]}
            for name, (size, of) in (enums or {}).items()
        ],
        "structs": [
            {"name": name, "size": size, "alignment": min(max(size, 1), 8),
             "fields": [dict(zip(("name", "type", "offset"), field)) for field in fields]}
            for name, (size, fields) in ({name: (size, [])} | (structures or {})).items()
        ],
    }).encode()


def atmd(*custom_data):
    events = [record({0: u32(7) + f32(0.5, 0.25), 16: data}) for data in custom_data]
    track = record({0: string("Control"), 16: array(32, events)})
    return bin1(48, record({0: array(40, [track]), 24: variant("void"), 40: u32(-1)}))


def airg():
    waypoint = struct.pack("<8H4fIh", 1, *[0xFFFF] * 7, 1, 2, 3, 1, 9, -2)
    bits = record({0: array(1, [b"\x05"]), 24: u32(3)})
    return bin1(208, record({
        0: array(48, [waypoint]), 24: bits, 56: array(), 128: u32(4) + f32(2.25), 144: u32(1),
        152: array(1, [b"\xAB"]), 176: array(),
    }))


def aibb():
    references = array(24, [record({0: b"\1", 8: string("Targets")})])
    return bin1(48, record({0: references, 24: array(16, [string("Alert")])}))


def asva():
    return bin1(
        24, array(32, [record({0: string("Walk"), 16: resource_pointer(1), 24: u32(-1, -1)})])
    )


def environments(count, string_count):
    item = record({16 * field: string(f"s{field}") for field in range(string_count)})
    return bin1(24, array(16 * string_count, [item] * count))


def activities():
    def activity(name):
        return record({0: bytes(range(16)), 16: string(name)})

    objective = record({0: activity("kill"), 32: array(32, [activity("poison")])})
    exits = record({0: activity("leave"), 32: array(16, [string("door")])})
    item = record({0: activity("paris"), 32: array(56, [objective]), 56: exits})
    return bin1(24, array(112, [item]))


def sdef(slots):
    return u32(len(slots)) + b"".join(u32(*slot) for slot in slots.items())


def stages():
    fields = [
        ("e", "EA", 0), ("f", "TFixedArray<EA, 2>", 1), ("p", "TPair<bool,EA>", 4),
        ("r", "ZResourcePtr", 8), ("a", "TArray<SA>", 16), ("o", None, 40),
    ]
    types = type_file(3, {"EA": (1, {"A": -1})}, {"SA": (48, fields)})
    value = variant("SA", 48, record({0: b"\xff", 8: resource_pointer(0), 16: array()}))
    crowd = {"SCrowdMapData": (8, [("c", "TFixedArray<uint8, 8>", 0)])}
    alone = {
        "airg": ("AIRG", airg()), "aibb": ("AIBB", aibb()), "aibz": ("AIBZ", bin1(4, u32(0))),
        "atmd": ("ATMD", atmd(variant("void"))), "bmsk": ("BMSK", bin1(24, array(4, [f32(1)]))),
        "activities": ("ORES", activities()), "environments": ("ORES", environments(1, 4)),
    }

    def source(kind, content):
        return {f"source/{1:016}.{kind}": content}

    return {
        **{stage: source(*resource) for stage, resource in alone.items()},
        "asva": Resource(1, "ASVA", asva(), [2, 3]).loose("source/"),
        "typed": source("TEMP", temp([{"a": value, "b": variant("EA", 1, b"\xff")}]))
        | {"data/types.json": types},
        "crmd": source("CRMD", bin1(8, bytes(8))) | {"data/crowd.json": type_file(3, {}, crowd)},
        "sdef": source("SDEF", sdef({0: -1, 5: 0}))
        | {"data/slots.json": type_file(0, {"EActorSoundDefs": (4, {"A": 0})})},
    }
