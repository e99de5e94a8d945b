"""`events`, `pause` and `resume`."""

import json

import pytest

from tests.site.policy import FORM, RULES, asks, did
from tests.site.server import Reply
from tests.site.terminal import on_terminal
from tests.site.users_chrome import choose_in_popup, eventually
from tests.site.watcher import events_of

BOXED = (
    '<button id=go style="position: absolute; left: 40px; top: 60px; width: 100px; height: 30px">Go</button>'
)


def resume(cli, *name):
    status, shown = on_terminal(cli, "resume", *name)
    assert status == 0, shown


@pytest.mark.core
def test_events_tell_of_a_tab_a_command_its_target_and_a_download(cli, site):
    site.routes["/file"] = Reply(b"data", headers={"Content-Disposition": "attachment; filename=told.txt"})
    frame = site.page(BOXED, "other.test")
    inset = "position: absolute; left: 200px; top: 100px; border: 0"
    url = site.page(
        f"<input id=note><a id=file href=/file>File</a><iframe style='{inset}' src={frame}></iframe>"
    )

    with events_of(cli) as until:
        tab = cli.json("open", url)["tab"]
        cli("fill", "#note", "typed words")
        cli("click", "#go")
        cli.fails("AMBIGUOUS", "click", "#note, #file")
        path = cli.json("click", "#file", "--download")["downloads"][0]
        seen = until(kind="download", event="done")
        cli("tab", "close")
        seen += until(kind="tab", event="closed", tab=tab)

    def of(**fields):
        return [one for one in seen if fields.items() <= one.items()]

    assert all(one["time"] and one["kind"] for one in seen)
    assert of(kind="tab", event="opened", tab=tab) and of(kind="tab", event="changed", url=url)
    [target] = of(event="target", details=['button "Go"'])
    assert target["box"] == {"x": 240, "y": 160, "width": 100, "height": 30}
    assert [(one["event"], one["tab"]) for one in of(id=target["id"])] == [
        (event, tab) for event in ("started", "target", "ended")
    ]
    assert [one["outcome"] for one in of(command="click", event="ended")][:2] == ["done", "AMBIGUOUS"]
    assert of(kind="download", event="done")[0]["details"] == [path]
    assert "typed words" not in json.dumps(seen)


@pytest.mark.slow
def test_events_keep_to_their_limit_and_kind_and_tell_of_browsers(own_cli):
    with own_cli.start("events", "--limit", "2", "--kind", "browser") as running:
        running.stderr.readline()
        own_cli("open")
        own_cli("browser", "close", "default")
        seen = [json.loads(line) for line in running.stdout]

    assert running.returncode == 0
    assert [(one["event"], one["browser"]) for one in seen] == [("connected", "default"), ("gone", "default")]


def test_events_are_held_to_a_later_rule_and_to_the_vault(own_cli, site):
    cli = own_cli
    cli("secret", "set", "pin", "--site", site.url(), stdin="hunter2hunter2")
    echo = "<input id=pin oninput='document.title = pin.value; location.hash = pin.value'>"

    with events_of(cli) as until:
        (cli.home / "policy.toml").write_text(RULES)
        site.routes["/away"] = Reply(
            "", 303, {"Location": site.page("<title>Balance 42</title>", "bank.test")}
        )
        cli.fails("DENIED", "open", site.url("/away"))
        cli("open", site.page(FORM, "shop.test"))
        id = asks(cli, "click", "#pay")
        cli("approvals", "deny", id)
        cli("open", site.page(echo))
        cli("fill", "--secret", "#pin=pin")
        cli("tab", "list")
        cli("tab", "close", "--mine")
        seen = until(command="tab close", event="ended")

    assert [one["event"] for one in seen if one.get("id") == id] == ["pending", "denied"]
    text = json.dumps(seen)
    assert "[secret pin]" in text
    assert [word for word in ("hunter2", "Balance", "bank.test") if word in text] == []


@pytest.mark.core
def test_a_paused_agent_looks_but_does_not_act_until_a_person_resumes_it(cli, site):
    agent, other = cli.env["SEEDB_AGENT"], cli.having(SEEDB_AGENT="unpaused")
    cli("open", url := site.page(FORM))
    other("pause", agent)

    refused = cli("click", "#pay", "--once", f"paused-{agent}", exits=8)
    assert refused.code == "PAUSED" and "seedb paused --wait" in refused.err
    for words in [("eval", "tell('eval')"), ("goto", url), ("read", url), ("tab", "close")]:
        cli.fails("PAUSED", *words)
    assert "PAUSED" in cli("batch", stdin="click '#pay'", exits=None).err
    assert "Total 5" in cli("snapshot")
    other("read", url)
    cli.fails("DENIED", "resume")
    cli("batch", stdin="resume", exits=8)
    cli.fails("PAUSED", "paused", "--wait", "--timeout", "0.1")
    assert did(site) == []

    with cli.start("paused", "--wait") as waiting:
        resume(cli, agent)
    assert waiting.returncode == 0
    cli("click", "#pay", "--once", f"paused-{agent}")
    assert did(site, "click") == ["127.0.0.1 click pay"]


def test_a_pause_stops_a_fill_that_is_under_way(cli, site):
    agent = cli.env["SEEDB_AGENT"]
    site.routes["/typed"] = lambda asked: cli("pause", agent)
    tell = "const one = new XMLHttpRequest(); one.open('GET', '/typed', false); one.send()"
    cli("open", site.page(f'<input id=first title=First oninput="{tell}"><input id=second title=Second>'))
    first, second = cli.ref("textbox", "First"), cli.ref("textbox", "Second")

    said = cli("fill", f"{first}=a", f"{second}=b", exits=8)
    resume(cli, agent)

    assert said.code == "PAUSED" and "part of the way" in said.err
    assert cli.js("[first.value, second.value]") == ["a", ""]


@pytest.mark.slow
def test_pausing_everyone_outlasts_the_daemon_and_one_can_be_let_go(own_cli):
    own_cli("pause")
    own_cli("daemon", "stop")

    own_cli.fails("PAUSED", "open", "--agent", "newcomer")
    resume(own_cli, "trusted")
    assert own_cli("paused") == "every agent but trusted is paused\n"
    own_cli.fails("PAUSED", "profile", "create", "one")
    own_cli("profile", "create", "one", "--agent", "trusted")
    resume(own_cli)
    assert own_cli("paused") == ""
    assert [one["outcome"] for one in own_cli.records("audit") if one["command"] == "tab open"] == ["PAUSED"]


@pytest.mark.driver("extension")
def test_the_popup_resumes(cli, chrome, site):
    agent = cli.env["SEEDB_AGENT"]
    cli("open", site.page(FORM))
    cli("pause", agent)

    with chrome.popup() as popup:
        assert f"{agent} is paused" in choose_in_popup(popup, agent, "Resume")

    cli("click", "#pay")
    assert eventually(lambda: did(site, "click"))
