"""How a list goes from page to page, and what ends it."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from seedb.web.json_path import Path
from seedb.web.list_parser import field_name, nearest
from seedb.web.paging_names import (
    CURSOR,
    HAS_MORE,
    IS_LAST,
    NEXT,
    OFFSET,
    PAGE,
    PAGE_COUNT,
    PAGE_SIZE,
    TOTAL,
    plain,
)
from seedb.web.traffic import Entry
from seedb_daemon.tracing.choices import Choices
from seedb_daemon.tracing.events import Trace
from seedb_daemon.tracing.fields import as_number, as_text, endpoint, name_of
from seedb_daemon.tracing.origins import is_opaque
from seedb_daemon.tracing.pages import Cursor, TracedPage
from seedb_daemon.tracing.sources import DataSource

# Other lists can come from the same endpoint between two pages.
_LOOK_BACK = 4
# A number beyond this many pages is an id or a time.
_LARGEST = 1000
NEXT_LINK = Cursor("next")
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
    # For an offset, 0 is as many as the page has.
    step: int = 1
    end: EndSign | None = None
    total: EndSign | None = None
    # False if one page was seen, and only the parameter's name says so.
    seen: bool = True


def find(
    source: DataSource, entries: list[Entry], trace: Trace, choices: Choices
) -> tuple[list[TracedPage], Paging | None]:
    """The run of pages that the visit was most likely for, and the rule that they follow."""
    best = TracedPage(source.best, source.place, trace.cause(source.best))
    if source.place.single:
        return [best], None
    pages = _distinct_pages(source, entries, trace)
    own = [page for page in pages if page.items and endpoint(page.entry) == source.endpoint]
    found = _linked(pages, source) or (_split_numbers(pages) and _linked(pages, source))
    if not found and (turned := _turned([one for one in pages if endpoint(one.entry) == source.endpoint])):
        found = [turned], Paging("computed", ())
    runs, paging = found or ([[best]], None)

    def relevance(run: list[TracedPage]) -> tuple[int, bool, int]:
        in_trace = any(page.cause and page.cause.by != "start" for page in run)
        return choices.count(run[0].sent), in_trace, len(run)

    # A later search counts for more than the pages that were turned before it, and follows their rule.
    later = [[page] for page in own if page.entry.number > runs[0][-1].entry.number]
    run = max([runs[0], *runs[:0:-1], *later[::-1]], key=relevance)
    if paging and len(run) == 1 and paging.slot:
        paging = paging if all(map(run[0].sent.add, (paging.slot, *paging.also))) else None
    paging = _by_next_link(run, paging) or paging or _assumed(run[0])
    if paging and paging.cursor != NEXT_LINK and not (run[0].is_markup and source.place.form == "json"):
        add_end_signs(run, paging)
    return run, paging


def _distinct_pages(source: DataSource, entries: list[Entry], trace: Trace) -> list[TracedPage]:
    pages: list[TracedPage] = []
    for page in (TracedPage(entry, source.place, trace.cause(entry)) for entry in entries):
        own = endpoint(page.entry) == source.endpoint
        if pages and pages[-1].items == page.items:
            # Of two requests with the same items keep the later, such as a search that matches all.
            pages[-1] = page if own and not (page.turned or pages[-1].turned) else pages[-1]
        elif page.items or (own and page.items == []):
            pages.append(page)
    for before, after in itertools.pairwise(pages):
        one, other = before.cause, after.cause
        if one and other and one is not other and one.action == other.action:
            before.repeats = after.repeats = other.command in ("click", "press")
    return pages


def _by_next_link(run: list[TracedPage], paging: Paging | None) -> Paging | None:
    """Paging by the site's own next link, if that leads through the run. Its absence then marks the end."""
    first, last = run[0], run[-1]
    leads_on = bool(last.parsed and last.parsed.next)
    if not all(before.links_to(after) for before, after in itertools.pairwise(run)):
        return None
    if len(run) == 1 and not leads_on and not (paging and paging.kind == "address"):
        return None
    if paging and paging.kind != "address":
        # Links lead only forward, so a visit that began on a later page needs the counting rule.
        position = as_text(first.sent.values.get(paging.slot))
        if not first.is_markup or position not in ("", str(paging.start)):
            return None
        # The last page links to a further one in a way that would not be recognised.
        further = (as_number(last.sent.values.get(paging.slot)) or paging.start) + paging.step
        if not leads_on and re.search(rf"\b{re.escape(name_of(paging.slot))}={further}\b", last.entry.text):
            return None
    elif len(run) == 1 and first.turned:
        return None
    return Paging("address", (), NEXT_LINK, seen=bool(paging))


