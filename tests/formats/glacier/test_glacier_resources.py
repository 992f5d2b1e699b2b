"""Materials, geometry, animation and the small types."""

import re

import pytest
from builders.glacier import resources as build
from builders.glacier.documents import u32
from builders.glacier.resources import u64
from builders.glacier.rpkg import Resource, hash_list, id_of, package
from support import PROJECT, names, read_json

REFERENCES = [0x10, 0x11, 0x12, 0x13]
ID = [f"{id:016X}" for id in REFERENCES]
ENTRIES = [(1, "Map", 3), (4, "Gloss", (0.5,)), (3, "Tint", (1, 2, 3, 4)), (5, "Tiling", (5, 6))]
VALUES = [ID[3], 0.5, [1, 2, 3, 4], [5, 6]]


def without_digest(value):
    return {key: item for key, item in value.items() if key != "$murmur3"}


def test_a_material_instance(view):
    bindings = [
        build.texture_slot("mapDiffuse", 1),
        ("RSTA", [("NAME", "RenderState"), ("CULL", "TwoSided"), ("OPAC", 0.5), ("NEW!", 7)]),
        ("COL4", [("NAME", "Tint"), ("VALU", (1, 2, 3, 4))]),
        ("FLTV", [("NAME", "Tint"), ("VALU", 2.5)]),
        build.texture_slot("mapNone", -1),
    ]
    slot = {"enabled": 1, "type": "AsColorMap"}
    assert view("MATI", build.mati("coat.mi", bindings, 1 << 20 | 0x14, 8), REFERENCES) == {
        "name": "coat.mi", "tags": "", "type": "Standard", "class": ID[0], "descriptor": None,
        "class_flags": ["LIGHTING", "DISCARD", 20], "instance_flags": ["OPAQUE_LIT"],
        "render_state": {"culling": "TwoSided", "opacity": 0.5, "NEW!": 7},
        "properties": {
            "mapDiffuse": slot | {"texture": ID[1]}, "Tint": {"value": [1, 2, 3, 4]},
            "Tint~2": {"value": 2.5}, "mapNone": slot | {"texture": None},
        },
    }


def test_a_damaged_property_costs_only_itself(view):
    content = build.mati(
        "a", [("FLTV", [("NAME", "Bad"), ("VALU", 77)]), build.texture_slot("t", 0)]
    )
    shown = view("MATI", content.replace(u32(77, 1, 2), u32(77, 1, 9)), REFERENCES)["properties"]
    assert "unknown kind 9" in shown["Bad"]["error"] and shown["t"]["texture"] == ID[0]


def test_a_material_entity_takes_its_names_from_its_blueprint(mount):
    factory = Resource(1, "MATT", build.matt(ENTRIES), REFERENCES)
    blueprints = {"same/": ENTRIES, "other/": ENTRIES[::-1], "longer/": ENTRIES * 2}
    source = factory.loose("none/")
    for folder, entries in blueprints.items():
        source |= factory.loose(folder) | Resource(0x11, "MATB", build.matb(entries)).loose(folder)
    mounted = mount(source)
    assert read_json(mounted / f"same/{factory.name}.json") == {
        "material": ID[2], "blueprint": ID[1],
        "properties": {name: value for (_, name, _), value in zip(ENTRIES, VALUES)},
    }
    assert read_json(mounted / f"same/{ID[1]}.MATB.json") == {
        "Map": "texture", "Gloss": "float32", "Tint": "SColorRGBA", "Tiling": "SVector2"
    }
    for folder, cause in ("none", "not found"), ("other", "the same"), ("longer", "the same"):
        shown = read_json(mounted / f"{folder}/{factory.name}.json")
        assert shown["properties"] == dict(zip("0123", VALUES)) and cause in shown["no_names"]


def test_a_material_class(view):
    techniques = {"Deferred": {"p0": [0, 1], "p1": [1]}, "Shadow": {}}
    assert without_digest(
        view("MATE", build.mate({"map_01": "mapDiffuse"}, ["VS", "PS"], techniques))
    ) == {
        "names": {"map_01": "mapDiffuse"},
        "techniques": {"Deferred": {"p0": ["VS", "PS"], "p1": ["PS"]}, "Shadow": {}},
    }


def test_types_that_are_only_their_references(mount):
    for kind in "UICT", "ERES", "WSWT", "WSGT", "AIBX", "ECPT":
        resource = Resource(1, kind, b"", REFERENCES[:2])
        mounted = mount(resource.loose() | {"a.rpkg": package([resource]), f"{2:016}.{kind}": b"?"})
        for path in resource.name, f"a.rpkg/{resource.path}":
            assert read_json(mounted / f"{path}.json") == {"references": ID[:2]}
        assert read_json(mounted / f"{2:016}.{kind}.json") == {"references": None, "data": "3f"}
    assert names(mount({f"{1:016}.PRIM": b"", "a.eres": b""}).path) == [f"{1:016}.PRIM", "a.eres"]


