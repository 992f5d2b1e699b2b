import itertools
import os

import pytest
from support import CORPUS, SANITIZED, Mount, write_files


def pytest_make_parametrize_id(val, argname):
    """A file's bytes make a poor name, and gzip's differ from one worker to the next."""
    return argname if isinstance(val, bytes) and len(val) > 24 else None


@pytest.fixture(autouse=True)
def no_default_data(tmp_path, monkeypatch, request):
    """Keeps the type databases of whoever runs the tests out of them."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data-home"))
    if SANITIZED and request.node.get_closest_marker("plain"):
        pytest.skip("not under a sanitizer")


@pytest.fixture
def fuse():
    if not os.access("/dev/fuse", os.R_OK | os.W_OK):
        if os.environ.get("CI"):
            pytest.fail("/dev/fuse is missing or closed")
        pytest.skip("/dev/fuse is missing or closed, so nothing can be mounted")


@pytest.fixture
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("there is no corpus of real files (see tests/README.md)")
    return CORPUS


@pytest.fixture
def mount(fuse, tmp_path):
    """mount(source, *options, data=None): each of source and data is a path or {name: bytes}."""
    mounts = []
    numbers = itertools.count()

    def start(source, *options, data=None, prefix=()):
        number = next(numbers)
        if isinstance(source, dict):
            source = write_files(tmp_path / f"source{number}", source)
        if isinstance(data, dict):
            data = write_files(tmp_path / f"data{number}", data)
        options += (f"data={data}",) if data else ()
        mounts.append(Mount(source, tmp_path / f"mount{number}", options, prefix))
        return mounts[-1]

    yield start
    failures = []
    for mounted in reversed(mounts):
        try:
            mounted.close()
        except AssertionError as failure:
            failures.append(failure)
    assert not failures
