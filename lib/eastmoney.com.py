"""Eastmoney: mainland quotes, money flow, news and filings, by plain HTTP. No login.

Money is in yuan and `volume_lots` in lots. A symbol is such as 600519, SH000001, BK0477 or the site's own
`116.00700`. The quote hosts ban an address for about a day if it asks too fast, so requests go one by one.
"""

from collections.abc import Iterator
from typing import Literal

import _days
import _eastmoney as east
from _fields import china_time, number, numbers, pick, rows
from _refusals import all_found, not_found, some
from _stocks import mainland
from _typedefs import Json, Params, Record, RecordPage, Records

import seedb

PACE = 0.6

# A constant that the site's pages give every visitor.
SEARCH_KEY = "D43BF722C8E33BDC906FB84D85E326E8"
PRICE = {"price": "f2", "change_percent": "f3"}
PRICE |= {"turnover": "f6", "turnover_percent": "f8", "market_cap": "f20"}
QUOTE = PRICE | {"change": "f4", "open": "f17", "high": "f15", "low": "f16", "previous_close": "f18"}
QUOTE |= {"volume_lots": "f5", "volume_ratio": "f10", "pe": "f9", "pb": "f23", "float_cap": "f21"}
FLOW = {"main_inflow": "f62", "main_inflow_percent": "f184"}
SECTOR = {"change_percent": "f3", **FLOW, "risers": "f104", "fallers": "f105"}
LISTS = {"stocks": "m:0 t:6,m:0 t:80,m:1 t:2,m:1 t:23,m:0 t:81 s:2048"}
LISTS |= {"etfs": "b:MK0021", "convertibles": "b:MK0354"}
SIZES = ("main", "small", "medium", "large", "extra_large")
NOTICES = ("all", "reports", "financing", "risk", "changes", "major", "restructuring", "holdings")


async def search(query: str, *, limit: int = 10) -> Records:
    """Find securities by name, code or pinyin initials.

    @example search("茅台", limit=2)
    """
    data = await east.get(
        "searchapi", "/api/suggest/get", input=query, type=14, count=limit, token=SEARCH_KEY
    )
    found = [
        east.security(seedb.dig(row, "QuoteID"), row.get("Name"), type=row.get("SecurityTypeName"))
        for row in rows(data, "QuotationCodeTable.Data", nullable=True)
    ]
    return seedb.take(found, limit, empty=f"nothing matches {query!r}")


async def quote(*symbols: str) -> Iterator[Record]:
    """The latest prices of one or more symbols.

    @example quote("600519", "SZ000001")
    @evidence recorded
    """
    wanted = [east.secid_of(symbol) for symbol in some(symbols, "symbol")]
    return all_found([east.id_of(secid) for secid in wanted], await east.quotes(wanted, QUOTE))


async def rank(
    among: str = "stocks",
    *,
    sort: Literal["change", "turnover", "market_cap", "inflow"] = "change",
    ascending: bool = False,
    limit: int = 20,
) -> Records:
    """A ranking among `stocks` (all A shares), `etfs`, `convertibles`, or a sector's members (BK0477).

    @example rank("stocks", limit=2)
    """
    members = LISTS.get(among.lower()) or "b:" + seedb.find_id(
        among.upper(), r"BK\d+", r"\b{}", what="stocks, etfs, convertibles or a sector"
    )
    return east.ranking(
        members, sort, ascending, limit, PRICE | FLOW, lambda row: east.priced(row, PRICE | FLOW)
    )


async def sectors(
    kind: Literal["industry", "concept", "region"] = "industry",
    *,
    sort: Literal["change", "inflow"] = "change",
    ascending: bool = False,
    limit: int = 20,
) -> Records:
    """Sectors by their change or their net inflow of large orders.

    @example sectors("industry", limit=2)
    @evidence recorded
    """

    def sector(row: Json) -> Record:
        return east.priced(row | {"f13": 90}, SECTOR, leader=row.get("f128"))

    members = f"m:90 t:{('region', 'industry', 'concept').index(kind) + 1}"
    return east.ranking(members, sort, ascending, limit, SECTOR | {"leader": "f128"}, sector)


async def money_flow(symbol: str, *, limit: int = 10) -> Records:
    """Net inflows by order size on the latest days, oldest first; `main` is large plus extra large.

    @example money_flow("600519", limit=2)
    @evidence recorded
    """
    columns = ",".join(f"f{field}" for field in range(51, 64))
    params = {
        "secid": east.secid_of(symbol),
        "lmt": limit,
        "klt": 101,
        "fields1": "f1,f2,f3,f7",
        "fields2": columns,
    }
    data = await east.get("push2his", "/api/qt/stock/fflow/daykline/get", **params)
    if data.get("data", True) is None:
        raise not_found(f"nothing is known of {symbol}")
    names = [f"{size}_inflow{unit}" for unit in ("", "_percent") for size in SIZES]
    names += ["close", "change_percent"]
    days = [line.split(",") for line in seedb.dig(data, "data.klines")]
    found = [
        seedb.record(date=date, **dict(zip(names, map(number, cells), strict=False))) for date, *cells in days
    ]
    return seedb.take(found[-limit:], limit, empty=f"{symbol} has no money flow")


async def news(*, limit: int = 20) -> Records:
    """The round-the-clock news flashes.

    @example news(limit=2)
    """
    params = {"client": "web", "biz": "web_724", "fastColumn": 102, "pageSize": 50}

    async def page(cursor: str) -> RecordPage:
        clock = int(seedb.now().timestamp() * 1000)
        data = await east.get(
            "np-weblist", "/comm/web/getFastNewsList", **params, req_trace=clock, sortEnd=cursor
        )
        found = [
            seedb.record(
                url=f"https://finance.eastmoney.com/a/{seedb.dig(row, 'code')}.html",
                **pick(row, id="code", title="title", stocks="stockList", text="summary"),
                published=china_time(row.get("showTime")),
            )
            for row in rows(data, "data.fastNewsList")
        ]
        return seedb.ListPage(found, (found and data["data"].get("sortEnd")) or None)

    return seedb.paged(page, limit, start="")


