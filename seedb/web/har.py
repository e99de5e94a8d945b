"""Recordings of site functions: loading and saving them, and answering requests from them."""

import base64
import json
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

import msgspec

from seedb.common import files, limits
from seedb.common.errors import Code, Error
from seedb.web import har_writer
from seedb.web.response import Exchange, Response
from seedb.web.traffic import Entry, StreamMessage
from seedb.web.url_patterns import url_matches

FORMAT = 1
_SAMPLE_MOMENT = datetime(2026, 1, 1, tzinfo=UTC)
_REDIRECTS = 10


class Expected(msgspec.Struct, omit_defaults=True, kw_only=True):
    """What `lib test --record` keeps beside the traffic."""

    format: int
    call: str
    sample: bool
    records: list[Any] = []
    error: str | None = None


class _Short(msgspec.Struct, forbid_unknown_fields=True):
    """One response in the short form that samples are written in."""

    url: str
    method: str = "GET"
    body: Any = None
    status: int = 200
    headers: dict[str, str | int] = {}
    json: Any = msgspec.UNSET
    text: str = ""
    html: str | None = None
    redirect: str | None = None
    page: str | None = None


class Har:
    def __init__(self, exchanges: list[Exchange], moment: datetime, expected: Expected | None = None) -> None:
        self.exchanges = exchanges
        self.moment = moment
        self.expected = expected
        self._uses: Counter[int] = Counter()

    def closest(self, method: str, url: str, body: bytes = b"") -> Exchange | None:
        """The entry with this method, host and path whose query and body are nearest; equals take turns."""
        host, path = _place(url)
        asked = _terms(url, body)

        def rank(index: int) -> tuple[int, int, int]:
            known = self.exchanges[index]
            terms = _terms(known.url, known.body)
            return "*" in _place(known.url)[1], len(asked ^ terms) - len(asked & terms), self._uses[index]

        places = ((index, _place(e.url)) for index, e in enumerate(self.exchanges) if e.method == method)
        found = [
            i for i, (h, p) in places if h == host and (p == path or ("*" in p and fnmatchcase(path, p)))
        ]
        if not found:
            return None
        best = min(found, key=rank)
        self._uses[best] += 1
        return self.exchanges[best]

    def answer(self, method: str, url: str, body: bytes = b"") -> Response | None:
        """The response to a request, after redirects."""
        for hop in range(_REDIRECTS):
            found = self.closest(method, url, body)
            if found is None:
                return Response(url=url, redirected=True) if hop else None
            response = found.response
            if response.status // 100 != 3 or "location" not in response.headers:
                return msgspec.structs.replace(response, url=url, redirected=hop > 0)
            url = urljoin(url, response.headers["location"])
            if response.status not in (307, 308):
                method, body = "GET", b""
        return None

    def made_by(self, page: str, pattern: str) -> list[Exchange]:
        """The entries that match `pattern` and belong to the page at that address, or to no page."""
        matching = [e for e in self.exchanges if url_matches(pattern, e.url) and e.method != "OPTIONS"]
        pages = [e.page for e in matching if e.page and _place(e.page) == _place(page)]
        nearest = min(pages, key=lambda known: len(_terms(known) ^ _terms(page)), default=None)
        return [exchange for exchange in matching if exchange.page == nearest]


