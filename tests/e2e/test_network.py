import json
import threading
from datetime import datetime

import pytest
from websockets.sync.server import serve

from tests.site.server import Reply, redirect
from tests.site.shop import PASSWORD

ITEMS = {"items": [{"id": n, "name": f"Café {n}", "tags": ["a"]} for n in range(12)], "next": None}
GET = "(url, how) => fetch(url, how).then(async r => [r.status, await r.text()], () => 'failed')"


def get(cli, url, **how):
    return cli.js(f"({GET})({json.dumps(url)}, {json.dumps(how)})")


def logged(cli, pattern):
    return cli.records("net", "log", "--filter", pattern)[-1]["id"]


@pytest.fixture
def api(site):
    site.routes["/api/items"] = ITEMS
    site.routes["/echo"] = lambda asked: {"mark": asked.headers.get("X-Mark")}
    return site


def test_the_log_is_short_and_hides_static_files_and_analytics(cli, api, show):
    api.routes["/app.js"] = Reply("fetch('/api/items'); fetch('/collect', {method: 'POST'})")
    show("<script src=/app.js></script><img src=/logo.png>")

    said = cli("net", "log")

    assert len(said.splitlines()) == 2
    assert said.splitlines()[1].split()[1:] == ["GET", "200", "/api/items", "json", "617B", "items[12]"]
    assert "static or analytics: --all" in said.err
    assert all(part in cli("net", "log", "--all") for part in ["/app.js", "/logo.png", "/collect"])
    assert "/logo.png" in cli("net", "log", "--filter", "*.png")
    assert [one["url"] for one in cli.records("net", "log", "--grep", "CAFÉ 7")] == [api.url("/api/items")]
    cli("net", "clear")
    assert cli("net", "log") == ""


def test_a_body_outlasts_its_page_and_shows_its_shape_first(cli, api, show):
    show("<script>fetch('/api/items').then(r => r.json())</script>")
    cli("goto", api.page("elsewhere", host="other.test"))
    id = logged(cli, "/api/items")

    said = cli("net", "show", id, "--budget", 50)

    assert said.index("items: list of 12") < said.index('name: string "Café 0"') < said.index("body: {")
    assert "more characters" in said
    assert cli("net", "show", id, "--path", "items[3].name") == "Café 3\n"
    assert cli.json("net", "show", id, "--path", "items.*.id", "--body") == list(range(12))
    assert cli.json("net", "show", id)["body"] == ITEMS
    assert "its keys are items, next" in cli.fails("BAD_VALUE", "net", "show", id, "--path", "item")
    cli.fails("BAD_VALUE", "net", "show", "r999")


@pytest.mark.core
def test_frames_workers_and_redirects_are_logged(cli, api, show):
    api.routes["/old"] = redirect("/api/items?from=redirect")
    work = "fetch('/api/items?from=worker').then(r => r.text())"
    api.routes["/work.js"] = Reply(work, headers={"Content-Type": "text/javascript"})
    frame = api.page("<script>fetch('/api/items?from=frame').then(r => r.text())</script>", "other.test")
    show(f"<iframe src={frame}></iframe><script>new Worker('/work.js'); fetch('/old')</script>")

    for sender in ["frame", "worker", "redirect"]:
        assert cli.json("net", "wait", f"from={sender}")["body"] == ITEMS

    said = cli("net", "log")
    assert "items[12] (frame)" in said and "items[12] (worker)" in said and "303 /old" in said


def test_wait_gives_each_response_since_the_last_action_once(cli, api, show):
    show("<script>fetch('/api/items?page=1')</script>")
    cli("eval", "void setTimeout(() => fetch('/api/items?page=2'), 300)")

    assert cli.json("net", "wait", "/api/items")["url"].endswith("page=2")
    assert "came before" in cli.fails("TIMEOUT", "net", "wait", "/api/items", "--timeout", 0.3)


