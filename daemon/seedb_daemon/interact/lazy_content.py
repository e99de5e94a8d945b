"""Scrolling a page for `read` and `shot --full`, so that what loads on scrolling is there."""

import asyncio
import contextlib

from seedb_daemon.browsers.cdp import DocumentGone
from seedb_daemon.core.call import Call
from seedb_daemon.tabs.frames import Frame
from seedb_daemon.tabs.settle import settle
from seedb_daemon.util.tasks import spawn


async def load_by_scrolling(frame: Frame, call: Call, scrolls: int, *, for_picture: bool = False) -> bool:
    """Scroll to the end until no more comes, then back. True if a limit stopped it first."""
    if not scrolls or not await frame.call("beginLazyScroll", for_picture):
        return False
    loop = asyncio.get_running_loop()
    deadline = loop.time() + call.remaining * 0.6
    try:
        for done in range(1, scrolls + 1):
            await frame.call("scrollPanesToEnd")
            await settle(frame.tab)
            if not await frame.call("waitForGrowth", (deadline - loop.time()) * 1000):
                return False
            if done < scrolls and loop.time() > deadline:
                call.note(
                    f"stopped scrolling after {done} loads, for lack of time; for more: raise --timeout"
                )
                return True
        call.note(
            f"the page still grew after {scrolls} scrolls to its end; for more: --scrolls {scrolls * 3}"
        )
        return True
    finally:
        # As a task, so that the position is put back even if the command was cancelled.
        await asyncio.shield(spawn(_scroll_back(frame)))


async def _scroll_back(frame: Frame) -> None:
    with contextlib.suppress(DocumentGone):
        await frame.call("endLazyScroll")