def _place(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.netloc.lower(), unquote(parts.path) or "/"


def _terms(url: str, body: bytes = b"") -> set[tuple[str, str]]:
    text = body.decode(errors="replace")
    pairs = parse_qsl(urlsplit(url).query, keep_blank_values=True)
    pairs += [("", text)] if text.startswith(("{", "[")) else parse_qsl(text, keep_blank_values=True)
    return {term for name, value in pairs for term in _leaves(name, value)}


def _leaves(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, str) and value.startswith(("{", "[")):
        try:
            value = msgspec.json.decode(value)
        except msgspec.DecodeError:
            value = f" {value}"
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(f"{name}.{key}", inner)
    else:
        yield name, str(value)


def load(path: Path) -> Har:
    """A HAR file, a list of responses in the short form (YAML or JSON), or a folder of recordings."""
    if path.is_dir():
        parts = [
            har for har in map(load, sorted(path.glob("*.har"))) if not (har.expected and har.expected.error)
        ]
        moment = parts[0].moment if parts else _SAMPLE_MOMENT
        return Har([exchange for har in parts for exchange in har.exchanges], moment)
    try:
        # A pipe or a device has no size, so at most one byte too many is read.
        with path.open("rb") as file:
            content = b"" if path.stat().st_size > limits.HAR_BYTES else file.read(limits.HAR_BYTES + 1)
        if max(len(content), path.stat().st_size) > limits.HAR_BYTES:
            raise Error(Code.TOO_LARGE, f"{path} is over {limits.HAR_BYTES >> 20} MiB", "record fewer pages")
        text = files.decode_text(content)
        data = _from_yaml(text) if path.suffix.lower() in (".yaml", ".yml") else json.loads(text)
        if isinstance(data, list):
            return Har([_from_short(short) for short in msgspec.convert(data, list[_Short])], _SAMPLE_MOMENT)
        return _from_log(data["log"])
    except OSError as error:
        raise Error(Code.BAD_VALUE, f"cannot read {path}: {error.strerror}", "check the path") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        hint = "make one with --save-har, or export one from the browser's network panel"
        raise Error(Code.BAD_VALUE, f"{path} is not a HAR file: {cause}", hint) from None


def _from_yaml(text: str) -> Any:
    import yaml  # Slow to import, and most files are JSON.

    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise ValueError(error) from None


def _from_short(short: _Short) -> Exchange:
    kind, content = "text/plain", short.text.encode()
    if short.json is not msgspec.UNSET:
        kind, content = "application/json", msgspec.json.encode(short.json)
    elif short.html is not None:
        kind, content = "text/html", short.html.encode()
    headers = {"content-type": f"{kind}; charset=utf-8"} | {
        k.lower(): str(v) for k, v in short.headers.items()
    }
    if short.redirect:
        short.status, headers["location"] = 302, short.redirect
    body = short.body or ""
    return Exchange(
        method=short.method.upper(),
        url=short.url,
        body=body.encode() if isinstance(body, str) else msgspec.json.encode(body),
        response=text_response(short.url, short.status, headers, content),
        page=short.page,
    )


def text_response(url: str, status: int, headers: dict[str, str], utf8: bytes) -> Response:
    """A HAR and Chrome hold text already decoded, whatever charset the server used."""
    headers["content-type"] = headers.get("content-type", "text/plain").partition(";")[0] + "; charset=utf-8"
    return Response(url=url, status=status, headers=headers, content=utf8, encoding="utf-8")


def message_exchange(url: str, message: StreamMessage | None) -> Exchange:
    """A stream's message as a response, with an event's name as the header `event`. None is its end."""
    if not message:
        return Exchange(url=url, response=Response(url=url, status=204))
    headers = {"event": message.event} if message.event else {}
    return Exchange(url=url, response=text_response(url, 200, headers, message.data.encode(errors="replace")))


def _from_log(log: dict[str, Any]) -> Har:
    expected = None
    if "_seedb" in log:
        if log["_seedb"]["format"] > FORMAT:
            raise Error(Code.UNSUPPORTED, "a newer seedb made this recording", "upgrade seedb")
        expected = msgspec.convert(log["_seedb"], Expected)
    started = log["entries"] and log["entries"][0].get("startedDateTime")
    moment = datetime.fromisoformat(started).astimezone(UTC) if started else _SAMPLE_MOMENT
    return Har(
        [_from_entry(entry) for entry in log["entries"] if entry["response"]["status"]], moment, expected
    )


def _from_entry(entry: dict[str, Any]) -> Exchange:
    request, answer = entry["request"], entry["response"]
    url, status, content = request["url"], int(answer["status"]), answer.get("content", {})
    headers = {header["name"].lower(): header["value"] for header in answer.get("headers", ())}
    if content.get("mimeType"):
        headers.setdefault("content-type", content["mimeType"])
    if answer.get("redirectURL"):
        headers.setdefault("location", answer["redirectURL"])
    text = content.get("text") or ""
    if content.get("encoding") == "base64":
        response = Response(url=url, status=status, headers=headers, content=base64.b64decode(text))
    else:
        response = text_response(url, status, headers, text.encode(errors="replace"))
    return Exchange(
        method=request.get("method", "GET").upper(),
        url=url,
        body=((request.get("postData") or {}).get("text") or "").encode(errors="replace"),
        response=response,
        page=entry.get("_page"),
    )


def save(path: Path, har: Har) -> None:
    entries = [as_entry(exchange, har.moment) for exchange in har.exchanges]
    try:
        files.write_whole(
            path, har_writer.encode(entries, **({"_seedb": har.expected} if har.expected else {}))
        )
    except OSError as error:
        raise Error(
            Code.BAD_VALUE, f"cannot write {path}: {error.strerror}", "choose another place"
        ) from None


def as_entry(exchange: Exchange, moment: datetime) -> Entry:
    response = exchange.response
    # Only UTF-8 is stored as text, so that other charsets come back byte for byte.
    binary = (text := response.text).encode() != response.content
    return Entry(
        number=0,
        method=exchange.method,
        url=exchange.url,
        started=moment.timestamp(),
        page=exchange.page or "",
        request_headers={name.lower(): value for name, value in exchange.headers.items()},
        request_body=exchange.body.decode(errors="replace"),
        status=response.status,
        response_headers=response.headers,
        mime=response.headers.get("content-type", ""),
        body=base64.b64encode(response.content).decode() if binary else text,
        binary=binary,
        size=len(response.content),
    )
