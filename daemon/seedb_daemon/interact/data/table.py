"""`table`: rows as records, through a list's pages."""

import itertools
from collections.abc import AsyncIterator
from typing import Any

from seedb.common.errors import Code, Error
from seedb.protocol.actions import Click
from seedb.protocol.base import Note, Progress
from seedb.protocol.data import Table
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.locate import locate, retry
from seedb_daemon.tabs.model import locators
from seedb_daemon.tabs.model.element import Element, TransientError, matches, resolve
from seedb_daemon.tabs.model.view import look
from seedb_daemon.tabs.requests import PendingRequest
from seedb_daemon.tabs.settle import settle
from seedb_daemon.tabs.tab import Tab

Record = dict[str, Any]


@handles(Table)
async def table(request: Table, call: Call) -> AsyncIterator[Record | Note | Progress]:
    tab = await call.tab()
    await settle(tab)
    target = await _lasting(request.target, call) if request.target and request.next else request.target
    pager = request.next and await _pager(request.next, call)
    found = await retry(call, tab, lambda: _read(tab, target))
    seen, before, count = set[int](), list[Record](), 0
    for page in itertools.count(1):
        rows = found["records"]
        seen.add(hash(str(rows)))
        # A "load more" button keeps the rows that were there.
        for record in rows[len(before) :] if rows[: len(before)] == before else rows:
            yield record
            if (count := count + 1) == request.limit:
                return
        if not pager:
            if found["declared"] > len(rows):
                yield Note(
                    f"only {len(rows)} of about {found['declared']} rows are drawn; scroll or use --next"
                )
            return
        yield Progress(count, text=f"page {page}")
        before = rows
        if not (turned := await _turn(tab, pager, target, rows, call)):
            if page == 1:
                control = "a control for the next" if request.next == "auto" else request.next
                yield Note(f"there is one page: {control} is missing, is disabled or changes nothing")
            return
        found = turned
        if hash(str(found["records"])) in seen:
            return


async def _read(tab: Tab, target: str | None) -> Json:
    view = await look(tab)
    if target:
        found = [await (await resolve(tab, view, target)).call("readRows")]
    else:
        found = [await world.call("readRows", None) for world in view.worlds.values()]
    if not any(found):
        message = f"found no table or repeated list {f'at {target}' if target else 'on the page'}"
        raise Error(Code.NO_ELEMENT, message, "name it with CSS, or use `seedb read`")
    best: Json = max(filter(None, found), key=lambda one: one["weight"])
    best["records"] = [dict(cells) for cells in best.pop("rows")]
    return best


async def _lasting(target: str, call: Call) -> str:
    """A ref would not outlive its page."""
    if not isinstance(locators.parse(target), int):
        return target
    return str(await (await locate(call, target)).call("stableListLocator"))


async def _pager(target: str, call: Call) -> str:
    if target == "auto" or not isinstance(locators.parse(target), int):
        return target
    element = await locate(call, target)
    numbered = element.sketch.rstrip('"').rpartition('"')[2].isdecimal()
    return "auto" if numbered else str(await element.call("stableLocator"))


async def _next_control(tab: Tab, pager: str) -> Element | None:
    view = await look(tab)
    if pager == "auto":
        asked = [(frame, world, await world.call("nextPageControl")) for frame, world in view.worlds.items()]
        found = [Element(frame, world, **facts) for frame, world, facts in asked if facts]
    else:
        _, found = await matches(tab, view, pager)
        # The same pager above and below a list is one choice.
        if len({element.sketch for element in found}) > 1:
            await resolve(tab, view, pager)
    return found[0] if found and found[0].shown and not await found[0].call("isPagerDisabled") else None


async def _turn(tab: Tab, pager: str, target: str | None, rows: list[Record], call: Call) -> Json | None:
    """The next page's rows, or None at the end."""
    control = await _next_control(tab, pager)
    if not control:
        return None
    asked: list[PendingRequest] = []
    with tab.listening("request", asked.append):
        report = await call.run(Click(target=control.ref), call.caller.having(tab=tab.id))
    if report.pending_requests:
        # Until then the rows may be placeholders.
        await tab.until(lambda: all(sent.started < 0 or sent.streams for sent in asked), call.remaining / 2)
        await settle(tab)
    unchanged = TransientError(
        Code.TIMEOUT, "the next page did not come", "the records so far are whole; raise --timeout"
    )

    async def changed() -> Json:
        found = await _read(tab, target)
        if found["records"] == rows or not found["records"]:
            raise unchanged
        return found

    try:
        return await retry(call, tab, changed, call.timeout if report.pending_requests else None)
    except Error as error:
        if not (error is unchanged or error.code == Code.NO_ELEMENT):
            raise
        if report.failed_requests:
            message = f"the next page did not load: {report.failed_requests[0]}"
            raise Error(
                Code.NETWORK, message, "the records so far are whole; try again for the rest"
            ) from None
        if error is not unchanged:
            message = f"the next page, {report.url}, has no such list"
            raise Error(error.code, message, "the records so far are whole; see it: seedb snapshot") from None
        if report.pending_requests:
            raise
        return None
