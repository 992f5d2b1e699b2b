"""Data files: which are in use, which a source lacks, and who says so."""

import gzip
import lzma
import random
import subprocess

import pytest
import zstandard
from builders.decima import archives
from builders.decima import container, cores, horizon, killzone
from builders.glacier import rpkg
from builders.nintendo import archives as nintendo
from builders.oodle import streams
from support import read_json, shell, write_files

from .running import HASH_LIST, PISTOL, lines, packed, report, tool

HORIZON_CORE = archives.horizon_texture("a", 0, 4)
STRANDING_CORE = archives.stranding_texture("a", 0, 4)
DIRECTORS_CUT_CORE = archives.frame(0x3B7A8F4FBDDCD834, bytes(9))
LIST = b"Name\n" * 40_000
HITMAN = {"Runtime/chunk0.rpkg": rpkg.package([rpkg.Resource(PISTOL, "PRIM", b"mesh")])}
INSTALLED_HORIZON = {
    "HorizonZeroDawn.exe": b"MZ",
    "Movies/intro.bk2": b"KB2j",
    "Packed_DX12/Initial.bin": archives.pack({1: HORIZON_CORE * 9}, encode=streams.encode),
}


def older(version, type="Thing"):
    return cores.rttibin(version, [cores.Object(type, b"bytes")])


def names_in(found, key):
    return [file["name"] for file in found[key]]


@pytest.fixture
def default(tmp_path):
    return tmp_path / "data-home/corefs"


