"""The generated code that turns a response into records."""

import itertools
from typing import Any

from seedb.web import html_rows
from seedb.web.json_path import at, dotted
from seedb.web.json_rows import EACH, column_names
from seedb.web.text import parse_html
from seedb_daemon.tracing import markup
from seedb_daemon.tracing.digest import TracedList
from seedb_daemon.tracing.events import Trace
from seedb_daemon.tracing.export.module import ModuleBuilder
from seedb_daemon.tracing.export.python import Expression, call, dig, is_dotted
from seedb_daemon.tracing.fields import as_text

_EDGE_KEYS = {"node", "cursor", "__typename"}
_EARLIER_PAGES = 5


def parse_call(builder: ModuleBuilder, response: str = "response", **signs: Any) -> Expression:
    """The call of `seedb.parse_list` for the list. `signs` are its `next`, `total` and `more`."""
    traced = builder.traced
    place = traced.source.place
    path, items = place.path, [item for page in traced.run for item in page.items or []]
    if all(isinstance(item, dict) and "node" in item and item.keys() <= _EDGE_KEYS for item in items):
        path = (*path, EACH, "node")
    options: dict[str, Any] = {"marker": place.marker} if place.form in ("state", "jsonp") else {}
    options |= {"rows": place.rows} if place.rows else {}
    if place.rows and place.form != "xml":
        options |= _row_options(traced, builder.trace)
    elif items and isinstance(items[0], list):
        # Some sites name the columns only on the first page, and others nowhere.
        named = [column_names(page.data, path, len(items[0])) for page in traced.run]
        if not all(named) and (names := max(named) or _array_columns(items, builder.trace)):
            options["columns"] = names
    given = [dotted(path) if is_dotted(path) else path] if path else []
    return call("seedb.parse_list", Expression(response), *given, **options, **signs)


def data_code(traced: TracedList, response: str = "response.check()") -> str:
    """The expression for a response's parsed body, in which paths and links can be looked up."""
    place = traced.source.place
    if place.form == "html":
        return f"seedb.parse_html({response}.text, response.url)"
    if place.form in ("state", "jsonp"):
        return call(
            "seedb.embedded_json", Expression(f"{response}.text"), *[place.marker] * bool(place.marker)
        )
    return f"{response}.json()"


def single_record(traced: TracedList, response: str = "response.check()") -> str:
    return dig(data_code(traced, response), traced.source.place.path)


def identity(traced: TracedList) -> dict[str, Any]:
    """The `key` argument to give if pages overlap by a few items whose other fields change."""
    for before, after in itertools.pairwise(traced.run):
        earlier = {as_text(at(item, "id")): item for item in before.items or [] if at(item, "id") is not None}
        again = [item for item in after.items or [] if as_text(at(item, "id")) in earlier]
        differ = any(item != earlier[as_text(at(item, "id"))] for item in again)
        if differ and len(again) < len(after.items or []) / 2:
            return {"key": Expression('lambda record: record.get("id")')}
    return {}


def _row_options(traced: TracedList, trace: Trace) -> dict[str, Any]:
    place = traced.source.place
    pages = [markup.row_elements(at(page.data, place.path) or "", place.rows) for page in traced.run]
    pages = [rows for rows in pages if rows]
    options: dict[str, Any] = {"link": link} if (link := markup.own_link(max(pages, key=len))) else {}
    # A fragment has rows, and the page that they go into has their headings.
    if bare := [rows[0] for rows in pages if rows[0].tag == "tr" and not html_rows.headings(rows[0])]:
        names = _headings_in_trace(len(bare[0].xpath("td | th")), trace)
        options |= {"columns": names} if names else {}
    return options


def _array_columns(items: list[Any], trace: Trace) -> list[str]:
    """The names for rows that are arrays: a first row of texts above numbers, or a page's headings."""
    first, *rest = items
    is_text = all(isinstance(value, str) and value and not value[0].isdigit() for value in first)
    numeric = (all(as_text(at(row, (n,)))[:1].isdigit() for row in rest[:5]) for n in range(len(first)))
    if rest and is_text and any(numeric):
        return list(first)
    names = _headings_in_trace(len(first), trace)
    return [name or f"column {number}" for number, name in enumerate(names, 1)]


def _headings_in_trace(width: int, trace: Trace) -> list[str]:
    """The headings of the latest table with this many columns."""
    pages = [one for one in trace.requests if "html" in one.mime and "<th" in one.text.lower()]
    for entry in reversed(pages[-_EARLIER_PAGES:]):
        for row in parse_html(entry.text).xpath("//tr[th]"):
            if len(names := html_rows.headings(row)) == width:
                return names
    return []
