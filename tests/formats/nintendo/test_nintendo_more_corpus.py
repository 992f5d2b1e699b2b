"""Real flows, graphs, layouts, models, maps and saves, against a model-computed reader's values."""

import hashlib
import json

import pytest
from PIL import Image
from support import read_json
from support.expected import assert_same

HEADER = {"format", "size", "byte_order", "version"}
KINDS = {"Int": "int", "Bool": "bool", "Float": "float", "String": "string", "Vector3F": "vec3",
         "Pointer": "pointer", "S32": "int", "F32": "float", "Vec3f": "vec3", "VoidPtr": "pointer"}


class Samples:
    def __init__(self, folder, tree):
        self.folder, self.tree = folder, tree

    def pairs(self, pattern, suffix=".json"):
        """The view and the expected values of each file."""
        paths = sorted((self.folder / "expected").glob(pattern + ".json"))
        assert paths
        for path in paths:
            name = str(path.relative_to(self.folder / "expected")).removesuffix(".json")
            yield read_json(self.tree / (name + suffix)), json.loads(path.read_bytes())


@pytest.fixture
def samples(corpus, mount):
    folder = corpus / "nintendo-more"
    return Samples(folder, mount(folder / "files", data=folder / "files/names"))


def test_flows_and_timelines(samples):
    for found, expected in samples.pairs("event/*/*"):
        assert_same(found, expected, HEADER | {"flowchart_count", "timeline_count"})


def renamed(value, **names):
    if isinstance(value, list):
        return [renamed(item, **names) for item in value]
    if not isinstance(value, dict):
        return value
    return {names.get(key, key): renamed(item, **names) for key, item in value.items()}


def by_kind(groups):
    return {KINDS[kind]: items for kind, items in groups.items()}


def as_expected_input(parameter):
    """There, the flags of an input with one source belong to that source."""
    flags = {key: parameter.pop(key) for key in
             ("blackboard", "expression", "uses_default", "is_output") if key in parameter}
    sources = parameter.pop("from", [{}])
    if len(sources) == 1:
        sources[0] |= flags
    return parameter | ({"sources": sources} if sources != [{}] else {})


def as_expected_plug(plug):
    for key in ("case", "minimum", "maximum", "weight"):
        name = plug.pop("blackboard" if key == "case" else key + "_blackboard_name", None) \
            if key + "_default" in plug else None
        if name is not None:
            plug[key] = {"blackboard": name, "default": plug.pop(key + "_default")}
    return plug


def as_expected_node(node):
    def flat(groups):
        return [item | {"kind": kind} for kind, items in by_kind(groups).items() for item in items]

    node |= {role: flat(node[role]) for role in ("properties", "inputs", "outputs")}
    node["inputs"] = list(map(as_expected_input, node["inputs"]))
    node["plugs"] = {key: list(map(as_expected_plug, own)) for key, own in node["plugs"].items()}
    type_name = node.pop("type_name")
    node["type"] = node["type"] if 100 <= node["type"] < 300 else type_name
    return {key: value for key, value in node.items() if value not in ([], {})}


def name_outputs(nodes):
    for node in nodes.values():
        for own in node.get("inputs", []):
            for source in own.get("sources", []):
                if "node" in source and not {"expression", "blackboard"} & source.keys():
                    outputs = nodes[source["node"]].get("outputs", [])
                    names = [output["name"] for output in outputs if output["kind"] == own["kind"]]
                    index = source["output"]
                    source["output"] = names[index] if index < len(names) else index


def test_ainb(samples):
    for found, expected in samples.pairs("ainb/*", ".resolved.json"):
        found = renamed(found, node_guid="node", second_node_guid="second_node", count="instances",
                        new_node_guid="with", query_guids="queries", blackboard_name="blackboard",
                        expression_code="expression")
        found["nodes"] = {node.pop("key", node.pop("guid")): as_expected_node(node)
                          for node in found["nodes"]}
        name_outputs(expected["nodes"])
        found["commands"] = [{"second_node": None} | command for command in found["commands"]]
        found["blackboard"] = by_kind(found["blackboard"])
        assert_same(found, expected, {"value"})


def test_asb(samples):
    def join_components(value):
        if isinstance(value, dict) and "component" in value:
            value["blackboard"] += "." + value.pop("component")
        for item in value.values() if isinstance(value, dict) else value:
            if isinstance(item, (dict, list)):
                join_components(item)

    for found, expected in samples.pairs("*/*.asb"):
        join_components(expected)
        found["blackboard"] = by_kind(found["blackboard"])
        empty = {key for key, value in found.items() if value in ([], {})}
        assert_same(found, expected, HEADER | empty | {"command_count", "node_count", "inherit"})


def test_baev(samples):
    for found, expected in samples.pairs("asb/*.baev"):
        assert_same(found, expected, HEADER | {"alignment"})


