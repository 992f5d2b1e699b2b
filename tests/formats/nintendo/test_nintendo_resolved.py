"""A BYML's .resolved.json: how it merges, and where its parents are sought."""

import contextlib
import subprocess

from builders.nintendo.archives import sarc, zstd
from builders.nintendo.byml import Typed, byml
from support import BUILD, names, read_json, wait_until, write_files

RESIDENT, BOOTUP = "Pack/ResidentCommon.pack", "Pack/Bootup.Nin_NX_NVN.pack"


def heir(parent, **values):
    return {"$parent": f"Work/P/{parent}.gyml", **values}


def loose(**documents):
    return {f"P/{name}.bgyml": value if isinstance(value, bytes) else byml(value)
            for name, value in documents.items()}


def pack(**documents):
    return zstd(sarc(loose(**documents)))


def link(name, folder=""):
    return {"reference": f"Work/P/{name}.gyml", "file": f"{folder}P/{name}.bgyml"}


def resolved(folder, name):
    return read_json(folder / f"P/{name}.bgyml.resolved.json")


def errors(view):
    return [entry.get("error", "").partition(":")[0] for entry in view["$parents"]]


def test_the_rule(mount):
    tree = mount(loose(
        Child=heir("Middle", Life=5, Drop="", List=[3], Deep={"a": {"x": 1}}, Flat=1, Cut={"a": 1},
                   Map=Typed(0x20, {1: {"a": 1}}), Shape={"a": 1}),
        Middle=heir("Top", Life=4, Deep={"a": {"y": 2}}, Cut=None, Shape=Typed(0x20, {1: 1})),
        Top={"Life": 3, "Drop": "gem", "List": [1, 2], "Deep": {"a": {"x": 0, "z": 3}, "b": 1},
             "Flat": {"a": 1}, "Cut": {"b": 2}, "Map": Typed(0x20, {1: {"b": 2}, 2: 0}), "Own": 1},
        Outer=heir("Top", Deep=heir("Part", c=1), List=[heir("Part")], **{"$parents": 7}),
        Part={"b": 2, "c": 2}))
    assert list(resolved(tree, "Child").items()) == [
        ("$parents", [link("Middle"), link("Top")]), ("Cut", {"a": 1}),
        ("Deep", {"a": {"x": 1, "y": 2, "z": 3}, "b": 1}), ("Drop", ""), ("Flat", 1), ("Life", 5),
        ("List", [3]), ("Map", {"0x00000001": {"a": 1, "b": 2}, "0x00000002": 0}), ("Own", 1),
        ("Shape", {"a": 1})]
    outer, part = resolved(tree, "Outer"), {"$parents": [link("Part")], "b": 2}
    assert outer["Deep"] == part | {"a": {"x": 0, "z": 3}, "c": 1}
    assert (outer["List"], outer["$parents~2"]) == ([part | {"c": 2}], 7)


def test_values_are_printed_as_in_the_plain_view(mount):
    values = {"f": 0.1, "d": Typed(0xD6, 1 / 3), "u": Typed(0xD5, 2**64 - 1), "b": b"\0\1",
              "v": [1.0, 2.0], "n": None, "h": Typed(0x21, {1: {}}), "e": []}
    same = loose(Plain=values, Array=[1, {"$parent": 5}], Scalar=7, Empty=None,
                 Blank={"$parent": ""} | values)
    same |= {"a.esetb.byml": byml(values), "Tag.Product.1.byml": byml(values)}
    tree = mount(same | loose(Child=heir("None", **values), Heir=heir("Big"),
                              Big=byml(values, ">")))
    for name in same:
        assert (tree / f"{name}.resolved.json").read_text() == (tree / f"{name}.json").read_text()
    for name in "Child", "Heir":
        text = (tree / f"P/{name}.bgyml.resolved.json").read_text()
        assert "{\n" + text.partition("  ],\n")[2] == (tree / "P/Plain.bgyml.json").read_text()


def test_a_parent_that_cannot_be_used_is_named(mount):
    deep_damage = byml({"a": 1, "z": {"bad": Typed(0xD0, 1)}}).replace(b"\xd0", b"\x99")
    files = loose(Lost=heir("Middle", a=0), Middle=heir("Absent", b=1), Self=heir("Self", a=1),
                  A=heir("B", a=1), B=heir("A", b=1), Nested={"in": heir("Nested", a=1)},
                  Hurt=heir("Bad", b=1), Bad=deep_damage, OfArray=heir("Array"), Array=[1],
                  Torn=heir("Cut"), Escape={"$parent": "Work/../P/A.gyml"})
    tree = mount(files | {"P/Cut.bgyml.zs": zstd(byml({"a": 1}))[:-3],
                          "x/P/C.bgyml": byml(heir("Absent")), f"x/{RESIDENT}": b"SARC"})
    lost = resolved(tree, "Lost")
    assert (errors(lost), lost["a"], lost["b"]) == (["", "missing"], 0, 1)
    assert lost["$parents"][1]["reference"] == "Work/P/Absent.gyml"
    assert errors(resolved(tree, "Self")) == errors(resolved(tree, "Nested")["in"]) == ["circular"]
    assert (errors(resolved(tree, "A")), resolved(tree, "A")["b"]) == (["", "circular"], 1)
    hurt = resolved(tree, "Hurt")
    assert hurt == {"b": 1, "$parents": [
        link("Bad") | {"error": "damaged: a value has the unknown type 0x99"}]}
    assert "damaged" in resolved(tree, "Torn")["$parents"][0]["error"]
    assert errors(resolved(tree, "OfArray")) == ["left out"]
    assert errors(resolved(tree, "Escape")) == ["missing"]
    assert f"{RESIDENT} is damaged" in resolved(tree / "x", "C")["$parents"][0]["error"]
    assert "$error" in resolved(tree, "Bad")

    done = subprocess.run([BUILD / "corefs-tool", "verify", "-oviews=resolved", tree.source],
                          capture_output=True, text=True)
    assert done.returncode == 1
    assert "P/Self.bgyml: its parent Work/P/Self.gyml: circular" in done.stdout


