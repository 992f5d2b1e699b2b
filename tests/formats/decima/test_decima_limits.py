"""Files that declare far more than they hold. The daemon runs under a cap on its address space."""

import struct

import pytest
from builders.decima import container, cores, horizon
from builders.decima.cores import Object
from builders.decima.databases import define
from support import read_json

CAPPED = ("prlimit", f"--as={(256 + 16) * 2**20}")
MIB = 2**20
RTTIBIN = cores.rttibin("2.12", [])[:32]

pytestmark = pytest.mark.plain


def inflated(head, size):
    """`head` and then zeros, in a file of a few kilobytes to the mebibyte."""
    chunks = [container.compress(head.ljust(MIB, b"\0"))] + [container.compress(bytes(MIB))] * (
        size // MIB - 1
    )
    return container.assemble(chunks, MIB, size)


@pytest.mark.parametrize(
    "content, words",
    [
        (lambda: container.assemble([b"x"], 0, 1), "chunk size, 0,"),
        (lambda: container.assemble([b"x"], 65 * MIB, 65 * MIB), "limit of 64 MiB"),
        (lambda: container.assemble([b"x"], 1, 2**63), "chunks pass the limit"),
        (lambda: container.assemble([b"x"], 1, 2**20), "chunk sizes cannot fit"),
        (lambda: RTTIBIN + struct.pack("<I", 2**32 - 1), "type names cannot fit"),
        (lambda: RTTIBIN + struct.pack("<2I", 0, 2**32 - 1), "objects cannot fit"),
        (
            lambda: inflated(RTTIBIN + struct.pack("<2I", 0, 2**25), 1024 * MIB),
            "more objects than the limit",
        ),
        (
            lambda: inflated(RTTIBIN + struct.pack("<I", 2**25), 1024 * MIB),
            "more type names than the limit",
        ),
        (lambda: inflated(RTTIBIN + struct.pack("<2I", 1, 400 * MIB), 1024 * MIB), "limit"),
        (lambda: cores.described([])[:24] + b"\xff" * 4, "strings cannot fit"),
    ],
    ids=range(10),
)
def test_past_a_limit_there_is_an_error_file(mount, content, words):
    mounted = mount({"a.core": content()}, "cache=16m", prefix=CAPPED)
    assert words in (mounted / "a.core/ERROR.txt").read_text()
    assert mounted.stats()["chunks_decompressed"] <= 1


def test_a_view_that_would_pass_its_limit_says_so(mount):
    database = define({"Thing": "Items:Array<Item>", "Item": "N" * 200 + ":bool"})
    content = cores.rttibin("2.12", [Object("Thing", struct.pack("<I", MIB) + bytes(MIB))])
    mounted = mount(
        {"a.core": content}, "cache=16m", data={"t.json": database.text()}, prefix=CAPPED
    )
    assert "limit of 128 MiB" in read_json(mounted / "a.core/groups/Thing/000000.json")["error"]


def test_links_are_followed_into_any_amount_of_tables(mount):
    """Each voice's core has a table of 23 MiB."""
    filler = cores.frames([(1, bytes(16))]) * 600_000
    speakers = [f"speaker{number}" for number in range(5)]
    lines = [(f"line of {name}", name, {"English": "Hi"}) for name in speakers]
    files = {"scene.core": horizon.scene("scene", lines)} | {
        f"voices/{name}.core": horizon.voice(name, {"English": name.upper()}) + filler
        for name in speakers
    }
    mounted = mount(files, data={"types.json": horizon.TYPES.text()})
    script = (mounted / "scene.core/dialogue/English.tsv").read_text()
    assert [name for name in speakers if name.upper() in script] == speakers
