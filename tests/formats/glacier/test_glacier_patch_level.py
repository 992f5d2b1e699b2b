"""Merging leaves out the patches that packagedefinition.txt tells the game to ignore."""

import pytest
from builders.glacier import documents
from builders.glacier.rpkg import Resource, package
from support import names, read_json, wait_until, write_files

THIRD = """// @partition name=old patchlevel=0\r
@partition name=super parent=none type=standard patchlevel=2\r
[assembly:/a.ini].resourceidx\r
@partition name=base parent=super type=addon patchlevel=310\r
"""


def packages(*stems):
    """Each replaces resource 1 with its own name."""
    return {
        f"{stem}.rpkg": package(
            [Resource(1, "JSON", f'"{stem}"'.encode())], deletions=[] if "patch" in stem else None
        )
        for stem in stems
    }


def winner(folder):
    return read_json(folder / f"JSON/{1:016}.JSON")


@pytest.mark.parametrize(
    "definition",
    [
        documents.settings(THIRD), THIRD.encode(), THIRD.upper().encode("utf-16"),
        b"@chunk patchlevel=2\n@dlc patchlevel=0\n  @chunk\tpatchlevel=300",
        b"## --- Chunk\r#chunk patchlevel=2\r#langdlc\r#dlc patchlevel=0\r#chunk patchlevel=300\r",
    ],
    ids=["encrypted", "plain", "as saved", "h2", "h1"],
)
def test_a_patch_above_the_level_is_left_out_and_named(mount, definition):
    source = packages("chunk0", "chunk0patch2", "chunk0patch300", "chunk1", "chunk1patch300")
    source["chunk0patch3.rpkg"] = package([], deletions=[1])
    mounted = mount(source | {"packagedefinition.txt": definition}, "merge")
    assert [winner(mounted / name) for name in ("chunk0", "chunk1")] == [
        "chunk0patch2", "chunk1patch300"
    ]
    info = read_json(mounted / "chunk0/info.json")
    assert [item["name"] for item in info["packages"]] == ["chunk0.rpkg", "chunk0patch2.rpkg"]
    assert [item["name"] for item in info["ignored"]] == [
        "chunk0patch3.rpkg", "chunk0patch300.rpkg"
    ]
    assert info["patchlevel"] == 2 and "raise that to 300" in info["ignored"][1]["reason"]
    assert read_json(mounted / "chunk1/info.json")["ignored"] == []
    assert winner(mounted / "chunk0patch300.rpkg") == "chunk0patch300"
    assert "chunk0: chunk0patch300.rpkg is left out" in mounted.log()


def test_partitions_are_counted_by_family_and_an_unlisted_one_takes_all(mount):
    stems = ["chunk1", "dlc0", "dlc1", "dlc0langjp", "mod"]
    source = packages(*stems, *(f"{stem}patch5" for stem in stems))
    definition = b"@chunk patchlevel=0\n@dlc patchlevel=4\n@dlc\n"
    mounted = mount(source | {"packagedefinition.txt": definition}, "merge")
    assert [stem for stem in stems if winner(mounted / stem) == stem] == ["dlc0"]
    assert "ignored" not in read_json(mounted / "chunk1/info.json")


def test_a_partition_of_only_ignored_patches_says_so(mount):
    mounted = mount(packages("chunk0patch9") | {"packagedefinition.txt": THIRD.encode()}, "merge")
    assert names(mounted / "chunk0") == ["info.json"]
    assert read_json(mounted / "chunk0/info.json")["ignored"][0]["name"] == "chunk0patch9.rpkg"


LINE = Resource(2, "LINE", documents.line("KEY"), [1])


def table(text, *, is_patch=True):
    resource = Resource(1, "LOCR", documents.locr([[("KEY", text)]]))
    return package([resource], deletions=[] if is_patch else None)


def text_in(folder):
    return read_json(folder / f"{LINE.path}.json")["languages"]["xx"]


def switched_off(folder=""):
    return {
        f"{folder}chunk0.rpkg": table("game", is_patch=False),
        f"{folder}chunk0patch9.rpkg": table("ignored"),
        f"{folder}packagedefinition.txt": THIRD.encode(),
    }


