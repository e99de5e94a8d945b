"""Reuters, from your tab, since its bot check refuses plain HTTP.

`article` gives only the paragraphs that the page shows you: past the free allowance it needs your login.
"""

import json
import re
from typing import Any, Literal
from urllib.parse import urljoin

import _pages
from _fields import rows
from _refusals import blocked, need_login, not_found
from _typedefs import Element, Json, Record, RecordPage, Records

import seedb

PACE = 1

SITE = "https://www.reuters.com"
PARAGRAPH = '[data-testid^="paragraph-"]'


async def search(query: str, *, sort: Literal["new", "relevance"] = "new", limit: int = 20) -> Records:
    """Search articles, newest first by default.

    @example search("inflation", limit=2)
    """
    order = "display_date:desc" if sort == "new" else "relevance"
    return _articles(
        "articles-by-search-v2", limit, f"nothing matches {query!r}", keyword=query, orderby=order
    )


async def section(name: str = "world", *, limit: int = 20) -> Records:
    """The latest articles of a section, such as world, business, markets, technology or world/china.

    @example section("world", limit=2)
    """
    path = seedb.find_id(
        name.lower().strip("/ "), r"[a-z\d-]+(?:/[a-z\d-]+)*", r"reuters\.com/{}", what="a section"
    )
    empty = f"section {path} is empty, or does not exist"
    return _articles("articles-by-section-alias-or-id-v1", limit, empty, section_id=f"/{path}/")


async def article(url: str) -> Record:
    """An article's text, by its address.

    @example article("https://www.reuters.com/world/middle-east/israeli-tank-likely-scenario-fired-machine-gun-reporters-after-deadly-shelling-2024-03-07/")
    @login optional needed once the free articles are used up
    @evidence recorded
    """
    path = re.fullmatch(r"(?:https?://(?:www\.)?reuters\.com)?(/[\w-][^?#]*).*", url.strip())
    if not path:
        raise seedb.Error("BAD_VALUE", f"{url[:200]!r} is not on reuters.com", "give the `url` of an article")
    tab = await seedb.tab(SITE)
    await tab.goto(SITE + path[1])
    html = await tab.html(wait=PARAGRAPH)
    root = seedb.parse_html(html)
    for aside in root.xpath("//span[normalize-space()=', opens new tab']"):
        aside.drop_tree()
    paragraphs = [seedb.html_text(paragraph) for paragraph in root.cssselect(PARAGRAPH)]
    if not paragraphs:
        raise _refusal(html, root)
    about = seedb.dig(seedb.embedded_json(html, "Fusion.globalContent", None), "result", {})
    written = [part for part in about.get("content_elements") or () if part.get("type") == "paragraph"]
    return seedb.record(
        url=SITE + path[1],
        title=_pages.text(root, "h1"),
        author=_authors(about),
        published=seedb.iso_date(
            about.get("published_time") or _pages.attribute(root, "time[datetime]", "datetime")
        ),
        truncated=len(paragraphs) < len(written) or None,
        text="\n\n".join(paragraphs),
    )


def _refusal(html: str, root: Element) -> seedb.Error:
    title = _pages.text(root, "title").lower()
    if title == "reuters.com" or "captcha-delivery" in html:
        return blocked(SITE)
    if "page not found" in title:
        return not_found("Reuters has no such page")
    for frame in root.cssselect("header, nav, footer"):  # They invite every visitor to register.
        frame.drop_tree()
    if re.search(r"(?i)\b(sign in|register|subscribe)\b", seedb.html_text(root)):
        return need_login(SITE, "the page shows no text, and asks you to sign in or subscribe")
    return seedb.changed("the page has no paragraphs")


def _authors(row: Json) -> str:
    return ", ".join(author["name"] for author in row.get("authors") or () if author.get("name"))


def _articles(source: str, limit: int, empty: str, **query: Any) -> Records:
    async def page(offset: int) -> RecordPage:
        tab = await seedb.tab(SITE)
        url = f"{SITE}/pf/api/v3/content/fetch/{source}"
        params = {"query": json.dumps({**query, "offset": offset, "size": 20, "website": "reuters"})}
        response = await tab.request(url, params=params)
        if response.status in (401, 403):
            # A new tab is refused until the site's own script has set its cookie.
            await seedb.sleep(3)
            response = await tab.request(url, params=params)
        if response.status in (401, 403):
            raise blocked(SITE)
        result = seedb.dig(response.check().json(), "result")
        found = rows(result, "articles") if result.get("articles") else []
        total = seedb.dig(result, "pagination.total_size", None)
        if not found and not offset and total:
            raise seedb.changed("the response counts results, but has no `articles`")
        more = None if total is None else offset + 20 < total
        return seedb.ListPage(map(_listed, found), offset + 20 if found else None, more=more)

    return seedb.paged(page, limit, start=0, empty=empty)


def _listed(row: Json) -> Record:
    return seedb.record(
        url=urljoin(SITE, seedb.dig(row, "canonical_url")),
        title=row.get("title") or seedb.dig(row, "basic_headline"),
        author=_authors(row),
        published=seedb.iso_date(row.get("published_time") or row.get("display_time")),
        section=seedb.dig(row, "kicker.name", None),
        text=row.get("description"),
    )
