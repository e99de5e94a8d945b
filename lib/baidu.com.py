"""Baidu: search in a tab (plain HTTP soon meets a captcha), and the hot boards and suggestions. No login."""

import re
from typing import Literal
from urllib.parse import urlencode, urlsplit

import _days
import _pages
import _search_engines
from _fields import rows
from _refusals import blocked
from _typedefs import Element, Json, Record, RecordPage, Records

import seedb

PACE = 1.5

SITE = "https://www.baidu.com"
TAGS = {"1": "新", "2": "商", "3": "热", "4": "沸", "5": "爆"}
# Class names end in random suffixes.
SNIPPETS = (
    "[data-module=abstract]",
    ".c-abstract",
    "[class*=content-right]",
    "[class*=summary]",
    "[class*=content-gap]",
)
SOURCES = "[class*=site-name]", "[class*=source-text]", ".c-showurl"


async def search(query: str, *, days: int | None = None, limit: int = 10) -> Records:
    """Search the web; `url` is each result's real address, and `--days` keeps to recent pages.

    @example search("sqlite", limit=2)
    @evidence recorded
    """
    now = int(seedb.now().timestamp())
    days = _days.counted(days)
    period = days and f"stf={now - days * 86400},{now}|stftype=1"
    tab = await seedb.tab(SITE)

    async def page(offset: int) -> RecordPage:
        await tab.goto(f"{SITE}/s", params={"wd": query, "pn": offset, "gpc": period})
        root = await _pages.rendered(tab)
        if urlsplit(tab.url).netloc == "wappass.baidu.com" or _pages.text(root, "title") == "百度安全验证":
            raise blocked(tab.url)
        blocks = root.cssselect("#content_left > div[mu]")
        if not blocks and not root.cssselect(".nors, .content_none"):
            raise seedb.changed("the page has no #content_left > div[mu]")
        has_more = bool(root.cssselect("#page a.n:last-child"))
        return seedb.ListPage(filter(None, map(_result, blocks)), offset + 10, more=has_more)

    return seedb.paged(page, limit, start=0, key=_search_engines.address, empty=f"nothing matches {query!r}")


async def hot(
    board: Literal[
        "realtime", "finance", "livelihood", "novel", "movie", "teleplay", "car", "game"
    ] = "realtime",
    *,
    limit: int = 30,
) -> Records:
    """A hot board (热搜); a pinned entry has no `rank`.

    @example hot("realtime", limit=2)
    """
    data = await seedb.fetch(
        "https://top.baidu.com/api/board", params={"platform": "pc", "tab": board}, shape=dict
    )
    if not data.get("success"):
        raise seedb.changed(f"Baidu refused the board: {seedb.dig(data, 'error.message', 'no reason given')}")

    def entry(row: Json) -> Record:
        title = row.get("word") or seedb.dig(row, "query")
        return seedb.record(
            url=_search_address(row.get("query") or title),
            rank=None if row.get("isTop") else seedb.dig(row, "index") + 1,
            title=title,
            heat=seedb.parse_count(row.get("hotScore")),
            label=TAGS.get(row.get("hotTag")),
            details=row.get("show"),
            text=row.get("desc"),
        )

    return seedb.take(map(entry, rows(data, "data.cards.0.content")), limit)


async def suggest(query: str, *, limit: int = 10) -> Records:
    """What the search box would suggest.

    @example suggest("sqlite", limit=2)
    """
    data = await seedb.fetch(f"{SITE}/sugrec", params={"prod": "pc", "wd": query}, shape=dict)
    # With nothing to suggest, the answer only repeats the query.
    words = [seedb.dig(row, "q") for row in ([] if "q" in data and "g" not in data else rows(data, "g"))]
    return seedb.take([{"text": word} for word in words], limit, empty=f"nothing is suggested for {query!r}")


def _search_address(query: str) -> str:
    return f"{SITE}/s?{urlencode({'wd': query})}"


def _result(block: Element) -> Record | None:
    url, title = block.get("mu"), _pages.text(block, "h3")
    if not title or not re.match(r"https?://(?!nourl\.|(www|m)\.baidu\.com/(s\?|sf))", url):
        return None
    text = " ".join(_pages.text(block, *SNIPPETS).split())
    return seedb.record(url=url, title=title, source=_pages.text(block, *SOURCES), text=text)
