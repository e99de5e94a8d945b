"""Turns what a caller types as an address into a URL."""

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
_HOST = re.compile(
    r"(localhost|[\w-]+(\.[\w-]+)+\.?|\[[\da-f:]+\]|[\w-]+(?=:\d))(:\d+)?([/?#].*)?", re.I | re.S
)
_FILE_ENDINGS = (".html", ".htm", ".xhtml", ".pdf", ".txt", ".json", ".xml", ".svg", ".png", ".csv")
_LOCAL_ENDINGS = (".localhost", ".test", ".local", ".internal")


def to_url(address: str, cwd: str) -> str:
    address = address.strip()
    scheme = re.match(r"([a-z][a-z\d+.-]+):(?!\d+(?:[/?#]|$))", address, re.I)
    if scheme:
        if scheme[1].lower() not in _SCHEMES:
            raise _bad(address, f"seedb does not open {scheme[1]}: addresses")
        return _checked(address)
    if address and os.path.isfile(absolute(address, cwd)):
        return absolute(address, cwd).as_uri()
    host = _HOST.fullmatch(address)
    if address.startswith(("/", ".", "~")) or (host and host[1].lower().endswith(_FILE_ENDINGS)):
        raise _bad(address, f"there is no file {absolute(address, cwd)}")
    if not host:
        raise _bad(address, "it is neither a URL, a host nor a file")
    return _checked(f"{'http' if _is_local(host[1].lower()) else 'https'}://{address}")


def _is_local(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host.strip("[]")).is_global
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_ENDINGS)


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError as fault:
        raise _bad(url, str(fault)) from fault
    if parts.scheme in ("http", "https") and (not parts.hostname or " " in parts.hostname):
        raise _bad(url, "it has no valid host")
    return url


def _bad(address: str, cause: str) -> Error:
    hint = "write it like https://example.com/page, example.com or ./page.html"
    return Error(Code.BAD_VALUE, f"bad address {address[:200]!r}: {cause}", hint)
