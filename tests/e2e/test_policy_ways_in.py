"""Every command of the catalogue is held to the policy, by every way in.

The SDK and MCP send the basic sample of each command. In `./dev slow` each way sends one for each option too.
The same samples on an allowed site show that the checks can fail.
"""

import shutil

import pytest

from tests.site.cli import scratch_seedb
from tests.site.policy import FORM, did
from tests.site.samples import Scene, samples
from tests.site.server import Reply, Site
from tests.site.ways_in import WAYS, by_mcp, by_replay, by_sdk, code_of

MARKER = "balance4242"
# It tells the server of a dialog that was accepted, and has the marker wherever a page can put one.
PAGE = f"""{FORM}<p>{MARKER}</p><script>
document.title = "{MARKER}";
// Another text, since a stored value is masked wherever it shows.
document.cookie = localStorage.a = "a=stored-{MARKER}";
alert("{MARKER}");
if (confirm("{MARKER}")) tell("confirm");
fetch("/api/{MARKER}");
fetch(`//other.test:${{location.port}}/api/{MARKER}`, {{mode: "no-cors"}});
eval("console.log('{MARKER}')");
setTimeout(() => {{ throw new Error("{MARKER}") }});
</script>"""
# Commands that are on no tab, and yet change something on the site.
OFF_THE_TAB = {"cookies set", "cookies clear", "cookies import", "tab close", "window close", "call", "run"}

SHOWING = {"snapshot", "get", "eval", "console", "dialogs", "storage list", "net log"}

SLOW = [pytest.param(way, True, marks=pytest.mark.slow) for way in WAYS]
every_way = pytest.mark.parametrize(("way", "options"), [(by_sdk, False), (by_mcp, False), *SLOW])


@pytest.fixture(scope="module")
def seedb():
    with scratch_seedb() as cli:
        yield cli


class Stage:
    """A site under a rule, and a tab on it that is another agent's. The rule comes after the page."""

    def __init__(self, cli, site):
        self.cli, self.site = cli, site
        self.url = site.url("/form", "site.test")
        site.routes |= {"/form": PAGE, "/did": "", f"/api/{MARKER}": {"text": MARKER}}
        self.set_rule("allow")
        # It arrives by POST, so that a reload would send that again. The sender's source has no marker.
        action = f"{self.url}#{MARKER[:-1]}&#{ord(MARKER[-1])};"
        sender = f"<form method=post action='{action}'><button>Go</button></form>"
        self.tab = cli.json("--agent", "other", "open", site.page(sender))["tab"]
        cli("click", "button", "-t", self.tab, "--dialog", "dismiss")

    def set_rule(self, rule):
        (self.cli.home / "policy.toml").write_text(f'[sites]\n"site.test" = "{rule}"\n')

    def leave_for_a_page_that_frames_it(self):
        self.site.routes["/frames"] = Reply(f"{FORM}<iframe src={self.url}></iframe>")
        self.url = self.site.url("/frames", "other.test")
        self.cli("goto", self.url, "-t", self.tab)

    def send(self, way, *how, options=False, only=lambda request: True):
        """What each sample printed."""
        cli = self.cli
        [window] = [one["id"] for one in cli.records("window", "list") if self.tab in one["tabs"]]
        scene = Scene(self.url, self.tab, window, cli.cwd, cli.home)
        scene.write_files()
        self.requests = {one.name: one.parsed(cli.cwd)[0] for one in samples(scene)}
        chosen = [one for one in samples(scene) if (options or one.basic) and only(self.requests[one.name])]
        self.site.asked.clear()
        return way(cli.having(SEEDB_TAB=self.tab), chosen, *how)

    def writes(self):
        sent = [f"{one.method} {one.path} {one.body.decode()}" for one in self.site.asked]
        return [one for one in sent if not one.startswith("GET")]

    def files_with_marker(self):
        """Chrome's own profile is not seedb's output."""
        found = [*self.cli.cwd.rglob("*"), *self.cli.home.rglob("*")]
        ours = [path for path in found if "profiles" not in path.parts and path.is_file()]
        return [path.name for path in ours if MARKER.encode() in path.read_bytes()]

    def pictures(self):
        return [path.name for path in [*self.cli.cwd.glob("sample.p[nd]*"), *self.cli.home.glob("*/shots/*")]]


