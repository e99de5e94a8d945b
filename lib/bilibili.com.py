"""Bilibili, through its unofficial web API, from your tab. Bilibili has objected to outside use of it.

No request is signed here. Where an unsigned route exists it is used; `videos`, `dynamics` and `summary`
open the page and read its own requests. Signed out, comments stop after a few, quality stops at 480P
and most subtitles are withheld. The charts of licensed shows, and other orders for `videos`, are left out.
"""

import re
from pathlib import Path
from typing import Literal
from urllib.parse import urljoin

import _bilibili as bili
import _pages
import _prose
from _bilibili import SITE, SPACE, api
from _fields import china_time, counts, pick, rows
from _refusals import blocked, empty, need_login, no_section, not_found

import seedb

PACE = 0.4

ORDERS = {"relevance": "totalrank", "views": "click", "date": "pubdate", "danmaku": "dm", "favorites": "stow"}
CHARTS = {"all": 0, "cinephile": 1001, "ent": 1002, "music": 1003, "dance": 1004, "douga": 1005}
CHARTS |= {"kichiku": 1007, "game": 1008, "knowledge": 1010, "tech": 1012, "car": 1013, "fashion": 1014}
CHARTS |= {"sports": 1018, "food": 1020, "animal": 1024}
QUALITIES = {"360p": 16, "480p": 32, "720p": 64, "1080p": 80, "1080p+": 112, "4k": 120}
NEXT_PAGE = """() => {
  const next = [...document.querySelectorAll("button, li")].findLast(e => e.textContent.trim() === "下一页");
  next?.click();
  return Boolean(next);
}"""


async def me():
    """The account that is signed in.

    @example me()
    @login required
    """
    data = await api("/x/web-interface/nav")
    level = seedb.dig(data, "level_info.current_level", None)
    return bili.person(
        seedb.dig(data, "mid"), data.get("uname"), level=level, vip=bool(data.get("vipStatus"))
    )


async def search(
    query: str,
    *,
    kind: Literal["video", "user"] = "video",
    sort: Literal["relevance", "views", "date", "danmaku", "favorites"] = "relevance",
    limit: int = 20,
):
    """Search videos or users, up to the first 1,000; `--sort` is for videos.

    @example search("python", limit=2)
    @example search("python", kind="user", limit=1)
    """
    asked = (
        {"search_type": "video", "order": ORDERS[sort]} if kind == "video" else {"search_type": "bili_user"}
    )

    def found_user(row):
        figures = counts(row, followers="fans", videos="videos")
        return bili.person(seedb.dig(row, "mid"), seedb.dig(row, "uname"), **figures, text=row.get("usign"))

    async def page(number):
        data = await api("/x/web-interface/search/type", keyword=query, page=number, **asked)
        pages = seedb.dig(data, "numPages")
        found = rows(data, "result") if data.get("result") else []
        # Paid courses stand among the videos, with an empty id.
        videos = (bili.found_video(row) for row in found if row.get("bvid") != "")
        return videos if kind == "video" else map(found_user, found), number + 1 if number < pages else None

    return seedb.paged(page, limit, start=1, empty=f"nothing matches {query!r}")


async def video(video: str):
    """One video, by BV id, av id, address or b23.tv link.

    @example video("BV1GJ411x7h7")
    @evidence recorded
    """
    data, _ = await bili.view(video)
    return bili.full_video(
        data,
        **counts(
            data, coins="stat.coin", favorites="stat.favorite", shares="stat.share", danmaku="stat.danmaku"
        ),
        category=data.get("tname"),
        parts=[part.get("part") for part in data["pages"]] if len(data["pages"]) > 1 else None,
        text=data.get("desc") if data.get("desc") != "-" else None,
    )


async def comments(video: str, *, sort: Literal["top", "date"] = "top", limit: int = 20):
    """A video's top-level comments, the pinned one first; `comments` counts each one's replies.

    @example comments("BV1GJ411x7h7", limit=3)
    @login optional signed out, only the first few are given
    @evidence recorded
    """
    data, part = await bili.view(video)
    asked = {"oid": seedb.dig(data, "aid"), "type": 1, "sort": int(sort == "top"), "ps": 20}

    async def page(number):
        found = await api("/x/v2/reply", **asked, pn=number)
        pinned = found.get("top_replies") or [seedb.dig(found, "upper.top", None)]
        replies = [*filter(None, pinned), *rows(found, "replies", nullable=True)]
        return [bili.comment(row, part["bvid"]) for row in replies], number + 1

    return seedb.paged(page, limit, start=1, empty=f"{part['bvid']} shows no comments")


