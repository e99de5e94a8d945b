"""Weibo's posts as records, from its API and from the cards of its search pages."""

import re

import _pages
from _fields import china_time, counts
from _typedefs import Element, Json, Record

import seedb

SITE = "https://weibo.com"
MOBILE = "https://m.weibo.cn"


def text_of(row: Json) -> str:
    return (row.get("text_raw") or seedb.html_text(seedb.dig(row, "text"))).strip("\u200b ")


def from_row(row: Json) -> Record:
    id, author = str(row.get("idstr") or seedb.dig(row, "id")), row.get("user") or {}
    short, uid = row.get("mblogid") or row.get("bid") or id, author.get("idstr") or author.get("id")
    return seedb.record(
        url=f"{SITE}/{uid}/{short}" if uid else f"{MOBILE}/detail/{id}",
        id=id,
        author=author.get("screen_name"),
        published=china_time(row.get("created_at")),
        **counts(row, score="attitudes_count", comments="comments_count", reposts="reposts_count"),
        pinned=bool(row.get("isTop")) or None,
        truncated=row.get("isLongText") or None,
        text=text_of(row),
        repost_of=from_row(row["retweeted_status"]) if row.get("retweeted_status") else None,
    )


def from_card(card: Element) -> Record:
    # A repost holds its original, with a byline and a text of its own.
    for original in card.cssselect(".card-comment"):
        original.drop_tree()
    figures = [seedb.parse_count(seedb.html_text(item)) or 0 for item in card.cssselect(".card-act li")][-3:]
    text = _pages.text(card, "[node-type=feed_list_content_full]", "[node-type=feed_list_content]")
    address = _pages.attribute(card, ".from a", "href") or f"{MOBILE}/detail/{card.get('mid')}"
    return seedb.record(
        url=address.partition("?")[0],
        id=card.get("mid"),
        author=_pages.text(card, ".name"),
        published=china_time(re.sub(r"\s*转赞.*", "", _pages.text(card, ".from a"))),
        **dict(zip(("reposts", "comments", "score"), figures, strict=False)),
        text=re.sub(r"\s*收起\w?$", "", text).strip("\u200b "),
    )
