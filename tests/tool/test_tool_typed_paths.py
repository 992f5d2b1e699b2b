"""SOURCE, PATH and globs as people type them."""

import pytest
from builders.nintendo.archives import dictionary_pack, sarc, zstd
from builders.nintendo.byml import byml

from tool.running import complaint, contents, lines, packed, report, tool

PACK = zstd(sarc({"Actor/Horse.bgyml": byml({"Life": 9}), "AI/a.txt": b"a"}), 3)
VIEW = b'{\n  "Life": 9\n}\n'


@pytest.fixture
def romfs(folder):
    return folder({
        "Pack/ZsDic.pack.zs": zstd(dictionary_pack(3)),
        "Pack/Actor/Horse.pack.zs": PACK,
        "Loose.byml.zs": zstd(byml({"Life": 9})),
        "mod.zip": packed("zip", {"inner/b.txt": b"b"}),
        "back\\slash": b"c",
    })


def test_a_source_may_lead_into_an_archive(romfs, tmp_path):
    members = ["Horse.bgyml", "Horse.bgyml.json"]
    inside = romfs / "Pack/Actor/Horse.pack.zs/Actor"
    assert lines("ls", inside) == lines("ls", romfs / "Pack/Actor/Horse.pack/Actor") == members
    assert lines("ls", romfs / "mod.zip/inner") == ["b.txt"]
    assert tool("cat", inside, members[1]).stdout == tool("cat", inside / members[1]).stdout == VIEW
    assert tool("cat", romfs / "Loose.byml.json").stdout == VIEW
    assert lines("grep", "Life", inside) == ['Horse.bgyml.json:  "Life": 9']
    assert report("verify", inside)["formats"]["BYML"]["decoded"] == 1
    tool("extract", inside, tmp_path / "out")
    assert sorted(contents(tmp_path / "out")) == members
    tool("extract", "Horse.pack/Actor", "beside", cwd=romfs / "Pack/Actor")
    assert "cannot open" in complaint("ls", inside / "nothing")
    assert "usage" in complaint("cat", inside)


def test_a_part_of_a_romfs_finds_its_dictionaries(romfs):
    assert lines("ls", romfs / "Pack/Actor", "Horse.pack") == ["AI", "Actor"]
    assert lines("ls", romfs / "Pack/Actor/Horse.pack.zs") == ["Horse.pack"]


def test_a_path_may_keep_its_zs(romfs):
    for path in (
        "Pack/Actor/Horse.pack.zs/Actor/Horse.bgyml.json",
        r".\Pack\Actor\Horse.pack.zs\Actor\Horse.bgyml.json",
        "Loose.byml.zs.json",
        romfs / "Loose.byml.json",
    ):
        assert tool("cat", romfs, path).stdout == VIEW
    assert lines("ls", romfs, "Pack/Actor/Horse.pack.zs") == ["AI", "Actor"]
    assert tool("cat", romfs, "back\\slash").stdout == b"c"


def test_by_itself_it_is_still_the_stored_file(romfs):
    assert tool("cat", romfs, "Pack/Actor/Horse.pack.zs").stdout == PACK
    assert lines("ls", "-l", romfs, "Pack/Actor/Horse.pack.zs")[0].split()[1] == str(len(PACK))


def test_a_glob_may_keep_its_zs(romfs, tmp_path):
    tool("extract", "--flat", romfs, tmp_path / "out", "Pack/Actor/H*.pack.zs/AI")
    assert contents(tmp_path / "out") == {"a.txt": b"a"}
    assert "nothing matches" in complaint("extract", romfs, tmp_path / "all", "*.zs")
