"""Has a launched Chrome store its cookies after a command, so that a login survives its being killed.

Left alone, it writes them every half minute.
"""

import asyncio
import contextlib
from typing import Any

from seedb.protocol.actions import Action
from seedb.protocol.cookies import CookiesClear, CookiesImport, CookiesSet
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.core.call import Call, Proceed
from seedb_daemon.tabs.tab import Part, Tab

_PATIENCE_SECONDS = 2


class NewCookies(Part):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.came = False
        tab.on("Network.responseReceivedExtraInfo", self._answered)
        tab.on("closing", lambda: self.came and _flush(tab))

    def _answered(self, event: Json, session: Session) -> None:
        self.came = self.came or any(name.lower() == "set-cookie" for name in event["headers"])


async def flush_cookies(call: Call, proceed: Proceed) -> Any:
    result = await proceed()
    request, tab = call.request, call.progress.tab
    if tab and tab.part(NewCookies).came:
        tab.part(NewCookies).came = False
        # Only a server's cookies are worth the wait; most commands set none.
        if flushed := _flush(tab):
            with call.off_the_clock():
                await asyncio.wait([flushed], timeout=_PATIENCE_SECONDS)
    elif isinstance(request, CookiesSet | CookiesImport | CookiesClear):
        await _flush_with_any_tab(call)
    elif request.writes or request.acts or isinstance(request, Action):
        for one in [tab] if tab else {one.browser: one for one in _attached(call)}.values():
            _flush(one)
    return result


async def _flush_with_any_tab(call: Call) -> None:
    """Flush a browser's cookies through any of its tabs, since the command needs a tab's session."""
    if (browser := await call.browser()).kind != "launched":
        return
    async with contextlib.AsyncExitStack() as stack:
        tab = next((one for one in _attached(call) if one.browser is browser), None)
        tab = tab or await call.use(await stack.enter_async_context(call.daemon.tabs.temporary(browser)))
        if flushed := _flush(tab):
            await asyncio.wait([flushed], timeout=_PATIENCE_SECONDS)


def _attached(call: Call) -> list[Tab]:
    return [tab for tab in call.daemon.tabs.all.values() if tab.sessions]


def _flush(tab: Tab) -> asyncio.Future[Json] | None:
    """Make Chrome write its cookies. CDP has no such command, but deleting a missing cookie does it."""
    if tab.browser.kind != "launched" or not tab.sessions:
        return None
    return tab.session.send(
        "Storage.clearDataForOrigin", origin="https://seedb.invalid", storageTypes="cookies"
    )
