"""Xueqiu's symbols, its requests through the firewall, and its record shapes."""

import re
from typing import Any

import _pages
from _fields import china_time, counts, rows
from _refusals import blocked, need_login, not_found
from _stocks import mainland
from _typedefs import Json, Record, RecordPage, Records

import seedb

SITE = "https://xueqiu.com"
STOCK = "https://stock.xueqiu.com/v5/stock"


def symbol_of(symbol: str) -> str:
    if found := mainland(symbol):
        return found
    found = seedb.find_id(symbol, r"[\w.+-]+", r"xueqiu\.com/S/{}", what="a symbol").upper()
    hong_kong = re.fullmatch(r"(?:HK)?(\d{1,5})(?:\.HK)?", found)
    return hong_kong[1].zfill(5) if hong_kong else found


def region(id: str) -> str:
    return "cn" if mainland(id) else "hk" if id.isdecimal() else "us"


def security(row: Json, **fields: Any) -> Record:
    id = seedb.dig(row, "symbol")
    return seedb.record(url=f"{SITE}/S/{id}", id=id, title=row.get("name"), **fields)


def is_firewall(html: str) -> bool:
    return html.lstrip().startswith("<") and bool(re.search("_waf_|aliyunCaptcha", html))


async def api(url: str, **params: Any) -> Json:
    tab = await seedb.tab(SITE)
    response = await tab.request(url, params=params)
    if is_firewall(response.text):
        await tab.goto(url, params=params)
        shown = _pages.first(await _pages.rendered(tab, "pre"), "pre")
        if shown is None:
            raise blocked(SITE)
        data = seedb.embedded_json(shown.text_content())
    else:
        data = (response if "error_code" in response.text else response.check()).json(dict)
    if data.get("error_code") not in (None, 0, "0"):
        said = f"Xueqiu answered {data['error_code']}: {data.get('error_description')}"
        if re.search("400016|登录", said):
            raise need_login(SITE, said)
        raise not_found(said) if re.search("不存在|删除", said) else blocked(SITE, said)
    return data


async def stock_api(path: str, **params: Any) -> Json:
    data = await api(f"{STOCK}/{path}.json", **params)
    if "data" not in data:
        raise seedb.changed("the response has no `data`")
    return data["data"]


def posts(path: str, limit: int, **params: Any) -> Records:
    async def page(number: int) -> RecordPage:
        data = await api(SITE + path, **params, count=20, page=number)
        found = [
            post(row.get("original_status") or row)
            for row in rows(data, "items" if "items" in data else "list")
        ]
        more = number < data["maxPage"] if "maxPage" in data else data.get("has_next_page")
        return seedb.ListPage(found, number + 1 if found or more else None, more=more)

    return seedb.paged(page, limit, start=1, empty="no posts were found")


def post(row: Json) -> Record:
    id = str(seedb.dig(row, "id"))
    return seedb.record(
        url=SITE + (row.get("target") or f"/{seedb.dig(row, 'user_id')}/{id}"),
        id=id,
        title=seedb.html_text(row.get("title")),
        author=seedb.dig(row, "user.screen_name", None),
        published=china_time(row.get("created_at")),
        **counts(row, score="like_count", comments="reply_count", reposts="retweet_count"),
        text=seedb.html_text(row.get("text") or row.get("description")),
    )
