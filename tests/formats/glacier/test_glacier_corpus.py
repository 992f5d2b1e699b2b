"""Real HITMAN files against the corpus's expected values and other tools' JSON."""

import hashlib
import json
import struct
import zlib

import pytest
from builders.glacier.rpkg import id_of
from support import names, read_json

PEER_LANGUAGES = {
    "en": "english", "fr": "french", "it": "italian", "de": "german", "es": "spanish",
    "ru": "russian", "cn": "chineseSimplified", "tc": "chineseTraditional", "jp": "japanese",
}


@pytest.fixture
def files(corpus):
    return corpus / "glacier/files"


@pytest.fixture
def expected(corpus):
    return json.loads((corpus / "glacier/expected.json").read_text())


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def view(path, suffix=".json"):
    return read_json(path.with_name(path.name + suffix))


def key_of(name):
    return f"{zlib.crc32(name.encode()):08X}"


def check_locr(path, decoded):
    languages = view(path)["languages"].values()
    assert [len(strings) for strings in languages] == decoded["strings_per_slot"]
    lines = [
        f"{slot}\t{key.split('~')[0]}\t{text}\n"
        for slot, strings in enumerate(languages)
        for key, text in strings.items()
    ]
    assert sha256("".join(lines).encode()) == decoded["text_sha256"]
    assert path.with_name(path.name + ".txt").read_bytes().count(b"\n") == len(lines)


def check_json(path, _):
    assert view(path) == json.loads(path.read_bytes())


def check_dlge(path, decoded):
    assert view(path) == {"hash": path.stem, **decoded["tree"]}


def check_rtlv(path, decoded):
    video = view(path)
    assert video["videos"] == decoded["videos"]
    assert {code: sha256(text.encode()) for code, text in video["subtitles"].items()} == {
        code: subtitle["sha256"] for code, subtitle in decoded["subtitles"].items()
    }


def check_temp(path, decoded):
    entities = view(path)["subEntities"]
    values = [p for e in entities for p in e["propertyValues"] + e["postInitPropertyValues"]]
    assert (len(entities), len(values)) == (decoded["sub_entities"], decoded["properties"])
    assert all("$val" in item["value"] for item in values)


def check_tblu(path, decoded):
    blueprint = view(path)
    assert [entity["entityName"] for entity in blueprint["subEntities"]] == decoded["entity_names"]
    assert len(blueprint["pinConnections"]) == decoded["pin_connections"]


def check_value(path, decoded):
    assert view(path) == decoded["value"]


def check_gfxf(path, decoded):
    assert sha256(path.with_name(path.name + ".gfx").read_bytes()) == decoded["movie_sha256"]


def check_cblu(path, decoded):
    assert view(path)["typeName"] == decoded["type_name"]


def check_line(path, decoded):
    line = view(path)
    assert (line["key"], line["languages"]["en"]) == (decoded["key"], "Button thing lol")


def check_aspect(path, decoded):
    hashes = [item["hash"] for item in view(path, ".meta.json")["hash_reference_data"]]
    ids = [f"{id_of(text):016X}" if "[" in text else text for text in hashes]
    assert view(path) == [ids[index] for index in decoded["reference_indices"]]


def check_atmd(path, decoded):
    assert [*view(path).values()][:2] == [decoded["data_size"], decoded["type_names"]]


CHECKS = {
    "LOCR": check_locr, "JSON": check_json, "REPO": check_json, "DLGE": check_dlge,
    "RTLV": check_rtlv, "TEMP": check_temp, "TBLU": check_tblu, "GIDX": check_value,
    "UICB": check_value, "CPPT": check_value, "GFXF": check_gfxf, "CBLU": check_cblu,
    "LINE": check_line, "ASET": check_aspect, "ASEB": check_aspect, "ATMD": check_atmd,
}


def check_resource(path, resource):
    assert sha256(path.read_bytes()) == resource["sha256"]
    if resource["type"] in CHECKS:
        CHECKS[resource["type"]](path, resource["decoded"])


def test_packages(mount, files, expected):
    mounted = mount(files)
    for name, package in expected["packages"].items():
        keys = "version", "patch", "resource_count", "deletions"
        assert read_json(mounted / name / "info.json") == {key: package[key] for key in keys}
        assert "ERROR.txt" not in names(mounted / name)
        seen = set()
        for resource in package["resources"]:
            kind = resource["type"].rstrip("\0")
            stem = resource["id"] + ("~2" if resource["id"] in seen else "")
            seen.add(resource["id"])
            path = mounted / name / kind / f"{stem}.{kind}"
            check_resource(path, resource)
            assert view(path, ".meta.json")["hash_reference_data"] == [
                {"hash": item["id"], "flag": item["flag"]} for item in resource["references"]
            ]
            row = struct.unpack_from("<QQ", path.with_name(path.name + ".meta").read_bytes())
            assert row == (int(resource["id"], 16), resource["offset"])


