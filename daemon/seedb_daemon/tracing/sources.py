"""Finds the responses whose data the page showed."""

import contextlib
import html
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from seedb.common.errors import Error
from seedb.web.json_path import Path, at, dotted
from seedb.web.json_rows import EACH, items_at
from seedb.web.json_text import NOT_JSON, parse_json, unpacked
from seedb.web.list_parser import csv_records, is_csv, json_in_page, xml_records
from seedb.web.traffic import Entry
from seedb_daemon.network.noise import is_noise
from seedb_daemon.tracing import markup
from seedb_daemon.tracing.events import Trace
from seedb_daemon.tracing.fields import endpoint, leaves

_SAMPLED_ITEMS = 60
_SAMPLED_ANSWERS = 400
_COMPARED_WORDS = 7
_DEEPEST = 30
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"\d+|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")
_TOUCHING = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ROW_TAG = re.compile(r"<(?:li|tr|div|article|a|section|dd)[\s>]")
_SPARE_LISTS = 2


class Place(Struct, frozen=True):
    """Where records are in a response."""

    form: Literal["json", "jsonp", "lines", "csv", "state", "html", "xml"]
    # The name of embedded state.
    marker: str = ""
    path: Path = ()
    # The CSS of the rows, in a page or in the text at `path`; or the tag of the rows in XML.
    rows: str = ""
    # One object, and no list.
    single: bool = False

    def data(self, entry: Entry) -> Any:
        match self.form:
            case "html" | "xml":
                return entry.text
            case "lines":
                return [parse_json(line) for line in entry.text.split("\n") if line.strip()]
            case "csv":
                with contextlib.suppress(Error):
                    return csv_records(entry.text)
                return None
            case "json":
                return json_in_page(entry.text) if (data := parse_json(entry.text)) is NOT_JSON else data
        return markup.state(entry.text, self.marker)

    def items(self, data: Any) -> list[Any] | None:
        found = at(data, self.path)
        if self.single:
            return [found] if isinstance(found, dict) else None
        if not self.rows:
            return items_at(data, self.path)
        if isinstance(found, str):
            with contextlib.suppress(Error):
                return list((xml_records if self.form == "xml" else markup.row_texts)(found, self.rows))
        return None


# Each place, with the values that the page showed under each key.
_Found = Iterator[tuple[Place, dict[str, set[str]]]]


class DataSource(Struct):
    endpoint: str
    place: Place
    # The keys whose values were on the page, how many characters those had, and the best response.
    keys: list[str]
    weight: int
    best: Entry
    # Whether a later response had other items there.
    varies: bool = False
    # True if the same responses hold a likelier list.
    spare: bool = False


class PageText:
    """Whether a text was on the page, in constant time: by its words and their neighbours."""

    def __init__(self, trace: Trace) -> None:
        self._known: set[str | tuple[str, str]] = set()
        for view in trace.views:
            text = " ".join(view.lines)
            # Inline elements have no space between them, so a name can be joined to a word or a price.
            for spelling in {text, _TOUCHING.sub(" ", text)}:
                words = _WORD.findall(spelling.casefold())
                self._known.update(words, pairs := list(itertools.pairwise(words)))
                numbers = ((word, number) for word, number in pairs if len(number) > 2 and number.isdigit())
                self._known.update((word, number[:end]) for word, number in numbers for end in (1, 2, 3, 4))

    def __contains__(self, value: Any) -> bool:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            return False
        text = html.unescape(re.sub(r"<[^<>]*>?", " ", str(value)[:300]))
        words = _WORD.findall(text.casefold())[:_COMPARED_WORDS]
        if len(words) == 1:
            return len(words[0]) >= (4 if words[0].isdigit() else 3) and words[0] in self._known
        return bool(words) and all(pair in self._known for pair in itertools.pairwise(words))


