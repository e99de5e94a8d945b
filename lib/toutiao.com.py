"""Toutiao: the hot board by plain HTTP, and search, articles and comments in a tab.

No login is needed, though it brings more search results and fewer captchas.
"""

import re
from typing import Literal
from urllib.parse import parse_qs, urlsplit

import _pages
import _web
from _fields import china_time, counts, pick, rows
from _refusals import blocked, not_found
from _typedefs import Element, Json, Record, RecordPage, Records

import seedb

PACE = 0.8

SITE = "https://www.toutiao.com"
CAPTCHA = "#captcha_container, .captcha_verify_container"
KINDS = {"article": "information", "all": "synthesis", "post": "weitoutiao", "video": "video"}


async def hot(*, limit: int = 50) -> Records:
    """The hot board (热榜); `link` is where an entry leads if that is another site.

    @example hot(limit=2)
    @evidence recorded
    """
    response = await _web.request_or_ask_tab(
        SITE, f"{SITE}/hot-event/hot-board/?origin=toutiao_pc", headers={"Referer": f"{SITE}/"}
    )

    def topic(rank: int, row: Json) -> Record:
        id, target = seedb.dig(row, "ClusterIdStr"), seedb.dig(row, "Url", "").partition("?")[0]
        return seedb.record(
            url=target if target.startswith(SITE) else f"{SITE}/trending/{id}/",
            id=id,
            rank=rank,
            title=seedb.dig(row, "Title"),
            link=None if target.startswith(SITE) else row.get("Url"),
            heat=seedb.parse_count(row.get("HotValue")),
            label=row.get("LabelDesc") or row.get("Label"),
        )

    return seedb.take(
        (topic(*ranked) for ranked in enumerate(rows(response.check().json(), "data"), 1)), limit
    )


async def search(
    query: str, *, kind: Literal["article", "all", "post", "video"] = "article", limit: int = 10
) -> Records:
    """Search articles, short posts or videos.

    @example search("天气", limit=2)
    @login optional guests get fewer results
    """
    tab = await seedb.tab("so.toutiao.com")
    params = {"dvpf": "pc", "source": "input", "keyword": query, "pd": KINDS[kind]}

    async def page(number: int) -> RecordPage:
        await tab.goto("/search", params={**params, "page_num": number})
        root = await _page(tab, ".result-content, .no-result")
        found = [
            _hit(card) for card in root.cssselect(".result-content") if _pages.text(card, ".cs-header a")
        ]
        if not found and not number and not root.cssselect(".no-result"):
            raise seedb.changed("the page has no .result-content with a title")
        return seedb.ListPage(found, number + 1 if found else None)

    return seedb.paged(
        page, limit, start=0, key=lambda found: found.get("url"), empty=f"nothing matches {query!r}"
    )


async def article(article: str) -> Record:
    """An article as Markdown, by id or address.

    @example article("7322712733185884724")
    @evidence recorded
    """
    id = _article_id(article)
    tab = await seedb.tab(SITE)
    await tab.goto(f"/article/{id}/")
    root = await _page(tab, ".article-content")
    if not root.cssselect(".article-content"):
        raise not_found(f"the page shows no article {id}: it is a video or a short post, or was removed")
    byline = _pages.text(root, ".article-meta", ".article-sub")
    date = re.search(r"\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?", byline)
    body = (root.cssselect(".article-content article") or root.cssselect(".article-content"))[0]
    return seedb.record(
        url=f"{SITE}/article/{id}/",
        id=id,
        title=_pages.text(root, "h1"),
        author=byline.replace(date[0], "").rpartition("·")[2].strip() if date else None,
        published=date and china_time(date[0]),
        text=seedb.html_markdown(_pages.unlazy(body, "data-src")),
    )


async def comments(article: str, *, limit: int = 20) -> Records:
    """An article's top-level comments.

    @example comments("7322712733185884724", limit=2)
    """
    id = _article_id(article)
    tab = await seedb.tab(SITE)
    params = {"aid": 24, "app_name": "toutiao_web", "group_id": id, "item_id": id, "count": 20}

    def comment(row: Json) -> Record:
        return seedb.record(
            id=str(seedb.dig(row, "id_str", row.get("id", ""))),
            **pick(row, author="user_name", location="publish_loc_info"),
            published=china_time(row.get("create_time")),
            **counts(row, score="digg_count", comments="reply_count"),
            text=seedb.dig(row, "text"),
        )

    async def page(offset: int) -> RecordPage:
        data = await tab.fetch(
            f"{SITE}/article/v4/tab_comments/", params={**params, "offset": offset}, shape=dict
        )
        found = [comment(seedb.dig(row, "comment")) for row in rows(data, "data")]
        return seedb.ListPage(found, offset + 20, more=bool(data.get("has_more", found)))

    return seedb.paged(page, limit, start=0, empty=f"article {id} has no comments")


def _article_id(article: str) -> str:
    place = r"toutiao\.com/(?:article/|group/|video/|w/|a|i){}"
    return seedb.find_id(article, r"\d{15,}", place, what="a Toutiao article")


async def _page(tab: seedb.Tab, wait: str) -> Element:
    root = await _pages.rendered(tab, f"{wait}, {CAPTCHA}")
    if root.cssselect(CAPTCHA):
        raise blocked(tab.url)
    return root


def _hit(card: Element) -> Record:
    jump = _pages.attribute(card, ".cs-header a", "href") or ""
    target = parse_qs(urlsplit(jump).query).get("url", [jump])[0]
    own = re.search(r"toutiao\.com/(?:article/|group/|a|i)(\d{15,})", target)
    source = [
        text.strip() for box in card.cssselect(".cs-source")[:1] for text in box.itertext() if text.strip()
    ]
    return seedb.record(
        url=f"{SITE}/article/{own[1]}/" if own else target,
        id=own and own[1],
        title=_pages.text(card, ".cs-header a"),
        author=source[0] if source and not china_time(source[0]) else None,
        published=next(filter(None, map(china_time, reversed(source))), None),
    )
