"""What the benchmarks share: fresh mounts, interleaved timing, and the rows of the report."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parents[2] / "build"


@dataclass(frozen=True)
class Setting:
    scratch: Path  # an empty folder of this benchmark's own
    quick: bool  # a tenth of the data or less, to check that it runs

    @property
    def runs(self) -> int:
        return 1 if self.quick else 5


@dataclass(frozen=True)
class Figure:
    what: str
    measured: str
    peer: str  # the same run's yardstick, and the ratio to it


@dataclass(frozen=True)
class Mounted:
    path: Path
    pid: int

    def stats(self) -> Any:
        return json.loads((self.path / ".corefs/stats.json").read_text())

    def memory(self, key: str = "VmRSS") -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split(key + ":")[1].split()[0]) * 1024


@contextmanager
def serving(command: list[str | Path], point: Path, log: int | None = None) -> Iterator[Mounted]:
    """Runs a FUSE program that stays in the foreground, for as long as the block lasts."""
    point.mkdir(exist_ok=True)
    with subprocess.Popen([*command, point], stderr=log) as process:
        try:
            while not point.is_mount():
                if process.poll() is not None:
                    raise RuntimeError(f"{command[0]} did not mount")
                time.sleep(0.001)
            yield Mounted(point, process.pid)
        finally:
            if process.poll() is None:
                subprocess.run(["fusermount3", "-uz", point], check=False)


@contextmanager
def corefs(source: Path, point: Path, *options: str, log: int | None = None) -> Iterator[Mounted]:
    flags = [word for option in options for word in ("-o", option)]
    with serving([BUILD / "corefs", "-f", *flags, source], point, log) as mounted:
        yield mounted


def timed(command: str, folder: Path) -> tuple[float, bytes]:
    """The seconds that a shell command takes in a folder, and its output. It may exit with 1."""
    start = time.perf_counter()
    done = subprocess.run(command, shell=True, cwd=folder, stdout=subprocess.PIPE, check=False)
    seconds = time.perf_counter() - start
    if done.returncode not in (0, 1):
        raise RuntimeError(f"{command} failed in {folder}")
    return seconds, done.stdout


def against(peer: str, peer_seconds: float, own_seconds: float) -> str:
    """A peer's time, and how many times as fast corefs is."""
    return f"{peer} {peer_seconds:.3g} s ({peer_seconds / own_seconds:.2f}x)"


def warm(path: Path) -> None:
    """Brings a file or folder into the page cache, so that no figure is the disk's."""
    timed(f"find '{path}' -type f -exec cat {{}} + >/dev/null", path.parent)


def medians(runs: int, contenders: Mapping[str, Callable[[], float]]) -> dict[str, float]:
    """Runs them in turn, so that a slow spell of the machine hits all alike."""
    rounds = [{name: measure() for name, measure in contenders.items()} for _ in range(runs)]
    return {name: statistics.median(row[name] for row in rounds) for name in contenders}
