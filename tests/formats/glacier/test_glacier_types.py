"""ZHMTypes.json, and the BIN1 resources that are not entities."""

import re

import pytest
from builders.glacier import documents, types
from builders.glacier.documents import (
    array, bin1, f32, record, resource_id, resource_pointer, string, temp, u32, variant,
)
from builders.glacier.entities import Entity, SubEntity
from builders.glacier.rpkg import Resource, package
from builders.glacier.types import type_file
from support import read_json, write_files

ENUMS = {
    "EMode": (4, {"OFF": 0, "BACK": -2}),
    "ESmall": (1, {"LOW": 1, "HIGH": 200}),
    "ESigned": (2, {"MINUS": -1}),
    "ZItem.eKind": (4, {"eGun": 3}),
}
ALL_GAMES = {
    f"h{game}/ZHMTypes.json": type_file(
        game, {"EMode": (4, {f"H{game}": 0}), f"EOnly{game}": (4, {}),
               "EActorSoundDefs" if game > 1 else "SActorSoundDefs.EDefinition": (
                   4, {f"H{game}": 0}
               )}
    )
    for game in (1, 2, 3)
}
MODE = variant("EMode", 4, u32(0))
DEFINITIONS = {1: "#chunk patchlevel=1", 2: "@chunk patchlevel=1", 3: "@partition name=base"}


def values_in(factory):
    return [item["value"] for item in factory["subEntities"][0]["propertyValues"]]


@pytest.fixture
def decode(view):
    def read(values, structures=None):
        data = {"types.json": type_file(3, ENUMS, structures)}
        content = temp([{str(number): value for number, value in enumerate(values)}])
        return values_in(view("TEMP", content, [0x77], data))

    return read


def test_an_enum_has_its_name_beside_its_number_at_its_own_width(decode):
    cases = [
        ("EMode", 4, u32(-2), -2, "BACK"),
        ("EMode", 4, u32(9), 9, None),
        ("ESmall", 4, b"\xc8\xcd\xcd\xcd", 200, "HIGH"),
        ("ESigned", 4, b"\xff\xff\0\0", -1, "MINUS"),
        ("ZItem.eKind", 4, u32(3), 3, "eGun"),
        (
            "TArray<ESmall>", 24, array(1, [b"\1", b"\2", b"\xc8"]), [1, 2, 200],
            ["LOW", None, "HIGH"]
        ),
    ]
    assert decode([variant(*case[:3]) for case in cases]) == [
        {"$type": kind, "$val": number, "$name": name} for kind, _, _, number, name in cases
    ]


def test_every_kind_of_field(decode):
    fields = [
        ("ESmall", b"\1", "LOW"),
        ("ESmall", b"\7", 7),
        ("SInner", f32(1.5), {"x": 1.5}),
        ("TArray<SInner>", array(4, [f32(2)]), [{"x": 2}]),
        ("TArray<uint8>", array(1, [b"\xab", b"\xcd"]), "abcd"),
        ("TFixedArray<int32, 3>", u32(1, -2, 3), [1, -2, 3]),
        ("TFixedArray<uint8, 2>", b"\1\2", "0102"),
        (
            "TArray<TPair<bool,ZString>>", array(24, [record({0: b"\1", 8: string("s")})]),
            [[True, "s"]]
        ),
        ("TPair<TPair<int8,int32>,ESmall>", u32(5, 6, 1), [[5, 6], "LOW"]),
        ("ZResourcePtr", resource_pointer(0), "0000000000000077"),
        ("TResourcePtr", u32(-1, -1), None),
        ("ZRuntimeResourceIDNoFixup", resource_id(0x1200000034), "0000001200000034"),
        ("ZVariant", MODE, {"$type": "EMode", "$val": 0, "$name": "OFF"}),
        ("TMap<int32,bool>", b"", {"$type": "TMap<int32,bool>", "$undecoded": True}),
        (None, b"", {"$type": "", "$undecoded": True}),
    ]
    structures = {
        "SAll": (
            24 * len(fields), [(f"f{n}", kind, 24 * n) for n, (kind, *_) in enumerate(fields)]
        ),
        "SInner": (4, [("x", "float32", 0)]),
    }
    content = record({24 * number: field[1] for number, field in enumerate(fields)})
    [value] = decode([variant("SAll", 24 * len(fields), content)], structures)
    assert value["$val"] == {f"f{number}": field[2] for number, field in enumerate(fields)}


