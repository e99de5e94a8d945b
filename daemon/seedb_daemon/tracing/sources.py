"""Finds the responses whose data the page showed."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from seedb_daemon.network.entry import NOT_JSON, Entry, parse_json
from seedb_daemon.network.noise import is_noise
from seedb_daemon.network.shapes import Path, dotted, lists
from seedb_daemon.tracing import markup
from seedb_daemon.tracing.events import Trace
from seedb_daemon.tracing.fields import at, endpoint, leaves

_SAMPLED_ITEMS = 60
_WORD = re.compile(r"[^\W_]+")


class Place(Struct, frozen=True):
    """Where records are in a response. `marker` names embedded state, or is the CSS of the rows."""

    form: Literal["json", "jsonp", "state", "html"]
    marker: str = ""
    path: Path = ()
    # One object, and no list.
    single: bool = False

    def data(self, entry: Entry) -> Any:
        if self.form == "json":
            return parse_json(entry.text)
        return (markup.rows if self.form == "html" else markup.state)(entry.text, self.marker)

    def items(self, data: Any) -> list[Any] | None:
        found = at(data, self.path)
        return (
            [found] if self.single and isinstance(found, dict) else found if isinstance(found, list) else None
        )


class Source(Struct):
    endpoint: str
    place: Place
    # The keys whose values were on the page, how many characters those had, and the best response.
    keys: list[str]
    weight: int
    best: Entry


class Shown:
    """Whether a text was on the page, in constant time: by its words and their neighbours."""

    def __init__(self, trace: Trace) -> None:
        self._known: set[str | tuple[str, str]] = set()
        for view in trace.views:
            words = _WORD.findall(" ".join(view.lines).casefold())
            self._known.update(words, itertools.pairwise(words))

    def __contains__(self, value: Any) -> bool:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            return False
        text = re.sub(r"<[^<>]*>", " ", str(value)[:200])
        words = _WORD.findall(text.casefold())[:6]
        if len(words) == 1:
            least = 4 if words[0].isdigit() else 3 if words[0].isascii() else 2
            return len(words[0]) >= least and words[0] in self._known
        return bool(words) and all(pair in self._known for pair in itertools.pairwise(words))


def find(trace: Trace) -> list[Source]:
    """For each endpoint and form, the place that holds the most of what was shown."""
    shown = Shown(trace)
    seen: dict[tuple[str, Place], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    best: dict[tuple[str, Place], Entry] = {}
    for entry in trace.requests:
        if not entry.text or (entry.status or 0) // 100 != 2 or entry.kind == "rendered" or is_noise(entry):
            continue
        for place, values in _places(entry, shown):
            key = endpoint(entry), place
            best[key] = entry
            for name, texts in values.items():
                seen[key][name] |= texts
    chosen: dict[tuple[str, bool], Source] = {}
    for (name, place), values in seen.items():
        weight = sum(min(len(text), 60) for texts in values.values() for text in texts)
        source = Source(name, place, list(values), weight, best[name, place])
        rival = chosen.get((name, place.form == "html"))
        if not rival or _worth(source) > _worth(rival):
            chosen[name, place.form == "html"] = source
    return list(chosen.values())


def _worth(source: Source) -> tuple[bool, int]:
    return not source.place.single, source.weight


def _places(entry: Entry, shown: Shown) -> Iterator[tuple[Place, dict[str, set[str]]]]:
    if (data := parse_json(entry.text)) is not NOT_JSON:
        yield from _in_json(data, Place("json"), shown)
    elif "html" in entry.mime:
        for marker, data in markup.states(entry.text):
            yield from _in_json(data, Place("state", marker), shown)
        for css, texts in markup.row_selectors(entry.text):
            # The start of a row can be hidden, such as an icon's title.
            seen = {text for text in texts if text in shown or " ".join(text.split()[-3:]) in shown}
            if len(seen) >= max(3, len(texts) / 2):
                yield Place("html", css), {"text": seen}
    elif re.match(r"[\w$./* ]{1,100}\(", entry.text):
        yield from _in_json(markup.state(entry.text, ""), Place("jsonp"), shown)


def _in_json(data: Any, place: Place, shown: Shown) -> Iterator[tuple[Place, dict[str, set[str]]]]:
    for path, items in lists(data):
        values = _shown_values(items[:_SAMPLED_ITEMS], shown)
        # A value that every item has, such as its type, says nothing about where the list came from.
        values = {name: texts for name, texts in values.items() if len(texts) >= min(2, len(items))}
        if values and (isinstance(items[0], dict) or len(items) > 2):
            yield Place(place.form, place.marker, path), values
    if isinstance(data, dict) and len(values := _shown_values([data], shown)) >= 2:
        yield Place(place.form, place.marker, single=True), values


def _shown_values(items: list[Any], shown: Shown) -> dict[str, set[str]]:
    values = defaultdict(set)
    for item in items:
        for path, value in itertools.islice(leaves(item), 200):
            # A list within an item is a place of its own.
            if not any(isinstance(step, int) for step in path[isinstance(item, list) :]) and value in shown:
                values[dotted(path)].add(str(value))
    return values
