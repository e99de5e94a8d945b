"""The request values that a visit chose by clicking: a category's link, a filter's button, an option."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from msgspec import Struct

from seedb.web.json_path import Path
from seedb.web.json_text import NOT_JSON, parse_json
from seedb.web.next_link import same_address
from seedb.web.paging_names import is_position, plain
from seedb.web.text import parse_html
from seedb.web.traffic import Entry
from seedb_daemon.network.noise import is_noise
from seedb_daemon.tracing.events import Trace, TraceStep
from seedb_daemon.tracing.fields import RequestFields, as_text, endpoint, leaves, name_of
from seedb_daemon.tracing.pages import turns_page

_LABEL = re.compile(
    r"""(?:name: |By(?:Text|Label|Title)\(|has-text\(|=)(['"])(.+?)\1|text=(.+)|#([\w-]+)|=([\w-]+)\]"""
)
# These change with every request, whatever was clicked.
_COUNTERS = re.compile(
    r"|draw|s?echo|seq(uence)?|t|ts|v|r|rnd|rand(om)?|.*(time(stamp)?|nonce|sig|requestid)"
)
_STUDIED_STEPS = 30
_REQUESTS_A_STEP = 10
_EARLIER_RESPONSES = 10
_SIBLING_LINKS = 30


class Choice(Struct):
    step: int
    time: float
    slot: Path
    value: str
    # What to call it as an argument.
    name: str


class Choices:
    def __init__(self, trace: Trace) -> None:
        self._requests = [one for one in trace.requests if not is_noise(one)]
        steps = [step for step in trace.steps if not step.error]
        self._typed = [(step.time, step.typed.strip().casefold()) for step in steps if step.typed]
        caused = defaultdict(list)
        for entry in self._requests:
            if entry.kind != "rendered" and (step := trace.cause(entry)):
                caused[step.number].append(entry)
        clicks = [one for one in steps if one.command in ("click", "select", "check") and not turns_page(one)]
        self._choices = [
            choice
            for step in clicks[-_STUDIED_STEPS:]
            for entry in caused[step.number][:_REQUESTS_A_STEP]
            for choice in self._chosen(step, RequestFields(entry))
        ]

    def of(self, slot: Path, sent: RequestFields) -> Choice | None:
        """The latest choice that this value of a request comes from."""
        value = as_text(sent.values.get(slot))
        for choice in reversed(self._choices):
            is_same = choice.slot == slot or (len(value) >= 3 and slot[0] != "header")
            if choice.time <= sent.entry.started and choice.value == value and is_same:
                return choice
        return None

    def count(self, sent: RequestFields) -> int:
        """How many values that were typed or chosen a request carries."""
        texts = [as_text(value).casefold() for slot, value in sent.values.items() if slot[0] != "header"]
        typed = {text for time, text in self._typed if time <= sent.entry.started and text}
        carried = {
            one for one in typed if any(one in text if len(one) >= 3 else one == text for text in texts)
        }
        chosen = {choice.value.casefold() for slot in sent.values if (choice := self.of(slot, sent))}
        return len(carried | chosen)

    def _chosen(self, step: TraceStep, sent: RequestFields) -> Iterator[Choice]:
        earlier = [one for one in self._requests if one.number < sent.entry.number][::-1]
        pages = [(one.url, parse_html(one.text)) for one in earlier if "html" in one.mime and one.text][:1]
        labels = _labels(step)
        slots = {slot for url, root in pages for slot in _varying_in_links(root, url, sent)}
        if not slots:
            known = labels | {one for _, root in pages for one in _values_in_html(root, labels)}
            known |= {one for entry in earlier[:_EARLIER_RESPONSES] for one in _values_in_json(entry, labels)}
            slots = {slot for slot, value in sent.values.items() if _slug(as_text(value)) in known}
            # A button called "Search" that posts to /search has chosen nothing.
            slots = {slot for slot in slots if not _is_route(slot, sent)}
        for slot in slots or self._changed(sent, earlier):
            value = as_text(sent.values[slot])
            if value and slot[0] != "header" and not is_position(name_of(slot)):
                yield Choice(step.number, step.time, slot, value, _name(slot, sent))

    def _changed(self, sent: RequestFields, earlier: list[Entry]) -> set[Path]:
        """The value that differs from the previous request to the endpoint, unless typing explains that."""
        previous = next(
            (RequestFields(one) for one in earlier if endpoint(one) == endpoint(sent.entry)), None
        )
        changed = {
            slot: as_text(value)
            for slot, value in sent.values.items()
            if previous and previous.values.get(slot) != value and slot[0] != "header"
            if not is_position(name_of(slot))
            and (slot[0] == "path" or not _COUNTERS.fullmatch(plain(name_of(slot))))
        }
        typed = {text for _, text in self._typed}
        is_choice = len(changed) == 1 and typed.isdisjoint(text.casefold() for text in changed.values())
        return set(changed) if is_choice and all(len(text) < 40 for text in changed.values()) else set()


def _slug(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _labels(step: TraceStep) -> set[str]:
    """The names by which a step's target was found, also without a count such as that in "Oak (12)"."""
    found = [step.typed or ""]
    for match in _LABEL.finditer(as_text(step.action.get("target"))):
        name = next(filter(None, match.groups()[1:]))
        found += [name, re.sub(r"\s\W*\d+\W*$", "", name), name.rpartition("-")[2] if match[4] else ""]
    return set(map(_slug, found)) - {""}


def _is_route(slot: Path, sent: RequestFields) -> bool:
    verbs = ("search", "filter", "find", "list", "submit", "go", "apply", "query", "api")
    return _slug(as_text(sent.values[slot])) in verbs


def _varying_in_links(root: Any, page: str, sent: RequestFields) -> set[Path]:
    """The slots in which the link to this request differs from the links beside it."""
    links: dict[str, list[str]] = defaultdict(list)
    for link in root.xpath("//a[@href] | //*[@hx-get]") if sent.entry.method == "GET" else ():
        kind = "/".join(str(one.tag) for one in link.iterancestors())
        try:
            links[kind].append(urljoin(page, link.get("hx-get") or link.get("href")))
        except ValueError:
            continue
    own = {slot: value for slot, value in sent.values.items() if slot[0] != "header"}
    differences = []
    for urls in links.values():
        index = next((n for n, url in enumerate(urls) if same_address(url, sent.entry.url)), None)
        for url in [] if index is None else urls[max(0, index - _SIBLING_LINKS) : index + _SIBLING_LINKS]:
            other = RequestFields(Entry(number=0, url=url)).values
            if other.keys() == own.keys():
                differences.append({slot for slot in own if own[slot] != other[slot]})
    return min((one for one in differences if 0 < len(one) <= 2), key=len, default=set())


def _values_in_html(root: Any, labels: set[str]) -> Iterator[str]:
    """The `value` and `data-` attributes of the element with one of these labels."""
    for element in root.xpath("//*[@value or @*[starts-with(name(), 'data-')]]"):
        if labels & {_slug(element.get("id", "")), _slug(element.text_content()[:200])}:
            yield from (
                _slug(text) for name, text in element.items() if text and name.startswith(("data-", "value"))
            )


def _values_in_json(entry: Entry, labels: set[str]) -> Iterator[str]:
    """The ids of the list item that has one of these labels."""
    items: dict[Path, dict[str, str]] = defaultdict(dict)
    for path, value in leaves(data) if (data := parse_json(entry.text)) is not NOT_JSON else ():
        if len(path) > 1 and isinstance(path[-2], int):
            items[path[:-1]][str(path[-1]).lower()] = _slug(as_text(value))
    for fields in items.values():
        if not labels.isdisjoint(fields.values()):
            yield from (
                text for key, text in fields.items() if text and re.search("(id|key|slug|code|value)$", key)
            )


def _name(slot: Path, sent: RequestFields) -> str:
    if slot[0] != "path":
        return name_of(slot)
    above = as_text(sent.values.get(("path", int(slot[1]) - 1)))
    return re.sub("ies$", "ys", above).removesuffix("s") if above.endswith("s") else "name"
