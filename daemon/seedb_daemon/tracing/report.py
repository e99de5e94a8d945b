"""A digest as a page or two of Markdown."""

from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import urlsplit

from seedb.common.quoting import cut
from seedb.web.json_path import Path, dotted
from seedb.web.traffic import Entry
from seedb_daemon.network.noise import is_noise
from seedb_daemon.network.render import operation, outcome, short_url
from seedb_daemon.tracing.digest import Digest, TracedList
from seedb_daemon.tracing.events import Trace, TraceStep
from seedb_daemon.tracing.fields import RequestFields, as_text, endpoint, label, leaves
from seedb_daemon.tracing.origins import Origin
from seedb_daemon.tracing.pages import Cursor
from seedb_daemon.tracing.pagination import Paging
from seedb_daemon.tracing.steps import describe

_STEPS = 24
_REQUESTS_A_STEP = 3
_SOURCES = 3
_VALUES = 10
_ENDS = {
    "more": "`{}` is false or empty",
    "done": "`{}` is true",
    "pages": "`{}` pages are read",
    "total": "`{}` items are read",
}


def report(digest: Digest) -> str:
    trace = digest.trace
    name = trace.start.name
    noise = sum(map(is_noise, trace.requests))
    lines = [
        f"# Trace {name}",
        "",
        *([f"Goal: {_line(trace.start.goal, 300)}", ""] if trace.start.goal else []),
    ]
    lines.append(f"{len(trace.steps)} steps, {len(trace.requests) - noise} requests.")
    if problem := trace.stop.problem if trace.stop else "it has not been stopped":
        lines[-1] += f" It may be incomplete: {problem}."
    lines += ["", "## Timeline", "", *_timeline(digest), "", "## Data"]
    for number, traced in enumerate(digest.lists[:_SOURCES], 1):
        lines += [] if traced.source.spare else ["", *_data(number, traced)]
    if not digest.lists:
        lines += ["", "No data source was found: no response holds a list or record that the page showed."]
    if streams := [entry for entry in trace.requests if entry.messages][:_SOURCES]:
        lines += ["", *(f"- {_request(one)} carried {len(one.messages)} messages." for one in streams)]
    lines += ["", "## Writes", ""]
    for write in digest.writes:
        step = trace.cause(write.sent.entry)
        times = f", {write.times} times" if write.times > 1 else ""
        lines.append(f"- {_request(write.sent.entry)}, in step {step.number if step else '?'}{times}")
        lines += [f"  {line}" for line in _values(write.sent, write.origins)]
    lines += [] if digest.writes else ["None seen."]
    export = f"`seedb trace export {name} --as {'lib' if digest.lists else 'script'}`"
    return "\n".join(
        [*lines, "", f"Next: {export}, `seedb trace show {name} ID`, `seedb replay {name}`.", ""]
    )


def _line(text: str, length: int) -> str:
    return cut(" ".join(text.split()), length)


def _code(text: str, length: int = 60) -> str:
    return "`" + _line(text, length).replace("`", "'") + "`"


def _request(entry: Entry) -> str:
    what = f"{entry.method} {short_url(entry.url, entry.page)}"
    return " ".join(filter(None, [entry.id, _code(what, 90), operation(entry), outcome(entry)]))


def caused(trace: Trace) -> dict[int, list[Entry]]:
    """The requests of each step by its number, without noise; under 0, those that no step caused."""
    found = defaultdict(list)
    for entry in trace.requests:
        if entry.kind != "rendered" and not is_noise(entry):
            step = trace.cause(entry)
            found[step.number if step else 0].append(entry)
    return found


def changes(trace: Trace) -> dict[int, list[str]]:
    """What each step changed, by its number: the action's report, or else the text that appeared."""
    found = {step.number: list(step.changes) for step in trace.steps}
    urls: dict[str, str] = {}
    for view in trace.views:
        step = trace.step_before(view.time)
        if step and step.by == "person":
            moved = urls.get(view.tab) != view.url
            found[step.number] += [f"now at {view.url}"] if moved else [f"+ {one}" for one in view.lines[:8]]
        urls[view.tab] = view.url
    return found


def step_line(step: TraceStep) -> str:
    action = dict(step.action)
    if step.secret:
        action |= {key: "•••" for key in ("value", "text") if key in action}
    return describe(action)


def _timeline(digest: Digest) -> list[str]:
    trace = digest.trace
    requests, changed = caused(trace), changes(trace)
    important = {page.entry.number for one in digest.lists for page in one.run} | digest.writing
    steps, gap = trace.steps, []
    if len(steps) > _STEPS:
        steps, hidden = steps[: _STEPS - 8] + steps[-8:], steps[_STEPS - 8 : -8]
        gap = [(hidden[0].time, f"- … steps {hidden[0].number} to {hidden[-1].number}")]
    lines = [*gap, *((mark.time, f"- **Mark:** {_line(mark.note, 200)}") for mark in trace.marks[:_STEPS])]
    tabs = len({step.tab for step in trace.steps}) > 1
    for step in steps:
        who = {"person": " by the person", "start": " was open", "seedb": ""}[
            step.by
        ] + f" in {step.tab}" * tabs
        facts = [f"failed: {_line(step.error, 100)}"] if step.error else []
        facts += _requests(requests.get(step.number, []), important)
        if came := changed[step.number]:
            facts.append(_code(came[0], 70) + f" and {len(came) - 1} more changes" * (len(came) > 1))
        text = f"{step.number}. {_code(step_line(step), 130)}{who}" + (
            " → " + "; ".join(facts) if facts else ""
        )
        lines.append((step.time, text))
    ordered = [text for _, text in sorted(lines, key=lambda line: line[0])]
    if own := _requests(requests.get(0, []), important):
        ordered.append("- By the page itself: " + "; ".join(own))
    return ordered or ["Nothing happened."]


