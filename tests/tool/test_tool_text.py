"""corefs-tool text."""

import csv
import io
import struct

import pytest
from builders.decima import archives, cores, horizon, killzone
from builders.decima.tails import text_slots
from builders.glacier import documents, rpkg
from builders.glacier.documents import CLIP, NONE, RANDOM, SWITCH, clip, container, crc, handle
from builders.nintendo.archives import sarc, zstd
from builders.nintendo.documents import msbt
from support import shell

from tool.running import TOOL, complaint, key, report, tool


def table(*arguments, status=0):
    text = tool("text", *arguments, status=status).stdout.decode()
    assert text.startswith("\ufeff") and text.endswith("\r\n")
    return list(csv.reader(io.StringIO(text[1:], newline=""), strict=True))


def mals(**files):
    return zstd(sarc({f"Msg/{name}.msbt": msbt([(label, [text]) for label, text in texts.items()])
                      for name, texts in files.items()}))


ZELDA = {
    "Mals/USen.Product.121.sarc.zs": mals(Shop={"Buy": "Buy", "Sell": "Sell"}, Map={"N": "North"}),
    "Mals/JPja.Product.121.sarc.zs": mals(Shop={"Sell": "売る", "Only": "だけ"}),
}
SHOP = "Mals/*.Product.121.sarc/Msg/Shop.msbt"


@pytest.mark.threads
def test_languages_in_separate_files_share_a_row(folder):
    assert table(folder(ZELDA)) == [
        ["path", "key", "speaker", "USen", "JPja"],
        ["Mals/*.Product.121.sarc/Msg/Map.msbt", "N", "", "North", ""],
        [SHOP, "Sell", "", "Sell", "売る"],
        [SHOP, "Only", "", "", "だけ"],
        [SHOP, "Buy", "", "Buy", ""],
    ]


def test_chosen_languages_and_paths(folder):
    source = folder(ZELDA)
    assert [row[3:] for row in table("--language", "jpja", source)] == [
        ["JPja"], [""], ["売る"], ["だけ"], [""]]
    assert table("--language=JPja", "--language=USen", source)[0][3:] == ["JPja", "USen"]
    assert "the languages here are: USen, JPja" in complaint("text", "--language=German", source)
    japanese = [{"path": SHOP, "key": "Sell", "speaker": "", "text": {"JPja": "売る"}},
                {"path": SHOP, "key": "Only", "speaker": "", "text": {"JPja": "だけ"}}]
    archive = "Mals/JPja.Product.121.sarc.zs"
    assert report("text", source, archive, f"{archive}/Msg/Shop.msbt") == japanese
    assert [row["text"] for row in report("text", source / archive / "Msg")] == [
        row["text"] for row in japanese]


def test_the_source_s_own_folder_may_name_the_language(folder):
    source = folder({"EUde/a.msbt": msbt([("0012", ["Ja"])])})
    for operand in (source / "EUde", source / "EUde/a.msbt"):
        assert tool("text", operand).stdout.endswith(b'speaker,EUde\r\na.msbt,"0012",,Ja\r\n')
    assert "is a view" in complaint("text", source, "EUde/a.msbt.json")


def test_a_mod_gives_its_text(folder):
    mod = folder({"romfs/Mals/USen.Product.110.sarc.zs": mals(Shop={"Sell": "Flog"})})
    assert [SHOP, "Sell", "", "Flog", "売る"] in table(f"-omod={mod}", folder(ZELDA))


def test_tags_are_named_and_a_repeated_label_is_kept(folder):
    messages = [("A", ["dawn.", (0, 4, b""), "Go", (0, 3, struct.pack("<h", -1))]), ("A", [""])]
    assert [(row["key"], row["text"]) for row in report("text", folder({"a.msbt": msbt(messages)}))
            ] == [("A", {"unknown": "dawn.<page>Go<color -1>"}), ("A~2", {"unknown": ""})]


def test_horizon_has_speakers_also_for_text_in_another_core(folder, typed):
    far = {"Name": "far", "Text": (horizon.uuid("away"), "texts", 2)}
    sentences = [("SentenceResource", who, far | {"Voice": (horizon.uuid(who), f"voices/{who}", 2)})
                 for who in ("bob", "ann")]
    source = folder({
        "scene.core": horizon.scene("s", [("hi", "ann", {"English": "Hi", "Japanese": "やあ"})]),
        "far.core": horizon.core(*sentences),
        "texts.core": horizon.core(horizon.text("away", {"French": "Loin"})),
        "voices/ann.core": horizon.voice("ann", {"English": "Ann"}),
    })
    assert table(typed, source) == [
        ["path", "key", "speaker", "English", "French", "Japanese"],
        ["scene.core", key("hi text"), "Ann", "Hi", "", "やあ"],
        ["texts.core", key("away"), "Ann, bob", "", "Loin", ""],
        ["voices/ann.core", key("shown"), "", "Ann", "", ""],
    ]


def test_an_unnamed_core_gives_its_text_past_a_damaged_object(folder):
    texts = [horizon.uuid("a") + b"\xff" * 50, horizon.uuid("b") + text_slots({"German": "Ja"})]
    core = cores.frames([(horizon.HORIZON_TEXT, text) for text in texts])
    done = tool("text", folder({"Initial.bin": archives.pack({"t.core": core})}), status=2)
    [row] = done.stdout.decode().splitlines()[1:]
    assert row.startswith("Initial.bin/unnamed/")
    assert row.replace('"', "").endswith(f"{key('b')},,Ja")
    assert done.stderr.decode().count(f"the text {key('a')} cannot be read") == 1


