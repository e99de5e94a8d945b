"""What a trace shows: where the page's data came from, how it pages, and which requests wrote."""

import re
from collections import defaultdict
from collections.abc import Container

from msgspec import Struct

from seedb.web.json_path import Path
from seedb.web.redact import STAND_IN
from seedb.web.traffic import Entry
from seedb_daemon.network.noise import is_noise
from seedb_daemon.tracing import details, pagination, sources, streams
from seedb_daemon.tracing.choices import Choices
from seedb_daemon.tracing.events import Trace
from seedb_daemon.tracing.fields import RequestFields, endpoint, name_of
from seedb_daemon.tracing.origins import Origin, Origins
from seedb_daemon.tracing.pages import TracedPage

_STUDIED_SOURCES = 10
_STUDIED_WRITES = 6
# The most request values to explain, since each is searched for in every earlier response.
EXPLAINED_SLOTS = 150
_READ_WORDS = re.compile(r"search|query|filter|graphql|browse|\b(get|find)|\b(list|feed)\b")
_WRITE_WORDS = re.compile(r"\b(add|create|new|save|update|edit|set|toggle|move|delete|remove|clear)\b")
RENEWS_TOKEN = re.compile(r"refresh|renew|/token|re-?auth", re.IGNORECASE)
_SEARCH_FIELDS = ("q", "search", "keyword", "keywords", "kw")
_GRAPHQL = re.compile(r'"query":\s*"(?:\s|\\n)*(query\b|mutation\b|\{)')


class TracedList(Struct):
    source: sources.DataSource
    run: list[TracedPage]
    paging: pagination.Paging | None
    origins: dict[Path, Origin] = {}
    # If each item took a request of its own, or the items came as messages.
    detail: details.Detail | None = None
    stream: streams.Stream | None = None

    @property
    def count(self) -> int:
        return sum(len(page.items or []) for page in self.run)

    @property
    def request(self) -> RequestFields:
        """The request to describe and export: the last, or the first if the site gave the later addresses."""
        return self.run[0 if self.paging and self.paging.kind == "address" else -1].sent


class Write(Struct):
    sent: RequestFields
    times: int
    origins: dict[Path, Origin]


class Digest(Struct):
    trace: Trace
    origins: Origins
    # The list that the visit was most likely for comes first.
    lists: list[TracedList]
    writes: list[Write]
    # The numbers of all the requests that wrote.
    writing: set[int]


def digest(trace: Trace) -> Digest:
    by_endpoint: dict[str, list[Entry]] = defaultdict(list)
    for entry in trace.requests:
        if entry.kind != "rendered" and not is_noise(entry):
            by_endpoint[endpoint(entry)].append(entry)
    origins = Origins(trace, choices := Choices(trace))
    lists = _lists(trace, by_endpoint, choices)
    for traced in lists:
        traced.origins = {} if traced.stream else _origins_of(traced, origins)
    reading = {endpoint(page.entry) for one in lists if _only_reads(one) for page in one.run}
    reading |= {endpoint(one.detail.sent.entry) for one in lists if one.detail}
    # A page that asks for a token as it loads, or renews one, changes nothing.
    givers = [origin.entry for one in lists for origin in one.origins.values() if origin.entry]
    reading |= {endpoint(entry) for entry in givers if trace.on_load(entry)}
    reading |= {endpoint(entry) for entry in trace.requests if _renews_token(entry, lists)}
    groups = [
        [entry for entry in entries if _writes(entry, name in reading) and trace.cause(entry)]
        for name, entries in by_endpoint.items()
    ]
    writes = []
    for group in [group for group in groups if group][-5 * _STUDIED_WRITES :]:
        sent = RequestFields(group[-1])
        writes.append(Write(sent, len(group), explain([sent], origins)))
    # Writes that carry typed text come first. The others may be the page's housekeeping.
    writes.sort(key=lambda one: not any(origin.kind == "typed" for origin in one.origins.values()))
    return Digest(
        trace, origins, lists, writes[:_STUDIED_WRITES], {one.number for group in groups for one in group}
    )


