import json
from urllib.parse import quote

import msgspec
import pytest

from seedb.common import limits
from seedb.common.errors import Error
from seedb.web.json_path import select
from seedb.web.json_text import NOT_JSON, parse_json
from seedb.web.redact import STAND_IN, Redactor
from seedb.web.traffic import Entry
from seedb_daemon.network.bodies import Bodies
from seedb_daemon.network.noise import is_noise
from seedb_daemon.network.shapes import shape

HOME = "https://shop.example"
DATA = {"items": [{"id": 1, "name": "Lamp", "tags": ["a"]}, {"id": 2, "name": None}], "a.b": 3}
TOKEN = "k9f8/a7d6+c5b4="


def test_a_shape_has_keys_types_lengths_and_one_sample():
    assert shape(DATA).splitlines() == [
        "items: list of 2",
        "  id: number 1",
        '  name: string|null "Lamp"',
        '  tags?: list of 1 × string "a"',
        "a.b: number 3",
    ]


@pytest.mark.parametrize(
    ("path", "value"),
    [("items.0.name", "Lamp"), ("$.items[-1].id", 2), ("items[].tags", [["a"], None]), ("a.b", 3)],
)
def test_a_path_selects(path, value):
    assert select(DATA, path) == value


def test_a_wrong_path_lists_the_keys():
    with pytest.raises(Error) as raised:
        select(DATA, "items.0.title")
    assert "id, name, tags" in raised.value.hint


def test_json_behind_a_guard_is_json_and_endless_nesting_is_not():
    assert parse_json(")]}',\n[1]") == [1]
    assert parse_json("[" * 500 + "]" * 500) is NOT_JSON


@pytest.mark.parametrize(
    ("url", "facts", "noise"),
    [
        (f"{HOME}/app.js", {}, True),
        ("https://www.google-analytics.com/g", {}, True),
        (f"{HOME}/collect", {"method": "POST"}, True),
        (f"{HOME}/track", {"size": 5000}, False),
        (f"{HOME}/list?callback=f", {"kind": "script"}, False),
    ],
)
def test_noise(url, facts, noise):
    assert is_noise(Entry(number=1, url=url, page=HOME, **facts)) is noise


@pytest.mark.parametrize(
    "facts",
    [
        {"request_headers": {"authorization": f"Bearer {TOKEN}"}},
        {"request_headers": {"cookie": f"a=1; sid={quote(TOKEN)}"}},
        {"response_headers": {"set-cookie": f"s={TOKEN}; HttpOnly"}},
        {"request_body": f"user=ada&password={quote(TOKEN, safe='')}"},
        {"body": json.dumps({"access_token": TOKEN})},
        {"body": f'<meta name="csrf-token" content="{TOKEN}">'},
    ],
)
def test_a_secret_has_one_stand_in_wherever_it_stands_later(facts):
    secrets = Redactor()
    first = secrets.clean(Entry(number=1, url=HOME, **facts))
    later = secrets.clean(Entry(number=2, url=f"{HOME}/?x={quote(TOKEN, safe='')}", body=f"<b>{TOKEN}</b>"))

    written = msgspec.json.encode([first, later]).decode()
    assert "a7d6" not in written and STAND_IN.findall(written) == ["masked-1"] * 3


def test_a_paging_token_is_no_secret():
    body = '{"nextPageToken": "CAoQAA12345"}'
    assert Redactor().clean(Entry(number=1, url=HOME, body=body)).body == body


def test_the_oldest_bodies_are_dropped(monkeypatch):
    monkeypatch.setattr(limits, "KEPT_BODY_BYTES", 25)
    bodies, entries = Bodies(), [Entry(number=n, url=HOME, body="x" * 10) for n in range(4)]
    for entry in entries:
        bodies.keep(entry)

    assert [entry.body is None for entry in entries] == [True, True, False, False]