def test_the_work_is_bounded(mount):
    chain = {f"C{n}": heir(f"C{n + 1}") for n in range(70)}
    doubling = {f"D{n}": {"a": heir(f"D{n + 1}"), "b": heir(f"D{n + 1}")} for n in range(40)}
    many = [heir(f"M{n}") for n in range(1025)]
    tree = mount({"a.pack.zs": pack(**chain, **doubling, Many=many)}) / "a.pack"
    assert errors(resolved(tree, "C0")) == [""] * 63 + ["left out"]
    assert "expand past the limit" in resolved(tree, "D0")["$error"]
    assert [errors(item) for item in resolved(tree, "Many")[-2:]] == [["missing"], ["left out"]]


def game(folder="", tag="game"):
    """Parent N is in the Nth place and in all later ones."""
    def holding(count):
        return {f"N{n}": {"from": tag} for n in range(count)}

    child = {f"n{n}": heir(f"N{n}") for n in range(5)}
    files = {"Pack/Actor/A.pack.zs": pack(Child=child, **holding(1)),
             f"{RESIDENT}.zs": pack(**holding(2)), f"{BOOTUP}.zs": pack(**holding(3)),
             **loose(**holding(4)), "P/N4.bgyml.zs": zstd(byml({"from": tag}))}
    return {folder + name: content for name, content in files.items()}


def places(folder):
    found = [item["$parents"][0] for item in resolved(folder, "Child").values()]
    return [("base:" + entry["base_file"] if "base_file" in entry else entry.get("file", "none"))
            .partition("P/N")[0] for entry in found]


def test_the_order_of_places_in_each_romfs(mount):
    tree = mount(game("one/romfs/") | game("two/romfs/"))
    for romfs in "one/romfs/", "two/romfs/":
        assert places(tree / f"{romfs}Pack/Actor/A.pack") == [
            romfs + place for place in ("Pack/Actor/A.pack/", f"{RESIDENT}/", f"{BOOTUP}/", "", "")]


def test_a_mod_with_base(mount, tmp_path):
    base = write_files(tmp_path / "base", game("0100F2C0115B6000/romfs/"))
    in_base = "base:0100F2C0115B6000/romfs/"
    own = pack(Child={f"n{n}": heir(f"N{n}") for n in range(5)})
    tree = mount({"Pack/Actor/A.pack.zs": own, f"{RESIDENT}.zs": pack(N0={}),
                  **loose(N2={}, N3={})},
                 f"base={base}")
    assert places(tree / "Pack/Actor/A.pack") == [
        f"{RESIDENT}/", f"{in_base}{BOOTUP}/", f"{in_base}{BOOTUP}/", "", in_base]


def test_a_source_that_is_one_pack(mount, tmp_path):
    base = write_files(tmp_path / "base", game())
    tree = mount(base / "Pack/Actor/A.pack.zs", f"base={base}")
    assert places(tree / "A.pack") == [
        "A.pack/", f"base:{RESIDENT}/", f"base:{BOOTUP}/", "base:", "base:"]


def test_a_grandparent_is_sought_from_its_child_s_pack(mount):
    tree = mount({f"{BOOTUP}.zs": pack(Middle=heir("Top"), Top={"a": 1}),
                  f"{RESIDENT}.zs": pack(Top={"a": 2}), **loose(Child=heir("Middle"))}, "depth=0")
    assert resolved(tree, "Child")["a"] == 1


def test_mods_and_live_changes(mount, tmp_path):
    def shows(key, origin):
        with contextlib.suppress(OSError):
            return resolved(tree / "Pack/Actor/A.pack", "Child")[key].get("from") == origin

    def replace(folder, name, content):
        (folder / name).parent.mkdir(exist_ok=True)
        (tmp_path / "new").write_bytes(content)
        (tmp_path / "new").rename(folder / name)

    mod = write_files(tmp_path / "mod", {f"romfs/{BOOTUP}.zs": pack(N2={"from": "mod"}),
                                         "romfs/P/N1.bgyml": byml({"from": "member"})})
    files = {name: content for name, content in game().items() if name != "P/N1.bgyml"}
    tree = mount(files, f"mod={mod}")
    assert shows("n1", "member") and shows("n2", "mod") and shows("n3", "game")
    replace(mod, "romfs/P/N1.bgyml", byml({"from": "new member"}))
    wait_until(lambda: shows("n1", "new member"))
    replace(mod, f"romfs/{BOOTUP}.zs", pack(N2={"from": "new mod"}))
    wait_until(lambda: shows("n2", "new mod"))
    replace(tree.source, "P/N3.bgyml", byml({"from": "new game"}))
    wait_until(lambda: shows("n3", "new game"))
    (tree.source / "P/N4.bgyml.zs").unlink()
    wait_until(lambda: shows("n4", None))
    replace(tree.source, "P/N4.bgyml", byml({"from": "added"}))
    wait_until(lambda: shows("n4", "added"))


def test_it_is_listed_only_when_named_and_without_a_read(mount):
    files = {"a.bgyml": byml({"a": bytes(1 << 20)}), "b.msbt": b"x"}
    plain = mount(files, "views=all")
    assert not [name for name in names(plain.path) if "resolved" in name]
    tree = mount(plain.source, "views=resolved")
    assert names(tree.path) == ["a.bgyml.resolved.json", "b.msbt.resolved.json"]
    assert tree.bytes_read() < 1 << 20
