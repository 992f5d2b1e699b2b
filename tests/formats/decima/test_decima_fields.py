"""Decoding with type databases, and what follows from it: titles, dialogue, clean diffs."""

import gzip
import json
import random
import struct

import pytest
from builders.decima import container, cores, horizon, killzone
from builders.decima.cores import Object
from builders.decima.databases import Database, define, define_framed
from builders.decima.encoder import NUMBERS, encode_core
from builders.decima.killzone import uuid
from support import names, read_json, shell, write_files

GENERATIONS = ["1.73", "2.12", "frames"]
ENUMS = {"ESmall": (1, {"Off": 0, "Last": -1}), "EUseFlags": (2, {"A": 1, "Both": 3, "B": 2})}
EVERYTHING = " ".join(f"Of{type}:{type}" for type in [*NUMBERS, "uint128", "String", "WString"])
EVERYTHING += " Small:ESmall Use:EUseFlags Next:Ref<Thing> Grid:Array<Array<int16>> Pose:Pose"
EVERYTHING += " Bytes:Array<uint8> A.Twice:int@0 B.Twice:int@0 B.Twice:int@0 Map:HashSet<int>"


def database_of(version, classes, enums=None, tails=()):
    if version != "frames":
        return define(classes, enums, tails=tails)
    framed = {f"{name}:RTTIRefObject" * (name == "Thing") or name: v for name, v in classes.items()}
    return define_framed(framed, enums, tails)


def mount_core(mount, content, database, *options):
    return mount({"a.core": content}, *options, data={"t.json": database.text()}) / "a.core"


def shown_in(core, objects):
    pairs = zip(objects, cores.keys(objects))
    return [read_json(core / "groups" / item.type / f"{key}.json") for item, key in pairs]


def things(count):
    return [Object("Thing", uuid=uuid(number + 1)) for number in range(count)]


@pytest.mark.parametrize("version", GENERATIONS + ["2.07", "2.19"])
def test_every_kind_of_value(mount, version):
    database = database_of(version, {"Thing": EVERYTHING, "Pose": ""}, ENUMS, ["Pose"])
    objects = things(40)
    values = [{"Small": 7, "Use": ["B", 8], "Bytes": bytes(range(65)), "Ofuint64": 2**64 - 1}]
    content, expected = encode_core(database, version, objects, values + [{}] * 39)
    core = mount_core(mount, content, database, "verify")
    shown = shown_in(core, objects)
    assert shown == expected and [list(o["fields"]) for o in shown] == [
        list(o["fields"]) for o in expected
    ]
    assert {"A.Twice", "B.Twice", "B.Twice~2"} < set(shown[0]["fields"])
    assert read_json(core / "info.json")["type_database"] == "t.json"


@pytest.mark.parametrize("version", GENERATIONS)
def test_one_changed_value_is_one_changed_line(mount, version):
    database = database_of(version, {"Thing": "Level:int Note:String Next:Ref<Thing>"})
    files = {}
    for name, note in (("old", "plain"), ("new", "")):
        values = [{"Level": 1, "Note": "plain", "Next": None}] * 3 + [{"Note": note}]
        values[3] |= {"Level": 2, "Next": 0}
        content = encode_core(database, version, things(4), values)[0]
        files[f"{name}/a.core"] = container.wrap(content) if version == "2.12" else content
    mounted = mount(files, "views=json", data={"t.json": database.text()})
    lines = shell('diff -r "$1/old" "$1/new"', mounted.path, check=False).splitlines()
    assert [line for line in lines if line[0] in "<>"] == [
        '<     "Note": "plain",',
        '>     "Note": "",',
    ]


@pytest.mark.parametrize("version", GENERATIONS)
def test_inserting_and_reordering_change_no_other_object(mount, version):
    database = database_of(version, {"Thing": "Name:String Next:Ref<Thing>"})
    files = {}
    for name, numbers in (("old", [1, 2, 3]), ("new", [3, 9, 1, 2])):
        objects = [Object("Thing", uuid=uuid(number)) for number in numbers]
        values = [{"Name": f"n{number}", "Next": uuid(number % 3 + 1)} for number in numbers]
        words = [f"n{number}" for number in numbers]
        files[f"{name}/a.core"] = encode_core(database, version, objects, values, words=words)[0]
    mounted = mount(files, "views=json", data={"t.json": database.text()})
    output = shell('cd "$1"; diff -r {old,new}/a.core/groups/Thing', mounted.path, check=False)
    assert output == f"Only in new/a.core/groups/Thing: {cores.spell(uuid(9))}.json\n"


