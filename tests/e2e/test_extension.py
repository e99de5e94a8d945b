"""seedb as a guest in the user's own, headed browser."""

import contextlib
import json

import pytest

from seedb_daemon.browsers.extension.folder import origin
from tests.site.desktop import eventually
from tests.site.server import Reply, redirect
from tests.site.users_chrome import connected

pytestmark = pytest.mark.driver("extension")

STAYS = "<script>onbeforeunload = event => event.preventDefault()</script><button>Touch</button>"


def tabs(cli):
    return {one["tab"]: one for one in cli.records("tab", "list")}


def in_front(cli):
    return [id for id, tab in tabs(cli).items() if tab["active"]]


@contextlib.contextmanager
def waiting(cli, site):
    """A command that is under way in the current tab and would never end. Gives a way to its stderr."""
    code = "fetch('/begun'); await new Promise(() => {})"
    with cli.start("eval", code, "--timeout", "120") as command:
        try:
            eventually(lambda: any(asked.path == "/begun" for asked in site.asked))
            yield lambda: command.communicate(timeout=60)[1]
        finally:
            command.kill()


@pytest.fixture
def users_tab(cli, chrome, site):
    """A tab that the user opened and is looking at: its id, address and CDP target."""
    url = site.page("<title>Mine</title><input autofocus>")
    target = chrome.open(url)
    yield next(id for id, tab in tabs(cli).items() if tab["url"] == url), url, target
    with contextlib.suppress(AssertionError):
        chrome.close(target)


def test_tabs_open_behind_the_users_in_their_agents_group(cli, show, site, users_tab):
    other = cli.having(SEEDB_AGENT="Zoë's helper")
    first, theirs, second = show("1"), other.json("open", site.page("2"))["tab"], show("3")

    groups = {group["title"]: group["tabs"] for group in cli.records("group", "list")}

    assert groups[cli.env["SEEDB_AGENT"]] == [first, second] and groups["Zoë's helper"] == [theirs]
    assert in_front(cli) == [users_tab[0]]
    assert "Zoë's helper" in cli.fails("DENIED", "tab", "close", theirs)
    cli("tab", "close", theirs, "--force")


def test_tabs_opened_at_once_share_one_group(cli, site):
    commands = [cli.start("open", site.page("x")) for _ in range(3)]
    assert [command.communicate()[1] for command in commands] == [""] * 3

    mine = [group for group in cli.records("group", "list") if group["title"] == cli.env["SEEDB_AGENT"]]
    assert [len(group["tabs"]) for group in mine] == [3]


def test_a_background_tab_animates_unless_the_setting_is_off(cli, show, site):
    show("<p style='margin-top: 200vh'>far")
    seen = "new Promise(done => { new IntersectionObserver(([one]) => one.isIntersecting && done(1))"
    assert cli.js(f"{seen}.observe(document.querySelector('p')); scrollTo(0, 9999) }})") == 1
    assert cli.js("document.visibilityState") == "visible"

    plain = cli.having(SEEDB_FOCUS_EMULATION="0")
    plain("open", site.page("x"))
    assert plain.js("document.visibilityState") == "hidden"


def test_the_users_tab_is_listed_but_driven_only_when_named(cli, chrome, users_tab):
    id, url, _ = users_tab
    assert (tabs(cli)[id]["owner"], tabs(cli)[id]["title"]) == ("user", "Mine")
    cli.fails("NO_TAB", "eval", "1")
    assert not chrome.pages()[url]["attached"]

    assert cli.json("eval", "document.title", "-t", id) == "Mine"
    cli("tab", "use", id)
    assert "the user" in cli.fails("DENIED", "tab", "close")
    cli("tab", "close", "--mine")
    assert url in chrome.pages()

    cli("tab", "close", "--force")
    eventually(lambda: url not in chrome.pages())


def test_a_tab_that_is_borrowed_while_it_loads_is_seen_whole(cli, chrome, site):
    url = site.page("<p>First<script src=/slow?ms=2000></script><p>Last")
    target = chrome.cdp("Target.createTarget", url=url, background=True)["targetId"]
    eventually(lambda: any(asked.path == "/slow" for asked in site.asked))
    (id,) = eventually(lambda: [id for id, tab in tabs(cli).items() if tab["url"] == url])

    seen = cli("snapshot", "-t", id)
    chrome.close(target)

    assert seen.endswith("Last\n")


@pytest.mark.desktop
def test_a_tab_that_the_user_opens_beside_an_agents_is_the_users(cli, chrome, show):
    cli("tab", "activate", show("x"))
    before = tabs(cli)

    chrome.screen.xdotool("mousemove", 600, 500, "key", "ctrl+t")

    (new,) = eventually(lambda: [tab for id, tab in tabs(cli).items() if id not in before])
    assert new["owner"] == "user"
    cli("tab", "close", new["tab"], "--force")


