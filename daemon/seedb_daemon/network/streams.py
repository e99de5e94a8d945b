"""Splits the bytes of a `text/event-stream` into events."""

import re
import time

from seedb.common import limits
from seedb.web.traffic import StreamMessage

_BLANK_LINE = re.compile(rb"\r?\n\r?\n")


class EventStream:
    def __init__(self) -> None:
        self._rest = b""
        self._begun = False

    def begin(self, start: bytes) -> list[StreamMessage]:
        """Add the bytes that were sent before the first `feed`."""
        self._rest, self._begun = start + self._rest, True
        return self.feed(b"")

    def feed(self, data: bytes) -> list[StreamMessage]:
        self._rest += data
        if not self._begun:
            return []
        *events, rest = _BLANK_LINE.split(self._rest)
        self._rest = rest[-4 * limits.MESSAGE_CHARACTERS :]
        return [message for event in events if (message := _message(event))]


def _message(event: bytes) -> StreamMessage | None:
    lines = (line.decode(errors="replace").partition(":") for line in event.splitlines())
    fields = [(name, value.removeprefix(" ")) for name, _, value in lines]
    data = [value for name, value in fields if name == "data"]
    return (
        StreamMessage(time.time(), "receive", "\n".join(data), dict(fields).get("event", ""))
        if data
        else None
    )
