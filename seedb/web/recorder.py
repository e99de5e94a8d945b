"""Keeping a call's traffic, without what would let a reader act as the user."""

import json
import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any
from urllib.parse import parse_qsl, quote, quote_plus, urlsplit

from msgspec.structs import replace

from seedb.web.har import Expected, Har
from seedb.web.response import Exchange, Response

_SECRET = (
    r"token|secret|passw(?:or)?d|api[-_]?key|access[-_]?key|authorization|cookie|csrf|xsrf|jwt|crumb"
    r"|modhash|session(?:[-_]?(?:id|key))?|credentials?|signature|(?<![a-z])(?:auth|sid)"
)
_SECRET_NAME = re.compile(rf"(?:{_SECRET})$", re.IGNORECASE)
_VALUE = r"((?:[\w.~+/=%:|-]|\\/){8,})"
_SECRETS_IN_TEXT = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"""(?:{_SECRET})\\?["']?\s*[:=]\s*\\?["'](?:bearer )?{_VALUE}""",
        rf"(?:{_SECRET})={_VALUE}",
        rf"""(?:{_SECRET})["'][^<>]{{0,80}}?\s(?:content|value)=["']{_VALUE}""",
        rf"""(?:content|value)=["']{_VALUE}["'][^<>]{{0,80}}?(?:{_SECRET})["']""",
        r"\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)",
    )
]
_SECRET_FIELD = re.compile(rf'((?:{_SECRET})(?:=|"\s*:\s*"))(?!masked-)(?:[^&"\\]|\\.)+', re.IGNORECASE)
_KEPT_HEADER = re.compile(
    r"content-type|location|link|retry-after|cf-mitigated|message|access-control-.*"
    r"|x-.*(limit|total|count|page|cursor|waf).*"
)
_SHORTEST_SECRET = 8  # Replacing a shorter value wherever it stands would spoil unrelated text.


class Recorder:
    """Gives each secret one stand-in everywhere, so a token in a response still fits the next request."""

    def __init__(self, moment: datetime) -> None:
        self._moment = moment
        self._exchanges: list[Exchange] = []
        self._secrets: dict[str, None] = {}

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

    def hide(self, values: Iterable[str]) -> None:
        for value in values:
            if len(value) >= _SHORTEST_SECRET and re.search("[A-Za-z]", value) and "://" not in value:
                self._secrets[value] = None

    def finish(self, expected: Expected | None = None) -> Har:
        for exchange in self._exchanges:
            self._find_secrets(exchange)
        stand_ins: dict[str, str] = {}
        # What an example itself spells out is public, and has to stay as it is.
        secrets = (
            s for s in self._secrets if not s.startswith("masked-") and not (expected and s in expected.call)
        )
        for number, secret in enumerate(secrets, 1):
            escaped = json.dumps(secret)[1:-1]
            forms = (secret, quote(secret, safe=""), quote_plus(secret), escaped, escaped.replace("/", r"\/"))
            stand_ins |= dict.fromkeys(forms, f"masked-{number}")
        known = re.compile("|".join(map(re.escape, sorted(stand_ins, key=len, reverse=True))) or "(?!)")

        def mask(text: str) -> str:
            return known.sub(lambda found: stand_ins[found[0]], text)

        def mask_request(text: str) -> str:
            return _SECRET_FIELD.sub(r"\1masked", mask(text))

        def clean(exchange: Exchange) -> Exchange:
            response = exchange.response
            headers = {k: mask(v) for k, v in response.headers.items() if _KEPT_HEADER.fullmatch(k)}
            # Latin-1 maps bytes to characters one to one, so any charset survives.
            content = mask(response.content.decode("latin-1")).encode("latin-1", "replace")
            return replace(
                exchange,
                url=mask_request(re.sub(r"(?<=://)[^/]*@", "", exchange.url, count=1)),
                body=mask_request(exchange.body.decode(errors="replace")).encode(),
                page=exchange.page and mask_request(exchange.page),
                response=replace(response, headers=headers, content=content),
            )

        if expected:
            records: list[Any] = json.loads(mask(json.dumps(expected.records)))
            expected = replace(expected, records=records)
        return Har([clean(exchange) for exchange in self._exchanges], self._moment, expected)

    def _find_secrets(self, exchange: Exchange) -> None:
        response = exchange.response
        for name, value in (*exchange.headers.items(), *response.headers.items()):
            if name.lower() == "cookie":
                self.hide(pair.partition("=")[2].strip() for pair in value.split(";"))
            elif name.lower() == "set-cookie":
                self.hide(re.findall(r"(?:^|\n|, )[^=;,\s]+=([^;\n]*)", value))
            elif _SECRET_NAME.search(name):
                self.hide(value.split()[-1:])
        body = exchange.body.decode(errors="replace")
        pairs = parse_qsl(urlsplit(exchange.url).query) + parse_qsl(body)
        # A parameter named just `key` is an API key; a field of that name in a response seldom is.
        self.hide(value for name, value in pairs if name == "key" or _SECRET_NAME.search(name))
        # In a script, `token = "identifier"` is code.
        text = (
            "" if "script" in response.headers.get("content-type", "") else response.content.decode("latin-1")
        )
        for pattern in _SECRETS_IN_TEXT:
            found = pattern.findall(f"{body}\n{response.headers.get('location', '')}\n{text}")
            self.hide(value.replace(r"\/", "/") for value in found)
