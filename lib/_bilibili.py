"""Bilibili's envelope, ids and record shapes."""

import re
from urllib.parse import parse_qs, urlsplit

from _fields import china_time, counts, pick, rows
from _refusals import blocked, need_login, not_found

import seedb

SITE = "https://www.bilibili.com"
SPACE = "https://space.bilibili.com"
PIECE_BYTES = 4 << 20


async def api(path, **params):
    tab = await seedb.tab(SITE)
    return unwrap(await tab.request(f"https://api.bilibili.com{path}", params=params))


def unwrap(response):
    body = response.check().json()
    code = seedb.dig(body, "code")
    said = f"Bilibili answered {code}: {body.get('message')}"
    if code == -101:
        raise need_login(SITE, said)
    if code in (-352, -403, -412, -509, -799):
        raise blocked(SITE, f"{said} (its risk control, which signing in often clears)")
    if code in (-404, 62002, 62004, 62012, 22115):
        raise not_found(f"{said} (it is missing or private)")
    if code == 12002:
        raise seedb.Error("EMPTY", "comments are switched off", "try another video")
    if code == -400:
        raise seedb.Error("BAD_VALUE", said, "check the arguments")
    if code:
        raise seedb.changed(said)
    if body.get("data", True) is None or "v_voucher" in (body.get("data") or ()):
        raise blocked(SITE, "Bilibili withheld the data: it is private, or needs a login")
    return seedb.dig(body, "data")


async def view(video):
    """A video's data, and that of the part which the address picks with `?p=`."""
    if short := re.match(r"\s*(?:https?://)?b23\.tv/(\w+)", video):
        video = (await seedb.request(f"https://b23.tv/{short[1]}")).url
    id = seedb.find_id(
        video, r"BV[0-9A-Za-z]{10}|(?:av)?\d+", r"bilibili\.com/video/{}", what="a Bilibili video"
    )
    key = {"bvid": id} if id.startswith("BV") else {"aid": id.removeprefix("av")}
    data = await api("/x/web-interface/view", **key)
    wanted = parse_qs(urlsplit(video).query).get("p", ["1"])[0]
    for part in rows(data, "pages"):
        if str(part.get("page")) == wanted:
            return data, {"bvid": seedb.dig(data, "bvid"), "cid": seedb.dig(part, "cid"), "p": wanted}
    raise not_found(f"{id} has no part {wanted}")


async def save_stream(url, path):
    """In pieces and from the tab, since the media servers answer only the site's own pages."""
    tab = await seedb.tab(SITE)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.part")
    try:
        with partial.open("wb") as file:
            while True:
                start = file.tell()
                piece = await tab.request(url, headers={"Range": f"bytes={start}-{start + PIECE_BYTES - 1}"})
                if start and piece.status == 416:
                    break
                file.write(piece.check().content)
                if piece.status != 206 or len(piece.content) < PIECE_BYTES:
                    break
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def user_id(user):
    return seedb.find_id(user, r"\d+", r"space\.bilibili\.com/{}", what="a Bilibili user")


def video(row, author_id, **fields):
    """What every list of videos has in common."""
    bvid = seedb.dig(row, "bvid")
    own = {"url": f"{SITE}/video/{bvid}", "id": bvid, "title": seedb.dig(row, "title")}
    return seedb.record(**own | fields, author_id=author_id and str(author_id))


def full_video(row, **fields):
    return video(
        row,
        seedb.dig(row, "owner.mid"),
        author=seedb.dig(row, "owner.name"),
        published=china_time(row.get("pubdate")),
        **counts(row, views="stat.view", score="stat.like", comments="stat.reply", seconds="duration"),
        **fields,
    )


def found_video(row):
    return video(
        row,
        row.get("mid"),
        title=seedb.html_text(seedb.dig(row, "title")),
        author=row.get("author"),
        published=china_time(row.get("pubdate")),
        **counts(row, views="play", score="like", comments="review", danmaku="video_review"),
        seconds=seconds(row.get("duration")),
    )


def upload(row):
    return video(
        row,
        row.get("mid"),
        author=row.get("author"),
        published=china_time(row.get("created")),
        **counts(row, views="play", comments="comment"),
        seconds=seconds(row.get("length")),
    )


def favorite(row):
    return video(
        row,
        seedb.dig(row, "upper.mid", None),
        author=seedb.dig(row, "upper.name", None),
        published=china_time(row.get("pubtime")),
        saved=china_time(row.get("fav_time")),
        **counts(row, views="cnt_info.play", seconds="duration"),
    )


def person(mid, name, **fields):
    return seedb.record(url=f"{SPACE}/{mid}", id=str(mid), title=name, **fields)


def comment(row, bvid):
    id = seedb.dig(row, "rpid_str")
    return seedb.record(
        url=f"{SITE}/video/{bvid}#reply{id}",
        id=id,
        author=seedb.dig(row, "member.uname"),
        published=china_time(row.get("ctime")),
        **counts(row, score="like", comments="rcount"),
        text=seedb.dig(row, "content.message"),
    )


def dynamic(row):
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


def seconds(clock):
    """From `1:24` or `1:02:03`."""
    if not re.fullmatch(r"\d+(:\d+)+", str(clock)):
        return None
    return sum(int(part) * 60**place for place, part in enumerate(reversed(clock.split(":"))))
