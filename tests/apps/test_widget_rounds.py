"""Popular widget libraries, each set with one command and judged by the library's own state.

The cases are in widget_rounds/**: round*.jsx has one or two from each of many libraries, and kit_*.jsx has
every kind of control of one large kit. A failure is LOUD if the command said so, and else SILENT.
"""

import contextlib
import functools
import json
import os
import re
from pathlib import Path

import pytest

from tests.apps import installs, widget_pages
from tests.site.server import Site

ROUNDS = Path(__file__).parent / "widget_rounds"
# These fail, and say so.
UNSUPPORTED = {
    "bkui/tags": "unverified",
    "blueprint-table/cell": "NOT_EDITABLE",
    "devextreme/created": "NO_OPTION",
    "ion-rangeslider/slider": "NOT_EDITABLE",
    "jquery-ui/slider": "NOT_EDITABLE",
    "jspreadsheet/cell": "NOT_EDITABLE",
    "kendo-react/created": "unverified",
    "mobiledoc/prose": "BAD_VALUE",
    "primereact/editable": "NO_OPTION",
    "react-edit-text/text": "NOT_EDITABLE",
    "react-input-slider/slider": "NOT_EDITABLE",
    "react-modern-calendar-datepicker/date": "BAD_VALUE",
    "reactgrid/cell": "NOT_EDITABLE",
    "rsuite/month": "BAD_VALUE",
    "tdesign/tags": "unverified",
    "ztree/tick": "BAD_VALUE",
}
SOURCES = {
    source.stem: source for source in sorted([*ROUNDS.rglob("round*.jsx"), *ROUNDS.rglob("kit_*.jsx")])
}
CASES = [
    (round, name)
    for round, source in SOURCES.items()
    for name in re.findall(r'^  "(\S+/\S+)": ', source.read_text(), re.MULTILINE)
]
FIELD = r"- (textbox|searchbox|combobox|listbox|slider|spinbutton)"
PAGE = """<!doctype html><html lang=en><meta charset=utf-8><title>Order</title><h1>Order</h1>
<div id=root style="width:420px;margin:20px"></div>
<p id=away style="position:fixed;top:0;right:20px">Elsewhere</p>
<script>global = window</script><script type=module src=/{0}/{0}.js></script>"""


@pytest.fixture(scope="module")
def page_of(tmp_path_factory):
    """Gives the address of a case. Each folder of rounds has its own packages, and so its own site."""
    with contextlib.ExitStack() as stack:

        @functools.cache
        def site_of(sources):
            folder = tmp_path_factory.mktemp("rounds")
            packages = json.loads((sources / "package.json").read_text())["dependencies"]
            modules = installs.npm(*(f"{name}@{version}" for name, version in packages.items()))
            (folder / "node_modules").symlink_to(modules)
            site = stack.enter_context(Site())
            site.routes = widget_pages.FileRoutes(site.routes, folder)
            return site, folder, modules

        def address(round, name):
            site, folder, modules = site_of(SOURCES[round].parent)
            if not (folder / round).exists():
                (folder / round).symlink_to(bundled(SOURCES[round], modules))
                site.routes[f"/{round}.html"] = PAGE.format(round)
            return site.url(f"/{round}.html?{name}")

        yield address


def bundled(source, modules):
    """The folder with a round's scripts, which is kept until their source changes."""
    flags = ["--bundle", "--splitting", "--format=esm", "--jsx=automatic", "--log-level=error"]
    flags += ["--loader:.css=empty", '--define:process.env.NODE_ENV="production"']
    env = {**os.environ, "NODE_PATH": str(modules)}

    def build(folder):
        if (script := source.with_name("build.mjs")).exists():
            installs.run("node", script, source, folder, env=env)
        else:
            installs.run(widget_pages.ESBUILD, source, *flags, f"--outdir={folder}", env=env)

    shared = {ROUNDS / "page.jsx", *(one for one in source.parent.glob("*.*") if one.stem not in SOURCES)}
    return installs.installed("bundle", [source.stem, *(one.read_text() for one in {source, *shared})], build)


def target_in(snapshot, pattern):
    """The ref on the first line that matches, as an agent would take it."""
    if not pattern:
        pattern = FIELD if re.search(FIELD, snapshot) else "."
    if pattern.startswith(("css=", "text=")):
        return pattern
    lines = [line for line in snapshot.splitlines() if re.search(pattern, line) and "[ref=" in line]
    lines = [line for line in lines if "[off screen]" not in line and "[disabled]" not in line]
    assert lines, f"LOUD: no line matches {pattern!r} in\n{snapshot}"
    return re.search(r"\[ref=(e\d+)\]", lines[0])[1]


@pytest.mark.parametrize(("round", "name"), CASES)
def test_widget(cli, page_of, round, name):
    cli("open", page_of(round, name))
    cli("wait", "--js", "Boolean(window.trial)", "--timeout", "20")
    trial = cli.js("({ ...trial, state: null })")
    snapshot = cli("snapshot", "-i")
    command, *values = trial["run"]

    said = cli(command, target_in(snapshot, trial.get("target")), *values, exits=None)

    state = cli.js("trial.state()")
    story = f"state {state!r}\n{snapshot}{said}{said.err}"
    print(f"\n{name}: {said}", end="")
    if name in UNSUPPORTED:
        assert UNSUPPORTED[name] in said + said.err, story
        return
    assert not said.status, f"LOUD: {story}"
    assert state == trial["want"], f"{'LOUD' if 'unverified' in said else 'SILENT'}: {story}"
    cli("click", "#away", exits=None)
    assert cli.js("trial.state()") == trial["want"], f"SILENT, once the widget was left: {story}"
