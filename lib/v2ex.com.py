"""V2EX, through its public v1 API, and the third-party sov2ex.com for search.

Only `me` needs a login. The API allows 120 to 600 requests an hour: its help page says both. Where
Cloudflare refuses plain HTTP, the request is repeated from a tab.
"""

import asyncio
import re
from typing import Any, Literal
from urllib.parse import urlsplit

import _pages
import _prose
import _web
from _fields import china_time, pick, rows, web_link
from _first_page import first_page
from _refusals import blocked, need_login, not_found
from _typedefs import Json, Record, RecordPage, Records

import seedb

PACE = 0.5

SITE = "https://www.v2ex.com"


async def hot(*, limit: int = 20) -> Records:
    """Today's ten or so hottest topics.

    @example hot(limit=2)
    @evidence recorded
    """
    return seedb.take(map(_topic, rows(await _api("topics/hot"))), limit)


async def node(name: str, *, limit: int = 20) -> Records:
    """A node's latest topics (20 at most), by its name or address.

    @example node("python", limit=2)
    """
    name = seedb.find_id(name, r"[\w-]+", r"v2ex\.com/go/{}", what="a V2EX node")
    found = rows(await _api("topics/show", node_name=name))
    return first_page(map(_topic, found), limit, empty=f"node {name} shows no topics")


async def topic(topic: str) -> Record:
    """One topic with its text, by id or address.

    @example topic("1000")
    @evidence recorded
    """
    found = await _topic_row(_topic_id(topic))
    return _topic(found, text=seedb.dig(found, "content").replace("\r\n", "\n"))


async def replies(topic: str, *, limit: int = 100) -> Records:
    """A topic's replies in order; `floor` counts from 1.

    @example replies("1000", limit=2)
    @evidence recorded
    """
    id = _topic_id(topic)
    found = await _replies(id)
    if not found:
        await _topic_row(id)
    return seedb.take(found, limit, empty=f"topic {id} has no replies")


async def user(name: str) -> Record:
    """A member's profile, by name or address.

    @example user("Livid")
    """
    found = await _api("members/show", username=_user_name(name))
    name = seedb.dig(found, "username")
    return seedb.record(
        url=f"{SITE}/member/{name}",
        id=name,
        number=found.get("id"),
        published=china_time(found.get("created")),
        link=web_link(found.get("website")),
        **pick(found, tagline="tagline", github="github", location="location", text="bio"),
    )


async def user_topics(name: str, *, limit: int = 20) -> Records:
    """A member's latest topics.

    @example user_topics("Livid", limit=2)
    """
    found = rows(await _api("topics/show", username=_user_name(name)))
    return first_page(map(_topic, found), limit, empty=f"{name} shows no topics")


async def search(
    query: str,
    *,
    sort: Literal["relevance", "new"] = "relevance",
    node: str | None = None,
    author: str | None = None,
    limit: int = 20,
) -> Records:
    """Search topics, with the start of each one's text. The query goes to sov2ex.com, not to V2EX.

    @example search("sqlite", limit=2)
    @evidence recorded
    """
    params = {"q": query, "sort": "created" if sort == "new" else "sumup", "node": node, "username": author}

    def hit(row: Json) -> Record:
        source = seedb.dig(row, "_source")
        return seedb.record(
            url=f"{SITE}/t/{seedb.dig(source, 'id')}",
            id=str(source["id"]),
            title=seedb.dig(source, "title"),
            **pick(source, author="member", comments="replies"),
            published=seedb.iso_date(source.get("created")),
            text=_prose.excerpt(source.get("content"), 200),
        )

    async def page(offset: int) -> RecordPage:
        asked = {**params, "from": offset, "size": min(limit, 50)}
        data = await seedb.fetch("https://www.sov2ex.com/api/search", params=asked, shape=dict)
        end = offset + len(rows(data, "hits"))
        return seedb.ListPage(map(hit, data["hits"]), end, total=seedb.dig(data, "total"))

    return seedb.paged(page, limit, start=0, empty=f"nothing matches {query!r}")


async def me() -> Record:
    """The account that is signed in, with its unread notices and its coins.

    @example me()
    @login required
    """
    tab = await seedb.tab(SITE)
    page = seedb.parse_html(await tab.fetch(f"{SITE}/", shape=str))
    member = _pages.attribute(page, '#Top a[href^="/member/"]', "href")
    if not member:
        raise need_login(SITE) if page.cssselect("#Top") else seedb.changed("the page has no #Top")
    unread = re.search(r"(\d+)\s*条?未读提醒", seedb.html_text(page))
    return seedb.record(
        url=SITE + member,
        id=member.rpartition("/")[2],
        unread=unread and int(unread[1]),
        # Gold, silver and bronze, without the leading kinds that the member has none of.
        coins=[int(figure) for figure in re.findall(r"\d+", _pages.text(page, "a.balance_area"))],
    )


async def read(tab: seedb.Tab, *, section: str | None = None) -> Record | None:
    """A topic with all its replies, which the site spreads over pages.

    @example read("https://www.v2ex.com/t/1000")
    @evidence recorded
    """
    if not re.fullmatch(r"/t/\d+/?", urlsplit(tab.url).path):
        return None
    id = _topic_id(tab.url)
    found, answers = await asyncio.gather(topic(id), _replies(id))
    floors = [f"**#{reply['floor']} {reply['author']}** {reply.get('text', '')}" for reply in answers]
    return _prose.page(found, found.get("text"), "## Replies" if floors else None, *floors)


def _topic_id(topic: str) -> str:
    return seedb.find_id(topic, r"\d+", r"v2ex\.com/t/{}", what="a V2EX topic")


def _user_name(name: str) -> str:
    return seedb.find_id(name, r"[\w-]+", r"v2ex\.com/(?:member|u)/{}", what="a V2EX member")


async def _api(path: str, **params: Any) -> Json:
    response = await _web.request_or_ask_tab(SITE, f"{SITE}/api/{path}.json", params=params)
    if response.status >= 400 and response.headers.get("x-rate-limit-remaining") == "0":
        until = seedb.iso_date(response.headers.get("x-rate-limit-reset")) or "the next hour"
        raise seedb.Error("BLOCKED", f"the rate limit is spent until {until}", "try again then")
    if response.check().text.lstrip().startswith("<"):
        raise blocked(SITE, "V2EX answered with a page in place of data")
    data = response.json()
    if isinstance(data, dict) and data.get("status") == "notfound":
        raise not_found(f"V2EX knows no {' '.join(params.values())}")
    return data


async def _topic_row(id: str) -> Json:
    found = rows(await _api("topics/show", id=id))
    if not found:
        raise not_found(f"topic {id} does not exist, or is only for members")
    return found[0]


def _topic(row: Json, **fields: Any) -> Record:
    return seedb.record(
        url=f"{SITE}/t/{seedb.dig(row, 'id')}",
        id=str(row["id"]),
        title=seedb.dig(row, "title"),
        published=china_time(row.get("created")),
        **pick(row, author="member.username", comments="replies", node="node.name"),
        **fields,
    )


async def _replies(id: str) -> list[Record]:
    return [
        seedb.record(
            url=f"{SITE}/t/{id}?p={(floor - 1) // 100 + 1}#r_{seedb.dig(row, 'id')}",
            id=str(row["id"]),
            floor=floor,
            author=seedb.dig(row, "member.username"),
            published=china_time(row.get("created")),
            score=row.get("thanks"),
            text=seedb.dig(row, "content").replace("\r\n", "\n"),
        )
        for floor, row in enumerate(rows(await _api("replies/show", topic_id=id)), 1)
    ]
