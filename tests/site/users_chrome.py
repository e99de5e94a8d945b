"""A Chrome that seedb did not start, with the extension loaded, and a person to use it."""

import contextlib
import itertools
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from seedb.protocol.caller import Caller
from seedb_daemon.browsers.executable import find_chrome
from seedb_daemon.browsers.extension.folder import origin
from tests.site.cli import scratch_seedb
from tests.site.desktop import can_have_screen, eventually, virtual_screen
from tests.site.server import OFFLINE_FLAGS

_MOVE_PIPE = 'exec "$0" "$@" 3<&0 4>&1 </dev/null >&2'
_FLAGS = [
    *OFFLINE_FLAGS,
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    # Leaves out the warning bar about flags, which would hide the debugging banner.
    "--test-type",
    "--window-position=0,0",
    # Drawing the address bar's popups ahead of time doubles the cost of a start.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    "--window-size=1280,900",
    "--enable-features=WebMCP",
    "--remote-debugging-pipe",
    # The pipe, which a real user does not have, would set navigator.webdriver.
    "--disable-blink-features=AutomationControlled",
    # Debian's wrapper script turns extensions off without it.
    "--enable-remote-extensions",
]


class UsersChrome:
    """The person works through a debugging pipe of their own, or `screen.xdotool`; seedb has neither."""

    def __init__(self, folder, extension, screen):
        self.folder, self.extension, self.screen = folder, extension, screen
        self.downloads = folder / "Downloads"
        self.process = None
        self._numbers = itertools.count(1)
        # As after the steps of `extension install`. Without developer mode a reload turns the extension off.
        preferences = {
            "extensions": {"ui": {"developer_mode": True}},
            "download": {"default_directory": str(self.downloads)},
            "safebrowsing": {"enabled": False},
        }
        (folder / "Default").mkdir()
        (folder / "Default" / "Preferences").write_text(json.dumps(preferences))

    def start(self):
        if sys.platform == "win32":
            pytest.skip("the person's pipe needs a Unix shell")
        flags = [*_FLAGS, f"--user-data-dir={self.folder}", f"--load-extension={self.extension}"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0) + ["--headless"] * (not self.screen)
        self.process = subprocess.Popen(
            ["/bin/sh", "-c", _MOVE_PIPE, find_chrome(Caller.here()), *flags, "about:blank"],
            env={**os.environ, **(self.screen.env if self.screen else {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._unread = b""

    def quit(self):
        process, self.process = self.process, None
        if process:
            try:
                process.communicate(b'{"id": 0, "method": "Browser.close"}\0', timeout=30)
            finally:
                process.kill()

    def cdp(self, method, session=None, **params):
        number = next(self._numbers)
        message = {
            "id": number,
            "method": method,
            "params": params,
            **({"sessionId": session} if session else {}),
        }
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self._receive()).get("id") != number:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            piece = self.process.stdout.read1()
            assert piece, "Chrome has ended"
            self._unread += piece
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def pages(self):
        """Each tab's CDP description by its address. `attached` says whether a debugger is on it."""
        found = self.cdp("Target.getTargets")["targetInfos"]
        return {info["url"]: info for info in found if info["type"] == "page"}

    def open(self, url, **how):
        """Open a tab in front, wait for its page, and give its target id."""
        target = self.cdp("Target.createTarget", url=url, **how)["targetId"]

        def loaded():
            # Between two documents there is none to ask.
            with contextlib.suppress(AssertionError):
                return self.js(target, "document.readyState == 'complete' && location.protocol != 'about:'")

        eventually(loaded)
        return target

    def close(self, target):
        self.cdp("Target.closeTarget", targetId=target)

    @contextlib.contextmanager
    def session(self, target):
        session = self.cdp("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        try:
            yield session
        finally:
            self.cdp("Target.detachFromTarget", sessionId=session)

    def js(self, target, code):
        with self.session(target) as session:
            how = {"returnByValue": True, "awaitPromise": True, "userGesture": True}
            reply = self.cdp("Runtime.evaluate", session, expression=code, **how)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    @contextlib.contextmanager
    def popup(self):
        """The extension's popup, in a tab in the background. Gives a function that runs code in it."""
        target = self.open(f"{origin()}/popup.html", background=True)
        try:
            eventually(lambda: self.js(target, "document.getElementById('status').textContent"))
            yield lambda code: self.js(target, code)
        finally:
            self.close(target)


@contextlib.contextmanager
def users_chrome(extension):
    """Headed on a screen of its own, or headless on a system without Xvfb."""
    with (
        virtual_screen() if can_have_screen() else contextlib.nullcontext() as screen,
        tempfile.TemporaryDirectory(prefix="chrome-", ignore_cleanup_errors=True) as folder,
    ):
        chrome = UsersChrome(Path(folder), extension, screen)
        chrome.start()
        try:
            yield chrome
        finally:
            chrome.quit()


def choose_in_popup(popup, id, button):
    """Press a button of the popup's item with this id, wait until the item goes, and give its text."""
    item = f"document.querySelector('li[data-id={json.dumps(id)}]')"
    text = eventually(lambda: popup(f"{item}?.textContent"))
    popup(f"[...{item}.children].find(one => one.textContent == {json.dumps(button)}).click()")
    eventually(lambda: popup(f"!{item}"))
    return text


def connected(cli, count=1):
    """Wait for that many paired browsers, and give their names."""

    def names():
        found = [one["name"] for one in cli.records("browser", "list") if one["kind"] == "extension"]
        return len(found) == count and found

    return eventually(names)


@contextlib.contextmanager
def paired_seedb(other_extension=None, **variables):
    """A `Cli` in a home of its own, and the `UsersChrome` that it is paired with."""
    with scratch_seedb(**variables) as cli:
        folders = filter(None, [cli.json("extension", "install")["path"], other_extension])
        with users_chrome(",".join(map(str, folders))) as chrome:
            connected(cli)
            yield cli, chrome
