"""The `trace` commands."""

import asyncio
import contextlib
import itertools
import time
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import Any

from msgspec.structs import asdict

from seedb.common import files
from seedb.common.errors import Code, Error
from seedb.protocol import traces
from seedb.protocol.base import Done, Note
from seedb.protocol.network import RequestDetails
from seedb.protocol.snapshot import Value
from seedb.protocol.traces import Exported, Found, Report, TraceInfo
from seedb_daemon.core.call import Call, handles
from seedb_daemon.guard.known_secrets import KnownSecrets
from seedb_daemon.network import render
from seedb_daemon.tabs.tab import Tab
from seedb_daemon.tracing import lookup, steps
from seedb_daemon.tracing.digest import digest
from seedb_daemon.tracing.events import MarkEvent, StartEvent, Trace, TraceStep
from seedb_daemon.tracing.export import lib, script
from seedb_daemon.tracing.export.proof import prove
from seedb_daemon.tracing.folder import Folder
from seedb_daemon.tracing.recorder import Recording, Recordings
from seedb_daemon.tracing.report import list_line, report, step_line
from seedb_daemon.util.tasks import spawn


def _info(name: str, start: StartEvent | None, **facts: Any) -> TraceInfo:
    started = datetime.fromtimestamp(start.time, UTC).isoformat(timespec="seconds") if start else ""
    facts.setdefault("text", f"{name} {facts['state']} {started}")
    return TraceInfo(name=name, goal=start.goal if start else "", started=started, **facts)


def _status(recording: Recording) -> TraceInfo:
    name, tabs = recording.folder.name, [tab.id for tab in recording.tabs]
    counts = f"{recording.steps} steps, {recording.requests} requests"
    text = f"recording {name} in {', '.join(tabs) or 'the next tab that this agent opens'}: {counts}"
    text += f"; {recording.writer.problem}" * bool(recording.writer.problem)
    numbers = {"step_count": recording.steps, "request_count": recording.requests}
    return _info(name, recording.start, text=text, state="recording", tabs=tabs, **numbers)


def _refuse_if_running(name: str, call: Call) -> None:
    if call.daemon.service(Recordings).named(name):
        raise Error(Code.USAGE, f"the trace {name!r} is being recorded", f"end it: seedb trace stop {name}")


def _refuse_if_traced(tab: Tab | None, call: Call) -> None:
    if traced := call.daemon.service(Recordings).tracing(tab):
        name = traced.recording.folder.name
        raise Error(Code.USAGE, f"{traced.tab.id} is in the trace {name!r} already", "use another tab")


async def read(name: str, call: Call) -> Trace:
    """The trace with this name. If it is still being recorded, what it has so far."""
    folder = Folder.existing(call.daemon.places.state, name)
    if running := call.daemon.service(Recordings).named(name):
        await running.writer.flush()
    return await asyncio.to_thread(folder.read)


@handles(traces.TraceStart)
async def start(request: traces.TraceStart, call: Call) -> TraceInfo:
    folder = Folder(call.daemon.places.state, request.name)
    recordings, tab = call.daemon.service(Recordings), None
    try:
        call.daemon.tabs.meant_by(call.caller)
    except Error:
        if call.caller.settings.tab:
            raise
    else:
        tab = await call.tab()
    if running := recordings.by_agent.get(call.agent):
        _refuse_if_running(running.folder.name, call)
    _refuse_if_running(request.name, call)
    _refuse_if_traced(tab, call)
    if request.force:
        folder.remove()
    folder.check_free()
    folder.create()
    recording = Recording(folder, request.goal, call.caller.settings, call.daemon.service(KnownSecrets))
    recordings.by_agent[call.agent] = recording
    if tab:
        await recording.follow(tab).begin(as_step=True)
    return _status(recording)


@handles(traces.TraceStatus)
async def status(request: traces.TraceStatus, call: Call) -> TraceInfo | Done:
    recording = call.daemon.service(Recordings).by_agent.get(call.agent)
    if not recording:
        return Done(message="this agent is recording no trace")
    await recording.writer.flush()
    return _status(recording)


@handles(traces.TraceMark)
async def mark(request: traces.TraceMark, call: Call) -> Done:
    recording = call.daemon.service(Recordings).of(call.agent)
    recording.writer.add(MarkEvent(time=time.time(), note=request.note))
    await recording.writer.flush()
    return Done(message=f"marked, after step {recording.steps}")


@handles(traces.TraceAdd)
async def add(request: traces.TraceAdd, call: Call) -> TraceInfo:
    tab = await call.use(call.daemon.tabs.get(request.id))
    recording = call.daemon.service(Recordings).of(call.agent)
    if tab not in recording.tabs:
        _refuse_if_traced(tab, call)
        await recording.follow(tab).begin(as_step=True)
    return _status(recording)


