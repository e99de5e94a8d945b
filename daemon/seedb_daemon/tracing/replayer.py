"""Runs prepared steps in their tabs, checks each sign of success, and notes whether anything was sent."""

import asyncio
import contextlib
import re
from collections import Counter
from typing import Any

from msgspec.structs import replace

from seedb.common.errors import Code, Error
from seedb.common.quoting import titled
from seedb.protocol.actions import Changes, Goto
from seedb.protocol.tabs import TabClose
from seedb.web.traffic import Entry, StreamMessage
from seedb_daemon.core.call import Call
from seedb_daemon.network.log import Log
from seedb_daemon.network.noise import is_noise
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.tab import Tab
from seedb_daemon.tracing import success
from seedb_daemon.tracing.replay_plan import Prepared

_PATIENCE_SECONDS = 10
_LOOK_SECONDS = 0.15
_LOOKED_FRAMES = 10
_ANSWER_SECONDS = 5
_PASSING = "shown for a moment: "
_COMPLAINT = re.compile(r"[+~] (alert\b|.*\[invalid)")
_MARKS = re.compile(r"^[+~] (alert: )?| \[(ref=e\d+|focused|required)\]")
# After these, a step's input may have reached the page.
_OUTCOME_UNKNOWN = (Code.TIMEOUT, Code.NO_TAB, Code.BROWSER_GONE, Code.INTERNAL, Code.JS_ERROR)


