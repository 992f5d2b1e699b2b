"""Cores whose sizes are wrong, and cores that ask for far more work than their size warrants."""

import struct

import pytest
from builders.decima import cores, horizon
from builders.decima.cores import Object, Run
from builders.decima.databases import define
from support import read_json

TYPES = {"t.json": define({"Word": "Text:String", "Number": "A:int", "Placed": "B:int"}).text()}


def word(text):
    return Object("Word", struct.pack("<2I", 1, len(text)) + text)


def number(value):
    return Object("Number", struct.pack("<i", value))


def placed():
    return Object("Placed", b"here", unsized=True)


def served(core, objects):
    """For each object, whether it has a .bin. That must hold its own bytes."""
    paths = [core / "groups" / o.type / f"{k}.bin" for o, k in zip(objects, cores.keys(objects))]
    assert all(p.read_bytes() == o.payload for o, p in zip(objects, paths) if p.exists())
    return [path.exists() for path in paths]


@pytest.mark.parametrize("change", [-1, 1])
@pytest.mark.parametrize(
    "objects, expected",
    [
        ([word(b"a"), word(b"wrong"), number(1), number(2)], [1, 0, 0, 0]),
        ([word(b"a"), word(b"wrong"), number(1), placed(), word(b"b")], [1, 0, 0, 0, 1]),
        ([word(b"a"), placed(), number(1), word(b"wrong"), word(b"b")], [1, 0, 0, 0, 0]),
    ],
    ids=["all sized", "before the unsized", "after the unsized"],
)
def test_a_wrong_size_moves_no_object(mount, objects, expected, change):
    size = len(word(b"wrong").payload)
    true, false = (bytes(16) + struct.pack("<I", value) for value in (size, size + change))
    content = cores.rttibin("2.12", objects).replace(true, false)
    core = mount({"a.core": content}, data=TYPES) / "a.core"
    assert served(core, objects) == expected
    assert "cannot be located" in (core / "ERROR.txt").read_text()


def test_a_cut_file_moves_no_object_that_counts_from_its_end(mount):
    objects = [word(b"a"), placed(), number(1), word(b"cut")]
    core = mount({"a.core": cores.rttibin("2.12", objects)[:-2]}, data=TYPES) / "a.core"
    assert served(core, objects) == [1, 0, 0, 0]


@pytest.mark.parametrize("unknown_count", [1, 2])
def test_a_misread_length_is_noticed_although_the_walk_cannot_reach_the_end(mount, unknown_count):
    """The database is of another build, in which the unsized class had fewer fields."""
    types = define({"Word": "Text:String", "Placed": "B:int", "Mystery": ""}, tails=["Mystery"])
    objects = [word(b"a"), Object("Placed", b"here and more", unsized=True), word(b"moved")]
    objects += [Object("Mystery", b"?" * 20, unsized=True)] * unknown_count + [word(b"b")]
    core = mount({"a.core": cores.rttibin("2.12", objects)}, data={"t.json": types.text()})
    assert served(core / "a.core", objects) == [1, 0, 0] + [0] * unknown_count + [1]


@pytest.mark.parametrize("size", [16, 48])
def test_a_wrong_size_in_a_described_core_moves_no_object(mount, size):
    runs = [[Object(type, bytes([n]) * 32) for n in (1, 2, 3)] for type in "ABC"]
    content = cores.described([Run(objects) for objects in runs])
    content = content.replace(struct.pack(">2I", 32, 104), struct.pack(">2I", size, 104))
    assert served(mount({"a.core": content}) / "a.core", sum(runs, [])) == [1] * 3 + [0] * 6


def test_decoding_in_vain_is_bounded(mount):
    """Each decodes up to the end of the file, fails, and could be found by resynchronising."""
    payload = b"\0" + cores.varint(2**17, ">")
    runaway = Object("LevelAssetInfo", payload, unsized=True, allocations=1)
    objects = [runaway] * 3000 + [Object("Filler", bytes(2**17), allocations=1)]
    content = cores.rttibin("1.58", objects, {"String": [""] * 256})
    core = mount({"a.core": content}) / "a.core"
    assert "3001 objects cannot be located" in (core / "ERROR.txt").read_text()


def test_one_long_name_is_not_copied_for_every_object(mount):
    objects = [Object("Mesh", b"\0\1") for _ in range(2000)]
    mounted = mount({"a.core": cores.rttibin("1.58", objects, {"String": ["é" * 2**18]})})
    titles = {o["title"] for o in read_json(mounted / "a.core/groups/Mesh.json")["objects"]}
    assert titles == {"é" * 256}


def test_attribute_names_are_limited(mount):
    run = Run([Object("Mesh", bytes(16))], [("x" * 60000, "INT ", 0, 4, 0)] * 2048)
    core = mount({"a.core": cores.described([run])}) / "a.core"
    assert "an attribute's name" in (core / "ERROR.txt").read_text()


@pytest.mark.plain
def test_a_core_that_goes_by_many_paths_is_not_held_for_each(mount):
    sentences = [
        ("SentenceResource", f"s{n}", {"Name": "s", "Text": None, "Voice": (bytes(16), path, 2)})
        for n, path in enumerate("/" * slashes + "big" for slashes in range(400))
    ]
    big = cores.frames([(7, bytes(16))] * 50000)
    files = {"a.core": horizon.core(*sentences), "big.core": big}
    mounted = mount(files, data={"t.json": horizon.TYPES.text()})
    assert len((mounted / "a.core/dialogue/English.tsv").read_text().splitlines()) == 400
    assert mounted.memory("VmHWM") < 128 * 2**20
