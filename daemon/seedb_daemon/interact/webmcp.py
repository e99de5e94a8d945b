"""`webmcp list` and `webmcp call`."""

import contextlib
from collections.abc import AsyncIterator
from typing import Any

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.quoting import cut, quoted
from seedb.protocol.actions import Action
from seedb.protocol.webmcp import PageTool, ToolCalled, WebmcpCall, WebmcpList
from seedb_daemon.browsers.cdp import CdpError, Json
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.locate import retry
from seedb_daemon.interact.actions.act import Act, perform
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.page_tools import PageTools
from seedb_daemon.tabs.settle import arrive
from seedb_daemon.tabs.tab import Tab

_HAS_WEBMCP = "!isSecureContext || 'modelContext' in document || 'modelContext' in navigator"
_SEE_LIST = "see: seedb webmcp list"


@handles(WebmcpList)
async def list_tools(request: WebmcpList, call: Call) -> AsyncIterator[PageTool]:
    tab = await _tab_with_webmcp(call)
    tools = tab.part(PageTools)
    for frame, tool in (offered := tools.offered()):
        yield PageTool(
            name=tool["name"],
            description=tool["description"],
            input_schema=tool.get("inputSchema") or {},
            read_only=bool(tool.get("annotations", {}).get("readOnly")),
            url=frame.url,
        )
    if tools.is_cut:
        message = f"the page offers over {limits.PAGE_TOOLS:,} tools; the later ones are left out"
        raise Error(Code.INCOMPLETE, message, "use its controls: seedb snapshot -i")
    if tools.may_lack_some:
        call.note("frames that loaded before seedb attached may offer more: seedb reload")
    elif not offered:
        call.note("this page offers no tools; use its controls: seedb snapshot -i")


@handles(WebmcpCall)
async def call_tool(request: WebmcpCall, call: Call) -> ToolCalled:
    given = _parsed(request.input)
    tab = await _tab_with_webmcp(call)
    result = None

    async def find() -> tuple[Frame, Json]:
        return _named(tab, request.name)

    async def steps(_: Action, act: Act) -> str:
        nonlocal result
        frame, tool = await retry(call, tab, find)
        _check_required(tool, given)
        call.progress.reached(tab, frame.url, f"tool {quoted(request.name)}")
        await act.begin(frame)
        act.expects_change = False
        result = await _invoke(frame, tool, given, act)
        return f"called {quoted(request.name)}"

    report = await perform(Action(dialog=request.dialog), call, tab, steps)
    return ToolCalled(**msgspec.structs.asdict(report), result=result)


async def _tab_with_webmcp(call: Call) -> Tab:
    tab = await call.tab()
    await arrive(tab)
    # It also lets the tools of a tab that was only just attached come in.
    found = await tab.session.send("Runtime.evaluate", expression=_HAS_WEBMCP)
    if not (found["result"].get("value") or tab.part(PageTools).offered()):
        hint = "turn it on in chrome://flags, or start Chrome with --enable-features=WebMCP"
        raise Error(Code.UNSUPPORTED, "this browser has no WebMCP, so a page can offer no tools", hint)
    return tab


def _parsed(text: str) -> Json:
    try:
        return msgspec.json.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as fault:
        hint = """write it like '{"query": "lamp"}'"""
        raise Error(Code.BAD_VALUE, f"the input is not a JSON object: {fault}", hint) from fault


def _named(tab: Tab, name: str) -> tuple[Frame, Json]:
    found = [(frame, tool) for frame, tool in tab.part(PageTools).offered() if tool["name"] == name]
    found = [one for one in found if one[0] is tab.part(Frames).main] or found
    if not found:
        raise Error(Code.NO_OPTION, f"the page offers no tool {quoted(cut(name, 200))}", _SEE_LIST)
    if len(found) > 1:
        message = f"{len(found)} frames offer a tool {quoted(name)}"
        raise Error(Code.AMBIGUOUS, message, "open the one that you mean by its `url` in the list")
    return found[0]


def _check_required(tool: Json, given: Json) -> None:
    """Chrome does not hold the input to the schema, and a tool would run with what is missing undefined."""
    required = (tool.get("inputSchema") or {}).get("required")
    names = [name for name in required if isinstance(name, str)] if isinstance(required, list) else []
    if missing := [quoted(name) for name in names if name not in given]:
        raise Error(Code.BAD_VALUE, f"the input lacks {', '.join(missing)}; nothing was done", _SEE_LIST)


async def _invoke(frame: Frame, tool: Json, given: Json, act: Act) -> Any:
    tab, session, loader = act.tab, frame.session, frame.loader
    answers: dict[str, Json] = {}

    def answered(event: Json, _: object) -> None:
        answers[event["invocationId"]] = event

    act.stack.enter_context(tab.listening("WebMCP.toolResponded", answered))
    invoking = session.send("WebMCP.invokeTool", frameId=frame.id, toolName=tool["name"], input=given)
    try:
        await act.send([invoking])
    except CdpError as fault:
        raise Error(Code.BAD_VALUE, f"Chrome refused the call: {fault.reason}", _SEE_LIST) from fault
    id = "" if invoking.exception() else invoking.result()["invocationId"]
    message = "the tool was called, but has not answered, so its outcome is unknown"
    act.call.if_late = Error(Code.TIMEOUT, message, "check with `seedb snapshot` before repeating it")
    if "backendNodeId" in tool and not tool.get("annotations", {}).get("autosubmit"):
        await act.rest()
        if id not in answers:
            act.notes.append("it filled in a form, which is not sent yet: click its button")
            return None
    await tab.until(lambda: id in answers or frame.loader != loader or frame.id not in tab.part(Frames).by_id)
    if id not in answers:
        act.notes.append("the page was left before the tool gave its result")
        return None
    return _result_of(answers[id])


def _result_of(answer: Json) -> Any:
    output, hint = answer.get("output"), "it may have done a part: check with `seedb snapshot`"
    if answer["status"] != "Completed":
        thrown = answer.get("exception", {})
        why = str(answer.get("errorText") or thrown.get("description") or thrown.get("value") or "cancelled")
        raise Error(Code.JS_ERROR, f"the tool failed: {quoted(why.splitlines()[0])}", hint)
    # Many tools answer as an MCP server does, with a list of texts.
    result = output
    with contextlib.suppress(KeyError, TypeError):
        if output and set(output) <= {"content", "isError"} and isinstance(output["content"], list):
            result = "\n".join(part["text"] for part in output["content"])
    if isinstance(output, dict) and output.get("isError") is True:
        raise Error(Code.JS_ERROR, f"the tool failed: {quoted(str(result))}", hint)
    return result
