"""The console: lists and runs the MCP tools and site functions, within the bounds that an agent has."""

import base64
import mimetypes
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from seedb.client import calls
from seedb.cmdline import formats
from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.dashboard import functions
from seedb.dashboard.connection import AGENT, Method, PageCall
from seedb.mcp.tools import Tool, Tools
from seedb.protocol.agents import Mcp
from seedb.protocol.base import Event, Jsonl, Records, Result
from seedb.protocol.data import Shot
from seedb.protocol.modules import Module
from seedb.web.json_path import at


class _Run(Struct):
    name: str
    # JSON as the person typed it, since JavaScript would round a long id.
    arguments: str
    site: str | None = None


class _Lines(Struct):
    lines: list[str]


class _Rows:
    """A channel that gives the page each record as its JSON and its cells, which keeps numbers and order."""

    def __init__(self, call: PageCall, stdin: bytes, columns: str | None) -> None:
        self._columns = [name.strip() for name in (columns or "").split(",") if name.strip()]
        self._call, self._stdin = call, stdin
        self._count = self._size = 0

    async def emit(self, item: Any) -> None:
        if isinstance(item, Jsonl):
            for record in msgspec.json.Decoder().decode_lines(item.lines):
                await self.emit(record)
        elif isinstance(item, Event):
            await self._call.emit(item)
        else:
            record = formats.plain(item)
            record = {name: at(record, name) for name in self._columns} or record
            line = formats.to_json(record)
            self._count, self._size = self._count + 1, self._size + len(line.encode())
            if self._count > limits.CONSOLE_RECORDS or self._size > limits.CONSOLE_BYTES:
                message = f"the console stopped it after {self._count - 1:,} records, and there are more"
                raise Error(Code.TOO_LARGE, message, "ask for fewer, or use the command line with `-o csv`")
            fields = record if isinstance(record, dict) else {"value": record}
            cells = [(name, formats.cell(value)) for name, value in fields.items()]
            await self._call.send(record={"line": line, "cells": cells})

    def note(self, text: str) -> None:
        self._call.note(text)

    async def read(self) -> bytes:
        piece, self._stdin = self._stdin, b""
        return piece


def _options(call: PageCall) -> Mcp:
    return call.connection.mcp or Mcp(all_tools=True)


def _tools(call: PageCall) -> Tools:
    return Tools(_options(call), one_browser=bool(call.connection.started.caller.settings.browser))


async def _modules(call: PageCall, **arguments: str) -> list[Module]:
    tool = _tools(call).named("lib_list")
    invocation, _ = tool.invocation(arguments, _options(call), call.connection.started, AGENT)
    assert isinstance(invocation.request, Records)
    return [module async for module in calls.records(invocation.request, invocation.caller)]


async def catalogue(call: PageCall) -> list[dict[str, Any]]:
    listing = sorted(_tools(call).listing(), key=lambda tool: tool["name"])
    if any(tool["name"] == "call" for tool in listing):
        listing += [entry for module in await _modules(call) for entry in functions.listing(module)]
    return listing


async def run(call: PageCall) -> dict[str, Any]:
    asked = call.params(_Run)
    try:
        arguments = msgspec.json.decode(asked.arguments, type=dict[str, Any])
    except msgspec.MsgspecError as fault:
        raise Error(Code.USAGE, f"the arguments are not a JSON object: {fault}", "correct them") from fault
    tool = _tools(call).named("call" if asked.site else asked.name)
    if asked.site:
        [module] = await _modules(call, site=asked.site)
        words = functions.words(module.function(asked.name), arguments)
        arguments = {"site": asked.site, "function": asked.name, "args": words}
    return await _run_tool(call, tool, arguments)


async def _run_tool(call: PageCall, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
    invocation, stdin = tool.invocation(arguments, _options(call), call.connection.started, AGENT)
    rows = _Rows(call, stdin, invocation.options.columns)
    result = await calls.call(invocation.request, invocation.caller, rows)
    if isinstance(invocation.request, Records):
        return {}
    value = formats.plain(result)
    text = result.render() if isinstance(result, Result) else formats.cell(value)
    if len(text.encode()) > limits.CONSOLE_BYTES:
        message = f"{tool.name} was done, but its result is too large for the console"
        raise Error(Code.TOO_LARGE, message, "use the command line")
    if isinstance(value, list) and all(isinstance(row, dict) for row in value):
        for row in value:
            await rows.emit(row)
    answer = {"text": text, "json": msgspec.json.format(formats.to_json(value))}
    if isinstance(invocation.request, Shot):
        data = base64.b64encode(Path(result.path).read_bytes()).decode()
        answer["picture"] = f"data:{mimetypes.guess_type(result.path)[0] or 'image/webp'};base64,{data}"
    return answer


async def csv(call: PageCall) -> str:
    table = formats.CsvFormat(many=True)
    for line in call.params(_Lines).lines:
        table.add(msgspec.json.decode(line))
    return "".join(table.end())


METHODS: dict[str, Method] = {"catalogue": catalogue, "run": run, "csv": csv}
