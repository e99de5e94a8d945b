"""What differs on macOS, in a sandbox and on another machine, as far as Linux can stand in for them."""

import contextlib
import os
import re
import signal
import subprocess
import sys

import pytest

from seedb.protocol.caller import Caller
from seedb_daemon.browsers.executable import find_chrome
from seedb_daemon.browsers.launched import _keychain_flags
from tests.site.desktop import eventually
from tests.site.server import OFFLINE_FLAGS, Reply

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these imitate other systems on Linux")

AS_ON_MACOS = """
from seedb_daemon.browsers.launched import LaunchedBrowser
from seedb_daemon.sites import workers
from seedb_daemon.__main__ import main
LaunchedBrowser.holds_blank_tab, workers._FORKS = True, False
main()
"""
IN_SANDBOX = """
import errno, sys
from seedb.cli.launcher import main
def refuse(event, args):
    if event == "socket.connect":
        raise PermissionError(errno.EPERM, "Operation not permitted")
sys.addaudithook(refuse)
main()
"""


def test_session_logins_and_workers_by_the_ways_of_macos(own_cli, site):
    with subprocess.Popen(
        [sys.executable, "-c", AS_ON_MACOS], env=own_cli.env, stdout=subprocess.PIPE
    ) as daemon:
        try:
            daemon.stdout.readline()
            own_cli("open", site.page("<script>document.cookie = 'session=kept; path=/'</script>"))
            assert len(own_cli.records("tab", "list")) == 1
            own_cli("tab", "close")
            own_cli("browser", "restart", "default")
            own_cli("open", site.page("<p>Again"))

            assert own_cli.json("run", "await (await seedb.tab()).eval('document.cookie')") == "session=kept"
            assert own_cli.json("daemon", "status")["pid"] == daemon.pid
        finally:
            own_cli("daemon", "stop")


def test_an_idle_headless_browser_closes_and_keeps_its_logins(own_cli, site):
    site.routes["/in"] = Reply("<p>In", headers={"Set-Cookie": "session=kept"})
    own_cli.having(SEEDB_CLOSE_AFTER="2")("open", site.url("/in"))

    eventually(lambda: own_cli.records("browser", "list") == [])

    own_cli("open", site.page("<p>Again"))
    assert own_cli.js("document.cookie") == "session=kept"


def test_only_a_new_profile_gets_the_mock_keychain(tmp_path):
    new, old = tmp_path / "new", tmp_path / "old"
    new.mkdir(), old.mkdir()
    assert _keychain_flags(new) == ["--use-mock-keychain"]
    (new / "Local State").touch(), (old / "Local State").touch()

    assert (_keychain_flags(new), _keychain_flags(old)) == (["--use-mock-keychain"], [])


@pytest.mark.parametrize("command", [["tab", "list"], ["doctor"]])
def test_a_sandbox_that_refuses_the_socket_is_named(running_seedb, command):
    done = subprocess.run(
        [sys.executable, "-c", IN_SANDBOX, *command], env=running_seedb.env, capture_output=True, text=True
    )

    assert done.returncode and "a sandbox refuses" in done.stdout + done.stderr
    assert "sandbox.network.allowUnixSockets" in done.stdout + done.stderr


@pytest.fixture
def far_chrome():
    """The port of a Chrome that calls itself a Mac, and has a /tmp of its own in place of ours."""
    apart = [
        "unshare",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        'mount -t tmpfs none /tmp && exec "$@"',
        "sh",
    ]
    if subprocess.run([*apart, "true"], capture_output=True).returncode:
        pytest.skip("needs unshare")
    flags = ["--headless", "--no-sandbox", "--remote-debugging-port=0", "--user-data-dir=/tmp/chrome"]
    command = [
        *apart,
        find_chrome(Caller.here()),
        *flags,
        "--user-agent=Macintosh",
        *OFFLINE_FLAGS,
        "about:blank",
    ]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True, cwd="/"
    ) as process:
        yield next(filter(None, (re.search(r"ws://.*:(\d+)/", line) for line in process.stderr)))[1]
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def test_a_browser_on_another_machine_gets_files_and_its_own_keys(own_cli, site, far_chrome):
    content = bytes(range(256)) * 9000
    (own_cli.cwd / "sent é.bin").write_bytes(content)
    site.routes["/got"] = "ok"
    site.routes["/report.bin"] = Reply(content, headers={"Content-Disposition": "attachment"})
    own_cli("browser", "connect", far_chrome)
    own_cli(
        "open",
        site.page("""<input id=words value='one two three'><a href=/report.bin>Report</a>
    <input id=file type=file onchange="fetch('/got', {method: 'POST', body: this.files[0]})">"""),
    )

    own_cli("upload", "#file", "sent é.bin")
    (saved,) = own_cli.json("click", "text=Report", "--download", "--save", "out")["downloads"]
    own_cli("focus", "#words")
    own_cli(
        "press", "Meta+ArrowRight", "Alt+Backspace", "Meta+ArrowLeft", "Shift+Alt+ArrowRight", "Backspace"
    )

    assert eventually(lambda: [one.body for one in site.asked if one.path == "/got"]) == [content]
    assert own_cli.js("file.files[0].name") == "sent é.bin"
    assert (own_cli.cwd / saved).read_bytes() == content
    assert own_cli.js("words.value") == " two "
    own_cli("eval", "onkeydown = (event) => { window.last = event.key }; 0")
    own_cli("press", "Mod")
    assert own_cli.js("last") == "Meta"
    assert len(own_cli.records("tab", "list")) == 2
