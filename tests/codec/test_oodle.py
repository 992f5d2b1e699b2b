"""The Oodle decoder by itself. `unoodle` runs both of its paths, and fails if they disagree."""

import functools
import hashlib
import json
import random
import subprocess

import pytest
from builders.oodle import arrays, codecs, entropy, streams
from builders.oodle.bits import field, high_first
from builders.oodle.streams import BLOCK, SEGMENT, block, mixture, segment
from fuzz.oodle_seeds import case
from support import BUILD, SANITIZED

SAMPLES = streams.samples()
TEXT = b"Horizon Zero" + b" Dawn, Horizon Hero" * 16 + b"!" * 8
SEED = "486f72697a6f6e20"
LITERALS = "5a65726f204461776e2c2048" + "21" * 8

# Worked out from the description, apart from the encoder in builders/.
WORKED_STREAMS = {
    "kraken": f"8c06 000030 88002e {SEED} 000014 {LITERALS} 8002db3d 0000010b 800208ff 0a0040",
    "delta": f"8c06 000032 800030 {SEED} 000014 12f60006a6d5f35714c7aeee01ddc0aab3f501d9"
    "8002db3d 83 800104 800103 800208ff a040",
    "mermaid": f"8c0a 000030 88002e {SEED} 8014 {LITERALS} 800487448101 020013001300 000000 c5",
    "leviathan": f"8c0c 000030 88002e {SEED} 0000010b 800208ff 8014 {LITERALS} 000002fe0f 0b0040",
    "lzb16": f"8c02 0021 4f04 {SEED} 5a65726f204461776e2c20 1300 f1487f13008e f12191 0121",
}
HUFFMAN_TEXT, TANS_TEXT = b"abacabad" * 4, b"aaabaaacaabaaaabaaabaaaabaaaaaab"
WORKED_ARRAYS = [
    (2, "011308c4b1cc90 0300 269701 32b9000e4cb9", HUFFMAN_TEXT),
    (2, "50312818db0270 0300 269701 32b9000e4cb9", HUFFMAN_TEXT),
    (2, "903204541f88 0300 269701 32b9000e4cb9", HUFFMAN_TEXT),
    (4, "903204541f88 070000 020026073200b9 020026073200b9", HUFFMAN_TEXT),
    (1, "02cc60b17cc2 0f4fa7b305728832c4", TANS_TEXT),
    (1, "16048460c51c66 0f4fa7b305728832c4", TANS_TEXT),
    (3, "00 41427843 0109 011b 01 5d", b"AB" + bytes(5) + b"C" + b"x" * 300),
    (5, "82 b07c0161 800378797a 0280 800441123100 4a80", b"a" * 20 + b"xyz" + b"a" * 13),
]


@pytest.fixture
def unoodle(tmp_path):
    def run(stream, size, *arguments):
        (tmp_path / "case").write_bytes(case(stream, size))
        command = [BUILD / "unoodle", tmp_path / "case", *arguments]
        return subprocess.run(command, capture_output=True, timeout=120)

    return run


@pytest.fixture
def decode(unoodle):
    def run(stream, size):
        done = unoodle(stream, size)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    return run


def array_stream(kind, payload, size):
    return block(arrays.header(kind, size, len(payload), long=True) + payload)


@pytest.mark.parametrize("name", WORKED_STREAMS)
def test_worked_streams(decode, name):
    assert decode(bytes.fromhex(WORKED_STREAMS[name]) + b"ignored", len(TEXT)) == TEXT


@pytest.mark.parametrize("kind, payload, plain", WORKED_ARRAYS)
def test_worked_arrays(decode, kind, payload, plain):
    assert decode(array_stream(kind, bytes.fromhex(payload), len(plain)), len(plain)) == plain


@pytest.mark.parametrize("name", SAMPLES)
def test_every_feature(decode, name):
    stream, plain = SAMPLES[name]
    assert len(stream) < len(plain)
    assert decode(stream, len(plain)) == plain


@functools.cache
def two_blocks():
    return mixture(BLOCK + 70001)


@pytest.mark.parametrize(
    "name",
    ["kraken-huffman-older-6", "kraken-huffman-newer-6", "kraken-tans-11", "kraken-multi-packed",
     "mermaid-0", "mermaid-1", "leviathan-2", "leviathan-3", "leviathan-4"],
)
def test_segments_and_blocks_draw_on_earlier_ones(decode, name):
    plain = two_blocks()
    stream = streams.styles()[name](plain)
    assert len(stream) < len(plain) * 0.7
    assert decode(stream, len(plain)) == plain


@pytest.mark.parametrize("name", ["huffman-list", "huffman-newer-6", "tans-8"])
def test_arrays_that_end_anywhere_in_a_round(decode, name):
    noise = random.Random(1)
    for size in range(200, 231):
        plain = bytes(noise.choices(b"aaaabbcd", k=size))
        assert decode(streams.encode_array(plain, arrays.CODERS[name]), size) == plain


@pytest.mark.parametrize("mode", [0, 1])
def test_matches_that_overlap_at_every_short_distance(decode, mode):
    noise = random.Random(2)
    plain = b"".join(
        (noise.randbytes(distance) * 400)[: distance + length] + noise.randbytes(length % 23)
        for distance in range(1, 70)
        for length in (5, 16, 17, 64, 65, 333)
    )
    for stream in (
        streams.encode(plain, mode=mode, scale=1),
        streams.encode(plain, codecs.mermaid, mode),
        streams.encode(plain, codecs.leviathan, mode),
    ):
        assert decode(stream, len(plain)) == plain


