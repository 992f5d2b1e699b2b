"""Decima's textures and sounds, each in a core of one object, and their fuzzing stages."""

import random
import struct

from . import cores
from .cores import Object, Run
from .databases import define, define_framed
from .encoder import encode_core

UUID = bytes(range(1, 17))
KEY = cores.spell(UUID)

FLAT, VOLUME, CUBE, ARRAY = range(4)
# Horizon's EPixelFormat.
RGBA8, R8 = 12, 31
BC1, BC2, BC3, BC4, BC4S, BC5, BC5S, BC6H, BC6HS, BC7 = range(66, 76)

# What is recognised without a database: the type id, and the fields after the UUID.
KNOWN = {
    ("hzd", "Texture"): (0xF2E1AFB7052B3866, bytes(4)),
    ("ps4", "Texture"): (0x5D5C08775CFEADF8, bytes(4)),
    ("hzd", "UITexture"): (0x9C78E9FDC6042A60, bytes(16)),
    ("hzd", "TextureList"): (0x321F4B133D40A266, bytes(4)),
    ("ds", "Texture"): (0x3B7A8F4FBDDCD834, b""),
    ("ds", "UITexture"): (0x292F8B9447AF20A8, bytes(12)),
    ("ds", "TextureList"): (0x2CD10F6FF48962C9, b""),
}

WAVE_FIELDS = "IsStreaming:bool Encoding:E ChannelCount:uint8 SampleRate:int BitsPerSample:uint16"
ENCODINGS = ["PCM", "PCM_FLOAT", "XWMA", "ATRAC9", "MP3", "ADPCM", "AAC"]


def framed_types(classes, enums, uuid_offset):
    derived = {f"{name}:RTTIRefObject": fields for name, fields in classes.items()}
    return define_framed(derived, enums, tuple(classes), uuid_offset)


HORIZON = framed_types(
    {
        "WaveResource": "WaveData:Array<uint8> WaveDataSize:uint " + WAVE_FIELDS,
        "LocalizedSimpleSoundResource": "",
    },
    {"E": (4, {name: value for value, name in enumerate(ENCODINGS)})},
    uuid_offset=12,
)
STRANDING = framed_types(
    {
        "WwiseWemResource": "IsStreaming:bool WemData:Array<uint8> WemSize:uint",
        "WwiseBankResource": "BankSize:uint32 BankData:Array<uint8> WemIDs:Array<uint32>",
        "WwiseWemLocalizedResource": "",
        "LocalizedSimpleSoundResource": "",
    },
    None,
    uuid_offset=8,
)
KILLZONE_3 = define(
    {"Texture": "Name:String", "SimpleSoundResource": "Name:String"},
    tails=("Texture", "SimpleSoundResource"),
)
SHADOW_FALL = define(
    {"WaveResource": "OffsetToData:uint " + WAVE_FIELDS, "NavMeshBuilder": ""},
    {"E": (4, {"PCM": 0, "MP3": 3})},
    tails=("WaveResource", "NavMeshBuilder"),
)


def noise(size, seed=0):
    return random.Random(seed).randbytes(size)


def bc6h_blocks(mode, count=1):
    """Random but for their mode, which is numbered by its bits."""
    mask = 3 if mode < 2 else 31
    blocks = bytearray(noise(16 * count, mode))
    blocks[::16] = bytes(byte & ~mask | mode for byte in blocks[::16])
    return bytes(blocks)


def blob(content):
    return struct.pack("<I", len(content)) + content


def source(game, stem, offset, size):
    """A range of STEM.core.stream."""
    if game == "hzd":
        return blob(f"cache:{stem}.core.stream".encode()) + struct.pack("<2Q", offset, size)
    return blob(stem.encode()) + UUID + struct.pack("<3I", 1, offset, size)


def image(game, format, size, inline, mips=1, shape=FLAT, slices=0, streamed=(0, 0)):
    """`streamed` is the mips and the bytes that are in art/big.core.stream, from offset 3."""
    streamed_mips, streamed_size = streamed
    rest = struct.pack("<3I", len(inline), streamed_size, streamed_mips) + bytes(8 * (game == "ds"))
    rest += source(game, "art/big", 3, streamed_size) if streamed_size else b""
    return struct.pack("<4H2B22x", shape, *size, slices, mips, format) + blob(rest + inline)


