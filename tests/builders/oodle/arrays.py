"""Arrays. A coder is a function from bytes to an array; it falls back on a raw one if it must."""

import re

from . import entropy
from .bits import field, lg, two_ended

TANS, HUFFMAN_3, RUN_LENGTHS, HUFFMAN_6, SPLIT = range(1, 6)


def raw(data, long=False):
    if len(data) < 4096 and not long:
        return (0x8000 | len(data)).to_bytes(2, "big") + data
    return len(data).to_bytes(3, "big") + data


def header(kind, size, payload_size, long=False):
    saved = size - payload_size - 1
    if payload_size < 1024 and saved < 1024 and not long:
        return ((8 | kind) << 20 | saved << 10 | payload_size).to_bytes(3, "big")
    return (kind << 36 | size - 1 << 18 | payload_size).to_bytes(5, "big")


def coder(kind, make_payload):
    def code(data, long=False):
        payload = make_payload(data) if data else None
        if payload is None or len(payload) >= len(data):
            return raw(data, long)
        return header(kind, len(data), len(payload), long) + payload

    return code


def huffman(table=entropy.older_table, groups=2, order=1):
    kind = HUFFMAN_3 if groups == 1 else HUFFMAN_6
    return coder(kind, lambda data: entropy.huffman(data, table, groups, order))


def tans(bits=10):
    return coder(TANS, lambda data: entropy.tans(data, bits))


def run_script(data):
    front, commands, fill = b"", [], 0
    for literals, byte, repeats in re.findall(rb"(?s)(.*?)(?:(.)(\2{2,})|\Z)", data):
        count, length = len(literals), len(byte + repeats)
        if byte and byte[0] != fill:
            front, fill = front + byte, byte[0]
            commands.append(b"\x01")
        front += literals
        while count >= 64:
            steps = min(count // 64, 0x700)
            commands.append((0x1FF + steps).to_bytes(2, "little"))
            count -= 64 * steps
        steps, length = divmod(length, 128)
        if count < 16 and 3 <= length < 16:
            commands.append(bytes([length << 4 | 15 - count]))
        else:
            commands.append((0x1000 + 64 * length + count).to_bytes(2, "little"))
        if steps:
            commands.append((0x8FF + steps).to_bytes(2, "little"))
    return front + b"".join(reversed(commands))


def run_lengths(inner=None):
    """With `inner`, all but the end of the script is an array."""

    def payload(data):
        if len(set(data)) == 1:
            return data[:1]
        script = run_script(data)
        coded = inner(script[:-3]) if inner else b"\0"
        return coded + script[-3:] if coded[0] else b"\0" + script

    return coder(RUN_LENGTHS, payload)


def concatenation(*coders):
    def payload(data):
        step = len(data) // len(coders) + 1
        parts = (code(data[i * step : (i + 1) * step]) for i, code in enumerate(coders))
        return bytes([len(coders)]) + b"".join(parts)

    return coder(SPLIT, payload)


def multi_array(outputs, inner, source_count=2, packed=True, piece_size=150):
    if source_count == 0 or not any(outputs):
        return b"\x80" + b"".join(map(inner, outputs))
    sources, plan, widths, fields = [b""] * source_count, [], [], []
    for output in outputs:
        for start in range(0, len(output), piece_size):
            piece, number = output[start : start + piece_size], len(plan) % source_count
            sources[number] += piece
            widths.append(lg(len(piece)))
            plan.append(number + 1 | (widths[-1] << 4 if packed else 0))
            fields.append(f"{len(piece):b}"[1:])
        plan.append(0x20 if packed else 0)
        fields += [field(1, 2)] * packed
    bits = two_ended(fields[::2], fields[1::2])
    out = bytes([0x80 + source_count]) + b"".join(map(inner, sources))
    out += (packed << 15 | len(bits)).to_bytes(2, "little") + inner(bytes(plan))
    return out + (b"" if packed else inner(bytes(widths))) + bits


def split(inner, **style):
    return coder(SPLIT, lambda data: multi_array([data], inner, **style))


CODERS = {
    "raw": raw,
    "huffman-list": huffman(entropy.list_table, groups=1),
    "huffman-older-3": huffman(groups=1, order=0),
    "huffman-older-6": huffman(order=3),
    "huffman-newer-3": huffman(entropy.newer_table, groups=1, order=2),
    "huffman-newer-6": huffman(entropy.newer_table, order=0),
    "tans-8": tans(8),
    "tans-11": tans(11),
    "runs": run_lengths(),
    "runs-coded": run_lengths(huffman()),
    "concatenation": concatenation(huffman(), raw, tans(9), run_lengths()),
    "multi-packed": split(huffman()),
    "multi-unpacked": split(run_lengths(tans()), source_count=3, packed=False),
}
