"""Searching and copying one tree: from corefs, from images of it, and extracted."""

import ctypes
import hashlib
import os
import random
import shutil
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

from . import generate
from .harness import BUILD, Figure, Setting, corefs, serving, timed, warm

PEERS = ("extracted", "squashfs", "erofs", "squashfuse_ll")
MAX_SQUASHFUSE_SECONDS = 5  # of one workload, after which it gets no further run

# Gives the tree, freshly mounted, with what lies behind the named part of it in the page cache.
Contender = Callable[[str], AbstractContextManager[Path]]
# Gives the seconds that it took in a tree, and something that must be equal for every contender.
Measure = Callable[[Path], tuple[float, bytes]]


@dataclass(frozen=True)
class Workload:
    name: str
    measure: Measure
    part: str = "levels"
    peers: tuple[str, ...] = PEERS
    runs: int = 3
    has_second_pass: bool = False
    unit: Callable[[float], str] = lambda seconds: f"{seconds:.2f} s"


def command(line: str, folder: str = "levels") -> Measure:
    def measure(tree: Path) -> tuple[float, bytes]:
        seconds, output = timed(line, tree / folder)
        return seconds, b"\n".join(sorted(output.splitlines()))

    return measure


def list_long(tree: Path) -> tuple[float, bytes]:
    seconds, output = timed("ls -lR", tree / "levels")
    files = (line.split() for line in output.splitlines() if line.startswith(b"-"))
    return seconds, b"\n".join(sorted(words[4] + words[-1] for words in files))


def compare_with(extracted: Path, tree: Path) -> tuple[float, bytes]:
    warm(extracted)
    return timed(f"diff -r . '{extracted}' && echo same", tree / "levels")


def copy(tree: Path) -> tuple[float, bytes]:
    with tempfile.TemporaryDirectory(dir="/dev/shm") as target:
        seconds, _ = timed(f"cp -r --no-preserve=mode . {target}", tree / "levels")
        return seconds, timed("tar --sort=name --mtime=@0 -cf - . | cksum", Path(target))[1]


def large_file(tree: Path) -> Path:
    return next(tree.glob("large.core/groups/*/*.bin"))


def read_in_order(tree: Path) -> tuple[float, bytes]:
    block, firsts = bytearray(128 * 1024), bytearray()
    with open(large_file(tree), "rb", buffering=0) as file:
        start = time.perf_counter()
        while file.readinto(block):
            firsts += block[:8]
        return time.perf_counter() - start, bytes(firsts)