@pytest.mark.parametrize("version", ["1.73", "2.12"])
def test_unsized_objects_are_located_by_decoding(mount, version):
    draw = random.Random(3)
    objects = [
        draw.choice((Object("Placed", unsized=True), Object("Weapon", uuid=draw.randbytes(16))))
        for _ in range(300)
    ]
    content, expected = encode_core(killzone.TYPES, version, objects)
    core = mount_core(mount, content, killzone.TYPES)
    assert shown_in(core, objects) == expected
    assert names(core) == ["groups", "info.json", "strings"]


@pytest.mark.parametrize("game, uuid_offset", [("hzd", 12), ("ds", 8)])
def test_the_arrays_of_meshes(mount, game, uuid_offset):
    kinds = ["VertexArrayResource", "IndexArrayResource", "DataBufferResource"]
    classes = {f"{kind}:RTTIRefObject": "" for kind in kinds}
    database = define_framed(classes, tails=kinds, uuid_offset=uuid_offset)
    objects = [Object(kind, uuid=uuid(number + 1)) for number, kind in enumerate(kinds * 20)]
    content, expected = encode_core(database, "frames", objects, game=game)
    files = {"a.core": content, "a/b": b"01234stream..", "a/b.core.stream": b"01234stream.."}
    core = mount(files, data={"t.json": database.text()}) / "a.core"
    assert shown_in(core, objects) == expected
    streams = {path.stem: path.read_bytes() for path in core.glob("groups/*/*.stream")}
    assert streams == {o["id"]: b"stream" for o in expected if "stream" in o["extra"]} != {}


def test_an_unknown_tail_leaves_only_what_it_hides_unsplit(mount):
    kinds = ["Placed", "Weapon", "Mystery", "Weapon", "Mystery", "Weapon"]
    objects = [Object(kind, unsized=kind != "Weapon") for kind in kinds]
    values = [{"extra": b"???"} if kind == "Mystery" else {} for kind in kinds]
    core = mount_core(
        mount, encode_core(killzone.TYPES, "2.12", objects, values)[0], killzone.TYPES
    )
    assert ["fields" in shown for shown in shown_in(core, objects)] == [1, 1, 0, 0, 0, 1]
    assert (core / "unsplit.bin").read_bytes() == b"".join(o.payload for o in objects[2:5])


def test_lengths_that_do_not_add_up_are_not_served(mount):
    database = define({"Placed": "A:int", "Thing": "B:int16"})
    objects = [Object("Thing", b"ok"), Object("Placed", b"12345", unsized=True)]
    objects += [Object("Placed", b"6789", unsized=True), Object("Thing", b"ok")]
    core = mount_core(mount, cores.rttibin("2.12", objects), database)
    assert [path.read_bytes() for path in core.glob("groups/*/*.bin")] == [b"ok", b"ok"]
    assert (core / "unsplit.bin").read_bytes() == b"123456789"


def test_inline_strings_are_collected(mount):
    database = define({"Thing": "Name:String Label:WString"})
    values = [
        {"Name": "b", "Label": "wide"},
        {"Name": "a", "Label": ""},
        {"Name": "b", "Label": ""},
    ]
    core = mount_core(mount, encode_core(database, "2.12", things(3), values)[0], database)
    assert read_json(core / "strings/String.json") == ["b", "a"]
    assert (core / "strings/WString.txt").read_text() == "wide\n"
    assert "collected" in read_json(core / "info.json")["strings"]


