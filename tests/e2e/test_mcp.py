import asyncio
import base64
import json
import os
import re
import shutil
import subprocess
import threading

import httpx
import pytest

from seedb.common import limits
from tests.site.cli import SEEDB, scratch_seedb
from tests.site.mcp import ref, refused, served, stdio, use
from tests.site.shop import PASSWORD

pytestmark = pytest.mark.anyio

NOTE = "@-5 第一 🙂"
MODULE = '''
import seedb

async def count(to: int, *, pause: float = 0):
    """Count."""
    for n in range(to):
        await seedb.sleep(pause)
        yield {"n": n, "padding": "x" * 1000}

async def title(tab: str):
    """A tab's title."""
    return {"title": await (await seedb.tab(tab)).eval("document.title")}
'''


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
def home():
    """Clients name their own agents, so their tabs would litter the shared daemon."""
    with scratch_seedb() as cli:
        (cli.home / "lib").mkdir()
        (cli.home / "lib" / "sums.test.py").write_text(MODULE)
        yield cli


@pytest.fixture(scope="module")
def http(home):
    with served(home, "--all-tools") as server:
        yield server


@pytest.fixture(params=["stdio", "streamable", "sse"])
def connect(request, home, http):
    return (lambda: stdio(home)) if request.param == "stdio" else getattr(http, request.param)


async def test_the_form_job(connect, shop):
    async with connect() as client:
        assert {"open", "fill", "click"} <= {tool.name for tool in (await client.list_tools()).tools}
        form = await use(client, "open", url=shop.url("/login"), snap=True)
        fields = [[ref(form, "Name"), "ada"], [ref(form, "Password"), PASSWORD]]
        account = await use(client, "fill", fields=fields, submit=True, snap=True)
        await use(client, "fill", fields=[[ref(account, "Note"), NOTE]])

        assert f"Saved: {NOTE}" in await use(client, "click", target=ref(account, "Save note"))
        assert await refused(client, "click", target="e999") in ("STALE_REF", "NO_ELEMENT")
    assert shop.notes == [NOTE]


async def test_each_client_is_its_own_agent(connect, site):
    async with connect() as one, connect() as other:
        await use(one, "open", url=site.page("<title>One</title>"))
        assert await refused(other, "snapshot") == "NO_TAB"
        await use(other, "open", url=site.page("<title>Other</title>"))

        assert await use(one, "eval", js="document.title") == "One"


async def test_a_client_without_a_session_names_its_agent(home, http, site):
    async with http.streamable("?agent=named") as client:
        tab = (await use(client, "open", url=site.page(""))).split()[0]
        assert client.protocol_version >= "2026"

    assert home.json("tab", "current", "--agent", "named")["tab"] == tab


async def test_a_long_call_reports_progress_and_can_be_cancelled(connect, home, site):
    asked, progressed = threading.Event(), asyncio.Event()
    site.routes["/stuck"] = lambda _: asked.set() or (site.stopping.wait(120) and "")

    async def note(*_):
        progressed.set()

    def tabs():
        return {tab["tab"] for tab in home.records("tab", "list")}

    before = tabs()
    async with connect() as client:
        opening = client.call_tool("open", {"url": site.url("/stuck"), "timeout": 0}, progress_callback=note)
        call = asyncio.create_task(opening)
        await progressed.wait()
        assert await asyncio.to_thread(asked.wait, 60)
        assert tabs() > before

        call.cancel()

        for _ in range(200):
            if await asyncio.to_thread(tabs) == before:
                break
        assert tabs() == before


@pytest.mark.parametrize(("side", "kind", "start"), [(10, "png", b"\x89PNG"), (700, "jpeg", b"\xff\xd8")])
async def test_a_screenshot_is_an_image_that_fits_an_http_event(http, site, side, kind, start):
    noise = f"""<canvas id=c width={side} height={side}></canvas><script>
    const dots = new ImageData({side}, {side}); dots.data.set(dots.data.map(() => Math.random() * 256))
    c.getContext("2d").putImageData(dots, 0, 0)</script>"""
    async with http.streamable() as client:
        await use(client, "open", url=site.page(noise))
        path, image = (await client.call_tool("shot", {})).content
        assert await use(client, "exists", target="#missing") == "false"

    assert os.path.isfile(path.text)
    assert image.mime_type == f"image/{kind}"
    assert base64.b64decode(image.data).startswith(start)


async def test_site_functions_need_no_tool_each(http):
    async with http.streamable() as client:
        assert "count TO" in await use(client, "lib_list", site="sums.test")
        count = {"site": "sums.test", "function": "count"}

        assert await use(client, "call", **count, args=["2"], columns="n") == '{"n":0}\n{"n":1}'
        assert await use(client, "call", **count, args=["-"], stdin="1\n1", columns="n") == '{"n":0}\n{"n":0}'
        endless = await client.call_tool("call", {**count, "args": ["1000000000"]})
    *records, error, _ = endless.content[0].text.splitlines()
    assert (endless.is_error, error[:13]) == (True, "✗ [TOO_LARGE]")
    assert [json.loads(record)["n"] for record in records] == list(range(len(records)))


