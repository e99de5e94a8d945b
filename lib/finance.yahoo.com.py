"""Yahoo Finance, through its unofficial API. No login.

`quote`, `profile` and `options` need a guest's cookies, so they run in a tab; the rest is plain HTTP.
Symbols are such as AAPL, 0700.HK, 600519.SS, ^GSPC, GC=F, USDCNY=X and BTC-USD.
"""

from datetime import UTC, datetime, timedelta
from typing import Literal
from urllib.parse import quote as escape

import _web
from _fields import number, numbers, pick, rows
from _refusals import all_found, blocked, empty, not_found, some

import seedb

PACE = 0.3

SITE = "https://finance.yahoo.com"
API = "https://query2.finance.yahoo.com"
MARKET = {
    "price": "Price",
    "change": "Change",
    "change_percent": "ChangePercent",
    "open": "Open",
    "high": "DayHigh",
}
MARKET |= {"low": "DayLow", "previous_close": "PreviousClose", "volume": "Volume"}
QUOTE = {name: f"regularMarket{key}" for name, key in MARKET.items()}
QUOTE |= {
    "market_cap": "marketCap",
    "pe": "trailingPE",
    "high_52w": "fiftyTwoWeekHigh",
    "low_52w": "fiftyTwoWeekLow",
}
ITEMS = {"revenue": "TotalRevenue", "gross_profit": "GrossProfit", "operating_income": "OperatingIncome"}
ITEMS |= {"net_income": "NetIncome", "eps": "DilutedEPS", "assets": "TotalAssets", "debt": "TotalDebt"}
ITEMS |= {
    "equity": "StockholdersEquity",
    "operating_cash_flow": "OperatingCashFlow",
    "free_cash_flow": "FreeCashFlow",
}
_crumbs = []


async def search(query: str, *, limit: int = 10):
    """Find symbols by name.

    @example search("apple", limit=2)
    @evidence recorded
    """
    data = await _plain("/v1/finance/search", q=query, quotesCount=limit, newsCount=0)
    found = [
        _security(
            row["symbol"],
            row.get("longname") or row.get("shortname"),
            **pick(row, type="typeDisp", exchange="exchDisp"),
        )
        for row in rows(data, "quotes")
        # Private companies are listed too, with no symbol.
        if row.get("isYahooFinance", True) and seedb.dig(row, "symbol")
    ]
    return seedb.take(found, limit, empty=f"nothing matches {query!r}")


async def news(query: str, *, limit: int = 10):
    """News about a symbol or a subject.

    @example news("AAPL", limit=2)
    @evidence recorded
    """
    data = await _plain(
        "/v1/finance/search", q=_symbol(query) if "://" in query else query, quotesCount=0, newsCount=limit
    )
    found = [
        seedb.record(
            url=seedb.dig(row, "link"),
            **pick(row, title="title", author="publisher", symbols="relatedTickers"),
            published=seedb.iso_date(row.get("providerPublishTime")),
        )
        for row in rows(data, "news")
    ]
    return seedb.take(found, limit, empty=f"there is no news of {query!r}")


async def chart(
    symbol: str,
    *,
    range: Literal["1d", "5d", "1mo", "3mo", "6mo", "1y", "2y", "5y", "10y", "ytd", "max"] = "1mo",
    interval: Literal["1m", "5m", "15m", "30m", "1h", "1d", "1wk", "1mo"] = "1d",
    start: str | None = None,
    end: str | None = None,
):
    """Price bars, oldest first, over a `--range` or from the date `--start` to the date `--end`.

    @example chart("AAPL", range="5d")
    @evidence recorded
    """
    span = {"range": range}
    if start or end:
        span = {
            "period1": _day(start) if start else 0,
            "period2": _day(end, 1) if end else int(seedb.now().timestamp()),
        }
    found = _result(
        await _plain(f"/v8/finance/chart/{_path(symbol)}", interval=interval, **span), "chart", symbol
    )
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
            when = {"time": seedb.iso_date(stamp, tz=hours)}
            if interval in ("1d", "1wk", "1mo"):
                # The offset is today's, and may be an hour off for a bar that starts at midnight.
                when = {"date": seedb.iso_date(stamp + 3600, tz=hours)[:10]}
            bars.append(seedb.record(**when, **prices, volume=seedb.dig(columns, f"volume.{index}", None)))
    if not bars:
        raise empty(f"{symbol} has no prices in that span")
    return bars


async def quote(*symbols: str):
    """The latest prices of one or more symbols.

    @example quote("AAPL", "^GSPC")
    @evidence recorded
    """
    wanted = [_symbol(symbol) for symbol in some(symbols, "symbol")]
    data = await _as_guest("/v7/finance/quote", symbols=",".join(wanted))
    return all_found(wanted, map(_quote, rows(data, "quoteResponse.result")))


async def profile(symbol: str):
    """A company's business, key figures and analysts' view.

    @example profile("AAPL")
    """
    modules = "price,assetProfile,financialData,defaultKeyStatistics,summaryDetail"
    found = _result(
        await _as_guest(f"/v10/finance/quoteSummary/{_path(symbol)}", modules=modules), "quoteSummary", symbol
    )

    def figure(path, times=1):
        value = seedb.dig(found, path, None)
        return number(value.get("raw") if isinstance(value, dict) else value, times)

    return _security(
        _symbol(symbol),
        seedb.dig(found, "price").get("longName") or found["price"].get("shortName"),
        **pick(
            found.get("assetProfile"),
            sector="sector",
            industry="industry",
            website="website",
            staff="fullTimeEmployees",
        ),
        **pick(found, currency="price.currency", revenue_currency="financialData.financialCurrency"),
        market_cap=figure("price.marketCap"),
        pe=figure("summaryDetail.trailingPE"),
        pb=figure("defaultKeyStatistics.priceToBook"),
        revenue=figure("financialData.totalRevenue"),
        margin_percent=figure("financialData.profitMargins", 100),
        target_price=figure("financialData.targetMeanPrice"),
        **pick(
            found, recommendation="financialData.recommendationKey", text="assetProfile.longBusinessSummary"
        ),
    )


