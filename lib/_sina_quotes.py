"""Sina's symbols, and the comma-separated record of each kind of them."""

import re
from typing import Any

from _fields import china_time, number
from _stocks import mainland
from _typedefs import Record

import seedb

# For each kind of symbol, where a field stands in its record.
_MAINLAND = {"title": 0, "price": 3, "open": 1, "high": 4, "low": 5, "previous_close": 2, "volume": 8}
_US = {"title": 0, "price": 1, "change": 4, "change_percent": 2, "open": 5, "high": 6, "low": 7}
_HK = {"title": 1, "price": 6, "open": 2, "high": 4, "low": 5, "previous_close": 3, "turnover": 11}
_FUTURE = {"title": 0, "price": 8, "open": 2, "high": 3, "low": 4, "previous_close": 10}
_OVERSEAS = {"title": 13, "price": 0, "open": 8, "high": 4, "low": 5, "previous_close": 7}
_CURRENCY = {"title": 9, "price": 8, "open": 5, "high": 6, "low": 7, "previous_close": 3}
LAYOUTS = {
    r"s[hz]\d|bj\d": _MAINLAND | {"turnover": 9, "date": 30, "clock": 31},
    "gb_": _US | {"previous_close": 26, "volume": 10, "market_cap": 12, "pe": 14, "date": 3},
    "hk|rt_hk": _HK | {"volume": 12, "date": 17, "clock": 18},
    # Financial futures (IF, IH, IC, IM, T…) have another layout, which is not known.
    r"nf_(?!(I[FHCM]|T[FSL]?)\d)": _FUTURE | {"open_interest": 13, "volume": 14, "date": 17, "clock": 1},
    "hf_": _OVERSEAS | {"date": 12, "clock": 6},
    "fx_|DINIW": _CURRENCY | {"date": -1, "clock": 0},
    "b_": {"title": 0, "price": 1, "change": 2, "change_percent": 3},
}
SITE = "https://finance.sina.com.cn"


def symbol_of(symbol: str) -> str:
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


def security(id: str, name: str, **fields: Any) -> Record:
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


def quote(id: str, cells: list[str]) -> Record:
    layout = next((places for prefix, places in LAYOUTS.items() if re.match(prefix, id)), None)
    if not layout:
        raise seedb.Error(
            "BAD_VALUE", f"the layout of {id} is not known", "see the kinds: seedb lib list sina.com.cn"
        )
    if len(cells) <= max(layout.values()):
        raise seedb.changed(f"the record of {id} has only {len(cells)} fields")
    texts = {name: cells[place] for name, place in layout.items()}
    clock = re.sub(r"^(\d\d)(\d\d)(\d\d)$", r"\1:\2:\3", texts.pop("clock", ""))
    name, moment = texts.pop("title"), f"{texts.pop('date', '')} {clock}"
    figures = {key: number(text) for key, text in texts.items()}
    # A price of 0 stands for no trade yet.
    figures |= {key: None for key in ("price", "open", "high", "low") if not figures.get(key)}
    if "change" not in figures and figures["price"] and figures["previous_close"]:
        change = figures["price"] - figures["previous_close"]
        figures |= {
            "change": round(change, 6),
            "change_percent": round(change / figures["previous_close"] * 100, 2),
        }
    return security(id, name, **figures, time=china_time(moment))
