"""The views of AINB, ASB and XLink."""

import json
import struct
import zlib

import pytest
from builders.nintendo import ainb as build
from builders.nintendo.ainb import ainb, ainb_view
from builders.nintendo.graphs import CODE, NODES, asb, guid
from builders.nintendo.xlink import xlink
from support import read_json


def test_ainb(views):
    versions = (0x404, 0x407, 0x408)
    assert views({f"{v}.ainb": ainb(v) for v in versions}) == [ainb_view(v) for v in versions]


@pytest.mark.parametrize("selector, choices", [
    (build.FLOAT_SELECTOR, [
        {"minimum": 0.5, "maximum_blackboard": 0, "maximum_blackboard_name": "Speed",
         "maximum_default": 1}, {"default": True}]),
    (build.RANDOM_SELECTOR, [
        {"weight": 0.25},
        {"weight_blackboard": 0, "weight_blackboard_name": "Speed", "weight_default": 2}]),
])
def test_the_children_of_selectors(views, selector, choices):
    [view] = views({"a.ainb": ainb(selector_type=selector)})
    child = {"node": 1, "node_guid": build.GUID + "~2", "name": ""}
    assert view["nodes"][0]["plugs"]["2"] == [child | choice for choice in choices]


def test_a_resolved_ainb_has_no_positions(mount):
    tree = mount({"a.ainb": build.chain("ab"), "b.ainb": build.chain("xab")})
    before, after = (read_json(tree / f"{name}.ainb.resolved.json")["nodes"] for name in "ab")
    assert before[1] == after[2] and before[0]["plugs"] == after[1]["plugs"]
    before, after = (read_json(tree / f"{name}.ainb.json")["nodes"] for name in "ab")
    assert before[1] != after[2]


def changed(content, offset, value):
    return content[:offset] + struct.pack("<I", value) + content[offset + 4:]


def test_a_bad_string_stays_a_number_and_is_reported(views):
    [view] = views({"a.ainb": changed(ainb(), 0x74, 99999)})
    assert "a string is not within the file" in view.pop("error")
    assert view["commands"][0].pop("name") == 99999 and view["nodes"] == ainb_view()["nodes"]


def test_a_bad_node_costs_only_itself(views):
    [view] = views({"a.ainb": changed(ainb(), 0x8C + 0x14, 99999)})
    assert view["nodes"][0]["error"].startswith("offset 99999: ")
    assert view["nodes"][0]["guid"] == build.GUID and view["nodes"][1] == ainb_view()["nodes"][1]


def test_asb(body):
    view = json.dumps(body("a.asb", asb(NODES)))
    for name in [*NODES, "Run", "sync"]:
        view = view.replace(str(guid(name)), name)
    view = json.loads(view)
    controller = {"blackboard": "Speed", "adjust": 1, "mode": 2, "default": 3, "rate": 4, "base": 5,
                  "min": 6, "max": 7}
    transition = {"from": "pick", "to": 9, "check": 1, "to_next": True, "skip": False, "unknown": 0,
                  "conditions": [{"compare": ">=", "left": 1, "right": 2}]}
    assert [node.pop("no_state_transition") for node in view["nodes"].values()] == [False] * 7
    assert view.pop("nodes") == {
        "pick": {"type": "FloatSelector", "tags": ["Tag"], "marking": ["a", "b", "c"],
                 "sync_controls": [{"type": 0, "guid": "sync", "fade_in": 4, "unknown": 0}],
                 "controllers": [controller], "sync": True, "force_run": 0,
                 "parameter": {"blackboard": "Target.y", "select_mode": 1, "default": 0},
                 "children": [{"min": 1, "max": 2, "node": "state"},
                              {"default": "other", "node": "event"}]},
        "state": {"type": "State", "events": ["event"], "state_transitions": [
            {"node": "pick", "transition": transition}, {"node": 99, "transition": None}]},
        "event": {"type": "Event", "event": {
            "triggers": [{"name": "Step", "unknown": 0, "hash": "0x00000009", "start": 1,
                          "params": [True, "Left"]}],
            "holds": [{"name": "Hold", "unknown": 0, "hash": "0x00000008", "start": 2, "end": 3,
                       "params": []}]}},
        "material": {"type": "MaterialAnimation", "blend": {"name": "Blend", "start": 2},
                     "animation": {"command_data": 3, "select_mode": 0, "default": "Glow"},
                     "loop": True},
        "dummy": {"type": "DummyAnimation",
                  "frames": {"controller": controller, "select_mode": 0, "default": 8},
                  "loop": {"expression": CODE, "select_mode": 0, "default": False}},
        "either": {"type": "BoolSelector", "parameter": True, "sync": False, "force_run": 0,
                   "children": [{"case": True, "node": "event"},
                                {"case": False, "node": "material"}]},
        "empty": {"type": "Type5"},
    }
    assert view == {
        "command_count": 1, "node_count": 7, "name": "Graph.root", "tags": ["Tag"],
        "blackboard": {"F32": [{"name": "Speed", "value": 1.5, "inherit": "root"}],
                       "Vec3f": [{"name": "Target", "value": [1, 2, 3], "inherit": "root"}]},
        "commands": {"Run": {"unknown": -1, "ignore_same": True, "interpolation": 2, "guid": "Run",
                             "node": "pick"}},
        "transitions": [{"unknown": -1, "entries": [
            {"from": "Run", "to": "Wait", "multiple": True, "parameter": "Speed", "value": 0.5,
             "command_group": ["Run"]}]}],
        "slots": [{"name": "Main", "unknown": "", "material": False,
                   "bones": [{"name": "Root", "unknown": [0, 1]}]}],
        "bone_groups": [{"name": "Upper", "unknown": 0, "bones": {"Arm": 0.5}}],
    }


