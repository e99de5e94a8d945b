"""Tells whoever listens of each thing that happens. With nobody listening, it does nothing."""

import contextlib
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any

from seedb.protocol.watching import EventKind, LiveEvent

Listener = Callable[[LiveEvent], None]


class EventBus:
    def __init__(self) -> None:
        self._listeners: list[Listener] = []

    @property
    def has_listeners(self) -> bool:
        return bool(self._listeners)

    def emit(self, kind: EventKind, event: str, **fields: Any) -> None:
        """The fields are those of `LiveEvent`. The policy judges it by its `url` and its `tab`."""
        if self._listeners:
            now = datetime.now(UTC).isoformat(timespec="milliseconds")
            happened = LiveEvent(time=now, kind=kind, event=event, **fields)
            for listener in self._listeners:
                listener(happened)

    @contextlib.contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)
