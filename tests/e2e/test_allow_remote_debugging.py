"""The user's own Chrome with no extension: Chrome's "Allow remote debugging"."""

import json
import os
import subprocess
import sys

import pytest

from seedb.protocol.caller import Caller
from seedb_daemon.browsers.executable import find_chrome
from tests.site.desktop import eventually
from tests.site.server import OFFLINE_FLAGS, Reply

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the dialog is answered with xdotool")

MINE = "<title>Mine</title><a href=/mine.bin style='position: fixed; inset: 50% 0 0'>Download</a>"


@pytest.fixture
def everyday(own_cli, site, screen, tmp_path):
    """A `Cli`, beside a Chrome in its usual folder that has the setting on and shows the user's page."""
    folder = tmp_path / "chromium"
    (folder / "Default").mkdir(parents=True)
    (folder / "Local State").write_text(
        json.dumps({"devtools": {"remote_debugging": {"user-enabled": True}}})
    )
    preferences = {
        "download": {"default_directory": str(tmp_path / "Downloads")},
        "safebrowsing": {"enabled": False},
    }
    (folder / "Default/Preferences").write_text(json.dumps(preferences))
    attachment = Reply(b"data", headers={"Content-Disposition": "attachment"})
    site.routes.update({"/mine": MINE, "/mine.bin": attachment, "/agents.bin": attachment})
    cli = own_cli.having(XDG_CONFIG_HOME=str(tmp_path), HOME=str(tmp_path))
    assert "chrome://inspect" in cli.fails("NO_BROWSER", "browser", "connect")
    flags = [
        *OFFLINE_FLAGS,
        "--no-first-run",
        "--password-store=basic",
        "--test-type",
        f"--user-data-dir={folder}",
    ]
    flags += ["--window-position=0,0", "--window-size=1280,900"] + ["--no-sandbox"] * (os.geteuid() == 0)
    command = [find_chrome(Caller.here()), *flags, site.url("/mine")]
    with subprocess.Popen(command, env=cli.env | screen.env, stderr=subprocess.DEVNULL) as chrome:
        try:
            eventually(lambda: site.asked and (folder / "DevToolsActivePort").exists())
            yield cli
        finally:
            chrome.terminate()


@pytest.mark.slow
def test_connect_finds_the_browser_waits_for_allow_and_leaves_the_users_things_alone(
    everyday, site, screen, tmp_path
):
    cli = everyday
    with cli.start("browser", "connect") as connecting:
        assert "presses Allow" in connecting.stderr.readline()
        eventually(lambda: press_allow(screen) or connecting.poll() is not None)
    assert connecting.returncode == 0

    (mine,) = cli.records("tab", "list")
    assert (mine["title"], mine["owner"]) == ("Mine", "user")
    cli.fails("DENIED", "tab", "close", mine["tab"])
    cli("open", site.page("<a href=/agents.bin>File</a>"))
    assert cli.json("click", "text=File", "--download")["downloads"] == [
        str(tmp_path / "Downloads/agents.bin")
    ]

    def download_as_the_user():
        screen.xdotool("mousemove", 300, 700, "click", 1)
        return (tmp_path / "Downloads/mine.bin").exists()

    eventually(download_as_the_user)
    cli("browser", "disconnect", "remote")


def press_allow(screen):
    """The button's height depends on the fonts, and a click beside it does nothing."""
    for y in (306, 280, 332):
        screen.xdotool("mousemove", 803, y, "click", 1)
