"""Product Hunt: its feed, and the data that its pages embed, one page of each list.

No login. A request that Cloudflare challenges is made again from a tab. A launch day follows US Pacific
time; for its first four hours votes (`score`) are hidden, the order is random and its board is empty.
"""

import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Any, Literal

import _days
import _web
from _first_page import first_page
from _typedefs import Json, Record, Records

import seedb
from seedb import dig, iso_date, record

PACE = 1

SITE = "https://www.producthunt.com"
PACIFIC = timedelta(hours=-8)
LINKED_DATA = "//script[@type='application/ld+json']/text()"


async def posts(category: str = "", *, limit: int = 20) -> Records:
    """The latest 50 launches, in no order and without votes; a category is like productivity.

    @example posts(limit=1)
    @evidence recorded
    """
    rows = await _feed(_slug(category, "(?:categories|topics)") if category else None)
    # An unknown category is answered with the general feed.
    if category and rows and {row["id"] for row in rows} == {row["id"] for row in await _feed(None)}:
        hint = "give the last part of a category's address, such as developer-tools"
        raise seedb.Error("NOT_FOUND", f"there is no feed for {category!r}", hint)
    return seedb.take(rows, limit, empty="there are no launches")


async def today(*, limit: int = 20) -> Records:
    """Today's launches, as on the home page.

    @example today(limit=1)
    """
    items = _ApolloData(await _get("/")).list("homefeed", "edges.0.node.items")
    return first_page(_launches(items), limit, empty="nothing has launched today")


async def leaderboard(
    period: Literal["day", "week", "month", "year"] = "day", *, day: str | None = None, limit: int = 20
) -> Records:
    """The best launches of the period that holds `--day` (YYYY-MM-DD), by default yesterday.

    @example leaderboard("day", limit=1)
    @example leaderboard("month", limit=1)
    """
    when = _days.parse(day) if day else (seedb.now() + PACIFIC).date() - timedelta(1)
    paths = {
        "day": f"daily/{when.year}/{when.month}/{when.day}",
        "week": "weekly/{}/{}".format(*when.isocalendar()),
        "month": f"monthly/{when.year}/{when.month}",
        "year": f"yearly/{when.year}",
    }
    text = await _get(f"/leaderboard/{paths[period]}")
    is_html = text.lstrip().startswith("<")
    rows = _launches(_ApolloData(text).list("homefeedItems", "edges")) if is_html else _markdown_board(text)
    return first_page(rows, limit, empty="the board is still empty")


async def search(query: str, *, limit: int = 10) -> Records:
    """Search products.

    @example search("notes", limit=1)
    """
    rows = _ApolloData(await _get("/search", q=query)).list("productSearch", "edges")
    return first_page(map(_product, rows), limit, empty=f"nothing matches {query!r}")


async def category(name: str, *, limit: int = 15) -> Records:
    """The best products in a category such as ai-agents.

    @example category("productivity", limit=1)
    """
    rows = _ApolloData(await _get(f"/categories/{_slug(name, 'categories')}")).list(
        "productCategory", "products.edges"
    )
    return first_page(map(_product, rows), limit, empty=f"{name} has no products")


async def product(name: str) -> Record:
    """A product, by the last part of its address or the whole of it; `author` is its makers.

    @example product("notion")
    """
    slug = _slug(name, "(?:products|posts)")
    html = await _get(f"/posts/{slug}" if "/posts/" in name else f"/products/{slug}")
    page = _ApolloData(html)
    found = [page.whole(result["product"]) for result in page.results if result.get("product")]
    row = next((one for one in found if one.get("slug") == slug), None) or dig(
        {"product": found}, "product.0"
    )
    linked = [seedb.embedded_json(text, "", None) for text in seedb.parse_html(html).xpath(LINKED_DATA)]
    about = [one for data in linked for one in (data if isinstance(data, list) else [data])]
    makers = seedb.find_all([dig(one, "author", None) for one in about], "name")
    return _product(row) | record(
        link=row.get("websiteUrl"),
        author=", ".join(dict.fromkeys(makers)),
        followers=row.get("followersCount"),
        launches=row.get("postsCount"),
        tags=[dig(one, "name") for one in dig(row, "categories", [])],
        code=row.get("githubUrl"),
        description=row.get("description"),
    )


