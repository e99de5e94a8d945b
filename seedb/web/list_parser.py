"""`parse_list`: a response as a page of a list, with the site's signs of what follows."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import urljoin, urlsplit

import lxml.etree
from msgspec import UNSET
from msgspec.structs import replace

from seedb.common.errors import Code, Error
from seedb.web import html_rows, json_rows, paging_names
from seedb.web.json_path import Path, at
from seedb.web.json_text import NOT_JSON, parse_json
from seedb.web.next_link import has_next_button, next_link
from seedb.web.paging import ListPage
from seedb.web.paging_names import plain
from seedb.web.response import Response
from seedb.web.shapes import embedded_json
from seedb.web.text import html_text, parse_html

NEXT_IN_HEADER = r'<([^>]*)>[^,]*rel="?next'
Record = dict[str, Any]
# A page with less text than this is a message, and not a list with its surroundings.
_SHORT_PAGE = 500


def parse_list(
    response: Response,
    path: str | Sequence[str | int] = "",
    *,
    rows: str = "",
    marker: str | None = None,
    link: str = "",
    columns: Sequence[str] = (),
    next: Any = UNSET,
    total: Any = UNSET,
    more: Any = UNSET,
) -> ListPage[Record]:
    """The records in a response of JSON, JSON lines, CSV, HTML or XML, for `paged`.

    `path` leads to the list in JSON, which `marker` finds if a page or script embeds it. `rows` is the CSS
    of HTML rows, or the tag of XML rows. `link` is the CSS of a row's own link, and `columns` names cells
    that the response does not name. Without `next`, the site's own next link, total and flags are used.
    An error raises, also one that came with status 200.
    """
    response.check()
    steps = tuple(filter(None, path.split(".")) if isinstance(path, str) else path)
    kind = response.headers.get("content-type", "")
    if rows and not steps and "xml" in kind and "html" not in kind:
        page = _with_signs(xml_records(response.text, rows), {}, response)
    elif rows and not steps:
        page = _from_html(response.text, response, rows, link, columns, was_offered=next is UNSET)
    elif rows:
        data = _data(response, marker)
        fields, html = json_rows.envelope(data, steps), at(data, steps)
        if html is None:
            json_rows.checked_items(data, steps)
        elif not html:
            json_rows.raise_if_failure(fields)
        page = _from_html(str(html or ""), response, rows, link, columns, was_offered=False)
        page = page if page.next else _with_signs(list(page.records), nearest(fields, steps), response)
    else:
        page = _from_json(_data(response, marker), response, steps, columns)
    if next is not UNSET:
        page = ListPage(page.records, next)
    page = replace(page, verbatim=True)
    if total is not UNSET:
        page = replace(page, total=_count(total))
    return page if more is UNSET else replace(page, more=None if more is None else bool(more))


def is_csv(content_type: str, url: str) -> bool:
    named = urlsplit(url).path.endswith((".csv", ".tsv")) and "html" not in content_type
    return named or bool(re.search("csv|tab-separated", content_type))


def csv_records(text: str) -> list[Record]:
    """The rows under the first line's names. The separator is the one that this line has most of."""
    text = text.removeprefix("\ufeff").lstrip("\r\n")
    separator = max(",;\t|", key=text.partition("\n")[0].count)
    try:
        return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=separator, restkey="other"))
    except csv.Error as fault:
        raise Error(Code.CHANGED, f"the response is not CSV: {fault}", "see it: seedb fetch URL") from None


def xml_elements(xml: str, tag: str) -> list[Any]:
    parser = lxml.etree.XMLParser(encoding="utf-8", resolve_entities=False)
    try:
        return list(lxml.etree.fromstring(xml.strip().encode(errors="replace"), parser).iter(f"{{*}}{tag}"))
    except lxml.etree.XMLSyntaxError as fault:
        raise Error(Code.CHANGED, f"the response is not XML: {fault}", "see it: seedb fetch URL") from None


def xml_records(xml: str, tag: str) -> list[Record]:
    return [
        dict(row.attrib)
        | {lxml.etree.QName(one).localname: "".join(one.itertext()).strip() for one in row.iterchildren("*")}
        for row in xml_elements(xml, tag)
    ]


def json_in_page(html: str) -> Any:
    """The JSON that a page shows in a `<pre>`, as a browsable API does. NOT_JSON if there is none."""
    for block in parse_html(html).iter("pre") if "<pre" in html else ():
        text = block.text_content()
        start = re.search(r"^[{\[]", text, re.MULTILINE)
        if start and (data := parse_json(text[start.start() :])) is not NOT_JSON:
            return data
    return NOT_JSON


def nearest(fields: dict[Path, Any], path: Path) -> dict[Path, Any]:
    """The fields that can describe the list at `path`, nearest first. Those of other lists are left out."""

    def shared(place: Path) -> int:
        pairs = enumerate(zip(place, path, strict=False))
        return next((index for index, (one, other) in pairs if str(one) != str(other)), len(place))

    def has_index(place: Path) -> int | None:
        return next((index for index in range(shared(place), len(place)) if type(place[index]) is int), None)

    other_lists = {place[: index - 1] for place in fields if (index := has_index(place))}
    own = [
        place
        for place in fields
        if has_index(place) is None
        and not any(place[:end] in other_lists for end in range(shared(place) + 1, len(place)))
    ]
    return {place: fields[place] for place in sorted(own, key=lambda place: (-shared(place), len(place)))}


def field_name(place: Path) -> str:
    """The plain name of a field. `next.href` and `total.value` are named for the outer key."""
    names = [plain(step) for step in place if isinstance(step, str)]
    return "".join(names[-2:] if names[-1:] in (["href"], ["url"], ["value"]) else names[-1:])


