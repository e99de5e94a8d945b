"""Sina Finance: quotes of stocks, futures, currencies and indices, and news, by plain HTTP. No login.

Symbols are Sina's own (sh600519, hk00700, gb_aapl, nf_AU0, hf_GC, fx_susdcny, b_NKY), or plain ones such
as 600519, 00700 and AAPL. Only the mainland's quote layout is confirmed by a capture.
"""

import re
from typing import Literal
from urllib.parse import quote as escape

from _fields import china_time, number, numbers, pick, rows
from _refusals import all_found, some
from _stocks import mainland

import seedb

PACE = 0.3

SITE = "https://finance.sina.com.cn"
# For each kind of symbol, where a field stands in its record.
LAYOUTS = {
    r"s[hz]\d|bj\d": {
        "title": 0,
        "price": 3,
        "open": 1,
        "high": 4,
        "low": 5,
        "previous_close": 2,
        "volume": 8,
        "turnover": 9,
        "date": 30,
        "clock": 31,
    },
    "gb_": {
        "title": 0,
        "price": 1,
        "change": 4,
        "change_percent": 2,
        "open": 5,
        "high": 6,
        "low": 7,
        "previous_close": 26,
        "volume": 10,
        "market_cap": 12,
        "pe": 14,
        "date": 3,
    },
    "hk|rt_hk": {
        "title": 1,
        "price": 6,
        "open": 2,
        "high": 4,
        "low": 5,
        "previous_close": 3,
        "turnover": 11,
        "volume": 12,
        "date": 17,
        "clock": 18,
    },
    # Financial futures (IF, IH, IC, IM, T…) have another layout, which is not known.
    r"nf_(?!(I[FHCM]|T[FSL]?)\d)": {
        "title": 0,
        "price": 8,
        "open": 2,
        "high": 3,
        "low": 4,
        "previous_close": 10,
        "open_interest": 13,
        "volume": 14,
        "date": 17,
    },
    "hf_": {
        "title": 13,
        "price": 0,
        "open": 8,
        "high": 4,
        "low": 5,
        "previous_close": 7,
        "date": 12,
        "clock": 6,
    },
    "fx_|DINIW": {
        "title": 9,
        "price": 8,
        "open": 5,
        "high": 6,
        "low": 7,
        "previous_close": 3,
        "date": -1,
        "clock": 0,
    },
    "b_": {"title": 0, "price": 1, "change": 2, "change_percent": 3},
}
# For each type in a search: its name, and how its code becomes a symbol.
TYPES = {"31": ("hk", "hk{}"), "41": ("us", "gb_{}"), "71": ("currency", "fx_s{}"), "86": ("future", "hf_{}")}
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


async def quote(*symbols: str):
    """The latest prices of one or more symbols. Before the day's first trade there is no `price`.

    @example quote("sh600519", "AAPL", "00700", "nf_AU0", "hf_GC", "fx_susdcny", "b_NKY")
    @evidence recorded
    """
    wanted = [_symbol(symbol) for symbol in some(symbols, "symbol")]
    text = await _get(f"https://hq.sinajs.cn/list={','.join(wanted)}", shape=str, encoding="gbk")
    lines = dict(re.findall(r'hq_str_([^=]+)="([^"]*)"', text))
    if not lines:
        raise seedb.changed("the response has no hq_str_ lines")
    return all_found(wanted, [_quote(id, lines[id].rstrip(",").split(",")) for id in wanted if lines.get(id)])


async def search(query: str, *, limit: int = 10):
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
            found.append(_security(_symbol(form.format(cells[2])) if form else cells[3], cells[4], type=kind))
    return seedb.take(found, limit, empty=f"nothing matches {query!r}")


async def news(
    channel: Literal["all", "china", "world", "tech", "finance", "stocks", "us"] = "finance",
    *,
    keyword: str | None = None,
    limit: int = 20,
):
    """The latest news. The site cannot search it, so `--keyword` looks through the latest 500.

    @example news("finance", limit=2)
    """

    async def stories():
        for page in range(1, 11 if keyword else 51):
            params = {"pageid": 153, "lid": CHANNELS[channel], "num": 50, "page": page}
            found = rows(
                await _get("https://feed.mix.sina.com.cn/api/roll/get", params=params), "result.data"
            )
            for row in found:
                story = seedb.record(
                    url=seedb.dig(row, "url"),
                    **pick(row, title="title", author="media_name", text="intro"),
                    published=china_time(row.get("ctime")),
                )
                words = " ".join(row.get(key) or "" for key in ("title", "intro", "keywords"))
                if (keyword or "").lower() in words.lower():
                    yield story
            if len(found) < 50:
                return

    return seedb.take(stories(), limit, empty="no such news was found")


