"""Scrolls the list that a frame has chosen, and waits until it has drawn what belongs there."""

import asyncio
import collections
import contextlib
from collections.abc import Awaitable, Callable

from msgspec import Struct, structs

from seedb.common import limits
from seedb.protocol import rpc
from seedb_daemon.interact.actions.timers import Timers
from seedb_daemon.interact.virtual.window import SAME_PX, DrawnWindow, side_by_side, skips_columns
from seedb_daemon.tabs.frames import Frame
from seedb_daemon.tabs.requests import PendingRequest
from seedb_daemon.tabs.world import World

TABLE_LIMITS = {
    "cells": limits.TABLE_CELLS,
    "spans": limits.TABLE_SPANNED_CELLS,
    "characters": limits.READ_BYTES,
}
# How long the requests that one scroll causes may take.
REQUEST_SECONDS = 15.0
# A timer that is due within this long may be about to bring rows.
_TIMER_MS = 2500
_LOOK_AGAIN_MS = 100
_STEP_REQUEST_SECONDS = 2.0
_WATCH_SECONDS = 40
_RECENT_SCROLLS = 3
_LATE_COLUMNS_SECONDS = 0.7
_LATE_CELLS_MS = 300
_SWEEPS_AGAIN = 2
_SHORTEST_STEP_PX = 20


class ListTraits(Struct):
    # It draws only some of its rows.
    sparse: bool
    # It draws only some of its columns.
    wide: bool
    scrolls: bool
    # The number of columns that it declares, or 0.
    columns: int


class ListScroller:
    def __init__(self, frame: Frame, world: World) -> None:
        self._frame, self._world = frame, world
        self._latest: DrawnWindow | None = None
        # The sideways positions that together show every column, in the order of the next visit.
        self._stops: list[float] = []
        self.reached_last_column = True
        self._usual_cells = 0
        self._watching = contextlib.ExitStack()
        self._timers: Timers | None = None
        self._watched_since = 0.0
        # Those of each recent scroll. A feed asks for more a little before its end.
        self._requests = collections.deque[list[PendingRequest]](maxlen=_RECENT_SCROLLS)

    async def open(self) -> ListTraits:
        return ListTraits(**await self._world.call("openScan", TABLE_LIMITS))

    def close(self) -> Awaitable[object]:
        """Put the scroll positions back. It happens even if the result is not awaited."""
        self._watching.close()
        return asyncio.gather(self._world.send("closeScan"), return_exceptions=True)

    async def look(self, x: float | None = None, y: float | None = None, wait_ms: float = 0) -> DrawnWindow:
        window = rpc.decode((await self._world.call("scanAt", x, y, wait_ms)).encode(), DrawnWindow)
        if window.rows is None and (last := self._latest):
            window = structs.replace(
                window, rows=last.rows, columns=last.columns, numbered=last.numbered, headings=last.headings
            )
        self._latest = window
        return window

    async def scroll_to(self, y: float) -> DrawnWindow:
        self._watch()
        self._requests.append([])
        window = await self.look(y=y)
        # Rows that are being fetched may look like any others.
        waited = await self._finish(self._requests[-1], _STEP_REQUEST_SECONDS)
        return await self.look(wait_ms=1) if waited else window

    def _watch(self) -> None:
        """Listen for requests and timers. The page gives up its watch of timers after a minute."""
        now = asyncio.get_running_loop().time()
        if not self._timers or now > self._watched_since + _WATCH_SECONDS:
            self._watching.close()
            self._watched_since = now
            self._watching.enter_context(self._frame.tab.listening("request", self._note_request))
            self._timers = self._watching.enter_context(Timers(self._frame))

    async def wait_until(
        self, is_ready: Callable[[DrawnWindow], bool], window: DrawnWindow, seconds: float
    ) -> DrawnWindow:
        """Wait for `seconds`, and beyond that for the requests and timers that recent scrolls caused."""
        loop = asyncio.get_running_loop()
        started = loop.time()
        deadline, last_chance = started + seconds, started + REQUEST_SECONDS
        if not is_ready(window) and self._timers and (due := await self._timers.outstanding(_TIMER_MS)):
            deadline = max(deadline, loop.time() + (due + 3 * _LOOK_AGAIN_MS) / 1000)
        while not is_ready(window) and loop.time() < last_chance:
            waited = await self._finish(self.requests, last_chance - loop.time())
            is_early = loop.time() < started + _TIMER_MS / 1000
            waited = waited or bool(is_early and self._timers and await self._timers.elapse())
            if not waited and loop.time() >= deadline:
                break
            window = await self.look(wait_ms=1 if waited else _LOOK_AGAIN_MS)
        return window

    async def with_all_columns(self, window: DrawnWindow) -> DrawnWindow:
        """The window with the cells that are drawn only when scrolled sideways."""
        if not window.max_x:
            return window
        if not self._stops:
            whole = side_by_side(await self._find_stops(window))
        else:
            whole = await self._sweep(window)
        # A busy grid draws its cells over many frames. One whose rows just differ lowers the count.
        for _ in range(_SWEEPS_AGAIN):
            if whole.fewest_cells >= self._usual_cells:
                break
            later = await self._sweep(await self.look(wait_ms=_LATE_CELLS_MS), _LATE_CELLS_MS)
            whole = side_by_side([whole, later])
        self._usual_cells = whole.fewest_cells
        return whole

    async def _sweep(self, window: DrawnWindow, wait_ms: float = 0) -> DrawnWindow:
        self._stops.reverse()
        windows = [window]
        for x in self._stops[1:]:
            moved = await self._look_sideways(windows[-1], x)
            windows.append(await self.look(wait_ms=wait_ms) if wait_ms else moved)
        return side_by_side(windows)

    async def _find_stops(self, window: DrawnWindow) -> list[DrawnWindow]:
        windows = [window if window.x < SAME_PX else await self._look_sideways(window, 0)]
        step = window.width * 0.9
        while (last := windows[-1]).x < last.max_x - SAME_PX and len(windows) < limits.SCROLLED_COLUMN_STEPS:
            following = await self._look_sideways(last, last.x + step)
            if following.x <= last.x:
                break
            if skips_columns(last, following) and step > _SHORTEST_STEP_PX:
                step /= 2
            else:
                windows.append(following)
        self._stops = [one.x for one in windows]
        self.reached_last_column = windows[-1].x >= windows[-1].max_x - SAME_PX
        return windows

    async def _look_sideways(self, before: DrawnWindow, x: float) -> DrawnWindow:
        def has_changed(window: DrawnWindow) -> bool:
            return [row.cells for row in window.moving_rows] != [row.cells for row in before.moving_rows]

        window = await self.look(x=x)
        if abs(window.x - before.x) < before.width / 2:
            return window if window.has_boxes else await self.wait_until(has_changed, window, 0.3)
        return await self.wait_until(has_changed, window, _LATE_COLUMNS_SECONDS)

    def _note_request(self, sent: PendingRequest) -> None:
        if sent.kind in ("XHR", "Fetch"):
            self._requests[-1].append(sent)

    @property
    def requests(self) -> list[PendingRequest]:
        """Those that the page has made since its last few scrolls."""
        return [sent for step in self._requests for sent in step]

    async def _finish(self, requests: list[PendingRequest], seconds: float) -> bool:
        """Wait for them to end. True if any was under way."""
        if not any(map(is_under_way, requests)):
            return False
        await self._frame.tab.until(lambda: not any(map(is_under_way, requests)), seconds)
        return True


def is_under_way(sent: PendingRequest) -> bool:
    return sent.started >= 0 and not sent.streams
