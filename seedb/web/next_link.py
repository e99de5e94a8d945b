"""Finds an HTML list's link to its next page."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, unquote, urldefrag, urljoin, urlsplit

from seedb.web import paging_names
from seedb.web.html_rows import is_address
from seedb.web.paging_names import plain

# Besides links, the attributes by which htmx, Unpoly, Turbo and endless-scroll scripts load more.
_ADDRESSES = (
    "hx-get",
    "data-hx-get",
    "up-href",
    "data-next-url",
    "data-next",
    "data-url",
    "data-href",
    "href",
)
_CONTROLS = "//*[{} or self::turbo-frame[@src]]".format(" or ".join(f"@{name}" for name in _ADDRESSES))
_NEXT = re.compile(
    r"(?<![a-z])(next|weiter|nächste|suivante?|siguiente|próxim[ao]|successiv[ao]|volgende|nästa|następn\w+"
    r"|далее|следующая|вперед|вперёд)(?![a-z])|下一?[页頁]|次[への]|다음"
)
_MORE = re.compile(r"(?<![a-z])(more|older|mehr|plus|más|mais|ещё|еще)(?![a-z])|更多|もっと")
_LOAD_MORE = re.compile(r"(load|show) (\d+ )?more|加载更多")
_ELSEWHERE = re.compile(r"(?<![a-z])(prev(ious)?|last|first|newer)(?![a-z])")
# "Next" also leads to the next article, or the next month of a calendar.
_NOT_A_PAGE = re.compile(r"id|slug|year|month|week|day|date|article|post|chapter|topic|step|category")
_PAGER = re.compile(r"pagina|pager|paging|page-?(nav|link|item|number)")
_PAGE_IN_PATH = re.compile(r"(?:/page[/-]?|/p|[_-])(\d{1,6})(?=/?$|\.[a-z]+$)")
_LONGEST_LABEL = 60


def next_link(root: Any, url: str, rows: list[Any]) -> str | None:
    """The address of the page after the one at `url`, whose records are the elements `rows`."""
    found = []
    for control, address in _controls(root, url, rows):
        if rank := _rank(control, url, address):
            found.append((rank, _shared_depth(control, rows), address))
    return max(found, key=lambda one: one[:2])[2] if found else None


def has_next_button(root: Any, rows: list[Any]) -> bool:
    """True if a script or a form offers a next page, which has no address to follow."""
    scripted = "//a[@onclick or starts-with(@href, 'javascript:') and not(contains(@href, 'void'))]"
    for button in _outside(root.xpath(f"//button | //input[@type = 'submit'] | {scripted}"), rows):
        label = (button.get("value", "") if button.tag == "input" else button.text_content()).strip().lower()
        pages = _NEXT.match(label) or _LOAD_MORE.match(label)
        is_slider = re.search("carousel|slide|swiper|wizard", _classes(button))
        if pages and len(label) < _LONGEST_LABEL and not is_slider and not _is_disabled(button):
            return True
    return False


def same_address(one: str, other: str) -> bool:
    """True if they differ at most in spelling, in the order of parameters, or in empty ones."""
    return _parts(one) == _parts(other)


def _parts(url: str) -> tuple[str, str, list[tuple[str, str]]]:
    parts = urlsplit(url)
    return parts.netloc, unquote(parts.path), sorted(parse_qsl(parts.query, encoding="latin-1"))


def _outside(elements: list[Any], rows: list[Any]) -> Iterator[Any]:
    """The elements that are not within a record. The last record itself may load the next page."""
    records = set(rows)
    for element in elements:
        is_link = element in records and element.tag == "a"
        if not is_link and records.isdisjoint(element.iterancestors()):
            yield element


def _controls(root: Any, url: str, rows: list[Any]) -> Iterator[tuple[Any, str]]:
    base = next(iter(root.xpath("//base/@href")), url)
    for control in _outside(root.xpath(_CONTROLS), rows):
        link = next(filter(None, map(control.get, (*_ADDRESSES, "src"))), "")
        try:
            address = urldefrag(urljoin(urljoin(url, base), link.strip())).url
            on_site = urlsplit(address).hostname == urlsplit(url).hostname
        except ValueError:
            continue
        if on_site and not same_address(address, url) and not _is_disabled(control):
            yield control, address


def _rank(control: Any, url: str, address: str) -> int:
    """How surely the control leads to the next page. 0 if it does not."""
    text = " ".join(control.text_content().split()).lower()
    named = " ".join(control.xpath("@aria-label | @title | .//img/@alt | *[1]/@aria-label")).lower()
    label = f"{text} {named}" if len(text) < _LONGEST_LABEL else ""
    changed = _changed_parameters(url, address)
    before, after = _page_number(url, changed), _page_number(address, changed)
    if before is not None and after is not None and after <= before:
        return 0
    paged = after is not None or any(map(paging_names.is_position, changed))
    same_path = _parts(url)[1] == _parts(address)[1]
    in_pager = bool(_PAGER.search(_classes(control)))
    other_thing = not paged and any(_NOT_A_PAGE.fullmatch(plain(name)) for name in changed)
    plausible = paged or (not other_thing and (same_path or in_pager or "page" in label))
    if "next" in control.get("rel", "").split():
        return 7 * plausible
    if _ELSEWHERE.search(label):
        return 0
    loads_itself = re.search("revealed|intersect", control.get("hx-trigger", "")) or control.get("loading")
    if _NEXT.search(label) or _LOAD_MORE.search(label):
        return 6 * (plausible or "hx-get" in control.attrib)
    if loads_itself or control.get("data-next-url") or control.get("data-next"):
        return 5 * paged
    own_classes = f"{control.get('class', '')} {control.get('id', '')} {control.getparent().get('class', '')}"
    if text in ("›", ">", "→", "❯", "〉") or (not text.isdecimal() and _NEXT.search(own_classes.lower())):
        return 4 * plausible
    if text.isdecimal() and (paged or in_pager):
        current = _current_page(control, url) if after is None else None
        return 3 * (int(text) == current + 1 if current else _is_next_number(int(text), before, after))
    # Beside page numbers, a double arrow often leads to the last page.
    if text in ("»", ">>", "≫"):
        return 2 * plausible
    return int(bool(_MORE.search(label)) and paged)


def _current_page(link: Any, url: str) -> int | None:
    """The number that a pager shows as the present page: the one that leads nowhere else."""
    pager = next((one for one in link.iterancestors() if len(one.xpath(".//text()[number() > 0]")) > 1), link)
    for text in pager.xpath(".//text()[number() > 0]"):
        holder = text.getparent().getparent() if text.is_tail else text.getparent()
        href = next(iter(holder.xpath("ancestor-or-self::a/@href")), "#")
        is_marked = holder.xpath(
            "(. | ..)[@aria-current or contains(@class, 'active') or contains(@class, 'current')]"
        )
        if text.strip().isdecimal() and (is_marked or not is_address(href) or href == url):
            return int(text)
    return None


def _is_next_number(label: int, before: int | None, after: int | None) -> bool:
    """Whether the link labelled `label` is for the next page, by the pages' numbers or offsets."""
    if before is None or after is None:
        return label == 2
    if after - label in (0, -1):
        return after == before + 1
    # Offsets count from 0 or 1, so each page adds `after // (label - 1)`.
    return label > 1 and after - before == after // (label - 1)


