"""Bounds what one tab's log keeps of bodies and messages, by dropping the oldest."""

from collections import deque
from typing import Literal

from seedb.common import limits
from seedb.web.traffic import Entry, StreamMessage

_Piece = Literal["body", "sent"]


class Bodies:
    def __init__(self) -> None:
        self._kept: deque[tuple[Entry, _Piece, int]] = deque()
        self._size = 0

    def keep(self, entry: Entry) -> None:
        self._count(entry, "body", len(entry.body or ""))

    def keep_sent(self, entry: Entry, body: str) -> None:
        entry.request_body = body[: limits.SENT_BODY_BYTES]
        self._count(entry, "sent", len(entry.request_body))

    def keep_message(self, entry: Entry, message: StreamMessage) -> None:
        message.data = message.data[: limits.MESSAGE_CHARACTERS]
        entry.messages.append(message)
        del entry.messages[: -limits.STREAM_MESSAGES]

    def _count(self, entry: Entry, piece: _Piece, size: int) -> None:
        most = 2 * limits.LOGGED_ENTRIES
        while self._kept and (self._size + size > limits.KEPT_BODY_BYTES or len(self._kept) >= most):
            old, gone, freed = self._kept.popleft()
            self._size -= freed
            if gone == "body":
                old.body, old.binary = None, False
            else:
                old.request_body = ""
        self._kept.append((entry, piece, size))
        self._size += size
