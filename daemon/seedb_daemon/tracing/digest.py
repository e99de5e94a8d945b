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
from seedb_daemon.tracing.pages import ListPage

_STUDIED_SOURCES = 8
_STUDIED_WRITES = 6
# Each is searched for in every earlier response.
EXPLAINED_SLOTS = 150
_ASKING = re.compile(r"search|query|filter|graphql|browse|\b(get|find)|\b(list|feed)\b")
_CHANGING = re.compile(r"\b(add|create|new|save|update|edit|set|toggle|move|delete|remove|clear)\b")
_GRAPHQL = re.compile(r'"query":\s*"(?:\s|\\n)*(query\b|mutation\b|\{)')


class Finding(Struct):
    source: sources.DataSource
    run: list[ListPage]
    paging: pagination.Paging | None
    origins: dict[Path, Origin] = {}

    @property
    def count(self) -> int:
        return sum(len(page.items or []) for page in self.run)

    @property
    def model(self) -> RequestFields:
        """The request that stands for them all: the last, unless the site gave its address."""
        return self.run[0 if self.paging and self.paging.kind == "address" else -1].sent


class Write(Struct):
    sent: RequestFields
    times: int
    origins: dict[Path, Origin]


class Digest(Struct):
    trace: Trace
    # The likeliest first.
    findings: list[Finding]
    writes: list[Write]
    # The numbers of all the requests that wrote.
    writing: set[int]


def digest(trace: Trace) -> Digest:
    by_endpoint: dict[str, list[Entry]] = defaultdict(list)
    for entry in trace.requests:
        if entry.kind != "rendered" and not is_noise(entry):
            by_endpoint[endpoint(entry)].append(entry)
    origins = Origins(trace)
    findings: list[Finding] = []
    likely = sorted(sources.find(trace), key=lambda one: (one.place.single, -one.weight))
    documents = [one for one in trace.requests if one.kind in ("document", "rendered")]
    for source in likely[:_STUDIED_SOURCES]:
        # A list's first page often has another path than the rest.
        entries = documents if source.best.kind == "document" else by_endpoint[source.endpoint]
        answered = [one for one in entries if one.text and (one.status or 0) // 100 == 2]
        findings.append(Finding(source, *pagination.find(source, answered, trace)))
    findings.sort(key=_rank, reverse=True)
    distinct: dict[tuple[int, bool], Finding] = {}
    for finding in (one for one in findings if one.run[-1].entry.started >= _beginning(trace)):
        distinct.setdefault((finding.run[-1].entry.number, bool(finding.source.place.rows)), finding)
    findings = list(distinct.values())
    for finding in findings:
        finding.origins = _origins_of(finding, origins)
    reading = {endpoint(page.entry) for one in findings if _only_reads(one) for page in one.run}
    # A page that asks for a token as it loads changes nothing.
    givers = [origin.entry for one in findings for origin in one.origins.values() if origin.entry]
    reading |= {endpoint(entry) for entry in givers if trace.on_load(entry)}
    groups = [
        [entry for entry in entries if _writes(entry, name in reading) and trace.cause(entry)]
        for name, entries in by_endpoint.items()
    ]
    writes = []
    for group in [group for group in groups if group][-5 * _STUDIED_WRITES :]:
        sent = RequestFields(group[-1])
        writes.append(Write(sent, len(group), explain([sent], origins)))
    # What carries typed text is what the visit was for; the rest may be the page's housekeeping.
    writes.sort(key=lambda one: not any(origin.kind == "typed" for origin in one.origins.values()))
    return Digest(
        trace, findings, writes[:_STUDIED_WRITES], {one.number for group in groups for one in group}
    )


def _beginning(trace: Trace) -> float:
    """A page that was open at the start, and was left at once, is no part of the visit."""
    left = [(step.by == "start", step.command) for step in trace.steps[:2]] == [
        (True, "goto"),
        (False, "goto"),
    ]
    return trace.steps[1].time if left and trace.steps[0].tab == trace.steps[1].tab else 0


def _origins_of(finding: Finding, origins: Origins) -> dict[Path, Origin]:
    run, rule = [page.sent for page in finding.run], finding.paging
    found = explain(run, origins, [rule.slot, *rule.also] if rule else ())
    if rule and rule.kind == "address":
        return explain(run[:1], origins) | {slot: one for slot, one in found.items() if slot[0] == "header"}
    return found


def explain(run: list[RequestFields], origins: Origins, but: Container[Path] = ()) -> dict[Path, Origin]:
    slots = list(dict.fromkeys(slot for sent in run for slot in sent.values if slot not in but))
    slots.sort(key=lambda slot: slot[0] in ("json", "form"))
    return {slot: origins.of(slot, run) for slot in slots[:EXPLAINED_SLOTS]}


def _rank(finding: Finding) -> tuple[bool, bool, int]:
    """HTML has the text of every field and link, so it must be well ahead of JSON to count for more."""
    place = finding.source.place
    paged = bool(finding.paging and finding.paging.seen)
    return paged, not place.single, finding.source.weight * (1 if place.form == "html" else 3)


def _only_reads(finding: Finding) -> bool:
    """A POST that adds an item can answer with the whole list too."""
    source, rule = finding.source, finding.paging
    if source.place.single or source.best.status == 201:
        return False
    words = re.sub(r"_|(?=[A-Z][a-z])", " ", source.endpoint.partition("/")[2]).lower()
    return bool((rule and rule.seen) or ((rule or _ASKING.search(words)) and not _CHANGING.search(words)))


def _writes(entry: Entry, gives_data: bool) -> bool:
    if graphql := _GRAPHQL.search(entry.request_body):
        return graphql[1] == "mutation"
    return entry.method in ("PUT", "PATCH", "DELETE") or (entry.method == "POST" and not gives_data)
