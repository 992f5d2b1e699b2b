"""Each version's tables, with no type database."""

import random
import re
import struct

import pytest
from builders.decima import container, cores, horizon
from builders.decima.cores import Object, Run
from builders.decima.databases import define
from builders.decima.tails import lua_chunk, text_slots
from support import PROJECT, names, read_json, write_files

ATOM_VERSIONS = ["1.58", "1.73", "2.07"]
INLINE_VERSIONS = ["2.12", "2.19"]


def random_objects(seed, count=60, types=5, step=1):
    draw = random.Random(seed)
    uuids = [cores.NO_UUID, *(draw.randbytes(16) for _ in range(count))]
    return [
        Object(
            f"Class{draw.randrange(types)}",
            draw.randbytes(step * draw.randrange(1, 40)),
            draw.choice(uuids[: draw.choice((2, count))]),
            allocations=draw.randrange(3),
            video_allocations=draw.randrange(2),
        )
        for _ in range(count)
    ]


def payloads(core, objects):
    """What each object's .bin holds, or None; every object must have its JSON."""
    found = []
    for item, key in zip(objects, cores.keys(objects)):
        stem = core / "groups" / item.type / key
        shown = read_json(stem.with_suffix(".json"))
        assert (shown["type"], shown["id"]) == (item.type, key)
        found.append(
            stem.with_suffix(".bin").read_bytes() if stem.with_suffix(".bin").exists() else None
        )
        assert ("cannot be located" in shown.get("error", "")) == (found[-1] is None)
    return found


def assert_round_trip(core, objects, magic):
    assert payloads(core, objects) == [item.payload for item in objects]
    info = read_json(core / "info.json")
    assert (info["format"], info["object_count"]) == (magic, len(objects))
    assert not {"ERROR.txt", "unsplit.bin"} & set(names(core))
    keys = cores.keys(objects)
    for type in {item.type for item in objects}:
        group = read_json(core / f"groups/{type}.json")
        expected = sorted(key for item, key in zip(objects, keys) if item.type == type)
        assert [entry["key"] for entry in group["objects"]] == expected
        assert (group["type"], group["count"]) == (type, len(expected))


def located(mount, version, objects, strings=None):
    core = mount({"a.core": cores.rttibin(version, objects, strings)}) / "a.core"
    found = payloads(core, objects)
    assert all(payload in (None, item.payload) for payload, item in zip(found, objects))
    assert (core / "unsplit.bin").exists() == (core / "ERROR.txt").exists() == (None in found)
    return "".join("-" if payload is None else "x" for payload in found)


def unsized(payload=b"no length", type="Placed", **more):
    return Object(type, payload, unsized=True, **more)


def sized(payload=b"sized", **more):
    return Object(more.pop("type", "Mesh"), payload, **more)


def test_the_worked_example_as_literal_bytes(mount):
    content = (
        b"RTTIBin<1.73>  \x01"
        + bytes(16)
        + b"\x02\x15WeakResourceReference\x06String"
        + b"\x01\x00"
        + b"\x00"
        + bytes(20)
        + b"\x00"
        + b"\x01\x01\x02\x02\x01A\x03\x02Bc"
        + b"\x00"
        + b"\x01\x10\x10\x81\x00\xff\xff\x00"
        + b"\x00\x00\x00\x01"
    )
    core = mount({"a.core": content}) / "a.core"
    assert names(core) == ["groups", "info.json", "strings"]
    assert read_json(core / "strings/String.json") == ["A", "Bc"]
    assert (core / "groups/WeakResourceReference/000000.bin").read_bytes() == b"\0\1"


def test_the_smallest_mercenary_core_has_no_objects(mount):
    core = mount({"a.core": b"RTTIBin<2.07>  \0" + bytes(31)}) / "a.core"
    assert names(core) == ["groups", "info.json"]
    assert read_json(core / "info.json")["object_count"] == 0


@pytest.mark.parametrize("version", ATOM_VERSIONS + INLINE_VERSIONS)
def test_rttibin_round_trips(mount, version):
    objects = random_objects(version)
    content = cores.rttibin(version, objects, {"String": ["a"]})
    mounted = mount({"plain.core": content, "wrapped.core": container.wrap(content, 500)})
    for name in ("plain.core", "wrapped.core"):
        assert_round_trip(mounted / name, objects, f"RTTIBin<{version}>")
        assert (mounted / name / ".raw").read_bytes() == content


@pytest.mark.parametrize("type_count", [256, 257])
def test_type_indices_widen_at_257(mount, type_count):
    objects = [sized(b"%d" % i, type=f"T{i}") for i in range(type_count)]
    assert located(mount, "1.73", objects) == "x" * type_count


