"""Real entities, materials, models and banks against the corpus's expected values."""

import hashlib
import json
import struct

import pytest
from support import names, read_json
from support.expected import assert_same

ADDITIONS = {
    "$murmur3", "size", "types", "no_names", "portal",
    "body_part", "up_mode", "look_axis", "up_axis", "look_flip", "up_flip",
}


@pytest.fixture
def more(corpus):
    return corpus / "glacier-more"


@pytest.fixture
def files(mount, more):
    return mount(more / "files", data=more / "files/types")


def with_rounded_angles(value):
    """The expected angles were computed from decimals, so their last digit may differ."""
    if isinstance(value.get("rotation"), dict):
        return value | {"rotation": {axis: round(a, 3) for axis, a in value["rotation"].items()}}
    return value


def as_expected(value):
    """Expected values have only the name of an enum, the size of an array and a bare index."""
    if isinstance(value, list):
        return [as_expected(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "$reference" in value:
        return value["$reference"]
    if "$name" in value:
        return {"$type": value["$type"], "$val": value["$name"]}
    return with_rounded_angles({key: as_expected(item) for key, item in value.items()})


@pytest.mark.parametrize(
    "pattern, count",
    [
        ("TEMP", 8), ("TEMP.entity", 8), ("MATI", 11), ("MATT", 4), ("MATB", 4), ("MATE", 3),
        ("PRIM", 15), ("BORG", 4), ("NAVP", 3), ("AIRG", 1), ("ALOC", 6), ("SDEF", 3),
        ("ATMD", 6), ("MJBA", 4), ("MRTN", 2), ("WBNK", 1), ("BNK", 4),
    ],
)
def test_views_have_the_expected_values(files, more, pattern, count):
    ending = f".{pattern}.json".lower()
    paths = [path for path in (more / "expected").rglob("*") if path.name.lower().endswith(ending)]
    assert len(paths) == count
    for path in paths:
        found = read_json(files / path.relative_to(more / "expected"))
        expected = json.loads(path.read_text(), object_hook=with_rounded_angles)
        assert_same(as_expected(found), expected, ADDITIONS, path.name)
    assert files.faults() == ""


def without_paths(value):
    """QuickEntity writes doubles, and paths where its own list has them."""
    if isinstance(value, dict):
        return {key: without_paths(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_paths(item) for item in value]
    if isinstance(value, str) and value.startswith("["):
        return "00" + hashlib.md5(value.lower().encode()).hexdigest()[2:16].upper()
    return value


def test_an_entity_is_what_quickentity_published(files, more):
    published = (more / "files/peer/prop_key_et_negroni_runtime.entity.json").read_text()
    found = read_json(files / "loose/00C35A9324D8D28C.TEMP.entity.json")
    assert_same(found, without_paths(json.loads(published)))


def test_a_type_of_only_references(files):
    meta = read_json(files / "loose/0025CC785D7DE57F.ERES.meta.json")
    assert read_json(files / "loose/0025CC785D7DE57F.ERES.json") == {
        "references": [reference["hash"] for reference in meta["hash_reference_data"]]
    }


def test_the_sounds_of_banks_are_whole(files):
    for bank in "v113/SoundBank.bnk", "v135/3291379323.bnk":
        media = read_json(files / f"wwise/{bank}.json")["media"]
        assert names(files / f"wwise/{bank}.sounds") == sorted(
            f"{id}.{extension}" for id in media for extension in ("wav", "wem")
        )
        for id, size in media.items():
            sound = (files / f"wwise/{bank}.sounds/{id}.wem").read_bytes()
            assert (len(sound), sound[:8]) == (size, b"RIFF" + struct.pack("<I", size - 8))


def test_a_cube(mount, corpus):
    case = corpus.parent / "cases/field/cube"
    if not case.is_dir():
        pytest.skip("the real cube is not beside the corpus")
    mounted = mount(case)
    assert read_json(mounted / "00F9011918062375.TEXT.json")["cube"] is True
    dds, png = ((mounted / f"00F9011918062375.TEXT.{end}").read_bytes() for end in ("dds", "png"))
    assert hashlib.sha256(dds[-262224:]).hexdigest() == (
        "2b956da12fe9604f846620e5feeab7877162175f679e98538d4e13cd290004ca"
    )
    assert png[16:24] == struct.pack(">2I", 256, 256)
