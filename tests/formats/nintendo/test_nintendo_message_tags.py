"""An MSBT's control tags: by name in .resolved.json, and as words in .txt."""

import struct

from builders.nintendo.documents import msbt, tag_texts
from support import read_json

PAGE, RED = (0, 4, b""), (0, 3, b"\0\0")
PRICE = tag_texts("Price") + b"\xff\xff"

# The parts of a message, its text with tags by name, and its words.
CASES = [
    (["a.", PAGE, RED, "B"], "a.<page><color 0>B", "a. B"),
    (["a ", PAGE, "b", PAGE, " c\n", PAGE, "d"], "a <page>b<page> c\n<page>d", "a b c d"),
    ([PAGE, "a", PAGE, PAGE, (2, 29, b""), PAGE], "<page>a<page><page><player_name><page>",
     "a {player_name}"),
    ([(0, 0, b"\2\0" + tag_texts("けん")), "剣"], '<ruby 2 "けん">剣', "剣"),
    ([(0, 1, b"\xff\xff"), (0, 2, b"\x7d\0")], "<font -1><size 125>", ""),
    ([(1, 0, b"\5\0\0\0"), (1, 1, struct.pack("<f", 1.5))], "<pause 5><speed 1.5>", ""),
    ([(1, 4, b"\x0a\xcd"), (1, 4, b"\x63\xcd")], "<icon A><icon 99>", "[A][icon 99]"),
    ([(2, 2, PRICE + b"\1\xcd")], '<number2 "Price" -1 1>', "{Price}"),
    ([(2, 16, PRICE + b"\0\1")], '<number16 "Price" -1 0 1>', "{Price}"),
    ([(2, 11, tag_texts("Item") + b"\2\0")], '<string11 "Item" 2>', "{Item[2]}"),
    ([(3, 0, b"\1\0"), (3, 0, b"\x08\1")], "<emotion pleasure_face 0><emotion pleasure 1>", ""),
    ([(3, 1, b""), "a", (3, 1), (0, 4), "b"], "<italic>a</italic></page>b", "ab"),
    ([(4, 0, tag_texts('"Hi"'))], r'<voice "\"Hi\"">', ""),
    ([(201, 3, b""), (201, 1, b""), (2, 3, b"")], "<upper><definite><horse>", "{definite}{horse}"),
    ([(201, 6, tag_texts("gem", "gems", ""))], '<plural "gem" "gems" "">', "gems"),
    (["run", (201, 6, tag_texts("s", "", ""))], 'run<plural "s" "" "">', "run(s)"),
    ([(201, 5, tag_texts("der", "die", "das"))], '<gender "der" "die" "das">', "(der/die/das)"),
    (["검", (201, 7, tag_texts("을", "를"))], '검<batchim_object "을" "를">', "검(을/를)"),
    (["alt", (201, 10, tag_texts(*["er", "e"] * 6))], "alt<declension" + ' "er" "e"' * 6 + ">",
     "alt(er/e)"),
    ([(1, 4, b"\x0a\0"), (2, 3, b"\0\0"), (4, 0, b"\4\0a\0"), (4, 0, b"\1\0a\xcd"), (9, 9, b"")],
     "<1:4 0a00><2:3 0000><4:0 04006100><4:0 010061cd><9:9>", ""),
]


def named_and_words(path):
    named = read_json(path.with_name(path.name + ".resolved.json")).values()
    lines = path.with_name(path.name + ".txt").read_text().splitlines()
    return [(message["text"], line.split("\t")[1])
            for message, line in zip(named, lines, strict=True)]


def test_each_kind_of_tag(mount):
    tree = mount({"a.msbt": msbt([(None, parts) for parts, _, _ in CASES])})
    assert named_and_words(tree / "a.msbt") == [case[1:] for case in CASES]
    assert read_json(tree / "a.msbt.json")["#0"] == {"text": "a.<0:4><0:3 0000>B"}


def test_another_game_has_only_group_0_named(mount):
    parts = ["a", PAGE, (0, 2, b"\0\x7d"), (2, 3, b""), "b"]
    tree = mount({"a.msbt": msbt([("A", parts)], ">", ATR1=bytes(8))})
    assert named_and_words(tree / "a.msbt") == [("a<page><size 125><2:3>b", "a b")]