def test_refs_hold_after_an_idle_tab_was_let_go(cli, chrome, site):
    button = "<button onclick='this.textContent += event.isTrusted'>{}</button>"
    url = site.page(
        f"{button.format('Out')}<iframe src={site.page(button.format('In'), 'localhost')}></iframe>"
    )
    cli("open", url)
    refs = [cli.ref("button", "Out"), cli.ref("button", "In")]
    cli.having(SEEDB_DETACH_AFTER="0.1").js("1")
    eventually(lambda: not chrome.pages()[url]["attached"])

    for ref in reversed(refs):
        cli("click", ref)

    assert [cli.ref("button", "Outtrue"), cli.ref("button", "Intrue")] == refs


def test_values_reach_the_page_with_their_nulls_and_order(cli, show):
    tab = show("<button>Save</button>")
    call = f"await (await seedb.tab({tab!r})).eval('JSON.stringify', args=[dict(z=None, a=1)])"
    assert cli.json("run", call) == '{"z":null,"a":1}'
    cli("click", "getByRole('button', { name: 'Save' })")


def test_a_link_to_a_pdf_does_not_lose_the_tab(cli, show, site):
    site.routes["/fares"] = Reply(b"%PDF-1.4", headers={"Content-Type": "application/pdf"})
    show("<a href=/fares>Fares</a>")
    assert "/fares" in cli("click", "text=Fares")
    assert cli.js("document.contentType") == "application/pdf"
    cli("back")
    assert cli.js("document.links[0].text") == "Fares"


def test_a_page_that_opens_a_tab_does_not_take_the_users_place(cli, show, site, users_tab):
    url = site.page("child")
    show(f"<a href={url} target=_blank>Open</a>")

    cli("click", "text=Open")

    child = cli.json("tab", "current")
    assert (child["url"], child["owner"]) == (url, cli.env["SEEDB_AGENT"])
    eventually(lambda: in_front(cli) == [users_tab[0]])


def test_an_idle_tab_is_let_go_and_taken_again(cli, chrome, site):
    hasty = cli.having(SEEDB_DETACH_AFTER="0.1")
    routed, idle = site.page("routed"), site.page("<script>kept = 7</script>")
    first = cli.json("open", routed)["tab"]
    hasty("net", "route", "add", "/api", "--body", "made up")
    hasty("open", idle)

    eventually(lambda: not chrome.pages()[idle]["attached"])

    assert cli.js("[kept, document.visibilityState]") == [7, "visible"]
    assert chrome.pages()[routed]["attached"], "a route needs the debugger between commands"
    hasty("net", "route", "rm", "--all", "-t", first)
    eventually(lambda: not chrome.pages()[routed]["attached"])


@pytest.mark.parametrize("url", ["chrome://version", f"{origin()}/popup.html"])
def test_the_browsers_own_pages_are_refused(cli, chrome, show, url):
    mine = show("<title>Still here</title>")
    assert "browser's own" in cli.fails("UNSUPPORTED", "goto", url)
    assert cli.js("document.title") == "Still here"

    before = tabs(cli)
    target = chrome.open(url, background=True)
    (theirs,) = tabs(cli).keys() - before.keys()
    said = cli.fails("UNSUPPORTED", "eval", "1", "-t", theirs)
    chrome.close(target)

    assert ("seedb extension" if "popup" in url else "chrome://") in said
    assert cli.json("tab", "current")["tab"] == mine


def test_a_blank_tab_is_no_part_of_the_extension(cli):
    cli("open")
    assert cli.js("[location.href, origin]") == ["about:blank", "null"]


def test_a_tab_that_the_user_closes_mid_command(cli, chrome, site):
    url = site.page("x")
    cli("open", url)
    with waiting(cli, site) as failure:
        chrome.close(chrome.pages()[url]["targetId"])
        assert "[NO_TAB]" in failure()


def test_closing_does_not_ask_a_page_that_wants_to_stay(cli, chrome, site):
    url = site.page(STAYS)
    cli.having(SEEDB_DETACH_AFTER="0.1")("open", url)
    chrome.js(chrome.pages()[url]["targetId"], "'a gesture, which lets it ask'")
    eventually(lambda: not chrome.pages()[url]["attached"])

    cli("tab", "close")

    eventually(lambda: url not in chrome.pages())


@pytest.mark.desktop
def test_cancelling_the_banner_fails_the_running_command(cli, chrome, show, site):
    url = site.page("x")
    cli("open", url)
    with waiting(cli, site) as failure:
        # The banner's cross, which slides in.
        eventually(
            lambda: (
                chrome.screen.xdotool("mousemove", 1250, 115, "click", 1)
                or not chrome.pages()[url]["attached"]
            )
        )
        said = failure()
    assert "[DENIED]" in said and "cancelled" in said
    assert cli.js("1 + 1") == 2


