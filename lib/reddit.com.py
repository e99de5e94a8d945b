"""Reddit, through the `.json` form of its pages, asked from a tab: plain HTTP is mostly refused.

A login is optional and lowers throttling. A listing stops near 1,000 rows, and gives the opening of each
text; `post` gives all of one. Removed content reads `[deleted]` or `[removed]`, as on the site.
"""

import re
from collections import defaultdict, deque
from typing import Literal
from urllib.parse import urlsplit

import _prose
import _refusals

import seedb
from seedb import dig, iso_date, record

PACE = 0.5

SITE = "https://www.reddit.com"
HIDDEN_PER_REQUEST, MOST_COMMENTS = 100, 500


async def search(
    query: str,
    *,
    subreddit: str | None = None,
    sort: Literal["relevance", "hot", "top", "new", "comments"] = "relevance",
    period: Literal["hour", "day", "week", "month", "year", "all"] = "all",
    limit: int = 25,
):
    """Search posts, everywhere or in one subreddit.

    @example search("sqlite", limit=2)
    @login optional less throttling
    """
    path = f"/r/{_subreddit_name(subreddit)}/search" if subreddit else "/search"
    params = {"q": query, "sort": sort, "t": period, "type": "link", "restrict_sr": 1 if subreddit else None}
    return _listing(path, params, limit, f"nothing matches {query!r}")


async def posts(
    subreddit: str = "",
    *,
    sort: Literal["hot", "new", "top", "rising"] = "hot",
    period: Literal["hour", "day", "week", "month", "year", "all"] = "day",
    limit: int = 25,
):
    """A subreddit's posts (also `popular`, `all`, `a+b`), or the home feed. `--period` is for `top`.

    @example posts("python", limit=2)
    @login optional your own home feed
    @evidence recorded
    """
    home = "/best" if sort == "hot" else f"/{sort}"
    path = f"/r/{_subreddit_name(subreddit)}/{sort}" if subreddit else home
    return _listing(path, {"t": period if sort == "top" else None}, limit, "there are no posts")


async def post(post: str):
    """One post with its whole text, by id or address.

    @example post("3hahrw")
    @login optional less throttling
    @evidence recorded
    """
    return (await _thread(post, "confidence", 1)).post


async def comments(
    post: str, *, sort: Literal["best", "top", "new", "controversial", "old"] = "best", limit: int = 100
):
    """A post's comments, each before its replies, with folded ones opened; `depth` counts from 0.

    A comment's address gives that comment and its replies.

    @example comments("3hahrw", limit=5)
    @login optional less throttling
    @evidence recorded
    """
    thread = await _thread(post, "confidence" if sort == "best" else sort, MOST_COMMENTS)
    return seedb.take(thread.walk(thread.root, unfold=True), limit, empty="the post has no comments")


async def user(name: str):
    """A user's profile, by name or address; `score` is the karma.

    @example user("spez")
    @login optional less throttling
    @evidence recorded
    """
    return _user(dig(await _get(f"/user/{_user_name(name)}/about"), "data"))


async def user_posts(name: str, *, sort: Literal["new", "hot", "top"] = "new", limit: int = 25):
    """A user's posts.

    @example user_posts("spez", limit=1)
    @login optional less throttling
    """
    path = f"/user/{_user_name(name)}/submitted"
    return _listing(path, {"sort": sort, "t": "all"}, limit, f"{name} shows no posts")


async def user_comments(name: str, *, sort: Literal["new", "hot", "top"] = "new", limit: int = 25):
    """A user's comments; `title` is that of the post.

    @example user_comments("spez", limit=1)
    @login optional less throttling
    """
    path = f"/user/{_user_name(name)}/comments"
    return _listing(path, {"sort": sort, "t": "all"}, limit, f"{name} shows no comments")


async def subreddit(name: str):
    """What a subreddit is, by name or address.

    @example subreddit("python")
    @login optional private subreddits
    """
    row = dig(await _get(f"/r/{_subreddit_name(name)}/about"), "data")
    return record(
        url=f"{SITE}/r/{dig(row, 'display_name')}/",
        id=row["display_name"],
        title=row.get("title"),
        published=iso_date(row.get("created_utc")),
        subscribers=row.get("subscribers"),
        nsfw=row.get("over18") or None,
        text=row.get("public_description"),
    )


async def me():
    """The account that is signed in.

    @example me()
    @login required
    """
    reply = await _get("/api/me")
    if not dig(reply, "data.name", None):
        raise _refusals.need_login("reddit.com")
    return _user(reply["data"])


async def read(tab, *, section=None):
    """A post with its discussion; each top-level comment is a section.

    @example read("https://www.reddit.com/r/funny/comments/3hahrw/")
    @login optional less throttling
    @evidence recorded
    """
    if not re.search(r"/comments/\w|^/r/\w+/s/", urlsplit(tab.url).path):
        return None
    thread = await _thread(tab.url, "confidence", MOST_COMMENTS)
    replies = [reply async for reply in thread.walk(thread.root, unfold=False)]
    found = thread.post
    facts = f"r/{found['subreddit']} · {found['score']} points · {found['comments']} comments"
    if thread.folded:
        facts += f", {len(replies)} of them here; `comments` opens the folded ones"
    return _prose.page(found, facts, found.get("link"), found.get("text"), _prose.discussion(replies))


