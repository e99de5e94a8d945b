import asyncio
import random
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from msgspec import Struct

import seedb
from seedb.web.dates import FROZEN_NOW


def listed(records):
    async def gather():
        return [record async for record in records]

    return asyncio.run(gather())


def failure(function, *args, **options):
    with pytest.raises(seedb.Error) as raised:
        function(*args, **options)
    return raised.value


def test_importing_seedb_imports_nothing_else_and_every_name_resolves():
    code = "import sys; before = set(sys.modules); import seedb; print(*set(sys.modules) - before)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["seedb"]
    assert all(getattr(seedb, name) is not None for name in seedb.__all__)


@pytest.mark.parametrize(
    ("value", "tz", "expected"),
    [
        (1175714200, 0, "2007-04-04T19:16:40+00:00"),
        ("1175714200123", 8, "2007-04-05T03:16:40+08:00"),
        (1175714200.0, 0, "2007-04-04T19:16:40+00:00"),
        ("2018-11-29T16:59:53.000Z", 8, "2018-11-29T16:59:53+00:00"),
        ("2024-03-05 08:00", 8, "2024-03-05T08:00:00+08:00"),
        ("Wed Oct 10 20:19:24 +0800 2018", 0, "2018-10-10T20:19:24+08:00"),
        ("Tue, 05 Mar 2024 08:00:00 GMT", 8, "2024-03-05T08:00:00+00:00"),
        ("2024年3月5日 8:05", 8, "2024-03-05T08:05:00+08:00"),
        ("Mar 5, 2024", 0, "2024-03-05T00:00:00+00:00"),
        ("20010410213930", 0, "2001-04-10T21:39:30+00:00"),
        ("20240305", 0, "2024-03-05T00:00:00+00:00"),
        ("Streamed 3 days ago", 0, "2026-01-07T12:00:00+00:00"),
        ("an hour ago", 0, "2026-01-10T11:00:00+00:00"),
        ("2 months ago", 0, "2025-11-11T12:00:00+00:00"),
        ("5分钟前", 8, "2026-01-10T19:55:00+08:00"),
        ("昨天 12:30", 8, "2026-01-09T12:30:00+08:00"),
        ("08-14", 8, "2025-08-14T00:00:00+08:00"),
        *[(nothing, 0, None) for nothing in (None, "", 0, "soon", "2024-13-45", "01/02/2024", 1e300)],
    ],
)
def test_dates(value, tz, expected):
    token = FROZEN_NOW.set(datetime(2026, 1, 10, 12, tzinfo=UTC))
    try:
        assert seedb.iso_date(value, tz=tz) == expected
    finally:
        FROZEN_NOW.reset(token)


def test_counts():
    cases = {
        "1.2万": 12000,
        "3亿播放": 3 * 10**8,
        "1,234 views": 1234,
        "3.4K": 3400,
        "1.15M subscribers": 1150000,
    }
    cases |= {
        "2000+": 2000,
        "12 members": 12,
        "1.5w": 15000,
        "２３": 23,
        "-3": -3,
        "赞": None,
        None: None,
        7: 7,
    }
    assert {text: seedb.parse_count(text) for text in cases} == cases


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("It&#x27;s <i>one</i><p>two<p>three", "It's one\n\ntwo\n\nthree"),
        ("a<br>b<br><br>c<script>x()</script><!-- no -->d", "a\nb\n\ncd"),
        ("<p>say</p><pre>  if x:\n    y</pre>after", "say\n\n  if x:\n    y\n\nafter"),
        ("<ul>\n<li>一</li>\n<li>二 </li></ul>", "一\n二"),
        ("<table><tr><td>a</td><td>b</td></tr></table>", "a b"),
        ("1 < 2 & 3", "1 < 2 & 3"),
        ("", ""),
        (None, ""),
    ],
)
def test_html_as_text(html, text):
    assert seedb.html_text(html) == text


def test_a_page_goes_on_after_a_stray_end_tag():
    page = seedb.parse_html("<html><body><p>menu</p></body></html><div id=main>text</div></html>")
    assert seedb.html_text(page, "body #main") == "text"


def test_elements_links_and_markdown():
    page = seedb.parse_html(
        '<meta charset="gbk"><h2>题</h2><p><a href="/x">go</a> on</p>', "https://a.example/b"
    )
    assert seedb.html_text(page, "a") == "go"
    assert seedb.html_text(page, ".absent") == ""
    assert seedb.html_markdown(page) == "## 题\n\n[go](https://a.example/x) on"


def test_feeds():
    rss = """<?xml version="1.0" encoding="gbk"?><rss version="2.0"><channel>
    <item><title>茶 &amp; cake</title>
    <link>https://a.example/1</link><pubDate>Tue, 05 Mar 2024 08:00:00 +0100</pubDate>
    <description>&lt;p&gt;Hi&lt;/p&gt;</description></item></channel></rss>"""
    entry = {"url": "https://a.example/1", "title": "茶 & cake", "published": "2024-03-05T07:00:00+00:00"}
    assert seedb.parse_feed(rss) == [{**entry, "text": "Hi"}]
    assert failure(seedb.parse_feed, "<html>Sign in</html>").code == "CHANGED"
    assert failure(seedb.parse_feed, __file__).code == "CHANGED"