async def notices(
    symbol: str | None = None,
    *,
    kind: Literal[
        "all", "reports", "financing", "risk", "changes", "major", "restructuring", "holdings"
    ] = "all",
    limit: int = 20,
) -> Records:
    """The latest filings (公告) of one company, or of all.

    @example notices("600519", limit=2)
    """
    params = {"sr": -1, "ann_type": "A", "client_source": "web", "page_size": 50, "s_node": 0}
    params |= {"f_node": NOTICES.index(kind), "stock_list": symbol and east.share_code(symbol)}

    def filing(row: Json) -> Record:
        id, code = seedb.dig(row, "art_code"), seedb.dig(row, "codes.0.stock_code")
        return seedb.record(
            url=f"https://data.eastmoney.com/notices/detail/{code}/{id}.html",
            id=id,
            **pick(row, title="title", author="codes.0.short_name", type="columns.0.column_name"),
            published=china_time(row.get("notice_date")),
        )

    async def page(index: int) -> RecordPage:
        data = await east.get("np-anotice-stock", "/api/security/ann", **params, page_index=index)
        found, total = rows(data, "data.list"), seedb.dig(data, "data.total_hits", None)
        return seedb.ListPage(map(filing, found), index + 1 if len(found) == 50 else None, total=total)

    return seedb.paged(page, limit, start=1, empty="there are no such filings")


async def notice(notice: str, *, pages: int = 5) -> Record:
    """A filing's text, by id or address. It is marked `truncated` if it has more than `--pages` pages.

    @example notice("AN202504291664502895")
    """
    id = seedb.find_id(notice, r"AN\d+", r"eastmoney\.com/.*/{}", what="an Eastmoney filing")

    async def page(index: int) -> Json:
        data = await east.get(
            "np-cnotice-stock", "/api/content/ann", art_code=id, client_source="web", page_index=index
        )
        if "data" in data and not data["data"]:
            raise not_found(f"there is no filing {id}")
        return seedb.dig(data, "data")

    first = await page(1)
    total = int(first.get("page_size") or 1)
    parts = [first, *[await page(index) for index in range(2, min(total, pages) + 1)]]
    return seedb.record(
        id=id,
        title=seedb.dig(first, "notice_title"),
        link=first.get("attach_url"),
        published=china_time(first.get("notice_date")),
        truncated=total > len(parts) or None,
        text="\n".join(part.get("notice_content") or "" for part in parts).strip(),
    )


async def billboard(symbol: str | None = None, *, date: str | None = None, limit: int = 20) -> Records:
    """The list of unusual trading (龙虎榜), newest first: of one stock, of one `--date`, or of all.

    @example billboard(limit=2)
    """
    filters = f'(SECURITY_CODE="{east.share_code(symbol)}")' if symbol else ""
    if date:
        filters += f"(TRADE_DATE='{_days.parse(date)}')"
    params: Params = {"reportName": "RPT_DAILYBILLBOARD_DETAILSNEW", "columns": "ALL"}
    params |= {"source": "WEB", "client": "WEB"}
    params |= {"sortColumns": "TRADE_DATE,BILLBOARD_NET_AMT", "sortTypes": "-1,-1", "filter": filters or None}
    amounts = {"net": "BILLBOARD_NET_AMT", "bought": "BILLBOARD_BUY_AMT", "sold": "BILLBOARD_SELL_AMT"}

    async def page(index: int) -> RecordPage:
        data = await east.get("datacenter-web", "/api/data/v1/get", **params, pageSize=50, pageNumber=index)
        if not seedb.dig(data, "success"):
            if "数据" not in str(data.get("message")):
                raise seedb.changed(f"Eastmoney refused the query: {data.get('message')}")
            return seedb.ListPage([], more=False)
        # A stock may be listed for several days and reasons, so its symbol is no `id`.
        found = [
            seedb.record(
                date=seedb.dig(row, "TRADE_DATE")[:10],
                symbol=mainland(seedb.dig(row, "SECURITY_CODE")),
                title=row.get("SECURITY_NAME_ABBR"),
                **numbers(row, close="CLOSE_PRICE", change_percent="CHANGE_RATE", **amounts),
                text=row.get("EXPLANATION"),
            )
            for row in rows(data, "result.data")
        ]
        total = seedb.dig(data, "result.count", None)
        return seedb.ListPage(found, index + 1 if len(found) == 50 else None, total=total)

    return seedb.paged(page, limit, start=1, empty="nothing was listed")


async def hot(*, limit: int = 20) -> Records:
    """The 100 most watched stocks.

    @example hot(limit=2)
    """
    body: Params = {"appId": "appId01", "globalId": "00000000-0000-4000-8000-000000000000", "marketType": ""}
    body |= {"pageNo": 1, "pageSize": min(limit, 100)}
    data = await seedb.fetch(
        "https://emappdata.eastmoney.com/stockrank/getAllCurrentList", json=body, shape=dict
    )
    ranks = {
        east.secid_of(seedb.dig(row, "sc")): pick(row, rank="rk", rank_change="rc")
        for row in rows(data, "data")
    }
    known = {row["id"]: row for row in await east.quotes(ranks, PRICE)} if ranks else {}
    return seedb.take(
        (seedb.record(**known.get(east.id_of(s), east.security(s, None)), **ranks[s]) for s in ranks), limit
    )
