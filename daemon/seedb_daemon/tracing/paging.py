"""How a list goes from page to page, and what ends it."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, Literal
from urllib.parse import parse_qsl

from msgspec import Struct

from seedb.sdk.text import parse_html
from seedb_daemon.network.entry import Entry
from seedb_daemon.network.shapes import Path
from seedb_daemon.tracing.events import Trace
from seedb_daemon.tracing.fields import Sent, as_number, as_text, at, leaves, name_of
from seedb_daemon.tracing.sources import Source

_PAGE = re.compile(r"p|pg|pn|.*page(no|num|number|index|idx)?|current|number")
_OFFSET = re.compile(r".*offset|.*skip|start(index|row|at)?|from|begin")
_CURSOR = re.compile(r".*(cursor|after|before|since|until|token|continuation|marker|(max|min|last)id).*|next")
_MORE = re.compile(r"(has|is|can)?(load)?(more|next)(page|data|items|results)?")
_DONE = re.compile(r"(is)?(end|last|lastpage|done|finished)|nomore")
_PAGES = re.compile(r"total(page|pages)|pagecount|pages|numpages|nbpages|lastpage|maxpage")
_TOTAL = re.compile(r"total(count|items|results|hits|elements|records|rows)?|count|nbhits")
_NEXT = re.compile(r"next(page|offset|url|cursor|start)?")
_TURN = re.compile(r"next|more|older|[›»→]|下一页|更多", re.IGNORECASE)
NEXT_LINK = r'<([^>]*)>[^,]*rel="?next'


class Page:
    """One answered request of a source."""

    def __init__(self, entry: Entry, source: Source) -> None:
        self.entry = entry
        self.sent = Sent(entry)
        self.data = source.place.data(entry)
        self.items = source.place.items(self.data)


class Cursor(Struct, frozen=True):
    """Where a response gives the next cursor. With `parameter`, that is an address whose query has it."""

    where: Literal["body", "header", "link"]
    # Into the body; or the header's name; or the text of the page's link.
    path: Path
    parameter: str = ""


class End(Struct):
    kind: Literal["more", "done", "pages", "total"]
    path: Path


class Paging(Struct):
    # With "computed", each turn of the page brought new items and no value of the request shows how.
    kind: Literal["page", "offset", "cursor", "computed"]
    slot: Path
    cursor: Cursor | None = None
    start: int = 0
    step: int = 1
    end: End | None = None
    # False if one page was seen, and only the parameter's name says so.
    seen: bool = True


def _plain(name: str) -> str:
    return re.sub(r"[^a-z]", "", name.lower())


def find(source: Source, entries: list[Entry], trace: Trace) -> tuple[list[Page], Paging | None]:
    """The longest run of pages that follow one another, and the rule that they follow."""
    pages: list[Page] = []
    for page in (Page(entry, source) for entry in entries):
        if page.items is not None and not (pages and pages[-1].items == page.items):
            pages.append(page)
    links = [list(_links(before, after, source)) for before, after in itertools.pairwise(pages)]
    votes = Counter(link for found in links for link in found)
    if not votes and not source.place.single and (turned := _turned(pages, trace)):
        paging = Paging("computed", ())
        paging.end = _end(turned, paging, source)
        return turned, paging
    if not votes:
        page = Page(source.best, source)
        return [page], _assumed(page, source)
    link = max(votes, key=lambda link: (votes[link], _likelihood(*link)))
    runs = [[pages[0]]]
    for page, found in zip(pages[1:], links, strict=True):
        if link in found:
            runs[-1].append(page)
        else:
            runs.append([page])
    run = max(reversed(runs), key=len)
    slot, rule = link
    if isinstance(rule, Cursor):
        paging = Paging("cursor", slot, rule)
    else:
        second = as_number(run[1].sent.values[slot]) or 0
        if rule == 1 and not _OFFSET.fullmatch(_plain(name_of(slot))):
            paging = Paging("page", slot, start=min(1, second - 1))
        else:
            paging = Paging("offset", slot, start=int(second % rule == 1), step=rule)
    paging.end = _end(run, paging, source)
    return run, paging


def _turned(pages: list[Page], trace: Trace) -> list[Page]:
    """The last pages that each came of a scroll or of a click on "next", with nothing of the one before."""
    run: list[Page] = []
    for before, after in itertools.pairwise(pages):
        step = trace.cause(after.entry)
        turns = step and (step.command == "scroll" or _TURN.search(step.action.get("target", "")))
        if turns and not any(item in (before.items or []) for item in (after.items or [])[:3]):
            run = [*run, after] if run and run[-1] is before else [before, after]
    return run


def _likelihood(slot: Path, rule: Cursor | int) -> tuple[int, bool]:
    name = _plain(name_of(slot))
    if isinstance(rule, Cursor):
        named = any(_CURSOR.fullmatch(_plain(str(step))) for step in rule.path)
        return (4 if _CURSOR.fullmatch(name) else 1), named and -1 not in rule.path
    return (3 if (_PAGE if rule == 1 else _OFFSET).fullmatch(name) else 2 if rule > 1 else 0), False


def _links(before: Page, after: Page, source: Source) -> Iterator[tuple[Path, Cursor | int]]:
    """Each way in which a value of `after` could follow from `before`."""
    if source.place.single or not before.items:
        return
    old = before.sent.values
    changed = {slot: value for slot, value in after.sent.values.items() if old.get(slot) != value}
    # Typing into a search box changes the list too, but then nothing counts on from before.
    for slot, value in changed.items():
        now, was, name = as_number(value), as_number(old.get(slot)), _plain(name_of(slot))
        sizes = {len(before.items), *(as_number(one) for one in old.values())} - {0, None}
        if now is not None and was is None:
            if now in (1, 2) and _PAGE.fullmatch(name):
                yield slot, 1
            elif now in sizes:
                yield slot, now
        elif now is not None and was is not None and (step := now - was) > 0:
            # A request's serial number rises too, and so does the id in the address of the next item.
            above = old.get(("path", int(slot[1]) - 1)) if slot[0] == "path" else name
            named = _PAGE.fullmatch(_plain(str(above)))
            if (step == 1 and (named or (slot[0] != "path" and now < 1000))) or (step > 1 and step in sizes):
                yield slot, step
    wanted = {as_text(value): slot for slot, value in changed.items() if as_text(value)}
    for cursor, text in _offers(before, source) if wanted else ():
        if text in wanted:
            yield wanted[text], cursor


def _offers(page: Page, source: Source) -> Iterator[tuple[Cursor, str]]:
    """Every value of a response that could be a cursor."""
    offered: list[tuple[Cursor, str]] = []
    if source.place.form == "html":
        for link in parse_html(page.entry.text).xpath("//a[contains(@href, '?')]"):
            if (text := " ".join(link.text_content().split())) and not text.isdigit():
                offered.append((Cursor("link", (text,)), link.get("href")))
    else:
        offered += [(Cursor("body", path), as_text(value)) for path, value in _beside(page, source)]
        last = leaves((page.items or [])[-1], (*source.place.path, -1))
        offered += [(Cursor("body", path), as_text(value)) for path, value in last]
    for name, value in page.entry.response_headers.items():
        if name == "link":
            offered += [(Cursor("header", (name,)), url) for url in re.findall(NEXT_LINK, value)[:1]]
        elif re.search("next|cursor|continuation|token", name):
            offered.append((Cursor("header", (name,)), value))
    for cursor, text in offered:
        yield cursor, text
        if "?" in text and re.match(r"https?://[\w.-]|[/?]|[\w.-]+\?", text):
            for name, value in parse_qsl(text.partition("?")[2].partition("#")[0]):
                yield Cursor(cursor.where, cursor.path, name), value


def _beside(page: Page, source: Source) -> Iterator[tuple[Path, Any]]:
    """The values of a response that are outside its list."""

    def walk(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
        if path == source.place.path:
            return
        if isinstance(value, dict | list):
            for key, inner in value.items() if isinstance(value, dict) else enumerate(value[:5]):
                yield from walk(inner, (*path, key))
        else:
            yield path, value

    return walk(page.data, ())


def _assumed(page: Page, source: Source) -> Paging | None:
    for slot, value in page.sent.values.items():
        name, number = _plain(name_of(slot)), as_number(value)
        if source.place.single or not page.items or re.search("per|size", name):
            continue
        if number in (0, 1) and _PAGE.fullmatch(name):
            paging = Paging("page", slot, start=number, seen=False)
        elif number == 0 and _OFFSET.fullmatch(name):
            paging = Paging("offset", slot, step=len(page.items), seen=False)
        else:
            continue
        paging.end = _end([page], paging, source)
        return paging
    return None


def _end(run: list[Page], paging: Paging, source: Source) -> End | None:
    """A field that says whether there is more, and that agreed with every page seen."""
    count = sum(len(page.items or []) for page in run)
    ends = []
    for path, first in _beside(run[0], source):
        name, values = _plain(name_of(("", *path))), [at(page.data, path) for page in run]
        steady = type(first) is int and len(set(map(as_text, values))) == 1
        if _MORE.fullmatch(name) and first in (True, False) and all(values[:-1]):
            ends.append((0, End("more", path)))
        elif _DONE.fullmatch(name) and first is False and not any(values[:-1]):
            ends.append((0, End("done", path)))
        elif paging.kind == "cursor":
            continue
        elif _NEXT.fullmatch(name) and first and all(values[:-1]):
            ends.append((1, End("more", path)))
        elif _PAGES.fullmatch(name) and steady and paging.kind == "page" and first >= len(run):
            ends.append((2, End("pages", path)))
        elif _TOTAL.fullmatch(name) and steady and first >= count + (len(run) == 1):
            ends.append((3, End("total", path)))
    # Another list in the same response has such fields too; the nearest are this one's.
    shared = source.place.path[:-1]
    near = [(end.path[: len(shared)] != shared, rank, len(end.path), end) for rank, end in ends]
    near = [one for one in near if not any(isinstance(step, int) for step in one[3].path[len(shared) :])]
    return min(near, key=lambda one: one[:3])[3] if near else None
