"""Finds a trace's step or request by its id, and the requests that held a text."""

import re
from collections.abc import Iterator

from seedb.common.errors import Code, Error
from seedb.common.quoting import cut
from seedb.protocol.traces import Found
from seedb.web.json_path import dotted
from seedb.web.json_text import NOT_JSON, parse_json
from seedb.web.traffic import Entry
from seedb_daemon.network.render import line, short_url
from seedb_daemon.tracing import markup, report
from seedb_daemon.tracing.events import Trace, TraceStep
from seedb_daemon.tracing.fields import RequestFields, as_text, label, leaves

_PLACES = 3
_REQUESTS = 30


def by_id(trace: Trace, id: str) -> TraceStep | Entry:
    if found := re.fullmatch(r"([rs]?)(\d{1,15})", id.strip().lower()):
        among: list[Entry] | list[TraceStep] = trace.requests if found[1] == "r" else trace.steps
        for one in among:
            if one.number == int(found[2]):
                return one
    hint = f"give a step such as 3 or a request such as r12, from `seedb trace show {trace.start.name}`"
    raise Error(Code.BAD_VALUE, f"the trace has no {id[:40]!r}", hint)


def step_text(trace: Trace, step: TraceStep) -> str:
    lines = [
        f"{step.number}. {report.step_line(step)}",
        f"in {step.tab}" + ", by the person" * (step.by == "person"),
    ]
    requests = report.caused(trace).get(step.number, [])
    lines += [line(entry, entry.page).text for entry in requests[:_REQUESTS]]
    lines += [f"… {len(requests) - _REQUESTS} more requests"] * (len(requests) > _REQUESTS)
    lines += [cut(change, 200) for change in report.changes(trace)[step.number][:_REQUESTS]]
    return "\n".join([*lines, *filter(None, [step.error])])


def holding(trace: Trace, text: str) -> Iterator[Found]:
    for entry in trace.requests:
        if places := list(_places(entry, text)):
            step = trace.cause(entry)
            where = ", ".join(places[:_PLACES]) + f" and {len(places) - _PLACES} more" * (
                len(places) > _PLACES
            )
            yield Found(
                text=f"{entry.id} {entry.method} {cut(short_url(entry.url, entry.page), 100)}: {where}",
                id=entry.id,
                method=entry.method,
                url=entry.url,
                step=step.number if step else None,
                where=places,
            )


def _places(entry: Entry, text: str) -> Iterator[str]:
    wanted = text.casefold()
    for slot, value in RequestFields(entry).values.items():
        if wanted in as_text(value).casefold():
            yield f"sent in {label(slot)}".replace("`", "")
    yield from (f"response header {k}" for k, v in entry.response_headers.items() if wanted in v.casefold())
    if entry.holds(text):
        data = parse_json(entry.text)
        parts = [("", data)] if data is not NOT_JSON else markup.states(entry.text)
        paths = [
            " ".join(filter(None, ["response", marker, dotted(path)]))
            for marker, part in parts
            for path, value in leaves(part)
            if wanted in as_text(value).casefold()
        ]
        yield from paths or ["messages" if entry.messages else "response"]
