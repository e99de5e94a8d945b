"""Paging up to a limit, and work side by side with results in order."""

from collections.abc import AsyncGenerator, AsyncIterable, Awaitable, Callable, Iterable
from contextlib import aclosing
from typing import Any, TypeVar

from seedb.common.errors import Code, Error
from seedb.common.streams import in_order, iterate
from seedb.sdk import context

T = TypeVar("T")
R = TypeVar("R")


async def take(
    records: Iterable[T] | AsyncIterable[T],
    limit: int,
    *,
    empty: str = "nothing was found",
    key: Callable[[T], Any] | None = None,
) -> AsyncGenerator[T, None]:
    """The first `limit` records, without repeats (by `key`, `id` or `url`). Raises EMPTY if none."""
    if limit < 1:
        raise Error(
            Code.BAD_VALUE, f"the limit is {limit}", "give 1 or more; for all records, more than there are"
        )
    seen: set[Any] = set()
    count = 0
    async with aclosing(iterate(records)) as source:
        async for record in source:
            identity = (key or _identity)(record)
            if identity is None or identity not in seen:
                seen.add(identity)
                yield record
                count += 1
                if count == limit:
                    return
    if not count:
        raise Error(Code.EMPTY, empty, "try other arguments")


def paged(
    page: Callable[[Any], Awaitable[tuple[Iterable[T], Any]]],
    limit: int,
    *,
    start: Any = None,
    empty: str = "nothing was found",
    key: Callable[[T], Any] | None = None,
) -> AsyncGenerator[T, None]:
    """Records from page after page, as `take` gives them.

    `page(cursor)` returns the page's records and the next cursor, or None after the last page. The
    first cursor is `start`. A page with nothing new ends the list too.
    """

    async def records() -> AsyncGenerator[T, None]:
        cursor = start
        seen: set[Any] = set()
        while True:
            found, cursor = await page(cursor)
            rows = [((key or _identity)(record) or repr(record), record) for record in found]
            fresh = [record for identity, record in rows if identity not in seen]
            seen.update(identity for identity, _ in rows)
            for record in fresh:
                yield record
            if cursor is None or not fresh:
                return

    return take(records(), limit, empty=empty, key=key)


def _identity(record: Any) -> Any:
    for name in ("id", "url"):
        key = record.get(name) if isinstance(record, dict) else getattr(record, name, None)
        if key is not None:
            return key
    return None


def each(
    function: Callable[[T], Awaitable[R | None]],
    items: Iterable[T] | AsyncIterable[T],
    *,
    concurrency: int = 8,
) -> AsyncGenerator[R, None]:
    """`await function(item)` for every item, side by side. Yields the results in order, without the Nones."""

    async def one(item: T) -> AsyncGenerator[R, None]:
        async with context.within(context.current().child()):
            result = await function(item)
        if result is not None:
            yield result

    return in_order(one, iterate(items), concurrency)
