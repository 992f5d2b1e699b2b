import pytest
from support import read_json


@pytest.fixture
def views(mount):
    """views({name: bytes}) gives the JSON view of each, in order."""

    def read(files, data=None):
        tree = mount(files, data=data)
        return [read_json(tree / f"{name}.json") for name in files]

    return read


@pytest.fixture
def body(views):
    """body(name, bytes) gives the JSON view without the keys that every header has."""

    def read(name, content, data=None):
        [view] = views({name: content}, data)
        return {key: value for key, value in view.items()
                if key not in ("format", "size", "byte_order", "version")}

    return read