@handles(traces.TraceStop)
async def stop(request: traces.TraceStop, call: Call) -> Report:
    recordings = call.daemon.service(Recordings)
    recording = recordings.named(request.name) if request.name else recordings.of(call.agent)
    if not recording:
        message = f"no trace {request.name!r} is being recorded"
        raise Error(Code.USAGE, message, f"for its report: seedb trace digest {request.name}")
    del recordings.by_agent[recording.settings.agent]
    await asyncio.shield(spawn(recording.stop()))
    return await asyncio.to_thread(lambda: _conclude(recording.folder, recording.folder.read(), fresh=True))


@handles(traces.TraceDigest)
async def digest_again(request: traces.TraceDigest, call: Call) -> Report:
    trace = await read(request.name, call)
    folder = Folder(call.daemon.places.state, request.name)
    return await asyncio.to_thread(_conclude, folder, trace, fresh=not folder.steps.exists())


def _conclude(folder: Folder, trace: Trace, *, fresh: bool) -> Report:
    if fresh:
        files.write_whole(folder.steps, steps.encode(steps.step_file(trace)))
    text = report(digest(trace))
    files.write_whole(folder.report, text.encode())
    return Report(
        text=f"{text}Report: {folder.report}\nSteps: {folder.steps}",
        name=folder.name,
        report=str(folder.report),
        steps=str(folder.steps),
    )


@handles(traces.TraceList)
async def list_traces(request: traces.TraceList, call: Call) -> AsyncIterator[TraceInfo]:
    for folder in Folder.all(call.daemon.places.state):
        if running := call.daemon.service(Recordings).named(folder.name):
            yield _status(running)
            continue
        with contextlib.suppress(FileNotFoundError):
            began, stopped = await asyncio.to_thread(folder.ends)
            yield _info(folder.name, began, state="stopped" if stopped else "interrupted")


@handles(traces.TraceShow)
async def show(request: traces.TraceShow, call: Call) -> RequestDetails | Value:
    return await asyncio.to_thread(_shown, await read(request.name, call), request)


def _shown(trace: Trace, request: traces.TraceShow) -> RequestDetails | Value:
    if not request.id:
        return Value(value=report(digest(trace)))
    found = lookup.by_id(trace, request.id)
    if isinstance(found, TraceStep):
        return Value(value=lookup.step_text(trace, found))
    if request.path and not isinstance(value := render.part(found, request.path), dict | list):
        return Value(value=value)
    return render.in_full(found, path=request.path, budget=request.budget, headers=request.headers)


@handles(traces.TraceSteps)
async def list_steps(request: traces.TraceSteps, call: Call) -> AsyncIterator[traces.Step]:
    for step in (await read(request.name, call)).steps:
        yield traces.Step(number=step.number, line=step_line(step), by=step.by, error=step.error)


@handles(traces.TraceFind)
async def find(request: traces.TraceFind, call: Call) -> AsyncIterator[Found | Note]:
    holding = lookup.holding(await read(request.name, call), request.text)
    found = await asyncio.to_thread(
        lambda: list(itertools.islice(holding, request.limit + 1 if request.limit else None))
    )
    for one in found[: request.limit or None]:
        yield one
    if not found:
        yield Note("no request or response holds that text")
    elif 0 < request.limit < len(found):
        yield Note("there are more: --limit 0")


@handles(traces.TraceRemove)
async def remove(request: traces.TraceRemove, call: Call) -> Done:
    folder = Folder.existing(call.daemon.places.state, request.name)
    _refuse_if_running(request.name, call)
    await asyncio.to_thread(folder.remove)
    return Done(message=f"removed {request.name}")


@handles(traces.TraceExport)
async def export(request: traces.TraceExport, call: Call) -> Exported:
    trace = await read(request.name, call)
    if request.kind == "script":
        if request.number or request.rename:
            raise Error(Code.USAGE, "--list and --rename are for --as lib", "leave them out")
        return Exported(code=await asyncio.to_thread(script.script, trace))
    code, builder = await asyncio.to_thread(lambda: lib.module(digest(trace), request.number, request.rename))
    proof = await prove(code, builder, call)
    lists = [
        f"{number}. {list_line(one)}" + " (exported)" * (one is builder.traced)
        for number, one in lib.exportable(builder.digest).items()
    ]
    found = {"FAILED on its own trace": proof.failed, "confirmed on the trace": proof.confirmed}
    for title, facts in {**found, "not confirmed": proof.unconfirmed}.items():
        if facts:
            call.note(f"{title}: {'; '.join(facts)}")
    if len(lists) > 1:
        call.note("\n  ".join(["lists, for --list N:", *lists]))
    return Exported(code=code, lists=lists, **asdict(proof))
