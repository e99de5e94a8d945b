"""The one parser of addresses as people type them."""

import ipaddress
import os
import re
from urllib.parse import urlsplit

from seedb.common.errors import Code, Error
from seedb.common.places import absolute

_SCHEMES = {
    "http",
    "https",
    "file",
    "about",
    "data",
    "blob",
    "chrome",
    "chrome-extension",
    "edge",
    "view-source",
}
_SCHEME = re.compile(r"([a-z][a-z\d+.-]+):(?!\d+(?:[/?#]|$))", re.I)
_HOST = re.compile(
    r"(localhost|[\w-]+(\.[\w-]+)+\.?|\[[\da-f:]+\]|[\w-]+(?=:\d))(:\d+)?([/?#].*)?", re.I | re.S
)
_FILE_ENDINGS = (".html", ".htm", ".xhtml", ".pdf", ".txt", ".json", ".xml", ".svg", ".png", ".csv")
_LOCAL_ENDINGS = (".localhost", ".test", ".local", ".internal")


def to_url(address: str, cwd: str) -> str:
    """The URL for anything that a tab can open: a URL, a bare host, or a file as seen from `cwd`."""
    address = address.strip()
    if not _SCHEME.match(address):
        if address and os.path.isfile(absolute(address, cwd)):
            return absolute(address, cwd).as_uri()
        host = _HOST.fullmatch(address)
        if address.startswith(("/", ".", "~")) or (host and host[1].lower().endswith(_FILE_ENDINGS)):
            raise _bad(address, f"there is no file {absolute(address, cwd)}")
    return _with_scheme(address)


def web_address(address: str) -> str:
    """Like `to_url`, for http and https only: an address from a page must not name a local file."""
    parts = urlsplit(_with_scheme(address.strip()))
    if parts.scheme not in ("http", "https"):
        raise _bad(address, "it is not a web address")
    return parts._replace(path=parts.path or "/").geturl()


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    host = parts.netloc.rpartition("@")[2].lower()
    return f"{parts.scheme}://{host.removesuffix(':443' if parts.scheme == 'https' else ':80')}"


def _with_scheme(address: str) -> str:
    if scheme := _SCHEME.match(address):
        if scheme[1].lower() not in _SCHEMES:
            raise _bad(address, f"seedb does not open {scheme[1]}: addresses")
        return _checked(address)
    if not (host := _HOST.fullmatch(address)):
        raise _bad(address, "it is not a web address")
    return _checked(f"{'http' if _is_local(host[1].lower()) else 'https'}://{address}")


def _is_local(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host.strip("[]")).is_global
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_ENDINGS)


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError as fault:
        raise _bad(url, str(fault)) from fault
    if parts.scheme in ("http", "https") and (
        port == 0 or not re.fullmatch(r"[^\s<>^|\\]+", parts.hostname or "")
    ):
        raise _bad(url, "it has no valid host")
    return url


def _bad(address: str, cause: str) -> Error:
    hint = "write it like https://example.com/page, example.com or ./page.html"
    return Error(Code.BAD_VALUE, f"bad address {address[:200]!r}: {cause}", hint)
