"""Jobs that run a site function: `call` and `lib test`."""

import asyncio
import sys
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.streams import in_order
from seedb.protocol.worker import CallJob, Ended, ExampleJob, Finished, Item, Started
from seedb.sdk import context
from seedb.sdk.functions import as_error, invoke, records_of
from seedb.sdk.lists import default_limit_note
from seedb.sdk.loader import load
from seedb.sdk.recorder import Recorder
from seedb.sdk.worker.link import Link, Timer, encode
from seedb.web import har
from seedb.web.dates import FROZEN_NOW
from seedb.web.shapes import with_kept

_ENDED = encode(Ended())


class _Runner:
    def __init__(self, job: CallJob | ExampleJob, link: Link, *, recording: bool) -> None:
        self.context = context.Context(
            caller=job.caller, site=job.module.site, pace=job.module.pace, writes=job.function.writes
        )
        self.context.reading = job.function.reads_pages
        self._now: datetime | None = None
        if job.har:
            self.context.har, self.context.har_path = har.load(Path(job.har)), job.har
            self._now = self.context.har.moment
        if recording:
            self._now = self._now or datetime.now(UTC).replace(microsecond=0)
            self.context.recorder = Recorder(self._now)
        self._function = job.function
        self._code = getattr(load(job.module), job.function.name)
        self._timer = Timer(link, job.timeout)
        self._timed_by_record = isinstance(job, CallJob)
        self._limit_noted = not isinstance(job, CallJob)

    async def call(self, item: Item) -> AsyncGenerator[bytes | Error, None]:
        """One call's records as JSON, and then its error if it has one."""
        clock = self._timer.start()
        FROZEN_NOW.set(self._now)
        context.CURRENT.set(now := self.context.child(clock=clock))
        count = 0
        try:
            async with aclosing(
                records_of(await invoke(self._code, self._function, item.arguments))
            ) as records:
                async for record in records:
                    clock.holds += 1
                    yield self._line(record, item.kept)
                    clock.holds -= 1
                    clock.used *= not self._timed_by_record
                    count += 1
            if "limit" not in item.arguments:
                self._note_default_limit(count)
            return
        except asyncio.CancelledError as fault:
            task = asyncio.current_task()
            if not (late := self._timer.error(clock)) and task and task.cancelling():
                raise
            # Otherwise it came from a task of the function's own.
            error = late or as_error(fault)
        except (Exception, SystemExit) as fault:
            error = as_error(fault)
        finally:
            self._timer.running.pop(clock, None)
            await now.end()
        yield error

    def _note_default_limit(self, count: int) -> None:
        """Once a job, however many piped inputs were cut."""
        note = default_limit_note(count, self._function.default_limit, "--limit")
        if note and not self._limit_noted:
            self._limit_noted = True
            print(note, file=sys.stderr)

    def _line(self, record: Any, kept: dict[str, Any]) -> bytes:
        line = encode(
            {"content": record} if self._function.reads_pages and isinstance(record, str) else record
        )
        if not line.startswith(b"{"):
            message = f"{self._function.name} gave a {type(record).__name__}, which is not a record"
            raise Error(Code.SCRIPT_ERROR, message, "yield dicts or msgspec Structs")
        return encode(with_kept(msgspec.json.decode(line), kept)) if kept else line


async def run_calls(job: CallJob, link: Link) -> Finished:
    runner = _Runner(job, link, recording=bool(job.save_har))
    link.send(Started())

    async def items() -> AsyncIterator[Item]:
        while batch := await asyncio.to_thread(link.receive, list[Item]):
            for item in batch:
                yield item

    async def lines(item: Item) -> AsyncGenerator[bytes, None]:
        ending = _ENDED
        async for outcome in runner.call(item):
            if isinstance(outcome, Error):
                ending = encode(Ended(outcome.to_dict()))
            else:
                yield outcome
        yield ending

    async for line in in_order(lines, items(), job.concurrency):
        link.write(line)
    if job.save_har and runner.context.recorder:
        har.save(Path(job.save_har), runner.context.recorder.finish())
    return Finished()


async def run_example(job: ExampleJob, link: Link) -> Finished:
    """Gives the example's records and error, and what the recording that it ran from expects."""
    runner = _Runner(job, link, recording=bool(job.record))
    records: list[Any] = []
    error = None
    async with aclosing(runner.call(Item(job.arguments, {}))) as outcomes:
        async for outcome in outcomes:
            if isinstance(outcome, Error):
                error = outcome
            else:
                records.append(msgspec.json.decode(outcome))
            if len(records) > limits.EXAMPLE_RECORDS:
                message = f"the example gives over {limits.EXAMPLE_RECORDS:,} records"
                raise Error(Code.TOO_LARGE, message, "give it a small limit")
    if not records and not error:
        error = Error(Code.EMPTY, "the example gave no records", "choose one that finds something")
    source, recorder = runner.context.har, runner.context.recorder
    if job.record and recorder and (error and error.code) == job.expect:
        expected = har.Expected(
            format=har.FORMAT, call=job.example, sample=bool(source), records=records, error=job.expect
        )
        har.save(Path(job.record), recorder.finish(expected))
    return Finished([records, error and error.to_dict()])
