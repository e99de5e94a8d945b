"""Beside an extension that puts a frame of its own into login forms, as password managers do."""

import json

import pytest

from tests.site.desktop import eventually
from tests.site.users_chrome import paired_seedb

MANIFEST = {
    "manifest_version": 3,
    "name": "Keys",
    "version": "1",
    "content_scripts": [{"matches": ["<all_urls>"], "js": ["menu.js"], "all_frames": True}],
    "web_accessible_resources": [{"resources": ["menu.html"], "matches": ["<all_urls>"]}],
}
# It shows its menu again whenever a field gets the focus, and counts the menus that have loaded.
MENU = """
const root = document.documentElement.appendChild(document.createElement("keys-menu"))
  .appendChild(document.createElement("div")).attachShadow({mode: "closed"});
function show() {
  if (root.firstChild) return;
  const frame = Object.assign(document.createElement("iframe"), {src: chrome.runtime.getURL("menu.html")});
  frame.onload = () => { document.body.dataset.menus = Number(document.body.dataset.menus ?? 0) + 1 };
  root.append(frame);
}
addEventListener("focusin", show);
if (location.search == "?at-once") show();
"""
FORM = """<title>Log in</title><form method=post action=/in><input id=user name=user>
<input id=word name=word type=password><button>Go</button></form>"""


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    for name, text in {"manifest.json": json.dumps(MANIFEST), "menu.js": MENU, "menu.html": "Menu"}.items():
        (folder / name).write_text(text)
    with paired_seedb(folder) as running:
        yield running


@pytest.mark.parametrize("query", ["", "?at-once"])
def test_a_login_is_filled_and_sent_in_a_tab_that_seedb_opened(pair, site, query):
    cli, _ = pair
    site.routes.update({"/login": FORM, "/in": "<title>Inside</title>"})
    cli("open", site.url(f"/login{query}"), "--snap")

    cli("type", "ada lovelace", "--into", "#user")
    said = cli("fill", "#word", "open sesame", "--submit")

    assert [one.body for one in site.asked if one.path == "/in"] == [b"user=ada+lovelace&word=open+sesame"]
    assert "Inside" in said


def test_in_the_users_own_tab_the_menu_stays_and_the_cause_is_named(pair, site):
    cli, chrome = pair
    site.routes["/mine"] = FORM
    target = chrome.open(site.url("/mine"))
    (tab,) = eventually(lambda: [one["tab"] for one in cli.records("tab", "list") if "/mine" in one["url"]])
    cli("snapshot", "--tab", tab)
    chrome.js(target, "user.focus()")
    eventually(lambda: chrome.js(target, "document.body.dataset.menus"))

    for words in (["fill", "#word", "x"], ["snapshot"]):
        said = cli.fails("UNSUPPORTED", *words, "--tab", tab)
        assert "password manager" in said and "seedb open URL" in said

    assert any(info["url"].endswith("menu.html") for info in chrome.cdp("Target.getTargets")["targetInfos"])
