"""Wwise sounds as WAV. Death Stranding's are with its other sounds."""

import errno
import functools
import os
import random
import struct
from array import array
from concurrent.futures import ThreadPoolExecutor

import pytest
from builders.glacier import media
from builders.glacier.rpkg import Resource, package
from builders.wwise import sounds as build
from builders.wwise import vorbis
from builders.wwise.banks import bank, section, u32, wem
from builders.wwise.sounds import BEEP, IMA, OPUS_SILENCE, PLATINUM, interleave, tones
from support import BUILD, names, read_json, shell, write_files

BLOCK = 1 << 17  # the frames that are decoded at a time; twice as many in Opus
MIB = 1 << 20
IMA_STEPS = [
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73,
    80, 88, 97, 107, 118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494,
    544, 598, 658, 724, 796, 876, 963, 1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499,
    2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484, 7132, 7845, 8630, 9493, 10442,
    11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
]


def read_wav(path):
    """Channels, rate and samples. Python's own reader takes only two channels."""
    content = path.read_bytes()
    size, format_size, channels, rate, bits = struct.unpack_from("<4xI8xI2xHI6xH", content)
    samples = content[28 + format_size:]
    assert (size, bits) == (len(content) - 8, 16)
    assert content[20 + format_size:28 + format_size] == b"data" + u32(len(samples))
    return channels, rate, samples


def clamp(value, low=-32768, high=32767):
    return max(low, min(value, high))


def codes_of(data):
    return [code for byte in data for code in (byte & 15, byte >> 4)]


def decode_ima(piece):
    *samples, index = struct.unpack_from("<hB", piece)
    for code in codes_of(piece[4:])[:-1]:
        change = (2 * (code & 7) + 1) * IMA_STEPS[index] // 8
        samples.append(clamp(samples[-1] + (-change if code >= 8 else change)))
        index = clamp(index + [-1, -1, -1, -1, 2, 4, 6, 8][code & 7], 0, 88)
    return samples