def test_a_model(view):
    meshes = [{"material": 1, "lods": 0b101, "colours": True, "cloth": 0x81}, {"floats": True}]
    shown = view("PRIM", build.prim(meshes, flags=0x10B, rig=2), REFERENCES)
    box = {"min": [0, 0, 0], "max": [1, 0, 1]}
    usual = {"variant": 0, "vertices": 3, "triangles": 1, "uv_sets": 1, **box}
    assert [without_digest(mesh) for mesh in shown.pop("meshes")] == [
        usual | {"material": ID[1], "lods": [0, 2], "vertex_colours": True, "cloth": True},
        usual | {"material": ID[0], "lods": [*range(8)], "vertex_colours": False, "cloth": False},
    ]
    assert shown == {"kind": "weighted", "rig": ID[2], **box}
    kinds = [view("PRIM", build.prim(flags=flags))["kind"] for flags in (2, 7)]
    assert kinds == ["static", "linked"]


def test_edited_geometry_changes_the_json(view):
    meshes = [{}, {}, {"indices": (0, 2, 1)}, {"positions": build.TRIANGLE[::-1]}]
    digests = [mesh["$murmur3"] for mesh in view("PRIM", build.prim(meshes))["meshes"]]
    assert digests[0] == digests[1] and len(set(digests)) == 3


def test_a_skeleton(view):
    content = build.borg(
        {"GROUND": -1, "jaw": 0}, [build.look_at(1, 0, 1), build.twist(0, 1)],
        {"Open": [1], "Turn": [0, 1]},
    )
    bone = {
        "position": [0, 0, 1], "rotation": [0, 0, 0, 1], "centre": [0, 0, 0], "size": [1, 2, 3],
        "body_part": 4,
    }
    assert without_digest(view("BORG", content)) == {
        "bones": {"GROUND": {"parent": None, **bone}, "jaw": {"parent": "GROUND", **bone}},
        "constraints": {
            "jaw": {
                "targets": [{"bone": "GROUND", "weight": 1, "position": [1, 2, 3]}],
                "up_bone": "jaw", "up_position": [0, 0, 1], "up_mode": 1, "look_axis": 0,
                "up_axis": 2, "look_flip": 0, "up_flip": 1,
            },
            "GROUND": {"reference_bone": "jaw", "weight": 0.5},
        },
        "poses": {"Open": ["jaw"], "Turn": ["GROUND", "jaw"]}, "face_bones": ["jaw"],
    }


AREAS = [((1, 1, 0), [((0, 0, 0), None), ((2, 0, 0), 1)]), ((3, 1, 0), [((2, 2, 0), 0)])]


def test_a_navigation_mesh(view):
    assert view("NAVP", build.navp(AREAS)) == {"graphs": [{
        "layer": 0, "build_scale": 2, "voxel_size": 0.5, "radius": 0.25, "step_height": 0.75,
        "height": 1.5, "min": [0, 1, 2], "max": [3, 4, 5],
        "areas": [
            {"centre": [1, 1, 0], "usage": "steps", "edges": [
                {"from": [0, 0, 0], "neighbour": None},
                {"from": [2, 0, 0], "neighbour": [3, 1, 0], "portal": True},
            ]},
            {"centre": [3, 1, 0], "usage": "steps", "edges": [
                {"from": [2, 2, 0], "neighbour": [1, 1, 0], "portal": True},
            ]},
        ],
    }]}


def test_collision_shapes(view):
    groups = {
        "CVX": [build.hull(True), build.hull()],
        "TRI": [build.triangles(flags) for flags in (4, 8 | 3, 0x10)],
        "ICP": [
            build.primitive("BOX", 1, 2, 3), build.primitive("CAP", 1, 2), build.primitive("SPH", 1)
        ],
    }
    shown = view("ALOC", build.aloc(groups, body=2))
    pose = {"layer": 2, "position": [1, 2, 3], "rotation": [0, 0, 0, 1]}
    mesh = {"min": [0, 0, 0], "max": [1, 0, 1], "vertex_count": 3, "face_count": 1}
    assert shown["body"] == "rigid"
    assert [*map(without_digest, shown["shapes"])] == [
        *[{"kind": "convex", **pose, **mesh}] * 2, *[{"kind": "mesh", "layer": 1, **mesh}] * 3,
        {"kind": "box", "size": [1, 2, 3], **pose}, {"kind": "capsule", "size": [1, 2], **pose},
        {"kind": "sphere", "size": [1], **pose},
    ]


def test_shapes_with_no_public_layout_are_named_and_are_no_fault(mount):
    groups = {"ICP": [build.primitive("SPH", 1)], "BCP": [b"unknown"]}
    mounted = mount({"a.aloc": build.aloc(groups, body=32)})
    sphere, rest = read_json(mounted / "a.aloc.json")["shapes"]
    assert sphere["kind"] == "sphere" and "no public layout" in rest["error"]
    assert mounted.faults() == ""


