"""`seedb dashboard`, and a person who uses it.

The person's browser is driven by a seedb with another home, since seedb drives no tab of its own dashboard.
"""

import contextlib
import itertools
import json
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from websockets.sync.client import connect

from tests.site.cli import Cli
from tests.site.terminal import on_terminal

_AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
_VIOLATIONS = """axe.run().then(({ violations }) =>
  violations.flatMap(({ id, nodes }) => nodes.map((one) => `${id}: ${one.html} ${one.failureSummary}`)))"""
_LIVE_PIXEL = """(() => {
  const picture = document.querySelector(%s);
  if (!picture?.complete || !picture.naturalWidth) return [0, 0, 0];
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  canvas.drawImage(picture, picture.naturalWidth / 2, picture.naturalHeight / 2, 1, 1, 0, 0, 1, 1);
  return [...canvas.getImageData(0, 0, 1, 1).data].slice(0, 3);
})()"""
WIDE, NARROW = (1280, 800), (380, 760)


@contextlib.contextmanager
def dashboard(cli, *options):
    """Serve the dashboard, and give its address."""
    with cli.start("dashboard", "--no-open", *options) as server:
        try:
            address = server.stdout.readline().strip()
            assert address, server.stderr.read()
            yield address
        finally:
            server.terminate()
        out, log = server.communicate(timeout=60)
        assert not out and "Traceback" not in log, log


def role(kind, name):
    return f"getByRole('{kind}', {{ name: {json.dumps(name)}, exact: true }})"


def label(name):
    return f"getByLabel({json.dumps(name)}, {{ exact: true }})"


def colour_shown(tab):
    """An expression for the red, green and blue in the middle of a tab's live picture."""
    return _LIVE_PIXEL % json.dumps(f'img[alt="Picture of {tab}"]')


@dataclass
class Person:
    browser: Cli
    # The seedb whose dashboard it is.
    seedb: Cli
    address: str

    def open(self, *route):
        self.browser("open", f"{self.address}#/{'/'.join(route)}")
        self.sees_element("h1")
        return self

    def go(self, *route):
        self.browser.js(f"location.hash = {json.dumps('/' + '/'.join(route))}")

    def press(self, name, *options, kind="button"):
        return self.browser("click", role(kind, name), *options)

    def follow(self, name):
        self.press(name, kind="link")

    def fill(self, name, text):
        self.browser("fill", label(name), text)

    def paste(self, text):
        """Through the clipboard, of which a headless browser has its own."""
        copy = {
            "expression": f"navigator.clipboard.writeText({json.dumps(text)})",
            "userGesture": True,
            "awaitPromise": True,
        }
        assert "exceptionDetails" not in self.browser("cdp", "Runtime.evaluate", json.dumps(copy))
        self.browser("press", "ControlOrMeta+v")

    def sees(self, *texts):
        for text in texts:
            self.until(f"document.body.innerText.includes({json.dumps(text)})")

    def sees_no(self, text):
        self.until(f"!document.body.innerText.includes({json.dumps(text)})")

    def sees_element(self, css):
        self.until(f"!!document.querySelector({json.dumps(css)})")

    def until(self, expression):
        said = self.browser("wait", "--js", expression, exits=None)
        assert not said.status, f"{expression}\n{said.err}{self.browser.js('document.body.innerText')}"

    def texts(self, css):
        return self.browser.js(
            f"[...document.querySelectorAll({json.dumps(css)})].map((one) => one.innerText)"
        )

    def confirm_code(self):
        """Take the step at a terminal that the open dialog asks for."""
        self.sees("seedb unlock ")
        [line] = self.texts("dialog .command code")
        status, shown = on_terminal(self.seedb, *line.split()[1:], typed="y\n")
        assert status == 0, shown
        self.sees_element(".rights .lucide-lock-open")

    def unlock(self):
        self.press("Unlock")
        self.confirm_code()

    def place_of(self, css, agent):
        """Where the middle of an element of the agent's tab is, in the picture of it."""
        middle = (
            "el => { const b = el.getBoundingClientRect(); return [b.x + b.width / 2, b.y + b.height / 2] }"
        )
        x, y = agent.json("eval", middle, css)
        width, height = agent.js("[innerWidth, innerHeight]")
        box = self.browser.js("document.querySelector('.stage img').getBoundingClientRect().toJSON()")
        return round(box["x"] + x * box["width"] / width), round(box["y"] + y * box["height"] / height)

    def look(self, size, scheme):
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.browser("cdp", "Emulation.setDeviceMetricsOverride", json.dumps(metrics))
        self.browser("cdp", "Emulation.setEmulatedMedia", json.dumps(media))

    def check_accessibility(self):
        """Assert that axe-core finds nothing and the page fits, both narrow and dark, and wide and light."""
        if not self.browser.js("'axe' in window"):
            self.browser("inject", "add", f"@{_AXE}")
        for size, scheme in [(NARROW, "dark"), (WIDE, "light")]:
            self.look(size, scheme)
            found = self.browser.js(_VIOLATIONS)
            assert found == [], "\n".join([scheme, *found])
            assert self.browser.js("document.documentElement.scrollWidth <= innerWidth"), size


class Socket:
    """The page's socket, as any program that has the address can open it."""

    def __init__(self, address, **how):
        parts = urlsplit(address)
        url = f"ws://{parts.netloc}{parts.path.rstrip('/')}/socket?{parts.query}"
        options = {"origin": f"http://{parts.netloc}", "proxy": None, "max_size": None, **how}
        self._stack = contextlib.ExitStack()
        self.raw = self._stack.enter_context(connect(url, **options))
        self._ids = itertools.count(1)

    def start(self, method, **params):
        self.raw.send(json.dumps({"id": (id := next(self._ids)), "method": method, "params": params}))
        return id

    def next(self, id):
        while (message := json.loads(self.raw.recv(60)))["id"] != id:
            pass
        return message

    def call(self, method, **params):
        """The call's last message, with the `records` before it."""
        id, records = self.start(method, **params), []
        while not (message := self.next(id)).keys() & {"result", "error"}:
            records += [message["record"]] if "record" in message else []
        return {**message, "records": records}

    def command(self, name, **request):
        return self.call("command", command=name, request=request)

    def run(self, name, site=None, **arguments):
        return self.call("run", name=name, site=site, arguments=json.dumps(arguments))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stack.close()
