"""A TEMP and its TBLU as one entity."""

import math
from dataclasses import replace

import pytest
from builders.glacier.documents import array, crc, f32, record, u32, variant
from builders.glacier.entities import (
    BLUEPRINT, BY_ID, FACTORY, TBLU_ID, TEMP_ID, Entity, SubEntity, link, link_value, number,
    resource_value,
)
from builders.glacier.rpkg import Resource, hash_list, id_of, package
from builders.glacier.types import type_file
from support import names, read_json, write_files

TEMP, TBLU = f"{TEMP_ID:016X}.TEMP", f"{TBLU_ID:016X}.TBLU"
VIEW = f"{TEMP}.entity.json"
A, B, OUTER = f"{0xA:016x}", f"{0xB:016x}", f"{0xEE:016x}"
SCENE = f"{0x5C:016X}"
USUAL = {"factory": f"{FACTORY:016X}", "blueprint": f"{BLUEPRINT:016X}"}
SIMPLE = Entity([SubEntity(0xA, "Lamp")])


def integer(value, **more):
    return {"type": "int32", "value": value, **more}


@pytest.fixture
def joined(mount):
    def read(entity, data=None):
        data = {"names.txt": b"a\nb\nc\n", **(data or {})}
        return read_json(mount(entity.loose(), data=data) / VIEW)

    return read


@pytest.fixture
def values(joined):
    def read(*variants, data=None, **options):
        listed = {str(number): value for number, value in enumerate(variants)}
        entity = Entity([SubEntity(0xA, "A", values=listed), SubEntity(0xB, "B")], **options)
        return [
            item["value"] for item in joined(entity, data)["entities"][A]["properties"].values()
        ]

    return read


def test_every_key(joined):
    outer = link(BY_ID, 0xEE, 0)
    lamp = SubEntity(
        0xA, "Lamp", 1, {"a": number(1), "unlisted": number(2)}, {"a": number(3)},
        [(256, "a", number(4), False), (9, "b", number(5), True), (256, "c", number(6), True)],
        editor_only=True,
    )
    room = SubEntity(
        0xB, "Room", aliases=[("a", 0, "Power"), ("c", 1, "Other"), ("b", 0, "Power")],
        exposed={"One": [link(0)], "Two": [link(1), outer]}, interfaces={"ILight": 0},
        subsets={"Lights": [0]},
    )
    entity = Entity(
        [lamp, room], root=1, references=[(0x71, 0x5F), 0x72], scenes=[0x5C],
        overrides=[(outer, "a", number(7)), (link(0), "b", number(8)), (outer, "c", number(9))],
        pins=[(1, "On", 0, "Show"), (0, "Off", 1, "Hide", number(10)), (1, "On", 1, "Show")],
        inputs=[(1, "In", 0, "Go")], outputs=[(0, "Done", 1, "Out")], deletes=[outer],
        pin_overrides=[
            (link(BY_ID, 0xB), "On", outer, "Show"), (outer, "X", link(0), "Y", number(11))
        ],
        pin_deletes=[(link(0), "P", outer, "Q")],
    )
    ref = {"ref": OUTER, "externalScene": SCENE}
    platforms = {"types.json": type_file(3, {"EVirtualPlatformID": (4, {"PC": 256})})}
    assert joined(entity, platforms) == {
        "tempHash": TEMP[:16], "tbluHash": TBLU[:16], "rootEntity": B,
        "entities": {
            A: {
                "parent": B, "name": "Lamp", **USUAL, "editorOnly": True,
                "properties": {
                    "a": integer(1), str(crc("unlisted")): integer(2),
                    "a~2": integer(3, postInit=True),
                },
                "platformSpecificProperties": {
                    "PC": {"a": integer(4), "c": integer(6, postInit=True)},
                    "9": {"b": integer(5, postInit=True)},
                },
                "events": {"Off": {"Hide": [{"ref": B, "value": integer(10)}]}},
                "outputCopying": {"Done": {"Out": [B]}},
                "subsets": {"Lights": [B]},
            },
            B: {
                "parent": None, "name": "Room", **USUAL,
                "events": {"On": {"Show": [A, B, ref]}},
                "inputCopying": {"In": {"Go": [A]}},
                "propertyAliases": {
                    "Power": [{"originalProperty": name, "originalEntity": A} for name in "ab"],
                    "Other": [{"originalProperty": "c", "originalEntity": B}],
                },
                "exposedEntities": {
                    "One": {"isArray": False, "refersTo": [A]},
                    "Two": {"isArray": True, "refersTo": [B, ref]},
                },
                "exposedInterfaces": {"ILight": A},
            },
        },
        "propertyOverrides": [
            {"entities": [ref], "properties": {"a": integer(7), "c": integer(9)}},
            {"entities": [A], "properties": {"b": integer(8)}},
        ],
        "overrideDeletes": [ref],
        "pinConnectionOverrides": [
            {"fromEntity": ref, "fromPin": "X", "toEntity": A, "toPin": "Y", "value": integer(11)}
        ],
        "pinConnectionOverrideDeletes": [
            {"fromEntity": A, "fromPin": "P", "toEntity": ref, "toPin": "Q"}
        ],
        "externalScenes": [SCENE], "subType": "brick", "quickEntityVersion": 3.1,
        "extraFactoryDependencies": [{"resource": f"{71:016}", "flag": "5F"}, f"{72:016}"],
        "extraBlueprintDependencies": [], "comments": [],
    }


