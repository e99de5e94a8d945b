"""The context of the running code: its caller, its site and its recording."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from seedb.client import calls
from seedb.protocol.base import Request
from seedb.protocol.caller import Caller

if TYPE_CHECKING:
    from seedb.sdk.recorder import Recorder
    from seedb.web.har import Har
    from seedb.web.paging import Pager

R = TypeVar("R")

args: list[str] = []
"""The words after FILE in `seedb run -f FILE`."""


class Clock:
    """The time that a job's step has used. It is paused while `holds` is above zero."""

    __slots__ = ("holds", "used")

    def __init__(self) -> None:
        self.used = 0.0
        self.holds = 0


class Context(msgspec.Struct, kw_only=True):
    # None in an ordinary program, whose own directory and variables count.
    caller: Caller | None = None
    site: str | None = None
    pace: float = 0
    writes: bool = False
    # True in a module's page reader, whose tab is not kept and whose `read` is the general one.
    reading: bool = False
    har: "Har | None" = None
    har_path: str | None = None
    # If it is a list, page commands are added to it instead of being run.
    skipped: list[Request[Any]] | None = None
    recorder: "Recorder | None" = None
    clock: Clock | None = None
    # The last list that `paged` finished in this call.
    pager: "Pager[Any] | None" = None
    # The tabs lent to this call, and how to give each back.
    tabs: dict[Any, Any] = {}
    endings: list[Callable[[], Awaitable[None]]] = []

    def child(self, **changes: Any) -> "Context":
        return msgspec.structs.replace(self, pager=None, tabs={}, endings=[], **changes)

    async def end(self) -> None:
        while self.endings:
            await self.endings.pop()()

    async def call(self, request: Request[R], **settings: Any) -> R:
        return await calls.call(request, self.as_caller(**settings))

    def as_caller(self, once: str | None = None, **settings: Any) -> Caller:
        caller = (self.caller or Caller.here()).having(**settings)
        # A job's `--timeout` bounds its steps; it is not how long each action waits for its target.
        return msgspec.structs.replace(caller, cwd=os.getcwd(), patience=None, once=once)

    @contextmanager
    def untimed(self) -> Iterator[None]:
        clock = self.clock or Clock()
        clock.holds += 1
        try:
            yield
        finally:
            clock.holds -= 1


CURRENT: ContextVar[Context] = ContextVar("seedb")
_PROGRAM = Context()


def current() -> Context:
    return CURRENT.get(_PROGRAM)


@asynccontextmanager
async def within(context: Context) -> AsyncIterator[None]:
    token = CURRENT.set(context)
    try:
        yield
    finally:
        CURRENT.reset(token)
        await context.end()


async def sleep(seconds: float) -> None:
    """Wait. A site function does not wait under `--har` and `--replay`."""
    await asyncio.sleep(0 if current().har else seconds)
