"""The input and output types of extraction. The daemon imports this, so it avoids heavy imports."""

import codecs
import re
from dataclasses import dataclass, field

from seedb.common.errors import Code, Error
from seedb.common.limits import MIB, READ_BYTES


@dataclass
class Source:
    url: str
    body: bytes
    content_type: str = "text/html"
    status: int = 200
    # True if the body was serialized from a live tab, with hidden content already removed.
    rendered: bool = False
    # True if the page had not finished loading, or had more to load on scrolling.
    partial: bool = False
    # True if a crawl needs the page's links and scripts too.
    crawled: bool = False


@dataclass
class Document:
    url: str
    type: str
    content: str
    title: str = ""
    author: str = ""
    published: str = ""
    facts: dict[str, str] = field(default_factory=dict)
    # Names of the parts that have text but were left out, such as "comments".
    omitted: list[str] = field(default_factory=list)
    via: str = "response"
    partial: bool = False
    # The module for the software that runs the site, and the site's address.
    software: tuple[str, str] | None = None
    # For a crawl: see `survey`.
    links: list[tuple[str, str, bool]] = field(default_factory=list)
    scripts: str = ""
    # From a site's own reader: the titles, by id, of sections that it loads only on request.
    on_demand: dict[str, str] = field(default_factory=dict)
    # The id of that section, if this document is one.
    section: str | None = None


def check_size(size: int, what: str, hint: str) -> None:
    if size > READ_BYTES:
        raise Error(Code.TOO_LARGE, f"{what} is over {READ_BYTES // MIB} MiB, the most that read takes", hint)


def looks_binary(body: bytes) -> bool:
    start = body[:1000]
    controls = len(re.findall(b"[\\0-\\x08\\x0e-\\x1a]", start))
    return controls > max(2, len(start) / 50) and not start.startswith(
        (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    )
