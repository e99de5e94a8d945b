"""Renders an entry for `net log` and `net show`. The entry must be redacted already."""

import re
from typing import Any
from urllib.parse import urlsplit

import msgspec

from seedb.common.errors import Code, Error
from seedb.common.quoting import cut
from seedb.protocol.network import LoggedRequest, RequestDetails
from seedb.web.json_path import select
from seedb.web.json_text import NOT_JSON, parse_json
from seedb.web.traffic import Entry, StreamMessage
from seedb_daemon.network import shapes

# Headers that a browser, a server or a CDN adds by itself. They say nothing about an API.
BROWSER_HEADER = re.compile(
    r"accept(-.*)?|sec-.*|user-agent|referer|origin|host|connection|content-length|cache-control|pragma|priority"
    r"|upgrade(-insecure-requests)?|dnt|if-.*|te|range|cookie|x-client-data|x-browser-.*|purpose"
    r"|traceparent|tracestate|baggage|sentry-trace|newrelic|x-datadog-.*|x-b3-.*"
)
_TELLING_HEADER = re.compile(
    r"link|location|retry-after|x-.*(total|count|page|cursor|next|more|limit|token).*"
)
_SHOWN_MESSAGES = 10
_GIST_BYTES = 300_000


def size_text(size: int) -> str:
    return f"{size}B" if size < 1000 else f"{size / 1e3:.1f}kB" if size < 1e6 else f"{size / 1e6:.1f}MB"


def short_url(url: str, page: str) -> str:
    """The URL without its origin, if that is the page's."""
    origin = "{}://{}/".format(*urlsplit(page))
    return url[len(origin) - 1 :] if url.startswith(origin) else url


def operation(entry: Entry) -> str:
    """The name of a GraphQL operation, which is what tells such requests apart."""
    named = r'"operationName":\s*"(\w+)"|"query":\s*"(?:\s|\\n)*(?:query|mutation) (\w+)'
    found = re.search(named, entry.request_body[:5000])
    return (found[1] or found[2]) if found else ""


def outcome(entry: Entry) -> str:
    return "failed" if entry.failure else str(entry.status or "pending")


def line(entry: Entry, page: str) -> LoggedRequest:
    data = parse_json(entry.text) if entry.size < _GIST_BYTES else NOT_JSON
    words = [entry.id, entry.method, outcome(entry), cut(short_url(entry.url, page), 140), operation(entry)]
    if entry.failure:
        words.append(entry.failure)
    elif entry.streams:
        words.append(
            f"{'websocket' if entry.kind == 'websocket' else 'events'} {len(entry.messages)} messages"
        )
    elif entry.size:
        kind = "json" if data is not NOT_JSON else re.split("[/+]", entry.mime)[-1]
        words += [kind, size_text(entry.size), "" if data is NOT_JSON else shapes.gist(data)]
    words.append(entry.sender and f"({entry.sender})")
    return LoggedRequest(text=" ".join(filter(None, words)), **_facts(entry))


def in_full(
    entry: Entry, *, path: str | None = None, budget: int = 600, headers: bool = False
) -> RequestDetails:
    data = parse_json(entry.text)
    if path:
        data = part(entry, path)
    lines = [f"{entry.id} {entry.method} {cut(entry.url, 1000)}"]
    for name, value in entry.request_headers.items():
        if name == "cookie" and not headers:
            lines.append("> cookies: " + cut(", ".join(re.findall(r"([^=; ]+)=", value)), 200))
        elif headers or not BROWSER_HEADER.fullmatch(name):
            lines.append(f"> {name}: {cut(value, 2000 if headers else 200)}")
    if entry.request_body:
        lines.append(f"> {_within(entry.request_body, budget and max(budget, 1000))}")
    facts = [outcome(entry), entry.failure, entry.mime, entry.size and size_text(entry.size)]
    lines.append(" ".join(["<", *map(str, filter(None, facts))]))
    for name, value in entry.response_headers.items():
        if headers or _TELLING_HEADER.fullmatch(name):
            lines.append(f"< {name}: {cut(value, 2000 if headers else 300)}")
    shape = None if data is NOT_JSON else shapes.shape(data)
    if shape:
        lines += [f"shape{f' of {path}' if path else ''}:", *(f"  {one}" for one in shape.splitlines())]
    lines += _messages(entry.messages, budget) if entry.streams else [_body(entry, data, budget)]
    return RequestDetails(
        text="\n".join(filter(None, lines)),
        request_headers=entry.request_headers,
        request_body=entry.request_body,
        response_headers=entry.response_headers,
        shape=shape,
        body=data if data is not NOT_JSON else None if entry.binary else entry.body,
        messages=msgspec.to_builtins(entry.messages),
        **_facts(entry),
    )


def part(entry: Entry, path: str) -> Any:
    data = parse_json(entry.text)
    if data is NOT_JSON:
        raise Error(Code.BAD_VALUE, f"{entry.id} has no JSON body", "leave out --path")
    return select(data, path)


def _facts(entry: Entry) -> dict[str, Any]:
    ms = None if entry.seconds is None else round(entry.seconds * 1000)
    named = {
        name: getattr(entry, name) for name in ("id", "method", "url", "status", "mime", "size", "failure")
    }
    return {**named, "type": entry.kind, "ms": ms}


def _within(text: str, budget: int, how: str = "--budget 0") -> str:
    if not budget or len(text) <= budget:
        return text
    return f"{text[:budget]}… {len(text) - budget} more characters: {how}"


def _body(entry: Entry, data: Any, budget: int) -> str:
    if entry.binary:
        return "body: binary"
    if entry.body is None:
        return "body: not kept" if entry.ended and entry.size else ""
    if data is NOT_JSON:
        return entry.text and "body: " + _within(entry.text, budget)
    return "body: " + _within(shapes.to_json(data), budget, "--path P, or --budget 0")


def _messages(messages: list[StreamMessage], budget: int) -> list[str]:
    shown = messages[-_SHOWN_MESSAGES:] if budget else messages
    lines = [f"… {len(messages) - len(shown)} earlier messages: --budget 0"] * (len(shown) < len(messages))
    for message in shown:
        data = f"(base64) {message.data}" if message.binary else message.data
        label = "sent" if message.direction == "send" else "received"
        lines.append(f"{label}{message.event and ' ' + message.event}: {cut(data, budget or len(data))}")
    return lines
