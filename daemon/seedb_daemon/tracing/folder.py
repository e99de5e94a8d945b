"""A trace's folder: events.jsonl, and the report and step file that are made from it."""

import contextlib
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import msgspec

from seedb.common import files
from seedb.common.errors import Code, Error
from seedb_daemon.tracing import events
from seedb_daemon.tracing.events import Event, StartEvent, StopEvent, Trace

_NAME = re.compile(r"\w([\w.-]{0,58}\w)?")


def is_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


class Folder:
    def __init__(self, state: Path, name: str) -> None:
        if not is_name(name):
            hint = "use up to 60 letters, digits, dots, dashes and underscores, such as order-form"
            raise Error(Code.BAD_VALUE, f"{name[:80]!r} cannot name a trace", hint)
        self.name = name
        self.path = state / "traces" / name
        self.events = self.path / "events.jsonl"
        self.report = self.path / "report.md"
        self.steps = self.path / "steps.json"

    @classmethod
    def existing(cls, state: Path, name: str) -> "Folder":
        folder = cls(state, name)
        if not folder.events.is_file():
            raise Error(Code.BAD_VALUE, f"there is no trace {name!r}", "see `seedb trace list`")
        return folder

    @classmethod
    def all(cls, state: Path) -> list["Folder"]:
        names = (file.parent.name for file in sorted(state.glob("traces/*/events.jsonl")))
        return [cls(state, name) for name in names if is_name(name)]

    def check_free(self) -> None:
        if self.path.exists():
            hint = "choose another name, or replace it with --force"
            raise Error(Code.BAD_VALUE, f"there is a trace {self.name!r} already", hint)

    def create(self) -> None:
        files.private_folder(self.path.parent)
        self.path.mkdir(mode=0o700)
        self.events.touch(mode=0o600)

    def remove(self) -> None:
        if self.path.exists():
            shutil.rmtree(self.path)

    def read(self) -> Trace:
        return Trace(self._events())

    def ends(self) -> tuple[StartEvent | None, bool]:
        """The start event and whether the trace was stopped, from its first and last lines alone."""
        found: list[Event] = []
        with self.events.open("rb") as file:
            first = file.readline()
            file.seek(max(0, self.events.stat().st_size - 1000))
            for line in [first, *file.read().splitlines()[-1:]]:
                with contextlib.suppress(msgspec.DecodeError, UnicodeError):
                    found.append(events.decode(line))
        start = next((event for event in found if isinstance(event, StartEvent)), None)
        return start, any(isinstance(event, StopEvent) for event in found)

    def _events(self) -> Iterator[Event]:
        with self.events.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    yield events.decode(line)
                except (msgspec.DecodeError, UnicodeError) as fault:
                    # A crash can cut the last line short.
                    if line.strip() and line.endswith(b"\n"):
                        message = f"line {number} of {self.events} is damaged: {fault}"
                        raise Error(Code.BAD_VALUE, message, "delete that line") from fault