@pytest.mark.parametrize(
    "payload, words",
    [
        (
            struct.pack("<2I", 1, 2**31),
            "field Parts, offset 8 of the payload: 2147483648 elements",
        ),
        (struct.pack("<3I", 1, 1, 5) + b"\x09", "field Parts[0].Next, offset 13 of the payload"),
        (struct.pack("<2I", 1, 0) + b"..", "offset 8 of the payload: 2 bytes are left over"),
        (struct.pack("<2I", 1, 1) + struct.pack("<IxII", 0, 0, 1) * 99, "nested past the limit"),
    ],
)
def test_an_object_that_does_not_decode_keeps_its_bytes(mount, payload, words):
    database = define(
        {"Thing": "A:int Parts:Array<Part>", "Part": "B:int Next:Ref<Part> In:Array<Part>"}
    )
    objects = [Object("Thing", payload), Object("Thing", bytes(8))]
    core = mount_core(mount, cores.rttibin("2.12", objects), database)
    bad, good = shown_in(core, objects)
    assert words in bad["error"] and bad["size"] == len(payload) and "fields" not in bad
    assert good["fields"] == {"A": 0, "Parts": []}
    assert (core / "groups/Thing/000000.bin").read_bytes() == payload


def test_classes_that_multiply_without_bytes_are_bounded(mount):
    classes = {f"C{i}": f"A:C{i + 1} B:C{i + 1}" for i in range(50)} | {"C50": ""}
    core = mount_core(mount, cores.rttibin("2.12", [Object("C0", b"x")]), define(classes))
    assert "far more values than bytes" in read_json(core / "groups/C0/000000.json")["error"]


def test_the_database_is_picked_for_each_file_by_content(mount):
    games = {"one.json": define({"Thing": "A:int"}), "two.json.gz": define({"Thing": "B:int16"})}
    data = {
        "one.json": games["one.json"].text(),
        "two.json.gz": gzip.compress(games["two.json.gz"].text()),
    }
    files = {f"{name}.core": encode_core(d, "2.12", things(2))[0] for name, d in games.items()}
    files["neither.core"] = cores.rttibin("2.12", [Object("Thing", b"odd")])
    mounted = mount(files, data=data)
    assert mounted.stats()["data"]["bytes"] == 0
    for name in games:
        assert read_json(mounted / f"{name}.core/info.json")["type_database"] == name
    info = read_json(mounted / "neither.core/info.json")
    assert info["type_database"] is None and "-o data=" in info["type_database_note"]
    assert mounted.stats()["data"]["bytes"] > 0


@pytest.mark.parametrize(
    "broken",
    [
        killzone.TYPES.text()[:-20],
        gzip.compress(killzone.TYPES.text())[:-20],
        b"not JSON at all",
        killzone.TYPES.text().replace(b'"offset":8', b'"offset":"8"'),
        define({"A:B": "", "B:A": ""}).text(),
        b'{"A": {"kind": "class", "attrs": [{"name": "NoType"}]}}',
    ],
)
def test_a_malformed_database_is_named_and_harms_nothing(mount, broken):
    data = {"broken.json": broken, "good.json": killzone.TYPES.text(), "notes.txt": b"hello"}
    mounted = mount({"a.core": killzone.level("2.12")}, data=data)
    info = read_json(mounted / "a.core/info.json")
    assert info["type_database"] == "good.json"
    assert [fault["file"] for fault in info["type_database_errors"]] == ["broken.json"]
    assert "broken.json: " in mounted.log()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_default_data_folder_and_files_saved_by_windows(mount, tmp_path, encoding):
    text = json.dumps(killzone.TYPES.definitions, indent=1).replace("\n", "\r\n")
    write_files(tmp_path / "data-home/corefs", {"deeper/types": text.encode(encoding)})
    core = mount({"a.core": killzone.level("1.73")}) / "a.core"
    assert read_json(core / "info.json")["type_database"] == "types"


def test_composites_may_be_defined_by_name(mount):
    database = Database(
        {
            "Thing": {
                "kind": "compound",
                "bases": [{"type": "Base", "offset": 0}],
                "attrs": [
                    {"name": "All", "type": "Array_Ref_Thing", "offset": 8, "flags": 0},
                    {"name": "Saved", "type": "int", "offset": 12, "flags": 2},
                ],
            },
            "Base": {
                "kind": "compound",
                "attrs": [{"name": "Path", "type": "Filename", "offset": 0, "flags": 0}],
            },
            "Filename": {"kind": "atom", "size": 4, "base_type": "String"},
            "Array_Ref_Thing": {"kind": "container", "type": "Array", "item_type": "Ref_Thing"},
            "Ref_Thing": {"kind": "pointer", "type": "Ref", "item_type": "Thing"},
        }
    )
    objects = things(9)
    content, expected = encode_core(database, "1.73", objects)
    assert shown_in(mount_core(mount, content, database), objects) == expected


