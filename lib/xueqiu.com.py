"""Xueqiu (Snowball): market data and posts, from your tab. Only the watchlist needs a login.

Symbols are such as SH600519 (or 600519), 00700 and AAPL. Search and posts stand behind a firewall that
answers only a page load, so the tab then visits the address; a slider is left for you to answer.
"""

from collections.abc import Iterator
from typing import Literal

import _xueqiu as xueqiu
from _fields import china_time, number, numbers, pick, rows, web_link
from _refusals import all_found, blocked, need_login, not_found, some
from _typedefs import Json, Record, RecordPage, Records
from _xueqiu import SITE

import seedb

PACE = 0.5

QUOTE = {"price": "current", "change": "chg", "change_percent": "percent", "previous_close": "last_close"}
QUOTE |= {"open": "open", "high": "high", "low": "low", "volume": "volume", "turnover": "amount"}
QUOTE |= {"turnover_percent": "turnover_rate", "market_cap": "market_capital", "pe": "pe_ttm", "pb": "pb"}
QUOTE |= {"dividend_percent": "dividend_yield", "high_52w": "high52w", "low_52w": "low52w"}


async def quote(*symbols: str) -> Iterator[Record]:
    """The latest prices of one or more symbols.

    @example quote("SH600519", "AAPL")
    @evidence recorded
    """
    wanted = [xueqiu.symbol_of(symbol) for symbol in some(symbols, "symbol")]
    if len(wanted) == 1:
        items = [(await xueqiu.stock_api("quote", symbol=wanted[0], extend="detail")) or {}]
    else:
        items = rows(await xueqiu.stock_api("batch/quote", symbol=",".join(wanted), extend="detail"), "items")
    found = [
        xueqiu.security(
            item["quote"],
            **numbers(item["quote"], **QUOTE),
            **pick(item, currency="quote.currency", session="market.status"),
            time=china_time(item["quote"].get("timestamp")),
        )
        for item in items
        if item.get("quote")
    ]
    return all_found(wanted, found)


async def kline(
    symbol: str,
    *,
    period: Literal[
        "1m", "5m", "15m", "30m", "60m", "120m", "day", "week", "month", "quarter", "year"
    ] = "day",
    limit: int = 30,
) -> Records:
    """The latest price bars, forward-adjusted, oldest first.

    @example kline("SH600519", limit=2)
    @evidence recorded
    """
    now = int(seedb.now().timestamp() * 1000)
    params = {"begin": now, "period": period, "type": "before", "count": -limit}
    params["indicator"] = "kline,pe,pb,market_capital"
    data = await xueqiu.stock_api("chart/kline", symbol=xueqiu.symbol_of(symbol), **params)
    names = {
        key: QUOTE[key]
        for key in ("open", "high", "low", "change_percent", "volume", "turnover", "market_cap")
    }
    bars = [
        dict(zip(seedb.dig(data, "column"), item, strict=False))
        for item in (seedb.dig(data, "item") if data else ())
    ]
    found = [
        seedb.record(
            time=china_time(seedb.dig(bar, "timestamp")),
            **numbers(bar, close="close", **names, pe="pe", pb="pb"),
        )
        for bar in bars
    ]
    return seedb.take(found[-limit:], limit, empty=f"{symbol} has no bars")


async def finance(symbol: str, *, annual: bool = False, limit: int = 4) -> Records:
    """Financial indicators by report, newest first, under the site's names; `_yoy` is a fraction.

    @example finance("SH600519", limit=1)
    """
    id = xueqiu.symbol_of(symbol)
    params = {"symbol": id, "type": "Q4" if annual else "all", "is_detail": "true", "count": limit}

    def report(row: Json) -> Record:
        record = {"title": seedb.dig(row, "report_name"), "time": china_time(row.get("report_date"))}
        for name, pair in row.items():
            if isinstance(pair, list) and len(pair) == 2:
                record |= {name: number(pair[0]), f"{name}_yoy": number(pair[1])}
        return seedb.record(**record)

    found = rows(
        await xueqiu.stock_api(f"finance/{xueqiu.region(id)}/indicator", **params), "list", nullable=True
    )
    return seedb.take(map(report, found), limit, empty=f"{id} has no reports")


async def company(symbol: str) -> Record:
    """What a company does, and who runs it.

    @example company("SH600519")
    """
    id = xueqiu.symbol_of(symbol)
    found = seedb.dig(await xueqiu.stock_api(f"f10/{xueqiu.region(id)}/company", symbol=id), "company", None)
    if not found:
        raise not_found(f"no company is known under {id}")
    return seedb.record(
        url=f"{SITE}/S/{id}",
        id=id,
        # Hong Kong's profiles use other names.
        title=found.get("org_name_cn") or seedb.dig(found, "comcnname"),
        link=web_link(found.get("org_website")),
        **pick(found, industry="affiliate_industry.ind_name", chairman="chairman", staff="staff_num"),
        listed=china_time(found.get("listed_date")),
        text=found.get("main_operation_business") or found.get("comintr"),
    )


