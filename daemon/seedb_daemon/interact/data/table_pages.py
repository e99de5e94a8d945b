"""The pages of a table or list: finds the list on each, and clicks on to the next."""

import asyncio
import re
from typing import Self

from seedb.common.errors import Code, Error
from seedb.protocol import rpc
from seedb.protocol.actions import Changes, Click
from seedb_daemon.browsers.cdp import DocumentGone
from seedb_daemon.core.call import Call
from seedb_daemon.core.locate import PATIENCE_SECONDS, locate
from seedb_daemon.interact.actions.timers import Timers
from seedb_daemon.interact.virtual.records import NOTHING_HERE
from seedb_daemon.interact.virtual.scan import ScannedRows, scan_rows
from seedb_daemon.interact.virtual.scroller import TABLE_LIMITS, is_under_way
from seedb_daemon.interact.virtual.window import DrawnWindow, Row
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.model import locators
from seedb_daemon.tabs.model.element import Element, matches, resolve
from seedb_daemon.tabs.model.view import View, look
from seedb_daemon.tabs.requests import PendingRequest
from seedb_daemon.tabs.settle import settle
from seedb_daemon.tabs.tab import Tab
from seedb_daemon.tabs.world import World

_SAYS_ERROR = re.compile(
    r"\b(error|went wrong|try again|failed|could not|unavailable|too many requests"
    r"|timed out|(log|sign) in to)\b",
    re.I,
)
# A timer that the click has set may bring the next page, if it is due within this long.
_TIMER_MS = 15_000
_LOOK_AGAIN_MS = 100


class NextPageError(Exception):
    """The next page did not come. With `is_inert`, the click had no effect at all."""

    def __init__(self, cause: str, *, is_inert: bool = False) -> None:
        super().__init__(cause)
        self.is_inert = is_inert


