"""Builds Glacier's materials, geometry and animation."""

import struct

from builders.glacier.documents import f32, u32
from builders.glacier.rpkg import Resource


class Blocks:
    """A file of blocks that name one another by offset."""

    def __init__(self, reserved):
        self.data = bytearray(reserved)

    def add(self, *parts):
        start = len(self.data)
        self.data += b"".join(parts)
        return start

    def text(self, text):
        return self.add(text.encode() + b"\0")

    def finish(self, start):
        self.data[: len(start)] = start
        return bytes(self.data)


def u64(*values):
    return struct.pack(f"<{len(values)}Q", *(value % 2**64 for value in values))


def mati(name, bindings, class_flags=0, instance_flags=0):
    """A node is (tag, value), and a value a str, an int, a float, a tuple of floats or a list."""
    file = Blocks(16)

    def node(tag, value):
        if isinstance(value, list):
            fields = u32(file.add(*[node(*child) for child in value]), len(value), 3)
        elif isinstance(value, str):
            fields = u32(file.text(value), len(value.encode()) + 1, 1)
        elif isinstance(value, tuple):
            fields = u32(file.add(f32(*value)), len(value), 0)
        else:
            fields = f32(value) + u32(1, 0) if isinstance(value, float) else u32(value, 1, 2)
        return tag.encode()[::-1] + fields

    root = file.add(node("INST", [("NAME", name), ("TAGS", ""), ("BIND", bindings)]))
    header = u32(file.text("Standard"), 0, class_flags, instance_flags, -1, 0, 0, root, 3, 0, 0, 0)
    return file.finish(u32(file.add(header)))


def texture_slot(name, reference):
    return "TEXT", [("NAME", name), ("ENAB", 1), ("TXID", reference), ("TYPE", "AsColorMap")]


def matt(entries):
    """From (kind, name, value)."""
    return b"".join(
        bytes([kind]) + (u32(value) if kind == 1 else f32(*value)) for kind, _, value in entries
    )


def matb(entries):
    return b"".join(
        bytes([kind]) + u32(len(name) + 1) + name.encode() + b"\0" for kind, name, _ in entries
    )


def mate(names, programs, techniques):
    """Techniques are {name: {pass: program numbers}}."""
    file = Blocks(32)

    def technique(name, passes):
        listed = [u32(file.text(title), len(used), *used) for title, used in passes.items()]
        return u32(file.text(name), len(passes), file.add(*listed))

    tables = [
        [u32(0xF3F2F1F0, file.text(name)).ljust(80, b"\0") for name in programs],
        [technique(*item) for item in techniques.items()],
        [u32(file.text(text)) for pair in names.items() for text in pair],
    ]
    effect = file.finish(u32(1, 32) + b"".join(u32(len(rows), file.add(*rows)) for rows in tables))
    return u32(16, len(effect), 0, 0) + effect


TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 0, 1)]


def prim_mesh(file, is_weighted, positions=TRIANGLE, indices=(0, 1, 2), material=0, lods=0xFF,
              floats=False, colours=False, cloth=0, skin=None):
    """`skin` has for each vertex six weights and six joints."""
    count = len(positions)
    stored = [
        f32(*point) if floats else struct.pack("<4h", *(round(x / 2 * 32767) for x in point), 0)
        for point in positions
    ]
    for weights, joints in (skin or [([255] + [0] * 5, [0] * 6)] * count) if is_weighted else ():
        stored.append(bytes([*weights[:4], *joints[:4], *weights[4:], *joints[4:]]))
    frame = bytes([128, 0, 128, 0, 255, 128, 128, 0, 128, 128, 255, 0])
    stored += [
        frame + struct.pack("<2h", round(x * 32767), round(z * 32767)) for x, _, z in positions
    ]
    vertices = file.add(*stored, b"\x10\x20\x30\xff" * count * colours)
    triangles = file.add(struct.pack(f"<{len(indices)}H", *indices))
    box = f32(*map(min, zip(*positions)), *map(max, zip(*positions)))
    geometry = file.add(
        struct.pack("<5xB14x", 0 if colours else 0x20), box,
        u32(count, vertices, len(indices), 0, triangles, 0, 0, 1),
    )
    pointer = file.add(u32(geometry))
    scale = 1 if floats else 2
    return file.add(
        struct.pack("<2xH3B3xH8x", 2, 2 * is_weighted, 8 * floats, lods, material), box,
        u32(pointer), f32(scale, scale, scale, 0, 0, 0, 0, 0, 1, 1, 0, 0), u32(cloth),
    )


