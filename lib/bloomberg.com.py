"""Bloomberg: feeds over plain HTTP; search and articles in a tab.

Without a subscription an article is only its opening, and is marked `truncated`. Search pages after the
first are often refused. A robot check can only be answered by the user.
"""

import re
from collections.abc import Iterator
from typing import Literal

import _pages
import _prose
import _refusals
import _web
from _typedefs import Json, Params, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 3

SITE = "https://www.bloomberg.com"
PAGE = 10
MARKS = {"paragraph": "", "heading": "## ", "listItem": "- ", "blockquote": "> "}
OUTSIDE_THE_STORY = {"media", "ad", "inline-newsletter", "inline-recirc"}


async def news(section: str = "", *, limit: int = 20) -> Records:
    """The front page's stories, or a section's: markets, economics, industries, technology, politics,
    opinion, green, crypto, wealth or pursuits.

    @example news("markets", limit=1)
    """
    section = seedb.find_id(section.lower(), r"[a-z-]*", what="a section such as markets")
    path = f"{'bview' if section == 'opinion' else section}/news.rss".lstrip("/")
    stories = seedb.parse_feed(await seedb.fetch(f"https://feeds.bloomberg.com/{path}", shape=bytes))
    rows = (story | {"url": _web.without_query(dig(story, "url"))} for story in stories)
    return seedb.take(rows, limit, empty="the feed is empty")


async def search(query: str, *, sort: Literal["relevance", "new"] = "relevance", limit: int = 10) -> Records:
    """Search stories.

    @example search("inflation", limit=1)
    """

    async def page(number: int) -> RecordPage:
        # `page=1` is refused.
        params = {"query": query, "sort": "time:desc" if sort == "new" else None}
        data = await _page_data(f"{SITE}/search", params | {"page": number if number > 1 else None})
        rows = [_story(row, row.get("summary")) for row in dig(data, "ssrSearchQueryResults.results")]
        return seedb.ListPage(rows, number + 1 if len(rows) >= PAGE else None)

    return seedb.paged(page, limit, start=1, empty=f"nothing matches {query!r}")


async def article(url: str) -> Record:
    """A story's text, as far as the user may read it.

    @example article("https://www.bloomberg.com/news/articles/2019-04-10/is-anyone-listening-to-you-on-alexa-a-global-team-reviews-audio")
    @login optional a subscription gives the whole text
    """
    path = seedb.find_id(url, r"/[\w/.-]+", r"\bbloomberg\.com{}", what="the address of a Bloomberg story")
    data = await _page_data(SITE + path, None)
    if not data.get("story"):
        raise seedb.Error(
            "UNSUPPORTED", "this page is not a written story", f"read it: seedb read {SITE}{path}"
        )
    story = {"url": path, **data["story"]}
    summary = story.get("summary")
    return _story(story, _prose.paragraphs(*_lines(dig(story, "body")))) | record(
        summary=" ".join(summary) if isinstance(summary, list) else summary,
        truncated=not dig(data, "userAccess.hasAccess", True) or None,
    )


async def _page_data(url: str, params: Params | None) -> Json:
    page = await _pages.checked(await seedb.tab(SITE), url, params=params, wait=None)
    if page.cssselect("#px-captcha") or "Are you a robot" in seedb.html_text(page, "title"):
        raise _refusals.blocked("bloomberg.com", "Bloomberg asks whether you are a robot")
    if re.search(r"^404|page not found", seedb.html_text(page, "title"), re.IGNORECASE):
        raise _refusals.not_found("Bloomberg has no such page")
    if not (scripts := page.xpath("//script[@id='__NEXT_DATA__']/text()")):
        if "Forbidden" in seedb.html_text(page)[:100]:
            raise seedb.Error(
                "BLOCKED", "Bloomberg answered Forbidden", "too many requests: wait some minutes"
            )
        raise seedb.changed("the page has no `__NEXT_DATA__`")
    return dig(seedb.embedded_json(scripts[0]), "props.pageProps")


def _story(row: Json, text: str) -> Record:
    url = _web.without_query(dig(row, "url"))
    return record(
        url=SITE + url if url.startswith("/") else url,
        title=dig(row, "headline"),
        author=row.get("byline") or ", ".join(dig(person, "name") for person in dig(row, "authors", [])),
        published=iso_date(row.get("publishedAt")),
        section=row.get("eyebrow"),
        text=text,
    )


def _lines(node: Json) -> Iterator[str]:
    if node.get("type") in MARKS:
        if text := _words(node).strip():
            yield MARKS[node["type"]] + text
    elif node.get("type") not in OUTSIDE_THE_STORY:
        for inner in dig(node, "content", []):
            yield from _lines(inner)


def _words(node: Json) -> str:
    if node.get("type") in OUTSIDE_THE_STORY:
        return ""
    inner = node.get("value") or "".join(map(_words, dig(node, "content", [])))
    return f"{inner} " if node.get("type") in MARKS else inner
