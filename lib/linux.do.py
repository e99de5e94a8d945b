"""LINUX DO, a Discourse forum, through Discourse's JSON from your tab.

Cloudflare refuses plain HTTP, and most categories are only for members.
"""

from typing import Any, Literal

from _fields import pick, rows
from _refusals import need_login
from _typedefs import Json, Record, RecordPage, Records

import seedb

PACE = 0.5

SITE = "https://linux.do"
HEADERS = {"X-Requested-With": "XMLHttpRequest", "Discourse-Present": "true", "Accept": "application/json"}
LIKE = 2
SEARCH_PAGES = 10


async def feed(
    kind: Literal["latest", "hot", "top"] = "latest",
    *,
    period: Literal["daily", "weekly", "monthly", "quarterly", "yearly", "all"] = "weekly",
    limit: int = 30,
) -> Records:
    """A list of topics; `--period` is for `top`.

    @example feed("latest", limit=2)
    @login optional guests see only the public categories
    """
    return _topics(f"/{kind}.json", limit, period=period if kind == "top" else None)


async def search(query: str, *, limit: int = 20) -> Records:
    """Search topics, up to the first 500.

    A query may hold order:latest, in:title, @user, #category, tags:x and after:2026-01-01.

    @example search("docker", limit=2)
    @login required
    """

    async def page(number: int) -> RecordPage:
        data = await _api("/search.json", q=query, page=number)
        blurbs = {post.get("topic_id"): post for post in reversed(rows(data, "posts"))}
        found = [
            _topic(row, text=seedb.html_text(blurbs.get(row.get("id"), {}).get("blurb")))
            for row in (rows(data, "topics") if blurbs else ())
        ]
        if not found and number == 1:
            # A guest's search comes back empty too.
            await me()
        grouped = data.get("grouped_search_result")
        more = bool(grouped.get("more_full_page_results") if grouped else found)
        return seedb.ListPage(found, number + 1 if number < SEARCH_PAGES else None, more=more)

    return seedb.paged(page, limit, start=1, empty=f"nothing matches {query!r}")


async def topic(topic: str, *, limit: int = 20) -> Records:
    """A topic's posts in order, as Markdown; the first has the title.

    @example topic("1000", limit=3)
    @login optional most topics are only for members
    """
    id = seedb.find_id(topic, r"\d+", r"linux\.do/t/(?:(?!\d+(?:/|$))[^/]+/)?{}", what="a LINUX DO topic")
    try:
        data = await _api(f"/t/{id}.json", include_raw="true")
    except seedb.Error as error:
        # To a guest, a members' topic is missing too.
        if error.code == "NOT_FOUND":
            await me()
        raise

    def post(row: Json) -> Record:
        number = seedb.dig(row, "post_number")
        likes = [
            action.get("count", 0) for action in row.get("actions_summary") or () if action.get("id") == LIKE
        ]
        return seedb.record(
            url=f"{SITE}/t/topic/{id}/{number}",
            id=str(seedb.dig(row, "id")),
            floor=number,
            title=data.get("title") if number == 1 else None,
            **pick(row, author="username", reply_to="reply_to_post_number"),
            published=seedb.iso_date(row.get("created_at")),
            score=row.get("like_count", sum(likes)),
            text=row.get("raw") or seedb.html_markdown(seedb.dig(row, "cooked"), SITE),
        )

    first = [post(row) for row in rows(data, "post_stream.posts")]
    shown = {record["id"] for record in first}
    rest = [post_id for post_id in seedb.dig(data, "post_stream.stream") if str(post_id) not in shown]

    async def page(start: int | None) -> RecordPage:
        if start is None:
            return seedb.ListPage(first, 0, total=len(first) + len(rest), more=bool(rest))
        asked = {"post_ids[]": rest[start : start + 20]}
        more = await _api(f"/t/{id}/posts.json", include_raw="true", **asked)
        found = sorted(map(post, rows(more, "post_stream.posts")), key=lambda record: record["floor"])
        return seedb.ListPage(found, start + 20, more=start + 20 < len(rest))

    return seedb.paged(page, limit)


async def user_topics(user: str, *, limit: int = 30) -> Records:
    """The topics that a user started, by name or address.

    @example user_topics("neo", limit=2)
    @login required
    """
    return _topics(f"/topics/created-by/{_user_name(user)}.json", limit)


async def user_posts(user: str, *, limit: int = 30) -> Records:
    """A user's replies, newest first, as excerpts.

    @example user_posts("neo", limit=2)
    @login required
    """
    name = _user_name(user)

    async def page(offset: int) -> RecordPage:
        data = await _api("/user_actions.json", username=name, filter=5, offset=offset, limit=30)
        found = [
            seedb.record(
                url=f"{SITE}/t/topic/{seedb.dig(row, 'topic_id')}/{seedb.dig(row, 'post_number')}",
                **pick(row, title="title", author="username"),
                published=seedb.iso_date(row.get("created_at")),
                text=seedb.html_text(row.get("excerpt")),
            )
            for row in rows(data, "user_actions")
        ]
        return seedb.ListPage(found, offset + len(found) if found else None)

    return seedb.paged(page, limit, start=0, empty=f"{name} shows no replies")


async def me() -> Record:
    """The account that is signed in.

    @example me()
    @login required
    """
    try:
        found = (await _api("/session/current.json")).get("current_user")
    except seedb.Error as error:
        # Discourse answers a guest with 404.
        raise need_login(SITE) if error.code == "NOT_FOUND" else error from None
    if not found:
        raise need_login(SITE)
    name = seedb.dig(found, "username")
    return seedb.record(
        url=f"{SITE}/u/{name}", id=name, **pick(found, title="name", trust_level="trust_level")
    )


def _user_name(user: str) -> str:
    return seedb.find_id(user.removeprefix("@"), r"\w[\w.-]*", r"linux\.do/u/{}", what="a LINUX DO user")


async def _api(path: str, **params: Any) -> Record:
    tab = await seedb.tab(SITE)
    response = await tab.request(SITE + path, params=params, headers=HEADERS)
    if response.status == 403 and not response.text.lstrip().startswith("<"):
        raise need_login(SITE, "this is only for members, or for those of a higher trust level")
    return response.check().json(dict)


def _topics(path: str, limit: int, **params: Any) -> Records:
    async def page(number: int) -> RecordPage:
        data = await _api(path, **params, page=number)
        names = {user.get("id"): user.get("username") for user in data.get("users") or ()}
        found = [
            _topic(row, author=names.get(seedb.dig(row, "posters.0.user_id", None)))
            for row in rows(data, "topic_list.topics")
        ]
        return seedb.ListPage(found, number + 1, more=bool(data["topic_list"].get("more_topics_url")))

    return seedb.paged(page, limit, start=0, empty="no topics are shown")


def _topic(row: Json, **fields: Any) -> Record:
    return seedb.record(
        url=f"{SITE}/t/topic/{seedb.dig(row, 'id')}",
        id=str(row["id"]),
        title=seedb.dig(row, "title"),
        published=seedb.iso_date(row.get("created_at")),
        active=seedb.iso_date(row.get("last_posted_at")),
        **pick(row, score="like_count", views="views"),
        comments=seedb.dig(row, "posts_count") - 1,
        tags=[tag.get("name") if isinstance(tag, dict) else tag for tag in row.get("tags") or ()],
        **fields,
    )
