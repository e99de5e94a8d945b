"""A home that version 0.1.0 filled, kept in tests/released/v1, opens whole."""

import json
from pathlib import Path
from urllib.parse import urlsplit

import pytest

STORED = Path(__file__).parents[1] / "released/v1"
DESK = """<title>Desk</title><label>Note <input id=note></label><p id=said></p>
<button id=save onclick="saved.push(note.value); said.textContent = 'Saved'">Save</button>
<script>var saved = []</script>"""


@pytest.fixture
def upgraded(own_cli, site):
    site.routes.update({"/desk": DESK, "/things": [{"name": "Pens"}]})
    for file in STORED.rglob("*.*"):
        if file.is_file() and file.suffix != ".pyc":
            copy = own_cli.home / file.relative_to(STORED)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(file.read_text("utf-8").replace(":PORT", f":{urlsplit(site.url('/')).port}"))
    return own_cli


def test_a_released_home_opens_whole(upgraded, site):
    cli = upgraded
    assert [row["command"] for row in cli.records("audit")].count("fill") == 1
    cli.fails("DENIED", "open", "http://bank.test/")
    assert (
        json.loads((cli.home / "state/extension/pairing.json").read_text())["secret"] == "not-a-real-secret"
    )

    assert cli.json("open", site.url("/desk"))["tab"] == "t2"
    assert cli.js("navigator.language") == "de-DE"
    assert "+ text: Saved" in cli("click", "#save", "--once", "one")
    assert cli.js("saved") == []

    cli("replay", "note")
    assert cli.js("saved") == ["first"]
    steps = "[step.command for step in await (await seedb.tab()).replay('note', var={'note': 'second'})]"
    assert cli.json("run", steps)[-2:] == ["fill", "click"]
    assert cli.js("saved") == ["second"]
    assert "/save" in cli("trace", "show", "note", "r3")

    cli("lib", "test", "desk.test", "--replay")
    assert cli.records("call", "desk.test", "things") == [{"name": "Pens"}]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("config.toml", ["tab", "list"]),
        ("policy.toml", ["tab", "list"]),
        ("state/audit.jsonl", ["audit"]),
        ("state/once/*.json", ["click", "#save", "--once", "one"]),
        ("state/profiles/work/profile.json", ["profile", "show", "work"]),
        ("state/traces/note/events.jsonl", ["trace", "digest", "note"]),
        ("state/traces/note/steps.json", ["replay", "note"]),
        ("lib/recordings/desk.test/things.har", ["lib", "test", "desk.test", "--replay"]),
    ],
)
def test_a_newer_format_is_refused_and_left_alone(upgraded, name, words):
    (file,) = upgraded.home.glob(name)
    text = file.read_text()
    newer = text.replace('"format": 1', '"format": 99').replace('"format":1', '"format":99')
    file.write_text(newer := f"format = 99\n{text}" if file.suffix == ".toml" else newer)

    said = upgraded(*words, exits=None)

    assert said.status and "newer seedb" in said + said.err
    assert file.read_text().startswith(newer)
