"""Threads share a large folder between them, and must still meet each entry exactly once."""

import pytest
from builders.glacier import rpkg

from tool.running import contents, lines, report, tool

pytestmark = pytest.mark.threads

IDS = range(2, 1502)


def resources(content):
    return [rpkg.Resource(id, "SCDA", content % id, [1]) for id in IDS]


def package(content=b"old %d"):
    return {"chunk0.rpkg": rpkg.package(resources(content))}


PATHS = [f"chunk0.rpkg/{resource.path}" for resource in resources(b"%d")]


def test_extract(folder, tmp_path):
    """A second visit would find its file there already, which is trouble."""
    source = folder(package() | {f"{id}.txt": b"." for id in IDS})
    tool("extract", source, tmp_path / "out")
    assert sorted(contents(tmp_path / "out")) == sorted(lines("ls", "-R", source))


def test_verify(folder):
    formats = report("verify", folder(package() | {f"{id}.txt": b"." for id in IDS}))["formats"]
    assert formats["Glacier RPKG"]["objects"] == len(IDS)
    assert formats["other"]["files"] == 2 * len(IDS)


def test_diff_of_a_mod(folder):
    changes = lines("diff", "--mod", folder(package()), folder(package(b"new %d")), status=1)
    assert changes == [f"{path}: changed" for path in PATHS]


def test_refs(folder):
    assert report("refs", folder(package()), f"{1:016X}", status=1)["used_by"] == PATHS


def test_folders_deeper_than_a_thread_recurses(folder):
    source = folder({"d/" * depth + name: b"x\n" for depth in range(40) for name in "az"})
    assert lines("grep", "-l", "x", source) == [
        path for path in lines("ls", "-R", source) if not path.endswith("d")]
