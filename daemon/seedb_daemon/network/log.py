"""The requests of a tab, its frames and its workers, with the bodies that Chrome would drop."""

import asyncio
import base64
import contextlib
import re
import time
from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.quoting import cut
from seedb.web.traffic import Entry, StreamMessage
from seedb_daemon.browsers.cdp import CdpError, Json, Session
from seedb_daemon.network.bodies import Bodies
from seedb_daemon.network.noise import is_static
from seedb_daemon.network.streams import EventStream
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.tab import SEEDB, Part, Tab
from seedb_daemon.util.tasks import spawn

_SENDERS = {"page": "", "iframe": "frame"}


class _RedirectChain:
    """One request id of Chrome's, with an entry for each redirect."""

    def __init__(self, id: str, session: Session) -> None:
        self.id = id
        self.session = session
        self.hops: list[Entry] = []
        # The headers as they were on the wire, by hop. They can come before or after the rest.
        self.sent: list[Json] = []
        self.received: list[Json] = []
        self.clock = 0.0
        self.stream: EventStream | None = None
        # Gets the part of an event stream that came before it was listened to.
        self.catching_up: asyncio.Task[None] | None = None

    @property
    def is_open_stream(self) -> bool:
        return bool(self.hops) and self.hops[-1].streams and not self.hops[-1].ended

    def merge(self) -> None:
        for entry, headers in zip(self.hops, self.sent, strict=False):
            entry.request_headers |= _lower(headers)
        for entry, headers in zip(self.hops, self.received, strict=False):
            entry.response_headers |= _lower(headers)


