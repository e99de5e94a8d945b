"""The daemon's life: starting, being replaced, stopping, and what it does with bad callers."""

import json
import os
import queue
import shutil
import socket
import stat
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import seedb
from seedb import __version__
from seedb.common.socket_address import address
from tests.site.desktop import eventually
from tests.site.processes import is_alive
from tests.site.shop import PASSWORD

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these use the Unix socket and signals")

OLD_DAEMON = "import seedb; seedb.__version__ = '0.0.1'; from seedb_daemon.__main__ import main; main()"


def pid(cli):
    return cli.json("daemon", "status")["pid"]


class Line:
    """A connection to the daemon of a test's home."""

    def __init__(self, cli):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(60)
        self.socket.connect(address(cli.env, str(cli.cwd)))
        self.replies = self.socket.makefile("rb")
        self.cli = cli

    def send(self, **message):
        self.socket.sendall(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    def call(self, id, method, **request):
        # This call may be the one that launches the shared browser, which must stay on loopback.
        settings = {"agent": self.cli.env["SEEDB_AGENT"], "chrome_args": self.cli.env["SEEDB_CHROME_ARGS"]}
        caller = {"settings": settings, "cwd": "/", "env": self.cli.env}
        self.send(id=id, method=method, params={"version": __version__, "caller": caller, "request": request})

    def reply(self):
        return json.loads(self.replies.readline())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.replies.close()
        self.socket.close()


@pytest.fixture
def stuck(site):
    """The address of a page that never answers, and a function that waits until it was asked for."""
    asked = queue.Queue()
    site.routes["/stuck"] = lambda _: asked.put(1) or (site.stopping.wait(120) and "")
    return site.url("/stuck"), lambda: asked.get(timeout=60)


def tabs_of(cli):
    return [tab for tab in cli.records("tab", "list") if tab["owner"] == cli.env["SEEDB_AGENT"]]


def wait_for_no_tabs(cli):
    """A cancelled `open` closes its tab after its caller has gone, so there is nothing to wait on."""
    assert any(not tabs_of(cli) for _ in range(200))


def test_racing_commands_get_one_daemon_and_one_browser(own_cli):
    assert own_cli.json("daemon", "status") == {"running": False, "pid": None, "version": None}
    assert not (own_cli.home / "state").exists()

    racers = [own_cli.start("open", "-o", "json") for _ in range(4)]
    opened = [json.loads(racer.communicate(timeout=120)[0]) for racer in racers]

    assert len({tab["tab"] for tab in opened}) == 4
    log = own_cli("daemon", "logs")
    assert (log.count("started: pid"), log.count("launched default")) == (1, 1)
    for name in ["daemon.sock", "state"]:
        assert stat.S_IMODE((own_cli.home / name).stat().st_mode) & 0o077 == 0


def test_the_daemon_that_a_first_open_starts_keeps_nothing_of_its_caller(own_cli):
    beside_home = own_cli.having(cwd=own_cli.home.parent, SEEDB_HOME=own_cli.home.name)
    reading, writing = os.pipe()
    opening = beside_home.start("open", pass_fds=[writing])
    os.close(writing)
    opening.communicate(timeout=120)

    daemon = psutil.Process(pid(own_cli))
    assert opening.returncode == 0 and "--for-open" in daemon.cmdline()
    assert os.path.samefile(daemon.cwd(), own_cli.home / "state") and os.getsid(daemon.pid) == daemon.pid
    os.set_blocking(reading, False)
    assert os.read(reading, 1) == b""
    os.close(reading)


def test_a_killed_daemon_is_reported_and_then_replaced(own_cli, stuck):
    url, reached = stuck
    waiting = own_cli.start("open", url, "-o", "json")
    reached()
    relayed = own_cli.start("open", url + "?again", "-o", "json")
    reached()
    first = pid(own_cli)

    psutil.Process(first).kill()

    for command in [waiting, relayed]:
        assert json.loads(command.communicate(timeout=60)[1])["error"]["code"] == "DAEMON"
        assert command.returncode == 3
    assert (own_cli.home / "daemon.sock").exists()
    assert own_cli.json("open")["tab"] == "t3"
    assert pid(own_cli) != first


def test_a_deleted_socket_or_home_leaves_one_daemon(own_cli, tmp_path):
    cli = own_cli.having(cwd=tmp_path)
    first = psutil.Process(cli.json("daemon", "start")["pid"])
    (cli.home / "daemon.sock").unlink()
    assert cli.json("daemon", "start")["pid"] == first.pid

    shutil.rmtree(cli.home)
    second = cli.json("daemon", "start")["pid"]

    eventually(lambda: not is_alive(first))
    assert pid(cli) == second != first.pid


def test_commands_that_race_a_restart_meet_no_closing_browser(own_cli):
    own_cli("open")
    racers = [own_cli.start(*words) for words in [["browser", "restart", "default"], *[["open"]] * 4]]
    complaints = "".join(racer.communicate(timeout=120)[1] for racer in racers)
    assert "INTERNAL" not in complaints and own_cli("open")


def test_a_daemon_of_another_version_is_replaced(own_cli):
    with subprocess.Popen([sys.executable, "-c", OLD_DAEMON], env=own_cli.env, stdout=subprocess.PIPE) as old:
        try:
            old.stdout.read()
            assert own_cli.json("daemon", "status")["version"] == "0.0.1"

            assert own_cli.records("tab", "list") == []

            assert old.wait(60) == 0
            assert own_cli.json("daemon", "status")["version"] == __version__
        finally:
            old.kill()


def installed_copy(folder):
    """Copy the code into `folder`, and give the variables that make `seedb` run from there."""
    root = Path(seedb.__file__).parent.parent
    for name in ("seedb", "daemon", "extension", "lib", "skill"):
        skip = shutil.ignore_patterns("recordings")
        shutil.copytree(root / name, folder / name, ignore=skip, dirs_exist_ok=True)
    return {"PYTHONPATH": os.pathsep.join([str(folder), str(folder / "daemon")])}


def test_only_other_code_of_the_same_version_replaces_the_daemon(own_cli, tmp_path):
    copy = own_cli.having(**installed_copy(tmp_path))
    own_cli("tab", "list")
    first = pid(own_cli)

    copy("tab", "list")
    assert pid(own_cli) == first, "two installations of the same code share a daemon"

    installed_copy(tmp_path)
    (tmp_path / "seedb/common/patched.py").write_text("FIXED = True")
    copy("tab", "list")
    second = pid(own_cli)
    assert second != first

    installed_copy(tmp_path)
    copy("tab", "list")
    assert pid(own_cli) != second, "a daemon whose files were installed again is out of date"


def test_a_login_survives_a_stop_and_old_tabs_do_not(own_cli, shop, stuck):
    own_cli("open", shop.url("/"))
    form = f"new URLSearchParams({{name: 'ada', password: '{PASSWORD}'}})"
    own_cli.js(f"fetch('/login', {{method: 'POST', body: {form}}}).then(reply => reply.ok)")
    chrome = own_cli.records("browser", "list")[0]["pid"]
    url, reached = stuck
    waiting = own_cli.start("open", url, "-o", "json")
    reached()

    assert own_cli("daemon", "stop") == "stopped\n"

    error = json.loads(waiting.communicate(timeout=60)[1])["error"]
    assert (waiting.returncode, error["code"], bool(error["hint"])) == (3, "DAEMON", True)
    assert not psutil.pid_exists(chrome)
    assert own_cli("daemon", "stop") == "not running\n"
    assert own_cli.json("open", shop.url("/account"))["title"] == "Account of ada"
    assert [tab["tab"] for tab in own_cli.records("tab", "list")] == ["t3"]
    assert "t1 is no longer open" in own_cli.fails("NO_TAB", "tab", "use", "t1")


def test_a_home_may_be_relative_deep_and_oddly_named(own_cli):
    deep = own_cli.having(SEEDB_HOME="我的 folder/" + "deep/" * 25)
    try:
        started = deep.json("daemon", "start")["pid"]
        assert deep.records("tab", "list") == []
        assert pid(deep) == started
    finally:
        deep("daemon", "stop")


def test_a_home_that_cannot_be_made_is_named(own_cli):
    (own_cli.home / "file").write_text("")

    assert "SEEDB_HOME" in own_cli.having(SEEDB_HOME="file/home").fails("DAEMON", "tab", "list")


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b"GET / HTTP/1.1", -32700),
        (b'{"jsonrpc":"2.0","id":1,"method":"\xff"}', -32700),
        (b'{"jsonrpc":"2.0","params":' + b"[" * 100_000, -32700),
        (b"[]", -32600),
        (b'{"jsonrpc":"1.0","id":1,"method":"tab.list"}', -32600),
        (b'{"jsonrpc":"2.0","id":{},"method":"tab.list"}', -32600),
        (b'{"jsonrpc":"2.0","method":"$/cancel","params":5}', -32600),
        (b'{"jsonrpc":"2.0","id":1,"method":"daemon.stop","params":5}', -32600),
        (b'{"jsonrpc":"2.0","id":1,"method":"nope","params":{}}', -32601),
        (b'{"jsonrpc":"2.0","id":1,"method":"tab.list","params":{}}', -32602),
    ],
    ids=lambda value: str(value)[:60],
)
def test_a_malformed_message_costs_only_its_connection(running_seedb, line, code):
    with Line(running_seedb) as good, Line(running_seedb) as bad:
        bad.socket.sendall(line + b"\n")
        assert bad.reply()["error"]["code"] == code

        good.send(id=1, method="daemon.status")
        assert good.reply()["result"]["running"]


def test_one_call_is_cancelled_and_its_connection_goes_on(cli, stuck):
    url, reached = stuck
    with Line(cli) as line:
        line.call(1, "tab.open", url=url)
        reached()
        line.send(method="$/cancel", params={"id": 1})

        assert "cancelled" in line.reply()["error"]["message"]
        assert tabs_of(cli) == []
        line.call(2, "tab.open")
        assert line.reply()["result"]["url"] == "about:blank"


def test_a_timeout_is_reported_and_leaves_no_tab(cli, stuck):
    cli("open")
    cli("tab", "close")

    cli.fails("TIMEOUT", "open", stuck[0], "--timeout", "0.3")

    wait_for_no_tabs(cli)
