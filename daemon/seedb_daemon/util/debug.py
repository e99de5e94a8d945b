"""`--debug`: a command's RPC and CDP traffic, sent to its caller."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import msgspec

from seedb.web.redact import structure_only

_LONGEST_LINE = 400


class Sink:
    """Where debug lines go. It is closed when the command ends, as tasks that it started may run on."""

    def __init__(self, note: Callable[[str], None]) -> None:
        self._note = note
        self.open = True

    def log(self, heading: str, value: Any) -> None:
        if self.open:
            body = msgspec.json.encode(structure_only(msgspec.to_builtins(value))).decode()
            self._note(f"debug: {heading} {body}"[:_LONGEST_LINE])


sink: ContextVar[Sink | None] = ContextVar("sink", default=None)
