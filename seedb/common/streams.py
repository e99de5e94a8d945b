"""Asynchronous iteration: over any iterable, and over concurrent work with its results in order."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Callable, Iterable
from contextlib import aclosing
from typing import Any, TypeVar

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
