"""Binance's public market data, through its official API. No key and no login.

A symbol is such as BTCUSDT (or btc/usdt). `turnover` is in the quote asset. The futures host refuses some
regions. `top`, `gainers`, `losers` and `pairs` each load megabytes.
"""

import asyncio
import json
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Any, Literal

from _fields import number, numbers, rows
from _refusals import all_found, not_found, some
from _typedefs import Json, Params, Record, RecordPage, Records

import seedb

PACE = 0.1

SPOT = "https://data-api.binance.vision/api/v3"
FUTURES = "https://fapi.binance.com"
TICKER = {"price": "lastPrice", "change_percent": "priceChangePercent"}
TICKER |= {"open": "openPrice", "high": "highPrice"}
TICKER |= {"low": "lowPrice", "volume": "volume", "turnover": "quoteVolume", "trades": "count"}
BAR = {"open": 1, "high": 2, "low": 3, "close": 4, "volume": 5, "turnover": 7, "trades": 8}
STABLE = {"USDT", "USDC", "FDUSD", "TUSD", "BUSD", "USDP", "USD1", "DAI"}
# These end the names of other assets too (FDUSD, AEUR, BIDR), so a symbol does not tell its quote asset.
ENDINGS = {"USD", "EUR", "IDR", "U"}


async def price(*symbols: str) -> Iterator[Record]:
    """The price and the last 24 hours of one or more pairs.

    @example price("BTCUSDT", "eth/usdt")
    @evidence recorded
    """
    wanted = list(dict.fromkeys(_symbol(symbol) for symbol in some(symbols, "symbol")))
    if len(wanted) == 1:
        found = [await _get(f"{SPOT}/ticker/24hr", symbol=wanted[0])]
    else:
        listed = json.dumps(wanted, separators=(",", ":"), ensure_ascii=False)
        found = rows(await _get(f"{SPOT}/ticker/24hr", symbols=listed))
    return all_found(wanted, map(_ticker, found))


async def top(*, quote: str = "USDT", limit: int = 20) -> Records:
    """The pairs of one quote asset with the most turnover in 24 hours, stablecoins aside.

    @example top(limit=2)
    """
    return await _ranking(quote, 0, lambda pair: -pair["turnover"], limit)


async def gainers(*, quote: str = "USDT", min_turnover: float = 0, limit: int = 20) -> Records:
    """The pairs that rose most in 24 hours; `--min-turnover` leaves out thin markets.

    @example gainers(limit=2)
    """
    return await _ranking(quote, min_turnover, lambda pair: -pair["change_percent"], limit)


async def losers(*, quote: str = "USDT", min_turnover: float = 0, limit: int = 20) -> Records:
    """The pairs that fell most in 24 hours; `--min-turnover` leaves out thin markets.

    @example losers(limit=2)
    """
    return await _ranking(quote, min_turnover, lambda pair: pair["change_percent"], limit)


async def prices(*, quote: str = "", limit: int = 100) -> Records:
    """The last price of every pair, or of those with one quote asset. Delisted pairs keep theirs.

    @example prices(quote="USDT", limit=2)
    """
    found = [_pair(row, **numbers(row, price="price")) for row in rows(await _get(f"{SPOT}/ticker/price"))]
    return seedb.take(await _against(quote.upper(), found), limit, empty=f"no pair trades against {quote}")


async def klines(
    symbol: str,
    *,
    interval: Literal[
        "1s", "1m", "3m", "5m", "15m", "30m", "1h", "2h", "4h", "6h", "8h", "12h", "1d", "3d", "1w", "1mo"
    ] = "1d",
    start: str | None = None,
    limit: int = 30,
) -> Records:
    """Price bars, oldest first: the latest (1,000 at most), or any number from `--start` (UTC) on.

    @example klines("BTCUSDT", limit=2)
    @evidence recorded
    """
    params: Params = {
        "symbol": _symbol(symbol),
        "interval": interval.replace("mo", "M"),
        "limit": min(limit, 1000),
    }

    async def page(cursor: str | None) -> RecordPage:
        bars = seedb.validate(await _get(f"{SPOT}/klines", **params, startTime=cursor), list[list[Json]])
        found = [
            {"time": seedb.iso_date(seedb.dig(bar, "0"))}
            | {key: number(seedb.dig(bar, str(at))) for key, at in BAR.items()}
            for bar in bars
        ]
        if len(bars) < params["limit"]:
            return seedb.ListPage(found, more=False)
        # Without `--start`, there is no way on to the bars before the latest 1,000.
        return seedb.ListPage(found, bars[-1][0] + 1) if start else seedb.ListPage(found, more=True)

    return seedb.paged(page, limit, start=start and _milliseconds(start), empty=f"{symbol} has no bars then")


async def depth(symbol: str, *, limit: int = 10) -> Records:
    """The order book: the best bids, then the best asks, `--limit` (5,000 at most) of each.

    @example depth("BTCUSDT", limit=2)
    @evidence recorded
    """
    book = await _get(f"{SPOT}/depth", symbol=_symbol(symbol), limit=min(limit, 5000))
    found = [
        {"side": side, "price": price, "quantity": quantity}
        for side in ("bid", "ask")
        for price, quantity in seedb.validate(seedb.dig(book, f"{side}s"), list[tuple[float, float]])[:limit]
    ]
    return seedb.take(found, 2 * limit, empty=f"{symbol} has no open orders")


