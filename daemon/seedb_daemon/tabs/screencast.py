"""The one owner of a tab's screencast. Keeping the tab awake, live pictures and video all share it."""

import asyncio
import base64
import contextlib
import time
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, NamedTuple

from seedb.common.errors import Error
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.tab import Part, Tab
from seedb_daemon.util.jpeg import jpeg_size
from seedb_daemon.util.tasks import spawn

# A screencast this small, whose frames are never acknowledged, costs next to nothing.
_AWAKE_PIXELS = 16
_QUALITY = 70
# Chrome before `sendLastFrame` drops what it draws while this many frames are unacknowledged.
_DROPS_AT = 3
_SCREENSHOTS_PER_SECOND = 5
_SCREENSHOT_SECONDS = 5
# While actions follow one another, pictures come this far apart. A gap between commands brings one at once.
_REST_SECONDS, _GAP_SECONDS = 0.5, 0.04


class ScreenFrame(NamedTuple):
    jpeg: bytes
    # The viewport, in CSS pixels.
    width: float
    height: float


class Viewer(NamedTuple):
    show: Callable[[ScreenFrame], None]
    # The longer side, in pixels.
    size: int
    per_second: float
    # It makes a video, so it gets its frames however busy the agent is.
    films: bool = False


class Screencast(Part):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self._viewers: list[Viewer] = []
        self._keeps_awake = False
        # The size of the screencast that is running; 0 if none is.
        self._size = 0
        self._latest: ScreenFrame | None = None
        self._unacknowledged: list[int] = []
        self._timer: asyncio.TimerHandle | None = None
        self._is_resting = False
        self._zoom = 1.0
        # Takes screenshots for the viewers, while Chrome's recorder has the screencast.
        self._stand_in: asyncio.Task[None] | None = None
        # Held during a screenshot, at whose end Chrome restores the size that the page had at its start.
        self.capturing = asyncio.Lock()
        self._idle_since = 0.0
        tab.on("idle", self._note_idle)
        tab.on("Page.screencastFrame", self._received)
        tab.on("Page.frameResized", self._resized)
        tab.on("Page.frameNavigated", self._measure)

    def prepare(self, session: Session) -> list[Awaitable[Any]]:
        if session.kind == "page":
            self._size = 0
            self._adjust()
        return []

    def needs_session(self) -> bool:
        return bool(self._viewers or self._stand_in)

    def keep_awake(self) -> None:
        self._keeps_awake = True
        self._adjust()

    @contextlib.contextmanager
    def viewing(self, viewer: Viewer) -> Iterator[None]:
        """Show the viewer the present picture, and each new one. All get the largest that any asks for."""
        self._viewers.append(viewer)
        self._measure()
        self._adjust()
        if self._latest:
            viewer.show(self._latest)
            self._acknowledge()
        try:
            yield
        finally:
            self._viewers.remove(viewer)
            self._adjust()

    @contextlib.contextmanager
    def giving_way(self) -> Iterator[None]:
        """Stop the screencast for Chrome's recorder, which cannot run beside it. That keeps it awake."""
        self._stand_in = spawn(self._take_screenshots())
        self._adjust()
        try:
            yield
        finally:
            self._stand_in.cancel()
            self._stand_in = None
            self._adjust()

    def refresh(self) -> None:
        """Have Chrome send the present picture, changed or not."""
        self._adjust(again=True)

    def _adjust(self, *, again: bool = False) -> None:
        viewers = [] if self._is_resting else self._viewers
        size = max((viewer.size for viewer in viewers), default=_AWAKE_PIXELS * self._keeps_awake)
        if self._stand_in:
            size = 0
            self.tab.wake()
        if not self.tab.sessions or (size == self._size and not again):
            return
        send = self.tab.session.send
        if self._size:
            send("Page.stopScreencast")
        self._size, self._latest, self._unacknowledged = size, None, []
        bounds = {"format": "jpeg", "maxWidth": size, "maxHeight": size}
        if size and viewers:
            send("Page.startScreencast", quality=_QUALITY, maxFramesInFlight=1, sendLastFrame=True, **bounds)
        elif size:
            send("Page.startScreencast", quality=1, **bounds)

    def _received(self, event: Json, session: Session) -> None:
        if not self._viewers or self._is_resting:
            return
        self._unacknowledged.append(event["sessionId"])
        jpeg, facts = base64.b64decode(event["data"]), event["metadata"]
        # One that Chrome was still encoding for keeping awake is of no use.
        if max(jpeg_size(jpeg)) <= _AWAKE_PIXELS:
            self._acknowledge()
            return
        scale = self._zoom * (facts["pageScaleFactor"] or 1)
        frame = ScreenFrame(jpeg, facts["deviceWidth"] / scale, facts["deviceHeight"] / scale)
        self._show(frame)
        is_filmed = any(viewer.films for viewer in self._viewers)
        if self._is_agent_at_work() and self.tab.turn.locked() and not is_filmed:
            self._set_resting(True)
            spawn(self._rest())
        elif not self._timer:
            # Chrome encodes nothing more until then, which is what makes a slow viewer cheap.
            pause = 1 / max(viewer.per_second for viewer in self._viewers)
            self._timer = asyncio.get_running_loop().call_later(pause, self._acknowledge)

    async def _rest(self) -> None:
        """Chrome captures every frame, also those that it does not send, and that slows an agent's work."""
        end = time.monotonic() + _REST_SECONDS
        while time.monotonic() < end and self._is_agent_at_work():
            await asyncio.sleep(_GAP_SECONDS / 2)
        self._set_resting(False)

    def _set_resting(self, resting: bool) -> None:
        latest, self._is_resting = self._latest, resting
        self._adjust()
        self._latest = latest

    def _is_agent_at_work(self) -> bool:
        is_recent = time.monotonic() < self._idle_since + _GAP_SECONDS
        return not self.tab.is_taken_over and (bool(self.tab.users) or is_recent)

    def _note_idle(self) -> None:
        self._idle_since = time.monotonic()

    def _show(self, frame: ScreenFrame) -> None:
        self._latest = frame
        for viewer in self._viewers:
            viewer.show(frame)

    async def _take_screenshots(self) -> None:
        while await self.tab.until(lambda: self._viewers):
            rate = min(_SCREENSHOTS_PER_SECOND, max(viewer.per_second for viewer in self._viewers))
            frame = await asyncio.shield(spawn(self._screenshot()))
            if frame and frame != self._latest:
                self._show(frame)
            await asyncio.sleep(1 / rate)

    async def _screenshot(self) -> ScreenFrame | None:
        # One fails, or is never answered, while the page is being replaced.
        with contextlib.suppress(Error, TimeoutError):
            async with self.capturing, asyncio.timeout(_SCREENSHOT_SECONDS):
                taken, size = await asyncio.gather(
                    self.tab.session.send("Page.captureScreenshot", format="jpeg", quality=_QUALITY),
                    self.tab.part(Frames).main.call("viewportSize"),
                )
                return ScreenFrame(base64.b64decode(taken["data"]), *size)
        return None

    def _acknowledge(self) -> None:
        if self._timer:
            self._timer.cancel()
        waiting, self._unacknowledged, self._timer = self._unacknowledged, [], None
        if len(waiting) >= _DROPS_AT:
            self.refresh()
        elif self.tab.sessions:
            for id in waiting:
                self.tab.session.send("Page.screencastFrameAck", sessionId=id)

    def _resized(self, *_: object) -> None:
        """Chrome may send no picture of a still page in its new size."""
        if self._viewers:
            self._measure()
            self.refresh()

    def _measure(self, *_: object) -> None:
        if self._viewers and self.tab.sessions:
            spawn(self._read_zoom(self.tab.session))

    async def _read_zoom(self, session: Session) -> None:
        """A frame's size takes no account of the browser's zoom, and input and boxes do."""
        zoom = (await session.send("Page.getLayoutMetrics"))["cssVisualViewport"].get("zoom") or 1
        if zoom != self._zoom:
            self._zoom = zoom
            self.refresh()
