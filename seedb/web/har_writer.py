"""Writes requests as HAR 1.2. Their secrets must have been removed already."""

from datetime import UTC, datetime
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import msgspec

from seedb import __version__
from seedb.web.traffic import Entry


def encode(entries: list[Entry], **extensions: Any) -> bytes:
    """`extensions` are further keys of the log, whose names start with an underscore."""
    log = {"version": "1.2", "creator": {"name": "seedb", "version": __version__}, **extensions}
    log["entries"] = list(map(_entry, entries))
    return msgspec.json.format(msgspec.json.encode({"log": log}), indent=1) + b"\n"


def _pairs(pairs: Any) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in pairs]


def _common(entry: Entry, headers: dict[str, str], size: int) -> dict[str, Any]:
    # Chrome joins a repeated header's values with line breaks.
    lines = ((name, one) for name, value in headers.items() for one in value.split("\n"))
    return {
        "httpVersion": entry.protocol,
        "cookies": [],
        "headers": _pairs(lines),
        "headersSize": -1,
        "bodySize": size,
    }


def _entry(entry: Entry) -> dict[str, Any]:
    request = {
        "method": entry.method,
        "url": entry.url,
        "queryString": _pairs(parse_qsl(urlsplit(entry.url).query, keep_blank_values=True)),
        **_common(entry, entry.request_headers, len(entry.request_body.encode())),
    }
    if entry.request_body:
        kind = entry.request_headers.get("content-type", "")
        request["postData"] = {"mimeType": kind, "text": entry.request_body}
    content: dict[str, Any] = {"size": entry.size, "mimeType": entry.mime or "x-unknown"}
    if entry.body is not None:
        content |= {"text": entry.body} | ({"encoding": "base64"} if entry.binary else {})
    response = {
        "status": entry.status or 0,
        "statusText": entry.status_text,
        "content": content,
        "redirectURL": entry.response_headers.get("location", ""),
        **_common(entry, entry.response_headers, -1),
        **({"_error": entry.failure} if entry.failure else {}),
    }
    wait = round((entry.waited or 0) * 1000, 3)
    receive = max(0, round((entry.seconds or 0) * 1000 - wait, 3))
    record = {
        "startedDateTime": datetime.fromtimestamp(entry.started, UTC).isoformat(timespec="milliseconds"),
        "time": wait + receive,
        "request": request,
        "response": response,
        "cache": {},
        "timings": {"send": 0, "wait": wait, "receive": receive},
        "_resourceType": entry.kind,
        **({"_page": entry.page} if entry.page else {}),
    }
    if entry.messages:
        record["_webSocketMessages" if entry.kind == "websocket" else "_eventSourceMessages"] = [
            {"type": one.direction, "time": one.time, "opcode": 2 if one.binary else 1, "data": one.data}
            for one in entry.messages
        ]
    return record
