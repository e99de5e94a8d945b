"""Background tabs that seedb lends to site functions and keeps warm."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any, Literal

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.actions import Goto
from seedb.protocol.fetch import TabLease, TabLend
from seedb.web import har
from seedb.web.urls import origin_of
from seedb_daemon.browsers.browser import Browser
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.core.call import Call, Proceed, handles
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.interact.navigation import navigate
from seedb_daemon.sites.offline import answer_from
from seedb_daemon.sites.responses import Responses
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.tab import SEEDB, Tab
from seedb_daemon.util.tasks import spawn

# How a tab is used: by one call alone, shared by calls that only fetch, or as a blank document.
Use = Literal["alone", "shared", "blank"]
_IDLE_SECONDS = 300
_LASTING = ("net route add", "inject add", "cdp", "key down", "mouse down", "emulate", "video start")


class _Lease:
    def __init__(self, key: tuple[Browser, str, bool]) -> None:
        self.key = key
        self.tab: Tab | None = None
        self.users = 0
        self.alone = False
        # True if a borrower changed something that outlasts the page, such as a route.
        self.altered = False
        self.preparing = asyncio.Lock()
        self.idle: asyncio.TimerHandle | None = None
        # The address last loaded for a borrower, where that led, and when.
        self.asked = self.landed = ""
        self.loaded = 0.0


class TabPool(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self._loans: list[_Lease] = []

    @contextlib.asynccontextmanager
    async def borrow(self, call: Call, url: str, use: Use, load: str = "warm") -> AsyncIterator[Tab]:
        browser = await call.browser()
        loan = self._choose((browser, origin_of(url), use == "blank"), use)
        loan.users, loan.alone = loan.users + 1, use == "alone"
        if loan.idle:
            loan.idle.cancel()
        try:
            async with loan.preparing:
                tab = await self._open(call, loan)
                if load == "fresh" or (load == "warm" and not _is_warm(loan, tab, url, use)):
                    await _load(call, loan, tab, url, use)
            yield tab
        except asyncio.CancelledError:
            # Close a shared tab when its only user is cancelled, since its page may be what hung.
            if use == "shared" and loan.users == 1:
                self._drop(loan)
            raise
        finally:
            loan.users, loan.alone = loan.users - 1, False
            if use == "alone":
                for popup in [
                    one for one in self.daemon.tabs.all.values() if loan.tab and one.opener is loan.tab
                ]:
                    spawn(self.daemon.tabs.close(popup))
            if loan.altered:
                self._drop(loan)
            elif not loan.users:
                loan.idle = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._drop, loan)

    def mark_altered(self, tab: str | None) -> None:
        for loan in self._loans:
            loan.altered |= bool(loan.tab and loan.tab.id == tab)

    def _choose(self, key: tuple[Browser, str, bool], use: Use) -> _Lease:
        free = (
            one for one in self._loans if one.key == key and not (one.users if use == "alone" else one.alone)
        )
        if loan := next(free, None):
            return loan
        if len(self._loans) >= limits.LENT_TABS:
            if not (unused := next((one for one in self._loans if not one.users), None)):
                message = f"site functions are using {limits.LENT_TABS} tabs, which is the limit"
                raise Error(Code.TOO_LARGE, message, "lower --concurrency")
            self._drop(unused)
        self._loans.append(_Lease(key))
        return self._loans[-1]

    async def _open(self, call: Call, loan: _Lease) -> Tab:
        if loan.tab and (loan.tab.fault or loan.tab.crashed or not await _responds(call, loan)):
            spawn(self.daemon.tabs.close(loan.tab))
            loan.tab = None
        if not loan.tab:
            loan.tab, loan.asked, loan.landed = await self.daemon.tabs.open(loan.key[0], SEEDB), "", ""
            await call.use(loan.tab)
            await _ignore_csp(loan.tab)
        return await call.use(loan.tab)

    def _drop(self, loan: _Lease) -> None:
        if loan in self._loans:
            self._loans.remove(loan)
            if loan.tab:
                spawn(self.daemon.tabs.close(loan.tab))


async def _ignore_csp(tab: Tab) -> None:
    """Turn off the page's content security policy, which would block `fetch` to the site's other hosts."""
    await tab.session.send("Page.setBypassCSP", enabled=True)


async def _responds(call: Call, loan: _Lease) -> bool:
    """True if the page still answers. The last borrower may have left it in an endless loop."""
    if loan.users > 1 or not loan.tab:
        return True
    try:
        await call.use(loan.tab)
        await asyncio.wait_for(loan.tab.session.send("Runtime.evaluate", expression="0"), 3)
    except (TimeoutError, Error):
        return False
    return True


def _is_warm(loan: _Lease, tab: Tab, url: str, use: Use) -> bool:
    if not loan.landed:
        return False
    showing = tab.part(Frames).main.url
    if use == "alone":
        return (url, showing) == (loan.asked, loan.landed) and time.monotonic() - loan.loaded < _IDLE_SECONDS
    return origin_of(showing) in (origin_of(url), origin_of(loan.landed))


async def _load(call: Call, loan: _Lease, tab: Tab, url: str, use: Use) -> None:
    loan.landed = ""
    if use == "blank":
        await _load_blank(call, tab, origin_of(url))
    else:
        await call.run(Goto(url=url), call.caller.having(tab=tab.id))
    loan.asked, loan.landed, loan.loaded = url, tab.part(Frames).main.url, time.monotonic()


async def _load_blank(call: Call, tab: Tab, origin: str) -> None:
    """Show the answer to robots.txt as plain text, whatever it is, so that nothing runs or redirects.

    A document made up without asking the server would count as public, and could not reach a local one.
    """

    def as_text(event: Json, session: Session) -> None:
        if "responseErrorReason" in event:
            session.send("Fetch.continueRequest", requestId=event["requestId"])
            return
        headers = [{"name": "content-type", "value": "text/plain"}]
        session.send(
            "Fetch.continueResponse",
            requestId=event["requestId"],
            responseCode=200,
            responsePhrase="OK",
            responseHeaders=headers,
        )

    session = tab.session
    with tab.listening("Fetch.requestPaused", as_text):
        try:
            await session.send(
                "Fetch.enable", patterns=[{"resourceType": "Document", "requestStage": "Response"}]
            )
            await navigate(tab, f"{origin}/robots.txt", call)
        except Error as error:
            if error.code is not Code.NAVIGATION_FAILED:
                raise
            raise Error(Code.NETWORK, error.message.replace("/robots.txt", ""), error.hint) from None
        finally:
            session.send("Fetch.disable")


async def mark_altered_tab(call: Call, proceed: Proceed) -> Any:
    if call.request.command in _LASTING:
        call.daemon.service(TabPool).mark_altered(call.caller.settings.tab)
    return await proceed()


@handles(TabLend)
async def lend(request: TabLend, call: Call) -> AsyncIterator[TabLease]:
    async with contextlib.AsyncExitStack() as stack:
        if request.har or not request.keep:
            tab = await call.use(
                await stack.enter_async_context(call.daemon.tabs.temporary(await call.browser()))
            )
            await _ignore_csp(tab)
            if request.har:
                await answer_from(await asyncio.to_thread(har.load, Path(request.har)), tab)
            if request.load != "no":
                await call.run(Goto(url=request.url), call.caller.having(tab=tab.id))
        else:
            loan = call.daemon.service(TabPool).borrow(call, request.url, "alone", request.load)
            tab = await stack.enter_async_context(loan)
            if request.load == "no":
                tab.part(Responses).forget()
        yield TabLease(tab.id, request.url if request.load == "no" else tab.part(Frames).main.url)
        await asyncio.Event().wait()
