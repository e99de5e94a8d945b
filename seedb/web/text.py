"""HTML, feeds and counts as sites write them."""

import io
import re
import unicodedata
from decimal import Decimal
from typing import Any

import lxml.etree
import lxml.html

from seedb.web.dates import iso_date
from seedb.web.shapes import changed, record

_UNSEEN = {"script", "style", "template", "noscript", "head"}
_PARAGRAPHS = {"p", "pre", "blockquote", "ul", "ol", "table", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}
_LINES = {"div", "li", "tr", "dt", "dd", "section", "article", "header", "footer", "figure", "figcaption"}
_UNITS = {"k": 3, "m": 6, "b": 9, "t": 12, "w": 4, "千": 3, "万": 4, "萬": 4, "亿": 8, "億": 8, "万亿": 12}
_UNITS |= {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_COUNT = re.compile(
    r"(-?\d+(?:[, ]\d{3}(?!\d))*(?:\.\d+)?)"
    r"\s*(万亿|[千万萬亿億]|(?:thousand|[mb]illion|trillion|[kmbtw])(?![a-z]))?"
)


def parse_html(html: str, base: str | None = None) -> Any:
    """An lxml document, with `.cssselect()` and `.xpath()`. With `base`, its links are absolute."""
    # Browsers read on past a stray </html>, where libxml2 drops the rest of the page.
    html = re.sub(r"(?i)</(?:html|body)\s*>", "", html)
    parser = lxml.html.HTMLParser(encoding="utf-8")
    root: Any = lxml.etree.fromstring(html.encode(errors="replace"), parser) if html.strip() else None
    if root is None:
        root = lxml.html.document_fromstring("<html></html>")
    if base:
        root.make_links_absolute(base, handle_failures="ignore")
    return root


def html_text(html: Any, css: str | None = None) -> str:
    """The plain text of HTML or of an lxml element, with its paragraphs and line breaks.

    With `css`, the text of the first match. None, or no match, gives "".
    """
    root = parse_html(html) if isinstance(html, str) else html
    if root is not None and css:
        root = next(iter(root.cssselect(css)), None)
    if root is None:
        return ""
    parts: list[str] = []
    breaks = verbatim = 0

    def add(text: str | None) -> None:
        nonlocal breaks
        if text and not verbatim:
            text = re.sub(r"[ \t\r\n\xa0]+", " ", text)
            if breaks or not parts or parts[-1].endswith(" "):
                text = text.lstrip(" ")
        if text:
            if breaks and parts:
                parts[-1] = parts[-1].rstrip() + "\n" * min(breaks, 2)
            parts.append(text)
            breaks = 0

    walk = lxml.etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, element in walk:
        tag = element.tag
        breaks = max(breaks, 2 if tag in _PARAGRAPHS else 1 if tag in _LINES else 0)
        if tag == "pre":
            verbatim += 1 if event == "start" else -1
        if event != "start":
            add(" " if tag in ("td", "th") else "")
            add(None if element is root else element.tail)
        elif tag in _UNSEEN and element is not root:
            walk.skip_subtree()
        else:
            breaks += tag == "br"
            add(element.text)
    return "".join(parts).rstrip()


def html_markdown(html: Any, base: str | None = None) -> str:
    """HTML or an lxml element as Markdown. With `base`, its links are absolute."""
    from markdownify import markdownify

    if html is None:
        return ""
    if not isinstance(html, str):
        html = lxml.html.tostring(html, encoding="unicode", with_tail=False)
    root = parse_html(html, base)
    lxml.etree.strip_elements(root, *_UNSEEN, with_tail=False)
    source = lxml.html.tostring(root, encoding="unicode")
    return markdownify(source, heading_style="ATX", bullets="-", escape_underscores=False).strip()


def parse_count(text: str | float | None) -> int | None:
    """The first number in a text, as a count: `1.2万` is 12000, `3.4K views` 3400. None if there is none."""
    if not isinstance(text, str):
        return None if text is None else round(text)
    found = _COUNT.search(unicodedata.normalize("NFKC", text).lower())
    if not found:
        return None
    return round(Decimal(re.sub("[, ]", "", found[1])).scaleb(_UNITS.get(found[2], 0)))


def parse_feed(xml: str | bytes, *, raw: bool = False) -> list[Any]:
    """RSS or Atom entries as records: `url`, `id`, `title`, `author`, `published`, `text`, `tags`.

    With `raw`, feedparser's own entries, which keep a feed's extra elements.
    """
    import feedparser

    # A stream, since feedparser would open a string that looks like a path or an address.
    if isinstance(xml, str):
        declared = {"content-type": "application/xml; charset=utf-8"}
        feed = feedparser.parse(io.BytesIO(xml.encode()), response_headers=declared)
    else:
        feed = feedparser.parse(io.BytesIO(xml))
    if not feed.get("version"):
        raise changed("the response is not an RSS or Atom feed")
    return list(feed.entries) if raw else [_feed_record(entry) for entry in feed.entries]


def _feed_record(entry: Any) -> dict[str, Any]:
    def plain(detail: Any) -> str:
        if not detail:
            return ""
        return html_text(detail["value"]) if "html" in detail["type"] else str(detail["value"]).strip()

    moment = entry.get("published_parsed") or ("updated_parsed" in entry and entry["updated_parsed"])
    return record(
        url=entry.get("link"),
        id=entry.get("id"),
        title=" ".join(plain(entry.get("title_detail")).split()),
        author=entry.get("author"),
        published=iso_date("{}-{}-{} {}:{}:{}".format(*moment)) if moment else None,
        text=plain(entry.get("summary_detail") or next(iter(entry.get("content", ())), None)),
        tags=[tag["term"] for tag in entry.get("tags", ())],
    )
