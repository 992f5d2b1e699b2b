import ctypes
import math
import os
import random
import struct
import wave
import zlib
from array import array

import pytest
from builders.nintendo.media import (
    ADPCM, OPUS, OPUS_SILENCE, PCM16, amta, bars, bwav, fwav, opus_stream,
)
from support import names, read_json, shell

LONG = 240_001  # samples, which is more than are decoded at a time
COEFFICIENTS = [value for pair in range(8) for value in (500 * pair, -230 * pair)]
BEEP = bwav(PCM16, 2, [b"\1\0\2\0"])


def samples_of(path):
    with wave.open(str(path)) as sound:
        assert (sound.getframerate(), sound.getsampwidth()) == (48000, 2)
        return list(array("h", sound.readframes(sound.getnframes())))


def decode_adpcm(data, history):
    samples = list(reversed(history))
    for start in range(0, len(data), 8):
        pair, shift = divmod(data[start] & 0x7F, 16)
        first, second = COEFFICIENTS[2 * pair:2 * pair + 2]
        for digit in data[start + 1:start + 8].hex():
            step = (int(digit, 16) + 8) % 16 - 8
            value = ((step << shift + 11) + 1024 + first * samples[-1] + second * samples[-2]) >> 11
            samples.append(min(max(value, -32768), 32767))
    return samples[2:]


def opus_tone(packet_count):
    """The packets of a rising tone, and what libopus makes of them in one go."""
    opus = ctypes.CDLL("libopus.so.0")
    encoder = ctypes.create_string_buffer(opus.opus_encoder_get_size(1))
    decoder = ctypes.create_string_buffer(opus.opus_decoder_get_size(1))
    assert opus.opus_encoder_init(encoder, 48000, 1, 2049) == 0
    assert opus.opus_decoder_init(decoder, 48000, 1) == 0
    packets, samples = [], []
    for number in range(packet_count):
        tone = [int(9000 * math.sin(i * number / 999)) for i in range(960)]
        frame = (ctypes.c_int16 * 960)(*tone)
        room = ctypes.create_string_buffer(999)
        size = opus.opus_encode(encoder, frame, 960, room, len(room))
        packets.append(room.raw[:size])
        assert opus.opus_decode(decoder, room, size, frame, 960, 0) == 960
        samples += frame
    return packets, samples


@pytest.mark.parametrize("order", "<>")
def test_channels_are_interleaved(mount, order):
    channels = [struct.pack(order + "3h", *run) for run in ((1, 2, 3), (-1, -2, -300))]
    points = [(0, 0, 0), (1, 0, 0)]
    root = mount({"a.bwav": bwav(PCM16, 3, channels, order, points=points, loop_end=3)})
    assert samples_of(root / "a.bwav.wav") == [1, -1, 2, -2, 3, -300]
    assert read_json(root / "a.bwav.json") == {
        "format": "BWAV", "version": 1, "codec": "pcm16", "sample_rate": 48000, "channels": 2,
        "speakers": [0, 1], "samples": 3, "prefetch": False, "stream_samples": 3,
        "loop_start": 1, "loop_end": 3,
    }


@pytest.mark.parametrize(
    "speakers, mask",
    [
        ([0, 1, 2], 0x7),
        ([0, 1, 4, 5], 0x33),
        ([0, 1, 2, 3, 4, 5], 0x3F),
        ([0, 1, 0, 1], 0),
        ([0, 2, 1], 0),
        ([0, 1, 6], 0),
    ],
)
def test_the_channel_mask_is_the_stored_speakers_or_none(mount, speakers, mask):
    channels = [bytes([number, 0]) for number in range(len(speakers))]
    root = mount({"a.bwav": bwav(PCM16, 1, channels, speakers=speakers)})
    content = (root / "a.bwav.wav").read_bytes()
    assert struct.unpack_from("<2H16xI", content, 20) == (0xFFFE, len(speakers), mask)
    assert content[68:] == b"".join(channels)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_channel_record_grows_with_its_seek_points(mount, count):
    content = bwav(PCM16, 1, [b"\1\0", b"\2\0"], points=[(0, 0, 0)] * count)
    assert len(content) == 0x10 + 2 * (0x4C + 12 * (count - 1)) + 4
    assert samples_of(mount({"a.bwav": content}) / "a.bwav.wav") == [1, 2]


