"""What a job needs of a command."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, ClassVar

import msgspec

from seedb.common.errors import Error
from seedb.common.quoting import cut
from seedb.protocol.base import Request
from seedb_daemon.core.browser_pool import BrowserPool
from seedb_daemon.core.call import Call
from seedb_daemon.jobs.items import FinishedItem, Item, NewItem, Outcome, Spec, digest

# Awaited before an item may write. From then on it is never run again unasked.
BeforeWriting = Callable[[], Awaitable[None]]
StoredValues = Callable[[], Awaitable[list[Any]]]


class ItemLost(Exception):
    """Another worker has taken the item over."""


class Work(ABC):
    # Its items are given, and are reported in their order. If not, items find further ones.
    ordered: ClassVar[bool] = True

    def __init__(self, call: Call, concurrency: int) -> None:
        self.call = call
        self.browsers = BrowserPool(call, concurrency)
        self.writes = False
        # The job ends once so many items are done.
        self.most: int | None = None

    @abstractmethod
    async def start(self) -> Spec:
        """Check the command that starts or resumes the job, and put it to the policy."""

    async def join(self, spec: Spec, values: StoredValues) -> None:
        """The same for a worker that has only what is stored."""
        await self.start()

    @abstractmethod
    def inputs(self) -> AsyncIterator[NewItem]: ...

    @abstractmethod
    async def run(self, item: Item, browser: str | None, before_writing: BeforeWriting) -> Outcome:
        """Run one item. It is `failed` only if it is known to have written nothing."""

    def ends_with(self, item: Item, error: Error) -> bool:
        """True if this failure is that of the whole command."""
        return False

    @abstractmethod
    async def report(self, item: FinishedItem) -> None:
        """Give the caller what the command would give for this item."""

    def conclude(self, added: int, unvisited: int) -> None:  # noqa: B027
        """Say why the list ended, once all is reported."""

    async def close(self) -> None:  # noqa: B027
        """Let go of tabs and processes."""


def spec_of(request: Request[Any], title: str, identity: Any, **more: Any) -> Spec:
    return Spec(
        method=request.method(),
        request=msgspec.to_builtins(request),
        title=cut(title, 200),
        identity=digest([request.method(), identity]),
        **more,
    )
