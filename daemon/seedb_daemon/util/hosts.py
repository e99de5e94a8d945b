"""Hosts in one spelling, the one that Chrome uses, so that they can be compared."""

import functools
import ipaddress
import re
import socket
from urllib.parse import unquote

import idna

_WRAPPERS = re.compile(r"^(?:(?:view-source|blob|filesystem):)+", re.I)
# As Chrome reads it: a backslash is a slash, and any number of them may follow the scheme.
_AUTHORITY = re.compile(r"(?:https?|wss?):[/\\]*(?:[^/\\?#]*@)?(\[[^\]]*\]|[^:/\\?#]*)", re.I)


def host_of(url: str) -> str:
    """The host of a web address; empty for any other, such as a file's or about:blank."""
    if url.startswith("data:"):
        return ""
    found = _AUTHORITY.match(_WRAPPERS.sub("", re.sub(r"[\t\r\n]", "", url).strip()))
    return canonical(unquote(found[1])) if found else ""


@functools.lru_cache(maxsize=4096)
def canonical(host: str) -> str:
    """In lower-case ASCII with no dot at either end. An IP address is in its usual form."""
    try:
        host = idna.uts46_remap(host, std3_rules=False)
    except UnicodeError:
        host = host.lower()
    labels = host.strip(".").split(".")
    host = ".".join(
        label if label.isascii() else "xn--" + label.encode("punycode").decode() for label in labels
    )
    try:
        if ":" in host:
            address = ipaddress.IPv6Address(host.strip("[]"))
            return str(address.ipv4_mapped or f"[{address}]")
        # 127.1 and 0x7f000001 are addresses too.
        return socket.inet_ntoa(socket.inet_aton(host)) if re.fullmatch(r"\d[\da-fx.]*", host) else host
    except (ValueError, OSError):
        return host


def is_within(host: str, domain: str) -> bool:
    return host == domain or host.endswith(f".{domain}")
