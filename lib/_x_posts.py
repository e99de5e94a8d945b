"""The posts in X's timelines, as records."""

import html
import re
from collections.abc import Iterator

from _typedefs import Json, Record

import seedb
from seedb import dig, iso_date, record

SITE = "https://x.com"


def in_timeline(steps: list[Json]) -> Iterator[Record]:
    for step in sorted(steps, key=lambda step: step.get("type") != "TimelinePinEntry"):
        for entry in step.get("entries") or step.get("moduleItems") or [step.get("entry", {})]:
            if entry.get("entryId", "").startswith("tweetdetailrelatedtweets"):
                continue
            for item in seedb.find_all(entry, "itemContent"):
                post = "promotedMetadata" not in item and _post(dig(item, "tweet_results.result", {}))
                if post:
                    yield post | record(pinned=step.get("type") == "TimelinePinEntry" or None)


def _post(result: Json) -> Record | None:
    result = result.get("tweet", result)
    if not result or result.get("__typename") in ("TweetTombstone", "TweetUnavailable"):
        return None
    legacy, author = dig(result, "legacy"), handle(dig(result, "core.user_results.result"))
    own = record(url=f"{SITE}/{author}/status/{dig(result, 'rest_id')}", id=result["rest_id"])
    # A repost's own text is cut short, and its own counts are zero.
    if original := _post(dig(legacy, "retweeted_status_result.result", {})):
        return original | {"reposted_by": author, "reposted": iso_date(legacy.get("created_at"))}
    quoted = dig(result, "quoted_status_result.result", {})
    quoted = _post(quoted) if "legacy" in quoted.get("tweet", quoted) else None
    media = dig(legacy, "extended_entities.media", [])
    return own | record(
        author=author,
        published=iso_date(legacy.get("created_at")),
        score=legacy.get("favorite_count"),
        comments=legacy.get("reply_count"),
        reposts=legacy.get("retweet_count"),
        views=seedb.parse_count(dig(result, "views.count", None)),
        parent=legacy.get("in_reply_to_status_id_str"),
        text=_text(result, media),
        media=[_media_url(item) for item in media],
        quoted=quoted and {key: quoted[key] for key in ("url", "author", "text") if key in quoted},
    )


def _text(result: Json, media: list[Json]) -> str:
    note = dig(result, "note_tweet.note_tweet_results.result", None)
    text = dig(note, "text") if note else html.unescape(dig(result, "legacy.full_text"))
    links = dig(note, "entity_set.urls", []) + dig(result, "legacy.entities.urls", [])
    targets = {link.get("url"): link.get("expanded_url") or link.get("url") for link in links}
    targets |= {item.get("url"): "" for item in media}
    return re.sub(r"https?://t\.co/\w+", lambda short: targets.get(short[0], short[0]), text).strip()


def _media_url(item: Json) -> str:
    best = max(dig(item, "video_info.variants", []), key=lambda one: one.get("bitrate", 0), default=None)
    return str(dig(best, "url") if best else dig(item, "media_url_https"))


def handle(user: Json) -> str:
    return str(dig(user, "core.screen_name", None) or dig(user, "legacy.screen_name"))
