import hashlib
import json

import pytest
from support import read_json
from support.game_pictures import check_png, read_dds


def sha256(data):
    return hashlib.sha256(data).hexdigest()


@pytest.fixture
def resources(corpus):
    """resources(*types): {path: what is expected of that resource}."""
    entries = json.loads((corpus / "glacier/expected.json").read_text())["resources"]
    return lambda *types: {name: entry for name, entry in entries.items() if entry["type"] in types}


@pytest.fixture
def root(corpus, mount):
    return mount(corpus / "glacier/files")


def test_textures_with_and_without_their_texd(corpus, mount, root, resources):
    textures = resources("TEXT")
    alone = mount({name: (corpus / "glacier/files" / name).read_bytes() for name in textures})
    assert len(textures) == 10
    for name, entry in textures.items():
        inline = entry["decoded"]["text_only"]
        for folder, chain in (alone, inline), (root, entry["decoded"].get("with_texd", inline)):
            dds = read_dds(folder / f"{name}.dds")
            assert (dds.width, dds.height, dds.mips, sha256(dds.pixels)) == (
                chain["width"], chain["height"], chain["mips"], chain["pixels_sha256"],
            )
        check_png(root / name)


def test_events(root, resources):
    events = resources("WWEV")
    assert len(events) == 4
    for name, entry in events.items():
        decoded, references = entry["decoded"], entry["meta"]["hash_reference_data"]
        for sound in decoded["embedded"]:
            stem = name if len(decoded["embedded"]) == 1 else f"{name}.sounds/{sound['wem_id']}"
            assert sha256((root / f"{stem}.wem").read_bytes()) == sound.pop("sha256")
        for sound in decoded["streamed"]:
            sound["resource"] = references[sound.pop("reference_index")]["hash"]
        del decoded["ends_before_streamed_count"]
        assert read_json(root / f"{name}.json") == decoded


def test_whole_files(root, resources):
    suffixes = {"GFXI": "png", "WWEM": "wem", "WWES": "wem", "WBNK": "bnk"}
    files = resources(*suffixes)
    assert len(files) == 5
    for name, entry in files.items():
        content = (root / f"{name}.{suffixes[entry['type']]}").read_bytes()
        assert sha256(content) == entry["decoded"].get("bank_sha256", entry["sha256"])
