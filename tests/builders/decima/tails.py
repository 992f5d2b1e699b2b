"""Trailing binary. A writer returns what `extra` should say, or None if only its size shows."""

import struct

from .cores import spell

LANGUAGES = """English French Spanish German Italian Dutch Portuguese Chinese_Traditional Korean
Russian Polish Danish Finnish Norwegian Swedish Japanese LATAMSP LATAMPOR Turkish Arabic
Chinese_Simplified English_UK Greek Czech Hungarian""".split()


class Partly(dict):
    """Equal to any dictionary that has these items."""

    def __eq__(self, other):
        return isinstance(other, dict) and all(other.get(k) == v for k, v in self.items())


def text_slots(texts, has_notes=False):
    """The tail of a LocalizedTextResource, from {language: text}."""
    out = b""
    for language in LANGUAGES[: 25 if has_notes else 21]:
        text = texts.get(language, "")
        text = text.encode() if isinstance(text, str) else text
        out += struct.pack("<H", len(text)) + text + b"\4\0note\1" * has_notes
    return out


def lua_chunk(order):
    def function(depth):
        name = struct.pack(order + "I", 3) + b"abc"
        out = name + bytes(12) + struct.pack(order + "I8xI", 2, 4) + b"\0\1\1\3four\4" + name
        out += struct.pack(order + "I", depth) + b"".join(function(depth - 1) for _ in range(depth))
        one = struct.pack(order + "I", 1)
        return out + one + bytes(4) + one + name + bytes(8) + one + name

    return b"\x1bLuaQ\0" + bytes([order == "<", 4, 4, 4, 4, 0]) + function(2)


def steps(*actions):
    """An int is that much noise, bytes a blob, a str an alignment, and a tuple u32s."""

    def write(encoder, fields):
        for action in actions:
            if isinstance(action, int):
                encoder.noise(action)
            elif isinstance(action, bytes):
                encoder.blob(action)
            elif isinstance(action, str):
                encoder.align(int(action))
            else:
                encoder.pack(f"{len(action)}I", *action)

    return write


def pose(encoder, fields):
    joints = encoder.random.randrange(-1, 3)
    encoder.pack("?", joints >= 0)
    if joints < 0:
        return {"present": False}
    encoder.pack("I", joints)
    shown = {"present": True, "joint_count": joints}
    shown["transforms"] = encoder.byte_array(encoder.random.randbytes(48 * joints))
    shown["matrices"] = encoder.byte_array(encoder.random.randbytes(64 * joints))
    encoder.pack("I", 2)
    return shown | {"values": encoder.noise(8).hex()}


def source(encoder):
    encoder.blob(b"cache:a/b")
    if encoder.game != "ds":
        encoder.pack("QQ", 5, 6)
        return {"location": "cache:a/b", "offset": "5", "length": "6"}
    owner = spell(encoder.noise(16))
    encoder.pack("3I", 1, 5, 6)
    return {"location": "cache:a/b", "owner": owner, "channel": 1, "offset": 5, "length": 6}


def bone_bindings(encoder, fields):
    encoder.noise(64 * len(fields["BoneNames"]))


def ps3_sound(encoder, fields):
    encoder.pack("3I", 7, 9, 0)
    return {"offset": 7, "length": 9}


def ps3_texture(encoder, fields):
    encoder.pack("6B3xI4x16x", 0, 2, 2, 0, 1, 22, 16)
    return Partly(mip_count=1)


def ps4_wave(encoder, fields):
    encoder.pack("I", 5)
    source(encoder) if fields["IsStreaming"] else encoder.noise(5)


def ps4_script(encoder, fields):
    steps((2,), b"name", b"source")(encoder, fields)
    encoder.out += lua_chunk("<")


def until_dawn_texture(encoder, fields):
    steps(48, (16 + 3 + 29, 9, 3, 6, 1), 3)(encoder, fields)
    source(encoder)


def text(encoder, fields):
    languages = LANGUAGES[: 25 if encoder.game == "ds" else 21]
    texts = {name: name.lower() * encoder.random.randrange(3) for name in languages}
    encoder.out += text_slots(texts, encoder.game == "ds")
    if encoder.game != "ds":
        return {"text": texts}
    return {"text": texts, "notes": dict.fromkeys(texts, "note"), "mode": dict.fromkeys(texts, 1)}


def image(encoder):
    padding = 8 * (encoder.game == "ds")
    encoder.pack(f"4H2B22x4I{padding}x", 0, 4, 4, 0, 1, 66, 20 + padding, 8, 0, 0)
    encoder.noise(8)
    return Partly(width=4, height=4, mip_count=1, inline_size=8)


def ui_texture(encoder, fields):
    encoder.pack("2I", 56 + 8 * (encoder.game == "ds"), 0)
    return {"image": image(encoder)}


def texture_list(encoder, fields):
    encoder.pack("I", 2)
    return {"images": [image(encoder), image(encoder)]}


def speech(encoder, fields):
    if encoder.game == "ds":
        encoder.pack("H3BH2BIHI2HB", 4, 1, 0, 2, 0, 3, 1, 48000, 16, 72000, 2, 0, 9)
        return Partly(sample_rate=48000, streams=[source(encoder)])
    encoder.blob(b"cache:a/b")
    encoder.pack("H2BH2BIHI2HI3Q", 4, 28, 1, 0, 3, 1, 48000, 16, 72000, 2, 0, 5, 6, 7, 5)
    entry = {"size": 5, "samples": "6", "offset": "7", "length": "5"}
    return Partly(sample_rate=48000, languages={"spanish": entry})


