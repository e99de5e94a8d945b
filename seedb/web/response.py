"""An HTTP response, and what its status or a challenge page means."""

import re
import time
from contextlib import suppress
from email.message import Message
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar, overload
from urllib.parse import urlsplit

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.web.shapes import changed, validate

T = TypeVar("T")
_CODES = {400: Code.BAD_VALUE, 401: Code.NEED_LOGIN, 404: Code.NOT_FOUND, 410: Code.NOT_FOUND}
_CODES |= {408: Code.NETWORK, 422: Code.BAD_VALUE}
_CODES |= dict.fromkeys((402, 403, 412, 418, 419, 429, 451, 456), Code.BLOCKED)
_CHALLENGE_PAGE = re.compile(
    rb"<title>\s*(just a moment|attention required|are you a robot|security check|verify you are human)\W*"
    rb"(cloudflare\s*)?</title>|window\._cf_chl_opt|captcha-delivery\.com/|id=.px-captcha",
    re.IGNORECASE,
)
_CHALLENGE_PATH = re.compile(r"/(sorry|captcha|challenge|antispider)(/|$)")
_LOGIN_PATH = re.compile(r"/(log[-_]?in|sign[-_]?in)(/|\.\w+$|$)", re.IGNORECASE)
_DECLARED_CHARSET = re.compile(rb"""<(?:meta[^>]+charset|\?xml[^>]+encoding)=["']?([\w-]+)""", re.IGNORECASE)
_JSON_GUARD = re.compile(r"\A(\)\]\}',?|while\(1\);|for ?\(;;\);)")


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
        """The body in `encoding`, else in the charset that it declares, else in UTF-8."""
        header = Message()
        header["content-type"] = self.headers.get("content-type", "")
        inside = _DECLARED_CHARSET.search(self.content[:2048]) if "ml" in header.get_content_type() else None
        charset = self.encoding or header.get_content_charset() or (inside[1].decode() if inside else "utf-8")
        # As in browsers, the older Chinese labels stand for the full character set.
        charset = "gb18030" if charset.lower() in ("gb2312", "gbk") else charset
        try:
            return self.content.decode(charset, "replace").removeprefix("\ufeff")
        except LookupError:
            raise changed(f"{self._place} declares the unknown charset {charset!r}") from None

    @overload
    def json(self, shape: type[T]) -> T: ...
    @overload
    def json(self, shape: Any = Any) -> Any: ...
    def json(self, shape: Any = Any) -> Any:
        """The body as JSON, validated as `shape` if one is given."""
        try:
            data = msgspec.json.decode(_JSON_GUARD.sub("", self.text))
        except msgspec.DecodeError:
            raise changed(f"{self._place} did not answer with JSON{self._excerpt}") from None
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
        code = _CODES.get(self.status, Code.NETWORK if self.status >= 500 else Code.CHANGED)
        message = f"{self._place} answered {self.status}{self._excerpt}"
        if self.status == 429:
            wait = self.headers.get("retry-after")
            raise Error(
                code, message, "too many requests: try later" + (f" (Retry-After: {wait})" if wait else "")
            )
        if code is Code.CHANGED:
            raise changed(message)
        hints = {
            Code.NEED_LOGIN: f"sign in: {login}",
            Code.BLOCKED: f"see what the site wants: {login}",
            Code.NETWORK: "the site is in trouble: try later",
        }
        raise Error(code, message, hints.get(code, "check the address and the arguments"))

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


def web_address(site: str) -> str:
    """A URL as it is, and a bare host with the scheme that it most likely has."""
    local = re.match(r"(localhost|[\w.-]+\.localhost|127(\.\d+){3}|\[::1\])([:/]|$)", site)
    try:
        parts = urlsplit(site if "://" in site else f"{'http' if local else 'https'}://{site}")
        if (
            parts.scheme in ("http", "https")
            and re.fullmatch(r"[\w.:-]+", parts.hostname or "")
            and parts.port != 0
        ):
            return parts._replace(path=parts.path or "/").geturl()
    except ValueError:
        pass
    raise Error(
        Code.BAD_VALUE, f"{site[:200]!r} is not a web address", "give one such as https://example.com"
    )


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


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    host = parts.netloc.rpartition("@")[2].lower()
    return f"{parts.scheme}://{host.removesuffix(':443' if parts.scheme == 'https' else ':80')}"
