"""Hacker News, through its two public APIs: Firebase (the live ranking) and Algolia (search, threads).

No login. Firebase costs one request a story, and answers `null` for what does not exist. Algolia
reaches a search's first 1,000 hits, and gives replies in order of age rather than of rank.
"""

from collections.abc import Iterator
from typing import Literal
from urllib.parse import parse_qs, urlsplit

import _days
import _prose
from _typedefs import Record, RecordPage, Records
from msgspec import Struct

import seedb

PACE = 0.02

SITE = "https://news.ycombinator.com"
FIREBASE = "https://hacker-news.firebaseio.com/v0"
ALGOLIA = "https://hn.algolia.com/api/v1"
SEARCH_REACH = 1000


class FirebaseItem(Struct):
    id: int
    type: str
    time: int | None = None
    by: str | None = None
    title: str | None = None
    url: str | None = None
    text: str | None = None
    score: int | None = None
    descendants: int | None = None
    parent: int | None = None
    deleted: bool = False
    dead: bool = False


class SearchHit(Struct):
    objectID: str
    author: str | None
    created_at: str
    title: str | None = None
    url: str | None = None
    points: int | None = None
    num_comments: int | None = None
    story_text: str | None = None
    comment_text: str | None = None
    story_id: int | None = None
    story_title: str | None = None


class SearchHits(Struct):
    hits: list[SearchHit]
    nbPages: int
    nbHits: int = 0


class ThreadItem(Struct):
    id: int
    children: list["ThreadItem"]
    created_at: str | None = None
    author: str | None = None
    text: str | None = None
    title: str | None = None
    url: str | None = None
    points: int | None = None


class FirebaseUser(Struct):
    id: str
    karma: int
    created: int
    about: str | None = None
    submitted: list[int] = []


async def stories(
    kind: Literal["top", "new", "best", "ask", "show", "job"] = "top", *, limit: int = 30
) -> Records:
    """The stories on a front page, in its order.

    @example stories("top", limit=3)
    @evidence recorded
    """
    ids = await seedb.fetch(f"{FIREBASE}/{kind}stories.json", shape=list[int])
    return seedb.take(seedb.each(_item, ids, concurrency=max(1, min(limit, 10))), limit)


async def item(story: str) -> Record:
    """One story, comment, job or poll, by id or address.

    @example item("8863")
    @evidence recorded
    """
    found = await _item(_item_id(story))
    if not found:
        raise seedb.Error(
            "NOT_FOUND", f"item {_item_id(story)} does not exist, or was removed", "check the id"
        )
    return found


async def search(
    query: str,
    *,
    kind: Literal["story", "comment", "ask_hn", "show_hn"] = "story",
    sort: Literal["relevance", "new"] = "relevance",
    author: str | None = None,
    days: int | None = None,
    limit: int = 20,
) -> Records:
    """Search stories or comments; `--days` keeps to the most recent ones.

    @example search("sqlite", limit=3)
    @example search("sqlite", kind="comment", sort="new", limit=2)
    @evidence recorded
    """
    period = _days.counted(days)
    since = period and int(seedb.now().timestamp()) - period * 86400
    params = {
        "query": query,
        "tags": f"{kind},author_{_user_name(author)}" if author else kind,
        "numericFilters": since and f"created_at_i>{since}",
        "hitsPerPage": min(limit, SEARCH_REACH),
    }
    endpoint = "search_by_date" if sort == "new" else "search"

    async def page(number: int) -> RecordPage:
        found = await seedb.fetch(
            f"{ALGOLIA}/{endpoint}", params={**params, "page": number}, shape=SearchHits
        )
        # `nbHits` is an estimate, but it tells whether the pages within reach hold every hit.
        has_page = number + 1 < found.nbPages
        more = has_page or found.nbHits > SEARCH_REACH
        return seedb.ListPage(map(_hit, found.hits), number + 1 if has_page else None, more=more)

    return seedb.paged(page, limit, start=0, empty=f"nothing matches {query!r}")


