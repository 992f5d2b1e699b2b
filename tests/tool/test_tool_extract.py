import os
import pty
import re
import resource
import signal
import subprocess

import pytest
from builders.decima import container
from builders.glacier import rpkg
from support import names, shell, wait_until, write_files

from tool.running import TOOL, complaint, contents, game, tool

MIB = 1 << 20


@pytest.fixture
def out(tmp_path):
    return tmp_path / "made" / "out"


def files_in(folder):
    return sorted(path for path, content in contents(folder).items() if content is not None)


@pytest.mark.threads
@pytest.mark.parametrize("options", ["names=title", "depth=1,views=raw", "depth=0", "merge"])
def test_it_gives_what_a_mount_shows(mount, folder, typed, out, options):
    many = [rpkg.Resource(n, "PRIM", b"%d" % n, lz4=True) for n in range(300)]
    source = folder(game() | {"dlc0.rpkg": rpkg.package(many), "big.png": os.urandom(2 * MIB + 1)})
    (source / "hollow").mkdir()
    (source / "loop").symlink_to(".")
    assert tool("extract", typed, "-o", options, source, out).stderr == b""
    assert contents(out) == contents(mount(source, typed[2:], options).path)
    assert (out / "big.png").stat().st_mtime_ns == (source / "big.png").stat().st_mtime_ns


@pytest.mark.parametrize(
    "globs, expected",
    [
        (["*.png"], ["a/b/x.png", "a/y.png", "y.png"]),
        (["y.png"], ["a/y.png", "y.png"]),
        (["./y.png"], ["y.png"]),
        (["a/b/"], ["a/b/x.png", "a/b/z.txt"]),
        (["b"], ["a/b/x.png", "a/b/z.txt"]),
        (["a/*.txt", "*/z.*"], ["a/b/z.txt"]),
    ],
)
def test_globs(folder, out, globs, expected):
    source = folder(dict.fromkeys(["a/b/x.png", "a/b/z.txt", "a/y.png", "y.png", "c/d.txt"], b"."))
    tool("extract", source, out, *globs)
    assert files_in(out) == expected and not (out / "c").exists()


def test_views_meta_adds_the_binary_meta_of_each_resource(folder, out):
    resource = rpkg.Resource(1, "PRIM", b"mesh" * 50, [2, 9], lz4=True, scrambled=True)
    source = folder({"a.rpkg": rpkg.package([resource])})
    tool("extract", "-o", "views=raw:meta", source, out)
    assert contents(out / "a.rpkg/PRIM") == {
        resource.name: resource.data,
        f"{resource.name}.meta": resource.meta(len(rpkg.tables([resource]))),
    }
    tool("extract", "-o", "views=all", source, out / "all")
    assert names(out / "all/a.rpkg/PRIM") == [
        resource.name + end for end in ("", ".glb", ".json", ".meta.json")
    ]


def test_a_glob_that_matches_nothing_is_named(folder, out):
    assert "nothing matches '*.wav'" in complaint("extract", folder(game()), out, "*.wav", "*.txt")
    assert (out / "read me.txt").read_bytes() == b"text"


def test_a_glob_is_not_taken_for_a_forgotten_destination(folder):
    source, here = folder({"a.txt": b"a"}), folder({})
    assert "looks like a glob" in complaint("extract", source, "*.txt", cwd=here)
    assert names(here) == []
    (here / "why?").mkdir()
    tool("extract", source, here / "why?")
    assert names(here / "why?") == ["a.txt"]


def test_files_are_replaced_only_when_asked(folder, out):
    new = {"small.png": b"new", "large.png": bytes(2 * MIB), "other.png": b"other"}
    source = folder(new)
    old = {"small.png": b"mine", "large.png": b"mine"}
    write_files(out, old)
    assert "--force" in complaint("extract", source, out)
    assert tool("extract", "--keep", source, out).stderr == b""
    assert contents(out) == new | old
    tool("extract", "--force", source, out)
    assert contents(out) == new


