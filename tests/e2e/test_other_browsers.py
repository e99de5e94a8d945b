import contextlib
import io
import os
import random
import re
import signal
import stat
import subprocess
import sys
import zipfile

import pytest

from seedb.cli.local.browser import this_platform
from seedb.protocol.caller import Caller
from seedb_daemon.browsers.executable import find_chrome
from tests.site.cli import scratch_seedb
from tests.site.server import OFFLINE_FLAGS, Reply
from tests.site.terminal import on_terminal

LIST = "/last-known-good-versions-with-downloads.json"


@pytest.fixture(scope="module")
def seedb():
    with scratch_seedb(SEEDB_CHROME="", no_proxy="127.0.0.1") as cli:
        yield cli


@pytest.fixture
def chrome(tmp_path):
    """A Chrome that seedb did not start: its process, its port and its socket's address."""
    if sys.platform == "win32":
        pytest.skip("it is ended as a Unix process group")
    flags = ["--headless", "--remote-debugging-port=0", f"--user-data-dir={tmp_path}", *OFFLINE_FLAGS]
    command = [find_chrome(Caller.here()), *flags, *["--no-sandbox"] * (os.geteuid() == 0), "about:blank"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        found = next(filter(None, (re.search(r"ws://.*:(\d+)/\S+", line) for line in process.stderr)))
        yield process, found[1], found[0]
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def test_a_connected_browser_is_driven_and_left_running(seedb, site, chrome):
    process, port, socket = chrome
    connected = seedb.json("browser", "connect", port)
    assert (connected["name"], connected["kind"], connected["current"]) == ("remote", "remote", True)
    assert seedb.json("browser", "connect", port)["name"] == "remote"
    assert seedb.json("open", site.page("<title>Far away</title>"))["browser"] == "remote"
    assert len(seedb.js("'x'.repeat(3e6)")) == 3e6
    seedb("cookies", "set", "a", "1")
    assert seedb.js("document.cookie") == "a=1"
    seedb.fails("USAGE", "browser", "connect", socket, "--name", "default")
    seedb("browser", "disconnect", "remote")
    assert seedb.records("browser", "list") == [] and process.poll() is None

    site.routes["/json/version"] = {"webSocketDebuggerUrl": socket}
    said = seedb("--debug", "browser", "connect", site.url("/?token=hunter2"), "--name", "farm")
    assert site.asked[-1].query == {"token": "hunter2"}
    assert "hunter2" not in said + said.err + seedb("browser", "list") + seedb("daemon", "logs")
    seedb("daemon", "stop")
    assert "seedb browser connect farm" in seedb.fails("NO_BROWSER", "open")
    assert seedb.json("browser", "connect", "farm")["name"] == "farm"
    assert not [file for file in seedb.home.rglob("*.json") if "hunter2" in file.read_text()]
    [kept] = [tab for tab in seedb.records("tab", "list") if tab["title"] == "Far away"]
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    seedb.fails("BROWSER_GONE", "eval", "1", "--tab", kept["tab"])
    seedb.fails("NO_BROWSER", "open")


def test_a_failed_connection_names_no_token(seedb, site):
    site.routes["/hunter2/json/version"] = "<p>Not a browser"
    for scheme in "ws", "http":
        address = f"{scheme}://me:hunter2@127.0.0.1:{site.port}/hunter2?key=hunter2"
        assert "hunter2" not in seedb.fails("NO_BROWSER", "--debug", "browser", "connect", address)
    assert "hunter2" not in seedb("daemon", "logs")
    for address in "99999", "ftp://127.0.0.1", "ws://":
        seedb.fails("BAD_VALUE", "browser", "connect", address)


def publish(site, archive, version="156.0.1.2"):
    downloads = {"chrome": [{"platform": this_platform(), "url": site.url("/chrome.zip")}]}
    site.routes[LIST] = {"channels": {"Beta": {"version": version, "downloads": downloads}}}
    site.routes["/chrome.zip"] = archive


def packed(entries):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, (mode, content) in entries.items():
            entry = zipfile.ZipInfo(f"chrome-{this_platform()}/{name}")
            entry.external_attr = mode << 16
            archive.writestr(entry, content)
    return data.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="the archive is laid out as for Linux")
@pytest.mark.slow
def test_an_installed_browser_is_the_one_launched(seedb, site, tmp_path):
    install = ["browser", "install", "--channel", "beta", "--mirror", site.url()]
    script = f'#!/bin/sh\ntouch {tmp_path}/ran\nexec "{find_chrome(Caller.here())}" "$@"\n'
    entries = {"real": (0o755, script), "chrome": (stat.S_IFLNK | 0o777, "real")}
    archive = packed({**entries, "data": (0o644, random.Random(1).randbytes(3 << 20))})
    for broken, code in [(Reply("", 404), "NETWORK"), (archive[:-99], "CHANGED"), (packed({}), "CHANGED")]:
        publish(site, broken)
        seedb.fails(code, *install)
    publish(site, archive, version="../out")
    seedb.fails("CHANGED", *install)
    assert list((seedb.home / "state/chrome").iterdir()) == []

    publish(site, archive)
    seedb.fails("UNSUPPORTED", "browser", "install", "--mirror", site.url())
    status, shown = on_terminal(seedb, *install)
    assert status == 0 and "3/3" in shown
    del site.routes["/chrome.zip"]
    assert seedb.json(*install)["version"] == "156.0.1.2"
    seedb("browser", "launch", "--headless")
    assert seedb.json("open", site.page("<title>Here</title>"))["title"] == "Here"
    assert (tmp_path / "ran").exists()
