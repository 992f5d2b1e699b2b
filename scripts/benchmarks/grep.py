"""corefs-tool grep, against ripgrep on the same views extracted and in the page cache."""

import random
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from builders.glacier import documents, rpkg
from builders.nintendo.byml import byml
from support import CORPUS

from . import generate, nintendo
from .harness import BUILD, Figure, Setting, against, medians, timed, warm

TOOL = BUILD / "corefs-tool"
REAL_PACKS = Path(CORPUS) / "nintendo/files/totk/romfs/Pack"
WORDS = "the a target guard agent client leaves enters roof kitchen key card at with near".split()


def write_documents(folder: Path, count: int) -> None:
    """Like a map's placement files."""
    chance = random.Random(3)
    stored = [byml([nintendo.record(chance) for _ in range(size)]) for size in (5_000, 20_000)]
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.byml").write_bytes(stored[number % 2])


def write_package(folder: Path, count: int) -> None:
    """Entities, text and game data, among three times as many resources that have no JSON."""
    chance = random.Random(4)

    def sentence() -> str:
        return " ".join(chance.choices(WORDS, k=chance.randrange(2, 20)))

    def entity() -> bytes:
        name = documents.variant("ZString", 16, documents.string(sentence()))
        position = documents.variant("SVector2", 8, chance.randbytes(8))
        return bytes(documents.temp([{"m_sName": name, "m_vPosition": position}] * 12))

    def strings() -> bytes:
        return bytes(documents.locr([[(f"KEY{n}", sentence()) for n in range(8)]] * 10))

    kinds = [("TEMP", entity()) for _ in range(30)] + [("LOCR", strings()) for _ in range(3)]
    kinds += [("JSON", b'{"Name":"%s"}' % sentence().encode()) for _ in range(7)]
    kinds += [("SCDA", chance.randbytes(500) * 8) for _ in range(120)]
    resources = [rpkg.Resource(id, *chance.choice(kinds), [1, 2, 3], lz4=True, scrambled=True)
                 for id in range(1, count)]
    folder.mkdir()
    (folder / "chunk0.rpkg").write_bytes(rpkg.package(resources))


def compare(setting: Setting, what: str, pattern: str, write: Callable[[Path], None]) -> Figure:
    source, extracted = setting.scratch / "source", setting.scratch / "extracted"
    options = f"-o data={setting.scratch}/data"
    write(source)
    timed(f"{TOOL} extract {options},views=json:text {source} {extracted}", source)
    commands = {"corefs": f"{TOOL} grep {options} '{pattern}' {source} 2>/dev/null",
                "`rg -uu`": f"rg -uu '{pattern}' </dev/null"}
    outputs = {b"".join(sorted(timed(line, extracted)[1].splitlines()))
               for line in commands.values()}
    if len(outputs) != 1 or outputs == {b""}:
        raise RuntimeError(f"the lines found in {what} differ, or there are none")
    warm(source)
    warm(extracted)
    times = medians(2 * setting.runs - 1, {
        name: partial(seconds_of, line, extracted) for name, line in commands.items()})
    files = [path.stat().st_size for path in extracted.rglob("*") if path.is_file()]
    shutil.rmtree(source)
    shutil.rmtree(extracted)
    own = times.pop("corefs")
    return Figure(f"{what}: {len(files):,} files, {sum(files) / 1e6:.0f} MB", f"{own:.3f} s",
                  ", ".join(against(peer, seconds, own) for peer, seconds in times.items()))


def seconds_of(command: str, folder: Path) -> float:
    return timed(command, folder)[0]


def copy_real_packs(romfs: Path, copies: int) -> None:
    (romfs / "Pack/Actor").mkdir(parents=True)
    shutil.copyfile(REAL_PACKS / "ZsDic.pack.zs", romfs / "Pack/ZsDic.pack.zs")
    for pack in (REAL_PACKS / "Actor").iterdir():
        for number in range(copies):
            shutil.copyfile(pack, romfs / f"Pack/Actor/{number}{pack.name}")


def run(setting: Setting) -> Iterator[Figure]:
    share = 20 if setting.quick else 1
    generate.write_data(setting.scratch / "data")
    if REAL_PACKS.is_dir():
        yield compare(setting, "real actor packs, repeated", "MaxLife",
                      lambda source: copy_real_packs(source, 60 // share))
    yield compare(setting, "generated actor packs", "Needle",
                  lambda source: nintendo.write_romfs(source, 2000 // share, nintendo.FOLDERS))
    yield compare(setting, "small Decima cores", "thing_123",
                  lambda source: generate.Generator().write_small_cores(source, 10_000 // share))
    yield compare(setting, "large BYML files", "Thing_1234.gyml",
                  lambda source: write_documents(source, 40 // share))
    yield compare(setting, "a HITMAN package", "key card",
                  lambda source: write_package(source, 40_000 // share))
