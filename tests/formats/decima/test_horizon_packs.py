"""The .bin packs of Horizon Zero Dawn and Death Stranding."""

import gzip
import os
import random
import subprocess

import pytest
from builders.decima import archives
from builders.decima.archives import KEY, PREFETCH, compressed, hidden_name, pack, prefetch_list
from builders.oodle import streams
from support import names, wait_until, write_files
from support.archives import assert_unreadable, contents

SPECIFIED = bytes.fromhex(
    "5040302144332211370daeaa86a56b0fecf15250c6c155a80e1257f8c3a9feb7a25e5a8331e64192"
    "a7f5a0280100000038eee532e1f10d3adbe67510764773f5d96453ac02000000"
    "7250725da427c53c425b8fa40300000023a7e641b1d7bee78a359cff04000000"
    "d94b8dc5fb9849"
)
NOISE = random.Random(2)
FILES = {f"d/{n}.stream": NOISE.randbytes(size) for n, size in enumerate([0, 1, 99, 100, 350, 7])}
LIST = {"paths.txt": "\n".join(FILES).encode()}
TEXTURE = archives.horizon_texture("t/a.core.stream", 2, 4)


def stream_of(core):
    return (core / f"groups/Texture/{KEY}.stream").read_bytes()


def test_the_specified_pack(mount):
    assert pack({PREFETCH: b"hello"}, key=0x11223344) == SPECIFIED
    assert contents(mount({"a.bin": SPECIFIED}, "depth=1") / "a.bin") == {PREFETCH: b"hello"}


def test_the_specified_hashes(mount):
    known = {
        0xEAFCC0C6B743F7B6: "localized/sentences/menu/menu_shared/simpletext.core",
        0xE84652173F266E35: "localized/sentences/banditcamps/bc_ic_jom/sentences.english.stream",
    }
    paths = {"paths": "\n".join(known.values()).encode()}
    tree = mount({"a.bin": pack(dict.fromkeys(known, b"x"))}, "depth=1", data=paths)
    assert sorted(contents(tree / "a.bin")) == sorted(known.values())


@pytest.mark.parametrize("key", [None, 5, 0xFFFFFFFF])
def test_files_cross_and_share_chunks(mount, key):
    tree = mount({"a.bin": pack(FILES, 100, key, arrange=lambda chunks: chunks[::-1])}, data=LIST)
    assert contents(tree / "a.bin") == FILES
    assert tree.stats()["chunks_decompressed"] == 6


def test_nameless_files_go_by_hash(mount):
    folder = mount({"a.bin": pack({0xAB: TEXTURE, PREFETCH: prefetch_list([])})}) / "a.bin"
    assert contents(folder / "unnamed") == {"00000000000000ab": TEXTURE}
    assert names(folder / "unnamed/00000000000000ab.core/groups") == ["Texture", "Texture.json"]
    assert (folder / ".by-id/00000000000000AB").read_bytes() == TEXTURE
    assert (folder / ".by-id/2fff5af65cd64c0a").resolve() == folder / PREFETCH


def test_prefetch_list_names_cores_and_their_streams(mount):
    files = {
        PREFETCH: prefetch_list(["t/a", "s/lines", "absent"]),
        "t/a.core": TEXTURE,
        "t/a.core.stream": b"..RGBA..",
        "s/lines.portugese.stream": b"ola",
    }
    source = {"a.bin": pack(files, 64)}
    assert contents(mount(source, "depth=1") / "a.bin") == files
    assert stream_of(mount(source) / "a.bin/t/a.core") == b"RGBA"


@pytest.mark.parametrize("holder", ["Initial.bin", "Patch.bin", hidden_name("initial")])
def test_names_come_from_a_neighbour(mount, holder):
    source = {holder: pack({PREFETCH: prefetch_list(["s"])}), "b.bin": pack({"s.core": b"1"})}
    assert names(mount(source) / "b.bin") == ["s.core"]


def test_names_from_an_index_file(mount):
    index = archives.pack_index([f"cache:{path}" for path in FILES])
    tree = mount({"A.bin": pack(FILES), "A.idx": index, "B.bin": pack(FILES), "B.idx": index[:-40]})
    assert contents(tree / "A.bin") == FILES
    assert "names from B.idx" in (tree / "B.bin/ERROR.txt").read_text()
    assert len(names(tree / "B.bin/d")) == len(FILES) - 1


@pytest.mark.parametrize(
    "text",
    [
        gzip.compress(b"d/a b,c.core\r\nd/e.core\r\n"),
        "d/a b,c.core\nd/e.core".encode("utf-16"),
        b"\xef\xbb\xbfd/a b,c.core\rd/e.core\r",
        b'Paths\n\n  D\\A B,c.core \n"cache:d/e.core";12\n',
    ],
    ids=["gzip", "utf-16", "bom", "typed"],
)
def test_forms_of_path_lists(mount, text):
    files = dict.fromkeys(["d/a b,c.core", "d/e.core", "d/e.core.stream"], b"1")
    tree = mount({"a.bin": pack(files)}, "depth=1", data={"list": text})
    assert contents(tree / "a.bin") == files


