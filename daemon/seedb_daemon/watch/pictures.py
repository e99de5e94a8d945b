"""What the dashboard shows: the agents' tabs, their live pictures, and the page of an approval."""

import asyncio
import contextlib
import time
from collections.abc import AsyncGenerator, AsyncIterator

from seedb.common import limits
from seedb.common.quoting import cut
from seedb.protocol.live import ApprovalPicture, LivePictures, LiveTab, LiveTabs, Picture
from seedb_daemon.core.call import Call, handles
from seedb_daemon.guard import pages
from seedb_daemon.guard.approvals import Approvals
from seedb_daemon.guard.gate import Gate
from seedb_daemon.guard.pauses import Pauses
from seedb_daemon.guard.pictures import objection_to_picture
from seedb_daemon.interact.actions.geometry import box_of
from seedb_daemon.tabs.screencast import Screencast, ScreenFrame, Viewer
from seedb_daemon.tabs.tab import USER, Tab
from seedb_daemon.util.tasks import spawn

# No event tells that policy.toml has changed.
_RECHECK_SECONDS = 1
# Chrome shows the last page for up to half a second after it has left it.
_AFTERIMAGE_SECONDS = 1
_LISTING_SECONDS = 0.5
_APPROVAL_PIXELS = 1600
_DENIED = "The policy hides this page, or a frame in it."


@handles(LiveTabs)
async def live_tabs(request: LiveTabs, call: Call) -> AsyncIterator[LiveTab]:
    tabs, pauses = call.daemon.tabs, call.daemon.service(Pauses)
    # Chrome sends no event for a new title. A browser that is slow or gone keeps its old ones.
    listings = [spawn(tabs.refresh(browser)) for browser in call.daemon.browsers.connected.values()]
    if listings:
        await asyncio.wait(listings, timeout=_LISTING_SECONDS)
    for tab in list(tabs.all.values()):
        agents, wants_login = tabs.agents_of(tab), tab in pauses.logins
        is_in_use = agents or tab.owner != USER or tab.users or wants_login or tab.is_taken_over
        if is_in_use and call.caller.only_browser in (None, tab.browser.name):
            yield LiveTab(
                tab=tab.id,
                url=cut(tab.target.url, limits.ADDRESS_CHARACTERS),
                title=cut(tab.title, limits.TITLE_CHARACTERS),
                browser=tab.browser.name,
                owner=tab.owner,
                agents=agents,
                opener=tab.opener.id if tab.opener else None,
                paused=any(map(pauses.holds, agents)),
                taken_over=tab.is_taken_over,
                wants_login=wants_login,
            )


@handles(LivePictures)
async def live_pictures(request: LivePictures, call: Call) -> AsyncIterator[Picture]:
    tab = call.daemon.tabs.get(request.id)
    async with contextlib.aclosing(_pictures(tab, call, request.size, request.per_second)) as pictures:
        async for picture in pictures:
            yield picture


@handles(ApprovalPicture)
async def approval_picture(request: ApprovalPicture, call: Call) -> Picture:
    pending = call.daemon.service(Approvals).get(request.id)
    if not pending.tab or pending.tab.fault:
        return _withheld("Its tab is closed." if pending.tab else "This is not about an open page.")
    async with contextlib.aclosing(_pictures(pending.tab, call, _APPROVAL_PIXELS, 30)) as pictures:
        picture = await anext(pictures)
    if picture.jpeg:
        picture.boxes = [box for box in await asyncio.gather(*map(box_of, pending.targets)) if box]
    return picture


async def _pictures(tab: Tab, call: Call, size: int, per_second: float) -> AsyncGenerator[Picture, None]:
    """The tab's pictures, with one that is withheld for each time that the caller may not see it."""
    newest: list[ScreenFrame] = []

    def may_see() -> bool:
        return Gate.of(call).may_show(pages.address_of(tab), pages.sites_within(tab))

    def keep(frame: ScreenFrame) -> None:
        # Judged as it is drawn, since the page may have left by the time that it is sent.
        newest[:] = [frame] if may_see() else []
        tab.wake()

    async def objection() -> str | None:
        tab.check()
        if may_see():
            await tab.attach(tab.settings)
        if not may_see():
            return _DENIED
        why = None if call.is_by_user() else await objection_to_picture(tab, call)
        return why and f"Hidden: {why}."

    why = await objection()
    while True:
        if why:
            yield _withheld(why)
            while await objection():
                await asyncio.sleep(_RECHECK_SECONDS)
            await asyncio.sleep(_AFTERIMAGE_SECONDS)
            if why := await objection():
                continue
        newest.clear()
        with tab.part(Screencast).viewing(Viewer(keep, size, per_second)):
            while not why:
                await tab.until(lambda: newest or tab.crashed, _RECHECK_SECONDS)
                frame, due = newest.pop() if newest else None, time.monotonic() + 1 / per_second
                why = await objection() if frame or tab.crashed or not may_see() else None
                if frame and not why:
                    yield Picture(jpeg=frame.jpeg, width=frame.width, height=frame.height)
                    await asyncio.sleep(due - time.monotonic())


def _withheld(why: str) -> Picture:
    return Picture(jpeg=b"", width=0, height=0, withheld=why)
