"""The views of BYML, AAMP, MSBT, the tables and the headers."""

import gzip
import math
import struct

import pytest
from builders.nintendo import documents as build
from builders.nintendo.archives import zstd
from builders.nintendo.byml import Typed, byml
from builders.nintendo.saves import cai
from support import names, read_json

NODES = {
    "string": ("ハイラル \"x\"", "ハイラル \"x\""), "blob": (b"\0\1\2", "AAEC"),
    "aligned": (Typed(0xA2, b"abcd"), "YWJjZA=="), "bool": (True, True), "null": (None, None),
    "s32": (-5, -5), "u32": (Typed(0xD3, 2**32 - 1), 2**32 - 1), "f32": (0.1, 0.1),
    "nan": (math.nan, "NaN"), "s64": (Typed(0xD4, -2**63), str(-2**63)),
    "u64": (Typed(0xD5, 2**64 - 1), str(2**64 - 1)), "f64": (Typed(0xD6, 1 / 3), 1 / 3),
    "array": ([1, "a", [], {}, 2.5], [1, "a", [], {}, 2.5]),
    "uniform": (Typed(0xC8, [1, 2, 3, 4, 5]), [1, 2, 3, 4, 5]),
    "ordered": (Typed(0xC4, {"b": 1, "a": 2}), {"a": 2, "b": 1}),
    "hash32": (Typed(0x20, {1: "a", 0xFFFFFFFF: 2}), {"0x00000001": "a", "0xffffffff": 2}),
    "hash64": (Typed(0x21, {2**63 + 1: 1}), {"0x8000000000000001": 1}),
    "hash96": (Typed(0x22, {1 + (1 << 88): 1}), {"01" + "00" * 10 + "01": 1}),
    "ordered hash": (Typed(0x30, {3: 1, 2: [4]}), {"0x00000002": [4], "0x00000003": 1}),
}


def hashed(name):
    return f"0x{build.crc(name):08x}"


@pytest.mark.parametrize("order", "<>")
def test_byml_has_every_node_in_every_version(views, order):
    root = {name: stored for name, (stored, _) in NODES.items()}
    files = {f"{version}.byml": byml(root, order, version) for version in range(1, 8)}
    files["relocated.bgyml"] = byml(root, order, table_type=0xC5)
    files["sniffed"] = files["misnamed.msbt"] = files["7.byml"]
    assert views(files) == [{name: shown for name, (_, shown) in NODES.items()}] * len(files)


@pytest.mark.parametrize("order", "<>")
def test_byml_has_any_root(views, order):
    files = {f"{name}.byml": byml(stored, order) for name, (stored, _) in NODES.items()}
    assert views(files) == [shown for _, shown in NODES.values()]


def test_byml_with_a_table_of_blobs(views):
    files = {"a.byaml": byml([b"abc", "s", b"d"], ">", 1, blob_table=True),
             "b.byaml": byml({"k": 1}, ">", 1, blob_table=True)}
    assert views(files) == [["YWJj", "s", "ZA=="], {"k": 1}]


def test_byml_sharing_is_bounded(views):
    shared, cycle, bomb = {"a": 1}, [], ["x" * 1000]
    cycle += [cycle, cycle]
    for _ in range(40):
        bomb = [bomb, bomb]
    found = views({"a.byml": byml([shared, shared]), "b.byml": byml(cycle), "c.byml": byml(bomb)})
    assert found[0] == [shared, shared]
    assert "cycle" in found[1]["$error"] and "limit" in found[2]["$error"]


def test_repeated_keys_stay_distinct(views):
    stored = byml({"key1": 1, "key2": 2, "key1~2": 3}).replace(b"key2", b"key1")
    assert views({"a.byml": stored}) == [{"key1": 1, "key1~2": 3, "key1~3": 2}]


def test_one_changed_value_changes_one_line(mount):
    def files(word):
        return {
            f"{word}.byml": byml({"a": [word, "m", b"blob"], "z": [1.0, 2.0]}),
            f"{word}.aamp": build.aamp(({"o": {"s": (20, word), "t": (20, "m")}}, {})),
            f"{word}.msbt": build.msbt([("A", [word]), ("B", ["m"])]),
            f"{word}.speaker.msbt": build.msbt([("A", []), ("B", [])], speakers=[word, "m"]),
        }

    tree = mount(files("a") | files("zebra"))
    for pair in zip(files("a"), files("zebra")):
        old, new = ((tree / f"{name}.json").read_text().splitlines() for name in pair)
        assert sum(a != b for a, b in zip(old, new, strict=True)) == 1


