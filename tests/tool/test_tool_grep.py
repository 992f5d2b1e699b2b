"""corefs-tool grep, held against GNU grep."""

import os
import signal
import subprocess

import pytest
from builders import samples
from builders.decima import killzone
from builders.glacier import documents, rpkg
from builders.nintendo.archives import sarc, zstd
from builders.nintendo.byml import byml
from builders.nintendo.documents import msbt
from support import shell

from tool.running import TOOL, complaint, game, lines, on_terminal, report, tool

UTF8 = os.environ | {"LC_ALL": "C.UTF-8"}


def gnu_grep(folder, *arguments):
    return subprocess.run(["grep", "-r", *arguments], cwd=folder, env=UTF8, capture_output=True)


def whole_game():
    source, data = samples.two_versions()
    subtitles = documents.rtlv({"en": 5}, {"en": r"//(0,2)\\Mind the//(2,4)\\tall grass"})
    pack = {"Actor/Wolf.bgyml": byml({"MaxLife": 30, "Food": ["grass", "Grass"]})}
    return source | game() | {
        "chunk1.rpkg": rpkg.package([rpkg.Resource(7, "RTLV", subtitles)]),
        "Pack/Wolf.pack.zs": zstd(sarc(pack)),
        "Talk.msbt": msbt([("A", ["Über the grass"])]),
    }, data | {"killzone.json": killzone.TYPES.text()}


@pytest.mark.threads
def test_it_prints_what_grep_prints_on_a_mount(mount, folder):
    source, data = map(folder, whole_game())
    root = mount(source, "views=json:text", data=data).path
    for *flags, pattern in (
        [""], ["grass"], ["-i", "über"], ["-l", "Gras"], ["-c", "e"], ["-wn", "grass"],
        ["-E", '"(Health|MaxLife)": [0-9]{2,3},?$'], ["-F", "."], ["no such text"],
        ["--include=*.tsv", "--include", "*.txt", "tall grass"],
    ):
        expected = gnu_grep(root, "-I", *flags, pattern)
        done = tool("grep", f"-odata={data}", *flags, pattern, source, status=expected.returncode)
        assert done.stdout == expected.stdout, pattern
        assert expected.stdout or pattern == "no such text"
    for paths in (["v1/scenes", "Pack/Wolf.pack"], ["Talk.msbt.txt"]):
        done = tool("grep", f"-odata={data}", "grass", source, *paths)
        assert done.stdout == gnu_grep(root, "grass", *paths).stdout


TEXT = r"""a+b
aab
a|b
(a)
{1}
a{1}
*star
x^y$z
^hat
back\slash
[x]
]-
tabTABhere
trailing space_
foo_bar foo
abab
Ærø é
ſ
１２
★
noNBSPbreak
UP

end""".replace("space_", "space \n  ").replace("TAB", "\t").replace("NBSP", "\xa0")
BASIC = r"""a+b a\+b a|b a\|star (a) \(ab\)\1 {1} a\{2\} a\{,1\}b$ *star \(*star\) ^*star x^y$z
    ^^hat b[[:print:][:space:]]h [^[:print:][:space:]] [[:digit:]] [[:punct:]] ^[[:graph:]]*$
    ^$ b$\|^x \\ [\] []x] [^]a-z] [a-]$ [[:space:]]$ [[:upper:]] [[.-.]] \<foo\> \bbar \Bbar
    \w\W\w \s\S ^..ø..$ b[^a]*star b[[:space:]]*a a**b \.\* e[^-x]d"""
EXTENDED = r"""a+b a\+b a|star (ab){2} \(a\) a{1} a{ ) (|x)y a+?b ^(a|x)*b$ x^y (^a|z$) a*+b ^*hat
    [a-c]{3,} (a)(b)\1\2 ()"""


def test_patterns_mean_what_they_mean_to_grep(folder):
    source = folder({"t": TEXT.encode()})
    cases = [[pattern] for pattern in BASIC.split()]
    cases += [["-E", pattern] for pattern in EXTENDED.split()]
    cases += [["-F", "a+b\n[x]"], ["-w", "foo"], ["-wE", "a|ab"], ["-iF", "æRØ"]]
    cases += [["-P", r"(?<!a)b(?!\S)"], ["-P", r"b\s*a"], ["-P", r"\Aend\z"]]
    cases += [["-i", "^[[:lower:]]*$"], ["-h", "a"]]
    cases += [["-e", r"\(a\)\1", "-e", r"\(ab\)\1"]]
    for case in cases:
        expected = gnu_grep(source, "-n", *case)
        done = tool("grep", "-n", *case, source, status=expected.returncode)
        assert done.stdout == expected.stdout, case


@pytest.mark.parametrize("arguments, cause", [
    (["["], "a [ is not closed"),
    (["-E", "(a"], "a ( is not closed"),
    (["a\\"], "ends in a backslash"),
    (["[:space:]"], "[[:space:]]"),
    (["[z-a]"], "range out of order"),
    (["-P", "a)"], "unmatched closing parenthesis"),
    (["-EF", "a"], "only one of"),
    (["-E", "^(a+)+$"], "t: the pattern backtracks too much"),
])
def test_a_bad_pattern_is_named(folder, arguments, cause):
    assert cause in complaint("grep", *arguments, folder({"t": b"a" * 60 + b"!\n"}))


