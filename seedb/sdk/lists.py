"""`take` and `paged`: a site function's records up to a limit, and why they ended."""

import sys
from collections.abc import AsyncGenerator, AsyncIterable, Awaitable, Callable, Iterable
from contextlib import aclosing
from typing import Any, TypeVar

from msgspec.structs import replace

from seedb.common.errors import Code, Error
from seedb.common.streams import iterate
from seedb.sdk import context
from seedb.web.paging import ListEnd, ListPage, Pager, identity

T = TypeVar("T")
PageFunction = Callable[[Any], Awaitable[ListPage[T] | tuple[Iterable[T], Any]]]
# These keep their code in the middle of a list, since it tells what the user must do.
_FOR_THE_USER = (Code.NEED_LOGIN, Code.DENIED, Code.NEEDS_APPROVAL, Code.PAUSED)


async def take(
    records: Iterable[T] | AsyncIterable[T],
    limit: int,
    *,
    empty: str = "nothing was found",
    key: Callable[[T], Any] | None = None,
) -> AsyncGenerator[T, None]:
    """The first `limit` records, without repeats. Raises EMPTY if there are none."""
    _check(limit)
    seen: set[Any] = set()
    count = 0
    async with aclosing(iterate(records)) as source:
        async for record in source:
            known = (key or identity)(record)
            if known is None or known not in seen:
                seen.add(known)
                yield record
                count += 1
                if count == limit:
                    return
    if not count:
        raise Error(Code.EMPTY, empty, "try other arguments")


async def paged(
    page: PageFunction[T] | AsyncIterable[ListPage[T]],
    limit: int,
    *,
    start: Any = None,
    empty: str = "nothing was found",
    key: Callable[[T], Any] | None = None,
) -> AsyncGenerator[T, None]:
    """The records of page after page, as `take` gives them. Raises INCOMPLETE if promised ones do not come.

    `page(cursor)` returns a `ListPage`, or the records and the next cursor; the first cursor is `start`.
    In its place may stand a stream of pages, for a list that the site's own page loads.
    """
    _check(limit)
    pager = Pager(limit, start=start, key=key)
    source = _numbered(page) if isinstance(page, AsyncIterable) else _asked(page, pager)
    hint = ""
    async with aclosing(source) as pages:
        while not pager.end:
            fresh = []
            try:
                if found := await anext(pages, None):
                    fresh = pager.add(found)
                elif pager.promised:
                    pager.stop("its next page did not come")
                else:
                    pager.end = ListEnd.COMPLETE
            except Exception as fault:
                hint = _stop_at(fault, pager)
            for record in fresh:
                yield record
    context.current().pager = pager
    if pager.end is ListEnd.INCOMPLETE:
        raise pager.error(hint)
    if pager.end is ListEnd.UNSURE:
        print(pager.warning, file=sys.stderr)
    if not pager.count:
        raise Error(Code.EMPTY, empty, "try other arguments")


def default_limit_note(count: int, default: int | None, flag: str) -> str | None:
    """What to say if a call's `count` records were cut by the default of its `limit`, which `flag` sets."""
    pager = context.current().pager
    if count != default:
        return None
    if not pager or pager.count != count:
        return f"stopped at the default limit of {count:,}, and there may be more: raise {flag}"
    if pager.end is not ListEnd.LIMIT:
        return None
    rest = "there are more" if pager.promised else "there may be more"
    return f"stopped at the default limit, after {pager.progress}, and {rest}: raise {flag}"


def _check(limit: int) -> None:
    if limit < 1:
        hint = "give 1 or more; for all records, more than there are"
        raise Error(Code.BAD_VALUE, f"the limit is {limit}", hint)


async def _asked(page: PageFunction[T], pager: Pager[T]) -> AsyncGenerator[ListPage[T], None]:
    while True:
        found = await page(pager.cursor)
        yield found if isinstance(found, ListPage) else ListPage(*found)


async def _numbered(stream: AsyncIterable[ListPage[T]]) -> AsyncGenerator[ListPage[T], None]:
    """A stream's pages need no cursor, and a missing one must not read as the end."""
    number = 1
    async with aclosing(iterate(stream)) as pages:
        async for page in pages:
            number += 1
            yield replace(page, next=page.next or number)


def _stop_at(fault: Exception, pager: Pager[T]) -> str:
    """End the list at a page that failed, and give the hint; or raise, if the failure says more than that."""
    if pager.looks_ended:
        pager.stop("")
        return ""
    if not isinstance(fault, Error) or not pager.pages:
        raise fault
    if fault.code in _FOR_THE_USER or not pager.promised:
        raise Error(fault.code, f"{fault.message} (after {pager.progress})", fault.hint) from None
    pager.stop(f"page {pager.pages + 1} failed with {fault}")
    return fault.hint
