"""Real cores of Horizon Zero Dawn and Death Stranding, and the seven real type databases."""

import csv
import gzip
import hashlib
import json
import random
import struct

import pytest
from builders.decima import cores
from builders.decima.cores import Object
from builders.decima.databases import Database
from builders.decima.encoder import WORDS, Encoder, Unencodable, encode_core
from support import names, read_json


@pytest.fixture
def horizon(corpus):
    return corpus / "decima-horizon"


def each_core(horizon, mounted):
    for path, facts in json.loads((horizon / "expected.json").read_text())["files"].items():
        yield mounted / path.removeprefix("files/"), (horizon / path).read_bytes(), facts


def keys_in_file_order(content):
    at = 0
    while at < len(content):
        yield cores.spell(content[at + 12 : at + 28])
        at += 12 + struct.unpack_from("<I", content, at + 8)[0]


def digest(texts):
    return hashlib.sha256("".join(text + "\n" for text in texts).encode()).hexdigest()


def test_counts_and_text_with_no_database(horizon, mount):
    for core, content, facts in each_core(horizon, mount(horizon / "files")):
        assert read_json(core / "info.json")["object_count"] == facts["object_count"]
        assert len(list(core.glob("groups/*/*.bin"))) == facts["object_count"]
        if "english_sha256" in facts:
            table = read_json(core / "strings/English.json")
            keys = [key for key in keys_in_file_order(content) if key in table]
            assert digest(table[key] for key in keys) == facts["english_sha256"]
            texts = [read_json(core / f".by-id/{key}.json")["extra"]["text"] for key in keys]
            assert (
                digest(text for slots in texts for text in slots.values())
                == facts["all_text_sha256"]
            )


def assert_field(value, path, expected):
    for step in path.rstrip("#").split("."):
        value = value[int(step) if step.isdigit() else step]
    if path.endswith("#"):
        value = value["$size"] if isinstance(value, dict) else len(value)
    elif isinstance(expected, float):
        [value] = struct.unpack("f", struct.pack("f", value))
    elif isinstance(expected, dict):
        assert value.get("file") == (expected["path"] + ".core" if "path" in expected else None)
        value, expected = value["$ref"].replace("-", ""), expected["uuid"]
    assert value == expected, path


def assert_extra(extra, sample):
    for language, text in sample.get("text", {}).items():
        assert extra["text"][language] == text
    if "text_bytes" in sample:
        assert [len(text.encode()) for text in extra["text"].values()] == sample["text_bytes"]
    for key, value in sample.get("sound", {}).items():
        if key.startswith("entry"):
            entry = list(extra["languages"].values())[int(key.removeprefix("entry"))]
            assert {name: int(number) for name, number in entry.items()} == value
        else:
            assert extra[key] == value
    for key, value in sample.get("image", {}).items():
        if key == "stream_path":
            assert extra["image"]["stream"]["location"] + ".core.stream" == value
        elif not key.endswith(("sha256", "file_offset", "available")):
            assert extra["image"][key] == value


def test_every_object_decodes_to_its_last_byte(horizon, mount):
    mounted = mount(horizon / "files", "verify", data=horizon / "types")
    for core, content, facts in each_core(horizon, mounted):
        assert {g.name: len(list(g.glob("*.bin"))) for g in core.glob("groups/*/")} == facts[
            "type_counts"
        ]
        for path in core.glob("groups/*/*.json"):
            shown = read_json(path)
            assert (
                "fields" in shown and "error" not in shown and "size" not in shown.get("extra", {})
            )
        for sample in facts["samples"]:
            stem = core / "groups" / sample["type"] / cores.spell(bytes.fromhex(sample["uuid"]))
            assert (
                stem.with_suffix(".bin").read_bytes()
                == content[sample["offset"] + 12 :][: sample["size"]]
            )
            shown = read_json(stem.with_suffix(".json"))
            for path, expected in sample.get("fields", {}).items():
                assert_field(shown["fields"], path, expected)
            assert_extra(shown.get("extra"), sample)
            if sample.get("image", {}).get("stream_available"):
                stream = horizon / "files/dsdc" / sample["image"]["stream_path"]
                assert stem.with_suffix(".stream").read_bytes() == stream.read_bytes()


def listed_ids(horizon, game):
    with open(horizon / f"types/{game}_type_ids.tsv") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_all_type_ids_are_reproduced(horizon, mount):
    total = 0
    for game in ("hzd", "ds", "dsdc"):
        rows = listed_ids(horizon, game)
        content = cores.frames((int(row["type_id"], 16), bytes(16)) for row in rows)
        core = (
            mount({"a.core": content}, "views=raw", data=horizon / f"types/{game}_types.json.gz")
            / "a.core"
        )
        assert [path.name for path in (core / "groups").iterdir()] == [row["name"] for row in rows]
        total += len(rows)
    assert total == 15616


def can_encode(database, version, game, item):
    tables = dict.fromkeys(("String", "Filename", "CommandLine", "WString"), WORDS)
    try:
        Encoder(database, version, [item], tables, 0, game).object(0, {})
    except Unencodable:
        return False
    return True


def has_an_id(database, name):
    """The few classes that hold arrays of themselves have none, and are in no file."""
    try:
        return bool(database.digest(name))
    except RecursionError:
        return False


def hold_unframed_classes(database):
    """A class with no UUID can stand in a file only within another."""
    definitions = dict(database.definitions)
    for name in database.classes():
        if "ObjectUUID" not in dict(database.fields(name)) and has_an_id(database, name):
            member = {"name": "Held", "type": name, "offset": 99, "flags": 0}
            bases = [{"name": "RTTIRefObject", "offset": 0}]
            definitions[f"Holder_{name}"] = {"type": "class", "bases": bases, "members": [member]}
    return Database(definitions)


@pytest.mark.plain
@pytest.mark.parametrize(
    "file, version, game",
    [
        ("decima-killzone/killzone3_rtti", "1.73", ""),
        ("decima-killzone/until_dawn_beta_types", "1.73", ""),
        ("decima-killzone/killzone4_rtti", "2.12", "sf"),
        ("decima-killzone/until_dawn_rtti", "2.12", "ud"),
        ("decima-horizon/types/hzd_types", "frames", "hzd"),
        ("decima-horizon/types/ds_types", "frames", "ds"),
        ("decima-horizon/types/dsdc_types", "frames", "ds"),
    ],
)
def test_a_random_instance_of_every_class(corpus, mount, file, version, game):
    path = corpus / f"{file}.json.gz"
    database = Database(json.loads(gzip.decompress(path.read_bytes())))
    classes, data = database.classes(), corpus / "decima-killzone"
    if version == "frames":
        database = hold_unframed_classes(database)
        classes = [
            name for name in database.classes() if "ObjectUUID" in dict(database.fields(name))
        ]
        data = {path.name: database.text()}
    objects, draw = [], random.Random(file)
    for name in classes:
        # Unsized where that can be decoded, so that each length is put to the test as well.
        forms = [Object(name, unsized=True)] * (version != "frames") + [
            Object(name, uuid=draw.randbytes(16))
        ]
        objects += [item for item in forms if can_encode(database, version, game, item)][:1]
    assert len(objects) > 0.99 * len(classes)

    content, expected = encode_core(database, version, objects, game=game)
    core = mount({"a.core": content}, data=data) / "a.core"
    assert read_json(core / "info.json")["type_database"] == path.name
    assert "ERROR.txt" not in names(core)
    for shown in expected:
        assert shown == read_json(core / "groups" / shown["type"] / f"{shown['id']}.json")