class Log(Part):
    """Makes the tab emit "logged" as each `Entry` starts, "answered" once it has ended and its body is
    kept, and "message" with a stream's entry and each `StreamMessage`."""

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.entries: dict[int, Entry] = {}
        self.last = 0
        self._page = tab.target.url
        self._flights: dict[str, _RedirectChain] = {}
        self._flight_of: dict[int, _RedirectChain] = {}
        self._static: deque[int] = deque()
        self._bodies = Bodies()
        tab.on("Page.frameNavigated", self._navigated)
        tab.on("rules changed", self._drop_denied)
        tab.on("Page.navigatedWithinDocument", self._moved)
        tab.on("Network.requestWillBeSent", self._started)
        tab.on("Network.requestWillBeSentExtraInfo", self._wire_request)
        tab.on("Network.responseReceivedExtraInfo", self._wire_response)
        tab.on("Network.webSocketCreated", self._socket_opened)
        tab.on("closed", self.clear)
        for event, listener in {
            "responseReceived": self._answered,
            "dataReceived": self._data,
            "loadingFinished": self._finished,
            "loadingFailed": self._failed,
            "eventSourceMessageReceived": self._event,
            "webSocketWillSendHandshakeRequest": self._handshake,
            "webSocketHandshakeResponseReceived": self._answered,
            "webSocketFrameSent": lambda flight, event: self._frame(flight, event, sent=True),
            "webSocketFrameReceived": lambda flight, event: self._frame(flight, event, sent=False),
            "webSocketFrameError": self._failed,
            "webSocketClosed": self._finished,
        }.items():
            self._follow(event, listener)

    def get(self, id: str) -> Entry:
        number = re.fullmatch(r"[r#]?(\d{1,15})", id.strip().lower())
        if number and (entry := self.entries.get(int(number[1]))):
            return entry
        gone = number and 0 < int(number[1]) <= self.last
        message = f"{id} has left the log" if gone else f"{self.tab.id} has no request {id}"
        raise Error(Code.BAD_VALUE, message, "see `seedb net log`")

    def clear(self) -> None:
        """Empty the log. Open requests still emit their events."""
        self.entries.clear()
        self._static.clear()
        self._bodies = Bodies()
        self._flight_of.clear()
        self._flights = {id: one for id, one in self._flights.items() if one.hops and not one.hops[-1].ended}

    async def with_body(self, entry: Entry) -> Entry:
        """A copy of the entry, with its body if that was kept or Chrome still has it."""
        copy = replace(entry, messages=list(entry.messages))
        flight = self._flight_of.get(entry.number)
        if entry.body is None and entry.ended and flight and entry is flight.hops[-1]:
            await self._read_body(flight, copy)
        return copy

    async def by_request(self, id: str) -> Entry | None:
        """As `with_body`, for Chrome's id of a request that has finished."""
        flight = self._flights.get(id)
        if not flight or not flight.hops:
            return None
        await self.tab.until(lambda: flight.hops[-1].ended)
        return await self.with_body(flight.hops[-1])

    def _is_denied(self, url: str, page: str) -> bool:
        """A denied page's requests to other sites carry its data too."""
        return any(self.tab.rule_for(one) == "deny" for one in (url, page) if not one.startswith("data:"))

    def _drop_denied(self) -> None:
        for entry in [one for one in self.entries.values() if self._is_denied(one.url, one.page)]:
            del self.entries[entry.number], self._flight_of[entry.number]
            if entry.number in self._static:
                self._static.remove(entry.number)

    def _follow(self, name: str, listener: Callable[[_RedirectChain, Json], None]) -> None:
        def heard(event: Json, session: Session) -> None:
            if (flight := self._flights.get(event["requestId"])) and flight.hops:
                # The document of a frame, or the script of a worker, ends in that one's own session.
                flight.session = session
                listener(flight, event)

        self.tab.on(f"Network.{name}", heard)

    def _navigated(self, event: Json, session: Session) -> None:
        if "parentId" not in event["frame"] and session.kind == "page":
            self._page = event["frame"]["url"] + event["frame"].get("urlFragment", "")

    def _moved(self, event: Json, session: Session) -> None:
        if self._is_top(event):
            self._page = event["url"]

    def _is_top(self, event: Json) -> bool:
        frame = self.tab.part(Frames).by_id.get(event.get("frameId", ""))
        return bool(frame and not frame.parent_id)

    def _flight(self, event: Json, session: Session) -> _RedirectChain:
        id = event["requestId"]
        if id not in self._flights:
            if len(self._flights) >= limits.LOGGED_ENTRIES:
                done = (old for old, one in self._flights.items() if not one.is_open_stream)
                del self._flights[next(done, next(iter(self._flights)))]
            self._flights[id] = _RedirectChain(id, session)
        return self._flights[id]

    def _add(self, flight: _RedirectChain, entry: Entry) -> None:
        self.last = entry.number
        flight.hops.append(entry)
        flight.merge()
        self.entries[entry.number] = entry
        self._flight_of[entry.number] = flight
        if is_static(entry):
            self._static.append(entry.number)
        if len(self.entries) > limits.LOGGED_ENTRIES:
            # A page's thousand images must not push out its few API calls.
            oldest = next(iter(self.entries))
            if len(self._static) > limits.LOGGED_ENTRIES // 4 or (self._static and self._static[0] == oldest):
                oldest = self._static.popleft()
            del self.entries[oldest], self._flight_of[oldest]
        self.tab.emit("logged", entry)

    def _started(self, event: Json, session: Session) -> None:
        request = event["request"]
        if not request["url"].startswith(("http", "file")):
            return
        flight = self._flight(event, session)
        if flight.hops and "redirectResponse" in event:
            self._answered(flight, {**event, "response": event["redirectResponse"]})
            flight.hops[-1].body = ""
            self._end(flight.hops[-1], event["timestamp"] - flight.clock)
        elif flight.hops:
            return
        if self._is_denied(request["url"], event.get("documentURL", "")):
            del self._flights[flight.id]
            return
        flight.clock = event["timestamp"]
        in_frame = "frameId" in event and not self._is_top(event)
        entry = Entry(
            number=self.last + 1,
            method=request["method"],
            url=cut(request["url"], limits.MESSAGE_CHARACTERS),
            kind=event.get("type", "other").lower(),
            started=time.time(),
            page=self._page,
            sender=_SENDERS.get(session.kind, "worker") or "frame" * in_frame,
            request_headers=_lower(request["headers"]),
        )
        if entry.kind == "document" and not entry.sender:
            entry.page = entry.url
        if "postData" in request:
            self._bodies.keep_sent(entry, request["postData"])
        elif request.get("hasPostData") and entry.kind != "ping":
            spawn(self._read_sent(flight, entry))
        self._add(flight, entry)

    def _socket_opened(self, event: Json, session: Session) -> None:
        if self._is_denied(event["url"], self._page):
            return
        sender = _SENDERS.get(session.kind, "worker")
        entry = Entry(
            number=self.last + 1, url=event["url"], kind="websocket", page=self._page, sender=sender
        )
        entry.started = time.time()
        self._add(self._flight(event, session), entry)

    def _handshake(self, flight: _RedirectChain, event: Json) -> None:
        flight.clock = event["timestamp"]
        flight.hops[-1].request_headers = _lower(event["request"]["headers"])

    def _wire_request(self, event: Json, session: Session) -> None:
        flight = self._flight(event, session)
        flight.sent.append(event["headers"])
        flight.merge()

    def _wire_response(self, event: Json, session: Session) -> None:
        flight = self._flight(event, session)
        flight.received.append(event["headers"])
        flight.merge()

    def _answered(self, flight: _RedirectChain, event: Json) -> None:
        entry, response = flight.hops[-1], event["response"]
        entry.status, entry.status_text = response["status"], response["statusText"]
        entry.mime, entry.protocol = response.get("mimeType", ""), response.get("protocol", "")
        entry.response_headers = _lower(response["headers"]) | entry.response_headers
        entry.waited = max(0, event["timestamp"] - flight.clock)
        if entry.mime == "text/event-stream" and entry.kind != "eventsource":
            flight.stream = EventStream()
            flight.catching_up = spawn(self._read_stream(flight, flight.stream))

    def _data(self, flight: _RedirectChain, event: Json) -> None:
        flight.hops[-1].size += event["dataLength"]
        if flight.stream and "data" in event:
            self._note(flight, *flight.stream.feed(base64.b64decode(event["data"])))

    def _event(self, flight: _RedirectChain, event: Json) -> None:
        name = "" if event["eventName"] == "message" else event["eventName"]
        self._note(flight, StreamMessage(time.time(), "receive", event["data"], name))

    def _frame(self, flight: _RedirectChain, event: Json, *, sent: bool) -> None:
        data, binary = event["response"]["payloadData"], event["response"]["opcode"] != 1
        flight.hops[-1].size += len(data)
        self._note(flight, StreamMessage(time.time(), "send" if sent else "receive", data, binary=binary))

    def _note(self, flight: _RedirectChain, *messages: StreamMessage) -> None:
        for message in messages:
            self._bodies.keep_message(flight.hops[-1], message)
            self.tab.emit("message", flight.hops[-1], message)

    def _finished(self, flight: _RedirectChain, event: Json) -> None:
        entry = flight.hops[-1]
        if entry.ended:
            return
        if flight.catching_up and not flight.catching_up.done():
            # A stream's messages must be told before its end.
            flight.catching_up.add_done_callback(lambda _: self._finished(flight, event))
            return
        seconds = event["timestamp"] - flight.clock if flight.clock else 0
        is_api = entry.kind in ("xhr", "fetch", "script") and not is_static(entry)
        # seedb's own tabs serve site functions, which ask for each body that they want.
        if self.tab.owner == SEEDB or not (is_api or entry.kind == "document"):
            self._end(entry, seconds)
            return
        spawn(self._keep_body(flight, entry, seconds))

    async def _keep_body(self, flight: _RedirectChain, entry: Entry, seconds: float) -> None:
        await self._read_body(flight, entry)
        self._bodies.keep(entry)
        self._end(entry, seconds)

    def _failed(self, flight: _RedirectChain, event: Json) -> None:
        entry = flight.hops[-1]
        if entry.ended:
            return
        # Chrome calls it aborted when an answer has no body, or the page does not read it.
        if not (event.get("canceled") and entry.status):
            cors = event.get("corsErrorStatus", {}).get("corsError")
            entry.failure = f"CORS: {cors}" if cors else event.get("errorText") or event.get("errorMessage")
            entry.failure = entry.failure or event.get("blockedReason", "failed")
        self._end(entry, event["timestamp"] - flight.clock if flight.clock else 0)

    def _end(self, entry: Entry, seconds: float) -> None:
        entry.seconds = max(0, seconds)
        self.tab.emit("answered", entry)
        self.tab.wake()

    async def _read_body(self, flight: _RedirectChain, entry: Entry) -> None:
        if entry.size > limits.RESPONSE_BYTES or entry.kind == "websocket":
            return
        with contextlib.suppress(Error):
            found = await flight.session.send("Network.getResponseBody", requestId=flight.id)
            entry.set_body(found["body"], binary=found["base64Encoded"])

    async def _read_sent(self, flight: _RedirectChain, entry: Entry) -> None:
        found = await flight.session.send("Network.getRequestPostData", requestId=flight.id)
        if not found.get("base64Encoded"):
            self._bodies.keep_sent(entry, found["postData"])

    async def _read_stream(self, flight: _RedirectChain, stream: EventStream) -> None:
        """Read an event stream's body. Chrome itself reports events only for an `EventSource`."""
        try:
            found = await flight.session.send("Network.streamResourceContent", requestId=flight.id)
            start = base64.b64decode(found["bufferedData"])
        except CdpError:
            # The stream has ended already, so read it as an ordinary body.
            await self._read_body(flight, copy := replace(flight.hops[-1]))
            start = copy.content
        self._note(flight, *stream.begin(start))
        self.tab.wake()


def _lower(headers: Json) -> dict[str, str]:
    return {name.lower(): str(value) for name, value in headers.items() if not name.startswith(":")}
