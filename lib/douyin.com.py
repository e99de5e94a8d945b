"""Douyin, from its pages in a tab.

Only the hot list is unsigned, so the other functions open a page and read it or its own requests.
Guests get fewer results and more captchas, which are left for you to answer.
"""

import re
from typing import Literal
from urllib.parse import quote, unquote

import _pages
from _fields import china_time, counts, pick, rows
from _refusals import blocked, need_login, not_found
from _typedefs import Json, Record, RecordPage, Records
from _web import searched_for

import seedb

PACE = 1.5

SITE = "https://www.douyin.com"
CAPTCHA = '#captcha_container, .captcha_verify_container, iframe[src*="verifycenter/captcha"]'
INFO = "[data-e2e=detail-video-info]"
MORE_RESULTS = "[...document.querySelectorAll('[data-e2e=scroll-list] li')].at(-1)?.scrollIntoView()"
MORE_COMMENTS = """() => {
  for (let box = document.querySelector("[data-e2e=comment-list]"); box; box = box.parentElement)
    box.scrollTop = box.scrollHeight;
}"""


async def hot(*, limit: int = 50) -> Records:
    """The hot searches (热榜).

    @example hot(limit=2)
    @evidence recorded
    """
    tab = await seedb.tab(SITE)
    params = {"device_platform": "webapp", "aid": 6383, "channel": "channel_pc_web", "detail_list": 1}
    data = _unwrap(await tab.request(f"{SITE}/aweme/v1/web/hot/search/list/", params=params))
    words = rows(data.get("data", data), "word_list")
    # Among numbered words, one without a number is pinned, and has no rank.
    numbered = any("position" in row for row in words)
    found = [
        seedb.record(
            url=f"{SITE}/search/{quote(seedb.dig(row, 'word'), safe='')}",
            rank=row.get("position") if numbered else rank,
            **pick(row, title="word", heat="hot_value", videos="video_count"),
        )
        for rank, row in enumerate(words, 1)
    ]
    return seedb.take(found, limit)


async def search(
    query: str, *, sort: Literal["relevance", "top", "new"] = "relevance", limit: int = 15
) -> Records:
    """Search videos.

    @example search("咖啡", limit=2)
    @login optional guests get fewer results
    """
    query = searched_for(query, r"douyin\.com/search/([^/?#]+)")
    tab = await seedb.tab(SITE)
    order = {"top": 1, "new": 2}.get(sort)
    await tab.goto(f"/search/{quote(query, safe='')}", params={"type": "video", "sort_type": order})

    def parse(response: seedb.Response) -> RecordPage:
        data = _unwrap(response)
        if order and not re.search(rf"sort_type\D{{1,12}}{order}", unquote(response.url)):
            raise seedb.changed(f"the page did not ask for the order `{sort}`")
        found = [
            _video(row["aweme_info"]) for row in rows(data, "data", nullable=True) if row.get("aweme_info")
        ]
        return seedb.ListPage(found, more=bool(data.get("has_more")))

    found = _pages.listed(tab, "/web/search/item/", parse, more=lambda: tab.eval(MORE_RESULTS), check=_check)
    return seedb.paged(found, limit, empty=f"nothing matches {query!r}")


async def video(video: str) -> Record:
    """One video, by id, address or v.douyin.com link, with its counts as the page rounds them.

    @example video("6961737553342991651")
    """
    tab, id = await _open_video(video)
    root = await _pages.rendered(tab, f"{INFO}, {CAPTCHA}")
    info = _pages.first(root, INFO)
    if info is None:
        await _check(tab)
        raise not_found(
            f"the page shows no video {id}: it was deleted, is a photo post, or the layout changed"
        )
    words = [word.strip() for word in info.xpath(".//text()[not(ancestor::h1)]")]
    figures = [seedb.parse_count(word) for word in words if re.fullmatch(r"[\d.]+[万亿w]?", word)]
    date = re.search(r"发布时间[:：]\s*([\d-]+(?: [\d:]+)?)", " ".join(words))
    names = (seedb.html_text(link) for link in root.cssselect('[data-e2e=user-info] a[href*="/user/"]'))
    return seedb.record(
        url=f"{SITE}/video/{id}",
        id=id,
        author=next(filter(None, names), None),
        published=date and china_time(date[1]),
        # Only their order tells the counts apart, and a zero is shown as a word.
        **dict(zip(("score", "comments", "favorites", "shares"), figures, strict=True))
        if len(figures) == 4
        else {},
        text=_pages.text(root, "[data-e2e=video-desc]", "h1"),
    )