@pytest.mark.parametrize("game, count", [(1, 1), (1, 21), (2, 14), (3, 11), (3, 20)])
def test_each_game(joined, game, count):
    """These counts take as many bytes as a whole number of the other layout's sub-entities."""
    entities = [
        SubEntity(0xA + n, "Lamp", values={"a": number(n)}, exposed={"Self": [link(0)]})
        for n in range(count)
    ]
    shown = joined(Entity(entities, game, pins=[(0, "Out", 0, "In")]))["entities"]
    assert [entity["properties"]["a"]["value"] for entity in shown.values()] == list(range(count))
    assert shown[A]["exposedEntities"] == {"Self": {"isArray": False, "refersTo": [A]}}
    assert shown[A]["events"] == {"Out": {"In": [A]}}


def test_forms_of_values(values):
    cases = [
        (link_value(), None),
        (link_value(1, exposed="Hand"), {"ref": B, "externalScene": None, "exposedEntity": "Hand"}),
        (variant("TArray<SEntityTemplateReference>", 24, array(32, [link(1)])), [B]),
        (resource_value(-1), None),
        (resource_value(2), f"{71:016}"),
        (resource_value(9), {"$reference": 9}),
        (variant("ZRuntimeResourceID", 8, u32(0xAB, 2)), "000000AB00000002"),
        (variant("SColorRGB", 12, f32(1, 0.5, 0)), "#ff8000"),
        (variant("SColorRGBA", 16, f32(0, 0, 0.2, 1)), "#000033ff"),
        (variant("SColorRGB", 12, f32(4, 0, 0)), {"r": 4, "g": 0, "b": 0}),
        (variant("ZGuid", 16, bytes(range(16))), "03020100-0504-0706-0809-0a0b0c0d0e0f"),
        (variant("ZRepositoryID", 16, bytes(range(16))), "03020100-0504-0706-0809-0A0B0C0D0E0F"),
        (variant("EMode", 4, u32(2)), 2),
    ]
    assert values(*(case for case, _ in cases), references=[0x71]) == [form for _, form in cases]


def test_a_structure_has_ids_but_plain_colours(values):
    fields = [("who", "SEntityTemplateReference", 0), ("tint", "SColorRGB", 32)]
    data = {"types.json": type_file(3, {"EMode": (4, {"ON": 2})}, {"SSpot": (48, fields)})}
    spot = variant("SSpot", 48, record({0: link(1), 32: f32(1, 0, 0)}))
    assert values(spot, variant("EMode", 4, u32(2)), data=data) == [
        {"who": B, "tint": {"r": 1, "g": 0, "b": 0}}, "ON"
    ]


def matrix(angles, scale):
    """Turns about Z, then Y, then X."""
    a, c, e = (math.cos(math.radians(angle)) for angle in angles)
    b, d, f = (math.sin(math.radians(angle)) for angle in angles)
    rows = [
        (c * e, -c * f, d),
        (a * f + b * e * d, a * e - b * f * d, -b * c),
        (b * f - a * e * d, b * e + a * f * d, a * c),
    ]
    numbers = [value * factor for row in rows for value, factor in zip(row, scale)]
    return variant("SMatrix43", 48, f32(*numbers, 1, 2, 3))


def test_transforms(values):
    cases = [((10, -20, 130), (1, 1, 1)), ((35, 90, 0), (1, 1, 1)), ((0, 45, 0), (-2, 3, 0.5))]
    *shown, flat = values(*(matrix(*case) for case in cases), matrix((0, 0, 0), (1, 1, 0)))
    for transform, (angles, scale) in zip(shown, cases, strict=True):
        assert list(transform.pop("rotation").values()) == pytest.approx(angles, abs=1e-4)
        if scale != (1, 1, 1):
            assert list(transform.pop("scale").values()) == pytest.approx(scale)
        assert transform == {"position": {"x": 1, "y": 2, "z": 3}}
    assert flat["ZAxis"] == {"x": 0, "y": 0, "z": 0}