def in_ps4_tiles(elements, columns):
    """Of a list of elements, in rows."""
    size, rows = len(elements[0]), len(elements) // columns
    tiles = -(-columns // max(8, 32 // size)) * max(1, 4 // size)
    out = [bytes(size)] * (64 * tiles * -(-rows // 8))
    for number, element in enumerate(elements):
        y, x = divmod(number, columns)
        within = sum((x >> bit & 1) << 2 * bit | (y >> bit & 1) << 2 * bit + 1 for bit in range(3))
        out[64 * (y // 8 * tiles + x // 8) + within] = element
    return b"".join(out)


def ps4_image(format, size, inline, mips=1, streamed=(0, 0), shape=FLAT):
    """Horizon's on the PS4, with `streamed` as in image()."""
    streamed_mips, streamed_size = streamed
    sizes = len(inline) + streamed_size, len(inline), streamed_size, streamed_mips
    rest = struct.pack("<4I", *sizes) + inline
    rest += source("hzd", "art/big", 3, streamed_size) if streamed_size else b""
    return struct.pack("<4H2B22x", shape, *size, 0, mips, format) + blob(rest)


def known_core(game, type, tail):
    type_id, fields = KNOWN[game, type]
    return cores.frames([(type_id, UUID + fields + tail)])


def texture(format, size, inline, game="ds", **details):
    return known_core(game, "Texture", image(game, format, size, inline, **details))


def ui_texture(game, normal, large):
    sizes = struct.pack("<2I", len(normal), len(large))
    return known_core(game, "UITexture", sizes + normal + large)


def texture_list(game, images):
    return known_core(game, "TextureList", struct.pack("<I", len(images)) + b"".join(images))


def typed_core(database, version, type, tail, **fields):
    objects, values = [Object(type, uuid=UUID)], [fields | {"extra": tail}]
    return encode_core(database, version, objects, values, words=[""])[0]


def in_morton_order(pixels, width, height):
    """Of pixels of 4 bytes, in rows."""

    def position(number):
        y, x = divmod(number, width)
        bits = []
        for bit in range(16):
            bits += [x >> bit & 1] * (1 << bit < width) + [y >> bit & 1] * (1 << bit < height)
        return bits[::-1]

    return b"".join(pixels[4 * n : 4 * n + 4] for n in sorted(range(width * height), key=position))


def hd_texture(format, size, mips, pixels):
    header = struct.pack(">32x3I4x5I4x", *size, format, mips, *size, format, mips)
    payload = header + pixels + bytes(8)
    payload += bytes(-len(payload) % 16)
    return cores.described([Run([Object("Texture", payload, UUID)])])


def killzone_2_texture(format, size, mips, faces, chip_format=0x86, remap=0xAAE4):
    pixels = b"".join(face + bytes(-len(face) % 128) for face in faces)
    shape = CUBE if len(faces) == 6 else FLAT
    words = (shape, *size, format, 0, mips, 1, 0, 1, len(pixels) + 128, 0x01050000)
    words += (len(pixels), 1, 0, 128, 128 + len(pixels))
    descriptor = struct.pack(">4BI3H10x", chip_format, mips, 2, shape == CUBE, remap, *size, 1)
    payload = b"\0\1" + struct.pack(">16I", *words) + descriptor + b"P" * 80 + pixels
    return cores.rttibin("1.58", [Object("Texture", payload, UUID)], {"String": ["name"]})


def killzone_3_texture(format, size, mips, inline, streamed_size=0, shape=FLAT):
    """What is streamed lies at offset 3."""
    logarithms = (side.bit_length() - 1 for side in size)
    tail = struct.pack(">6B3xI4x", shape, *logarithms, 0, mips, format, streamed_size + len(inline))
    tail += struct.pack(">I", 3) * (streamed_size > 0) + inline
    return typed_core(KILLZONE_3, "1.73", "Texture", tail, Name="")


def killzone_3_sound(offset, size):
    tail = struct.pack(">3I", offset, size, 0)
    return typed_core(KILLZONE_3, "1.73", "SimpleSoundResource", tail, Name="")


def wave_fields(encoding, is_streaming, bits=16, channels=2):
    format = {"ChannelCount": channels, "SampleRate": 22050, "BitsPerSample": bits}
    return format | {"Encoding": encoding, "IsStreaming": is_streaming}


def wave(encoding, inline=b"", tail=b"", bits=16, size=0, channels=2):
    fields = wave_fields(encoding, bool(tail), bits, channels) | {"WaveDataSize": size}
    return typed_core(HORIZON, "frames", "WaveResource", tail, WaveData=inline, **fields)


def shadow_fall_wave(encoding, content, header_size=0):
    fields = wave_fields(encoding, False) | {"OffsetToData": header_size}
    return typed_core(SHADOW_FALL, "2.12", "WaveResource", blob(content), **fields)


def streamed_shadow_fall_wave(encoding, offset, size):
    """A range of sound.core.stream."""
    tail = struct.pack("<I", size) + source("hzd", "sound", offset, size)
    fields = wave_fields(encoding, True) | {"OffsetToData": 0}
    return typed_core(SHADOW_FALL, "2.12", "WaveResource", tail, **fields)


def wave_format(encoding):
    return struct.pack("<H2BIHI2H", 0, ENCODINGS.index(encoding), 2, 22050, 16, 0, 4, 1)


def horizon_speech(encoding, ranges):
    """`ranges` is {bit of the mask: (offset, size)}, in voice/line.LANGUAGE.stream."""
    tail = blob(b"cache:voice/line") + struct.pack("<H2B", sum(1 << bit for bit in ranges), 28, 1)
    tail += wave_format(encoding)
    tail += b"".join(struct.pack("<I3Q", size, 9, offset, size) for offset, size in ranges.values())
    return typed_core(HORIZON, "frames", "LocalizedSimpleSoundResource", tail)


def wem(inline=b"", tail=b""):
    fields = {"IsStreaming": bool(tail), "WemData": inline, "WemSize": 0}
    return typed_core(STRANDING, "frames", "WwiseWemResource", tail, **fields)


def bank(content, size):
    fields = {"BankSize": size, "BankData": content, "WemIDs": []}
    return typed_core(STRANDING, "frames", "WwiseBankResource", b"", **fields)


def language_sources(languages):
    return [source("ds", f"voice/line.{language}", 0, 0) for language in languages]


def stranding_speech(languages):
    tail = struct.pack("<H3B", 2 ** len(languages) - 1, 1, 0, 0) + wave_format("PCM")
    tail += b"".join(b"\x30" + item for item in language_sources(languages))
    return typed_core(STRANDING, "frames", "LocalizedSimpleSoundResource", tail)


def localized_wem(languages):
    tail = struct.pack("<I", 2 ** len(languages) - 1)
    tail += b"".join(item + bytes(8) for item in language_sources(languages))
    return typed_core(STRANDING, "frames", "WwiseWemLocalizedResource", tail)


def stages():
    streamed = image("hzd", BC7, (8, 7), noise(16), mips=2, streamed=(1, 64))
    cube = image("ds", BC3, (2, 2), noise(96), shape=CUBE)
    halves = image("ds", 19, (2, 1), noise(32), shape=VOLUME, slices=1)
    tiled = ps4_image(BC4, (4, 4), noise(512))
    kinds = ["VertexArrayResource", "IndexArrayResource", "DataBufferResource", "MorphemeAsset"]
    mesh_types = framed_types(dict.fromkeys(kinds, ""), None, uuid_offset=12)
    meshes = [Object(kind, uuid=noise(16, number)) for number, kind in enumerate(kinds)]
    return {
        "ps4": {"source/a.core": known_core("ps4", "Texture", tiled)},
        "bc6h": {"source/a.core": texture(BC6HS, (8, 4), bc6h_blocks(1) + bc6h_blocks(15))},
        "meshes": {
            "source/a.core": encode_core(mesh_types, "frames", meshes, game="hzd")[0],
            "data/types.json": mesh_types.text(),
        },
        "ps4-wave": {
            "source/a.core": shadow_fall_wave("PCM", noise(8)),
            "data/types.json": SHADOW_FALL.text(),
        },
        "textures": {
            "source/a.core": ui_texture("hzd", image("hzd", BC5S, (4, 4), noise(16)), streamed)
            + texture_list("ds", [cube, halves])
            + texture(RGBA8, (1, 2), noise(8)),
            "source/art/big.core.stream": noise(67),
        },
        "hd": {"source/a.core": hd_texture(7, (4, 2), 2, noise(40))},
        "kz2": {"source/a.core": killzone_2_texture(5, (2, 2), 1, [noise(16)], chip_format=0x85)},
        "kz3": {
            "source/three.core": killzone_3_texture(20, (8, 8), 2, noise(8), streamed_size=32),
            "source/three.corestream": noise(35),
            "data/types.json": KILLZONE_3.text(),
        },
        "xvag": {
            "source/a.core": killzone_3_sound(2, 6),
            "source/a.corestream": b"..XVAG12",
            "data/types.json": KILLZONE_3.text(),
        },
        "waves": {
            "source/a.core": wave("PCM", noise(8)) + horizon_speech("ATRAC9", {0: (0, 6)}),
            "source/voice/line.english.stream": b"RIFF12",
            "data/types.json": HORIZON.text(),
        },
        "wwise": {
            "source/a.core": wem(b"RIFF") + bank(b"BKHD..", 4) + stranding_speech(["greek"]),
            "source/voice/line.greek.core.stream": b"RIFF12",
            "data/types.json": STRANDING.text(),
        },
    }