def test_listing_200000_entries_decompresses_only_the_prefetch_list(mount):
    stems = [f"d{n % 10}/{n}" for n in range(2000)]
    files = {PREFETCH: prefetch_list(stems).ljust(1 << 16, b"\0")}
    files |= {f"{stem}.core": TEXTURE for stem in stems}
    files |= dict.fromkeys(range(200000 - len(files)), TEXTURE[:32])
    tree = mount({"a.bin": pack(files, 1 << 16)})
    counts = [len(os.listdir(folder)) for folder in (tree / "a.bin").iterdir()]
    assert sum(counts) == 200000
    assert (tree / "a.bin/unnamed/00000000000000ff").stat().st_size == 32
    assert tree.stats()["chunks_decompressed"] == 1


@pytest.mark.parametrize("key", [None, 5])
@pytest.mark.parametrize("style", ["kraken-tans-8", "mermaid-1", "leviathan-3", "lzb16"])
def test_compressed_packs_need_no_option(mount, key, style):
    files = {PREFETCH: prefetch_list(["a", "b"])}
    files |= {"a.core.stream": streams.mixture(9000), "b.core.stream": streams.mixture(3000, 1)}
    source = pack(files, 4096, key, streams.styles().get(style, streams.encode_lzb16))
    assert len(source) < 9000
    assert contents(mount({"a.bin": source}, "depth=1") / "a.bin") == files


@pytest.mark.parametrize("key", [None, 5])
def test_a_bad_chunk_is_named_with_its_cause(mount, key):
    def encode(chunk):
        return b"\x8c\x0b" + chunk if chunk.startswith(b"odd") else archives.stored(chunk)

    tree = mount({"a.bin": pack({1: b"good", 2: b"odd!", 3: b"fine"}, 4, key, encode)})
    assert_unreadable(tree / "a.bin/unnamed/0000000000000002")
    assert (tree / "a.bin/unnamed/0000000000000003").read_bytes() == b"fine"
    assert "offset 238: chunk 1 of the pack: Oodle codec 11 is not supported" in tree.log()


def build_library(folder, name, result="int"):
    path = folder / "liboo2core.so.9"
    command = ["cc", "-shared", "-fPIC", f"-DNAME={name}", f"-DRESULT={result}", "-o", path]
    subprocess.run([*command, "-xc", "-"], input=archives.TOY_OODLE.encode(), check=True)
    return path


@pytest.mark.parametrize(
    "name, result", [("OodleLZ_Decompress", "int64_t"), ("Ooz_Decompress", "int")]
)
def test_the_users_oodle(mount, tmp_path, name, result):
    source = {
        "plain.bin": pack(FILES, 100, encode=compressed),
        "obfuscated.bin": pack(FILES, 100, 7, compressed),
        "bad.bin": pack(FILES, encode=lambda chunk: compressed(chunk)[:-1]),
    }
    tree = mount(source, f"oodle={build_library(tmp_path, name, result)}", data=LIST)
    assert contents(tree / "plain.bin") == contents(tree / "obfuscated.bin") == FILES
    assert_unreadable(tree / "bad.bin/d/1.stream")


def test_a_library_that_is_not_oodle_is_named_at_once_and_done_without(mount, tmp_path):
    source = {"a.bin": pack({1: b"again and " * 20}, encode=streams.encode)}
    (tmp_path / "oo2core.dll").write_bytes(b"MZ" + bytes(200))
    for library, reason in [
        (tmp_path / "oo2core.dll", "it does not load as a library for Linux: invalid ELF header"),
        (build_library(tmp_path, "other"), "it has neither OodleLZ_Decompress nor Ooz_Decompress"),
    ]:
        tree = mount(source, f"oodle={library}")
        assert f"{library}: {reason}; the built-in decoder is used" in tree.log()
        assert (tree / "a.bin/unnamed/0000000000000001").read_bytes() == b"again and " * 20


@pytest.mark.parametrize(
    "arrange",
    [lambda chunks: chunks[:3] + chunks[4:], lambda chunks: [*chunks, (350, b"overlap")]],
    ids=["gap", "overlap"],
)
def test_faulty_chunk_spoils_only_its_files(mount, arrange):
    folder = mount({"a.bin": pack(FILES, 100, arrange=arrange)}, data=LIST) / "a.bin"
    assert_unreadable(folder / "d/4.stream")
    for path in ["d/3.stream", "d/5.stream"]:
        assert (folder / path).read_bytes() == FILES[path]


def test_pack_cut_short(mount):
    folder = mount({"a.bin": pack(FILES, 100)[:-3]}, data=LIST) / "a.bin"
    assert "copy it again" in (folder / "ERROR.txt").read_text()
    assert (folder / "d/3.stream").read_bytes() == FILES["d/3.stream"]
    assert_unreadable(folder / "d/5.stream")


