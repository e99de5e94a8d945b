"""Who the dashboard's server answers, and what a caller with the key alone can do."""

import json
import re
import signal
import socket
from urllib.parse import urlsplit

import httpx
import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from seedb.common import limits
from tests.site.cli import HEEDING_CTRL_C
from tests.site.dashboard import Socket, dashboard
from tests.site.desktop import eventually
from tests.site.mcp import served
from tests.site.policy import FORM, asks, did
from tests.site.terminal import on_terminal


def get(url, **headers):
    return httpx.get(url, headers=headers, trust_env=False)


def test_every_file_needs_the_key_and_is_locked_down(address):
    origin, key = address.split("/?key=")
    page = get(address)
    files = re.findall(r'(?:href|src)="([^"]+)"', page.text)

    assert re.fullmatch(r"http://127\.0\.0\.1:\d+", origin) and len(files) == 3
    for path in ["/?key=" + key, *files]:
        reply = get(origin + path)
        policy = reply.headers["content-security-policy"]
        assert reply.status_code == 200 and "set-cookie" not in reply.headers
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and "http" not in policy
        for wrong in ["", key[:-1], "é"]:
            refused = get(origin + path.replace(key, wrong))
            assert refused.status_code == 401 and key[:-1] not in refused.text
    assert get(f"{origin}/%2e%2e/app.py?key={key}").status_code == 404


def test_another_host_or_origin_is_refused_even_with_the_key(address, site):
    port = urlsplit(address).port

    assert get(address, Host=f"localhost:{port}").status_code == 200
    for host in [f"shop.test:{port}", f"127.0.0.1.shop.test:{port}", ""]:
        assert get(address, Host=host).status_code == 403
    for origin in [site.url(""), "null"]:
        assert get(address, Origin=origin).status_code == 403
    for where, how in [(address, {"origin": site.url("")}), (address, {"origin": None}), (address + "x", {})]:
        with pytest.raises(InvalidStatus, match="403"):
            Socket(where, **how)


def test_it_listens_on_loopback_only_and_says_if_its_port_is_taken(address, agent):
    port = urlsplit(address).port
    own = [
        one
        for child in psutil.Process().children(True)
        if "dashboard" in _words(child)
        for one in child.net_connections()
    ]

    assert {one.laddr.ip for one in own if one.laddr.port == port} == {"127.0.0.1"}
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another" in agent.fails(
            "BAD_VALUE", "dashboard", "--no-open", "--port", taken.getsockname()[1]
        )