async def rank(category: str = "all", *, limit: int = 20):
    """The chart of about 100 videos, for all or for one category.

    Categories: cinephile, ent, music, dance, douga, kichiku, game, knowledge, tech, car, fashion, sports,
    food, animal.

    @example rank("all", limit=2)
    @evidence recorded
    """
    if category.lower() not in CHARTS:
        raise seedb.Error("BAD_VALUE", f"there is no chart {category!r}", f"give one of: {', '.join(CHARTS)}")
    data = await api("/x/web-interface/ranking/v2", rid=CHARTS[category.lower()], type="all")
    return seedb.take((bili.full_video(row, rank=n) for n, row in enumerate(rows(data, "list"), 1)), limit)


async def hot(*, limit: int = 20):
    """The videos that are popular now.

    @example hot(limit=2)
    @evidence recorded
    """

    async def page(number):
        data = await api("/x/web-interface/popular", ps=20, pn=number)
        found = [
            bili.full_video(row, **pick(row, reason="rcmd_reason.content")) for row in rows(data, "list")
        ]
        return found, None if data.get("no_more") else number + 1

    return seedb.paged(page, limit, start=1)


async def user(user: str):
    """A user's profile, by number or address.

    @example user("486906719")
    @evidence recorded
    """
    data = await api("/x/web-interface/card", mid=bili.user_id(user))
    return bili.person(
        seedb.dig(data, "card.mid"),
        seedb.dig(data, "card.name"),
        **counts(
            data, followers="follower", following="card.attention", videos="archive_count", score="like_num"
        ),
        **pick(data, level="card.level_info.current_level", text="card.sign"),
    )


async def videos(user: str, *, limit: int = 30):
    """A user's uploads, newest first.

    @example videos("486906719", limit=2)
    """
    tab = await seedb.tab(SPACE)
    await tab.goto(f"/{bili.user_id(user)}/upload/video")

    def parse(response):
        data = bili.unwrap(response)
        shown = seedb.dig(data, "page.pn") * seedb.dig(data, "page.ps")
        return map(bili.upload, rows(data, "list.vlist", nullable=True)), shown < seedb.dig(
            data, "page.count"
        )

    found = _pages.listed(tab, "/x/space/wbi/arc/search", parse, more=lambda: tab.eval(NEXT_PAGE))
    return seedb.take(found, limit, empty="this user has no videos")


async def dynamics(user: str, *, limit: int = 20):
    """A user's posts (动态); `link` is the video or the post that one shares.

    @example dynamics("486906719", limit=2)
    @login optional guests are often refused
    @evidence recorded
    """
    tab = await seedb.tab(SPACE)
    await tab.goto(f"/{bili.user_id(user)}/dynamic")

    def parse(response):
        data = bili.unwrap(response)
        return map(bili.dynamic, rows(data, "items", nullable=True)), data.get("has_more")

    found = _pages.listed(tab, "/web-dynamic/v1/feed/space", parse)
    return seedb.take(found, limit, empty="this user has no posts")


async def subtitles(video: str, *, language: str | None = None):
    """A video's subtitles line by line, with times in seconds; `--language` is such as zh-CN or ai-zh.

    @example subtitles("BV1GJ411x7h7")
    @login optional most subtitles are withheld from guests
    """
    _, part = await bili.view(video)
    data = await api("/x/player/wbi/v2", bvid=part["bvid"], cid=part["cid"])
    tracks = {seedb.dig(track, "lan").lower(): track for track in rows(data, "subtitle.subtitles")}
    if not tracks and not data.get("need_login_subtitle"):
        raise empty(f"{part['bvid']} has no subtitles")
    if tracks and language and language.lower() not in tracks:
        raise seedb.Error("NOT_FOUND", f"there are no {language} subtitles", f"choose: {', '.join(tracks)}")
    address = tracks and tracks[(language or next(iter(tracks))).lower()].get("subtitle_url")
    if not address:
        raise need_login(SITE, "these subtitles are only for signed-in users")
    lines = rows(await seedb.fetch(urljoin(SITE, address), shape=dict), "body")
    return [{**pick(line, start="from", end="to"), "text": seedb.dig(line, "content")} for line in lines]


