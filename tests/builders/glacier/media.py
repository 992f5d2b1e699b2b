"""Builds Glacier's textures and sound resources."""

import itertools
import random
import struct
from dataclasses import dataclass

import lz4.block

from builders.glacier.rpkg import Resource
from builders.wwise import banks
from builders.wwise.sounds import BEEP

RGBA8, BC1 = 0x1C, 0x49


@dataclass
class Texture:
    game: int
    side: int = 16
    format: int = BC1
    first_inline: int = 2
    lz4: bool = False
    atlas: bytes = b""
    shape: int = 0
    faces: int = 1
    states_atlas_offset: bool = True

    def mips(self):
        sides = [self.side >> mip for mip in range(self.side.bit_length())]
        sizes = [4 * side**2 if self.format == RGBA8 else 8 * (-(-side // 4))**2 for side in sides]
        return [random.Random(mip).randbytes(self.faces * size) for mip, size in enumerate(sizes)]

    def stored(self):
        mips = self.mips()
        return [lz4.block.compress(mip, store_size=False) for mip in mips] if self.lz4 else mips

    def header(self):
        def totals(mips):
            ends = itertools.accumulate(map(len, mips))
            return struct.pack(f"<{len(mips)}I", *ends).ljust(56, b"\0")

        count = len(self.mips())
        measures = struct.pack("<I3H2B", 0, self.side, self.side, self.format, count, 0)
        shape = struct.pack("<2B2x", self.faces, self.shape)
        offset = {1: 84, 2: 144, 3: 152}[self.game] * self.states_atlas_offset
        atlas = struct.pack("<2I", len(self.atlas), offset)
        if self.game == 1:
            fields = bytes(8) + measures + shape + totals(self.mips()) + atlas
        else:
            fields = bytes(4) + measures + (shape if self.game == 3 else b"\0\x40\0\0")
            fields += totals(self.mips()) + totals(self.stored()) + atlas
        if self.game == 3:
            first = self.first_inline
            fields += struct.pack("<4B4x", 0xFF, first, first, count - first)
        return struct.pack("<2H", 1, 0) + fields + self.atlas

    def text(self):
        return Resource(1, "TEXT", self.header() + b"".join(self.stored()[self.first_inline:]), [2])

    def texd(self):
        header = b"" if self.game == 3 else self.header()
        return Resource(2, "TEXD", header + b"".join(self.stored()))


def sized(data):
    return struct.pack("<I", len(data)) + data


def bank(content):
    return b"\0" + sized(content)


def event(embedded, streamed=(), effect=None):
    """From (id, wem) and (reference, id, start of the wem). Only the first game has `effect`."""
    data = sized(b"Play_beep\0") + struct.pack("<f", 2.5)
    if effect is not None:
        data += struct.pack("<I", effect)
    data += struct.pack("<I", len(embedded))
    data += b"".join(struct.pack("<I", id) + sized(wem) for id, wem in embedded)
    data += struct.pack("<I", len(streamed))
    return data + b"".join(struct.pack("<2I", *ids) + sized(wem) for *ids, wem in streamed)


def stages():
    compressed = Texture(3, side=8, first_inline=1, lz4=True)
    older = Texture(1, side=8, first_inline=1)
    sounds = event([(7, BEEP), (8, b"RIFX")], [(0, 9, b"RI")])
    stage_files = {
        "text": compressed.text().loose() | {compressed.texd().name: compressed.texd().data},
        "cube": {"a.TEXT": Texture(3, side=4, first_inline=0, lz4=True, faces=6).text().data},
        "old-text": older.text().loose() | {older.texd().name: older.texd().data},
        "event": Resource(1, "WWEV", sounds, [2]).loose(),
        "effect": {"a.WWEV": event([(7, BEEP)], effect=1)},
        "bank": {"a.WBNK": bank(banks.bank(135, {7: banks.wem(b"")}))},
        "sound": {"a.WWEM": BEEP},
        "image": {"a.GFXI": b"\x89PNG"},
        "video": {"a.GFXV": b"CRID"},
    }
    return {
        stage: {"source/" + name: content for name, content in files.items()}
        for stage, files in stage_files.items()
    }
