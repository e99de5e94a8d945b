"""Every request type that writes is refused on a `read` site, whichever way it comes in."""

import asyncio
import json
import re
import shlex
import subprocess
import sys

import msgspec
import pytest

from seedb.cmdline.parser import parse_request
from seedb.protocol.actions import Action
from seedb.protocol.catalog import commands
from tests.site.mcp import refused, stdio
from tests.site.policy import FORM, RULES, did, seedb_with_policy
from tests.site.server import Site

ON_THE_SITE = """
click '#pay'
fill '#note' a
type a --into '#note'
press a
key down Shift
key up Shift
select '#size' L
check '#gift'
uncheck '#gift'
hover '#pay'
focus '#note'
upload '#file' policy.toml
drag '#total' '#pay'
mouse click 20 20
mouse move 20 20
mouse down
mouse up
mouse wheel 20 20 99
mouse drag 20 20 60 60
eval 'tell(1)'
wait --js '!tell(1)'
storage set a b
storage clear
cdp Runtime.evaluate '{{"expression": "tell(1)"}}'
inject add 'tell(1)'
inject rm --all
net route add did --abort
net route rm --all
fetch {origin}/did --data 1
fetch {origin}/did -X delete
cookies set a b
cookies clear
cookies import jar.txt
table --next '#pay'
download '#pay'
call mail.test send
tab close {tab} --force
group create {tab}
group ungroup {tab}
window close {window} --force
"""
# Each is judged by the commands that it runs.
WAYS_IN = {"run", "replay", "lib test"}
# They change seedb, its files or a browser as a whole, and nothing on a site.
ELSEWHERE = re.compile(
    r"(approvals|browser|completion|daemon|extension|profile|skill|trace) .*|lib (new|trust)|group update|mcp"
)

EACH_REQUEST = '''"""Sends each line as its request type."""
import os, shlex
import seedb
from seedb.cmdline.parser import parse_request

async def each(lines: str, *, page: str):
    """Give each one's error code."""
    tab = await seedb.tab(page)
    for line in lines.splitlines():
        try:
            await tab.send(parse_request(shlex.split(line), os.getcwd())[0])
            yield {"code": None}
        except seedb.Error as error:
            yield {"code": error.code}
'''
SEND = '''"""Mail."""
import seedb

async def send():
    """Send, with no browser, and without saying that it writes."""
    return await seedb.fetch("http://localhost:%d/did", data="1")
'''


@pytest.fixture(scope="module")
def scene():
    """An agent whose current tab is another's, on a `read` site; the command lines; and that site."""
    with Site() as site, seedb_with_policy() as cli:
        (cli.home / "policy.toml").write_text(RULES + 'localhost = "read"')
        (cli.home / "jar.txt").write_text("mail.test\tFALSE\t/\tFALSE\t0\ta\tb\n")
        (cli.home / "lib").mkdir()
        (cli.home / "lib/mail.test.py").write_text(SEND % site.port)
        (cli.home / "lib/walk.test.py").write_text(EACH_REQUEST)
        tab = cli.json("--agent", "other", "open", site.page(FORM, "mail.test"))["tab"]
        [window] = [window["id"] for window in cli.records("window", "list") if tab in window["tabs"]]
        lines = ON_THE_SITE.format(origin=site.url("", "mail.test"), tab=tab, window=window)
        yield cli.having(SEEDB_TAB=tab), lines.strip().splitlines(), site


def request_of(line, cli):
    return parse_request(shlex.split(line), str(cli.cwd))[0]


def by_command_line(cli, lines):
    return [cli(*shlex.split(line), exits=None).code for line in lines]


def by_batch(cli, lines):
    return [cli("batch", stdin=line, exits=None).code for line in lines]


def by_site_function(cli, lines):
    found = cli.records("call", "walk.test", "each", "\n".join(lines), "--page", cli.env["SEEDB_TAB"])
    return [record["code"] for record in found]


def by_sdk(cli, lines):
    main = "async def main():\n async for one in each(sys.argv[1], page=sys.argv[2]): print(one['code'])"
    program = f"{EACH_REQUEST}\nimport asyncio, sys\n{main}\nasyncio.run(main())"
    command = [sys.executable, "-c", program, "\n".join(lines), cli.env["SEEDB_TAB"]]
    return subprocess.check_output(command, env=cli.env, cwd=cli.cwd, text=True).split()


def by_mcp(cli, lines):
    async def walk():
        async with stdio(cli, "--all-tools") as client:
            requests = [request_of(line, cli) for line in lines]
            names = [request.command.replace(" ", "_") for request in requests]
            return [
                await refused(client, n, **msgspec.to_builtins(r))
                for n, r in zip(names, requests, strict=True)
            ]

    return asyncio.run(walk())


def test_every_request_type_that_writes_is_accounted_for(scene):
    cli, lines, _ = scene
    walked = {request_of(line, cli).command for line in lines} | WAYS_IN
    writing = {kind.command for kind in commands().values() if kind.writes and not kind.only_saves}
    assert {command for command in writing - walked if not ELSEWHERE.fullmatch(command)} == set()


@pytest.mark.parametrize("way", [by_command_line, by_batch, by_site_function, by_sdk, by_mcp])
def test_each_is_refused(scene, way):
    cli, lines, site = scene
    assert dict(zip(lines, way(cli, lines), strict=True)) == dict.fromkeys(lines, "DENIED")
    assert did(site) == [] and cli("storage") == cli("cookies") == ""


def test_each_step_of_a_replay_is_refused(scene):
    cli, lines, site = scene
    requests = [request for line in lines if isinstance(request := request_of(line, cli), Action)]
    steps = [{"command": request.command, **msgspec.to_builtins(request)} for request in requests]
    steps.append({"command": "eval", "js": "tell(1)"})
    (cli.cwd / "steps.json").write_text(json.dumps({"format": 1, "steps": steps}))
    said = cli("replay", "steps.json", "--keep-going", exits=1)
    assert said.err.count("[DENIED]") == len(steps) and did(site) == []


def test_each_needs_an_approval_on_an_ask_site(scene):
    cli, lines, site = scene
    policy = cli.home / "policy.toml"
    policy.write_text(policy.read_text().replace('"read"', '"ask"'))
    try:
        assert dict(zip(lines, by_sdk(cli, lines), strict=True)) == dict.fromkeys(lines, "NEEDS_APPROVAL")
    finally:
        policy.write_text(policy.read_text().replace('"ask"', '"read"'))
    assert did(site) == []
