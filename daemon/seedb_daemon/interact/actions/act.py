"""What every action shares: it takes the tab's turn, listens, acts, waits, and reports what changed."""

import asyncio
import contextlib
import functools
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

from seedb.common.errors import Code, Error
from seedb.common.files import move_into
from seedb.protocol.actions import Action, Changes, Fill, Upload
from seedb.protocol.snapshot import Snapshot
from seedb_daemon.browsers.cdp import DocumentGone, FrameCrashed
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.locate import found_again, retry
from seedb_daemon.guard.gate import Gate
from seedb_daemon.interact.actions.change_report import ChangeTracker
from seedb_daemon.interact.actions.devices import Keyboard, Mouse, Sent
from seedb_daemon.interact.actions.system_dialogs import answering_calls, catching_choosers
from seedb_daemon.interact.actions.tab_events import TabEvents, few
from seedb_daemon.interact.actions.timers import Timers
from seedb_daemon.interact.snapshot import show
from seedb_daemon.tabs.dialogs import DialogAnswer, Dialogs
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.model.element import Element, resolve, unless_gone
from seedb_daemon.tabs.model.last_view import LastView
from seedb_daemon.tabs.model.refs import Refs
from seedb_daemon.tabs.model.tree import key_of
from seedb_daemon.tabs.model.view import View, look
from seedb_daemon.tabs.requests import PATIENCE_SECONDS
from seedb_daemon.tabs.settle import settle
from seedb_daemon.tabs.tab import SEEDB, Tab, unknown_outcome
from seedb_daemon.tabs.world import World
from seedb_daemon.util.tasks import spawn

A = TypeVar("A", bound=Action)
T = TypeVar("T")
Steps = Callable[[A, "Act"], Awaitable[str]]

# How long an action waits for a server to answer a navigation before it reports it as pending.
_NAVIGATION_SECONDS = 5.0
# Before it says that nothing changed, an action gives the page this long.
_SECOND_CHANCE_MS = 150
_GLIMPSE_SECONDS, _MOST_GLIMPSES = 0.3, 6
# A target that is ready just in time still gets this long for its input and report.
_LEAST_SECONDS = 1.0


def action(*kinds: type[Action]) -> Callable[[Steps[A]], Steps[A]]:
    """Register `async def steps(request, act)`, which acts and says what it did."""

    def register(steps: Steps[A]) -> Steps[A]:
        async def handler(request: A, call: Call) -> Changes:
            return await perform(request, call, await call.tab(), steps)

        handles(*kinds)(handler)
        return steps

    return register


async def perform(request: A, call: Call, tab: Tab, steps: Steps[A]) -> Changes:
    call.if_late = Error(Code.TIMEOUT, f"another command kept {tab.id} busy; nothing was done", "try again")
    async with tab.turn:
        call.if_late = None
        with contextlib.ExitStack() as stack:
            may_accept = functools.partial(Gate.of(call).may_accept_dialog, tab)
            answer = DialogAnswer(request.dialog == "accept", request.dialog_text, may_accept)
            stack.enter_context(tab.part(Dialogs).answering(answer))
            return await Act(call, tab, stack, snap=request.snap).run(lambda act: steps(request, act))


