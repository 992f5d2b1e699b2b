"""Whole streams, and samples that between them use every feature."""

import random

from . import arrays, codecs

BLOCK, SEGMENT = 1 << 18, 1 << 17
NUMBERS = {codecs.kraken: 6, codecs.mermaid: 10, codecs.leviathan: 12}


def block(quantum, number=6, restart=True):
    return bytes([restart << 7 | 0x0C, number]) + (len(quantum) - 1).to_bytes(3, "big") + quantum


def segment(body, mode):
    return (1 << 23 | mode << 19 | len(body)).to_bytes(3, "big") + body


def encode(data, codec=codecs.kraken, mode=1, **style):
    """What does not get smaller is stored. Later blocks depend on earlier ones."""
    out = b""
    for first in range(0, len(data), BLOCK):
        plain, quantum = data[first : first + BLOCK], b""
        for start in range(first, first + len(plain), SEGMENT):
            end = min(start + SEGMENT, len(data))
            body = data[start:end]
            if len(body) > codecs.SEED:
                body = data[start : codecs.SEED] + codec(data, start, end, mode, **style)
            is_smaller = len(body) < end - start
            quantum += segment(body, mode) if is_smaller else segment(data[start:end], 0)
        if len(quantum) < len(plain):
            out += block(quantum, NUMBERS[codec], first == 0)
        else:
            out += bytes([(first == 0) << 7 | 0x4C, NUMBERS[codec]]) + plain
    return out


def encode_array(data, code):
    """One segment with no matches."""
    return block(code(data, long=True))


def encode_lzb16(data):
    quantum = codecs.lzb16(data)
    return b"\x8c\x02" + (len(quantum) - 1).to_bytes(2, "big") + quantum


def mixture(size, seed=0):
    """Words, records, runs and noise, so that matches of every length and distance occur."""
    noise = random.Random(seed)
    words = [bytes(noise.choices(b"etaoinshr", k=noise.randint(2, 9))) + b" " for _ in range(99)]
    out = bytearray()
    while len(out) < size:
        length = noise.choice([3, 9, 20, 40, 100, 400])
        kind = noise.randrange(5)
        if kind == 0:
            out += b"".join(noise.choices(words, k=length // 3))
        elif kind == 1:
            out += (noise.randbytes(noise.choice([1, 1, 3, 7, 8, 12, 20, 70])) * length)[:length]
        elif kind == 2:
            out += b"".join(b"\0\0\x80?" + i.to_bytes(8, "little") for i in range(length // 9))
        elif kind == 3:
            out += bytes(int(noise.expovariate(0.1)) % 256 for _ in range(length))
        else:
            out += out[noise.randrange(len(out) + 1) :][:length]
    return bytes(out[:size])


def styles():
    """{name: a function from bytes to a stream}, for data of any size."""

    def style(codec, mode, **options):
        return lambda data: encode(data, codec, mode, **options)

    found = {
        f"kraken-{name}": style(codecs.kraken, i % 2, code=code, scale=[0, 1, 4, 128, 0][i % 5])
        for i, (name, code) in enumerate(arrays.CODERS.items())
    }
    for mode in range(2):
        found[f"mermaid-{mode}"] = style(codecs.mermaid, mode, near_arrays=mode == 0)
    for mode in range(6):
        options = {"by_position": mode in (1, 2, 5), "scale": mode % 3}
        found[f"leviathan-{mode}"] = style(codecs.leviathan, mode, **options)
    return found


def samples(size=1500):
    """{name: (stream, decoded bytes)}, each of one segment."""
    data = mixture(size, 3)
    found = {name: (make(data), data) for name, make in styles().items()}
    found["lzb16"] = encode_lzb16(data), data
    few = bytes(byte % 5 for byte in data)
    for name, code in arrays.CODERS.items():
        for alphabet, plain in ("many", data), ("few", few), ("one", b"x" * size):
            if len(code(plain, long=True)) < size:
                found[f"array-{name}-{alphabet}"] = encode_array(plain, code), plain
    return found
