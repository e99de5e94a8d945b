"""Lobsters, through the `.json` form of its pages; search has only HTML.

No login. An address may make 30 requests a minute, 100 in ten minutes and 400 an hour.
"""

import re
from typing import Literal

import _prose
from _typedefs import Element, Json, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 2

SITE = "https://lobste.rs"


async def stories(kind: Literal["hottest", "newest", "active"] = "hottest", *, limit: int = 25) -> Records:
    """The stories on a front page, in its order.

    @example stories("hottest", limit=2)
    @evidence recorded
    """
    return _listing(f"/{kind}", limit)


async def tag(tags: str, *, limit: int = 25) -> Records:
    """The stories with a tag, or with any of several: `rust,go`.

    @example tag("databases", limit=1)
    """
    return _listing(
        f"/t/{seedb.find_id(tags.lower(), r'[a-z0-9+_,-]+', 'lobste.rs/t/{}', what='a tag')}", limit
    )


async def domain(host: str, *, limit: int = 25) -> Records:
    """The stories that link to a site, given by its host or any address on it.

    @example domain("sqlite.org", limit=1)
    """
    places = (r"lobste\.rs/domains/{}", "^https?://{}")
    host = seedb.find_id(host.lower(), r"[\w-]+(?:\.[\w-]+)+", *places, what="a host")
    return _listing(f"/domains/{host.removeprefix('www.')}", limit)


async def comments(story: str, *, limit: int | None = None) -> Records:
    """Every comment on a story, each before its replies; `depth` counts from 0.

    @example comments("tdfoqh")
    @evidence recorded
    """
    id = seedb.find_id(story, r"[a-z0-9]{6}", r"lobste\.rs/s/{}", what="a Lobsters story")
    rows = dig(await seedb.fetch(f"{SITE}/s/{id}.json", shape=dict), "comments")
    limit = len(rows) + 1 if limit is None else limit
    return seedb.take(map(_comment, rows), limit, empty=f"story {id} has no comments")


async def search(
    query: str, *, sort: Literal["relevance", "new", "top"] = "relevance", limit: int = 20
) -> Records:
    """Search stories.

    @example search("sqlite", limit=1)
    @evidence recorded
    """
    params = {"q": query, "what": "stories", "order": {"new": "newest", "top": "score"}.get(sort, sort)}

    async def page(number: int) -> RecordPage:
        html = await seedb.fetch(f"{SITE}/search", params={**params, "page": number}, shape=str)
        found = seedb.parse_html(html, SITE)
        if reason := seedb.html_text(found, ".searchresults .flash-error"):
            hint = "very short or common words are dropped: quote them, or use a tag such as tag:go"
            raise seedb.Error("BAD_VALUE", f"Lobsters says: {reason}", hint)
        rows = [_hit(row) for row in found.cssselect("li.story")]
        total = seedb.parse_count(seedb.html_text(found, ".searchresults .heading"))
        if not rows and number == 1 and (total or not found.cssselect("form[action$='/search']")):
            raise seedb.changed("the page has no `li.story`")
        return seedb.ListPage(rows, number + 1 if rows else None, total=total)

    return seedb.paged(page, limit, start=1, empty=f"nothing matches {query!r}")


async def user(name: str) -> Record:
    """A user's profile, by name or address; `score` is the karma, which an admin does not show.

    @example user("pushcx")
    """
    row = await seedb.fetch(f"{SITE}/~{_user_name(name)}.json", shape=dict)
    return record(
        url=f"{SITE}/~{dig(row, 'username')}",
        id=row["username"],
        link=row.get("homepage"),
        published=iso_date(row.get("created_at")),
        score=row.get("karma"),
        text=seedb.html_text(row.get("about")),
    )


async def user_stories(name: str, *, limit: int = 25) -> Records:
    """The stories that a user has submitted, newest first.

    @example user_stories("pushcx", limit=1)
    """
    return _listing(f"/~{_user_name(name)}/stories", limit)


def _user_name(name: str) -> str:
    return seedb.find_id(name.removeprefix("~"), r"[\w-]+", r"lobste\.rs/(?:~|u/){}", what="a Lobsters user")


def _listing(path: str, limit: int) -> Records:
    async def page(number: int) -> RecordPage:
        place = path if number == 1 else f"{'' if path == '/hottest' else path}/page/{number}"
        found = await seedb.fetch(f"{SITE}{place}.json", shape=list[dict[str, Json]])
        return seedb.ListPage(map(_story, found), number + 1 if found else None)

    return seedb.paged(page, limit, start=1, empty="there are no such stories")


def _name(person: Json) -> Json:
    return person.get("username") if isinstance(person, dict) else person


def _story(row: Json) -> Record:
    return record(
        url=f"{SITE}/s/{dig(row, 'short_id')}",
        id=row["short_id"],
        title=dig(row, "title"),
        link=row.get("url"),
        author=_name(row.get("submitter_user")),
        published=iso_date(row.get("created_at")),
        score=row.get("score"),
        comments=row.get("comment_count"),
        tags=row.get("tags"),
        text=_prose.excerpt(row.get("description_plain")),
    )


def _comment(row: Json) -> Record:
    return record(
        url=f"{SITE}/c/{dig(row, 'short_id')}",
        id=row["short_id"],
        author=_name(row.get("commenting_user")),
        published=iso_date(row.get("created_at")),
        score=row.get("score"),
        parent=row.get("parent_comment"),
        depth=dig(row, "depth"),
        removed=row.get("is_deleted") or row.get("is_moderated") or None,
        text=dig(row, "comment_plain").replace("\r\n", "\n").strip(),
    )


def _hit(row: Element) -> Record:
    id, title = row.get("id", "").removeprefix("story_"), dig(row.cssselect("a.u-url"), "0")
    people = (seedb.html_text(link) for link in row.cssselect(".byline a[href*='/~']"))
    count = re.search(r"(\d+|no) comments?", seedb.html_text(row, ".byline"))
    return record(
        url=f"{SITE}/s/{id}",
        id=id,
        title=seedb.html_text(title),
        link=None if title.get("href", "").startswith(f"{SITE}/s/") else title.get("href"),
        author=next(filter(None, people), None),
        published=iso_date(dig(row.xpath(".//@data-at-unix"), "0", None)),
        score=seedb.parse_count(seedb.html_text(row, ".upvoter")),
        comments=count and (seedb.parse_count(count[1]) or 0),
        tags=[seedb.html_text(tag) for tag in row.cssselect("a.tag")],
    )
