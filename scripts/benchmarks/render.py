"""Decoding real Horizon and Death Stranding objects into JSON. It needs the corpus."""

import gzip
import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from support import CORPUS

from .harness import BUILD, Figure, Setting

HORIZON = Path(CORPUS) / "decima-horizon"


def measure(runs: int, game: str, source: Path, groups: list[str],
            drops: bool = False) -> list[float]:
    command: list[str | Path] = [
        BUILD / "render-bench",
        f"data={HORIZON}/types/{game}_types.json.gz",
        source,
        *groups,
    ]
    environment = {"RENDER_DROPS": "1"} if drops else {}
    rows = [subprocess.check_output(command, env=environment).split() for _ in range(runs)]
    return [median(map(float, column)) for column in zip(*rows)]


def groups_of(type: str) -> list[str]:
    files = json.loads((HORIZON / "expected.json").read_text())["files"]
    return [
        f"{path}/groups/{type}" for path, facts in files.items() if type in facts["type_counts"]
    ]


def run(setting: Setting) -> Iterator[Figure]:
    if not HORIZON.is_dir():
        yield Figure("skipped: there is no corpus of real files", "", "")
        return
    runs = 3 * setting.runs
    _, objects, _, own, peer = measure(runs, "hzd", HORIZON, groups_of("SentenceResource"))
    yield Figure(
        "a SentenceResource",
        f"{own / objects * 1e6:.2f} µs",
        f"cJSON_Print alone {peer / objects * 1e6:.2f} µs ({peer / own:.2f}x)",
    )
    text = "LocalizedTextResource"
    cases = ("hzd", text, False), ("hzd", text, True), ("dsdc", "FontResource", False)
    for game, type, drops in cases:
        entering, _, size, own, peer = measure(runs, game, HORIZON, groups_of(type), drops)
        yield Figure(
            f"JSON of every {type}" + ", not kept in the cache" * drops,
            f"{size / own / 1e6:.0f} MB/s",
            f"cJSON_Print alone {size / peer / 1e6:.0f} MB/s ({peer / own:.2f}x)",
        )
    start = time.perf_counter()
    json.loads(gzip.decompress((HORIZON / "types/dsdc_types.json.gz").read_bytes()))
    peer = time.perf_counter() - start
    yield Figure(
        "the largest type database, from first need",
        f"{entering:.3f} s",
        f"Python's gunzip and parse alone {peer:.3f} s ({peer / entering:.2f}x)",
    )
