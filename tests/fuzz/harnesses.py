"""One function for each of seedb's own parsers. Each takes any bytes, and raises only for a fault.

They read and write only in the working folder, and run no command.
"""

import asyncio
import contextlib
import json
import os
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from unittest import mock

import msgspec

from seedb import __version__
from seedb.cmdline.parser import parse_request
from seedb.common import frames
from seedb.common.errors import Code, Error
from seedb.common.settings import Settings
from seedb.protocol import rpc
from seedb.protocol.caller import Caller, Options
from seedb.protocol.catalog import commands, methods
from seedb.protocol.parameters import parameters
from seedb_daemon.commands.batch_lines import split_lines
from seedb_daemon.cookies import formats
from seedb_daemon.server import command_line, peer
from seedb_daemon.tabs.model import locators
from seedb_daemon.tracing import replay_plan

_FILE_ELSEWHERE = re.compile(r"@(/|~/|.*\.\.)", re.DOTALL)


@contextlib.contextmanager
def _may_refuse():
    """A refusal is right if it has a code for bad input, a next step, and text that can be sent."""
    try:
        yield
    except Error as error:
        assert error.code in (Code.USAGE, Code.BAD_VALUE, Code.TOO_LARGE) and error.hint, error
        msgspec.json.encode(error.to_dict())


def targets(data):
    with _may_refuse():
        parsed = locators.parse(data.decode(errors="replace"))
        sent = msgspec.json.encode(parsed)
        assert msgspec.json.decode(sent, type=int | list[locators.LocatorStep]) == parsed


def batch_lines(data):
    text = data.decode(errors="replace").replace("\0", "")
    with _may_refuse():
        for _, words in split_lines(text):
            assert split_lines(shlex.join(["seedb", *words])) == [(1, words)]
            if not any(map(_FILE_ELSEWHERE.search, words)):
                request, _ = parse_request(words, os.getcwd())
                rpc.decode(msgspec.json.encode(request), type(request))


def cookie_files(data):
    contents = None
    with _may_refuse():
        contents = formats.parse(data, "jar")
    if contents:
        written = formats.render(contents)
        if contents.cookies:
            again = formats.parse(written, "jar").cookies
            assert list(map(formats.common_fields, again)) == list(
                map(formats.common_fields, contents.cookies)
            )


def step_files(data):
    path = Path("steps.json")
    path.write_bytes(data)
    with _may_refuse():
        file = replay_plan.load(path)
        caller = Caller(settings=Settings(), cwd=os.getcwd(), env={})
        for step in replay_plan.prepare(file, replay_plan.Variables(file, [], {}), caller):
            msgspec.json.encode([step.text, step.request])


class _IdleCall:
    """Stands in for `Call`: it asks the request what the policy would, and runs nothing."""

    def __init__(self, daemon, request, *_):
        self.request = request

    async def execute(self):
        return [self.request.acts, self.request.address, self.request.all_sites]


def rpc_messages(data):
    written = []

    async def serve():
        reader = asyncio.StreamReader()
        reader.feed_data(data)
        writer = SimpleNamespace(write=written.append, is_closing=bool, close=bool, drain=_pause)
        peers = peer.Peers(SimpleNamespace(stopping=asyncio.Event()))
        serving = asyncio.create_task(peers.serve(reader, writer))
        await _pause()
        await asyncio.gather(*peers.calls, return_exceptions=True)
        reader.feed_eof()
        await serving

    if _FILE_ELSEWHERE.search(data.decode(errors="replace")):
        return
    with mock.patch.object(peer, "Call", _IdleCall), mock.patch.object(command_line, "Call", _IdleCall):
        asyncio.run(serve())
    if data.startswith(frames.GREETING):
        assert b"[INTERNAL]" not in b"".join(written)
        return
    for line in written:
        assert line.count(b"\n") == 1
        fault = rpc.decode(line, rpc.Message).error
        assert not fault or fault.data["code"] != Code.INTERNAL, fault.message


async def _pause():
    await asyncio.sleep(0)


class Harness(NamedTuple):
    run: Callable[[bytes], None]
    # Valid inputs to start from, and words for the fuzzer to insert.
    seeds: list[str]
    words: list[str]


def _message(method, **params):
    return rpc.line(id=1, method=method, params={"version": __version__, **params}).decode()


def _steps(*steps):
    return json.dumps({"format": 1, "variables": {"a": "x{{b}}", "b": 2}, "steps": steps})


