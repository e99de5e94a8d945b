"""Bilibili, through its unofficial web API, from your tab. Bilibili has objected to outside use of it.

`videos`, `dynamics` and `summary` open the page and read its own requests. `search`, `rank`, `subtitles` and
`download` add the checksum (WBI) that the site's pages add. Signed out, quality stops at 480P and most
subtitles are withheld. The charts of licensed shows, and other orders for `videos`, are left out.
"""

import re
from pathlib import Path
from typing import Literal

import _bilibili as bili
import _bilibili_player as player
import _bilibili_space as space
import _prose
from _bilibili import CHARTS, SITE, api
from _fields import counts, pick, rows
from _refusals import need_login, no_section
from _typedefs import Record, RecordPage, Records

import seedb

PACE = 0.4

ORDERS = {"relevance": "totalrank", "views": "click", "new": "pubdate", "danmaku": "dm", "favorites": "stow"}


async def me() -> Record:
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
    sort: Literal["relevance", "views", "new", "danmaku", "favorites"] = "relevance",
    limit: int = 20,
) -> Records:
    """Search videos or users, up to the first 1,000; `--sort` is for videos.

    @example search("python", limit=2)
    @example search("python", kind="user", limit=1)
    """
    asked = (
        {"search_type": "video", "order": ORDERS[sort]} if kind == "video" else {"search_type": "bili_user"}
    )
    signed = await bili.signed_api()

    async def page(number: int) -> RecordPage:
        data = await signed("/x/web-interface/wbi/search/type", keyword=query, page=number, **asked)
        pages = seedb.dig(data, "numPages")
        found = rows(data, "result") if data.get("result") else []
        # Paid courses stand among the videos, with an empty id.
        videos = (bili.found_video(row) for row in found if row.get("bvid") != "")
        records = videos if kind == "video" else map(bili.found_user, found)
        return seedb.ListPage(records, number + 1, more=number < pages)

    return seedb.paged(page, limit, start=1, empty=f"nothing matches {query!r}")


async def video(video: str) -> Record:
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


async def comments(video: str, *, sort: Literal["top", "new"] = "top", limit: int = 20) -> Records:
    """A video's top-level comments, the pinned one first; `comments` counts each one's replies.

    @example comments("BV1GJ411x7h7", limit=3)
    @login optional signed out, the first few are followed by NEED_LOGIN
    @evidence recorded
    """
    data, part = await bili.view(video)
    asked = {"oid": seedb.dig(data, "aid"), "type": 1, "sort": int(sort == "top"), "ps": 20}

    async def page(number: int) -> RecordPage:
        found = await api("/x/v2/reply", **asked, pn=number)
        pinned = found.get("top_replies") or [seedb.dig(found, "upper.top", None)]
        replies = [*filter(None, pinned), *rows(found, "replies", nullable=True)]
        size, count = (seedb.dig(found, f"page.{key}", None) for key in ("size", "count"))
        # A page that is withheld has the size 0.
        if size == 0 and seedb.dig(data, "stat.reply", 0) and await bili.is_guest():
            raise need_login(SITE, "Bilibili shows guests only the first comments")
        is_last = number == 1 and count is not None and len(replies) >= count
        # `count` may include replies to comments, so only a page without comments tells the end for certain.
        following = number + 1 if found["replies"] and not is_last else None
        return seedb.ListPage([bili.comment(row, part["bvid"]) for row in replies], following)

    return seedb.paged(page, limit, start=1, empty=f"{part['bvid']} shows no comments")


async def rank(category: str = "all", *, limit: int = 20) -> Records:
    """The chart of about 100 videos, for all or for one category.

    Categories: cinephile, ent, music, dance, douga, kichiku, game, knowledge, tech, car, fashion, sports,
    food, animal.

    @example rank("all", limit=2)
    @evidence recorded
    """
    if category.lower() not in CHARTS:
        raise seedb.Error("BAD_VALUE", f"there is no chart {category!r}", f"give one of: {', '.join(CHARTS)}")
    asked = {"rid": CHARTS[category.lower()], "type": "all", "web_location": "333.934"}
    data = await (await bili.signed_api())("/x/web-interface/ranking/v2", **asked)
    return seedb.take((bili.full_video(row, rank=n) for n, row in enumerate(rows(data, "list"), 1)), limit)


