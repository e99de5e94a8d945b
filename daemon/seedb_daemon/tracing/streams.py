"""Finds the lists that came as messages of a WebSocket or an event stream."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from seedb.web.json_path import Path, at
from seedb.web.json_text import NOT_JSON, parse_json
from seedb.web.traffic import Entry, StreamMessage
from seedb_daemon.tracing import markup, sources
from seedb_daemon.tracing.events import Trace
from seedb_daemon.tracing.fields import endpoint, leaves
from seedb_daemon.tracing.pages import TracedPage, turns_page
from seedb_daemon.tracing.pagination import Paging, add_end_signs
from seedb_daemon.tracing.sources import DataSource, PageText, Place

_END_WORD = re.compile(
    r"\W*(\w+[_.:-])?(end|done|eof|eos|complete|completed|finish|finished|last|close)\W*", re.I
)
_STUDIED_MESSAGES = 2000


class Stream(Struct):
    """How to tell the messages of a list from the others, and what ends them."""

    # A text that is in every message with records, and in no other.
    sign: str
    messages: list[StreamMessage]
    # The last message has this event name; or this text; or this value at this path.
    end_event: str = ""
    end_text: str = ""
    end_field: tuple[Path, Any] | None = None
    # True if nothing but the closing of the stream marked its end.
    closed: bool = False

    @property
    def has_end(self) -> bool:
        return bool(self.end_event or self.end_text or self.end_field or self.closed)


def find(
    trace: Trace, shown: PageText
) -> Iterator[tuple[DataSource, list[TracedPage], Paging | None, Stream]]:
    """For each stream's endpoint, the list that the page showed most of. A page of it is one message."""
    by_endpoint: dict[str, list[tuple[Entry, StreamMessage]]] = defaultdict(list)
    for entry in trace.requests:
        texts = [one for one in entry.messages if one.direction == "receive" and not one.binary]
        by_endpoint[endpoint(entry)] += [(entry, one) for one in texts]
    for name, received in by_endpoint.items():
        received = received[-_STUDIED_MESSAGES:]
        if best := _best_place([message for _, message in received], shown):
            place, values = best
            pages = [TracedPage(_as_entry(*one), place, trace.step_before(one[1].time)) for one in received]
            key = _usual_key(values)
            holding = [index for index, page in enumerate(pages) if _holds_records(page, key)]
            if not holding:
                continue
            # The list is what came since the last step that was no page turn.
            causes = [pages[index].cause for index in holding]
            start = next((one for one in reversed(causes) if one and not turns_page(one)), causes[0])
            holding = holding[causes.index(start) :]
            run = [pages[index] for index in holding]
            stream = Stream(_sign(place, key), [message for _, message in received[holding[0] :]])
            if any(page.cause is not start for page in run):
                paging = Paging("computed", ())
                add_end_signs(run, paging)
            else:
                paging = None
                _find_end(
                    stream, *received[holding[-1]], [one for _, one in received[holding[0] : holding[-1]]]
                )
            yield (
                DataSource(name, place, list(values), sources.weight_of(values), run[-1].entry),
                run,
                paging,
                stream,
            )


def _as_entry(entry: Entry, message: StreamMessage) -> Entry:
    return replace(
        entry, body=message.data, started=message.time, status=200, messages=[], response_headers={}
    )


def _data(message: StreamMessage) -> tuple[Place, Any]:
    """A message's JSON. Socket.IO and SignalR put a few characters around it."""
    data = parse_json(message.data)
    return (Place("json"), data) if data is not NOT_JSON else (Place("jsonp"), markup.state(message.data, ""))


def _best_place(messages: list[StreamMessage], shown: PageText) -> tuple[Place, dict[str, set[str]]] | None:
    """The place with the most shown text: a list within messages, or one record in each."""
    found: dict[Place, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for place, data in map(_data, messages):
        records = [
            (replace(place, path=path, single=True), sources.shown_values([at(data, path)], shown))
            for path in _objects(data)
        ]
        for where, values in [*sources.lists_within(data, place, shown), *records]:
            for key, texts in values.items():
                found[where][key] |= texts
    varied = {place: {k: v for k, v in values.items() if len(v) >= 2} for place, values in found.items()}
    # Of a record and the message around it, which hold the same text, the record is the deeper.
    best = max(
        varied, key=lambda one: (sources.weight_of(varied[one]), not one.single, len(one.path)), default=None
    )
    return (best, varied[best]) if best and varied[best] else None


def _objects(data: Any, path: Path = ()) -> Iterator[Path]:
    if isinstance(data, dict):
        yield path
        inner: Any = data.items()
    else:
        # Socket.IO sends ["name", {…}]. A list of objects is no wrapper.
        inner = (
            enumerate(data[:2]) if isinstance(data, list) and data and not isinstance(data[0], dict) else ()
        )
    for key, value in inner if len(path) < 3 else ():
        yield from _objects(value, (*path, key))


def _usual_key(values: dict[str, set[str]]) -> str:
    """The key of the records' most shown field."""
    return max(values, key=lambda key: sources.weight_of({key: values[key]})).partition(".")[0]


def _holds_records(page: TracedPage, key: str) -> bool:
    items = page.items or []
    return bool(items) and (not isinstance(items[0], dict) or key in items[0])


def _sign(place: Place, key: str) -> str:
    """A list is known by its own key, which an empty one has too."""
    names = [step for step in place.path if isinstance(step, str) and step not in ("*", "data")]
    return json.dumps(names[-1] if names and not place.single else key, ensure_ascii=False)


def _find_end(stream: Stream, entry: Entry, last: StreamMessage, before: list[StreamMessage]) -> None:
    """Note what marked the end: a field of the last message with records, a later message, or the closing."""
    earlier = {field for message in before for field in leaves(_data(message)[1])}
    for message in [one for one in stream.messages if one.time >= last.time and one not in before][:4]:
        ends = (field for field in leaves(_data(message)[1]) if field not in earlier and _is_end(*field))
        if _END_WORD.fullmatch(message.event):
            stream.end_event = message.event
        elif _END_WORD.fullmatch(message.data):
            stream.end_text = message.data
        else:
            stream.end_field = next((one for one in ends if message is not last or len(one[0]) == 1), None)
        if stream.has_end:
            return
    stream.closed = entry.ended and not entry.failure


def _is_end(path: Path, value: Any) -> bool:
    name = str(path[-1]) if path else ""
    if isinstance(value, bool):
        return bool(
            _END_WORD.fullmatch(name) if value else re.fullmatch(r"(has_?)?more", name, re.IGNORECASE)
        )
    is_kind = name in ("type", "event", "kind", "op", "action", "t", "msg", "0")
    return is_kind and isinstance(value, str) and bool(_END_WORD.fullmatch(value))