def _linked(pages: list[TracedPage], source: DataSource) -> tuple[list[list[TracedPage]], Paging] | None:
    """The runs of pages that follow one another, longest first, and their rule."""
    follows: dict[TracedPage, tuple[TracedPage, list[_Link]]] = {}
    for index, page in enumerate(pages):
        earlier = reversed(pages[max(0, index - _LOOK_BACK) : index])
        for before in sorted(earlier, key=lambda one: len(_changed(one, page) | _changed(page, one))):
            ours = source.endpoint in (endpoint(before.entry), endpoint(page.entry))
            ours = ours or (before in follows and before.links_to(page))
            if ours and (links := list(dict.fromkeys(_links(before, page)))):
                follows[page] = before, links
                break
    votes = Counter(link for _, links in follows.values() for link in links)
    if not votes:
        return None
    link = max(votes, key=lambda link: (votes[link], _likelihood(*link)))
    runs = _runs(pages, follows, link)
    run = runs[0]
    always = [one for one in follows[run[-1]][1] if all(one in follows[page][1] for page in run[1:])]
    always.sort(key=lambda link: _likelihood(*link), reverse=True)
    # An address that the site gives has every value right, also those that nothing else explains.
    if len(_changed(run[-2], run[-1])) > 1 and not run[0].turned:
        link = next((one for one in always if not one[0]), link)
    slot, rule = link
    if isinstance(rule, int):
        second = as_number(run[1].sent.values[slot]) or 0
        if rule == 1 and not OFFSET.fullmatch(plain(name_of(slot))):
            return runs, Paging("page", slot, start=min(1, second - 1))
        return runs, Paging("offset", slot, start=int(second % rule == 1), step=rule)
    if not slot:
        start = run[0].number_of(run[1].entry.url) if rule.where == "number" else 0
        return runs, Paging("address", (), rule, start=start)
    counted = {(), slot, *(other for other, how in always if isinstance(how, int) and rule.where != "field")}
    also = {other: how for other, how in always[::-1] if other not in counted and isinstance(how, Cursor)}
    return runs, Paging("cursor", slot, rule, also)


def _runs(
    pages: list[TracedPage], follows: dict[TracedPage, tuple[TracedPage, list[_Link]]], link: _Link
) -> list[list[TracedPage]]:
    previous = {page: before for page, (before, links) in follows.items() if link in links}
    continued = set(previous.values())
    runs = [[page] for page in reversed(pages) if page in previous and page not in continued]
    for run in runs:
        while run[-1] in previous:
            run.append(previous[run[-1]])
    return sorted((run[::-1] for run in runs), key=len, reverse=True)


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
    name = plain(name_of(slot))
    if isinstance(rule, int):
        return (3 if (PAGE if rule == 1 else OFFSET).fullmatch(name) else 2 if rule > 1 else 0), False
    if not slot:
        return 1.5 + (rule == NEXT_LINK) / 4, rule.where != "number"
    if rule.where == "field":
        return (5 if re.search("state|token|csrf|validation", name) else 0.5), False
    named = any(CURSOR.fullmatch(plain(str(step))) for step in rule.path)
    return (4 if CURSOR.fullmatch(name) else 1), named and -1 not in rule.path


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
        if before.links_to(after):
            yield (), NEXT_LINK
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
        now, was, name = as_number(value), as_number(old.get(slot)), plain(name_of(slot))
        if now is not None and was is None:
            if (now == 2 or (now == 1 and turned)) and PAGE.fullmatch(name):
                yield slot, 1
            elif now in sizes and (turned or OFFSET.fullmatch(name)):
                yield slot, now
        elif now is not None and was is not None and (step := now - was) > 0:
            name = name or (plain(str(old.get(("path", int(slot[1]) - 1)))) if slot[0] == "path" else "")
            # Ids rise too, so a rising number counts only with a paging name or after a page turn.
            named = (PAGE if step == 1 else OFFSET).fullmatch(name) or (
                was == 0 and step == len(before.items) > 3
            )
            if (named or (turned and now < _LARGEST * step)) and (step == 1 or step in sizes):
                yield slot, step
    for slot, value in changed.items():
        text, name = as_text(value), plain(name_of(slot))
        known = any(names.fullmatch(name) for names in (CURSOR, OFFSET, PAGE))
        if text and (turned or known or (slot[0] != "path" and is_opaque(text))):
            yield from ((slot, cursor) for cursor, offered in before.cursors if offered == text)


