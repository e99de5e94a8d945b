"""Reddit's requests, its tree of comments, and its record shapes."""

import re
from collections import defaultdict, deque
from typing import Any
from urllib.parse import urlsplit

import _prose
from _typedefs import Json, Params, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

SITE = "https://www.reddit.com"
HIDDEN_PER_REQUEST, MOST_COMMENTS = 100, 500


class _Thread:
    """A post's comments by parent. Reddit sends them nested at first, and flat when it unfolds more."""

    def __init__(self, reply: list[Json], sort: str) -> None:
        self.post = _post(dig(reply, "0.data.children.0.data"))
        self.sort = sort
        self.folded = False
        self._children: dict[str, deque[Json]] = defaultdict(deque)
        self._seen: set[tuple[str, str, str]] = set()
        rows = dig(reply, "1.data.children")
        self.root = dig(rows, "0.data.parent_id") if rows else ""
        self._add(rows)

    async def walk(self, parent: str, *, unfold: bool, depth: int = 0) -> Records:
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

    def _add(self, rows: Json) -> None:
        for row in rows:
            data = dig(row, "data")
            key = (dig(row, "kind"), dig(data, "parent_id"), dig(data, "id"))
            if key not in self._seen:
                self._seen.add(key)
                self._children[data["parent_id"]].append(data)
            self._add(dig(data, "replies.data.children", []))

    async def _hidden(self, parent: str, ids: list[str]) -> Json:
        id = self.post["id"]
        if not ids:  # A "continue this thread" link.
            reply = await get(
                f"/comments/{id}", comment=parent.removeprefix("t1_"), limit=MOST_COMMENTS, sort=self.sort
            )
            return dig(reply, "1.data.children")
        asked = {"api_type": "json", "link_id": f"t3_{id}", "children": ",".join(ids), "sort": self.sort}
        return dig(await get("/api/morechildren", **asked), "json.data.things")


async def thread(post: str, sort: str, limit: int = MOST_COMMENTS) -> _Thread:
    if shared := re.search(r"reddit\.com(/r/\w+/s/\w+)", post):
        post = (await (await seedb.tab(SITE)).request(SITE + shared[1])).check().url
    places = (r"reddit\.com/(?:[\w-]+/[\w-]+/)?(?:comments|gallery)/{}", r"(?<![\w.])redd\.it/{}", "^t3_{}")
    id = seedb.find_id(post, r"[a-z0-9]+", *places, what="a Reddit post")
    focus = re.search(r"/comments/\w+/[^/?#]*/([a-z0-9]+)", post)
    return _Thread(await get(f"/comments/{id}", sort=sort, limit=limit, comment=focus and focus[1]), sort)


async def get(path: str, **params: Any) -> Json:
    tab = await seedb.tab(SITE)
    response = await tab.request(f"{SITE}{path}.json", params={**params, "raw_json": 1})
    is_json = "json" in response.headers.get("content-type", "")
    if not is_json and re.search(r"<title>\s*Blocked|network (policy|security)", response.text):
        message = "Reddit refuses guests, and some networks"
        raise seedb.Error("BLOCKED", message, "sign in: seedb login reddit.com")
    if response.status == 403 and is_json and (reason := dig(response.json(), "reason", None)):
        hint = "sign in as a member who may see it: seedb login reddit.com"
        raise seedb.Error("NEED_LOGIN", f"this subreddit is {reason}", hint)
    if urlsplit(response.url).path.startswith("/subreddits/search"):
        raise seedb.Error("NOT_FOUND", "there is no such subreddit", "check the name")
    return response.check().json()


def listing(path: str, params: Params, limit: int, empty: str) -> Records:
    async def page(after: str | None) -> RecordPage:
        found = dig(await get(path, **params, limit=min(limit, 100), after=after), "data")
        rows = [
            _comment(dig(row, "data")) if dig(row, "kind") == "t1" else _post(dig(row, "data"), brief=True)
            for row in dig(found, "children")
        ]
        return seedb.ListPage(rows, found.get("after"), more=bool(found.get("after")))

    return seedb.paged(page, limit, empty=empty)


def _post(row: Json, *, brief: bool = False) -> Record:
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


def _comment(row: Json, post_url: str | None = None, depth: int | None = None) -> Record:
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


def user(row: Json) -> Record:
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
