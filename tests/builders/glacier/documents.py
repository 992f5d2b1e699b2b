"""Builds Glacier resources: encrypted text, localisation, BIN1 files and key lists."""

import json
import struct
import zlib

from builders.glacier.rpkg import Resource

SETTINGS_KEY = (0x30F95282, 0x1F48C419, 0x295F8548, 0x2A78366D)
TEXT_KEY = (0x53527737, 0x7506499E, 0xBD39AEE3, 0xA59E7268)
SETTINGS_SIGNATURE = bytes.fromhex("223D6F9AB3F8FEB661D9CC1C62DE8341")
NONE = 0xFFFFFFFF
CLIP, RANDOM, SWITCH, SEQUENCE = 1, 2, 3, 4


def u32(*values):
    return struct.pack(f"<{len(values)}I", *(value & NONE for value in values))


def crc(name):
    return zlib.crc32(name.encode())


def xtea(text, key=TEXT_KEY):
    data = text.encode()
    out = b""
    for a, b in struct.iter_unpack("<II", data + bytes(-len(data) % 8)):
        total = 0
        for _ in range(32):
            a = (a + (((b << 4 ^ b >> 5) + b) ^ (total + key[total & 3]))) & NONE
            total = (total + 0x9E3779B9) & NONE
            b = (b + (((a << 4 ^ a >> 5) + a) ^ (total + key[total >> 11 & 3]))) & NONE
        out += u32(a, b)
    return out


def early_cipher(text):
    places = (0, 4, 1, 5, 2, 6, 3, 7)
    return bytes(
        sum(((byte ^ 0xE2) >> place & 1) << bit for bit, place in enumerate(places))
        for byte in text.encode()
    )


def settings(text):
    return SETTINGS_SIGNATURE + u32(crc(text)) + xtea(text, SETTINGS_KEY)


def locr(languages, lead=True, cipher=xtea):
    """Each language is a list of (key name, text), or None if it is absent."""
    offsets, body = [], b""
    for strings in languages:
        offsets.append(NONE if strings is None else lead + 4 * len(languages) + len(body))
        if strings is not None:
            body += u32(len(strings))
            for key, text in strings:
                body += u32(crc(key), len(cipher(text))) + cipher(text) + b"\0"
    return bytes(lead) + u32(*offsets) + body


def line(key):
    return u32(crc(key)) + b"\0"


def clip(tag, recording, slots, translations, first_game=False):
    """`translations` is {slot: (audio index, animation index, subtitle)}."""
    out = bytes([CLIP]) + u32(crc(tag), crc(recording)) + (b"" if first_game else u32(0))
    for slot in range(slots):
        audio, animation, text = translations.get(slot, (NONE, NONE, ""))
        out += (u32(0) if first_game else b"") + u32(audio, animation, len(xtea(text))) + xtea(text)
    return out


def handle(kind, index):
    return struct.pack("<H", kind << 12 | index)


def container(kind, children, group=0, default=0):
    """Each child is (handle, values)."""
    links = b"".join(child + u32(len(values), *values) for child, values in children)
    return bytes([kind]) + u32(group, default, len(children)) + links


def dlge(records, root):
    return u32(0, 1) + b"".join(records) + root


def hmla(tags=(), switches=(), keys=()):
    body = b"".join(
        u32(len(section)) + b"".join(u32(crc(name)) + name.encode() + b"\0" for name in section)
        for section in (tags, switches, keys)
    )
    return b"HMLA" + u32(1, zlib.crc32(body)) + body


class Image:
    """The data of a BIN1 file. A value is bytes, or a function that stores itself at an offset."""

    def __init__(self):
        self.data, self.pointers, self.type_fields, self.types = bytearray(), [], [], []
        self.resource_pointers = []

    def add(self, size, values):
        start = len(self.data)
        self.data += bytes(size * len(values))
        for number, value in enumerate(values):
            self.store(start + number * size, value)
        return start

    def store(self, at, value):
        if callable(value):
            value(self, at)
        else:
            self.data[at : at + len(value)] = value

    def point(self, at, target):
        self.pointers.append(at)
        self.store(at, struct.pack("<q", target))