def find(trace: Trace, shown: PageText) -> list[DataSource]:
    """For each endpoint and form, the few places that hold the most of what was shown."""
    seen: dict[tuple[str, Place], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    best: dict[tuple[str, Place], Entry] = {}
    varying = set()
    for name, entry in _sampled(trace):
        for place, values in _places(entry, shown):
            key = name, place
            if key in best and any(texts - seen[key][field] for field, texts in values.items()):
                varying.add(key)
            best[key] = entry
            for field, texts in values.items():
                seen[key][field] |= texts
    found = []
    for (name, place), values in seen.items():
        source = DataSource(name, place, list(values), weight_of(values), best[name, place])
        found.append(replace(source, varies=(name, place) in varying))
    chosen: dict[tuple[str, bool], list[DataSource]] = defaultdict(list)
    for source in sorted(found, key=_score, reverse=True):
        better = chosen[source.endpoint, source.place.form == "html"]
        if len(better) <= _SPARE_LISTS and not any(_overlap(source.place, one.place) for one in better):
            better.append(replace(source, spare=bool(better)))
    return [source for group in chosen.values() for source in group]


def weight_of(values: dict[str, set[str]]) -> int:
    """How much text the page showed of these values."""
    return sum(min(len(text), 60) for texts in values.values() for text in texts)


def _overlap(one: Place, other: Place) -> bool:
    """True if one of two places in JSON lies within the other."""
    same = all(a == b or EACH in (a, b) for a, b in zip(one.path, other.path, strict=False))
    return same and one.marker == other.marker and not (one.rows and other.rows)


def _sampled(trace: Trace) -> Iterator[tuple[str, Entry]]:
    """The successful responses of each endpoint. Of very many, only the first and the last ones."""
    answers = defaultdict(list)
    for entry in trace.requests:
        if (
            entry.text
            and (entry.status or 0) // 100 == 2
            and not entry.streams
            and entry.kind != "rendered"
            and not is_noise(entry)
        ):
            answers[endpoint(entry)].append(entry)
    for name, entries in answers.items():
        del entries[_SAMPLED_ANSWERS // 2 : -_SAMPLED_ANSWERS // 2]
        yield from ((name, entry) for entry in entries)


def _score(source: DataSource) -> tuple[bool, float]:
    """The sort key of an endpoint's lists. A nested list, or one that never changes, counts for less."""
    path = source.place.path
    depth = 0.3 if EACH in path[:-1] else 0.31 if any(isinstance(step, int) for step in path) else 1
    return not source.place.single, source.weight * depth * (10 if source.varies else 1)


def _places(entry: Entry, shown: PageText) -> _Found:
    if (data := parse_json(entry.text)) is not NOT_JSON:
        yield from _in_json(data, Place("json"), shown)
    elif entry.text.startswith("{") and NOT_JSON not in (data := Place("lines").data(entry)):
        yield from _in_list(data, Place("lines"), shown)
    elif re.match(r"[\w$./* &;=']{1,150}\(\s*[{\[]", entry.text):
        yield from _in_json(markup.state(entry.text, ""), Place("jsonp"), shown)
    elif is_csv(entry.mime, entry.url):
        yield from _in_list(Place("csv").data(entry) or [], Place("csv"), shown)
    elif "html" in entry.mime:
        if (data := json_in_page(entry.text)) is not NOT_JSON:
            yield from _in_json(data, Place("json"), shown)
        for marker, data in markup.states(entry.text):
            yield from _in_json(data, Place("state", marker), shown)
        yield from _in_html(entry.text, Place("html"), shown)
    elif "xml" in entry.mime:
        for tag in markup.xml_tags(entry.text):
            yield from _in_list(xml_records(entry.text, tag), Place("xml", rows=tag), shown)


def _in_html(text: str, place: Place, shown: PageText) -> _Found:
    for css, rows in markup.row_selectors(text):
        # Parts of a row may be hidden, so one shown text is enough, unless many rows have that text.
        counts = Counter(text for row in rows for text in row)
        seen = [{text for text in row if counts[text] <= len(rows) / 3 and text in shown} for row in rows]
        long = [text for text in counts if len(text) > 3]
        if (
            sum(map(bool, seen)) >= max(3, len(rows) / 2)
            and sum(text in shown for text in long) > len(long) / 4
        ):
            yield replace(place, rows=css), {"text": set().union(*seen)}


def _in_json(data: Any, place: Place, shown: PageText) -> _Found:
    yield from lists_within(data, place, shown)
    if isinstance(data, dict) and len(values := shown_values([data], shown)) >= 2:
        yield replace(place, single=True), values


def lists_within(value: Any, place: Place, shown: PageText) -> _Found:
    value, path = unpacked(value), place.path
    if isinstance(value, str) and not any(isinstance(step, int) for step in path):
        if len(_ROW_TAG.findall(value)) >= 3:
            yield from _in_html(value, place, shown)
    elif isinstance(value, list) and len(path) < _DEEPEST:
        yield from _in_list(value, place, shown)
        for index, item in enumerate(value[:3]):
            yield from lists_within(item, replace(place, path=(*path, index)), shown)
        for inner in dict.fromkeys(inner for item in value[:3] for inner in _record_lists(item)):
            yield from _in_list(
                items_at(value, (EACH, *inner)) or [], replace(place, path=(*path, EACH, *inner)), shown
            )
    elif isinstance(value, dict) and len(path) < _DEEPEST:
        by_id = sum(bool(re.search(r"\d", key)) for key in value) > max(1, len(value) / 2)
        if by_id and all(isinstance(item, dict) for item in value.values()):
            yield from _in_list(list(value.values()), replace(place, path=(*path, EACH)), shown)
        for key, inner in itertools.islice(value.items(), 3 if by_id else None):
            if isinstance(inner, dict | list) or (isinstance(inner, str) and len(inner) > 20):
                yield from lists_within(inner, replace(place, path=(*path, key)), shown)


def _record_lists(item: Any, path: Path = ()) -> Iterator[Path]:
    if isinstance(item, list) and item and isinstance(item[0], dict) and path:
        yield path
    elif isinstance(item, dict):
        for key, inner in item.items():
            yield from _record_lists(inner, (*path, key))


def _in_list(items: list[Any], place: Place, shown: PageText) -> _Found:
    values = shown_values(items[:_SAMPLED_ITEMS], shown)
    # A value that every item has, such as its type, says nothing about where the list came from.
    values = {name: texts for name, texts in values.items() if len(texts) >= min(2, len(items))}
    if values and (isinstance(items[0], dict) or len(items) > 2):
        yield place, values


def shown_values(items: list[Any], shown: PageText) -> dict[str, set[str]]:
    values = defaultdict(set)
    for item in items:
        for path, value in itertools.islice(leaves(item), 200):
            # A list within an item is a place of its own.
            if not any(isinstance(step, int) for step in path[isinstance(item, list) :]) and value in shown:
                values[dotted(path)].add(str(value))
    return values
