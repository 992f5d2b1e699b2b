"""Real Wwise sounds against the values that an independent decoder gave."""

import array
import json
import math
import struct
import wave
import zlib

from builders.wwise.vorbis import Bits, copy_book
from support import PROJECT, read_json


def wav_of(name):
    bank, _, id = name.partition("#")
    return f"{bank}.sounds/{id}.wav" if id else f"{name}.wav"


def test_every_sound_has_the_expected_loudness(mount, corpus):
    files = mount(corpus / "glacier-more/files")
    sounds = json.loads((corpus / "glacier-more/expected/sounds.json").read_text())
    assert len(sounds) == 18
    for name, sound in sounds.items():
        with wave.open(str(files / wav_of(name))) as wav:
            assert wav.getparams()[:4] == (sound["channels"], 2, sound["rate"], sound["frames"])
            for window in reversed(sound["rms"]):
                wav.setpos(window["start"])
                samples = array.array("h", wav.readframes(window["frames"]))
                for channel, expected in enumerate(window["rms"]):
                    own = samples[channel::sound["channels"]]
                    found = math.sqrt(sum(value**2 for value in own) / window["frames"])
                    assert abs(found - expected) <= 0.1 + expected / 1000, (name, window)
        if "#" not in name:
            expected = json.loads((corpus / f"glacier-more/expected/{name}.json").read_text())
            assert read_json(files / f"{name}.json") == expected
    assert files.faults() == ""


def test_the_unit_test_of_the_codebooks_expects_the_real_library(corpus):
    library = (corpus / "glacier-more/files/wwise/packed_codebooks_aoTuV_603.bin").read_bytes()
    [table] = struct.unpack("<I", library[-4:])
    offsets = array.array("I", library[table:])
    checksum = 0
    for start, end in zip(offsets, offsets[1:]):
        book = Bits()
        copy_book(Bits(library[start:end]), book, packed=True)
        checksum = zlib.crc32(book.content() + bytes([book.count % 8]), checksum)
    assert len(offsets) - 1 == 598
    assert f"0x{checksum:08X}" in (PROJECT / "tests/unit/test_codebooks.c").read_text()
