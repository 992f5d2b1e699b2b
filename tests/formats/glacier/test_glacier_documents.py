"""The views of Glacier resources, loose and in packages."""

import json
import struct

import pytest
from builders.glacier import documents as build
from builders.glacier.documents import (
    CLIP, NONE, RANDOM, SEQUENCE, SWITCH, array, bin1, crc, handle, record, string, u32, variant,
)
from builders.glacier.rpkg import Resource, id_of, package
from support import names, read_json, write_files

HASH = "00000000000000AB"
FIRST = handle(RANDOM, 0)


def hex_key(name):
    return f"{crc(name):08X}"


def hex_id(id):
    return f"{id:016X}"


def test_only_resources_are_claimed(mount):
    ordinary = ["a.json", "a.line", "a.temp", "a.meta", "1234567890abcdef.json", f"x{HASH}.JSON"]
    claimed = [f"{HASH}.repo", f"title.{HASH}~2.JSON", "speech.dlge"]
    mounted = mount({name: b"[]" for name in ordinary + claimed})
    views = [f"{name}.json" for name in claimed] + ["speech.dlge.txt"]
    assert names(mounted.path) == sorted(ordinary + claimed + views)


def test_compiled_shaders_are_not_taken_for_zeldas_terrain(mount):
    files = [f"{HASH}.MATE", f"{hex_id(1)}.mate"]
    mounted = mount(dict.fromkeys([*files, "a.MATE"], b"\0shaders"))
    assert names(mounted.path) == sorted([*files, *(f"{name}.json" for name in files), "a.MATE"])


def test_settings_are_decrypted(mount):
    text = "@partition name=base\r\n// é\r\n"
    encrypted = build.settings(text)
    source = {"thumbs.dat": encrypted, "renamed": encrypted, "packagedefinition.txt": text.encode()}
    mounted = mount({**source, "bad/thumbs.dat": encrypted[:-8] + bytes(8)})
    assert [(mounted / f"{name}.txt").read_bytes() for name in source] == [text.encode()] * 3
    assert (mounted / "thumbs.dat").read_bytes() == encrypted
    assert "CRC-32" in (mounted / "bad/thumbs.dat.txt").read_text()


def test_json_is_reindented_with_its_numbers_untouched(mount):
    text = rb'{"n":[1.10,-0,1E+400,18446744073709551615],"s":"\u65e5\ud83d\ude00\/\n","n":{},"l":"'
    mounted = mount({f"{HASH}.REPO": b"\xef\xbb\xbf" + text + b'\xe9"}\0'})
    assert (mounted / f"{HASH}.REPO.json").read_text() == (
        '{\n  "n": [\n    1.10,\n    -0,\n    1E+400,\n    18446744073709551615\n  ],\n'
        '  "s": "日😀/\\n",\n  "n~2": {},\n  "l": "é"\n}\n'
    )


def test_broken_json_is_reported(mount):
    texts = [b"[1,]", b"[01]", b"[1.]", b'{"a" 1}', b'"a', b'"\\x"', b"[] x", b"[" * 9999, b"{1:2}"]
    mounted = mount({f"{hex_id(n)}.JSON": text for n, text in enumerate(texts)})
    views = [read_json(mounted / f"{hex_id(n)}.JSON.json") for n in range(len(texts))]
    assert [list(view) for view in views] == [["$error"]] * len(texts)


def test_both_shapes_of_ores(view):
    assert view("ORES", bin1(16, string('[{"Id":"a"}]'))) == [{"Id": "a"}]
    assert view("ORES", build.named_ids({"a.jpg": 0x12345678ABCDEF})) == {
        "a.jpg": "0012345678ABCDEF"
    }


@pytest.mark.parametrize(
    "order, options",
    [
        ("xx en fr it de es ru mx br pl cn jp tc", {}),
        ("xx en fr it de es ru cn tc jp", {}),
        ("xx en fr it de es ru slot7 slot8 slot9 slot10", {}),
        ("xx en fr it de es ru mx br pl", {"lead": False}),
        ("xx en fr it de es ru mx br", {"lead": False, "cipher": build.early_cipher}),
    ],
)
def test_string_tables_of_each_game(view, order, options):
    codes = order.split()
    content = build.locr([None] + [[("KEY", f"{code:.2} тек")] for code in codes[1:]], **options)
    assert view("LOCR", content) == {
        "hash": HASH,
        **({"symmetric": True} if "cipher" in options else {}),
        "languages": {code: {hex_key("KEY"): f"{code:.2} тек"} for code in codes[1:]},
    }


