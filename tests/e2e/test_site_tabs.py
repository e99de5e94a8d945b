"""What a site function does in a lent tab: fetch, drive the page, and catch its requests."""

import json

import pytest

from tests.site.modules import install, log_in
from tests.site.server import Reply, redirect

FETCH = """
async def get(url: str, *, post: str = ""):
    tab = await seedb.tab(HOME)
    body = {"json": {"json": [1]}, "form": {"data": {"a": "1"}}, "": {}}[post]
    return {"got": await tab.fetch(url, **body)}
"""

FEED_PAGE = """<body style="height: 5000px"><script>
let page = 0;
const more = () => fetch(`/api/feed?page=${++page}&signature=made-by-the-page`);
more();
addEventListener("scroll", () => page < 3 && more().then(() => document.body.style.height = `${page}0000px`));
</script>"""


def echo(asked):
    return {"cookies": asked.cookies, "method": asked.method, "referer": asked.headers.get("Referer")}


@pytest.mark.core
def test_fetch_carries_the_login_and_moves_no_tab(cli, shop):
    module = install(cli, FETCH, HOME=shop.url("/", "login.test"))
    assert "seedb login http://login.test" in cli.fails("NEED_LOGIN", "call", module, "get", "/api/me")
    log_in(cli, shop, "login.test")
    before = cli.json("tab", "current")

    assert cli.records("call", module, "get", "/api/me") == [{"got": {"name": "Ada"}}]

    assert cli.json("tab", "current") == before
    assert sum(asked.path == "/" for asked in shop.asked) == 1, "the tab was not kept warm"
    assert json.loads(cli("fetch", shop.url("/api/me", "login.test"))) == {"name": "Ada"}
    cli("fetch", shop.url("/api/notes", "login.test"), "--data", '{"text": "-5 第一 🙂"}')
    assert shop.notes == ["-5 第一 🙂"]


@pytest.mark.core
def test_fetch_reaches_other_hosts_whatever_the_csp_and_cors(cli, site):
    home, api, other = (site.url("", host) for host in ("www.strict.test", "api.strict.test", "other.test"))
    cookie = "sid=1; Domain=strict.test; SameSite=Strict"
    allowed = {"Access-Control-Allow-Origin": home, "Access-Control-Allow-Credentials": "true"}
    site.routes |= {
        "/": Reply("home", headers={"Content-Security-Policy": "default-src 'none'", "Set-Cookie": cookie}),
        "/cors": lambda asked: Reply(echo(asked), headers=allowed),
        "/plain": echo,
        "/set": Reply("", headers={"Set-Cookie": "own=2; SameSite=Strict"}),
        "/away": redirect(f"{other}/plain"),
    }
    module = install(cli, FETCH, HOME=home)

    def get(*words):
        return cli.records("call", module, "get", *words)[0]["got"]

    assert get(f"{api}/cors") == {"cookies": {"sid": "1"}, "method": "GET", "referer": f"{home}/"}
    assert get(f"{api}/plain")["cookies"] == {"sid": "1"}
    assert get(f"{api}/plain", "--post", "json")["cookies"] == {"sid": "1"}
    get(f"{other}/set")
    assert get(f"{other}/plain")["cookies"] == get("/away")["cookies"] == {"own": "2"}
    assert "may have been carried out" in cli.fails(
        "NETWORK", "call", module, "get", f"{api}/plain", "--post", "form"
    )
    assert sum(asked.method == "POST" for asked in site.asked) == 2, "a write was sent twice"


def test_refusals_have_their_codes(cli, site):
    refusals = {"/401": "NEED_LOGIN", "/403": "BLOCKED", "/404": "NOT_FOUND", "/500": "NETWORK"}
    site.routes |= {path: Reply("no", int(path[1:])) for path in refusals}
    site.routes |= {"/429": Reply("no", 429, {"Retry-After": 3600}), "/": Reply("", 404)}
    site.routes |= {"/wall": "<title>Just a moment...</title>", "/in": redirect("/login"), "/login": "Log in"}
    refusals |= {"/429": "BLOCKED", "/wall": "BLOCKED", "/in": "NEED_LOGIN"}
    module = install(cli, FETCH, HOME=site.url("/", "refusing.test"), PACE=0)
    # With a pace of its own, the 429 would hold back the requests after it.
    said = cli("call", module, "get", "-", "-o", "jsonl", stdin="\n".join(refusals), exits=1)
    failures = [json.loads(line) for line in said.err.splitlines()]
    assert {failure["input"]: failure["error"]["code"] for failure in failures} == refusals
    site.stop()
    cli.fails("NETWORK", "call", module, "get", "/404")


@pytest.fixture
def feed(cli, site):
    site.routes |= {"/feed": FEED_PAGE, "/api/feed": lambda asked: {"page": int(asked.query["page"])}}
    source = """
    async def pages(*, limit: int = 3):
        '''@example pages()'''
        tab = await seedb.tab(HOME)
        await tab.goto("/feed")
        return seedb.take((response.json() async for response in tab.collect("/api/feed", more=True)), limit)

    async def first():
        '''@example first()'''
        tab = await seedb.tab(HOME + "feed")
        response = await tab.wait_response("/api/*page=1")
        return {**response.json(), "page asked": await tab.eval("(key) => ({page})[key]", args=["page"])}

    async def never():
        await (await seedb.tab(HOME + "feed")).wait_response("/absent", wait=0.1)
    """
    return install(cli, source, HOME=site.url("/", "feed.test"))


