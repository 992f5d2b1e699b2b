"""Builds Glacier packages, their .meta files and hash lists."""

import hashlib
import json
import struct
from dataclasses import dataclass, field

import lz4.block

SCRAMBLE_KEY = bytes.fromhex("DC45A69CD3724CAB")
NO_HINT = 0xFFFFFFFF


def id_of(path):
    return int.from_bytes(hashlib.md5(path.lower().encode()).digest()[1:8], "big")


def scramble(data):
    key = (SCRAMBLE_KEY * (len(data) // 8 + 1))[: len(data)]
    return (int.from_bytes(data, "big") ^ int.from_bytes(key, "big")).to_bytes(len(data), "big")


@dataclass
class Resource:
    id: int
    type: str
    data: bytes = b""
    references: list = field(default_factory=list)  # each an id, or (id, flag)
    lz4: bool = False
    scrambled: bool = False
    old_layout: bool = False

    @property
    def name(self):
        return f"{self.id:016X}.{self.type}"

    @property
    def path(self):
        return f"{self.type}/{self.name}"

    def stored(self):
        data = lz4.block.compress(self.data, store_size=False) if self.lz4 else self.data
        return scramble(data) if self.scrambled else data

    def row(self, offset):
        size_word = (len(self.stored()) if self.lz4 else 0) | self.scrambled << 31
        return struct.pack("<QQI", self.id, offset, size_word)

    def reference_block(self, ids_first):
        if not self.references:
            return b""
        pairs = [item if isinstance(item, tuple) else (item, 0x1F) for item in self.references]
        ids = b"".join(struct.pack("<Q", id) for id, _ in pairs)
        flags = bytes(flag for _, flag in pairs)
        count = struct.pack("<I", len(pairs) | (0x80000000 if self.old_layout else 0xC0000000))
        return count + (ids + flags if ids_first else flags + ids)

    def sizes_and(self, block, has_states=True):
        states = bytes(4) if has_states else b""
        sizes = struct.pack("<3I", len(self.data), NO_HINT, NO_HINT)
        return struct.pack("<I", len(block)) + states + sizes + block

    def record(self, has_states=True):
        block = self.reference_block(ids_first=self.old_layout)
        return self.type.encode("latin-1")[::-1] + self.sizes_and(block, has_states)

    def meta(self, offset=0):
        block = self.reference_block(ids_first=False)
        return self.row(offset) + self.type.encode("latin-1") + self.sizes_and(block)

    def loose(self, folder=""):
        """{name: bytes}, as a mod ships it."""
        return {folder + self.name: self.data, f"{folder}{self.name}.meta": self.meta()}


def tables(resources, version=2, deletions=None, gap=0, has_states=True):
    """All that comes before the data. It is a patch if `deletions` is a list, even an empty one."""
    records = b"".join(resource.record(has_states) for resource in resources)
    head = b"GKPR" if version == 1 else b"2KPR" + struct.pack("<I3B2s", 1, 0, 0, 0, b"xx")
    head += struct.pack("<3I", len(resources), 20 * len(resources), len(records))
    if deletions is not None:
        head += struct.pack(f"<I{len(deletions)}Q", len(deletions), *deletions)
    offset = len(head) + 20 * len(resources) + len(records) + gap
    rows = []
    for resource in resources:
        rows.append(resource.row(offset))
        offset += len(resource.stored())
    return head + b"".join(rows) + records


def package(resources, **options):
    return tables(resources, **options) + b"".join(resource.stored() for resource in resources)


def hash_list(entries):
    """From (resource, text) pairs."""
    lines = ["# Hash list completion: 100%", f"# Hashes={len(entries)}", "# CurrentVersion=1"]
    lines += [f"{resource.name},{text}" for resource, text in entries]
    return "".join(line + "\n" for line in lines).encode()


def stages():
    paths = ["[assembly:/a/b.wl2?/c.prim](x).pc_prim", "[assembly:/a/d.json].pc_json"]
    first = Resource(id_of(paths[0]), "PRIM", b"mesh" * 9, [2, (3, 0x9F)], lz4=True, scrambled=True)
    second = Resource(id_of(paths[1]), "JSON", b"[1]", [first.id], scrambled=True, old_layout=True)
    odd = Resource(3, "wem\0", b"RIFF")
    source_form = [{"hash": first.name[:16], "path": paths[0]}, {"hash": f"{3:016}", "hint": "h"}]
    return {
        "partition": {
            "source/chunk0.rpkg": package([first, second, odd, odd]),
            "source/chunk0patch1.rpkg": package([second], version=1, deletions=[3]),
        },
        "lists": {
            "source/dlc0.rpkg": package([first, second, odd], version=1),
            "data/hash_list.txt": hash_list([(second, paths[1] + "(contract) Title")]),
            "data/PRIM.json": json.dumps(source_form).encode(),
        },
    }
