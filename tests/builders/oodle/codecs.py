"""The bodies of segments. Each function takes all the bytes, and the range of its segment."""

from collections import namedtuple

from . import arrays
from .bits import field, golomb, lg, two_ended

SEED = 8
HALF = 1 << 16

# Literals from `start`, and then a match. The last of a range has no match.
Step = namedtuple("Step", "start count length distance")


def parse(data, start, end, min_distance=8, max_distance=1 << 20, min_length=4):
    """Greedy, by the latest earlier place with the same four bytes."""
    seen = {data[i : i + 4]: i for i in range(max(start - 4 * HALF, 0), start)}
    steps, at = [], start
    while at + min_length <= end:
        key = data[at : at + 4]
        distance, length = at - seen.get(key, at), 0
        if distance >= min_distance or distance == 0:
            seen[key] = at
        if min_distance <= distance <= max_distance:
            while at + length < end and data[at + length] == data[at + length - distance]:
                length += 1
        if length >= min_length:
            steps.append(Step(start, at - start, length, distance))
            at = start = at + length
        else:
            at += 1
    return [*steps, Step(start, end - start, 0, 0)]


def literals_of(data, step, distance, delta):
    plain = data[step.start : step.start + step.count]
    if not delta:
        return plain
    return bytes(byte - data[i - distance] & 255 for i, byte in enumerate(plain, step.start))


def take_recent(recent, distance, new_distances):
    """The field for a distance, which moves to the front."""
    index = recent.index(distance) if distance in recent else len(recent)
    if index == len(recent):
        new_distances.append(distance)
    recent.pop(min(index, len(recent) - 1))
    recent.insert(0, distance)
    return index


def match_codes(distances, lengths, code, scale):
    """The distance arrays, the length codes and the extra bits. A scale of 0 is classic."""
    codes, fields = [], []
    for distance in distances:
        if scale:
            value = distance // scale + 8
            width = lg(value) - 3
            codes.append(width << 3 | (value >> width) - 8)
        else:
            value, low = divmod(distance + 248, 16)
            width = lg(value)
            codes.append(width - 4 << 4 | low)
        fields.append(field(value % (1 << width), width))
    head = bytes([127 + scale]) + code(bytes(codes)) if scale else code(bytes(codes), long=True)
    if scale > 1:
        head += code(bytes(distance % scale for distance in distances))
    long = [golomb(length - 258, 6) for length in lengths if length >= 258]
    bits = two_ended(fields[::2] + long[::2], [golomb(len(long), 0), *fields[1::2], *long[1::2]])
    return head, code(bytes(min(length - 3, 255) for length in lengths)), bits


def kraken(data, start, end, mode=1, code=arrays.huffman(), scale=0):
    literals, commands, distances, lengths, recent = [], [], [], [], [SEED] * 3
    for step in parse(data, max(start, SEED), end, min_distance=1 if scale else 8):
        literals.append(literals_of(data, step, recent[0], mode == 0))
        if step.length:
            lengths += [step.count] * (step.count >= 3) + [step.length - 14] * (step.length >= 17)
            index = take_recent(recent, step.distance, distances)
            commands.append(index << 6 | min(step.length - 2, 15) << 2 | min(step.count, 3))
    head = code(b"".join(literals), long=True) + code(bytes(commands))
    return head + b"".join(match_codes(distances, lengths, code, scale))


def leviathan(data, start, end, mode=1, code=arrays.huffman(), scale=1, by_position=False):
    literals = [bytearray() for _ in range([1, 1, 2, 4, 16, 16][mode])]
    commands = [bytearray() for _ in range(8 if by_position else 1)]
    distances, front, back, recent = [], [], [], [SEED] * 7
    for step in parse(data, max(start, SEED), end, min_distance=1 if scale else 8):
        run = literals_of(data, step, recent[0], mode not in (1, 4))
        for i, byte in enumerate(run, step.start):
            number = {2: i == step.start, 4: data[i - 1] >> 4}.get(mode, i - start)
            literals[number % len(literals)].append(byte)
        if step.length:
            front += [step.count] * (step.count >= 3)
            back += [step.length - 6] * (step.length >= 9)
            index = take_recent(recent, step.distance, distances)
            command = index << 5 | min(step.count, 3) << 3 | min(step.length - 2, 7)
            commands[(step.start - start) % len(commands)].append(command)

    distance_arrays, length_codes, bits = match_codes(distances, front + back[::-1], code, scale)
    literals, commands = list(map(bytes, literals)), list(map(bytes, commands))
    body = distance_arrays + length_codes
    body += code(*literals) if mode < 2 else arrays.multi_array(literals, code, mode % 2 * 3)
    body += b"\x83" + arrays.multi_array(commands, code) if by_position else code(*commands, True)
    return body + bits


