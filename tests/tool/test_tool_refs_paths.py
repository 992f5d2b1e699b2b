"""refs on Tears of the Kingdom, whose files refer to each other by path and by actor name."""

import json
import re

import pytest
from builders.nintendo.ainb import ainb
from builders.nintendo.archives import dictionary_pack, sarc, zstd
from builders.nintendo.byml import Typed, byml

from tool.running import lines, report, tool

LIFE = "Component/Life/Beast.game__Life.bgyml"
MEAT = "Work/Actor/Meat.engine__actor__ActorParam.gyml"


def actor(name):
    return f"Actor/{name}.engine__actor__ActorParam.bgyml"


def inside(name, member=None):
    return f"Pack/Actor/{name}.pack/{member or actor(name)}"


def pack(members):
    return zstd(sarc({name: byml(root) for name, root in members.items()}), 3)


def romfs():
    return {
        "Pack/ZsDic.pack.zs": zstd(dictionary_pack(1, 3)),
        "Pack/ResidentCommon.pack.zs": pack({LIFE: {"MaxLife": 1}}),
        "Pack/Actor/Wolf.pack.zs": pack({
            actor("Wolf"): {"Components": {"LifeRef": f"?{LIFE}"}, "Name": "Wolf"},
            LIFE: {"MaxLife": 2},
            "Drop/Wolf.bgyml": {"Drops": [{"DropActorName": MEAT}]},
        }),
        "Pack/Actor/Bear.pack.zs": pack({actor("Bear"): {"LifeRef": f"?{LIFE}"}}),
        "Pack/Actor/Meat.pack.zs": pack({actor("Meat"): {}}),
    }


@pytest.mark.threads
@pytest.mark.parametrize(
    "spelling",
    [LIFE, f"?{LIFE}", "Work/Component/Life/Beast.game__Life.gyml", LIFE.upper(), f"/{LIFE}.zs",
     LIFE.replace("/", "\\"), f"romfs/{LIFE}", f"./{LIFE}.json", "Beast.game__Life.bgyml"],
)
def test_a_path_in_any_spelling_finds_every_copy(folder, spelling):
    assert lines("refs", folder(romfs()), spelling) == [
        f"at\t{inside('Wolf', LIFE)}",
        f"at\tPack/ResidentCommon.pack/{LIFE}",
        f"used_by\t{inside('Bear')}",
        f"used_by\t{inside('Wolf')}",
    ]


@pytest.mark.parametrize("above", ["", "My Mod/romfs/"])
def test_a_path_in_the_tree_is_one_copy(folder, above):
    source = folder({above + name: content for name, content in romfs().items()})
    for copy, user in ("Pack/Actor/Wolf.pack", "Wolf"), ("Pack/ResidentCommon.pack", "Bear"):
        for spelling in f"{above}{copy}/{LIFE}", f"{source}/{above}{copy}.zs/{LIFE}.json":
            assert lines("refs", source, spelling) == [
                f"at\t{above}{copy}/{LIFE}", f"used_by\t{above}{inside(user)}"
            ]


@pytest.mark.parametrize(
    "wanted, places",
    [
        (LIFE, ["Actor/Own", "ResidentCommon", "Bootup.Nin_NX_NVN", None, "AI.Global.Product.121",
                "Zoo", "Actor/Ant", "Actor/Bee"]),
        (actor("Cat"), ["Actor/Own", "ResidentCommon", None, "Actor/Cat", "Actor/Ant"]),
    ],
)
def test_the_order_of_the_search(folder, wanted, places):
    for first in range(len(places)):
        packs = {place: {wanted: byml({})} for place in places[first:] if place}
        packs.setdefault("Actor/Own", {})[actor("Own")] = byml({"Ref": f"?{wanted}"})
        files = {f"Pack/{name}.pack.zs": zstd(sarc(members)) for name, members in packs.items()}
        files |= {f"{wanted}.zs": zstd(byml({}))} if None in places[first:] else {}
        place = places[first]
        assert report("refs", folder(files), "Own")["uses"] == [
            f"Pack/{place}.pack/{wanted}" if place else wanted
        ]