def _lists(trace: Trace, by_endpoint: dict[str, list[Entry]], choices: Choices) -> list[TracedList]:
    shown = sources.PageText(trace)
    found = details.with_lists(sources.find(trace, shown), trace, shown)
    found.sort(key=lambda one: (one[0].spare, one[0].place.single, -one[0].weight))
    # A list's first page often has another path than the rest, which may be fragments of HTML.
    pages = [one for one in trace.requests if one.kind in ("document", "rendered") or "html" in one.mime]
    lists = []
    for source, detail in found[:_STUDIED_SOURCES]:
        entries = pages if source.best.kind == "document" else by_endpoint[source.endpoint]
        answered = [one for one in entries if one.text and (one.status or 0) // 100 == 2]
        lists.append(TracedList(source, *pagination.find(source, answered, trace, choices), detail=detail))
    for source, run, paging, stream in streams.find(trace, shown):
        lists.append(TracedList(source, run, paging, stream=stream))
    lists = [one for one in lists if one.run[-1].entry.started >= _beginning(trace)]
    lists.sort(key=lambda one: _rank(one, trace, choices), reverse=True)
    distinct: list[TracedList] = []
    for traced in lists:
        same = next((index for index, one in enumerate(distinct) if _same_list(one, traced)), None)
        if same is None:
            distinct.append(traced)
        elif _numbers(traced) > _numbers(distinct[same]):
            distinct[same] = traced
    return distinct


def _numbers(traced: TracedList) -> set[int]:
    return {page.entry.number for page in traced.run}


def _same_list(one: TracedList, other: TracedList) -> bool:
    """True if they have the same items in some response."""
    items = {page.entry.number: page.items for page in one.run if page.items}
    return any(page.items and items.get(page.entry.number) == page.items for page in other.run)


def _beginning(trace: Trace) -> float:
    """When the visit began. A page that was open at the start and left at once does not count."""
    left = [(step.by == "start", step.command) for step in trace.steps[:2]] == [
        (True, "goto"),
        (False, "goto"),
    ]
    return trace.steps[1].time if left and trace.steps[0].tab == trace.steps[1].tab else 0


def _origins_of(traced: TracedList, origins: Origins) -> dict[Path, Origin]:
    run, rule = [page.sent for page in traced.run], traced.paging
    found = explain(run, origins, [rule.slot, *rule.also] if rule else ())
    if rule and rule.kind == "address":
        return explain(run[:1], origins) | {slot: one for slot, one in found.items() if slot[0] == "header"}
    return found


def explain(run: list[RequestFields], origins: Origins, but: Container[Path] = ()) -> dict[Path, Origin]:
    slots = list(dict.fromkeys(slot for sent in run for slot in sent.values if slot not in but))
    slots.sort(key=lambda slot: slot[0] in ("json", "form"))
    return {slot: origins.of(slot, run) for slot in slots[:EXPLAINED_SLOTS]}


def _rank(traced: TracedList, trace: Trace, choices: Choices) -> tuple[bool | int, ...]:
    """The sort key of a list. One that the visit's own steps loaded and paged through comes first."""
    source = traced.source
    in_trace = [page for page in traced.run if page.cause and page.cause.by != "start"]
    # A box that is polled, or stands on every page, was not asked for.
    earlier = (one for one in trace.requests if one.number < traced.run[0].entry.number)
    is_new = len(traced.run) > 1 or all(one.text != traced.run[0].entry.text for one in earlier)
    paged = bool(in_trace and len(traced.run) > 1)
    asked_for = bool(traced.stream) or choices.count(traced.run[0].sent) > 0
    # JSON gets a bonus, since HTML matches more of the page's text by nature.
    weight = source.weight * (1 if source.place.form == "html" else 3)
    return not source.spare, not source.place.single, bool(in_trace and is_new), paged, asked_for, weight


def _only_reads(traced: TracedList) -> bool:
    """True if its requests only read. A POST that adds an item may answer with the whole list too."""
    source, rule = traced.source, traced.paging
    if (source.place.single and not traced.stream) or source.best.status == 201:
        return False
    words = re.sub(r"_|(?=[A-Z][a-z])", " ", source.endpoint.partition("/")[2]).lower()
    in_body = (slot for slot in traced.run[0].sent.values if slot[0] == "json")
    searches = any(name_of(slot).lower() in _SEARCH_FIELDS for slot in in_body)
    return bool(
        (rule and rule.seen)
        or ((rule or searches or _READ_WORDS.search(words)) and not _WRITE_WORDS.search(words))
    )


def _renews_token(entry: Entry, lists: list[TracedList]) -> bool:
    """True if it is named as a renewal, and its response has a secret that a list's requests send."""
    if not RENEWS_TOKEN.search(entry.url):
        return False
    sent = " ".join(text for one in lists for page in one.run for text in page.entry.request_headers.values())
    given = STAND_IN.finditer(f"{entry.text} {entry.response_headers.get('set-cookie', '')}")
    return not {one[0] for one in given}.isdisjoint(one[0] for one in STAND_IN.finditer(sent))


def _writes(entry: Entry, gives_data: bool) -> bool:
    if graphql := _GRAPHQL.search(entry.request_body):
        return graphql[1] == "mutation"
    return entry.method in ("PUT", "PATCH", "DELETE") or (entry.method == "POST" and not gives_data)
