"""Runs a command as a job, or over several browsers, and joins a stored job."""

import asyncio
import contextlib
import importlib
import tempfile
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from typing import IO, TYPE_CHECKING, Any

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.streams import in_order
from seedb.protocol.base import Progress, Request
from seedb.protocol.caller import Caller
from seedb.protocol.crawl import Crawl
from seedb.protocol.pipes import Each
from seedb.protocol.sites import CallFunction
from seedb.protocol.traces import Replay
from seedb_daemon.browsers.registry import DEFAULT_PROFILE
from seedb_daemon.core.call import Call
from seedb_daemon.jobs.items import FinishedItem, Item, NewItem, Spec, State
from seedb_daemon.jobs.kinds.crawl import CrawlWork
from seedb_daemon.jobs.kinds.each import EachWork
from seedb_daemon.jobs.kinds.function import FunctionWork
from seedb_daemon.jobs.kinds.rows import RowsWork
from seedb_daemon.jobs.kinds.work import Work
from seedb_daemon.jobs.service import Jobs

if TYPE_CHECKING:
    from seedb_daemon.jobs.store import Job, Store

_WORK: dict[type[Request[Any]], Callable[[Any, Call], Work]] = {
    Crawl: CrawlWork,
    Each: EachWork,
    CallFunction: FunctionWork,
    Replay: RowsWork,
}
# A command that was just killed takes a moment to let go of its job.
_HANDOVER_SECONDS = 10


async def spread(call: Call) -> None:
    """Run the call's items over its browsers, and keep nothing."""

    async def nothing() -> None:
        pass

    async def numbered() -> AsyncIterator[Item]:
        number = 0
        async for new in work.inputs():
            yield Item(number := number + 1, new.input)

    async def run(item: Item) -> AsyncGenerator[FinishedItem, None]:
        async with work.browsers.take() as browser:
            outcome = await work.run(item, browser, nothing)
        yield FinishedItem(item.number, item.input, outcome.state, outcome.output)

    async with _work_for(call.request, call) as work:
        await work.start()
        async with contextlib.aclosing(in_order(run, numbered(), work.browsers.slots)) as finished:
            async for item in finished:
                await work.report(item)
                await call.emit(Progress(item.number))


async def run_as_job(call: Call, name: str) -> None:
    """Start or resume the job, and give all its records."""
    jobs, browsers = call.daemon.service(Jobs), await _browsers_meant(call)
    async with _alone(call, name), _work_for(call.request, call) as work:
        spec = await work.start()
        spec.home, spec.cwd, spec.browsers = jobs.home(), call.caller.cwd, browsers
        # The input is taken whole or not at all, and may not fit in memory.
        with tempfile.TemporaryFile() as spool:
            await _spool(work, spool)
            store = await jobs.store(call.caller)
            given = map(msgspec.json.Decoder(NewItem).decode, spool)
            job = await store.database.run(store.open, name, spec, work.most, given, work.ordered)
        await _take_part(store, job, work, call, reports=True)
        counts = await store.database.run(store.counts, job)
        if failed := counts[State.FAILED]:
            call.note(f"{failed:,} failed; to run them again: seedb job retry {name}")
        if unknown := counts[State.UNKNOWN]:
            call.note(f"{unknown:,} may have written, and are not repeated; see: seedb job show {name}")
        work.conclude(counts.total(), counts[State.NEW])


async def join(call: Call, store: "Store", job: "Job", retry_unknown: bool | None = None) -> None:
    """Work on a stored job until it ends. Unless `retry_unknown` is None, its failed items run again."""
    spec, database = job.spec, store.database
    if spec.withheld:
        message = f"the job {job.name} needs secrets that are not stored: {', '.join(spec.withheld)}"
        hint = "run the job's own command here"
        if retry_unknown is not None:
            hint = f"add --later, then {hint}"
        raise Error(Code.USAGE, message, hint)
    kind = {kind.method(): kind for kind in _WORK}[spec.method]
    if spec.home == call.daemon.service(Jobs).home():
        call.caller = _as_started(call.caller, spec)
    if call.caller.settings.timeout is None:
        call.timeout = kind.default_timeout
    async with _work_for(msgspec.convert(spec.request, kind), call) as work:
        await work.join(spec, lambda: database.run(store.values, job))
        if retry_unknown is not None:
            await database.run(store.retry, job, retry_unknown)
        await _take_part(store, job, work, call, reports=False)


async def _take_part(store: "Store", job: "Job", work: Work, call: Call, *, reports: bool) -> None:
    # DBOS takes a second to load, which the daemon's loop must not wait for.
    await asyncio.to_thread(importlib.import_module, "seedb_daemon.jobs.worker")
    from seedb_daemon.jobs.worker import Worker

    await Worker(store, job, work, call, reports=reports).run()


@contextlib.asynccontextmanager
async def _work_for(request: Request[Any], call: Call) -> AsyncIterator[Work]:
    work = _WORK[type(request)](request, call)
    try:
        await work.browsers.open()
        yield work
    finally:
        await work.close()


@contextlib.asynccontextmanager
async def _alone(call: Call, name: str) -> AsyncIterator[None]:
    """Two runs of one command would steer the same tab."""
    lock = call.daemon.service(Jobs).running.setdefault((call.caller.settings.jobs, name), asyncio.Lock())
    try:
        await asyncio.wait_for(lock.acquire(), _HANDOVER_SECONDS)
    except TimeoutError:
        hint = f"wait for it, or help it: seedb job work {name}"
        raise Error(Code.BAD_VALUE, f"the job {name} is running here already", hint) from None
    try:
        yield
    finally:
        lock.release()


async def _spool(work: Work, spool: IO[bytes]) -> None:
    count = 0
    async for item in work.inputs():
        if (count := count + 1) > limits.JOB_ITEMS:
            message = f"a job takes at most {limits.JOB_ITEMS:,} inputs; nothing was run"
            raise Error(Code.TOO_LARGE, message, "split them over several jobs")
        spool.write(msgspec.json.encode(item) + b"\n")
        if count % 1000 == 0:
            await asyncio.sleep(0)
    if not count:
        raise Error(Code.BAD_VALUE, "there is no input", "pipe it in, or give --rows FILE; to resume too")
    spool.seek(0)


async def _browsers_meant(call: Call) -> str | None:
    """The names of the call's browsers, found without launching one."""
    settings, daemon = call.caller.settings, call.daemon
    if settings.tab:
        return daemon.tabs.get(settings.tab).browser.name
    if name := settings.browser or daemon.tabs.agent(call.agent).browser:
        return name
    if not daemon.browsers.paired.installed:
        return DEFAULT_PROFILE
    connected = daemon.browsers.paired.connected
    return connected[0].name if len(connected) == 1 else None


def _as_started(caller: Caller, spec: Spec) -> Caller:
    """Another folder would mean other files, and another browser another account."""
    env = (
        {**caller.env, "SEEDB_HOME": str(caller.places.config)}
        if caller.env.get("SEEDB_HOME")
        else caller.env
    )
    caller = msgspec.structs.replace(caller, cwd=spec.cwd, env=env)
    return caller if caller.settings.browser or caller.settings.tab else caller.having(browser=spec.browsers)
