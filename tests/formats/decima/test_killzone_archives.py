"""PSARC, FILES.DAT and PSP.DAT."""

import random
import struct

import pytest
from builders.decima.archives import KEY, files_dat, killzone_core, pieces, psarc
from support import names
from support.archives import assert_unreadable, contents

NOISE = random.Random(1).randbytes(3 * 65536 + 5)
FILES = {"a/text.txt": b"packs well " * 20000, "a/b/noise": NOISE, "empty": b"", "twin": NOISE}
SMALL = {"one.txt": b"first", "two.txt": b"second", "three.txt": b"third"}
PAYLOAD = b"sixteen bytes..."
CORE = killzone_core(PAYLOAD, 16, 5)
STREAM = b"<CoreStreamData>sound and more"


@pytest.mark.parametrize("block_size", [256, 4096, 65536, 1 << 17])
def test_psarc_blocks_deflated_and_stored(mount, block_size):
    assert contents(mount({"a.psarc": psarc(FILES, block_size)}) / "a.psarc") == FILES


def test_psarc_is_known_by_its_content(mount):
    assert contents(mount({"renamed": psarc(SMALL)}) / "renamed") == SMALL


def test_psarc_lists_with_its_manifest_alone(mount):
    tree = mount({"a.psarc": psarc({f"lumps/{n}.core": CORE + bytes([n]) for n in range(100)})})
    assert len(names(tree / "a.psarc/lumps")) == 100
    assert tree.stats()["chunks_decompressed"] == 1


def test_core_in_psarc_finds_its_stream(mount):
    files = {"/Lumps/a.b.core": CORE, "/Lumps/a.b.CoreStream": STREAM}
    group = mount({"a.psarc": psarc(files, flags=2)}) / "a.psarc/Lumps/a.b.core/groups/Sound"
    assert (group / f"{KEY}.bin").read_bytes() == PAYLOAD
    assert (group / f"{KEY}.stream").read_bytes() == b"sound"


def test_psarc_names_that_differ_only_by_case(mount):
    files = {"Lumps/a.txt": b"1", "lumps/a.txt": b"2", "lumps/A.txt": b"3"}
    assert contents(mount({"a.psarc": psarc(files, flags=1)}, "nocase") / "a.psarc") == files


def test_psarc_names_stay_inside(mount):
    folder = mount({"a.psarc": psarc({"../../x.txt": b"1"})}) / "a.psarc"
    [path] = contents(folder)
    assert path.endswith("/x.txt") and ".." not in path.split("/")


@pytest.mark.parametrize(
    "manifest, digests",
    [
        (b"one.txt\0two.txt\0three.txt\0", True),
        (b"three.txt\r\none.txt\r\ntwo.txt", True),
        (b"one.txt\ntwo.txt\nthree.txt\n", False),
    ],
)
def test_psarc_manifest_forms(mount, manifest, digests):
    archive = psarc(SMALL, manifest=manifest, digests=digests)
    assert contents(mount({"a.psarc": archive}) / "a.psarc") == SMALL


def test_lost_manifest_line_shifts_no_name(mount):
    found = contents(mount({"a.psarc": psarc(SMALL, manifest=b"two.txt\nthree.txt")}) / "a.psarc")
    assert b"lacks the names of 1 of 3 files" in found.pop("ERROR.txt")
    assert found == {"unnamed/000001": b"first", "two.txt": b"second", "three.txt": b"third"}


def test_split_psarc(mount):
    whole = psarc(FILES)
    cuts = [whole[:77], *pieces(whole[77:], 20000)]
    parts = {f"a.psarc.666{number:02}": part for number, part in enumerate(cuts)}
    tree = mount(parts)
    assert contents(tree / "a.psarc.66600") == FILES
    assert (tree / "a.psarc.66601").read_bytes() == parts["a.psarc.66601"]


def test_missing_part_is_told_and_gives_no_short_file(mount):
    folder = mount({"a.psarc.66600": psarc(FILES)[:-1000]}) / "a.psarc.66600"
    assert "with all its parts" in (folder / "ERROR.txt").read_text()
    assert (folder / "a/text.txt").read_bytes() == FILES["a/text.txt"]
    assert_unreadable(folder / "twin")