def test_adpcm_is_the_same_when_its_end_is_read_first(mount):
    data = random.Random(0).randbytes(LONG // 14 * 8 + 4)  # the last frame is cut short
    expected = decode_adpcm(data, (700, -900))
    sound = bwav(ADPCM, LONG + 99, [data], coefficients=COEFFICIENTS, points=[(0, 700, -900)])
    path = mount({"a.bwav": sound}) / "a.bwav.wav"
    with open(path, "rb") as file:
        file.seek(-200, os.SEEK_END)
        assert list(array("h", file.read())) == expected[-100:]
    assert samples_of(path) == expected


def test_opus_drops_its_pre_skip_and_goes_on_across_blocks(mount):
    packets, expected = opus_tone(LONG // 960 + 3)
    root = mount({"a.bwav": bwav(OPUS, LONG, [opus_stream(packets, 1000)] * 2)})
    samples = samples_of(root / "a.bwav.wav")
    assert samples[::2] == samples[1::2] == expected[1000:1000 + LONG]


def test_the_prefetch_of_an_opus_stream_is_pcm(mount):
    root = mount({"a.bwav": bwav(OPUS, 2, [b"\1\0\2\0"], prefetch=True)})
    assert samples_of(root / "a.bwav.wav") == [1, 2]


def test_missing_opus_packets_are_an_error_and_not_silence(mount):
    root = mount({"a.bwav": bwav(OPUS, 2000, [opus_stream([OPUS_SILENCE], 0)])})
    assert shell('ls -l "$1"', root.path).count(" 4044 ") == 1
    assert root.stats()["chunks_decompressed"] == 0
    with pytest.raises(OSError, match="Input/output"):
        (root / "a.bwav.wav").read_bytes()


def test_an_unknown_codec_is_named(mount):
    root = mount({"a.bwav": bwav(7, 2, [bytes(4)])})
    assert names(root.path) == ["a.bwav", "a.bwav.json"]
    assert "codec 7" in read_json(root / "a.bwav.json")["$error"]


def test_a_bank_holds_playable_sounds(mount):
    opus = bwav(OPUS, 900, [opus_stream([OPUS_SILENCE], 60)])
    sounds = {"Beep": BEEP, "Again": BEEP, "Hush": opus, "Streamed": None}
    bank = mount({"a.bars": bars(sounds)}) / "a.bars"
    assert [name for name in names(bank) if name.endswith(".bwav")] == [
        "Again.bwav", "Beep.bwav", "Hush.bwav",
    ]
    assert (bank / "Hush.bwav").read_bytes() == opus
    assert (bank / "Streamed.amta").read_bytes() == amta("Streamed", 5)
    assert samples_of(bank / "Again.bwav.wav") == [1, 2]


@pytest.mark.parametrize("order", "<>")
def test_an_older_bank_holds_fwav_and_fstp(mount, order):
    sounds = {"Whole": fwav(b"abc", order=order), "Start": fwav(b"d", b"FSTP", order)}
    bank = mount({"a.bars": bars(sounds, 4, order)}) / "a.bars"
    assert names(bank) == ["Start.amta", "Start.amta.json", "Start.bfstp",
                           "Whole.amta", "Whole.amta.json", "Whole.bfwav"]
    assert (bank / "Whole.bfwav").read_bytes() == sounds["Whole"]


def test_damage_to_one_sound_spares_the_others(mount):
    content = bars({"Good": BEEP, "Bad": b"junk" * 9, "Renamed": BEEP})
    bank = mount({"a.bars": content.replace(b"Renamed", b"Another")}) / "a.bars"
    assert (bank / "Good.bwav").read_bytes() == BEEP
    assert (bank / f"0x{zlib.crc32(b'Renamed'):08x}.bwav").read_bytes() == BEEP
    assert "sound Bad: " in (bank / "ERROR.txt").read_text()
