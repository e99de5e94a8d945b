"""The processes that extract, kept between commands and apart from those that run site functions."""

import asyncio
import contextlib
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable

from seedb.common.errors import Code, Error
from seedb.common.limits import MOST_READ_WORKERS, READ_WORKERS
from seedb.protocol.read import Read, Reading
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.extract.document import Document, Source
from seedb_daemon.util.tasks import spawn

# A worker holds as much memory as the daemon, and more after a large page.
_IDLE_SECONDS = 60
_WORKERS = min(max(READ_WORKERS, os.cpu_count() or 1), MOST_READ_WORKERS)


class Extractors(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self._idle: list[Process] = []
        self._turns = asyncio.Semaphore(_WORKERS)
        self._used = False
        self._retiring: asyncio.TimerHandle | None = None

    async def warm(self) -> None:
        """Start the first worker, so that it imports its libraries while the page loads."""
        if not self._used:
            self._used = True
            self._keep(await _start())

    async def run(
        self, given: Source | Document, request: Read, on_turn: Callable[[], None] | None = None
    ) -> tuple[Document, Reading]:
        """`on_turn` is called once a worker is free."""
        async with self._turns:
            if on_turn:
                on_turn()
            self._used = True
            self._idle = [worker for worker in self._idle if worker.returncode is None]
            worker = self._idle.pop() if self._idle else await _start()
            try:
                outcome = await _ask(worker, pickle.dumps((given, request)))
            except BaseException:
                spawn(_stop(worker))
                raise
        self._keep(worker)
        if isinstance(outcome, Error):
            raise outcome
        return outcome

    async def close(self) -> None:
        idle, self._idle, self._used = self._idle, [], False
        await asyncio.gather(*map(_stop, idle))

    def _keep(self, worker: Process) -> None:
        if len(self._idle) < _WORKERS:
            self._idle.append(worker)
        else:
            spawn(_stop(worker))
        if self._retiring:
            self._retiring.cancel()
        self._retiring = asyncio.get_running_loop().call_later(_IDLE_SECONDS, lambda: spawn(self.close()))


async def _start() -> Process:
    module = "seedb_daemon.extract.worker"
    return await asyncio.create_subprocess_exec(sys.executable, "-P", "-m", module, stdin=PIPE, stdout=PIPE)


async def _ask(worker: Process, job: bytes) -> tuple[Document, Reading] | Error:
    assert worker.stdin and worker.stdout
    try:
        worker.stdin.write(len(job).to_bytes(8) + job)
        await worker.stdin.drain()
        size = int.from_bytes(await worker.stdout.readexactly(8))
        outcome: tuple[Document, Reading] | Error = pickle.loads(await worker.stdout.readexactly(size))
    except (asyncio.IncompleteReadError, ConnectionError):
        raise Error(
            Code.INTERNAL, "the process that extracts text ended", "see `seedb daemon logs`"
        ) from None
    return outcome


async def _stop(worker: Process) -> None:
    with contextlib.suppress(ProcessLookupError):
        worker.kill()
    await worker.wait()
