"""`read` in real Chrome."""

import gzip
import itertools
import json

import pytest

from tests.site.documents import FEED, pdf
from tests.site.server import Reply, redirect

LINE = "The ferry to the outer islands left on time, in spite of the wind, and nobody was left on the quay."
STORY = "".join(f"<h2>Part {n}</h2><p>{LINE} {LINE} ({n})</p>" for n in range(12))
ARTICLE = f"""<title>Ferries return | Harbour</title><meta name=author content="Ann Lee">
<nav><a href=/>Home</a></nav><article><h1>Ferries return</h1>{STORY}
<p>{LINE} See <a href="../fares">fares</a>.</p></article>"""


def typed(body, content_type, **headers):
    return Reply(body, headers={"Content-Type": content_type, **headers})


@pytest.mark.core
@pytest.mark.core
def test_a_url_is_read_out_of_sight_and_leaves_nothing_behind(cli, site, show):
    mine = show("<p>Mine</p>")
    url = site.page(ARTICLE)

    page = cli.json("read", url)

    assert (page["title"], page["type"], page["author"], page["url"]) == (
        "Ferries return",
        "article",
        "Ann Lee",
        url,
    )
    assert page["content"].startswith(f"## Part 0\n\n{LINE}")
    assert f"[fares]({site.url('/fares')})" in page["content"]
    assert (page["total"], page["next_offset"], len(page["sections"])) == (len(page["content"]), None, 12)
    assert cli.json("tab", "current")["tab"] == mine
    assert url not in [tab["url"] for tab in cli.records("tab", "list")]
    assert cli("read").endswith("Mine\n")


def test_it_reads_with_the_browsers_login(cli, site):
    site.routes["/login"] = "<title>Sign in</title><form><input name=u><input type=password></form>"
    site.routes["/enter"] = redirect("/private", **{"Set-Cookie": f"reader{site.port}=ann"})
    site.routes["/private"] = lambda asked: (
        "<p>Ann's orders</p>" if f"reader{site.port}" in asked.cookies else redirect("/login")
    )

    assert "seedb login" in cli.fails("NEED_LOGIN", "read", site.url("/private"))
    cli("open", site.url("/enter"))
    assert "Ann's orders" in cli("read", site.url("/private"))


@pytest.mark.core
def test_the_live_page_is_what_a_person_sees(cli, site):
    frame = site.page("<p>In a frame, with <a href='/there'>a link</a></p>", host="localhost")
    hidden = [
        "display:none",
        "visibility:hidden",
        "opacity:0",
        "font-size:0",
        "color:#fff",
        "height:0;overflow:hidden",
        "position:absolute;left:-9999px",
    ]
    url = site.page(
        "<style>"
        + "".join(f".h{n}{{{style}}}" for n, style in enumerate(hidden))
        + "</style><p>First</p>"
        + "".join(f"<p class=h{n}>Secret {n}</p>" for n in range(len(hidden)))
        + f"""<x-open><b>slotted</b><i slot=none>Secret slot</i></x-open><x-closed></x-closed>
        <iframe src="{frame}"></iframe><iframe hidden srcdoc="Secret frame"></iframe>
        <p style="opacity:0;transition:opacity 1s">Fades in</p><p style="white-space:pre-line">One\ntwo</p>
        <p>Was <span style="text-decoration:line-through">$9</span></p>
        <div style="position:fixed;bottom:0">Secret: we use cookies <button>Accept</button></div><script>
        document.querySelector('x-open').attachShadow({{mode: 'open'}}).innerHTML = '<p>Open <slot>';
        document.querySelector('x-closed').attachShadow({{mode: 'closed'}}).innerHTML = '<p>Closed</p>';
        </script>"""
    )
    cli("open", url)

    assert cli.json("read")["content"].split("\n\n") == [
        "First",
        "Open **slotted**",
        "Closed",
        f"In a frame, with [a link]({site.url('/there', 'localhost')})",
        "Fades in",
        "One\ntwo",
        "Was ~~$9~~",
    ]


