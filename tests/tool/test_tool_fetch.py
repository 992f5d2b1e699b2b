"""corefs-tool data --fetch, against a server on loopback."""

import gzip
import http.server
import os
import pty
import signal
import subprocess
import threading

import pytest
from builders.decima import archives
from builders.glacier.documents import hmla
from builders.glacier.types import type_file
from support import shell, wait_until

from .running import HASH_LIST, TOOL, complaint, packed, report, tool
from .test_tool_data import HITMAN, INSTALLED_HORIZON

HASHES = "latest-hashes.7z"
GOOD_HASHES = packed("7zip", {"hash_list.txt": HASH_LIST})


class Handler(http.server.BaseHTTPRequestHandler):
    """A value of `server.files` is bytes, or a function that answers by itself."""

    def do_GET(self):
        name = self.path.removeprefix("/mirror/")
        self.server.requests.append(name)
        answer = self.server.files.get(name)
        if answer is None:
            self.send_error(404)
        elif callable(answer):
            answer(self)
        else:
            self.send(answer, len(answer))

    def send(self, content, size):
        self.send_response(200)
        self.send_header("Content-Length", size)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.files, running.requests = {}, []
        monkeypatch.setenv("COREFS_DATA_MIRROR", f"http://127.0.0.1:{running.server_port}/mirror")
        monkeypatch.setenv("no_proxy", "*")
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.shutdown()


@pytest.fixture
def default(tmp_path):
    return tmp_path / "data-home/corefs"


@pytest.fixture
def hitman(folder, default):
    """A source that lacks only the hash list, which has no checksum, so a test can make one."""
    default.mkdir(parents=True)
    (default / "properties.txt").write_bytes(b"Name\n" * 50_000)
    (default / "hash_list.hmla").write_bytes(hmla(keys=["Name"] * 25_000))
    (default / "types.json").write_bytes(type_file(game=None))
    return folder(HITMAN)


def fetched(default):
    return set(os.listdir(default)) - {"properties.txt", "hash_list.hmla", "types.json"}


def test_a_file_is_fetched_once_and_kept_as_published(server, hitman, default):
    def redirect(handler):
        handler.send_response(302)
        handler.send_header("Location", "/mirror/v2")
        handler.end_headers()

    server.files = {HASHES: redirect, "v2": GOOD_HASHES}
    assert report("data", hitman, status=1) and server.requests == []
    for _ in range(2):
        assert report("data", "--fetch", hitman)["lacking"] == []
    assert server.requests == [HASHES, "v2"] and fetched(default) == {HASHES}
    assert (default / HASHES).read_bytes() == GOOD_HASHES
    assert b"pistol.prim" in tool("ls", "-R", "-onames=title", hitman).stdout


@pytest.mark.parametrize(
    "answer, cause",
    [
        (None, "404"),
        (lambda handler: handler.send(GOOD_HASHES[:50], len(GOOD_HASHES)), "remaining"),
        (GOOD_HASHES[:-20], "it cannot be unpacked"),
        (b"<html>Please log in</html>", "it is not a list of HITMAN's resource paths"),
        (packed("7zip", {"other.txt": b"Name\n"}), "it is not a list of HITMAN's resource paths"),
        (b"", "it is not a list of HITMAN's resource paths"),
    ],
    ids=["missing", "cut", "damaged", "login page", "other content", "empty"],
)
def test_a_bad_download_leaves_nothing_and_can_be_repeated(server, hitman, default, answer, cause):
    server.files = {HASHES: answer}
    said = complaint("data", "--fetch", hitman)
    assert f"cannot fetch {HASHES} from http://127.0.0.1" in said and cause in said
    assert fetched(default) == set()
    server.files = {HASHES: GOOD_HASHES}
    tool("data", "--fetch", hitman)
    assert fetched(default) == {HASHES}


