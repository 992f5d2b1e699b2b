"""Merging leaves out the patches that packagedefinition.txt tells the game to ignore."""

import pytest
from builders.glacier import documents
from builders.glacier.rpkg import Resource, package
from support import names, read_json, wait_until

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


def test_an_ignored_patch_is_not_used_for_other_views(mount):
    def table(text):
        return Resource(1, "LOCR", documents.locr([[("KEY", text)]]))

    line = Resource(2, "LINE", documents.line("KEY"), [1])
    mounted = mount({
        "chunk0.rpkg": package([table("game")]), "chunk1.rpkg": package([line]),
        "chunk0patch9.rpkg": package([table("mod")], deletions=[]),
        "packagedefinition.txt": THIRD.encode(),
    }, "merge")
    assert read_json(mounted / f"chunk1/{line.path}.json")["languages"] == {"xx": "game"}


def test_a_damaged_definition_is_reported_and_all_patches_apply(mount):
    damaged = {"packagedefinition.txt": documents.settings(THIRD)[:-8] + bytes(8)}
    mounted = mount(packages("chunk0", "chunk0patch9") | damaged, "merge")
    assert winner(mounted / "chunk0") == "chunk0patch9"
    assert "packagedefinition.txt is damaged" in (mounted / "chunk0/ERROR.txt").read_text()


def test_raising_the_level_takes_effect_in_the_mount(mount):
    source = packages("chunk0", "chunk0patch9") | {"packagedefinition.txt": THIRD.encode()}
    mounted = mount(source, "merge")
    assert winner(mounted / "chunk0") == "chunk0"
    (mounted.source / "new").write_text(THIRD.replace("=2", "=9"))
    (mounted.source / "new").rename(mounted.source / "packagedefinition.txt")
    wait_until(lambda: read_json(mounted / "chunk0/info.json")["ignored"] == [])
    assert winner(mounted / "chunk0") == "chunk0patch9"