class _ApolloData:
    """The query results in a page. One entity's fields may be spread over several of them."""

    def __init__(self, html: str) -> None:
        pushes = [
            seedb.embedded_json(part, ".push", None) for part in html.split("ApolloSSRDataTransport")[1:]
        ]
        queries = [query for push in pushes for query in dig(push, "rehydrate", {}).values()]
        self.results = [data for query in queries if (data := dig(query, "data", None))]
        self._entities: dict[tuple[str | None, str], Json] = {}
        self._index(self.results)

    def whole(self, entity: Json) -> Json:
        return self._entities.get((entity.get("__typename"), entity.get("id")), {}) | record(**entity)

    def list(self, name: str, path: str) -> list[Record]:
        lists = [dig(result, f"{name}.{path}", None) for result in self.results]
        if all(found is None for found in lists):
            raise seedb.changed(f"the page has no `{name}.{path}`")
        return [self.whole(row.get("node", row)) for row in max(lists, key=lambda found: len(found or ()))]

    def _index(self, node: Json) -> None:
        if isinstance(node, dict):
            if node.get("id"):
                self._entities.setdefault((node.get("__typename"), node["id"]), {}).update(record(**node))
            node = node.values()
        elif not isinstance(node, list):
            return
        for inner in node:
            self._index(inner)


def _slug(name: str, folder: str) -> str:
    slug = seedb.find_id(name, r"[\w -]+", rf"producthunt\.com/{folder}/{{}}", what="a name on Product Hunt")
    return "-".join(slug.lower().split())


async def _get(path: str, **params: Any) -> str:
    return (await _web.request_or_ask_tab(SITE, SITE + path, params=params, html=True)).check().text


async def _feed(category: str | None) -> list[Record]:
    return [
        row | record(id=dig(row, "id").rpartition("/")[2], text=row.get("text", "").partition("\n")[0])
        for row in seedb.parse_feed(await _get("/feed", category=category))
    ]


def _launches(rows: Json) -> Iterator[Record]:
    for row in rows:
        if dig(row, "__typename") == "Post":
            slug = dig(row, "product.slug", None)
            yield record(
                url=f"{SITE}/products/{slug}" if slug else f"{SITE}/posts/{dig(row, 'slug')}",
                id=row.get("id"),
                title=dig(row, "name"),
                published=iso_date(row.get("featuredAt")),
                score=None if row.get("hideVotesCount") else row.get("latestScore"),
                comments=row.get("commentsCount"),
                tags=list(seedb.find_all(dig(row, "topics.edges", []), "name")),
                text=row.get("tagline"),
            )


def _markdown_board(text: str) -> Iterator[Record]:
    entries = re.split(r"(?m)^(?:#+ )?\d+\. ", text)[1:]
    if not entries:
        raise seedb.changed("the board is neither a page nor a numbered list")
    for entry in entries:
        heading, _, rest = entry.replace("**", "").partition("\n")
        name, _, tagline = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", heading).partition(" - ")
        facts = dict(re.findall(r"(?m)^\s*[-*] ([\w ]+): *(.*)", rest))
        links = {
            key: found[0]
            for key, value in facts.items()
            if (found := re.search(r"https?://[^\s)\]>]+", value))
        }
        yield record(
            url=_web.without_query(dig(links, "Product Hunt page")),
            title=name.strip(),
            link=links.get("External URL"),
            score=seedb.parse_count(facts.get("Score")),
            comments=seedb.parse_count(facts.get("Comments")),
            tags=re.findall(r"[^,\s][^,]*", facts.get("Launch tags", "")),
            text=tagline.strip(),
        )


def _product(row: Json) -> Record:
    return record(
        url=f"{SITE}/products/{dig(row, 'slug')}",
        id=row["slug"],
        title=dig(row, "name"),
        rating=row.get("reviewsRating") or None,
        reviews=row.get("reviewsCount"),
        text=row.get("tagline"),
    )