def decode_platinum(piece):
    *samples, level = struct.unpack_from("<2hB", piece)
    for code in codes_of(piece[5:]):
        size, sign = (code - 8, 1) if code >= 8 else (7 - code, -1)
        change = sign * ([1, 3, 5, 7, 10, 14, 20, 28][size] * 2**level // 2)
        samples.append(clamp(2 * samples[-1] - samples[-2] + change))
        level = clamp(level + [-1, 0, 0, 0, 1, 1, 2, 2][size], 0, 11)
    return samples


@functools.cache
def vorbis_packets(channels=2):
    return vorbis.encode(tones(channels, 20000), 44100, 0.55)


@functools.cache
def opus_packets(channels=2, packet_frames=960):
    return build.encode_opus(tones(channels, 2 * BLOCK + 9000), packet_frames)


def long_sound(codec):
    """Stereo, and of more than one block."""
    if codec == "vorbis":
        headers, packets = vorbis_packets()
        return build.vorbis(headers, packets * 21, 3 * BLOCK + 5)
    if codec == "ima":
        return build.adpcm(IMA, 2, [random.Random(n).randbytes(36) for n in range(7)] * 1800)
    return getattr(build, codec)(2, opus_packets()[0] * 2, 4 * BLOCK + 5, 312)


each_codec = pytest.mark.parametrize("codec", ["ima", "vorbis", "opus", "ogg_opus"])


@pytest.mark.parametrize("codec, channels", [(1, 1), (build.PCM, 2), (build.PCM, 6)])
def test_pcm(mount, codec, channels):
    samples = tones(channels, 99)
    content = build.pcm(samples, codec)
    root = mount({"a.wem": content})
    assert names(root.path) == ["a.wem", "a.wem.json", "a.wem.wav"]
    assert (root / "a.wem").read_bytes() == content
    assert read_wav(root / "a.wem.wav") == (channels, 48000, interleave(samples))


def test_labels_and_a_loop_after_a_chunk_of_odd_size(mount):
    chunks = section(b"JUNK", b"odd") + build.loop(1, 2) + build.labels(b"Hi", b"VO_GUARD1")
    assert read_json(mount({"a.wem": build.pcm([[0] * 3], chunks=chunks)}) / "a.wem.json") == {
        "codec": "pcm", "channels": 1, "rate": 48000, "frames": 3, "loop": [1, 2],
        "labels": ["Hi", "VO_GUARD1"],
    }


@pytest.mark.parametrize("channels", [1, 2, 5])
@pytest.mark.parametrize("codec, size", [(IMA, 36), (PLATINUM, 36), (PLATINUM, 260)])
def test_adpcm(mount, codec, size, channels):
    draw = random.Random(size)
    decode, at, levels = (decode_ima, 2, 89) if codec == IMA else (decode_platinum, 4, 12)
    pieces = [bytearray(draw.randbytes(size)) for _ in range(89 * channels)]
    for number, piece in enumerate(pieces):
        piece[at] = number // channels % levels
        if number % 2:  # gentle codes, since wild ones soon clip
            piece[:4] = bytes(4)
            piece[5:] = draw.choices(b"\x69\x78\x87\x96", k=size - 5)
    own = [sum(map(decode, pieces[channel::channels]), []) for channel in range(channels)]
    repeats = BLOCK // len(own[0]) + 1
    root = mount({"a.wem": build.adpcm(codec, channels, pieces * repeats)})
    assert read_wav(root / "a.wem.wav") == (channels, 48000, interleave(own) * repeats)
    assert read_json(root / "a.wem.json")["frames"] == len(own[0]) * repeats


@pytest.mark.parametrize(
    "channels, rate, quality, frames",
    [(1, 11025, -0.05, BLOCK + 999), (2, 44100, 0.55, BLOCK + 999), (4, 44100, 0.55, 20000)],
    ids=["one block size", "stereo", "four channels"],
)
def test_vorbis_equals_the_standard_packets_decoded_in_one_go(
    mount, channels, rate, quality, frames
):
    source = tones(channels, frames)
    headers, packets = vorbis.encode(source, rate, quality)
    assert rate == 11025 or {packet[0] & 2 for packet in packets} == {0, 2}  # short and long
    found = read_wav(mount({"a.wem": build.vorbis(headers, packets, frames)}) / "a.wem.wav")
    assert found[:2] == (channels, rate)
    for number, floats in enumerate(vorbis.decode(headers, packets)):
        own = array("h", found[2])[number::channels]
        assert len(own) == frames
        assert max(abs(a - b * 32767) for a, b in zip(own, floats)) < 0.51
        assert sum(abs(a - b) for a, b in zip(own[:9000], source[number])) < 9000 * 400


def test_loud_vorbis_is_clipped(mount):
    headers, packets = vorbis.encode([[4 * value for value in tones(1, 999)[0]]], 44100, 0.55)
    samples = read_wav(mount({"a.wem": build.vorbis(headers, packets, 999)}) / "a.wem.wav")[2]
    expected = [clamp(value * 32767) for value in vorbis.decode(headers, packets)[0]]
    assert {-32768, 32767} < set(expected)
    assert max(abs(a - b) for a, b in zip(array("h", samples), expected)) < 0.51


@pytest.mark.parametrize("form", [build.opus, build.ogg_opus])
@pytest.mark.parametrize("channels, packet_frames, skipped", [(2, 960, 312), (1, 2880, 3000)])
def test_opus_equals_its_packets_decoded_in_one_go(mount, form, channels, packet_frames, skipped):
    packets, decoded = opus_packets(channels, packet_frames)
    assert max(map(len, packets)) > 255  # so it has several segments in Ogg
    frames = 2 * BLOCK + 5000
    root = mount({"a.wem": form(channels, packets, frames, skipped)})
    expected = decoded[2 * channels * skipped:][:2 * channels * frames]
    assert read_wav(root / "a.wem.wav") == (channels, 48000, expected)


def test_ogg_opus_has_its_gain(mount):
    packets, decoded = opus_packets()
    half = round(-6.0206 * 256)
    root = mount({"a.wem": build.ogg_opus(2, packets[:2], 1920, gain=half)})
    pairs = zip(array("h", read_wav(root / "a.wem.wav")[2]), array("h", decoded))
    assert max(abs(2 * a - b) for a, b in pairs) < 9


def test_a_sound_may_have_no_frames(mount):
    files = {
        "pcm.wem": build.pcm([[]]), "opus.wem": build.opus(1, [], 0),
        "ima.wem": build.sound(IMA, 1, bytes(35), block_size=36),
        "vorbis.wem": build.vorbis(vorbis_packets()[0], [], 0),
    }
    root = mount(files)
    assert [read_wav(root / f"{name}.wav")[2] for name in files] == [b""] * 4


@each_codec
@pytest.mark.threads
def test_seeks_give_the_bytes_of_a_sequential_read(mount, codec):
    root = mount(dict.fromkeys(["a.wem", "b.wem"], long_sound(codec)))
    whole = (root / "a.wem.wav").read_bytes()
    offsets = [len(whole) - 7, *(44 + 4 * BLOCK * block - 5001 for block in (3, 1, 2)), 0]
    with open(root / "b.wem.wav", "rb") as file, ThreadPoolExecutor(3) as pool:
        found = list(pool.map(lambda offset: os.pread(file.fileno(), 9999, offset), offsets))
    assert found == [whole[offset:offset + 9999] for offset in offsets]


@pytest.mark.parametrize("codec", ["ima", "vorbis"])
def test_a_seek_decodes_only_its_block(mount, codec):
    root = mount({"a.wem": long_sound(codec)})
    shell('tail -c 4 "$1" | wc -c', root / "a.wem.wav")
    assert root.stats()["chunks_decompressed"] <= 2  # the last page starts in the one before


@each_codec
def test_a_listing_decodes_nothing_and_a_read_takes_the_file_about_once(mount, codec):
    content = long_sound(codec)
    root = mount({"a.wem": content})
    frames = read_json(root / "a.wem.json")["frames"]
    assert f" {44 + 4 * frames} " in shell('ls -l "$1"', root.path)
    assert root.stats()["chunks_decompressed"] == 0
    assert "libvorbis" not in shell('cat "/proc/$1/maps"', root.process.pid)
    before = root.bytes_read()
    read_wav(root / "a.wem.wav")
    assert root.bytes_read() - before < 5 * len(content) + MIB // 4


@pytest.mark.plain
@pytest.mark.parametrize("codec", ["vorbis", "opus"])
def test_ten_minutes_stay_within_the_cache(mount, codec):
    if codec == "vorbis":
        headers, packets = vorbis.encode([[0] * 9000], 44100, 0.55)
        frames, block = 600 * 44100, BLOCK
        content = build.vorbis(headers, [packets[4]] * (frames // 1024 + 2), frames)
    else:
        frames, block = 600 * 48000, 2 * BLOCK
        content = build.opus(1, [OPUS_SILENCE] * 30000, frames)
    root = mount({"a.wem": content}, "cache=8M")
    before = root.memory()
    assert int(shell('cat "$1" | wc -c', root / "a.wem.wav")) == 44 + 2 * frames
    stats = root.stats()
    assert stats["chunks_decompressed"] <= frames // block + 3
    assert stats["cache"]["bytes"] <= 8 * MIB
    assert root.memory("VmHWM") - before < 24 * MIB


def test_the_fuzzers_start_from_sounds_that_decode(mount):
    files = {f"{stage}.wem": own.get("source/a.wem") for stage, own in build.stages().items()}
    del files["bank.wem"]
    root = mount(files)
    assert all(read_wav(root / f"{name}.wav")[2] for name in files)


def test_hitmans_resources_events_and_banks(mount):
    other = build.pcm([[3]])
    resources = [
        Resource(1, "WWEM", BEEP), Resource(2, "WWES", BEEP, lz4=True),
        Resource(3, "WWEV", media.event([(7, BEEP)])),
        Resource(4, "WWEV", media.event([(7, other), (8, BEEP)])),
        Resource(5, "WBNK", media.bank(bank(135, {7: other, 8: BEEP, 9: BEEP[:-1]}))),
    ]
    root = mount({"a.rpkg": package(resources), "a.bnk": bank(135, {8: BEEP})})
    stems = [f"a.rpkg/{resource.path}" for resource in resources]
    for stem in *stems[:3], *(f"{stem}.sounds/8" for stem in [*stems[3:], "a.bnk"]):
        assert (root / f"{stem}.wem").read_bytes() == BEEP
        assert read_wav(root / f"{stem}.wav") == (1, 48000, b"\1\0\xfe\xff")
    assert names(root / f"{stems[4]}.sounds") == [
        "7.wav", "7.wem", "8.wav", "8.wem", "9.prefetch.wem"
    ]
    assert read_json(root / f"{stems[1]}.json")["frames"] == 2
    assert root.faults() == ""


@pytest.mark.parametrize("name", ["a.wem", "0000000000000001.WWEM"])
@pytest.mark.parametrize("samples, told", [([1, 2], ": changed"), ([1, 2, 3], "frames: 2 -> 3")])
def test_diff_tells_the_header_or_else_the_bytes(tmp_path, name, samples, told):
    old = write_files(tmp_path / "old", {name: BEEP})
    new = write_files(tmp_path / "new", {name: build.pcm([samples])})
    assert told in shell('"$1" diff "$2" "$3"', BUILD / "corefs-tool", old, new, check=False)


def test_what_is_not_decoded_says_why_and_is_no_fault(mount):
    old_vorbis = build.sound(build.VORBIS, 1, b"..", chunks=section(b"vorb", bytes(42)))
    cases = [
        (b"RIFX" + BEEP[4:], None, "big-endian"),
        (old_vorbis, "vorbis", "before 2012"),
        (build.sound(build.ATRAC9, 2, b".."), "atrac9", "codec is not decoded"),
        (build.sound(0x1234, 2, b".."), 0x1234, "codec is not decoded"),
        (build.opus(6, [OPUS_SILENCE], 9, family=1), "opus", "mono and stereo"),
        (build.sound(build.PCM, 1, bytes(4), block_size=4, bits=32), "pcm", "16-bit"),
        (build.adpcm(IMA, 1, [bytes(40)]), "ima-adpcm", "blocks have a size"),
        (build.opus(1, [OPUS_SILENCE], 2**30), "opus", "more frames than"),
        (BEEP[:-1], "pcm", "start of a streamed sound"),
    ]
    root = mount({f"{number}.wem": case[0] for number, case in enumerate(cases)})
    assert [name for name in names(root.path) if name.endswith(".wav")] == []
    for number, (_, codec, cause) in enumerate(cases):
        shown = read_json(root / f"{number}.wem.json")
        assert shown.get("codec") == codec and cause in shown["no_sound"]
    assert root.faults() == ""


def test_a_damaged_header_is_an_error(mount):
    cases = {
        "not a Wwise sound": b"OggS and so on", "ends early": b"RIFF",
        'lacks the chunk "fmt "': wem(section(b"data", b"")),
        'lacks the chunk "data"': BEEP.replace(b"data", b"date"),
        "0 channels": build.sound(build.PCM, 0, b""),
        "0 Hz": build.sound(build.PCM, 1, b"", 0, 2, 16),
    }
    root = mount({f"{number}.wem": content for number, content in enumerate(cases.values())})
    assert [name for name in names(root.path) if name.endswith(".wav")] == []
    for number, (cause, content) in enumerate(cases.items()):
        assert cause in read_json(root / f"{number}.wem.json")["$error"]
        assert (root / f"{number}.wem").read_bytes() == content


def test_damaged_packets_are_an_error_and_not_silence(mount):
    headers, packets = vorbis_packets()
    good = build.vorbis(headers, packets, 20000)
    setup = vorbis.strip_setup(headers[2], 2, 44100)[0]
    bare = build.opus(1, [OPUS_SILENCE], 9)
    overlong = bare.replace(b"seek" + u32(2) + b"\3", b"seek" + u32(2) + b"\5")
    cases = [
        (build.vorbis(headers, packets[:9], 20000), "packets end before"),
        (good.replace(setup, setup[:1] + b"\xff\xff" + setup[3:]), "no codebook 1023"),
        (good.replace(setup, setup[:60].ljust(len(setup), b"\0")), "damaged, or from before 2012"),
        (build.opus(1, [OPUS_SILENCE], 961), "packets end before"),
        (build.opus(1, [OPUS_SILENCE, b""], 961), "packet is empty"),
        (build.opus(1, [b"\xff\xff"], 9), "Opus packet"),
        (overlong + section(b"JUNK", b""), "ends early"),
        (build.ogg_opus(1, [OPUS_SILENCE], 961), "packets end before"),
        (build.ogg_opus(1, [OPUS_SILENCE], 9).replace(b"OpusHead", b"SpeexHea"), "is not Opus"),
    ]
    root = mount({f"{number}.wem": case[0] for number, case in enumerate(cases)})
    for number, (_, cause) in enumerate(cases):
        with pytest.raises(OSError) as failure:
            (root / f"{number}.wem.wav").read_bytes()
        [line] = [line for line in root.log().splitlines() if f"{number}.wem.wav" in line]
        assert failure.value.errno == errno.EIO and cause in line


def test_vorbis_plays_up_to_its_damage(mount):
    headers, packets = vorbis_packets()
    cut = build.vorbis(headers, packets * 10, 3 * BLOCK)
    root = mount({"whole.wem": long_sound("vorbis"), "cut.wem": cut})
    with open(root / "cut.wem.wav", "rb") as file:
        with pytest.raises(OSError):
            os.pread(file.fileno(), 4, 10 * BLOCK)
        assert os.pread(file.fileno(), 9999, 44) == read_wav(root / "whole.wem.wav")[2][:9999]


def test_without_libvorbis_the_log_says_what_to_install(mount, tmp_path):
    (tmp_path / "libvorbisenc.so.2").write_bytes(b"")
    content = build.vorbis(*vorbis_packets(), 20000)
    root = mount({"a.wem": content}, prefix=("env", f"LD_LIBRARY_PATH={tmp_path}"))
    with pytest.raises(OSError, match="Input/output"):
        (root / "a.wem.wav").read_bytes()
    assert "install the package that has libvorbisenc.so.2" in root.log()