def mermaid_length(value):
    if value <= 251:
        return bytes([value])
    return bytes([252 + value % 4]) + ((value - 252) // 4).to_bytes(2, "little")


class MermaidLists:
    def __init__(self):
        self.literals, self.near, self.lengths, self.distance = [], [], b"", SEED

    def add_long(self, command, value):
        self.lengths += mermaid_length(value)
        return [command]

    def add_match(self, step, half_start, far):
        """The commands for a step whose literals have been added."""
        commands, count, length = [], step.count, step.length
        if count >= 64:
            commands, count = self.add_long(0, count - 64), 0
        offset = step.distance - (step.start + step.count - half_start)
        is_far = offset > 0 and length >= 8
        while count > (0 if is_far or length >= 91 else 7):
            commands.append(128 | min(count, 7))
            count -= min(count, 7)

        is_recent, self.distance = step.distance == self.distance, step.distance
        if is_far:
            far.append(offset)
            return commands + (self.add_long(2, length - 29) if length >= 29 else [length - 5])
        if length >= 91:
            self.near.append(step.distance)
            return commands + self.add_long(1, length - 91)
        self.near += [step.distance] * (not is_recent)
        commands.append(is_recent << 7 | min(length, 15) << 3 | count)
        return commands + [128 | min(rest, 15) << 3 for rest in range(length - 15, 0, -15)]


def mermaid(data, start, end, mode=1, code=arrays.huffman(), near_arrays=False):
    lists, commands, far = MermaidLists(), ([], []), ([], [])
    for half, first in enumerate(range(start, end, HALF)):
        for step in parse(data, max(first, SEED), min(first + HALF, end), 1, HALF - 1):
            lists.literals.append(literals_of(data, step, lists.distance, mode == 0))
            if step.length:
                commands[half].extend(lists.add_match(step, first, far[half]))

    body = code(b"".join(lists.literals)) + code(bytes(commands[0] + commands[1]))
    if end - start > HALF:
        body += len(commands[0]).to_bytes(2, "little")
    near = b"".join(distance.to_bytes(2, "little") for distance in lists.near)
    if near_arrays:
        body += b"\xff\xff" + code(near[1::2]) + code(near[::2])
    else:
        body += len(lists.near).to_bytes(2, "little") + near
    first, second = (min(len(offsets), 4095) for offsets in far)
    body += (first << 12 | second).to_bytes(3, "little")
    body += b"".join(len(part).to_bytes(2, "little") for part in far if len(part) >= 4095)
    return body + b"".join(v.to_bytes(3, "little") for v in far[0] + far[1]) + lists.lengths


def lzb16_extension(value):
    return bytes([value]) if value < 192 else bytes([192 + (value >> 8), value & 255])


def lzb16(data):
    """A whole quantum."""
    out = b""
    for step in parse(data, 0, len(data), min_distance=1):
        length, distance, nibble = step.length, step.distance.to_bytes(2, "little"), 15
        if length == 0:
            nibble, match = 0, b""
        elif step.distance < 8:
            match = bytes([128 | min(length - 4, 15) << 3 | step.distance])
            match += lzb16_extension(length - 19) if length >= 19 else b""
        elif length < 19:
            nibble, match = length - 4, distance
        else:
            match = bytes([min(length - 19, 127)]) + distance
            match += lzb16_extension(length - 146) if length >= 146 else b""
        if step.count or length:
            out += bytes([nibble << 4 | min(step.count, 15)])
            out += lzb16_extension(step.count - 15) if step.count >= 15 else b""
            out += literals_of(data, step, 0, False) + match
    return out
