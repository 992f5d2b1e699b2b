"""BFRES with a model, collision shapes, and weapons' trails."""

import math
import struct

from builders.nintendo.archives import mcpk
from builders.nintendo.image import Image, SwitchImage

EXTERNAL_KEY = 0x1122334455667788


def block(image, version, tag, layout, *values):
    """Its fields start at 08, or before version 9 at 10."""
    return image.pack(f"4s{4 if version >= 9 else 12}x{layout}", tag, *values)


def add_skeleton(image, version, bones):
    size, layout = {5: (0x50, "20x2Q16xIH"), 8: (0x60, "20x2Q32xIH")}.get(
        version, (0x60 if version == 9 else 0x58, None))
    table = image.array(f"Q{size - 0x40}xHh8xI10f", [
        (name, number, [*bones].index(parent) if parent else -1, 1, *range(10))
        for number, (name, parent) in enumerate(bones.items())])
    if layout:
        return image.add("4s" + layout, b"FSKL", table, 0, 1 << 12, len(bones))
    return image.add("4sI8xQ32xH", b"FSKL", 1 << 12, table, len(bones))


def add_material(image, version, option):
    add, names = image.add, image.dictionary
    textures, samplers = add("Q", "Fur_Alb"), (add("2B30x", 1, 2), names(["_a0"]))
    user_data = add("2QIB43x", "Note", add("i", 7), 1, 0), names(["Note"])
    values = add("fI5f", 0.5, 1, *range(5))
    if version < 10:
        shader = add("8Q", "arc", "model", 0, 0, add("Q", "_a0"), names(["_a0"]), add("Q", "2"),
                     names([option]))
        parameters = image.array("8xQBxH12x", [("Gloss", 12, 0), ("Srt", 30, 4)])
        return image.place(block(
            image, version, b"FMAT", "4Q8xQ8x7Q", "Fur",
            add("2QHB5x", "pass", add("Q", "no"), 1, 2), names(["pass"]), shader, textures,
            *samplers, parameters, names(["Gloss", "Srt"]), values, *user_data))
    description = add("3Q8xQ8x3Q2H", "arc", "model", add("QB7x", "pass", 2),
                      image.array("8xQHB5x", [("Gloss", 0, 12), ("Srt", 4, 30)]), 0,
                      names(["_n0", "_a0"]), names([option, "unset", "shadow"]), 1, 2)
    shader = add("8Q4x2B2H", description, 0, 0, add("Q", "_a0"), add("B", 1), add("B", 1),
                 add("Q", "2"), add("2H", 2, 0), 0, 1, 1, 2)
    return add("4s4x2Q8xQ8x6Q16x2Q", b"FMAT", "Fur", shader, textures, *samplers, add("Q", "no"),
               add("H", 1), add("H", 0), values, *user_data)


def add_shape(image, version, bone):
    vertices = image.place(block(image, version, b"FVTX", "Q60xB3xI",
                                 image.add("QI4x", "_p0", 0x1805), 1, 24))
    meshes = image.array("36xI4xI8x", [(3, 36), (4, 6)])
    return image.place(block(image, version, b"FSHP", f"3Q{50 if version >= 9 else 54}x2H4x2B",
                             "Body", vertices, meshes, 0, bone, 2, 2))


BONES = {"Root": None, "Head": "Root"}


def model_file(version=10, bones=BONES, flags=0, animations=("Walk",)):
    """With bit 1 of `flags`, the name of one option is EXTERNAL_KEY."""
    image = SwitchImage(0xF0, b"FRES    ", version << 16, "Wolf")
    names = image.dictionary
    model = image.place(block(
        image, version, b"FMDL", "Q8xQ8x4Q64x", "Wolf", add_skeleton(image, version, bones),
        add_shape(image, version, [*bones].index("Head")), names(["Body"]),
        add_material(image, version, EXTERNAL_KEY if flags & 2 else "color"), names(["Fur"])))
    shift = 0 if version >= 9 else 0x20
    clips = image.array("4sI56xI12x", [(b"FSKA", 4, 30)] * len(animations))
    image.put(0x28, "2Q", model, names(["Wolf"]))
    image.put(0x58 - shift, "4Q", clips, names(animations), 0, names(["Blink"]))
    return bytes(image.put(0xEE, "B", flags))


