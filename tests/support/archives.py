"""What the tests of archives share."""

import errno

import pytest


def contents(folder):
    """{relative path: bytes} of all the files below a folder."""
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def assert_unreadable(path):
    with pytest.raises(OSError) as failure:
        path.read_bytes()
    assert failure.value.errno == errno.EIO