@pytest.mark.parametrize("version", ["1.73", "2.07"])
def test_atom_tables_are_string_tables(mount, version):
    strings = ["", "tab\t\\ line\n\0", "y" * 318, "z" * 70000, "日本語"]
    tables = {"String": [*strings, b"caf\xe9"], "WString": ["wide 🎮"], "Filename": []}
    folder = mount({"a.core": cores.rttibin(version, [], tables)}) / "a.core/strings"
    assert read_json(folder / "String.json") == [*strings, "café"]
    assert read_json(folder / "WString.json") == ["wide 🎮"]
    assert read_json(folder / "Filename.json") == []
    lines = (folder / "String.txt").read_text().split("\n")
    assert (lines[1], lines[4:]) == ("tab\\t\\\\ line\\n\\x00", ["日本語", "café", ""])


@pytest.mark.parametrize(
    "pattern, expected",
    [("ssuss", "xxxxx"), ("sususs", "x---xx"), ("uus", "--x"), ("suu", "x--"), ("u", "x")],
)
def test_inline_objects_are_located_from_both_ends(mount, pattern, expected):
    objects = [(unsized if kind == "u" else sized)(b"%d" % i * 5) for i, kind in enumerate(pattern)]
    assert located(mount, "2.12", objects) == expected


def test_unsplit_holds_exactly_the_unlocated_bytes(mount):
    objects = [sized(b"first"), unsized(b"A"), sized(b"B"), unsized(b"C"), sized(b"last")]
    core = mount({"a.core": cores.rttibin("2.12", objects)}) / "a.core"
    assert (core / "unsplit.bin").read_bytes() == b"ABC"
    assert re.match(r"a\.core: offset \d+: 3 of 5 .*-o data=", (core / "ERROR.txt").read_text())


DECOY = cores.allocation_list(1, 2, ">") + b"\0"


@pytest.mark.parametrize(
    "objects, expected",
    [
        ([sized(), unsized()], "xx"),
        ([unsized(), sized(), sized(allocations=2), unsized(), sized()], "xxxxx"),
        ([unsized(), unsized(allocations=1), sized(allocations=1)], "xxx"),
        ([unsized(), sized(type="Texture", video_allocations=1), sized()], "xxx"),
        ([unsized(), sized(allocations=1, video_allocations=1), sized()], "xxx"),
        ([sized(), unsized(b"a" + DECOY + b"b"), sized(allocations=1), sized()], "xxxx"),
        ([sized(), unsized(b"a" + DECOY + b"b"), unsized(allocations=1)], "x--"),
        ([sized(), unsized(), unsized(), sized(allocations=1)], "x---"),
        ([unsized(), sized(allocations=1), unsized(), unsized()], "----"),
    ],
)
def test_resynchronising_needs_one_reading_that_reaches_the_end(mount, objects, expected):
    assert located(mount, "1.73", objects) == expected


def test_killzone_2_shapes(mount):
    reference, far = b"\0\1", b"\2\x20" + b"0" * 32
    node = reference + bytes(64)
    overrides = b"\1" + far + b"\2" + bytes(8) + b"\1" + reference + b"\0\1\1" + bytes(20) + far
    objects = [
        unsized(b"\1\0", "WeakResourceReference"),
        unsized(b"\1\1\2" + bytes(24), "Occluder"),
        unsized(
            node + bytes(12) + b"\0\0" + reference + overrides + bytes(8), "StaticMeshInstance"
        ),
        unsized(b"preamble" + lua_chunk(">"), "GameScript"),
        unsized(reference * 7, "AITerrainManager"),
        sized(b"\1\1 and more"),
        unsized(bytes(4), "AINearestWaypoint"),
    ]
    strings = {"String": ["zero", "Helghan"]}
    end_of_script = len(cores.atom_tables("1.58", objects, strings))
    end_of_script += sum(2 + len(item.payload) for item in objects[:4])
    objects[3].payload += bytes(-end_of_script % 4)
    core = mount({"a.core": cores.rttibin("1.58", objects, strings)}) / "a.core"
    assert_round_trip(core, objects, "RTTIBin<1.58>")
    assert read_json(core / "groups/Mesh/000000.json")["name"] == "Helghan"
    assert "name" not in read_json(core / "groups/WeakResourceReference/000000.json")


