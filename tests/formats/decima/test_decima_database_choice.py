"""Each core gets its own game's type database, whichever others there are."""

import json

import pytest
from builders.decima import horizon
from builders.decima.cores import Object
from builders.decima.databases import define
from builders.decima.encoder import encode_core
from support import read_json


def ps4_game(*classes):
    """The classes with tails are what tells the games apart."""
    tails = ("Texture", "NavMeshBuilder", *classes)
    return define(dict.fromkeys(tails, "Level:int"), tails=tails)


GAMES = {"shadow_fall": ps4_game(), "until_dawn": ps4_game("HavokClothResource")}
TAILS = {"shadow_fall": bytes(40) + b"\2\0\0\0px", "until_dawn": bytes(48) + bytes(4)}


@pytest.mark.parametrize("game", GAMES)
def test_the_tails_decide_where_the_fields_are_the_same(mount, game):
    core, _ = encode_core(GAMES[game], "2.12", [Object("Texture")], [{"extra": TAILS[game]}])
    data = {f"{name}.json": database.text() for name, database in GAMES.items()}
    info = read_json(mount({"a.core": core}, data=data) / "a.core/info.json")
    assert info["type_database"] == f"{game}.json" and "type_database_also_fits" not in info


def in_killzone_dialect(definition):
    converted = {key: value for key, value in definition.items() if key not in ("type", "members")}
    if definition["type"] != "class":
        return converted | {"kind": definition["type"], "values": definition["members"]}
    fields = []
    for field in definition["members"]:
        fields += [{"category": field.get("category", "")}, field | {"category": None}]
    fields = [{k: v for k, v in field.items() if v is not None} for field in fields]
    return converted | {"kind": "class", "attrs": fields}


def test_a_database_for_horizon_may_be_in_either_dialect(mount):
    source = {"a.core": horizon.voice("ann", {"English": "Ann"})}
    other = {name: in_killzone_dialect(d) for name, d in horizon.TYPES.definitions.items()}
    usual, converted = (
        [read_json(path) for path in sorted(tree.path.glob("a.core/groups/*/*.json"))]
        for tree in (
            mount(source, data={"types.json": horizon.TYPES.text()}),
            mount(source, data={"types.json": json.dumps(other).encode()}),
        )
    )
    assert converted == usual and len(usual) == 2 and all("fields" in shown for shown in usual)
