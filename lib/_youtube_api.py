"""YouTube's own API (`youtubei`): calls as a guest or as the user, and the rows of its lists."""

import hashlib
import re
from collections.abc import Awaitable, Callable, Iterator
from typing import Any
from urllib.parse import quote

from _typedefs import Json, Params, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, parse_count, record

SITE = "https://www.youtube.com"
CONTEXT = {"client": {"clientName": "WEB", "clientVersion": "2.20260708.00.00", "hl": "en", "gl": "US"}}
ROWS = ("videoRenderer", "playlistVideoRenderer", "lockupViewModel", "shortsLockupViewModel")
MORE = ("continuationItemRenderer", "continuationItemViewModel")
# Suggestions and advertisements stand among the rows.
ASIDES = ("shelfRenderer", "reelShelfRenderer", "gridShelfViewModel", "richSectionRenderer", "adSlotRenderer")
REDIRECTS = 3
# `as_guest`, or what `as_user` gives.
ApiCall = Callable[..., Awaitable[Json]]


async def as_guest(endpoint: str, visitor: str | None = None, /, **body: Any) -> Json:
    return await _call(seedb.fetch, endpoint, body, record(**{"x-goog-visitor-id": visitor}))


async def as_user() -> ApiCall | None:
    """A function like `as_guest` that calls as the account in use; None if nobody is signed in."""
    tab = await seedb.tab(SITE)
    home = await tab.fetch(f"{SITE}/", shape=str)
    secret = await tab.cookie("SAPISID")
    if not secret or not re.search(r'"LOGGED_IN":\s*true', home):
        return None
    settings = dict(re.findall(r'"(SESSION_INDEX|DELEGATED_SESSION_ID)":\s*"?(\d+)', home))

    async def call(endpoint: str, visitor: str | None = None, /, **body: Any) -> Json:
        seconds = int(seedb.now().timestamp())
        digest = hashlib.sha1(f"{seconds} {secret} {SITE}".encode()).hexdigest()
        headers = {
            "authorization": f"SAPISIDHASH {seconds}_{digest}",
            "x-origin": SITE,
            "x-goog-visitor-id": visitor,
            "x-goog-authuser": settings.get("SESSION_INDEX", "0"),
            "x-goog-pageid": settings.get("DELEGATED_SESSION_ID"),
        }
        return await _call(tab.fetch, endpoint, body, record(**headers))

    return call


async def _call(fetch: Callable[..., Awaitable[Json]], endpoint: str, body: Json, headers: Params) -> Json:
    url = f"{SITE}/youtubei/v1/{endpoint}?prettyPrint=false"
    return await fetch(url, json={"context": CONTEXT, **body}, headers=headers, shape=dict)


def text(node: Json) -> str:
    """A node's text, which comes as `simpleText`, `content` or `runs`."""
    node = node or {}
    runs = "".join(run.get("text", "") for run in node.get("runs", ()))
    return node.get("simpleText") or node.get("content") or runs


def first(data: Json, *keys: str) -> Json:
    return next(seedb.find_all(data, *keys), None)


def token(data: Json) -> str:
    command = first(data, "continuationCommand")
    # In a `continuationItemViewModel`, one command holds another.
    return command and (command.get("token") or token(command))


def labels(data: Json) -> list[str]:
    """The short facts under a title, such as `28 views`."""
    return [text(part.get("text")) for parts in seedb.find_all(data, "metadataParts") for part in parts]


def count(facts: list[str], unit: str) -> int | None:
    found = next((fact for fact in facts if re.fullmatch(rf"(No|[\d.,]+\s?\w*) {unit}s?", fact)), None)
    return (parse_count(found) or 0) if found else None


def listing(call: ApiCall, endpoint: str, opening: Json, rows: Json, limit: int, empty: str) -> Records:
    """The videos of a list whose first page is `rows` in the reply `opening`, and of the pages after it."""

    reply = opening

    async def page(continuation: str | None) -> RecordPage:
        nonlocal reply
        data = rows
        if continuation:
            # Without the visitor's id from the last reply, some lists repeat a page for ever.
            reply = await call(
                endpoint, dig(reply, "responseContext.visitorData", None), continuation=continuation
            )
            data = list(seedb.find_all(reply, "continuationItems"))
        parts = list(_parts(data))
        found = [row for kind, node in parts if kind in ROWS and (row := _row(kind, node))]
        if not continuation and not parts:
            raise seedb.changed("the list holds neither videos nor a message that it is empty")
        following = next((token(node) for kind, node in parts if kind in MORE), None)
        return seedb.ListPage(found, following, more=bool(following))

    return seedb.paged(page, limit, empty=empty)


