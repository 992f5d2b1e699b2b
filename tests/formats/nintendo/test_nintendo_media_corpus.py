import hashlib
import json
import wave
from array import array

import pytest
from builders.nintendo.media import Texture, bntx
from support import astc, names, read_json
from support.game_pictures import check_png, read_dds
from support.picture_checks import read_picture


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def frames(path):
    with wave.open(str(path)) as sound:
        return sound.getparams(), sound.readframes(sound.getnframes())


@pytest.fixture
def expected(corpus):
    return corpus / "nintendo/expected"


@pytest.fixture
def manifest(expected):
    return json.loads((expected / "manifest.json").read_text())


@pytest.fixture
def root(corpus, mount):
    return mount(corpus / "nintendo/files")


def listed(manifest, expected, key):
    """(path in the mount, what is expected under `key`) of files and of archives' members."""
    for name, entry in manifest.items():
        if key in entry:
            yield name.removesuffix(".zs"), entry[key]
        if key in entry.get("expected", {}):
            for member, value in read_json(expected / entry["expected"][key]).items():
                yield f"{name.removesuffix('.zs')}/{member}", value


def test_textures(root, manifest, expected, tmp_path):
    counts = {"dds": 0, "png": 0, "astc": 0}
    for name, textures in listed(manifest, expected, "textures"):
        header = read_json(root / f"{name}.json")
        for texture, shown in zip(textures, header.get("textures", [header]), strict=True):
            stem = name if len(textures) == 1 else f"{name}.textures/{texture['name']}"
            dds = read_dds(root / f"{stem}.dds")
            assert (dds.width, dds.height) == (texture["width"], texture["height"])
            assert shown["pixel_format_code"] == texture["format"]
            assert shown["mips"] == texture["mips"]
            assert sha256(dds.pixels[:texture["mip0_size"]]) == texture["mip0_sha256"], stem
            counts["dds"] += 1
            if shown["pixel_format"] == "ASTC_4x4":
                size = (dds.width, dds.height)
                decoded = astc.decode(tmp_path, dds.pixels, size, (4, 4), shown["srgb"])
                assert read_picture(root / f"{stem}.png").tobytes() == decoded.tobytes(), stem
                counts["astc"] += 1
            else:
                check_png(root / stem, shown["channels"])
                counts["png"] += 1
    assert counts == {"dds": 35, "png": 23, "astc": 12}


def test_untiling(corpus, mount, manifest):
    surfaces = {name: entry for name, entry in manifest.items() if "linear_sha256" in entry}
    assert len(surfaces) == 3
    for name, entry in surfaces.items():
        element = (entry["block"], entry["block"], entry["bytes_per_block"])
        code = {4: 0x0B01, 8: 0x1A01, 16: 0x2001}[element[2]]
        tiled = (corpus / "nintendo/files" / name).read_bytes()
        texture = Texture(entry["width"], entry["height"], code, element, stack_height=entry["G"])
        root = mount({"a.bntx": bntx(texture)[:-len(tiled)] + tiled})
        assert sha256(read_dds(root / "a.bntx.dds").pixels) == entry["linear_sha256"]


def test_sound(root, manifest, expected):
    sounds = {name: entry for name, entry in manifest.items() if entry.get("kind") == "bwav"}
    assert len(sounds) == 5
    for name, entry in sounds.items():
        shape, data = frames(root / f"{name}.wav")
        assert (shape.nchannels, shape.framerate, shape.nframes) == (
            entry["channels"], entry["rate"], entry["samples"],
        )
        if "expected" in entry:
            other = frames(expected / entry["expected"]["wav"])[1]
            assert max(abs(a - b) for a, b in zip(array("h", data), array("h", other))) <= 4
        else:
            assert sha256(data) == entry["pcm_sha256"]


def test_banks(root, manifest, expected):
    [(name, sounds)] = listed(manifest, expected, "bars")
    assert len(names(root / name)) == 3 * len(sounds)
    for sound in sounds:
        member = root / f"{name}/{sound['name']}.b{sound['magic'].lower()}"
        assert sha256(member.read_bytes()) == sound["sha256"]
