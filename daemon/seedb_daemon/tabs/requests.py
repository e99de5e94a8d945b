"""Which of a tab's requests are under way, for knowing when it has settled."""

import asyncio
import re
from collections import Counter
from collections.abc import Awaitable
from typing import Any

from msgspec import Struct

from seedb.common import limits
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.tabs.tab import Part, Tab

PATIENCE_SECONDS = 2.0
# The kinds that can change what a page says. Images, fonts, beacons and event streams are not waited for.
_WAITED_FOR = {"Document", "XHR", "Fetch", "Script", "Stylesheet"}
_POLL_REPEATS = 3
_PAGES_IN_HISTORY = 50


class PendingRequest(Struct):
    method: str
    url: str
    kind: str
    frame: str | None
    loader: str
    started: float
    # The address of the document that asks.
    page: str = ""
    status: int | None = None
    failure: str | None = None
    streams: bool = False

    @property
    def fault(self) -> int | str | None:
        return self.status if (self.status or 0) >= 400 else self.failure

    @property
    def shape(self) -> str:
        """A key that is equal for each round of a poll, whose query differs only by a counter or a time."""
        path, _, query = self.url.partition("?")
        return f"{self.method} {path}?{re.sub(r'[0-9.]+', '', query)}"


class Requests(Part):
    """Makes the tab emit "request" as each starts and "request ended" as each ends."""

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.open: dict[str, PendingRequest] = {}
        # The request for the document of each frame that is loading or has loaded one.
        self.documents: dict[str, PendingRequest] = {}
        # The HTTP method of each recent page, by loader id, since a page can come back from the cache.
        self.methods: dict[str, str] = {}
        tab.on("Network.requestWillBeSent", self._started)
        tab.on("Network.responseReceived", self._answered)
        tab.on("Network.loadingFinished", self._ended)
        tab.on("Network.loadingFailed", self._ended)
        tab.on("Page.frameNavigated", self._navigated)
        tab.on("Page.frameDetached", self._frame_removed)
        tab.on("dropped", lambda session: self.open.clear() if session.kind == "page" else None)

    def prepare(self, session: Session) -> list[Awaitable[Any]]:
        return [session.send("Network.enable")]

    async def finish(self, deadline: float, seen: Counter[str]) -> bool:
        """Wait for the requests under way, but for none that is old or a poll. True if it had to wait."""
        loop = asyncio.get_running_loop()
        waited = False
        while awaited := [sent for sent in self.open.values() if self._is_awaited(sent, seen, loop.time())]:
            left = min(deadline, max(sent.started for sent in awaited) + PATIENCE_SECONDS) - loop.time()
            if left <= 0:
                break
            waited = True
            await self.tab.until(lambda: all(sent.started < 0 for sent in awaited), left)
        return waited

    def _is_awaited(self, sent: PendingRequest, seen: Counter[str], now: float) -> bool:
        return (
            not sent.streams and now - sent.started < PATIENCE_SECONDS and seen[sent.shape] <= _POLL_REPEATS
        )

    def _started(self, event: Json, session: Session) -> None:
        request, kind = event["request"], event.get("type", "")
        if kind not in _WAITED_FOR or request["url"].startswith(("data:", "blob:", "chrome-extension:")):
            return
        now = asyncio.get_running_loop().time()
        sent = self.open.get(event["requestId"])
        if sent:
            sent.method, sent.url = request["method"], request["url"]
            return
        sent = PendingRequest(
            request["method"], request["url"], kind, event.get("frameId"), event["loaderId"], now
        )
        sent.page = event["documentURL"]
        self.open[event["requestId"]] = sent
        if len(self.open) > limits.LOGGED_ENTRIES:
            del self.open[next(iter(self.open))]
        if kind == "Document" and sent.frame:
            self.documents[sent.frame] = sent
        self.tab.emit("request", sent)

    def _answered(self, event: Json, session: Session) -> None:
        if sent := self.open.get(event["requestId"]):
            sent.status = event["response"]["status"]
            sent.streams = event["response"]["mimeType"] == "text/event-stream"

    def _ended(self, event: Json, session: Session) -> None:
        if sent := self.open.get(event["requestId"]):
            sent.failure = None if event.get("canceled") else event.get("errorText")
            self._close(event["requestId"])

    def _close(self, id: str) -> None:
        sent = self.open.pop(id)
        sent.started = -1
        self.tab.emit("request ended", sent)

    def _navigated(self, event: Json, session: Session) -> None:
        frame = event["frame"]
        for id, sent in list(self.open.items()):
            if sent.loader != frame["loaderId"] and (sent.frame == frame["id"] or "parentId" not in frame):
                self._close(id)
        if "parentId" not in frame:
            if (page := self.documents.get(frame["id"])) and page.loader == frame["loaderId"]:
                self.methods = dict([*self.methods.items(), (page.loader, page.method)][-_PAGES_IN_HISTORY:])
            self.documents = {
                id: sent for id, sent in self.documents.items() if sent.loader == frame["loaderId"]
            }

    def _frame_removed(self, event: Json, session: Session) -> None:
        if event.get("reason") != "swap":
            self.documents.pop(event["frameId"], None)
            for id in [id for id, sent in self.open.items() if sent.frame == event["frameId"]]:
                self._close(id)