@pytest.mark.parametrize("order, platform", [(">", "PSX3"), ("<", "PSX2")])
@pytest.mark.parametrize("version", ["1.79", "1.77"])
def test_described_cores_round_trip(mount, order, platform, version):
    draw = random.Random(platform)
    runs = []
    for number in range(24):
        run = Run(random_objects(number, draw.randrange(1, 6), 1, step=16))
        run.has_uuids, run.has_streams, run.has_trailer = (bool(number & bit) for bit in (1, 2, 4))
        for item in run.objects:
            item.type, item.uuid = (
                f"Class{number % 3}",
                item.uuid if run.has_uuids else cores.NO_UUID,
            )
        runs.append(run)
    core = mount({"a.core": cores.described(runs, ["two\nlines"], order, version)}) / "a.core"
    objects = [item for run in runs for item in run.objects]
    assert_round_trip(core, objects, f"Core<{version}><{platform}>")
    assert read_json(core / "info.json")["byte_order"] == {">": "big", "<": "little"}[order]
    assert read_json(core / "strings/String.json")[0] == "two\nlines"


@pytest.mark.parametrize("order", "<>")
def test_described_attributes_and_streams(mount, order):
    attributes = [
        ("General.Name", "STR ", 0, None, 0),
        ("General.Size", "FVC2", 0, 8, 4),
        ("Physics.Size", "INT ", 0, 4, 12),
        ("General.Next", "CORE", 0x8000, 4, 16),
        ("General.Solid", "BOOL", 0, 1, 20),
        ("General.Parts", "CORE", 0x80000080, 4, 24),
        ("General.Beyond", "UINT", 0, 4, 30),
    ]
    payload = struct.pack(order + "I2fiI?11x", 0, 0.5, 2, -3, 102, True)
    objects = [Object("Crate", payload, stream=(16, 3)), Object("Crate", payload)]
    content = cores.described([Run(objects, attributes, has_streams=True)], ["box"], order)
    core = (
        mount({"Level.core": content, "LEVEL.CoreStream": b"<CoreStreamData>abcdef"}) / "Level.core"
    )
    assert read_json(core / "groups/Crate/000000.json")["fields"] == {
        "Name": "box",
        "General.Size": [0.5, 2],
        "Physics.Size": -3,
        "Next": {"$ref": "000001", "type": "Crate"},
        "Solid": True,
    }
    group = read_json(core / "groups/Crate.json")
    assert group["best_effort"] and group["objects"][0]["title"] == "box"
    assert [(a["name"], a["offset"]) for a in group["attributes"]] == [
        (a[0], a[4]) for a in attributes
    ]
    assert group["attributes"][5]["flags"] == ["array", "struct"]
    assert [path.name for path in (core / "groups/Crate").glob("*.stream")] == ["000000.stream"]
    assert (core / "groups/Crate/000000.stream").read_bytes() == b"abc"


def test_a_mod_has_the_companion_at_its_own_path_in_base(mount, tmp_path):
    content = cores.described([Run([Object("Crate", b"", stream=(0, 3))], [], has_streams=True)])
    game = {"a/x.corestream": b"old", "a/y.corestream": b"old", "z.corestream": b"top"}
    mod = {f"a/{name}.core": content for name in "xyz"} | {"a/y.corestream": b"new"}
    tree = mount(mod, f"base={write_files(tmp_path / 'game', game)}")
    streams = sorted(tree.path.glob("a/*.core/groups/Crate/*.stream"))
    assert [path.read_bytes() for path in streams] == [b"old", b"new"]


@pytest.mark.parametrize(
    "magic, content",
    [
        ("RTTIBin<1.12>", b"RTTIBin<1.12>  \0" + bytes(40)),
        ("RTTIBin<2.13>", cores.rttibin("2.12", [sized()]).replace(b"2.12", b"2.13")),
        ("Core<1.80><PSX2>", cores.described([], order="<", version="1.80")),
        ("Core<1.77><PSX2>", cores.described([], order="<", version="1.77") + b"more"),
    ],
)
def test_undocumented_versions_are_not_guessed(mount, magic, content):
    core = mount({"a.core": content}) / "a.core"
    assert names(core) == ["ERROR.txt", "info.json", "unsplit.bin"]
    assert read_json(core / "info.json")["format"] == magic
    assert "undocumented" in (core / "ERROR.txt").read_text()
    assert (core / "unsplit.bin").read_bytes() == content


