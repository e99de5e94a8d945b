import json
from datetime import UTC, datetime

import pytest

import seedb
from seedb.sdk.recorder import Recorder
from seedb.web import har
from seedb.web.response import Exchange, Response

API = "https://a.example/api"


def loaded(tmp_path, *entries):
    (tmp_path / "short.json").write_text(json.dumps(entries))
    har.save(tmp_path / "full.har", har.load(tmp_path / "short.json"))
    return har.load(tmp_path / "full.har")


def test_the_closest_query_and_body_answer(tmp_path):
    found = loaded(
        tmp_path,
        {"url": f"{API}?q=x&page=1", "json": 1},
        {"url": f"{API}?page=2&q=x", "json": 2},
        {"url": API, "method": "POST", "body": {"v": {"next": "a"}}, "json": 3},
        {"url": API, "method": "POST", "body": {"v": {"next": "b"}}, "json": 4},
        {"url": f"{API}/*", "json": 5},
        {"url": f"{API}/old", "redirect": "/api?page=2"},
    )
    assert found.answer("GET", f"{API}?q=x&page=2&now=99").json() == 2
    assert found.answer("POST", API, b'{"client": 1, "v": {"next": "b"}}').json() == 4
    assert found.answer("GET", f"{API}/any").json() == 5
    moved = found.answer("GET", f"{API}/old")
    assert (moved.json(), moved.url, moved.redirected) == (2, f"{API}?page=2", True)
    assert found.answer("GET", "https://b.example/api") is None
    assert found.answer("PUT", API) is None


def test_equal_requests_get_their_answers_in_turn(tmp_path):
    found = loaded(tmp_path, {"url": API, "json": "first"}, {"url": API, "json": "second"})
    assert [found.answer("GET", API).json() for _ in range(2)] == ["first", "second"]


def test_a_pages_own_responses_go_to_that_page(tmp_path):
    pages = [f"https://a.example/search?q={word}" for word in "xy"]
    found = loaded(tmp_path, *({"url": API, "page": page, "json": page} for page in pages))
    assert [one.response.json() for one in found.made_by(pages[1], "/feed|/api")] == [pages[1]]
    assert found.made_by("https://a.example/other", "/api") == []


@pytest.mark.parametrize("text", ["", "{}", '{"log": {"entries": [{}]}}', '[{"uri": 1}]', "[" * 100_000])
def test_a_bad_file_is_refused(tmp_path, text):
    (tmp_path / "bad.har").write_text(text)
    with pytest.raises(seedb.Error, match="not a HAR file"):
        har.load(tmp_path / "bad.har")


def test_secrets_leave_a_recording_and_paging_still_fits(tmp_path):
    def exchange(url, body, headers=None, sent=b"", **request):
        response = Response(url=url, content=body, headers={"content-type": "text/html", **(headers or {})})
        return Exchange(url=url, response=response, body=sent, **request)

    recorder = Recorder(datetime.now(UTC))
    page = b'<meta name="csrf-token" content="SECRETmeta1"> sid SECRETcookie \xb2\xe8'
    recorder.add(
        exchange("https://me:SECRETbasic@a.example/", page, {"set-cookie": "sid=SECRETcookie; Path=/"})
    )
    first = exchange(f"{API}?api_key=SECRET", b'{"feed_token": "SECRET\\/next=", "echo": "SECRETbearer"}')
    first.headers = {"authorization": "Bearer SECRETbearer"}
    recorder.add(first)
    recorder.add(exchange(f"{API}?after=SECRET%2Fnext%3D", b'"second page"'))
    recorder.add(exchange(f"{API}/users?key=SECRETkey8nvpm3EO((", b"{}"))
    for name in ("pwd", "passphrase", "otp", "private_key"):
        recorder.add(exchange(f"{API}/in", b"{}", sent=f"{name}=SECRET{name}".encode(), method="POST"))
    recorder.add(exchange(API, b"{}", sent=b'{"user": "me", "password": "SECRET"}', method="POST"))
    expected = har.Expected(format=1, call="items()", sample=False, records=[{"url": "x?t=SECRET/next="}])
    har.save(tmp_path / "kept.har", recorder.finish(expected))

    assert "SECRET" not in (tmp_path / "kept.har").read_text()
    kept = har.load(tmp_path / "kept.har")
    home = kept.answer("GET", "https://a.example/").content
    assert b"SECRET" not in home and home.endswith(b"\xb2\xe8")
    token = kept.answer("GET", f"{API}?api_key=other").json()["feed_token"]
    assert kept.answer("GET", f"{API}?after={token}").json() == "second page"
    assert kept.expected.records == [{"url": f"x?t={token}"}]
