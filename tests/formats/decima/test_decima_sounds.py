import io
import struct
import uuid
import wave

import pytest
from builders.decima import media as build
from builders.decima.media import KEY
from builders.wwise import banks
from builders.wwise.sounds import OPUS_SILENCE, opus, pcm
from support import read_json

SAMPLES = build.noise(40)
RIFF = b"RIFF and the rest"


def sounds(mount, database, core, others=None):
    """{suffix: bytes} of the media views of the core's one object."""
    files = {"a.core": core} | (others or {})
    mounted = mount(files, "views=media", data={"types.json": database.text()})
    found = (mounted / "a.core/groups").glob("*/*")
    return {path.name.removeprefix(KEY): path.read_bytes() for path in found}


def read_wav(content):
    assert struct.unpack_from("<I", content, 4) == (len(content) - 8,)
    with wave.open(io.BytesIO(content)) as file:
        return (*file.getparams()[:3], file.readframes(1000))


def test_pcm_gets_a_header(mount):
    streamed = build.wave("PCM", tail=build.source("hzd", "sound", 2, 40))
    for database, core in [
        (build.HORIZON, build.wave("PCM", SAMPLES + b"?")),
        (build.HORIZON, streamed),
        (build.SHADOW_FALL, build.shadow_fall_wave("PCM", SAMPLES)),
    ]:
        found = sounds(mount, database, core, {"sound.core.stream": b".." + SAMPLES + b".."})
        assert list(found) == [".wav"]
        assert read_wav(found[".wav"]) == (2, 2, 22050, SAMPLES)


def test_a_length_of_0_means_to_the_end_only_from_horizon_on(mount):
    stream = {"sound.core.stream": b"..mine, others"}
    for database, core, expected in [
        (build.HORIZON, build.wave("MP3", tail=build.source("hzd", "sound", 8, 0)), b"others"),
        (build.SHADOW_FALL, build.streamed_shadow_fall_wave("MP3", 2, 4), b"mine"),
        (build.SHADOW_FALL, build.streamed_shadow_fall_wave("MP3", 8, 0), None),
    ]:
        assert sounds(mount, database, core, stream).get(".mp3") == expected


def test_float_samples_are_marked_so(mount):
    content = sounds(mount, build.HORIZON, build.wave("PCM_FLOAT", SAMPLES, bits=32))[".wav"]
    assert struct.unpack_from("<2H2I2H", content, 20) == (3, 2, 22050, 8 * 22050, 8, 32)
    assert content[44:] == SAMPLES


@pytest.mark.parametrize("encoding, bits, number", [("PCM", 16, 1), ("PCM_FLOAT", 32, 3)])
def test_more_than_two_channels_have_no_stated_speakers(mount, encoding, bits, number):
    core = build.wave(encoding, SAMPLES, bits=bits, channels=5)
    content = sounds(mount, build.HORIZON, core)[".wav"]
    frame = 5 * bits // 8
    guid = uuid.UUID(f"{number:08}-0000-0010-8000-00aa00389b71").bytes_le
    assert struct.unpack("<4sI8sI2H2I4HI16s4sI40s", content) == (
        b"RIFF", 100, b"WAVEfmt ", 40, 0xFFFE, 5, 22050, 22050 * frame, frame, bits, 22, bits, 0,
        guid, b"data", 40, SAMPLES,
    )


@pytest.mark.parametrize(
    "encoding, content, suffix",
    [
        ("PCM", RIFF, ".wav"),
        ("ATRAC9", RIFF, ".at9"),
        ("MP3", b"\xff\xfbframes", ".mp3"),
        ("AAC", b"\xff\xf1frames", ".aac"),
    ],
)
def test_a_file_is_shown_as_it_is(mount, encoding, content, suffix):
    assert sounds(mount, build.HORIZON, build.wave(encoding, content)) == {suffix: content}


def test_what_would_not_play_is_left_out(mount):
    for core in [
        build.wave("ATRAC9", SAMPLES),
        build.wave("ADPCM", SAMPLES),
        build.wave("PCM", SAMPLES, bits=0),
        build.wave("MP3", tail=build.source("hzd", "missing", 0, 0)),
    ]:
        assert sounds(mount, build.HORIZON, core) == {}
    assert sounds(mount, build.SHADOW_FALL, build.shadow_fall_wave("PCM", SAMPLES, 8)) == {}


