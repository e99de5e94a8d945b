"""Weibo, through its unofficial web API, from your signed-in tab.

Search exists only as pages. Signed out, `post` and `user_posts` use the mobile site, which shows guests
a little. In a list, a long post is marked `truncated`; `post` gives all of it.
"""

import re
from typing import Any, Literal
from urllib.parse import quote, urlsplit

import _pages
from _fields import china_time, counts, pick, rows, with_replies
from _refusals import blocked, need_login, not_found
from _typedefs import Json, Params, Record, RecordPage, Records
from _web import searched_for
from _weibo_posts import MOBILE, SITE, from_card, from_row, text_of

import seedb

PACE = 0.8

SEARCH = "https://s.weibo.com"
SEARCHES: dict[str, tuple[str, Params]] = {
    "relevance": ("/weibo", {}),
    "top": ("/weibo", {"xsort": "hot", "suball": 1}),
    "new": ("/realtime", {"rd": "realtime", "tw": "realtime"}),
}


async def hot(*, limit: int = 50) -> Records:
    """The hot searches (热搜), without advertisements.

    @example hot(limit=2)
    """
    found = [
        seedb.record(
            url=f"{SEARCH}/weibo?q={quote('#' + seedb.dig(row, 'word') + '#')}",
            **pick(row, rank="realpos", title="word", heat="num", label="label_name", category="category"),
        )
        for row in rows(await _api("/ajax/statuses/hot_band"), "data.band_list")
        if not row.get("is_ad")
    ]
    return seedb.take(found, limit)


async def search(
    query: str, *, sort: Literal["relevance", "top", "new"] = "relevance", limit: int = 20
) -> Records:
    """Search posts.

    @example search("天气", limit=2)
    @login required
    """
    query = searched_for(query, r"s\.weibo\.com/\w+\?(?:.*&)?q=([^&#]+)")
    tab = await seedb.tab(SEARCH)
    path, params = SEARCHES[sort]

    async def page(number: int) -> RecordPage:
        await tab.goto(SEARCH + path, params={"q": query, **params, "page": number})
        root = await _pages.rendered(tab, ".card-wrap")
        _check_address(tab.url)
        # Under this notice the site lists unrelated posts.
        if root.cssselect(".card-no-result"):
            return seedb.ListPage([], more=False)
        cards = root.cssselect(".card-wrap[mid]")
        if not cards and number == 1:
            raise seedb.changed("the page has no .card-wrap[mid]")
        # The last page has no link to a next one, and a page past it shows the first again.
        is_last = not cards or (root.cssselect(".m-page") and not root.cssselect(".m-page a.next"))
        return seedb.ListPage(map(from_card, cards), None if is_last else number + 1)

    return seedb.paged(page, limit, start=1, empty=f"nothing matches {query!r}")


async def post(post: str) -> Record:
    """One post in full, by id or address.

    @example post("https://weibo.com/6279793937/Kjc77D1jz")
    @login optional guests see fewer posts
    """
    id = _post_id(post)
    row, mobile = await _either(("/ajax/statuses/show", {"id": id}), ("/statuses/show", {"id": id}))
    row = seedb.dig(row, "data") if mobile else row
    found = from_row(row)
    if found.pop("truncated", False):
        if mobile:
            long = await _api("/statuses/extend", MOBILE, id=found["id"])
            found["text"] = seedb.html_text(seedb.dig(long, "data.longTextContent"))
        else:
            long = await _api("/ajax/statuses/longtext", id=seedb.dig(row, "mblogid"))
            # A post with many pictures counts as long too, and has no further text.
            found["text"] = seedb.dig(long, "data").get("longTextContent") or found.get("text", "")
    return found


async def comments(post: str, *, limit: int = 20) -> Records:
    """A post's comments, most liked first, each before its first replies.

    @example comments("Kjc77D1jz", limit=2)
    @login required
    """
    row = await _api("/ajax/statuses/show", id=_post_id(post))
    params = {"id": seedb.dig(row, "idstr"), "uid": seedb.dig(row, "user.idstr"), "count": 20, "flow": 0}
    params |= {"is_reload": 1, "is_show_bulletin": 2, "is_mix": 0, "fetch_level": 0}

    def comment(row: Json) -> Record:
        return seedb.record(
            id=str(seedb.dig(row, "id")),
            author=seedb.dig(row, "user.screen_name", None),
            published=china_time(row.get("created_at")),
            **counts(row, score="like_counts", comments="total_number"),
            location=seedb.dig(row, "source", "").removeprefix("来自"),
            text=text_of(row),
        )

    async def page(cursor: str | None) -> RecordPage:
        data = await _api("/ajax/statuses/buildComments", **params, max_id=cursor)
        found = with_replies(rows(data, "data"), "comments", comment)
        return seedb.ListPage(found, data.get("max_id"), more=bool(data.get("max_id")))

    return seedb.paged(page, limit, empty="this post shows no comments")


