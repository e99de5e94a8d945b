"""Waits for a page to settle, by its events and with a time limit."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import Iterable

from seedb_daemon.browsers.cdp import DocumentGone
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.requests import PATIENCE_SECONDS, PendingRequest, Requests
from seedb_daemon.tabs.tab import Tab

# A page that never stops changing is taken as it is after this long.
_RESTLESS_SECONDS = 0.5
_PARSING_SECONDS = 10


async def arrive(tab: Tab, *, enter: bool = False) -> None:
    """Wait until the document that is on its way, if any, has come and been parsed.

    With `enter`, seedb's scripts are put into it meanwhile.
    """
    frames = tab.part(Frames)
    while True:
        await tab.until(lambda: tab.crashed or (frames.by_id and not frames.main.navigating))
        tab.check()
        if enter:
            frames.main.enter_early()
        # A script or stylesheet that hangs keeps the parser waiting for ever, with the page in plain sight.
        left = (frames.main.parsing_since or 0) + _PARSING_SECONDS - time.monotonic()
        await tab.until(lambda: tab.crashed or not frames.main.parsing_since or frames.main.navigating, left)
        tab.check()
        if not frames.main.navigating:
            return


def broken_off(tab: Tab) -> str | None:
    """The network's error, if it cut the page short."""
    main = tab.part(Frames).main
    sent = tab.part(Requests).documents.get(main.id)
    return sent.failure if sent and sent.loader == main.loader and not main.unreachable else None


def is_partial(tab: Tab) -> bool:
    return bool(tab.part(Frames).main.parsing_since or broken_off(tab))


async def settle(tab: Tab, also: Iterable[Frame] = (), seen: Counter[str] | None = None) -> None:
    """Wait for a navigation under way, then up to 2 s for requests and for the DOM to stop changing.

    The top frame's DOM is watched, and that of the frames in `also`.
    """
    loop = asyncio.get_running_loop()
    frames, requests = tab.part(Frames), tab.part(Requests)
    counts = Counter[str]() if seen is None else seen

    def count(sent: PendingRequest) -> None:
        counts[sent.shape] += 1

    with tab.listening("request", count):
        loader, deadline = None, 0.0
        while True:
            await arrive(tab, enter=True)
            if frames.main.loader != loader:
                loader, deadline = frames.main.loader, loop.time() + PATIENCE_SECONDS
            await requests.finish(deadline, counts)
            watched = {
                frames.main,
                *(frame for frame in also if frame.id in frames.by_id and not frame.held_back),
            }
            limit = max(0.0, min(_RESTLESS_SECONDS, deadline - loop.time()))
            await asyncio.gather(*(_come_to_rest(frame, limit) for frame in watched))
            moved_on = frames.main.navigating or frames.main.loader != loader
            if not moved_on and not await requests.finish(deadline, counts):
                return


async def _come_to_rest(frame: Frame, seconds: float) -> None:
    with contextlib.suppress(DocumentGone):
        await frame.call("waitForStableDom", seconds * 1000)
