"""What the user and their browser do to tabs, beside seedb or before it."""

import contextlib
import json

import pytest

from seedb_daemon.browsers.extension.folder import origin
from tests.site.desktop import eventually

pytestmark = pytest.mark.driver("extension")


@pytest.fixture
def api(chrome):
    """The person's hand on tabs and windows: runs code with Chrome's extension API."""
    target = chrome.open(f"{origin()}/popup.html", background=True)
    yield lambda code: chrome.js(target, f"(async () => {code})()")
    chrome.close(target)


@pytest.fixture
def users(cli, chrome):
    """Opens a tab as the user, and gives its id and CDP target."""
    targets = []

    def open_tab(url, **how):
        targets.append(chrome.open(url, **how))
        return id_of(cli, url), targets[-1]

    yield open_tab
    for target in targets:
        with contextlib.suppress(AssertionError):
            chrome.close(target)


def id_of(cli, url):
    return eventually(lambda: [tab["tab"] for tab in cli.records("tab", "list") if tab["url"] == url])[0]


@pytest.mark.desktop
@pytest.mark.parametrize(
    "new_window", [False, pytest.param(True, marks=pytest.mark.slow)], ids=["same window", "other window"]
)
def test_the_user_keeps_their_place_whatever_a_page_raises(cli, site, show, users, api, new_window):
    child, mine = site.page("child"), site.page("mine")
    tab = show(f"""<a id=blank target=_blank href={child}>a</a> <a id=named target=help href={child}>b</a>
    <button id=small onclick="window.open('{child}', '', 'width=400,height=300')">c</button>""")
    users(mine, newWindow=new_window)
    place = """(await chrome.windows.getAll({populate: true}))
    .find(window => window.focused)?.tabs.find(tab => tab.active).url"""
    eventually(lambda: api(place) == mine)

    for control in ["#blank", "#named", "#named", "#small"]:
        cli("click", control, "-t", tab)
        eventually(lambda: api(place) == mine)


def test_a_link_to_a_page_that_was_rendered_ahead(cli, chrome, site):
    ahead = site.page("<script>fetch('/rendered')</script><button onclick='this.textContent++'>0</button>")
    rules = json.dumps({"prerender": [{"urls": [ahead]}]})
    url = site.page(f"<script type=speculationrules>{rules}</script><a href={ahead}>Next</a>")
    # Chrome renders nothing ahead while a debugger is attached, as `chrome.open` would be.
    chrome.cdp("Target.createTarget", url=url)
    tab = id_of(cli, url)
    eventually(lambda: any(asked.path == "/rendered" for asked in site.asked))

    assert cli.json("click", "a", "-t", tab)["url"] == ahead
    cli("click", "button", "-t", tab)

    seen = "[document.body.innerText, performance.getEntriesByType('navigation')[0].activationStart > 0]"
    assert cli.json("eval", seen, "-t", tab) == ["1", True]
    cli("tab", "close", tab, "--force")


def test_a_tab_that_is_put_to_sleep_keeps_its_id(cli, site, users, api):
    url = site.page("<title>Sleepy</title>")
    tab, _ = users(url, background=True)

    assert api(f"(await chrome.tabs.discard((await chrome.tabs.query({{url: '{url}'}}))[0].id)).discarded")

    assert id_of(cli, url) == tab and "Sleepy" in cli("snapshot", "-t", tab)
    cli("tab", "close", tab, "--force")


def test_a_step_back_to_a_page_of_the_browsers_own_is_not_taken(cli, chrome, site, users):
    url = site.page("<title>Mine</title>")
    tab, target = users("chrome://version/")
    with chrome.session(target) as session:
        chrome.cdp("Page.navigate", session, url=url)
    id_of(cli, url)

    assert "browser's own" in cli.fails("UNSUPPORTED", "back", "-t", tab)
    assert cli.json("eval", "document.title", "-t", tab) == "Mine"


def test_a_form_that_the_user_sent_is_not_sent_again(cli, chrome, site, users):
    site.routes["/pay"] = "Paid"
    tab, target = users(site.page("<form method=post action=/pay></form>"))
    chrome.js(target, "document.forms[0].submit()")
    id_of(cli, site.url("/pay"))

    cli.fails("DENIED", "reload", "-t", tab)
    assert [asked.path for asked in site.asked].count("/pay") == 1


def test_listing_the_users_dialog_leaves_it_open(cli, site, users):
    site.routes["/when"] = ""
    ask = "(async () => { while (!await (await fetch('/when')).text()); fetch('/asking'); confirm() })()"
    tab, _ = users(site.page(f"<script>function begin() {{ {ask} }}</script>"))
    cli("eval", "begin()", "-t", tab)
    site.routes["/when"] = "now"
    eventually(lambda: any(asked.path == "/asking" for asked in site.asked))

    eventually(lambda: cli.records("dialogs", "-t", tab))

    assert [dialog["answer"] for dialog in cli.records("dialogs", "-t", tab)] == ["open"]


def test_a_read_that_was_paused_leaves_no_tab_for_good(cli, chrome, site, api):
    url = site.page("<script src=/hang></script>")
    with cli.start("read", url) as reading:
        eventually(lambda: any(asked.path == "/hang" for asked in site.asked))
        api("paused.click()")
        assert "paused" in reading.communicate()[1]
    api("paused.click()")
    eventually(lambda: not cli("tab", "list", exits=None).status)

    cli("read", site.page("Another page"))

    eventually(lambda: url not in chrome.pages())