def _words(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


def test_the_key_gives_no_more_than_an_agent_has_even_while_another_page_is_unlocked(address, agent, site):
    site.routes.update(
        {"/form": FORM, "/did": "", "/away": f"<a href={site.url('/form', 'bank.test')}>Bank</a>"}
    )
    tab = agent.json("open", site.url("/form", "shop.test"))["tab"]
    id = asks(agent, "click", "#pay")
    hidden = agent.json("open", site.url("/away"))["tab"]
    agent.fails("DENIED", "click", "a")
    with Socket(address) as users, Socket(address) as agents:
        unlocking = users.start("unlock")
        code = users.next(unlocking)["record"]["code"]
        agent.fails("DENIED", "unlock", code, stdin="y\n")
        assert on_terminal(agent, "unlock", code, typed="y\n")[0] == 0
        assert users.next(unlocking)["record"] == {"code": code, "unlocked": True}
        agents.next(agents.start("unlock"))

        refused = [
            agents.command("approvals approve", id=id),
            agents.command("resume"),
            agents.command("live takeover", id=tab),
            agents.command("live input", id=tab, inputs=[{"type": "text", "text": "x"}]),
            agents.command("unlock", code=code),
            agents.run("approvals_approve", id=id),
            agents.run("get", what="text", target="h1", tab=hidden),
            # The console is an agent's, whoever uses it.
            users.run("get", what="text", target="h1", tab=hidden),
        ]

        assert [one["error"]["code"] for one in refused] == ["DENIED"] * 8
        assert hidden not in [one["tab"] for one in agents.command("live tabs")["records"]]
        assert hidden in [one["tab"] for one in users.command("live tabs")["records"]]
        assert not agents.next(agents.start("pictures", id=hidden)).get("record", {}).get("jpeg")
        assert users.next(users.start("pictures", id=hidden))["record"]["jpeg"]
    assert asks(agent, "click", "#pay", "--tab", tab) == id and not did(site)


def test_seedb_does_not_drive_its_own_dashboard(address, agent):
    for command in ["open", "read"]:
        assert "own dashboard" in agent.fails("DENIED", command, address)


def test_bad_messages_get_an_error_or_end_only_their_own_socket(address):
    with Socket(address) as good:
        for text in ["{", '{"id": "x"}', '{"id": 1, "params": ' + '{"a":' * 100_000, b"\0"]:
            with Socket(address) as bad, pytest.raises(ConnectionClosed, match="1008"):
                bad.raw.send(text)
                bad.raw.recv(60)
        with Socket(address) as bad, pytest.raises(ConnectionClosed):
            bad.raw.send(" " * (limits.DASHBOARD_MESSAGE_BYTES + 1))
            bad.raw.recv(60)

        mistakes = [
            good.call("nonsense"),
            good.command("audit", limit="many"),
            good.call("run", name="read", arguments="[1]"),
            good.run("read", colour="red"),
        ]

        assert [one["error"]["code"] for one in mistakes] == ["USAGE"] * 4


def test_the_console_says_when_it_cuts_a_list(address, agent):
    (agent.home / "lib").mkdir(exist_ok=True)
    (agent.home / "lib" / "long.test.py").write_text(
        'async def rows():\n    for n in range(10**6):\n        yield {"text": "x" * 100_000}\n'
    )
    with Socket(address) as page:
        ended = page.run("rows", site="long.test")

    assert ended["error"]["code"] == "TOO_LARGE"
    assert f"after {len(ended['records'])} records" in ended["error"]["message"]


@pytest.mark.slow
def test_a_page_gets_a_picture_only_when_it_asks_and_its_calls_end_when_it_leaves(own_cli, site):
    moving = (
        "<script>setInterval(() => document.title = document.body.textContent = Date.now(), 20)</script>x"
    )
    tab = own_cli.json("open", site.page(moving))["tab"]
    daemon = psutil.Process(own_cli.json("daemon", "status")["pid"])
    with dashboard(own_cli) as address:

        def callers():
            return len([one for one in daemon.net_connections("unix") if one.laddr])

        unwatched = callers()
        with Socket(address) as page:
            first, second = page.start("pictures", id=tab), page.start("pictures", id=tab)
            seen = []
            while seen.count(second) < 5:
                seen.append(json.loads(page.raw.recv(60))["id"])
                if seen[-1] == second:
                    page.raw.send(json.dumps({"id": second, "input": "next"}))
            assert seen.count(first) == 1 and callers() >= unwatched + 2
        eventually(lambda: callers() <= unwatched)


def test_ctrl_c_ends_it_quietly_while_a_page_is_open(agent):
    with agent.start("dashboard", "--no-open", **HEEDING_CTRL_C) as server:
        try:
            with Socket(server.stdout.readline().strip()) as page:
                page.next(page.start("command", command="events"))
                server.send_signal(signal.SIGINT)

                assert server.communicate(timeout=60) == ("", "the dashboard runs until Ctrl-C\n")
        finally:
            server.kill()


def test_the_inspector_keeps_to_its_servers_bounds(agent):
    with served(agent, "--read-only") as server:
        assert get(f"{server.origin}/inspector").status_code == 401
        assert get(f"{server.origin}/inspector", **server.headers).status_code == 200
        assert server.headers["Authorization"].split()[1] not in server.inspector
        with Socket(server.inspector) as page:
            names = [one["name"] for one in page.call("catalogue")["result"]]

            assert "read" in names and not {"click", "call", "search"} & set(names)
            assert page.run("eval", js="1")["error"]["code"] == "DENIED"
            assert page.run("search", site="github.com")["error"]["code"] == "DENIED"
            assert page.command("profile list")["error"]["code"] == "USAGE"
            assert page.call("unlock")["error"]["code"] == "USAGE"


def test_the_mcp_server_streams_events_that_the_policy_allows(agent, site):
    site.routes["/away"] = f"<a href={site.page('<title>Balance</title>', 'bank.test')}>Bank</a>"
    with served(agent) as server:
        assert get(f"{server.origin}/events").status_code == 401
        with httpx.stream(
            "GET", f"{server.origin}/events", headers=server.headers, trust_env=False, timeout=60
        ) as reply:
            lines = reply.iter_lines()
            assert next(lines).startswith(": ") and reply.headers["content-type"].startswith(
                "text/event-stream"
            )
            agent("open", site.url("/away"))
            agent.fails("DENIED", "click", "a")
            agent("goto", last := site.page("<title>Last</title>"))
            events = []
            while not any(one.get("title") == "Last" for one in events):
                events += [json.loads(line[6:]) for line in [next(lines)] if line.startswith("data: ")]

    assert all(one["time"] and one["kind"] for one in events) and events[-1]["url"] == last
    assert any(one.get("command") == "click" and one["agent"] == agent.name for one in events)
    assert "Balance" not in json.dumps(events)
