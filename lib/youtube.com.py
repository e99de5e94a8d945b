"""YouTube, through the API that its own pages use.

Public lists need no browser. A tab is used for personal lists, for videos that want a login, and for
transcripts, whose address works only with a token from the page's player. Lists and comments state an
age such as "2 years ago", so their `published` is that rough; `video` gives the exact moment.
"""

import re
from contextlib import aclosing
from functools import partial
from itertools import groupby
from typing import Literal
from urllib.parse import parse_qsl, quote, urlsplit

import _pages
import _prose
import _refusals
import _youtube_api as api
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
PLAY_WITH_CAPTIONS = """language => {
  const player = document.querySelector("#movie_player");
  player.querySelector("video").muted = true;
  player.loadModule("captions");
  player.setOption("captions", "track", {languageCode: language});
  player.playVideo();
}"""


async def search(query: str, *, limit: int = 20):
    """Search videos.

    @example search("sqlite", limit=2)
    @evidence recorded
    """
    reply = await api.as_guest("search", query=query, params=ONLY_VIDEOS)
    rows = dig(reply, "contents.twoColumnSearchResultsRenderer.primaryContents")
    return api.listing(api.as_guest, "search", rows, limit, f"nothing matches {query!r}")


async def video(video: str):
    """A video's facts and description, by id or address; `score` is its likes.

    @example video("jNQXAC9IVRw")
    @login optional private, members' and age-gated videos
    @evidence recorded
    """
    id = _video_id(video)
    player = await api.as_guest("player", videoId=id)
    gated = dig(player, "playabilityStatus.status") == "LOGIN_REQUIRED" and "videoDetails" not in player
    if gated and (call := await api.as_user()):
        player = await call("player", videoId=id)
    if "videoDetails" not in player:
        raise _refusal(player) or seedb.changed("the response has no `videoDetails`")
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
        captions=list(dict.fromkeys(dig(track, "languageCode") for track in _tracks(player))),
        text=details.get("shortDescription"),
    )


async def comments(
    video: str, *, sort: Literal["top", "new"] = "top", replies: bool = False, limit: int = 20
):
    """A video's comments; with `--replies`, each is followed by its replies, which count in the limit.

    @example comments("jNQXAC9IVRw", limit=3, replies=True)
    @evidence recorded
    """
    id = _video_id(video)
    watch = dig(await api.as_guest("next", videoId=id), "contents")
    sections = seedb.find_all(watch, "itemSectionRenderer")
    token = api.token(
        [part.get("contents") for part in sections if part.get("targetId") == "comments-section"]
    )
    if not token:
        if not api.first(watch, "videoPrimaryInfoRenderer"):
            raise _refusals.not_found(f"video {id} does not exist, or is private")
        raise seedb.Error("EMPTY", f"video {id} has its comments turned off", "try another video")
    if sort == "new":
        menu = api.first(await api.as_guest("next", continuation=token), "sortFilterSubMenuRenderer")
        token = api.token(dig(menu, "subMenuItems.1"))
    return seedb.take(_comments(id, token, replies), limit, empty=f"video {id} has no comments")


