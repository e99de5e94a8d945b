"""Each screen, used by a person in a real browser, and judged by what the agent or the page then has."""

import csv
import json
from pathlib import Path

import pytest

from tests.site.cli import scratch_seedb
from tests.site.dashboard import Person, colour_shown, dashboard, label, role
from tests.site.desktop import eventually
from tests.site.mcp import served
from tests.site.policy import FORM, asks, did
from tests.site.server import Reply
from tests.site.shop import PASSWORD

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
MODULE = '''"""Things."""

async def items(word: str, *, limit: int = 2, loud: bool = False, first: int = 1):
    """List some things."""
    for n in range(limit):
        yield {"id": first + n, "word": word.upper() if loud else word, "2031": "=1+1"}
'''


@pytest.mark.core
def test_live_shows_each_tab_and_its_commands_and_pauses_the_agent(person, agent, site):
    person.open("live").sees("No agent has a tab open")
    page = f"""<title>{MARKUP}</title><body id=body style="background: red">
    <button id=go style="position: fixed; left: 10%; top: 20%" onclick="body.style.background = 'blue'">Go"""
    tab = agent.json("open", site.page(page))["tab"]

    person.until(f"{colour_shown(tab)}[0] > 200")
    person.sees(MARKUP, agent.name)
    person.check_accessibility()
    person.follow(MARKUP)
    person.sees("Take over")
    person.browser.js("""new MutationObserver(() => {
      window.marked ??= document.querySelector(".target")?.style.cssText;
    }).observe(document.body, { childList: true, subtree: true })""")
    agent("click", "#go")

    person.until(f"{colour_shown(tab)}[2] > 200")
    person.until("/left: (10|9\\.9).*top: (20|19\\.9)/.test(window.marked)")
    person.until("/click\\s+done\\s+button .Go/.test(document.querySelector('.commands li').innerText)")
    person.press(f"Pause {agent.name}")
    person.sees(f"Resume {agent.name}")
    agent.fails("PAUSED", "click", "#go")
    person.press(f"Resume {agent.name}")
    person.sees("seedb unlock")
    agent.fails("PAUSED", "click", "#go")
    person.confirm_code()
    person.sees(f"Pause {agent.name}")
    agent("click", "#go")
    person.check_accessibility()
    agent("tab", "close")
    person.sees(f"{tab} is not open")


def test_a_headless_profile_is_logged_in_through_takeover_and_the_agent_goes_on(persons_browser, shop):
    with scratch_seedb(DISPLAY="", WAYLAND_DISPLAY="") as cli:
        assert "seedb dashboard" in cli.fails("NO_BROWSER", "login", shop.url("/login"))
        with dashboard(cli) as address, cli.start("login", shop.url("/login")) as login:
            try:
                person = Person(persons_browser, cli, address).open("live")
                person.sees("waits for you to log in")
                person.follow("Log in")
                person.sees_element(".stage img")
                [tab] = [one["tab"] for one in cli.records("tab", "list") if one["title"] == "Log in"]
                field = person.place_of("[name=name]", cli.having(SEEDB_TAB=tab, SEEDB_AGENT="ruler"))
                person.press("Take over")
                person.confirm_code()
                person.sees("you have control")

                person.browser("mouse", "click", *field)
                person.browser("press", "Shift+A", "d", "x", "Backspace", "a", "Tab")
                person.paste(PASSWORD)
                person.browser("press", "Enter")
                person.sees("Account of Ada")
                assert login.poll() is None
                person.press("Hand back")

                assert login.wait(60) == 0, login.stderr.read()
            finally:
                login.kill()
        assert cli.records("browser", "list")[0]["headless"]
        cli("open", shop.url("/account"))
        cli("fill", "#note", "at the back door")
        cli("click", "#save")

    assert list(shop.sessions.values()) == ["Ada"] and shop.notes == ["at the back door"]


