"""The views of flowcharts, timelines, the events of animations and the cuts of scenes."""

import struct

from builders.nintendo import events as build
from builders.nintendo.archives import zstd
from builders.nintendo.graphs import asb, guid
from builders.nintendo.models import model_file
from support import read_json, write_files

NPC = {"name": "Npc", "actions": ["Wait", "Talk"], "queries": ["Choice"], "concurrent_clips": 1,
       "params": {"IsWorld": False}}


def test_a_flowchart(body):
    view = body("a.bfevfl", build.flowchart(build.ACTORS, build.EVENTS, {"Talk": "Greet"}))
    values = build.VALUES | {"Self": {"$argument": "Who"},
                             "Other": {"$actor": "Npc", "sub_name": "Guard"}}
    guard = {"name": "Npc", "sub_name": "Guard", "argument": "Who", "argument_entry_point": "Talk",
             "actions": [], "queries": [], "concurrent_clips": 1}
    assert view == {"flowchart_count": 1, "timeline_count": 0, "name": "Flow", "flowchart": {
        "name": "Flow", "actors": {"Npc": NPC, "Npc[Guard]@Talk": guard},
        "entry_points": {"Talk": {"start": "Greet", "variables": {"Count": -3, "Range": [0.5, 1]}}},
        "events": {
            "Greet": {"type": "action", "actor": "Npc", "action": "Talk", "params": values,
                      "next": "Ask"},
            "Ask": {"type": "switch", "actor": "Npc", "query": "Choice",
                    "cases": {"0": "Split", "7": "Leave"}},
            "Split": {"type": "fork", "branches": ["Greet", "Leave"], "join": "Meet"},
            "Meet": {"type": "join", "next": None},
            "Leave": {"type": "sub_flow", "flowchart": "Common", "entry_point": "Warp",
                      "next": None}}}}


def test_an_index_out_of_range_stays_a_number(body):
    events = {"A": ("action", 0, 5, None, 40), "B": ("action", 9, 0, None, "A")}
    view = body("a.bfevfl", build.flowchart([build.ACTORS[0]] * 2, events, {}))["flowchart"]
    assert list(view["actors"]) == ["Npc", "Npc~2"]
    assert view["events"] == {"A": {"type": "action", "actor": "Npc", "action": 5, "next": 40},
                              "B": {"type": "action", "actor": 9, "action": 0, "next": "A"}}


def test_a_value_that_is_not_decoded_costs_only_itself(body):
    events = {"A": ("action", 0, 0, {"Wide": b"\6" + bytes(23), "Odd": b"\x63", "Kept": 1}, None)}
    view = body("a.bfevfl", build.flowchart(build.ACTORS, events, {}))
    values = view["flowchart"]["events"]["A"]["params"]
    assert values["Wide"] == {"error": "a wide string has no public layout"}
    assert "unknown type 99" in values["Odd"]["error"] and values["Kept"] == 1


def test_a_flow_that_lacks_only_its_end_says_so(body):
    whole = build.timeline()
    view = body("a.bfevtm", whole[:0x1C] + struct.pack("<I", len(whole) + 1) + whole[0x20:])
    assert "cut short" in view.pop("error") and view == body("a.bfevtm", whole)


def test_a_timeline(body):
    assert body("a.bfevtm", build.timeline())["timeline"] == {
        "name": "Scene", "duration": 90, "actors": {"Npc": NPC}, "params": {"A": 1},
        "clips": [{"start": 1, "duration": 2, "actor": "Npc", "action": "Talk", "slot": 3,
                   "params": {"A": 1}}],
        "oneshots": [{"time": 4, "actor": "Npc", "action": "Wait"}],
        "cuts": [{"start": 5, "unknown": 0, "name": "C01"}], "subtimelines": ["Scene_effect"]}


def test_baev(body):
    event = {"name": "Step", "triggers": [{"start": 1, "params": [-2, 0.5, [1, 2, 3], "Ankle"]}],
             "holds": [{"start": 2, "end": 3, "params": []}]}
    assert body("a.baev", build.baev({"a": [0, 4]}))["entries"] == {
        "0xe40c292c": [{"group": "0x00000abc", "frames": 30, "events": [event]}, 4]}
    assert body("a.baev", build.baev({}))["unused_groups"][0]["events"] == [event]


def test_baev_has_its_names_from_the_animations_or_the_graph(mount, tmp_path):
    node = str(guid("event"))
    mod = {"AnimationEvent/Animation/W.anim.baev.zs": zstd(build.baev({"Walk": [], "a": []})),
           "AnimationEvent/AsNode/W.root.baev": build.baev({node: []}),
           "AS/W.root.asb.zs": zstd(asb({"event": (10, "I", 0)}))}
    game = write_files(tmp_path / "game", {"Model/W.anim.bfres.zs": zstd(model_file())})
    tree = mount(mod, f"base={game}") / "AnimationEvent"
    assert list(read_json(tree / "Animation/W.anim.baev.json")["entries"]) == ["Walk", "0xe40c292c"]
    assert list(read_json(tree / "AsNode/W.root.baev.json")["entries"]) == [node]


def test_cutinfo(body):
    assert body("a.cutinfo", build.cutinfo()) == {"cut_count": 1, "cuts": [
        {"start": 30, "actors": [{"name": "Link", "sub_name": "Left", "data": "0102"}]}]}
