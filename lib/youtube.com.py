"""YouTube, through the API that its own pages use.

Public lists need no browser. A tab is used for personal lists, for videos that want a login, and for
transcripts, whose address works only with a token from the page's player. Lists and comments state an
age such as "2 years ago", so their `published` is that rough; `video` gives the exact moment.
"""

import re
from itertools import groupby
from typing import Literal
from urllib.parse import urlsplit

import _prose
import _refusals
import _youtube_api as api
import _youtube_watch as watch
from _typedefs import Record, Records
from _youtube_api import SITE

import seedb
from seedb import dig, iso_date, parse_count, record

PACE = 0.3

ONLY_VIDEOS = "EgIQAQ%3D%3D"
TABS = {
    "videos": "EgZ2aWRlb3PyBgQKAjoA",
    "shorts": "EgZzaG9ydHPyBgUKA5oBAA%3D%3D",
    "streams": "EgdzdHJlYW1z8gYECgJ6AA%3D%3D",
}
FEEDS = {"subscriptions": "FEsubscriptions", "history": "FEhistory", "later": "VLWL", "liked": "VLLL"}
SECTIONS = [{"id": "transcript", "title": "Transcript"}, {"id": "comments", "title": "Top comments"}]


async def search(query: str, *, limit: int = 20) -> Records:
    """Search videos.

    @example search("sqlite", limit=2)
    @evidence recorded
    """
    reply = await api.as_guest("search", query=query, params=ONLY_VIDEOS)
    rows = dig(reply, "contents.twoColumnSearchResultsRenderer.primaryContents")
    return api.listing(api.as_guest, "search", reply, rows, limit, f"nothing matches {query!r}")


async def video(video: str) -> Record:
    """A video's facts and description, by id or address; `score` is its likes.

    @example video("jNQXAC9IVRw")
    @login optional private, members' and age-gated videos
    @evidence recorded
    """
    id = api.video_id(video)
    player = await api.as_guest("player", videoId=id)
    gated = dig(player, "playabilityStatus.status") == "LOGIN_REQUIRED" and "videoDetails" not in player
    if gated and (call := await api.as_user()):
        player = await call("player", videoId=id)
    if "videoDetails" not in player:
        raise watch.refusal(player) or seedb.changed("the response has no `videoDetails`")
    details, more = player["videoDetails"], dig(player, "microformat.playerMicroformatRenderer", {})
    return record(
        url=f"{SITE}/watch?v={id}",
        id=id,
        title=dig(details, "title"),
        author=details.get("author"),
        channel=f"{SITE}/channel/{dig(details, 'channelId')}",
        published=iso_date(more.get("publishDate")),
        score=parse_count(more.get("likeCount")),
        views=parse_count(details.get("viewCount")),
        seconds=parse_count(details.get("lengthSeconds")),
        category=more.get("category"),
        tags=details.get("keywords"),
        captions=list(dict.fromkeys(dig(track, "languageCode") for track in watch.caption_tracks(player))),
        text=details.get("shortDescription"),
    )


async def comments(
    video: str, *, sort: Literal["top", "new"] = "top", replies: bool = False, limit: int = 20
) -> Records:
    """A video's comments; with `--replies`, each is followed by its replies, which count in the limit.

    @example comments("jNQXAC9IVRw", limit=3, replies=True)
    @evidence recorded
    """
    id = api.video_id(video)
    page = dig(await api.as_guest("next", videoId=id), "contents")
    sections = seedb.find_all(page, "itemSectionRenderer")
    token = api.token(
        [part.get("contents") for part in sections if part.get("targetId") == "comments-section"]
    )
    if not token:
        if not api.first(page, "videoPrimaryInfoRenderer"):
            raise _refusals.not_found(f"video {id} does not exist, or is private")
        raise seedb.Error("EMPTY", f"video {id} has its comments turned off", "try another video")
    if sort == "new":
        menu = api.first(await api.as_guest("next", continuation=token), "sortFilterSubMenuRenderer")
        token = api.token(dig(menu, "subMenuItems.1"))
    return watch.comments(id, token, replies, limit)


