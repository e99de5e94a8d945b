"""The lines of a fetching function that lead from one page to the next."""

from seedb_daemon.tracing.export.module import ModuleBuilder
from seedb_daemon.tracing.export.python import Expression, call, dig, literal
from seedb_daemon.tracing.pages import NEXT_LINK, Cursor
from seedb_daemon.tracing.pagination import EndSign, Paging

VARIABLES = {"page": "number", "offset": "offset", "cursor": "cursor", "address": "address"}
_PARAMETER = """def _parameter(address, name):
    return parse_qs(urlsplit(address or "").query).get(name, [None])[0]"""


def past_the_end(paging: Paging) -> list[str]:
    """Lines that take a refusal as the end. With no total, the function asks for one page too many."""
    if paging.cursor or paging.end:
        return []
    past = f"{VARIABLES[paging.kind]} > {paging.start}"
    return [f"if response.status in (400, 404, 416, 422) and {past}:", "    return [], None"]


def following(builder: ModuleBuilder, paging: Paging) -> list[str]:
    """Lines that return the page's records and what asks for the next page."""
    lines = []
    after = "number + 1" if paging.kind == "page" else f"offset + {paging.step}"
    if paging.cursor and paging.kind == "address":
        builder.imports.add("from urllib.parse import urljoin")
        lines = [f"address = {_cursor_code(builder, paging.cursor)}"]
        after = "urljoin(response.url, address) if address else None"
    elif paging.cursor and paging.also:
        parts = [_cursor_code(builder, part) for part in (paging.cursor, *paging.also.values())]
        lines, after = [f"cursor = {literal(parts)}"], "None if cursor[0] is None else cursor"
    elif paging.cursor:
        lines, after = [f"cursor = {_cursor_code(builder, paging.cursor)}"], "cursor or None"
    if not paging.end:
        return [*lines, f"return found, {after}"]
    after = f"({after})" if paging.cursor else after
    return [
        *lines,
        f"more = {_more(builder, paging, paging.end)}",
        f"return found, {after} if more else None",
    ]


def _more(builder: ModuleBuilder, paging: Paging, end: EndSign) -> str:
    if end.kind in ("more", "done"):
        return "not " * (end.kind == "done") + dig("data", end.path, None)
    count: str = dig("response.headers" if end.header else "data", end.path)
    if end.header or isinstance(builder.traced.run[0].envelope[end.path], str):
        count = f"int({count})"
    pages = "number" if paging.start else "(number + 1)"
    if end.kind == "pages":
        return f"{'number' if 'last' in str(end.path[-1]).lower() else pages} < {count}"
    if paging.kind == "offset":
        return f"offset + {paging.step - paging.start} < {count}"
    return f"{pages} * {max(len(page.items or []) for page in builder.traced.run)} < {count}"


def _cursor_code(builder: ModuleBuilder, cursor: Cursor) -> Expression:
    if cursor.where == "body":
        found: str = dig("data", cursor.path, None)
    elif cursor.where in ("link", "number"):
        name = Expression("str(next(number))") if cursor.where == "number" else cursor.path[0]
        part = f"@{cursor.attribute}" if cursor.attribute else "normalize-space()"
        found = call("next", call("iter", call("data.xpath", f"//a[{part} = $name]/@href", name=name)), None)
    elif cursor.where == "field":
        found = call(
            "next",
            call("iter", call("data.xpath", "//input[@name = $name]/@value", name=cursor.path[0])),
            None,
        )
    elif cursor.path == ("link",):
        builder.imports.add("import re")
        found = f'next(iter(re.findall({literal(NEXT_LINK)}, response.headers.get("link", ""))), None)'
    else:
        found = call("response.headers.get", cursor.path[0])
    if not cursor.parameter:
        return Expression(found)
    builder.helpers[_PARAMETER] = None
    builder.imports.add("from urllib.parse import parse_qs, urlsplit")
    return call("_parameter", Expression(found), cursor.parameter)