@pytest.mark.parametrize(
    "source, game, lacking",
    [
        (INSTALLED_HORIZON, "Horizon Zero Dawn", "hzd_types.json.gz hzd_paths.txt.gz"),
        ({"a/b/c/d/e/f.core": HORIZON_CORE}, "Horizon Zero Dawn", "hzd_types.json.gz"),
        (
            {"data/a.bin": archives.pack({1: bytes(999), 2: STRANDING_CORE}, 512, key=1)},
            "Death Stranding",
            "ds_types.json.gz ds_paths.txt.gz",
        ),
        ({"a.core": DIRECTORS_CUT_CORE}, "Death Stranding Director's Cut", "dsdc_types.json.gz"),
        (
            {"a.bin": archives.pack({1: b"pixels"}, key=1)},
            "Death Stranding or Death Stranding Director's Cut",
            "ds_types.json.gz ds_paths.txt.gz dsdc_types.json.gz dsdc_paths.txt.gz",
        ),
        (
            {"a.psarc": archives.psarc({"a.txt": b"text", "b.core": older("1.73") + bytes(999)})},
            "Killzone 3 or the Until Dawn beta",
            "killzone3_rtti.json until_dawn_beta_types.json",
        ),
        (
            {"a.core": container.wrap(older("2.12"), 4096)},
            "Killzone Shadow Fall or Until Dawn",
            "killzone4_rtti.json until_dawn_rtti.json",
        ),
        (
            {"a.core": container.wrap(older("2.12", "SMGCamera"), 4096)},
            "Until Dawn",
            "until_dawn_rtti.json",
        ),
        ({"a.psarc": archives.psarc({"b.core": older("1.58")})}, "Killzone 2", ""),
        (HITMAN, "HITMAN", "latest-hashes.7z properties.txt hash_list.hmla h1_ZHMTypes.json"
         " h2_ZHMTypes.json h3_ZHMTypes.json"),
        (
            {"romfs/A.pack.zs": zstandard.compress(nintendo.sarc({"a": b"b"}))},
            "Tears of the Kingdom",
            "botw_hashed_names.txt botw_numbered_names.txt",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_game_and_what_it_lacks(folder, mount, source, game, lacking):
    source = folder(source)
    found = report("data", source, status=1 if lacking else 0)
    assert found["games"] == [game] and names_in(found, "lacking") == lacking.split()
    assert all(lack["loss"] and lack["url"].startswith("https://") for lack in found["lacking"])

    said = mount(source).log().splitlines()
    assert len(said) == bool(lacking)
    for line in said:
        assert line.startswith(f"corefs: {game}: without {lacking.replace(' ', ', ')}, ")
        assert line.endswith(f"; run: corefs-tool data --fetch {source}")


def test_other_files_in_the_top_folder_do_not_use_up_the_sample(mount):
    others = {f"shader{n}.bin": b"not a pack" for n in range(100)}
    assert "Horizon Zero Dawn: without" in mount(INSTALLED_HORIZON | others).log()


def test_what_the_other_of_two_possible_games_would_lack_is_told(folder, default):
    write_files(default, {"killzone4_rtti.json": killzone.TYPES.text()})
    said = lines("data", folder({"a.core": older("2.12")}))
    assert said[-1].startswith("If the game is Until Dawn, it lacks until_dawn_rtti.json")


def test_the_command_can_be_pasted_into_a_shell(tmp_path, mount):
    source = write_files(tmp_path / "Director's $(Cut)", INSTALLED_HORIZON)
    for said in mount(source).log(), tool("data", source, status=1).stdout.decode():
        command = said.splitlines()[-1].split("--fetch ")[1]
        assert shell("printf %s " + command) == str(source)


def test_dictionaries_cannot_be_fetched_and_do_not_count_as_a_finding(folder, default):
    write_files(default, dict.fromkeys(["botw_hashed_names.txt", "botw_numbered_names.txt"], LIST))
    mod = {"romfs/A.byml.zs": bytes.fromhex("28b52ffd 21 07 00 010000")}
    [lack] = report("data", folder(mod))["lacking"]
    assert lack["name"] == "ZsDic.pack.zs" and lack["url"] is None and "base=" in lack["remedy"]
    game = {"romfs/Pack/ZsDic.pack.zs": b"?"}
    assert report("data", folder(mod | game))["lacking"] == []
    assert report("data", folder(mod), f"-obase={folder(game)}")["lacking"] == []


def test_a_database_counts_by_its_content_and_a_short_list_does_not(folder, default, mount):
    source = folder(INSTALLED_HORIZON)
    write_files(default, {"mine.json": killzone.TYPES.text(), "few.txt": b"a/b.core\n"})
    assert len(report("data", source, status=1)["lacking"]) == 2
    write_files(default, {"mine.json": horizon.TYPES.text()})
    found = report("data", source, status=1)
    assert names_in(found, "used") == ["few.txt", "mine.json"]
    assert names_in(found, "lacking") == ["hzd_paths.txt.gz"]
    write_files(default, {"hzd_paths.txt": b"a/b.core\n"})
    assert names_in(report("data", source, status=1), "lacking") == ["hzd_paths.txt.gz"]
    write_files(default, {"hzd_paths.txt": b"a/b.core\n" * 20_000})
    assert lines("data", source)[-1] == "Nothing is lacking."
    assert mount(source).log() == ""


def test_data_says_when_it_hides_the_default_folder(folder, default, mount):
    source, other = folder({"a.core": HORIZON_CORE}), folder({})
    write_files(default, {"hzd_types.json": horizon.TYPES.text()})
    remedy = f"data= hides the default folder, which has what is needed: add -o data={default}"
    assert remedy in mount(source, data=other).log()
    assert remedy in tool("verify", source, f"-odata={other}").stderr.decode()
    assert report("data", source, f"-odata={other}", status=1)["lacking"][0]["remedy"] == remedy
    assert mount(source, f"data={default}", data=other).log() == ""


def titled(source, data):
    done = tool("ls", "-R", source, f"-onames=title,data={data}")
    return "pistol.prim" in done.stdout.decode(), done.stderr.decode()


@pytest.mark.parametrize(
    "name, make",
    [
        ("list.gz", gzip.compress),
        ("list.xz", lzma.compress),
        ("list.zst", zstandard.compress),
        ("list.zip", lambda text: packed("zip", {"read me.md": b"a, b", "in/list.txt": text})),
        ("list.7z", lambda text: packed("7zip", {"a.txt": b"a, b" * 9999, "list.txt": text})),
        ("semicolons.csv", lambda text: text.replace(b",", b";")),
        ("columns.csv", lambda text: text.replace(b"\n", b",checked,\n")),
        ("tabs.tsv", lambda text: text.replace(b",", b"\t")),
        ("quotes.csv", lambda text: b'"' + text.strip().replace(b",", b'","') + b'"\r\n'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_forms_of_a_data_file(folder, name, make):
    source, data = folder(HITMAN), folder({name: make(HASH_LIST)})
    assert titled(source, data) == (True, "")
    found = report("data", source, f"-odata={data}", status=1)
    assert name in names_in(found, "used") and "latest-hashes.7z" not in names_in(found, "lacking")


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("spaces.txt", HASH_LIST.replace(b",", b" "), "it is no type database, name list or"),
        ("photo.png", b"\x89PNG\r\n\0\0", "it is no type database, name list or"),
        ("hzd_types.json.gz", gzip.compress(horizon.TYPES.text())[:-30], "damaged or cut short"),
        ("hzd_paths.txt", b"<html>404</html>", "it is not a list of the paths in Decima packs"),
        ("cut.7z", packed("7zip", {"list.txt": HASH_LIST})[:-9], "it cannot be unpacked"),
        ("cut.xz", lzma.compress(HASH_LIST)[:-30], "it cannot be unpacked"),
        ("twice.xz", lzma.compress(gzip.compress(HASH_LIST)), "it is packed twice"),
        ("many.zip", packed("zip", {f"{n}": b"" for n in range(257)}), "the limit of 256"),
        ("mod.json", b'{"name": "a mod"}', "it is no type database, name list or"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_file_that_nothing_can_use_is_named(folder, name, content, cause):
    data = folder({name: content})
    found = report("data", f"-odata={data}")
    [unusable] = found["unusable"]
    assert unusable["name"] == name and cause in unusable["error"] and found["used"] == []
    said = tool("verify", folder({"a.txt": b"text"}), f"-odata={data}").stderr.decode()
    assert f"nothing can use {data / name}: " in said and cause in said


@pytest.mark.parametrize(
    "name, content",
    [
        ("photo.png", b"\x89PNG\r\n\0\0"),
        ("hzd_paths.txt.gz", b"<!DOCTYPE html>"),
        ("hzd_types.json.gz", b"<!DOCTYPE html>"),
        ("hzd_types.json.gz", gzip.compress(b" " * 9000 + horizon.TYPES.text())[:-30]),
        ("hash_list.txt", HASH_LIST.replace(b",", b" ")),
    ],
)
def test_a_mount_and_every_command_name_it_too(folder, mount, name, content):
    source, data = folder({"a.txt": b"text"}), folder({name: content})
    assert f"nothing can use {data}/{name}" in mount(source, data=data).log()
    assert tool("diff", source, source, f"-odata={data}").stderr.count(b"nothing can use") == 1


def test_verify_says_why_it_decoded_nothing_and_keeps_its_exit_code(folder, tmp_path):
    (tmp_path / "oo2core.dll").write_bytes(b"MZ")
    for source, options, expected in [
        ({"a.core": HORIZON_CORE}, [], "without hzd_types.json.gz, objects have no fields"),
        ({"a.core": older("2.19")}, [], "none of the 1 objects has its fields decoded"),
        ({"a.txt": b"text"}, [], "nothing was decoded"),
        ({"a.txt": b"text"}, [f"-ooodle={tmp_path}/oo2core.dll"], "oo2core.dll: it does not load"),
    ]:
        done = tool("verify", folder(source), *options)
        assert done.stdout.endswith(b"found 0 faults.\n") and expected in done.stderr.decode()


def test_the_sources_own_database_is_tried_first_and_alone(folder, default, mount):
    files = {"a.core": horizon.voice("ann", {"English": "Ann"})}
    write_files(default, {"hzd_types.json": horizon.TYPES.text()})
    write_files(default, dict.fromkeys(["ds_types.json", "dsdc_types.json"], b'{"type": broken'))
    tree = mount(files | {"b.core": HORIZON_CORE})
    info = read_json(tree / "a.core/info.json")
    assert info["type_database"] == "hzd_types.json" and "type_database_errors" not in info


def test_a_tie_between_databases_goes_to_the_sources_game(default, mount):
    names = "killzone4_rtti.json", "until_dawn_rtti.json"
    write_files(default, dict.fromkeys(names, killzone.TYPES.text()))
    for other, expected in zip(["Thing", "SMGCamera"], names):
        tree = mount({"a.core": killzone.level("2.12"), "b.core": older("2.12", other)})
        assert read_json(tree / "a.core/info.json")["type_database"] == expected


def bytes_read(process):
    return int(subprocess.check_output(["awk", "/^rchar/ { print $2 }", f"/proc/{process}/io"]))


@pytest.mark.plain
def test_mounting_reads_only_the_start_of_a_file_that_its_user_compressed(default, mount):
    source = {"a.core": older("2.12")}
    before = bytes_read(mount(source).process.pid)
    padding = bytes(random.Random(1).choices(b" \t\r\n", k=4 << 20))
    write_files(default, {"killzone4_rtti.json.gz": gzip.compress(killzone.TYPES.text() + padding)})
    assert 1 << 20 < (default / "killzone4_rtti.json.gz").stat().st_size < 1_700_000
    assert bytes_read(mount(source).process.pid) - before < 256 << 10


@pytest.mark.plain
def test_mounting_reads_little_and_loads_no_library(folder, default, mount):
    noise = archives.pack({1: bytes(4 << 20)})
    source = folder({f"d{n}/{m}.bin": noise for n in range(4) for m in range(3)})
    write_files(default, {"latest-hashes.7z": packed("7zip", {"hash_list.txt": HASH_LIST})})
    process = mount(source).process.pid
    assert 1 << 20 < bytes_read(process) < 3 << 20
    maps = shell('cat "/proc/$1/maps"', process)
    assert "libarchive" not in maps and "libcurl" not in maps
