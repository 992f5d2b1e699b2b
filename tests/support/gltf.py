"""Reads binary glTF, and checks what the specification demands of every file."""

import json
import math
import struct
from urllib.parse import unquote

import pytest

LAYOUTS = {5123: "H", 5125: "I", 5126: "f"}
SIZES = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def rotate(rotation, point):
    *axis, w = rotation

    def cross(a, b):
        return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]

    once = cross(axis, point)
    return [p + 2 * (w * a + b) for p, a, b in zip(point, once, cross(axis, once))]


def box(points):
    return [min(axis) for axis in zip(*points)] + [max(axis) for axis in zip(*points)]


def near(values, tolerance=1e-4):
    return pytest.approx(list(values), abs=tolerance)


def flat(rows):
    return [value for row in rows for value in row]


class Model:
    """`meshes` has {attribute: rows} for each, with its "triangles", "name" and "material"."""

    def __init__(self, path):
        self.path, content = path, path.read_bytes()
        assert len(content) == path.stat().st_size
        assert struct.unpack_from("<4s2I", content) == (b"glTF", 2, len(content))
        size, tag = struct.unpack_from("<I4s", content, 12)
        assert tag == b"JSON" and size % 4 == 0
        self.json = json.loads(content[20 : 20 + size].decode())
        assert [] not in self.json.values()
        self.binary = content[28 + size :]
        self.notes = self.json["asset"].get("extras", {}).get("notes", [])
        self.nodes = self.json.get("nodes", [])
        self.parents = {c: n for n, node in enumerate(self.nodes) for c in node.get("children", [])}
        [skin] = self.json.get("skins", [{"joints": []}])
        self.bones = [self.nodes[number].get("name") for number in skin["joints"]]
        self.inverse_binds = self.array(skin["inverseBindMatrices"]) if self.bones else []
        self.meshes = [self.mesh(node) for node in self.nodes if "mesh" in node]

    def array(self, number):
        accessor = self.json["accessors"][number]
        view = self.json["bufferViews"][accessor["bufferView"]]
        layout = f"<{SIZES[accessor['type']]}{LAYOUTS[accessor['componentType']]}"
        content = self.binary[view["byteOffset"] :][: view["byteLength"]]
        rows = list(struct.iter_unpack(layout, content))
        assert len(rows) == accessor["count"] and view["byteOffset"] % 4 == 0
        if "min" in accessor:
            assert accessor["min"] + accessor["max"] == pytest.approx(box(rows), rel=1e-6)
        return rows

    def mesh(self, node):
        [primitive] = self.json["meshes"][node["mesh"]]["primitives"]
        mesh = {name: self.array(number) for name, number in primitive["attributes"].items()}
        indices = flat(self.array(primitive["indices"]))
        assert max(indices) < len(mesh["POSITION"])
        assert all(abs(math.hypot(*normal) - 1) < 1e-5 for normal in mesh.get("NORMAL", []))
        assert ("skin" in node) == ("JOINTS_0" in mesh)
        mesh["triangles"] = list(zip(*[iter(indices)] * 3, strict=True))
        mesh["name"] = node.get("name")
        if "material" in primitive:
            mesh["material"] = self.json["materials"][primitive["material"]]
        return mesh

    def influences(self, mesh, vertex):
        """{bone's name: weight}"""
        pairs = [
            pair
            for n in range(3)
            if f"JOINTS_{n}" in mesh
            for pair in zip(mesh[f"JOINTS_{n}"][vertex], mesh[f"WEIGHTS_{n}"][vertex])
        ]
        assert abs(sum(weight for _, weight in pairs) - 1) < 1e-5
        return {self.bones[joint]: weight for joint, weight in pairs if weight > 0}

    def in_scene(self, bone, point=(0, 0, 0)):
        """A point in the space of the named bone."""
        number = self.bones.index(bone)
        while number is not None:
            node = self.nodes[number]
            turned = rotate(node["rotation"], [a * b for a, b in zip(point, node["scale"])])
            point = [a + b for a, b in zip(turned, node["translation"])]
            number = self.parents.get(number)
        return point

    def skinned(self, mesh, vertex):
        """Where a viewer draws the vertex."""
        position, moved = (*mesh["POSITION"][vertex], 1), []
        for bone, weight in self.influences(mesh, vertex).items():
            matrix = self.inverse_binds[self.bones.index(bone)]
            local = [sum(a * b for a, b in zip(matrix[row::4], position)) for row in range(3)]
            moved.append([weight * value for value in self.in_scene(bone, local)])
        return [sum(axis) for axis in zip(*moved)]

    def picture(self, mesh):
        """The path of its base colour, or None."""
        texture = mesh["material"]["pbrMetallicRoughness"].get("baseColorTexture")
        if not texture:
            return None
        image = self.json["images"][self.json["textures"][texture["index"]]["source"]]
        return (self.path.parent / unquote(image["uri"])).resolve(strict=True)

    def all(self, attribute):
        return [row for mesh in self.meshes for row in mesh.get(attribute, [])]