@pytest.mark.core
@pytest.mark.slow
def test_takeover_passes_on_mouse_keys_text_dialogs_and_popups(person, agent, site):
    popup = site.page(
        "<title>Popup</title><body style='height: 100vh' onclick='opener.popped = true; window.close()'>"
    )
    page = f"""<title>Desk</title><body style="height: 3000px"><input id=field>
    <input id=level type=range value=0 style="width: 600px">
    <button id=ask onclick="answer = prompt('Which door?')">Ask</button>
    <button id=pop onclick="window.open('{popup}')">Pop</button>"""
    tab = agent.json("open", site.page(page))["tab"]
    person.open("live", tab).sees_element(".stage img")
    field, level, ask, pop = (person.place_of(f"#{id}", agent) for id in ["field", "level", "ask", "pop"])
    person.press("Take over")
    person.sees("seedb unlock")
    person.check_accessibility()
    person.confirm_code()
    person.sees("you have control")
    agent.fails("PAUSED", "click", "#ask")
    person.check_accessibility()

    person.browser("mouse", "click", *field)
    person.browser("press", "x", "Control+a", "h", "i", "Space")
    person.browser("cdp", "Input.imeSetComposition", '{"text": "di", "selectionStart": 2, "selectionEnd": 2}')
    person.browser("cdp", "Input.insertText", '{"text": "第一"}')
    person.paste("🙂")
    person.browser("mouse", "drag", *level, level[0] + 300, level[1])
    person.browser("mouse", "click", *ask)
    person.sees("Which door?")
    person.fill("Your answer", "blue")
    person.press("OK")
    person.sees_no("Which door?")
    person.browser("mouse", "click", *pop)
    person.until(
        "document.querySelector('h1').innerText == 'Popup' && !!document.querySelector('.input-layer')"
    )
    person.browser("mouse", "click", level[0], level[1] + 100)
    person.until(
        "document.querySelector('h1').innerText == 'Desk' && !!document.querySelector('.input-layer')"
    )
    person.browser("mouse", "wheel", *level, 400)
    person.browser("press", "Shift+Escape", "Enter")
    person.sees("Take over")

    agent("paused", "--wait")
    eventually(lambda: agent.js("scrollY") == 400)
    assert agent.js("[field.value, level.value, answer, popped]") == ["hi 第一🙂", "100", "blue", True]


@pytest.mark.slow
def test_leaving_a_takeover_hands_back(person, agent, site):
    tab = agent.json("open", site.page("<button>Go</button>"))["tab"]
    person.open("live", tab).unlock()
    for leave in [lambda: person.follow("Activity"), lambda: person.press("Lock")]:
        person.go("live", tab)
        person.press("Take over")
        person.sees("you have control")
        agent.fails("PAUSED", "click", "button")
        leave()
        agent("paused", "--wait")
        agent("click", "button")


def test_approvals_show_what_will_happen_and_are_decided(person, agent, site):
    site.routes.update({"/form": FORM, "/did": ""})
    person.open("approvals").sees("must ask before they change anything on shop.test")
    agent("open", site.url("/form", "shop.test"))
    paying, filling = asks(agent, "click", "#pay"), asks(agent, "fill", "#note", f"\u202e{MARKUP}")

    person.sees(f"{agent.name} wants to click on shop.test", 'button "Pay"', "\\u202e" + MARKUP)
    person.until("document.querySelectorAll('.approval img + .target').length == 2")
    assert person.browser.js("document.title").startswith("(2)")
    person.check_accessibility()
    person.press(f"Deny {filling}")
    person.sees("Decided")
    agent.fails("DENIED", "fill", "#note", f"\u202e{MARKUP}")
    person.press(f"Approve {paying}")
    person.sees("seedb unlock")
    assert asks(agent, "click", "#pay") == paying and not did(site)
    person.confirm_code()
    person.sees("approved, not yet used")
    agent("click", "#pay")

    assert did(site, "click") == ["shop.test click pay"]
    person.sees_no("approved, not yet used")


@pytest.mark.driver("extension")
@pytest.mark.slow
def test_the_popup_unlocks_a_page_in_the_users_own_chrome_which_no_agent_sees(homes, driver, agent):
    _, chrome, address = homes(driver)
    page = chrome.open(address)
    try:
        eventually(lambda: chrome.js(page, "!!document.querySelector('.rights button')"))
        chrome.js(page, "document.querySelector('.rights button').click()")
        code = eventually(lambda: chrome.js(page, "document.querySelector('dialog strong')?.innerText"))
        with chrome.popup() as popup:
            row = f"[...document.querySelectorAll('li')].find((row) => row.innerText.includes('{code}'))"
            eventually(lambda: popup(f"!!{row}"))
            popup(f"{row}.querySelector('button').click()")

        eventually(lambda: "has your rights" in chrome.js(page, "document.body.textContent"))
        assert address.partition("key=")[2] not in agent("tab", "list") + agent("history")
    finally:
        chrome.close(page)


