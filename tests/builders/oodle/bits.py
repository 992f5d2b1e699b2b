"""Bit streams, kept as strings of 0 and 1 in the order in which they are read."""


def lg(value):
    return value.bit_length() - 1


def field(value, width):
    assert 0 <= value < 1 << width
    return format(value, f"0{width}b") if width else ""


def unary(value):
    return "0" * value + "1"


def golomb(value, order):
    value += 1 << order
    return "0" * (lg(value) - order) + format(value, "b")


def truncated(value, count):
    width = lg(count - 1)
    short = (2 << width) - count
    return field(value, width) if value < short else field(value + short, width + 1)


def zigzag(value):
    return 2 * value if value >= 0 else -2 * value - 1


def high_first(bits):
    size = (len(bits) + 7) // 8
    return int(bits.ljust(8 * size, "0") or "0", 2).to_bytes(size, "big")


def low_first(bits):
    return int(bits[::-1] or "0", 2).to_bytes((len(bits) + 7) // 8, "little")


def two_ended(forward, backward, order=high_first):
    return order("".join(forward)) + order("".join(backward))[::-1]
