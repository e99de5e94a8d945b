"""How a list goes from page to page, and what ends it."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from seedb.web.json_path import Path
from seedb.web.traffic import Entry
from seedb_daemon.tracing.events import Trace
from seedb_daemon.tracing.fields import as_number, as_text, endpoint, name_of
from seedb_daemon.tracing.origins import is_opaque
from seedb_daemon.tracing.pages import Cursor, TracedPage
from seedb_daemon.tracing.sources import DataSource

_PAGE = re.compile(r"p|pg|pn|paged|.*page(no|num|number|index|idx)?|current|number")
_OFFSET = re.compile(r".*offset|.*skip|start(index|row|at)?|from|begin")
_CURSOR = re.compile(r".*(cursor|after|before|since|until|token|continuation|marker|(max|min|last)id).*|next")
_MORE = re.compile(r"(has|is|can)?(load)?(more|next)(page|data|items|results)?")
_DONE = re.compile(r"(is)?(end|last|lastpage|done|finished)|nomore")
_PAGES = re.compile(r"total(page|pages)|pagecount|pages|numpages|nbpages|lastpage|maxpage")
_TOTAL = re.compile(r"total(count|items|results|hits|elements|records|rows)?|count|nbhits")
_NEXT = re.compile(r"next(page|offset|url|cursor|start)?")
_NEXT_ADDRESS = re.compile(r"(odata)?next(page)?(url|link|href|uri)?|下一?[页頁]")
# Other lists can come from the same endpoint between two pages.
_LOOK_BACK = 4
# A number beyond this many pages is an id or a time.
_LARGEST = 1000
# A slot, and how much it grows or where its value came from. With no slot, the whole address came from there.
_Link = tuple[Path, Cursor | int]


class EndSign(Struct):
    kind: Literal["more", "done", "pages", "total"]
    # Into the body, or the name of a header.
    path: Path
    header: bool = False


class Paging(Struct):
    # "computed": each page had new items, but no value of the request explains how it was asked for.
    kind: Literal["page", "offset", "cursor", "address", "computed"]
    slot: Path
    cursor: Cursor | None = None
    # The other parts of a cursor that has several.
    also: dict[Path, Cursor] = {}
    start: int = 0
    step: int = 1
    end: EndSign | None = None
    # False if one page was seen, and only the parameter's name says so.
    seen: bool = True


def _plain(name: str) -> str:
    return re.sub(r"[^a-z]", "", name.lower())


def find(source: DataSource, entries: list[Entry], trace: Trace) -> tuple[list[TracedPage], Paging | None]:
    """The longest run of pages that follow one another, and the rule that they follow."""
    best = TracedPage(source.best, source.place, trace.cause(source.best))
    if source.place.single:
        return [best], None
    pages: list[TracedPage] = []
    for page in (TracedPage(entry, source.place, trace.cause(entry)) for entry in entries):
        own = endpoint(page.entry) == source.endpoint
        if pages and pages[-1].items == page.items:
            # Of two requests with the same items keep the later, such as a search that matches all.
            pages[-1] = page if own and not (page.turned or pages[-1].turned) else pages[-1]
        elif page.items or (own and page.items == []):
            pages.append(page)
    for before, after in itertools.pairwise(pages):
        if (
            before.cause
            and after.cause
            and before.cause is not after.cause
            and before.cause.action == after.cause.action
        ):
            before.repeats = after.repeats = after.cause.command in ("click", "press")
    found = _linked(pages, source) or (_split_numbers(pages) and _linked(pages, source))
    if not found and (turned := _turned([one for one in pages if endpoint(one.entry) == source.endpoint])):
        found = turned, Paging("computed", ())
    run, paging = found or ([best], _assumed(best))
    if paging:
        paging.end = _end(run, paging)
    return run, paging


def _linked(pages: list[TracedPage], source: DataSource) -> tuple[list[TracedPage], Paging] | None:
    follows: dict[TracedPage, tuple[TracedPage, list[_Link]]] = {}
    for index, page in enumerate(pages):
        earlier = reversed(pages[max(0, index - _LOOK_BACK) : index])
        for before in sorted(earlier, key=lambda one: len(_changed(one, page) | _changed(page, one))):
            ours = source.endpoint in (endpoint(before.entry), endpoint(page.entry))
            if ours and (links := list(dict.fromkeys(_links(before, page)))):
                follows[page] = before, links
                break
    votes = Counter(link for _, links in follows.values() for link in links)
    if not votes:
        return None
    link = max(votes, key=lambda link: (votes[link], _likelihood(*link)))
    run = _longest_run(pages, follows, link)
    always = [one for one in follows[run[-1]][1] if all(one in follows[page][1] for page in run[1:])]
    always.sort(key=lambda link: _likelihood(*link), reverse=True)
    # An address that the site gives has every value right, also those that nothing else explains.
    if len(_changed(run[-2], run[-1])) > 1 and not run[0].turned:
        link = next((one for one in always if not one[0]), link)
    slot, rule = link
    if isinstance(rule, int):
        second = as_number(run[1].sent.values[slot]) or 0
        if rule == 1 and not _OFFSET.fullmatch(_plain(name_of(slot))):
            return run, Paging("page", slot, start=min(1, second - 1))
        return run, Paging("offset", slot, start=int(second % rule == 1), step=rule)
    if not slot:
        start = run[0].number_of(run[1].entry.url) if rule.where == "number" else 0
        return run, Paging("address", (), rule, start=start)
    counted = {(), slot, *(other for other, how in always if isinstance(how, int) and rule.where != "field")}
    also = {other: how for other, how in always[::-1] if other not in counted and isinstance(how, Cursor)}
    return run, Paging("cursor", slot, rule, also)


def _longest_run(
    pages: list[TracedPage], follows: dict[TracedPage, tuple[TracedPage, list[_Link]]], link: _Link
) -> list[TracedPage]:
    previous = {page: before for page, (before, links) in follows.items() if link in links}
    lengths: dict[TracedPage, int] = {}
    for page in pages:
        lengths[page] = lengths[previous[page]] + 1 if page in previous else 1
    run = [max(reversed(pages), key=lambda page: lengths[page])]
    while run[-1] in previous:
        run.append(previous[run[-1]])
    return run[::-1]


def _changed(before: TracedPage, after: TracedPage) -> dict[Path, Any]:
    return {slot: value for slot, value in after.sent.values.items() if before.sent.values.get(slot) != value}


def _split_numbers(pages: list[TracedPage]) -> bool:
    """Take out a number that counts within a text, as in `list-2.json` or in a GraphQL query."""
    for before, after in itertools.pairwise(pages):
        for slot, value in _changed(before, after).items():
            old, new = (re.split(r"(\d+)", as_text(text)) for text in (before.sent.values.get(slot), value))
            differ = [index for index, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]]
            if len(old) == len(new) and len(differ) == 1 and differ[0] % 2 and as_number(value) is None:
                for page in pages:
                    page.sent.split(slot, re.findall(r"[A-Za-z_]*\W{0,4}$", new[differ[0] - 1][-40:])[0])
                return True
    return False


def _turned(pages: list[TracedPage]) -> list[TracedPage]:
    """The last run of pages that were each loaded by turning the page, and had new items."""
    run: list[TracedPage] = []
    for before, after in itertools.pairwise(pages):
        if after.turned and not any(item in (before.items or []) for item in (after.items or [])[:3]):
            run = [*run, after] if run and run[-1] is before else [before, after]
    return run


def _likelihood(slot: Path, rule: Cursor | int) -> tuple[float, bool]:
    name = _plain(name_of(slot))
    if isinstance(rule, int):
        return (3 if (_PAGE if rule == 1 else _OFFSET).fullmatch(name) else 2 if rule > 1 else 0), False
    if not slot:
        return 1.5, rule.where != "number"
    if rule.where == "field":
        return (5 if re.search("state|token|csrf|validation", name) else 0.5), False
    named = any(_CURSOR.fullmatch(_plain(str(step))) for step in rule.path)
    return (4 if _CURSOR.fullmatch(name) else 1), named and -1 not in rule.path


def _links(before: TracedPage, after: TracedPage) -> Iterator[_Link]:
    """Each way in which `after` could follow from `before`."""
    if not before.items or before.items == after.items:
        return
    # Typing into a search box starts a new list.
    if before.cause is not after.cause and after.cause and not (after.cause.typed or "0").isdigit():
        return
    if after.entry.method != "GET":
        # A POST that adds an item also returns a changed list. It must not be taken for a next page.
        if sum(item in (after.items or []) for item in before.items[:20]) > len(before.items[:20]) / 2:
            return
    else:
        for cursor in before.leading_to(after.entry.url):
            if cursor.where != "number" or after.turned:
                yield (), cursor
    old, changed = before.sent.values, _changed(before, after)
    if endpoint(before.entry) != endpoint(after.entry):
        # The first page may be a GET, and the others a form that is posted.
        posted = after.turned and after.entry.method == "POST" and after.entry.kind == "document"
        changed = {slot: value for slot, value in changed.items() if posted and slot[0] == "form"}
    turned = after.turned or after.repeats
    sizes = {len(before.items), *(as_number(one) for one in old.values())} - {0, None}
    for slot, value in changed.items():
        now, was, name = as_number(value), as_number(old.get(slot)), _plain(name_of(slot))
        if now is not None and was is None:
            if (now == 2 or (now == 1 and turned)) and _PAGE.fullmatch(name):
                yield slot, 1
            elif now in sizes and (turned or _OFFSET.fullmatch(name)):
                yield slot, now
        elif now is not None and was is not None and (step := now - was) > 0:
            name = name or (_plain(str(old.get(("path", int(slot[1]) - 1)))) if slot[0] == "path" else "")
            # Ids rise too, so a rising number counts only with a paging name or after a page turn.
            named = (_PAGE if step == 1 else _OFFSET).fullmatch(name) or (
                was == 0 and step == len(before.items) > 3
            )
            if (named or (turned and now < _LARGEST * step)) and (step == 1 or step in sizes):
                yield slot, step
    for slot, value in changed.items():
        text, name = as_text(value), _plain(name_of(slot))
        known = any(names.fullmatch(name) for names in (_CURSOR, _OFFSET, _PAGE))
        if text and (turned or known or (slot[0] != "path" and is_opaque(text))):
            yield from ((slot, cursor) for cursor, offered in before.cursors if offered == text)


def _assumed(page: TracedPage) -> Paging | None:
    for slot, value in page.sent.values.items() if page.items else ():
        name, number = _plain(name_of(slot)), as_number(value)
        if number is not None and number in (0, 1) and _PAGE.fullmatch(name) and "per" not in name:
            return Paging("page", slot, start=number, seen=False)
        if number == 0 and _OFFSET.fullmatch(name):
            return Paging("offset", slot, step=len(page.items or []), seen=False)
    for cursor, text in page.cursors if page.items and page.entry.method == "GET" else ():
        name = re.sub(r"[\W_]", "", as_text(cursor.path[-1]).lower()) if cursor.path else ""
        named = _NEXT_ADDRESS.fullmatch(name) or (cursor.where, name) == ("header", "link")
        if named and not cursor.parameter and re.match(r"https?://|[/?]", text):
            return Paging("address", (), cursor, seen=False)
    return None


def _end(run: list[TracedPage], paging: Paging) -> EndSign | None:
    """A field or header that says whether there is more, and that agreed with every page seen."""
    count = sum(len(page.items or []) for page in run)
    told = [(path, False, [page.envelope.get(path) for page in run]) for path in run[0].envelope]
    for name in (name for name in run[0].entry.response_headers if re.search("total|page-?count", name)):
        told.append(((name,), True, [page.entry.response_headers.get(name) for page in run]))
    ends = []
    for path, header, values in told:
        name, first = _plain(re.sub(r"^x-(wp-|pagination-)?", "", name_of(("", *path)))), values[0]
        steady = (as_number(first) or 0) if len(set(map(as_text, values))) == 1 else 0
        if _MORE.fullmatch(name) and first in (True, False) and all(values[:-1]):
            ends.append((0, EndSign("more", path)))
        elif _DONE.fullmatch(name) and first is False and not any(values[:-1]):
            ends.append((0, EndSign("done", path)))
        elif paging.cursor:
            continue
        elif _NEXT.fullmatch(name) and first and all(values[:-1]):
            ends.append((1, EndSign("more", path)))
        elif _PAGES.fullmatch(name) and paging.kind == "page" and steady >= len(run):
            ends.append((2, EndSign("pages", path, header)))
        elif _TOTAL.fullmatch(name) and steady >= count + (len(run) == 1):
            ends.append((3, EndSign("total", path, header)))
    # Other lists in the response may have such fields too, so take the one nearest to this list.
    shared = run[0].place.path[:-1]
    near = [(end.path[: len(shared)] != shared, rank, len(end.path), end) for rank, end in ends]
    near = [one for one in near if not any(isinstance(step, int) for step in one[3].path[len(shared) :])]
    return min(near, key=lambda one: one[:3])[3] if near else None