def test_socket_frames_and_events_are_kept(cli, site, show):
    site.routes["/events"] = Reply(
        b"event: tick\ndata: one\n\ndata: two\n\n", headers={"Content-Type": "text/event-stream"}
    )
    with serve(lambda socket: socket.send(socket.recv().upper()), "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        show("")
        cli.js(f"""const socket = new WebSocket('ws://127.0.0.1:{server.socket.getsockname()[1]}/live');
            socket.onopen = () => socket.send('hello');
            await new Promise(done => socket.onmessage = done);
            const source = new EventSource('/events?by=source');
            await new Promise(done => source.onmessage = done); source.close();
            await (await fetch('/events?by=fetch')).text(); return 1""")

    assert "sent: hello\nreceived: HELLO" in cli("net", "show", logged(cli, "/live"))
    for by in ["source", "fetch"]:
        assert "received tick: one\nreceived: two" in cli("net", "show", logged(cli, f"by={by}"))


def test_har_is_complete_and_nothing_shows_a_secret(cli, shop, tmp_path):
    cli("open", shop.url("/login", "har.test"))
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    get(cli, "/login", method="POST", headers=form, body=f"name=ada&password={PASSWORD.replace(' ', '+')}")
    get(cli, "/api/me?api_key=k3y-k3y-k3y", headers={"Authorization": "Bearer t0k3n-t0k3n"})

    assert cli("net", "har", "out.har") == f"{tmp_path / 'out.har'}\n"

    text = (tmp_path / "out.har").read_text()
    shown = "".join(cli("net", "show", one["id"], "--headers") for one in cli.records("net", "log"))
    for secret in [*shop.sessions, "sesame", "t0k3n", "k3y"]:
        assert secret not in text + shown + cli("net", "log")
    assert cli("net", "show", logged(cli, "/me"), "--header", "Authorization") == "Bearer t0k3n-t0k3n\n"
    log = json.loads(text)["log"]
    assert log["version"] == "1.2" and log["creator"].keys() == {"name", "version"}
    common = {"httpVersion", "cookies", "headers", "headersSize", "bodySize"}
    for entry in log["entries"]:
        assert datetime.fromisoformat(entry["startedDateTime"]).tzinfo and entry["cache"] == {}
        assert entry["time"] == pytest.approx(sum(entry["timings"][k] for k in ["send", "wait", "receive"]))
        assert entry["request"].keys() >= common | {"method", "url", "queryString"}
        assert entry["response"].keys() >= common | {"status", "statusText", "content", "redirectURL"}
    assert json.loads(log["entries"][-1]["response"]["content"]["text"]) == {"name": "ada"}


def test_routes_block_answer_and_change_requests(cli, api, show, tmp_path):
    show("")
    (tmp_path / "body.json").write_bytes(b'\xef\xbb\xbf{"fake": true}')
    cli("net", "route", "add", "/api/*", "--abort")
    cli("net", "route", "add", "/echo", "--header", "X-Mark: here")
    assert get(cli, "/api/items") == "failed"
    assert get(cli, "/echo") == [200, '{"mark": "here"}']

    newest = cli.json("net", "route", "add", "/api/items", "--status", 418, "--body", "@body.json")
    assert get(cli, "/api/items") == [418, '{"fake": true}']
    assert get(cli, api.url("/api/items", "other.test"), method="PUT", headers={"X-A": "1"})[0] == 418
    assert [route["hits"] for route in cli.records("net", "route", "list")] == [1, 1, 2]
    assert not [asked for asked in api.asked if asked.path == "/api/items"]

    cli("net", "route", "rm", newest["id"], "/api/*")
    assert get(cli, "/api/items")[0] == 200
    cli("net", "route", "rm", "--all")
    assert get(cli, "/echo") == [200, '{"mark": null}']
    cli.fails("USAGE", "net", "route", "add", "x")
    cli.fails("USAGE", "net", "route", "add", "x", "--abort", "--status", 404)
    cli.fails("BAD_VALUE", "net", "route", "add", "x", "--header", "a: b\r\nc: d")
    cli.fails("BAD_VALUE", "net", "route", "rm", "route9")


@pytest.mark.core
def test_routes_and_scripts_outlast_navigation_and_reach_frames_and_workers(cli, api, show):
    show("")
    cli("net", "route", "add", "/api/items", "--body", "routed")
    script = cli.json("inject", "add", "window.mark = (window.mark ?? '') + 'injected'")
    assert cli.js("mark") == "injected"
    ask = "fetch('/api/items').then(r => r.text())"
    api.routes["/work.js"] = Reply(f"{ask}.then(postMessage)", headers={"Content-Type": "text/javascript"})
    tell = f"const first = window.mark; {ask}.then(text => parent.postMessage([first, text], '*'))"
    frame = api.page(f"<script>{tell}</script>", "other.test")
    listen = "var heard = Promise.all([window, new Worker('/work.js')].map(w => new Promise(r => w.onmessage = e => r(e.data))))"  # noqa: E501
    page = api.page(f"<script>{listen}</script><iframe src={frame}></iframe>", "third.test")

    cli("goto", page)
    assert cli.js("[mark, await heard]") == ["injected", [["injected", "routed"], "routed"]]

    assert [one["id"] for one in cli.records("inject", "list")] == [script["id"]]
    cli("inject", "rm", script["id"])
    cli("goto", page + "?again")
    assert cli.js("[typeof mark, await heard]") == ["undefined", [[None, "routed"], "routed"]]
    cli.fails("JS_ERROR", "inject", "add", "if (")
    cli.fails("BAD_VALUE", "inject", "add", "@missing.js")


def test_cdp_reaches_the_page_or_a_frame(cli, site, show):
    show(f"<iframe src={site.page('inner', 'other.test')}></iframe>")
    cli.js("await new Promise(r => document.readyState == 'complete' ? r() : onload = r)")
    where = ["cdp", "Runtime.evaluate", '{"expression": "location.hostname"}']

    assert cli.json(*where)["result"]["value"] == "127.0.0.1"
    assert cli.json(*where, "--frame", "other.test")["result"]["value"] == "other.test"
    assert "other.test" in cli.fails("BAD_VALUE", *where, "--frame", "nowhere")
    cli.fails("BAD_VALUE", "cdp", "Page.nothing")
    cli.fails("BAD_VALUE", "cdp", "Page.enable", "[1]")
