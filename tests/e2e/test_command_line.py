"""What holds for every command, as a shell sees it."""

import contextlib
import csv
import json
import os

import pytest
import yaml

from seedb import __version__
from tests.site.server import Reply

ROWS = "[{name: '第一 🙂', sum: '=1+1', by: {id: 7}}, {name: 'a\\u001b[2Jb', sum: -5}]"


def standalone(cli):
    """The launcher leaves to the CLI itself any command that has this variable."""
    return cli.having(_SEEDB_COMPLETE="")


def on_a_terminal(cli, *words):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    command = cli.having(TERM="xterm", COLUMNS="160").start(*words, stdout=theirs, stderr=theirs)
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError), open(ours, "rb", buffering=0) as screen:
        while piece := screen.read(4096):
            shown += piece
    command.communicate(timeout=60)
    return shown.decode()


def test_a_result_prints_in_six_formats(cli):
    cli("open")
    rows = [{"name": "第一 🙂", "sum": "=1+1", "by": {"id": 7}}, {"name": "a\x1b[2Jb", "sum": -5}]
    said = {name: cli("eval", ROWS, "-o", name) for name in ["text", "json", "jsonl", "yaml", "csv", "table"]}

    assert [json.loads(said[name]) for name in ["text", "json", "jsonl"]] == [rows] * 3
    assert yaml.safe_load(said["yaml"]) == rows
    assert list(csv.reader(said["csv"].splitlines()))[1] == ["第一 🙂", "'=1+1", '{"id":7}']
    assert said["table"].split()[:3] == ["name", "sum", "by"]
    assert "\x1b" not in "".join(said.values())
    assert cli.json("eval", ROWS, "--columns", "by.id") == [{"by.id": 7}, {"by.id": None}]
    assert "nmae" in cli("eval", ROWS, "--columns", "nmae").err


def test_records_are_jsonl_in_a_pipe_and_a_table_on_a_terminal(cli, show):
    tab = show("<title>[red]第一</title>")

    assert tab in [json.loads(line)["tab"] for line in cli("tab", "list").splitlines()]
    assert tab in [record["tab"] for record in cli.json("tab", "list")]
    table = on_a_terminal(cli, "tab", "list", "--columns", "tab,title")
    assert "\x1b[1m" in table
    assert [tab, "[red]第一"] in [line.split() for line in table.splitlines()]
    assert "\x1b" not in on_a_terminal(cli.having(NO_COLOR="1"), "tab", "list")
    assert on_a_terminal(cli, "eval", "'a\\u001b]0;x\\u0007'") == "a�]0;x�\r\n"


def test_a_result_of_either_type_is_the_same_without_the_launcher(cli, site):
    site.routes["/data"] = {"name": "ada"}
    cli("open", site.url("/data"))
    request = cli.records("net", "log")[-1]["id"]

    for words in [["net", "show", request], ["net", "show", request, "--path", "name"]]:
        assert "ada" in cli(*words) == standalone(cli)(*words)


def test_an_error_has_a_code_a_cause_and_a_next_step(cli):
    text = cli("tab", "use", "t999999", exits=4)
    data = cli("tab", "use", "t999999", "-o", "json", exits=4)

    error = json.loads(data.err)["error"]
    assert (text, data, list(error)) == ("", "", ["code", "message", "hint"])
    assert text.err == f"✗ [NO_TAB] there is no tab t999999\n  → {error['hint']}\n"


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        ("USAGE", 2, ["tab", "list", "--all-of-them"]),
        ("BAD_VALUE", 2, ["open", "not an address"]),
        ("BAD_VALUE", 2, ["open", "http://"]),
        ("BAD_VALUE", 2, ["open", "./missing.html"]),
        ("NAVIGATION_FAILED", 4, ["open", "http://nowhere.invalid"]),
        ("NO_TAB", 4, ["eval", "1"]),
        ("NO_BROWSER", 4, ["open", "--browser", "mistyped"]),
    ],
)
def test_bad_input_has_its_code_and_exit_status(cli, code, status, words):
    said = cli(*words, exits=status)

    assert (said, said.code) == ("", code)
    assert "→" in said.err


def test_help_and_version_work_without_a_daemon_and_with_broken_settings(own_cli):
    (own_cli.home / "config.toml").write_text("timeout = soon")

    assert own_cli("--version") == f"seedb {__version__}\n"
    assert "snapshot" in own_cli()
    assert "--double" in own_cli("click", "--help")
    assert "config.toml" in own_cli.fails("USAGE", "tab", "list")
    assert not (own_cli.home / "state").exists()


def test_config_show_says_where_each_setting_comes_from(own_cli):
    file = own_cli.home / "config.toml"
    file.write_text('timeout = 5\nbrowser = "work"\ntab = "t1"')

    shown = own_cli.having(SEEDB_TIMEOUT="6", SEEDB_TAB="t2").records("config", "show", "-t", "t3")

    found = {setting["name"]: (setting["value"], setting["source"]) for setting in shown}
    assert [found[name] for name in ["tab", "timeout", "browser", "headed"]] == [
        ("t3", "--tab"),
        (6, "SEEDB_TIMEOUT"),
        ("work", str(file)),
        (False, "default"),
    ]


def test_debug_shows_traffic_and_no_secret(cli, site):
    site.routes["/in"] = Reply("<input id=pw type=password>", headers={"Set-Cookie": "session=hush1"})
    watched = cli.having(SEEDB_DEBUG="1", SOME_KEY="hush2")

    log = watched("open", site.url("/in?key=hush3#token=hush4")).err
    log += watched("eval", "fetch('/in', {method: 'POST', body: 'hush5'}).then(() => document.cookie)").err
    log += watched("fill", "#pw", "hush6").err

    assert "rpc → tab.open" in log
    assert "Page.navigate" in log
    assert "hush" not in log + cli("daemon", "logs")
