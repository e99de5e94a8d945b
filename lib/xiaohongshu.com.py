"""Xiaohongshu (RED), from its pages in your signed-in tab.

Every API call is signed, so each function opens a page and reads its state or its own requests. A note
opens only by its whole address, with the `xsec_token` that `search` and `user_notes` put in `url`.
Tokens go stale, so the examples' notes and user are made up, and fail in a live `lib test`.
"""

import re
import sys
from urllib.parse import parse_qs, urlencode, urlsplit

import _pages
from _fields import china_time, counts, pick, rows, with_replies
from _refusals import blocked, need_login, not_found
from _typedefs import Element, Json, Record, RecordPage, Records

import seedb

PACE = 2

SITE = "https://www.xiaohongshu.com"
ID = "[0-9a-f]{24}"
MORE_COMMENTS = "document.querySelector('.note-scroller')?.scrollTo(0, 1e9)"


async def search(query: str, *, limit: int = 20) -> Records:
    """Search notes, in the site's own order: its address carries no other.

    @example search("咖啡", limit=2)
    @login required
    """
    tab = await seedb.tab(SITE)
    await tab.goto("/search_result", params={"keyword": query, "source": "web_search_result_notes"})

    def hit(row: Json) -> Record:
        card = row["note_card"]
        dates = [
            tag.get("text") for tag in card.get("corner_tag_info") or () if tag.get("type") == "publish_time"
        ]
        return _listed(seedb.dig(row, "id"), seedb.dig(row, "xsec_token"), "pc_search", card, *dates[:1])

    def parse(response: seedb.Response) -> RecordPage:
        data = _unwrap(response)
        more = seedb.dig(data, "has_more")
        found = rows(data, "items") if more or data.get("items") else []
        return seedb.ListPage([hit(row) for row in found if row.get("note_card")], more=bool(more))

    found = _pages.listed(tab, "/search/notes", parse, check=_check)
    return seedb.paged(found, limit, empty=f"nothing matches {query!r}")


async def note(url: str) -> Record:
    """One note, by its whole address.

    @example note("https://www.xiaohongshu.com/explore/650000000000000000000001?xsec_token=AB1")
    @login required
    """
    tab, id = await _open_note(url)
    html = await tab.html(wait="#detail-desc, #detail-title, .login-container")
    state = seedb.embedded_json(html, "__INITIAL_STATE__", None)
    found = seedb.dig(state, f"note.noteDetailMap.{id}.note", None)
    if not found:
        await _check(tab)
        shown = _shown_note(seedb.parse_html(html), url, id)
        print("the page holds no data on the note, so its images, tags and date are missing", file=sys.stderr)
        return shown
    return seedb.record(
        url=_note_address(url)[1],
        id=seedb.dig(found, "noteId"),
        **pick(
            found,
            title="title",
            type="type",
            author="user.nickname",
            author_id="user.userId",
            location="ipLocation",
        ),
        published=china_time(found.get("time")),
        **counts(
            found.get("interactInfo"),
            score="likedCount",
            comments="commentCount",
            favorites="collectedCount",
            shares="shareCount",
        ),
        seconds=seedb.dig(found, "video.capa.duration", None),
        tags=[tag.get("name") for tag in found.get("tagList") or ()],
        images=[image.get("urlDefault") for image in found.get("imageList") or ()],
        text=found.get("desc"),
    )


async def comments(url: str, *, limit: int = 20) -> Records:
    """A note's comments, each before its first replies.

    @example comments("https://www.xiaohongshu.com/explore/650000000000000000000001?xsec_token=AB1", limit=2)
    @login required
    """
    tab, _ = await _open_note(url)

    def comment(row: Json) -> Record:
        return seedb.record(
            **pick(row, id="id", author="user_info.nickname", location="ip_location"),
            published=china_time(row.get("create_time")),
            **counts(row, score="like_count", comments="sub_comment_count"),
            text=seedb.dig(row, "content"),
        )

    def parse(response: seedb.Response) -> RecordPage:
        data = _unwrap(response)
        found = with_replies(rows(data, "comments"), "sub_comments", comment)
        return seedb.ListPage(found, more=bool(data.get("has_more")))

    found = _pages.listed(tab, "/v2/comment/page", parse, more=lambda: tab.eval(MORE_COMMENTS), check=_check)
    return seedb.paged(found, limit, empty="this note has no comments")


