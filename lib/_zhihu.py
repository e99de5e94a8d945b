"""Zhihu's requests, the state in its pages, and its record shapes."""

from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import urlsplit

import _pages
from _fields import china_time, counts, rows
from _refusals import blocked, need_login, not_found
from _typedefs import Json, Params, Record, RecordPage, Records

import seedb

SITE = "https://www.zhihu.com"
COLUMNS = "https://zhuanlan.zhihu.com"


async def api(path: str, params: Params | None = None) -> Json:
    tab = await seedb.tab(SITE)
    response = await tab.request(SITE + path, params=params)
    if response.status in (401, 403):
        # The same statuses stand for a missing login and for a captcha.
        if path == "/api/v4/me" or (await tab.request(f"{SITE}/api/v4/me")).status != 200:
            raise need_login(SITE)
        raise blocked(SITE, f"Zhihu refused {path} although you are signed in")
    return response.check().json()


def listing(
    path: str, params: Params, convert: Callable[[Json], Iterable[Record]], limit: int, empty: str
) -> Records:
    """A list's records. `convert(row)` gives none, one, or a comment with its replies."""

    async def page(following: str | None) -> RecordPage:
        reply = await (api(following) if following else api(path, params))
        found = rows(reply, "data")
        records = [record for row in found for record in convert(row)]
        if seedb.dig(reply, "paging.is_end", not found):
            return seedb.ListPage(records, more=False)
        # `next` may name api.zhihu.com, where the tab's login does not count.
        address = urlsplit(seedb.dig(reply, "paging.next"))
        return seedb.ListPage(
            records, f"/api/v4{address.path.removeprefix('/api/v4')}?{address.query}", more=True
        )

    return seedb.paged(page, limit, empty=empty)


def post(row: Json, kind: str, **fields: Any) -> Record:
    id, parent = seedb.dig(row, "id"), seedb.dig(row, "question.id", None)
    addresses = {"article": f"{COLUMNS}/p/{id}", "question": f"{SITE}/question/{id}"}
    return seedb.record(
        url=addresses.get(kind, f"{SITE}/question/{parent}/answer/{id}" if parent else f"{SITE}/answer/{id}"),
        id=str(id),
        type=kind,
        author=seedb.dig(row, "author.name", None),
        published=china_time(row.get("created_time") or row.get("created")),
        score=row.get("voteup_count", row.get("voteupCount")),
        comments=row.get("comment_count", row.get("commentCount")),
        truncated=row.get("content_need_truncated") or row.get("contentNeedTruncated") or None,
        **fields,
    )


def answer(row: Json, **fields: Any) -> Record:
    return post(row, "answer", **fields, text=_markdown(seedb.dig(row, "content")))


def _markdown(html: str) -> str:
    return seedb.html_markdown(_pages.unlazy(seedb.parse_html(html or ""), "data-original", "data-actualsrc"))


async def _entity(tab: seedb.Tab, kind: str, id: str) -> Json:
    html = await tab.html()
    path = urlsplit(tab.url).path
    if "signin" in path:
        raise need_login(SITE)
    state = seedb.embedded_json(html, "js-initialData", None)
    if state is None or "unhuman" in path:
        raise blocked(tab.url, "the page holds no data: a captcha may be waiting")
    entities = seedb.dig(state, "initialState.entities")
    found = seedb.dig(entities, kind).get(id)
    if not found:
        raise not_found(f"Zhihu shows no {kind.removesuffix('s')} {id}")
    if isinstance(found.get("author"), str):
        found["author"] = seedb.dig(entities, "users", {}).get(found["author"])
    return found


async def question(tab: seedb.Tab, id: str) -> Record:
    found = await _entity(tab, "questions", id)
    figures = counts(found, answers="answerCount", followers="followerCount", views="visitCount")
    return post(
        found, "question", title=seedb.dig(found, "title"), **figures, text=_markdown(found.get("detail"))
    )


async def article(tab: seedb.Tab, id: str) -> Record:
    found = await _entity(tab, "articles", id)
    return post(
        found, "article", title=seedb.dig(found, "title"), text=_markdown(seedb.dig(found, "content"))
    )
