"""Finds the lists that give only ids or stubs, after which the page makes one request for each item."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from msgspec import Struct

from seedb.web.json_path import Path, at
from seedb.web.json_text import NOT_JSON, parse_json
from seedb.web.traffic import Entry
from seedb_daemon.network.noise import is_noise
from seedb_daemon.tracing import sources
from seedb_daemon.tracing.events import Trace
from seedb_daemon.tracing.fields import RequestFields, as_text, endpoint, leaves
from seedb_daemon.tracing.sources import DataSource, PageText, Place

# So many of a list's first items must each have had a request.
_FIRST_ITEMS = 3
_STUDIED_RESPONSES = 500
_DEEPEST = 6


class Detail(Struct):
    """The request for one item."""

    sent: RequestFields
    # Where the request takes the item's id. With no slot, the id is the whole address.
    slot: Path
    # Where the id is in the item. With no path, the item is the id.
    key: Path
    # Where the item's fields are in the response.
    path: Path
    # Every such request in the trace.
    entries: list[Entry]


class _JsonExchange(Struct):
    sent: RequestFields
    data: Any
    # The number of the step before it.
    step: int


def with_lists(
    found: list[DataSource], trace: Trace, shown: PageText
) -> list[tuple[DataSource, Detail | None]]:
    """The sources, where the list that names the items stands in place of the requests for each."""
    exchanges = _json_exchanges(trace)
    # The requests for one object, by each value that they send and by their address.
    by_value: dict[str, list[tuple[Path, _JsonExchange]]] = defaultdict(list)
    for one in exchanges:
        if isinstance(one.data, dict):
            by_value[one.sent.entry.url].append(((), one))
            for slot, value in one.sent.values.items():
                if slot[0] != "header":
                    by_value[as_text(value)].append((slot, one))
    lists: dict[tuple[str, Path], tuple[DataSource, Detail]] = {}
    for listing in exchanges:
        for path, items in _lists_in(listing.data, ()):
            if made := _detail_of(listing, path, items, by_value, shown):
                source, detail = made
                if earlier := lists.get((source.endpoint, path)):
                    source.weight += earlier[0].weight
                    detail.entries += earlier[1].entries
                lists[source.endpoint, path] = source, detail
    numbers = {entry.number for _, detail in lists.values() for entry in detail.entries}
    rest = [
        one for one in found if one.best.number not in numbers and (one.endpoint, one.place.path) not in lists
    ]
    return [*lists.values(), *((one, None) for one in rest)]


def _json_exchanges(trace: Trace) -> list[_JsonExchange]:
    found: list[_JsonExchange] = []
    for entry in trace.requests:
        is_api = entry.kind in ("xhr", "fetch") and (entry.status or 0) // 100 == 2 and not is_noise(entry)
        if is_api and len(found) < _STUDIED_RESPONSES and (data := parse_json(entry.text)) is not NOT_JSON:
            step = trace.step_before(entry.started)
            found.append(_JsonExchange(RequestFields(entry), data, step.number if step else 0))
    return found


def _lists_in(value: Any, path: Path) -> Iterator[tuple[Path, list[Any]]]:
    if isinstance(value, list) and len(value) >= 2:
        yield path, value
    elif isinstance(value, dict) and len(path) < _DEEPEST:
        for key, inner in value.items():
            yield from _lists_in(inner, (*path, key))


def _detail_of(
    listing: _JsonExchange,
    path: Path,
    items: list[Any],
    by_value: dict[str, list[tuple[Path, _JsonExchange]]],
    shown: PageText,
) -> tuple[DataSource, Detail] | None:
    entry = listing.sent.entry

    def requests(value: Any) -> dict[Path, _JsonExchange]:
        text = as_text(value)
        found = by_value.get(
            urljoin(entry.url, text) if text.startswith("/") and text[1:2] != "/" else text, []
        )
        later = (pair for pair in found if pair[1].sent.entry.number > entry.number)
        return {slot: one for slot, one in later if one.step == listing.step and _only_reads(one.sent.entry)}

    for key, first in leaves(items[0]):
        for slot in requests(first) if as_text(first) else ():
            asked = [requests(at(item, key)).get(slot) for item in items]
            made = list({one.sent.entry.number: one for one in asked if one}.values())
            if not all(asked[:_FIRST_ITEMS]) or len(made) < min(_FIRST_ITEMS, len(items)):
                continue
            # Pages 1, 2 and 3 of a list are no requests for the items 1, 2 and 3.
            if any(at(one.data, path) and isinstance(at(one.data, path), list) for one in made if path):
                continue
            known = sources.shown_values(items, shown)
            values = sources.shown_values([one.data for one in made], shown)
            listed = set().union(*known.values())
            if any(len(texts - listed) >= 2 for texts in values.values()):
                weight = sources.weight_of(known) + sources.weight_of(values)
                source = DataSource(
                    endpoint(entry), Place("json", path=path), [*known, *values], weight, entry
                )
                entries = [one.sent.entry for one in made]
                return source, Detail(made[0].sent, slot, key, _unwrapped(made[0].data), entries)
    return None


def _only_reads(entry: Entry) -> bool:
    """A POST for each item may as well mark it as read, unless it is a GraphQL query."""
    return entry.method == "GET" or ('"query"' in entry.request_body and "mutation" not in entry.request_body)


def _unwrapped(data: Any) -> Path:
    """The path through wrappers such as `{"code": 0, "data": {…}}`."""
    inner = [key for key, value in data.items() if isinstance(value, dict)]
    others = data.keys() - {*inner, "ok", "success", "code", "status", "msg", "message"}
    return (inner[0], *_unwrapped(data[inner[0]])) if len(inner) == 1 and not others else ()