def _requests(entries: list[Entry], important: set[int]) -> list[str]:
    groups = defaultdict(list)
    for entry in entries:
        groups[endpoint(entry)].append(entry)
    ranked = sorted(groups.values(), key=lambda group: not any(one.number in important for one in group))
    shown = sorted(ranked[:_REQUESTS_A_STEP], key=lambda group: group[0].number)
    more = sum(map(len, ranked[_REQUESTS_A_STEP:]))
    lines = [
        _request(min(group, key=lambda one: bool(one.failure))) + f" ×{len(group)}" * (len(group) > 1)
        for group in shown
    ]
    return lines + [f"{more} more requests"] * bool(more)


def location_text(traced: TracedList) -> str:
    place = traced.source.place
    if place.rows:
        inside = f" at {_code(dotted(place.path), 200)} of the JSON" * bool(place.path)
        return f"the {'XML' if place.form == 'xml' else 'HTML'}{inside}, as rows `{place.rows}`"
    if place.form in ("lines", "csv"):
        return "the JSON lines" if place.form == "lines" else "the CSV"
    if traced.stream:
        return "its messages" + f", at {_code(dotted(place.path), 200)}" * bool(place.path)
    within = f"the embedded state `{place.marker}`" if place.form == "state" else f"the {place.form.upper()}"
    return f"{within}, at {_code(dotted(place.path), 200)}" if place.path else f"{within}, at its top"


def list_line(traced: TracedList) -> str:
    """A list in one line, for choosing among several."""
    page, place = traced.run[0], traced.source.place
    example = next(
        (text for _, text in leaves((page.items or [""])[0]) if isinstance(text, str) and text), ""
    )
    count = "one record" if place.single and not traced.stream else f"{traced.count} items"
    return f"{page.entry.id}: {count} in {location_text(traced)}" + f", such as {_code(example, 40)}" * bool(
        example
    )


def _data(number: int, traced: TracedList) -> Iterator[str]:
    first, place = traced.run[0], traced.source.place
    address = urlsplit(first.entry.url)
    every = list(dict.fromkeys(page.entry.id for page in traced.run))
    ids = ", ".join(every[:5]) + "…" * (len(every) > 5)
    what = f"{first.entry.method} {address.scheme}://{address.netloc}{address.path} {operation(first.entry)}"
    yield f"### {number}. {_code(what, 160)} ({ids})"
    yield ""
    count = "One record" if place.single and not traced.stream else f"{traced.count} items"
    keys = ", ".join(_code(key, 40) for key in traced.source.keys[:8] if key)
    shown = f"; the page showed {keys}" if keys and not (place.rows and place.form != "xml") else ""
    yield f"- {count} in {location_text(traced)}{shown}."
    if detail := traced.detail:
        yield f"- Each item takes a request, such as {_request(detail.sent.entry)}."
    if traced.paging:
        yield f"- Paging: {paging_text(traced.paging)}."
    elif not traced.source.place.single:
        yield "- Paging: none seen."
    yield from _values(traced.request, traced.origins)


def paging_text(paging: Paging) -> str:
    cursor, where = paging.cursor, paging.slot and label(paging.slot)
    if paging.kind == "computed":
        how = "by a value that the page computes"
    elif cursor and cursor.where == "next":
        how = "by the site's link to the next page"
    elif cursor and paging.kind == "address":
        how = f"by the address in {_cursor_text(cursor)} of the previous response"
    elif cursor:
        parts = {paging.slot: cursor, **paging.also}.items()
        told = ", and ".join(f"{label(slot)} is {_cursor_text(part)}" for slot, part in parts)
        how = f"by cursor: {told} of the previous response"
    elif paging.kind == "page":
        how = f"by page number: {where} counts from {paging.start}"
    else:
        step = paging.step or "the size of each page"
        how = f"by offset: {where} starts at {paging.start} and grows by {step}"
    last = f"there is no {paging.kind}" if cursor else "a page is empty"
    sign = paging.end or paging.total
    end = _ENDS[sign.kind].format(dotted(sign.path)) if sign else last
    end += ", as that header says" * bool(sign and sign.header)
    return f"{how}; it ends when {end}" + " (going by the name: one page was seen)" * (not paging.seen)


def _cursor_text(cursor: Cursor) -> str:
    name = _code(f"{cursor.attribute}=" * bool(cursor.attribute) + dotted(cursor.path), 200)
    place = {"body": name, "field": f"the form field {name}", "number": "the link with the next number"}.get(
        cursor.where
    )
    return f"`{cursor.parameter}` in " * bool(cursor.parameter) + (place or f"the {cursor.where} {name}")


def _values(sent: RequestFields, origins: dict[Path, Origin]) -> list[str]:
    lines, constants = [], []
    for slot, origin in origins.items():
        value = as_text(sent.values.get(slot))
        if origin.kind != "constant":
            shown = (
                f" {_code(value, 40)}"
                if origin.kind in ("typed", "clicked", "address") and "masked" not in value
                else ""
            )
            lines.append(f"- {label(slot)}{shown}: {origin.text}")
        elif slot[0] != "path" and slot[1:] != ("accept",):
            constants.append(_code(f"{dotted(slot[1:])}={value}", 40))
    if len(lines) > _VALUES:
        lines[_VALUES:] = [f"- … {len(lines) - _VALUES} more values"]
    if constants:
        lines.append("- Constant: " + ", ".join(constants[:_VALUES]) + "…" * (len(constants) > _VALUES))
    return lines
