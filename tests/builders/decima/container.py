"""The LZ4 chunk container."""

import struct

import lz4.block

from .hashes import murmur3


def compress(chunk):
    return lz4.block.compress(chunk, store_size=False)


def assemble(chunks, chunk_size, total_size, checksum=bytes(16)):
    header = struct.pack("<IIQ", 0xCB10C183, chunk_size, total_size) + checksum
    return header + struct.pack(f"<{len(chunks)}I", *map(len, chunks)) + b"".join(chunks)


def wrap(content, chunk_size=256 * 1024, stored=(), checksum=None):
    """`stored` holds the numbers of the chunks to leave as they are."""
    plain = [content[at : at + chunk_size] for at in range(0, len(content), chunk_size)]
    chunks = [chunk if i in stored else compress(chunk) for i, chunk in enumerate(plain)]
    return assemble(chunks, chunk_size, len(content), checksum or murmur3(content))