class Replayer:
    """With `own_tabs` it leaves the agent's current tab alone, and opens others until `close`."""

    def __init__(self, call: Call, *, browser: str | None = None, own_tabs: bool = False) -> None:
        # True once the steps since `restart` may have written something.
        self.sent = False
        self._call = call
        patience = call.caller.patience
        caller = call.caller.having(browser=browser) if browser else call.caller
        self._own_tabs = own_tabs
        self._caller = replace(caller, patience=_PATIENCE_SECONDS if patience is None else patience)
        # By their numbers in the file.
        self._tabs: dict[int, Tab] = {}
        self._popups: list[Tab] = []
        self._opened: list[Tab] = []
        self._popped = asyncio.Event()
        self._lost: set[int] = set()
        self._watched: set[Tab] = set()
        self._step: Prepared | None = None
        self._requests: list[Entry] = []
        call.daemon.tabs.on("added", self._note_tab)
        call.cleanup.callback(call.daemon.tabs.remove_listener, "added", self._note_tab)

    async def restart(self) -> None:
        """Get ready to run the steps again: close the popups that they opened, and keep the other tabs."""
        self._step = None
        for tab in self._opened:
            with contextlib.suppress(Error):
                await self._call.run(TabClose(ids=[tab.id]), self._caller)
        self._tabs = {n: tab for n, tab in self._tabs.items() if not tab.fault and tab not in self._opened}
        self._opened, self._popups, self._lost, self.sent = [], [], set(), False

    async def close(self) -> None:
        for tab in {*self._tabs.values(), *self._opened} if self._own_tabs else ():
            with contextlib.suppress(Error):
                await self._call.daemon.tabs.close(tab)

    async def take(self, step: Prepared) -> tuple[str, str, list[str]]:
        """Run the step, and give its tab, the address there, and what is worth telling."""
        loads = isinstance(step.request, Goto)
        if step.tab in self._lost and not loads:
            message = "its page did not load, so it would have acted on another"
            raise Error(Code.NAVIGATION_FAILED, message, "mend the `goto` before it")
        self._lost |= {step.tab} if loads else set()
        tab = self._tabs[step.tab] = self._tabs.get(step.tab) or await self._new_tab(step)
        self._watch(tab)
        self._step, self._requests = step, []
        before = await self._page_lines(tab) if step.success else []
        try:
            result = await self._call.run(step.request, self._caller.having(tab=tab.id))
        except Error as error:
            self.sent |= step.commits and error.code in _OUTCOME_UNKNOWN
            raise
        self._lost.discard(step.tab)
        verdict = await self._verdict(step.success, tab, before, result) if step.success else None
        self.sent |= step.commits and not (verdict and verdict.unsent)
        if verdict and verdict.error:
            raise verdict.error
        if not isinstance(result, Changes):
            return tab.id, tab.target.url, []
        moved = [f"now at {titled(result.title, result.url)}"] * result.navigated
        news = [*moved, *(f"request failed: {one}" for one in result.failed_requests)]
        news += [line for line in result.changes if "alert" in line or "status" in line]
        return tab.id, result.url, news

    async def _verdict(
        self, sign: success.Success, tab: Tab, before: list[str], result: Any
    ) -> success.Verdict:
        """Look at the page until the sign shows, the page refuses, or patience runs out."""
        loop = asyncio.get_running_loop()
        deadline = loop.time() + (self._caller.patience or _PATIENCE_SECONDS)
        report = result if isinstance(result, Changes) else Changes(tab="", did="", url="", title="")
        passing = [note.removeprefix(_PASSING) for note in report.notes if note.startswith(_PASSING)]
        complaints = [_MARKS.sub("", line) for line in report.changes if _COMPLAINT.match(line)]
        alerts = [dialog.message for dialog in report.dialogs if dialog.type == "alert"]
        complaints += [text for text in alerts if not success.is_good_news(text)]
        while True:
            # Copied first, so that the page is never older than the answers that it is judged with.
            requests = [replace(entry) for entry in self._requests]
            lines = [*await self._page_lines(tab), *passing]
            new_lines = list(Counter(lines) - Counter(before))
            # In the same document, a message that was there before says nothing of this step.
            loaded = any(entry.kind == "document" for entry in requests)
            invalid = await self._from_frames(tab, "invalidFields")
            seen = success.Aftermath(requests, lines if loaded else new_lines, new_lines, complaints, invalid)
            verdict = success.judge(sign, seen)
            if verdict.final or loop.time() > deadline:
                return verdict
            await asyncio.sleep(_LOOK_SECONDS)

    async def _page_lines(self, tab: Tab) -> list[str]:
        return await self._from_frames(tab, "shownLines")

    async def _from_frames(self, tab: Tab, function: str) -> list[str]:
        """The lines that the function gives in each frame that is on show and answers in time."""

        async def ask(frame: Frame) -> list[str]:
            with contextlib.suppress(Error, TimeoutError):
                async with asyncio.timeout(_ANSWER_SECONDS):
                    return list(await frame.call(function))
            return []

        frames = [
            frame
            for frame in tab.part(Frames).by_id.values()
            if tab.rule_for(frame.url) != "deny" and not (frame.parent and frame.hidden())
        ]
        return [line for lines in await asyncio.gather(*map(ask, frames[:_LOOKED_FRAMES])) for line in lines]

    def _watch(self, tab: Tab) -> None:
        if tab not in self._watched:
            self._watched.add(tab)
            tab.part(Log)
            self._call.cleanup.enter_context(tab.listening("logged", self._note_request))
            self._call.cleanup.enter_context(tab.listening("message", self._note_message))

    def _note_request(self, entry: Entry) -> None:
        step = self._step
        if step and not isinstance(step.request, Goto) and not is_noise(entry):
            self._requests.append(entry)
            self.sent |= step.commits or success.is_write(entry)

    def _note_message(self, entry: Entry, message: StreamMessage) -> None:
        acting = self._step is not None and not isinstance(self._step.request, Goto)
        self.sent |= acting and message.direction == "send"

    def _note_tab(self, tab: Tab) -> None:
        if tab.opener and tab.opener in (*self._tabs.values(), *self._popups):
            self._popups.append(tab)
            self._opened.append(tab)
            self._popped.set()

    async def _new_tab(self, step: Prepared) -> Tab:
        call, tabs, loads = self._call, self._call.daemon.tabs, isinstance(step.request, Goto)
        if not self._tabs and not self._own_tabs:
            try:
                return tabs.meant_by(self._caller)
            except Error:
                if not loads or call.caller.settings.tab:
                    raise
        if loads:
            tab = await tabs.open(await call.browser(self._caller), call.agent)
            if not self._own_tabs:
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