def record(fields):
    """From {offset: value}."""
    return lambda image, at: [image.store(at + offset, value) for offset, value in fields.items()]


def string(text):
    data = text.encode() if isinstance(text, str) else text

    def store(image, at):
        image.store(at, u32(len(data) | 0x40000000))
        image.point(at + 8, image.add(len(data) + 1, [data]))

    return store


def array(size=0, items=()):
    def store(image, at):
        start = image.add(size, items) if items else -1
        for offset, count in (0, 0), (8, len(items)), (16, len(items)):
            image.point(at + offset, start + count * size)

    return store


def type_field(name):
    def store(image, at):
        image.types += [name] * (name not in image.types)
        image.type_fields.append(at)
        image.store(at, u32(image.types.index(name), 0))

    return store


def variant(name, size=0, value=None):
    def pointer(image, at):
        image.point(at, -1 if value is None else image.add(size, [value]))

    return record({0: type_field(name), 8: pointer})


def resource_id(id):
    return u32(id >> 32, id)


def resource_pointer(index):
    def store(image, at):
        image.resource_pointers.append(at)
        image.store(at, u32(-1, ~index))

    return store


def f32(*values):
    return struct.pack(f"<{len(values)}f", *values)


def bin1(size, root):
    image = Image()
    image.add(size, [root])
    types = u32(len(image.type_fields), *image.type_fields, len(image.types))
    for index, name in enumerate(image.types):
        types += bytes(-len(types) % 4) + u32(index, -1, len(name) + 1) + name.encode() + b"\0"
    segments = [(0x12EBA5ED, u32(len(image.pointers), *image.pointers)), (0x3989BF9F, types)]
    if image.resource_pointers:
        segments.append((0x64603664, u32(len(image.resource_pointers), *image.resource_pointers)))
    head = b"BIN1\0\x08" + struct.pack(">BxII", len(segments), len(image.data), 0)
    return head + image.data + b"".join(u32(kind, len(body)) + body for kind, body in segments)


def entity_link(index=-1):
    return record({0: u32(-1, -1, -1, index), 16: string("")})


def properties(values):
    return array(24, [record({0: u32(crc(name)), 8: value}) for name, value in values.items()])


def temp(entities, game=3):
    """Each entity is {property name: variant}."""
    last = {88: array()} if game == 3 else {}
    items = [record({0: entity_link(), 40: properties(e), 64: array(), **last}) for e in entities]
    listed = array(112 if game == 3 else 88, items)
    return bin1(88, record({0: u32(2, 1, 0), 16: listed, 40: array(), 64: array(4, [u32(7)])}))


def tblu(name, entity_id, game=3):
    """One entity, which exposes itself as "Self" and has its pin Out wired to In."""
    if game == 1:
        name_at, exposed = 48, record({0: string("Self"), 16: entity_link(0)})
    else:
        name_at, exposed = 56, record({0: string("Self"), 24: array(32, [entity_link(0)])})
    subset = record({0: string("Rooms"), 16: array(4, [u32(0)])})
    entity = record({
        0: entity_link(), 40: struct.pack("<Q", entity_id), name_at: string(name),
        name_at + 16: array(), name_at + 40: array(48, [exposed]), name_at + 64: array(),
        name_at + 88: array(40, [subset]),
    })
    pin = {8: string("Out"), 24: string("In"), **({} if game == 1 else {40: variant("void")})}
    size = 152 if game == 1 else 200
    root = {offset: array() for offset in range(8, size, 24)}
    root[8] = array(name_at + 112, [entity])
    root[56] = array(40 if game == 1 else 56, [record(pin)])
    return bin1(size, record(root))


def rtlv(videos, subtitles):
    def strings(texts):
        return array(16, [string(xtea(text)) for text in texts])

    ids = array(8, [resource_id(id) for id in videos.values()])
    fields = {0: strings(videos), 24: ids, 48: strings(subtitles), 72: strings(subtitles.values())}
    return bin1(96, record(fields))