async def test_read_only_sees_the_web_and_nothing_else(home, site):
    (home.cwd / "secret.html").write_text("<p>hush")
    page = site.page("<title>Public</title><p>Open to all.")
    theirs, local = (home.json("open", address)["tab"] for address in [page, "secret.html"])
    uri = (home.cwd / "secret.html").as_uri()
    async with stdio(home, "--read-only", "--all-tools") as client:
        assert "Open to all." in await use(client, "read", url=page)
        assert "Open to all." in await use(client, "snapshot", tab=theirs)
        await use(client, "goto", url=page)
        await use(client, "scroll")

        for tool in ["read", "open", "goto"]:
            for address in ["secret.html", uri, f" {uri.upper()}", f"view-source:{uri}", "chrome://version"]:
                assert await refused(client, tool, url=address) == "DENIED"
        assert await refused(client, "read", url=page, html="secret.html") == "USAGE"
        assert await refused(client, "wait", js="true") == "USAGE"
        assert await refused(client, "read", tab=local) == "DENIED"
        assert await refused(client, "goto", url=page, tab=theirs) == "DENIED"
        assert await refused(client, "eval", js="1") == "DENIED"


async def test_no_argument_reaches_another_browser(home, site):
    other = home.json("open", site.page("<title>Private</title>"))["tab"]
    home("browser", "launch", "work", "--headless", "--agent", "launcher")
    title = {"site": "sums.test", "function": "title"}
    async with stdio(home, "--browser", "work", "--all-tools") as client:
        own = (await use(client, "open", url=site.page("<title>Work</title>"))).split()[0]
        assert "Work" in await use(client, "call", **title, args=[own])
        assert await use(client, "tab_list", columns="browser") == '{"browser":"work"}'

        assert await refused(client, "open", browser="default") == "USAGE"
        for tool, arguments in [
            ("snapshot", {"tab": other}),
            ("read", {"tab": other}),
            ("cookies", {"tab": other}),
            ("tab_use", {"id": other}),
            ("tab_close", {"ids": [own, other], "force": True}),
            ("call", {**title, "args": [other]}),
            ("browser_use", {"name": "default"}),
            ("batch", {"lines": [f"snapshot -t {other}"]}),
        ]:
            assert await refused(client, tool, **arguments) == "DENIED", tool
    home("browser", "close", "work")


def test_http_wants_its_token_and_a_local_origin(home, http):
    def status(path="/mcp", content=b"{}", **headers):
        headers = {"Content-Type": "application/json", **headers}
        return httpx.post(http.origin + path, content=content, headers=headers, trust_env=False).status_code

    assert httpx.get(f"{http.origin}/health", trust_env=False).json()["status"] == "ok"
    assert [status(path) for path in ["/mcp", "/sse", "/messages"]] == [401] * 3
    assert status(Authorization="Bearer wrong") == 401
    assert status(Origin="http://shop.test", **http.headers) == 403
    assert status(Host="shop.test", **http.headers) == 421
    assert status(content=b" " * (limits.MCP_ARGUMENT_BYTES + 1), **http.headers) == 413
    assert status(content=b"[" * 100_000, **http.headers) == 400
    assert (home.home / "state" / "mcp.json").stat().st_mode & 0o077 == 0
    assert "cannot listen" in home.fails("BAD_VALUE", "mcp", "--http", http.origin.rpartition(":")[2])


def test_stdio_outlives_bad_messages_and_ends_with_its_input(home):
    hello = {"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": {"name": "x", "version": "1"}}
    with home.start("mcp", stdin=subprocess.PIPE) as server:

        def ask(id, method, params):
            print(f'{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":{params}}}', file=server.stdin)
            server.stdin.flush()
            return next(one for one in map(json.loads, server.stdout) if one.get("id") == id)

        print("not JSON", file=server.stdin)
        assert ask(1, "initialize", json.dumps(hello))["result"]["serverInfo"]["name"] == "seedb"
        deep = '{"name":"fill","arguments":{"fields":' + "[" * 500 + "]" * 500 + "}}"
        assert "error" in ask(2, "tools/call", deep)
        assert ask(3, "tools/list", "{}")["result"]["tools"]

        assert server.communicate(timeout=60)[0] == ""
        assert server.returncode == 0


@pytest.mark.slow
@pytest.mark.timeout(600)
@pytest.mark.parametrize("transport", ["stdio", "http", "sse"])
def test_the_inspectors_command_line_does_the_form_job(home, http, shop, transport):
    """Install it with `npm install @modelcontextprotocol/inspector`, and put it and Node 22 on PATH."""
    if not (inspector := shutil.which("mcp-inspector")):
        pytest.skip("there is no mcp-inspector on PATH")
    if transport == "stdio":
        variables = [
            word for pair in home.env.items() if "SEEDB" in pair[0] for word in ["-e", "=".join(pair)]
        ]
        server = [SEEDB, "mcp", *variables]
    else:
        header = "Authorization: " + http.headers["Authorization"]
        path = "/sse" if transport == "sse" else "/mcp"
        server = [http.origin + path, "--transport", transport, "--header", header]

    def inspect(*words):
        env = {**os.environ, "HOME": str(home.home)}
        done = subprocess.run([inspector, "--cli", *server, *words], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    def call(tool, **arguments):
        pairs = [f"{name}={json.dumps(value)}" for name, value in arguments.items()]
        return inspect("--method", "tools/call", "--tool-name", tool, "--tool-arg", *pairs)["content"][0][
            "text"
        ]

    assert "fill" in [tool["name"] for tool in inspect("--method", "tools/list")["tools"]]
    # Each run is a new client, with no current tab.
    form = call("open", url=shop.url("/login"), snap=True)
    tab = re.match(r"t\d+", form)[0]
    fields = [[ref(form, "Name"), "ada"], [ref(form, "Password"), PASSWORD]]
    account = call("fill", fields=fields, submit=True, snap=True, tab=tab)
    call("fill", fields=[[ref(account, "Note"), NOTE]], tab=tab)
    call("click", target=ref(account, "Save note"), tab=tab)
    assert shop.notes == [NOTE]