@pytest.mark.parametrize("key_list", [build.hmla(keys=["UI_A"]), b"# keys\r\nUI_A\r\n"])
def test_key_names_and_the_text_view(mount, key_list):
    content = build.locr([[], [("UI_A", "one\r\ntwo\tthree"), ("UI_B", ""), ("UI_A", "again")]])
    mounted = mount({f"{HASH}.LOCR": content}, data={"keys": key_list})
    assert read_json(mounted / f"{HASH}.LOCR.json")["languages"] == {
        "xx": {},
        "en": {"UI_A": "one\r\ntwo\tthree", hex_key("UI_B"): "", "UI_A~2": "again"},
    }
    assert (mounted / f"{HASH}.LOCR.txt").read_text() == (
        f"en\tUI_A\tone two three\nen\t{hex_key('UI_B')}\t\nen\tUI_A\tagain\n"
    )


def test_the_text_view_drops_markup(mount):
    prose = {
        "<li>Hide.</li><li>Escape.</li>": "Hide. Escape.",
        "Do all. <LI>One</LI> more<br/>time": "Do all. One more time",
        'a <font color="#FA000E">ta<b>r</b>get</font>': "a target",
        "1 < 2 > 0, <name>, <i <b>x</b> <b": "1 < 2 > 0, <name>, <i x <b",
    }
    mounted = mount({f"{HASH}.LOCR": build.locr([[(text, text) for text in prose]])})
    lines = (mounted / f"{HASH}.LOCR.txt").read_text().splitlines()
    assert [line.split("\t")[2] for line in lines] == list(prose.values())
    assert list(read_json(mounted / f"{HASH}.LOCR.json")["languages"]["xx"].values()) == list(prose)


def test_a_line_finds_its_text_wherever_it_is(mount, tmp_path):
    def table(text):
        return Resource(1, "LOCR", build.locr([[], [("OTHER", "no"), ("KEY", text)]]))

    line = Resource(2, "LINE", build.line("KEY"), [1])
    game = {"chunk0.rpkg": package([table("old")]), "chunk0patch2.rpkg": package([table("base")])}
    source = {
        "own/a.rpkg": package([line, table("own")]),
        **line.loose("loose/"), **table("loose").loose("loose/"),
        **line.loose("typed/LINE/"), **table("typed").loose("typed/LOCR/"),
        "near/a.rpkg": package([line]), "near/chunk0patch9.rpkg": package([table("near")]),
        "base/a.rpkg": package([line]),
    }
    mounted = mount(source, f"base={write_files(tmp_path / 'game', game)}")
    views = {name: next((mounted / name).rglob("*.LINE.json")) for name in names(mounted.path)}
    assert {name: read_json(path)["languages"]["en"] for name, path in views.items()} == {
        name: name for name in ("own", "loose", "typed", "near", "base")
    }


def test_references_of_loose_files(mount):
    meta = {"hash_reference_data": [{"hash": "[A].pc_b"}, {"hash": hex_id(5)}]}
    mounted = mount({
        **{f"{hex_id(n)}.ASET": u32(1, 0) for n in range(3)},
        f"{hex_id(1)}.ASET.meta.JSON": json.dumps(meta).encode(),
        f"{hex_id(2)}.ASET.meta": b"short",
    })
    absent, from_json, damaged = (read_json(mounted / f"{hex_id(n)}.ASET.json") for n in range(3))
    assert absent == [{"$reference": 1}, {"$reference": 0}]
    assert from_json == [hex_id(5), hex_id(id_of("[a].pc_b"))]
    assert "its .meta file" in damaged["$error"]


@pytest.mark.parametrize(
    "slots, first_game, last", [(10, False, "jp"), (13, False, "tc"), (12, True, "jp")]
)
def test_dialogue_events(view, slots, first_game, last):
    translations = {1: (2, NONE, "Hello"), 2: (NONE, NONE, "Salut"), slots - 1: (3, 2, "やあ")}
    records = [
        build.clip("Tag", "take", slots, translations, first_game),
        build.container(RANDOM, [(handle(CLIP, 0), [0xFFFFFF])]),
        build.container(SWITCH, [(handle(RANDOM, 0), [crc("Case"), 1])], crc("Group"), 2),
        build.container(SEQUENCE, [(handle(SWITCH, 1), [])]),
    ]
    data = {"keys": build.hmla(["Tag"], ["Group", "Case"])}
    clip = {
        "type": "WavFile", "weight": 1, "wavName": hex_key("take"), "soundtag": "Tag",
        "defaultWav": hex_id(12), "defaultFfx": None,
        "languages": {
            "en": "Hello", "fr": "Salut",
            last: {"wav": hex_id(13), "ffx": hex_id(12), "subtitle": "やあ"},
        },
    }
    choice = {"type": "Random", "cases": ["Case", "00000001"], "containers": [clip]}
    switch = {"type": "Switch", "switchKey": "Group", "default": "00000002", "containers": [choice]}
    assert view("DLGE", build.dlge(records, handle(SEQUENCE, 2)), range(10, 14), data) == {
        "hash": HASH, "DITL": hex_id(10), "CLNG": hex_id(11),
        "rootContainer": {"type": "Sequence", "containers": [switch]},
    }


