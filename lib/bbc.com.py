"""BBC News: its feeds, its search page and its articles, over plain HTTP.

No login. A feed has no further pages. `article` reads English news stories; leave live pages, videos
and other languages to `seedb read`.
"""

import json
import re
from collections.abc import Iterator

import _prose
import _web
from _typedefs import Json, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 0.5

SITE = "https://www.bbc.com"
FEEDS = "https://feeds.bbci.co.uk"
OUTSIDE_THE_STORY = {"headline", "byline", "timestamp", "image", "video", "audio", "advertisement", "links"}


async def news(topic: str = "", *, limit: int = 20) -> Records:
    """Top stories in the editors' order, or a topic's: world, business, technology, world/asia, zhongwen…

    @example news("technology", limit=2)
    """
    topic = seedb.find_id(topic.lower(), r"[a-z_/]*", what="a topic such as world or world/europe")
    path = "zhongwen/trad" if topic == "zhongwen" else f"news/{topic}".rstrip("/")
    stories = seedb.parse_feed(await seedb.fetch(f"{FEEDS}/{path}/rss.xml", shape=bytes))
    rows = ({**story, "url": _web.without_query(dig(story, "url")), "id": None} for story in stories)
    return seedb.take((record(**row) for row in rows), limit, empty="the feed is empty")


async def search(query: str, *, limit: int = 10) -> Records:
    """Search the news.

    @example search("climate", limit=2)
    """

    async def page(number: int) -> RecordPage:
        params = {"q": query, "d": "NEWS_PS", "page": number}
        html = await seedb.fetch("https://www.bbc.co.uk/search", params=params, shape=str)
        quoted = re.search(r'__INITIAL_DATA__\s*=\s*("(?:[^"\\]|\\.)*")', html)
        data = dig(seedb.embedded_json(json.loads(quoted[1])), "data") if quoted else {}
        parts = [part for key, part in data.items() if key.startswith("search-results")]
        if not parts:
            raise seedb.changed("the page has no `search-results` in `__INITIAL_DATA__`")
        found = dig(parts[0], "data.initialResults.items")
        return seedb.ListPage(map(_hit, found), number + 1 if found else None)

    return seedb.paged(page, limit, start=1, empty=f"nothing matches {query!r}")


async def article(article: str) -> Record:
    """A story's text, by id or address.

    @example article("clymn8zyrp9o")
    @evidence recorded
    """
    place = seedb.find_id(article, r"[\w/-]+", r"\bbbc\.(?:com|co\.uk)/{}", what="a BBC story")
    if "/" not in place:
        place = f"news/{place}" if "-" in place else f"news/articles/{place}"
    url = f"{SITE}/{place}"
    data = seedb.embedded_json(await seedb.fetch(url, shape=str), "__NEXT_DATA__", None)
    blocks = dig(list(dig(data, "props.pageProps.page", {}).values()), "0.contents", [])
    parts = [block for block in blocks if block.get("type") not in OUTSIDE_THE_STORY]
    text = _prose.paragraphs(*(line for block in parts for line in _lines(block)))
    if not text:
        if place.startswith("news/articles/"):
            raise seedb.changed("the page has no article blocks")
        raise seedb.Error("UNSUPPORTED", "this page is not a written story", f"read it: seedb read {url}")
    return record(
        url=url,
        id=place.rpartition("/")[2],
        title=dig([line for block in _of_type(blocks, "headline") for line in _lines(block)], "0"),
        author=", ".join(line for block in _of_type(blocks, "name") for line in _lines(block)),
        published=iso_date(dig(list(_of_type(blocks, "timestamp")), "0.model.timestamp", None)),
        text=text,
    )


def _hit(row: Json) -> Record:
    return record(
        url=_web.without_query(dig(row, "url")),
        title=dig(row, "headline"),
        published=iso_date(row.get("datePublished")),
        text=row.get("description"),
    )


def _of_type(blocks: list[Json], kind: str) -> Iterator[Record]:
    for block in blocks:
        yield from [block] if block.get("type") == kind else _of_type(dig(block, "model.blocks", []), kind)


def _lines(block: Json, mark: str = "") -> Iterator[str]:
    if block.get("type") == "paragraph":
        yield mark + dig(block, "model.text", "")
        return
    for inner in dig(block, "model.blocks", []):
        yield from _lines(inner, {"subheadline": "## ", "listItem": "- "}.get(block.get("type"), mark))