def test_the_popup_lists_driven_tabs_and_pauses_everything(cli, chrome, site):
    url = site.page("<title>Orders &lt;b></title>")
    cli("open", url)
    status, driven = "document.getElementById('status').textContent", "driven.innerText"
    with chrome.popup() as popup, waiting(cli, site) as failure:
        eventually(lambda: "Orders <b>" in popup(driven))
        assert popup(status) == "Connected"
        popup("paused.click()")
        try:
            assert "paused" in failure()
            eventually(lambda: not chrome.pages()[url]["attached"] and not popup(driven))
            assert popup(status) == "Paused"
            for words in (["eval", "1"], ["open"], ["tab", "list"], ["tab", "close"], ["history"]):
                assert "paused" in cli.fails("DENIED", *words)
        finally:
            popup("paused.click()")
            eventually(lambda: popup(status) == "Connected")
    assert cli.js("document.title") == "Orders <b>"


def test_renaming_the_browser_keeps_its_tabs(cli, chrome, show):
    tab = show("<title>Kept</title>")

    def rename(name, to):
        with chrome.popup() as popup:
            popup(
                f"Object.assign(naming.elements[0], {{value: '{name}'}}).dispatchEvent(new Event('change'))"
            )
            eventually(lambda: connected(cli) == [to])

    try:
        rename("work", to="work")
        assert cli.js("document.title") == "Kept" and tabs(cli)[tab]["browser"] == "work"
        rename("default", to="default-2")
    finally:
        rename("chrome", to="chrome")


def test_groups(cli, show):
    first, second = show("1"), show("2")

    made = cli.json(
        "group", "create", first, second, "--title", "Q3 “plans”", "--color", "red", "--collapsed"
    )
    assert (made["title"], made["color"], made["collapsed"]) == ("Q3 “plans”", "red", True)
    assert made["tabs"] == [first, second] and made in cli.records("group", "list")

    assert cli.json("group", "update", made["id"], "--color", "cyan") == {**made, "color": "cyan"}
    assert cli.json("group", "update", made["id"], "--expanded")["collapsed"] is False
    cli("group", "ungroup", first, second)
    assert "no group" in cli.fails("BAD_VALUE", "group", "update", made["id"], "--title", "x")
    cli.fails("USAGE", "group", "create", first, "--color", "mauve")
    cli.fails("NO_TAB", "group", "create", "t99999")


@pytest.mark.driver("launched", "extension")
def test_windows(cli, show, site):
    old = show("old")
    new = cli.json("window", "open", site.page("<title>New</title>"))["tab"]
    windows = {tab: window for window in cli.records("window", "list") for tab in window["tabs"]}
    assert windows[new]["tabs"] == [new] and windows[old] != windows[new]
    assert cli.js("document.title") == "New"

    cli.having(SEEDB_AGENT="other").fails(
        "DENIED", "window", "close", windows[new]["id"], "--browser", windows[new]["browser"]
    )
    cli("window", "close", windows[new]["id"])

    assert new not in tabs(cli) and old in tabs(cli)
    cli.fails("BAD_VALUE", "window", "close", 0)


def test_history_and_bookmarks(cli, chrome, site):
    urls = [site.page(f"<title>Ferry times {number}</title>") for number in range(2)]
    for url in urls:
        cli("open", url)
    with chrome.popup() as popup:
        popup(
            """chrome.bookmarks.create({title: "Trips"}).then(({id}) =>
            chrome.bookmarks.create({parentId: id, title: "Größe", url: "https://ferry.test/a"}))"""
        )

    eventually(lambda: [one["url"] for one in cli.records("history", "times ferry")] == urls[::-1])
    cut = cli("history", "ferry", "--limit", "1")
    assert json.loads(cut)["title"] == "Ferry times 1" and "more" in cut.err
    (mark,) = cli.records("bookmarks", "trips GRÖSSE")
    assert mark["url"] == "https://ferry.test/a" and mark["folder"].endswith("/Trips")
    assert cli.records("bookmarks", "nothing like it") == []


@pytest.mark.driver("launched")
@pytest.mark.parametrize("command", ["history", "bookmarks", "group list"])
def test_a_launched_browser_says_what_needs_the_extension(cli, command):
    assert "extension install" in cli.fails("UNSUPPORTED", *command.split())


def test_files_go_up_and_come_down(cli, show, site, tmp_path):
    editions = iter([b"first", b"second"])
    named = {"Content-Disposition": 'attachment; filename="report.bin"'}
    site.routes["/report"] = lambda asked: Reply(next(editions), headers=named)
    site.routes["/latest"] = redirect("/report")
    show("<input type=file><a href=/latest>Report</a>")
    (tmp_path / "note.txt").write_text("Größe")

    cli("upload", "input", "note.txt")
    for folder in ("a", "b"):
        cli("click", "text=Report", "--download", "--save", folder)

    assert cli.js("document.querySelector('input').files[0].text()") == "Größe"
    assert [path.read_bytes() for path in sorted(tmp_path.glob("?/report*.bin"))] == [b"first", b"second"]
