"""Feeds a function's worker its calls, and passes on its records."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator

from seedb.common.errors import Code, Error
from seedb.protocol.base import Channel, Jsonl, Progress
from seedb.protocol.worker import CallJob, Ended, Finished, Item, Started
from seedb_daemon.sites.inputs import Input
from seedb_daemon.sites.workers import Worker, WorkerLost, Workers
from seedb_daemon.tabs.tab import unknown_outcome

# The piped input that a call stands for, if there is one, and its arguments.
Entry = tuple[Input | None, Item]
_WAITING = 1000
_PROGRESS_SECONDS = 0.2


class Calls:
    """The calls of one job. If a worker dies, the calls it had begun fail, and a new one does the rest."""

    def __init__(self, job: CallJob, workers: Workers, channel: Channel) -> None:
        self._job = job
        self._workers = workers
        self._channel = channel
        self._waiting: deque[Entry] = deque()
        self._room = asyncio.Event()
        self._worker: Worker | None = None
        self._started = self._all_read = False
        self._done = 0
        self._next_progress = time.monotonic() + _PROGRESS_SECONDS
        self._error: Error | None = None

    async def run(self, batches: AsyncIterator[list[Entry]]) -> None:
        feeding = asyncio.create_task(self._feed(batches))
        try:
            while not await self._work():
                pass
            await feeding
        finally:
            feeding.cancel()
        if self._error:
            raise self._error

    async def _feed(self, batches: AsyncIterator[list[Entry]]) -> None:
        try:
            async for batch in batches:
                self._waiting += batch
                if batch and self._worker:
                    self._worker.send([item for _, item in batch])
                while len(self._waiting) > _WAITING:
                    self._room.clear()
                    await self._room.wait()
        finally:
            self._all_read = True
            if self._worker:
                self._worker.send([])

    async def _work(self) -> bool:
        """Run one worker; False if another is needed."""
        self._started = False
        try:
            async with self._workers.run(self._job, self._channel) as worker:
                self._worker = worker
                if self._waiting:
                    worker.send([item for _, item in self._waiting])
                if self._all_read:
                    worker.send([])
                while not await self._pass_on(worker):
                    pass
            return True
        except WorkerLost as lost:
            self._worker = None
            # The dead worker's recorded traffic is lost, so a saved HAR would be silently incomplete.
            if not self._started or not self._waiting or self._job.save_har:
                raise
            for _ in range(min(self._job.concurrency, len(self._waiting))):
                await self._end_call(lost)
            return self._all_read and not self._waiting
        finally:
            self._worker = None

    async def _pass_on(self, worker: Worker) -> bool:
        """Handle what the worker has sent; True once it has finished."""
        records: list[bytes] = []

        async def flush() -> None:
            if records:
                await self._channel.emit(Jsonl(b"\n".join([*records, b""]).decode()))
                records.clear()

        for message in await worker.receive():
            if isinstance(message, bytes):
                records.append(message)
            elif isinstance(message, Ended):
                if message.error:
                    await flush()
                await self._end_call(Error(**message.error) if message.error else None)
            elif isinstance(message, Started):
                self._started = True
            elif isinstance(message, Finished):
                await flush()
                if message.error:
                    raise Error(**message.error)
                return True
        await flush()
        if self._done and time.monotonic() > self._next_progress:
            self._next_progress = time.monotonic() + _PROGRESS_SECONDS
            total = self._done + len(self._waiting) if self._all_read else None
            await self._channel.emit(Progress(self._done, total, self._job.function.name))
        return False

    async def _end_call(self, error: Error | None) -> None:
        source, _ = self._waiting.popleft()
        self._done += 1
        if len(self._waiting) <= _WAITING:
            self._room.set()
        if (
            error
            and error.code == Code.TIMEOUT
            and self._job.function.writes
            and "unknown" not in error.message
        ):
            error = unknown_outcome(error, "and the function writes")
        if error and source:
            await self._channel.emit(source.failure(error))
        elif error:
            self._error = error