@pytest.mark.core
def test_collect_reads_the_pages_own_requests_and_replays(cli, site, feed):
    assert cli.records("call", feed, "pages") == [{"page": 1}, {"page": 2}, {"page": 3}]
    assert cli.records("call", feed, "first") == [{"page": 1, "page asked": 1}]
    cli.fails("TIMEOUT", "call", feed, "never")

    cli("lib", "test", feed, "--record")
    site.asked.clear()
    assert cli("lib", "test", feed, "--replay").count("passed") == 2
    assert not site.asked
    cli("lib", "test", feed, "pages", "--replay", "--browser", "absent")


def test_under_a_har_an_unlisted_page_is_blank_and_other_requests_fail(cli, site, tmp_path):
    source = """
    async def look(path: str):
        tab = await seedb.tab(HOME)
        await tab.goto(path)
        asked = await tab.eval("fetch('/live').then(() => 'answered', () => 'failed')")
        return {"text": await tab.eval("document.body.innerText"), "asked": asked}
    """
    module = install(cli, source, HOME=site.url())
    page = {"url": site.url("/known"), "html": "<p id=p></p><script>p.append('茶')</script>"}
    (tmp_path / "pages.json").write_text(json.dumps([page]))

    found = cli.records("call", module, "look", "-", "--har", "pages.json", stdin="/known\n/unknown")

    assert found == [{"text": "茶", "asked": "failed"}, {"text": "", "asked": "failed"}]
    assert not [asked for asked in site.asked if asked.path != "/favicon.ico"]


def test_calls_side_by_side_each_steer_their_own_tab(cli, site):
    source = """
    async def title(url: str):
        tab = await seedb.tab(url)
        return {"title": await tab.eval("document.title"), "tab": tab.id, "html": await tab.html()}
    """
    urls = [site.page(f"<title>{number}</title>") for number in range(6)]
    found = cli.records("call", install(cli, source), "title", "-", "--concurrency", 2, stdin="\n".join(urls))
    assert [record["title"] for record in found] == list("012345")
    assert all(f"<title>{record['title']}<" in record["html"] for record in found)
    assert len({record["tab"] for record in found}) < 6


def test_fetch_takes_piped_addresses(cli, site):
    site.routes["/n"] = lambda asked: {"n": asked.query["n"]}
    records = [{"url": site.url(f"/n?n={n}"), "name": n} for n in range(3)]
    lines = [*map(json.dumps, records), site.url("/absent"), "file:///etc/hostname"]
    said = cli("fetch", "-", "--keep", "name", "--concurrency", 3, stdin="\n".join(lines), exits=1)
    assert [(row["name"], row["body"]) for row in map(json.loads, said.splitlines())] == [
        (n, {"n": str(n)}) for n in range(3)
    ]
    assert "[NOT_FOUND] line 4" in said.err and "[BAD_VALUE] line 5" in said.err
    cli.fails("BAD_VALUE", "fetch", site.url("/n"), "-H", "Cookie: a=1")


def test_what_one_call_sets_in_a_lent_tab_does_not_reach_the_next(cli, site):
    site.routes |= {"/": "home", "/api": {"from": "the site"}}
    source = """
    async def get(routed: bool):
        tab = await seedb.tab(HOME)
        if routed:
            await tab.net_route_add("/api", body='{"from": "a route"}')
        return await tab.eval("fetch('/api').then(reply => reply.json())")
    """
    module = install(cli, source, HOME=site.url())
    assert [cli.records("call", module, "get", word)[0]["from"] for word in ("yes", "no")] == [
        "a route",
        "the site",
    ]


def test_a_function_acts_in_its_tab_and_a_popup_never_becomes_current(cli, site):
    page = site.page("""<input id=q><input id=c type=checkbox><select id=s><option>A<option>B</select>
        <script>const say = () => out.innerHTML = `<b>${[q.value, c.checked, s.value]}</b>`</script>
        <button onclick="setTimeout(say, 1000)">Go</button>
        <p id=out></p><a href="/popup" target=_blank>Open</a>""")
    source = """
    async def act():
        tab = await seedb.tab(PAGE)
        await tab.fill({"#q": "茶", "#c": True})
        await tab.select("#s", "B")
        (button,) = await tab.find("Go", role="button")
        await tab.click(button.ref)
        said = seedb.html_text(await tab.html(wait="#out b"), "#out")
        opened = await tab.click("text=Open")
        return {"said": said, "popups": len(opened.new_tabs)}
    """
    mine = cli.json("open", site.page("mine"))["tab"]
    (found,) = cli.records("call", install(cli, source, PAGE=page), "act")
    assert found == {"said": "茶,true,B", "popups": 1}
    assert cli.json("tab", "current")["tab"] == mine


def test_download_takes_piped_addresses(cli, site, tmp_path):
    site.routes |= {f"/{name}.bin": name.encode() * 3 for name in "ab"}
    stdin = "\n".join(site.url(f"/{name}.bin") for name in ("a", "absent", "b"))
    saved = cli.records("download", "-", "--save", "files", "--concurrency", 2, stdin=stdin, exits=1)
    assert [row["path"] for row in saved] == [str(tmp_path / "files" / name) for name in ("a.bin", "b.bin")]
    assert (tmp_path / "files" / "b.bin").read_text() == "bbb"
