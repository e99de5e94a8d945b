"""Gathers all the rows of a table, list or editor by scrolling through it, and tells why it stopped."""

import asyncio
import math
from dataclasses import dataclass, field

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import DocumentGone
from seedb_daemon.core.call import Call
from seedb_daemon.interact.virtual.scroller import REQUEST_SECONDS, ListScroller, ListTraits, is_under_way
from seedb_daemon.interact.virtual.stitch import Stitcher
from seedb_daemon.interact.virtual.window import SAME_PX, DrawnWindow, Row, is_stale, unbroken
from seedb_daemon.tabs.frames import Frame
from seedb_daemon.tabs.world import World

# How long a list may take to draw rows that it has promised, where no request or timer shows it at work.
_REDRAW_SECONDS = 2.0
_LOADING_ROW_SECONDS = 8.0
_BLANK_ROW_SECONDS = 1.0
_FEED_PAUSE_SECONDS = 1.0
_SHORTEST_STEP_PX = 8
_FARTHEST_START_PX = 100_000


@dataclass
class ScannedRows:
    rows: list[Row] = field(default_factory=list)
    # A table's titles by column; None for a list of items.
    columns: dict[str, str] | None = None
    # The least number of rows that it declares, or 0. They may be on several pages.
    total: int = 0
    # Scrolling brought rows or columns that were not drawn at first.
    scrolled: bool = False
    # At most one of these three is set. Why rows or columns are missing:
    fault: str = ""
    # Which default limit it stopped at:
    cut: str = ""
    # Why some may be missing:
    doubt: str = ""

    @property
    def shortfall(self) -> str:
        """Why it is known not to be the whole list, or "". It does not allow for further pages."""
        is_short = len(self.rows) < self.total
        return self.fault or self.cut or f"it declares {self.total:,} rows" * is_short


@dataclass(frozen=True)
class ScanLimits:
    """The default limits on scrolled rows, and on how often a feed may load more."""

    rows: int = limits.SCROLLED_ROWS
    loads: int = limits.FEED_LOADS


async def scan_rows(
    call: Call,
    frame: Frame,
    world: World,
    limit: int = 0,
    *,
    most: ScanLimits | None = None,
    lines: bool = False,
) -> ScannedRows:
    """Read what `chooseRows` chose in this frame, then put the scroll positions back.

    `limit` is the caller's own, and replaces the default limits. With `lines`, blank rows are normal.
    """
    scroller = ListScroller(frame, world)
    try:
        scan = _Scan(call, scroller, await scroller.open(), limit, most or ScanLimits(), lines)
        await scan.run()
    except BaseException:
        scroller.close()
        raise
    await scroller.close()
    return scan.result()


