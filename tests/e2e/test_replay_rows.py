import itertools
import json
import subprocess

import pytest

from tests.site.policy import approve, asks, seedb_with_policy
from tests.site.server import Reply, redirect
from tests.site.terminal import on_terminal

FORM = """<title>Member</title>%s<form method=post action=/new>
<p><label>Email <input id=email name=email required></label>
<p><label><input id=news type=checkbox name=news> Newsletter</label>
<p><label><input id=small type=radio name=size value=s> Small</label>
<label><input type=radio name=size value=l> Large</label>
<p><button>Save</button></form>"""
APP = """<title>Notes</title><label>Note <input id=note></label><button>Add</button><p id=said></p><script>
document.querySelector("button").onclick = async () => {
  const answer = await fetch("/notes", {method: "POST", body: note.value});
  said.textContent = await answer.text();
};</script>"""
_numbers = itertools.count(1)


@pytest.fixture
def members(site):
    site.stored = []

    def new(asked):
        if asked.method == "GET":
            return FORM % ""
        if asked.form["email"] == "taken":
            return FORM % "<p role=alert>That address is taken.</p>"
        if asked.form["email"] == "expired":
            return redirect("/login")
        site.stored.append(asked.form)
        return (
            Reply("Oops", 500) if asked.form["email"] == "crash" else redirect(f"/member/{len(site.stored)}")
        )

    site.routes |= {"/new": new, "/login": "<title>Log in</title>Please log in"}
    site.routes |= {f"/member/{n}": f"<title>Member</title><p>Member {n} was added." for n in range(1, 9)}
    return site


def record(cli, url, *commands):
    name = f"rows{next(_numbers)}"
    cli("open", url)
    cli("trace", "start", name)
    for words in commands:
        cli(*words)
    cli("trace", "stop")
    return name


def record_member(cli, site):
    steps = [("fill", "#email", "first"), ("check", "#news"), ("check", "#small"), ("click", "button")]
    name = record(cli, site.url("/new"), *steps)
    site.stored.clear()
    return name


def outcomes(cli, *words, **how):
    return [json.loads(line) for line in cli(*words, "-o", "jsonl", **how).splitlines()]


def test_each_row_says_whether_it_was_stored(cli, members):
    name = record_member(cli, members)
    sheet = (
        "Members\n\nEMAIL;News;Size\nann;;Large\ntaken;x;Small\n;x;Small\nexpired;;\ncrash;;\nbo;yes;Small\n"
    )
    (cli.cwd / "rows.csv").write_text(sheet, "utf-16")

    rows = outcomes(cli, "replay", name, "--rows", "rows.csv", exits=1)

    assert [(row["row"], row["ok"]) for row in rows] == list(enumerate([True, *[False] * 4, True], 1))
    taken, empty, expired, crash = rows[1:5]
    assert "refused it: That address is taken." in taken["error"]["message"] and taken["sent"]
    assert "not sent" in empty["error"]["message"] and "Email" in empty["error"]["message"]
    assert not empty["sent"]
    assert "/login" in expired["error"]["message"] and crash["error"]["code"] == "INCOMPLETE"
    assert members.stored == [
        {"email": "ann", "size": "l"},
        {"email": "crash"},
        {"email": "bo", "news": "on", "size": "s"},
    ]
    assert "taken" in cli.fails("BAD_VALUE", "replay", name, "--var", "email=taken")


def test_bad_rows_are_refused_before_any_runs_and_idle_stdin_is_not_waited_for(cli, members):
    name = record_member(cli, members)

    def refused(rows):
        return cli.fails("BAD_VALUE", "replay", name, stdin=rows)

    assert "row 2 (line 3): news is a tick" in refused("email,news\nann,yes\nbo,maybe\n")
    assert "emial" in refused("emial,news\nann,yes\n")
    assert "row 2 (line 2): it has no email" in refused('{"email": "ann"}\n{}\n')
    assert "no rows" in refused("email\n")
    assert members.stored == []

    with cli.start("replay", name, "--var", "email=idle", stdin=subprocess.PIPE) as idle:
        assert idle.wait(60) == 0
    cli("replay", name, stdin='[{"Email": "json", "news": false}]')
    assert members.stored == [{"email": "idle", "news": "on", "size": "s"}, {"email": "json", "size": "s"}]


