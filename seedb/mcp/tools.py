"""Tools, generated from the request types, and the request that a tool's arguments mean."""

import difflib
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from seedb.cmdline.parser import Invocation
from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.mcp import offer
from seedb.mcp.schemas import described_fields
from seedb.protocol.actions import Fill
from seedb.protocol.agents import Mcp
from seedb.protocol.base import Records, Request
from seedb.protocol.caller import Caller, Options
from seedb.protocol.catalog import Command, commands
from seedb.protocol.parameters import description, summary
from seedb.protocol.pipes import Piped
from seedb.protocol.sites import CallFunction

_STDIN = {"type": "string", "description": "Records or lines for `-`, one a line."}
# Descriptions that replace the command line's help, where that would mislead or is too long.
_DESCRIPTIONS = {
    "fill": "Set fields and read each back: text, dates (2031-03-09), checkboxes (true, false), selects.",
    "call": "Run a site's function and get its records. `lib_list` has the functions and their arguments.",
}
_ARGS = 'As typed in a shell: ["sqlite", "--limit", "5"].'


class Tool(Struct):
    kind: Command
    own: dict[str, dict[str, Any]]
    # The options of every command that make sense for this one.
    common: dict[str, dict[str, Any]]

    @property
    def name(self) -> str:
        return (*self.kind.aliases, self.kind.command)[0].replace(" ", "_")

    def listing(self, in_full: bool) -> dict[str, Any]:
        kind, shown = self.kind, {**self.own, **self.common}
        if not in_full:
            shown = {name: shown[name] for name in offer.USUAL[kind.command].split() if name in shown}
        schema: dict[str, Any] = {"type": "object", "properties": shown}
        required = [field.name for field in msgspec.structs.fields(kind) if field.required]
        if required := ["fields"] if kind is Fill else required:
            schema["required"] = required
        looking = offer.LOOKING.get(kind.command)
        beyond = self.own.keys() - {*(looking or "").split(), "html", "dialog", "dialog_text"}
        # A command with its own timing runs other commands.
        changes = kind.writes or kind.own_timing or "file" in self.own
        changes = changes or (looking is not None and bool(beyond))
        text = " ".join(description(kind).split()) if in_full else summary(kind)
        return {
            "name": self.name,
            "description": _DESCRIPTIONS.get(kind.command, text),
            "inputSchema": schema,
            "annotations": {"readOnlyHint": looking is not None and not changes, "destructiveHint": changes},
        }

    def bind(self, arguments: dict[str, Any]) -> tuple[Request[Any], dict[str, Any], bytes]:
        """The request, the common options that were given, and stdin."""
        _check_size(arguments)
        # Some hosts make a model give every parameter, with null for those that it does not want.
        given = {name: value for name, value in arguments.items() if value is not None}
        takes = f"{self.name} takes {', '.join([*self.own, *self.common])}"
        if unknown := sorted(given.keys() - self.own.keys() - self.common.keys()):
            raise Error(Code.USAGE, f"there is no parameter {unknown[0][:100]!r} here", takes)
        common = {name: given.pop(name) for name in self.common if name in given}
        try:
            stdin = msgspec.convert(common.pop("stdin", ""), str).encode()
            options = msgspec.convert(common, Options, strict=False)
            request = msgspec.convert(given, self.kind, strict=False)
        except msgspec.ValidationError as fault:
            raise Error(Code.USAGE, f"bad arguments: {fault}", takes) from fault
        return request, {name: getattr(options, name) for name in common}, stdin

    def invocation(
        self, arguments: dict[str, Any], how: Mcp, started: Invocation, agent: str
    ) -> tuple[Invocation, bytes]:
        """The command that a call means, within the bounds that its server was started with, and stdin."""
        request, given, stdin = self.bind(arguments)
        options = replace(started.options, agent=agent, **given)
        caller = Caller.of(options, started.caller.env, started.caller.cwd).having(output=None)
        caller.patience = given.get("timeout")
        if only_browser := started.caller.settings.browser:
            caller.only_browser = caller.settings.browser = only_browser
        caller.by_tool, caller.only_looks = True, how.read_only
        return Invocation(request, options, caller), stdin


class Tools:
    def __init__(self, how: Mcp, one_browser: bool) -> None:
        self._in_full = how.all_tools
        self._by_name = {
            name.replace(" ", "_"): _tool(kind, how, one_browser)
            for name, kind in commands().items()
            if offer.is_offered(kind, read_only=how.read_only, one_browser=one_browser)
            and (how.all_tools or kind.command in offer.USUAL)
        }

    def listing(self) -> list[dict[str, Any]]:
        return [tool.listing(self._in_full) for name, tool in self._by_name.items() if name == tool.name]

    def named(self, name: str) -> Tool:
        if name in self._by_name:
            return self._by_name[name]
        if name.replace("_", " ") in commands():
            hint = "which tools there are depends on the options that the user gave `seedb mcp`"
            raise Error(Code.DENIED, f"this server does not offer {name}", hint)
        close = difflib.get_close_matches(name[:100], self._by_name, n=1)
        hint = f"did you mean {close[0]}?" if close else "list the tools"
        raise Error(Code.USAGE, f"there is no tool {name[:100]!r}", hint)


def _tool(kind: Command, how: Mcp, one_browser: bool) -> Tool:
    own = described_fields(kind)
    if kind is CallFunction:
        own["args"]["description"] = _ARGS
    # Forms that only the command line has.
    for name in ["words"] if kind is Fill else Piped.__struct_fields__ if issubclass(kind, Piped) else []:
        del own[name]
    if kind.command in offer.LOOKING and (how.read_only or not how.all_tools):
        # Without `wait`'s `js`, say, the tool is read-only, and a host need not ask before each call.
        kept = offer.LOOKING[kind.command] + ("" if how.read_only else f" {offer.USUAL[kind.command]}")
        own = {name: schema for name, schema in own.items() if name in kept.split()}
    wanted = {
        "tab": kind.on_tab or issubclass(kind, Piped) or kind.command.startswith("cookies"),
        "browser": not kind.on_tab and not one_browser,
        "columns": issubclass(kind, Records),
        "timeout": True,
        "once": kind.writes,
    }
    common = {name: schema for name, schema in described_fields(Options).items() if wanted.get(name)}
    # The server's instructions explain `tab` once for all.
    common |= {"tab": {"type": "string"}} if wanted["tab"] else {}
    common |= {"stdin": _STDIN} if kind is CallFunction else {}
    return Tool(kind, own, {name: schema for name, schema in common.items() if name not in own})


def _check_size(arguments: dict[str, Any]) -> None:
    if len(msgspec.json.encode(arguments)) > limits.MCP_ARGUMENT_BYTES:
        size = limits.MCP_ARGUMENT_BYTES // limits.MIB
        raise Error(Code.TOO_LARGE, f"the arguments are over {size} MiB", "split them over several calls")
    level: list[Any] = [arguments]
    for _ in range(limits.MCP_ARGUMENT_DEPTH):
        inner = (one for held in level for one in (held.values() if isinstance(held, dict) else held))
        level = [one for one in inner if isinstance(one, dict | list)]
    if level:
        message = f"the arguments are nested over {limits.MCP_ARGUMENT_DEPTH} deep"
        raise Error(Code.TOO_LARGE, message, "follow the tool's schema")
