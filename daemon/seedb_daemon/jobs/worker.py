"""This daemon's part in a job: it runs the items that the queue delivers, until the job ends."""

import asyncio
import contextlib
import secrets
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Coroutine
from typing import Any

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.base import Progress
from seedb_daemon.core.call import Call
from seedb_daemon.guard.pauses import Pauses
from seedb_daemon.guard.vault import VaultAccess
from seedb_daemon.jobs.items import Outcome, Output, State
from seedb_daemon.jobs.kinds.work import ItemLost, Work
from seedb_daemon.jobs.ledger import Claim, Ledger
from seedb_daemon.jobs.pace import DatabasePace
from seedb_daemon.jobs.queue import Queue
from seedb_daemon.jobs.service import Jobs, announce
from seedb_daemon.jobs.store import Job, Store
from seedb_daemon.sites.rate_limit import RateLimiter

_HEARTBEAT_SECONDS = 2
# How soon the progress of other workers is noticed.
_POLL_SECONDS = 0.5
_PROGRESS_SECONDS = 0.5
# An item that met one of these before it wrote anything is tried again.
_PASSING = (Code.BROWSER_GONE, Code.NO_TAB, Code.NETWORK, Code.NAVIGATION_FAILED)
_TRIES = 3
# No other item would do better, so the command ends and the item goes on waiting.
_FATAL = (Code.NO_BROWSER, Code.PROFILE)