def test_killzone(folder):
    data = folder({"types.json": killzone.TEXT_TYPES.text()})
    source = folder({"french/a.core": killzone.text_lump("1.73")})
    rows = table(f"-odata={data}", source)
    assert rows[0][3:] == ["English", "French", "LATAMPOR"]
    assert {row[0] for row in rows[1:]} == {"*/a.core"}
    assert [row[1:] for row in rows[1:]] == [
        ["START", "", "", "Start\tgame", ""],
        ["QUIT", "", "", "Quit", ""],
        ["PAUSE_QUIT", "Echo", "", "Quit", ""],
        ["START~2", "", "", "日本語", ""],
        ["intro/1", "4", "Hello?", "", "Olá?"],
        ["sign/1", "", "", "Keep out", ""],
    ]


SUBTITLE = r"//[DIANA]\\//(1,2.5)\\Good evening,//(2.5,4)\\47.//[]\\//[GREY]\\Hm.//[DIANA]\\"


def hitman():
    records = [
        clip("Tag", "take", 10, {1: (NONE, NONE, r"//(0,3)\\<i>Soup</i>?"), 4: (2, 2, "Suppe?")}),
        clip("Tag", "take", 10, {4: (NONE, NONE, "Nein")}),
        clip("Tag", "mute", 10, {}),
        container(RANDOM, [(handle(CLIP, 0), [1]), (handle(CLIP, 2), [1])]),
        container(SWITCH, [(handle(RANDOM, 0), [crc("CHEF"), 7]), (handle(CLIP, 1), [])],
                  crc("AI_NPC_ID")),
    ]
    return {"chunk0.rpkg": rpkg.package([
        rpkg.Resource(1, "LOCR", documents.locr([None, [("KEY", "<b>On</b>")], [("KEY", "Oui")]])),
        rpkg.Resource(2, "DLGE", documents.dlge(records, handle(SWITCH, 1))),
        rpkg.Resource(3, "RTLV", documents.rtlv({"en": 5}, {"en": SUBTITLE, "fr": ""})),
    ])}, {"hash_list.hmla": documents.hmla([], ["CHEF"], ["KEY", "take"])}


def test_hitman(folder):
    source, data = map(folder, hitman())
    assert [row[1:] for row in table(f"-odata={data}", source)] == [
        ["key", "speaker", "en", "fr", "de"],
        ["take", "CHEF, 00000007", r"//(0,3)\\<i>Soup</i>?", "", "Suppe?"],
        ["take~2", "", "", "", "Nein"],
        ["KEY", "", "<b>On</b>", "Oui", ""],
        ["subtitles", "DIANA, GREY", SUBTITLE, "", ""],
    ]


def test_hitman_dialogue_has_text_views_without_markup(mount):
    source, data = hitman()
    package = mount(source, data=data) / "chunk0.rpkg"
    assert (package / f"DLGE/{2:016X}.DLGE.txt").read_text() == (
        "en\ttake\tSoup?\nde\ttake\tSuppe?\nde\ttake~2\tNein\n")
    assert (package / f"RTLV/{3:016X}.RTLV.txt").read_text() == (
        "en\tsubtitles\tDIANA: Good evening, 47. GREY: Hm. DIANA:\n")


CELLS = {
    "=1+1": "'=1+1", "+x": "'+x", "- Hm?": "'- Hm?", "@a": "'@a", " \n=A1": "' \n=A1",
    "\tx": "'\tx", "＝1": "'＝1", 'a "b", c': 'a "b", c', "one\r\ntwo": "one\r\ntwo", "a;=b": "a;=b",
    "a\x1b[2J": r"a\x1b[2J", "a=b": "a=b",
}


def test_no_cell_is_a_formula_and_json_is_exact(folder):
    source = folder({"=USen.msbt": msbt([(f"-{n}", [text]) for n, text in enumerate(CELLS)])})
    assert table(source)[1:] == [
        ["'=*.msbt", f"'-{n}", "", cell] for n, cell in enumerate(CELLS.values())]
    assert b',"a;=b"\r\n' in tool("text", source).stdout
    assert [row["text"]["USen"] for row in report("text", source)] == list(CELLS)


def test_damage_costs_only_its_file(folder):
    source = folder(ZELDA | {"Mals/EUde.Product.121.sarc.zs": mals(Shop={"Buy": "Kauf"})[:-9]})
    assert table(source, status=2) == table(folder(ZELDA))
    assert "Mals/EUde.Product.121.sarc" in complaint("text", source)


def test_what_is_missing_or_too_long_is_said(folder):
    assert b"no text was found" in tool("text", folder({"a.txt": b"x"})).stderr
    source = folder({"a.msbt": msbt([("A", ["é" * 32767]), ("B", ["x" * 32768])])})
    assert b"Excel's limit of 32767 characters: 1;" in tool("text", source).stderr


@pytest.mark.plain
def test_memory_does_not_follow_the_size_of_the_text(folder, tmp_path):
    archive = mals(**{f"F{n}": {"A": "x" * 20000} for n in range(50)})
    source = folder({f"{n}/{language}.sarc.zs": archive
                     for n in range(50) for language in ("USen", "EUde")})
    command = 'command time -o "$3" -f %M "$1" text -o cache=8m "$2" | wc -c'
    size = int(shell(command, TOOL, source, tmp_path / "peak"))
    assert size > 100_000_000 and int((tmp_path / "peak").read_text()) * 1024 < size * 0.6