def prim(meshes=({},), flags=0, rig=-1):
    file = Blocks(16)
    table = file.add(u32(*[prim_mesh(file, bool(flags & 8), **mesh) for mesh in meshes]))
    header = file.add(u32(1 << 16, flags, rig, len(meshes), table), f32(0, 0, 0, 1, 0, 1))
    return file.finish(u64(header))


def look_at(bone, target, up):
    return bytes(
        [1, bone, 1, 0, 2, 0, 1, 1, up, target, 0, 0]
    ) + f32(1, 0, 1, 2, 3, 0, 0, 0, 0, 0, 1)


def twist(bone, reference):
    return bytes([2, bone, reference, 0]) + f32(0.5)


def borg(bones, constraints=(), poses=None):
    """Bones are {name: parent}, each a metre above its parent, and poses {name: bones}."""
    file = Blocks(16)
    poses = poses or {}
    heights = []
    for parent in bones.values():
        heights.append(1 + (heights[parent] if 0 <= parent < len(heights) else 0))
    listed = file.add(*(
        struct.pack("<3fi3f34sBx", 0, 0, 0, parent, 1, 2, 3, name.encode(), 4)
        for name, parent in bones.items()
    ))
    bind_pose = file.add(f32(0, 0, 0, 1, 0, 0, 1, 1) * len(bones))
    inverses = file.add(*(f32(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, -height) for height in heights))
    records = file.add(u32(len(constraints)), *constraints)
    moved = [bone for pose in poses.values() for bone in pose]
    counts = [len(pose) for pose in poses.values()]
    names = len(file.data)
    offsets = [file.text(name) - names for name in poses]
    pose_header = file.add(u32(
        file.add(bytes(48 * len(moved))), file.add(u32(*moved)), len(moved),
        file.add(u32(*(sum(counts[:n]) for n in range(len(poses))))), file.add(u32(*counts)),
        len(poses), names, file.add(u32(*offsets)), file.add(u32(*moved[:1])), len(moved[:1]),
    ))
    header = u32(len(bones), len(bones), listed, bind_pose, inverses, records, pose_header, 0, 0, 0)
    return file.finish(u64(file.add(header)))


def navp(areas):
    """Each area is (centre, [(start of an edge, number of its neighbour or None)])."""
    starts = [324]
    for _, edges in areas:
        starts.append(starts[-1] + 72 + 32 * len(edges))
    body = b"".join(
        bytes(32) + f32(*centre, 1) + u32(0, 8, 0x100 | len(edges), 0, 0, 0) + b"".join(
            u64(0 if other is None else starts[other]) + f32(*start)
            + u32(0 if other is None else 0x8000, 0, 0)
            for start, other in edges
        )
        for centre, edges in areas
    )
    header = u32(40, 0, len(body), 28, 0, starts[-1] + 28) + f32(2, 0.5, 0.25, 0.75, 1.5, *range(6))
    graph = (header + u32(2)).ljust(324, b"\0") + body + bytes(28)
    rest = u32(5, 0, 1) + u32(0x10000, 12 + len(graph), 1, 0, 40, 1) + graph
    checksum = sum(word for word, in struct.iter_unpack(">I", rest))
    return u32(0, 2, len(rest), checksum, 0, 0) + rest


POSE = f32(1, 2, 3, 0, 0, 0, 1)
BOX = f32(0, 0, 0, 1, 0, 1)


def primitive(tag, *measures):
    return tag.encode() + b"\0" + f32(*measures) + u64(2) + POSE


def triangles(flags=4):
    indices = struct.pack("<3" + ("B" if flags & 4 else "H" if flags & 8 else "I"), 0, 1, 2)
    extras = bytes(2 * (flags & 1)) + (u32(300) + bytes(2)) * bool(flags & 2)
    return (
        u64(1) + b"NXS\1MESH" + u32(15, 1, flags, 3, 1) + b"".join(f32(*p) for p in TRIANGLE)
        + indices + extras + bytes(12 * bool(flags & 0x10))
        + b"BV4 " + struct.pack(">I44xI16x", 1, 1) + f32(0) + BOX + u32(1) + b"\0"
    )


def hull(has_gauss_map=False):
    gauss_map = (
        b"ICE\1SUPM" + u32(0) + b"ICE\1GAUS" + u32(0, 0, 1) + bytes(2)
        + b"ICE\1VALE" + u32(2, 3, 6, 256) + bytes(12)
    )
    return (
        u64(2) + POSE + b"NXS\1CVXM" + u32(13, 0) + b"ICE\1CLHL" + u32(8) + b"ICE\1CVHL"
        + u32(8, 3, 3, 1, 3) + b"".join(f32(*point) for point in TRIANGLE)
        + f32(0, -1, 0, 0) + bytes([0, 0, 3, 0]) + bytes([0, 1, 2]) + bytes(15) + f32(0) + BOX
        + bytes(52) + f32(1 if has_gauss_map else -1) + gauss_map * has_gauss_map + bytes(16)
    )