def test_an_ignored_patch_is_used_only_for_the_views_of_its_like(mount):
    source = switched_off() | {
        "chunk1.rpkg": package([LINE]), "chunk1patch9.rpkg": package([LINE], deletions=[])
    }
    assert text_in(mount(source, "merge") / "chunk1") == "game"
    mounted = mount(source)
    assert text_in(mounted / "chunk1.rpkg") == "game"
    assert text_in(mounted / "chunk1patch9.rpkg") == "ignored"


@pytest.mark.parametrize("runtime", ["", "Runtime/"])
def test_the_level_of_the_base_holds_for_its_own_patches_alone(mount, tmp_path, runtime):
    base = f"base={write_files(tmp_path / 'game', switched_off(runtime))}"
    mod = {"chunk1patch9.rpkg": package([LINE], deletions=[]), LINE.path: LINE.data,
           f"{LINE.path}.meta": LINE.meta()}
    mounted = mount(mod, base)
    assert text_in(mounted.path) == text_in(mounted / "chunk1patch9.rpkg") == "game"
    mounted = mount(mod | {"chunk0patch8.rpkg": table("mod")}, base, "merge")
    assert text_in(mounted / "chunk1") == "mod"


def test_a_patch_uses_the_earlier_packages_of_its_partition(mount):
    source = {
        "chunk0.rpkg": table("first", is_patch=False), "chunk0patch1.rpkg": table("earlier"),
        "chunk0patch2.rpkg": package([LINE], deletions=[]), "chunk0patch3.rpkg": table("later"),
        "chunk1patch2.rpkg": table("other"),
    }
    assert text_in(mount(source) / "chunk0patch2.rpkg") == "earlier"
    assert text_in(mount(source, "merge") / "chunk0") == "later"


def test_a_damaged_definition_is_reported_and_all_patches_apply(mount):
    damaged = {"packagedefinition.txt": documents.settings(THIRD)[:-8] + bytes(8)}
    mounted = mount(packages("chunk0", "chunk0patch9") | damaged, "merge")
    assert winner(mounted / "chunk0") == "chunk0patch9"
    assert "packagedefinition.txt is damaged" in (mounted / "chunk0/ERROR.txt").read_text()


@pytest.mark.parametrize(
    "level", ["patchlevel=abc", "patchlevel = 2", "patchlevel= 2", "patchlevel=31O", "patchlvl=2",
              "patchlevel=", "patchlevel=-1"]
)
def test_a_mistyped_level_is_reported_for_its_partition(mount, level):
    definition = f"@partition {level}\n@partition patchlevel=2// as sold\n".encode()
    source = packages("chunk0", "chunk0patch99", "chunk1", "chunk1patch99")
    mounted = mount(source | {"packagedefinition.txt": definition}, "merge")
    assert [winner(mounted / name) for name in ("chunk0", "chunk1")] == ["chunk0patch99", "chunk1"]
    assert "for chunk0 has no patchlevel=NUMBER" in (mounted / "chunk0/ERROR.txt").read_text()
    assert "ERROR.txt" not in names(mounted / "chunk1")


@pytest.mark.parametrize("definition", [b"", b"// nothing\n", documents.settings("")])
def test_a_definition_with_no_partition_is_reported(mount, definition):
    mounted = mount(packages("chunk0") | {"packagedefinition.txt": definition}, "merge")
    assert "lists no partition" in (mounted / "chunk0/ERROR.txt").read_text()


def test_raising_the_level_takes_effect_in_the_mount(mount):
    source = packages("chunk0", "chunk0patch9") | {"packagedefinition.txt": THIRD.encode()}
    mounted = mount(source, "merge")
    assert winner(mounted / "chunk0") == "chunk0"
    (mounted.source / "new").write_text(THIRD.replace("=2", "=9"))
    (mounted.source / "new").rename(mounted.source / "packagedefinition.txt")
    wait_until(lambda: read_json(mounted / "chunk0/info.json")["ignored"] == [])
    assert winner(mounted / "chunk0") == "chunk0patch9"
