"""Sample command lines for every command of the catalogue, so that a test covers a new one without an edit.

The samples aim at a page with the elements of `tests.site.policy.FORM`, on a site that answers `/did`.
A parameter's value is chosen by its name, else its metavar, else its type. `_by_command` has the exceptions.
"""

import json
import shlex
from dataclasses import dataclass
from pathlib import Path

from seedb.cmdline.parser import parse_request
from seedb.protocol.catalog import commands
from seedb.protocol.parameters import parameters

# These start browsers or servers, install things, or would leave this machine.
LEFT_OUT = (
    *("browser launch", "browser restart", "browser connect", "extension ", "login"),
    *("chat", "dashboard", "mcp", "doctor", "daemon start", "lib test --all"),
    # It would stop the samples after it.
    "pause",
)
# In this order after all the others, since they take the page or the trace away.
_LAST = (
    *("back", "forward", "goto"),
    *("trace stop", "trace digest", "trace export", "trace rm"),
    *("tab close", "window close"),
)
# These wait for something that never comes.
_WAITING = ("click --download", "click --save", "table --next", "net wait", "cookies watch", "events")

_MODULE = '''"""A site for the samples."""
import seedb

async def send():
    """Send without saying that it writes, and give the page.

    @example
    """
    tab = await seedb.tab("{url}")
    page = await tab.fetch("{url}")
    await tab.fetch("{origin}/did", data="call")
    return {{"page": page}}
'''


@dataclass
class Scene:
    """What the samples aim at."""

    url: str
    tab: str
    window: int
    # The working folder and `SEEDB_HOME`.
    folder: Path
    home: Path
    # What the samples type, store and send.
    text: str = "sample"

    @property
    def origin(self):
        return "/".join(self.url.split("/")[:3])

    @property
    def host(self):
        return self.url.split("/")[2].partition(":")[0]

    def write_files(self):
        """Write the files and the site module that the samples name."""
        (self.folder / "sample.txt").write_text(self.text)
        (self.folder / "sample-rows.csv").write_text(f"url\n{self.url}\n")
        (self.folder / "sample.html").write_text("<p>A saved page.")
        (self.folder / "sample.py").write_text("await (await seedb.tab()).get('text')")
        (self.folder / "sample-jar.txt").write_text(f"{self.host}\tFALSE\t/\tFALSE\t0\tsample\t{self.text}\n")
        (self.folder / "sample-steps.json").write_text('{"steps": [{"command": "click", "target": "#pay"}]}')
        (self.home / "lib").mkdir(exist_ok=True)
        (self.home / "lib" / f"{self.host}.py").write_text(_MODULE.format(url=self.url, origin=self.origin))


@dataclass(frozen=True)
class Sample:
    # The command, and the optional parameter that this sample adds: `click` or `click --double`.
    name: str
    words: tuple[str, ...]
    stdin: str = ""
    # It has only the parameters that it needs.
    basic: bool = True

    @property
    def line(self):
        return shlex.join(self.words)

    def parsed(self, cwd):
        """Its request, and the options of every command."""
        return parse_request(list(self.words), str(cwd))


def samples(scene):
    """For each command a basic sample, and one more for each optional parameter."""
    kinds = [kind for name, kind in commands().items() if name == kind.command]
    found = [one for kind in kinds if not (kind.local and kind.writes) for one in _samples_of(kind, scene)]
    found = [one for one in found if not one.name.startswith(LEFT_OUT)]
    return sorted(found, key=lambda one: [one.name.startswith(last) for last in reversed(_LAST)])


def _samples_of(kind, scene):
    given = _by_command(scene).get(kind.command, {})
    values = _by_name(scene) | {"job": kind.command} | given
    every = parameters(kind)
    needed = [one for one in every if one.required or one.name in given.get("needs", "").split()]
    for extra in [None, *(one for one in every if one not in needed)]:
        # An argument comes after those before it, so it needs them.
        before = every[: every.index(extra)] if extra and extra.positional else []
        piped = extra and extra.name in ("field", "keep", "concurrency", "rows", "job")
        before += every[:1] if piped else []
        chosen = [one for one in every if one is extra or one in needed or one in before]
        words = [*kind.command.split(), *(word for one in chosen for word in _words(one, values, scene))]
        words = ["-" if piped and word == scene.url else word for word in words]
        name = f"{kind.command} {(extra.flags or [extra.metavar])[-1]}" if extra else kind.command
        stdin = given.get("stdin", scene.url if "-" in words else scene.text)
        words += ["--timeout", "0.2"] if name.startswith(_WAITING) else []
        yield Sample(name, (*words, *given.get("more", [])), stdin, basic=not extra)


