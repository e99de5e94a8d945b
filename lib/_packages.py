"""How a software package is named on the command line."""

import re
from urllib.parse import unquote

import seedb

RANGE = r"^[~^=]|[<>*,|]|(^|\.)x$|^(latest|next)$"


def parse(package: str) -> tuple[str, str, str | None]:
    """`(system, name, version or None)` from `npm:@scope/name@1.0` or from an address on deps.dev."""
    package = re.sub(r"\[[\w, -]*]", "", package.strip())  # Python's extras are no part of the name.
    if found := re.match(r"https://deps\.dev/(\w+)/([^/?#]+)(?:/([^/?#]+))?", package):
        return unquote(found[1]), unquote(found[2]), found[3] and unquote(found[3])
    # A system may name its release: `Debian:12`, `Ubuntu:22.04:LTS`.
    system = r"[A-Za-z][\w. -]*(?::v?\d[\d.]*(?::LTS)?)?"
    if found := re.fullmatch(rf"({system}):(?!//)(@?[^@=<>\s]+)(?:(?:@|==)(\S+))?", package):
        # No flaw is known for a version that does not exist, which would read as good news.
        if found[3] and re.search(RANGE, found[3]):
            raise seedb.Error("BAD_VALUE", f"{found[3]!r} is not one version", "give an exact one, or none")
        return found[1], found[2], found[3]
    hint = "write SYSTEM:NAME or SYSTEM:NAME@VERSION, such as pypi:requests, npm:react@18.2.0 or cargo:serde"
    raise seedb.Error("BAD_VALUE", f"{package!r} does not name a package", hint)
