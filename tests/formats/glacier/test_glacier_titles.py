"""Loose resources under names=title."""

import os
from dataclasses import replace

import pytest
from builders.glacier.media import Texture
from builders.glacier.rpkg import Resource, hash_list, id_of, package
from support import names, read_json, shell, wait_until
from support.game_pictures import read_dds

PATH = "[[assembly:/a/b.wl2?/c.json](x).pc_json](y).pc_json"
LISTED = Resource(id_of(PATH), "JSON", b"[1]")
HINTED = Resource(3, "SCDA", b"mesh")
TITLED = f"c.json.{LISTED.name}"


@pytest.fixture
def titled(mount):
    entries = [(LISTED, PATH), (HINTED, "a/b: " + "long" * 99), (Texture(3).text(), "wall"),
               (Texture(3).texd(), "large wall")]
    data = {"hash_list.txt": hash_list(entries)}
    return lambda files, *options: mount(files, "names=title", *options, data=data)


def test_a_resource_and_its_companions_are_listed_by_title(titled):
    others = {f"{4:016X}.SCDA": b"not in the list", f"{LISTED.id:016X}.TEXD/a": b"in a folder"}
    root = titled(LISTED.loose() | others)
    suffixes = ["", ".json", ".meta", ".meta.json"]
    assert names(root.path) == [f"{4:016X}.SCDA", f"{LISTED.id:016X}.TEXD",
                                *(TITLED + suffix for suffix in suffixes)]
    for suffix in suffixes:
        stored = root / (LISTED.name + suffix)
        assert (root / (TITLED + suffix)).read_bytes() == stored.read_bytes()
    for wrong in f"d.json.{LISTED.name}", f"C.json.{LISTED.name}", f"c.json.{LISTED.id:016X}.TEXD":
        assert not (root / wrong).exists()
    assert read_json(titled(LISTED.loose(), "nocase") / f"{TITLED}.json".swapcase()) == [1]


def test_ids_stay_without_the_option(mount):
    root = mount({LISTED.name: b"[1]"}, data={"hash_list.txt": hash_list([(LISTED, PATH)])})
    assert names(root.path) == [LISTED.name, f"{LISTED.name}.json"]
    assert not (root / TITLED).exists()


def test_a_hint_is_cut_and_escaped_as_in_a_package(titled):
    root = titled({f"loose/{HINTED.name}": b"mesh", "chunk0.rpkg": package([HINTED])})
    [name] = names(root / "loose")
    assert name.startswith("a%2Fb%3A long") and name in names(root / "chunk0.rpkg/SCDA")
    assert (root / "loose" / name).read_bytes() == b"mesh"


def test_a_stored_file_keeps_its_name(titled):
    root = titled({LISTED.name: b"[1]", TITLED: b"[2]"})
    assert names(root.path) == [LISTED.name, f"{LISTED.name}.json", TITLED, f"{TITLED}.json"]
    assert read_json(root / f"{TITLED}.json") == [2]


def test_a_texture_finds_its_meta_and_texd_as_they_change(titled):
    texture = Texture(3)
    root = titled(texture.text().loose() | texture.texd().loose("TEXD/"))
    picture = root / f"wall.{texture.text().name}.dds"
    assert read_dds(picture).width == 16
    (root.source / f"{texture.text().name}.meta").write_bytes(
        replace(texture.text(), references=[]).meta()
    )
    wait_until(lambda: picture.stat().st_size < 200)
    assert read_dds(picture).width == 4


def test_a_titled_name_follows_its_file(titled):
    root = titled({"other": b"."})
    view, stored = root / f"{TITLED}.json", root.source / LISTED.name
    assert not view.exists()
    stored.write_bytes(b"[1]")
    wait_until(lambda: view.exists() and view.stat().st_size == len(b"[\n  1\n]\n"))
    assert view.name in shell('ls -l "$1"', root.path)
    (root.source / "other").write_bytes(b"[100]")
    os.replace(root.source / "other", stored)
    wait_until(lambda: view.stat().st_size == len(b"[\n  100\n]\n"))
    assert view.name in shell('ls -l "$1"', root.path)
    stored.unlink()
    wait_until(lambda: not view.exists() and names(root.path) == [])
