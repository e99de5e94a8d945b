"""`replay`."""

import asyncio
from collections.abc import AsyncIterator

from msgspec.structs import replace

from seedb.common.errors import Code, Error
from seedb.common.quoting import titled
from seedb.protocol.actions import Changes, Goto
from seedb.protocol.base import Failure
from seedb.protocol.traces import Replay, Replayed
from seedb.web.redact import MASK
from seedb_daemon.core.call import Call, handles
from seedb_daemon.tabs.tab import Tab
from seedb_daemon.tracing import steps
from seedb_daemon.tracing.commands import read
from seedb_daemon.tracing.folder import Folder, is_name
from seedb_daemon.tracing.replay_plan import Prepared, Variables, load, prepare, with_secrets

_PATIENCE_SECONDS = 10


@handles(Replay)
async def replay(request: Replay, call: Call) -> AsyncIterator[Replayed | Failure]:
    pace = request.pace.strip().lower().removesuffix("ms")
    if pace not in ("recorded", "fast") and not (pace.isdecimal() and len(pace) < 9):
        raise Error(Code.USAGE, f"{request.pace!r} is not a pace", "give recorded, fast, or milliseconds")
    file = with_secrets(await _step_file(request.source, call), request.secret)
    variables = Variables(file, request.var, call.caller.env)
    prepared = await asyncio.to_thread(prepare, file, variables, call.caller)
    loop, run = asyncio.get_running_loop(), _Replayer(call)
    call.daemon.tabs.on("added", run.note_tab)
    call.cleanup.callback(call.daemon.tabs.remove_listener, "added", run.note_tab)

    def hidden(text: str) -> str:
        for value in variables.private:
            text = text.replace(value, MASK) if len(value) > 3 else text
        return text

    began = None
    for step in prepared:
        if began is not None and pace != "fast":
            await asyncio.sleep(began + step.pause - loop.time() if pace == "recorded" else int(pace) / 1000)
        began = loop.time()
        try:
            tab, url, news = await run.take(step)
        except Error as error:
            failed = Error(
                error.code, hidden(f"step {step.number} ({step.text}): {error.message}"), hidden(error.hint)
            )
            if not request.keep_going:
                raise failed from error
            yield Failure.of(failed)
        else:
            text = hidden("\n  ".join([f"{step.number}. {step.text}", *news]))
            yield Replayed(
                text=text, step=step.number, command=step.request.command, tab=tab, url=hidden(url)
            )


async def _step_file(source: str, call: Call) -> steps.StepFile:
    folder = Folder(call.daemon.places.state, source) if is_name(source) else None
    if folder and folder.steps.is_file():
        return await asyncio.to_thread(load, folder.steps)
    if folder and folder.events.is_file():
        return steps.plan(steps.essential(await read(source, call)))
    if not (path := call.caller.path(source)).is_file():
        raise Error(Code.BAD_VALUE, f"there is no trace or file {source!r}", "see `seedb trace list`")
    return await asyncio.to_thread(load, path)


class _Replayer:
    def __init__(self, call: Call) -> None:
        self._call = call
        patience = call.caller.patience
        self._caller = replace(call.caller, patience=_PATIENCE_SECONDS if patience is None else patience)
        # By their numbers in the file.
        self._tabs: dict[int, Tab] = {}
        self._popups: list[Tab] = []
        self._popped = asyncio.Event()
        self._lost: set[int] = set()

    def note_tab(self, tab: Tab) -> None:
        if tab.opener and tab.opener in (*self._tabs.values(), *self._popups):
            self._popups.append(tab)
            self._popped.set()

    async def take(self, step: Prepared) -> tuple[str, str, list[str]]:
        """Run the step, and give its tab, the address there, and what is worth telling."""
        loads = isinstance(step.request, Goto)
        if step.tab in self._lost and not loads:
            message = "its page did not load, so it would have acted on another"
            raise Error(Code.NAVIGATION_FAILED, message, "mend the `goto` before it")
        self._lost |= {step.tab} if loads else set()
        tab = self._tabs[step.tab] = self._tabs.get(step.tab) or await self._new_tab(step)
        result = await self._call.run(step.request, self._caller.having(tab=tab.id))
        self._lost.discard(step.tab)
        if not isinstance(result, Changes):
            return tab.id, tab.target.url, []
        moved = [f"now at {titled(result.title, result.url)}"] * result.navigated
        news = [*moved, *(f"request failed: {one}" for one in result.failed_requests)]
        return (
            tab.id,
            result.url,
            news + [line for line in result.changes if "alert" in line or "status" in line],
        )

    async def _new_tab(self, step: Prepared) -> Tab:
        call, tabs, loads = self._call, self._call.daemon.tabs, isinstance(step.request, Goto)
        if not self._tabs:
            try:
                return tabs.meant_by(call.caller)
            except Error:
                if not loads or call.caller.settings.tab:
                    raise
        if loads:
            tab = await tabs.open(await call.browser(), call.agent)
            tabs.make_current(call.agent, tab)
            return tab
        try:
            async with asyncio.timeout(self._caller.patience or None):
                while not (left := [tab for tab in self._popups if not tab.fault]):
                    self._popped.clear()
                    await self._popped.wait()
        except TimeoutError:
            raise Error(
                Code.NO_TAB, f"no earlier step opened its tab {step.tab}", "check the step before"
            ) from None
        self._popups.remove(left[-1])
        return left[-1]
