"""The events in a trace's events.jsonl, and `Trace`, which holds them in order."""

import bisect
from collections.abc import Iterable
from typing import Any, Literal

import msgspec
from msgspec import Struct

from seedb.common.errors import Code, Error
from seedb.web.traffic import Entry, StreamMessage

FORMAT = 1
TYPED_FIELDS = {"fill": "value", "type": "text", "paste": "text", "select": "options", "upload": "files"}
# A request that starts later than this after a step was not caused by it.
_CAUSE_SECONDS = 4


class _Event(Struct, kw_only=True, omit_defaults=True):
    """The base of all events. Their tags are stored in files, so they must never change."""

    time: float


class StartEvent(_Event, tag="start"):
    format: int
    name: str
    goal: str = ""


class TraceStep(_Event, tag="step"):
    """One step. A later event with the same number replaces it, as when typing goes on."""

    number: int
    tab: str
    # "start" stands for the page that was open already.
    by: Literal["seedb", "person", "start"]
    # The command and its fields, as in a step file.
    action: dict[str, Any]
    # What the field is called, and whether it holds a secret.
    field: str = ""
    secret: bool = False
    # "checkbox" or "radio" if the field is one, and a radio button's label.
    control: str = ""
    choice: str = ""
    changes: list[str] = []
    error: str = ""
    # When it ended, if it took any time.
    until: float = 0

    @property
    def command(self) -> str:
        return str(self.action["command"])

    @property
    def typed(self) -> str | None:
        """The text that it entered, or the one option that it chose."""
        value = self.action.get(TYPED_FIELDS.get(self.command, ""))
        value = value[0] if isinstance(value, list) and len(value) == 1 else value
        return value if isinstance(value, str) else None


class MarkEvent(_Event, tag="mark"):
    note: str


class TextSeen(_Event, tag="view"):
    """The lines of text that appeared in a tab since it was last read."""

    tab: str
    url: str
    title: str = ""
    lines: list[str] = []


class StreamEvent(_Event, tag="streamed"):
    request: int
    message: StreamMessage


class StoredHeader(_Event, tag="kept"):
    """A request header's value, found in the page's storage, under `key` and at `path` in its JSON."""

    value: str
    store: Literal["localStorage", "sessionStorage"]
    key: str
    path: list[str] = []
    parsed: bool = False


class StopEvent(_Event, tag="stop"):
    # Why it is not complete.
    problem: str = ""


Event = StartEvent | TraceStep | MarkEvent | TextSeen | StreamEvent | StoredHeader | StopEvent | Entry
decode = msgspec.json.Decoder(Event).decode


class Trace:
    def __init__(self, events: Iterable[Event]) -> None:
        self.start = StartEvent(time=0, format=FORMAT, name="")
        self.stop: StopEvent | None = None
        self.marks: list[MarkEvent] = []
        self.views: list[TextSeen] = []
        self.kept: dict[str, StoredHeader] = {}
        steps: dict[int, TraceStep] = {}
        requests: dict[int, Entry] = {}
        messages: dict[int, list[StreamMessage]] = {}
        for event in events:
            match event:
                case Entry():
                    requests[event.number] = event
                case TraceStep():
                    steps[event.number] = event
                case TextSeen():
                    self.views.append(event)
                case StreamEvent():
                    messages.setdefault(event.request, []).append(event.message)
                case MarkEvent():
                    self.marks.append(event)
                case StoredHeader():
                    self.kept[event.value] = event
                case StopEvent():
                    self.stop = event
                case StartEvent() if event.format > FORMAT:
                    raise Error(Code.UNSUPPORTED, "a newer seedb made this trace", "upgrade seedb")
                case StartEvent():
                    self.start = event
        for number in messages.keys() & requests.keys():
            requests[number].messages = messages[number]
        self.steps = [steps[number] for number in sorted(steps)]
        self.requests = [requests[number] for number in sorted(requests)]
        self._causes = sorted((step for step in self.steps if step.command != "wait"), key=lambda s: s.time)

    def step_before(self, time: float) -> TraceStep | None:
        index = bisect.bisect_right(self._causes, time, key=lambda step: step.time)
        return self._causes[index - 1] if index else None

    def on_load(self, entry: Entry) -> bool:
        """Whether the page sent it by itself as it loaded."""
        step = self.cause(entry)
        return bool(step and step.command in ("goto", "reload"))

    def cause(self, entry: Entry) -> TraceStep | None:
        """The step that made the page send this request, if any did."""
        step = self.step_before(entry.started)
        if step and entry.started - max(step.time, step.until) <= _CAUSE_SECONDS:
            return step
        return None