async def hot(*, limit: int = 20) -> Records:
    """The videos that are popular now.

    @example hot(limit=2)
    @evidence recorded
    """

    async def page(number: int) -> RecordPage:
        data = await api("/x/web-interface/popular", ps=20, pn=number)
        found = [
            bili.full_video(row, **pick(row, reason="rcmd_reason.content")) for row in rows(data, "list")
        ]
        return seedb.ListPage(found, number + 1, more=not seedb.dig(data, "no_more", not found))

    return seedb.paged(page, limit, start=1)


async def user(user: str) -> Record:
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


async def videos(user: str, *, limit: int = 30) -> Records:
    """A user's uploads, newest first.

    @example videos("486906719", limit=2)
    """
    return await space.videos(user, limit)


async def dynamics(user: str, *, limit: int = 20) -> Records:
    """A user's posts (动态); `link` is the video or the post that one shares.

    @example dynamics("486906719", limit=2)
    @login optional guests are often refused
    @evidence recorded
    """
    return await space.dynamics(user, limit)


async def subtitles(video: str, *, language: str | None = None) -> list[Record]:
    """A video's subtitles line by line, with times in seconds; `--language` is such as zh-CN or ai-zh.

    @example subtitles("BV1GJ411x7h7")
    @login optional most subtitles are withheld from guests
    """
    return await player.subtitles(video, language)


async def summary(video: str) -> Record:
    """The site's AI summary of a video, and its outline. It opens the video, which may enter your history.

    @example summary("BV1GJ411x7h7")
    @login required
    """
    return await player.summary(video)


async def download(
    video: str,
    *,
    quality: Literal["360p", "480p", "720p", "1080p", "1080p+", "4k"] = "1080p",
    audio_only: bool = False,
    save: Path | None = None,
) -> Records:
    """Save a video's picture and sound as two files, in the best quality up to `--quality` that you may see.

    Join them with `ffmpeg -i X.mp4 -i X.m4a -c copy out.mp4`. A long video needs a longer `--timeout`.
    If the API refuses, it opens the video, which may enter your history.

    @example download("BV1GJ411x7h7", quality="360p")
    @login optional guests get 480P at most
    @test skip it saves large files
    @evidence recorded
    """
    return player.download(video, quality, audio_only, save or Path())


async def favorites(user: str | None = None) -> Records:
    """A user's folders of favourites, or yours.

    @example favorites("486906719")
    @login optional for your own and your private folders
    """
    return space.favorites(user)


async def favorite_videos(folder: str, *, limit: int = 20) -> Records:
    """The videos in a folder of favourites, by its id or address.

    @example favorite_videos("1052622027", limit=2)
    """
    return await space.favorite_videos(folder, limit)


async def history(*, limit: int = 30) -> Records:
    """What you watched, latest first; `progress` is in seconds.

    @example history(limit=2)
    @login required
    """
    return await space.history(limit)


async def following(user: str | None = None, *, limit: int = 50) -> Records:
    """Whom a user follows, or you. Of other people's lists the site shows the first 250.

    @example following(limit=2)
    @login required
    """
    return await space.following(user, limit)


async def read(tab: seedb.Tab, *, section: str | None = None) -> Record | None:
    """A video's facts and description; its subtitles, comments and related videos load on demand.

    @example read("https://www.bilibili.com/video/BV1GJ411x7h7")
    @evidence recorded
    """
    if not re.match(r"https?://[^/]+/video/(BV|av)\w", tab.url):
        return None
    if section == "subtitles":
        return {"content": "\n".join(line["text"] for line in await subtitles(tab.url))}
    if section == "comments":
        note = await bili.is_guest() and "Guests are shown only the first comments."
        replies = [row async for row in await comments(tab.url, limit=3 if note else 40)]
        return {"content": _prose.paragraphs(_prose.discussion(replies), note)}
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
