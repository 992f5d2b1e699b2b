"""Real Wwise sounds against the values that an independent decoder gave."""

import array
import json
import math
import wave

from support import read_json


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