def test_links_in_the_destination_are_not_followed(folder, out):
    outside = folder({"victim": b"safe"})
    out.mkdir(parents=True)
    (out / "sub").symlink_to(outside)
    (out / "a.txt").symlink_to(outside / "victim")
    source = folder({"sub/victim": b"x", "a.txt": b"x"})
    assert "is in the way" in complaint("extract", "-f", source, out)
    assert "is in the way" in complaint("extract", "-f", source, out, "victim")
    assert contents(outside) == {"victim": b"safe"} and contents(out)["a.txt"] == b"x"


def test_nothing_is_written_into_the_source(folder):
    source = folder({"a.txt": b"a"})
    assert "inside the source" in complaint("extract", source, source / "new" / "out")
    assert "inside the source" in complaint("extract", ".", "out", cwd=source)
    assert names(source) == ["a.txt"]


def test_a_damaged_file_is_left_out_and_the_rest_extracted(folder, out):
    chunks = [container.compress(bytes(MIB)), b"\xff" * 9]
    source = folder({"bad.core": container.assemble(chunks, MIB, 2 * MIB), "good.txt": b"good"})
    assert "bad.core: Input/output error" in complaint("extract", "-odepth=0", source, out)
    assert contents(out) == {"good.txt": b"good"}


def test_a_write_that_fails_midway_leaves_nothing(folder, out):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    source = folder({"a.png": bytes(2000), "b.png": bytes(2 * MIB), "c.png": b"fits"})
    assert "File too large" in complaint("extract", source, out, preexec_fn=limit)
    assert contents(out) == {"c.png": b"fits"}


def test_a_full_disk_leaves_only_whole_files(folder, tmp_path):
    if subprocess.run(["unshare", "-m", "true"], capture_output=True).returncode != 0:
        pytest.skip("making a small disk takes root")
    source = folder({f"{n}.png": bytes(300_000) for n in range(9)})
    script = """mount -t tmpfs -o size=1m none "$2"; "$0" extract "$1" "$2" 2>&1
                echo status $?; find "$2" -type f -printf 'size %s\\n'"""
    said = shell('unshare -m sh -c "$@"', script, TOOL, source, folder({}))
    assert "No space left" in said and "status 2" in said
    assert set(re.findall(r"size (\d+)", said)) == {"300000"}


def test_an_interrupt_leaves_no_half_file(folder, out):
    source = folder({"huge.png": b""})
    os.truncate(source / "huge.png", 16 << 30)
    out.mkdir(parents=True)
    process = subprocess.Popen(
        [TOOL, "extract", source, out],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        assert wait_until(lambda: names(out))[0].endswith(".part")
    finally:
        process.send_signal(signal.SIGINT)
    assert process.wait(timeout=30) == -signal.SIGINT and names(out) == []


def test_a_terminal_gets_a_progress_bar(folder, out):
    screen, terminal = pty.openpty()
    command = [TOOL, "extract", folder({"a.txt": b"a", "b/c.txt": b"c"}), out]
    subprocess.run(command, stderr=terminal, check=True, env={**os.environ, "TERM": "xterm"})
    os.write(terminal, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert re.search(rb"\[#{20}\] 100%  2/2 files  [\d.]+ MB/s  0:00 left\r\nend", shown)


def test_flat_names_are_unique_in_any_letter_case(folder, tmp_path):
    long = "x" * 250
    paths = ["a/one.txt", "a/Same.txt", "b/same.txt", "a/b/c.txt", "a_b/c.txt", "z/b_same.txt",
             f"{long}/{long}/n.txt", f"y/{long}/n.txt", "left.out"]
    source = folder({path: path.encode() for path in paths})
    assert tool("extract", "--flat", source, tmp_path / "out", "*.txt").stderr == b""
    cut = "x" * 237 + "_n"
    expected = {"one.txt": 0, "a_Same.txt": 1, "b_same~2.txt": 2, "a_b_c.txt": 3, "a_b_c~2.txt": 4,
                "b_same.txt": 5, f"{cut}.txt": 6, f"{cut}~2.txt": 7}
    expected = {name: paths[number].encode() for name, number in expected.items()}
    assert contents(tmp_path / "out") == expected
    (tmp_path / "out/a_b_c.txt").unlink()
    tool("extract", "--flat", "--keep", source, tmp_path / "out", "*.txt")
    assert contents(tmp_path / "out") == expected
