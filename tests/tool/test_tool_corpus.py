"""corefs-tool on real files."""

from collections import Counter

from tool.running import report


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
