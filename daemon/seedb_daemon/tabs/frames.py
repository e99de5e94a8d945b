"""A tab's frames. Each keeps its identity when it moves between processes, and so between sessions."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Awaitable
from typing import Any

from seedb_daemon.browsers.cdp import DocumentGone, Json, Session
from seedb_daemon.tabs.tab import Part, Tab
from seedb_daemon.tabs.world import WORLD_NAME, World, call_by_loader, preload
from seedb_daemon.util.tasks import spawn

_BUSY_SECONDS = 3.0
# `readyState` alone would not do: a document that a script has opened is "loading" for ever.
_IS_PARSING = """document.readyState == "loading"
  && performance.getEntriesByType("navigation")[0]?.domInteractive === 0"""


class Frame:
    def __init__(self, tab: Tab, id: str, parent_id: str | None, session: Session) -> None:
        self.tab = tab
        self.id = id
        self.parent_id = parent_id
        self.session = session
        self.url = ""
        # Chrome's id for the load that made the present document.
        self.loader = ""
        # The address that failed, while the frame shows Chrome's error page.
        self.unreachable: str | None = None
        # A new document is on its way and has not replaced this one yet.
        self.navigating = False
        # None once the document is parsed.
        self.parsing_since: float | None = None
        self.loading = False
        # The unique id of the page's own JavaScript context.
        self.context: str | None = None
        # The context that Chrome has announced for seedb's world, until that world is ready.
        self.world_context: Json | None = None
        # Its world is to be made as soon as that context is there.
        self.is_awaited = False
        self._world: asyncio.Task[World] | None = None
        self._unanswered: asyncio.Future[Json] | None = None

    @property
    def parent(self) -> "Frame | None":
        return self.tab.part(Frames).by_id.get(self.parent_id or "")

    @property
    def children(self) -> list["Frame"]:
        return [frame for frame in self.tab.part(Frames).by_id.values() if frame.parent_id == self.id]

    @property
    def held_back(self) -> bool:
        """True while Chrome delays this frame's commands, because its session's top frame is navigating."""
        parent = self.parent
        return parent.held_back if parent and parent.session is self.session else self.navigating

    @contextlib.asynccontextmanager
    async def briefly(self) -> AsyncIterator[None]:
        """Await a call with a short timeout, so that one busy frame does not hold up its page."""
        if self._unanswered and not self._unanswered.done():
            raise TimeoutError
        try:
            async with asyncio.timeout(_BUSY_SECONDS):
                yield
        except TimeoutError:
            self._unanswered = self.session.send("Runtime.evaluate", expression="0")
            raise

    def hidden(self) -> bool:
        return not all(shows(self) for shows in self.tab.frame_filters)

    async def world(self) -> World:
        """seedb's scripts in the present document."""
        task = self._world = self._world or spawn(self._create_world())
        try:
            return await asyncio.shield(task)
        except Exception:
            if self._world is task:
                self._world = None
            raise

    async def _create_world(self) -> World:
        try:
            return await World.create(self.session, self.id, self.world_context)
        finally:
            self.world_context = None

    def enter_early(self) -> None:
        """Start on the world. One that is made before the page's own context is known would be made again."""
        self.is_awaited = not self.context
        if self.context:
            spawn(self.world())

    async def call(self, function: str, *args: Any) -> Any:
        """Call a function that a file in js/ exports, in the present document, and await its value."""
        # Sent behind the world's set-up, a wait for a frame can still catch the page's first.
        if self.world_context and (
            told := await call_by_loader(self.session, self.world_context, function, args)
        ):
            return told[0]
        return await (await self.world()).call(function, *args)

    async def own_context(self) -> str:
        if not await self.tab.until(lambda: self.context, 5):
            raise DocumentGone
        return self.context or ""

    def forget_document(self) -> None:
        self._world = self.world_context = None


