"""What YouTube's watch page holds: the player's refusals, its captions, and the comments."""

from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import _pages
import _refusals
import _youtube_api as api
from _typedefs import Json, Params, Record, RecordPage, Records
from _youtube_api import SITE

import seedb
from seedb import dig, iso_date, parse_count, record

PLAY_WITH_CAPTIONS = """language => {
  const player = document.querySelector("#movie_player");
  player.querySelector("video").muted = true;
  player.loadModule("captions");
  player.setOption("captions", "track", {languageCode: language});
  player.playVideo();
}"""


def refusal(player: Json) -> seedb.Error | None:
    status = dig(player, "playabilityStatus.status")
    reason = dig(player, "playabilityStatus.reason", "the video is unavailable")
    if status == "LOGIN_REQUIRED":
        code = "BLOCKED" if "not a bot" in reason else "NEED_LOGIN"
        return seedb.Error(code, reason, "sign in: seedb login youtube.com")
    return None if status == "OK" else _refusals.not_found(reason)


def caption_tracks(player: Json) -> Json:
    return dig(player, "captions.playerCaptionsTracklistRenderer.captionTracks", [])


def comments(id: str, token: str, with_replies: bool, limit: int) -> Records:
    """A video's comments, each before its replies. A batch is fetched only when its turn comes."""
    # What comes next, last first: a comment's record, or the token of a batch with the comment above it.
    waiting: list[Any] = []

    async def page(batch: tuple[str, Record | None]) -> RecordPage:
        token, parent = batch
        reply = await api.as_guest("next", continuation=token)
        lists = seedb.find_all(dig(reply, "onResponseReceivedEndpoints"), "continuationItems")
        bodies = {dig(body, "key"): body for body in seedb.find_all(reply, "commentEntityPayload")}
        items = [item for one in lists for item in one]
        waiting.extend(reversed(list(_threads(id, items, bodies, parent, with_replies))))
        found = []
        while waiting and isinstance(waiting[-1], dict):
            found.append(waiting.pop())
        following = waiting.pop() if waiting else None
        return seedb.ListPage(found, following, more=bool(following))

    return seedb.paged(page, limit, start=(token, None), empty=f"video {id} has no comments")


def _threads(
    id: str, items: list[Json], bodies: dict[str, Json], parent: Record | None, with_replies: bool
) -> Iterator[Record | tuple[str, Record | None]]:
    """The comments in `items`, each before its replies, and `(token, parent)` where more must be fetched."""
    for item in items:
        if not item.keys() & {"commentThreadRenderer", "commentViewModel", "commentRenderer"}:
            if token := api.token([item.get(kind) for kind in api.MORE]):
                yield token, parent
            continue
        thread = item.get("commentThreadRenderer", item)
        body = bodies.get(api.first(thread.get("commentViewModel"), "commentKey"))
        if not body:
            raise seedb.changed("a comment has no `commentEntityPayload`")
        yield (comment := _comment(id, body, parent))
        if not with_replies:
            continue
        # Replies come inline, behind a token, or both.
        if inline := dig(thread, "replies.commentRepliesRenderer.subThreads", None):
            yield from _threads(id, inline, bodies, comment, with_replies)
        elif token := api.token(thread.get("replies")):
            yield token, comment


def _comment(id: str, body: Json, parent: Record | None) -> Record:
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


async def captions(tab: seedb.Tab, id: str, language: str | None) -> tuple[Record, Record]:
    page = await _pages.checked(tab, wait="#movie_player video")
    if urlsplit(tab.url).hostname == "consent.youtube.com":
        raise _refusals.blocked("youtube.com", "YouTube asks for consent to cookies")
    player = seedb.embedded_json("\n".join(page.xpath("//script/text()")), "ytInitialPlayerResponse")
    tracks = sorted(caption_tracks(player), key=lambda track: track.get("kind") == "asr")
    if not tracks:
        raise refusal(player) or seedb.Error("EMPTY", f"video {id} has no captions", "try another video")
    # Automatic captions are in the language that is spoken.
    wanted = language or dig(tracks[-1 if tracks[-1].get("kind") == "asr" else 0], "languageCode")
    own = [t for t in tracks if f"{dig(t, 'languageCode')}-".lower().startswith(f"{wanted}-".lower())]
    track = (own or tracks)[0]
    play = partial(tab.eval, PLAY_WITH_CAPTIONS, args=[track["languageCode"]])
    # An advertisement may play first.
    signed = await _pages.provoked(tab, f"/api/timedtext?*v={id}", play, wait=60)
    params: Params = dict(parse_qsl(urlsplit(signed.url).query))
    params |= {"lang": track["languageCode"], "kind": track.get("kind"), "fmt": "json3"}
    params |= {"name": track.get("trackName") or None, "tlang": None if own else wanted}
    response = (await tab.request(f"{SITE}/api/timedtext", params=params)).check()
    if not response.content:
        raise _refusals.blocked("youtube.com", "YouTube withheld the captions")
    automatic = track.get("kind") == "asr" or not own
    return {"language": wanted, "automatic": automatic or None}, response.json()