@pytest.mark.core
@pytest.mark.slow
def test_profiles_are_made_changed_started_together_cleared_and_deleted(person, agent, site):
    def running():
        return {
            one["name"]: one["running"]
            for one in agent.records("profile", "list")
            if one["name"] != "default"
        }

    agent("profile", "create", "home", "--proxy", f"http://ada:secret@127.0.0.1:{site.port}")
    person.open("browsers").sees("home")
    person.press("New profile")
    person.fill("Name", "work")
    person.fill("Time zone", "Mars/Olympus")
    person.press("Create")
    person.sees("Mars/Olympus")
    person.check_accessibility()
    person.fill("Time zone", "Asia/Tokyo")
    person.press("Create")
    person.sees_no("Chrome's flags")
    stored = agent.home / "state/profiles/home/profile.json"
    password = json.loads(stored.read_text())["proxy_password"]
    person.press("Edit home")
    masked = person.browser.json("get", "value", label("Proxy"))
    person.fill("Proxy", masked.replace("127.0.0.1", "localhost"))
    person.press("Save")
    person.sees("type it again")
    person.fill("Proxy", masked)
    person.fill("Locale", "de-DE")
    person.press("Save")
    person.sees("de-DE")
    assert json.loads(stored.read_text())["proxy_password"] == password

    for name in ["home", "work"]:
        person.browser("check", label(f"Select {name}"))
    person.press("Start selected")
    person.until(
        'document.querySelectorAll(\'[aria-label="Stop home"], [aria-label="Stop work"]\').length == 2'
    )
    assert running() == {"home": True, "work": True}
    at_work = agent.having(SEEDB_BROWSER="work")
    at_work("open")
    assert at_work.js("Intl.DateTimeFormat().resolvedOptions().timeZone") == "Asia/Tokyo"
    person.press("Stop selected")
    person.sees("Agents have tabs there")
    person.press("Stop")
    eventually(lambda: running() == {"home": False, "work": False})

    data = agent.home / "state/profiles/work/chrome"
    person.press("Clear work")
    person.press("Cancel")
    assert data.exists()
    person.press("Clear work")
    person.press("Clear")
    person.sees("cleared work")
    assert not data.exists()
    for name in ["home", "work"]:
        person.press(f"Delete {name}")
        person.press("Delete")
        person.sees(f"deleted {name}")
    assert running() == {}


def test_browsers_shows_the_extension_the_connection_and_the_doctors_findings(person, agent, driver):
    (manifest := agent.cwd / "manifest.json").write_text("{}")
    agent("profile", "create", "odd", "--extension", agent.cwd)
    manifest.unlink()
    person.open("browsers").press("Run the checks")

    person.sees("is gone", "opens tabs", "parse;", f"pid {agent.json('daemon', 'status')['pid']}")
    assert person.texts(".checks .failed strong") == ["profile odd"]
    assert person.texts(".columns header .badge") == [
        "connected" if driver == "extension" else "not installed"
    ]
    person.check_accessibility()
    agent("profile", "delete", "odd", "--yes")
    person.until("!document.querySelector('[aria-label=\"Edit odd\"]')")


def test_the_audit_is_live_and_filtered(person, agent, site):
    def rows_are(*commands):
        cells = "[...document.querySelectorAll('tbody code')].map((one) => one.innerText).join()"
        person.until(f"{cells} == {json.dumps(','.join(commands))}")

    person.open("activity").fill("Agent", agent.name)
    agent("open", site.page("<button>Send</button>"))
    agent("click", "button")
    agent("goto", site.page("<button>Post</button>", "mail.test"))
    agent.fails("DENIED", "press", "Enter")

    rows_are("press", "goto", "click", "tab open")
    person.check_accessibility()
    person.fill("Site", "mail.test")
    rows_are("press", "goto")
    person.browser("select", label("Outcome"), "Refused")
    rows_are("press")
    person.fill("Text", "nothing like it")
    person.sees("Nothing matches")


