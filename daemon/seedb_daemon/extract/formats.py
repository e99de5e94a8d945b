"""Turning a response of any supported format into a document."""

import io
import json
import re
import time
from posixpath import basename
from typing import Any
from urllib.parse import unquote, urlsplit

from w3lib.encoding import html_to_unicode

from seedb.common.errors import Code, Error
from seedb.web.statuses import check_status
from seedb_daemon.extract.document import Document, Source, looks_binary
from seedb_daemon.extract.links import absolute
from seedb_daemon.extract.markdown import to_markdown
from seedb_daemon.extract.media import download_hint, format_of, unreadable
from seedb_daemon.extract.page import prepare, read_page
from seedb_daemon.extract.tree import HEADINGS, kept_alive, parse, text_of

_JSON_LINE = 400


def extract(source: Source, *, whole: bool = False) -> Document:
    form = format_of(source.content_type, source.url) or "text"
    if source.body.startswith(b"%PDF-"):
        form = "pdf"
    if form != "pdf" and looks_binary(source.body):
        raise unreadable(source.url, f"binary data ({len(source.body):,} bytes)")
    if form == "pdf":
        check_status(source.status, source.url)
        from seedb_daemon.extract.pdf import read_pdf  # PDFium is slow to load.

        document = read_pdf(source)
    else:
        _, text = html_to_unicode(source.content_type, source.body)
        if form == "html":
            return read_page(
                text,
                source.url,
                status=source.status,
                rendered=source.rendered,
                whole=whole,
                crawled=source.crawled,
            )
        check_status(source.status, source.url, " ".join(text[:300].split()))
        document = (
            (form == "json" and _json(text, source.url))
            or (form == "xml" and _feed(source))
            or _text(text, source.url, form)
        )
    if not document.content.strip():
        raise Error(Code.EMPTY, f"{source.url} holds no text", download_hint(source.url))
    document.title = " ".join((document.title or unquote(basename(urlsplit(source.url).path))).split())
    return document


def _text(text: str, url: str, form: str) -> Document:
    text = "\n".join(text.splitlines()).strip("\n")
    if form != "markdown":
        return Document(url, "text", text)
    heading = re.match(r"# +(.+)", text)
    return Document(url, "markdown", text, heading[1] if heading else "")


class _NumberLiteral(str):
    """A number as it was written: a float would round it."""


def _json(text: str, url: str) -> Document | None:
    try:
        value = json.loads(text, parse_float=_NumberLiteral, parse_int=_NumberLiteral)
        return Document(url, "json", _json_lines(value, "").encode(errors="replace").decode())
    except (ValueError, RecursionError):
        return None


def _json_lines(value: Any, indent: str) -> str:
    """JSON with each small record on one line, so that `--grep` gives whole records."""
    if not isinstance(value, dict | list):
        return value if isinstance(value, _NumberLiteral) else json.dumps(value, ensure_ascii=False)
    if isinstance(value, dict):
        parts = [f"{_json_lines(key, '')}: {_json_lines(item, indent + ' ')}" for key, item in value.items()]
    else:
        parts = [_json_lines(item, indent + " ") for item in value]
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    if sum(map(len, parts)) < _JSON_LINE:
        return opening + ", ".join(parts) + closing
    return f"{opening}\n{indent} " + f",\n{indent} ".join(parts) + f"\n{indent}{closing}"


def _feed(source: Source) -> Document | None:
    import feedparser

    feed = feedparser.parse(io.BytesIO(source.body), response_headers={"content-type": source.content_type})
    if not feed.get("version"):
        return None
    blocks = [_fragment(feed.feed.get("subtitle", ""), source.url)]
    for entry in feed.entries:
        title = (
            text_of(parse(entry.get("title", "")))
            if "html" in entry.get("title_detail", {}).get("type", "")
            else " ".join(entry.get("title", "").split())
        )
        link = absolute(source.url, entry.link) if entry.get("link") else ""
        moment = entry.get("published_parsed") or ("updated_parsed" in entry and entry.updated_parsed)
        byline = [entry.get("author"), time.strftime("%Y-%m-%d", moment) if moment else ""]
        body = entry.content[0].value if entry.get("content") else entry.get("summary", "")
        heading = f"[{title or 'Untitled'}]({link})" if link else title or "Untitled"
        blocks += [f"## {heading}\n" + " · ".join(filter(None, byline)), _fragment(body, link or source.url)]
    content = "\n\n".join(block.strip() for block in blocks if block)
    return Document(
        source.url, "feed", content or "(no entries)", feed.feed.get("title", ""), feed.feed.get("author", "")
    )


def _fragment(html: str, url: str) -> str:
    body = next(parse(html).iter("body"))
    with kept_alive(body):
        prepare(body, url, rendered=False)
    for heading in body.iter(*HEADINGS[:2]):
        heading.tag = "h3"
    return to_markdown(body, url, url, images=False)