def named_ids(ids):
    """An ORES table or a VIDB."""
    items = [record({0: string(name), 16: resource_id(id)}) for name, id in ids.items()]
    return bin1(24, array(24, items))


def gfxf(movie):
    def span(image, at):
        image.point(at, image.add(len(movie), [movie]))

    extras = {16: array(16, [string("a.dds")]), 40: array(24, [array(1, [b"D", b"S"])])}
    return bin1(64, record({0: span, 8: u32(len(movie), 0), **extras}))


def stages():
    def source(*resources):
        return {f"source/{resource.name}": resource.data for resource in resources}

    records = [
        clip("Tag", "take", 6, {1: (2, NONE, "Hi"), 2: (3, 3, "Salut")}),
        container(RANDOM, [(handle(CLIP, 0), [0xFFFFFF])]),
        container(SWITCH, [(handle(RANDOM, 0), [crc("Case")])]),
    ]
    values = {
        "m_a": variant("TArray<ZString>", 24, array(16, [string("x")])),
        "m_b": variant("ZRepositoryID", 16, bytes(range(16))),
        "m_c": variant("SVector2", 8, bytes(8)),
        "m_d": variant("SOther", 4, u32(1)),
    }
    meta_json = json.dumps({"hash_reference_data": [{"hash": "[a].pc_b", "flag": "1F"}]})
    named = {0: string("G"), 16: array(16, [string("a")])}
    numbered = record({0: string("n"), 16: u32(1)})
    alone = {
        "early-locr": ("LOCR", locr([[("KEY", "old")]], lead=False, cipher=early_cipher)),
        "clng": ("CLNG", b"\0\1\1"),
        "rtlv": ("RTLV", rtlv({"en": 5}, {"en": "Hi"})),
        "json": ("JSON", b'{"a":[1.50,-2e+3,true,null],"a":"\\u00e9\\n","b":{}}'),
        "ores": ("ORES", bin1(16, string('[{"Id":1}]'))),
        "ores-table": ("ORES", named_ids({"a.json": 1})),
        "aset": ("ASET", u32(0, 1)),
        "gfxf": ("GFXF", gfxf(b"GFX\x08")),
        "tblu": ("TBLU", tblu("Root", 1)),
        "cppt": ("CPPT", bin1(32, record({8: properties({"m_c": values["m_c"]})}))),
        "cblu": ("CBLU", bin1(40, record({0: type_field("z"), 16: array(24, [numbered])}))),
        "gidx": ("GIDX", bin1(24, array(40, [record({**named, 16: array(4, [u32(1)])})]))),
        "uicb": ("UICB", bin1(48, record({0: array(24, [record({8: string("n")})]), 24: array()}))),
        "wsgb": ("WSGB", bin1(40, record(named))),
        "enum": ("ENUM", bin1(64, record({**named, 40: array(4, [u32(3)])}))),
        "vidb": ("VIDB", named_ids({"v": 9})),
        "ecpb": ("ECPB", bin1(24, array(32, [numbered]))),
    }
    names = {"data/hash_list.hmla": hmla(["Tag"], ["Case"], ["KEY"])}
    text = locr([[("KEY", "<li>one</li>\ntwo")], None, []])
    return {
        **{stage: source(Resource(1, *resource)) for stage, resource in alone.items()},
        "locr": source(Resource(1, "LOCR", text)) | names,
        "line": Resource(3, "LINE", line("KEY"), [1]).loose("source/")
        | source(Resource(1, "LOCR", locr([[("KEY", "one")]]))),
        "settings": {"source/thumbs.dat": settings("[application]\r\n")},
        "dlge": Resource(1, "DLGE", dlge(records, handle(SWITCH, 1)), [2, 3, 4]).loose("source/"),
        "ditl": {
            **source(Resource(2, "DITL", u32(1, 0, crc("Tag")))),
            "source/0000000000000002.DITL.meta.json": meta_json.encode(),
        },
        "temp": source(Resource(1, "TEMP", temp([values]))) | {"data/names.txt": b"m_a\nm_b\n"},
    }