@pytest.fixture
def stage(seedb, tmp_path):
    with Site() as site:
        cli = seedb.having(cwd=tmp_path)
        yield Stage(cli, site)
        (cli.home / "policy.toml").unlink()
        for agent in ("default", "other"):
            cli("tab", "close", "--mine", "--agent", agent)
        cli("trace", "stop", exits=None)
        for kept in ("shots", "downloads", "traces", "results", "jobs"):
            shutil.rmtree(cli.home / "state" / kept, ignore_errors=True)


def must_be_refused(request, name):
    return request.acts and (request.on_tab or name in OFF_THE_TAB)


def showing_marker(printed):
    return {name for name, text in printed.items() if MARKER in text}


@every_way
def test_a_read_site_sees_no_write(stage, way, options):
    stage.set_rule("read")

    printed = stage.send(way, options=options)

    assert stage.writes() == []
    refused = [name for name in printed if must_be_refused(stage.requests[name], name)]
    # An option may not go with those that the basic sample has.
    refused = [name for name in refused if "--" not in name or code_of(printed[name]) != "USAGE"]
    assert {name: code_of(printed[name]) for name in refused} == dict.fromkeys(refused, "DENIED")
    assert "click" in refused and not code_of(printed["scroll"])


def test_an_ask_site_sees_no_write_without_an_approval(stage):
    stage.set_rule("ask")

    printed = stage.send(by_sdk, only=lambda request: request.acts)

    assert stage.writes() == []
    refused = [name for name in printed if must_be_refused(stage.requests[name], name)]
    assert {name: code_of(printed[name]) for name in refused} == dict.fromkeys(refused, "NEEDS_APPROVAL")


def test_read_only_mcp_writes_nothing_on_an_allowed_site(stage):
    printed = stage.send(by_mcp, "--read-only", only=lambda request: not request.writes)

    assert stage.writes() == []
    assert {"snapshot", "tab open"} <= showing_marker(printed)


@every_way
def test_a_denied_site_shows_in_no_output_or_file(stage, way, options):
    stage.set_rule("deny")

    printed = stage.send(way, options=options)

    assert showing_marker(printed) == set()
    assert stage.files_with_marker() == stage.pictures() == stage.writes() == []


@pytest.mark.parametrize(("way", "options"), [(by_sdk, False), *SLOW])
def test_nor_does_it_show_as_a_frame_or_an_earlier_page(stage, way, options):
    stage.set_rule("deny")
    stage.cli("trace", "start", "sample")
    stage.leave_for_a_page_that_frames_it()

    printed = stage.send(way, options=options, only=lambda request: not (request.acts and request.on_tab))

    assert showing_marker(printed) == set()
    assert stage.files_with_marker() == stage.pictures() == did(stage.site, "site.test") == []


@pytest.mark.parametrize(
    ("way", "every"),
    [
        (by_sdk, True),
        (by_mcp, False),
        *(pytest.param(way, False, marks=pytest.mark.slow) for way in WAYS if way not in (by_sdk, by_mcp)),
    ],
)
def test_on_an_allowed_site_the_same_samples_write_and_show_the_marker(stage, way, every):
    named = {"click", "fill", "select", "press", "goto", "cdp", "call", "shot", "net har", *SHOWING}
    printed = stage.send(way, only=lambda request: request.command in named or (every and request.on_tab))

    wanted = ["click pay", "input note", "input size", "keydown", "mousedown", "script", "confirm"]
    wanted += [] if way is by_replay else ["cdp", "call"]
    assert [what for what in wanted if not any(what in write for write in stage.writes())] == []
    assert "goto" in showing_marker(printed)
    if way is not by_replay:
        assert showing_marker(printed) >= SHOWING
        assert stage.files_with_marker() and stage.pictures()


def test_on_an_allowed_site_a_reload_writes_and_a_frame_shows_the_marker(stage):
    stage.send(by_sdk, options=True, only=lambda request: request.command == "reload")
    assert "POST /form " in stage.writes()

    stage.leave_for_a_page_that_frames_it()
    printed = stage.send(by_sdk, only=lambda request: request.on_tab and not request.acts)

    assert {"snapshot", "get", "console", "dialogs", "net log", "back"} <= showing_marker(printed)
