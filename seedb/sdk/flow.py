"""`each`: work side by side, with the results in order."""

from collections.abc import AsyncGenerator, AsyncIterable, Awaitable, Callable, Iterable
from typing import TypeVar

from seedb.common.streams import in_order, iterate
from seedb.sdk import context

T = TypeVar("T")
R = TypeVar("R")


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
