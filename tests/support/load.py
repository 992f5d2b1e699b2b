"""Many readers at once, comparing every byte. Also the soak: python3 -m load SECONDS."""

import errno
import os
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from builders import samples
from support import Mount, write_files

READERS, CORES, OBJECTS = 32, 8, 150
CACHE = "cache=256k"  # a twentieth of what is read


def payloads_of(core):
    return samples.random_payloads(core, OBJECTS, 5000)


def source_files():
    return {f"{core}.core": samples.simple_core(payloads_of(core), 16384) for core in range(CORES)}


def read_at_random(mounted, expected, seed, count):
    """Returns how many files it compared. One that is replaced meanwhile may be stale."""
    draw, compared = random.Random(seed), 0
    for _ in range(count):
        core, number = draw.randrange(CORES), draw.randrange(OBJECTS)
        stem = mounted / f"{core}.core/groups/A/{number:06}"
        try:
            if draw.random() < 0.02:
                assert len(os.listdir(stem.parent)) == 2 * OBJECTS
            assert (
                b'"size": %d\n' % len(expected[core][number])
                in stem.with_suffix(".json").read_bytes()
            )
            with open(stem.with_suffix(".bin"), "rb") as file:
                assert file.read() == expected[core][number]
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            compared += 1
        except OSError as failure:
            assert failure.errno == errno.ESTALE and core == 0, failure
    return compared


def run_round(mounted, seed, count):
    """Core 0 is saved again, with the same bytes, while the readers run."""
    expected = [payloads_of(core) for core in range(CORES)]
    with ThreadPoolExecutor(READERS) as pool:
        readers = [
            pool.submit(read_at_random, mounted, expected, seed * READERS + n, count)
            for n in range(READERS)
        ]
        (mounted.source / "saved").write_bytes((mounted.source / "0.core").read_bytes())
        (mounted.source / "saved").rename(mounted.source / "0.core")
        return sum(reader.result() for reader in readers)


def soak(seconds):
    with tempfile.TemporaryDirectory() as name:
        mounted = Mount(
            write_files(Path(name) / "source", source_files()), Path(name) / "mount", [CACHE]
        )
        start, compared, readings = time.monotonic(), 0, []
        try:
            print("seconds  files compared  resident KiB  descriptors  index bytes")
            while len(readings) < 10:
                compared += run_round(mounted, compared, 50)
                if time.monotonic() - start >= seconds * (len(readings) + 1) / 10:
                    descriptors = len(os.listdir(f"/proc/{mounted.process.pid}/fd"))
                    readings.append(
                        (mounted.memory() // 1024, descriptors, mounted.stats()["index"]["bytes"])
                    )
                    print(
                        f"{time.monotonic() - start:7.0f} {compared:15}",
                        *(f"{n:12}" for n in readings[-1]),
                        flush=True,
                    )
        finally:
            mounted.close()
    early, late = (max(values) for values in zip(*readings[:5])), zip(*readings[5:])
    is_flat = all(max(values) <= 1.25 * before + 4 for before, values in zip(early, late))
    print("flat" if is_flat else "GROWING")
    return is_flat


if __name__ == "__main__":
    sys.exit(0 if soak(float(sys.argv[1])) else 1)
