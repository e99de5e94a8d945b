"""The addresses that a crawl has yet to visit, and which links it follows. Pure."""

import functools
import mimetypes
import re
from collections import deque
from typing import NamedTuple
from urllib.parse import urlsplit

from w3lib.url import canonicalize_url

from seedb.common import limits
from seedb.web.url_patterns import url_matches
from seedb.web.urls import origin_of
from seedb_daemon.extract.media import format_of

_LOG_OUT = re.compile(
    r"(?<![a-z])(?:log|sign)[-_ ]?(?:out|off)(?![a-z])|abmelden|ausloggen|d[ée]connexion|d[ée]connecter"
    r"|cerrar.sesi[óo]n|uitloggen|выйти|退出|注销|登出|ログアウト|로그아웃",
    re.IGNORECASE,
)
# A link that carries a token against forgery does something.
_SIGNED_ACTION = re.compile(r"[?&][\w-]*(?:csrf|xsrf|nonce|sesskey|authenticity_token)[\w-]*=", re.IGNORECASE)
_INDEX_FILE = re.compile(r"/index\.(?:html?|php)$")


class Address(NamedTuple):
    url: str
    # Links from a start. None for a page that only a sitemap names.
    depth: int | None


@functools.lru_cache(maxsize=4096)
def normalized(url: str) -> str:
    """The same for every spelling of one page's address."""
    parts = urlsplit(canonicalize_url(url))
    return f"{origin_of(url)}{_INDEX_FILE.sub('/', parts.path)}?{parts.query}"


def is_readable(url: str) -> bool:
    """False if its ending says that it is a picture, an archive, a style sheet or the like."""
    kind, compression = mimetypes.guess_type(urlsplit(url).path, strict=False)
    if not kind or "php" in kind:
        return not compression
    return not compression and bool(format_of(kind, url)) and not kind.endswith(("/css", "/javascript"))


class Frontier:
    def __init__(self, match: str | None, depth: int | None) -> None:
        self.waiting: deque[Address] = deque()
        # Links that were left alone since they may log out or act.
        self.unsafe: set[str] = set()
        self.overflowed = False
        self._match, self._depth = match, depth
        self._folders: set[str] = set()
        self._seen: set[str] = set()

    def start_at(self, url: str) -> None:
        self.widen(url)
        if self.claim(url):
            self.waiting.append(Address(url, 0))

    def widen(self, url: str) -> None:
        """Follow links under this address's folder. A last part with no dot, as in `/docs`, is a folder."""
        folder, _, name = normalized(url).partition("?")[0].rpartition("/")
        self._folders.add(f"{folder}/" if "." in name or not name else f"{folder}/{name}/")

    def covers(self, url: str) -> bool:
        if self._match is not None:
            return url_matches(self._match, url)
        return (normalized(url).partition("?")[0] + "/").startswith(tuple(self._folders))

    def claim(self, url: str) -> bool:
        """True the first time that a page is named."""
        key = normalized(url)
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def offer(self, url: str, text: str, depth: int | None) -> None:
        """Add a link that was found, if it is to be followed."""
        if self._depth is not None and (depth is None or depth > self._depth):
            return
        try:
            if normalized(url) in self._seen or not self.covers(url) or not is_readable(url):
                return
        except ValueError:
            return
        parts = urlsplit(url)
        if _LOG_OUT.search(f"{parts.path}?{parts.query} {text[:40]}") or _SIGNED_ACTION.search(url):
            self.unsafe.add(url)
        elif len(self._seen) >= limits.CRAWL_ADDRESSES:
            self.overflowed = True
        elif url not in self.unsafe and self.claim(url):
            self.waiting.append(Address(url, depth))