_PARAMETERS = [one for kind in (*commands().values(), Options) for one in parameters(kind)]
_FIELDS = sorted({f'"{one.name}":' for one in _PARAMETERS})
_JSON = [
    "null",
    "true",
    "[]",
    "{}",
    "1e999",
    "NaN",
    "-1",
    "9" * 30,
    "\\ud800",
    "\\u0000",
    "[[[[[[[[",
    "\ufeff",
]
_CALLER = Caller(settings=Settings(), cwd=".", env={})


def _command_line(*words):
    fields = [f"b{__version__}", "d.", "eSEEDB_HOME=.", *(f"w{word}" for word in words), ""]
    return (frames.GREETING + frames.frame(frames.CALL, "\0".join(fields).encode())).decode()


HARNESSES = {
    "targets": Harness(
        targets,
        [
            "[ref=e12]",
            "text=/sa(ve)?/i",
            "xpath=//a[1]",
            "page.getByRole('heading', {name: /a[/]/i, level: 2, exact: true, checked: false}).nth(-1)",
            'locator("css=a").filter({"hasText": `\\u{1f600}\\x41\\ud83d\\ude00`}).getByTestId("a").last()',
        ],
        ["getByText(", "getByLabel(", "getByTitle(", ".first()", "text=", "css=", "name:", "\\u", "²", "٣"],
    ),
    "batch_lines": Harness(
        batch_lines,
        [
            '# note\r\nseedb fill e1=\'a b\' e2=@@c \\\n --submit -o json\nclick "a\\"b" --timeout=3',
            "mouse wheel 1 2.5 -3\nfill e1=@steps.json\nnet route add a --body @a --status 200",
            "call a.b c --d 1 -- e\nrun -f a b\nwait --ms 5 --once k\nread - --field a --concurrency 2",
        ],
        [*commands(), *sorted({flag for one in _PARAMETERS for flag in one.flags}), "@~a", "nan", "inf", "²"],
    ),
    "cookie_files": Harness(
        cookie_files,
        [
            "# Netscape\n#HttpOnly_.a.test\tTRUE\t/\tFALSE\t1900000000\ta\tb\r\n"
            "[::1] FALSE /p TRUE 0 __Host-a b",
            '[{"name":"a","value":"b","domain":"é.test","hostOnly":false,"expirationDate":1.5e9,'
            '"sameSite":"lax","partitionKey":{"topLevelSite":"https://a.test"}}]',
            '{"cookies":[{"name":"a","value":"b","url":"http://a.test","path":"/","expires":-1,"secure":true}],'
            '"origins":[{"origin":"http://a.test","localStorage":[{"name":"a","value":"b"}]}]}',
        ],
        [*_JSON, "TRUE", "FALSE", "xn--", "__Secure-", "0x7f.1", "\u00a0", "\u2028", "\u3002"],
    ),
    "step_files": Harness(
        step_files,
        [
            _steps({"command": "goto", "url": "http://a.test/{{a}}?q={{b}}", "tab": 2, "after_ms": 5}),
            _steps({"command": "fill", "target": "getByLabel('{{a}}')", "value": "{{{{"}),
            _steps({"command": "press", "key": "Control+a"}, {"command": "eval", "js": "'{{a}}'"}),
            _steps({"command": "upload", "target": "e1", "files": ["steps.json"]}),
            _steps({"command": "fill", "words": ["e1=a"]}, {"command": "mouse click", "x": 1, "y": "2"}),
        ],
        [*_JSON, *_FIELDS, *(f'"{name}"' for name, kind in commands().items() if kind.on_tab), "{{a}}", "~a"],
    ),
    "rpc": Harness(
        rpc_messages,
        [
            _message("click", caller=_CALLER, request={"target": "e1"})
            + rpc.notification(rpc.INPUT, 1, b"a").decode()
            + rpc.notification(rpc.CANCEL, 1).decode(),
            _message("fetch", caller=_CALLER, request={"url": "a.test", "verb": "PUT", "header": ["a: b"]}),
            _message("cdp", caller=_CALLER, request={"name": "Page.navigate", "params": '{"url":"a"}'}),
            _command_line("get", "text", "-o", "json"),
            _message("daemon.status") + _message("daemon.stop", when_idle=True),
        ],
        [*_JSON, *_FIELDS, *(f'"{name}"' for name in methods()), '"SEEDB_TIMEOUT":'],
    ),
}
