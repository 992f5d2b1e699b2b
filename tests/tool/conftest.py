import itertools

import pytest
from builders.decima import horizon, killzone
from support import write_files


@pytest.fixture
def folder(tmp_path):
    """folder({name: bytes}) gives a new folder with those files."""
    numbers = itertools.count()
    return lambda files: write_files(tmp_path / f"folder{next(numbers)}", files)


@pytest.fixture
def typed(folder):
    """The option that gives the small games' type databases."""
    databases = {"horizon.json": horizon.TYPES.text(), "killzone.json": killzone.TYPES.text()}
    return f"-odata={folder(databases)}"
