"""Sites for long jobs, and ways to kill a job at a chosen point."""

import json
import os
import random
import subprocess
import threading
import time

from tests.site import processes
from tests.site.desktop import eventually
from tests.site.server import Reply, redirect

TEXT = "<p>" + "The harbour's warehouse sends its orders out every weekday at noon. " * 5
FORM = """<title>Member</title>%s<form method=post action=/new>
<p><label>Email <input id=email name=email required></label><p><button>Save</button></form>"""
STEPS = [
    {"command": "fill", "target": "#email", "value": "{{email}}"},
    {"command": "click", "target": "button", "success": {"request": "POST /new", "redirect": "/added"}},
]
VICTIMS = ("command", "daemon", "browser")


def page(title, *links):
    return f"<title>{title}</title><h1>{title}</h1>{TEXT}" + "".join(
        f"<a href='{to}'>On</a> " for to in links
    )


def add_tree(site, count):
    """Pages `/docs/1` to `/docs/COUNT`. Each links to three further ones, and back to the first."""
    for n in range(1, count + 1):
        site.routes[f"/docs/{n}"] = page(
            f"Page {n}", 1, *(to for to in range(3 * n - 1, 3 * n + 2) if to <= count)
        )
    site.routes["/docs/"] = redirect("/docs/1")
    return site.url("/docs/")


def visits(site, folder="/docs/"):
    return [asked.path for asked in site.asked if asked.path.startswith(folder)]


def add_members(site, folder):
    """A form that fills `site.stored`, and its step file `members.json`."""
    site.stored, site.taken = [], {"taken"}

    def new(asked):
        if asked.method == "GET":
            return FORM % ""
        if asked.form["email"] in site.taken:
            return FORM % "<p role=alert>That address is taken.</p>"
        site.stored.append(asked.form["email"])
        return Reply("Oops", 500) if asked.form["email"] == "crash" else redirect("/added")

    site.routes |= {"/new": new, "/added": "<title>Member</title><p>The member was added."}
    steps = [{"command": "goto", "url": site.url("/new")}, *STEPS]
    (folder / "members.json").write_text(json.dumps({"format": 2, "steps": steps}))


class Tripwire:
    """Holds back one answer of a site, the first for which `when(asked)` is true, until the `with` ends."""

    def __init__(self, site, paths, when):
        self._reached, self._released = threading.Event(), threading.Event()
        routes = {path: site.routes[path] for path in paths}

        def hold(asked):
            route = routes[asked.path]
            reply = route(asked) if callable(route) else route
            if when(asked) and not self._reached.is_set():
                self._reached.set()
                self._released.wait(120)
            return reply

        site.routes |= dict.fromkeys(paths, hold)

    def __enter__(self):
        assert self._reached.wait(120), "the request never came"

    def __exit__(self, *_):
        self._released.set()


def kill(victim, cli, command):
    if victim == "command":
        command.kill()
    else:
        processes.kill((processes.daemon_of if victim == "daemon" else processes.browser_of)(cli))


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def counts(cli, name):
    shown = cli.json("job", "show", name)
    return [shown[key] for key in ("done", "failed", "unknown", "waiting")]


def kill_at_random(cli, words, progress, total, longest_pause):
    """Kill the command, its daemon and its browser, twice each, at random points of `progress()`."""
    chance = random.Random(seed := int(os.environ.get("TEST_SEED") or random.randrange(10**6)))
    print(f"TEST_SEED={seed}")
    victims = chance.sample(VICTIMS * 2, 6)
    command = None
    for victim, point in zip(victims, sorted(chance.sample(range(1, total * 4 // 5), 6)), strict=True):
        point = max(point, progress() + 1)
        command = command or cli.start(*words, stdout=subprocess.DEVNULL, stderr=None)
        eventually(lambda: progress() >= point or command.poll() is not None, 600)  # noqa: B023
        assert command.poll() is None, "the job ended before it could be killed"
        # Not a wait for anything: it moves the kill to any moment within an item.
        time.sleep(chance.uniform(0, longest_pause))
        kill(victim, cli, command)
        if victim != "browser":
            command.wait()
            command = None
    if command:
        command.wait()