async def hot_stocks(*, market: Literal["all", "cn", "us", "hk"] = "all", limit: int = 20) -> Records:
    """The stocks that draw most attention, 100 at most.

    @example hot_stocks(limit=2)
    """
    chart = {"all": 10, "us": 11, "cn": 12, "hk": 13}[market]
    found = rows(
        await xueqiu.stock_api("hot_stock/list", size=min(limit, 100), _type=chart, type=chart), "items"
    )
    return seedb.take(
        (
            xueqiu.security(row, **numbers(row, price="current", change_percent="percent", heat="value"))
            for row in found
        ),
        limit,
    )


async def watchlist(*, market: Literal["all", "cn", "us", "hk"] = "all", limit: int = 200) -> Records:
    """The stocks that you follow.

    @example watchlist(limit=2)
    @login required
    """
    group = {"all": -1, "cn": -5, "us": -6, "hk": -7}[market]
    found = rows(await xueqiu.stock_api("portfolio/stock/list", category=1, size=limit, pid=group), "stocks")
    if not found and await (await seedb.tab(SITE)).cookie("xq_is_login") != "1":
        raise need_login(SITE)
    return seedb.take(map(xueqiu.security, found), limit, empty="your watchlist is empty")


async def search(query: str, *, limit: int = 10) -> Records:
    """Find stocks by name, code or pinyin initials.

    @example search("茅台", limit=2)
    @evidence recorded
    """
    found = rows(await xueqiu.api(f"{SITE}/query/v1/suggest_stock.json", q=query), "data")
    stocks = (xueqiu.security({"symbol": seedb.dig(row, "code"), "name": row.get("query")}) for row in found)
    return seedb.take(stocks, limit, empty=f"nothing matches {query!r}")


async def posts(symbol: str, *, sort: Literal["new", "comments"] = "new", limit: int = 20) -> Records:
    """The posts about a stock.

    @example posts("SH600519", limit=2)
    """
    order = "time" if sort == "new" else "reply"
    asked = {"symbol": xueqiu.symbol_of(symbol), "sort": order, "type": 11, "source": "all"}
    return xueqiu.posts("/query/v1/symbol/search/status.json", limit, **asked)


async def search_posts(
    query: str, *, sort: Literal["relevance", "new"] = "relevance", limit: int = 20
) -> Records:
    """Search posts by keyword.

    @example search_posts("白酒", limit=2)
    """
    return xueqiu.posts("/query/v1/search/status.json", limit, q=query, sortId=2 if sort == "new" else 1)


async def hot_posts(*, limit: int = 20) -> Records:
    """The posts that are popular now.

    @example hot_posts(limit=2)
    """
    return xueqiu.posts("/statuses/hot/listV3.json", limit, source="hot")


async def post(url: str) -> Record:
    """One post in full, by its address.

    @example post("https://xueqiu.com/1247347556/383629866")
    """
    path = seedb.find_id(url, r"\d+/\d+", r"xueqiu\.com/{}", what="the address of a Xueqiu post")
    tab = await seedb.tab(SITE)
    await tab.goto(f"{SITE}/{path}")
    html = await tab.html(wait="article")
    found = seedb.embedded_json(html, "SNOWMAN_STATUS", None)
    if not found:
        raise (
            blocked(tab.url) if xueqiu.is_firewall(html) else not_found(f"post {path} is missing or deleted")
        )
    return xueqiu.post(found)


async def comments(post: str, *, limit: int = 20) -> Records:
    """A post's comments, by its id or address.

    @example comments("383629866", limit=2)
    """
    id = seedb.find_id(post, r"\d+", r"xueqiu\.com/\d+/{}", what="a Xueqiu post")

    async def page(cursor: int) -> RecordPage:
        data = await xueqiu.api(f"{SITE}/statuses/v3/comments.json", id=id, type=4, size=20, max_id=cursor)
        found = [
            seedb.record(
                id=str(seedb.dig(row, "id")),
                **pick(row, author="user.screen_name", score="like_count"),
                published=china_time(row.get("created_at")),
                text=seedb.html_text(seedb.dig(row, "text")),
            )
            for row in rows(data, "comments")
        ]
        following = str(data.get("next_max_id", -1))
        return seedb.ListPage(found, following, more=following != "-1")

    return seedb.paged(page, limit, start=-1, empty=f"post {id} has no comments")
