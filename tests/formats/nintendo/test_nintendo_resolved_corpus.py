"""The resolved views of real files, against a merge made here and another reader's tags."""

import json
import re

from support import read_json

GLOBAL_PACKS = ["Pack/ResidentCommon.pack", "Pack/Bootup.Nin_NX_NVN.pack"]


def merge(parent, child):
    if not (isinstance(parent, dict) and isinstance(child, dict)):
        return child
    return parent | {key: merge(parent.get(key), value) for key, value in child.items()}


def resolve(romfs, pack, value):
    """From the plain views. A parent's error is only marked as there."""
    if isinstance(value, list):
        return [resolve(romfs, pack, item) for item in value]
    if not isinstance(value, dict):
        return value
    own = {key: resolve(romfs, pack, item) for key, item in value.items() if key != "$parent"}
    if "$parent" not in value:
        return own
    link = {"reference": value["$parent"]}
    path = value["$parent"].removeprefix("Work/").removesuffix(".gyml") + ".bgyml"
    for place in pack, *GLOBAL_PACKS, ".":
        if (romfs / place / path).exists():
            parent = resolve(romfs, place, read_json(romfs / place / f"{path}.json"))
            link["file"] = f"{place}/{path}".removeprefix("./")
            return merge(parent, own) | {"$parents": [link, *parent.get("$parents", [])]}
    return own | {"$parents": [link | {"error": "missing"}]}


def test_real_packs(corpus, mount):
    romfs = mount(corpus / "nintendo/files/totk/romfs").path
    merged = 0
    for pack in [*romfs.glob("Pack/Actor/*.pack"), romfs / GLOBAL_PACKS[1]]:
        for path in pack.rglob("*.bgyml"):
            plain = path.with_name(path.name + ".json").read_text()
            text = path.with_name(path.name + ".resolved.json").read_text()
            if '"$parent"' not in plain:
                assert text == plain
                continue
            found = json.loads(re.sub(r'"error": "missing[^"]*"', '"error": "missing"', text))
            assert found == resolve(romfs, pack.relative_to(romfs), json.loads(plain)), path
            merged += "file" in found["$parents"][0]
    assert merged > 50


def test_real_tags(corpus, mount):
    folder = corpus / "nintendo-more"
    tree = mount(folder / "files/msbt")
    expected = sorted((folder / "expected/msbt").iterdir())
    assert expected
    for path in expected:
        found = read_json(tree / f"{path.stem}.resolved.json")
        assert found == json.loads(path.read_text()), path.name