def test_damaged_block_spoils_only_its_file(mount):
    archive = psarc({"good.txt": b"good" * 99, "bad.txt": b"bad" * 99})
    tree = mount({"a.psarc": archive[:-1] + bytes([archive[-1] ^ 1])})
    assert (tree / "a.psarc/good.txt").read_bytes() == b"good" * 99
    assert_unreadable(tree / "a.psarc/bad.txt")
    assert "a zlib block does not decompress" in tree.log()


@pytest.mark.parametrize(
    "archive, reason",
    [
        (psarc(SMALL, codec=b"lzma"), 'offset 8: its codec is "lzma", and only zlib is supported'),
        (psarc(SMALL, codec=b"oodl"), 'its codec is "oodl"'),
        (psarc(SMALL, flags=4), "offset 28: its tables are encrypted; decrypt it first"),
        (b"NPD\0" + NOISE[:99], "it does not start with PSAR"),
    ],
    ids=["lzma", "oodle", "encrypted tables", "encrypted file"],
)
def test_psarc_refusals(mount, archive, reason):
    found = contents(mount({"a.psarc": archive}) / "a.psarc")
    assert reason in found.pop("ERROR.txt").decode()
    assert found == {"unsplit.bin": archive}


LUMPS = [("a.core", CORE, 1), ("a.corestream", STREAM, 4), ("none.txt", b"", 9)]
DISC = [("boot.txt", b"boot", 0), ("cache", [("lumps", LUMPS), ("empty", [])])]


def test_files_dat_with_its_volumes(mount):
    volumes = files_dat(DISC)
    del volumes["FILES09.DAT"]
    tree = mount(volumes)
    folder = tree / "FILES.DAT"
    assert names(folder) == ["boot.txt", "cache"]
    assert names(folder / "cache/empty") == []
    assert (folder / "boot.txt").read_bytes() == b"boot"
    assert (folder / "cache/lumps/none.txt").read_bytes() == b""
    assert (folder / f"cache/lumps/a.core/groups/Sound/{KEY}.stream").read_bytes() == b"sound"
    assert (tree / "FILES01.DAT").read_bytes() == CORE


def test_missing_volume(mount):
    volumes = {name.lower(): content for name, content in files_dat(DISC).items()}
    del volumes["files04.dat"]
    folder = mount(volumes) / "files.dat"
    assert "the volume files04.dat is missing" in (folder / "ERROR.txt").read_text()
    assert (folder / "cache/lumps/a.core/.raw").read_bytes() == CORE
    assert_unreadable(folder / "cache/lumps/a.corestream")


def test_psp_dat_with_repeated_paths(mount):
    [archive] = files_dat([("d", [("a.txt", b"1", 0)]), ("d", [("a.txt", b"1", 0)])]).values()
    assert contents(mount({"PSP.DAT": archive}) / "PSP.DAT") == {"d/a.txt": b"1", "d/a~2.txt": b"1"}


def test_folder_that_holds_itself(mount):
    [archive] = files_dat([("d", [])]).values()
    folder = mount({"PSP.DAT": archive[:-8] + struct.pack("<II", 4, 1)}) / "PSP.DAT"
    assert "folders hold one another" in (folder / "ERROR.txt").read_text()


@pytest.mark.parametrize("is_packed", [True, False])
def test_a_companion_is_found_in_a_folder_of_another_spelling(mount, is_packed):
    core = killzone_core(bytes(16), 1, 2)
    files = {
        "cache/lumps/a.core": core,
        "cache/Lumps/b.core": core,
        "cache/Lumps/a.corestream": b".aa.",
        "Cache/LUMPS/b.corestream": b".bb.",
        "cache/lumps/c.core": core,
        "cache/other/c.corestream": b".cc.",
    }
    root = mount({"a.psarc": psarc(files, flags=1)}) / "a.psarc" if is_packed else mount(files).path
    found = {path.parts[-4]: path.read_bytes() for path in root.glob("*/*/*/groups/*/*.stream")}
    assert found == {"a.core": b"aa", "b.core": b"bb"}
