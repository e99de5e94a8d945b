"""How a software package is named on the command line."""

import re
from urllib.parse import unquote

import seedb


def parse(package):
    """`(system, name, version or None)` from `npm:@scope/name@1.0` or from an address on deps.dev."""
    package = package.strip()
    if found := re.match(r"https://deps\.dev/(\w+)/([^/?#]+)(?:/([^/?#]+))?", package):
        return tuple(part and unquote(part) for part in found.groups())
    # A system may name its release: `Debian:12`, `Ubuntu:22.04:LTS`.
    system = r"[A-Za-z][\w. -]*(?::v?\d[\d.]*(?::LTS)?)?"
    if found := re.fullmatch(rf"({system}):(?!//)(@?[^@=\s]+)(?:(?:@|==)(\S+))?", package):
        return found.groups()
    hint = "write SYSTEM:NAME or SYSTEM:NAME@VERSION, such as pypi:requests, npm:react@18.2.0 or cargo:serde"
    raise seedb.Error("BAD_VALUE", f"{package!r} does not name a package", hint)