async def transcript(video: str, *, language: str | None = None):
    """A video's captions, a record for each half minute. A language that it lacks is machine-translated.

    The video plays muted in a background tab until its player has asked for captions.

    @example transcript("jNQXAC9IVRw")
    @login optional private, members' and age-gated videos
    """
    id = _video_id(video)
    tab = await seedb.tab(SITE)
    await tab.goto(f"{SITE}/watch", params={"v": id})
    try:
        track, captions = await _captions(tab, id, language)
    finally:
        await tab.goto(f"{SITE}/robots.txt")  # A lent tab stays open, and would play on.
    spoken = [event for event in dig(captions, "events") if event.get("segs")]
    if not spoken:
        raise seedb.Error("EMPTY", f"the captions of video {id} hold no text", "try another --language")
    for _, events in groupby(spoken, lambda event: event.get("tStartMs", 0) // 30_000):
        events = list(events)
        start = events[0].get("tStartMs", 0) // 1000
        lines = ("".join(part.get("utf8", "") for part in event["segs"]) for event in events)
        if text := " ".join(" ".join(lines).split()):
            yield record(url=f"{SITE}/watch?v={id}&t={start}s", start=start, **track, text=text)


async def channel(name: str):
    """A channel, by `@handle`, id or address.

    @example channel("@creativecommons")
    @evidence recorded
    """
    reply = await _browse(api.as_guest, await _channel_id(name))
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


async def videos(channel: str, *, kind: Literal["videos", "shorts", "streams"] = "videos", limit: int = 30):
    """A channel's videos, newest first.

    @example videos("@creativecommons", limit=2)
    @evidence recorded
    """
    shown = _selected_tab(await _browse(api.as_guest, await _channel_id(channel), params=TABS[kind]))
    # A channel without that tab shows its home tab instead.
    if not dig(shown, "endpoint.commandMetadata.webCommandMetadata.url", "").endswith(f"/{kind}"):
        raise seedb.Error("EMPTY", f"{channel} has no {kind}", "try another --kind")
    return api.listing(api.as_guest, "browse", dig(shown, "content"), limit, f"{channel} has no {kind}")


async def playlist(playlist: str, *, limit: int = 100):
    """The videos of a public or unlisted playlist, by id or address.

    @example playlist("PLFuK0VAIne9J9IgbRJAci", limit=2)
    """
    id = seedb.find_id(playlist, r"[\w-]+", r"youtu.*[?&]list={}", what="a YouTube playlist")
    rows = dig(_selected_tab(await _browse(api.as_guest, f"VL{id}")), "content")
    return api.listing(api.as_guest, "browse", rows, limit, "the playlist is empty")


async def feeds(
    feed: Literal["subscriptions", "history", "later", "liked"] = "subscriptions", *, limit: int = 30
):
    """One of the signed-in user's own lists of videos.

    @example feeds("subscriptions", limit=1)
    @login required
    """
    call = await api.as_user()
    if not call:
        raise _refusals.need_login("youtube.com")
    rows = dig(_selected_tab(await _browse(call, FEEDS[feed])), "content")
    return api.listing(call, "browse", rows, limit, f"the list `{feed}` is empty")


async def read(tab, *, section=None):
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


def _video_id(video):
    places = (r"youtube\.com/watch\?(?:.*&)?v={}", r"youtu\.be/{}", r"youtube\.com/(?:shorts|embed|live)/{}")
    return seedb.find_id(video, r"[\w-]{11}", *places, what="a YouTube video")


async def _channel_id(name):
    places = (r"youtube\.com/(?:channel/)?{}",)
    found = seedb.find_id(name, r"(?:@|c/|user/)?[\w.·-]+", *places, what="a YouTube channel")
    if re.fullmatch(r"UC[\w-]{22}", found):
        return found
    if "youtube.com" in name and found in ("watch", "playlist", "shorts", "live", "embed", "results", "feed"):
        raise seedb.Error("BAD_VALUE", f"{name!r} is not a channel", "`video` gives a video's `channel`")
    path = found if re.match("@|c/|user/", found) else f"@{found}"
    reply = await api.as_guest("navigation/resolve_url", url=f"{SITE}/{quote(path, safe='@/')}")
    if not (id := dig(dig(reply, "endpoint"), "browseEndpoint.browseId", None)):
        raise seedb.Error("NOT_FOUND", f"there is no channel {path}", "check the handle")
    return id


async def _browse(call, id, **body):
    reply = await call("browse", browseId=id, **body)
    if "contents" not in reply and reply.get("alerts"):
        raise seedb.Error("NOT_FOUND", api.text(api.first(reply["alerts"], "text")), "check the id")
    return reply


def _selected_tab(reply):
    tabs = list(seedb.find_all(dig(reply, "contents"), "tabRenderer"))
    return next((tab for tab in tabs if tab.get("selected")), None) or dig(tabs, "0")


def _refusal(player):
    status = dig(player, "playabilityStatus.status")
    reason = dig(player, "playabilityStatus.reason", "the video is unavailable")
    if status == "LOGIN_REQUIRED":
        code = "BLOCKED" if "not a bot" in reason else "NEED_LOGIN"
        return seedb.Error(code, reason, "sign in: seedb login youtube.com")
    return None if status == "OK" else _refusals.not_found(reason)


def _tracks(player):
    return dig(player, "captions.playerCaptionsTracklistRenderer.captionTracks", [])


async def _comments(id, token, with_replies, parent=None):
    asked = set()
    while token and token not in asked:
        asked.add(token)
        reply = await api.as_guest("next", continuation=token)
        pages = seedb.find_all(dig(reply, "onResponseReceivedEndpoints"), "continuationItems")
        items = [item for page in pages for item in page]
        bodies = {dig(body, "key"): body for body in seedb.find_all(reply, "commentEntityPayload")}
        token = api.token([item.get("continuationItemRenderer") for item in items])
        for item in items:
            thread = item.get("commentThreadRenderer", item)
            if not item.keys() & {"commentThreadRenderer", "commentViewModel", "commentRenderer"}:
                continue
            body = bodies.get(api.first(thread.get("commentViewModel"), "commentKey"))
            if not body:
                raise seedb.changed("a comment has no `commentEntityPayload`")
            yield (comment := _comment(id, body, parent))
            if with_replies:
                below = _comments(id, api.token(thread.get("replies")), with_replies, comment)
                async with aclosing(below):
                    async for answer in below:
                        yield answer


def _comment(id, body, parent):
    comment_id = dig(body, "properties.commentId")
    return record(
        url=f"{SITE}/watch?v={id}&lc={comment_id}",
        id=comment_id,
        author=dig(body, "author.displayName", None),
        published=iso_date(dig(body, "properties.publishedTime", None)),
        score=parse_count(dig(body, "toolbar.likeCountNotliked", "")) or 0,
        comments=parse_count(dig(body, "toolbar.replyCount", "")),
        parent=parent and parent["id"],
        depth=parent["depth"] + 1 if parent else 0,
        text=dig(body, "properties.content.content", ""),
    )


async def _captions(tab, id, language):
    page = await _pages.checked(tab, wait="#movie_player video")
    if urlsplit(tab.url).hostname == "consent.youtube.com":
        raise _refusals.blocked("youtube.com", "YouTube asks for consent to cookies")
    player = seedb.embedded_json("\n".join(page.xpath("//script/text()")), "ytInitialPlayerResponse")
    tracks = sorted(_tracks(player), key=lambda track: track.get("kind") == "asr")
    if not tracks:
        raise _refusal(player) or seedb.Error("EMPTY", f"video {id} has no captions", "try another video")
    # Automatic captions are in the language that is spoken.
    wanted = language or dig(tracks[-1 if tracks[-1].get("kind") == "asr" else 0], "languageCode")
    own = [t for t in tracks if f"{dig(t, 'languageCode')}-".lower().startswith(f"{wanted}-".lower())]
    track = (own or tracks)[0]
    play = partial(tab.eval, PLAY_WITH_CAPTIONS, args=[track["languageCode"]])
    # An advertisement may play first.
    signed = await _pages.provoked(tab, f"/api/timedtext?*v={id}", play, wait=60)
    params = dict(parse_qsl(urlsplit(signed.url).query))
    params |= {"lang": track["languageCode"], "kind": track.get("kind"), "fmt": "json3"}
    params |= {"name": track.get("trackName") or None, "tlang": None if own else wanted}
    response = (await tab.request(f"{SITE}/api/timedtext", params=params)).check()
    if not response.content:
        raise _refusals.blocked("youtube.com", "YouTube withheld the captions")
    automatic = track.get("kind") == "asr" or not own
    return {"language": wanted, "automatic": automatic or None}, response.json()