def aloc(groups, body=1):
    """From {tag: shapes}."""
    return u32(0, body) + b"ID" + u32(5) + b"PhysX" + b"".join(
        tag.encode() + b"\0" + u32(len(shapes)) + b"".join(shapes) for tag, shapes in groups.items()
    )


def mjba(frames=2, floats=0, transforms=0):
    bone_map = (u32(3, 2) + u64(24, 30)).ljust(128, b"\0")
    return (
        u64(0, -1) + bytes(56) + u32(floats, 0) + bytes(4 * floats + 8)
        + u32(transforms, 1) + bytes(48 * transforms) + u32(30, 0) + bone_map + bytes(80)
        + f32((frames - 1) / 4) + bytes(12) + u32(frames) + f32(4) + u32(8, 0) + bytes(32 * frames)
    )


def string_table(ids):
    """From {name: id}."""
    text = b"".join(name.encode() + b"\0" for name in ids)
    offsets = [sum(len(name) + 1 for name in list(ids)[:n]) for n in range(len(ids))]
    size = 4 * len(ids)
    head = u32(len(ids), len(text)) + u64(32, 32 + size, 32 + 2 * size)
    return head + u32(*ids.values()) + u32(*offsets) + text


def mrtn(nodes, parameters=(), requests=None):
    """Each node is (name, type, number of its parent or None), and its id is 10 + its number."""
    file = Blocks(136)
    names = [file.text(name) for name, *_ in nodes]
    starts = [len(file.data) + 32 * number for number in range(len(nodes))]
    for number, (_, kind, parent) in enumerate(nodes):
        at = starts[number]
        distance = 0 if parent is None else starts[parent] - at
        file.add(bytes(8), u32(kind, 10 + number), u64(names[number] - at, distance))
    header = bytes(40) + u32(1, len(nodes) - 1) + u64(file.add(u64(*starts))) + u32(0, 10)
    header += bytes(16) + u64(len(parameters), file.add(u32(*parameters))) + bytes(32)
    return file.finish(header + u64(file.add(string_table(requests)) if requests else 0))


def mrtr(names, parents):
    file = Blocks(56)
    hierarchy = file.add(u32(len(parents), 0), u64(16), u32(*parents))
    rotations = file.add(f32(0, 0, 0, 1) * len(parents))
    positions = file.add(*(f32(number, 0, 0, 0) for number in range(len(parents))))
    table = file.add(string_table(names))
    return file.finish(
        f32(0, 0, 0, 1) + u64(hierarchy) + u32(1, 0) + u64(table, rotations, positions)
    )


def stages():
    entries = [(1, "T", 3), (5, "V", (1, 2))]
    state = ("RSTA", [("NAME", "R"), ("OPAC", 1.0)])
    edges = [((0, 0, 0), None), ((1, 0, 0), 0), ((0, 1, 0), None)]
    alone = {
        "MATI": mati("a", [state, texture_slot("t", 0), ("COLO", [("VALU", (1, 2, 3))])]),
        "MATE": mate({"a": "b"}, ["p"], {"t": {"p0": [0]}}),
        "PRIM": prim(flags=8),
        "BORG": borg({"a": -1, "b": 0}, [look_at(1, 0, 0), twist(0, 1)], {"p": [1]}),
        "NAVP": navp([((0, 0, 0), edges)]),
        "ALOC": aloc(
            {"CVX": [hull(True)], "TRI": [triangles()], "ICP": [primitive("BOX", 1, 2, 3)]}
        ),
        "VTXD": u32(1, 0, 1, 0xFF),
        "MJBA": mjba(1),
        "MRTN": mrtn([("a", 12, None), ("b", 20, 0)], [11], {"r": 1}),
        "MRTR": mrtr({"a": 0}, [-1, 0]),
        "PREL": u64(1, 1, 2),
        "BOXC": u32(1),
    }
    return {
        **{kind.lower(): {f"source/{1:016}.{kind}": content} for kind, content in alone.items()},
        "matt": Resource(1, "MATT", matt(entries), [4, 2, 5, 6]).loose("source/")
        | {f"source/{2:016}.MATB": matb(entries)},
        "skinned": Resource(1, "PRIM", prim([{"material": 1}], 8, 0), [2, 3]).loose("source/")
        | {f"source/{2:016}.BORG": borg({"a": -1}), f"source/{3:016}.MATI": alone["MATI"]},
        "ecpt": Resource(1, "ECPT", b"?", [2]).loose("source/"),
    }
