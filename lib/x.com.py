"""X (Twitter), by opening its pages and reading the GraphQL replies that they ask for themselves.

A login is needed. Replies are matched by operation name, since query ids change with each deployment.
Each operation has an allowance: about 50 pages of search in 15 minutes. `score` is a post's likes.
"""

import re
import sys
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any, Literal
from urllib.parse import quote, urlsplit

import _pages
import _prose
import _refusals
import _x_posts
from _typedefs import Element, Json, Record, Records
from _web import searched_for
from _x_posts import SITE

import seedb
from seedb import dig, iso_date, record

PACE = 2

HOSTS = r"\b(?:x|twitter)\.com"
READ_POSTS = 40
NO_SUCH_POST = 144
REFUSALS = {
    32: ("NEED_LOGIN", "the session has ended", "sign in: seedb login x.com"),
    88: ("BLOCKED", "the rate limit is spent", "try again in 15 minutes"),
    326: ("BLOCKED", "the account is locked", "unlock it yourself: seedb login x.com"),
}


async def search(query: str, *, sort: Literal["top", "new"] = "top", limit: int = 20) -> Records:
    """Search posts. The query may hold `from:`, `to:`, `lang:`, `since:`, `until:` and `min_faves:`.

    @example search("sqlite", limit=3)
    @login required
    @evidence recorded
    """
    query = searched_for(query, r"(?:x|twitter)\.com/search\?(?:.*&)?q=([^&#]+)")
    tab = await _open("/search", q=query, src="typed_query", f="live" if sort == "new" else None)
    posts = _timeline(tab, "/SearchTimeline", "search_by_raw_query.search_timeline.timeline")
    return seedb.take(posts, limit, empty=f"nothing matches {query!r}")


async def thread(post: str, *, limit: int = 40) -> Records:
    """A post, after those that it answers and before its replies; `parent` ties them together.

    @example thread("20", limit=3)
    @login required
    @evidence recorded
    """
    id = seedb.find_id(post, r"\d+", HOSTS + r"/(?:\w+|i/web)/status(?:es)?/{}", what="a post on X")
    tab = await _open(f"/i/status/{id}")
    return seedb.take(_timeline(tab, "/TweetDetail", "threaded_conversation_with_injections_v2", id), limit)


async def user(name: str) -> Record:
    """A profile, by handle or address.

    @example user("XDevelopers")
    @login required
    @evidence recorded
    """
    return (await _profile(name))[1]


async def tweets(name: str, *, limit: int = 20) -> Records:
    """A user's posts and reposts, the pinned one first.

    @example tweets("XDevelopers", limit=2)
    @login required
    @evidence recorded
    """
    tab, profile = await _profile(name)
    if profile.get("protected") and not profile.get("followed"):
        raise seedb.Error("NEED_LOGIN", f"@{profile['author']} is protected", "only followers see its posts")
    posts = _timeline(tab, "/UserTweets|/UserOriginalsTimeline", "user.result.timeline.timeline")
    return seedb.take(posts, limit, empty=f"@{profile['author']} has no posts")


async def trending(*, limit: int = 30) -> Records:
    """What is trending for the signed-in user, without promoted topics.

    @example trending(limit=2)
    @login required
    """
    tab = await _open("/explore/tabs/trending")
    cells = (await _page(tab, "[data-testid=trend]")).cssselect("[data-testid=trend]")
    if not cells:
        raise seedb.changed("the page has no `[data-testid=trend]`")
    return seedb.take(filter(None, map(_trend, cells)), limit, empty="nothing is trending")


async def read(tab: seedb.Tab, *, section: str | None = None) -> Record | None:
    """A post with what it answers and its first replies, of which the page shows only a few at a time.

    @example read("https://x.com/jack/status/20")
    @login required
    @evidence recorded
    """
    place = re.match(r"/(?:\w+|i/web)/status/(\d+)/?$", urlsplit(tab.url).path)
    if not place:
        return None
    posts = [post async for post in await thread(place[1], limit=READ_POSTS)]
    main = next((post for post in posts if post["id"] == place[1]), posts[0])
    parts = [_prose.discussion([{**post, "text": _whole_text(post)}]) for post in posts]
    rest = len(posts) == READ_POSTS and f"These are the first {READ_POSTS} posts; `thread` gives more."
    return _prose.page({**main, "title": f"Post by @{main['author']}"}, *parts, rest)


def _whole_text(post: Record) -> str:
    quoted = post.get("quoted")
    quote = quoted and f"> @{quoted['author']}: " + quoted.get("text", "").replace("\n", "\n> ")
    return _prose.paragraphs(post.get("text"), quote, *post.get("media", ()))


