"""Encodes with libvorbisenc, and repacks the result as Wwise does. Decodes the original too."""

import ctypes
import functools
from array import array
from ctypes import POINTER, byref, c_float, c_int64, c_long, c_void_p

LIBRARY = ctypes.CDLL("libvorbisenc.so.2")

# Wwise's numbers for the books of some settings, as (first, last, position in the setup header).
NUMBERS = {
    (1, 11025, -0.05): [(140, 149, 6), (150, 150, 5)],
    (2, 11025, -0.05): [(92, 96, 0), (360, 371, 6), (372, 372, 5)],
    (1, 44100, 0.55): [(225, 225, 41), (226, 238, 28), (239, 239, 27)],
    (2, 44100, 0.55): [(50, 76, 0), (431, 431, 41), (432, 444, 28), (445, 445, 27)],
}


class Packet(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p), ("size", c_long), ("is_first", c_long), ("is_last", c_long),
        ("position", c_int64), ("number", c_int64),
    ]

    @classmethod
    def of(cls, data, is_first=False):
        return cls(ctypes.cast(data, c_void_p), len(data), is_first, 0, -1)

    def content(self):
        return ctypes.string_at(self.data, self.size)


class Codec:
    """Room for libvorbis's structures, whose fields are not needed."""

    def __enter__(self):
        self.info, self.comment, self.state, self.block = ((c_int64 * 64)() for _ in range(4))
        LIBRARY.vorbis_info_init(self.info)
        return self

    def __exit__(self, *_):
        LIBRARY.vorbis_block_clear(self.block)
        LIBRARY.vorbis_dsp_clear(self.state)
        LIBRARY.vorbis_comment_clear(self.comment)
        LIBRARY.vorbis_info_clear(self.info)


def encode(channels, rate, quality):
    """The three headers and the audio packets. A channel is a list of 16-bit samples."""
    LIBRARY.vorbis_analysis_buffer.restype = POINTER(POINTER(c_float))
    with Codec() as codec:
        setting = c_long(len(channels)), c_long(rate), c_float(quality)
        assert LIBRARY.vorbis_encode_init_vbr(codec.info, *setting) == 0
        LIBRARY.vorbis_analysis_init(codec.state, codec.info)
        LIBRARY.vorbis_block_init(codec.state, codec.block)
        headers = [Packet() for _ in range(3)]
        LIBRARY.vorbis_analysis_headerout(codec.state, codec.comment, *map(byref, headers))
        packets = [header.content() for header in headers]
        room = LIBRARY.vorbis_analysis_buffer(codec.state, len(channels[0]))
        for number, samples in enumerate(channels):
            floats = array("f", [sample / 32767 for sample in samples]).tobytes()
            ctypes.memmove(room[number], floats, len(floats))
        LIBRARY.vorbis_analysis_wrote(codec.state, len(channels[0]))
        LIBRARY.vorbis_analysis_wrote(codec.state, 0)
        packet = Packet()
        while LIBRARY.vorbis_analysis_blockout(codec.state, codec.block) == 1:
            assert LIBRARY.vorbis_analysis(codec.block, byref(packet)) == 0
            packets.append(packet.content())
    return packets[:3], packets[3:]


def decode(headers, packets):
    """The floats of each channel, from standard packets in one go."""
    channels = [array("f") for _ in range(headers[0][11])]
    with Codec() as codec:
        for header in headers:
            packet = Packet.of(header, header is headers[0])
            assert LIBRARY.vorbis_synthesis_headerin(codec.info, codec.comment, byref(packet)) == 0
        LIBRARY.vorbis_synthesis_init(codec.state, codec.info)
        LIBRARY.vorbis_block_init(codec.state, codec.block)
        floats = POINTER(c_void_p)()
        for packet in packets:
            assert LIBRARY.vorbis_synthesis(codec.block, byref(Packet.of(packet))) == 0
            LIBRARY.vorbis_synthesis_blockin(codec.state, codec.block)
            count = LIBRARY.vorbis_synthesis_pcmout(codec.state, byref(floats))
            for number, channel in enumerate(channels if count else []):
                channel.frombytes(ctypes.string_at(floats[number], 4 * count))
            LIBRARY.vorbis_synthesis_read(codec.state, count)
    return channels


