"""Loading pages: `goto`, `back`, `forward` and `reload`."""

import asyncio
from typing import TypeVar
from urllib.parse import urlsplit

from seedb.protocol.acting import Back, Changes, Forward, Goto, Navigation, Reload
from seedb.protocol.errors import Code, Error
from seedb_daemon.browsers.cdp import DocumentGone, Refused
from seedb_daemon.page.actions.act import Act, Steps, perform
from seedb_daemon.page.addresses import to_url
from seedb_daemon.page.frames import Frames
from seedb_daemon.page.requests import Requests
from seedb_daemon.page.settling import arrive
from seedb_daemon.page.tab import Tab
from seedb_daemon.server.dispatch import Call, handles

N = TypeVar("N", bound=Navigation)

_HINTS = {
    "NAME_NOT_RESOLVED": "check the host's spelling and the network",
    "CONNECTION_REFUSED": "check that the server is running, and its port",
    "CERT_": "the site's certificate is not trusted; check the address",
    "FILE_NOT_FOUND": "check the path",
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
            await arrive(tab)
    except DocumentGone:
        # Chrome's PDF viewer throws an extension out for a moment, and the reply is lost with it.
        problem = None
        await arrive(tab)
    except Refused as fault:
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
    url = to_url(request.url, call.caller)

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

    return await _perform(request, call, await _current_or_new_tab(call), steps)


async def _current_or_new_tab(call: Call) -> Tab:
    tabs = call.daemon.tabs
    try:
        tabs.meant_by(call.caller)
    except Error:
        if call.caller.settings.tab:
            raise
        tabs.make_current(call.agent, await tabs.open(await call.browser(), call.agent))
    return await call.tab(even_crashed=True)


@handles(Back, Forward, Reload)
async def travel(request: Back | Forward | Reload, call: Call) -> Changes:
    return await _perform(request, call, await call.tab(even_crashed=True), _travel)


async def _travel(request: Back | Forward | Reload, act: Act) -> str:
    tab = act.tab
    moves: list[object] = []
    events = ["Page.frameNavigated", "Page.navigatedWithinDocument", "Inspector.targetCrashed"]
    if not tab.part(Frames).by_id:
        # It crashed before it was set up, and is set up again too late to tell of the navigation.
        events.append("Runtime.executionContextCreated")
    for event in events:
        act.stack.enter_context(tab.listening(event, lambda *details: moves.append(details)))
    act.call.if_late = Error(Code.TIMEOUT, "the page did not answer in time", "raise --timeout")
    if isinstance(request, Reload):
        await tab.session.send("Page.reload")
    else:
        history = await tab.session.send("Page.getNavigationHistory")
        index = history["currentIndex"] + (1 if isinstance(request, Forward) else -1)
        # Every tab starts at about:blank, which is no page to go back to.
        first = int(history["entries"][0]["url"] == "about:blank")
        if not first <= index < len(history["entries"]):
            message = f"there is no page to go {request.command} to"
            raise Error(Code.NAVIGATION_FAILED, message, "use `seedb goto URL`")
        await tab.session.send("Page.navigateToHistoryEntry", entryId=history["entries"][index]["id"])
    await tab.until(lambda: moves or any(dialog.answer == "dismissed" for dialog in act.happened.dialogs))
    if not moves:
        raise Error(Code.NAVIGATION_FAILED, "the page asked to stay", "leave out --dialog dismiss")
    await arrive(tab)
    main = tab.part(Frames).main
    if main.unreachable:
        sent = tab.part(Requests).documents.get(main.id)
        raise failed(main.unreachable, (sent and sent.failure) or "Chrome shows an error page")
    return "reloaded" if isinstance(request, Reload) else f"went {request.command}"


async def _perform(request: N, call: Call, tab: Tab, steps: Steps[N]) -> Changes:
    report = await perform(request, call, tab, steps)
    report.navigated = not report.downloads
    return report
