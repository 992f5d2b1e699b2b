"""A real list of paths names packs, and real cores read the same from within one."""

import gzip
import hashlib
import json

from builders.decima.archives import pack
from support.archives import contents


def test_real_path_list(mount, corpus):
    path = corpus / "decima-horizon/paths/hzd_paths.txt.gz"
    paths = gzip.decompress(path.read_bytes()).decode().split("\r\n")
    files = {line: line.encode() for line in paths[::199] if line}
    assert len(files) > 900
    tree = mount({"Initial.bin": pack(files)}, "depth=1", data=path)
    assert contents(tree / "Initial.bin") == files


def test_real_cores_in_a_pack(mount, corpus):
    loose = corpus / "decima-horizon/files/hzd-pc"
    cores = sorted(loose.rglob("*.core"), key=lambda core: core.stat().st_size)[:4]
    files = {str(core.relative_to(loose)): core.read_bytes() for core in cores}
    tree = mount({"a.bin": pack(files)}, data={"paths": "\n".join(files).encode()})
    assert contents(tree / "a.bin") == contents(mount(files).path) != {}


def test_compressed_packs_read_whole_and_named_with_no_option(mount, corpus):
    expected = json.loads((corpus / "oodle/expected.json").read_text())["packs"]
    assert len(expected) == 2
    for path, facts in expected.items():
        source = corpus / "oodle/files" / path
        found = contents(mount(source, "depth=1") / source.name)
        digests = {name: hashlib.sha256(content).hexdigest() for name, content in found.items()}
        assert digests == {name: member["sha256"] for name, member in facts["members"].items()}