def test_an_answer_that_differs_from_the_recorded_one_is_never_ok(cli, site):
    site.routes["/notes"] = lambda asked: "Schon vorhanden" if asked.body == b"twin" else "Notiz gespeichert"
    name = record(cli, site.page(APP), ("fill", "#note", "first"), ("click", "button"))

    good, bad = outcomes(cli, "replay", name, "--timeout", 3, stdin="note\nfine\ntwin\n", exits=1)

    assert good["ok"] and not bad["ok"] and "Schon vorhanden" in bad["error"]["message"]
    assert [asked.body for asked in site.asked if asked.path == "/notes"] == [b"first", b"fine", b"twin"]


def test_a_row_runs_again_only_if_it_sent_nothing(cli, site):
    loads = itertools.count()
    site.routes |= {"/app": lambda asked: APP if next(loads) else "Starting", "/notes": "Kept"}
    steps = [
        {"command": "goto", "url": site.url("/app")},
        {"command": "wait", "text": "Add"},
        {"command": "fill", "target": "#note", "value": "{{note}}"},
        {"command": "click", "target": "button"},
        {"command": "wait", "text": "{{reply}}"},
    ]
    (cli.cwd / "unsure.json").write_text(json.dumps({"format": 1, "steps": steps[:-1]}))
    (cli.cwd / "steps.json").write_text(json.dumps({"format": 1, "steps": steps}))
    assert "no sign" in cli.fails("BAD_VALUE", "replay", "unsure.json", stdin="note\na\n")

    rows = outcomes(
        cli, "replay", "steps.json", "--timeout", 2, stdin="note,reply\na,Kept\nb,Never\n", exits=1
    )

    assert [row["ok"] for row in rows] == [True, False] and rows[1]["sent"]
    assert [asked.body for asked in site.asked if asked.path == "/notes"] == [b"a", b"b"]


def test_one_approval_covers_the_rows_and_no_others(site):
    site.routes["/notes"] = "Kept"
    steps = [
        {"command": "goto", "url": site.page(APP, "shop.test")},
        {"command": "fill", "target": "#note", "value": "{{note}}"},
        {"command": "click", "target": "button", "success": {"request": "POST /notes", "text": "Kept"}},
    ]
    with seedb_with_policy() as cli:
        (cli.cwd / "steps.json").write_text(json.dumps({"variables": {"note": "first"}, "steps": steps}))
        assert "note=bob" in approve(cli, asks(cli, "replay", "steps.json", stdin="note\nann\nbob\n"))
        asks(cli, "replay", "steps.json", stdin="note\nann\neve\n")
        approve(cli, asks(cli, "replay", "steps.json", stdin="note\nann\nbob\n"))
        cli("replay", "steps.json", stdin="note\nann\nbob\n")
    assert [asked.body for asked in site.asked if asked.path == "/notes"] == [b"ann", b"bob"]


def test_commands_that_take_a_dash_take_rows(cli, site):
    site.routes["/item"] = "An item"
    sheet = f"Name;URL\r\nAnn;{site.url('/item')}\r\n"
    (cli.cwd / "rows.csv").write_text(sheet, "utf-8-sig")
    for words, stdin in [(["fetch", "-", "--rows", "rows.csv"], ""), (["fetch", "-"], sheet)]:
        [found] = outcomes(cli, *words, "--keep", "name", stdin=stdin)
        assert (found["name"], found["status"]) == ("Ann", 200)


MODULE = '''"""Greets people."""

async def greet(who: str):
    """Greet one."""
    return {"said": who}

async def count(*, rows: int = 1):
    """Count."""
    return {"rows": rows}
'''


def test_call_takes_rows_unless_the_function_has_that_option(own_cli):
    cli = own_cli
    (cli.home / "lib").mkdir(exist_ok=True)
    (cli.home / "lib" / "people.test.py").write_text(MODULE)
    (cli.cwd / "rows.csv").write_text("Name,Age\nAnn,3\n")

    greeted = outcomes(cli, "call", "people.test", "greet", "-", "--rows", "rows.csv", "--field", "name")

    assert greeted == [{"said": "Ann"}]
    assert outcomes(cli, "call", "people.test", "count", "--rows", 5) == [{"rows": 5}]


def test_a_replay_on_a_terminal_runs_once(cli, members):
    status, shown = on_terminal(cli, "replay", record_member(cli, members), typed="")
    assert (status, len(members.stored)) == (0, 1) and "silent" not in shown