@pytest.mark.parametrize(
    "order",
    [
        ["DLC1.bin", "initial.bin", "Initial_English.bin", "Remainder.bin", "Patch.bin",
         "Patch_Mod.bin"],
        [hidden_name(s) for s in ["area00", "initial", "initial_greek", "warrior03", "patch"]],
    ],
    ids=["Horizon", "Death Stranding"],
)
def test_merge_follows_the_load_order(mount, order):
    """Pack N holds files N and up, so file N is pack N's only if no earlier pack came later."""
    source = {
        name: pack(dict.fromkeys(range(number, len(order)), name.encode()))
        for number, name in enumerate(order)
    }
    passed_over = ["Patch_debug.bin", hidden_name("mod")]
    source |= dict.fromkeys(passed_over, pack({0: b"unused"})) | {"other.bin": b"no pack"}
    tree = mount(source, "merge")
    assert names(tree.path) == sorted(["game", "other.bin", *passed_over])
    assert contents(tree / "game/unnamed") == {f"{n:016x}": v.encode() for n, v in enumerate(order)}
    assert len(names(tree / order[0] / "unnamed")) == len(order)


def test_merged_core_finds_its_stream_in_another_pack(mount):
    source = {
        "Packed/Initial.bin": pack({PREFETCH: prefetch_list(["t/a"]), "t/a.core": TEXTURE}),
        "Packed/Remainder.bin": pack({"t/a.core.stream": b"..old!.."}),
    }
    tree = mount(source, "merge")
    core = tree / "Packed/game/t/a.core"
    assert stream_of(core) == b"old!"
    (tree.source / "mod").write_bytes(pack({"t/a.core.stream": b"..new!.."}))
    (tree.source / "mod").rename(tree.source / "Packed/Patch_Mod.bin")

    def is_new():
        try:
            return stream_of(core) == b"new!"
        except OSError:
            return False

    wait_until(is_new)


def test_core_finds_a_stream_that_no_list_names(mount):
    texture = archives.stranding_texture("t/a_8e6cd623_001", 2, 4)
    initial = {PREFETCH: prefetch_list(["t/a"]), "t/a.core": texture}
    source = {
        hidden_name("initial"): pack(initial, key=1),
        hidden_name("area00"): pack({"t/a_8e6cd623_001.core.stream": b"..RGBA.."}, key=2),
    }
    assert stream_of(mount(source, "merge") / "game/t/a.core") == b"RGBA"


def test_merge_tells_of_a_damaged_pack(mount):
    tree = mount({"Initial.bin": pack({1: b"old"}), "Patch.bin": pack({1: b"new"})[:60]}, "merge")
    assert (tree / "game/unnamed/0000000000000001").read_bytes() == b"old"
    fault = (tree / "game/ERROR.txt").read_text()
    assert "Patch.bin" in fault and "show an older version" in fault


@pytest.mark.parametrize(
    "base",
    [
        {"Initial.bin": pack({PREFETCH: prefetch_list(["t/a"])})},
        {"Packed_DX12/Patch.bin": pack({PREFETCH: prefetch_list(["t/a"])})},
        {"data/" + hidden_name("initial"): pack({PREFETCH: prefetch_list(["t/a"])}, key=3)},
        {PREFETCH: prefetch_list(["t/a"])},
    ],
    ids=["packs", "Horizon", "Death Stranding", "extracted"],
)
@pytest.mark.parametrize("options", [(), ("merge",)])
def test_a_mod_takes_its_names_from_its_base(mount, tmp_path, base, options):
    files = {"t/a.core": TEXTURE, "t/a.core.stream": b"..RGBA.."}
    game = write_files(tmp_path / "game", base)
    folder = mount({"Patch.bin": pack(files)}, f"base={game}", *options) / "Patch.bin"
    assert names(folder) == ["t"] and names(folder / "t") == ["a.core", "a.core.stream"]
    by_hash = folder / f"unnamed/{archives.path_hash('t/a.core'):016x}"
    assert by_hash.read_bytes() == TEXTURE
    assert stream_of(folder / "t/a.core") == stream_of(by_hash.with_suffix(".core")) == b"RGBA"


def test_death_strandings_streams_are_named_by_their_cores(mount, tmp_path):
    core = b"".join(archives.stranding_texture(f"t/a_8e6cd62{n}_001", 2, 4) for n in (1, 2))
    first, second = ({f"t/a_8e6cd62{n}_001.core.stream": b"..RGBA.."} for n in (1, 2))
    initial = {PREFETCH: prefetch_list(["t/a"]), "t/a.core": core} | first
    game = {hidden_name("initial"): pack(initial, 64, 1), "area.bin": pack(second, key=2)}
    tree = mount(game, "depth=1")
    assert contents(tree / hidden_name("initial")) == initial
    assert contents(tree / "area.bin") == second
    mod = mount({"mod.bin": pack(second, key=4)}, f"base={tree.source}")
    assert contents(mod / "mod.bin") == second


@pytest.mark.plain
def test_the_cores_of_a_large_pack_are_not_searched(mount):
    files = dict.fromkeys(range(1100), bytes(1 << 18))
    tree = mount({"a.bin": pack(files, key=1, encode=lambda _: bytes.fromhex("8c0607ffff00"))})
    assert len(names(tree / "a.bin/unnamed")) == 1100
    assert tree.stats()["chunks_decompressed"] == 0
