"""Every launcher behaves alike: the Python one, the native one, and that one under sanitizers."""

import contextlib
import json
import os
import queue
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from dataclasses import replace
from pathlib import Path

import pytest

from seedb.common import frames
from tests.site import launchers
from tests.site.cli import HEEDING_CTRL_C, Cli
from tests.site.desktop import eventually

unix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix sockets, signals or a shell")


@pytest.fixture(scope="module", params=["python", "native", "sanitized"])
def program(request, tmp_path_factory):
    if request.param == "sanitized":
        return launchers.sanitized(tmp_path_factory.mktemp("launcher"))
    return launchers.installed() if request.param == "native" else launchers.PYTHON_LAUNCHER


@pytest.fixture
def seedb(cli, program):
    """The daemon takes a native launcher's commands from the second on, so this makes the first."""
    chosen = replace(cli, program=program)
    chosen("open")
    return chosen


def standalone(cli):
    """Both launchers leave to the CLI itself any command that has this variable."""
    return cli.having(_SEEDB_COMPLETE="")


def ways(cli):
    """The CLI itself is the same behind every launcher, so it is tried behind one."""
    return [cli, standalone(cli)] if cli.program == launchers.PYTHON_LAUNCHER else [cli]


def python_modules(cli, *words, **how):
    report = cli.having(PYTHONPROFILEIMPORTTIME="1")(*words, **how).err
    return {line.rpartition("|")[2].strip() for line in report.splitlines()}


def test_a_warm_command_starts_no_python_or_imports_nothing_heavy(seedb):
    loaded = python_modules(seedb, "batch", stdin="tab current\n")

    if launchers.is_native(seedb.program):
        assert loaded == set()
    elif sys.platform == "win32":
        assert "seedb.common.windows_pipe" in loaded and "typer" not in loaded
    else:
        # Some installers write a script that imports `re`.
        extra = loaded - python_modules(replace(seedb, program=sys.executable), "-c", "import re, binascii")
        ours = {"seedb", "seedb.cli", "seedb.cli.launcher", "seedb.common"}
        ours |= {"seedb.common.build", "seedb.common.frames", "seedb.common.socket_address"}
        assert {name for name in extra if not name.startswith("_")} == ours


SAMPLES = [
    ["lib", "list"],
    ["eval", "[{name: '第一 🙂', sum: '=1+1'}, {name: 'a\\u001b[2Jb'}]", "-o", "csv"],
    ["eval", "'half \\ud83d, and not UTF-8: \udcff'"],
    ["eval", "'第'.repeat(400000)"],
    ["eval", "nope()", "-o", "json"],
    ["snapshto", "-o", "jsonl"],
]
_expected = {}


def test_the_bytes_are_those_of_the_cli_itself(seedb):
    for words in SAMPLES:
        said = seedb(*words, exits=None)
        if str(words) not in _expected:
            _expected[str(words)] = standalone(seedb)(*words, exits=None)
        wanted = _expected[str(words)]

        assert said or said.err
        assert (said, said.err, said.status) == (wanted, wanted.err, wanted.status), words


def test_words_and_variables_arrive_as_they_are(seedb):
    words = ["", " ", "*", 'a"b', "c\\", '\\"', "%PATH%", "x\ny\t\x01", "第一 🙂", "z" * 20_000]
    script = (
        "import os; [seedb.args, os.environ['ODD'], os.getcwd(), [n for n in os.environ if '_SEEDB' in n]]"
    )
    folder = seedb.cwd / "我的 folder"
    folder.mkdir()

    for way in ways(seedb):
        got = way.having(cwd=folder, ODD="a=b\n🙂").json("run", "--max", "0", script, "--", *words)

        assert got[:3] == [words, "a=b\n🙂", str(folder)] and set(got[3]) <= {"_SEEDB_COMPLETE"}


def test_a_long_stdin_arrives_whole(seedb):
    text = "".join(random.Random(1).choices("aé第🙂", k=300_000))

    assert seedb("batch", stdin=f"eval \"window.got = '{text}', 1\"\n") and seedb.js("got") == text


def test_stdin_is_left_for_the_next_program_unless_it_is_needed(seedb):
    reading, writing = os.pipe()
    os.write(writing, b"next")
    os.close(writing)

    seedb.start("tab", "current", stdin=reading).communicate(timeout=60)

    with open(reading, "rb") as rest:
        assert rest.read() == b"next"


def test_a_closed_pipe_ends_quietly(seedb):
    for way in ways(seedb):
        with way.start("eval", "'line\\n'.repeat(500000)") as command:
            assert command.stdout.readline() == "line\n"
            command.stdout.close()

            assert (command.stderr.read(), command.wait(60)) == ("", 0)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_or_closed_standard_stream(seedb):
    def shell(rest):
        command = ["sh", "-c", f'exec "$0" {rest}', seedb.program]
        return subprocess.run(command, env=seedb.env, capture_output=True, text=True, timeout=60)

    seedb.js("window.log = []")
    assert "[BAD_VALUE] cannot print: No space" in shell("eval 'log.push(1)' >/dev/full").stderr
    assert "got no commands" in shell("batch <&-").stderr
    assert shell("eval 'log.push(2)' >&-").returncode == 0 and seedb.js("log") == [1, 2]


