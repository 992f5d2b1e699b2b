"""corefs-tool on real files."""

from collections import Counter

from tool.running import report, tool


def test_a_translation_changes_only_text(corpus):
    horizon = corpus / "decima-horizon"
    game, mod = horizon / "files/hzd-pc", horizon / "files/hzd-pc-slovak"
    changes = report("diff", "--mod", f"-odata={horizon}/types", game, mod, status=1)
    assert Counter(change.get("field", change["change"]) for change in changes) == {
        "added": 3,
        "extra.text.Arabic": 820,
        "extra.text.English": 739,
        "extra.text.Japanese": 3,
    }


def test_horizon_verifies_with_every_object_decoded(corpus):
    horizon = corpus / "decima-horizon"
    cores = report("verify", f"-odata={horizon}/types", horizon / "files")["formats"]["Decima core"]
    assert cores["objects"] == cores["decoded"] > 3000 and cores["unsplit"] == 0


def test_a_damaged_frame_decodes_alike_whatever_came_before(corpus, folder):
    romfs = corpus / "nintendo/files/totk/romfs"
    damaged = bytearray((romfs / "AS/Accessory_Battery.root.asb.zs").read_bytes())
    damaged[1209] ^= 0xFF
    source = folder({
        "Pack/ZsDic.pack.zs": (romfs / "Pack/ZsDic.pack.zs").read_bytes(),
        "sound.bfevfl.zs": (romfs / "Event/EventFlow/WarpPoint.bfevfl.zs").read_bytes(),
        "damaged.asb.zs": damaged,
    })
    alone = tool("cat", source, "damaged.asb").stdout
    assert alone and tool("cat", source, "sound.bfevfl", "damaged.asb").stdout.endswith(alone)