async def user_notes(user: str, *, limit: int = 30) -> Records:
    """A user's notes, by id or address.

    @example user_notes("5a0000000000000000000001", limit=2)
    @login required
    """
    id = seedb.find_id(user, ID, r"xiaohongshu\.com/user/profile/{}", what="a Xiaohongshu user")
    tab = await seedb.tab(SITE)
    await tab.goto(f"/user/profile/{id}")
    state = seedb.embedded_json(await tab.html(), "__INITIAL_STATE__", None)
    if not seedb.dig(state, "user.notes.0.0.id", None):
        await _check(tab)

    def embedded(row: Json) -> Record:
        card = pick(row.get("noteCard"), display_title="displayTitle", type="type", user="user")
        card["interact_info"] = pick(row, liked_count="noteCard.interactInfo.likedCount")
        return _listed(seedb.dig(row, "id"), seedb.dig(row, "xsecToken"), "pc_user", card)

    async def page(number: int) -> RecordPage:
        if number == 1:
            found = [embedded(row) for row in rows(state, "user.notes.0")]
            return seedb.ListPage(found, 2, more=seedb.dig(state, "user.noteQueries.0.hasMore", bool(found)))
        await seedb.sleep(PACE)
        data = _unwrap(await _pages.provoked(tab, "/v1/user_posted", lambda: tab.eval(_pages.SCROLL)))
        found = [
            _listed(seedb.dig(row, "note_id"), seedb.dig(row, "xsec_token"), "pc_user", row)
            for row in rows(data, "notes")
        ]
        return seedb.ListPage(found, number + 1, more=bool(data.get("has_more")))

    return seedb.paged(page, limit, start=1, empty="this user shows no notes")


def _address(id: str, token: str, source: str) -> str:
    return f"{SITE}/explore/{id}?{urlencode({'xsec_token': token, 'xsec_source': source})}"


def _note_address(url: str) -> tuple[str, str]:
    place = r"xiaohongshu\.com/(?:explore|discovery/item|search_result|user/profile/\w+)/{}"
    id, query = (
        seedb.find_id(url, ID, place, what="a Xiaohongshu note"),
        parse_qs(urlsplit(url.strip()).query),
    )
    if "xsec_token" not in query:
        raise seedb.Error(
            "BAD_VALUE", "a note opens only with its xsec_token", "give the whole `url` from search"
        )
    return id, _address(id, query["xsec_token"][0], query.get("xsec_source", ["pc_search"])[0])


async def _open_note(url: str) -> tuple[seedb.Tab, str]:
    id, address = _note_address(url)
    tab = await seedb.tab(SITE)
    await tab.goto(address)
    return tab, id


async def _check(tab: seedb.Tab) -> None:
    root = await _pages.rendered(tab)
    text = seedb.html_text(root)
    if re.search("website-login/(captcha|error)|error_code=3000(17|31)", tab.url):
        raise blocked(SITE)
    if urlsplit(tab.url).path.startswith("/404"):
        raise not_found("it was deleted, or its xsec_token is stale")
    if root.cssselect(".login-container, .login-modal") or "登录后查看" in text:
        raise need_login(SITE)
    if re.search("安全限制|访问频繁|访问链接异常", text):
        raise blocked(SITE)


def _unwrap(response: seedb.Response) -> Json:
    if response.status in (461, 471):
        raise blocked(SITE)
    body = response.check().json()
    code = seedb.dig(body, "code")
    if code in (-100, -101):
        raise need_login(SITE)
    if code:
        raise blocked(SITE, f"Xiaohongshu answered {code}: {body.get('msg')}")
    return seedb.dig(body, "data")


def _listed(id: str, token: str, source: str, card: Json, date: str | None = None) -> Record:
    return seedb.record(
        url=_address(id, token, source),
        id=id,
        **pick(card, title="display_title", type="type", author="user.nickname", author_id="user.user_id"),
        published=china_time(date),
        **counts(
            card.get("interact_info"),
            score="liked_count",
            comments="comment_count",
            favorites="collected_count",
        ),
    )


def _shown_note(root: Element, url: str, id: str) -> Record:
    if not root.cssselect("#detail-title, #detail-desc"):
        raise seedb.changed("the page holds no note")
    kinds = {"score": "like", "comments": "chat", "favorites": "collect"}
    shown = {
        key: _pages.text(root, f".interact-container .{kind}-wrapper .count") for key, kind in kinds.items()
    }
    return seedb.record(
        url=_note_address(url)[1],
        id=id,
        title=_pages.text(root, "#detail-title"),
        author=_pages.text(root, ".username"),
        **{key: seedb.parse_count(text) for key, text in shown.items()},
        text=_pages.text(root, "#detail-desc"),
    )