@unix_only
def test_non_blocking_streams_lose_nothing(seedb):
    (stdin, feed), (printed, stdout) = os.pipe(), os.pipe()
    os.set_blocking(stdin, False), os.set_blocking(stdout, False)
    command = seedb.start("batch", stdin=stdin, stdout=stdout)
    os.close(stdin), os.close(stdout)

    with open(feed, "wb") as lines:
        # More than a pipe holds, so that the launcher finds it empty on the way.
        lines.write(b"# a comment\n" * 50_000 + b"eval \"'z'.repeat(900000)\"\n")
    with open(printed, "rb") as output:
        assert output.read().count(b"z" * 1000) == 900
    assert (command.communicate(timeout=60)[1], command.returncode) == ("", 0)


@unix_only
def test_ctrl_c_ends_quietly_and_cancels_the_work(seedb, site):
    asked, agent = queue.Queue(), seedb.env["SEEDB_AGENT"]
    site.routes["/stuck"] = lambda _: asked.put(1) or (site.stopping.wait(120) and "")
    for way in ways(seedb):
        command = way.start("open", site.url("/stuck"), "--timeout", "0", **HEEDING_CTRL_C)
        asked.get(timeout=60)

        command.send_signal(signal.SIGINT)

        assert (*command.communicate(timeout=60), command.returncode) == ("", "", 130)
        eventually(lambda: [tab["owner"] for tab in seedb.records("tab", "list")].count(agent) == 1)


@contextlib.contextmanager
def daemon_that_answers(reply, folder):
    """Listens in `folder`, and gives each launcher `reply` and a hang-up. Yields the calls that it got."""
    calls = []

    def serve():
        with contextlib.suppress(OSError):
            while True:
                with listening.accept()[0] as connection, connection.makefile("rb") as sent:
                    if sent.readline() == frames.GREETING:
                        calls.append(sent.read(frames.parse_header(sent.read(frames.HEADER_BYTES))[1]))
                        connection.sendall(reply)

    folder.mkdir(parents=True, exist_ok=True)
    with socket.create_server(str(folder / "daemon.sock"), family=socket.AF_UNIX) as listening:
        threading.Thread(target=serve, daemon=True).start()
        yield calls


@pytest.fixture
def alone(program):
    """A launcher in a home where no real daemon runs."""
    with tempfile.TemporaryDirectory() as home:
        yield Cli(Path(home), {"SEEDB_HOME": home}, Path(home), program)


HELLO = frames.frame(frames.STDOUT, b"hello")
BROKEN = {
    "only the start": frames.header(frames.STARTED),
    "half a header": HELLO + HELLO[:3],
    "half a frame": HELLO + HELLO[:-1],
    "an unknown kind": HELLO + b"?" * 64,
    "a late refusal": HELLO + frames.header(frames.REFUSED),
    "a silent stdin": HELLO + frames.header(frames.READ),
}


@unix_only
@pytest.mark.parametrize("reply", BROKEN.values(), ids=BROKEN)
def test_a_daemon_that_breaks_off_is_reported_and_the_command_is_not_repeated(alone, reply):
    with (
        daemon_that_answers(reply, alone.home) as calls,
        alone.start("click", "e1", "-o", "json", stdin=subprocess.PIPE) as command,
    ):
        printed, error = command.stdout.read(), json.loads(command.stderr.read())["error"]

    assert (printed, command.returncode, len(calls)) == ("hello" * (HELLO in reply), 3, 1)
    assert "outcome is unknown" in error["message"]


@unix_only
@pytest.mark.parametrize("reply", [b"", b'{"jsonrpc":"2.0","id":null,"error":{"code":-32700}}\n'])
def test_a_dying_daemon_or_one_from_before_the_launchers_frames_is_passed_over(alone, reply):
    with daemon_that_answers(reply, alone.home):
        assert alone("--version").startswith("seedb ")


@unix_only
@pytest.mark.parametrize(("name", "below"), [("XDG_STATE_HOME", "seedb"), ("HOME", ".local/state/seedb")])
def test_the_socket_is_found_without_a_seedb_home(alone, name, below):
    user = Cli(alone.home, {name: str(alone.home)}, alone.cwd, alone.program)

    with daemon_that_answers(HELLO + frames.header(frames.EXIT, 7), alone.home / below) as calls:
        assert user("tab", "list", exits=7) == "hello"

    assert calls[0].startswith(b"l") == launchers.is_native(alone.program)


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only root can give a file away")
def test_another_users_socket_gets_no_call(alone):
    with daemon_that_answers(frames.header(frames.EXIT), alone.home) as calls:
        os.chown(alone.home / "daemon.sock", 12345, -1)

        assert "another user" in alone.fails("DAEMON", "tab", "list") and calls == []


@unix_only
def test_a_link_to_the_native_launcher_works_and_a_lone_copy_says_what_it_lacks(running_seedb, tmp_path):
    (tmp_path / "link").symlink_to(launchers.installed())
    shutil.copy(launchers.installed(), tmp_path / "copy")

    assert replace(running_seedb, program=str(tmp_path / "link"))("--version")
    assert "seedb-python" in replace(running_seedb, program=str(tmp_path / "copy")).fails("DAEMON", "tab")
