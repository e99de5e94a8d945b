"""The bounds that an MCP server sets: one browser, or only looking. They hold for nested commands too."""

from typing import Any

from seedb.common.errors import Code, Error
from seedb.protocol.actions import Action, Goto
from seedb.protocol.parameters import parameters
from seedb.protocol.read import Read
from seedb.protocol.tabs import TabOpen
from seedb.web.urls import to_url
from seedb_daemon.core.call import Call, Proceed
from seedb_daemon.guard.supervision import WEB
from seedb_daemon.tabs.tab import SEEDB, Tab


async def confine(call: Call, proceed: Proceed) -> Any:
    if call.caller.by_tool and call.request.for_person:
        command = call.request.command
        raise Error(Code.DENIED, f"`{command}` is the user's decision", f"ask them to run `seedb {command}`")
    if call.caller.only_browser:
        _keep_to_browser(call, call.caller.only_browser)
    if call.caller.only_looks:
        _keep_to_looking(call)
    return await proceed()


def _keep_to_browser(call: Call, name: str) -> None:
    reached = {call.caller.settings.browser, *(tab.browser.name for tab in _named_tabs(call))}
    if reached != {name}:
        raise Error(Code.DENIED, f"only the browser {name} can be reached from here", "see: seedb tab list")


def _keep_to_looking(call: Call) -> None:
    request, tabs = call.request, _named_tabs(call)
    address = request.url if isinstance(request, Read | Goto | TabOpen) else None
    if request.on_tab or (isinstance(request, Read) and address is None):
        try:
            tabs.append(call.daemon.tabs.meant_by(call.caller))
        except Error:
            # `goto` opens a tab when there is none.
            if not isinstance(request, Goto):
                raise
    urls = [tab.target.url for tab in tabs] if address is None else [to_url(address, call.caller.cwd)]
    if not all(url.lower().startswith(WEB) for url in urls):
        raise Error(Code.DENIED, "a read-only caller sees only web pages", "give an http or https address")
    if isinstance(request, Action) and any(tab.owner not in (call.agent, SEEDB) for tab in tabs):
        hint = "open the page in your own: seedb open URL"
        raise Error(Code.DENIED, "a read-only caller cannot move a tab that is not its own", hint)


def _named_tabs(call: Call) -> list[Tab]:
    names = [call.caller.settings.tab]
    for parameter in parameters(type(call.request)):
        if parameter.metavar == "TAB":
            given = getattr(call.request, parameter.name)
            names += given if parameter.many else [given]
    return [call.daemon.tabs.get(name) for name in names if name]