def test_loose_resources(mount, files, expected):
    mounted = mount(files)
    for name, resource in expected["resources"].items():
        check_resource(mounted / name, resource)
        if "meta" in resource and not list(files.glob(name + ".meta.*")):
            assert view(mounted / name, ".meta.json") == resource["meta"]


def test_a_package_meta_is_no_package(mount, files, expected):
    mounted = mount(files)
    assert [name for name in expected["package_meta"] if not (mounted / name).is_file()] == []


def test_encrypted_text(mount, files, expected):
    mounted = mount(files)
    for name, text in expected["encrypted_text"].items():
        assert sha256((mounted / f"{name}.txt").read_bytes()) == text["plain_sha256"]


def test_merging_patches_that_have_no_base(mount, files, expected):
    mounted = mount(files / "h2_mod_runtime", "merge")
    for path in (files / "h2_mod_runtime").glob("*.rpkg"):
        for resource in expected["packages"][f"h2_mod_runtime/{path.name}"]["resources"]:
            link = mounted / path.name.removesuffix("patch4.rpkg") / ".by-id" / resource["id"]
            assert sha256(link.read_bytes()) == resource["sha256"]
            assert view(link, ".meta.json")["package"] == path.name


def as_hashes(node, key=None):
    """Names and paths as what they hash to, since the two sides know different ones."""
    if isinstance(node, dict):
        return {k: as_hashes(v, k) for k, v in node.items() if k != "$schema"}
    if isinstance(node, list):
        return [as_hashes(item) for item in node]
    if isinstance(node, str) and node.startswith("[assembly:"):
        return f"{id_of(node):016X}"
    return key_of(node) if key == "wavName" and len(node) != 8 else node


def test_dialogue_equals_hmlanguages(mount, files):
    mounted = mount(files / "loose", data=files / "names")
    peers = sorted((files / "peer").glob("*.dlge.json"))
    assert len(peers) == 3
    for peer in peers:
        ours = read_json(mounted / f"{peer.name[:16]}.DLGE.json")
        assert as_hashes(ours) == as_hashes(json.loads(peer.read_bytes()))


def test_strings_equal_their_sources(mount, files):
    mounted = mount(files / "rpkg")
    ours = read_json(mounted / "dynamic_resources_h1.rpkg/.by-id/00A51D75421753AE.json")
    assert ours["languages"] == {
        head["Language"]: {f"{item['StringHash']:08X}": item["String"] for item in items}
        for head, *items in json.loads((files / "peer/h1_00A51D75421753AE.LOCR.JSON").read_bytes())
    }
    ours = read_json(mounted / "dynamic_resources_h3.rpkg/.by-id/00962CB9FEA57C86.json")
    peer = json.loads((files / "peer/peacock_locale.json").read_bytes())
    for code, language in PEER_LANGUAGES.items():
        assert ours["languages"][code] == {key_of(k): text for k, text in peer[language].items()}


def assert_same_entity(ours, peer, key=None):
    """ResourceTool has the game's enum names, more property names, and bare 64-bit numbers."""
    if isinstance(peer, dict):
        assert list(ours) == list(peer)
        if ".E" not in peer.get("$type", ""):
            for name in peer:
                assert_same_entity(ours[name], peer[name], name)
    elif isinstance(peer, list):
        for pair in zip(ours, peer, strict=True):
            assert_same_entity(*pair)
    elif key == "nPropertyID":
        assert len({zlib.crc32(x.encode()) if isinstance(x, str) else x for x in (ours, peer)}) == 1
    elif isinstance(peer, float):
        assert struct.pack("f", ours) == struct.pack("f", peer)
    else:
        assert ours == peer or ours == str(peer)


@pytest.mark.parametrize("name", ["00E63B961C72ADFF.TEMP", "002358C35FE1FD13.TBLU"])
def test_entities_equal_resourcetool(mount, files, name):
    mounted = mount(files / "rpkg", data=files / "names")
    ours = read_json(mounted / f"test.entity.rpkg/.by-id/{name}.json")
    assert_same_entity(ours, json.loads((files / f"peer/{name}.JSON").read_bytes()))
