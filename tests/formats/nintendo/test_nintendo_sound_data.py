"""The views of sounds' metadata, their groups and curves, and rumble."""

import pytest
from builders.nintendo import sound_data as build
from builders.nintendo.media import bars
from support import read_json

MARKERS = [{"name": "Drop", "id": 7, "start": 10, "length": 20}]


@pytest.mark.parametrize("order", "<>")
def test_amta_4(body, order):
    assert body("a.amta", build.old_amta(order)) == {
        "name": "Rain", "loops": True, "streamed": True, "channels": 2, "track_count": 1,
        "sample_rate": 48000, "loop_start": 5, "samples": 99, "loudness": -20, "peak": 0.5,
        "markers": MARKERS, "attributes": {"Wet": 0.25}}


def test_amta_5(body):
    assert body("a.amta", build.new_amta()) == {
        "name": "Rain", "loops": True, "streamed": False, "flags": 4, "peak": 0.5, "loudness": -20,
        "tracks": [[{"source": 0, "speaker": 0}, {"source": 1, "speaker": 1}]], "tail_length": 6,
        "markers": MARKERS, "has_music_info": False, "tags": ["Sky"], "attributes": {"Wet": 3}}


def test_a_bank_shows_the_metadata_of_its_sounds(mount):
    tree = mount({"a.bars": bars({"Hit": None})})
    assert read_json(tree / "a.bars/Hit.amta.json")["name"] == "Hit"


@pytest.mark.parametrize("is_of_tears, order", [(False, ">"), (True, "<")])
def test_sound_groups(body, is_of_tears, order):
    group = {"volume": 1, "pitch": 2, "lfe": 0, "lpf": 0, "bus_volumes": [-1] * 4,
             "limiter": [2, 45], "ducking_floor": 0.5}
    documents = {tag: {"Of": tag} for tag in ("MAND", "PASE", "GCCD") if is_of_tears}
    assert body("a.bagst", build.bagst(is_of_tears, order)) == documents | {
        "default_group": "Voice",
        "groups": {"Root": group | {"parent": None, "ducks": {}},
                   "Voice": group | {"parent": "Root", "ducks": {"Root": [0.5, 1, 2, 3]}}}}


def test_attenuation_curves(body):
    assert body("a.baatarc", build.baatarc()) == {
        "count": 1, "entries": ["3132333435363738"], "data": "6162"}


@pytest.mark.parametrize("loop", [(), (5, 6), (5, 6, 7)])
def test_rumble(body, loop):
    assert body("a.bnvib", build.bnvib(*loop)) == {
        "sample_rate": 200, "samples": [[1, 2, 3, 4]],
        **dict(zip(("loop_start", "loop_end", "loop_pause"), loop))}
