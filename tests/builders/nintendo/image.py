"""A file that is full of offsets, built from its leaves up."""

import struct


class Image:
    """In `pack` and its users, a str stands for what `text` gives for it."""

    def __init__(self, header_size, order="<"):
        self.data, self.order = bytearray(header_size), order

    def text(self, string):
        return self.place(string.encode() + b"\0")

    def pack(self, layout, *values):
        numbers = [self.text(value) if isinstance(value, str) else value for value in values]
        return struct.pack(self.order + layout, *numbers)

    def place(self, *pieces):
        self.data += bytes(-len(self.data) % 4)
        offset = len(self.data)
        self.data += b"".join(pieces)
        return offset

    def add(self, layout, *values):
        return self.place(self.pack(layout, *values))

    def array(self, layout, items):
        """Each item is a value or a tuple of them."""
        return self.place(*[self.pack(layout, *(item if isinstance(item, tuple) else [item]))
                            for item in items])

    def put(self, offset, layout, *values):
        packed = self.pack(layout, *values)
        self.data[offset:offset + len(packed)] = packed
        return self

    def __bytes__(self):
        return bytes(self.data)


class PooledImage(Image):
    """Its strings are offsets into `pool`, which the caller places."""

    def __init__(self, header_size, order="<"):
        super().__init__(header_size, order)
        self.pool = b""

    def text(self, string):
        stored = string.encode() + b"\0"
        if stored not in self.pool:
            self.pool += stored
        return self.pool.index(stored)


class SwitchImage(Image):
    """With the common Switch header, and its names and dictionaries."""

    def __init__(self, header_size, magic, version, name):
        super().__init__(header_size)
        self.names, self.name = {}, name
        self.put(0, "8sIH", magic, version, 0xFEFF)

    def __bytes__(self):
        """Real files too have their name near the end."""
        self.put(0x10, "I", self.place(self.name.encode() + b"\0"))
        return bytes(self.put(0x1C, "I", len(self.data)).data)

    def text(self, string):
        if string not in self.names:
            stored = string.encode()
            self.names[string] = self.add(f"H{len(stored)}sx", len(stored), stored)
        return self.names[string]

    def dictionary(self, names):
        return self.add("4xI16x" + "8xQ" * len(names), len(names), *names) if names else 0