class Act:
    def __init__(self, call: Call, tab: Tab, stack: contextlib.ExitStack, snap: bool) -> None:
        self.call = call
        self.tab = tab
        self.stack = stack
        self.mouse, self.keyboard = tab.part(Mouse), tab.part(Keyboard)
        self.happened = TabEvents(call, tab, stack)
        self.notes: list[str] = []
        # Run once the page has settled. They raise if what was done did not take.
        self.checks: list[Callable[[], Awaitable[None]]] = []
        # Whether "nothing changed" would be news.
        self.expects_change = True
        # A download must come, and goes to this folder if one is named.
        self.wants_download = False
        self.save_in: Path | None = None
        self._snap = snap
        self._view: View | None = None
        self._seen = ChangeTracker()
        self._sent = False
        self._timers: dict[Frame, Timers] = {}
        self._approved: set[str] = set()
        main = tab.part(Frames).by_id and tab.part(Frames).main
        self._start = (main.loader, main.url) if main else ("", "")

    @property
    def worlds(self) -> dict[Frame, World]:
        """The frames that were on show at the last look."""
        return self._view.worlds if self._view else {}

    async def look(self) -> View:
        last = None if self._view or self._sent else await self.tab.part(LastView).take()
        self._view = last or await look(self.tab)
        return self._view

    async def ready(self, target: str | Element, prepare: Callable[[Element], Awaitable[T]]) -> T:
        """Find the target and prepare it, again and again until it can take the action."""

        async def attempt() -> T:
            element = await resolve(
                self.tab, await self.look(), target if isinstance(target, str) else target.ref
            )
            if element.found_again and isinstance(target, str):
                self.notes.append(found_again(element))
            if isinstance(target, str):
                self.tab.emit("resolved", self.call, target, element)
            return await prepare(element)

        return await retry(self.call, self.tab, attempt)

    async def again(self, element: Element) -> Element | None:
        """The element after the page has reacted, or None if that took it away."""

        async def find() -> Element:
            return await resolve(self.tab, await self.look(), element.ref)

        return await unless_gone(find())

    async def begin(self, element: Element | Frame) -> None:
        """Call before any input reaches this element or frame."""
        frame = element if isinstance(element, Frame) else element.frame
        key = frame.id if isinstance(element, Frame) else key_of(element.world.document, element.id)
        if key in self._approved:
            return
        for guard in self.tab.guards:
            await guard(self.call, frame, "" if isinstance(element, Frame) else element.sketch)
        if not self._seen.before:
            self._seen.before = self._view or await self.look()
            self.stack.enter_context(catching_choosers(self.tab))
            request = self.call.request
            if not isinstance(request, Fill) or request.submit:
                self.stack.enter_context(answering_calls(self.tab, uploading=isinstance(request, Upload)))
            if self.tab.browser.drops_early_input:
                await self.ask(self._outlast_paint_holding())
        self._approved.add(key)
        if frame not in self._timers:
            self._timers[frame] = self.stack.enter_context(Timers(frame))
        world = await frame.world()
        if isinstance(element, Element):
            world.send("noteActedOn", element.id)
            self.tab.emit("acting", self.call, element)
        # Input can overtake scripts on its way to the page, so the last of these is waited for.
        await self.ask(world.call("watchMutations"))

    async def _outlast_paint_holding(self) -> None:
        world = await self.tab.part(Frames).main.world()
        if not world.takes_input:
            await world.call("waitForFirstPaint")
            world.takes_input = True

    async def send(self, sent: Sent) -> None:
        """Wait until the page has taken this input. From here on, a failure leaves the outcome unknown."""
        # A `fill` may turn a calendar for minutes, so its own --timeout bounds the whole.
        if not (self._sent and isinstance(self.call.request, Fill) and self.call.caller.patience):
            self.call.allow(_LEAST_SECONDS)
        self._sent = True
        self.call.if_late = Error(
            Code.TIMEOUT,
            "the input was sent, but the page has not answered, so its outcome is unknown",
            "check with `seedb snapshot` before repeating it",
        )
        with contextlib.suppress(DocumentGone):
            await asyncio.gather(*sent)

    async def ask(self, question: Awaitable[T]) -> T | None:
        """The page's answer, or None if it is being replaced: Chrome then holds questions back."""
        asking = asyncio.ensure_future(question)
        asking.add_done_callback(lambda _: self.tab.wake())
        try:
            await self.tab.until(lambda: asking.done() or self._is_held_back())
            return asking.result() if asking.done() else None
        except DocumentGone:
            return None
        finally:
            asking.cancel()

    def _is_held_back(self) -> bool:
        return any(frame.held_back for frame in (self.tab.part(Frames).main, *self._timers))

    def verified(self, element: Element) -> None:
        """What the action says covers this element's new state, so the report need not repeat it."""
        self._seen.verified.add(key_of(element.world.document, element.id))
        self.expects_change = False

    async def wait_for_timers(self) -> None:
        """Wait for the short timers that the input has set so far."""
        await asyncio.gather(*(self.ask(timers.elapse()) for timers in self._timers.values()))

    async def outlast_other_timers(self, within_ms: float) -> None:
        """Wait for the page's timers that are due this soon, though no input is known to have set them."""
        dues = await asyncio.gather(*(self.ask(one.outstanding(within_ms)) for one in self._timers.values()))
        if wait := max(filter(None, dues), default=0):
            await asyncio.sleep(wait / 1000)
            await self.rest()

    async def rest(self) -> None:
        """Let the page react to the input so far."""
        waits = [self.ask(timers.elapse()) for timers in self._timers.values()]
        *timed, _ = await asyncio.gather(*waits, settle(self.tab, self._timers, self.happened.shapes))
        if any(timed):
            await settle(self.tab, self._timers, self.happened.shapes)

    async def run(self, steps: Callable[["Act"], Awaitable[str]]) -> Changes:
        did = "acted"
        try:
            did = await steps(self)
            await self._observe()
            for frame in self._timers:
                if frame.parent and frame.session.crash:
                    raise frame.session.crash
            await self.happened.await_popups()
            if any(popup.fault for popup in self.happened.popups) and not self.happened.downloads:
                # As after signing in there, it may have told the page something.
                self.notes.append("it opened a tab, which then closed")
                self.checks.clear()
                await self._observe()
            return await self._report(did, await self._downloads())
        except Error as error:
            if self._sent and isinstance(error, FrameCrashed):
                raise unknown_outcome(error, "after the input was sent") from error
            if not (self._sent and await self.tab.is_lost()):
                raise
            closed = self.tab.fault and self.tab.fault.code == Code.NO_TAB and not self.tab.crashed
            if not (closed and self.tab.opener):
                raise unknown_outcome(error, "after the input was sent") from error
            return self._closed_itself(did, self.tab.opener)

    async def _observe(self) -> None:
        """Settle and look again, unless a slow server or a busy page would use up the deadline."""
        self.call.allow(_LEAST_SECONDS)
        loop = asyncio.get_running_loop()
        watching = spawn(self._settle_and_look())
        deadline = loop.time() + self.call.remaining - 0.1
        try:
            while not watching.done() and (left := deadline - loop.time()) > 0:
                await asyncio.wait([watching], timeout=min(left, _NAVIGATION_SECONDS))
                if self._is_held_back():
                    break
            if watching.done():
                watching.result()
                return
        finally:
            watching.cancel()
        self._seen.after = None
        self.call.allow(_LEAST_SECONDS)
        waiting = "the next page has not arrived yet" if self._is_held_back() else "the page is still busy"
        self.notes.append(f"{waiting}, so what changed is unknown: seedb wait --load")

    async def _glimpse(self) -> None:
        """Look now and then during a long wait, since a message may come and go within it."""
        with contextlib.suppress(Error):
            for _ in range(_MOST_GLIMPSES):
                await asyncio.sleep(_GLIMPSE_SECONDS)
                self._seen.during.append(await look(self.tab))

    async def _settle_and_look(self) -> None:
        started = asyncio.get_running_loop().time()
        glimpsing = spawn(self._glimpse()) if self._seen.before else None
        try:
            await self.rest()
        finally:
            if glimpsing:
                glimpsing.cancel()
        for check in self.checks:
            await check()
        if self._seen.before or self._snap:
            self._seen.after = await look(self.tab)
        if self.expects_change and self._seen.after:
            await self._await_change(started + PATIENCE_SECONDS)

    async def _await_change(self, deadline: float) -> None:
        """Before "nothing changed" is said, the page gets a moment, and its timers run out."""
        loop, least = asyncio.get_running_loop(), _SECOND_CHANCE_MS
        while not (self.happened or self._seen.difference() or not self._seen.same_document):
            left = 1000 * min(deadline - loop.time(), self.call.remaining - 0.5)
            dues = await asyncio.gather(*(self.ask(one.outstanding(left)) for one in self._timers.values()))
            if not (wait := max([least, *(due + _SECOND_CHANCE_MS for due in dues if due)])):
                return
            least = 0
            changes = [self.ask(frame.call("waitForMutation", wait)) for frame in self._timers]
            if any(changed is not False for changed in await asyncio.gather(*changes)) or any(dues):
                await self.rest()
                self._seen.after = await look(self.tab)

    def _has_navigated(self) -> bool:
        main = self.tab.part(Frames).main
        return (main.loader, main.url) != self._start

    async def _downloads(self) -> list[str]:
        if self.wants_download:
            await self.happened.await_download()
        if not self.happened.downloads:
            return []
        self.call.if_late = Error(Code.TIMEOUT, "the download did not finish in time", "raise --timeout")
        try:
            async with asyncio.timeout(None if self.wants_download else PATIENCE_SECONDS):
                files = await self.happened.saved()
        except TimeoutError:
            self.notes.append("a download is still running; --download waits for one")
            return []
        except asyncio.CancelledError:
            if self.wants_download:
                self.happened.stop_downloads()
            raise
        if self.save_in:
            files = [await asyncio.to_thread(move_into, self.save_in, file) for file in files]
        return list(map(str, files))

    async def _report(self, did: str, files: list[str]) -> Changes:
        tabs, main, after = self.call.daemon.tabs, self.tab.part(Frames).main, self._seen.after
        popups = [popup for popup in self.happened.popups if not popup.fault]
        for popup in [popup for popup in popups if popup.rule_for(popup.target.url) == "deny"]:
            popups.remove(popup)
            self.notes.append(f"it opened {popup.id} on a site that the policy denies")
        if popups and self.tab.owner != SEEDB:
            tabs.make_current(self.call.agent, popups[-1])
        for tab, url in self.happened.reused.items():
            self.notes.append(
                f"it sent {tab.id} to " + ("a denied site" if tab.rule_for(url) == "deny" else url)
            )
        if self.happened.chooser:
            self.notes.append("it opens a file chooser: use `seedb upload TARGET FILE`")
        if self.happened.printed:
            self.notes.append("it asks to print, which was skipped: `seedb pdf` saves the page")
        self.notes += [f"it asks another program to open {url:.200}" for url in self.happened.handed_over[:1]]
        if main.unreachable and self._has_navigated():
            self.notes.append("that page could not be loaded: `seedb back` returns")
            after = None
        if not after:
            await tabs.refresh(self.tab.browser)
        report = Changes(
            tab=self.tab.id,
            did=did,
            url=main.unreachable or main.url,
            title=after.title if after else self.tab.title,
            navigated=self._has_navigated(),
            notes=self.notes,
            dialogs=self.happened.dialogs[:10],
            new_tabs=[tabs.info(popup, self.call.agent) for popup in popups],
            downloads=files,
            errors=few(self.happened.errors),
            failed_requests=self.happened.failed_requests,
            pending_requests=self.happened.pending_requests,
        )
        if after:
            await self._add_changes(report)
            self.tab.part(LastView).keep(after)
        if self._snap and (after or popups):
            shown = popups[-1] if popups else self.tab
            report.snapshot = show(
                shown, after if after and not popups else await look(shown), Snapshot(interactive=True)
            )
        return report

    async def _add_changes(self, report: Changes) -> None:
        difference, passed = self._seen.difference(), self._seen.passing_messages()
        report.notes += [f"shown for a moment: {text}" for text in passed]
        if self.expects_change and not (difference or passed or report.navigated or self.happened):
            touched = await asyncio.gather(*(self.ask(frame.call("hasMutated")) for frame in self._timers))
            report.notes.append("nothing changed" + " in the page's text or controls" * any(touched))
        if self._seen.shown_anew and not self._snap:
            report.notes.append("the page was loaded anew, so all its refs are new: seedb snapshot -i")
        report.changes = list(map(self.tab.part(Refs).publish, self._seen.news(difference, self._snap)))

    def _closed_itself(self, did: str, opener: Tab) -> Changes:
        tabs, note = self.call.daemon.tabs, "the tab then closed"
        if not opener.fault and tabs.is_current(self.call.agent, self.tab):
            tabs.make_current(self.call.agent, opener)
            note += f"; current is now {tabs.info(opener, self.call.agent).render()}"
        return Changes(
            tab=self.tab.id, did=did, url=self.tab.target.url, title=self.tab.target.title, notes=[note]
        )