class _Thread:
    """A post's comments by parent. Reddit sends them nested at first, and flat when it unfolds more."""

    def __init__(self, reply, sort):
        self.post = _post(dig(reply, "0.data.children.0.data"))
        self.sort = sort
        self.folded = False
        self._children = defaultdict(deque)
        self._seen = set()
        rows = dig(reply, "1.data.children")
        self.root = dig(rows, "0.data.parent_id") if rows else None
        self._add(rows)

    async def walk(self, parent, *, unfold, depth=0):
        waiting = self._children[parent]
        while waiting:
            row = waiting.popleft()
            if "children" not in row:
                yield _comment(row, self.post["url"], depth)
                async for reply in self.walk(f"t1_{row['id']}", unfold=unfold, depth=depth + 1):
                    yield reply
            elif unfold:
                ids, rest = row["children"][:HIDDEN_PER_REQUEST], row["children"][HIDDEN_PER_REQUEST:]
                later = [{"children": rest}, *waiting] if rest else list(waiting)
                waiting.clear()
                self._add(await self._hidden(parent, ids))
                waiting.extend(later)
            else:
                self.folded = True

    def _add(self, rows):
        for row in rows:
            data = dig(row, "data")
            key = (dig(row, "kind"), dig(data, "parent_id"), dig(data, "id"))
            if key not in self._seen:
                self._seen.add(key)
                self._children[data["parent_id"]].append(data)
            self._add(dig(data, "replies.data.children", []))

    async def _hidden(self, parent, ids):
        id = self.post["id"]
        if not ids:  # A "continue this thread" link.
            reply = await _get(
                f"/comments/{id}", comment=parent.removeprefix("t1_"), limit=MOST_COMMENTS, sort=self.sort
            )
            return dig(reply, "1.data.children")
        asked = {"api_type": "json", "link_id": f"t3_{id}", "children": ",".join(ids), "sort": self.sort}
        return dig(await _get("/api/morechildren", **asked), "json.data.things")


async def _thread(post, sort, limit):
    if shared := re.search(r"reddit\.com(/r/\w+/s/\w+)", post):
        post = (await (await seedb.tab(SITE)).request(SITE + shared[1])).check().url
    places = (r"reddit\.com/(?:[\w-]+/[\w-]+/)?(?:comments|gallery)/{}", r"(?<![\w.])redd\.it/{}", "^t3_{}")
    id = seedb.find_id(post, r"[a-z0-9]+", *places, what="a Reddit post")
    focus = re.search(r"/comments/\w+/[^/?#]*/([a-z0-9]+)", post)
    return _Thread(await _get(f"/comments/{id}", sort=sort, limit=limit, comment=focus and focus[1]), sort)


async def _get(path, **params):
    tab = await seedb.tab(SITE)
    response = await tab.request(f"{SITE}{path}.json", params={**params, "raw_json": 1})
    is_json = "json" in response.headers.get("content-type", "")
    if not is_json and re.search(r"<title>\s*Blocked|network (policy|security)", response.text):
        raise seedb.Error("BLOCKED", "Reddit blocks this network", "sign in: seedb login reddit.com")
    if response.status == 403 and is_json and (reason := dig(response.json(), "reason", None)):
        hint = "sign in as a member who may see it: seedb login reddit.com"
        raise seedb.Error("NEED_LOGIN", f"this subreddit is {reason}", hint)
    if urlsplit(response.url).path.startswith("/subreddits/search"):
        raise seedb.Error("NOT_FOUND", "there is no such subreddit", "check the name")
    return response.check().json()


def _listing(path, params, limit, empty):
    async def page(after):
        found = dig(await _get(path, **params, limit=min(limit, 100), after=after), "data")
        rows = [
            _comment(dig(row, "data")) if dig(row, "kind") == "t1" else _post(dig(row, "data"), brief=True)
            for row in dig(found, "children")
        ]
        return rows, found.get("after")

    return seedb.paged(page, limit, empty=empty)


def _subreddit_name(name):
    return seedb.find_id(name, r"[\w+]+", r"(?:^/?|reddit\.com/)r/{}", what="a subreddit")


def _user_name(name):
    return seedb.find_id(name, r"[\w-]+", r"(?:^/?|reddit\.com/)u(?:ser)?/{}", what="a Reddit user")


def _post(row, *, brief=False):
    link = None if row.get("is_self") else row.get("url")
    return record(
        url=SITE + dig(row, "permalink"),
        id=dig(row, "id"),
        title=dig(row, "title"),
        link=SITE + link if link and link.startswith("/") else link,
        author=row.get("author"),
        published=iso_date(row.get("created_utc")),
        score=dig(row, "score"),
        comments=dig(row, "num_comments"),
        subreddit=dig(row, "subreddit"),
        flair=row.get("link_flair_text"),
        nsfw=row.get("over_18") or None,
        pinned=row.get("stickied") or None,
        text=_prose.excerpt(row.get("selftext")) if brief else row.get("selftext"),
    )


def _comment(row, post_url=None, depth=None):
    return record(
        url=f"{post_url}{dig(row, 'id')}/" if post_url else SITE + dig(row, "permalink"),
        id=dig(row, "id"),
        title=row.get("link_title"),
        author=row.get("author"),
        published=iso_date(row.get("created_utc")),
        score=None if row.get("score_hidden") else row.get("score"),
        parent=dig(row, "parent_id").partition("_")[2],
        depth=depth,
        text=dig(row, "body"),
    )


def _user(row):
    parts = [row[key] for key in ("link_karma", "comment_karma") if key in row]
    return record(
        url=f"{SITE}/user/{dig(row, 'name')}/",
        id=row["name"],
        published=iso_date(row.get("created_utc")),
        score=row.get("total_karma", sum(parts) if parts else None),
        post_karma=row.get("link_karma"),
        comment_karma=row.get("comment_karma"),
        suspended=row.get("is_suspended") or None,
        text=dig(row, "subreddit.public_description", None),
    )