def test_frames_round_trip_and_name_the_known_classes(mount):
    draw = random.Random(2)
    classes = {
        "SentenceResource": (0xE3BB874B04410B7C, 0),
        "WaveResource": (0x685DC980BBF316E3, 6),
        "WwiseWemResource": (0x4915E84F7E31E2AA, 1),
        "EntityResource": (0xBD1CA9C659B266FD, 2),
        "00000000000000ab": (0xAB, None),
    }
    objects = []
    for type in draw.choices(list(classes), k=50):
        payload, at = draw.randbytes(draw.randrange(22, 99)), classes[type][1]
        objects.append(
            Object(type, payload, cores.NO_UUID if at is None else payload[at : at + 16])
        )
    content = cores.frames((classes[item.type][0], item.payload) for item in objects)
    assert_round_trip(mount({"a.core": content}) / "a.core", objects, "RTTIBinaryVersion 2")


@pytest.mark.parametrize("type_id", [horizon.HORIZON_TEXT, horizon.STRANDING_TEXT])
def test_localised_text_needs_no_database(mount, type_id):
    texts = {
        b"\xff" * 16: {"English": "two\nlines", "Japanese": "はい"},
        b"\1" * 16: {"English": "a"},
    }
    has_notes = type_id == horizon.STRANDING_TEXT
    content = cores.frames((type_id, id + text_slots(t, has_notes)) for id, t in texts.items())
    core = mount({"a.core": content}) / "a.core"
    last, first = map(cores.spell, texts)
    assert names(core / "strings") == [
        "English.json",
        "English.txt",
        "Japanese.json",
        "Japanese.txt",
    ]
    assert list(read_json(core / "strings/English.json").items()) == [
        (first, "a"),
        (last, "two\nlines"),
    ]
    assert (core / "strings/English.txt").read_text() == f"{first}\ta\n{last}\ttwo\\nlines\n"
    assert read_json(core / f".by-id/{last}.json")["extra"]["text"]["Japanese"] == "はい"


def test_a_frame_with_a_wrong_size_is_not_served(mount):
    good = cores.frames([(0xE3BB874B04410B7C, b"\1" * 40)])
    bad = cores.frames([(0xE3BB874B04410B7C, b"\xee" * 40)]).replace(b"\x28\0\0\0", b"\x18\0\0\0")
    mounted = mount({"wrong.core": good + bad, "cut.core": good + good[:30]})
    for name, rest in (("wrong.core", bad), ("cut.core", good[:30])):
        assert [path.read_bytes() for path in (mounted / name).glob("groups/*/*.bin")] == [
            b"\1" * 40
        ]
        assert (mounted / name / "unsplit.bin").read_bytes() == rest


def test_what_is_no_core_says_so(mount):
    content = (PROJECT / "Makefile").read_bytes()
    core = mount({"a.core": content}) / "a.core"
    assert names(core) == ["ERROR.txt", "unsplit.bin"]
    assert (core / "unsplit.bin").read_bytes() == content


@pytest.mark.parametrize("spelled", [b"not-a-hash", b"", b"z" * 32])
def test_an_external_id_may_be_any_text(mount, spelled):
    reference = b"\2" + bytes([len(spelled)]) + spelled
    objects = [unsized(reference, "RenderEffectInstanceImp1")]
    objects += [unsized(bytes(4), "AINearestWaypoint")]
    source = {
        "two.core": cores.rttibin("1.58", objects, {"String": ["zero"]}),
        "three.core": cores.rttibin("1.73", [Object("Link", reference)]),
    }
    tree = mount(source, data={"types.json": define({"Link": "To:Ref<Link>"}).text()})
    assert_round_trip(tree / "two.core", objects, "RTTIBin<1.58>")
    fields = read_json(tree / "three.core/groups/Link/000000.json")["fields"]
    assert fields == {"To": {"$ref": spelled.decode()}}


@pytest.mark.parametrize("spare", [b"", b"?"])
def test_lighting_setups_of_2_12_count_only_if_they_add_up(mount, spare):
    setup = b"\1" + bytes(4) + b"\1\0\0\0" + b"\0\2\0\0\0"
    objects = [
        unsized(setup + spare, "LightingSetup"),
        unsized(b"\1" + bytes(8), "LightingSetupSet"),
        unsized(bytes(4), "Light"),
    ]
    data = {"types.json": define({"Light": "Range:float"}).text()}
    core = mount({"a.core": cores.rttibin("2.12", objects)}, data=data) / "a.core"
    assert payloads(core, objects) == [None if spare else item.payload for item in objects]


def test_the_packages_of_later_games_are_named(mount):
    core = mount({"package.00.00.core": b"DSAR\3\0\1\0" + bytes(60)}) / "package.00.00.core"
    assert "Horizon Forbidden West" in (core / "ERROR.txt").read_text()
    assert (core / "unsplit.bin").stat().st_size == 68
