"""RPKG packages, their patches and hash lists."""

import errno
import gzip
import json
import os
import random
import struct

import pytest
from builders.glacier.rpkg import Resource, hash_list, id_of, package, tables
from support import names, read_json, write_files

DATA = random.Random(1).randbytes(1001) * 3


def prim(id, data=b"mesh", **options):
    return Resource(id, "PRIM", data, **options)


def files_below(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("deletions", [None, [], [9, 8]])
def test_content_tells_a_patch_from_a_base(mount, version, deletions):
    resources = [prim(n, DATA[n:], lz4=bool(n & 1), scrambled=bool(n & 2)) for n in range(4)]
    resources.append(prim(4, b""))
    name = "chunk0patch1.rpkg" if deletions is None else "chunk0.rpkg"
    folder = mount({name: package(resources, version=version, deletions=deletions)}) / name
    assert names(folder) == ["PRIM", "PRIM.json", "info.json"]
    assert read_json(folder / "info.json") == {
        "version": version,
        "patch": deletions is not None,
        "resource_count": 5,
        "deletions": [f"{id:016X}" for id in deletions or []],
    }
    assert [(folder / r.path).read_bytes() for r in resources] == [r.data for r in resources]


@pytest.mark.parametrize("deletions", [None, [], [5]])
def test_empty_packages(mount, deletions):
    folder = mount({"no-extension": package([], deletions=deletions)}) / "no-extension"
    assert names(folder) == ["info.json"]
    assert read_json(folder / "info.json")["patch"] == (deletions is not None)


@pytest.mark.parametrize("old_layout", [False, True])
def test_references_keep_their_order_and_repeats(mount, old_layout):
    resource = prim(1, references=[(7, 0x81), (2, 0x5F), (7, 0x1F)], old_layout=old_layout)
    folder = mount({"a.rpkg": package([resource])}) / "a.rpkg"
    endings = "", ".glb", ".json", ".meta.json"
    assert names(folder / "PRIM") == [resource.name + end for end in endings]
    assert (folder / f"{resource.path}.meta").read_bytes() == resource.meta(len(tables([resource])))
    assert read_json(folder / f"{resource.path}.meta.json") == {
        "hash_value": "0000000000000001",
        "hash_offset": len(tables([resource])),
        "hash_size": 0,
        "hash_resource_type": "PRIM",
        "hash_reference_table_size": 31,
        "hash_reference_table_dummy": 0,
        "hash_size_final": 4,
        "hash_size_in_memory": 0xFFFFFFFF,
        "hash_size_in_video_memory": 0xFFFFFFFF,
        "hash_reference_data": [
            {"hash": f"{id:016X}", "flag": f"{flag:02X}"} for id, flag in resource.references
        ],
    }


def test_a_meta_json_has_the_row_of_the_package_as_numbers(mount):
    resource = Resource(1, "PRIM", b"mesh" * 50, lz4=True, scrambled=True)
    root = mount({f"{resource.name}.meta": resource.meta((1 << 63) + 5)})
    meta = read_json(root / f"{resource.name}.meta.json")
    assert list(meta.items())[:4] == [
        ("hash_value", "0000000000000001"),
        ("hash_offset", (1 << 63) + 5),
        ("hash_size", 0x80000000 + len(resource.stored())),
        ("hash_resource_type", "PRIM"),
    ]


def test_a_large_resource_past_4_gib_is_read_in_place(mount, tmp_path):
    gap, size, inside = 5 << 30, 900 << 20, (800 << 20) + 3
    resource = prim(1, DATA, scrambled=True)
    head = bytearray(tables([resource], gap=gap))
    struct.pack_into("<I", head, len(head) - 12, size)
    with open(write_files(tmp_path / "game", {}) / "a.rpkg", "wb") as file:
        file.write(head)
        file.seek(len(head) + gap + inside - 3)
        file.write(resource.stored())
        file.truncate(len(head) + gap + size)
    mounted = mount(tmp_path / "game")
    with open(mounted / "a.rpkg" / resource.path, "rb") as file:
        assert os.fstat(file.fileno()).st_size == size
        assert os.pread(file.fileno(), 2000, inside) == DATA[3:2003]
    assert mounted.stats()["cache"]["bytes"] < 1 << 20


def test_a_repeated_id_is_kept_and_the_later_one_counts(mount):
    source = {"a.rpkg": package([prim(1, b"first"), prim(1, b"second")])}
    mounted = mount(source, "merge")
    assert (mounted / "a.rpkg/PRIM/0000000000000001.PRIM").read_bytes() == b"first"
    assert (mounted / "a.rpkg/PRIM/0000000000000001~2.PRIM").read_bytes() == b"second"
    assert (mounted / "a.rpkg/.by-id/0000000000000001").read_bytes() == b"second"
    assert (mounted / "a/PRIM/0000000000000001.PRIM").read_bytes() == b"second"


def test_odd_type_codes(mount):
    safe = {"wem\0": "wem", "../\xff": "..%2F%FF", "\0\0\0\0": "%00"}
    folder = mount({"a.rpkg": package([Resource(1, code, b"x") for code in safe])}) / "a.rpkg"
    for name in safe.values():
        assert (folder / name / f"0000000000000001.{name}").read_bytes() == b"x"
        assert read_json(folder / f"{name}.json")["category"] == "Unknown"


def test_a_type_is_described(mount):
    folder = mount({"a.rpkg": package([prim(2), Resource(3, "NAVP"), prim(1)])}) / "a.rpkg"
    assert read_json(folder / "PRIM.json") == {
        "type": "PRIM",
        "category": "Geometry",
        "description": "Mesh, with its hit boxes and cloth",
        "source": ["wl2"],
        "intermediate": ["prim", "weightedprim", "linkedprim"],
        "extensions": ["prim"],
        "count": 2,
        "resources": [{"id": "0000000000000001"}, {"id": "0000000000000002"}],
    }


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"GKPR" + bytes(8) + b"\xff" * 8 + bytes(40), "unsupported variant"),
        (package([prim(1, references=[2]), prim(2)], has_states=False), "unsupported variant"),
        (package([prim(1)], deletions=[3], has_states=False), "unsupported variant"),
        (package([prim(1)])[:50], "ends within its tables"),
        (package([], deletions=[1, 2])[:-1], "ends within its tables"),
        (b"GKPR" + struct.pack("<3I", 1 << 30, 0, 0), "cannot have"),
        (b"PK\3\4" + bytes(40), "no RPKG"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_opened_says_why(mount, content, cause):
    folder = mount({"a.rpkg": content}) / "a.rpkg"
    assert names(folder) == ["ERROR.txt", "unsplit.bin"]
    assert cause in (folder / "ERROR.txt").read_text()


def test_damage_stays_with_its_resource(mount):
    whole, broken, cut = prim(1), prim(2, DATA, lz4=True), prim(3)
    content = package([whole, broken, cut]).replace(broken.stored(), bytes(len(broken.stored())))
    folder = mount({"a.rpkg": content[:-1]}) / "a.rpkg"
    assert "1 of its 3 resources" in (folder / "ERROR.txt").read_text()
    assert (folder / whole.path).read_bytes() == whole.data
    for resource in broken, cut:
        with pytest.raises(OSError) as failure:
            (folder / resource.path).read_bytes()
        assert failure.value.errno == errno.EIO


def test_resources_before_a_damaged_record_stay(mount):
    second = prim(2, references=[1])
    content = package([prim(1), second]).replace(second.record()[:8], b"MIRP\xff\0\0\0")
    folder = mount({"a.rpkg": content}, "views=raw") / "a.rpkg"
    assert files_below(folder) == ["ERROR.txt", prim(1).path, "unsplit.bin"]


PARTITIONS = {
    "chunk0.rpkg": package([prim(id, b"base") for id in range(1, 7)]),
    "chunk0patch2.rpkg": package([prim(2, b"2"), prim(7, b"2")], deletions=[3, 4]),
    "Chunk0Patch10.RPKG": package([prim(2, b"10"), prim(5, b"10")], version=1, deletions=[5, 7]),
    "chunk0patch300.rpkg": package([prim(4, b"300"), Resource(6, "NAVP", b"300")], deletions=[]),
    "chunk1.rpkg": package([prim(3, b"other")]),
    "dlc5langjppatch1.rpkg": package([], deletions=[1]),
    "my mod.rpkg": package([prim(1)]),
}


def test_merging_applies_patches_in_numeric_order(mount):
    mounted = mount(PARTITIONS, "merge", "views=raw")
    assert names(mounted.path) == ["chunk0", "chunk1", "dlc5langjp", "my mod"]
    folder = mounted / "chunk0"
    found = {
        name: ((folder / name).read_bytes(), read_json(folder / f"{name}.meta.json")["package"])
        for name in files_below(folder)
    }
    assert found == {
        prim(1).path: (b"base", "chunk0.rpkg"),
        prim(2).path: (b"10", "Chunk0Patch10.RPKG"),
        prim(4).path: (b"300", "chunk0patch300.rpkg"),
        prim(5).path: (b"10", "Chunk0Patch10.RPKG"),
        "NAVP/0000000000000006.NAVP": (b"300", "chunk0patch300.rpkg"),
    }
    info = read_json(folder / "info.json")
    assert (info["resource_count"], info["deletions"]) == (5, [f"{3:016X}", f"{7:016X}"])
    assert [part["name"] for part in info["packages"]] == list(PARTITIONS)[:4]
    assert (mounted / "chunk1" / prim(3).path).read_bytes() == b"other"
    assert (mounted / "chunk0.rpkg" / prim(3).path).read_bytes() == b"base"


def test_a_damaged_patch_is_named_and_the_rest_merged(mount):
    folder = mount({**PARTITIONS, "chunk1patch1.rpkg": b"2KPR"}, "merge", "views=raw") / "chunk1"
    assert files_below(folder) == ["ERROR.txt", prim(3).path]
    assert "chunk1patch1.rpkg: " in (folder / "ERROR.txt").read_text()


TITLES = {
    "[assembly:/a/b.wl2?/c.prim].pc_prim": "assembly/a/b.wl2/c.prim",
    "[[assembly:/a/d.class].fx](dx11,[modules:/x/y.z].q).pc_mate": "assembly/a/d.class",
    "[assembly:/../it's (1), 100%.x].pc_x": "assembly/%2E%2E/it's (1), 100%25.x",
    f"[assembly:/{'n' * 900}.x].pc_x": "assembly/" + "n" * 180,
    f"[assembly:/{'?' * 900}.x].pc_x": "assembly/" + "%3F" * 60,
}


def test_titles_put_resources_under_their_paths(mount):
    listed = [(prim(id_of(path)), path) for path in TITLES]
    contract = "[assembly:/c.contracts?/m.json].pc_json"
    listed += [
        (prim(id_of(contract)), contract + "(mission) Name - 1"),
        (prim(1), "[assembly:/not/its.path].pc_prim"),
        (prim(2), "a hint"),
        (prim(3), ""),
    ]
    source = {"a.rpkg": package([resource for resource, _ in listed])}
    folder = mount(source, "names=title", "views=raw", data={"x": hash_list(listed)}) / "a.rpkg"
    titles = [*TITLES.values(), "assembly/c.contracts/m.json"]
    titles += ["PRIM/[assembly%3A%2Fnot%2Fits.path].pc_prim", "PRIM/a hint"]
    paths = [f"{title}.{resource.name}" for title, (resource, _) in zip(titles, listed)]
    assert files_below(folder) == sorted([*paths, prim(3).path])
    assert (folder / ".by-id" / listed[0][0].name).resolve() == folder / paths[0]


PATH = "[assembly:/a,b.prim].pc_prim"
NAMED = prim(id_of(PATH), references=[id_of(PATH), 1])
LIST = hash_list([(prim(1), "a hint"), (NAMED, PATH)])


@pytest.mark.parametrize(
    "content",
    [
        LIST,
        LIST.lower().rstrip(),
        LIST.replace(b"\n", b" \r\n\r\n"),
        LIST.replace(b"\n", b"\r"),
        LIST.replace(PATH.encode(), f'"{PATH}"'.encode()),
        LIST.decode().encode("utf-16"),
        gzip.compress(LIST),
        json.dumps([{"hash": NAMED.name[:16], "path": PATH, "gameFlags": 8}]).encode(),
    ],
    ids=["plain", "lower", "crlf", "cr", "quoted", "utf-16", "gzip", "json"],
)
def test_references_show_true_paths_from_any_form_of_list(mount, content):
    mounted = mount({"a.rpkg": package([NAMED])}, data={"list": content})
    meta = read_json(mounted / "a.rpkg" / f"{NAMED.path}.meta.json")
    assert meta["hash_path"] == PATH
    assert [item["hash"] for item in meta["hash_reference_data"]] == [PATH, "0000000000000001"]


@pytest.mark.plain
def test_the_index_is_small(mount):
    count = 20_000
    mounted = mount({"a.rpkg": package([prim(id, b"") for id in range(count)])})
    assert "PRIM" in names(mounted / "a.rpkg")
    stats = mounted.stats()
    assert count < stats["index"]["bytes"] + stats["cache"]["bytes"] < 100 * count
