import itertools
import json
import time
from pathlib import Path

import psutil
import pytest

from tests.site.desktop import eventually
from tests.site.server import Reply
from tests.site.shop import PASSWORD

FORM = """<!doctype html><title>Order</title><form method=post action=/order>
<p><label>Recipient <input name=recipient></label><p><label>Secret word <input name=w type=password></label>
<p><label>Shipping <select name=shipping><option>Post<option>Courier<option>Drone</select></label>
<p><label><input type=checkbox name=gift> Gift</label><p><label>Note <textarea name=note></textarea></label>
<p><button>Place order</button></form>"""
_numbers = itertools.count(1)


@pytest.fixture
def name():
    return f"visit{next(_numbers)}"


@pytest.fixture
def form(site):
    site.routes |= {"/form": FORM, "/order": "<title>Thanks</title>Thank you"}
    site.orders = lambda: [asked.form for asked in site.asked if asked.path == "/order"]
    return site


def written(stopped):
    return "".join(file.read_text() for file in Path(stopped["report"]).parent.iterdir())


def step_file(cli, *steps, **variables):
    path = cli.cwd / "steps.json"
    path.write_text(json.dumps({"variables": variables, "steps": steps}))
    return path


def test_a_login_and_a_write_are_explained_and_replayed_without_their_secrets(cli, shop, name):
    cli("trace", "start", name, "--goal", "leave a note")
    cli("open", shop.url("/login", f"{name}.test"))
    cli(
        "fill",
        f"{cli.ref('textbox', 'Name')}=ada",
        f"{cli.ref('textbox', 'Password')}={PASSWORD}",
        "--submit",
    )
    cli("trace", "mark", "signed in")
    cli("click", "#missing", "--timeout", 0.2, exits=5)
    cli("type", "Blue {{door}}", "--into", cli.ref("textbox", "Note"))
    cli("click", cli.ref("button", "Save note"))
    assert cli.json("trace", "status")["step_count"] == 6
    stopped = cli.json("trace", "stop")

    report, script = Path(stopped["report"]).read_text(), cli("trace", "export", name, "--as", "script")
    print(report, Path(stopped["steps"]).read_text(), script)
    assert not [secret for secret in [*shop.sessions, "sesame"] if secret in written(stopped) + script]
    assert "**Mark:** signed in" in report and "failed: [NO_ELEMENT]" in report
    writes = report.partition("## Writes")[2]
    assert "`POST /api/notes` 200, in step 6" in writes and "body `password`: typed in step 3" in writes
    assert "+ status" in cli("trace", "show", name, 6)
    [found] = cli.records("trace", "find", name, "blue {{DOOR")
    assert found["where"] == ["sent in body text", "response text"]
    assert cli("trace", "show", name, found["id"], "--path", "text") == "Blue {{door}}\n"
    assert "no data source" in cli.fails("EMPTY", "trace", "export", name, "--as", "lib")

    before = len(shop.asked)
    assert "--var password=" in cli.fails("USAGE", "replay", name)
    assert "nmae" in cli.fails("USAGE", "replay", name, "--var", "password=x", "--var", "nmae=grace")
    assert len(shop.asked) == before
    said = cli("replay", name, "--var", f"password={PASSWORD}", "--var", "Name=grace")
    assert "sesame" not in said
    (cli.cwd / "script.py").write_text(script)
    cli("run", "-f", "script.py", "linus", PASSWORD, 'Red "door"')
    assert list(shop.sessions.values()) == ["ada", "grace", "linus"]
    assert shop.notes == ["Blue {{door}}", "Blue {{door}}", 'Red "door"']