def _data(response: Response, marker: str | None) -> Any:
    text, kind = response.text, response.headers.get("content-type", "")
    if marker is not None:
        return embedded_json(text, marker)
    if is_csv(kind, response.url):
        return csv_records(text)
    if response.status == 204:
        return {}
    data = parse_json(text)
    if re.search("ndjson|jsonl|json-?lines", kind) or (data is NOT_JSON and text.startswith("{")):
        lines = [parse_json(line) for line in text.split("\n") if line.strip()]
        if NOT_JSON not in lines:
            json_rows.raise_if_failure(json_rows.envelope(lines[-1], ()) if _is_note(lines) else {})
            return lines
    if data is NOT_JSON and "html" in kind:
        data = json_in_page(text)
    return response.json() if data is NOT_JSON else data


def _is_note(lines: list[Any]) -> bool:
    """True if the last of some JSON lines may be a message, and not a record like the first."""
    if not lines or not isinstance(lines[-1], dict) or not isinstance(lines[0], dict):
        return False
    return (len(lines) == 1 and len(lines[0]) <= 2) or lines[-1].keys().isdisjoint(lines[0])


def _from_json(data: Any, response: Response, path: Path, columns: Sequence[str]) -> ListPage[Record]:
    items = json_rows.checked_items(data, path)
    if items and isinstance(items[0], list):
        columns = json_rows.column_names(data, path, len(items[0])) or columns
        items = items[items[0] == list(columns) :]
    records = [json_rows.as_record(item, response.url, columns) for item in items]
    return _with_signs(records, nearest(json_rows.envelope(data, path), path), response)


def _from_html(
    html: str, response: Response, css: str, link: str, columns: Sequence[str], *, was_offered: bool
) -> ListPage[Record]:
    root = parse_html(html)
    for anchor in root.xpath("//a[starts-with(@href, '#')]"):
        del anchor.attrib["href"]
    root.make_links_absolute(response.url, handle_failures="ignore")
    matched = html_rows.select_rows(root, css, fragment=html_rows.is_fragment(html))
    rows = html_rows.without_placeholders(matched, link)
    address = next_link(root, response.url, rows)
    if not rows and not address:
        _check_empty(root, css, matched, was_offered=was_offered)
    records = html_rows.records_of(rows, link=link, columns=columns)
    if address:
        return ListPage(records, address)
    page = _with_signs(records, {}, response)
    return replace(page, more=True) if rows and not page.next and has_next_button(root, rows) else page


def _check_empty(root: Any, css: str, placeholders: list[Any], *, was_offered: bool) -> None:
    """Raise unless a page without rows is an empty list. `was_offered` means that rows were expected."""
    text = html_text(root)
    notices = root.cssselect("title, h1, h2, [role=alert], .error, .alert")
    said = text if len(text) < _SHORT_PAGE else " ".join(map(html_text, [*notices, *placeholders]))
    if json_rows.FAILURE_WORDS.search(said) and not html_rows.NO_RESULTS.search(said):
        message = f"the site answered with an error page\n{' '.join(said.split())[:200]}"
        raise Error(Code.NETWORK, message, "check the arguments, or try later")
    parent = css.rpartition(" > ")[0]
    has_list = placeholders or (parent not in ("", "body") and root.cssselect(parent))
    has_list = has_list or has_next_button(root, [])
    if was_offered and text and not has_list and not html_rows.NO_RESULTS.search(text):
        hint = "try other arguments; if the page does show rows, the site has changed"
        raise Error(Code.EMPTY, f"the page has no rows `{css}`", hint)


def _with_signs(records: list[Record], fields: dict[Path, Any], response: Response) -> ListPage[Record]:
    """A page with what the fields and headers beside its records say about the rest of the list."""
    headers = [(plain(name), value) for name, value in response.headers.items() if name.startswith("x-")]
    named = [*((field_name(place), value) for place, value in fields.items()), *headers]

    def values(names: re.Pattern[str]) -> list[Any]:
        return [value for name, value in named if names.fullmatch(name)]

    flags = [one for one in values(paging_names.HAS_MORE) if isinstance(one, bool)]
    flags += [not one for one in values(paging_names.IS_LAST) if isinstance(one, bool)]
    cursors = re.findall(NEXT_IN_HEADER, response.headers.get("link", "")) + values(paging_names.NEXT)
    totals = [count for one in values(paging_names.TOTAL) if (count := _count(one)) and count >= len(records)]
    # Of a filtered count and that of everything, the smaller is this list's. A page's own count is neither.
    total = min((count for count in totals if count > len(records)), default=None)
    for cursor in cursors:
        if isinstance(cursor, str) and re.match(r"https?://\w|/\w|\?\w", cursor):
            address = urljoin(response.url, cursor)
            if urlsplit(address).hostname == urlsplit(response.url).hostname:
                return ListPage(records, address, total)
    if len(records) in totals and len(set(totals)) > 1 and any("filtered" in name for name, _ in named):
        total = None
    # Where a next link or cursor can be empty, that alone marks the last page.
    has_links = bool(cursors) or "rel=" in response.headers.get("link", "")
    has_pages = not has_links and any((_count(one) or 0) > 1 for one in values(paging_names.PAGE_COUNT))
    has_cursor = any(one not in (None, "", 0, "0", -1, "-1") for one in cursors)
    return ListPage(records, None, total, any(flags) if flags else has_pages or has_cursor or None)


def _count(value: Any) -> int | None:
    return int(value) if re.fullmatch(r"\d{1,15}", str(value)) else None