def test_an_unknown_type_of_node_costs_only_itself(body):
    known, unknown = body("a.asb", asb({"a": (4, ""), "b": (77, "")}))["nodes"].values()
    assert known["type"] == "State" and "unknown type 77" in unknown["error"]


def test_xlink(body):
    view = body("a.belnk", xlink(["Player", "Wolf"]), {"users.txt": b"Player\r\n"})
    assert view["defaults"] == {"user": {"Scale": 1}, "trigger": {"Delay": -1},
                                "asset": {"Name": "none", "Volume": 0.75, "Loop": False, "Bits": 0}}
    assert (view["local_properties"], view["enum_values"]) == (["Ground"], ["Stone"])
    assert list(view["users"]) == ["Player", f"0x{zlib.crc32(b'Wolf'):08x}"]

    def call(number, key, **more):
        return {"key": key, "guid": f"0x{number:08x}", "duration": 1, **more}

    def trigger(number, key, flags=0, **more):
        return {"guid": f"0x{number:08x}", "call": key, "flags": flags, **more}

    stone = call(1, "Stone", condition={"compare": "!=", "value": "Stone"},
                 params={"Name": "stone", "Volume": 0.5, "Loop": True, "Bits": 9})
    soft = call(3, "Soft", condition={"weight": 0.25}, params={
        "Name": {"groups": [{"name": "Limit", "limit_type": 1, "limit": 4, "unknown": 0}]},
        "Volume": {"random": [1, 2], "distribution": 6},
        "Bits": {"curve": 3, "property": "Speed", "global": False, "points": [[0, 1]]}})
    grid = call(4, "Grid", container="grid", properties=["X", "Y"], values=[[7, 8], [9]],
                cells=["Soft", None], children=["Soft", "Grid", 9], **{"global": [False, True]})
    assert view["users"]["Player"] == {
        "local_properties": ["Ground"], "params": {"Scale": 0.5},
        "calls": [call(0, "Step", container="switch", property="Ground", **{"global": True},
                       children=[stone, call(2, "Any", container="random", children=[soft])]),
                  grid],
        "action_slots": [{"name": "Slot", "actions": [
            {"name": "Walk", "by_prefix": True, "triggers": [
                trigger(1, "Step", 1, start=12, end=30, overrides={"Delay": 1}),
                trigger(2, "Stone", 16, previous_action="Run", end=9)]}]}],
        "property_triggers": [{"name": "Speed", "global": False, "triggers": [
            trigger(3, "Any", condition={"compare": ">", "value": 3.5})]}],
        "always": [trigger(4, 10)],
    }