@pytest.mark.parametrize(
    "late",
    [
        "<h1>Shop</h1><main></main><script>fetch('/slow?ms=700').then(show)</script>",
        "<h1>Shop</h1><main>Loading…</main><script>setTimeout(() => show(), 2500)</script>",
    ],
    ids=["request", "timer"],
)
def test_it_waits_for_content_that_comes_late(cli, site, late):
    script = (
        f"<script>const show = () => document.querySelector('main').innerHTML = {json.dumps(STORY)}</script>"
    )
    assert "(11)" in cli("read", site.page(script + late))


@pytest.mark.parametrize(
    "forwarder",
    [
        "<meta http-equiv=refresh content='1;url=/end'>Redirecting",
        "<meta http-equiv=Refresh content='0; URL=/end'><img src=/slow?ms=300>Redirecting",
        "<body onload='document.forms[0].submit()'><img src=/slow?ms=300><form method=post action=/end>",
    ],
    ids=["refresh", "refresh after an image", "form"],
)
def test_a_page_that_only_forwards_is_followed(cli, site, forwarder):
    site.routes["/end"] = "<p>The page itself"
    assert cli.json("read", site.page(forwarder))["content"] == "The page itself"


def test_reading_on_meets_the_same_text_though_the_page_changes(cli, site):
    visits = itertools.count(1)
    site.routes["/news"] = lambda asked: f"<p>{'New! ' * next(visits)}</p>{STORY}"
    parts = [cli.json("read", site.url("/news"), "--budget", 1000)]
    while parts[-1]["next"]:
        parts.append(cli.json(*parts[-1]["next"].split()[1:]))

    text = "".join(part["content"] for part in parts)
    assert len(parts) > 2 and len(text) == parts[0]["total"]
    assert [text.count(f"## Part {n}\n") for n in range(12)] == [1] * 12
    assert cli("read", site.url("/news")).count("New!") == 2


@pytest.mark.core
def test_other_things_at_an_address(cli, site, tmp_path):
    site.routes["/data"] = typed(
        gzip.compress('{"名":[1,2]}'.encode()), "application/json", **{"Content-Encoding": "gzip"}
    )
    site.routes["/moved"] = redirect("/data")
    site.routes["/fares.csv"] = typed(
        "船,9\n".encode("gbk"), "text/csv; charset=gbk", **{"Content-Disposition": "attachment"}
    )
    site.routes["/feed"] = typed(FEED, "application/rss+xml")
    site.routes["/fares"] = typed(pdf("Adults pay 9"), "application/pdf")
    site.routes["/all.zip"] = typed(b"PK\3\4", "application/zip")
    (tmp_path / "fares.pdf").write_bytes(pdf("Bikes pay 2"))

    assert cli.json("read", site.url("/moved"))["content"] == '{"名": [1, 2]}'
    assert cli.json("read", site.url("/fares.csv"))["content"] == "船,9"
    assert f"## [Ferries return]({site.url('/1')})" in cli("read", site.url("/feed"))
    assert cli.json("read", site.url("/fares"))["content"] == "Adults pay 9"
    assert cli.json("read", "fares.pdf")["content"] == "Bikes pay 2"
    said = cli.fails("UNSUPPORTED", "read", site.url("/all.zip"))
    assert "application/zip" in said and "seedb download" in said
    assert not [*cli.home.rglob("all*.zip"), *cli.home.rglob("fares*.csv")]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (Reply({"a": 1}), '{"a": 1}'),
        (typed(FEED, "text/xml"), "## [Ferries return]"),
        (typed(pdf("Adults"), "application/pdf"), "Adults"),
    ],
    ids=["json", "feed", "pdf"],
)
@pytest.mark.core
def test_a_tab_that_shows_no_page(cli, site, reply, expected):
    site.routes["/it"] = reply
    cli("open", site.url("/it"))
    assert expected in cli("read")


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (Reply(ARTICLE, 404), "NOT_FOUND"),
        (Reply("", 404), "NOT_FOUND"),
        (Reply({"error": "no such order"}, 404), "NOT_FOUND"),
        (Reply("Who?", 401, {"WWW-Authenticate": "Basic"}), "NEED_LOGIN"),
        (Reply("<title>Just a moment...</title>Verify you are human", 403), "BLOCKED"),
        (Reply("<title>Nothing</title>"), "EMPTY"),
        (Reply("", 204), "EMPTY"),
        (Reply("<div>" * 450 + "deep"), "TOO_LARGE"),
    ],
)
def test_honest_failures(cli, site, reply, code):
    site.routes["/it"] = reply
    cli.fails(code, "read", site.url("/it"))
    assert site.url("/it") not in [tab["url"] for tab in cli.records("tab", "list")]