@pytest.mark.driver("extension")
@pytest.mark.desktop
def test_a_form_filled_by_a_person_replays_with_other_values(cli, chrome, form, name):
    xdotool, target = chrome.screen.xdotool, chrome.open(form.url("/form"))

    def click(css):
        x, y = chrome.js(
            target,
            f"""(box => [screenX + (outerWidth - innerWidth) / 2 + box.x + 6,
            screenY + outerHeight - innerHeight + box.y + box.height / 2 - 2].map(Math.round))
            (document.querySelector('{css}').getBoundingClientRect())""",
        )
        xdotool("mousemove", x, y, "click", 1)

    def holds(code):
        eventually(lambda: chrome.js(target, code))

    [tab] = [one["tab"] for one in cli.records("tab", "list") if one["url"] == form.url("/form")]
    cli("trace", "start", name, "--tab", tab)
    # The debugging banner slides in and moves the page.
    eventually(
        lambda: click("[name=recipient]") or chrome.js(target, "document.activeElement.name == 'recipient'")
    )
    xdotool("type", "Ada Lovelace\thunter2-x\tC")
    holds("document.forms[0].shipping.value == 'Courier'")
    xdotool("key", "Tab", "space", "Tab")
    xdotool("type", "Ring twice")
    holds("document.forms[0].note.value == 'Ring twice'")
    click("button")
    eventually(form.orders)
    holds("document.title == 'Thanks'")
    # The address bar. Ctrl+L would go by way of the page, and the next keys could overtake it.
    xdotool("mousemove", *chrome.js(target, "[screenX + 600, screenY + 62]"), "click", 1)
    xdotool("type", form.page("<title>Typed</title>") + "\n")
    holds("document.title == 'Typed'")
    stopped = cli.json("trace", "stop")
    chrome.close(target)

    print(Path(stopped["report"]).read_text(), Path(stopped["steps"]).read_text())
    assert "hunter2" not in written(stopped)
    values = ["recipient=Grace Hopper", "secret_word=other", "shipping=Drone", "note=Knock"]
    cli("replay", name, *(word for value in values for word in ["--var", value]))
    assert form.orders() == [
        {
            "recipient": "Ada Lovelace",
            "w": "hunter2-x",
            "shipping": "Courier",
            "gift": "on",
            "note": "Ring twice",
        },
        {"recipient": "Grace Hopper", "w": "other", "shipping": "Drone", "gift": "on", "note": "Knock"},
    ]
    assert cli.js("document.title") == "Typed"


def test_input_that_is_no_action_counts_as_a_persons_in_frames_too(cli, site, show, name):
    inner = site.page(
        "<button style='width:200px;height:80px' onclick='fetch(`/hit`)'>Send</button>", "other.test"
    )
    show(f"<body style='margin:0;height:5000px'><iframe src={inner}></iframe>")
    cli("wait", "--target", "getByRole('button')")
    cli("trace", "start", name)

    def mouse(type, x, y, **more):
        cli("cdp", "Input.dispatchMouseEvent", json.dumps({"type": type, "x": x, "y": y, **more}))

    for type in ["mousePressed", "mouseReleased"]:
        mouse(type, 50, 50, button="left", clickCount=1)
    cli("net", "wait", "/hit")
    mouse("mouseWheel", 500, 300, deltaX=0, deltaY=400)
    cli("wait", "--js", "scrollY == 400 && new Promise(requestAnimationFrame)")
    stopped = cli.json("trace", "stop")

    assert "by the person → r" in Path(stopped["report"]).read_text()
    cli("replay", name)
    assert [asked.path for asked in site.asked].count("/hit") == 2 and cli.js("scrollY") == 400


def test_a_wait_is_replayed_after_what_a_person_did_to_end_it(cli, site, show, name):
    show("<button style='position:fixed;inset:0;width:200px' onclick='log.push(1)'>Go</button>")
    cli("trace", "start", name)
    with cli.start("wait", "--js", "(window.begun ??= fetch('/begun')) && log.length") as waiting:
        eventually(lambda: any(asked.path == "/begun" for asked in site.asked))
        for type in ["mousePressed", "mouseReleased"]:
            event = {"type": type, "x": 50, "y": 10, "button": "left", "clickCount": 1}
            cli("cdp", "Input.dispatchMouseEvent", json.dumps(event))
        assert waiting.communicate()[1] == ""
    cli("trace", "stop")

    assert [step["command"] for step in cli.records("replay", name)] == ["goto", "click", "wait"]
    assert cli.js("log") == [1]


def test_new_tabs_are_followed_and_replayed(cli, form, show, name):
    show("<a href=/form target=_blank>Order</a>")
    cli("trace", "start", name)
    cli("click", "text=Order")
    cli("fill", "[name=recipient]", "Ada", "--submit")
    other = cli.having(SEEDB_AGENT="other")
    added = other.json("open", form.page("<button onclick='fetch(`/hit`)'>Hit</button>"))["tab"]
    cli("trace", "add", added)
    other("click", "button")
    other("tab", "close")
    cli("trace", "stop")

    cli("replay", name, "--var", "recipient=Grace")
    (cli.cwd / "script.py").write_text(cli("trace", "export", name, "--as", "script"))
    cli("run", "-f", "script.py", "Linus")

    assert [order["recipient"] for order in form.orders()] == ["Ada", "Grace", "Linus"]
    assert [asked.path for asked in form.asked].count("/hit") == 3