async def summary(video: str):
    """The site's AI summary of a video, and its outline. It opens the video, which may enter your history.

    @example summary("BV1GJ411x7h7")
    @login required
    """
    _, part = await bili.view(video)
    tab = await seedb.tab(SITE)
    await tab.goto(f"/video/{part['bvid']}/", params={"p": part["p"]})

    async def ask():
        button = ".video-ai-assistant"
        if not (await _pages.rendered(tab, button)).cssselect(button):
            await me()
            raise empty(f"the page of {part['bvid']} shows no AI summary button")
        await tab.click(button)

    data = bili.unwrap(await _pages.provoked(tab, "/view/conclusion/get", ask))
    if seedb.dig(data, "code") != 0 or not seedb.dig(data, "model_result.summary", None):
        raise empty(f"{part['bvid']} has no AI summary")
    outline = [
        {
            **pick(chapter, start="timestamp", title="title"),
            "points": [
                pick(point, start="timestamp", text="content") for point in chapter.get("part_outline") or ()
            ],
        }
        for chapter in data["model_result"].get("outline") or ()
    ]
    text = data["model_result"]["summary"]
    return seedb.record(url=f"{SITE}/video/{part['bvid']}", id=part["bvid"], text=text, outline=outline)


async def download(
    video: str,
    *,
    quality: Literal["360p", "480p", "720p", "1080p", "1080p+", "4k"] = "1080p",
    audio_only: bool = False,
    save: Path | None = None,
):
    """Save a video's picture and sound as two files, in the best quality up to `--quality` that you may see.

    Join them with `ffmpeg -i X.mp4 -i X.m4a -c copy out.mp4`. A long video needs a longer `--timeout`.

    @example download("BV1GJ411x7h7", quality="360p")
    @login optional guests get 480P at most
    @test skip it saves large files
    @evidence recorded
    """
    _, part = await bili.view(video)
    wanted = QUALITIES[quality]
    data = await api("/x/player/playurl", bvid=part["bvid"], cid=part["cid"], qn=wanted, fnval=4048, fourk=1)
    if not data.get("dash"):
        raise blocked(SITE, f"{part['bvid']} has no streams for you: it may be paid, or locked to a region")
    sounds = rows(data, "dash.audio", nullable=True)
    streams = {"m4a": max(sounds, key=lambda stream: stream.get("bandwidth", 0))} if sounds else {}
    if not audio_only:
        pictures = [stream for stream in rows(data, "dash.video") if seedb.dig(stream, "id") <= wanted]
        # Of equal qualities, H.264 plays everywhere.
        best = max(pictures, key=lambda s: (s["id"], s.get("codecs", "").startswith("avc")), default=None)
        streams = {"mp4": best, **streams} if best else {}
    if not streams:
        raise empty(f"{part['bvid']} has no such stream")
    for suffix, stream in streams.items():
        name = re.sub(r"[^\w-]", "_", f"{part['bvid']}-p{part['p']}-{seedb.dig(stream, 'id')}")
        path = (save or Path()).absolute() / f"{name}.{suffix}"
        await bili.save_stream(stream.get("baseUrl") or seedb.dig(stream, "base_url"), path)
        size = path.stat().st_size
        yield seedb.record(
            path=str(path), bytes=size, codec=stream.get("codecs"), height=stream.get("height") or None
        )


async def favorites(user: str | None = None):
    """A user's folders of favourites, or yours.

    @example favorites("486906719")
    @login optional for your own and your private folders
    """
    mid = bili.user_id(user) if user else (await me())["id"]
    folders = rows(await api("/x/v3/fav/folder/created/list-all", up_mid=mid), "list", nullable=True)
    if not folders:
        raise empty("this user shows no folders")
    for row in folders:
        id = str(seedb.dig(row, "id"))
        yield seedb.record(
            url=f"{SPACE}/{mid}/favlist?fid={id}", id=id, **pick(row, title="title", videos="media_count")
        )


