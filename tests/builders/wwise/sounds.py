"""Builds Wwise sounds. A channel is a list of 16-bit samples."""

import ctypes
import math
import struct
from array import array

from . import vorbis as libvorbis
from .banks import bank, section, u32, wem

PCM, IMA, PLATINUM, VORBIS = 0xFFFE, 2, 0x8311, 0xFFFF
OPUS, OGG_OPUS, ATRAC9 = 0x3041, 0x3040, 0xFFFC
OPUS_SILENCE = b"\xf8\xff\xfe"  # 20 ms


def tones(channels, frames):
    """Another pitch in each channel, struck again and again, which makes Vorbis change blocks."""
    strike = 9001
    return [
        (
            [int(20000 * 0.9995**i * math.cos(i * (channel + 2) / 40)) for i in range(strike)]
            * (frames // strike + 1)
        )[:frames]
        for channel in range(channels)
    ]


def interleave(channels):
    samples = array("h", bytes(2 * len(channels) * len(channels[0])))
    for number, channel in enumerate(channels):
        samples[number::len(channels)] = array("h", channel)
    return samples.tobytes()


def sound(codec, channels, data, rate=48000, block_size=0, bits=0, extra=b"", chunks=b""):
    fields = struct.pack("<2HI4x3H6x", codec, channels, rate, block_size, bits, 6 + len(extra))
    return wem(section(b"fmt ", fields + extra) + chunks + section(b"data", data))


def labels(*texts):
    bodies = [u32(1) + text + b"\0" for text in texts]
    padded = [section(b"labl", body) + bytes(len(body) % 2) for body in bodies]
    return section(b"LIST", b"adtl" + section(b"note", b"skip") + b"".join(padded))


def loop(first, last):
    return section(b"smpl", bytes(28) + u32(1, 0, 0, 0, first, last, 0, 0))


def pcm(channels, codec=PCM, chunks=b""):
    count = len(channels)
    return sound(codec, count, interleave(channels), 48000, 2 * count, 16, chunks=chunks)


def adpcm(codec, channels, pieces):
    return sound(codec, channels, b"".join(pieces), 48000, channels * len(pieces[0]), 4)


def vorbis(headers, packets, frames):
    """From standard headers and packets."""
    channels, rate = struct.unpack_from("<BI", headers[0], 11)
    long, short = divmod(headers[0][28], 16)
    setup, modes = libvorbis.strip_setup(headers[2], channels, rate)
    if long != short:
        stripped = {packet: libvorbis.strip_packet(packet, modes) for packet in set(packets)}
        packets = [stripped[packet] for packet in packets]
    seek_table = bytes(4)
    data = b"".join(struct.pack("<H", len(packet)) + packet for packet in [setup, *packets])
    offsets = len(seek_table), len(seek_table) + 2 + len(setup)
    extra = struct.pack("<I12x2I16x2B", frames, *offsets, short, long)
    return sound(VORBIS, channels, seek_table + data, rate, extra=extra)


def encode_opus(channels, packet_frames=960):
    """The packets, and the interleaved samples that libopus makes of them in one go."""
    library = ctypes.CDLL("libopus.so.0")
    count = len(channels)
    encoder = ctypes.create_string_buffer(library.opus_encoder_get_size(count))
    decoder = ctypes.create_string_buffer(library.opus_decoder_get_size(count))
    assert library.opus_encoder_init(encoder, 48000, count, 2049) == 0
    assert library.opus_decoder_init(decoder, 48000, count) == 0
    samples, step = interleave(channels), 2 * count * packet_frames
    room, out = ctypes.create_string_buffer(4000), ctypes.create_string_buffer(step)
    packets, decoded = [], []
    for start in range(0, len(samples), step):
        piece = samples[start:start + step].ljust(step, b"\0")
        size = library.opus_encode(encoder, piece, packet_frames, room, len(room))
        assert library.opus_decode(decoder, room, size, out, packet_frames, 0) == packet_frames
        packets.append(room.raw[:size])
        decoded.append(out.raw)
    return packets, b"".join(decoded)


def opus(channels, packets, frames, skipped=0, family=0):
    extra = struct.pack("<2IH2B", frames, len(packets), skipped, 1, family)
    sizes = section(b"seek", array("H", map(len, packets)).tobytes())
    return sound(OPUS, channels, b"".join(packets), extra=extra, chunks=sizes)


def ogg(headers, packets, page_segments=50):
    """Packets run on from page to page. Positions and checksums are left 0."""
    pages = []
    for group in *([header] for header in headers), packets:
        segments = [
            packet[at:at + 255] for packet in group for at in range(0, len(packet) + 1, 255)
        ]
        for start in range(0, len(segments), page_segments):
            own = segments[start:start + page_segments]
            continues = start > 0 and len(segments[start - 1]) == 255
            flags = continues if pages else 2
            head = struct.pack("<4sxB12xI4xB", b"OggS", flags, len(pages), len(own))
            pages.append(head + bytes(map(len, own)) + b"".join(own))
    return b"".join(pages)


def ogg_opus(channels, packets, frames, skipped=0, gain=0):
    head = b"OpusHead" + struct.pack("<2BHIhB", 1, channels, skipped, 48000, gain, 0)
    data = ogg([head, b"OpusTags" + bytes(8)], packets)
    return sound(OGG_OPUS, channels, data, extra=u32(frames))


BEEP = pcm([[1, -2]])


def stages():
    headers, packets = libvorbis.encode(tones(2, 4000), 44100, 0.55)
    # A Vorbis packet may end anywhere.
    one_of_each_size = {packet[0] & 2: packet[:16] for packet in packets}
    files = {
        "pcm": pcm([[1, 2]], chunks=loop(0, 1) + labels(b"ab")),
        "ima": adpcm(IMA, 1, [bytes(range(36))]),
        "platinum": adpcm(PLATINUM, 1, [bytes(range(36))]),
        "vorbis": vorbis(*libvorbis.encode(tones(1, 200), 11025, -0.05), 200),
        "vorbis-two-sizes": vorbis(headers, [*one_of_each_size.values()] * 2, 1700),
        "opus": opus(1, [OPUS_SILENCE] * 2, 1000, 312),
        "ogg-opus": ogg_opus(2, [OPUS_SILENCE] * 2, 1000, 312),
    }
    loose = {stage: {"source/a.wem": content} for stage, content in files.items()}
    return loose | {"bank": {"source/a.bnk": bank(135, {7: BEEP})}}