def test_animation(view):
    clip = {"rig": ID[0], "events": None, "duration": 1, "frames": 5, "rate": 4}
    for content in build.mjba(5), build.mjba(5, floats=3, transforms=2):
        assert without_digest(view("MJBA", content, REFERENCES)) == clip | {
            "rig_bones": 3, "animated_bones": 2
        }
    nodes = [("Top", 12, None), ("Walk", 65536, 2), ("Loop", 10, 0), ("Speed", 20, 0), ("X", 7, 2)]
    assert view("MRTN", build.mrtn(nodes, [13], {"Stop": 4, "Go": 2})) == {
        "root": "Top", "parameters": ["Speed"], "requests": {"Stop": 4, "Go": 2},
        "nodes": [{"name": "Top", "type": "blend tree", "children": [
            {"name": "Loop", "type": "state machine", "children": [
                {"name": "Walk", "type": "animation"}, {"name": "X", "type": 7},
            ]},
            {"name": "Speed", "type": "float parameter"},
        ]}],
    }
    assert view("MRTR", build.mrtr({"hip": 1, "world": 0}, [-1, 0, 1])) == {
        "root_bone": "world", "trajectory_bone": "hip",
        "bones": {
            name: {"parent": parent, "position": [number, 0, 0], "rotation": [0, 0, 0, 1]}
            for number,
            (name, parent) in enumerate({"world": None, "hip": "world", "2": "hip"}.items())
        },
    }


def test_the_small_types(view):
    path = "[assembly:/a.entity].pc_entitytemplate"
    data = {"hash_list.txt": hash_list([(Resource(id_of(path), "TEMP"), path)])}
    assert view("PREL", u64(id_of(path), 2, *REFERENCES[:2]), data=data) == {
        "resource": path, "preload": ID[:2]
    }
    assert view("VTXD", u32(2, 4, 1, 0xFF0000AB, 5, 0)) == {"meshes": [
        {"mesh": 4, "vertices": 1, "colours": "ab0000ff"}, {"mesh": 5, "vertices": 0, "colours": ""}
    ]}
    assert view("BOXC", u32(3) + bytes(99)) == {"count": 3}


@pytest.mark.parametrize(
    "kind, content, cause, kept",
    [
        ("MATB", build.matb(ENTRIES)[:-2], "ends early", "Tint"),
        ("MATE", build.mate({"a": "b"}, [], {"t": {"p": [0]}}), "not there", "names"),
        ("BORG", build.borg({"a": -1}, [b"\x09" + bytes(7)]), "unknown kind 9", "bones"),
        ("NAVP", build.navp(AREAS)[:-1] + b"\1", "checksum", "graphs"),
        ("MJBA", build.mjba() + b"\0", "do not add up", "rig"),
        ("MRTN", build.mrtn([("a", 1, None), ("b", 1, 2), ("c", 1, 1)]), "2 nodes", "nodes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_costs_only_a_part(view, kind, content, cause, kept):
    shown = view(kind, content, REFERENCES)
    assert cause in shown["error"] and shown[kept]


def test_a_deep_graph_keeps_every_node(view):
    parents = [None, *range(99), 31, None]
    shown = view("MRTN", build.mrtn([(str(n), 1, parent) for n, parent in enumerate(parents)]))

    def links(nodes, parent):
        for node in nodes:
            yield int(node["name"]), int(node["parent"]) if "parent" in node else parent
            yield from links(node.get("children", []), int(node["name"]))

    assert sorted(links(shown["nodes"], None)) == list(enumerate(parents))
    assert [node["name"] for node in shown["nodes"]] == ["0", "101", "32", "100", "64", "96"]
    assert "error" not in shown


def test_a_damaged_meta_costs_only_the_references(mount):
    shown = read_json(mount({"a.prim": build.prim(rig=1), "a.prim.meta": b"?"}) / "a.prim.json")
    assert "its .meta file" in shown["error"]
    assert (shown["rig"], len(shown["meshes"])) == ({"$reference": 1}, 1)


def test_the_manual_says_which_of_the_72_types_have_views(mount):
    manual = (PROJECT / "man/corefs-glacier.7").read_text()
    decoded = dict(re.findall(r"^\.It ([A-Z]{4}) Ta (.*) Ta", manual, re.MULTILINE))
    contents = {"GFXI": b"DDS ", "GFXV": b"CRID"}
    resources = [Resource(n, kind, contents.get(kind, b"?")) for n, kind in enumerate(decoded)]
    folder = mount({"a.rpkg": package(resources)}) / "a.rpkg"
    assert len(decoded) == 72
    assert not any(
        "not known" in read_json(folder / f"{kind}.json")["description"] for kind in decoded
    )
    assert {kind for kind in decoded if len(names(folder / kind)) == 2} == {"TEXD"} | {
        kind for kind, extent in decoded.items() if extent.startswith("no public layout")
    }