def _parts(data: Json) -> Iterator[tuple[str, Json]]:
    known = (*ROWS, *MORE, "messageRenderer", "backgroundPromoRenderer")
    if isinstance(data, list):
        for value in data:
            yield from _parts(value)
    elif isinstance(data, dict):
        for key, value in data.items():
            if key in known:
                yield key, value
            elif key not in ASIDES and key != "header":
                yield from _parts(value)


def _row(kind: str, node: Json) -> Record | None:
    if kind == "shortsLockupViewModel":
        id, title = dig(first(node, "reelWatchEndpoint"), "videoId"), dig(node, "overlayMetadata.primaryText")
        return _video(id, title, [text(dig(node, "overlayMetadata.secondaryText", None))])
    if kind == "lockupViewModel":
        if dig(node, "contentType") != "LOCKUP_CONTENT_TYPE_VIDEO":
            return None
        about = dig(node, "metadata.lockupMetadataViewModel")
        rows = first(about, "metadataRows") or []
        length = dig(first(node.get("contentImage"), "thumbnailBadgeViewModel"), "text", "")
        author = dig(labels(rows), "0", None) if len(rows) > 1 else None
        return _video(dig(node, "contentId"), dig(about, "title"), labels(rows), author, length)
    facts = [text(node.get("viewCountText")), text(node.get("publishedTimeText"))]
    facts += [run.get("text", "") for run in dig(node, "videoInfo.runs", [])]
    author = text(node.get("ownerText") or node.get("shortBylineText"))
    return _video(dig(node, "videoId"), dig(node, "title"), facts, author, text(node.get("lengthText")))


def _video(id: str, title: Json, facts: list[str], author: str | None = None, length: str = "") -> Record:
    places = length.split(":") if re.fullmatch(r"\d+(:\d+)+", length) else []
    return record(
        url=f"{SITE}/watch?v={id}",
        id=id,
        title=text(title),
        author=author,
        published=iso_date(next((fact for fact in facts if fact.endswith(" ago")), None)),
        views=count(facts, "view"),
        seconds=sum(int(part) * 60**power for power, part in enumerate(reversed(places))) or None,
    )


def video_id(video: str) -> str:
    places = (
        r"youtube\.com/watch\?(?:.*&)?v={}",
        r"youtu\.be/{}",
        r"youtube(?:-nocookie)?\.com/(?:shorts|embed|live)/{}",
    )
    return seedb.find_id(video, r"[\w-]{11}", *places, what="a YouTube video")


async def channel_id(name: str) -> str:
    places = (r"youtube\.com/(?:channel/)?{}",)
    found = seedb.find_id(name, r"(?:@|c/|user/)?[^\s/?#:@]+", *places, what="a YouTube channel")
    if re.fullmatch(r"UC[\w-]{22}", found):
        return found
    if "youtube.com" in name and found in ("watch", "playlist", "shorts", "live", "embed", "results", "feed"):
        raise seedb.Error("BAD_VALUE", f"{name!r} is not a channel", "`video` gives a video's `channel`")
    # youtube.com/name is an older kind of address, and may be another channel than @name.
    path = found if re.match("@|c/|user/", found) or "youtube.com" in name else f"@{found}"
    url = f"{SITE}/{quote(path, safe='@/')}"
    for _ in range(REDIRECTS):
        endpoint = dig(await as_guest("navigation/resolve_url", url=url), "endpoint")
        if id := dig(endpoint, "browseEndpoint.browseId", None):
            return str(id)
        if not (url := dig(endpoint, "urlEndpoint.url", None)):
            break
    raise seedb.Error("NOT_FOUND", f"there is no channel {path}", "check the handle")


async def browse(call: ApiCall, id: str, **body: Any) -> Json:
    for _ in range(REDIRECTS):
        reply = await call("browse", browseId=id, **body)
        moved = first(reply.get("onResponseReceivedActions"), "navigateAction")
        if "contents" in reply or not (id := dig(moved, "endpoint.browseEndpoint.browseId", None)):
            break
    if "contents" not in reply and reply.get("alerts"):
        raise seedb.Error("NOT_FOUND", text(first(reply["alerts"], "text")), "check the id")
    return reply


def selected_tab(reply: Json) -> Json:
    tabs = list(seedb.find_all(dig(reply, "contents"), "tabRenderer"))
    return next((tab for tab in tabs if tab.get("selected")), None) or dig(tabs, "0")
