"""Holding a view against the values that are expected of it."""

import struct


def assert_same(found, expected, additions=frozenset(), path=""):
    """Floats are compared as f32. At any depth, keys in `additions` may be unexpected."""
    if isinstance(expected, dict):
        assert isinstance(found, dict), (path, found)
        assert found.keys() - (additions - expected.keys()) == expected.keys(), path
        for key, value in expected.items():
            assert_same(found[key], value, additions, f"{path}/{key}")
    elif isinstance(expected, list):
        assert isinstance(found, list) and len(found) == len(expected), (path, found)
        for number, pair in enumerate(zip(found, expected)):
            assert_same(*pair, additions, f"{path}/{number}")
    elif isinstance(expected, float):
        assert struct.pack("f", found + 0.0) == struct.pack("f", expected + 0.0), (path, found)
    else:
        is_wide = isinstance(expected, int) and found == str(expected)
        assert found == expected or is_wide, (path, found, expected)