def test_a_structure_that_does_not_fit_costs_only_its_value(decode):
    structures = {
        "SSelf": (4, [("self", "SSelf", 0)] * 2),
        "SText": (16, [("text", "ZString", 0)]),
        "SOutside": (4, [("in", "int32", 0), ("out", "int32", 2)]),
        "SEmpty": (0, []),
    }
    values = [variant(name, 16, u32(1, 0, 5, 0)) for name in structures] + [MODE]
    nested, text, outside, empty, mode = decode(values, structures)
    assert "nested past" in nested["error"] and "another version" in text["error"]
    assert outside["$val"] == {"in": 1, "out": {"$type": "int32", "$undecoded": True}}
    assert (empty, mode["$name"]) == ({"$type": "SEmpty", "$undecoded": True}, "OFF")


@pytest.mark.parametrize("game", [1, 2, 3])
def test_a_factory_gets_the_types_of_its_game(mount, game):
    entity = Entity([SubEntity(1, "A", values={"a": MODE})], game)
    mounted = mount(entity.loose(), data=ALL_GAMES)
    [value] = values_in(read_json(mounted / f"{entity.temp().name}.json"))
    joined = read_json(mounted / f"{entity.temp().name}.entity.json")
    [shown] = joined["entities"][f"{1:016}"]["properties"].values()
    assert (value["$name"], shown["value"]) == (f"H{game}", f"H{game}")


@pytest.mark.parametrize("game", [1, 2, 3])
def test_where_layouts_agree_other_things_tell_the_game(mount, tmp_path, game):
    def name_in(path):
        return read_json(path)["m_eventTracks"][0]["m_events"][0]["m_customData"]["$name"]

    clip = Resource(1, "ATMD", types.atmd(MODE))
    telling = Resource(2, "ATMD", types.atmd(MODE, variant(f"TArray<EOnly{game}>", 24, array())))
    slots = Resource(
        3, "SDEF", types.sdef(dict.fromkeys(range({1: 409, 2: 424, 3: 425}[game]), -1))
    )
    installed = {
        "Runtime/chunk0.rpkg": package([clip]),
        "Runtime/packagedefinition.txt": documents.settings(DEFINITIONS[game]),
    }
    mounted = mount(installed, data=ALL_GAMES)
    assert name_in(mounted / f"Runtime/chunk0.rpkg/{clip.path}.json") == f"H{game}"
    based = mount(clip.loose(), f"base={write_files(tmp_path / 'game', installed)}", data=ALL_GAMES)
    assert name_in(based / f"{clip.name}.json") == f"H{game}"
    loose = mount(clip.loose() | telling.loose() | slots.loose(), data=ALL_GAMES)
    assert name_in(loose / f"{clip.name}.json") == "H3"
    assert name_in(loose / f"{telling.name}.json") == f"H{game}"
    assert list(read_json(loose / f"{slots.name}.json"))[:2] == [f"H{game}", "1"]


def test_the_types_of_another_game_are_not_used(view):
    factory = view("TEMP", temp([{"a": MODE}], game=2), data={"a.json": type_file(3, ENUMS)})
    assert values_in(factory) == [{"$type": "EMode", "$val": 0}]
    assert "h2_ZHMTypes.json" in factory["$no_types"]


def test_a_damaged_type_file_is_named_and_the_others_work(mount):
    data = {
        "a.json": type_file(3, ENUMS)[:-9], "b.json": type_file(3, ENUMS).decode().encode("utf-16")
    }
    mounted = mount({f"{1:016}.TEMP": temp([{"a": MODE}])}, data=data)
    assert values_in(read_json(mounted / f"{1:016}.TEMP.json"))[0]["$name"] == "OFF"
    assert "a.json" in mounted.log() and "not valid JSON" in mounted.log()


@pytest.mark.parametrize("key, owner", [("size", "EMode"), ("value", "EMode"), ("offset", "SOne")])
def test_a_number_written_as_text_is_named(mount, key, owner):
    sound = type_file(3, ENUMS, {"SOne": (4, [("a", "int32", 0)])})
    data = {"a.json": re.sub(rb'("%s": *)(\d+)' % key.encode(), rb'\1"\2"', sound)}
    mounted = mount({f"{1:016}.TEMP": temp([{"a": MODE}])}, data=data)
    read_json(mounted / f"{1:016}.TEMP.json")
    assert f'in {owner}, "{key}" is text' in mounted.log()