async def _open(path: str, **params: Any) -> seedb.Tab:
    tab = await seedb.tab(SITE)
    if not await tab.cookie("ct0"):
        raise _refusals.need_login("x.com")
    await tab.goto(SITE + path, params=params)
    return tab


async def _page(tab: seedb.Tab, wait: str | None) -> Element:
    page = await _pages.checked(tab, wait=wait)
    if page.cssselect("[data-testid=loginButton]"):
        raise _refusals.need_login("x.com")
    return page


async def _replies(tab: seedb.Tab, operation: str, *, more: bool) -> AsyncGenerator[Json, None]:
    """The `data` of each reply to an operation. Errors come with status 200 too."""
    answered = False
    async for response in tab.collect(operation, more=more):
        answered = True
        if response.status == 429:
            until = iso_date(response.headers.get("x-rate-limit-reset")) or "later"
            raise seedb.Error("BLOCKED", f"the rate limit is spent until {until}", "try again then")
        body: Json = response.json() if "json" in response.headers.get("content-type", "") else None
        errors = dig(body, "errors", [])
        for error in errors:
            if error.get("code") in REFUSALS:
                raise seedb.Error(*REFUSALS[error["code"]])
        response.check()
        if errors and not body.get("data") and errors[0].get("code") != NO_SUCH_POST:
            raise seedb.Error("NETWORK", f"X answered: {errors[0].get('message')}", "try again later")
        yield body.get("data") if errors else dig(body, "data")
    if not answered:
        await _page(tab, None)
        raise seedb.changed(f"the page made no request to {operation}")


async def _timeline(tab: seedb.Tab, operation: str, path: str, needed: str | None = None) -> Records:
    seen: set[str] = set()
    stale = 0
    async with aclosing(_replies(tab, operation, more=True)) as replies:
        async for data in replies:
            steps = dig(data, f"{path}.instructions") if data or not needed else []
            posts = [post for post in _x_posts.in_timeline(steps) if post["id"] not in seen]
            seen.update(post["id"] for post in posts)
            if needed and needed not in seen:
                raise _refusals.not_found(f"post {needed} is deleted or protected")
            for post in posts:
                yield post
            stale = 0 if posts else stale + 1
            if stale == 2 or not seen or "Bottom" not in seedb.find_all(steps, "cursorType"):
                return
    if not stale:
        # X gives a cursor even after the last post, so it promises nothing.
        print("the page stopped loading more, so the list may be incomplete", file=sys.stderr)


async def _profile(name: str) -> tuple[seedb.Tab, Record]:
    handle = seedb.find_id(name.strip().removeprefix("@"), r"\w{1,15}", HOSTS + "/{}", what="a handle on X")
    if handle.lower() in ("i", "home", "search", "explore", "hashtag", "intent"):
        raise seedb.Error("BAD_VALUE", f"{name[:200]!r} is not a profile", "give a handle, such as @jack")
    tab = await _open(f"/{handle}")
    async with aclosing(_replies(tab, "/UserByScreenName", more=False)) as replies:
        found = dig(await anext(replies), "user.result", None)
    if not found or found.get("__typename") == "UserUnavailable":
        raise seedb.Error("NOT_FOUND", f"@{handle} does not exist, or is suspended", "check the handle")

    def either(path: str, older: str) -> Json:
        return dig(found, path, dig(found, f"legacy.{older}", None))

    return tab, record(
        url=f"{SITE}/{_x_posts.handle(found)}",
        id=dig(found, "rest_id"),
        title=either("core.name", "name"),
        link=either("profile_bio.entities.url.urls.0.expanded_url", "entities.url.urls.0.expanded_url"),
        author=_x_posts.handle(found),
        published=iso_date(either("core.created_at", "created_at")),
        followers=either("relationship_counts.followers", "followers_count"),
        following=either("relationship_counts.following", "friends_count"),
        posts=either("tweet_counts.tweets", "statuses_count"),
        location=either("location.location", "location"),
        verified=found.get("is_blue_verified") or None,
        protected=either("privacy.protected", "protected") or None,
        followed=either("relationship_perspectives.following", "following") or None,
        text=either("profile_bio.description", "description"),
    )


def _trend(cell: Element) -> Record | None:
    # The rank, a dot and the category may each be a block of their own.
    lines = re.sub(r"\s*·\s*", " · ", seedb.html_text(cell)).splitlines()
    if any(line.startswith("Promoted") for line in lines):
        return None
    rank, category = re.findall(r"(?:(\d+) · )?(.*)", dig(lines, "0"))[0]
    topic = dig(lines, "1")
    return record(
        url=f"{SITE}/search?q={quote(topic)}", title=topic, rank=rank and int(rank), category=category
    )