LINES = [
    ("z_first", "ann", {"English": "Who\tgoes?", "German": "Wer da?"}),
    ("a_second", "bob", {"English": "A friend."}),
    ("m_third", "ann", {"English": "Pass."}),
]


def test_dialogue_is_in_scene_order_with_speakers_from_the_base_game(mount, tmp_path):
    base = write_files(
        tmp_path / "game", {"voices/ann.core": horizon.voice("ann", {"English": "Ann"})}
    )
    files = {"mod/scenes/gate.core": horizon.scene("gate", LINES)}
    data = {"t.json": horizon.TYPES.text()}
    folder = mount(files, f"base={base}", data=data) / "mod/scenes/gate.core/dialogue"
    keys = [cores.spell(horizon.uuid(name + " text")) for name, *_ in LINES]
    assert names(folder) == ["English.tsv", "German.tsv"]
    assert (folder / "English.tsv").read_text().splitlines() == [
        f"gate\tz_first\tAnn\t{keys[0]}\tWho\\tgoes?",
        f"gate\ta_second\tbob\t{keys[1]}\tA friend.",
        f"gate\tm_third\tAnn\t{keys[2]}\tPass.",
    ]
    assert (
        "\tann\t"
        in (mount(files, data=data) / "mod/scenes/gate.core/dialogue/German.tsv").read_text()
    )


def test_dialogue_without_names_goes_by_keys(mount):
    """As in Death Stranding."""
    database = define_framed(
        {
            "SentenceResource:RTTIRefObject": "",
            "SentenceGroupResource:RTTIRefObject": "Sentences:Array<Ref<SentenceResource>>",
        }
    )
    objects = [Object("SentenceResource", uuid=uuid(number)) for number in (1, 2, 3)]
    objects += [Object("SentenceGroupResource", uuid=uuid(4))]
    content = encode_core(database, "frames", objects, [{}] * 3 + [{"Sentences": [2, 0]}])[0]
    lines = (mount_core(mount, content, database) / "dialogue/English.tsv").read_text().splitlines()
    first, second, third, group = cores.keys(objects)
    assert [line.split("\t")[:2] for line in lines] == [
        [group, third],
        [group, first],
        ["", second],
    ]


def test_titles(mount):
    long_name = "é/" * 200
    content = horizon.scene("gate", LINES[:1]) + horizon.core(
        ("Machine", "m", {"Name": long_name}), horizon.text("orphan", {})
    )
    core = mount_core(mount, content, horizon.TYPES, "names=title")
    owned, orphan, machine = (cores.spell(horizon.uuid(n)) for n in ("z_first text", "orphan", "m"))
    found = {path.name for path in core.glob("groups/*/*.json")}
    assert {f"z_first.{owned}.json", f"a.{orphan}.json"} < found
    assert any(name.startswith("é%2Fé") and name.endswith(f".{machine}.json") for name in found)
    assert read_json(core / f".by-id/{machine}.json")["fields"]["Name"] == long_name


def test_grep_for_an_id_finds_every_user(mount):
    database = define({"Thing": "Next:Ref<Thing>"})
    near = encode_core(database, "1.73", things(3), [{"Next": 1}, {"Next": None}, {"Next": None}])[
        0
    ]
    far = encode_core(database, "1.73", [Object("Thing")], [{"Next": (uuid(2), "", 2)}])[0]
    mounted = mount({"near.core": near, "far.core": far}, data={"t.json": database.text()})
    found = shell('cd "$1"; grep -rl "ref.*$2" . | sort', mounted.path, cores.spell(uuid(2)))
    assert found.split() == [
        "./far.core/groups/Thing/000000.json",
        f"./near.core/groups/Thing/{cores.spell(uuid(1))}.json",
    ]
