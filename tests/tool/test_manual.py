"""The manual and the completions, held against --help and each other."""

import re

import pytest
from support import BUILD, PROJECT, shell

PROGRAMS = ["corefs", "corefs-tool"]


def options_in_help(program):
    text = shell('"$1" --help', BUILD / program)
    flags = re.findall(r"^  (?:(-\w), |    )(--[\w-]+)", text, re.MULTILINE)
    options = re.findall(r"^  (-o \w+)", text, re.MULTILINE)
    return {flag for pair in flags for flag in pair if flag} | set(options)


def options_in_manual(program):
    found = set()
    for line in (PROJECT / "man" / f"{program}.1").read_text().splitlines():
        if option := re.match(r"\.It Fl o Cm (\w+)", line):
            found.add(f"-o {option[1]}")
        elif line.startswith(".It Fl "):
            found.update(f"-{name}" for name in re.findall(r"Fl (\S+)", line) if name != "o")
    return found


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_manual_has_the_options_of_help(program):
    assert {"-h", "--version", "-o cache"} < options_in_help(program)
    assert options_in_manual(program) == options_in_help(program)


def test_each_command_has_its_own_help():
    summary = shell('"$1" --help', BUILD / "corefs-tool")
    usages = re.findall(r"^  ([a-z]+) (.*)", summary, re.MULTILINE)
    assert len(usages) == 11
    for command, usage in usages:
        text = shell('"$1" "$2" --help', BUILD / "corefs-tool", command)
        assert text.startswith(f"Usage: corefs-tool {command} [-o OPTION,...] {usage}\n")
        assert ("--fetch" in text) == (command == "data")


def test_every_page_is_referred_to_and_every_reference_is_a_page():
    pages = list((PROJECT / "man").iterdir())
    text = "".join(page.read_text() for page in pages)
    referred_to = {".".join(pair) for pair in re.findall(r"\bXr (\S+) (\d)", text)}
    in_readme = set(re.findall(r"\]\(man/(.+?)\)", (PROJECT / "README.md").read_text()))
    assert referred_to == in_readme == {page.name for page in pages}


@pytest.mark.parametrize("program", PROGRAMS)
def test_zsh_completes_every_flag(program):
    words = set(re.findall(r"-[\w-]+", (PROJECT / "scripts/packaging/completion.zsh").read_text()))
    assert {flag for flag in options_in_help(program) if " " not in flag} <= words


@pytest.mark.parametrize(
    "line, expected",
    [
        ("corefs --fo", ["--foreground"]),
        ("corefs -o merge,ca", ["merge,cache="]),
        ("corefs -o depth=1,nop", ["1,nopush"]),
        ("corefs-tool ls -o views=raw:j", ["json"]),
        ("corefs-tool ex", ["extract"]),
        ("corefs-tool diff --m", ["--mod"]),
        ("corefs-tool grep --fi", ["--fixed-strings", "--files-with-matches"]),
        ("corefs-tool extract --f", ["--force", "--flat"]),
        ("corefs-tool ls -o views=res", ["resolved"]),
        ("corefs --u", ["--unmount"]),
    ],
)
def test_bash_completion(line, expected):
    script = """source "$1"; PATH=$2:$PATH; COMP_LINE=$3; COMP_POINT=${#3}; words=($3)
                COMP_CWORD=$((${#words[@]} - 1)); _corefs "${words[0]}"; echo "${COMPREPLY[@]}" """
    completion = PROJECT / "scripts/packaging/completion.bash"
    assert shell(script, completion, BUILD, line).split() == expected
