"""Reddit, through the `.json` form of its pages, asked from a tab: plain HTTP is mostly refused.

Since May 2026 Reddit refuses that form to most guests, which is BLOCKED here. A listing stops near 1,000
rows, and gives the opening of each text; `post` gives all of one. Removed content reads `[removed]` or
`[deleted]`, as on the site.
"""

import re
from typing import Literal
from urllib.parse import urlsplit

import _prose
import _reddit as reddit
import _refusals
from _typedefs import Record, Records

import seedb
from seedb import dig, iso_date, record

PACE = 0.5


async def search(
    query: str,
    *,
    subreddit: str | None = None,
    sort: Literal["relevance", "hot", "top", "new", "comments"] = "relevance",
    period: Literal["hour", "day", "week", "month", "year", "all"] = "all",
    limit: int = 25,
) -> Records:
    """Search posts, everywhere or in one subreddit.

    @example search("sqlite", limit=2)
    @login required
    @evidence recorded
    """
    path = f"/r/{_subreddit_name(subreddit)}/search" if subreddit else "/search"
    params = {"q": query, "sort": sort, "t": period, "type": "link", "restrict_sr": 1 if subreddit else None}
    return reddit.listing(path, params, limit, f"nothing matches {query!r}")


async def posts(
    subreddit: str = "",
    *,
    sort: Literal["hot", "new", "top", "rising"] = "hot",
    period: Literal["hour", "day", "week", "month", "year", "all"] = "day",
    limit: int = 25,
) -> Records:
    """A subreddit's posts (also `popular`, `all`, `a+b`), or the home feed. `--period` is for `top`.

    @example posts("python", limit=2)
    @login required
    @evidence recorded
    """
    home = "/best" if sort == "hot" else f"/{sort}"
    path = f"/r/{_subreddit_name(subreddit)}/{sort}" if subreddit else home
    return reddit.listing(path, {"t": period if sort == "top" else None}, limit, "there are no posts")


async def post(post: str) -> Record:
    """One post with its whole text, by id or address.

    @example post("3hahrw")
    @login required
    @evidence recorded
    """
    return (await reddit.thread(post, "confidence", 1)).post


async def comments(
    post: str, *, sort: Literal["best", "top", "new", "controversial", "old"] = "best", limit: int = 100
) -> Records:
    """A post's comments, each before its replies, with folded ones opened; `depth` counts from 0.

    A comment's address gives that comment and its replies.

    @example comments("3hahrw", limit=5)
    @login required
    @evidence recorded
    """
    thread = await reddit.thread(post, "confidence" if sort == "best" else sort)
    return seedb.take(thread.walk(thread.root, unfold=True), limit, empty="the post has no comments")


async def user(name: str) -> Record:
    """A user's profile, by name or address; `score` is the karma.

    @example user("spez")
    @login required
    @evidence recorded
    """
    return reddit.user(dig(await reddit.get(f"/user/{_user_name(name)}/about"), "data"))


async def user_posts(name: str, *, sort: Literal["new", "hot", "top"] = "new", limit: int = 25) -> Records:
    """A user's posts.

    @example user_posts("spez", limit=1)
    @login required
    @evidence recorded
    """
    path = f"/user/{_user_name(name)}/submitted"
    return reddit.listing(path, {"sort": sort, "t": "all"}, limit, f"{name} shows no posts")


async def user_comments(name: str, *, sort: Literal["new", "hot", "top"] = "new", limit: int = 25) -> Records:
    """A user's comments; `title` is that of the post.

    @example user_comments("spez", limit=1)
    @login required
    """
    path = f"/user/{_user_name(name)}/comments"
    return reddit.listing(path, {"sort": sort, "t": "all"}, limit, f"{name} shows no comments")


async def subreddit(name: str) -> Record:
    """What a subreddit is, by name or address.

    @example subreddit("python")
    @login required
    @evidence recorded
    """
    row = dig(await reddit.get(f"/r/{_subreddit_name(name)}/about"), "data")
    return record(
        url=f"{reddit.SITE}/r/{dig(row, 'display_name')}/",
        id=row["display_name"],
        title=row.get("title"),
        published=iso_date(row.get("created_utc")),
        subscribers=row.get("subscribers"),
        nsfw=row.get("over18") or None,
        text=row.get("public_description"),
    )


async def me() -> Record:
    """The account that is signed in.

    @example me()
    @login required
    """
    reply = await reddit.get("/api/me")
    if not dig(reply, "data.name", None):
        raise _refusals.need_login("reddit.com")
    return reddit.user(reply["data"])


async def read(tab: seedb.Tab, *, section: str | None = None) -> Record | None:
    """A post with its discussion; each top-level comment is a section.

    @example read("https://www.reddit.com/r/funny/comments/3hahrw/")
    @login required
    @evidence recorded
    """
    if not re.search(r"/comments/\w|^/r/\w+/s/", urlsplit(tab.url).path):
        return None
    thread = await reddit.thread(tab.url, "confidence")
    replies = [reply async for reply in thread.walk(thread.root, unfold=False)]
    found = thread.post
    facts = f"r/{found['subreddit']} · {found['score']} points · {found['comments']} comments"
    if thread.folded:
        facts += f", {len(replies)} of them here; `comments` opens the folded ones"
    return _prose.page(found, facts, found.get("link"), found.get("text"), _prose.discussion(replies))


def _subreddit_name(name: str) -> str:
    return seedb.find_id(name, r"[\w+]+", r"(?:^/?|reddit\.com/)r/{}", what="a subreddit")


def _user_name(name: str) -> str:
    return seedb.find_id(name, r"[\w-]+", r"(?:^/?|reddit\.com/)u(?:ser)?/{}", what="a Reddit user")