def add_geometry(image, version, weight_count):
    """A shape of one triangle, and its indices and two vertex buffers."""
    positions = struct.pack("<9e", 0, 0, 0, 1, 0, 0, 0, 1, 0)
    rest = struct.pack("<I2H4B", 511 << 20, 65535, 0, 1, 0, 204, 51) * 3
    attributes = [("_p0", 0x1505, 0, 0), ("_n0", 0x0E02, 0, 1), ("_u0", 0x1201, 4, 1),
                  ("_i0", 0x0903, 8, 1), ("_w0", 0x0901, 10, 1)]
    vertices = image.place(block(
        image, version, b"FVTX", "Q32x2Q8xI2B2xI4x", image.array("QIHBx", attributes),
        image.array("I12x", [18, 36]), image.array("I12x", [6, 12]), 8, 5, 2, 3))
    shape = block(image, version, b"FSHP", f"3Q{50 if version >= 9 else 54}x2H4x2B", "Body",
                  vertices, image.add("32x5I4x", 0, 3, 1, 3, 0), 0, 1, weight_count, 1)
    return image.place(shape), struct.pack("<3H2x", 0, 1, 2) + positions + bytes(6) + rest


def scene_file(version=10, weight_count=2, flags=0):
    """Head is 2 above Root, and turned a quarter about Z. The matrix list is Root, Head."""
    image = SwitchImage(0xF0, b"FRES    ", version << 16, "Wolf")
    names = image.dictionary
    size = {5: 0x50, 10: 0x58}[version]
    bones = image.array(f"Q{size - 0x40}xHh8xI10f", [
        ("Root", 0, -1, 0, 1, 1, 1, 0, 0, 0, 1, 0, 1, 0),
        ("Head", 1, 0, 0, 1, 1, 1, 0, 0, math.pi / 2, 1, 0, 2, 0)])
    matrices = image.add("2H", 0, 1)
    skeleton = (image.add("4s20x2Q16xI3H", b"FSKL", bones, matrices, 1 << 12, 2, 2, 0)
                if version == 5 else
                image.add("4sI8x2Q24x3H", b"FSKL", 1 << 12, bones, matrices, 2, 2, 0))
    shape, buffers = add_geometry(image, version, weight_count)
    model = image.place(block(image, version, b"FMDL", "Q8xQ8x4Q64x", "Wolf", skeleton, shape,
                              names(["Body"]), add_material(image, version, "color"),
                              names(["Fur"])))
    image.put(0x28, "2Q", model, names(["Wolf"]))
    image.data += bytes(-len(image.data) % 8)
    image.put(0xB0 if version >= 9 else 0x90, "Q", image.add("8xQ", image.place(buffers)))
    return bytes(image.put(0xEE, "B", flags))


def external_names(names):
    """From {key: name}, ascending."""
    image = SwitchImage(0xF0, b"FRES    ", 10 << 16, "ExternalBinaryString")
    image.put(0xB8, "2Q", image.array("Q", names), image.dictionary([*names.values()]))
    return mcpk(bytes(image.put(0xEE, "B", 4)))


def bphsh(sdk=b"20220100"):
    """A square, and in a section of floats a triangle."""
    def chunk(tag, body):
        return struct.pack(">I4s", 1 << 30 | 8 + len(body), tag) + body

    data = Image(0x98 + 128)
    data.put(0x60, "3f", 0.5, 1, 2).put(0x90, "2i", 8, 2)
    for at, corners, origin, vertices in (
        (0x98, b"\0\1\2\3", -2, data.pack("12H", 0, 0, 0, 4, 0, 0, 4, 0, 4, 0, 0, 4)),
        (0xD8, b"\0\1\2\2", 2**31 - 1, data.pack("9f", 0, 0, 0, 0, 9.5, 0, 0, 0, 1)),
    ):
        data.put(at + 8, "4i8x3i", data.place(corners) - at - 8, 1, data.place(vertices) - at - 16,
                 len(vertices), origin, origin, origin)
    tags = chunk(b"TAG0", chunk(b"SDKV", sdk) + chunk(b"DATA", bytes(data))
                 + chunk(b"TYPE", b"hknpMeshShape\0\0\0"))
    image = Image(0x30)
    return bytes(image.put(0, "6s2H2B3I4x3I", b"Phive", 1, 0xFEFF, 0, 4, image.place(tags),
                           image.add("2IQ", 7, 1, 2), image.add("Q", 255), len(tags), 16, 8))


def wbr():
    return struct.pack("<2I64s3I12f", 1, 8, b"Sword", 1, 2, 1, *range(12))


def stages():
    return {
        "model": {"source/a.bfres": model_file()}, "old-model": {"source/a.bfres": model_file(5)},
        "scene": {"source/a.bfres": scene_file()},
        "external-names": {
            "source/a.bfres": model_file(flags=2),
            "source/Shader/ExternalBinaryString.bfres.mc": external_names({EXTERNAL_KEY: "a"})},
        "bphsh": {"source/a.bphsh": bphsh()}, "wbr": {"source/a.wbr": wbr()},
    }