def test_tags_by_path(mount):
    tags = {("Work/", "A", ".gyml"): ["X", "Z"], ("Work/", "B", ".gyml"): [],
            ("Work/", "C", ".gyml"): ["Y", "Z"]}
    name = "Tag.Product.120.rstbl.byml"
    tree = mount({name + ".zs": zstd(build.tag_table(tags))})
    assert read_json(tree / f"{name}.tags.json") == {"".join(k): v for k, v in tags.items()}
    assert read_json(tree / f"{name}.json")["TagList"] == ["X", "Y", "Z"]


def test_particles_are_a_file(mount):
    particles = build.switch_file(b"VFXB    ", b"Fire")
    tree = mount({"a.esetb.byml": byml({"Esets": [], "PtclBin": Typed(0xA2, particles)}),
                  "b.esetb.byml": byml({"Esets": []})})
    assert (tree / "a.esetb.byml.ptcl").read_bytes() == particles
    assert read_json(tree / "a.esetb.byml.ptcl.json")["name"] == "Fire"
    assert "b.esetb.byml.ptcl" not in names(tree.path)


def test_aamp_has_every_type(views):
    curve = [1, 2] + [0.5] * 30
    values = [True, 0.25, -3, [1, 2], [1, 2, 3], [1, 2, 3, 4], [0, 0.5, 1, 1], "a", "b", curve,
              curve * 2, curve * 3, curve * 4, [-1, 2], [0.5], "c", [0, 0, 0, 1], 2**32 - 1,
              [2**31], b"abc", "日本"]
    stored = build.aamp(({"same": {f"p{i}": (i, v) for i, v in enumerate(values)}},
                         {"same": ({}, {})}), version=9)
    shown = {hashed(f"p{i}"): "YWJj" if i == 19 else v for i, v in enumerate(values)}
    root = {"objects": {hashed("same"): shown},
            "lists": {hashed("same"): {"objects": {}, "lists": {}}}}
    expected = {"type": "xml", "version": 9, "root": root}
    assert views({"a.bphhb": stored, "a.bdrop": stored}) == [expected] * 2


@pytest.mark.parametrize("save", [
    str.encode, lambda text: gzip.compress(text.encode()), lambda text: text.encode("utf-16"),
    lambda text: text.replace("\n", " \r\n\r\n").encode("utf-8-sig"),
])
def test_aamp_names_come_from_lists(views, save):
    parameters = dict.fromkeys(["速度", "Item042Rate", "secret"], (2, 1))
    stored = build.aamp(({}, {"bone_list": ({"bone_0": parameters, "bone02": {}}, {})}))
    lists = {"words": save("bone_list\n%s%n\n速度"), "more": save("Item%03dRate\n")}
    [view] = views({"a.aamp": stored}, lists)
    assert view["root"]["lists"]["bone_list"]["objects"] == {
        "bone_0": {"速度": 1, "Item042Rate": 1, hashed("secret"): 1}, "bone02": {}}


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("encoding", range(3))
def test_msbt(mount, order, encoding):
    parts = ["Take the\n", (0, 3, b"\0\0"), "剣\U0001F5E1", (0, 3), (0, 4, b""), "\r\nnow"]
    messages = [("Talk", parts), (42, ["by id"]), (None, [])]
    tree = mount({"a.msbt": build.msbt(messages, order, encoding, ATO1=b"unknown")})
    assert list(read_json(tree / "a.msbt.json").items()) == [
        ("Talk", {"text": "Take the\n<0:3 0000>剣\U0001F5E1</0:3><0:4>\r\nnow"}),
        ("42", {"text": "by id"}), ("#2", {"text": ""})]
    assert (tree / "a.msbt.txt").read_text() == "Talk\tTake the 剣\U0001F5E1 now\n42\tby id\n#2\t\n"


def test_msbt_attributes_and_styles(views):
    messages = [("A", ["x"])]
    files = {"a.msbt": build.msbt(messages, speakers=["Impa"], TSY1=struct.pack("<I", 6)),
             "b.msbt": build.msbt(messages, ATR1=struct.pack("<3I", 1, 4, 0xFF))}
    assert views(files) == [{"A": {"text": "x", "attribute_text": "Impa", "style": 6}},
                            {"A": {"text": "x", "attribute": "ff000000"}}]


