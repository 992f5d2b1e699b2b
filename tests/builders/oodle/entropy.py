"""The payloads of Huffman and tANS arrays."""

import heapq
import itertools
from collections import Counter

from .bits import field, golomb, high_first, lg, low_first, truncated, two_ended, unary, zigzag


def stretches_of(symbols):
    """(is a run, length) for the values 0 to 255."""
    groups = itertools.groupby(value in symbols for value in range(256))
    return [(is_run, len(list(group))) for is_run, group in groups]


def symbol_set(symbols, prefixes):
    """The counts and prefixes, and the low bits of the stretches."""
    stretches = stretches_of(symbols)
    stretches = stretches[: -1 if stretches[-1][0] else -2]
    count = len(symbols)
    head = field(count - 1, 8)
    if count < 256:
        head += truncated(len(stretches), 2 * min(count, 257 - count))
    head += "".join(map(unary, prefixes))
    low = ""
    for is_run, length in stretches:
        value = length + (not is_run)
        head += unary(lg(value) - (not is_run))
        low += format(value, "b")[1:]
    return head, low


def code_lengths(data):
    counts = Counter(data)
    while True:
        lengths = dict.fromkeys(sorted(counts), 0)
        heap = sorted((count, [symbol]) for symbol, count in counts.items())
        while len(heap) > 1:
            (a, first), (b, second) = heapq.heappop(heap), heapq.heappop(heap)
            for symbol in first + second:
                lengths[symbol] += 1
            heapq.heappush(heap, (a + b, first + second))
        if max(lengths.values()) <= 11:
            return lengths
        counts = {symbol: count // 2 + 1 for symbol, count in counts.items()}


def list_table(lengths, order):
    pairs = (field(symbol, 8) + field(length - 1, 4) for symbol, length in lengths.items())
    return "00" + field(len(lengths), 8) + field(4, 3) + "".join(pairs)


def older_table(lengths, order):
    bits, average, left = "01" + field(order, 2) + str(int(0 in lengths)), 32, [*lengths.values()]
    for is_run, count in stretches_of(lengths):
        bits += golomb(count - 1, 1)
        for _ in range(count if is_run else 0):
            length = left.pop(0)
            value = zigzag(length - (average + 2) // 4)
            bits += unary(value >> order) + field(value % (1 << order), order)
            average = (3 * average + 2) // 4 + length
    return bits


def newer_table(lengths, order):
    values, average = [], 30
    for length in lengths.values():
        change = length - average // 4 - 1
        values.append(zigzag(change))
        average += change
    head, stretches = symbol_set(lengths, [value >> order for value in values])
    low = "".join(field(value % (1 << order), order) for value in values)
    return "10" + field(order, 2) + head + low + stretches


def huffman(data, table=older_table, groups=1, order=1):
    lengths = code_lengths(data)
    if len(lengths) == 1:
        return high_first("00" + field(1, 8) + field(data[0], 8))
    words, start = {}, 0
    for symbol in sorted(lengths, key=lambda symbol: (lengths[symbol], symbol)):
        words[symbol] = field(start, 11)[: lengths[symbol]]
        start += 2048 >> lengths[symbol]

    def group(part):
        first, backward, third = ([words[byte] for byte in part[i::3]] for i in range(3))
        head = low_first("".join(first))
        return len(head).to_bytes(2, "little") + head + two_ended(third, backward, low_first)

    if table is list_table and len(lengths) == 256:
        table = older_table
    payload = high_first(table(lengths, order))
    if groups == 1:
        return payload + group(data)
    half = (len(data) + 1) // 2
    first = group(data[:half])
    return payload + len(first).to_bytes(3, "little") + first + group(data[half:])


def weights_of(data, size):
    counts = Counter(data)
    spare = size - len(counts)
    weights = {symbol: 1 + counts[symbol] * spare // len(data) for symbol in sorted(counts)}
    weights[max(counts, key=counts.get)] += size - sum(weights.values())
    return weights


def dense_weights(weights, order=2):
    values, average = [], 6
    for weight in weights.values():
        expected, value = average // 4, weight - 1
        values.append((zigzag(value - expected) if value <= 2 * expected else value) + (1 << order))
        average += min(value, 2 * expected) - expected
    head, stretches = symbol_set(weights, [lg(value) - order for value in values])
    return "1" + field(order, 3) + head + stretches + "".join(f"{v:b}"[1:] for v in values)


def listed_weights(weights, bits):
    *others, last = sorted(weights, key=weights.get)
    table, previous = "0" + field(len(weights) - 2, 3) + field(bits, 4), 0
    for symbol in others:
        table += field(symbol, 8) + field(weights[symbol] - previous, bits)
        previous = weights[symbol]
    return table + field(last, 8)


def tans(data, bits=10):
    """None if the bytes cannot be coded so."""
    size, coded = 1 << bits, data[:-5]
    if len(set(coded)) < 2:
        return None
    weights = weights_of(coded, size)
    dealt = [symbol for symbol, weight in weights.items() if weight > 1 for _ in range(weight)]
    symbols = [symbol for lane in range(4) for symbol in dealt[lane::4]]
    symbols += [symbol for symbol, weight in weights.items() if weight == 1]
    states_of = {symbol: [] for symbol in weights}
    for state, symbol in enumerate(symbols):
        states_of[symbol].append(state)

    states, fields = list(data[-5:]), ([], [])
    for i in reversed(range(len(coded))):
        weight, target, width = weights[coded[i]], states[i % 5] + size, 0
        while target >> width >= 2 * weight:
            width += 1
        fields[i // 5 % 2].append(field(target % (1 << width), width)[::-1])
        states[i % 5] = states_of[coded[i]][(target >> width) - weight]
    for i in reversed(range(5)):
        fields[i % 2].append(field(states[i], bits)[::-1])
    table = listed_weights(weights, bits) if len(weights) <= 9 else dense_weights(weights)
    forward, backward = (reversed(part) for part in fields)
    return high_first("0" + field(bits - 8, 2) + table) + two_ended(forward, backward, low_first)
