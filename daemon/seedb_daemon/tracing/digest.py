"""What a trace shows: where the page's data came from, how it pages, and which requests wrote."""

import re
from collections import defaultdict
from collections.abc import Container

from msgspec import Struct

from seedb.web.json_path import Path
from seedb.web.traffic import Entry
from seedb_daemon.network.noise import is_noise
from seedb_daemon.tracing import pagination, sources
from seedb_daemon.tracing.events import Trace
from seedb_daemon.tracing.fields import RequestFields, endpoint
from seedb_daemon.tracing.origins import Origin, Origins
from seedb_daemon.tracing.pages import TracedPage

_STUDIED_SOURCES = 8
_STUDIED_WRITES = 6
# The most request values to explain, since each is searched for in every earlier response.
EXPLAINED_SLOTS = 150
_READ_WORDS = re.compile(r"search|query|filter|graphql|browse|\b(get|find)|\b(list|feed)\b")
_WRITE_WORDS = re.compile(r"\b(add|create|new|save|update|edit|set|toggle|move|delete|remove|clear)\b")
_GRAPHQL = re.compile(r'"query":\s*"(?:\s|\\n)*(query\b|mutation\b|\{)')


class TracedList(Struct):
    source: sources.DataSource
    run: list[TracedPage]
    paging: pagination.Paging | None
    origins: dict[Path, Origin] = {}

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
    origins = Origins(trace)
    lists: list[TracedList] = []
    likely = sorted(sources.find(trace), key=lambda one: (one.place.single, -one.weight))
    documents = [one for one in trace.requests if one.kind in ("document", "rendered")]
    for source in likely[:_STUDIED_SOURCES]:
        # A list's first page often has another path than the rest.
        entries = documents if source.best.kind == "document" else by_endpoint[source.endpoint]
        answered = [one for one in entries if one.text and (one.status or 0) // 100 == 2]
        lists.append(TracedList(source, *pagination.find(source, answered, trace)))
    lists.sort(key=_rank, reverse=True)
    distinct: dict[tuple[int, bool], TracedList] = {}
    for traced in (one for one in lists if one.run[-1].entry.started >= _beginning(trace)):
        distinct.setdefault((traced.run[-1].entry.number, bool(traced.source.place.rows)), traced)
    lists = list(distinct.values())
    for traced in lists:
        traced.origins = _origins_of(traced, origins)
    reading = {endpoint(page.entry) for one in lists if _only_reads(one) for page in one.run}
    # A page that asks for a token as it loads changes nothing.
    givers = [origin.entry for one in lists for origin in one.origins.values() if origin.entry]
    reading |= {endpoint(entry) for entry in givers if trace.on_load(entry)}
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
    return Digest(trace, lists, writes[:_STUDIED_WRITES], {one.number for group in groups for one in group})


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


def _rank(traced: TracedList) -> tuple[bool, bool, int]:
    """The sort key of a list. JSON gets a bonus, since HTML matches more of the page's text by nature."""
    place = traced.source.place
    paged = bool(traced.paging and traced.paging.seen)
    return paged, not place.single, traced.source.weight * (1 if place.form == "html" else 3)


def _only_reads(traced: TracedList) -> bool:
    """True if its requests only read. A POST that adds an item may answer with the whole list too."""
    source, rule = traced.source, traced.paging
    if source.place.single or source.best.status == 201:
        return False
    words = re.sub(r"_|(?=[A-Z][a-z])", " ", source.endpoint.partition("/")[2]).lower()
    return bool(
        (rule and rule.seen) or ((rule or _READ_WORDS.search(words)) and not _WRITE_WORDS.search(words))
    )


def _writes(entry: Entry, gives_data: bool) -> bool:
    if graphql := _GRAPHQL.search(entry.request_body):
        return graphql[1] == "mutation"
    return entry.method in ("PUT", "PATCH", "DELETE") or (entry.method == "POST" and not gives_data)