async def favorite_videos(folder: str, *, limit: int = 20):
    """The videos in a folder of favourites, by its id or address.

    @example favorite_videos("1052622027", limit=2)
    """
    id = seedb.find_id(folder, r"\d+", r"bilibili\.com/.*[?&]fid={}", what="a folder of favourites")

    async def page(number):
        data = await api("/x/v3/fav/resource/list", media_id=id, pn=number, ps=20, platform="web")
        if not data.get("info"):
            raise not_found(f"there is no folder {id}")
        found = rows(data, "medias", nullable=True)
        if number == 1 and not found and data["info"].get("media_count"):
            raise need_login(SITE, f"folder {id} is shown only to its owner")
        return map(bili.favorite, found), number + 1 if data.get("has_more") else None

    return seedb.paged(page, limit, start=1, empty=f"folder {id} is empty")


async def history(*, limit: int = 30):
    """What you watched, latest first; `progress` is in seconds.

    @example history(limit=2)
    @login required
    """

    def watched(row):
        bvid = seedb.dig(row, "history.bvid", None)
        return seedb.record(
            url=f"{SITE}/video/{bvid}" if bvid else row.get("uri"),
            id=bvid,
            title=seedb.dig(row, "title"),
            **pick(row, type="history.business", author="author_name", seconds="duration"),
            watched=china_time(row.get("view_at")),
            progress=row.get("duration" if row.get("progress") == -1 else "progress"),
        )

    async def page(cursor):
        data = await api("/x/web-interface/history/cursor", ps=30, **cursor)
        following = pick(seedb.dig(data, "cursor"), max="max", view_at="view_at", business="business")
        return map(watched, rows(data, "list", nullable=True)), following

    return seedb.paged(page, limit, start={"max": 0, "view_at": 0}, empty="your history is empty")


async def following(user: str | None = None, *, limit: int = 50):
    """Whom a user follows, or you. Of other people's lists the site shows the first 250.

    @example following(limit=2)
    @login required
    """
    mid = bili.user_id(user) if user else (await me())["id"]

    async def page(number):
        data = await api("/x/relation/followings", vmid=mid, pn=number, ps=50, order="desc")
        found = [
            bili.person(
                seedb.dig(row, "mid"),
                row.get("uname"),
                since=china_time(row.get("mtime")),
                text=row.get("sign"),
            )
            for row in rows(data, "list", nullable=True)
        ]
        return found, number + 1 if found and number * 50 < data.get("total", limit) else None

    return seedb.paged(page, limit, start=1, empty="this user follows nobody")


async def read(tab, *, section=None):
    """A video's facts and description; its subtitles, comments and related videos load on demand.

    @example read("https://www.bilibili.com/video/BV1GJ411x7h7")
    @evidence recorded
    """
    if not re.match(r"https?://[^/]+/video/(BV|av)\w", tab.url):
        return None
    if section == "subtitles":
        return {"content": "\n".join(line["text"] for line in await subtitles(tab.url))}
    if section == "comments":
        found = await comments(tab.url, limit=40)
        return {
            "content": "\n\n".join(
                [f"**{c['author']}** (+{c.get('score', 0)}) {c.get('text', '')}" async for c in found]
            )
        }
    found = await video(tab.url)
    if section == "related":
        related = map(bili.full_video, rows(await api("/x/web-interface/archive/related", bvid=found["id"])))
        return {"content": "\n".join(f"- [{row['title']}]({row['url']}) {row['author']}" for row in related)}
    if section:
        raise no_section(section)
    labels = {"seconds": "seconds", "views": "views", "score": "likes", "comments": "comments"}
    facts = ", ".join(f"{found[key]} {label}" for key, label in labels.items() if key in found)
    parts = "\n".join(f"{number}. {title}" for number, title in enumerate(found.get("parts", ()), 1))
    sections = [{"id": id, "title": id.title()} for id in ("subtitles", "comments", "related")]
    return _prose.page(found, facts, found.get("text"), parts, sections=sections)