@pytest.mark.core
@pytest.mark.slow
def test_a_trace_shows_its_steps_and_report_and_exports_a_script_that_runs(person, agent, site):
    site.routes["/order"] = lambda asked: "Thanks"
    agent(
        "open",
        site.page("<form action=/order><label>Item <input name=item></label><button>Order</button></form>"),
    )
    agent("trace", "start", "ordering", "--goal", MARKUP)
    person.open("activity", "traces", "ordering").sees(MARKUP)
    agent("fill", "input", "kettle")
    agent("click", "button")

    person.sees('"kettle"')
    person.press("Stop recording")
    person.sees("stopped")
    person.browser("click", ".steps details:last-child summary")
    person.sees("/order?item=kettle")
    person.check_accessibility()
    person.follow("Report")
    person.sees("## Timeline")
    person.follow("Export")
    person.press("Export a script")
    saved = person.browser.json("click", role("button", "Save ordering.py"), "--download")["downloads"][0]
    person.check_accessibility()
    assert Path(saved).read_text().strip() == agent("trace", "export", "ordering", "--as", "script").strip()
    person.press("Delete ordering")
    person.press("Delete")
    person.sees("No trace yet")


@pytest.mark.core
@pytest.mark.slow
def test_a_job_shows_its_progress_and_failures_and_is_retried(person, agent, site):
    text = "<title>Page</title><p>" + "A sentence that is long enough to be read. " * 20
    site.routes.update({"/1": text, "/2": text, "/3": Reply("<title>Not found</title>Not found", 404)})
    person.open("activity", "jobs").sees("No job yet")
    agent("read", "-", "--job", "pages", stdin="\n".join(site.url(f"/{n}") for n in "123"), exits=1)

    person.sees("2 done", "1 failed", site.url("/3"), "NOT_FOUND")
    person.check_accessibility()
    site.routes["/3"] = text
    person.press("Retry pages")
    person.until("document.querySelector('.legend').innerText.trim() == '3 done'")
    assert agent.json("job", "show", "pages")["done"] == 3
    assert [one.path for one in site.asked].count("/1") == 1
    person.press("Delete pages")
    person.press("Delete")
    person.sees("No job yet")
    assert agent.records("job", "list") == []


def test_the_console_runs_tools_and_functions_and_saves_records(person, agent, site):
    (agent.home / "lib").mkdir(exist_ok=True)
    (agent.home / "lib" / "things.test.py").write_text(MODULE)
    tab = agent.json("open", site.page("<input id=name>"))["tab"]
    person.open("console", "tools", "fill")

    person.fill("As JSON", json.dumps({"fields": [["#name", "Ada"]], "tab": "t999"}))
    assert person.browser.json("get", "value", label("fields (required)")) == '["#name","Ada"]'
    person.press("Run")
    person.sees("NO_TAB")
    person.fill("tab", tab)
    person.press("Run")
    person.sees("done in")
    assert agent.js("document.querySelector('input').value") == "Ada"

    person.fill("Search tools and functions", "things.test")
    person.follow("items")
    person.fill("word (required)", "--a, <b>")
    person.fill("first", str(2**60))
    person.browser("check", label("loud"))
    person.press("Run")
    person.sees("2 records")
    assert person.texts("th") == ["id", "word", "2031"]
    assert person.texts("tbody tr:last-child td") == [str(2**60 + 1), "--A, <B>", "=1+1"]
    person.check_accessibility()
    saved = person.browser.json("click", role("button", "Save as CSV"), "--download")["downloads"][0]
    with open(saved, newline="") as file:
        assert list(csv.reader(file))[:2] == [["id", "word", "2031"], [str(2**60), "'--A, <B>", "'=1+1"]]


@pytest.mark.slow
def test_the_inspector_is_the_console_alone(persons_browser, agent, site):
    url = site.page("<title>Tides</title><p>" + "The harbour sees two high tides a day. " * 20)
    with served(agent) as server:
        person = Person(persons_browser, agent, server.inspector).open("console", "tools", "read")
        person.fill("url", url)
        person.press("Run")

        person.sees("two high tides")
        assert person.texts(".sidebar nav a") == ["Console"]
        person.check_accessibility()
    person.sees("The server has stopped")


@pytest.mark.slow
def test_the_page_outlasts_the_daemon_and_a_broken_policy(persons_browser, own_cli, site):
    with dashboard(own_cli) as address:
        person = Person(persons_browser, own_cli, address).open("live")
        person.unlock()
        own_cli("daemon", "stop")

        person.sees("The daemon has stopped")
        person.check_accessibility()
        assert not own_cli.json("daemon", "status", exits=None)["running"]
        (own_cli.home / "policy.toml").write_text("[sites")
        person.press("Start the daemon")
        person.sees("policy.toml")
        (own_cli.home / "policy.toml").unlink()
        own_cli("open", site.page("<title>Again</title>"))
        person.sees("Again", "only an agent's rights")
        person.sees_element(".tile img")
        own_cli.fails("DENIED", "open", address)
