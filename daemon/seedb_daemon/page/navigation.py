"""Loading pages: `goto`, `back`, `forward` and `reload`."""

import asyncio

from seedb.protocol.acting import Changes, Goto
from seedb.protocol.errors import Code, Error
from seedb_daemon.browsers.cdp import Refused
from seedb_daemon.page.addresses import to_url
from seedb_daemon.page.frames import Frames
from seedb_daemon.page.settling import arrive, settle
from seedb_daemon.page.tab import Tab
from seedb_daemon.server.dispatch import Call, handles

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
    except Refused as fault:
        raise failed(url, fault.reason) from fault
    except asyncio.CancelledError:
        # While a navigation is pending, Chrome holds back every other command.
        session.send("Page.stopLoading")
        raise
    call.if_late = None
    return bool(problem != "net::ERR_ABORTED")


def failed(url: str, problem: str) -> Error:
    hint = next((hint for mark, hint in _HINTS.items() if mark in problem), "check the address")
    return Error(Code.NAVIGATION_FAILED, f"cannot load {url[:300]}: {problem}", hint)


@handles(Goto)
async def goto(request: Goto, call: Call) -> Changes:
    url = to_url(request.url, call.caller)
    tab = await call.tab(even_crashed=True)
    await navigate(tab, url, call)
    await settle(tab)
    await call.daemon.tabs.refresh(tab.browser)
    return Changes(tab=tab.id, did="loaded", url=tab.target.url, title=tab.target.title, navigated=True)
