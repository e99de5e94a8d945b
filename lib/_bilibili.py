"""Bilibili's envelope, ids and record shapes."""

import re
from collections.abc import Awaitable, Callable
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import parse_qs, urlsplit

from _bilibili_wbi import signed_query
from _fields import china_time, counts, pick, rows
from _refusals import blocked, need_login, not_found
from _typedefs import Json, Record

import seedb

SITE = "https://www.bilibili.com"
SPACE = "https://space.bilibili.com"
API = "https://api.bilibili.com"
CHARTS = {"all": 0, "cinephile": 1001, "ent": 1002, "music": 1003, "dance": 1004, "douga": 1005}
CHARTS |= {"kichiku": 1007, "game": 1008, "knowledge": 1010, "tech": 1012, "car": 1013, "fashion": 1014}
CHARTS |= {"sports": 1018, "food": 1020, "animal": 1024}


async def api(path: str, **params: Any) -> Json:
    tab = await seedb.tab(SITE)
    return unwrap(await tab.request(API + path, params=params))


async def signed_api() -> Callable[..., Awaitable[Json]]:
    """A function like `api` for the routes that want a WBI checksum."""
    names = seedb.dig(await _visitor(), "wbi_img")
    keys = "".join(PurePosixPath(seedb.dig(names, key)).stem for key in ("img_url", "sub_url"))
    if len(keys) != 64:
        raise seedb.changed("the keys in `wbi_img` have another length")
    return lambda path, **params: api(f"{path}?{signed_query(keys, params, int(seedb.now().timestamp()))}")


async def is_guest() -> bool:
    return not seedb.dig(await _visitor(), "isLogin")


async def _visitor() -> Json:
    """The data about the visitor. A guest's has an error code beside it, so `api` would refuse it."""
    response = await (await seedb.tab(SITE)).request(f"{API}/x/web-interface/nav")
    return seedb.dig(response.check().json(), "data", None) or unwrap(response)


def unwrap(response: seedb.Response) -> Json:
    body = response.check().json()
    code = seedb.dig(body, "code")
    said = f"Bilibili answered {code}: {body.get('message')}"
    if code == -101:
        raise need_login(SITE, said)
    if code in (-352, -403, -412, -509, -799):
        raise blocked(SITE, f"{said} (its risk control, which signing in often clears)")
    if code in (-404, 62002, 62004, 62012, 22115):
        raise not_found(f"{said} (it is missing or private)")
    if code in (12002, 12061):
        raise seedb.Error("EMPTY", "comments are switched off", "try another video")
    if code == -400:
        raise seedb.Error("BAD_VALUE", said, "check the arguments")
    if code:
        raise seedb.changed(said)
    if body.get("data", True) is None or "v_voucher" in (body.get("data") or ()):
        raise blocked(SITE, "Bilibili withheld the data: it is private, or needs a login")
    return seedb.dig(body, "data")


async def view(video: str) -> tuple[Record, Record]:
    """A video's data, and that of the part which the address picks with `?p=`."""
    if short := re.match(r"\s*(?:https?://)?b23\.tv/(\w+)", video):
        video = (await seedb.request(f"https://b23.tv/{short[1]}")).url
    places = r"bilibili\.com/(?:s/)?video/{}", r"bilibili\.com/.*[?&]bvid={}"
    id = seedb.find_id(video, r"BV[0-9A-Za-z]{10}|(?:av)?\d+", *places, what="a Bilibili video")
    key = {"bvid": id} if id.startswith("BV") else {"aid": id.removeprefix("av")}
    data = await api("/x/web-interface/view", **key)
    wanted = parse_qs(urlsplit(video).query).get("p", ["1"])[0]
    for part in rows(data, "pages"):
        if str(part.get("page")) == wanted:
            return data, {"bvid": seedb.dig(data, "bvid"), "cid": seedb.dig(part, "cid"), "p": wanted}
    raise not_found(f"{id} has no part {wanted}")


def user_id(user: str) -> str:
    return seedb.find_id(
        user, r"\d+", r"(?:space\.bilibili\.com|bilibili\.com/space)/{}", what="a Bilibili user"
    )


def video(row: Json, author_id: int | str | None, **fields: Any) -> Record:
    """A video's record, with the fields that all lists share."""
    bvid = seedb.dig(row, "bvid")
    own = {"url": f"{SITE}/video/{bvid}", "id": bvid, "title": seedb.dig(row, "title")}
    return seedb.record(**own | fields, author_id=author_id and str(author_id))