async def trades(symbol: str, *, limit: int = 20) -> Records:
    """The latest trades (1,000 at most), newest first; `side` is the taker's.

    @example trades("BTCUSDT", limit=2)
    """
    found = [
        {
            "id": str(seedb.dig(row, "id")),
            "time": seedb.iso_date(row.get("time")),
            "side": "sell" if seedb.dig(row, "isBuyerMaker") else "buy",
            **numbers(row, price="price", quantity="qty"),
        }
        for row in rows(await _get(f"{SPOT}/trades", symbol=_symbol(symbol), limit=min(limit, 1000)))
    ]
    return seedb.take(reversed(found), limit, empty=f"{symbol} has no trades")


async def pairs(asset: str | None = None, *, limit: int = 100) -> Records:
    """The spot pairs that trade now: all, or those with one asset on either side.

    @example pairs("ETH", limit=2)
    """
    found = await _trading()
    wanted = (pair for pair in found if not asset or asset.upper() in (pair["base"], pair["quote"]))
    return seedb.take(wanted, limit, empty=f"no pair has {asset}")


async def futures(symbol: str) -> Record:
    """A perpetual contract's mark price, funding rate and open interest.

    @example futures("BTCUSDT")
    """
    id = _symbol(symbol)
    mark, interest = await asyncio.gather(
        *(_get(f"{FUTURES}/fapi/v1/{name}", symbol=id) for name in ("premiumIndex", "openInterest"))
    )
    return seedb.record(
        url=f"https://www.binance.com/en/futures/{id}",
        id=id,
        **numbers(mark, mark_price="markPrice", index_price="indexPrice"),
        funding_percent=number(mark.get("lastFundingRate"), 100),
        next_funding=seedb.iso_date(mark.get("nextFundingTime")),
        **numbers(interest, open_interest="openInterest"),
    )


async def futures_history(symbol: str, *, limit: int = 30) -> Records:
    """A perpetual contract's open interest and long/short ratio on the last 30 days, oldest first.

    @example futures_history("BTCUSDT", limit=2)
    """
    params = {"symbol": _symbol(symbol), "period": "1d", "limit": min(limit, 30)}
    names = "openInterestHist", "globalLongShortAccountRatio"
    interest, ratios = await asyncio.gather(
        *(_get(f"{FUTURES}/futures/data/{name}", **params) for name in names)
    )
    ratio = {
        seedb.iso_date(seedb.dig(row, "timestamp")): number(row.get("longShortRatio")) for row in rows(ratios)
    }
    found = [
        seedb.record(
            time=(time := seedb.iso_date(seedb.dig(row, "timestamp"))),
            **numbers(row, open_interest="sumOpenInterest", open_interest_value="sumOpenInterestValue"),
            long_short_ratio=ratio.get(time),
        )
        for row in rows(interest)
    ]
    return seedb.take(found, limit, empty=f"{symbol} has no futures")


def _symbol(symbol: str) -> str:
    found = seedb.find_id(
        symbol, r"\w+(?:[/-]\w+)?", r"binance\.com/(?:[\w-]+/)?(?:trade|futures)/{}", what="a pair"
    )
    return re.sub("[/_-]", "", found).upper()


def _milliseconds(moment: str) -> int:
    if not (known := seedb.iso_date(moment)):
        raise seedb.Error("BAD_VALUE", f"{moment!r} is not a date", "write it as 2026-01-31")
    return int(datetime.fromisoformat(known).timestamp() * 1000)


async def _get(url: str, **params: Any) -> Json:
    response = await seedb.request(url, params=params)
    if response.status == 451:
        raise seedb.Error("BLOCKED", "Binance does not serve this in your region", "try coingecko.com")
    if response.status == 400 and re.search(r'"code":\s*-1121\b', response.text):
        raise not_found(f"Binance has no pair {params.get('symbol') or 'among ' + params['symbols']}")
    return response.check().json()


def _pair(row: Json, **fields: Any) -> Record:
    id = seedb.dig(row, "symbol")
    return seedb.record(url=f"https://www.binance.com/en/trade/{id}", id=id, **fields)


def _ticker(row: Json) -> Record:
    return _pair(row, **{name: number(seedb.dig(row, key)) for name, key in TICKER.items()})


async def _trading() -> list[Record]:
    asked = {"permissions": "SPOT", "symbolStatus": "TRADING", "showPermissionSets": "false"}
    return [
        _pair(row, base=seedb.dig(row, "baseAsset"), quote=seedb.dig(row, "quoteAsset"))
        for row in rows(await _get(f"{SPOT}/exchangeInfo", **asked), "symbols")
    ]


async def _against(quote: str, pairs: Iterable[Record]) -> list[Record]:
    if quote not in ENDINGS:
        return [pair for pair in pairs if pair["id"].endswith(quote)]
    known = {pair["id"] for pair in await _trading() if pair["quote"] == quote}
    return [pair for pair in pairs if pair["id"] in known]


async def _ranking(quote: str, min_turnover: float, order: Callable[[Record], float], limit: int) -> Records:
    quote = quote.upper()
    found = [
        pair
        for pair in await _against(quote, map(_ticker, rows(await _get(f"{SPOT}/ticker/24hr"))))
        if pair["id"].removesuffix(quote) not in STABLE
        if pair["trades"] and pair["turnover"] >= min_turnover
    ]
    return seedb.take(sorted(found, key=order), limit, empty=f"no such pair trades against {quote}")