async def options(symbol: str, *, expiry: str | None = None, type: Literal["call", "put"] | None = None):
    """The option chain for one expiry date, by default the nearest. It has no Greeks.

    @example options("AAPL")
    @evidence recorded
    """
    data = await _as_guest(f"/v7/finance/options/{_path(symbol)}", date=expiry and _day(expiry))
    chain = _result(data, "optionChain", symbol)
    found = [
        _security(
            seedb.dig(row, "contractSymbol"),
            None,
            type=kind,
            expiry=seedb.iso_date(seedb.dig(chain, "options.0.expirationDate"))[:10],
            **numbers(
                row,
                strike="strike",
                price="lastPrice",
                bid="bid",
                ask="ask",
                volume="volume",
                open_interest="openInterest",
            ),
            iv_percent=number(row.get("impliedVolatility"), 100),
            in_the_money=row.get("inTheMoney"),
        )
        for kind in ([type] if type else ["call", "put"])
        for row in (rows(chain, f"options.0.{kind}s") if seedb.dig(chain, "options") else ())
    ]
    if not found:
        dates = ", ".join(seedb.iso_date(stamp)[:10] for stamp in chain.get("expirationDates") or ())
        raise seedb.Error(
            "EMPTY", f"{symbol} has no such options", f"its expiry dates are: {dates or 'none'}"
        )
    return found


async def financials(symbol: str, *, quarterly: bool = False, limit: int = 4):
    """The main lines of a company's statements by year or quarter, newest first.

    @example financials("AAPL", limit=2)
    """
    names = {("quarterly" if quarterly else "annual") + item: name for name, item in ITEMS.items()}
    now = int(seedb.now().timestamp())
    path = f"/ws/fundamentals-timeseries/v1/finance/timeseries/{_path(symbol)}"
    reports = {}
    for series in rows(
        await _plain(path, period1=now - 10 * 366 * 86400, period2=now, type=",".join(names)),
        "timeseries.result",
    ):
        key = seedb.dig(series, "meta.type.0")
        for entry in filter(None, series.get(key) or ()):
            date = seedb.dig(entry, "asOfDate")
            report = reports.setdefault(date, {"date": date, "currency": entry.get("currencyCode")})
            report[names.get(key, key)] = number(seedb.dig(entry, "reportedValue.raw"))
    return seedb.take(
        (reports[date] for date in sorted(reports, reverse=True)), limit, empty=f"{symbol} has no statements"
    )


async def trending(*, limit: int = 20):
    """The symbols most looked up in the US; pipe them into `quote` for prices.

    @example trending(limit=2)
    """
    found = rows(await _plain("/v1/finance/trending/US", count=limit), "finance.result.0.quotes")
    return seedb.take((_security(seedb.dig(row, "symbol"), None) for row in found), limit)


async def movers(kind: Literal["gainers", "losers", "active"] = "gainers", *, limit: int = 20):
    """The day's biggest US movers, 250 at most.

    @example movers("gainers", limit=2)
    """
    screen = "most_actives" if kind == "active" else f"day_{kind}"
    data = await _plain("/v1/finance/screener/predefined/saved", scrIds=screen, count=min(limit, 250))
    # The site's order is unreliable while markets are shut.
    key = "volume" if kind == "active" else "change_percent"
    found = map(_quote, rows(data, "finance.result.0.quotes"))
    return seedb.take(sorted(found, key=lambda row: row.get(key, 0), reverse=kind != "losers"), limit)


def _symbol(symbol):
    return seedb.find_id(
        symbol, r"[\w^][\w.=&-]*", r"finance\.yahoo\.com/quote/{}", what="a Yahoo symbol"
    ).upper()


def _path(symbol):
    return escape(_symbol(symbol), safe="")


def _day(date, later=0):
    try:
        return int(
            (datetime.strptime(date.strip(), "%Y-%m-%d").replace(tzinfo=UTC) + timedelta(later)).timestamp()
        )
    except ValueError:
        raise seedb.Error("BAD_VALUE", f"{date!r} is not a date", "write it as 2026-01-31") from None


def _security(symbol, name, **fields):
    return seedb.record(url=f"{SITE}/quote/{escape(symbol, safe='')}/", id=symbol, title=name, **fields)


def _quote(row):
    return _security(
        seedb.dig(row, "symbol"),
        row.get("longName") or row.get("shortName"),
        **{name: number(row.get(key)) for name, key in QUOTE.items()},
        **pick(row, currency="currency", session="marketState"),
        time=seedb.iso_date(row.get("regularMarketTime")),
    )


def _result(data, name, symbol):
    found = rows(data, f"{name}.result", nullable=True)
    if not found:
        raise not_found(seedb.dig(data, f"{name}.error.description", f"nothing is known of {symbol}"))
    return found[0]


async def _plain(path, **params):
    return (await _web.request_or_ask_tab(SITE, API + path, params=params)).check().json(dict)


async def _as_guest(path, **params):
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