async def comments(story: str, *, limit: int | None = None) -> Records:
    """Every reply to a story or comment, each before its own replies; `depth` counts from 0.

    @example comments("8863", limit=5)
    @evidence recorded
    """
    root = await _thread(story)
    replies = [reply for reply in _replies(root) if "text" in reply]
    return seedb.take(
        replies, len(replies) + 1 if limit is None else limit, empty=f"item {root.id} has no comments"
    )


async def user(name: str) -> Record:
    """A user's profile, by name (letter case counts) or address.

    @example user("pg")
    """
    name = _user_name(name)
    found = await seedb.fetch(f"{FIREBASE}/user/{name}.json", shape=FirebaseUser | None)
    if not found:
        raise seedb.Error("NOT_FOUND", f"there is no user {name}", "check the name and its letter case")
    return seedb.record(
        url=f"{SITE}/user?id={found.id}",
        id=found.id,
        score=found.karma,
        published=seedb.iso_date(found.created),
        submissions=len(found.submitted),
        text=_text(found.about),
    )


async def read(tab: seedb.Tab, *, section: str | None = None) -> Record | None:
    """An item with its whole discussion; each top-level comment is a section.

    @example read("https://news.ycombinator.com/item?id=8863")
    @evidence recorded
    """
    address = urlsplit(tab.url)
    if address.path != "/item" or "id" not in parse_qs(address.query):
        return None
    root = await _thread(tab.url)
    return seedb.record(
        title=root.title or f"Comment by {root.author}",
        author=root.author,
        published=seedb.iso_date(root.created_at),
        content=_prose.paragraphs(
            root.url, seedb.html_markdown(root.text), _prose.discussion(_replies(root))
        ),
    )


def _text(html: str | None) -> str:
    """Plain text with each link as its whole address, since the site shortens long ones."""
    page = seedb.parse_html(html or "")
    for link in page.cssselect("a[href^=http]"):
        link.text = link.get("href")
    return seedb.html_text(page)


def _item_id(story: str) -> str:
    return seedb.find_id(story, r"\d+", r"ycombinator\.com/item\?(?:.*&)?id={}", what="a Hacker News item")


def _user_name(name: str) -> str:
    return seedb.find_id(name, r"[\w-]+", r"ycombinator\.com/\w+\?id={}", what="a Hacker News user")


async def _item(id: int | str) -> Record | None:
    found = await seedb.fetch(f"{FIREBASE}/item/{id}.json", shape=FirebaseItem | None)
    if not found or found.deleted or found.dead:
        return None
    return seedb.record(
        url=f"{SITE}/item?id={found.id}",
        id=str(found.id),
        type=found.type,
        title=found.title,
        link=found.url,
        author=found.by,
        published=seedb.iso_date(found.time),
        score=found.score,
        comments=found.descendants,
        parent=found.parent and str(found.parent),
        text=_text(found.text),
    )


def _hit(hit: SearchHit) -> Record:
    is_comment = hit.comment_text is not None
    return seedb.record(
        url=f"{SITE}/item?id={hit.objectID}",
        id=hit.objectID,
        title=hit.title or hit.story_title,
        link=hit.url,
        author=hit.author,
        published=seedb.iso_date(hit.created_at),
        score=hit.points,
        comments=hit.num_comments,
        story=f"{SITE}/item?id={hit.story_id}" if is_comment and hit.story_id else None,
        text=_text(hit.comment_text or hit.story_text),
    )


async def _thread(story: str) -> ThreadItem:
    return await seedb.fetch(f"{ALGOLIA}/items/{_item_id(story)}", shape=ThreadItem)


def _replies(parent: ThreadItem, depth: int = 0) -> Iterator[Record]:
    for node in parent.children:
        # A removed comment has no text. It holds the place of its replies, which may live on.
        if node.text or node.children:
            yield seedb.record(
                url=f"{SITE}/item?id={node.id}",
                id=str(node.id),
                author=node.author,
                published=seedb.iso_date(node.created_at),
                parent=str(parent.id),
                depth=depth,
                text=_text(node.text),
            )
        yield from _replies(node, depth + 1)
