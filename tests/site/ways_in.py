"""Sends samples by each way into seedb. A way gives all that it printed for each sample that it can carry."""

import asyncio
import json
import re
import subprocess
import sys

import msgspec

from seedb.common.errors import Error
from seedb.protocol.actions import Action, Batch, Wait
from seedb.protocol.snapshot import Eval
from tests.site.mcp import stdio

_SDK_PROGRAM = """
import asyncio, json, os, sys
import seedb
from seedb.cmdline.parser import parse_request
from seedb.protocol.base import Collector
from seedb.sdk import context
from seedb.client import calls

async def send(words, stdin):
    request, options = parse_request(words, os.getcwd())
    caller, channel = context.current().as_caller(), Collector(stdin.encode())
    try:
        result = await calls.call(request, caller.having(**options.as_settings()), channel)
    except seedb.Error as error:
        result = f"✗ {error} {error.hint}"
    return f"{channel.items} {result}"

print(json.dumps([asyncio.run(send(*sample)) for sample in json.load(sys.stdin)]))
"""


def code_of(printed):
    """The code of the first error in what a way printed, or None."""
    found = re.search(r"✗ \[(\w+)\]|'code': '(\w+)'", printed)
    return found and (found[1] or found[2])


def by_command_line(cli, samples):
    said = {one.name: cli(*one.words, stdin=one.stdin, exits=None) for one in samples}
    return {name: out + out.err for name, out in said.items()}


def by_sdk(cli, samples):
    """Through the client that every method of the SDK calls, from a program of its own."""
    samples = [one for one, _, _ in _for_daemon(cli, samples)]
    return _send(cli, {one.name: (one.words, one.stdin) for one in samples})


def by_batch(cli, samples):
    """A batch for each, since one stops at its first error."""
    samples = [one for one, request, _ in _for_daemon(cli, samples) if not isinstance(request, Batch)]
    return _send(cli, {one.name: (["batch"], one.line) for one in samples})


def by_mcp(cli, samples, *options):
    async def walk():
        printed = {}
        async with stdio(cli, "--all-tools", *options) as client:
            for one, request, common in _for_daemon(cli, samples):
                if request.internal:
                    # The form with `-` as its address is no tool.
                    continue
                arguments = msgspec.to_builtins(request) | {"timeout": common.timeout}
                arguments |= {"lines": one.stdin.splitlines()} if isinstance(request, Batch) else {}
                tool = (*request.aliases, request.command)[0].replace(" ", "_")
                result = await client.call_tool(tool, arguments)
                printed[one.name] = "\n".join(getattr(part, "text", "(picture)") for part in result.content)
        return printed

    return asyncio.run(walk())


def by_replay(cli, samples):
    sent = {}
    for one, request, _ in _for_daemon(cli, samples):
        if isinstance(request, Action | Wait | Eval):
            file = cli.cwd / f"steps-{len(sent)}.json"
            file.write_text(
                json.dumps({"steps": [{"command": request.command, **msgspec.to_builtins(request)}]})
            )
            sent[one.name] = (["replay", file.name], "")
    return _send(cli, sent)


WAYS = [by_command_line, by_batch, by_sdk, by_mcp, by_replay]


def _for_daemon(cli, samples):
    """Each sample that parses and runs in the daemon, with its request and options."""
    for one in samples:
        try:
            request, options = one.parsed(cli.cwd)
        except Error:
            continue
        if not request.local:
            yield one, request, options


def _send(cli, words_and_stdin):
    given = json.dumps(list(words_and_stdin.values()))
    command = [sys.executable, "-c", _SDK_PROGRAM]
    printed = subprocess.check_output(command, input=given, env=cli.env, cwd=cli.cwd, text=True)
    return dict(zip(words_and_stdin, json.loads(printed), strict=True))