class _Scan:
    def __init__(
        self,
        call: Call,
        scroller: ListScroller,
        traits: ListTraits,
        limit: int,
        most: ScanLimits,
        lines: bool,
    ) -> None:
        self._call, self._scroller, self._traits = call, scroller, traits
        self._limit, self._most, self._lines = limit, most, lines
        self._found = ScannedRows()
        self._stitcher = Stitcher()
        self._pinned_above: list[Row] = []
        self._pinned_below: list[Row] = []
        # The rows of the latest window that were taken.
        self._run: list[Row] = []
        self._expects_blank_rows = lines
        self._usual_cells = 0
        # Whether it drops the rows that have scrolled away.
        self._drops_rows = False
        self._loads = 0
        self._first_load = math.inf

    async def run(self) -> None:
        window = await self._scroller.look()
        try:
            await self._walk(await self._rewind(window))
        except Error as error:
            if not self._stitcher.rows or not (
                isinstance(error, DocumentGone) or error.code == Code.STALE_REF
            ):
                raise
            self._found.fault = "the list left the page while it was read"

    def result(self) -> ScannedRows:
        found, rows = self._found, self._stitcher.rows
        is_whole = not (found.fault or found.cut or self._has_enough())
        rows = self._pinned_above + rows + self._pinned_below * is_whole
        if self._stitcher.trusts_indexes and all(row.index is not None for row in rows):
            rows = sorted({row.index: row for row in rows}.values(), key=lambda row: row.index or 0)
        # In a list that is all there, only the last row can be a placeholder.
        suspects = [] if self._lines else rows if self._traits.sparse else rows[-1:]
        loading = {id(row) for row in suspects if row.is_loading}
        found.rows = [row for row in rows if id(row) not in loading]
        found.scrolled = self._traits.sparse or self._traits.wide or self._loads > 0
        if loading and is_whole:
            found.fault = "some rows were still loading"
        if not self._scroller.reached_last_column:
            found.fault = found.fault or "its last columns could not be reached"
        seen = len({column for row in found.rows for column in row.cells})
        if found.rows and self._traits.columns > seen + 1:
            found.doubt = found.doubt or f"it declares {self._traits.columns} columns, and showed {seen}"
        return found

    async def _rewind(self, window: DrawnWindow) -> DrawnWindow:
        """Scroll to the start. A list that loads earlier rows there, as a chat does, moves away from it."""
        if not self._traits.scrolls:
            return window
        while True:
            before = window
            window = await self._scroller.scroll_to(0)
            if before.y > SAME_PX and not self._traits.sparse:
                window = await self._scroller.wait_until(lambda now: now.y > SAME_PX, window, 0)
            window = await self._await_redraw(before, window)
            if window.y <= SAME_PX:
                return window
            self._count_load()
            if self._is_endless(window) or self._loads >= self._most.loads:
                self._found.doubt = "it keeps loading earlier rows at its top"
                return window

    async def _walk(self, window: DrawnWindow) -> None:
        window = await self._first_rows(window)
        # The latest window that brought rows. After a gap, the next try starts from there.
        anchor, reach = window, 1.0
        while not self._has_enough() and not self._is_past_limit(window):
            if self._call.timeout:
                self._call.allow(self._call.timeout)
            before, count = window, len(self._stitcher.rows)
            was_at_end = self._is_at_end(before)
            step = self._step(before) * reach
            window = await (self._await_more(before) if was_at_end else self._advance(before, step))
            if self._is_blank(window) or not self._take(window):
                if self._is_blank(window) or step < _SHORTEST_STEP_PX or (was_at_end and before is anchor):
                    self._found.fault = "scrolling did not bring the next rows"
                    return
                window, reach = anchor, reach / 2
                continue
            if window.max_y > before.max_y + SAME_PX and before.max_y - window.y < 2 * window.height:
                self._count_load()
            if len(self._stitcher.rows) > count:
                anchor, reach = window, min(1.0, reach * 1.25)
            elif was_at_end and self._is_at_end(window):
                self._judge_end(window)
                return
            elif not was_at_end and window.y <= before.y + 0.5:
                # It will not move, so this is its bottom.
                window.max_y = window.y

    async def _first_rows(self, window: DrawnWindow) -> DrawnWindow:
        # A list that scrolls with the page may draw nothing until it comes into sight.
        while self._traits.sparse and not (
            window.moving_rows or window.is_at_bottom or window.y > _FARTHEST_START_PX
        ):
            window = await self._scroller.scroll_to(window.y + window.height * 0.8)
        window = await self._finished(window) if window.rows else window
        self._take(window)
        if self._traits.sparse and window.above > window.height + window.y:
            self._found.fault = "its first rows were never drawn"
        return window

    async def _advance(self, before: DrawnWindow, step: float) -> DrawnWindow:
        window = await self._scroller.scroll_to(before.y + step)
        return await self._finished(await self._await_redraw(before, window))

    def _is_blank(self, window: DrawnWindow) -> bool:
        """True if nothing was drawn in the space that the list keeps for more rows."""
        return (
            window.has_gap and window.below > window.height and not any(map(window.shows, window.moving_rows))
        )

    def _step(self, window: DrawnWindow) -> float:
        """How far to scroll so that the next window starts with the last rows of this one."""
        if not window.has_boxes or not self._run:
            return window.height * 0.7
        tops = sorted({row.top for row in self._run[-40:]})
        # It draws about this much above its view, or leaves this much to a header.
        margin = max(window.y - self._run[0].top, -window.height / 3)
        margin = margin if self._drops_rows else min(margin, 0)
        step = max(tops[-2:][0] + margin - window.y, window.height / 2)
        is_near_bottom = not self._traits.sparse and window.max_y - window.y - step < window.height
        return window.max_y - window.y if is_near_bottom else step

    def _is_at_end(self, window: DrawnWindow) -> bool:
        if window.is_at_bottom or not (rows := window.moving_rows):
            return True
        ends_in_sight = window.has_boxes and rows[-1].bottom < window.y + window.height * 0.6
        is_near_bottom = window.max_y - window.y < window.height
        return ends_in_sight and not is_near_bottom and window.below < window.height / 2

    async def _await_redraw(self, before: DrawnWindow, window: DrawnWindow) -> DrawnWindow:
        """Some grids keep their rows in place, as on a canvas, and rewrite them after a pause."""
        moved = abs(window.y - before.y)
        if not self._traits.sparse or moved < SAME_PX:
            return window
        seconds = _REDRAW_SECONDS if moved > window.height / 4 else 0.5
        return await self._scroller.wait_until(lambda now: not is_stale(before, now), window, seconds)

    async def _await_more(self, window: DrawnWindow) -> DrawnWindow:
        """At the end, wait for whatever the latest scroll has set going."""
        count = len(window.rows or [])

        def has_grown(now: DrawnWindow) -> bool:
            rows = now.rows or []
            return now.max_y > window.max_y + SAME_PX or sum(not row.is_loading for row in rows) > count

        later = await self._scroller.wait_until(has_grown, window, _FEED_PAUSE_SECONDS * bool(self._loads))
        return window if later is window else await self._finished(later)

    async def _finished(self, window: DrawnWindow) -> DrawnWindow:
        """The window once its rows are drawn and filled, with all its columns."""
        wait = self._scroller.wait_until
        if self._traits.sparse:
            window = await wait(lambda now: not now.has_gap, window, _REDRAW_SECONDS)
        if not self._lines:
            window = await wait(lambda now: not self._loading_rows(now), window, _LOADING_ROW_SECONDS)
        if self._traits.sparse and not self._expects_blank_rows:
            window = await wait(lambda now: not self._shows_blank_rows(now), window, _BLANK_ROW_SECONDS)
            self._expects_blank_rows = self._shows_blank_rows(window)
        return await self._scroller.with_all_columns(window)

    def _loading_rows(self, window: DrawnWindow) -> bool:
        rows = window.moving_rows if self._traits.sparse else window.moving_rows[-1:]
        return any(row.is_loading and window.shows(row) for row in rows)

    def _shows_blank_rows(self, window: DrawnWindow) -> bool:
        return any(self._looks_blank(row) for row in window.moving_rows if window.shows(row))

    def _looks_blank(self, row: Row) -> bool:
        """True if it has far less in it than the first rows had, as a placeholder does."""
        return not row.filled or (row.filled == 1 and self._usual_cells > 1 and not row.divider)

    def _take(self, window: DrawnWindow) -> bool:
        """Add the window's rows. False if some may lie between the previous window and this one."""
        rows = run = window.moving_rows
        if self._traits.sparse:
            lacking = (
                row
                for row in rows
                if row.is_loading or self._looks_blank(row) or self._lacks_cells(row, window)
            )
            run = unbroken(window, set() if self._lines else set(map(id, lacking)))
        if (run or self._run) and not self._stitcher.add(run):
            return False
        if not self._run:
            self._usual_cells = min((row.filled for row in run if not row.divider), default=0)
            middle = window.y + window.height / 2
            self._pinned_above = [row for row in window.rows or [] if row.pinned and row.top < middle]
        self._pinned_below = [
            row
            for row in window.rows or []
            if row.pinned and all(row.cells != above.cells for above in self._pinned_above)
        ]
        self._drops_rows = self._drops_rows or len(self._stitcher.rows) > len(rows)
        self._run = run
        found = self._found
        if window.columns is not None:
            known = found.columns or {}
            found.columns = (
                window.columns | known | {key: title for key, title in window.columns.items() if title}
            )
        # A grid's count may or may not include its header.
        found.total = max(0, window.total - (0 if window.columns is None else max(1, window.headings)))
        return True

    def _lacks_cells(self, row: Row, window: DrawnWindow) -> bool:
        return self._traits.wide and not row.divider and len(row.cells) < len(window.columns or {})

    def _judge_end(self, window: DrawnWindow) -> None:
        found, requests = self._found, self._scroller.requests
        failed = [sent for sent in requests if sent.fault]
        unanswered = list(filter(is_under_way, requests))
        if window.below > max(window.height, 200):
            found.fault = "scrolling did not bring the next rows"
        elif failed or unanswered:
            sent = (failed or unanswered)[0]
            outcome = f"failed ({sent.fault})" if failed else f"had no answer in {REQUEST_SECONDS:g} s"
            cause = f"the request made at its end, {sent.method} {sent.url[:200]}, {outcome}"
            # Until a list has loaded rows once, the request may be for something else.
            found.fault, found.doubt = (cause, "") if self._loads else (found.fault, cause)

    def _has_enough(self) -> bool:
        rows = self._stitcher.rows
        if not self._limit or len(rows) + len(self._pinned_above) < self._limit:
            return False
        return sum(not (row.divider or row.is_loading) for row in self._pinned_above + rows) > self._limit

    def _count_load(self) -> None:
        self._loads += 1
        self._first_load = min(self._first_load, asyncio.get_running_loop().time())

    def _is_endless(self, window: DrawnWindow) -> bool:
        seconds = asyncio.get_running_loop().time() - self._first_load
        is_long = self._loads >= self._most.loads or seconds > limits.FEED_SECONDS
        return is_long and not self._limit and window.total <= len(self._stitcher.rows)

    def _is_past_limit(self, window: DrawnWindow) -> bool:
        if self._is_endless(window) and not self._found.doubt:
            self._found.cut = "the list keeps loading more"
        elif self._drops_rows and not self._limit and len(self._stitcher.rows) > self._most.rows:
            del self._stitcher.rows[self._most.rows :]
            self._found.cut = f"scrolling stops at {self._most.rows:,} rows"
        return bool(self._found.cut)