async def user(user: str) -> Record:
    """A user's profile, by number, name or address.

    @example user("6279793937")
    @login required
    """
    found = seedb.dig(await _api("/ajax/profile/info", **_user_key(user)), "data.user")
    return seedb.record(
        url=f"{SITE}/u/{seedb.dig(found, 'idstr')}",
        **pick(found, id="idstr", title="screen_name", verified="verified_reason", location="location"),
        **counts(found, followers="followers_count", following="friends_count", posts="statuses_count"),
        text=found.get("description"),
    )


async def user_posts(name: str, *, limit: int = 20) -> Records:
    """A user's posts, by number, name or address: the pinned one, then the newest.

    @example user_posts("6279793937", limit=2)
    @login optional guests see only the latest, and must give the number
    @evidence recorded
    """
    id = _user_key(name).get("uid") or (await user(name))["id"]

    async def page(cursor: tuple[int, None]) -> RecordPage:
        number, since = cursor
        data, mobile = await _either(
            ("/ajax/statuses/mymblog", {"uid": id, "page": number, "feature": 0}),
            ("/api/container/getIndex", {"containerid": f"107603{id}", "since_id": since}),
        )
        if not mobile:
            listed = rows(data, "data.list")
            return seedb.ListPage(map(from_row, listed), (number + 1, None) if listed else None)
        since = seedb.dig(data, "data.cardlistInfo.since_id", None)
        found = [from_row(card["mblog"]) for card in rows(data, "data.cards") if "mblog" in card]
        return seedb.ListPage(found, (number + 1, since), more=bool(since))

    return seedb.paged(page, limit, start=(1, None), empty="this user shows no posts")


async def me() -> Record:
    """The account that is signed in.

    @example me()
    @login required
    """
    id = seedb.dig(await _api("/ajax/config/get_config"), "data").get("uid")
    if not id:
        raise need_login(SITE)
    return await user(str(id))


def _post_id(post: str) -> str:
    places = r"weibo\.c(?:n|om)/\d+/{}", r"weibo\.c(?:n|om)/(?:detail|status)/{}"
    return seedb.find_id(post, r"[0-9A-Za-z]{8,}", *places, what="a Weibo post")


def _user_key(user: str) -> Record:
    """The parameter that names a user. NAME in weibo.com/NAME is a custom address, not a screen name."""
    place = r"(?<!s\.)weibo\.c(?:om|n)/(?:[un]/|profile/|(?!(?:detail|status|p|tv|ttarticle)/)){}"
    id = seedb.find_id(user.strip().removeprefix("@"), r"[\w-]+", place, what="a Weibo user")
    if id.isdecimal():
        return {"uid": id}
    return {"custom" if "/" in user and "/n/" not in user else "screen_name": id}


def _check_address(url: str) -> None:
    if urlsplit(url).netloc.startswith(("passport.", "login.sina", "visitor.passport.")):
        raise need_login(SITE)


async def _api(path: str, site: str = SITE, **params: Any) -> Record:
    tab = await seedb.tab(site)
    response = await tab.request(site + path, params=params, headers={"X-Requested-With": "XMLHttpRequest"})
    _check_address(response.url)
    if response.status in (414, 432):
        raise blocked(site, f"Weibo answered {response.status}: too many requests")
    data = (response if response.status == 400 and '"ok"' in response.text else response.check()).json(dict)
    said = str(data.get("msg") or data.get("message") or "")
    if data.get("ok") == -100:
        raise need_login(SITE)
    # The mobile site ends a list with this failure.
    if "还没有内容" in said:
        return {"data": {"cards": []}}
    if data.get("ok", 1) != 1:
        raise not_found(said) if re.search("不存在|删除", said) else blocked(site, f"Weibo refused: {said}")
    return data


async def _either(desktop: tuple[str, Params], mobile: tuple[str, Params]) -> tuple[Record, bool]:
    """The answer, and whether it is the mobile site's."""
    try:
        return await _api(desktop[0], **desktop[1]), False
    except seedb.Error as error:
        if error.code != "NEED_LOGIN":
            raise
    return await _api(mobile[0], MOBILE, **mobile[1]), True
