"""One request with its response, as the log and traces keep it."""

import base64
import contextlib
import html
import json
from typing import Literal

import msgspec
from msgspec import Struct

from seedb.web.json_text import NOT_JSON, parse_json


class StreamMessage(Struct, omit_defaults=True):
    """A WebSocket frame or a server-sent event."""

    time: float
    direction: Literal["send", "receive"]
    data: str
    event: str = ""
    binary: bool = False


class Entry(Struct, kw_only=True, omit_defaults=True, tag="request"):
    """Header names are lower case. Each hop of a redirect is an entry of its own."""

    number: int
    method: str = "GET"
    url: str
    # Chrome's resource type in lower case: document, xhr, fetch, script, image, websocket…
    kind: str = "fetch"
    started: float = 0
    # The address of the tab's page when it was sent, and "frame" or "worker" if one of those sent it.
    page: str = ""
    sender: str = ""
    request_headers: dict[str, str] = {}
    request_body: str = ""
    status: int | None = None
    status_text: str = ""
    protocol: str = ""
    response_headers: dict[str, str] = {}
    mime: str = ""
    # None if it is not kept, and in base64 if `binary`.
    body: str | None = None
    binary: bool = False
    size: int = 0
    # Until the headers came, and until the end.
    waited: float | None = None
    seconds: float | None = None
    failure: str | None = None
    messages: list[StreamMessage] = []

    @property
    def id(self) -> str:
        return f"r{self.number}"

    @property
    def ended(self) -> bool:
        return self.seconds is not None

    @property
    def streams(self) -> bool:
        return self.kind == "websocket" or self.mime == "text/event-stream"

    @property
    def text(self) -> str:
        return "" if self.binary else self.body or ""

    @property
    def content(self) -> bytes:
        return base64.b64decode(self.body or "") if self.binary else self.text.encode()

    def set_body(self, body: str, *, binary: bool) -> None:
        self.body, self.binary = body, binary
        # Chrome sends text of a type that it does not know as base64.
        if binary:
            with contextlib.suppress(UnicodeError):
                self.body, self.binary = self.content.decode(), False
        self.size = self.size or len(self.content)

    def holds(self, text: str) -> bool:
        """Whether the response has the text, in any case, however JSON or HTML escapes it."""
        data = parse_json(self.text) if "\\" in self.text else NOT_JSON
        body = html.unescape(self.text) if data is NOT_JSON else msgspec.json.encode(data).decode()
        forms = {text.casefold(), json.dumps(text, ensure_ascii=False)[1:-1].casefold()}
        texts = [one.casefold() for one in (body, *(message.data for message in list(self.messages)))]
        return any(form in one for one in texts for form in forms)