def test_blocks_that_are_not_compressed(decode):
    noise = random.Random(3).randbytes(SEGMENT)
    assert decode(bytes.fromhex("8c0607ffff41 cc63") + b"end", BLOCK + 3) == b"A" * BLOCK + b"end"
    assert decode(block(b"as it is"), 8) == b"as it is"
    assert decode(bytes.fromhex("8c86 000002 c0ffee") + b"sum", 3) == b"sum"
    assert decode(bytes.fromhex("8c02 7fff 42"), 9) == b"B" * 9
    assert decode(bytes.fromhex("8c02 bfff") + b"plain", 5) == b"plain"
    assert decode(streams.encode(noise + bytes(999)), SEGMENT + 999) == noise + bytes(999)


def test_a_restart_brings_a_new_seed_and_origin(decode, unoodle):
    first, second = bytes.fromhex("8c0607ffff41"), bytes.fromhex(WORKED_STREAMS["kraken"])
    assert decode(first + second, BLOCK + len(TEXT)) == b"A" * BLOCK + TEXT
    too_far = second.replace(bytes.fromhex("0000010b"), bytes.fromhex("0000010c"))
    assert b"outside the output" in unoodle(first + too_far, BLOCK + len(TEXT)).stderr


def nested(depth, size):
    array = arrays.run_lengths()(b"x" * size, long=True)
    for _ in range(depth - 1):
        payload = b"\x02" + array + arrays.raw(b"")
        array = arrays.header(arrays.SPLIT, size, len(payload), long=True) + payload
    return block(array)


def kraken_with(old, new):
    return bytes.fromhex(WORKED_STREAMS["kraken"].replace(old, new))


def incomplete_code():
    table = high_first(entropy.list_table({97: 1, 98: 2}, 0))
    return array_stream(arrays.HUFFMAN_3, table + bytes(8), len(TEXT))


def wrong_weights():
    table = high_first("0" + field(0, 2) + entropy.dense_weights({97: 200, 98: 57}))
    return array_stream(arrays.TANS, table + bytes(9), len(TEXT))


@pytest.mark.parametrize(
    "stream, message",
    [
        (b"\x8c\x0b" + bytes(9), "offset 0: Oodle codec 11 is not supported; please report"),
        (b"\x8c\x05" + bytes(9), "Oodle codec 5 is not supported"),
        (b"PK" + bytes(9), "it is not an Oodle stream: a block starts with 50 4b"),
        (b"\x8c\x06\x0b\xff\xff", "Kraken: a block is of the unknown kind 2"),
        (block(bytes(400)), "a block is larger than its output"),
        (kraken_with("88002e", "90002e"), "offset 5: Kraken: a segment has the unknown mode 2"),
        (block(segment(b"short", 1)), "the first segment is too short"),
        (kraken_with("000014", "800014"), "PlayStation 5"),
        (kraken_with("8002db3d", "8092db3d"), "the data ends early"),
        (kraken_with("0000010b", "0000010c"), "a match starts outside the output"),
        (kraken_with("db3d", "dbfd"), "a match starts outside the output"),
        (kraken_with("db3d", "db3f"), "a command runs past the end"),
        (kraken_with("db3d", "db39"), "do not use up their lists"),
        (kraken_with("0a0040", "0a0060"), "the extra bits do not fit"),
        (block(arrays.raw(b"few", long=True)), "an array does not fill its segment"),
        (array_stream(arrays.RUN_LENGTHS, b"x", 325), "an array has 325 bytes, where 324 fit"),
        (array_stream(6, b"x", 324), "an array has the unknown type 6"),
        (array_stream(arrays.RUN_LENGTHS, b"\0\x3f", 324), "do not add up"),
        (incomplete_code(), "a Huffman table is invalid"),
        (wrong_weights(), "a tANS table is invalid"),
        (nested(7, 324), "nested past the limit of 6"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "",
)
def test_errors_name_their_cause(unoodle, stream, message):
    done = unoodle(stream, len(TEXT))
    assert done.returncode == 1 and message in done.stderr.decode()


def test_limits(decode, unoodle):
    assert decode(nested(6, 99), 99) == b"x" * 99
    assert b"over 16384 bytes" in unoodle(b"\x8c\x02\x7f\xffA", 16385).stderr


@pytest.mark.parametrize("name", [name for name in SAMPLES if not name.endswith("-one")])
def test_cut_streams_are_refused_and_changed_ones_do_no_harm(unoodle, name):
    stream, plain = SAMPLES[name]
    done = unoodle(stream, len(plain), "3" if SANITIZED else "1")
    assert done.returncode == 0, done.stderr.decode()
    count, refused_cuts, refused_changes = map(int, done.stdout.split())
    assert refused_cuts == count >= len(stream) // 3 and refused_changes > 0


def test_real_streams(decode, corpus):
    expected = json.loads((corpus / "oodle/expected.json").read_text())["streams"]
    assert len(expected) > 90
    for name, facts in expected.items():
        plain = decode((corpus / "oodle/files" / name).read_bytes(), facts["size"])
        assert hashlib.sha256(plain).hexdigest() == facts["sha256"], name
