"""Real Nintendo files, against what independent readers make of them."""

import base64
import gzip
import hashlib
import json
import re
import zlib

import pytest
from support import read_json
from support.expected import assert_same

AINB_ADDITIONS = set("""
    actions blackboard blackboard_ids blackboard_name case case_default default expression
    expression_code file from inherit is_output key maximum maximum_blackboard
    maximum_blackboard_name maximum_default minimum minimum_blackboard minimum_blackboard_name
    minimum_default node_guid note query_guids replacements second_node second_node_guid type_name
    uses_default weight""".split())


class Samples:
    def __init__(self, folder, tree):
        self.folder, self.tree = folder, tree
        self.manifest = self.load("manifest.json")

    def load(self, name):
        stored = (self.folder / "expected" / name).read_bytes()
        return json.loads(gzip.decompress(stored) if name.endswith(".gz") else stored)

    def path(self, name):
        return self.tree / name.removesuffix(".zs")

    def expecting(self, key):
        found = [(self.path(name), self.load(entry["expected"][key]))
                 for name, entry in self.manifest.items() if key in entry.get("expected", {})]
        assert found
        return found


@pytest.fixture
def samples(corpus, mount):
    folder = corpus / "nintendo"
    return Samples(folder, mount(folder / "files", f"base={folder}/files/totk/romfs"))


def content(path):
    return (path / ".raw" if path.is_dir() else path).read_bytes()


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def view_of(path, suffix=".json"):
    return read_json(path.with_name(path.name + suffix))


def inline(part):
    if isinstance(part, str):
        return part
    words = f"{part['group']}:{part['type']} {part.get('params', '')}".strip()
    return f"</{words}>" if part.get("close") else f"<{words}>"


def assert_has_words(prose, parts):
    """All the stored text in order, and no more unless a tag may stand for words."""
    runs = [re.sub("\r\n|[\1-\37\x7f-\x9f]", " ", part) for part in parts if isinstance(part, str)]
    tags = [(part["group"], part["type"]) for part in parts if not isinstance(part, str)]
    if not any(tag in ((0, 4), (1, 4)) or tag[0] in (2, 201) for tag in tags):
        assert prose == "".join(runs)
    for run in runs:
        prose = prose[prose.index(run) + len(run):]


def assert_messages(path, expected):
    found = view_of(path)
    lines = path.with_name(path.name + ".txt").read_text().split("\n")[:-1]
    assert found.keys() == expected.keys()
    for (label, message), line in zip(found.items(), lines, strict=True):
        parts = expected[label]["text"]
        if message.pop("attribute_text", None) is not None:
            del expected[label]["attribute"]
        assert message == expected[label] | {"text": "".join(map(inline, parts))}
        assert line.startswith(label + "\t")
        assert_has_words(line[len(label) + 1:], parts)


def assert_document(path, expected):
    if content(path).startswith(b"MsgStdBn"):
        assert_messages(path, expected)
    else:
        assert_same(view_of(path), expected, AINB_ADDITIONS if path.suffix == ".ainb" else set())


def test_unwrapped_bytes(samples):
    for name, entry in samples.manifest.items():
        expected = entry.get("out_sha256") or entry.get("frame_out_sha256") or entry["sha256"]
        assert sha256(content(samples.path(name))) == expected, name


def test_members(samples):
    for folder, members in samples.expecting("members"):
        assert not (folder / "ERROR.txt").exists()
        for name, expected in members.items():
            found = content(folder / name.lstrip("/"))
            is_wrapped = name.rpartition(".")[2] in ("sbfres", "sesetlist")
            assert is_wrapped or sha256(found) == expected, name


def test_loose_documents(samples):
    for path, expected in samples.expecting("value"):
        assert_document(path, expected)


def test_documents_in_archives(samples):
    for folder, documents in samples.expecting("values"):
        for name, expected in documents.items():
            assert_document(folder / name.lstrip("/"), expected)


def test_size_tables(samples):
    for path, expected in samples.expecting("table"):
        found = view_of(path)
        listing = "".join(f"{key[2:]} {size}\n" for key, size in found["hashes"].items())
        assert sha256(listing.encode()) == expected["listing_sha256"]
        assert found["names"] == expected["names"]


def test_tags_and_particles(samples):
    tags = view_of(samples.path("totk/romfs/RSDB/Tag.Product.120.rstbl.byml"), ".tags.json")
    assert len(tags) == 12445
    baskets = [own for path, own in tags.items() if "/BokoblinBasket_" in path]
    assert baskets and all("BokoblinBasket" in own for own in baskets)
    name = "totk/loose/ElectricGenerator.Nin_NX_NVN.esetb.byml"
    blob = base64.b64decode(view_of(samples.path(name))["PtclBin"])
    assert samples.path(name + ".ptcl").read_bytes() == blob


def test_headers(samples):
    kinds = ("asb", "baev", "bfevfl", "phive")
    for name, entry in samples.manifest.items():
        if entry["kind"] in kinds:
            assert view_of(samples.path(name))["format"].lower() == entry["kind"]
    assert view_of(samples.path("totk/loose/Armor_225_Head.bphcl"))["parameters"]["type"] == "phcl"


def test_names_have_the_stored_hashes(samples, mount):
    def rehash(value):
        if not isinstance(value, dict):
            return value
        return {key if key in ("objects", "lists") or key.startswith("0x")
                else f"0x{zlib.crc32(key.encode()):08x}": rehash(item)
                for key, item in value.items()}

    files = samples.folder / "files"
    named = view_of(mount(files / "botw/aamp", data=files / "names") / "Lizalfos.bphysics")["root"]
    assert json.dumps(named).count('"0x') == 15
    assert rehash(named) == view_of(samples.path("botw/aamp/Lizalfos.bphysics"))["root"]
