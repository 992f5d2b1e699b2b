"""Encodes objects by a type database. What is not given is drawn from a seeded generator."""

import random
import struct

from . import cores
from .hashes import crc31, murmur3
from .tails import tail_writer

NUMBERS = {
    "int8": "b",
    "uint8": "B",
    "int16": "h",
    "uint16": "H",
    "wchar": "H",
    "int": "i",
    "int32": "i",
    "uint": "I",
    "uint32": "I",
    "ucs4": "I",
    "int64": "q",
    "uint64": "Q",
    "HalfFloat": "e",
    "float": "f",
    "double": "d",
    "bool": "?",
}
WORDS = ["", "plain", 'a "quoted" \\ line\n', "Žluťoučký 日本語 🎮", "x" * 300]
ANY = object()
DEEPEST_ARRAY = 3


class Unencodable(Exception):
    """The class holds something whose layout is not known."""


class Encoder:
    """`version` is that of RTTIBin, or "frames". `emit` returns what the JSON should say."""

    def __init__(self, database, version, objects, strings, seed, game=""):
        self.database, self.version, self.objects, self.game = database, version, objects, game
        self.strings, self.random = strings, random.Random(seed)
        self.keys = cores.keys(objects)
        self.numbers = {item.uuid: number for number, item in enumerate(objects)}
        self.order = cores.byte_order(version)
        self.has_atoms = version in ("1.73", "2.07")
        self.out, self.start, self.depth = bytearray(), 0, 0

    def pack(self, layout, *values):
        self.out += struct.pack(self.order + layout, *values)

    def count(self, count):
        self.out += cores.varint(count, self.order) if self.has_atoms else struct.pack("<I", count)

    def blob(self, content):
        self.pack("I", len(content))
        self.out += content

    def noise(self, size):
        self.out += (content := self.random.randbytes(size))
        return content

    def align(self, alignment):
        self.out += bytes(-(self.start + len(self.out)) % alignment)

    def emit(self, type, value=ANY):
        kind, inner = self.database.kind(type)
        if type == "GGUUID":
            self.out += (value := self.random.randbytes(16) if value is ANY else value)
            return cores.spell(value)
        if kind == "primitive":
            return self.text(type, inner, value) if "String" in inner else self.number(inner, value)
        if kind in ("array", "map"):
            return self.array(inner, value, kind == "map")
        if kind == "pointer":
            return self.reference(value)
        if kind != "class":
            return self.enum(type, value, kind == "enum flags")
        fields = self.fields(type, {} if value is ANY else value)
        if self.database.tail_class(type):
            fields["extra"] = self.tail(type, fields, is_whole=False)
        return fields

    def fields(self, type, given):
        listed = self.database.fields(type, not self.has_atoms)
        return {key: self.emit(field.type, given.get(key, ANY)) for key, field in listed}

    def tail(self, type, fields, is_whole):
        start = len(self.out)
        writer = tail_writer(self.database.tail_class(type), self.version, self.game, is_whole)
        if not writer:
            raise Unencodable(type)
        shown = writer(self, fields)
        return {"size": len(self.out) - start} if shown is None else shown

    def number(self, type, value):
        if type.endswith("int128"):
            return self.noise(16).hex()
        if type not in NUMBERS:
            raise Unencodable(type)
        layout = NUMBERS[type]
        if value is ANY and layout in "efd":
            value = self.random.randrange(-40, 40) / 4
        elif value is ANY:
            [value] = struct.unpack_from(layout, self.random.randbytes(8))
        self.pack(layout, value)
        return str(value) if layout in "qQ" else value

    def text(self, type, base, value):
        value = self.random.choice(WORDS) if value is ANY else value
        table = self.strings.setdefault(type if self.has_atoms else base, [""])
        if value not in table:
            assert not self.has_atoms, "the tables come first, so all strings must be given"
            table.append(value)
        stored = value.encode("utf-16-le" if base == "WString" else "utf-8")
        if self.has_atoms:
            self.out += cores.index(table.index(value), len(table), self.order)
            return value
        if self.version != "frames":
            self.pack("I", table.index(value))
        if value or self.version == "frames":
            self.pack("I", len(stored) // 2 if base == "WString" else len(stored))
        if value and self.version == "frames" and base == "String":
            self.pack("I", crc31(stored))
        self.out += stored
        return value

    def byte_array(self, content):
        self.out += content
        if len(content) <= 64:
            return content.hex()
        return {"$size": len(content), "$murmur3": murmur3(bytes(content)).hex()}

    def array(self, type, items, is_hashed):
        if items is ANY:
            items = [ANY] * self.random.randrange(3 if self.depth < DEEPEST_ARRAY else 1)
        self.count(len(items))
        if self.database.kind(type) == ("primitive", "uint8") and not is_hashed:
            return self.byte_array(bytes(7 if item is ANY else item for item in items))
        self.depth += 1
        shown = []
        for item in items:
            self.noise(4 * is_hashed)
            shown.append(self.emit(type, item))
        self.depth -= 1
        return shown

    def enum(self, type, value, are_flags):
        size = self.database.definitions[type]["size"]
        members = [(name, number % 256**size) for name, number in self.database.values(type)]
        single = [member for member in members if member[1].bit_count() == 1]
        if value is ANY and are_flags:
            value = [name for name, bit in single if self.random.random() < 0.5]
        elif value is ANY:
            value = self.random.choice(members)[0] if members else 1
        chosen = value if are_flags else [value]
        number = sum({dict(members).get(item, item) for item in chosen})
        self.pack({1: "B", 2: "H", 4: "I"}[size], number)
        if are_flags:
            return value
        return next((name for name, listed in members if listed == number), number)

    def reference(self, value):
        """None, an object's number or UUID, or (UUID, path, kind) for one that is elsewhere."""
        if value is ANY:
            elsewhere = (self.random.randbytes(16), "some/path", self.random.choice((2, 3, 5)))
            value = self.random.choice((None, self.random.randrange(len(self.objects)), elsewhere))
        if isinstance(value, tuple):
            return self.far_reference(*value)
        number = self.numbers[value] if isinstance(value, bytes) else value
        if self.version == "frames":
            self.out += b"\0" if number is None else b"\1" + self.objects[number].uuid
        else:
            choices = len(self.objects) + 1 if self.has_atoms else 2**32
            self.out += b"\0" + cores.index(
                0 if number is None else number + 1, choices, self.order
            )
        if number is None:
            return None
        return {"$ref": self.keys[number], "type": self.objects[number].type}

    def far_reference(self, uuid, path, kind):
        shown = {"$ref": cores.spell(uuid)}
        if self.has_atoms:
            words = (uuid[at : at + 4][::-1] for at in range(0, 16, 4))
            self.out += b"\2\x20" + b"".join(words).hex().encode()
            return shown
        if self.version != "frames":
            keys = "cache_hash cache_path source_name source_type source_path source_index".split()
            self.out += b"\2"
            for key in keys:
                self.blob(f"{path} {key}".encode())
            return {"$ref": None} | {key: f"{path} {key}" for key in keys}
        self.out += bytes([kind]) + uuid
        if kind != 5:
            shown["file"] = self.text("String", "String", path) + ".core"
        return shown | ({} if kind == 2 else {"kind": "streaming" if kind == 3 else "uuid"})

    def object(self, number, given):
        item = self.objects[number]
        self.out, self.depth = bytearray(), 0
        shown = {"type": item.type, "id": self.keys[number]}
        shown["fields"] = self.fields(item.type, given | {"ObjectUUID": item.uuid})
        if self.version == "frames":
            del shown["fields"]["ObjectUUID"]
        if "extra" in given:
            self.out += given["extra"]
        elif self.database.tail_class(item.type):
            shown["extra"] = self.tail(item.type, shown["fields"], is_whole=not item.unsized)
            if shown["extra"] == {"size": 0}:
                del shown["extra"]
        item.payload = bytes(self.out)
        return shown


def encode_core(database, version, objects, values=None, seed=0, game="", words=WORDS):
    """Fills in the payloads. Returns the file, and what each object's JSON should say."""
    tables = {}
    if version in ("1.73", "2.07"):
        tables = dict.fromkeys(("String", "Filename", "CommandLine", "WString"), words)
    encoder = Encoder(database, version, objects, tables, seed, game)
    encoder.start = len(cores.atom_tables(version, objects, tables)) if tables else 0
    shown = []
    for number, item in enumerate(objects):
        encoder.start += len(cores.object_lists(item, number, encoder.order))
        shown.append(encoder.object(number, values[number] if values else {}))
        encoder.start += len(item.payload)
    if version == "frames":
        return cores.frames((database.type_id(o.type), o.payload) for o in objects), shown
    counts = [len(tables.get(name, "")) for name in ("String", "WString")]
    return cores.rttibin(version, objects, tables, counts), shown
