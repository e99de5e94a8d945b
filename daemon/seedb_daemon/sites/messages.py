"""The messages that a tab's page has received over WebSockets and event streams, for `collect`."""

import itertools
from collections import deque

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.fetch import CapturedResponse, TabResponse
from seedb.web.har import message_exchange
from seedb.web.traffic import Entry, StreamMessage
from seedb.web.url_patterns import url_matches
from seedb_daemon.tabs.tab import SEEDB, Part, Tab


class Messages(Part):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        # Each message with its stream. None stands for the stream's end.
        self._kept: deque[tuple[Entry, StreamMessage | None]] = deque()
        self._size = 0
        # The number of the message before the first that is kept, and of the last that found no room.
        self._before = self._lost = 0
        tab.on("message", self._add)
        tab.on("answered", lambda entry: self._add(entry, None) if entry.streams else None)

    def forget(self) -> None:
        self._before += len(self._kept)
        self._size = self._lost = 0
        self._kept.clear()

    async def next(self, request: TabResponse) -> CapturedResponse | None:
        """The first matching message after the number `request.after`."""
        await self.tab.until(lambda: self._find(request), request.wait)
        if self._lost > request.after:
            message = "the page got messages faster than they were collected, so some are lost"
            raise Error(Code.TOO_LARGE, message, "ask the site for less at once")
        if not (found := self._find(request)):
            return None
        number, entry, received = found
        if not received and entry.failure:
            message = f"the stream from {entry.url.partition('?')[0]} broke off: {entry.failure}"
            raise Error(Code.NETWORK, message, "check the connection, and try again")
        return CapturedResponse(number, message_exchange(entry.url, received))

    def _find(self, request: TabResponse) -> tuple[int, Entry, StreamMessage | None] | None:
        start = max(0, request.after - self._before)
        later = enumerate(itertools.islice(self._kept, start, None), self._before + start + 1)
        return next(
            ((number, *one) for number, one in later if url_matches(request.pattern, one[0].url)), None
        )

    def _add(self, entry: Entry, message: StreamMessage | None) -> None:
        if message and (message.direction == "send" or message.binary):
            return
        self._kept.append((entry, message))
        self._size += len(message.data) if message else 0
        # Only a site function's own tab is likely to be asked for them all.
        most = limits.UNCOLLECTED_MESSAGES if self.tab.owner == SEEDB else limits.STREAM_MESSAGES
        while len(self._kept) > most or self._size > limits.UNCOLLECTED_CHARACTERS:
            _, dropped = self._kept.popleft()
            self._size -= len(dropped.data) if dropped else 0
            self._lost = self._before = self._before + 1
        self.tab.wake()