async def transcript(video: str, *, language: str | None = None) -> Records:
    """A video's captions, a record for each half minute. A language that it lacks is machine-translated.

    The video plays muted in a background tab until its player has asked for captions.

    @example transcript("jNQXAC9IVRw")
    @login optional private, members' and age-gated videos
    """
    id = api.video_id(video)
    tab = await seedb.tab(SITE)
    await tab.goto(f"{SITE}/watch", params={"v": id})
    try:
        track, captions = await watch.captions(tab, id, language)
    finally:
        await tab.goto(f"{SITE}/robots.txt")  # A lent tab stays open, and would play on.
    spoken = [event for event in dig(captions, "events") if event.get("segs")]
    if not spoken:
        raise seedb.Error("EMPTY", f"the captions of video {id} hold no text", "try another --language")
    for _, group in groupby(spoken, lambda event: event.get("tStartMs", 0) // 30_000):
        events = list(group)
        start = events[0].get("tStartMs", 0) // 1000
        lines = ("".join(part.get("utf8", "") for part in event["segs"]) for event in events)
        if text := " ".join(" ".join(lines).split()):
            yield record(url=f"{SITE}/watch?v={id}&t={start}s", start=start, **track, text=text)


async def channel(name: str) -> Record:
    """A channel, by `@handle`, id or address.

    @example channel("@creativecommons")
    @evidence recorded
    """
    reply = await api.browse(api.as_guest, await api.channel_id(name))
    about, facts = dig(reply, "metadata.channelMetadataRenderer"), api.labels(reply.get("header"))
    return record(
        url=f"{SITE}/channel/{dig(about, 'externalId')}",
        id=about["externalId"],
        title=dig(about, "title"),
        handle=next((fact for fact in facts if fact.startswith("@")), None),
        subscribers=api.count(facts, "subscriber"),
        videos=api.count(facts, "video"),
        text=about.get("description"),
    )


async def videos(
    channel: str, *, kind: Literal["videos", "shorts", "streams"] = "videos", limit: int = 30
) -> Records:
    """A channel's videos, newest first.

    @example videos("@creativecommons", limit=2)
    @evidence recorded
    """
    reply = await api.browse(api.as_guest, await api.channel_id(channel), params=TABS[kind])
    shown = api.selected_tab(reply)
    # A channel without that tab shows its home tab instead.
    if not dig(shown, "endpoint.commandMetadata.webCommandMetadata.url", "").endswith(f"/{kind}"):
        raise seedb.Error("EMPTY", f"{channel} has no {kind}", "try another --kind")
    return api.listing(
        api.as_guest, "browse", reply, dig(shown, "content"), limit, f"{channel} has no {kind}"
    )


async def playlist(playlist: str, *, limit: int = 100) -> Records:
    """The videos of a public or unlisted playlist, by id or address.

    @example playlist("PLFuK0VAIne9J9IgbRJAci", limit=2)
    """
    id = seedb.find_id(playlist, r"[\w-]+", r"youtu.*[?&]list={}", what="a YouTube playlist")
    reply = await api.browse(api.as_guest, f"VL{id}")
    rows = dig(api.selected_tab(reply), "content")
    return api.listing(api.as_guest, "browse", reply, rows, limit, "the playlist is empty")


async def feeds(
    feed: Literal["subscriptions", "history", "later", "liked"] = "subscriptions", *, limit: int = 30
) -> Records:
    """One of the signed-in user's own lists of videos.

    @example feeds("subscriptions", limit=1)
    @login required
    """
    call = await api.as_user()
    if not call:
        raise _refusals.need_login("youtube.com")
    reply = await api.browse(call, FEEDS[feed])
    rows = dig(api.selected_tab(reply), "content")
    return api.listing(call, "browse", reply, rows, limit, f"the list `{feed}` is empty")


async def read(tab: seedb.Tab, *, section: str | None = None) -> Record | None:
    """A video's description; its transcript and top comments are sections, loaded on demand.

    @example read("https://www.youtube.com/watch?v=jNQXAC9IVRw")
    @evidence recorded
    """
    if not re.match(r"/(watch|shorts/|live/)", urlsplit(tab.url).path):
        return None
    if section == "transcript":
        lines = [f"[{p['start'] // 60}:{p['start'] % 60:02}] {p['text']}" async for p in transcript(tab.url)]
        return {"content": _prose.paragraphs(*lines)}
    if section == "comments":
        return {"content": _prose.discussion([row async for row in await comments(tab.url, limit=40)])}
    if section:
        raise _refusals.no_section(section)
    found = await video(tab.url)
    facts = [f"{found[key]} {key}" for key in ("views", "seconds") if key in found]
    return _prose.page(found, " · ".join([*facts, found["channel"]]), found.get("text"), sections=SECTIONS)