def test_a_changed_shape_names_the_field():
    class Row(Struct):
        id: int

    assert seedb.validate([{"id": "7", "new": 1}], list[Row]) == [Row(7)]
    error = failure(seedb.validate, [{"id": 1}, {"key": 2}], list[Row])
    assert (error.code, "`id` - at `$[1]`" in error.message) == ("CHANGED", True)
    assert seedb.dig({"a": [{"b": 0}]}, "a.-1.b") == 0
    assert seedb.dig({"a.b": '{"c": [4]}'}, ["a.b", "c", 0]) == 4
    assert seedb.dig({"a": []}, "a.0.b", None) is None
    assert "`a.0.c`" in failure(seedb.dig, {"a": [{"b": 0}]}, "a.0.c.d").message
    assert list(seedb.find_all({"a": [{"k": {"k": 1}}, {"j": 2}]}, "k", "j")) == [{"k": 1}, 2]


@pytest.mark.parametrize(
    ("text", "marker"),
    [
        ('if (state) {}; var state = {"a": "}; undefined", "b": undefined};', "state"),
        ('window["state"] = {"a": "}; undefined", "b": null}', "state"),
        ('<script id="state" type="application/json">{"a": "}; undefined", "b": null}</script>', "state"),
        ('<div state="{&quot;a&quot;: &quot;}; undefined&quot;, &quot;b&quot;: null}">', "state"),
        (r"""state = JSON.parse('{"a": "\u007d;\x20undefined", \"b\": null}')""", "state"),
        ('callback({"a": "}; undefined", "b": null});', ""),
    ],
)
def test_embedded_json(text, marker):
    assert seedb.embedded_json(text, marker) == {"a": "}; undefined", "b": None}
    assert failure(seedb.embedded_json, text, "absent").code == "CHANGED"


def test_embedded_json_takes_maps_and_sets():
    text = 'state = {"a": new Map([]), "b": new Set([1]), "c": new Map(), "d": "new Map([])"}); other()'
    assert seedb.embedded_json(text, "state") == {"a": [], "b": [1], "c": [], "d": "new Map([])"}


def test_ids():
    assert seedb.find_id(" 42 ", r"\d+", r"/item/{}") == "42"
    assert seedb.find_id("https://a.example/item/42?x=1", r"\d+", r"/item/{}") == "42"
    assert failure(seedb.find_id, "https://a.example/item/42abc", r"\d+", r"/item/{}").code == "BAD_VALUE"


def test_take_drops_repeats_and_refuses_no_records_or_no_limit():
    assert listed(seedb.take([{"id": 1}, {"id": 1}, 5, 5, 6], 3)) == [{"id": 1}, 5, 5]
    assert failure(listed, seedb.take([], 5)).code == "EMPTY"
    assert failure(listed, seedb.take([1], 0)).code == "BAD_VALUE"


@pytest.mark.parametrize("seed", range(20))
def test_work_side_by_side_keeps_order_and_bounds(seed):
    chance = random.Random(seed)
    count, concurrency = chance.randrange(40), chance.randrange(1, 9)
    running = most = 0

    async def work(number):
        nonlocal running, most
        running += 1
        most = max(most, running)
        for _ in range(chance.randrange(1, 10)):
            await asyncio.sleep(0)
        running -= 1
        return number if number % 5 else None

    assert listed(seedb.each(work, range(count), concurrency=concurrency)) == [
        n for n in range(count) if n % 5
    ]
    assert most == min(count, concurrency)


def test_a_failure_side_by_side_cancels_the_rest():
    cancelled = []

    async def work(number):
        if not number:
            await asyncio.sleep(0)
            raise seedb.Error("BLOCKED", "no")
        try:
            await asyncio.Event().wait()
        finally:
            cancelled.append(number)

    assert failure(listed, seedb.each(work, range(9), concurrency=3)).code == "BLOCKED"
    assert cancelled == [1, 2]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"status": 401}, "NEED_LOGIN"),
        ({"status": 403}, "BLOCKED"),
        ({"status": 404}, "NOT_FOUND"),
        ({"status": 429}, "BLOCKED"),
        ({"status": 502}, "NETWORK"),
        ({"status": 503, "headers": {"cf-mitigated": "challenge"}}, "BLOCKED"),
        (
            {"headers": {"content-type": "text/html"}, "content": b"<title>Just a moment...</title>"},
            "BLOCKED",
        ),
        ({"url": "https://a.example/users/sign_in?next=1", "redirected": True}, "NEED_LOGIN"),
    ],
)
def test_refusals(fields, code):
    assert failure(seedb.Response(**{"url": "https://a.example/x", **fields}).check).code == code


def test_bodies():
    def response(kind, content):
        return seedb.Response(
            url="https://a.example/", headers={"content-type": kind}, content=content
        ).check()

    assert response("text/html", b"<title>Just a moment of joy</title>").parsed().endswith("joy</title>")
    assert response("text/plain; charset=iso-8859-1", "“5 €”".encode("cp1252")).text == "“5 €”"
    assert response("text/plain; charset=windows-874", "สวัสดี".encode("cp874")).text == "สวัสดี"
    assert response("text/plain; charset=GB2312", "镕".encode("gbk")).parsed() == "镕"
    assert response("text/html", '<meta charset="gbk">茶'.encode("gbk")).text.endswith("茶")
    assert response("application/json", b")]}',\n[1]").parsed() == [1]
    assert failure(response("text/html", b"<p>").parsed, dict).code == "CHANGED"
