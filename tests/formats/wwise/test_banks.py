"""Wwise banks: loose, and in HITMAN's resources. Death Stranding's are with its other sounds."""

import pytest
from builders.glacier import media
from builders.glacier.rpkg import Resource, package
from builders.wwise.banks import action, bank, event, item, node, sound, wem
from support import names, read_json

MEDIA = {7: wem(b"whole"), 8: wem(bytes(99))[:20], 9: b"a plug-in's"}


@pytest.mark.parametrize("version", [113, 122, 123, 136, 137, 145, 146, 150, 151, 154])
def test_the_objects_of_each_version(mount, version):
    objects = [
        sound(version, 1, 7, parent=3), sound(version, 2, 0, storage=2, plugin=0x650002),
        item(5, 3, node(version, 6, 0, effects=1)), action(4, 4, 3), action(5, 30, 0),
        event(version, 6, range(130)), item(11, 7, b"music"),
    ]
    assert read_json(mount({"a.bnk": bank(version, MEDIA, objects)}) / "a.bnk.json") == {
        "version": version, "id": 77, "media": {"7": 17, "8": 20, "9": 11},
        "objects": {
            "1": {"type": "sound", "storage": "memory", "media": 7, "bus": 5, "parent": 3},
            "2": {"type": "sound", "storage": "stream", "media": 0, "bus": 5, "parent": 0},
            "3": {"type": "random", "bus": 6, "parent": 0},
            "4": {"type": "action", "action": "play", "target": 3},
            "5": {"type": "action", "action": 30, "target": 0},
            "6": {"type": "event", "actions": list(range(130))},
            "7": {"type": 11},
        },
    }


def test_sounds_are_files_named_for_what_they_are(mount):
    resource = Resource(1, "WBNK", media.bank(bank(135, MEDIA)), lz4=True)
    mounted = mount({"a.bnk": bank(135, MEDIA), "a.rpkg": package([resource]), "none.bnk": bank()})
    for stem in "a.bnk", f"a.rpkg/{resource.path}":
        folder = mounted / f"{stem}.sounds"
        assert {name: (folder / name).read_bytes() for name in names(folder)} == {
            "7.wem": MEDIA[7], "8.prefetch.wem": MEDIA[8], "9.bin": MEDIA[9]
        }
        assert read_json(mounted / f"{stem}.json")["id"] == 77
    assert not (mounted / "none.bnk.sounds").exists()


def test_damage_costs_only_a_part(mount):
    objects = [item(3, 1, b"\3"), action(2, 4, 1), action(3, 4, 1)]
    mounted = mount(
        {"objects.bnk": bank(135, MEDIA, objects)[:-2], "cut.bnk": bank(135, MEDIA)[:-40]}
    )
    shown = read_json(mounted / "objects.bnk.json")
    assert ["error" in value for value in shown["objects"].values()] == [True, False]
    assert "ends early" in shown["error"]
    assert names(mounted / "cut.bnk.sounds") == ["7.wem", "ERROR.txt"]
    assert "sound 9 is not within" in (mounted / "cut.bnk.sounds/ERROR.txt").read_text()


def test_other_versions_and_other_banks_are_no_fault(mount):
    mounted = mount(
        {"old.bnk": bank(88, MEDIA, [item(4, 1)]), "other.bnk": b"BNKl of another game"}
    )
    old = read_json(mounted / "old.bnk.json")
    assert "113 to 154" in old["error"] and len(old["media"]) == 3 and "objects" not in old
    assert (mounted / "old.bnk.sounds/7.wem").read_bytes() == MEDIA[7]
    assert "not a little-endian Wwise bank" in read_json(mounted / "other.bnk.json")["error"]
    assert mounted.faults() == ""