def test_size_tables(views):
    hashes, named = [(0xFF, 10), (0x100, 20)], {"Pack/A.pack": 30}
    tables = [build.restbl(hashes, named), build.restbl(hashes, named, stated_width=0),
              build.rstb(hashes, named, "<"), build.rstb(hashes, named, ">"),
              *(build.size_entries(hashes, {}, order, 0) for order in "<>")]
    found = views({f"{i}.rsizetable": table for i, table in enumerate(tables)})
    assert [view["hashes"] for view in found] == [{"0x000000ff": 10, "0x00000100": 20}] * 6
    assert [view["names"] for view in found] == [named] * 4 + [{}] * 2


def test_lists(views):
    files = {"a.bstar": build.bstar(["one", "two"]), "a.blal": build.blal([1, 0xABCDEF01]),
             "b.blal": build.blal([2], ">")}
    assert views(files) == [["one", "two"], ["0x00000001", "0xabcdef01"], ["0x00000002"]]


def test_a_header_stays_whatever_follows_it(views):
    def words(magic, *numbers):
        return magic + struct.pack(f"<{len(numbers)}I", *numbers)

    parameters = {"type": "xml", "version": 0, "root": {"objects": {}, "lists": {}}}
    cases = {
        "a.bfevfl": (build.switch_file(b"BFEVFL", b"Warp"),
                     {"version": "3.2.1", "name": "Warp", "timeline_count": 5}),
        "a.bnsh": (build.switch_file(b"BNSH", b"s"), {"format": "BNSH", "byte_order": "little"}),
        "a.asb": (words(b"ASB ", 0x417, 0, 2, 3, 0, 0, 0, 0, 40) + b"n\0",
                  {"name": "n", "node_count": 3}),
        "a.baev": (words(b"BFFH", 0, 16, 8), {"alignment": 8}),
        "a.bphcl": (build.cloth(build.aamp(({}, {}))), {"kind": "cloth", "parameters": parameters}),
        "a.belnk": (words(b"XLNK", 12, 33), {"version": 33}),
        "a.bagst": (b"AGST\xfe\xff\0\2", {"version": 2, "byte_order": "big"}),
        "a.baatarc": (words(b"ATRA", 1, 16, 6), {"count": 6}),
        "a.cai": (cai(["Fan", "Wing"]), {"actors": ["Fan", "Wing"]}),
        "a.tscb": (words(b"TSCB", 0x70C), {"version": 0x70C}),
        "a.cutinfo": (words(b"GECR", 1, 4, 16), {"cut_count": 4}),
        "a.sav": (words(b"", 0x01020304, 7, 32), {"version": 7}),
        "a.beco": (words(b"", 0x112233, 5, 10, 0), {"row_count": 5, "divisor": 10}),
        "bare.beco": (words(b"", 1, 3), {"format": "BECO", "size": 8}),
        "a.bhtmp": (words(b"", 2, 3), {"rows": 2, "columns": 3}),
        "a.blwp": (words(b"", 0, 9), {"count": 9}),
        "a.wbr": (words(b"", 1, 8) + b"Sword".ljust(64, b"\0"), {"names": ["Sword"]}),
        "a.hght": (bytes(256 * 256 * 2), {"width": 256, "cell_size": 2}),
        "a.mate": (bytes(256 * 256 * 4), {"height": 256, "cell_size": 4}),
        "a.extm": (bytes(64 * 64 * 8), {"width": 64, "cell_size": 8}),
    }
    found = views({name: stored for name, (stored, _) in cases.items()})
    for view, (_, expected) in zip(found, cases.values()):
        assert view | expected == view


def test_other_files_pass_through_unwrapped(mount):
    files = {f"a.{end}": b"START, ASB or Phive" for end in "bcul glsl raw webm png new".split()}
    tree = mount({name + ".zs": zstd(content) for name, content in files.items()})
    assert {name: (tree / name).read_bytes() for name in names(tree.path)} == files


def test_damage_is_reported_in_the_view(views):
    whole = {"a.byml": byml({"a": [1]}), "a.aamp": build.aamp(({"o": {"p": (2, 1)}}, {})),
             "a.msbt": build.msbt([("A", ["text"])]), "a.blal": build.blal([1]),
             "a.rsizetable": build.restbl([(1, 2)], {}), "a.bstar": build.bstar(["text"]),
             "a.bfevfl": build.switch_file(b"BFEVFL", b"name")}
    files = {name: content[:len(content) * 2 // 3] for name, content in whole.items()}
    files |= {"other." + name: b"something else" * 9 for name in whole}
    for name, view in zip(files, views(files)):
        assert view["$error"].startswith(f"{name}: offset ")