def test_a_sheared_matrix_keeps_its_plain_form(values):
    [shown] = values(variant("SMatrix43", 48, f32(1, 0, 0, 0.5, 1, 0, 0, 0, 1, 0, 0, 0)))
    assert shown["YAxis"] == {"x": 0.5, "y": 1, "z": 0}


def test_an_override_from_an_exposed_entity_is_no_event(joined):
    shown = joined(replace(SIMPLE, pin_overrides=[(link(0, exposed="Bulb"), "O", link(0), "I")]))
    assert "events" not in shown["entities"][A]
    assert shown["pinConnectionOverrides"] == [{
        "fromEntity": {"ref": A, "externalScene": None, "exposedEntity": "Bulb"},
        "fromPin": "O", "toEntity": A, "toPin": "I",
    }]


def test_the_blueprint_is_found_with_its_references_wherever_it_is(mount, tmp_path):
    factory, blueprint = SIMPLE.temp(), SIMPLE.tblu()
    source = {
        "own/a.rpkg": package([factory, blueprint]),
        **factory.loose("typed/TEMP/"), **blueprint.loose("typed/TBLU/"),
        "near/chunk1.rpkg": package([factory]), "near/chunk0.rpkg": package([blueprint]),
    }
    base = write_files(tmp_path / "game", {"chunk0.rpkg": package([blueprint])})
    mounts = [
        mount(source), mount(source, "merge"), mount(factory.loose(), f"base={base}"),
    ]
    paths = [path for mounted in mounts for path in mounted.path.rglob(TEMP)]
    assert [read_json(path.with_name(VIEW))["entities"] for path in paths] == [
        {A: {"parent": None, "name": "Lamp", **USUAL}}
    ] * 7


def test_it_is_listed_only_on_request_and_has_paths(mount):
    path = "[modules:/zlamp.class].pc_entitytype"
    factory = replace(SIMPLE.temp(), references=[(id_of(path), 0x5F), TBLU_ID])
    data = {"hash_list.txt": hash_list([(Resource(id_of(path), "CPPT"), path)])}
    source = SIMPLE.loose() | factory.loose()
    assert VIEW not in names(mount(source).path)
    mounted = mount(source, "views=resolved", data=data)
    assert [name for name in names(mounted.path) if "entity" in name] == [VIEW]
    lamp = read_json(mounted / VIEW)["entities"][A]
    assert (lamp["factory"], lamp["factoryFlag"]) == (path, "5F")
    assert read_json(mounted / f"{TBLU}.entity.json")["entities"] == {
        A: {"parent": None, "name": "Lamp", "blueprint": USUAL["blueprint"]}
    }


@pytest.mark.parametrize(
    "changes, key, cause",
    [
        ({f"{TEMP}.meta": None}, "$error", "put its .meta"),
        ({TBLU: None}, "$error", f"its TBLU, {TBLU[:16]}: it is not found"),
        ({TBLU: b"other"}, "$error", f"its TBLU, {TBLU[:16]}: it has no BIN1 header"),
        ({TBLU: Entity([SubEntity(1, "")] * 2).tblu().data}, "$error", "2 sub-entities"),
        ({f"{TEMP}.meta": Resource(1, "TEMP", b"", [1]).meta()}, "$error", "is reference 1"),
        ({f"{TBLU}.meta": None}, "error", f"its TBLU, {TBLU[:16]}: its references are not known"),
        ({TBLU: replace(SIMPLE, pins=[(4, "A", 0, "B")]).tblu().data}, "error", "sub-entity 4"),
    ],
    ids=["no meta", "no TBLU", "bad TBLU", "other TBLU", "other meta", "no TBLU meta", "stray pin"],
)
def test_what_is_missing_is_named(mount, changes, key, cause):
    source = {name: data for name, data in (SIMPLE.loose() | changes).items() if data}
    shown = read_json(mount(source) / VIEW)
    assert cause in shown[key]
    assert key == "$error" or shown["entities"][A]["name"] == "Lamp"


def test_a_blueprint_of_the_same_size_but_another_tree(mount):
    entity = Entity([SubEntity(0xA, "A"), SubEntity(0xB, "B", 0)])

    def joined_with(other):
        return read_json(mount(entity.temp().loose() | other.tblu().loose()) / VIEW)

    assert "its root is sub-entity 1" in joined_with(replace(entity, root=1))["$error"]
    shown = joined_with(Entity([SubEntity(0xA, "A"), SubEntity(0xB, "B")]))
    assert "other parents to 1 of 2" in shown["$mismatch"]
    assert shown["entities"][B]["parent"] == A


def test_a_repeated_id_stays_distinct(joined):
    shown = joined(Entity([SubEntity(0xA, "One", 1), SubEntity(0xA, "Two")]))["entities"]
    assert {id: entity["parent"] for id, entity in shown.items()} == {A: f"{A}~2", f"{A}~2": None}
