"""Meshes of Horizon and Death Stranding, with their skeletons and materials."""

import struct

from . import media
from .cores import Object, spell
from .databases import define_framed
from .encoder import encode_core
from .horizon import uuid

SNORM16, FLOAT, HALF, UNORM8, PACKED, UINT8, UINT16 = 1, 2, 3, 4, 6, 7, 8
POSITION, NORMAL, UV, WEIGHTS, JOINTS = 0, 4, 6, 16, 17
STREAM_START = 16


def types(game):
    is_horizon = game == "hzd"
    effects = "" if is_horizon else "ShadingGroups:Array<Ref<Resource>>"
    drawn = f"Primitives:Array<Ref<Resource>> DrawFlags:DrawFlags {effects} "
    objects = {
        "Resource": "",
        "StaticMeshResource": drawn + "RenderEffects:Array<Ref<Resource>>" * is_horizon,
        "RegularSkinnedMeshResource": drawn + "Skeleton:Ref<Resource> " + (
            "RenderFxResources:Array<Ref<Resource>> SkinnedMeshBoneBindings:Ref<Resource>"
            if is_horizon else "SkinnedMeshJointBindings:Ref<Resource>"),
        "LodMeshResource": "Meshes:Array<LodPart>",
        "MultiMeshResource": "Parts:Array<MultiPart>" if game != "dsdc"
        else "Meshes:Array<Ref<Resource>> Transforms:Array<Mat34>",
        "RenderingPrimitiveResource": "VertexArray:Ref<Resource> IndexArray:Ref<Resource> "
        "StartIndex:int EndIndex:int" + " IndexOffset:int" * is_horizon,
        "VertexArrayResource": "", "IndexArrayResource": "", "Texture": "",
        "Skeleton": "Joints:Array<Joint>",
        bindings_class(game): "JointIndexList:Array<uint16> InverseBindMatrices:Array<Mat44>",
        "ShadingGroup": "RenderEffect:Ref<Resource>",
        "RenderEffectResource": "TechniqueSets:Array<TechniqueSet>" + " Name:String" * is_horizon,
        "TextureSet": "Entries:Array<Entry>",
    }
    classes = {f"{name}:RTTIRefObject": fields for name, fields in objects.items()} | {
        "DrawFlags": "Data:uint32",
        "LodPart": "Mesh:Ref<Resource> Distance:float",
        "MultiPart": "Mesh:Ref<Resource> Transform:WorldTransform",
        "WorldTransform": "Position:Position Orientation:RotMatrix",
        "Position": "X:double Y:double Z:double",
        "RotMatrix": "Col0:Vec4 Col1:Vec4 Col2:Vec4",
        "Mat44": "Col0:Vec4 Col1:Vec4 Col2:Vec4 Col3:Vec4",
        "Mat34": "Row0:Vec4 Row1:Vec4 Row2:Vec4",
        "Vec4": "X:float Y:float Z:float W:float",
        "Joint": "Name:String ParentIndex:int16",
        "TechniqueSet": "RenderTechniques:Array<Technique>",
        "Technique": "TechniqueType:E TextureBindings:Array<Binding>",
        "Binding": "PackedData:uint32 TextureResource:Ref<Resource>",
        "Entry": "Texture:Ref<Resource> PackingInfo:uint32",
    }
    tails = ["VertexArrayResource", "IndexArrayResource", "Texture"]
    tails += [] if is_horizon else ["StaticMeshResource", "RegularSkinnedMeshResource"]
    enums = {"E": (4, {"Shadowmap": 3, "Deferred": 5})}
    return define_framed(classes, enums, tails, 12 if is_horizon else 8)


def bindings_class(game):
    return "SkinnedMeshBoneBindings" if game == "hzd" else "SkinnedMeshIndexedJointBindings"


def vector(values):
    return dict(zip("XYZW", values))


def stream(layout, elements, rows):
    """Each element is (offset, storage, count, meaning)."""
    return struct.calcsize("<" + layout), elements, b"".join(
        struct.pack("<" + layout, *row) for row in rows)


SQUARE = [(0, 0, 0), (1, 0, 0), (0, 0, 2), (1, 0, 2)]
UVS = [(0, 0), (1.5, 0), (0, -1), (1.5, -1)]
PLAIN = [
    stream("3e2x", [(0, HALF, 3, POSITION)], SQUARE),
    stream("I2e", [(0, PACKED, 3, NORMAL), (4, HALF, 2, UV)], [(513 << 10, *uv) for uv in UVS]),
]


