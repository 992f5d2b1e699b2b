import pytest
from builders.decima import container, cores, horizon, killzone
from builders.glacier import media, rpkg
from builders.nintendo.archives import sarc
from builders.nintendo.byml import byml
from builders.wwise import banks

from tool.running import game, lines, report


def faults(*arguments):
    found = report("verify", *arguments, status=1)["faults"]
    return [(fault["path"], fault["error"]) for fault in found]


@pytest.mark.threads
def test_a_sound_game_is_summed_up_by_format(folder, typed):
    files = game()
    del files["level.core"]
    source = folder(files)
    found = report("verify", typed, source)
    assert found["faults"] == []
    assert found["formats"]["Decima core"] == {"files": 2, "objects": 5, "decoded": 5, "unsplit": 0}
    assert found["formats"]["Glacier RPKG"]["objects"] == 3
    assert report("verify", source)["formats"]["Decima core"]["decoded"] == 0
    shown = lines("verify", typed, source)
    assert shown[0].split() == ["format", "files", "objects", "decoded", "unsplit"]
    assert shown[1].split() == ["Decima", "core", "2", "5", "5", "0"]
    assert shown[-1].endswith("found 0 faults.")


def test_a_stale_checksum_is_one_fault(folder):
    source = folder({"a/b.core": container.wrap(killzone.level("2.12"), checksum=b"x" * 16)})
    [(path, error)] = faults(source)
    assert path == "a/b.core" and error.startswith("offset 16: the MurmurHash3 checksum")
    assert lines("verify", source, status=1)[0] == f"{path}: {error}"


def test_unsplit_bytes_are_counted(folder):
    whole = horizon.voice("ann", {})
    found = report("verify", folder({"a.core": whole + whole[:20]}), status=1)
    assert [fault["path"] for fault in found["faults"]] == ["a.core"]
    assert found["formats"]["Decima core"]["unsplit"] == 20


def test_an_object_that_does_not_decode(folder, typed):
    broken = cores.frames([(horizon.TYPES.type_id("Machine"), horizon.uuid("m") + b"\xff" * 5)])
    [(path, error)] = faults(typed, folder({"a.core": horizon.voice("ann", {}) + broken}))
    assert path.startswith("a.core/groups/Machine/") and "offset" in error


def test_a_resource_that_does_not_decompress(folder):
    resource = rpkg.Resource(1, "PRIM", b"mesh" * 50, lz4=True)
    package = rpkg.tables([resource]) + b"\xff" * len(resource.stored())
    [(path, error)] = faults(folder({"chunk0.rpkg": package}))
    assert path == f"chunk0.rpkg/{resource.path}" and "LZ4" in error


def test_each_document_with_a_failed_view_is_one_fault(folder):
    files = {f"{n:016X}.PRIM.meta": b"short" for n in (1, 2)}
    assert [path for path, _ in faults(folder(files))] == list(files)


def test_data_that_looks_like_a_fault_is_none(folder):
    found = report("verify", folder({"notes.byml": byml({"$error": "just a key"})}))
    assert found["faults"] == [] and found["formats"]["BYML"]["decoded"] == 1


def test_the_packs_of_a_git_clone_are_not_archives(folder):
    packs = {f".git/objects/pack/{word}-{'3f' * 20}.pack": b"PACK" for word in ("pack", "loose")}
    found = report("verify", folder(packs | {"pack-1.pack": sarc({"a.txt": b"a"})}))
    assert found["faults"] == [] and found["formats"]["SARC archive"]["files"] == 1
    assert faults(folder({"pack-of-wolves.pack": b"PACK"}))[0][0] == "pack-of-wolves.pack"


def test_a_logged_fault_keeps_a_path_that_holds_a_colon(folder):
    resource = rpkg.Resource(1, "PRIM", b"mesh" * 50, lz4=True)
    package = rpkg.tables([resource]) + b"\xff" * len(resource.stored())
    [(path, error)] = faults(folder({"mod: v2/chunk0.rpkg": package}))
    assert path == f"mod: v2/chunk0.rpkg/{resource.path}" and error.startswith("offset")


def test_a_bank_of_hitman_counts_as_an_object(folder):
    source = folder({"a.WBNK": media.bank(banks.bank(135, {}))})
    assert report("verify", source)["formats"] == {
        "Glacier sound bank": {"files": 1, "objects": 1, "decoded": 1, "unsplit": 0}
    }