def test_replay_waits_for_its_targets_and_names_the_step_that_fails(cli, site):
    late = "setTimeout(() => document.body.innerHTML = `<button onclick='hits++'>It's ${q}</button>`, 700)"
    url = site.page(
        f"<script>var hits = 0, q = new URLSearchParams(location.search).get('q'); {late}</script>"
    )
    click = {"command": "click", "target": "getByRole('button', { name: '{{label}}' })"}
    start = {"command": "goto", "url": url + "?q={{q}}"}
    steps = step_file(cli, start, click, {**click, "after_ms": 1200}, q="a&b", label="It's {{q}}")

    began = time.monotonic()
    cli("replay", steps, "--pace", "recorded")
    assert time.monotonic() - began > 1.2 and cli.js("hits") == 2

    steps = step_file(cli, {"command": "click", "target": "#none"}, click, label="It's")
    assert "step 1 (click #none)" in cli.fails("NO_ELEMENT", "replay", steps, "--timeout", 2)
    assert cli.js("hits") == 2
    assert "step 1" in cli("replay", steps, "--keep-going", "--timeout", 2, exits=1).err
    assert cli.js("hits") == 3


def test_a_bad_step_file_is_refused_before_any_step_runs(cli, site):
    start = {"command": "goto", "url": site.url("/never")}
    for bad in [
        {"command": "clik", "target": "a"},
        {"command": "click"},
        {"command": "click", "target": "a", "colour": 1},
        {"command": "click", "target": "getByRole('a'"},
        {"command": "press", "key": "Nokey"},
        {"command": "upload", "target": "a", "files": ["missing.txt"]},
        {"command": "run", "words": ["1"]},
    ]:
        assert "step 2" in cli.fails("BAD_VALUE", "replay", step_file(cli, start, bad))
    (cli.cwd / "cut.json").write_text('{"steps": [')
    cli.fails("BAD_VALUE", "replay", "cut.json")
    cli.fails("BAD_VALUE", "replay", "nothing")
    cli.fails("USAGE", "replay", step_file(cli, start), "--pace", "slowly")
    assert site.asked == []


def test_a_name_stays_in_its_folder_and_overwrites_nothing(cli, name):
    for bad in ["../out", "/tmp/out", "a/b", "..", "a\\b", "", "x" * 300]:
        cli.fails("BAD_VALUE", "trace", "start", bad)
    cli.fails("BAD_VALUE", "trace", "rm", "..")
    cli.fails("USAGE", "trace", "stop")
    cli("trace", "start", name, "--goal", "first")
    cli.fails("USAGE", "trace", "rm", name)
    cli.having(SEEDB_AGENT="other").fails("USAGE", "trace", "start", name, "--force")
    cli("trace", "stop")
    cli.fails("BAD_VALUE", "trace", "start", name)
    assert "first" in cli("trace", "show", name)
    cli("trace", "start", name, "--force")
    assert "first" not in cli("trace", "stop")
    cli("trace", "rm", name)
    assert name not in [one["name"] for one in cli.records("trace", "list")]


def test_a_crash_keeps_what_happened_and_no_token_that_showed_itself_late(own_cli, site):
    cli, token = own_cli, "k9f8a7d6c5b4a3"
    ask = "fetch('/api', {headers: {Authorization: 'Bearer ' + this.dataset.k}})"
    site.routes["/api"] = Reply({"ok": True})
    cli("trace", "start", "cut")
    cli("goto", site.page(f'<button data-k={token} onclick="{ask}">Go</button>'))
    cli("click", "button")
    events = cli.home / "state" / "traces" / "cut" / "events.jsonl"
    eventually(lambda: "Bearer masked" in events.read_text() and token not in events.read_text())
    cli("trace", "mark", "last")

    psutil.Process(cli.json("daemon", "status")["pid"]).kill()
    with events.open("a") as file:
        file.write('{"type":"step","ti')

    assert [one["state"] for one in cli.records("trace", "list")] == ["interrupted"]
    report = cli("trace", "digest", "cut")
    assert "may be incomplete" in report and "2. `click button` → r" in report and "/api" in report


def test_nothing_is_recorded_on_a_site_that_the_policy_denies(own_cli, site):
    cli = own_cli
    (cli.home / "policy.toml").write_text('[sites]\n"bank.test" = "deny"\n')
    bank = site.page("<title>Vault</title>Balance 4711<script>fetch('/seen')</script>", "bank.test")
    cli("open", site.page(f"<iframe src={bank}></iframe><a href={bank}>Leave</a>"))
    cli("trace", "start", "denied")
    cli("click", "a", exits=None)
    eventually(lambda: [asked.path for asked in site.asked].count("/seen") == 2)

    text = written(cli.json("trace", "stop"))

    assert "Leave" in text and not [word for word in ["Vault", "Balance", "/seen"] if word in text]
