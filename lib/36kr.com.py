"""36Kr, from the state embedded in its pages, and its RSS feed. No login.

Search results are encrypted in that state, so they are read as shown. No capture confirms these shapes.
"""

import re
from urllib.parse import quote

import _pages
from _fields import china_time, pick, rows
from _first_page import first_page
from _prose import excerpt
from _refusals import not_found
from _typedefs import Element, Json, Record, RecordPage, Records

import seedb

PACE = 1.2

SITE = "https://www.36kr.com"
ROW = ".kr-flow-article-item"
MORE = f"""() => {{
  document.querySelector(".kr-search-result-more, .kr-loading-more-button")?.click();
  {_pages.SCROLL};
}}"""


async def hot(*, limit: int = 20) -> Records:
    """The most read articles.

    @example hot(limit=2)
    """
    charts = seedb.dig(await _state("/hot-list/catalog"), "hotListData")
    found = [
        seedb.record(
            **_item(row, "p"),
            rank=rank,
            title=seedb.dig(row, "widgetTitle"),
            published=china_time(row.get("publishTime")),
            **pick(row, author="authorName", heat="statHot", text="summary"),
        )
        for rank, row in enumerate(rows(charts, "topList" if charts.get("topList") else "hotList"), 1)
    ]
    return seedb.take(found, limit)


async def newsflash(*, limit: int = 20) -> Records:
    """The latest news flashes (快讯), as far as their first page goes.

    @example newsflash(limit=2)
    """
    state = await _state("/newsflashes")
    holder = seedb.dig(state, "newsflashCatalogData.data", None) or seedb.dig(state, "newsflashList")
    found = [
        seedb.record(
            **_item(row, "newsflashes"),
            title=seedb.dig(row, "templateMaterial.widgetTitle"),
            published=china_time(row["templateMaterial"].get("publishTime")),
            text=seedb.html_text(row["templateMaterial"].get("widgetContent")),
        )
        for row in rows(holder, "newsflashList.data.itemList")
    ]
    return first_page(found, limit)


async def article(article: str) -> Record:
    """An article as Markdown, by id or address.

    @example article("2700542716409992")
    """
    id = _article_id(article)
    detail = seedb.dig(await _state(f"/p/{id}"), "articleDetail.articleDetailData", None)
    if not detail or detail.get("code"):
        raise not_found(f"there is no article {id}")
    return seedb.record(
        url=f"{SITE}/p/{id}",
        id=id,
        title=seedb.dig(detail, "data.widgetTitle"),
        **pick(detail, author="data.author", summary="data.summary"),
        published=china_time(detail["data"].get("publishTime")),
        text=seedb.html_markdown(seedb.dig(detail, "data.widgetContent"), SITE),
    )


async def search(query: str, *, limit: int = 20) -> Records:
    """Search articles.

    @example search("芯片", limit=2)
    """
    tab = await seedb.tab(SITE)
    await tab.goto(f"/search/articles/{quote(query, safe='')}")

    def hit(row: Element) -> Record:
        return seedb.record(
            **_linked(_pages.attribute(row, "a.article-item-title", "href")),
            title=_pages.text(row, "a.article-item-title"),
            author=_pages.text(row, ".kr-flow-bar-author"),
            published=china_time(_pages.text(row, ".kr-flow-bar-time")),
            text=_pages.text(row, ".article-item-description"),
        )

    async def page(shown: int) -> RecordPage:
        if shown:
            await tab.eval(MORE)
            await seedb.sleep(PACE)
        root = await _pages.rendered(tab, f"{ROW}, .kr-search-result-empty")
        found = [hit(row) for row in root.cssselect(ROW) if row.cssselect("a.article-item-title")]
        if not found and not root.cssselect(".kr-search-result-empty"):
            raise seedb.changed(f"the page has no {ROW}")
        # The page shows no end, so it is reached when asking for more adds no row.
        return seedb.ListPage(found[shown:], len(found) if found[shown:] else None)

    return seedb.paged(page, limit, start=0, empty=f"nothing matches {query!r}")


async def news(*, limit: int = 20) -> Records:
    """The latest articles from the RSS feed, with the start of each one's text.

    @example news(limit=2)
    """
    entries = seedb.parse_feed(await seedb.fetch(f"{SITE}/feed", shape=bytes))
    found = (entry | _linked(entry.get("url")) | {"text": excerpt(entry.get("text"))} for entry in entries)
    return seedb.take((seedb.record(**entry) for entry in found), limit)


def _article_id(article: str) -> str:
    return seedb.find_id(article, r"\d+", r"36kr\.com/p/{}", what="a 36Kr article")


def _linked(url: str | None) -> Record:
    own = re.search(r"36kr\.com/(p|newsflashes)/(\d+)", url or "")
    return _item({"itemId": own[2]}, own[1]) if own else {"url": url}


def _item(row: Json, folder: str) -> Record:
    id = str(seedb.dig(row, "itemId"))
    return {"url": f"{SITE}/{folder}/{id}", "id": id}


async def _state(path: str) -> Json:
    tab = await seedb.tab(SITE)
    await tab.goto(path)
    return seedb.embedded_json(await tab.html(wait="#app"), "window.initialState")