def test_a_built_in_field_gets_its_name(view):
    content = bin1(24, array(32, [record({0: string("n"), 16: u32(3)})]))
    data = {"a.json": type_file(3, {"EExtendedPropertyType": (4, {"TYPE_FLOAT": 3})})}
    plain = {"name": "n", "kind": 3, "flag": False, "data": "0"}
    assert view("ECPB", content)["properties"] == [plain]
    assert view("ECPB", content, data=data)["properties"] == [plain | {"kindName": "TYPE_FLOAT"}]


def test_roots_that_need_no_type_file(view):
    grid = view("AIRG", types.airg())
    [waypoint] = grid["m_WaypointList"]
    assert (waypoint["nNeighbor0"], waypoint["vPos"]["z"], waypoint["nLayerIndex"]) == (1, 3, -2)
    assert grid["m_LowVisibilityBits"] == {"m_aBytes": "05", "m_nSize": 3}
    assert (grid["m_Properties"]["fGridSpacing"], grid["size"], grid["types"]) == (2.25, 258, [])
    [event] = view("ATMD", types.atmd(MODE))["m_eventTracks"][0]["m_events"]
    assert list(event.values()) == [7, 0.5, 0.25, {"$type": "EMode", "$val": 0}]
    assert view("AIBB", types.aibb()) == {
        "m_references": [{"m_bList": True, "m_sName": "Targets"}],
        "m_inputPinConditions": [{"m_sName": "Alert"}],
    }
    assert view("ASVA", types.asva(), [4, 5])["animations"] == [
        {"m_sName": "Walk", "m_pAnimation": f"{5:016}", "m_pBoneMask": None}
    ]
    assert view("BMSK", bin1(24, array(4, [f32(1)]))) == {"values": ["0x3f800000"]}
    assert view("AIBZ", bin1(16, variant("void"))) == {"size": 16, "types": ["void"]}


def test_a_root_that_does_not_fit_keeps_its_outline(view):
    shown = view("ATMD", bin1(16, variant("void")))
    assert (shown["size"], shown["types"]) == (16, ["void"])
    assert "no known layout fits" in shown["error"]


def test_a_crowd_map_is_left_to_the_type_file(view):
    data = {"a.json": type_file(3, {}, {"SCrowdMapData": (4, [("m_nVersion", "uint32", 0)])})}
    assert view("CRMD", bin1(4, u32(9))) == {"size": 4, "types": []}
    assert view("CRMD", bin1(4, u32(9)), data=data) == {"size": 4, "types": [], "m_nVersion": 9}


def test_the_arrays_of_ores(view, mount):
    [activity] = view("ORES", types.activities())["Activities"]
    assert activity["objectives"][0]["opportunities"][0]["activityId"] == "poison"
    assert activity["exits"]["exits"] == ["door"]
    for count, fields in (3, 5), (3, 4):
        assert [*map(len, view("ORES", types.environments(count, fields))["Environments"])] == [
            fields
        ] * count
    older = mount({
        f"{1:016}.ORES": types.environments(5, 4), "packagedefinition.txt": DEFINITIONS[2].encode()
    })
    assert len(read_json(older / f"{1:016}.ORES.json")["Environments"]) == 5


def test_environments_that_fit_every_game_are_marked_as_a_guess(view, mount):
    for count, fields, is_guessed in (5, 4, True), (4, 5, True), (3, 4, False), (3, 5, False):
        assert ("$guessed" in view("ORES", types.environments(count, fields))) == is_guessed
    known = mount({
        f"{1:016}.ORES": types.environments(4, 5), "packagedefinition.txt": DEFINITIONS[3].encode()
    })
    assert list(read_json(known / f"{1:016}.ORES.json")) == ["Environments"]


def test_sound_definitions(view):
    content = types.sdef({0: -1, 1: 0, 7: 1})
    data = {"a.json": type_file(3, {"EActorSoundDefs": (4, {"_NoSound": 0, "Dth": 1})})}
    assert view("SDEF", content, [4]) == {"0": None, "1": f"{4:016}", "7": {"$reference": 1}}
    assert list(view("SDEF", content, [4], data)) == ["_NoSound", "Dth", "7"]
