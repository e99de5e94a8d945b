"""`table`: the rows of a table or list as records, scrolled through and over its pages."""

from collections.abc import AsyncIterator

from seedb.common.errors import Code, Error
from seedb.protocol.base import Note, Progress
from seedb.protocol.data import Table
from seedb.web.paging import ListEnd, ListPage, Pager
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.locate import retry
from seedb_daemon.interact.data.table_pages import NextPageError, TablePages
from seedb_daemon.interact.virtual.records import records_of
from seedb_daemon.interact.virtual.scan import ScannedRows
from seedb_daemon.tabs.settle import settle

Record = dict[str, str]

_PART_HINT = "the records so far are right; see what the page shows: seedb snapshot"


@handles(Table)
async def table(request: Table, call: Call) -> AsyncIterator[Record | Note | Progress]:
    tab = await call.tab()
    await settle(tab)
    pages = await TablePages.of(call, tab, request.target, request.next)
    # Rows that are equal are still two rows, and a column named "id" need not be one.
    pager = Pager[Record](request.limit or None, key=lambda _: None)
    found = await retry(call, tab, lambda: pages.scan(request.limit))
    repeated = 0
    while True:
        records = records_of(found)
        control = await pages.next_control()
        total = _records_owed(found, records)
        fresh = pager.add(ListPage(records, str(pager.pages + 1) if control else None, total))
        if fresh and repeated:
            yield Note(f"page {repeated} had the same rows as an earlier one, and was left out")
        repeated = pager.pages if records and not fresh else 0
        for record in fresh:
            yield record
        if request.limit and pager.count == request.limit:
            return
        if found.fault:
            raise Error(Code.INCOMPLETE, f"got only {pager.progress}: {found.fault}", _PART_HINT)
        if found.cut:
            yield Note(f"stopped after {pager.progress}, as {found.cut}; --limit N goes on to N")
            return
        if found.doubt:
            yield Note(f"the list may be incomplete: {found.doubt}")
        if not request.next and control:
            yield Note(f"{pager.progress} on this page; --next auto goes on with {control}")
            return
        if pager.end:
            break
        yield Progress(pager.count, text=f"page {pager.pages}")
        assert control
        call.if_late = Error(Code.INCOMPLETE, f"got only {pager.progress}: time ran out", "raise --timeout")
        try:
            found = await pages.turn(control, request.limit)
        except NextPageError as error:
            if error.is_inert and pager.count >= (total or 0):
                # Many sites leave the control enabled on the last page.
                if len(records) * pager.pages >= pager.count:
                    yield Note(f"the list may be incomplete: after {pager.progress}, {error}")
                return
            pager.stop(str(error))
            break
    if pager.end == ListEnd.INCOMPLETE:
        raise pager.error(_PART_HINT)
    if pager.end == ListEnd.UNSURE:
        yield Note(pager.warning)
    elif request.next and pager.pages == 1 and not pages.has_control and not found.scrolled:
        missing = "a control for the next" if request.next == "auto" else request.next
        yield Note(f"there is one page: {missing} is missing")


def _records_owed(found: ScannedRows, records: list[Record]) -> int | None:
    """The declared number of rows, less those on this page that are no records."""
    if not found.total:
        return None
    return found.total - (len(found.rows) - len(records))
