"""The views of terrain and maps."""

import random
import struct

import pytest
from builders.nintendo import maps as build
from builders.nintendo.archives import sarc, zstd
from PIL import Image
from support import names, read_json


def pixels(path):
    picture = Image.open(path)
    values = list(picture.getdata())
    return [values[start:start + picture.width] for start in range(0, len(values), picture.width)]


def grid(side, seed, limit):
    draw = random.Random(seed)
    return [[draw.randrange(limit) for _ in range(side)] for _ in range(side)]


def cells(layout, *planes):
    return b"".join(struct.pack("<" + layout, *cell)
                    for rows in zip(*planes) for cell in zip(*rows))


def in_range(rows):
    return {"min": min(map(min, rows)), "max": max(map(max, rows))}


def test_heights_are_exact_in_both_games(mount):
    old, new = grid(256, 1, 65536), grid(260, 2, 65536)
    tiles = {"old.hght": cells("H", old), "new.hght": build.wide_heights(new) + b"more"}
    tree = mount({"a.ta.zs": zstd(sarc(tiles))}) / "a.ta"
    for name, rows in (("old", old), ("new", new)):
        assert pixels(tree / f"{name}.hght.png") == rows
        view = read_json(tree / f"{name}.hght.json")
        assert (view["width"], view["heights"]) == (len(rows), in_range(rows))


@pytest.mark.parametrize("side", [256, 260])
def test_materials(mount, side):
    planes = [grid(side, limit, limit) for limit in (2, 3, 256, 9)]
    tree = mount({"a.mate": cells("4B", *planes) if side == 256 else build.wide_materials(*planes)})
    assert pixels(tree / "a.mate.png") == [list(zip(*rows)) for rows in zip(*planes[:3])]
    view = read_json(tree / "a.mate.json")
    assert (view["first_materials"], view["second_materials"]) == ([0, 1], [0, 1, 2])


@pytest.mark.parametrize("side", [64, 68])
def test_water(mount, side):
    heights, across, along, kinds = (grid(side, limit, limit) for limit in (60000, 500, 900, 3))
    tree = mount({"a.water.extm": cells("3HxB", heights, across, along, kinds)})
    view = read_json(tree / "a.water.extm.json")
    assert pixels(tree / "a.water.extm.png") == heights
    assert [view["flow_x"], view["flow_z"]] == [in_range(across), in_range(along)]
    assert view["kinds"] == [0, 1, 2]


def test_grass_and_light(mount):
    grass, light = [grid(64, seed, 256) for seed in range(4)], grid(260, 5, 256)
    tree = mount({"a.grass.extm": cells("4B", *grass), "a.bake.extm": cells("B", light)})
    assert pixels(tree / "a.grass.extm.png") == [list(zip(*rows)) for rows in zip(*grass[1:])]
    assert pixels(tree / "a.bake.extm.png") == light


def test_what_has_no_known_layout_has_no_picture(mount):
    files = {"a.grass.extm": bytes(40000), "a.hght": bytes(9), "half.water.extm": bytes(16384),
             "bare.beco": bytes(64),
             "ragged.beco": build.beco([[(1, 2)], [(1, 3)]]),
             "wide.beco": build.beco([[(1, 20000)]]), "short.bhtmp": build.bhtmp([[1]])[:-1]}
    tree = mount(files)
    assert names(tree.path) == sorted([*files, *(name + ".json" for name in files)])
    assert all({"error", "no_picture"} & read_json(tree / f"{name}.json").keys() for name in files)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("area, mode", [(255, "P"), (300, "I")])
def test_an_area_map(mount, order, area, mode):
    tree = mount({"a.beco": build.beco([[(1, 2), (area, 1)], [(0, 3)]], order)})
    assert Image.open(tree / "a.beco.png").mode.startswith(mode)
    assert pixels(tree / "a.beco.png") == [[1, 1, area], [0, 0, 0]]
    assert read_json(tree / "a.beco.json")["rows"] == {"0": f"1*2 {area}*1", "1": "0*3"}


def test_every_area_has_a_colour_of_its_own(mount):
    tree = mount({"a.beco": build.beco([[(area, 1) for area in range(256)]])})
    assert len(set(Image.open(tree / "a.beco.png").convert("RGB").getdata())) == 256


@pytest.mark.plain
def test_a_whole_map_is_made_within_the_cache(mount):
    tree = mount({"a.beco": build.beco([[(y % 200, 4000), (7, 6000)] for y in range(8000)])},
                 "cache=8m")
    picture = Image.open(tree / "a.beco.png")
    assert picture.size == (10000, 8000) and picture.getpixel((0, 7999)) == 199
    assert tree.memory("VmHWM") < 40 << 20


def test_the_heights_of_the_map_screen(mount):
    tree = mount({"a.bhtmp": build.bhtmp([[-10, None, 10], [0, 10, float("nan")]])})
    assert pixels(tree / "a.bhtmp.png") == [[1, 0, 65535], [32768, 65535, 0]]
    view = read_json(tree / "a.bhtmp.json")
    assert (view["valid_cells"], view["heights"]) == (4, {"min": -10, "max": 10})


def test_tscb(body):
    scales, place = {"world_scale": 500, "height_scale": 800}, {"x": 1, "z": 2, "size": 0.5}
    material = {"layer": 3, "u_scale": 0.5, "v_scale": 0.25}
    assert body("a.tscb", build.breath_tscb()) == scales | {
        "tile_size": 32, "materials": [material | {"unknown": [0, 1]}],
        "tiles": {"5000000000": place | {"height": [0, 0.25], "water": [1, 0], "layers": 2}}}
    assert body("a.tscb", build.tears_tscb()) == scales | {
        "file_types": {"Material": {"type": 0x2000, "extension": "mate"}}, "materials": [material],
        "tiles": {"5000000000": place | {"files": [{"type": 0, "range": [0.25, 0.5]}]}}}


def test_blwp(body):
    assert body("a.blwp", build.blwp())["actors"] == {
        "Tree": [{"position": [0, 1, 2], "rotation": [3, 4, 5], "scale": 6}]}


def test_vsts(body):
    assert [body(*file) for file in build.vsts().items()] == [
        {"single_scene": False, "areas": [
            {"octree": "07", "surfaces": "", "more_surfaces": "", "world_cells": "00" * 20}]},
        {"unknown": 5, "data": "6162"}, {"unknown": 5, "records": [list(range(9))]}]
