import json
from typing import Annotated

import jsonschema
import pytest

from seedb.common import limits
from seedb.common.errors import Error
from seedb.mcp import tools
from seedb.protocol.agents import Mcp
from seedb.protocol.base import Done, Request, opt
from seedb.protocol.catalog import commands
from seedb.protocol.snapshot import Snapshot


def listed(one_browser=False, **how):
    return {tool["name"]: tool for tool in tools.Tools(Mcp(**how), one_browser).listing()}


def bound(name, **arguments):
    return tools.Tools(Mcp(all_tools=True), False).named(name).bind(arguments)


def test_the_default_list_is_short():
    assert len(json.dumps(list(listed().values()))) < 12_000
    assert {"read", "open", "snapshot", "click", "fill", "call", "lib_list"} <= listed().keys()


def test_all_tools_are_every_command_of_the_daemon_but_a_persons_decisions():
    offered = tools.Tools(Mcp(all_tools=True), False)
    for name, kind in commands().items():
        if kind.local or name in ("approvals approve", "lib trust", "resume", "unlock"):
            with pytest.raises(Error, match="does not offer"):
                offered.named(name.replace(" ", "_"))
        else:
            assert offered.named(name.replace(" ", "_")).kind is kind
    for tool in offered.listing():
        jsonschema.Draft202012Validator.check_schema(tool["inputSchema"])


@pytest.mark.parametrize("all_tools", [False, True])
def test_a_required_parameter_is_listed(all_tools):
    for tool in listed(all_tools=all_tools).values():
        assert set(tool["inputSchema"].get("required", [])) <= tool["inputSchema"]["properties"].keys()


def test_hints_say_what_can_change_things():
    def hints(name, **how):
        found = listed(**how)[name]["annotations"]
        return found["readOnlyHint"], found["destructiveHint"]

    assert [hints(name) for name in ["read", "snapshot", "wait"]] == [(True, False)] * 3
    assert [hints(name, all_tools=True) for name in ["click", "call", "wait", "batch"]] == [(False, True)] * 4


def test_read_only_has_nothing_that_acts_runs_code_or_names_a_file():
    offered = listed(read_only=True, all_tools=True)

    assert "url" in offered["read"]["inputSchema"]["properties"]
    for tool in offered.values():
        assert tool["annotations"]["readOnlyHint"]
        assert not tool["inputSchema"]["properties"].keys() & {"html", "js", "file", "save", "next"}
    assert not offered.keys() & {"click", "eval", "run", "call", "batch", "upload", "cookies", "login"}


def test_one_browser_has_no_way_to_name_another():
    offered = listed(one_browser=True, all_tools=True)

    assert not [name for name in offered if name.startswith(("browser", "profile", "run", "extension"))]
    assert not [tool for tool in offered.values() if "browser" in tool["inputSchema"]["properties"]]


def test_a_new_command_or_parameter_appears_but_not_where_it_could_be_unsafe(monkeypatch):
    class Newer(Request[Done]):
        """Do something new."""

        command = "newer"

    class Wider(Snapshot):
        """Snapshot with more."""

        save: Annotated[str, opt("A file.")] = ""

    monkeypatch.setattr(tools, "commands", lambda: {"newer": Newer, "snapshot": Wider})

    assert not listed(all_tools=True)["newer"]["annotations"]["readOnlyHint"]
    assert not listed(all_tools=True)["snapshot"]["annotations"]["readOnlyHint"]
    assert list(listed(all_tools=True, one_browser=True)) == ["snapshot"]
    looking = listed(all_tools=True, read_only=True)
    assert list(looking) == ["snapshot"]
    assert "save" not in looking["snapshot"]["inputSchema"]["properties"]


def test_arguments_become_a_request_and_common_options():
    request, common, _ = bound("fill", fields=[["e1", "@me"]], tab="t5", timeout="2", dialog_text=None)

    assert (request.fields, common) == ([("e1", "@me")], {"tab": "t5", "timeout": 2})


def nested(depth):
    return [nested(depth - 1)] if depth else []


@pytest.mark.parametrize(
    ("code", "tool", "arguments"),
    [
        ("USAGE", "clik", {}),
        ("USAGE", "click", {}),
        ("USAGE", "click", {"target": 5}),
        ("USAGE", "click", {"target": "e1", "agent": "other"}),
        ("USAGE", "click", {"target": "e1", "timeout": -1}),
        ("USAGE", "fill", {"words": ["e1=@secret.txt"]}),
        ("TOO_LARGE", "type", {"text": "x" * limits.MCP_ARGUMENT_BYTES}),
        ("TOO_LARGE", "fill", {"fields": nested(limits.MCP_ARGUMENT_DEPTH)}),
    ],
)
def test_bad_arguments_are_refused_with_a_next_step(code, tool, arguments):
    with pytest.raises(Error) as failed:
        bound(tool, **arguments)

    assert (failed.value.code, bool(failed.value.hint)) == (code, True)
