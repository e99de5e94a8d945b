"""One page of a list, and the values in it that could lead to the next."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal
from urllib.parse import parse_qsl, unquote, urljoin

from msgspec import Struct
from msgspec.structs import replace

from seedb.common.errors import Error
from seedb.web.har import text_response
from seedb.web.json_path import Path
from seedb.web.json_rows import EACH, envelope
from seedb.web.list_parser import NEXT_IN_HEADER, parse_list
from seedb.web.next_link import same_address
from seedb.web.paging import ListPage
from seedb.web.redact import named_tags
from seedb.web.response import Response
from seedb.web.text import parse_html
from seedb.web.traffic import Entry
from seedb_daemon.tracing.events import TraceStep
from seedb_daemon.tracing.fields import RequestFields, as_text, leaves
from seedb_daemon.tracing.sources import Place

_TURN = re.compile(
    r"(?<![a-z])(next(page)?|(load|show)?more|older|weiter|nächste|suivante?|siguiente|próxim[ao])(?![a-z])"
    r"|далее|[›»→>]\W*$|下一?[页頁]|更多|次[への]|다음"
)
_PAGE_NUMBER = re.compile(r"""(text=|name: ['"]|Text\(['"])((go to )?page )?\d+(['"]|$)""", re.IGNORECASE)


def turns_page(step: TraceStep) -> bool:
    """True for a scroll, or a click on "next" or on a page number."""
    target = as_text(step.action.get("target"))
    return step.command == "scroll" or bool(_PAGE_NUMBER.search(target) or _says_next(target))


def _says_next(text: str) -> bool:
    return bool(_TURN.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()))


def response_of(entry: Entry) -> Response:
    headers = {"content-type": entry.mime} | entry.response_headers
    return text_response(entry.url, entry.status or 200, headers, entry.text.encode(errors="replace"))


class Cursor(Struct, frozen=True):
    """Where a response gives the next cursor. With `parameter`, that is an address whose query has it."""

    # "number" is the link whose text is the next page's number. "next" is what `seedb.parse_list` finds.
    where: Literal["next", "body", "header", "link", "number", "field"]
    # Into the body; or a header's or field's name; or what names the page's link: its text, or `attribute`.
    path: Path = ()
    parameter: str = ""
    attribute: str = ""


class TracedPage:
    """One recorded page of a list: its request, its response and its items."""

    def __init__(self, entry: Entry, place: Place, cause: TraceStep | None) -> None:
        self.entry = entry
        self.place = place
        self.cause = cause
        # True if the same click also loaded the previous or the next page, as an unlabelled arrow does.
        self.repeats = False
        self.sent = RequestFields(entry)
        self.data = place.data(entry)
        self.items = place.items(self.data)

    @property
    def turned(self) -> bool:
        """True if a scroll, or a click on "next" or on a page number, loaded it."""
        return bool(self.cause and turns_page(self.cause))

    @property
    def is_markup(self) -> bool:
        """True for rows of HTML, and for JSON that a page shows as its text."""
        in_page = self.place.form == "json" and self.entry.text.lstrip().startswith("<")
        return in_page or self.place.form == "html"

    @cached_property
    def envelope(self) -> dict[Path, Any]:
        """The values of the response that are outside its list."""
        return envelope(self.data, self.place.path)

    @cached_property
    def response(self) -> Response:
        return response_of(self.entry)

    @cached_property
    def parsed(self) -> ListPage[Any] | None:
        """What `seedb.parse_list` makes of the response, with the signs of more that it finds."""
        place = self.place
        marker = place.marker if place.form in ("state", "jsonp") else None
        try:
            return parse_list(self.response, place.path, rows=place.rows, marker=marker)
        except Error:
            return None

    def links_to(self, page: "TracedPage") -> bool:
        """True if `seedb.parse_list` finds the address of `page` as this one's next link."""
        return bool(self.parsed and self.parsed.next and same_address(self.parsed.next, page.entry.url))

    @cached_property
    def cursors(self) -> list[tuple[Cursor, str]]:
        """Every value that could be a cursor, the address of the next page, or part of that."""
        offered = [(Cursor("body", path), as_text(value)) for path, value in self.envelope.items()]
        if self.items and not (self.place.rows or self.place.path[-1:] == (EACH,)):
            last = (*(-1 if step == EACH else step for step in self.place.path), -1)
            offered += [
                (Cursor("body", path), as_text(value)) for path, value in leaves(self.items[-1], last)
            ]
        if self.place.form == "html":
            offered += self._links()
            tags = (tag for _, tag in named_tags(self.entry.text) if tag.get("type") == "hidden")
            offered += [
                (Cursor("field", (tag["name"],)), tag.get("value", "")) for tag in tags if "name" in tag
            ]
        for name, value in self.entry.response_headers.items():
            if name == "link":
                offered += [(Cursor("header", (name,)), url) for url in re.findall(NEXT_IN_HEADER, value)[:1]]
            elif re.search("next|cursor|continuation|token", name):
                offered.append((Cursor("header", (name,)), value))
        for cursor, text in list(offered):
            if "?" in text and _is_address(text) and cursor.where != "number":
                query = parse_qsl(text.partition("?")[2].partition("#")[0])
                offered += [(replace(cursor, parameter=name), value) for name, value in query]
        return offered

    def leading_to(self, url: str) -> Iterator[Cursor]:
        """The places where the response gives `url` as the next page."""
        for cursor, text in self.cursors:
            named = cursor.where not in ("body", "field") or re.search(
                "next|more|after", str(cursor.path), re.IGNORECASE
            )
            if named and not cursor.parameter and _is_address(text) and _same(self.entry.url, text, url):
                yield cursor

    def number_of(self, url: str) -> int:
        """The number on its link to this address."""
        links = self._anchors()
        return next(
            int(text) for text, a in links if text.isdecimal() and _same(self.entry.url, a["href"], url)
        )

    def _anchors(self) -> list[tuple[str, Any]]:
        links = parse_html(self.entry.text).xpath("//a[@href]")
        return [(link.xpath("normalize-space()"), link.attrib) for link in links]

    def _links(self) -> Iterator[tuple[Cursor, str]]:
        for text, link in self._anchors():
            if text.isdecimal() and len(text) < 6:
                yield Cursor("number"), link["href"]
            for attribute in ("rel", "", "aria-label", "title", "class"):
                name = link.get(attribute, "") if attribute else text
                if len(name) < 60 and _says_next(name):
                    # A count in the label, as in "Next (35 more)", changes from page to page.
                    steady = " ".join(re.sub("[0-9]", "", name).split())
                    yield Cursor("link", (steady,), attribute=attribute), link["href"]


def _is_address(text: str) -> bool:
    return len(text) < 4000 and bool(re.match(r"https?://[\w.-]|\.{0,2}[/?]|[\w.-]+(\?|/|\.[a-z]+$)", text))


def _same(base: str, link: str, url: str) -> bool:
    try:
        return unquote(urljoin(base, link).partition("#")[0]) == unquote(url.partition("#")[0])
    except ValueError:
        return False
