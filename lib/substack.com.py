"""Substack's posts and publications, through the unofficial API of its own pages.

No login is used, so a paid post is only its free preview; such posts are marked `paid`. A publication is
its subdomain, its own domain, or any address on it. `score` is likes.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, Literal
from urllib.parse import urlsplit

import _prose
from _typedefs import Json, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 1

SITE = "https://substack.com"


async def search(query: str, *, limit: int = 20) -> Records:
    """Search posts in all publications.

    @example search("sqlite", limit=2)
    """
    return _found("post", _post, limit, query=query, includePlatformResults="true")


async def publications(query: str, *, limit: int = 10) -> Records:
    """Search writers and their publications; `url` is the publication, where there is one.

    @example publications("databases", limit=1)
    """
    return _found("profile", _profile, limit, query=query)


async def categories() -> list[Record]:
    """The categories that `feed` takes.

    @example categories()
    """
    rows = await seedb.fetch(f"{SITE}/api/v1/categories", shape=list[dict[str, Json]])
    return [record(id=dig(row, "slug"), title=row.get("name")) for row in rows]


async def feed(category: str, *, sort: Literal["top", "new"] = "top", limit: int = 20) -> Records:
    """The posts in a category such as technology. Short notes are left out.

    @example feed("technology", limit=1)
    """
    params = {"tab": category.lower(), "type": "category", "sort": "recent" if sort == "new" else sort}

    async def page(cursor: str | None) -> RecordPage:
        reply = await _get(SITE, "search/explore/web", **params, cursor=cursor)
        rows = [_post(dig(item, "post")) for item in dig(reply, "items") if dig(item, "type") == "post"]
        return seedb.ListPage(rows, reply.get("nextCursor"), more=bool(reply.get("nextCursor")))

    return seedb.paged(page, limit, empty=f"{category} has no posts; see `categories`")


async def posts(publication: str, *, sort: Literal["new", "top"] = "new", limit: int = 20) -> Records:
    """A publication's posts.

    @example posts("on", limit=1)
    """
    base = _base(publication)

    async def page(offset: int) -> RecordPage:
        rows = seedb.validate(
            await _get(base, "archive", sort=sort, offset=offset, limit=min(limit, 50)), list
        )
        return seedb.ListPage(map(_post, rows), offset + len(rows) if rows else None)

    return seedb.paged(page, limit, start=0, empty=f"{publication} has no posts")


async def article(post: str) -> Record:
    """A post as Markdown, by id or address. `truncated` marks the preview of a paid one.

    @example article("https://on.substack.com/p/notes")
    @evidence recorded
    """
    row = await _whole(post)
    found = _post(row)
    body = seedb.parse_html(dig(row, "body_html", "") if "paid" in found else dig(row, "body_html"))
    for enlargement in body.cssselect("a.image-link"):
        enlargement.drop_tag()
    return found | record(
        truncated=found.get("paid"),
        text=seedb.html_markdown(body),
        subtitle=row.get("subtitle"),
        tags=[dig(tag, "name") for tag in dig(row, "postTags", [])],
    )


async def comments(post: str, *, limit: int = 100) -> Records:
    """A post's comments, best first, each before its replies; `depth` counts from 0.

    @example comments("https://on.substack.com/p/notes")
    """
    found = _post(await _whole(post))
    reply = await _get(
        _base(found["url"]), f"post/{found['id']}/comments", all_comments="true", sort="best_first"
    )
    rows = dig(reply, "comments")
    if not rows and "paid" in found and found.get("comments"):
        hint = f"read them in your browser: seedb read {found['url']}/comments"
        raise seedb.Error("NEED_LOGIN", "only subscribers see these comments", hint)
    return seedb.take(_replies(rows, found["url"]), limit, empty="the post has no comments")


async def _get(base: str, path: str, **params: Any) -> Json:
    return (await seedb.request(f"{base}/api/v1/{path}", params=params)).check().json()


def _found(kind: str, shape: Callable[[Json], Record], limit: int, **params: Any) -> Records:
    async def page(number: int) -> RecordPage:
        reply = await _get(SITE, f"{kind}/search", **params, page=number)
        rows, more = dig(reply, "results"), reply.get("more")
        return seedb.ListPage(map(shape, rows), number + 1 if rows or more else None, more=more)

    return seedb.paged(page, limit, start=0, empty=f"nothing matches {params['query']!r}")


def _base(publication: str) -> str:
    publication = publication.strip()
    shared = re.search(r"open\.substack\.com/pub/([\w-]+)", publication)
    host = (
        shared[1]
        if shared
        else urlsplit(publication if "://" in publication else f"//{publication}").hostname or ""
    )
    if publication.startswith("@") or not re.fullmatch(r"[\w.-]+", host) or host == "substack.com":
        raise seedb.Error("BAD_VALUE", f"{publication!r} is not a publication", "find it with `publications`")
    return f"https://{host}" if "." in host else f"https://{host}.substack.com"


async def _whole(post: str) -> Json:
    if slug := re.search(r"/p/([\w%-]+)", post):
        return await _get(_base(post), f"posts/{slug[1]}")
    id = seedb.find_id(post, r"\d+", r"substack\.com/.*\b(?:p-|post/){}", what="a Substack post")
    return dig(await _get(SITE, f"posts/by-id/{id}"), "post")


def _post(row: Json) -> Record:
    return record(
        url=dig(row, "canonical_url"),
        id=str(dig(row, "id")),
        title=row.get("title"),
        author=_prose.names(filter(None, (one.get("name") for one in dig(row, "publishedBylines", [])))),
        published=iso_date(row.get("post_date")),
        score=row.get("reaction_count"),
        comments=row.get("comment_count"),
        words=row.get("wordcount"),
        paid=row.get("audience") in ("only_paid", "founding") or None,
        text=_prose.excerpt(row.get("subtitle") or row.get("description") or row.get("truncated_body_text")),
    )


def _profile(row: Json) -> Record:
    own = row.get("primaryPublication") or dig(row, "publicationUsers.0.publication", {})
    return record(
        url=_base(own.get("custom_domain") or dig(own, "subdomain"))
        if own
        else f"{SITE}/@{dig(row, 'handle')}",
        title=own.get("name"),
        author=row.get("name"),
        handle=row.get("handle"),
        text=own.get("hero_text") or row.get("bio"),
    )


def _replies(rows: Json, url: str, parent: str | None = None, depth: int = 0) -> Iterator[Record]:
    for row in rows:
        id = str(dig(row, "id"))
        if row.get("body"):  # A removed comment has no text, but its replies may live on.
            yield record(
                url=f"{url}/comment/{id}",
                id=id,
                author=row.get("name"),
                published=iso_date(row.get("date")),
                score=row.get("reaction_count"),
                parent=parent,
                depth=depth,
                text=row["body"],
            )
        yield from _replies(dig(row, "children", []), url, id, depth + 1)
