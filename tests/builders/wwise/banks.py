"""Builds Wwise sound banks."""

import struct


def u32(*values):
    return struct.pack(f"<{len(values)}I", *values)


def section(tag, body):
    return tag + u32(len(body)) + body


def wem(body):
    return section(b"RIFF", b"WAVE" + body)


def item(kind, id, body=b""):
    return bytes([kind]) + u32(4 + len(body), id) + body


def node(version, bus, parent, effects=0):
    listed = bytes(1 + effects * (7 if version <= 145 else 6)) if effects else b""
    metadata = bytes([0, 1]) + bytes(6) if version > 136 else b""
    return bytes([0, effects]) + listed + metadata + bytes(version <= 145) + u32(bus, parent)


def sound(version, id, media, parent=0, storage=0, plugin=0x40001):
    source = u32(plugin) + bytes([storage]) + u32(media) + bytes(9 if version > 150 else 5)
    return item(
        2, id, source + (u32(3) + b"abc") * (plugin & 15 == 2) + node(version, 5, parent, 2)
    )


def action(id, kind, target):
    return item(3, id, bytes([3, kind]) + u32(target))


def event(version, id, actions):
    count = len(actions)
    short = bytes([0x80 | count >> 7] * (count > 127) + [count & 127])
    return item(4, id, (u32(count) if version <= 122 else short) + u32(*actions))


def bank(version=135, media=None, objects=()):
    index, data = b"", b""
    for id, content in (media or {}).items():
        index += u32(id, len(data), len(content))
        data += content + bytes(-len(content) % 16)
    sounds = section(b"DIDX", index) + section(b"DATA", data) if media else b""
    listed = section(b"HIRC", u32(len(objects)) + b"".join(objects)) if objects else b""
    return section(b"BKHD", u32(version, 77, 0)) + sounds + listed


def stages():
    objects = [sound(135, 1, 7), action(2, 4, 1), event(135, 3, [2]), item(5, 4, node(135, 0, 0))]
    return {"bank": {"source/a.bnk": bank(135, {7: wem(b""), 8: b"?"}, objects)}}
