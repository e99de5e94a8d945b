"""Paging up to a limit, and work side by side with results in order."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Awaitable, Callable, Iterable
from contextlib import aclosing
from typing import Any, TypeVar

from seedb.protocol.errors import Code, Error
from seedb.sdk import context

T = TypeVar("T")
R = TypeVar("R")
_AHEAD = 256  # Results that one item may hold while it waits for those before it.
_END: Any = object()


async def iterate(items: Iterable[T] | AsyncIterable[T]) -> AsyncGenerator[T, None]:
    if isinstance(items, AsyncIterable):
        try:
            async for item in items:
                yield item
        finally:
            if isinstance(items, AsyncGenerator):
                await items.aclose()
    else:
        for item in items:
            yield item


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


async def in_order(
    produce: Callable[[T], AsyncGenerator[R, None]], items: AsyncIterator[T], concurrency: int
) -> AsyncGenerator[R, None]:
    """All that `produce` yields for each item, in the items' order.

    An item starts only when the one `concurrency` places before it has been handed on in full.
    """
    if concurrency == 1:
        async for item in items:
            async with aclosing(produce(item)) as results:
                async for result in results:
                    yield result
        return

    lanes: asyncio.Queue[asyncio.Queue[Any]] = asyncio.Queue()
    room = asyncio.Semaphore(concurrency)
    running: deque[asyncio.Task[None]] = deque()

    async def drive(item: T, lane: asyncio.Queue[Any]) -> None:
        try:
            async with aclosing(produce(item)) as results:
                async for result in results:
                    await lane.put((result, None))
        except Exception as error:
            await lane.put((None, error))
        else:
            await lane.put(_END)

    async def feed() -> None:
        last: asyncio.Queue[Any] = asyncio.Queue()
        try:
            async for item in items:
                await room.acquire()
                lanes.put_nowait(lane := asyncio.Queue[Any](_AHEAD))
                running.append(asyncio.create_task(drive(item, lane)))
        except Exception as error:
            last.put_nowait((None, error))
        lanes.put_nowait(last)

    feeder = asyncio.create_task(feed())
    try:
        while True:
            lane = await lanes.get()
            if not running and lane.empty():
                return
            while (entry := await lane.get()) is not _END:
                if entry[1]:
                    raise entry[1]
                yield entry[0]
            running.popleft()
            room.release()
    finally:
        for task in (feeder, *running):
            task.cancel()
        await asyncio.wait((feeder, *running))
