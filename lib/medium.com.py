"""Medium: feeds over plain HTTP; search and articles in a tab.

A feed holds the latest ten stories. Without a membership a member-only story is only its opening.
`score` is claps.
"""

import re
import sys
from collections.abc import AsyncGenerator
from contextlib import aclosing
from urllib.parse import quote

import _pages
import _prose
import _refusals
import _web
from _typedefs import Element, Json, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 1

SITE = "https://medium.com"
POST_ID = r"(?:^|/p/|-)([0-9a-f]{8,12})/?$"


async def tag(tag: str, *, limit: int = 10) -> Records:
    """The latest stories with a tag.

    @example tag("machine learning", limit=1)
    """
    tag = seedb.find_id(tag, r"[\w -]+", r"medium\.com/tag/{}", what="a tag")
    return await _feed(f"tag/{quote('-'.join(tag.lower().split()))}", limit)


async def user(name: str, *, limit: int = 10) -> Records:
    """A writer's latest stories, by name or address.

    @example user("@medium", limit=1)
    @evidence recorded
    """
    places = (r"medium\.com/@{}", r"//{}\.medium\.com")
    return await _feed(
        f"@{seedb.find_id(name.removeprefix('@'), r'[A-Za-z0-9_.-]+', *places, what='a writer')}", limit
    )


async def publication(name: str, *, limit: int = 10) -> Records:
    """A publication's latest stories, by name or its address on medium.com.

    @example publication("better-programming", limit=1)
    """
    return await _feed(seedb.find_id(name, r"[\w-]+", r"medium\.com/{}", what="a publication"), limit)


async def search(query: str, *, limit: int = 10) -> Records:
    """Search stories.

    @example search("sqlite", limit=1)
    """
    tab = await seedb.tab(SITE)
    await _pages.checked(tab, f"{SITE}/search", params={"q": query}, wait="article")
    return seedb.paged(_hits(tab), limit, empty=f"nothing matches {query!r}")


async def article(story: str) -> Record:
    """A story as Markdown, by id or address. `truncated` marks one that the paywall has cut short.

    @example article("da2d2e21a6b2")
    @login optional a membership gives member-only stories whole
    """
    if not (id := re.search(POST_ID, _web.without_query(story.strip()))):
        raise seedb.Error("BAD_VALUE", f"{story!r} is not a Medium story", "give its id or its address")
    tab = await seedb.tab(SITE)
    page = await _pages.checked(tab, f"{SITE}/p/{id[1]}", wait="article h1")
    if not page.cssselect("article"):
        if re.search(r"PAGE NOT FOUND|\b(404|410)\b", seedb.html_text(page)[:1000]):
            raise _refusals.not_found(f"story {id[1]} does not exist, or was removed")
        raise seedb.changed("the page has no `article`")
    body = page.cssselect("article")[0]
    # The byline's counts and buttons are paragraphs too.
    outer = "[not(ancestor::blockquote or ancestor::li or ancestor::*[contains(@class, 'speechify-ignore')])]"
    blocks = body.xpath(f"(.//h1|.//h2|.//h3|.//h4|.//p|.//ul|.//ol|.//blockquote|.//pre){outer}")
    title = dig(body.cssselect("h1"), "0")
    exact = dig(page.xpath("//meta[@property='article:published_time']/@content"), "0", None)
    walled = page.cssselect("[data-testid=paywall]") or re.search(
        "Create an account to read the full story|Become a member to read this story", seedb.html_text(page)
    )
    return record(
        url=_web.without_query(tab.url),
        id=id[1],
        title=seedb.html_text(title),
        author=seedb.html_text(page, "[data-testid=authorName]"),
        published=iso_date(exact or seedb.html_text(page, "[data-testid=storyPublishDate]")),
        members_only="Member-only story" in seedb.html_text(body)[:300] or None,
        truncated=bool(walled) or None,
        text=_prose.paragraphs(*(seedb.html_markdown(block) for block in blocks if block is not title)),
    )


async def _feed(path: str, limit: int) -> Records:
    stories = seedb.parse_feed(await seedb.fetch(f"{SITE}/feed/{path}", shape=bytes))
    rows = (
        story
        | record(
            url=_web.without_query(dig(story, "url")),
            id=dig(story, "id").rpartition("/")[2],
            text=_prose.excerpt(re.sub(r"Continue reading on .* »$", "", story.get("text", ""))),
        )
        for story in stories
    )
    return seedb.take(rows, limit, empty="the feed is empty")


async def _hits(tab: seedb.Tab) -> AsyncGenerator[RecordPage, None]:
    answered = False
    async with aclosing(tab.collect("/_/graphql", more=True, wait=5)) as responses:
        async for response in responses:
            body = response.check().json()
            for reply in body if isinstance(body, list) else [body]:
                if (posts := dig(reply, "data.search.posts", None)) is None:
                    continue
                answered = True
                rows = dig(posts, "items")
                more = dig(posts, "pagingInfo.next", None) if "pagingInfo" in posts else rows
                yield seedb.ListPage(map(_hit, rows), more=bool(more))
    if not answered:
        cards = (await _pages.checked(tab, wait=None)).cssselect("article")
        if not cards:
            raise seedb.changed("the page neither asked for results nor shows any")
        print("these are the results that the page shows, and there may be more", file=sys.stderr)
        yield seedb.ListPage(map(_card, cards), more=False)


def _hit(row: Json) -> Record:
    return record(
        url=_web.without_query(dig(row, "mediumUrl")),
        id=dig(row, "id"),
        title=row.get("title"),
        author=dig(row, "creator.name", None),
        published=iso_date(row.get("firstPublishedAt")),
        score=row.get("clapCount"),
        comments=dig(row, "postResponses.count", None),
        publication=dig(row, "collection.name", None),
        minutes=seedb.parse_count(row.get("readingTime")),
        members_only=row.get("isLocked") or None,
        text=dig(row, "extendedPreviewContent.subtitle", None),
    )


def _card(card: Element) -> Record:
    url = _web.without_query(dig(card.xpath(".//h2/ancestor::a/@href"), "0"))
    id = re.search(POST_ID, url)
    people = (seedb.html_text(link) for link in card.xpath(".//a[contains(@href, '/@')][not(.//h2)]"))
    return record(
        url=url, id=id and id[1], title=seedb.html_text(card, "h2"), author=next(filter(None, people), None)
    )
