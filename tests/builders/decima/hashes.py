import struct

MASK = 2**64 - 1
A, B = 0x87C37B91114253D5, 0x4CF5AD432745937F


def rotate(value, count):
    value &= MASK
    return (value << count | value >> 64 - count) & MASK


def scramble(value):
    for factor in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
        value = (value ^ value >> 33) * factor & MASK
    return value ^ value >> 33


def murmur3(data):
    p = q = 42
    whole = len(data) // 16 * 16
    for x, y in struct.iter_unpack("<QQ", data[:whole]):
        p = ((rotate(p ^ rotate(x * A, 31) * B, 27) + q) * 5 + 0x52DCE729) & MASK
        q = ((rotate(q ^ rotate(y * B, 33) * A, 31) + p) * 5 + 0x38495AB5) & MASK
    x, y = struct.unpack("<QQ", data[whole:].ljust(16, b"\0"))
    p = (p ^ rotate(x * A, 31) * B ^ len(data)) & MASK
    q = (q ^ rotate(y * B, 33) * A ^ len(data)) & MASK
    p = p + q & MASK
    p, q = scramble(p), scramble(q + p & MASK)
    return struct.pack("<QQ", p + q & MASK, p + 2 * q & MASK)


def crc31(data):
    crc = 0
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return crc & 0x7FFFFFFF