async def live(*, limit: int = 20):
    """The round-the-clock news flashes.

    @example live(limit=2)
    """
    params = {"zhibo_id": 152, "page_size": 50, "tag_id": 0, "dire": "f", "dpc": 1}

    def flash(row):
        extra = seedb.embedded_json(row.get("ext") or "", default={})
        return seedb.record(
            url=row.get("docurl") or extra.get("docurl"),
            id=str(row.get("id", "")),
            published=china_time(row.get("create_time")),
            tags=[tag.get("name") for tag in row.get("tag") or ()],
            stocks=[stock["symbol"] for stock in extra.get("stocks") or () if "symbol" in stock],
            text=seedb.dig(row, "rich_text"),
        )

    async def page(index):
        data = await _get("https://zhibo.sina.com.cn/api/zhibo/feed", params={**params, "page": index})
        return map(flash, rows(data, "result.data.feed.list")), index + 1

    return seedb.paged(page, limit, start=1)


async def rank(
    among: Literal["hs_a", "sh_a", "sz_a", "cyb", "kcb", "hs_bjs", "etf_hq_fund", "hskzz_z"] = "hs_a",
    *,
    sort: Literal["change", "turnover", "volume", "turnover_percent", "market_cap"] = "change",
    ascending: bool = False,
    limit: int = 20,
):
    """A ranking among all A shares, one exchange or board, ETFs, or convertible bonds (hskzz_z).

    @example rank("hs_a", limit=2)
    """
    url = "https://vip.stock.finance.sina.com.cn/quotes_service/api/json_v2.php/Market_Center.getHQNodeData"
    params = {"num": 80, "asc": int(ascending), "sort": SORTS[sort], "node": among}

    def ranked(row):
        figures = numbers(
            row, price="trade", change="pricechange", change_percent="changepercent", volume="volume"
        )
        figures |= numbers(row, turnover="amount", turnover_percent="turnoverratio", pe="per", pb="pb")
        return _security(
            seedb.dig(row, "symbol"), row.get("name"), **figures, market_cap=number(row.get("mktcap"), 10_000)
        )

    async def page(index):
        found = (
            await _get(url, params={**params, "page": index}, shape=list[dict] | None, encoding="gbk") or []
        )
        return map(ranked, found), index + 1 if len(found) == 80 else None

    return seedb.paged(page, limit, start=1)


async def _get(url, *, shape=dict, **options):
    return await seedb.fetch(url, headers={"Referer": f"{SITE}/"}, shape=shape, **options)


def _symbol(symbol):
    if found := mainland(symbol):
        return found.lower()
    page = re.search(r"sina\.com\.cn/(?:us|hk)stock/quotes/(.+)\.html", symbol)
    text = seedb.find_id(page[1] if page else symbol, r"[A-Za-z0-9_.$]+", what="a symbol")
    if own := re.fullmatch(r"(?i)(nf_|hf_|b_|rt_hk|hk(?=\d))(\w+)", text):
        return own[1].lower() + own[2].upper()
    if text.isdecimal():
        return f"hk{text:0>5}"
    if text.upper() == "DINIW":
        return "DINIW"
    return ("" if "_" in text else "gb_") + text.lower().replace(".", "$")


def _security(id, name, **fields):
    pages = {
        r"((?:s[hz]|bj)\d+)": SITE + "/realstock/company/{}/nc.shtml",
        r"hk(\d+)": "https://stock.finance.sina.com.cn/hkstock/quotes/{}.html",
        r"gb_(.+)": "https://stock.finance.sina.com.cn/usstock/quotes/{}.html",
    }
    urls = [
        page.format(found[1].replace("$", "."))
        for kind, page in pages.items()
        if (found := re.fullmatch(kind, id))
    ]
    return seedb.record(url=urls[0] if urls else None, id=id, title=name, **fields)


def _quote(id, cells):
    layout = next((places for prefix, places in LAYOUTS.items() if re.match(prefix, id)), None)
    if not layout:
        raise seedb.Error(
            "BAD_VALUE", f"the layout of {id} is not known", "see the kinds: seedb lib list sina.com.cn"
        )
    if len(cells) <= max(layout.values()):
        raise seedb.changed(f"the record of {id} has only {len(cells)} fields")
    texts = {name: cells[place] for name, place in layout.items()}
    name, moment = texts.pop("title"), f"{texts.pop('date', '')} {texts.pop('clock', '')}"
    figures = {key: number(text) for key, text in texts.items()}
    # A price of 0 stands for no trade yet.
    figures |= {key: None for key in ("price", "open", "high", "low") if not figures.get(key)}
    if "change" not in figures and figures["price"] and figures["previous_close"]:
        change = figures["price"] - figures["previous_close"]
        figures |= {
            "change": round(change, 6),
            "change_percent": round(change / figures["previous_close"] * 100, 2),
        }
    return _security(id, name, **figures, time=china_time(moment))
