import pytest
from builders.glacier.rpkg import Resource, package
from support import read_json


@pytest.fixture
def view(mount):
    """The JSON of a resource, which must be the same loose and in a package."""

    def read(kind, content, references=(), data=None):
        resource = Resource(0xAB, kind, content, list(references), lz4=True, scrambled=True)
        mounted = mount({"a.rpkg": package([resource]), **resource.loose()}, data=data)
        packaged = read_json(mounted / "a.rpkg" / f"{resource.path}.json")
        assert "$error" in packaged or packaged == read_json(mounted / f"{resource.name}.json")
        return packaged

    return read