class Core:
    """Collects the objects of STEM.core. Each method gives a reference to what it adds."""

    def __init__(self, game, stem="a", database=None, is_streamed=False):
        self.game, self.stem, self.is_streamed = game, stem, is_streamed
        self.database = database or types(game)
        self.objects, self.values, self.streamed = [], [], bytes(STREAM_START)

    def add(self, type, **values):
        self.objects.append(Object(type, uuid=uuid(f"{self.stem} {len(self.objects)}")))
        self.values.append(values)
        return self.objects[-1].uuid

    def far(self, reference):
        return reference, self.stem, 2

    def path(self, reference, suffix=".glb"):
        [type] = [item.type for item in self.objects if item.uuid == reference]
        return f"{self.stem}.core/groups/{type}/{spell(reference)}{suffix}"

    def data(self, content, stated_offset):
        if not self.is_streamed:
            return bytes(16) + content
        content += b"\xee" * (-len(content) % 256)
        self.streamed += content
        source = media.source("hzd", self.stem, stated_offset, len(content))
        return bytes(16) + source * (self.game == "hzd")

    def vertices(self, streams=PLAIN):
        stride, _, content = streams[0]
        tail = struct.pack("<2IB", len(content) // stride, len(streams), self.is_streamed)
        start = len(self.streamed)
        for stride, elements, content in streams:
            tail += struct.pack("<3I", 0, stride, len(elements)) + b"".join(map(bytes, elements))
            tail += self.data(content, start)
        return self.add("VertexArrayResource", extra=tail)

    def indices(self, values=(0, 1, 2, 2, 1, 3), is_wide=False):
        tail = struct.pack("<4I", len(values), 0, is_wide, self.is_streamed)
        content = struct.pack(f"<{len(values)}{'HI'[is_wide]}", *values)
        return self.add("IndexArrayResource", extra=tail + self.data(content, len(self.streamed)))

    def primitive(self, vertices, indices, start=0, end=6, offset=0):
        return self.add("RenderingPrimitiveResource", VertexArray=vertices, IndexArray=indices,
                        StartIndex=start, EndIndex=end, IndexOffset=offset)

    def mesh(self, primitives=None, effects=(), flags=0, skin=None, length=None):
        """If it is streamed, it must be the core's only one."""
        primitives = primitives or [self.primitive(self.vertices(), self.indices())]
        values = {"Primitives": primitives, "DrawFlags": {"Data": flags}, "extra": b""}
        values |= {"RenderEffects": effects, "RenderFxResources": effects}
        if self.game != "hzd":
            values["ShadingGroups"] = [self.add("ShadingGroup", RenderEffect=e) for e in effects]
            length = length or len(self.streamed) - STREAM_START
            values["extra"] = media.source("ds", self.stem, STREAM_START, length)
        if not skin:
            return self.add("StaticMeshResource", **values)
        return self.add("RegularSkinnedMeshResource", **values, Skeleton=skin[0],
                        SkinnedMeshBoneBindings=skin[1], SkinnedMeshJointBindings=skin[1])

    def skeleton(self, parents):
        joints = [{"Name": name, "ParentIndex": parent} for name, parent in parents.items()]
        return self.add("Skeleton", Joints=joints)

    def bindings(self, heights):
        """From {joint: its Z}. Each is turned a quarter about Z."""
        columns = [(0, -1, 0, 0), (1, 0, 0, 0), (0, 0, 1, 0)]
        matrices = [{
            f"Col{n}": vector(column) for n, column in enumerate([*columns, (0, 0, -z, 1)])
        }
                    for z in heights.values()]
        return self.add(bindings_class(self.game), JointIndexList=list(heights),
                        InverseBindMatrices=matrices)

    def levels(self, distances):
        parts = [{"Mesh": mesh, "Distance": distance} for mesh, distance in distances.items()]
        return self.add("LodMeshResource", Meshes=parts)

    def multi(self, parts):
        """Each is (mesh, three rows of four)."""
        if self.game == "dsdc":
            matrices = [{f"Row{n}": vector(row) for n, row in enumerate(rows)}
                        for _, rows in parts if rows]
            return self.add("MultiMeshResource", Meshes=[m for m, _ in parts], Transforms=matrices)
        placed = []
        for mesh, rows in parts:
            *axes, position = map(vector, zip(*rows))
            turn = {f"Col{n}": axis for n, axis in enumerate(axes)}
            placed.append({"Mesh": mesh, "Transform": {"Position": position, "Orientation": turn}})
        return self.add("MultiMeshResource", Parts=placed)

    def texture(self):
        family = "hzd" if self.game == "hzd" else "ds"
        return self.add("Texture", extra=media.image(family, media.RGBA8, (1, 1), b"rgba"))

    def texture_set(self, packings):
        entries = [{"Texture": texture, "PackingInfo": info} for texture, info in packings.items()]
        return self.add("TextureSet", Entries=entries)

    def effect(self, techniques):
        """From {type: [(purpose, texture set)]}."""
        listed = [
            {"TechniqueType": type, "TextureBindings": [
                {"PackedData": purpose << 2 | 0x41, "TextureResource": textures}
                for purpose, textures in bindings]}
            for type, bindings in techniques.items()]
        return self.add("RenderEffectResource", Name="Fur",
                        TechniqueSets=[{"RenderTechniques": listed}])

    def files(self, folder=""):
        content = encode_core(self.database, "frames", self.objects, self.values, game=self.game)[0]
        name = f"{folder}{self.stem}.core"
        return {name: content} | ({name + ".stream": self.streamed} if self.is_streamed else {})


def moved(x=0, scale=1):
    return [(scale, 0, 0, x), (0, 1, 0, 0), (0, 0, 1, 0)]


def stages():
    found = {}
    for game in "hzd", "dsdc":
        core = Core(game, is_streamed=game == "dsdc")
        skin = stream("8B", [(0, UINT8, 4, JOINTS), (4, UNORM8, 4, WEIGHTS)], [[1] * 8] * 4)
        effect = core.effect({"Deferred": [(1, core.texture_set({core.texture(): 1}))]})
        mesh = core.mesh([core.primitive(core.vertices([*PLAIN, skin]), core.indices())], [effect],
                         skin=(core.skeleton({"a": -1, "b": 0}), core.bindings({1: 1})))
        core.levels({core.multi([(mesh, moved())]): 0})
        # Each byte of a stage is a case, so keys that only state their default are left out.
        database = core.database.text().replace(b',"flags":0', b"").replace(b'"version":0,', b"")
        found[game] = core.files("source/") | {"data/types.json": database}
    return found