def test_xlink(samples):
    [(found, expected)] = samples.pairs("built/*.belnk")
    player = found["users"]["Player"]
    player["action_slots"] = {
        slot["name"]: {action["name"]: action["triggers"] for action in slot["actions"]}
        for slot in player["action_slots"]}
    player["property_triggers"] = {p["name"]: p["triggers"] for p in player["property_triggers"]}
    assert_same(found, expected, HEADER | {"local_properties", "enum_values", "global"})


def test_layouts(samples, corpus, mount):
    tree = mount(corpus / "nintendo/files/other")
    for path in (samples.folder / "expected/layout").iterdir():
        found, expected = read_json(next(tree.path.rglob(path.name))), json.loads(path.read_bytes())
        if "size" in expected:
            expected["width"], expected["height"] = expected.pop("size")
        assert_same(found, expected, HEADER | {"other_materials", "undecoded_sections"})


def test_models(samples):
    for found, expected in samples.pairs("model/*.bfres*"):
        for model in expected["models"].values():
            del model["bounds"]
        assert_same(found, expected, {"format", "platform", "textures"})


def test_a_model_whose_geometry_is_packed(samples, mount):
    name = "DgnObj_elevator_side.DgnObj_elevator_side.bfres"
    whole = (samples.folder / "files/model" / name).read_bytes()
    stated_size = int.from_bytes(whole[28:32], "little")
    found = read_json(mount({name: whole[:stated_size]}) / f"{name}.json")
    assert "MeshCodec" in found.pop("no_geometry")
    assert found == read_json(samples.tree / f"model/{name}.json")


def test_collision_shapes(samples):
    for found, expected in samples.pairs("phive/*"):
        for corner, point in expected.pop("bounds").items():
            assert found["bounds"][corner] == pytest.approx(point, abs=1e-4)
        assert_same(found, expected, HEADER | {"kind", "vertices", "bounds"})


def test_blueprints(samples):
    for found, expected in samples.pairs("save/*.cai"):
        assert_same(found, expected, HEADER | {"part_count", "actors", "unknown"})


def test_a_save(samples):
    [(found, expected)] = samples.pairs("save/*.sav")
    flags = found["flags"]
    assert {kind: len(own) for kind, own in flags.items() if own} == expected["counts"]
    assert [len(keys) for keys in flags["Bool64bitKey"].values()] == [expected["bool64_keys"]]
    assert sum(name.startswith("0x") for own in flags.values() for name in own) == 247
    for kind, values in expected["samples"].items():
        assert_same({name: flags[kind][name] for name in values}, values)
    blueprint = read_json(samples.tree / "save/draft0.cai.json")
    assert any(blueprint in blobs for blobs in flags["BinaryArray"].values())


def test_sound_groups(samples):
    for found, expected in samples.pairs("sound/*"):
        assert_same(found, expected, HEADER)


def test_sound_metadata(corpus, mount):
    views = list(mount(corpus / "nintendo/files/botw").path.rglob("*.amta.json"))
    assert len(views) == 7
    for view in views:
        found = read_json(view)
        assert found["name"] + ".amta.json" == view.name
        assert found["sample_rate"] in (32000, 48000) and 0 < found["peak"] <= 1


def test_the_index_of_a_terrain(samples):
    [(found, expected)] = samples.pairs("map/*.tscb")
    assert len(found["tiles"]) == expected.pop("tile_count")
    found["tiles"] = {name: found["tiles"][name] for name in expected["tiles"]}
    assert_same(found, expected, HEADER)


def test_placed_trees(samples):
    for found, expected in samples.pairs("map/*.blwp"):
        assert_same(found["actors"], expected)


def test_terrain_tiles(samples):
    for path in [*samples.tree.path.glob("map/*.hght"), *samples.tree.path.glob("map/*.extm")]:
        [(found, expected)] = samples.pairs(f"map/{path.name}")
        picture = Image.open(f"{path}.png")
        assert picture.size == (found["width"], found["height"]) == (expected["width"],) * 2
        assert picture.getextrema() == (expected["min"], expected["max"])
        assert picture.getextrema() == tuple(found["heights"].values())
        assert picture.getpixel((20, 10)) == expected["row_10_column_20"]


@pytest.mark.plain
def test_area_maps(samples):
    for name in ("LoadBalancer.wiiu.beco", "MapTower.beco"):
        [(found, expected)] = samples.pairs(f"map/{name}")
        picture = Image.open(samples.tree / f"map/{name}.png")
        assert picture.size == (found["width"], found["height"])
        assert found["values"] == expected["values"]
        cells = bytearray(2 * expected["width"] * expected["height"])
        cells[::2] = picture.tobytes()
        assert hashlib.sha256(cells).hexdigest() == expected["sha256_of_u16le_rows"]
        runs = (run.split("*") for row in found["rows"].values() for run in row.split())
        assert b"".join(bytes([int(value)]) * int(n) for value, n in runs) == cells[::2]
