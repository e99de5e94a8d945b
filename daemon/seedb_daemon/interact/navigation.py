"""Loading an address, and `goto`."""

import asyncio
from typing import TypeVar
from urllib.parse import urlsplit

from seedb.common.errors import Code, Error
from seedb.protocol.actions import Changes, Goto, Navigation
from seedb.web.urls import to_url
from seedb_daemon.browsers.cdp import CdpError, DocumentGone
from seedb_daemon.core.call import Call, handles
from seedb_daemon.interact.actions.act import Act, Steps, perform
from seedb_daemon.interact.actions.system_dialogs import answering_calls
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.page_tools import PageTools
from seedb_daemon.tabs.settle import arrive
from seedb_daemon.tabs.tab import Tab

N = TypeVar("N", bound=Navigation)

_HINTS = {
    "NAME_NOT_RESOLVED": "check the host's spelling and the network",
    "CONNECTION_REFUSED": "check that the server is running, and its port",
    "CERT_": "the site's certificate is not trusted; check the address",
    "FILE_NOT_FOUND": "check the path",
    "CACHE_MISS": "it was the answer to a form: go back once more, or send it again: seedb reload --force",
}


async def navigate(tab: Tab, url: str, call: Call) -> bool:
    """Load the URL and wait until its document is parsed. False if it left the page as it was.

    That happens when the address is a download, answers 204, or the page asks to stay.
    """
    frames = tab.part(Frames)
    session = tab.session
    call.if_late = Error(Code.TIMEOUT, f"{url} did not answer in time", "check it, or raise --timeout")
    try:
        reply = await session.send("Page.navigate", url=url)
        problem = reply.get("errorText")
        if problem == "net::ERR_ABORTED":
            frames.main.navigating = False
        # An error status with no body is still the site's answer.
        elif problem and problem != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
            raise failed(url, problem)
        elif "loaderId" in reply:
            message = f"{url} answered, but has not come whole in time"
            call.if_late = Error(Code.TIMEOUT, message, "with --timeout 20 it is taken as it is")
            await arrive(tab, enter=True)
    except DocumentGone:
        # Chrome's PDF viewer throws an extension out for a moment, and the reply is lost with it.
        problem = None
        await arrive(tab)
    except CdpError as fault:
        raise failed(url, fault.reason) from fault
    except asyncio.CancelledError:
        # While a navigation is pending, Chrome holds back every other command.
        session.send("Page.stopLoading")
        raise
    call.if_late = None
    return bool(problem != "net::ERR_ABORTED")


def failed(url: str, problem: str) -> Error:
    if "INVALID_AUTH_CREDENTIALS" in problem:
        message = f"{urlsplit(url).hostname} asks for a user name and password"
        return Error(
            Code.NEED_LOGIN, message, "put them in the address: seedb goto https://USER:PASSWORD@HOST/"
        )
    hint = next((hint for mark, hint in _HINTS.items() if mark in problem), "check the address")
    return Error(Code.NAVIGATION_FAILED, f"cannot load {url[:300]}: {problem}", hint)


@handles(Goto)
async def goto(request: Goto, call: Call) -> Changes:
    url = to_url(request.url, call.caller.cwd)

    async def steps(request: Goto, act: Act) -> str:
        if await navigate(act.tab, url, call):
            return "loaded"
        if not any(dialog.answer == "dismissed" for dialog in act.happened.dialogs):
            await act.tab.until(lambda: act.happened.downloads, 1)
        if not act.happened.downloads:
            raise failed(
                url, "the page asked to stay" if act.happened.dialogs else "there is no page to show"
            )
        act.wants_download = True
        return "stayed where it was, since the address is a file"

    return await perform_navigation(request, call, await _current_or_new_tab(call), steps)


async def _current_or_new_tab(call: Call) -> Tab:
    tabs = call.daemon.tabs
    try:
        tabs.meant_by(call.caller)
    except Error:
        if call.caller.settings.tab:
            raise
        tabs.make_current(call.agent, await tabs.open(await call.browser(), call.agent))
    return await call.tab(even_crashed=True)


async def perform_navigation(request: N, call: Call, tab: Tab, steps: Steps[N]) -> Changes:
    async def guarded(request: N, act: Act) -> str:
        if tab.browser.has_window:
            # A page may print as it loads.
            act.stack.enter_context(answering_calls(tab))
        return await steps(request, act)

    report = await perform(request, call, tab, guarded)
    report.navigated = not report.downloads
    if report.navigated and (count := len(tab.part(PageTools).offered())):
        report.notes.append(f"the page offers {count} tool{'s' * (count > 1)}: seedb webmcp list")
    return report
