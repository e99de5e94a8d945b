"""Bing: web search in a tab; news and suggestions over plain HTTP.

No login. Give `--market zh-CN` with a Chinese query, which may otherwise be taken for Japanese.
"""

import base64
import re
from typing import Literal
from urllib.parse import parse_qs, urlsplit

import _pages
import _refusals
import _search_engines
from _first_page import first_page
from _typedefs import Element, Json, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 1

SITE = "https://www.bing.com"
PERIODS = {"day": "ez1", "week": "ez2", "month": "ez3"}
DAY = 86400


async def search(
    query: str,
    *,
    period: Literal["day", "week", "month", "year"] | None = None,
    market: str | None = None,
    limit: int = 10,
) -> Records:
    """Search the web; `url` is the result's own address. A market is like en-US.

    @example search("sqlite", limit=2)
    @evidence recorded
    """
    tab = await seedb.tab(SITE)
    today = int(seedb.now().timestamp() // DAY)
    span = PERIODS.get(period or "", f"ez5_{today - 365}_{today}")
    params = {"q": query, "mkt": market, "filters": period and f'ex1:"{span}"'}

    async def page(link: str | None) -> RecordPage:
        url, asked = (link, None) if link else (f"{SITE}/search", params)
        found = await _pages.checked(tab, url, params=asked, wait=".b_algo, .b_no, #b_captcha")
        if found.cssselect("#b_captcha, .captcha") or re.search("challenge|captcha", urlsplit(tab.url).path):
            raise _refusals.blocked("bing.com", "Bing answered with a challenge")
        if found.cssselect("#b_results .b_no"):  # Any rows below it are for another query.
            return seedb.ListPage([], more=False)
        rows = [_result(row) for row in found.cssselect("#b_results > li.b_algo") if row.cssselect("h2 a")]
        if not rows:
            raise seedb.changed("the page has no `li.b_algo`")
        # Asked for with `first=` alone, a later page often repeats the first. The page's own link has more.
        link = _pages.attribute(found, "a.sb_pagN", "href")
        return seedb.ListPage(rows, link, more=bool(found.cssselect("a.sb_pagN")))

    return seedb.paged(page, limit, key=_search_engines.address, empty=f"nothing matches {query!r}")


async def news(query: str, *, market: str | None = None, limit: int = 10) -> Records:
    """Search the news, one page of it; `author` is the publisher.

    @example news("sqlite", limit=1)
    """
    params = {"q": query, "format": "rss", "mkt": market}
    entries = seedb.parse_feed(await seedb.fetch(f"{SITE}/news/search", params=params, shape=bytes), raw=True)
    return first_page(map(_story, entries), limit, empty=f"no news matches {query!r}")


async def suggest(query: str, *, limit: int = 10) -> Records:
    """What the search box would offer to complete.

    @example suggest("sqlite")
    """
    return await _search_engines.suggestions("https://api.bing.com/osjson.aspx", {"query": query}, limit)


def _result(row: Element) -> Record:
    title = row.cssselect("h2 a")[0]
    for badge in row.cssselect(".algoSlug_icon"):
        badge.drop_tree()
    snippet = seedb.html_text(row, ".b_caption p, [class*=b_lineclamp]")
    return _search_engines.result(_target(title.get("href", "")), seedb.html_text(title), snippet)


def _target(link: str) -> str:
    address = urlsplit(link)
    if not (address.hostname or "").endswith("bing.com") or address.path != "/ck/a":
        return link
    hidden = dig(parse_qs(address.query), "u.0").removeprefix("a1")
    try:
        target = base64.urlsafe_b64decode(hidden + "==").decode()
    except ValueError:
        raise seedb.changed("a link's `u` is not base64") from None
    return SITE + target if target.startswith("/") else target


def _story(entry: Json) -> Record:
    link = dig(entry, "link")
    return record(
        url=dig(parse_qs(urlsplit(link).query), "url.0", link),
        title=dig(entry, "title"),
        author=entry.get("news_source"),
        published=iso_date(entry.get("published")),
        text=seedb.html_text(entry.get("summary")),
    )
