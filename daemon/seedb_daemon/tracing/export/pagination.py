"""The generated code that leads from one page to the next."""

from typing import Any

from seedb.web.list_parser import NEXT_IN_HEADER, field_name
from seedb.web.paging_names import HAS_MORE, IS_LAST, NEXT, PAGE_COUNT, PAGE_SIZE, TOTAL, plain
from seedb_daemon.tracing.export import records
from seedb_daemon.tracing.export.module import ModuleBuilder
from seedb_daemon.tracing.export.python import Expression, call, dig, literal
from seedb_daemon.tracing.fields import as_number, name_of
from seedb_daemon.tracing.pages import Cursor, TracedPage
from seedb_daemon.tracing.pagination import NEXT_LINK, EndSign, Paging

VARIABLES = {"page": "number", "offset": "offset", "cursor": "cursor", "address": "address"}
_USUAL_PAGE_SIZES = (10, 20, 25, 30, 50, 100, 200, 500, 1000)
_SIGNS = (HAS_MORE, IS_LAST, NEXT, PAGE_COUNT, TOTAL)
_PARAMETER = """def _parameter(address, name):
    return parse_qs(urlsplit(address or "").query).get(name, [None])[0]"""


def page_lines(builder: ModuleBuilder, paging: Paging) -> list[str]:
    """The lines that turn `response` into the page's records and what asks for the next page."""
    if not builder.traced.paging and (sizes := _full_page_sizes(builder.traced.run[0])):
        doubt = "the list may be incomplete: it has as many records as a full page, and no sign of its end"
        return [
            f"found = {records.parse_call(builder)}",
            f"if len(found.records) in {literal(sizes)} and not (found.next or found.more or found.total):",
            f"    print({literal(doubt)})",
            "return found",
        ]
    if paging.cursor == NEXT_LINK:
        return [f"return {records.parse_call(builder)}"]
    lines, after = _following(builder, paging)
    signs = end_signs(builder, paging)
    run = builder.traced.run
    # `paged` takes a number for a guess, but this one is the site's own cursor.
    if paging.cursor and type(run[0].envelope.get(paging.cursor.path)) is int and not paging.also:
        signs.setdefault("more", Expression("(cursor or 0) > 0"))
    has_button = run[0].place.form == "html" and all(
        one.parsed and one.parsed.more for one in run[:-1] or run
    )
    if has_button or (paging.kind == "offset" and not paging.step):
        signs |= {"more": Expression("bool(found.more)")} if has_button else {}
        lines.append(f"found = {records.parse_call(builder)}")
        page = call("seedb.ListPage", Expression("found.records"), Expression(after), **signs, verbatim=True)
    else:
        page = records.parse_call(builder, next=Expression(after), **signs)
    lines = with_data(builder, [*lines, f"return {page}"])
    if paging.cursor or signs:
        return lines
    # With no sign of the end, the function asks for one page too many, which some sites refuse.
    past = f"{VARIABLES[paging.kind]} > {paging.start}"
    return [f"if response.status in (400, 404, 416, 422) and {past}:", "    return [], None", *lines]


def _full_page_sizes(page: TracedPage) -> list[int]:
    """The lengths at which an API's list may have been cut, if its response has no field about paging."""
    names = [*map(field_name, page.envelope), *map(plain, page.entry.response_headers)]
    if (
        page.is_markup
        or page.place.form in ("csv", "lines")
        or any(one.fullmatch(name) for one in _SIGNS for name in names)
    ):
        return []
    asked = (value for slot, value in page.sent.values.items() if PAGE_SIZE.fullmatch(plain(name_of(slot))))
    count = len(page.items or [])
    sizes = [size for size in map(as_number, asked) if size and size >= count]
    return sizes or [size for size in _USUAL_PAGE_SIZES if size >= count]


def with_data(builder: ModuleBuilder, lines: list[str]) -> list[str]:
    """The lines, after one that parses the response if they use `data`."""
    uses = any("(data," in line or "data.xpath" in line or " data,\n" in line for line in lines)
    return [f"data = {records.data_code(builder.traced)}", *lines] if uses else lines


def end_signs(builder: ModuleBuilder, paging: Paging) -> dict[str, Any]:
    """The `total` and `more` arguments of a page, as far as the site gives them."""
    signs: dict[str, Any] = {"total": _value(paging.total)} if paging.total else {}
    if end := paging.end:
        if end.kind == "pages":
            counts_from_0 = not paging.start and "last" not in str(end.path[-1]).lower()
            more = f"number{' + 1' * counts_from_0} < int({_value(end)} or 0)"
        else:
            more = f"not {_value(end)}" if end.kind == "done" else f"bool({_value(end)})"
        signs["more"] = Expression(more)
    return signs


def _value(sign: EndSign) -> Expression:
    return call("response.headers.get", sign.path[0]) if sign.header else dig("data", sign.path, None)


def _following(builder: ModuleBuilder, paging: Paging) -> tuple[list[str], str]:
    """The expression that asks for the next page, and the lines that must come before it."""
    if not paging.cursor:
        return (
            [],
            "number + 1" if paging.kind == "page" else f"offset + {paging.step or 'len(found.records)'}",
        )
    if paging.kind == "address":
        builder.imports.add("from urllib.parse import urljoin")
        lines = [f"address = {_cursor_code(builder, paging.cursor)}"]
        return lines, "urljoin(response.url, address) if address else None"
    if paging.also:
        parts = [_cursor_code(builder, part) for part in (paging.cursor, *paging.also.values())]
        return [f"cursor = {literal(parts)}"], "None if cursor[0] is None else cursor"
    return [f"cursor = {_cursor_code(builder, paging.cursor)}"], "cursor or None"


def _cursor_code(builder: ModuleBuilder, cursor: Cursor) -> Expression:
    if cursor.where == "body":
        found: str = dig("data", cursor.path, None)
    elif cursor.where == "number":
        found = _first_of("//a[normalize-space() = $name]/@href", Expression("str(next(number))"))
    elif cursor.where == "link":
        part = f"@{cursor.attribute}" if cursor.attribute else "normalize-space()"
        # Digits are left out, as in the label that was recorded.
        test = f"normalize-space(translate({part}, '0123456789', '')) = $name"
        found = _first_of(f"//a[{test}]/@href", cursor.path[0])
    elif cursor.where == "field":
        found = _first_of("//input[@name = $name]/@value", cursor.path[0])
    elif cursor.path == ("link",):
        builder.imports.add("import re")
        found = f'next(iter(re.findall({literal(NEXT_IN_HEADER)}, response.headers.get("link", ""))), None)'
    else:
        found = call("response.headers.get", cursor.path[0])
    if not cursor.parameter:
        return Expression(found)
    builder.helpers[_PARAMETER] = None
    builder.imports.add("from urllib.parse import parse_qs, urlsplit")
    return call("_parameter", Expression(found), cursor.parameter)


def _first_of(xpath: str, name: Any) -> Expression:
    return call("next", call("iter", call("data.xpath", xpath, name=name)), None)
