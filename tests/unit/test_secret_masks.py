import base64
import json
from urllib.parse import quote

import pytest

from seedb.protocol.actions import Changes
from seedb.protocol.base import Jsonl
from seedb.web.redact import Redactor
from seedb.web.traffic import Entry
from seedb_daemon.guard.output_mask import OutputMask
from seedb_daemon.guard.vault import is_own_site

PASSWORD = 'Plum_"orchard" & é/41'


def masking(value):
    mask = OutputMask()
    mask.add("shop", value)
    return mask


@pytest.mark.parametrize(
    "spelled",
    [
        PASSWORD,
        PASSWORD.upper(),
        quote(PASSWORD, safe=""),
        json.dumps(PASSWORD)[1:-1],
        PASSWORD.replace("_", "\\_").replace(" ", "\n"),
        base64.b64encode(PASSWORD.encode()).decode(),
    ],
)
def test_a_secret_is_masked_however_it_is_spelled(spelled):
    assert masking(PASSWORD).text(f"a{spelled}z") == "a[secret shop]z"


def test_a_cut_secret_is_masked_and_text_that_only_begins_alike_is_not():
    mask = masking("password-of-the-shop")

    assert mask.text('"password-of-t…"') == '"[secret shop]…"'
    assert mask.text("password reset…") == "password reset…"


def test_a_short_secret_is_masked_as_a_word_and_a_card_with_its_gaps():
    assert masking("1234").text("pin%3D1234 of 912345") == "pin%3D[secret shop] of 912345"
    assert masking("4111111111111111").text("4111 1111 1111 1111") == "[secret shop]"
    assert masking("secret").text("[secret shop] is a secret") == "[secret shop] is a [secret shop]"


def test_results_and_records_keep_their_shape():
    mask = masking('"quoted\\')
    report = Changes(tab="t1", did='typed "quoted\\', url="", title="", changes=['+ "quoted\\'])
    lines = mask.apply(Jsonl(json.dumps({"a": 'x"quoted\\'}) + "\n")).lines

    assert mask.apply(report).changes == ["+ [secret shop]"] and report.changes == ['+ "quoted\\']
    assert json.loads(lines) == {"a": "x[secret shop]"}
    assert mask.apply(b'\xff"quoted\\') == b"\xff[secret shop]"


@pytest.mark.parametrize(
    ("site", "origin", "allowed"),
    [
        ("shop.example", "https://shop.example", True),
        ("shop.example", "https://login.shop.example:8443", True),
        ("bücher.example", "https://xn--bcher-kva.example", True),
        ("shop.example", "http://shop.example", False),
        ("shop.example", "https://shop.example.evil.example", False),
        ("shop.example", "https://myshop.example", False),
        ("login.shop.example", "https://shop.example", False),
        ("shop.example", "null", False),
        ("shop.example", "file://", False),
        ("http://shop.example", "http://shop.example", True),
        ("localhost:3000", "http://localhost:3000", True),
        ("localhost:3000", "http://localhost:4000", False),
        ("https://localhost", "http://localhost", False),
    ],
)
def test_a_secrets_own_site(site, origin, allowed):
    assert is_own_site(origin, site) is allowed


def test_no_number_of_tokens_pushes_a_secret_out():
    tokens = [f"{number:05}feed-c0ffee" for number in range(3000)]
    body = json.dumps([f"https://cdn.test/a?token={token}" for token in tokens])
    redactor = Redactor()
    first = Entry(
        number=1, url="https://a.test/", request_headers={"authorization": "Bearer a1/b2+c3"}, body=body
    )
    later = Entry(number=2, url="https://a.test/?next=t%3Da1%2Fb2%2Bc3", body=f"\\n{tokens[0]}.")

    cleaned = [redactor.clean(first), redactor.clean(later)]

    assert "b2" not in repr(cleaned) and "c0ffee" not in repr(cleaned)
    assert cleaned[1].url == "https://a.test/?next=t%3Dmasked-1"


@pytest.mark.parametrize(
    "facts",
    [
        {"url": "https://a.test/?key=MARKER-ab12cd34"},
        {"url": "https://a.test/?subscription-key=MARKER-ab12cd34&sig=MARKER-MARKER-MARKER"},
        {"url": "https://me:MARKER-1@a.test/", "body": "MARKER-1"},
        {"request_headers": {"authorization": "Basic bWU6TUFSS0VSLTE="}, "body": "MARKER-1"},
    ],
)
def test_keys_in_queries_and_logins_are_secrets(facts):
    assert "MARKER" not in repr(Redactor().clean(Entry(**{"number": 1, "url": "https://a.test/", **facts})))
