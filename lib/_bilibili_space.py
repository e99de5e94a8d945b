"""The lists in a Bilibili user's space: uploads, posts, favourites, history and follows."""

import _bilibili as bili
import _pages
from _bilibili import SITE, SPACE, api
from _fields import pick, rows
from _refusals import empty, need_login, not_found
from _typedefs import Json, RecordPage, Records

import seedb

NEXT_PAGE = """() => {
  const next = [...document.querySelectorAll("button, li")].findLast(e => e.textContent.trim() === "下一页");
  next?.click();
  return Boolean(next);
}"""


async def videos(user: str, limit: int) -> Records:
    tab = await seedb.tab(SPACE)
    await tab.goto(f"/{bili.user_id(user)}/upload/video")

    def parse(response: seedb.Response) -> RecordPage:
        data = bili.unwrap(response)
        number, size, count = (seedb.dig(data, f"page.{key}") for key in ("pn", "ps", "count"))
        found = map(bili.upload, rows(data, "list.vlist", nullable=True))
        return seedb.ListPage(found, total=count, more=number * size < count)

    found = _pages.listed(tab, "/x/space/wbi/arc/search", parse, more=lambda: tab.eval(NEXT_PAGE))
    return seedb.paged(found, limit, empty="this user has no videos")


async def dynamics(user: str, limit: int) -> Records:
    tab = await seedb.tab(SPACE)
    await tab.goto(f"/{bili.user_id(user)}/dynamic")

    def parse(response: seedb.Response) -> RecordPage:
        data = bili.unwrap(response)
        return seedb.ListPage(
            map(bili.dynamic, rows(data, "items", nullable=True)), more=bool(data.get("has_more"))
        )

    found = _pages.listed(tab, "/web-dynamic/v1/feed/space", parse)
    return seedb.paged(found, limit, empty="this user has no posts")


async def favorites(user: str | None) -> Records:
    mid = bili.user_id(user) if user else await _own_id()
    folders = rows(await api("/x/v3/fav/folder/created/list-all", up_mid=mid), "list", nullable=True)
    if not folders:
        raise empty("this user shows no folders")
    for row in folders:
        id = str(seedb.dig(row, "id"))
        yield seedb.record(
            url=f"{SPACE}/{mid}/favlist?fid={id}", id=id, **pick(row, title="title", videos="media_count")
        )


async def favorite_videos(folder: str, limit: int) -> Records:
    id = seedb.find_id(folder, r"\d+", r"bilibili\.com/.*[?&]fid={}", what="a folder of favourites")

    async def page(number: int) -> RecordPage:
        data = await api("/x/v3/fav/resource/list", media_id=id, pn=number, ps=20, platform="web")
        if not data.get("info"):
            raise not_found(f"there is no folder {id}")
        found = rows(data, "medias", nullable=True)
        if number == 1 and not found and data["info"].get("media_count"):
            raise need_login(SITE, f"folder {id} is shown only to its owner")
        return seedb.ListPage(map(bili.favorite, found), number + 1, more=bool(data.get("has_more")))

    return seedb.paged(page, limit, start=1, empty=f"folder {id} is empty")


async def history(limit: int) -> Records:
    async def page(cursor: Json) -> RecordPage:
        data = await api("/x/web-interface/history/cursor", ps=30, **cursor)
        following = pick(seedb.dig(data, "cursor"), max="max", view_at="view_at", business="business")
        found = rows(data, "list", nullable=True)
        # The end is an empty page, whose cursor leads back to the start.
        return seedb.ListPage(map(bili.watched, found), following if found else None)

    return seedb.paged(page, limit, start={"max": 0, "view_at": 0}, empty="your history is empty")


async def following(user: str | None, limit: int) -> Records:
    mid = bili.user_id(user) if user else await _own_id()

    async def page(number: int) -> RecordPage:
        data = await api("/x/relation/followings", vmid=mid, pn=number, ps=50, order="desc")
        found = [bili.followed(row) for row in rows(data, "list", nullable=True)]
        total = seedb.dig(data, "total")
        # The sixth page of another user's list is an error.
        is_cut = number == 5 and total > 250 and user and mid != await _own_id()
        return seedb.ListPage(found, None if is_cut else number + 1, more=number * 50 < total)

    return seedb.paged(page, limit, start=1, empty="this user follows nobody")


async def _own_id() -> str:
    return str(seedb.dig(await api("/x/web-interface/nav"), "mid"))
