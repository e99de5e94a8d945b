"""The `job` commands, and the interceptor that turns a command into a job."""

import asyncio
import importlib
import re
from collections.abc import AsyncIterator
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from seedb.common.errors import Code, Error
from seedb.protocol import jobs
from seedb.protocol.base import Done
from seedb.protocol.crawl import Crawl
from seedb.protocol.pipes import Each
from seedb.protocol.sites import CallFunction
from seedb.protocol.traces import Replay
from seedb_daemon.core.browser_pool import names_several
from seedb_daemon.core.call import Call, Proceed, handles
from seedb_daemon.jobs.items import no_such_job
from seedb_daemon.jobs.service import Jobs, announce

if TYPE_CHECKING:
    from seedb_daemon.jobs.store import Job, Store

D = TypeVar("D", bound=jobs.JobDetails)
_NAME = re.compile(r"\w[\w.-]{0,59}")
_LISTED = 5


async def run_job(call: Call, proceed: Proceed) -> Any:
    request = call.request
    if not isinstance(request, Crawl | Each | CallFunction | Replay):
        return await proceed()
    # A crawl spreads by itself.
    spreads = names_several(call) and not isinstance(request, Crawl)
    if not (spreads or request.job is not None):
        return await proceed()
    from seedb_daemon.sites.commands import runs_function

    if isinstance(request, CallFunction) and not runs_function(request, call):
        return await proceed()
    await _load("running")
    from seedb_daemon.jobs import running

    return await (
        running.spread(call) if request.job is None else running.run_as_job(call, _checked(request.job))
    )


@handles(jobs.JobList)
async def list_jobs(request: jobs.JobList, call: Call) -> AsyncIterator[jobs.JobInfo]:
    if call.daemon.service(Jobs).has_store(call.caller):
        store = await call.daemon.service(Jobs).store(call.caller)
        for job in await store.database.run(store.all):
            yield await store.database.run(store.info, job)


@handles(jobs.JobShow)
async def show(request: jobs.JobShow, call: Call) -> jobs.JobDetails:
    return await _details(jobs.JobDetails, *await _find(request.name, call), request.limit)


@handles(jobs.JobWork, jobs.JobRetry)
async def work(request: jobs.JobWork | jobs.JobRetry, call: Call) -> jobs.JobOutcome:
    store, job = await _find(request.name, call)
    if isinstance(request, jobs.JobRetry) and request.later:
        await store.database.run(store.retry, job, request.unknown)
        announce(call.daemon, "progress", await store.database.run(store.info, job))
    else:
        await _load("running")
        from seedb_daemon.jobs import running

        await running.join(call, store, job, request.unknown if isinstance(request, jobs.JobRetry) else None)
    return await _details(jobs.JobOutcome, store, job, _LISTED)


@handles(jobs.JobRemove)
async def remove(request: jobs.JobRemove, call: Call) -> Done:
    store, job = await _find(request.name, call)
    await _load("queue")
    from seedb_daemon.jobs.queue import Queue

    database = store.database
    await database.run(store.remove, job)
    call.daemon.events.emit("job", "removed", id=job.name)
    queue = await database.in_thread(lambda: Queue(database, job.id))
    try:
        if await database.run(queue.exists):
            await database.in_thread(queue.remove)
    finally:
        await database.in_thread(queue.close)
    return Done(message=f"removed the job {job.name}")


async def _load(module: str) -> ModuleType:
    """Import a module with slow libraries, while the daemon's loop goes on."""
    return await asyncio.to_thread(importlib.import_module, f"seedb_daemon.jobs.{module}")


def _checked(name: str) -> str:
    if not _NAME.fullmatch(name):
        hint = "use up to 60 letters, digits, dots, dashes and underscores, such as march-orders"
        raise Error(Code.BAD_VALUE, f"{name[:80]!r} cannot name a job", hint)
    return name


async def _find(name: str, call: Call) -> tuple["Store", "Job"]:
    service, name = call.daemon.service(Jobs), _checked(name)
    if not service.has_store(call.caller):
        raise no_such_job(name)
    store = await service.store(call.caller)
    return store, await store.database.run(store.named, name)


async def _details(kind: type[D], store: "Store", job: "Job", limit: int) -> D:
    info = await store.database.run(store.info, job)
    return kind(**msgspec.structs.asdict(info), failures=await store.database.run(store.failures, job, limit))