class Worker:
    def __init__(self, store: Store, job: Job, work: Work, call: Call, *, reports: bool) -> None:
        self._store, self._job, self._work, self._call = store, job, work, call
        self._reports = reports
        self._id = secrets.token_hex(8)
        self._database, self._ledger = store.database, Ledger(store, job, self._id)
        self._slots: dict[str, int] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._changed = asyncio.Event()
        self._fault: BaseException | None = None
        self._reported = 0
        self._told_of_pause = False
        self._next_progress = 0.0

    async def run(self) -> None:
        if not (await self._database.run(self._store.info, self._job)).waiting:
            return await self._report()
        async with self._joined() as queue:
            while True:
                self._changed.clear()
                window = 2 * len(self._slots) * max(self._slots.values())
                goes_on = await self._database.run(self._ledger.admit, window, queue.enqueue)
                await self._report()
                if self._fault:
                    raise self._fault
                if not goes_on:
                    break
                await self._show_progress()
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), _POLL_SECONDS)

    @contextlib.asynccontextmanager
    async def _joined(self) -> AsyncIterator[Queue]:
        database, daemon = self._database, self._call.daemon
        async with contextlib.AsyncExitStack() as stack:
            stack.push_async_callback(self._leave)
            daemon.service(Jobs).workers.add(self._id)
            await database.run(self._ledger.beat, self._work.browsers.slots)
            announce(daemon, "started", await database.run(self._store.info, self._job))
            if database.is_shared:
                daemon.service(RateLimiter).shared[self._id] = DatabasePace(database)
                self._call.caller = msgspec.structs.replace(self._call.caller, shared_pace=self._id)
            queue = await database.in_thread(lambda: Queue(database, self._job.id))
            stack.push_async_callback(database.in_thread, queue.close)
            stack.push_async_callback(self._stop_tasks)
            module = "seedb_daemon.jobs.executor"
            executor = await asyncio.create_subprocess_exec(
                sys.executable, "-P", "-m", module, stdin=PIPE, stdout=PIPE
            )
            stack.push_async_callback(_stop, executor)
            # Before anything is delivered, so that a job that resumes keeps its order.
            if await database.run(queue.exists):
                await self._recover(queue)
            launched = asyncio.Event()
            self._start(self._beat(queue, launched))
            self._start(self._receive(executor, queue, launched))
            while not launched.is_set():
                await self._changed.wait()
                self._changed.clear()
                if self._fault:
                    raise self._fault
            yield queue

    async def _leave(self) -> None:
        self._call.daemon.service(Jobs).workers.discard(self._id)
        self._call.daemon.service(RateLimiter).shared.pop(self._id, None)
        # If the store is out of reach, the missing heartbeat says the same.
        with contextlib.suppress(Error):
            await self._database.run(self._ledger.leave)
            announce(self._call.daemon, "ended", await self._database.run(self._store.info, self._job))

    async def _beat(self, queue: Queue, launched: asyncio.Event) -> None:
        while True:
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            await self._database.run(self._ledger.beat, self._work.browsers.slots)
            if launched.is_set():
                await self._recover(queue)

    async def _recover(self, queue: Queue) -> None:
        """Put the items of dead workers back, which DBOS leaves to us, and size the queue for the living."""
        database = self._database
        holders = await database.in_thread(queue.holders)
        live = await database.run(self._store.live_workers, self._job)
        if abandoned := [workflow for workflow, worker in holders.items() if worker not in live]:
            await database.in_thread(lambda: queue.put_back(abandoned))
        # A workflow that ended without finishing its item would leave the job waiting for ever.
        if not holders:
            queued = await database.run(self._ledger.queued)
            is_empty = await database.in_thread(queue.is_empty)
            if queued and is_empty:
                await database.run(self._ledger.admit_again, queued)
        if live != self._slots:
            await database.in_thread(lambda: queue.allow(max(live.values())))
            self._slots = live

    async def _receive(self, executor: Process, queue: Queue, launched: asyncio.Event) -> None:
        assert executor.stdin and executor.stdout
        executor.stdin.write(msgspec.json.encode(queue.setup(self._id)) + b"\n")
        async for line in executor.stdout:
            if line.startswith(b"!"):
                raise self._database.failure(line[1:].decode(errors="replace"))
            if line.strip() == b"ready":
                await self._recover(queue)
                launched.set()
                self._changed.set()
            else:
                ticket, number = line.split()
                self._start(self._take(int(number), ticket, executor.stdin))
        raise Error(Code.INTERNAL, "the process of the job's queue ended", "run the command again to resume")

    async def _take(self, number: int, ticket: bytes, executor: asyncio.StreamWriter) -> None:
        async with self._work.browsers.take() as browser:
            if not self._fault and (claim := await self._database.run(self._ledger.claim, number)):
                with contextlib.suppress(ItemLost):
                    outcome = await self._attempt(claim, browser)
                    await self._database.run(self._ledger.finish, claim, *self._encoded(outcome))
                    # If this one is unknown for want of a browser, the others need not become so.
                    if (fault := outcome.output.error) and fault["code"] in _FATAL:
                        raise Error(**fault)
        if not self._fault:
            executor.write(ticket + b"\n")
        self._changed.set()

    async def _attempt(self, claim: Claim, browser: str | None) -> Outcome:
        marked, tries = False, 0

        async def before_writing() -> None:
            nonlocal marked
            if not marked and not await self._database.run(self._ledger.begin_writing, claim):
                raise ItemLost
            marked = True

        while True:
            await self._wait_out_pause()
            outcome = await self._work.run(claim, browser, before_writing)
            error = Error(**outcome.output.error) if outcome.output.error else None
            if outcome.state is not State.FAILED or not error:
                return outcome
            if marked:
                await self._database.run(self._ledger.take_back_writing, claim)
                marked = False
            if error.code is not Code.PAUSED:
                tries += 1
                if error.code not in _PASSING or tries == _TRIES:
                    break
            await asyncio.sleep(tries or 1)
        if error.code in _FATAL or self._work.ends_with(claim, error):
            raise error
        return outcome

    async def _wait_out_pause(self) -> None:
        pauses = self._call.daemon.service(Pauses)
        try:
            pauses.refuse(self._call)
        except Error as paused:
            self._call.progress.refused = False
            if not self._told_of_pause:
                self._told_of_pause = True
                self._call.note(f"the job waits, since {paused.message}")
            await pauses.until(lambda: not pauses.holds(self._call.agent))

    def _encoded(self, outcome: Outcome) -> tuple[Outcome, bytes]:
        output = msgspec.json.encode(self._call.daemon.service(VaultAccess).mask.apply(outcome.output))
        if len(output) <= limits.JOB_ITEM_BYTES:
            return outcome, output
        message = f"it ran, but its records are over {limits.JOB_ITEM_BYTES >> 20} MiB, too much to keep"
        error = Error(Code.TOO_LARGE, message, "run it without --job")
        state = State.UNKNOWN if self._work.writes else State.FAILED
        return Outcome(state, found=outcome.found), msgspec.json.encode(Output(error=error.to_dict()))

    async def _report(self) -> None:
        """Records come from the store, so that those of earlier runs and other workers are among them."""
        while self._reports and (
            page := await self._database.run(self._ledger.finished_after, self._reported, self._work.ordered)
        ):
            for self._reported, item in page:
                await self._work.report(item)

    async def _show_progress(self) -> None:
        if (began := time.monotonic()) > self._next_progress:
            info = await self._database.run(self._store.info, self._job)
            # Counting takes longer as a job grows.
            self._next_progress = began + max(_PROGRESS_SECONDS, 20 * (time.monotonic() - began))
            announce(self._call.daemon, "progress", info)
            finished = info.done + info.failed + info.unknown
            await self._call.emit(Progress(finished, finished + info.waiting, self._job.name))

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        def ended(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and task.exception():
                self._fault = self._fault or task.exception()
                self._changed.set()

        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(ended)

    async def _stop_tasks(self) -> None:
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)


async def _stop(executor: Process) -> None:
    assert executor.stdin
    executor.stdin.close()
    with contextlib.suppress(ProcessLookupError):
        executor.kill()
    await executor.wait()