def test_the_small_tables(view):
    assert view("DITL", u32(1, 1, 0xC), [7, 8])["soundtags"] == {"0000000C": hex_id(8)}
    assert view("CLNG", b"\0\1")["languages"] == {"xx": False, "en": True}
    assert view("RTLV", build.rtlv({"jp": 1 << 40}, {"en": "//(0,7)\\\\Hi"})) == {
        "hash": HASH, "videos": {"jp": hex_id(1 << 40)}, "subtitles": {"en": "//(0,7)\\\\Hi"}
    }


def test_values_of_properties(view):
    cases = [
        ("int8", 1, b"\xff", -1),
        ("uint64", 8, b"\xff" * 8, "18446744073709551615"),
        ("float32", 4, struct.pack("<f", 0.1), 0.1),
        ("float64", 8, struct.pack("<d", 0.1), 0.1),
        ("ZItem.EMode", 4, u32(-2), -2),
        ("SColorRGBA", 16, struct.pack("<4f", 1, 2, 3, 4), {"r": 1, "g": 2, "b": 3, "a": 4}),
        ("ZRepositoryID", 16, bytes(range(16)), "03020100-0504-0706-0809-0a0b0c0d0e0f"),
        ("ZGameTime", 8, u32(-5, -1), {"m_nTicks": "-5"}),
        ("TArray<TArray<ZString>>", 24, array(24, [array(16, [string("a")])]), [["a"]]),
        ("void", 0, None, None),
    ]
    values = {"m_first": variant("SOnlyTheGameKnows", 4, u32(0))}
    values |= {name: variant(name, size, value) for name, size, value, _ in cases}
    entity = view("TEMP", build.temp([values]), data={"properties": b"m_first\n"})["subEntities"][0]
    assert entity["propertyValues"] == [
        {"nPropertyID": "m_first", "value": {"$type": "SOnlyTheGameKnows", "$undecoded": True}},
        *({"nPropertyID": crc(n), "value": {"$type": n, "$val": shown}} for n, *_, shown in cases),
    ]


@pytest.mark.parametrize("game, count", [(3, 11), (2, 14), (2, 1)])
def test_factories_of_each_game(view, game, count):
    """11 of one size take as many bytes as 14 of the other."""
    entities = view("TEMP", build.temp([{}] * count, game))["subEntities"]
    assert ["platformSpecificPropertyValues" in item for item in entities] == [game == 3] * count


@pytest.mark.parametrize("game, key", [(3, "subEntities"), (1, "entityTemplates")])
def test_blueprints_of_each_game(view, game, key):
    blueprint = view("TBLU", build.tblu("Root", 2**64 - 2, game))
    [entity], [pin] = blueprint[key], blueprint["pinConnections"]
    assert (entity["entityName"], entity["entityId"]) == ("Root", str(2**64 - 2))
    assert entity["entitySubsets"] == [["Rooms", {"entities": [0]}]]
    assert (pin["fromPinName"], "constantPinValue" in pin) == ("Out", game == 3)


def test_other_roots(view):
    group = {0: string("G"), 16: array(16, [string("a")])}
    assert view("WSGB", bin1(40, record(group))) == {"name": "G", "values": ["a"]}
    assert view("ENUM", bin1(64, record({**group, 40: array(4, [u32(3)])})))["itemValues"] == [3]
    assert view("VIDB", build.named_ids({"v": 9}))["videos"] == [{"name": "v", "video": hex_id(9)}]
    assert view("GFXF", build.gfxf(b"GFX"))["m_pAdditionalFileData"] == ["4453"]
    first_game = bin1(32, record({0: build.type_field("zthing"), 8: array()}))
    assert view("CBLU", first_game) == {"typeName": "zthing", "subsets": []}


def variant_that_holds_itself(image, at):
    build.type_field("ZVariant")(image, at)
    image.point(at + 8, at)


def strings_sharing_a_text(image, at):
    text = image.add(50_000, [b"x" * 50_000])
    shared = record({0: u32(50_000), 8: lambda image, at: image.point(at, text)})
    array(16, [shared] * 2000)(image, at)


@pytest.mark.parametrize(
    "kind, content, cause",
    [
        ("LOCR", build.locr([[("KEY", "text")]])[:-2], "ends early"),
        ("LOCR", b"\0" + u32(5, 1 << 31), "cannot fit"),
        ("DLGE", u32(0, 1) + b"\x09" * 20, "do not fit"),
        ("DLGE", build.dlge([build.container(RANDOM, [(FIRST, [])])], FIRST), "used before"),
        ("TEMP", b"not what its name says", "no BIN1 header"),
        ("TEMP", build.temp([{"a": variant_that_holds_itself}]), "nested"),
        ("WSWB", bin1(40, record({0: string(""), 16: strings_sharing_a_text})), "shared parts"),
        ("TBLU", bin1(200, b"\1" * 200), "lists none"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_becomes_an_error_view(view, kind, content, cause):
    assert cause in view(kind, content)["$error"]