@pytest.mark.parametrize(
    "size, cause",
    [(307316, "it has 307316 bytes"), (307317, "SHA-256"), (307318, "it is larger than")],
)
def test_a_file_must_have_its_size_and_checksum(server, folder, default, size, cause):
    server.files = {"hzd_types.json.gz": bytes(size)}
    said = complaint("data", "--fetch", folder(INSTALLED_HORIZON))
    assert "hzd_types.json.gz" in said.splitlines()[0] and cause in said.splitlines()[0]
    assert server.requests == ["hzd_types.json.gz", "hzd_paths.txt.gz"] and not default.exists()


def test_with_no_source_everything_is_tried_and_one_failure_stops_no_other(server, default):
    server.files = {HASHES: GOOD_HASHES}
    assert complaint("data", "--fetch").count("cannot fetch") == 17
    assert len(set(server.requests)) == 18 and fetched(default) == {HASHES}


def test_a_short_list_of_the_users_own_is_not_overwritten(server, hitman, default):
    (default / "properties.txt").write_bytes(b"m_mine\n")
    server.files = {HASHES: GOOD_HASHES}
    assert b"properties.txt is not the" in tool("data", "--fetch", hitman, status=2).stderr
    assert (default / "properties.txt").read_bytes() == b"m_mine\n"


def test_a_damaged_copy_is_replaced(server, hitman, default):
    (default / HASHES).write_bytes(GOOD_HASHES[:-20])
    server.files = {HASHES: GOOD_HASHES}
    assert report("data", "--fetch", hitman)["unusable"] == []


def test_an_interrupted_download_leaves_nothing(server, hitman, default):
    stopped = threading.Event()
    server.files = {HASHES: lambda handler: (handler.send(b"7z", 999), stopped.wait(30))}
    with subprocess.Popen([TOOL, "data", "--fetch", hitman]) as process:
        wait_until(lambda: server.requests)
        process.send_signal(signal.SIGKILL)
    stopped.set()
    assert fetched(default) == set()


def test_only_a_terminal_gets_progress(server, hitman, default, monkeypatch):
    server.files = {HASHES: GOOD_HASHES}
    assert tool("data", "--fetch", hitman).stderr == f"corefs-tool: fetched {HASHES}\n".encode()
    (default / HASHES).unlink()
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    subprocess.run([TOOL, "data", "--fetch", hitman], stderr=terminal, check=True)
    assert f"100%  0.0 MB  {HASHES}".encode() in os.read(screen, 9999)
    os.close(screen)
    os.close(terminal)


def test_the_three_commands_on_a_real_pack(server, corpus, folder, mount):
    horizon = corpus / "decima-horizon"
    for path in "types/hzd_types.json.gz", "paths/hzd_paths.txt.gz":
        server.files[os.path.basename(path)] = (horizon / path).read_bytes()
    pack = (corpus / "oodle/files/packs/hzd/Initial.bin").read_bytes()
    game = folder({"Packed_DX12/Initial.bin": pack, "Packed_DX12/Patch.bin": archives.pack({})})
    tool("data", "--fetch", game)
    tree = mount(game, "merge")
    found = shell("grep -r --include=English.tsv bandit \"$1\"", tree.path)
    assert "/Packed_DX12/game/localized/sentences/" in found and tree.log() == ""


def test_every_checksum_that_the_corpus_can_confirm(server, corpus, default):
    for path in corpus.glob("decima-horizon/*/*.gz"):
        server.files[path.name] = path.read_bytes()
    for path in corpus.glob("decima-killzone/*.gz"):
        server.files[path.stem] = gzip.decompress(path.read_bytes())
    for path in corpus.glob("glacier-more/files/types/h?/*.json"):
        server.files[f"{path.parent.name}_{path.name}"] = path.read_bytes()
    server.files["hash_list.hmla"] = (corpus / "glacier/files/names/hash_list.hmla").read_bytes()
    complaint("data", "--fetch")
    assert set(os.listdir(default)) == set(server.files) and len(server.files) == 12
