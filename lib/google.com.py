"""Google: web search and keyword trends in a tab; suggestions, news and trending searches over plain HTTP.

No login. After a burst of searches Google shows a challenge, which only the user can answer; it also
passes after about ten minutes. Trends values are relative: 100 is the peak of what was asked for.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal
from urllib.parse import parse_qs, urlsplit

import _days
import _pages
import _prose
import _refusals
import _search_engines
from _typedefs import Element, Json, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 2

SITE = "https://www.google.com"
TRENDS = "https://trends.google.com"
PERIODS = {"day": "now 1-d", "week": "now 7-d", "month": "today 1-m", "quarter": "today 3-m"}
PERIODS |= {"year": "today 12-m", "5y": "today 5-y", "all": "all"}
MOST_KEYWORDS = 5


async def search(
    query: str,
    *,
    period: Literal["hour", "day", "week", "month", "year"] | None = None,
    language: str = "en",
    limit: int = 10,
) -> Records:
    """Search the web; `url` is the result's own address.

    Where Google hides that, `url` is Google's link to it, and `source` is what the page shows of it.

    @example search("sqlite", limit=2)
    @evidence recorded
    """
    tab = await seedb.tab(SITE)
    params = {"q": query, "hl": language, "tbs": period and f"qdr:{period[0]}"}

    async def page(start: int) -> RecordPage:
        asked = {**params, "start": start or None}
        found = await _pages.checked(tab, f"{SITE}/search", params=asked, wait="#search, #topstuff")
        if urlsplit(tab.url).hostname == "consent.google.com":
            raise _refusals.blocked("google.com", "Google asks for consent to cookies")
        rows = list(_results(found))
        # With no match, the page's frame is there and its list is empty.
        if not rows and (found.cssselect("#rso a[href]") or not found.cssselect("#search, #topstuff")):
            raise seedb.changed("the page has no results of the form `#search a h3`")
        return seedb.ListPage(rows, start + 10, more=bool(found.cssselect("#pnnext")))

    return seedb.paged(page, limit, start=0, key=_search_engines.address, empty=f"nothing matches {query!r}")


async def suggest(query: str, *, language: str = "en", limit: int = 10) -> Records:
    """What the search box would offer to complete.

    @example suggest("sqlite")
    """
    params = {"client": "firefox", "q": query, "hl": language, "oe": "utf-8"}
    return await _search_engines.suggestions(
        "https://suggestqueries.google.com/complete/search", params, limit
    )


async def news(
    query: str = "", *, days: int | None = None, language: str = "en", country: str = "", limit: int = 20
) -> Records:
    """Search the news, or list the headlines; `author` is the publisher. `url` forwards only in a browser.

    The country is by default that of a language such as pt-BR, else US.

    @example news("sqlite", limit=1)
    @evidence recorded
    """
    language, _, region = language.lower().partition("-")
    region = {"hans": "cn", "hant": "tw"}.get(region, region)
    country = (country or region or ("CN" if language == "zh" else "US")).upper()
    edition = {"CN": "zh-Hans"}.get(country, "zh-Hant") if language == "zh" else language
    words = f"{query} when:{days}d".strip() if _days.counted(days) else query
    params = {"q": words or None, "hl": f"{language}-{country}", "gl": country}
    url = "https://news.google.com/rss" + ("/search" if words else "")
    feed = await seedb.fetch(url, params={**params, "ceid": f"{country}:{edition}"}, shape=bytes)
    return seedb.take(map(_headline, seedb.parse_feed(feed, raw=True)), limit, empty="there is no such news")


async def trends(country: str = "US", *, limit: int = 20) -> Records:
    """What a country is searching for now (there is no list for CN); `searches` is a lower bound.

    @example trends("US", limit=1)
    """
    feed = await seedb.fetch(f"{TRENDS}/trending/rss", params={"geo": country.upper()}, shape=bytes)
    return seedb.take(map(_trend, seedb.parse_feed(feed, raw=True)), limit, empty="nothing is trending")


async def interest(*keywords: str, country: str = "", period: str = "year") -> Records:
    """Interest over time in up to five keywords, compared with each other.

    `--period` is day, week, month, quarter, year, 5y, all, or two dates: "2024-01-01 2024-06-30".

    @example interest("pizza", "bagel")
    @evidence recorded
    """
    points = await _widget(keywords, country, period, "TIMESERIES", "multiline", "timelineData")
    for point in points:
        yield record(
            published=iso_date(dig(point, "time")),
            interest=dict(zip(keywords, dig(point, "value"), strict=True)),
            partial=point.get("isPartial"),
        )


async def related(
    keyword: str, *, rising: bool = False, country: str = "", period: str = "year"
) -> list[Record]:
    """What else is searched by those who search a keyword: the top queries, or the `--rising` ones.

    @example related("pizza")
    """
    lists = await _widget([keyword], country, period, "RELATED_QUERIES", "relatedsearches", "rankedList")
    rows = dig(lists, f"{int(rising)}.rankedKeyword")
    if not rows:
        raise _too_few()
    return [
        record(text=dig(row, "query"), growth=dig(row, "formattedValue"))
        if rising
        else record(text=dig(row, "query"), score=dig(row, "value"))
        for row in rows
    ]


async def regions(keyword: str, *, country: str = "", period: str = "year", limit: int = 50) -> Records:
    """Interest in a keyword by country, or by region within `--country`, highest first.

    @example regions("pizza", limit=2)
    """
    places = await _widget([keyword], country, period, "GEO_MAP", "comparedgeo", "geoMapData")
    rows = [
        record(id=place.get("geoCode"), title=dig(place, "geoName"), score=dig(place, "value.0"))
        for place in places
        if dig(place, "hasData.0")
    ]
    return seedb.take(sorted(rows, key=lambda row: -row["score"]), limit, empty=_too_few().message)


async def read(tab: seedb.Tab, *, section: str | None = None) -> Record | None:
    """A page of web results, as a list.

    @example read("https://www.google.com/search?q=sqlite")
    @evidence recorded
    """
    address = urlsplit(tab.url)
    asked = parse_qs(address.query)
    is_web = "tbm" not in asked and asked.get("udm", ["14"]) == ["14"]
    if address.hostname not in ("google.com", "www.google.com") or address.path != "/search" or not is_web:
        return None
    rows = list(_results(await _pages.checked(tab, wait="#search")))
    lines = [
        f"{n}. [{row['title']}]({row['url']}) {row.get('source', '')}".rstrip()
        + f"\n   {row.get('text', '')}"
        for n, row in enumerate(rows, 1)
    ]
    return {"title": dig(asked, "q.0", ""), "content": _prose.paragraphs(*lines)} if rows else None


def _results(page: Element) -> Iterator[Record]:
    for title in page.cssselect("#search a h3, #rso a h3"):
        url = dig(title.xpath("ancestor::a[1]/@href"), "0", "")
        address, source = urlsplit(url), None
        if address.hostname == "www.google.com" and address.path in ("/url", "/goto", "/search"):
            query = parse_qs(address.query)
            target = dig(query, "url.0", None) or dig(query, "q.0", "")
            if address.path == "/search" or "://" in target:
                url = target
            else:
                source = seedb.html_text(next(title.iterancestors("a")), "cite")
        if url.startswith(("http://", "https://")):
            yield _search_engines.result(url, seedb.html_text(title), _snippet(title)) | record(source=source)


def _snippet(title: Element) -> str:
    """A result's snippet, from the smallest box around its title, so that it is not a neighbour's."""
    for box in title.iterancestors():
        if len(box.cssselect("a h3")) > 1:
            break
        for css in (".VwiC3b", "[data-sncf]", ".IsZvec"):
            if text := seedb.html_text(box, css):
                return text
    return ""


def _headline(entry: Json) -> Record:
    publisher = dig(entry, "source.title", "")
    return record(
        url=dig(entry, "link"),
        title=dig(entry, "title").removesuffix(f" - {publisher}"),
        author=publisher,
        published=iso_date(entry.get("published")),
    )


def _trend(entry: Json) -> Record:
    # Of a topic's several stories, the feed parser keeps the last.
    return record(
        title=dig(entry, "title"),
        link=entry.get("ht_news_item_url"),
        published=iso_date(entry.get("published")),
        searches=seedb.parse_count(entry.get("ht_approx_traffic")),
        text=seedb.html_text(entry.get("ht_news_item_title")),
    )


def _too_few() -> seedb.Error:
    return seedb.Error("EMPTY", "Google has too few searches for that", "try a longer period or a wider area")


async def _widget(keywords: Sequence[str], country: str, period: str, id: str, kind: str, field: str) -> Json:
    if not 1 <= len(keywords) <= MOST_KEYWORDS:
        raise seedb.Error("BAD_VALUE", f"there are {len(keywords)} keywords", f"give 1 to {MOST_KEYWORDS}")
    if period not in PERIODS and not re.fullmatch(r"\d{4}-\d\d-\d\d \d{4}-\d\d-\d\d", period):
        hint = f'give {", ".join(PERIODS)}, or two dates: "2024-01-01 2024-06-30"'
        raise seedb.Error("BAD_VALUE", f"{period!r} is not a period", hint)
    tab = await seedb.tab(TRENDS)

    async def ask(path: str, request: Json, **more: Any) -> Record:
        params = {"hl": "en-US", "tz": 0, "req": json.dumps(request), **more}
        return await tab.fetch(f"{TRENDS}/trends/api/{path}", params=params, shape=dict)

    span = PERIODS.get(period, period)
    items = [{"keyword": keyword, "geo": country.upper(), "time": span} for keyword in keywords]
    widgets = dig(await ask("explore", {"comparisonItem": items, "category": 0, "property": ""}), "widgets")
    widget = dig({dig(widget, "id"): widget for widget in widgets}, id)
    data = await ask(f"widgetdata/{kind}", dig(widget, "request"), token=dig(widget, "token"))
    if not (rows := dig(data, f"default.{field}")):
        raise _too_few()
    return rows