def _assumed(page: TracedPage) -> Paging | None:
    """The rule that the names in a single request suggest."""
    for slot, value in page.sent.values.items() if page.items else ():
        name, number = plain(name_of(slot)), as_number(value)
        if number is not None and number in (0, 1) and PAGE.fullmatch(name):
            return Paging("page", slot, start=number, seen=False)
        if number == 0 and OFFSET.fullmatch(name):
            return Paging("offset", slot, step=_page_size(page), seen=False)
        if value in (None, "") and slot[0] != "header" and CURSOR.fullmatch(name):
            for path in nearest(page.envelope, page.place.path):
                if NEXT.fullmatch(field_name(path)) or field_name(path) == "endcursor":
                    return Paging("cursor", slot, Cursor("body", path), seen=False)
    return None


def _page_size(page: TracedPage) -> int:
    """How many items a full page has, or 0 if a short page leaves that open."""
    sizes = (value for slot, value in page.sent.values.items() if PAGE_SIZE.fullmatch(plain(name_of(slot))))
    count = len(page.items or [])
    return count if count in map(as_number, sizes) else 0


def add_end_signs(run: list[TracedPage], paging: Paging) -> None:
    """Note the fields or headers that give the total and say whether there is more, on every page seen."""
    count = sum(len(page.items or []) for page in run)
    near = nearest(run[0].envelope, run[0].place.path)
    signs = [(path, False, [page.envelope.get(path) for page in run]) for path in near]
    for name in (name for name in run[0].entry.response_headers if re.search("total|page-?count", name)):
        signs.append(((name,), True, [page.entry.response_headers.get(name) for page in run]))
    ends: list[tuple[int, int, EndSign]] = []
    for path, header, values in signs:
        name, first = field_name(path), values[0]
        steady = (as_number(first) or 0) if len(set(map(as_text, values))) == 1 else 0
        # On a single page, a plain `count` may be that page's own.
        least = count + (len(run) == 1 and "total" not in name and "filtered" not in name)
        if HAS_MORE.fullmatch(name) and first in (True, False) and all(values[:-1]):
            ends.append((0, 0, EndSign("more", path)))
        elif IS_LAST.fullmatch(name) and isinstance(first, bool) and not any(values[:-1]):
            ends.append((0, 0, EndSign("done", path)))
        elif TOTAL.fullmatch(name) and steady >= least:
            # Of a filtered count and that of everything, the smaller is this list's.
            ends.append((1, steady * 2 + ("filtered" not in name), EndSign("total", path, header)))
        elif paging.cursor:
            continue
        elif NEXT.fullmatch(name) and name.startswith("next") and first and all(values[:-1]):
            ends.append((2, 0, EndSign("more", path)))
        elif PAGE_COUNT.fullmatch(name) and paging.kind == "page" and steady >= len(run):
            ends.append((3, 0, EndSign("pages", path, header)))
    totals = [one for one in ends if one[2].kind == "total"]
    paging.total = min(totals, key=lambda one: one[:2])[2] if totals else None
    others = [one for one in ends if one not in totals]
    paging.end = min(others, key=lambda one: one[:2])[2] if others else None
