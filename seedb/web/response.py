"""An HTTP response, and what its status or a challenge page means."""

import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar, overload
from urllib.parse import urlsplit

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.web.json_text import without_guard
from seedb.web.shapes import changed, validate
from seedb.web.statuses import status_error
from seedb.web.urls import origin_of

T = TypeVar("T")
_CHALLENGE_PAGE = re.compile(
    rb"<title>\s*(just a moment|attention required|are you a robot|security check|verify you are human)\W*"
    rb"(cloudflare\s*)?</title>|window\._cf_chl_opt|captcha-delivery\.com/|id=.px-captcha",
    re.IGNORECASE,
)
_CHALLENGE_PATH = re.compile(r"/(sorry|captcha|challenge|antispider)(/|$)")
_LOGIN_PATH = re.compile(r"/(log[-_]?in|sign[-_]?in)(/|\.\w+$|$)", re.IGNORECASE)


class Response(msgspec.Struct, kw_only=True):
    """What a server answered. `url` is the address after redirects; header names are lower case."""

    url: str
    status: int = 200
    headers: dict[str, str] = {}
    content: bytes = b""
    redirected: bool = False
    encoding: str | None = None

    @property
    def text(self) -> str:
        """The body in `encoding`, or else decoded as a browser would decode it."""
        from w3lib.encoding import html_to_unicode, to_unicode  # Slow to import, and most commands need none.

        if self.encoding:
            return to_unicode(self.content, self.encoding).removeprefix("\ufeff")
        return html_to_unicode(self.headers.get("content-type"), self.content)[1]

    @overload
    def json(self, shape: type[T]) -> T: ...
    @overload
    def json(self, shape: Any = Any) -> Any: ...
    def json(self, shape: Any = Any) -> Any:
        """The body as JSON, validated as `shape` if one is given."""
        try:
            data = msgspec.json.decode(without_guard(self.text))
        except msgspec.DecodeError:
            raise changed(f"{self._place} did not answer with JSON{self._excerpt}") from None
        except RecursionError:
            message = f"the JSON from {self._place} is nested too deeply"
            raise Error(Code.TOO_LARGE, message, "take it as text: shape=str") from None
        return data if shape is Any else validate(data, shape)

    def parsed(self, shape: Any = None) -> Any:
        """The body as `fetch` returns it."""
        if shape is bytes:
            return self.content
        if shape is None and "json" in self.headers.get("content-type", "") and self.content:
            return self.json()
        return self.text if shape in (None, str) else self.json(shape)

    def check(self) -> "Response":
        """Raise the error that the status, a challenge or a redirect to a login page stands for."""
        parts = urlsplit(self.url)
        login = f"seedb login {origin_of(self.url)}"
        if self._is_challenge():
            raise Error(
                Code.BLOCKED, f"{self._place} answered with a challenge", f"answer it yourself: {login}"
            )
        if self.redirected and _LOGIN_PATH.search(parts.path):
            raise Error(Code.NEED_LOGIN, f"the request was sent on to {self._place}", f"sign in: {login}")
        if self.status < 400:
            return self
        message = f"{self._place} answered {self.status}{self._excerpt}"
        raise status_error(self.status, message, origin_of(self.url), self.headers.get("retry-after"))

    def _is_challenge(self) -> bool:
        return bool(
            self.headers.get("cf-mitigated") == "challenge"
            or self.headers.get("x-amzn-waf-action") in ("challenge", "captcha")
            or (self.redirected and _CHALLENGE_PATH.match(urlsplit(self.url).path))
            or (
                "html" in self.headers.get("content-type", "")
                and _CHALLENGE_PAGE.search(self.content[:20_000])
            )
        )

    @property
    def _place(self) -> str:
        """The address without its query, which may hold a secret."""
        parts = urlsplit(self.url)
        return parts.netloc.rpartition("@")[2] + parts.path

    @property
    def _excerpt(self) -> str:
        """On a line of its own, which `lib test` leaves out of its report."""
        start = self.content[:4096].decode(errors="replace").strip()
        if start.startswith("<"):
            title = re.search(r"<title[^>]*>([^<]*)", start, re.IGNORECASE)
            start = title[1] if title else ""
        return "\n" + " ".join(start.split())[:160] if start.strip() else ""


class Exchange(msgspec.Struct, kw_only=True):
    """A request and its response. `page` is the address of the page that made the request itself."""

    method: str = "GET"
    url: str
    headers: dict[str, str] = {}
    body: bytes = b""
    response: Response
    page: str | None = None


def too_large(url: str) -> Error:
    message = f"the answer from {urlsplit(url).hostname} is over {limits.RESPONSE_BYTES // limits.MIB} MiB"
    return Error(Code.TOO_LARGE, message, "save it with `seedb download` instead")


def retry_after(response: Response, attempt: int) -> float | None:
    """The seconds that a site asks a caller to wait, if it does."""
    stated = response.headers.get("retry-after", "").strip()
    if response.status != 429 and not (response.status == 503 and stated):
        return None
    if stated.isdecimal():
        return float(stated)
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(stated).timestamp() - time.time())
    return float(2**attempt)
