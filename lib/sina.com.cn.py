"""Sina Finance: quotes of stocks, futures, currencies and indices, and news, by plain HTTP. No login.

Symbols are Sina's own (sh600519, hk00700, gb_aapl, nf_AU0, hf_GC, fx_susdcny, b_NKY), or plain ones such
as 600519, 00700 and AAPL. Only the mainland's quote layout is confirmed by a capture.
"""

import re
from collections.abc import Iterator
from typing import Any, Literal
from urllib.parse import quote as escape

import _sina_quotes as sina
from _fields import china_time, number, numbers, pick, rows
from _refusals import all_found, some
from _typedefs import Json, Record, RecordPage, Records

import seedb

PACE = 0.3

# For each type in a search: its name, and how its code becomes a symbol.
TYPES: dict[str, tuple[str, str | None]] = {
    "31": ("hk", "hk{}"),
    "41": ("us", "gb_{}"),
    "71": ("currency", "fx_s{}"),
    "86": ("future", "hf_{}"),
}
TYPES |= {"87": ("future", "nf_{}"), "11": ("cn", None), "203": ("etf", None)}
CHANNELS = {
    "all": 2509,
    "china": 2510,
    "world": 2511,
    "tech": 2515,
    "finance": 2516,
    "stocks": 2517,
    "us": 2518,
}
SORTS = {
    "change": "changepercent",
    "turnover": "amount",
    "volume": "volume",
    "turnover_percent": "turnoverratio",
    "market_cap": "mktcap",
}


async def quote(*symbols: str) -> Iterator[Record]:
    """The latest prices of one or more symbols. Before the day's first trade there is no `price`.

    For a mainland future, `previous_close` is the last settlement price, from which its change counts.

    @example quote("sh600519", "AAPL", "00700", "nf_AU0", "hf_GC", "fx_susdcny", "b_NKY")
    @evidence recorded
    """
    wanted = [sina.symbol_of(symbol) for symbol in some(symbols, "symbol")]
    text = await _get(f"https://hq.sinajs.cn/list={','.join(wanted)}", shape=str, encoding="gbk")
    lines = dict(re.findall(r'hq_str_([^=]+)="([^"]*)"', text))
    if not lines:
        raise seedb.changed("the response has no hq_str_ lines")
    return all_found(
        wanted, [sina.quote(id, lines[id].rstrip(",").split(",")) for id in wanted if lines.get(id)]
    )


async def search(query: str, *, limit: int = 10) -> Records:
    """Find symbols for `quote` by name, code or pinyin initials.

    @example search("茅台", limit=2)
    """
    url = f"https://suggest3.sinajs.cn/suggest/type=&key={escape(query, safe='')}&name=s"
    said = re.search(r'="(.*)"', await _get(url, shape=str, encoding="gbk"))
    if not said:
        raise seedb.changed("the response holds no quoted list")
    found = []
    for cells in (line.split(",") for line in said[1].split(";")):
        if len(cells) > 4 and cells[1] in TYPES:
            kind, form = TYPES[cells[1]]
            found.append(
                sina.security(
                    sina.symbol_of(form.format(cells[2])) if form else cells[3], cells[4], type=kind
                )
            )
    return seedb.take(found, limit, empty=f"nothing matches {query!r}")


async def news(
    channel: Literal["all", "china", "world", "tech", "finance", "stocks", "us"] = "finance",
    *,
    keyword: str | None = None,
    limit: int = 20,
) -> Records:
    """The latest news. The site cannot search it, so `--keyword` looks through the latest 500.

    @example news("finance", limit=2)
    """

    def story(row: Json) -> Record:
        return seedb.record(
            url=seedb.dig(row, "url"),
            **pick(row, title="title", author="media_name", text="intro"),
            published=china_time(row.get("ctime")),
        )

    def matches(row: Json) -> bool:
        words = " ".join(row.get(key) or "" for key in ("title", "intro", "keywords"))
        return (keyword or "").lower() in words.lower()

    async def page(index: int) -> RecordPage:
        params = {"pageid": 153, "lid": CHANNELS[channel], "num": 50, "page": index}
        found = rows(await _get("https://feed.mix.sina.com.cn/api/roll/get", params=params), "result.data")
        more = len(found) == 50 and not (keyword and index == 10)
        # The site serves 50 pages.
        return seedb.ListPage(
            map(story, filter(matches, found)), index + 1 if index < 50 else None, more=more
        )

    return seedb.paged(page, limit, start=1, empty="no such news was found")


async def live(*, limit: int = 20) -> Records:
    """The round-the-clock news flashes.

    @example live(limit=2)
    """
    params = {"zhibo_id": 152, "page_size": 50, "tag_id": 0, "dire": "f", "dpc": 1}

    def flash(row: Json) -> Record:
        extra = seedb.embedded_json(row.get("ext") or "", default={})
        return seedb.record(
            url=row.get("docurl") or extra.get("docurl"),
            id=str(row.get("id", "")),
            published=china_time(row.get("create_time")),
            tags=[tag.get("name") for tag in row.get("tag") or ()],
            stocks=[stock["symbol"] for stock in extra.get("stocks") or () if "symbol" in stock],
            text=seedb.dig(row, "rich_text"),
        )

    async def page(index: int) -> RecordPage:
        data = await _get("https://zhibo.sina.com.cn/api/zhibo/feed", params={**params, "page": index})
        found = rows(data, "result.data.feed.list")
        return seedb.ListPage(map(flash, found), index + 1 if found else None)

    return seedb.paged(page, limit, start=1)


async def rank(
    among: Literal["hs_a", "sh_a", "sz_a", "cyb", "kcb", "hs_bjs", "etf_hq_fund", "hskzz_z"] = "hs_a",
    *,
    sort: Literal["change", "turnover", "volume", "turnover_percent", "market_cap"] = "change",
    ascending: bool = False,
    limit: int = 20,
) -> Records:
    """A ranking among all A shares, one exchange or board, ETFs, or convertible bonds (hskzz_z).

    @example rank("hs_a", limit=2)
    """
    url = "https://vip.stock.finance.sina.com.cn/quotes_service/api/json_v2.php/Market_Center.getHQNodeData"
    params = {"num": 80, "asc": int(ascending), "sort": SORTS[sort], "node": among}

    def ranked(row: Json) -> Record:
        figures = numbers(
            row, price="trade", change="pricechange", change_percent="changepercent", volume="volume"
        )
        figures |= numbers(row, turnover="amount", turnover_percent="turnoverratio", pe="per", pb="pb")
        return sina.security(
            seedb.dig(row, "symbol"), row.get("name"), **figures, market_cap=number(row.get("mktcap"), 10_000)
        )

    async def page(index: int) -> RecordPage:
        found = (
            await _get(
                url, params={**params, "page": index}, shape=list[dict[str, Json]] | None, encoding="gbk"
            )
            or []
        )
        return seedb.ListPage(map(ranked, found), index + 1 if len(found) == 80 else None)

    return seedb.paged(page, limit, start=1)


async def _get(url: str, *, shape: Any = dict, **options: Any) -> Json:
    return await seedb.fetch(url, headers={"Referer": f"{sina.SITE}/"}, shape=shape, **options)
