"""A request taken apart into the values that it sends, each at a slot such as ("query", "page")."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from seedb_daemon.network.entry import NOT_JSON, Entry, parse_json
from seedb_daemon.network.shapes import Path, dotted, to_json
from seedb_daemon.network.showing import BROWSER_HEADER, operation

_ID_SEGMENT = re.compile(r"\d+|[\da-f-]{16,}|masked-\d+")
_PART = re.compile(r'name="([^"]*)"\r\n\r\n(.*?)\r\n--', re.DOTALL)


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, key))
    else:
        yield path, value


def at(value: Any, path: Path) -> Any:
    """The value at the path, or None."""
    for step in path:
        if isinstance(value, list) and isinstance(step, int) and -len(value) <= step < len(value):
            value = value[step]
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else to_json(value)


def as_number(value: Any) -> int | None:
    return int(text) if re.fullmatch(r"-?\d{1,19}", text := as_text(value)) else None


def name_of(slot: Path) -> str:
    return next((step for step in reversed(slot[1:]) if isinstance(step, str)), "")


def label(slot: Path) -> str:
    if slot[0] == "path":
        return f"path segment {slot[1]}"
    return f"{'body' if slot[0] in ('json', 'form', 'raw') else slot[0]} `{dotted(slot[1:]) or 'text'}`"


def endpoint(entry: Entry) -> str:
    """The same for requests that differ only in their parameters."""
    address = urlsplit(entry.url)
    path = "/".join("*" if _ID_SEGMENT.fullmatch(part) else part for part in address.path.split("/"))
    return f"{entry.method} {address.netloc}{path} {operation(entry)}".strip()


class Sent:
    """`tree` has the places path, query, header and one of json, form and raw."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        # Parameters whose text is JSON, which `tree` holds parsed.
        self.encoded: set[Path] = set()
        address = urlsplit(entry.url)
        self.origin = f"{address.scheme}://{address.netloc}"
        self.tree: dict[str, Any] = {
            "path": [unquote(part) for part in address.path.split("/")],
            "query": self._pairs("query", parse_qsl(address.query, keep_blank_values=True)),
        }
        body, kind = entry.request_body, entry.request_headers.get("content-type", "")
        if (data := parse_json(body)) is not NOT_JSON:
            self.tree["json"] = data
        elif "urlencoded" in kind:
            self.tree["form"] = self._pairs("form", parse_qsl(body, keep_blank_values=True))
        elif "multipart" in kind and body:
            self.tree["form"] = self._pairs("form", _PART.findall(body))
        elif body:
            self.tree["raw"] = body
        headers = {k: v for k, v in entry.request_headers.items() if not BROWSER_HEADER.fullmatch(k)}
        if "form" in self.tree or not body or ("json" in self.tree and kind.startswith("application/json")):
            headers.pop("content-type", None)
        if "json" in (accept := entry.request_headers.get("accept", "")):
            headers["accept"] = accept
        self.tree["header"] = headers
        self.values = dict(leaves(self.tree))

    def _pairs(self, place: str, pairs: list[tuple[str, str]]) -> dict[str, Any]:
        grouped: dict[str, list[str]] = {}
        for name, value in pairs:
            grouped.setdefault(name, []).append(value)
        found: dict[str, Any] = {}
        for name, values in grouped.items():
            found[name] = values if len(values) > 1 else values[0]
            if len(values) == 1 and (data := parse_json(values[0])) is not NOT_JSON:
                found[name] = data
                self.encoded.add((place, name))
        return found