class Bits:
    """A queue of bits, the lowest first."""

    def __init__(self, data=b""):
        self.value, self.count = int.from_bytes(data, "little"), 8 * len(data)

    def take(self, width):
        taken = self.value & (1 << width) - 1
        self.value >>= width
        self.count -= width
        return taken

    def put(self, value, width):
        self.value |= value << self.count
        self.count += width
        return value

    def content(self):
        return self.value.to_bytes((self.count + 7) // 8, "little")


def copy_book(source, out, packed=False):
    """Writes the standard form. `packed` is that of the library in Wwise's executables."""

    def copy(width, packed_width=None):
        return out.put(source.take(packed_width if packed and packed_width else width), width)

    assert out.put(0x564342, 24) == (0x564342 if packed else source.take(24))
    dimensions, entries = copy(16, 4), copy(24, 14)
    if copy(1):
        copy(5)
        left = entries
        while left:
            left -= copy(left.bit_length())
    else:
        length_width = source.take(3) if packed else 5
        is_sparse = copy(1)
        for _ in range(entries):
            if not is_sparse or copy(1):
                copy(5, length_width)
    if copy(4, 1):
        copy(64)
        width = copy(4) + 1
        copy(1 + width * int(entries ** (1 / dimensions) + 1e-9))


def take_books(setup):
    setup.take(7 * 8)
    books = [Bits() for _ in range(setup.take(8) + 1)]
    for book in books:
        copy_book(setup, book)
    return [book.value for book in books]


@functools.cache
def book_numbers(is_low_rate):
    numbers = {}
    for (channels, rate, quality), runs in NUMBERS.items():
        if is_low_rate == (rate == 11025):
            books = take_books(Bits(encode([[0]] * channels, rate, quality)[0][2]))
            for first, last, position in runs:
                numbers |= zip(books[position:], range(first, last + 1))
    return numbers


@functools.cache
def strip_setup(header, channels, rate):
    """Wwise's setup packet, and whether each mode is long."""
    source, out = Bits(header), Bits()

    def copy(width):
        return out.put(source.take(width), width)

    books = take_books(source)
    out.put(len(books) - 1, 8)
    for book in books:
        out.put(book_numbers(rate == 11025)[book], 10)
    assert source.take(22) == 0
    for _ in range(copy(6) + 1):  # floors
        assert source.take(16) == 1
        classes = [copy(4) for _ in range(copy(5))]
        dimensions = []
        for _ in range(max(classes, default=-1) + 1):
            dimensions.append(copy(3) + 1)
            subclasses = copy(2)
            copy(8 * (bool(subclasses) + 2**subclasses))
        copy(2)
        copy(copy(4) * sum(dimensions[number] for number in classes))
    for _ in range(copy(6) + 1):  # residues
        out.put(source.take(16), 2)
        copy(72)
        count = copy(6) + 1
        copy(8)
        cascades = [copy(3) | (copy(5) << 3 if copy(1) else 0) for _ in range(count)]
        copy(8 * sum(cascade.bit_count() for cascade in cascades))
    for _ in range(copy(6) + 1):  # mappings
        assert source.take(16) == copy(1) == 0
        if copy(1):
            copy((copy(8) + 1) * 2 * (channels - 1).bit_length())
        copy(2 + 24)
    modes = []
    for _ in range(copy(6) + 1):
        modes.append(copy(1))
        assert source.take(32) == 0
        copy(8)
    assert source.value == 1
    return out.content(), modes


def strip_packet(packet, modes):
    """Drops its type, and the bits about its neighbours."""
    source, out = Bits(packet), Bits()
    width = (len(modes) - 1).bit_length()
    assert source.take(1) == 0
    source.take(2 * modes[out.put(source.take(width), width)])
    out.put(source.value, source.count)
    return out.content()