def test_json(folder):
    source = folder({"a.byml": byml({"A": 1, "B": 'say "é"'}), "b.txt": b"say\n"})
    assert sorted(report("grep", "say", source), key=str) == [
        {"path": "a.byml.json", "line": 3, "text": '  "B": "say \\"é\\""'},
        {"path": "b.txt", "line": 1, "text": "say"},
    ]
    assert report("grep", "-l", "B", source) == [{"path": "a.byml.json"}]
    assert report("grep", "-c", "say", source, "b.txt") == [{"path": "b.txt", "count": 1}]
    assert report("grep", "nothing", source, status=1) == []


def test_a_terminal_gets_colour_and_no_controls(folder, monkeypatch):
    source = folder({"a\x1b.txt": "x \x1b[2J\rhit\u202e hit\r\n".encode()})
    assert on_terminal("grep", "hit", source) == (
        "\x1b[35ma\\x1b.txt\x1b[0m:x \\x1b[2J\\r\x1b[31mhit\x1b[0m\\u202e \x1b[31mhit\x1b[0m\n"
    )
    monkeypatch.setenv("NO_COLOR", "1")
    assert on_terminal("grep", "-l", "hit", source) == "a\\x1b.txt\n"


def test_damage_is_reported_once_and_the_search_goes_on(folder):
    good = byml({"Name": "needle"})
    source = folder({"bad.msbt": msbt([("A", ["needle"])])[:40], "bad.pack.zs": zstd(b"SARC")[:-3],
                     "good.byml": good, "mixed.pack": sarc({"a.byml": good[:-9], "b.byml": good})})
    for flags, damaged in (([], 3), (["--include=*.byml.json"], 2)):
        done = tool("grep", "-l", *flags, "needle", source, status=2)
        assert sorted(done.stdout.split()) == [b"good.byml.json", b"mixed.pack/b.byml.json"]
        reported = [line.split(b": ")[1] for line in done.stderr.splitlines() if b"offset" in line]
        assert sorted(reported) == [b"bad.msbt", b"bad.pack", b"mixed.pack/a.byml"][-damaged:]


def test_binary_files_are_searched_only_on_request(folder):
    source = folder({"blob": b"\0needle\0", "latin.txt": b"needle \xe9\nneedle\n"})
    done = tool("grep", "needle", source)
    assert done.stdout == b"latin.txt:needle\n"
    assert done.stderr == b"corefs-tool: latin.txt: binary file matches\n"
    assert sorted(lines("grep", "-l", "-oviews=raw", "^needle$", source)) == ["blob", "latin.txt"]
    assert b"blob: binary file matches" in tool("grep", "needle", source, "blob").stderr


def test_lines_of_a_stored_file_span_its_reads(folder):
    text = b"".join(b"%d %s\n" % (n, b"x" * (n * 997 % 5000)) for n in range(1000))
    source = folder({"long.txt": text + b"y" * 1_200_000 + b"0 x"})
    assert tool("grep", "-n", "0 x*$", source).stdout == gnu_grep(source, "-n", "0 x*$").stdout


def test_a_class_does_not_run_on_through_the_lines(folder):
    source = folder({"a.byml": byml([{"Name": n} for n in range(30_000)] + ["Name END"])})
    assert lines("grep", "-cE", "Name(.|[[:space:]])*END", source) == ["a.byml.json:1"]


def test_lines_before_a_late_nul_are_text(folder):
    done = tool("grep", "hit", folder({"t": b".\n" * 30_000 + b"hit 1\n\0\nhit 2\n"}))
    assert (done.stdout, done.stderr) == (b"t:hit 1\n", b"corefs-tool: t: binary file matches\n")


def test_missing_parents_give_one_warning(folder):
    source = folder({f"{n}.bgyml": byml({"$parent": f"Work/P{n}.gyml", "A": 1}) for n in range(3)})
    done = tool("grep", "-l", "-oviews=resolved", '"A"', source)
    assert len(done.stdout.split()) == 3 and done.stderr.count(b": missing: ") == 1


def test_a_document_stands_for_its_views(folder):
    source = folder({"a.byml.zs": zstd(byml({"A": 1}))})
    assert lines("grep", "A", source, "a.byml.zs") == ['a.byml.json:  "A": 1']


def many_lines(folder):
    """40 MB of output from 300 small files, in folders of uneven size."""
    document = byml(["x" * 1000] * 130)
    packs = {f"{n}.pack": sarc({f"{i % 3}/{i}.byml": document for i in range(n * n // 16)})
             for n in range(4, 24)}
    return folder(packs)


@pytest.mark.threads
def test_the_order_is_that_of_one_thread(folder):
    source = many_lines(folder)
    command = '{} "$1" grep -n x "$2" | cksum'
    one_core = f"taskset -c {min(os.sched_getaffinity(0))}"
    assert shell(command.format(""), TOOL, source) == shell(command.format(one_core), TOOL, source)


@pytest.mark.plain
def test_output_does_not_pile_up_behind_a_slow_reader(folder, tmp_path):
    command = 'command time -o "$3" -f %M "$1" grep x "$2" | (sleep 0.3; wc -c)'
    size = int(shell(command, TOOL, many_lines(folder), tmp_path / "peak"))
    assert int((tmp_path / "peak").read_text()) * 1024 < size * 0.6


def test_a_closed_pipe_ends_a_search_that_has_nothing_to_write(folder):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([TOOL, "grep", "nothing", folder(game())], stdout=writer,
                          stderr=subprocess.DEVNULL)
    os.close(writer)
    assert done.returncode == -signal.SIGPIPE


def test_a_full_disk_is_an_error(folder):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([TOOL, "grep", "", folder({"t": b"x\n"})], stdout=full,
                              stderr=subprocess.PIPE)
    assert done.returncode == 2 and b"No space left" in done.stderr