async def comments(video: str, *, limit: int = 20) -> Records:
    """A video's top-level comments.

    @example comments("6961737553342991651", limit=2)
    @login optional guests get only the first ones
    """
    tab, _ = await _open_video(video)

    def comment(row: Json) -> Record:
        return seedb.record(
            id=seedb.dig(row, "cid"),
            **pick(
                row,
                author="user.nickname",
                score="digg_count",
                comments="reply_comment_total",
                location="ip_label",
            ),
            published=china_time(row.get("create_time")),
            text=seedb.dig(row, "text"),
        )

    def parse(response: seedb.Response) -> RecordPage:
        data = _unwrap(response)
        return seedb.ListPage(
            map(comment, rows(data, "comments", nullable=True)), more=bool(data.get("has_more"))
        )

    found = _pages.listed(
        tab, "/web/comment/list/?", parse, more=lambda: tab.eval(MORE_COMMENTS), check=_check
    )
    return seedb.paged(found, limit, empty="this video has no comments")


async def user_videos(user: str, *, limit: int = 20) -> Records:
    """A user's videos, by the `author_id` of a video or by address.

    @example user_videos("MS4wLjABAAAAEKnfa654JAJ_N5lgZDQluwsxmY0lhfmEYNQBBkwGG98", limit=2)
    @login optional guests get only the first ones
    """
    id = seedb.find_id(user, r"MS4wLjAB[\w-]+", r"douyin\.com/user/{}", what="a Douyin user")
    tab = await seedb.tab(SITE)
    await tab.goto(f"/user/{id}")

    def parse(response: seedb.Response) -> RecordPage:
        data = _unwrap(response)
        return seedb.ListPage(
            map(_video, rows(data, "aweme_list", nullable=True)), more=bool(data.get("has_more"))
        )

    found = _pages.listed(tab, "/web/aweme/post/", parse, check=_check)
    return seedb.paged(found, limit, empty="this user shows no videos")


async def _open_video(video: str) -> tuple[seedb.Tab, str]:
    if short := re.search(r"\bv\.douyin\.com/([\w-]+)", video):
        video = (await seedb.request(f"https://v.douyin.com/{short[1]}/")).url
    places = r"douyin\.com/(?:share/)?(?:video|note)/{}", r"douyin\.com/.*[?&]modal_id={}"
    id = seedb.find_id(video, r"\d{15,}", *places, what="a Douyin video")
    tab = await seedb.tab(SITE)
    await tab.goto(f"/video/{id}")
    return tab, id


async def _check(tab: seedb.Tab) -> None:
    root = await _pages.rendered(tab)
    if root.cssselect(CAPTCHA) or "验证码" in _pages.text(root, "title"):
        raise blocked(tab.url)
    if root.cssselect("[data-e2e=login-panel], .login-mask"):
        raise need_login(SITE)


def _unwrap(response: seedb.Response) -> Record:
    if not response.check().content:
        raise blocked(SITE, "Douyin answered with nothing, which is how it refuses")
    data = response.json(dict)
    said = f"Douyin answered {data.get('status_code')}: {data.get('status_msg', '')}"
    if data.get("status_code"):
        raise need_login(SITE, said) if "登录" in said else blocked(SITE, said)
    if seedb.dig(data, "search_nil_info.search_nil_type", None) == "verify_check":
        raise blocked(SITE)
    return data


def _video(row: Json) -> Record:
    id = seedb.dig(row, "aweme_id")
    return seedb.record(
        url=f"{SITE}/video/{id}",
        id=id,
        **pick(row, author="author.nickname", author_id="author.sec_uid"),
        published=china_time(row.get("create_time")),
        **counts(
            row.get("statistics"),
            score="digg_count",
            comments="comment_count",
            favorites="collect_count",
            shares="share_count",
        ),
        seconds=round(seedb.dig(row, "video.duration", 0) / 1000) or None,
        text=row.get("desc"),
    )