def test_saved_html_needs_no_browser(own_cli):
    cli = own_cli.having(SEEDB_CHROME="/no/such/chrome")
    (cli.cwd / "saved.html").write_bytes("<meta charset=gbk><p>渡轮 <a href='b'>时刻表</a>".encode("gbk"))
    assert (
        cli.json("read", "https://harbour.test/a/", "--html", "saved.html")["content"]
        == "渡轮 [时刻表](https://harbour.test/a/b)"
    )


def test_bad_saved_files(cli, tmp_path):
    (tmp_path / "empty.html").write_bytes(b"\xef\xbb\xbf\r\n")
    (tmp_path / "page.html.gz").write_bytes(gzip.compress(ARTICLE.encode()))
    with (tmp_path / "huge.html").open("wb") as file:
        file.truncate(33 << 20)

    assert "is empty" in cli.fails("BAD_VALUE", "read", "--html", "empty.html")
    assert "binary" in cli.fails("BAD_VALUE", "read", "--html", "page.html.gz")
    assert "no file" in cli.fails("BAD_VALUE", "read", "--html", "missing.html")
    cli.fails("TOO_LARGE", "read", "--html", "huge.html")


def test_a_stuck_extraction_holds_up_no_other(cli, tmp_path):
    (tmp_path / "a.html").write_text(f"<p>{'a' * 60}!</p>")
    stuck = cli.start("read", "--html", "a.html", "--grep", "(a+)+$", "--timeout", 0)
    try:
        assert "--grep" in cli.fails(
            "TIMEOUT", "read", "--html", "a.html", "--grep", "(a+)+$", "--timeout", 1
        )
        assert "aaa!" in cli("read", "--html", "a.html")
        assert stuck.poll() is None
    finally:
        stuck.kill()
        stuck.communicate()


def test_an_article_keeps_its_frames_and_says_where_it_goes_on(cli, site):
    chart = site.page("<p>Crossings rose by a third this year.</p>", host="localhost")
    url = site.page(
        f"<link rel=next href='/story?page=2'>{ARTICLE}<div><iframe src='{chart}'></iframe></div>"
    )
    page = cli.json("read", url)
    assert page["content"].endswith("Crossings rose by a third this year.")
    assert page["facts"] == {"next page": site.url("/story?page=2")}


@pytest.mark.core
def test_a_page_that_alerts_opens_windows_and_moves_on_leaves_no_tab(cli, site):
    popup, story = site.page("Popup"), site.page(ARTICLE)
    script = f"alert('Hi'); open('{popup}'); setTimeout(() => location = '{story}', 200)"
    assert cli.json("read", site.page(f"<script>{script}</script>"))["url"] == story
    assert not {popup, story} & {tab["url"] for tab in cli.records("tab", "list")}


@pytest.mark.core
def test_a_page_that_starts_a_download_is_read_and_nothing_is_saved(cli, site):
    site.routes["/tool.zip"] = typed(b"PK\3\4", "application/zip")
    script = "<script>setTimeout(() => location = '/tool.zip', 100)</script>"
    assert "Starting soon" in cli(
        "read", site.page(f"<p>Starting soon</p><iframe src=/tool.zip></iframe>{script}")
    )
    assert [asked.path for asked in site.asked].count("/tool.zip") == 2
    assert not list(cli.home.rglob("tool*.zip"))