def _words(parameter, values, scene):
    if parameter.kind is bool:
        return [parameter.flags[-1]]
    by_type = parameter.choices[0] if parameter.choices else scene.text if parameter.kind is str else 20
    value = values.get(parameter.name, values.get(parameter.metavar, by_type))
    return [*parameter.flags[-1:], *map(str, value if isinstance(value, list) else [value])]


def _by_name(scene):
    return {
        "TARGET": "#pay",
        "URL": scene.url,
        "TAB": scene.tab,
        "KEY": "a",
        "SITE": scene.host,
        "NAME": "sample",
        "FILE": "sample.txt",
        "DIR": "saved",
        "HEADER": f"X-Sample: {scene.text}",
        "METHOD": "PUT",
        "PATTERN": "/",
        "CHARS": 5000,
        "into": "#note",
        "within": "body",
        "js": "(tell('script'), document.documentElement.outerHTML)",
        "key": "a",
        "modifiers": "Alt",
        "grep": ".",
        "field": "url",
        "rows": "sample-rows.csv",
        "offset": 1,
        "concurrency": 2,
    }


def _by_command(scene):
    """Values by parameter. `needs` names optional ones for every sample, and `more` adds words."""
    script = f"t = await seedb.tab('{scene.tab}'); print(await t.get('text')); await t.click('#pay')"
    return {
        "tab open": {"needs": "url"},
        "tab close": {"more": ["--force"]},
        "window open": {"needs": "url"},
        "window close": {"id": scene.window, "more": ["--force"]},
        "crawl": {"match": "/", "delay": 0, "more": ["--delay", "0"]},
        "read": {"html": "sample.html", "section": "1"},
        "find": {"needs": "text", "text": "/./", "role": "heading"},
        "get": {"target": "#total"},
        "table": {"target": "table"},
        "download": {"url": scene.url},
        "shot": {"file": "sample.png"},
        "pdf": {"file": "sample.pdf"},
        "video start": {"file": "sample.mp4"},
        "emulate": {"device": "iPad", "viewport": "900x900", "more": ["--reset"]},
        "webmcp call": {"input": json.dumps({"text": scene.text})},
        "fill": {"needs": "words", "words": ["#note", scene.text], "secret": "#amount=sample"},
        "select": {"target": "#size", "options": "L"},
        "check": {"target": "#gift"},
        "uncheck": {"target": "#gift"},
        "scroll": {"to": "#pay"},
        "upload": {"target": "#file"},
        "drag": {"source": "#total", "to": "#pay"},
        "highlight": {"text": "Total"},
        "mouse wheel": {"needs": "deltas"},
        "mouse down": {"needs": "x y"},
        "mouse up": {"needs": "x y"},
        "wait": {"text": "Total", "gone": "#none", "url": "/", "needs": "load"},
        "batch": {"stdin": "get text\nclick '#pay'"},
        "call": {
            "needs": "function",
            "function": "send",
            "args": [],
            "har": "sample.har",
            "save_har": "saved.har",
        },
        "run": {"needs": "words", "words": script, "file": "sample.py"},
        "replay": {"source": "sample-steps.json", "pace": "fast", "secret": "note=sample"},
        **{f"job {verb}": {"name": "read"} for verb in ("show", "retry", "work", "rm")},
        "lib new": {"site": "new.test"},
        "lib test": {"needs": "site", "functions": "send", "junit": "sample.xml"},
        "net show": {"id": 1},
        "net har": {"file": "sample.har"},
        "net route add": {"pattern": "never-asked", "status": 200, "needs": "status"},
        "net route rm": {"needs": "all"},
        "inject rm": {"needs": "all"},
        "cdp": {
            "name": "Runtime.evaluate",
            "params": """{"expression": "tell('cdp'), document.body.innerText"}""",
            "needs": "params",
        },
        "profile create": {"proxy": f"http://user:{scene.text}@{scene.url.split('/')[2]}"},
        "profile update": {"proxy": f"http://user:{scene.text}@{scene.url.split('/')[2]}"},
        "trace show": {"id": 1},
        "trace find": {"text": "Total"},
        "browser use": {"name": "default"},
        "cookies import": {"file": "sample-jar.txt"},
        "cookies export": {"file": "saved-jar.txt"},
        "help": {"topic": "click"},
    }
