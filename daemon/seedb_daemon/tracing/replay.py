"""`replay`: runs the steps once, or once for each row."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable

from msgspec.structs import replace

from seedb.common.errors import Code, Error
from seedb.protocol.actions import Goto, Wait
from seedb.protocol.base import Failure, Progress
from seedb.protocol.traces import Replay, Replayed
from seedb.web.urls import to_url
from seedb_daemon.core.call import Call, handles
from seedb_daemon.guard.gate import Gate
from seedb_daemon.guard.rules import sites_of
from seedb_daemon.tracing import steps
from seedb_daemon.tracing.commands import read
from seedb_daemon.tracing.folder import Folder, is_name
from seedb_daemon.tracing.replay_plan import Prepared, Variables, load, prepare, with_secrets
from seedb_daemon.tracing.replay_rows import Row, RowPlan, RowSource
from seedb_daemon.tracing.replayer import Replayer

# Faults that may pass. A row that met one before it sent anything runs once more.
_PASSING_FAULTS = (Code.TIMEOUT, Code.NAVIGATION_FAILED, Code.NETWORK, Code.STALE_REF, Code.NO_TAB)


@handles(Replay)
async def replay(request: Replay, call: Call) -> AsyncIterator[Replayed | Failure | Progress]:
    pace, file = checked_pace(request.pace), await step_file(request, call)
    variables, source = Variables(file, request.var, call.caller.env), RowSource(request, call)
    if (data := await source.read(variables)) is not None:
        plan = await plan_rows(request, file, data, source.name, call)
        await admit(plan, call)
        run = Replayer(call)
        for row in plan.rows:
            yield await replay_row(row, plan, run, pace)
            yield Progress(row.number, len(plan.rows), "rows")
        return
    prepared = await asyncio.to_thread(prepare, file, variables, call.caller)
    run = Replayer(call)
    async for step in _paced(prepared, pace):
        source.refuse_late_rows()
        try:
            yield await _take(step, run, variables)
        except Error as error:
            if not request.keep_going:
                raise
            yield Failure.of(error)
    source.refuse_late_rows()


def checked_pace(given: str) -> str:
    pace = given.strip().lower().removesuffix("ms")
    if pace not in ("recorded", "fast") and not (pace.isdecimal() and len(pace) < 9):
        raise Error(Code.USAGE, f"{given!r} is not a pace", "give recorded, fast, or milliseconds")
    return pace


async def step_file(request: Replay, call: Call) -> steps.StepFile:
    return with_secrets(await _step_file(request.source, call), request.secret)


async def plan_rows(request: Replay, file: steps.StepFile, data: bytes, source: str, call: Call) -> RowPlan:
    if request.keep_going:
        message = "--keep-going would send a row after one of its steps failed"
        raise Error(Code.USAGE, message, "leave it out: the next row runs anyway")
    return await asyncio.to_thread(RowPlan, file, request.var, call.caller, data, source)


async def admit(plan: RowPlan, call: Call) -> None:
    """Refuse steps whose success cannot be told, and get one approval for all the rows."""
    first, _ = plan.steps(plan.rows[0])
    last_action = max((step.number for step in first if step.commits), default=0)
    waits = [step.request for step in first if step.number > last_action and isinstance(step.request, Wait)]
    if not any(step.success for step in first) and not any(
        wait.text or wait.target or wait.gone or wait.url or wait.js for wait in waits
    ):
        message = "the steps have no sign by which to tell that a row succeeded; nothing was run"
        hint = 'record them again up to the confirmation, or end them with {"command": "wait", "text": "…"}'
        raise Error(Code.BAD_VALUE, message, hint)
    gate = Gate.of(call)
    if gate.policy.restricted and any(step.request.acts for step in first):
        sites = dict.fromkeys(site for url in plan.urls for site in sites_of(to_url(url, call.caller.cwd)))
        await gate.permit(sites, await asyncio.to_thread(plan.describe))
    for note in plan.notes:
        call.note(note)


async def replay_row(
    row: Row,
    plan: RowPlan,
    run: Replayer,
    pace: str,
    before_step: Callable[[Prepared], Awaitable[None]] | None = None,
) -> Replayed:
    tries = 0
    while True:
        tries += 1
        await run.restart()
        prepared: list[Prepared] = []
        last = Replayed(text="", step=0, command="", tab="", url="")
        try:
            prepared, variables = await asyncio.to_thread(plan.steps, row)
            async for step in _paced(prepared, pace):
                if before_step:
                    await before_step(step)
                last = await _take(step, run, variables)
        except Error as error:
            starts_afresh = prepared and isinstance(prepared[0].request, Goto)
            if tries == 1 and starts_afresh and error.code in _PASSING_FAULTS and not run.sent:
                continue
            return last.for_row(row.number, error, sent=run.sent)
        return last.for_row(row.number, None, sent=run.sent)


async def _paced(prepared: list[Prepared], pace: str) -> AsyncIterator[Prepared]:
    loop, began = asyncio.get_running_loop(), None
    for step in prepared:
        if began is not None and pace != "fast":
            await asyncio.sleep(began + step.pause - loop.time() if pace == "recorded" else int(pace) / 1000)
        began = loop.time()
        yield step


async def _take(step: Prepared, run: Replayer, variables: Variables) -> Replayed:
    hidden = variables.hidden
    try:
        tab, url, news = await run.take(step)
    except Error as error:
        message = f"step {step.number} ({step.text}): {error.message}"
        raise Error(error.code, hidden(message), hidden(error.hint)) from error
    text = hidden("\n  ".join([f"{step.number}. {step.text}", *news]))
    return Replayed(text=text, step=step.number, command=step.request.command, tab=tab, url=hidden(url))


async def _step_file(source: str, call: Call) -> steps.StepFile:
    folder = Folder(call.daemon.places.state, source) if is_name(source) else None
    if folder and folder.steps.is_file():
        file = await asyncio.to_thread(load, folder.steps)
        if file.format == 1 and folder.events.is_file():
            # Version 1 has no signs of success. Unless it was edited, the trace can still give them.
            with contextlib.suppress(Error):
                trace = await read(source, call)
                if replace(steps.plan(steps.essential(trace)), format=1) == file:
                    return await asyncio.to_thread(steps.step_file, trace)
        return file
    if folder and folder.events.is_file():
        return steps.step_file(await read(source, call))
    if not (path := call.caller.path(source)).is_file():
        raise Error(Code.BAD_VALUE, f"there is no trace or file {source!r}", "see `seedb trace list`")
    return await asyncio.to_thread(load, path)