def full_video(row: Json, **fields: Any) -> Record:
    return video(
        row,
        seedb.dig(row, "owner.mid"),
        author=seedb.dig(row, "owner.name"),
        published=china_time(row.get("pubdate")),
        **counts(row, views="stat.view", score="stat.like", comments="stat.reply", seconds="duration"),
        **fields,
    )


def found_video(row: Json) -> Record:
    return video(
        row,
        row.get("mid"),
        title=seedb.html_text(seedb.dig(row, "title")),
        author=row.get("author"),
        published=china_time(row.get("pubdate")),
        **counts(row, views="play", score="like", comments="review", danmaku="video_review"),
        seconds=seconds(row.get("duration")),
    )


def upload(row: Json) -> Record:
    return video(
        row,
        row.get("mid"),
        author=row.get("author"),
        published=china_time(row.get("created")),
        **counts(row, views="play", comments="comment"),
        seconds=seconds(row.get("length")),
    )


def favorite(row: Json) -> Record:
    return video(
        row,
        seedb.dig(row, "upper.mid", None),
        author=seedb.dig(row, "upper.name", None),
        published=china_time(row.get("pubtime")),
        saved=china_time(row.get("fav_time")),
        **counts(row, views="cnt_info.play", seconds="duration"),
    )


def person(mid: int | str, name: str | None, **fields: Any) -> Record:
    return seedb.record(url=f"{SPACE}/{mid}", id=str(mid), title=name, **fields)


def found_user(row: Json) -> Record:
    figures = counts(row, followers="fans", videos="videos")
    return person(seedb.dig(row, "mid"), seedb.dig(row, "uname"), **figures, text=row.get("usign"))


def followed(row: Json) -> Record:
    since = china_time(row.get("mtime"))
    return person(seedb.dig(row, "mid"), row.get("uname"), since=since, text=row.get("sign"))


def watched(row: Json) -> Record:
    bvid = seedb.dig(row, "history.bvid", None)
    return seedb.record(
        url=f"{SITE}/video/{bvid}" if bvid else row.get("uri"),
        id=bvid,
        title=seedb.dig(row, "title"),
        **pick(row, type="history.business", author="author_name", seconds="duration"),
        watched=china_time(row.get("view_at")),
        progress=row.get("duration" if row.get("progress") == -1 else "progress"),
    )


def chapter(row: Json) -> Record:
    points = [pick(point, start="timestamp", text="content") for point in row.get("part_outline") or ()]
    return {**pick(row, start="timestamp", title="title"), "points": points}


def comment(row: Json, bvid: str) -> Record:
    id = seedb.dig(row, "rpid_str")
    return seedb.record(
        url=f"{SITE}/video/{bvid}#reply{id}",
        id=id,
        author=seedb.dig(row, "member.uname"),
        published=china_time(row.get("ctime")),
        **counts(row, score="like", comments="rcount"),
        text=seedb.dig(row, "content.message"),
    )


def dynamic(row: Json) -> Record:
    id, modules = seedb.dig(row, "id_str"), seedb.dig(row, "modules")
    body = pick(
        modules.get("module_dynamic"),
        text="desc.text",
        summary="major.opus.summary.text",
        title="major.opus.title",
        video_title="major.archive.title",
        bvid="major.archive.bvid",
    )
    original = seedb.dig(row, "orig.id_str", None)
    return seedb.record(
        url=f"https://t.bilibili.com/{id}",
        id=id,
        type=seedb.dig(row, "type").removeprefix("DYNAMIC_TYPE_").lower(),
        title=body["title"] or body["video_title"],
        link=f"{SITE}/video/{body['bvid']}"
        if body["bvid"]
        else original and f"https://t.bilibili.com/{original}",
        author=seedb.dig(modules, "module_author.name"),
        published=china_time(seedb.dig(modules, "module_author.pub_ts", None)),
        **counts(modules, score="module_stat.like.count", comments="module_stat.comment.count"),
        text=body["text"] or body["summary"],
    )


def seconds(clock: Json) -> int | None:
    """The seconds in `1:24` or `1:02:03`, or None."""
    if not re.fullmatch(r"\d+(:\d+)+", str(clock)):
        return None
    return sum(int(part) * 60**place for place, part in enumerate(reversed(clock.split(":"))))