def sources_for(field, before):
    def write(encoder, fields):
        before(encoder, fields)
        return Partly(streams=[source(encoder) for _ in fields[field]])

    return write


def localized_wem(encoder, fields):
    encoder.pack("I", 8)
    shown = source(encoder)
    encoder.noise(8)
    return Partly(streams=[shown])


def mesh_data(encoder, is_streamed, size):
    shown = {"hash": encoder.noise(16).hex()}
    if not is_streamed:
        return shown | {"data": encoder.noise(size).hex()}
    return shown if encoder.game == "ds" else shown | {"stream": source(encoder)}


def vertices(encoder, fields):
    is_streamed, streams = encoder.random.randrange(2), []
    encoder.pack("2IB", 3, 2, is_streamed)
    for stride in (4, 6):
        encoder.pack("3I", 1, stride, 2)
        shown = {"flags": 1, "stride": stride, "elements": encoder.noise(8).hex()}
        streams.append(shown | mesh_data(encoder, is_streamed, 3 * stride))
    return {"count": 3, "streamed": is_streamed, "vertex_streams": streams}


def words(encoder, **values):
    encoder.pack(f"{len(values)}I", *values.values())
    return values


def indices(encoder, fields):
    count, is_wide, is_streamed = (encoder.random.randrange(n) for n in (4, 2, 2))
    if count == 0:
        return words(encoder, count=0)
    shown = words(encoder, count=count, flags=7, format=is_wide, streamed=is_streamed)
    return shown | mesh_data(encoder, is_streamed, count * (2 << is_wide))


def data_buffer(encoder, fields):
    count, is_streamed = (encoder.random.randrange(n) for n in (4, 2))
    if count == 0:
        return words(encoder, count=0)
    shown = words(encoder, count=count, streamed=is_streamed, flags=7, format=8, stride=9)
    if is_streamed:
        return shown | {"stream": source(encoder)}
    return shown | {"data": encoder.noise(9 * count).hex()}


def morpheme(after):
    return lambda encoder, fields: steps(b"\1\2", after)(encoder, fields) or Partly(data="0102")


def streamed(encoder, fields):
    return {"stream": source(encoder)} if fields.get("IsStreaming", True) else {}


NOTHING, BLOB = steps(), steps(b"bytes")
HAVOK = steps((5,), "16", 5, "4")
NAMED_BLOBS = steps((2,), b"a", b"data", b"b", b"")

ATOM_TAILS = {
    "StaticMeshInstance ProjectedMeshInstance WaterInstance SoundCollection": NOTHING,
    "AIDynamicWaypointGrid": steps("4", (2,), 24, (3,), 78),
    "Pose": pose,
    "SkinnedMeshBoneBindings": bone_bindings,
    "ShaderResource SoundBankResource AIStaticCoverMap WWiseSoundBankResource": BLOB,
    "PhysicsCollisionResource PhysicsRagdollResource PhysicsSkeleton": HAVOK,
    "IndexArrayResource": steps("4", (3, 0, 2), 6, "4"),
    "VertexArrayResource": steps((3, 2, 0, 5, 1), 8, (0, 7, 2), 16, 36),
    "SimpleSoundResource": ps3_sound,
    "Texture/whole": ps3_texture,
}
INLINE_TAILS = {
    "AnimatedTexture": NOTHING,
    "Pose": pose,
    "ShaderResource PhysicsCollisionResource MorphemeAnimationResource HavokClothResource": BLOB,
    "AIStaticCoverMap/sf MusicResource/sf PhysicsRagdollResource/sf": BLOB,
    "ScaleformGFxMovieResource": steps((3, 0), 3),
    "WWiseSoundBankResource ExternalSourceCacheResource": NAMED_BLOBS,
    "WaveResource/sf": ps4_wave,
    "IndexArrayResource": steps((3, 0, 1), 16, (0,), 12),
    "VertexArrayResource": steps((3, 1, 0, 5, 2), 8, 16, 15),
    "CoreScript": ps4_script,
    "NavMesh": steps((0x4D534554, 1, 1), 28, 8, 24, (1,) * 8, 44, 131),
    "Texture/sf": steps(40, b"pixels"),
    "Texture/ud": until_dawn_texture,
}
FRAME_TAILS = {
    "LocalizedTextResource": text,
    "LocalizedSimpleSoundResource": speech,
    "Texture/whole": lambda encoder, fields: {"image": image(encoder)},
    "UITexture": ui_texture,
    "TextureList": texture_list,
    "Pose": pose,
    "MorphemeAsset": morpheme(16),
    "MorphemeAnimation": morpheme(16),
    "WaveResource/whole WwiseWemResource/whole StaticMeshResource/whole": streamed,
    "RegularSkinnedMeshResource/whole AnimationStreamingEventResource/whole": streamed,
    "VertexArrayResource": vertices,
    "IndexArrayResource/whole": indices,
    "DataBufferResource/whole": data_buffer,
    "WwiseWemLocalizedResource": localized_wem,
    "WwiseBankResource": sources_for("WemIDs", NOTHING),
    "MusicResource": sources_for("StreamingBankNames", BLOB),
}


def tail_writer(name, version, game, is_whole):
    """A sized object's tail is whatever is left, so one of unknown layout may be noise."""
    tables = {"frames": FRAME_TAILS, "1.73": ATOM_TAILS, "2.07": ATOM_TAILS}
    wanted = {name, f"{name}/{game}", f"{name}/whole" * is_whole}
    for names, writer in tables.get(version, INLINE_TAILS).items():
        if wanted & set(names.split()):
            return writer
    return steps(11) if is_whole else None