class TablePages:
    def __init__(self, call: Call, tab: Tab, target: str | None, pager: str | None) -> None:
        self._call, self._tab, self._target, self._pager = call, tab, target, pager
        # What sort of list the first page had. Another sort on a later page is not that list.
        self._kind: str | None = None
        self._view: View | None = None
        # Whether a control for the next page was seen, even a disabled one.
        self.has_control = False

    @classmethod
    async def of(cls, call: Call, tab: Tab, target: str | None, pager: str | None) -> Self:
        """Refs are replaced by locators, since they would not outlive their page."""
        if pager and target and isinstance(locators.parse(target), int):
            target = await (await locate(call, target)).call("stableListLocator")
        if pager and pager != "auto" and isinstance(locators.parse(pager), int):
            element = await locate(call, pager)
            name = element.sketch.rstrip('"').rpartition('"')[2]
            changes_by_page = name.isdecimal() or (
                re.search(r"\d", name) and await element.call("isNextControl")
            )
            pager = "auto" if changes_by_page else await element.call("stableLocator")
        return cls(call, tab, target, pager)

    async def scan(self, limit: int) -> ScannedRows:
        """All the rows of the present page."""
        async with self._tab.turn:
            frame, world = await self._choose()
            found = await scan_rows(self._call, frame, world, limit)
        if found.scrolled:
            self._view = None
        return found

    async def next_control(self) -> Element | None:
        """The control for the next page, if there is one that can be used."""
        view = self._view or await look(self._tab)
        if self._pager in (None, "auto"):
            asked = [
                (frame, world, await world.call("nextPageControl")) for frame, world in view.worlds.items()
            ]
            found = [Element(frame, world, **facts) for frame, world, facts in asked if facts]
        else:
            _, found = await matches(self._tab, view, self._pager or "")
            # The same pager above and below a list is one choice.
            if len({element.sketch for element in found}) > 1:
                await resolve(self._tab, view, self._pager or "")
        self.has_control = self.has_control or bool(found)
        return found[0] if found and found[0].shown and not await found[0].call("isPagerDisabled") else None

    async def turn(self, control: Element, limit: int) -> ScannedRows:
        """Click the control, and return the rows of the page that it brings."""
        before = await self._drawn_rows()
        asked: list[PendingRequest] = []
        with self._tab.listening("request", asked.append), Timers(control.frame) as timers:
            report = await self._click(control)
            rows = await self._await_other_rows(before, report, asked, timers)
        if rows and not _same(rows, before):
            return await self.scan(limit)
        if failed := [sent for sent in asked if sent.fault and sent.kind in ("Document", "XHR", "Fetch")]:
            raise NextPageError(f"the next page did not load: {failed[0].fault} {failed[0].url}")
        if pending := list(filter(is_under_way, asked)):
            raise NextPageError(f"the next page did not come in time: {pending[0].url}")
        return await self._page_without_new_rows(rows, report, was_requested=bool(asked), limit=limit)

    async def _page_without_new_rows(
        self, rows: list[Row] | None, report: Changes, *, was_requested: bool, limit: int
    ) -> ScannedRows:
        """An empty or repeated page is still a page. An error, or no list at all, is not."""
        said = "\n".join(report.changes) if rows else await self._tab.part(Frames).main.call("pageMessages")
        if complaint := _SAYS_ERROR.search(said):
            line = next(line for line in said.splitlines() if complaint[0] in line)
            raise NextPageError(f"the next page says {line.strip()[:120]!r}")
        if rows and not was_requested and not report.navigated:
            raise NextPageError(f"{report.did.removeprefix('clicked ')} changes nothing", is_inert=True)
        if rows is not None:
            return await self.scan(limit)
        if NOTHING_HERE.search(said) or await self.next_control():
            return ScannedRows()
        raise NextPageError(f"the next page, {report.url}, has no such list")

    async def _click(self, control: Element) -> Changes:
        try:
            return await self._call.run(Click(target=control.ref), self._call.caller.having(tab=self._tab.id))
        except Error as error:
            if error.code not in (Code.TIMEOUT, Code.NETWORK, Code.NAVIGATION_FAILED):
                raise
            raise NextPageError(f"the next page did not load: {error.message}") from error

    async def _await_other_rows(
        self, before: list[Row] | None, report: Changes, asked: list[PendingRequest], timers: Timers
    ) -> list[Row] | None:
        """The drawn rows once they differ from `before`, or once nothing is left to wait for."""
        loop = asyncio.get_running_loop()
        last_chance = loop.time() + self._call.remaining * 0.8
        if report.pending_requests:
            # Until then the rows may be placeholders.
            await self._tab.until(lambda: not any(map(is_under_way, asked)), self._call.remaining * 0.7)
            await settle(self._tab)
        patience = self._call.caller.patience
        deadline = loop.time() + (PATIENCE_SECONDS if patience is None else min(patience, _TIMER_MS / 1000))
        asked_timers = False
        while True:
            rows = await self._drawn_rows()
            if rows and not _same(rows, before):
                return rows
            main = self._tab.part(Frames).main
            if not asked_timers:
                asked_timers = True
                deadline = max(deadline, loop.time() + await timers.outstanding(_TIMER_MS) / 1000 + 0.2)
            is_busy = await main.call("isLoadingRows")
            # A new document with nothing under way will not change.
            is_final = report.navigated and not await main.call("hasScripts")
            if loop.time() > last_chance or (not is_busy and (is_final or loop.time() > deadline)):
                if is_busy:
                    raise NextPageError("the next page is still loading")
                return rows
            await main.call("waitForMutation", _LOOK_AGAIN_MS)

    async def _drawn_rows(self) -> list[Row] | None:
        """The records that are drawn now, or None if the list is not there."""
        try:
            _, world = await self._choose()
            window = rpc.decode((await world.call("drawnRows", TABLE_LIMITS)).encode(), DrawnWindow)
        except Error as error:
            if error.code != Code.NO_ELEMENT and not isinstance(error, DocumentGone):
                raise
            return None
        return [row for row in window.rows or [] if row.filled and not (row.divider or row.is_loading)]

    async def _choose(self) -> tuple[Frame, World]:
        """Have the frame with the best list choose it for the next scan."""
        view = self._view = await look(self._tab)
        if self._target:
            element = await resolve(self._tab, view, self._target)
            scopes = [(element.frame, element.world, element.id)]
        else:
            scopes = [(frame, world, 0) for frame, world in view.worlds.items()]
        choices = [
            (choice, frame, world)
            for frame, world, id in scopes
            if (choice := await world.call("chooseRows", id or None, self._kind))
        ]
        if not choices:
            where = f"at {self._target}" if self._target else "on the page"
            hint = "name it with CSS, or use `seedb read`"
            raise Error(Code.NO_ELEMENT, f"found no table or repeated list {where}", hint)
        choice, frame, world = max(choices, key=lambda one: one[0]["weight"])
        self._kind = choice["kind"]
        return frame, world


def _same(rows: list[Row], others: list[Row] | None) -> bool:
    return [(row.index, row.cells) for row in rows] == [(row.index, row.cells) for row in others or []]