BUILT = {
    "Work/A/B.class.gyml": "A/B.class.bgyml",
    "?AS/B.root.asb": "AS/B.root.asb",
    "?Effect/Blur/B.wbr": "Effect/Blur/B.wbr",
    "Work/AI/Root/Enemy/B.root.ain": "AI/B.root.ainb",
    "Work/Phive/Cloth/B.phcl": "Phive/Cloth/B.bphcl",
    "Work/Phive/Cloth/C.hkt": "Phive/Cloth/C.bphcl",
    "Work/Phive/HelperBone/B.phhb": "Phive/HelperBone/B.bphhb",
    "Work/Phive/Shape/B.phsh": "Phive/Shape/B.Nin_NX_NVN.bphsh",
}
NEVER_MISSING = [
    *(f"Work/Source/B.{ending}" for ending in ("aidefn", "fmdb", "fmab", "ftxb", "png", "lua")),
    "Work/GameData/B.gmdentity.json?Count.Sword", "Work/Actor/", "?UI/B.png", "?", "?Why not.",
    "App/Tool/B.class.gyml", "Word",
]


def test_endings_and_what_was_never_shipped(folder):
    user = {"User.bgyml": byml({"Paths": [*BUILT, *NEVER_MISSING]})}
    assert report("refs", folder(user), "User.bgyml") == {
        "at": ["User.bgyml"], "uses": [], "missing": sorted(BUILT.values()), "used_by": []
    }
    source = folder(user | {f"{path}.zs": zstd(b"built") for path in BUILT.values()})
    found = report("refs", source, "User.bgyml")
    assert (found["uses"], found["missing"]) == (sorted(BUILT.values()), [])
    for written, path in BUILT.items():
        assert lines("refs", source, written) == [f"at\t{path}", "used_by\tUser.bgyml"]
    assert lines("refs", source, "Work/Source/B.fmdb", status=1) == ["used_by\tUser.bgyml"]


def test_a_model_has_its_name_in_two_parts(folder):
    info = {"ModelProjectName": "Meat", "FmdbName": "Wolf"}
    files = romfs() | {"Info.bgyml": byml(info)}
    found = report("refs", folder(files), "Info.bgyml")
    assert (found["uses"], found["missing"]) == ([], ["Model/Meat.Wolf.bfres.mc"])
    source = folder(files | {"Model/Meat.Wolf.bfres.mc": b"model"})
    assert report("refs", source, "Model/Meat.Wolf.bfres.mc")["used_by"] == ["Info.bgyml"]


@pytest.mark.parametrize("spelling", ["Meat", "meat", "Pack/Actor/Meat.pack.zs", actor("Meat")])
def test_an_actor_wherever_it_is_named(folder, spelling):
    tags = {"PathList": ["Work/Actor/", "Meat", ".engine__actor__ActorParam.gyml"],
            "TagList": ["Food"], "BitTable": Typed(0xA1, b"\1")}
    users = {
        "Banc/A-1.bcett.byml": {"Actors": [{"Gyaml": "Meat"}]},
        "Ecosystem/Keys.byml": {"Meat": 1},
        "RSDB/ActorInfo.Product.121.rstbl.byml": [{"__RowId": "Meat"}],
        "RSDB/Tag.Product.121.rstbl.byml": tags,
    }
    others = {"Longer.byml": ["Meat_2", "Raw Meat"], "ELink.byml": {"UserName": "Meat"}}
    files = {f"{name}.zs": zstd(byml(root), 1) for name, root in (users | others).items()}
    assert report("refs", folder(romfs() | files), spelling) == {
        "at": [inside("Meat")], "uses": [], "missing": [],
        "used_by": sorted([*users, inside("Wolf", "Drop/Wolf.bgyml")]),
    }


