"""Records a site function's traffic for a HAR file, without its secrets."""

import json
import re
from collections.abc import Iterable
from datetime import datetime
from urllib.parse import urlsplit

from msgspec.structs import replace

from seedb.web.har import Expected, Har, as_entry
from seedb.web.redact import Redactor
from seedb.web.response import Exchange, Response

_KEPT_HEADER = re.compile(
    r"content-type|location|link|retry-after|cf-mitigated|message|access-control-.*"
    r"|x-.*(limit|total|count|page|cursor|waf).*"
)


class Recorder:
    def __init__(self, moment: datetime) -> None:
        self._moment = moment
        self._exchanges: list[Exchange] = []
        self._redactor = Redactor()

    def add(self, exchange: Exchange) -> None:
        response = exchange.response
        if response.redirected:
            hop = Response(url=exchange.url, status=302, headers={"location": response.url})
            self._exchanges.append(replace(exchange, response=hop))
            exchange = Exchange(url=response.url, response=response, page=exchange.page)
        self._exchanges.append(exchange)

    def add_redirect(self, url: str, target: str) -> None:
        """Keep where a page led, unless it only changed its query or fragment."""
        if urlsplit(url)[:3] != urlsplit(target)[:3]:
            self.add(Exchange(url=url, response=Response(url=url, status=302, headers={"location": target})))

    def hide_cookies(self, cookies: Iterable[tuple[str, str]]) -> None:
        for name, value in cookies:
            self._redactor.learn_cookie(name, value)

    def finish(self, expected: Expected | None = None) -> Har:
        for exchange in self._exchanges:
            entry = as_entry(exchange, self._moment)
            # In a script, `token = "identifier"` is code, which a replay must still run.
            body = "" if "script" in entry.mime else _as_text(exchange.response.content)
            self._redactor.learn(replace(entry, body=body, binary=False))
        if expected:
            # What an example itself spells out is public, and has to stay as it is.
            self._redactor.reveal(expected.call)
            records = json.loads(self._redactor.mask(json.dumps(expected.records)))
            expected = replace(expected, records=records)
        return Har([self._clean(exchange) for exchange in self._exchanges], self._moment, expected)

    def _clean(self, exchange: Exchange) -> Exchange:
        redactor, response = self._redactor, exchange.response
        headers = {k: redactor.mask(v) for k, v in response.headers.items() if _KEPT_HEADER.fullmatch(k)}
        return replace(
            exchange,
            url=redactor.mask_url(exchange.url),
            headers={k: v for k, v in exchange.headers.items() if k == "content-type"},
            body=self._mask_bytes(exchange.body),
            page=exchange.page and redactor.mask_url(exchange.page),
            response=replace(response, headers=headers, content=self._mask_bytes(response.content)),
        )

    def _mask_bytes(self, content: bytes) -> bytes:
        return self._redactor.mask(_as_text(content)).encode(errors="surrogateescape")


def _as_text(content: bytes) -> str:
    """Text that encodes back to the same bytes, whatever their charset."""
    return content.decode(errors="surrogateescape")