def read_at_random(tree: Path) -> tuple[float, bytes]:
    draw = random.Random(1)
    pages = large_file(tree).stat().st_size // 4096
    offsets = [4096 * draw.randrange(pages) for _ in range(pages // 10)]
    with open(large_file(tree), "rb", buffering=0) as file:
        start = time.perf_counter()
        blocks = [os.pread(file.fileno(), 4096, offset) for offset in offsets]
        return (time.perf_counter() - start) / len(offsets), b"".join(blocks)


def plain_lz4_seconds(core: Path) -> float:
    """One thread of LZ4_decompress_safe, from chunks in memory into one buffer."""
    decompress = ctypes.CDLL("liblz4.so.1").LZ4_decompress_safe
    stored, out = bytearray(core.read_bytes()), ctypes.create_string_buffer(generate.CHUNK_SIZE)
    first = ctypes.c_char.from_buffer(stored)
    count = -(-struct.unpack_from("<Q", stored, 8)[0] // generate.CHUNK_SIZE)
    offset, start = 32 + 4 * count, time.perf_counter()
    for size in struct.unpack_from(f"<{count}I", stored, 32):
        if decompress(ctypes.byref(first, offset), out, size, len(out)) <= 0:
            raise RuntimeError("a chunk does not decompress")
        offset += size
    return time.perf_counter() - start


@contextmanager
def kernel_mount(kind: str, image: Path, point: Path) -> Iterator[Path]:
    warm(image)
    point.mkdir(exist_ok=True)
    subprocess.run(["mount", "-t", kind, "-o", "loop,ro", image, point], check=True)
    try:
        yield point
    finally:
        subprocess.run(["umount", point], check=True)


@contextmanager
def memory_fs(tree: Path, point: Path, part: str, is_pinned: bool = True) -> Iterator[Path]:
    """The no-work baseline. Small requests are fastest with it and its caller on one core."""
    cores = os.sched_getaffinity(0)
    with tempfile.TemporaryDirectory(dir=tree.parent) as root:
        Path(root, part).symlink_to(tree / part)
        os.sched_setaffinity(0, {min(cores)} if is_pinned else cores)
        flags = ["--names"] if part == "names" else []
        try:
            with serving([BUILD / "memory-fs", *flags, root], point):
                device = point.stat().st_dev
                setting = Path(f"/sys/class/bdi/{os.major(device)}:{os.minor(device)}")
                if os.geteuid() == 0:  # as corefs does
                    (setting / "read_ahead_kb").write_text("1024")
                yield point
        finally:
            os.sched_setaffinity(0, cores)


def can_mount(kind: str) -> bool:
    return os.geteuid() == 0 and kind in Path("/proc/filesystems").read_text().split()


def prepare(scratch: Path, source: Path, data: str) -> dict[str, Contender]:
    """Copies the mounted tree out, and packs that copy."""
    point, tree, squashed, erofs = (scratch / name for name in ("point", "tree", "sqfs", "erofs"))

    @contextmanager
    def with_corefs(part: str) -> Iterator[Path]:
        warm(source / part)
        with corefs(source, point, data) as mounted:
            yield mounted.path

    @contextmanager
    def with_squashfuse(_: str) -> Iterator[Path]:
        warm(squashed)
        with serving(["squashfuse_ll", "-f", squashed], point) as mounted:
            yield mounted.path

    @contextmanager
    def extracted(part: str) -> Iterator[Path]:
        warm(tree / part)
        yield tree

    timed(f"{BUILD}/corefs-tool extract -o {data} {source} {tree}", scratch)
    timed(f"mksquashfs {tree} {squashed} -comp lz4 -b 256K -no-duplicates -quiet", scratch)
    contenders: dict[str, Contender] = {
        "corefs": with_corefs,
        "extracted": extracted,
        "squashfuse_ll": with_squashfuse,
        "memory-fs": partial(memory_fs, tree, point),
        "memory-fs on both cores": partial(memory_fs, tree, point, is_pinned=False),
    }
    if can_mount("squashfs"):
        contenders["squashfs"] = lambda _: kernel_mount("squashfs", squashed, point)
    if can_mount("erofs") and shutil.which("mkfs.erofs"):
        timed(f"mkfs.erofs --quiet -zlz4 -C262144 {erofs} {tree}", scratch)
        contenders["erofs"] = lambda _: kernel_mount("erofs", erofs, point)
    os.sync()
    return contenders


def figure(name: str, unit: Callable[[float], str], runs: dict[str, list[float]]) -> Figure:
    seconds = {contender: median(times) for contender, times in runs.items()}
    own = seconds.pop("corefs")
    peers = (f"{peer} {unit(time)} ({time / own:.2f}x)" for peer, time in seconds.items())
    return Figure(name, unit(own), ", ".join(peers))


def compare(workload: Workload, contenders: dict[str, Contender], runs: int) -> Iterator[Figure]:
    names = [name for name in ("corefs", *workload.peers) if name in contenders]
    first: dict[str, list[float]] = {name: [] for name in names}
    second: dict[str, list[float]] = {"corefs": [], "extracted": []}
    outputs = set()
    for _ in range(runs):
        for name in names:
            if name == "squashfuse_ll" and sum(first[name]) > MAX_SQUASHFUSE_SECONDS:
                continue
            with contenders[name](workload.part) as tree:
                for times in [first, second] if workload.has_second_pass else [first]:
                    if name in times:
                        seconds, output = workload.measure(tree)
                        times[name].append(seconds)
                        outputs.add(hashlib.sha256(output).digest())
    if len(outputs) != 1:
        raise RuntimeError(f"the outputs of {workload.name} differ")
    yield figure(workload.name, workload.unit, first)
    if workload.has_second_pass:
        yield figure(f"{workload.name}, second pass", workload.unit, second)


def run(setting: Setting) -> Iterator[Figure]:
    share = 20 if setting.quick else 1
    source, large_size = setting.scratch / "source", 832 * generate.MIB // share
    generator = generate.Generator()
    generator.write_cores(source / "levels", 4, 5000 // share)
    generator.write_cores(source / "names", 20, 5000 // share, spread=0)
    generator.write_small_cores(source / "small", 5000 // share)
    (source / "large.core").write_bytes(generator.core([large_size]))
    contenders = prepare(setting.scratch, source, generate.write_data(setting.scratch / "data"))

    def rate(seconds: float) -> str:
        return f"{large_size / generate.MIB / seconds:.0f} MiB/s"

    def microseconds(seconds: float) -> str:
        return f"{seconds * 1e6:.0f} µs"

    with_baseline = (*PEERS, "memory-fs")
    grep = "grep -rl thing_1234"
    for workload in (
        Workload("`grep -r`", command(grep), has_second_pass=True),
        Workload("`ls -lR`", list_long, has_second_pass=True),
        Workload("`rg`", command("rg -uuu -l thing_1234 ."), has_second_pass=True),
        # diff sees at once that the extracted files are themselves.
        Workload("`diff -r`", partial(compare_with, setting.scratch / "tree/levels"),
                 peers=PEERS[1:]),
        Workload("`cp -r`", copy),
        Workload("`find`", command("find", "names"), "names", with_baseline, runs=5),
        Workload("`grep -r`, small cores", command(grep, "small"), "small", with_baseline),
        Workload("random 4 KiB read", read_at_random, "large.core", with_baseline,
                 unit=microseconds),
    ):
        yield from compare(workload, contenders, min(workload.runs, setting.runs))

    sequential = Workload("sequential read", read_in_order, "large.core",
                          (*PEERS, "memory-fs on both cores"), unit=rate)
    [in_order] = compare(sequential, contenders, setting.runs)
    plain = median(plain_lz4_seconds(source / "large.core") for _ in range(setting.runs))
    ratio = large_size / (source / "large.core").stat().st_size
    yield Figure(
        f"{in_order.what} (LZ4 ratio {ratio:.1f})",
        in_order.measured,
        f"{in_order.peer}; plain LZ4 {rate(plain)}",
    )
