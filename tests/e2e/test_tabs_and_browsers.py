import sys

import psutil
import pytest


def test_a_page_cannot_tell_that_it_is_driven(cli, show):
    show("")

    assert cli.js("navigator.webdriver") is False


@pytest.mark.core
def test_tabs_are_opened_chosen_and_closed(cli, show):
    first, second = show("<title>One</title>"), show("<title>Two</title>")
    assert cli.js("document.title") == "Two"
    assert cli.json("eval", "document.title", "-t", first) == "One"
    assert cli.json("tab", "current")["tab"] == second

    cli("tab", "use", first)

    listed = {tab["tab"]: tab for tab in cli.records("tab", "list")}
    assert list(listed[first]) == ["tab", "url", "title", "browser", "owner", "current", "active"]
    assert [id for id, tab in listed.items() if tab["current"]] == [first]
    assert cli.json("tab", "activate", second)["active"]
    assert f"current is now {second}" in cli("tab", "close")
    assert f"{first} was closed" in cli.fails("NO_TAB", "eval", "1", "-t", first)
    assert show("") not in listed


def test_each_agent_has_its_own_tab_and_cannot_close_anothers_by_accident(cli, show, site):
    mine = show("<title>Mine</title>")
    other = cli.having(SEEDB_AGENT=cli.env["SEEDB_AGENT"] + "-other")
    other.fails("NO_TAB", "eval", "1")

    theirs = other.json("open", site.page("<title>Theirs</title>"))["tab"]

    assert (cli.js("document.title"), other.js("document.title")) == ("Mine", "Theirs")
    assert "--force" in cli.fails("DENIED", "tab", "close", mine, theirs)
    assert cli("tab", "close", "--mine") == f"closed {mine}\n"
    assert cli("tab", "close", theirs, "--force") == f"closed {theirs}\n"


def test_a_host_and_a_file_are_addresses(cli, site):
    site.routes["/"] = "<title>Served</title>"
    (cli.cwd / "my 页#1.html").write_text("<title>Saved</title>")

    assert cli.json("open", f"localhost:{site.port}")["title"] == "Served"
    assert cli.json("open", "my 页#1.html")["title"] == "Saved"


@pytest.mark.skipif(sys.platform == "win32", reason="it uses signals")
def test_browsers_are_launched_chosen_restarted_and_closed(own_cli, site):
    cli, page = own_cli, site.page("")
    assert "SEEDB_CHROME" in cli.having(SEEDB_CHROME="/no/such/chrome").fails("NO_BROWSER", "open")
    assert "did not start" in cli.having(SEEDB_CHROME=sys.executable).fails("NO_BROWSER", "open")

    work = cli.json("browser", "launch", "work", "--headless")
    assert cli.json("open", page)["browser"] == "work"
    cli.js("localStorage.who = 'ada'")
    assert cli.json("browser", "restart", "work")["pid"] != work["pid"]
    cli("eval", "1", exits=4)
    tab = cli.json("open", page)["tab"]
    cli("browser", "use", "default")
    cli("open", page)
    assert cli.js("localStorage.who") is None
    assert cli.json("eval", "localStorage.who", "-t", tab) == "ada"

    listed = {one["name"]: one for one in cli.records("browser", "list")}
    assert {name: (one["kind"], one["current"]) for name, one in listed.items()} == {
        "work": ("launched", False),
        "default": ("launched", True),
    }
    cli("browser", "close", "work")
    assert not psutil.pid_exists(listed["work"]["pid"])
    psutil.Process(listed["default"]["pid"]).kill()
    cli.fails("BROWSER_GONE", "eval", "1")
    assert cli.json("open", page)["browser"] == "default"


def test_a_tab_that_was_alone_still_animates_once_another_covers_it(own_cli, site):
    first = own_cli.json("open", site.page("<p id=count>"))["tab"]
    own_cli("open", site.page("<p>Cover"))
    own_cli("tab", "activate", own_cli.json("tab", "current")["tab"])
    animate = """for (let n = 1; n <= 120; n++) {
      await new Promise(requestAnimationFrame);
      count.textContent = n;
    }
    return count.textContent"""

    # Chrome would give a covered tab one frame a second, which the timeout does not allow.
    assert own_cli.json("eval", animate, "-t", first, "--timeout", "30") == "120"