def test_a_map_misses_only_what_must_be_an_actor(folder):
    actors = [
        {"Gyaml": "Wolf", "Links": [{"Gyaml": "Reference"}], "Dynamic": {"Holds": "Meat"}},
        {"Gyaml": "Yeti", "Name": "Somebody", "Dynamic": {"DropActorName": "Fur"}},
    ]
    groups = [{"Logic": "Logic/Root/A-1/Trap.logic.root.ain"}]
    files = {"Banc/A-1.bcett.byml": byml({"Actors": actors, "AiGroups": groups}),
             "Logic/Trap.logic.root.ainb": ainb()}
    source = folder(romfs() | files)
    found = report("refs", source, "Banc/A-1.bcett.byml.zs")
    assert found["uses"] == ["Logic/Trap.logic.root.ainb", inside("Meat"), inside("Wolf")]
    assert found["missing"] == ["Fur", "Yeti"]
    assert lines("refs", source, "Yeti", status=1) == ["used_by\tBanc/A-1.bcett.byml"]


def test_a_graph_uses_its_modules_and_actors(folder):
    files = {"AI/Graph.root.ainb": ainb(),
             "Pack/Actor/Sword.pack": sarc({actor("Sword"): byml({})})}
    assert lines("refs", folder(files), "Work/AI/Root/Graph.root.ain") == [
        "at\tAI/Graph.root.ainb", f"uses\t{inside('Sword')}", "missing\tAI/Walk.module.ainb",
        "missing\tTable.bgyml",
    ]


def test_a_source_below_the_root_and_an_unpacked_pack(folder):
    source = folder(romfs())
    assert lines("refs", f"-obase={source}", source / "Pack/Actor/Wolf.pack.zs", "Wolf") == [
        f"at\tWolf.pack/{actor('Wolf')}", f"uses\tWolf.pack/{LIFE}"
    ]
    unpacked = folder({inside("Bear"): byml([f"?{LIFE}"]), inside("Bear", LIFE): byml({})} | {
        name: content for name, content in romfs().items() if "Bear" not in name
    })
    assert report("refs", unpacked, "Bear")["uses"] == [inside("Bear", LIFE)]


def test_it_says_what_it_could_not_read(folder):
    cycle = []
    cycle.append(cycle)
    files = romfs() | {"Cut.byml": byml(["Meat"])[:-4], "Cycle.byml": byml(cycle)}
    done = tool("refs", folder(files), "Meat")
    assert b"Cut.byml: " in done.stderr and b"Cycle.byml: " in done.stderr
    assert b"files that do not decode: 2\n" in done.stderr
    del files["Pack/ZsDic.pack.zs"]
    done = tool("refs", folder(files), "Meat", status=1)
    assert b"dictionary 3 is missing" in done.stderr and b"do not decode: 6\n" in done.stderr


def test_real_packs_against_their_json(corpus, tmp_path):
    source = corpus / "nintendo/files/totk/romfs/Pack"
    tool("extract", "-oviews=json", source, tmp_path / "out", "Actor/*.bgyml.json")
    views = sorted((tmp_path / "out").glob("Actor/*.pack/Actor/*.json"))
    assert len(views) == 11
    for view in views:
        path = str(view.relative_to(tmp_path / "out"))[:-len(".json")]
        own = path.split("/Actor/")[0]
        found = report("refs", source, path)
        written = re.findall(r'"(?:\?|Work/)([^"]+)\.b?gyml"', json.dumps(json.load(view.open())))
        for wanted in (f"{stem}.bgyml" for stem in written):
            if (tmp_path / "out" / own / f"{wanted}.json").exists():
                assert f"{own}/{wanted}" in found["uses"]
            else:
                assert any(f"/{told}".endswith(f"/{wanted}")
                           for told in found["uses"] + found["missing"])
        assert found["at"] == [path] and not any("aidefn" in name for name in found["missing"])
