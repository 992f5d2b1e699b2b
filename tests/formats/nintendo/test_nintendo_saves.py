"""The views of saves and blueprints."""

import pytest
from builders.nintendo import saves as build

NAMES = "a\nab\nabc\nabcd\nHello, world!\n"


def test_a_save(body):
    assert body("a.sav", build.sav(build.FLAGS), {"flags.txt": NAMES.encode()})["flags"] == {
        "Bool": {"a": True, "Hello, world!": False}, "BoolArray": {"a": [True, *[False] * 7, True]},
        "Int": {"ab": -1}, "Float": {"a": 0.5}, "Enum": {"abc": "abcd"},
        "EnumArray": {"a": ["ab", "0x00000005"]}, "Vector3Array": {"a": [[1, 2, 3]]},
        "String16": {"a": "sixteen letters!"}, "BinaryArray": {"a": ["0102"]}, "Int64": {"a": "-1"},
        "WString16": {"a": "馬"}, "Bool64bitKey": {"a": ["0x00000000000000ff"]}}


def test_without_a_list_flags_go_by_their_hashes(body):
    view = body("a.sav", build.sav({6: {"a": build.HASHES["ab"]}}))
    assert "-o data=" in view["no_names"]
    assert view["flags"] == {"Enum": {"0x3c2569b2": "0x9bbfd75f"}}


@pytest.mark.parametrize("other_list", ["a.txt", "z.txt"])
def test_the_list_that_fits_best_wins_a_shared_hash(body, monkeypatch, other_list):
    monkeypatch.setitem(build.HASHES, "Flag11209", 0xB16682F0)
    lists = {"m.txt": b"Flag11209\nab\n", other_list: b"Flag23781\n"}
    view = body("a.sav", build.sav({0: {"Flag11209": 1, "ab": 1}}), lists)
    assert list(view["flags"]["Bool"]) == ["Flag11209", "ab"]


def test_a_long_list_that_fits_one_hash_of_many_is_taken_for_chance(body):
    save = build.sav({0: dict.fromkeys(["a", *range(1, 2000)], 1)})
    others = "".join(f"Other{number}\n" for number in range(30_000))
    assert "a" in body("a.sav", save, {"list.txt": b"a\n"})["flags"]["Bool"]
    assert "no_names" in body("a.sav", save, {"list.txt": f"a\n{others}".encode()})


def test_a_bad_flag_or_type_costs_only_itself(body):
    flags = body("a.sav", build.sav({7: {"a": 99999}, 33: {"a": 0}, 2: {"a": 4}}))["flags"]
    assert flags["EnumArray"]["0x3c2569b2"]["error"].startswith("offset 99999: ")
    assert "no known type" in flags["Unknown"]["error"]
    assert flags["Int"] == {"0x3c2569b2": 4}


def test_a_blueprint_by_itself_behind_a_header_and_in_a_save(views):
    stored = build.cai(["Fan", "Wing"], [(0, 1)])
    save = build.sav({18: {"a": build.packed("I", len(stored)) + stored}})
    alone, wrapped, saved = views({"a.cai": stored, "a.totkab": b"TOTKAutoBuilder1..." + stored,
                                   "a.sav": save})
    assert alone == wrapped["blueprint"] == saved["flags"]["Binary"]["0x3c2569b2"]
    assert alone["parts"][1] == {"actor": "Wing", "transform": build.MATRIX,
                                 "second_transform": [[0] * 4] * 3, "unknown": [0] * 14}
    assert alone["bonds"] == [[0, 1]] and alone["bounds"] == {"min": [-1, -2, -3], "max": [1, 2, 3]}
