"""What the tests of faults share."""

import json
import queue

import psutil

from tests.site import processes
from tests.site.users_chrome import connected

NUISANCES = {
    "spins": "for (;;);",
    "logs": "for (let i = 0; ; i++) console.log('line', i, {i})",
    "throws": "setInterval(() => { for (let i = 0; i < 50; i++) setTimeout(() => { throw Error(i) }) })",
    "fetches": "for (let i = 0; i < 50; i++) (async () => { for (;;) await fetch('/none') })()",
    "alerts": "for (;;) alert('again')",
}


class Rig:
    """A home whose processes may be killed, on either driver. `chrome` is the user's, if it is paired."""

    def __init__(self, cli, chrome=None):
        self.cli, self.chrome = cli, chrome

    def browser(self):
        return psutil.Process(self.chrome.process.pid) if self.chrome else processes.browser_of(self.cli)

    def victims(self, kind):
        if kind == "daemon":
            return [processes.daemon_of(self.cli)]
        return [self.browser()] if kind == "browser" else processes.renderers(self.browser())

    def stop(self):
        self.cli("daemon", "stop")
        if self.chrome:
            self.chrome.quit()

    def recover(self, kind):
        """Do what only the user can: open their browser again."""
        if self.chrome and kind == "browser":
            self.chrome.quit()
            self.chrome.start()
            connected(self.cli)


class Trap:
    """A page whose button tells the server and then blocks, so that a click stays under way."""

    def __init__(self, site):
        self.clicks = 0
        self._reached = queue.Queue()
        self._site = site
        site.routes["/trap"] = self._hold
        self.script = (
            "const asking = new XMLHttpRequest(); asking.open('POST', '/trap', false); asking.send()"
        )
        self.url = site.page(f'<title>Trap</title><button onclick="{self.script}">Pay</button>')

    def _hold(self, asked):
        self.clicks += 1
        self._reached.put(None)
        self._site.stopping.wait(120)
        return ""

    def wait(self):
        self._reached.get(timeout=90)


def error_of(command):
    """The error of a command that was started with `-o json`."""
    err = command.communicate(timeout=90)[1]
    assert command.returncode, "it succeeded"
    return json.loads(err.splitlines()[-1])["error"]