class Frames(Part):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.by_id: dict[str, Frame] = {}
        self._main_id = ""
        # Contexts can be announced before their frames are.
        self._early_contexts: dict[str, str] = {}
        tab.on("Page.frameAttached", self._attached)
        tab.on("Page.frameNavigated", self._navigated)
        tab.on("Page.navigatedWithinDocument", self._moved_within)
        tab.on("Page.frameDetached", self._detached)
        tab.on("Page.frameRequestedNavigation", self._requested)
        tab.on("Page.frameStartedNavigating", self._started)
        tab.on("Page.frameStartedLoading", lambda event, _: self._set(event, loading=True))
        tab.on("Page.frameStoppedLoading", self._stopped)
        tab.on("Page.downloadWillBegin", lambda event, _: self._set(event, navigating=False))
        tab.on("Page.javascriptDialogClosed", self._dialog_closed)
        tab.on("Page.lifecycleEvent", self._lifecycle)
        tab.on("Runtime.executionContextCreated", self._context_created)
        tab.on("Runtime.executionContextDestroyed", self._context_destroyed)
        tab.on("Runtime.executionContextsCleared", self._contexts_cleared)
        tab.on("Relay.reattached", self._reattached)
        tab.on("dropped", self._dropped)

    @property
    def main(self) -> Frame:
        if self._main_id not in self.by_id:
            self.tab.check()
            raise DocumentGone
        return self.by_id[self._main_id]

    @property
    def has_page(self) -> bool:
        """Whether the blank document that every tab starts with has been replaced."""
        return self._main_id in self.by_id and self.main.url not in ("", ":", "about:blank")

    def prepare(self, session: Session) -> list[Awaitable[Any]]:
        if session.kind not in ("page", "iframe"):
            return []
        ready: list[Awaitable[Any]] = [
            session.send("Page.enable"),
            tree := self._read_tree(session),
            session.send("Page.setLifecycleEventsEnabled", enabled=True),
            session.send("Runtime.enable"),
        ]
        if session.kind == "page":
            ready += [preload(session), spawn(self._join_load(session, tree))]
        return ready

    async def _join_load(self, session: Session, tree: Awaitable[None]) -> None:
        """Find out whether a load was under way before we attached, since no event reports it."""
        # Chrome fails a script that it was holding back for a navigation, so the tree comes first.
        await tree
        main = self.main
        if main.url.startswith(("http", "file")) and not (main.parsing_since or main.navigating):
            state = await session.send("Runtime.evaluate", expression=_IS_PARSING)
            if state["result"].get("value") and not main.parsing_since:
                main.parsing_since = time.monotonic()
                spawn(self._await_parser(main, main.loader))

    async def _await_parser(self, frame: Frame, loader: str) -> None:
        """Wait until the document is parsed. It asks the page, since the event may have been missed."""
        await frame.call("waitForParser")
        if frame.loader == loader:
            frame.parsing_since = None
            self.tab.wake()

    def _read_tree(self, session: Session) -> asyncio.Task[None]:
        asked = session.send("Page.getFrameTree")

        async def read() -> None:
            trees = [(await asked)["frameTree"]]
            for tree in trees:
                known = self.by_id.get(tree["frame"]["id"])
                # An event that came since is newer than this answer.
                if not known or known.session is not session or not known.loader:
                    self._describe(tree["frame"], session)
                trees += tree.get("childFrames", [])
            self.tab.wake()

        return spawn(read())

    def _frame(self, id: str, parent_id: str | None, session: Session) -> Frame:
        if id not in self.by_id:
            self.by_id[id] = Frame(self.tab, id, parent_id, session)
        frame = self.by_id[id]
        if frame.session is not session:
            frame.session = session
            frame.forget_document()
        frame.context = self._early_contexts.pop(id, frame.context)
        return frame

    def _describe(self, given: Json, session: Session) -> Frame:
        frame = self._frame(given["id"], given.get("parentId"), session)
        frame.url = given["url"] + given.get("urlFragment", "")
        frame.loader = given["loaderId"]
        frame.unreachable = given.get("unreachableUrl")
        if session.kind == "page" and not frame.parent_id:
            if self._main_id != frame.id and (former := self.by_id.get(self._main_id)):
                self._remove(former)
            self._main_id = frame.id
        return frame

    def _attached(self, event: Json, session: Session) -> None:
        self._frame(event["frameId"], event["parentFrameId"], session)

    def _navigated(self, event: Json, session: Session) -> None:
        frame = self._describe(event["frame"], session)
        restored = event.get("type") == "BackForwardCacheRestore"
        frame.forget_document()
        frame.navigating, frame.parsing_since = False, None if restored else time.monotonic()
        for child in frame.children:
            if not restored or child.session is session:
                self._remove(child)
        if restored:
            self._read_tree(session)

    def _moved_within(self, event: Json, session: Session) -> None:
        self._set(event, url=event["url"])

    def _requested(self, event: Json, session: Session) -> None:
        if event["disposition"] == "currentTab" and event["url"].startswith(("http", "file")):
            self._set(event, navigating=True)

    def _started(self, event: Json, session: Session) -> None:
        self._set(event, navigating="samedocument" not in event["navigationType"].lower())

    def _stopped(self, event: Json, session: Session) -> None:
        self._set(event, loading=False, navigating=False, parsing_since=None)

    def _dialog_closed(self, event: Json, session: Session) -> None:
        if not event["result"] and not self.main.loading:
            self.main.navigating = False

    def _lifecycle(self, event: Json, session: Session) -> None:
        frame = self.by_id.get(event["frameId"])
        if frame and event["name"] == "DOMContentLoaded" and event["loaderId"] == frame.loader:
            frame.parsing_since = None

    def _set(self, event: Json, **facts: Any) -> None:
        if frame := self.by_id.get(event["frameId"]):
            vars(frame).update(facts)

    def _detached(self, event: Json, session: Session) -> None:
        frame = self.by_id.get(event["frameId"])
        if frame and event.get("reason") != "swap":
            self._remove(frame)

    def _remove(self, frame: Frame) -> None:
        for child in frame.children:
            self._remove(child)
        frame.navigating = False
        self.by_id.pop(frame.id, None)

    def _reattached(self, event: Json, session: Session) -> None:
        """Read the frame tree again and trust it, since events were missed while detached."""
        self._contexts_cleared(event, session)
        for frame in self.by_id.values():
            frame.loader, frame.loading, frame.navigating, frame.parsing_since = "", False, False, None

    def _dropped(self, session: Session) -> None:
        for frame in [frame for frame in self.by_id.values() if frame.session is session]:
            self._remove(frame)

    def _context_created(self, event: Json, session: Session) -> None:
        facts = event["context"].get("auxData", {})
        frame = self.by_id.get(facts.get("frameId", ""))
        if frame and frame.session is session and frame.context and event["context"]["name"] == WORLD_NAME:
            frame.world_context = event["context"]
        if not facts.get("isDefault") or "frameId" not in facts:
            return
        if frame and frame.session is session:
            frame.context = event["context"]["uniqueId"]
            frame.forget_document()
            if frame.is_awaited:
                frame.enter_early()
        else:
            self._early_contexts[facts["frameId"]] = event["context"]["uniqueId"]
            if not frame and (main := self.by_id.get(self._main_id)) and main.session is session:
                spawn(self._notice_prerendered(session))

    async def _notice_prerendered(self, session: Session) -> None:
        """Report a prerendered page as a navigation. It comes in a new top frame, with no event."""
        top = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]
        if top["id"] != self._main_id:
            self.tab.emit("Page.frameNavigated", {"frame": top, "type": "BackForwardCacheRestore"}, session)
            self.tab.wake()

    def _context_destroyed(self, event: Json, session: Session) -> None:
        for frame in self.by_id.values():
            if frame.context == event["executionContextUniqueId"]:
                frame.context = None
                frame.forget_document()

    def _contexts_cleared(self, event: Json, session: Session) -> None:
        for frame in self.by_id.values():
            if frame.session is session:
                frame.context = None
                frame.forget_document()