@pytest.mark.parametrize(
    "encoding, suffix, start", [("ATRAC9", "at9", b"RIFF"), ("MP3", "mp3", b"ID3.")]
)
def test_horizon_speech_by_language(mount, encoding, suffix, start):
    core = build.horizon_speech(encoding, {0: (2, 6), 1: (0, 0), 5: (0, 5), 8: (0, 4)})
    files = {"english": b".." + start + b"en..", "french": start, "portugese": start + b"pt"}
    streams = {f"voice/line.{language}.stream": content for language, content in files.items()}
    assert sounds(mount, build.HORIZON, core, streams) == {
        f".english.{suffix}": start + b"en",
        f".portugese.{suffix}": start + b"p",
    }


@pytest.mark.parametrize("make", [build.stranding_speech, build.localized_wem])
def test_stranding_speech_by_language(mount, make):
    streams = {f"voice/line.{name}.core.stream": name.encode() for name in ("greek", "english")}
    found = sounds(mount, build.STRANDING, make(["greek", "polish", "english"]), streams)
    assert found == {".english.wem": b"english", ".greek.wem": b"greek"}


def test_wwise_files(mount):
    streamed = build.wem(tail=build.source("ds", "sound", 0, 0))
    assert sounds(mount, build.STRANDING, build.wem(RIFF)) == {".wem": RIFF}
    assert sounds(mount, build.STRANDING, streamed, {"sound.core.stream": RIFF}) == {".wem": RIFF}
    assert sounds(mount, build.STRANDING, build.bank(b"BKHD....", 5)) == {".bnk": b"BKHD."}
    assert sounds(mount, build.STRANDING, build.bank(b"BKHD", 5)) == {}


def test_wwise_sounds_are_decoded(mount):
    whole = opus(2, [OPUS_SILENCE], 10)
    streamed = build.wem(whole[:-1], build.source("ds", "sound", 2, len(whole)))
    for core in build.wem(whole), streamed:
        found = sounds(mount, build.STRANDING, core, {"sound.core.stream": b".." + whole + b".."})
        assert found[".wem"] == whole and read_wav(found[".wav"]) == (2, 2, 48000, bytes(40))


@pytest.mark.parametrize("make", [build.stranding_speech, build.localized_wem])
def test_stranding_speech_is_decoded(mount, make):
    voices = {"english": 1, "english_uk": 2}
    streams = {f"voice/line.{name}.core.stream": pcm([[voices[name]]]) for name in voices}
    found = sounds(mount, build.STRANDING, make([*voices, "polish"]), streams)
    assert len(found) == 4
    for name, sample in voices.items():
        assert read_wav(found[f".{name}.wav"]) == (1, 2, 48000, bytes([sample, 0]))


def test_a_bank_opens(mount):
    content = banks.bank(132, {7: pcm([[1]])}, [banks.event(132, 1, [2])])
    data = {"types.json": build.STRANDING.text()}
    mounted = mount({"a.core": build.bank(content + b"slack", len(content))}, data=data)
    [view] = (mounted / "a.core/groups").glob("*/*.bnk.json")
    assert read_json(view)["objects"] == {"1": {"type": "event", "actions": [2]}}
    assert (view.with_suffix(".sounds") / "7.wem").read_bytes() == pcm([[1]])
    assert read_wav((view.with_suffix(".sounds") / "7.wav").read_bytes())[3] == b"\1\0"


def test_killzone_3_sound(mount):
    stream = {"a.corestream": b"..XVAG12.."}
    found = sounds(mount, build.KILLZONE_3, build.killzone_3_sound(2, 6), stream)
    assert found == {".xvag": b"XVAG12"}


def test_a_length_of_0_gives_way_to_the_size_among_the_fields(mount):
    stream = {"sound.core.stream": b"..mine, others"}
    wave = build.wave("MP3", tail=build.source("hzd", "sound", 2, 0), size=4)
    assert sounds(mount, build.HORIZON, wave, stream) == {".mp3": b"mine"}
    tail = build.source("ds", "sound", 2, 0)
    fields = {"IsStreaming": True, "WemData": b"", "WemSize": 4}
    wem = build.typed_core(build.STRANDING, "frames", "WwiseWemResource", tail, **fields)
    assert sounds(mount, build.STRANDING, wem, stream) == {".wem": b"mine"}