def _changed_parameters(url: str, address: str) -> set[str]:
    """The names of the parameters that `address` adds or changes."""
    return {name for name, _ in set(_parts(address)[2]) - set(_parts(url)[2])}


def _page_number(url: str, among: set[str]) -> int | None:
    """The page number or offset in one of these parameters, or else in the path."""
    _, path, query = _parts(url)
    for name, value in query:
        counts = paging_names.PAGE.fullmatch(plain(name)) or paging_names.OFFSET.fullmatch(plain(name))
        if name in among and counts and re.fullmatch(r"\d{1,9}", value):
            return int(value)
    found = None if any(map(paging_names.is_position, among)) else _PAGE_IN_PATH.search(path)
    return int(found[1]) if found else None


def _classes(element: Any) -> str:
    near = [element, *element.iterancestors()][:5]
    return " ".join(one.get(name, "") for one in near for name in ("class", "id", "aria-label")).lower()


def _is_disabled(element: Any) -> bool:
    return any(
        "disabled" in one.attrib
        or one.get("aria-disabled") == "true"
        or re.search(r"disabled(?![:\w])", one.get("class", ""))
        for one in [element, *element.iterancestors()][:2]
    )


def _shared_depth(element: Any, rows: list[Any]) -> int:
    """How near it is to the rows, which decides between the links of two lists."""
    return len(set(element.iterancestors()) & set(rows[0].iterancestors())) if rows else 0
