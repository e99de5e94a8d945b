"""A request taken apart into the values that it sends, each at a slot such as ("query", "page")."""

import re
from collections.abc import Iterator
from typing import Any, Literal
from urllib.parse import parse_qsl, unquote, unquote_to_bytes, urlsplit

from w3lib.encoding import html_encoding

from seedb.web.json_path import Path, at, dotted
from seedb.web.json_text import NOT_JSON, parse_json, unpacked
from seedb.web.traffic import Entry
from seedb_daemon.network.render import BROWSER_HEADER, operation
from seedb_daemon.network.shapes import to_json

_ID_SEGMENT = re.compile(r"\d+|[\da-f-]{16,}|masked-\d+")
# As in list_2.html, page2 and 2.json.
_NUMBER_IN_SEGMENT = re.compile(r"(?:^|(?<=[-_])|(?<=page)|(?<=^p))\d+(?=(?:\.[a-z]+)?$)")
_QUERY_STRING = re.compile(r"[\w.%\[\]-]+=[^\s&=]*(&[\w.%\[\]-]+=[^\s&=]*)+")
_OPENED_DEPTH = 12
_PART = re.compile(r'name="([^"]*)"\r\n\r\n(.*?)\r\n--', re.DOTALL)


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, key))
    else:
        yield path, value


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
    """A name that is the same for requests that differ only in their parameters and ids."""
    address = urlsplit(entry.url)
    parts = address.path.split("/")
    path = "/".join("*" if _ID_SEGMENT.fullmatch(one) else _NUMBER_IN_SEGMENT.sub("*", one) for one in parts)
    return f"{entry.method} {address.netloc}{path} {operation(entry)}".strip()


def _charset(entry: Entry, fields: str) -> str:
    """The charset of a request's query and form. Older sites use that of their pages."""
    content = unquote_to_bytes(fields)
    is_utf8 = content.decode(errors="ignore").encode() == content
    if is_utf8 and not (content.isascii() and entry.kind == "document"):
        return "utf-8"
    name = html_encoding(entry.response_headers.get("content-type"), entry.text[:2048].encode())
    # Latin-1 gives any bytes back as they were.
    return "latin-1" if name == "utf-8" and not is_utf8 else "gb18030" if name.startswith("gb") else name


class RequestFields:
    """The values of one request. `tree` has the keys path, query, header and one of json, form and raw."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        # The slots whose text was parsed further, with the encoding that writes each back.
        self.encoded: dict[Path, Literal["json", "query", "pieces"]] = {}
        address = urlsplit(entry.url)
        self.origin = f"{address.scheme}://{address.netloc}"
        body, kind = entry.request_body, entry.request_headers.get("content-type", "")
        self.charset = _charset(entry, address.query + body * ("urlencoded" in kind))
        self.multipart = "multipart" in kind and bool(body)
        tree: dict[str, Any] = {
            "path": [unquote(part) for part in address.path.split("/")],
            "query": self._fields(address.query),
        }
        if (data := parse_json(body)) is not NOT_JSON:
            tree["json"] = data
        elif "urlencoded" in kind:
            tree["form"] = self._fields(body)
        elif self.multipart:
            tree["form"] = _grouped(_PART.findall(body))
        elif body:
            tree["raw"] = body
        self.tree = {place: self._opened(value, (place,)) for place, value in tree.items()}
        headers = {k: v for k, v in entry.request_headers.items() if not BROWSER_HEADER.fullmatch(k)}
        if "form" in tree or not body or ("json" in tree and kind.startswith("application/json")):
            headers.pop("content-type", None)
        if "json" in (accept := entry.request_headers.get("accept", "")):
            headers["accept"] = accept
        elif entry.kind in ("document", "rendered") and "html" in entry.mime:
            # Asked for anything, some servers answer a page's address with JSON.
            headers["accept"] = "text/html"
        self.tree["header"] = headers
        self.values = dict(leaves(self.tree))

    def add(self, slot: Path) -> bool:
        """Make room in `tree` for a value that the request left out. False if there is no such place."""
        holder = at(self.tree, slot[:-1])
        if isinstance(holder, dict):
            holder.setdefault(slot[-1], None)
        return isinstance(holder, dict) or slot in self.values

    def split(self, slot: Path, before: str) -> None:
        """Make the number that follows `before` in a text a value of its own."""
        text = self.values.get(slot)
        if isinstance(text, str) and (found := re.search(rf"(?<={re.escape(before)})\d+", text)):
            name = "".join(re.findall(r"[A-Za-z_]*[A-Za-z]", before)[-1:]) or "number"
            pieces = {0: text[: found.start()], name: found[0], 1: text[found.end() :]}
            at(self.tree, slot[:-1])[slot[-1]] = pieces
            self.encoded[slot] = "pieces"
            self.values = dict(leaves(self.tree))

    def _fields(self, text: str) -> dict[str, Any]:
        return _grouped(parse_qsl(text, keep_blank_values=True, encoding=self.charset))

    def _opened(self, value: Any, slot: Path) -> Any:
        if isinstance(value, str) and len(slot) < _OPENED_DEPTH:
            if (data := unpacked(value)) is not value:
                value, self.encoded[slot] = data, "json"
            elif slot[0] != "path" and _QUERY_STRING.fullmatch(value):
                value, self.encoded[slot] = _grouped(parse_qsl(value, keep_blank_values=True)), "query"
        if isinstance(value, dict):
            return {key: self._opened(inner, (*slot, key)) for key, inner in value.items()}
        if isinstance(value, list):
            return [self._opened(inner, (*slot, index)) for index, inner in enumerate(value)]
        return value


def _grouped(pairs: list[tuple[str, str]]) -> dict[str, Any]:
    grouped: dict[str, list[str]] = {}
    for name, value in pairs:
        grouped.setdefault(name, []).append(value)
    return {name: values if len(values) > 1 else values[0] for name, values in grouped.items()}
