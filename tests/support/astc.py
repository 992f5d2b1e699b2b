"""ASTC by way of the astcenc command. `scratch` is a folder for its files."""

import subprocess

from support.picture_checks import read_picture

HEADER_SIZE = 16


def encode(scratch, picture, block):
    picture.save(scratch / "plain.png")
    command = ["astcenc", "-cl", "plain.png", "encoded.astc", "%dx%d" % block, "-fast", "-j", "1"]
    subprocess.run(command, cwd=scratch, check=True, capture_output=True)
    return (scratch / "encoded.astc").read_bytes()[HEADER_SIZE:]


def decode(scratch, blocks, size, block, is_srgb):
    sides = b"".join(side.to_bytes(3, "little") for side in (*size, 1))
    (scratch / "a.astc").write_bytes(b"\x13\xab\xa1\x5c" + bytes([*block, 1]) + sides + blocks)
    command = ["astcenc", "-ds" if is_srgb else "-dl", "a.astc", "decoded.png", "-j", "1"]
    subprocess.run(command, cwd=scratch, check=True, capture_output=True)
    return read_picture(scratch / "decoded.png")
