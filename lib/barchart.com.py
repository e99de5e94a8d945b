"""Barchart: US quotes and options with Greeks, from a tab (plain HTTP is refused). No login.

The site mixes fractions and percents; here every `_percent` is a percent. No capture confirms these shapes.
"""

from collections.abc import Iterator
from typing import Any, Literal
from urllib.parse import quote as escape
from urllib.parse import unquote

import _days
import _pages
from _fields import number, numbers, pick, rows
from _refusals import all_found, blocked, not_found, some
from _typedefs import Json, Params, Record, Records

import seedb

PACE = 0.5

SITE = "https://www.barchart.com"
QUOTE = {
    "price": "lastPrice",
    "change": "priceChange",
    "high": "highPrice",
    "low": "lowPrice",
    "volume": "volume",
}
QUOTE |= {"hv_30d_percent": "historicVolatility30d", "iv_rank_percent": "optionsImpliedVolatilityRank1y"}
QUOTE |= {"options_volume": "optionsTotalVolume", "open_interest": "optionsTotalOpenInterest"}
QUOTE |= {
    "put_call_volume": "optionsPutCallVolumeRatio",
    "put_call_open_interest": "optionsPutCallOpenInterestRatio",
}
FRACTIONS = {"change_percent": "percentChange", "iv_percent": "optionsWeightedImpliedVolatility"}
FRACTIONS |= {"iv_percentile": "optionsImpliedVolatilityPercentile1y"}
CONTRACT = {"strike": "strikePrice", "price": "lastPrice", "bid": "bidPrice", "ask": "askPrice"}
CONTRACT |= {"volume": "volume", "open_interest": "openInterest", "delta": "delta"}
CHAIN = CONTRACT | {greek: greek for greek in ("gamma", "theta", "vega", "rho")}
FLOW = CONTRACT | {"days": "daysToExpiration", "volume_to_open_interest": "volumeOpenInterestRatio"}
ALWAYS = ("symbol", "optionType", "expirationDate", "volatility")


async def quote(*symbols: str) -> Iterator[Record]:
    """Prices with the options' volatility and put/call ratios.

    @example quote("AAPL")
    """
    wanted = [_symbol(symbol) for symbol in some(symbols, "symbol")]
    fields = ["symbol", "symbolName", "tradeTime", *QUOTE.values(), *FRACTIONS.values()]
    found = [
        seedb.record(
            url=_page(seedb.dig(row, "symbol")),
            **pick(row, id="symbol", title="symbolName"),
            **numbers(row, **QUOTE),
            **{name: number(row.get(key), 100) for name, key in FRACTIONS.items()},
            time=seedb.iso_date(row.get("tradeTime")),
        )
        for row in await _api("quotes/get", fields, symbols=",".join(wanted))
    ]
    return all_found(wanted, found)


async def expirations(symbol: str) -> list[Record]:
    """The dates on which a symbol's options expire.

    @example expirations("AAPL")
    """
    figures = {"days": "daysToExpiration", "put_call_open_interest": "putCallOpenInterestRatio"}
    fields = ["expirationDate", "expirationType", *figures.values()]
    found = await _api("options-expirations/get", fields, symbol=_symbol(symbol))
    if not found:
        raise not_found(f"{symbol} is unknown, or has no options")
    return [
        seedb.record(expiry=_expiry(row), type=row.get("expirationType"), **numbers(row, **figures))
        for row in found
    ]


async def options(
    symbol: str, *, expiry: str | None = None, type: Literal["call", "put"] | None = None
) -> list[Record]:
    """The option chain with Greeks for one expiry date, by default the nearest.

    @example options("AAPL", type="call")
    """
    expiry = expiry and _days.parse(expiry).isoformat()
    chain = await _api(
        "options/chain", [*ALWAYS, *CHAIN.values()], symbol=_symbol(symbol), expirationDate=expiry
    )
    contracts = (_contract(row, CHAIN, 1) for row in chain)
    found = [one for one in contracts if type in (None, one["type"]) and expiry in (None, one["expiry"])]
    if not found:
        raise seedb.Error(
            "NOT_FOUND", f"{symbol} has no such options", "see: seedb call barchart.com expirations SYMBOL"
        )
    return found


async def flow(kind: Literal["unusual", "active"] = "unusual", *, limit: int = 20) -> Records:
    """Options with unusual volume, or the most active ones, which are also there outside trading days.

    @example flow("unusual", limit=2)
    """
    name, order = (
        ("unusual_activity.stocks", "volumeOpenInterestRatio")
        if kind == "unusual"
        else ("mostActive", "volume")
    )
    fields = [*ALWAYS, "baseSymbol", "tradeTime", *FLOW.values()]
    found = await _api(
        "options/get", fields, list=f"options.{name}.us", orderBy=order, orderDir="desc", limit=limit
    )
    contracts = (
        _contract(row, FLOW, 100, symbol=row.get("baseSymbol"), time=seedb.iso_date(row.get("tradeTime")))
        for row in found
    )
    return seedb.take(contracts, limit, empty="nothing is listed; outside trading days, ask for `active`")


def _symbol(symbol: str) -> str:
    return seedb.find_id(symbol, r"[\w$^][\w.-]*", r"barchart\.com/[\w-]+/quotes/{}", what="a symbol").upper()


def _page(symbol: str) -> str:
    return f"{SITE}/stocks/quotes/{escape(symbol, safe='')}/overview"


def _expiry(row: Json) -> str:
    date = seedb.dig(row, "expirationDate")
    return (seedb.iso_date(date) or date)[:10]


def _contract(row: Json, fields: Params, to_percent: int, **more: Any) -> Record:
    return seedb.record(
        url=_page(seedb.dig(row, "symbol")),
        id=row["symbol"],
        type=seedb.dig(row, "optionType").lower(),
        expiry=_expiry(row),
        **numbers(row, **fields),
        iv_percent=number(row.get("volatility"), to_percent),
        **more,
    )


async def _api(path: str, fields: list[str], **params: Any) -> list[Record]:
    tab = await seedb.tab(SITE)
    # Sources differ on which token the site wants, so each one that it gave is sent back.
    tokens = {
        "X-CSRF-TOKEN": _pages.attribute(await _pages.rendered(tab), "meta[name=csrf-token]", "content"),
        "X-XSRF-TOKEN": unquote(await tab.cookie("XSRF-TOKEN") or ""),
    }
    params |= {"fields": ",".join(fields), "raw": 1}
    response = await tab.request(
        f"{SITE}/proxies/core-api/v1/{path}", params=params, headers=seedb.record(**tokens)
    )
    if response.status == 401:
        raise blocked(SITE, "Barchart refused this browser's cookies")
    data = response.check().json(dict)
    if data.get("error"):
        raise seedb.changed(f"Barchart answered: {seedb.dig(data, 'error.message', data['error'])}")
    return [row | seedb.dig(row, "raw") for row in rows(data, "data")]
