"""Yahoo Finance's symbols, its requests with and without a crumb, and its record shapes."""

import calendar
from typing import Any
from urllib.parse import quote as escape

import _days
import _web
from _fields import number, pick, rows
from _refusals import blocked, not_found
from _typedefs import Json, Record

import seedb

SITE = "https://finance.yahoo.com"
API = "https://query2.finance.yahoo.com"
MARKET = {"price": "Price", "change": "Change", "change_percent": "ChangePercent", "open": "Open"}
MARKET |= {"high": "DayHigh", "low": "DayLow", "previous_close": "PreviousClose", "volume": "Volume"}
QUOTE = {name: f"regularMarket{key}" for name, key in MARKET.items()}
QUOTE |= {"market_cap": "marketCap", "pe": "trailingPE"}
QUOTE |= {"high_52w": "fiftyTwoWeekHigh", "low_52w": "fiftyTwoWeekLow"}
_crumbs: list[str] = []


def symbol_of(symbol: str) -> str:
    return seedb.find_id(
        symbol, r"[\w^][\w.=&-]*", r"finance\.yahoo\.com/quote/{}", what="a Yahoo symbol"
    ).upper()


def in_path(symbol: str) -> str:
    return escape(symbol_of(symbol), safe="")


def midnight(day: str, later: int = 0) -> int:
    return calendar.timegm(_days.parse(day).timetuple()) + later * 86400


def day_of(stamp: int, hours: float = 0) -> str:
    return (seedb.iso_date(stamp, tz=hours) or "")[:10]


def security(symbol: str, name: str | None, **fields: Any) -> Record:
    return seedb.record(url=f"{SITE}/quote/{escape(symbol, safe='')}/", id=symbol, title=name, **fields)


def quote(row: Json) -> Record:
    return security(
        seedb.dig(row, "symbol"),
        row.get("longName") or row.get("shortName"),
        **{name: number(row.get(key)) for name, key in QUOTE.items()},
        **pick(row, currency="currency", session="marketState"),
        time=seedb.iso_date(row.get("regularMarketTime")),
    )


def result(data: Json, name: str, symbol: str) -> Json:
    found = rows(data, f"{name}.result", nullable=True)
    if not found:
        raise not_found(seedb.dig(data, f"{name}.error.description", f"nothing is known of {symbol}"))
    return found[0]


async def plain(path: str, **params: Any) -> Record:
    return (await _web.request_or_ask_tab(SITE, API + path, params=params)).check().json(dict)


async def as_guest(path: str, **params: Any) -> Record:
    tab = await seedb.tab(SITE)
    for _ in range(2):
        if not _crumbs:
            answer = await tab.request("https://query1.finance.yahoo.com/v1/test/getcrumb")
            if answer.status == 401:
                break
            _crumbs.append(answer.check().text.strip())
        response = await tab.request(API + path, params={**params, "crumb": _crumbs[0]})
        if response.status != 401:
            return response.check().json(dict)
        _crumbs.clear()
    raise blocked(SITE, "Yahoo refuses this browser's cookies: its consent page may be waiting")


def price_bars(found: Json, *, by_date: bool) -> list[Record]:
    hours = seedb.dig(found, "meta.gmtoffset", 0) / 3600
    columns = {
        **seedb.dig(found, "indicators.quote.0"),
        "adjusted_close": seedb.dig(found, "indicators.adjclose.0.adjclose", []),
    }
    bars = []
    for index, stamp in enumerate(found.get("timestamp") or ()):
        cells = {
            key: seedb.dig(columns, f"{key}.{index}", None)
            for key in ("open", "high", "low", "close", "adjusted_close")
        }
        if cells["close"] is not None:
            # Prices are single-precision floats: digits past the seventh are noise.
            prices = {key: number(f"{value:.7g}") for key, value in cells.items() if value is not None}
            when = {"time": seedb.iso_date(stamp, tz=hours) or ""}
            if by_date:
                # The offset is today's, and may be an hour off for a bar that starts at midnight.
                early = when["time"][11:19] == "23:00:00"
                when = {"date": day_of(stamp + 3600 * early, hours)}
            bars.append(seedb.record(**when, **prices, volume=seedb.dig(columns, f"volume.{index}", None)))
    return bars
