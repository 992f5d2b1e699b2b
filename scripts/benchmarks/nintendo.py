"""A first grep over a romfs of actor packs, and the view of one large BYML."""

import os
import random
import shutil
import subprocess
from pathlib import Path
from typing import Any

from builders.nintendo.archives import dictionary_pack, sarc, zstd
from builders.nintendo.byml import Typed, byml

from .harness import BUILD, Figure, Setting, against, corefs, medians, serving, timed, warm

# As in real packs, which have a folder for nearly every file.
FOLDERS = ["Actor", "AI", "Phive/Body", "Phive/Shape", *(f"Component/Param{n}" for n in range(14))]
VIEWS_PER_PACK = 27
PACK_DICTIONARY = 3
GREP = "grep -rl Needle . | wc -l"


def record(chance: random.Random) -> dict[str, Any]:
    return {
        "Name": f"Work/Actor/Thing_{chance.randrange(5000)}.gyml",
        "Hash": Typed(0xD5, chance.getrandbits(64)),
        "Translate": [chance.uniform(-5000, 5000) for _ in range(3)],
        "Dynamic": {"IsEnabled": chance.random() < 0.5, "Life": chance.randrange(1000)},
    }


def write_romfs(romfs: Path, pack_count: int, folders: list[str]) -> None:
    chance = random.Random(1)
    documents = [byml({"Items": [record(chance) for _ in range(chance.randrange(1, 8))]})
                 for _ in range(500)] + [byml({"Name": "Needle"})]
    (romfs / "Pack/Actor").mkdir(parents=True)
    (romfs / "Pack/ZsDic.pack.zs").write_bytes(zstd(dictionary_pack(PACK_DICTIONARY)))
    for pack in range(pack_count):
        members = {f"{folders[i % len(folders)]}/Part{i}.bgyml": chance.choice(documents)
                   for i in range(VIEWS_PER_PACK + pack % 2)}
        stored = zstd(sarc(members), PACK_DICTIONARY)
        (romfs / f"Pack/Actor/Actor{pack}.pack.zs").write_bytes(stored)


def first_grep(setting: Setting, shape: str, folders: list[str]) -> Figure:
    scratch = setting.scratch / str(len(folders))
    romfs, point, extracted = (scratch / name for name in ("romfs", "mount", "extracted"))
    pack_count = 100 if setting.quick else 600
    write_romfs(romfs, pack_count, folders)
    with corefs(romfs, point, "views=json") as mounted:
        subprocess.run(["cp", "-r", "--no-preserve=mode", mounted.path, extracted], check=True)
    os.sync()
    matches = timed(GREP, extracted)[1]

    def search(command: str) -> float:
        seconds, found = timed(command, point)
        if found != matches:
            raise RuntimeError("the mount and the extracted files disagree")
        return seconds

    def through_mount() -> float:
        warm(romfs)
        with corefs(romfs, point, "views=json"):
            return search(GREP)

    def from_memory() -> float:
        """On one core with grep, which is its fastest: no request then wakes another."""
        one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
        with serving([*one_core, BUILD / "memory-fs", extracted], point):
            return search(" ".join([*one_core, GREP]))

    def from_files() -> float:
        warm(extracted)
        return timed(GREP, extracted)[0]

    times = medians(setting.runs, {
        "corefs": through_mount, "memory-fs": from_memory, "extracted": from_files})
    own = times.pop("corefs")
    return Figure(
        f"first `grep -r`, {pack_count:,} actor packs {shape}", f"{own:.2f} s",
        ", ".join(against(peer, seconds, own) for peer, seconds in times.items()))


def large_document(setting: Setting) -> Figure:
    source, point = setting.scratch / "large", setting.scratch / "mount"
    chance = random.Random(2)
    stored = byml([record(chance) for _ in range(12_000 if setting.quick else 130_000)])
    source.mkdir()
    (source / "large.byml").write_bytes(stored)

    def render() -> float:
        with corefs(source, point) as mounted:
            return timed("stat large.byml.json", mounted.path)[0]

    with corefs(source, point) as mounted:
        shutil.copyfile(mounted.path / "large.byml.json", setting.scratch / "large.json")
    times = medians(setting.runs, {
        "render": render, "hash": lambda: timed("md5sum large.json", setting.scratch)[0]})
    return Figure(
        f"rendering a BYML of {len(stored) / 1e6:.0f} MB", f"{times['render']:.2f} s",
        against("md5sum of the result", times["hash"], times["render"]))


def run(setting: Setting) -> list[Figure]:
    return [
        first_grep(setting, "of 20 folders, as in the game", FOLDERS),
        first_grep(setting, "of one folder", ["Actor"]),
        large_document(setting),
    ]
