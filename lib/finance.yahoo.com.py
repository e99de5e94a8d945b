"""Yahoo Finance, through its unofficial API. No login.

`quote`, `profile` and `options` need a guest's cookies, so they run in a tab; the rest is plain HTTP.
Yahoo answers some clients that are no browser with 429 from their first request, which is BLOCKED here.
Symbols are such as AAPL, 0700.HK, 600519.SS, ^GSPC, GC=F, USDCNY=X and BTC-USD.
"""

from collections.abc import Iterator
from typing import Literal

import _days
import _yahoo as yahoo
from _fields import number, numbers, pick, rows, web_link
from _refusals import all_found, empty, some
from _typedefs import Params, Record, Records

import seedb

PACE = 0.3

ITEMS = {"revenue": "TotalRevenue", "gross_profit": "GrossProfit", "operating_income": "OperatingIncome"}
ITEMS |= {"net_income": "NetIncome", "eps": "DilutedEPS", "assets": "TotalAssets", "debt": "TotalDebt"}
ITEMS |= {"equity": "StockholdersEquity", "operating_cash_flow": "OperatingCashFlow"}
ITEMS |= {"free_cash_flow": "FreeCashFlow"}


async def search(query: str, *, limit: int = 10) -> Records:
    """Find symbols by name.

    @example search("apple", limit=2)
    @evidence recorded
    """
    data = await yahoo.plain("/v1/finance/search", q=query, quotesCount=limit, newsCount=0)
    found = [
        yahoo.security(
            row["symbol"],
            row.get("longname") or row.get("shortname"),
            **pick(row, type="typeDisp", exchange="exchDisp"),
        )
        for row in rows(data, "quotes")
        # Private companies are listed too, with no symbol.
        if row.get("isYahooFinance", True) and seedb.dig(row, "symbol")
    ]
    return seedb.take(found, limit, empty=f"nothing matches {query!r}")


async def news(query: str, *, limit: int = 10) -> Records:
    """News about a symbol or a subject.

    @example news("AAPL", limit=2)
    @evidence recorded
    """
    data = await yahoo.plain(
        "/v1/finance/search",
        q=yahoo.symbol_of(query) if "://" in query else query,
        quotesCount=0,
        newsCount=limit,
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
) -> list[Record]:
    """Price bars, oldest first, over a `--range` or from the date `--start` to the date `--end`.

    @example chart("AAPL", range="5d")
    @evidence recorded
    """
    span: Params = {"range": range}
    if start or end:
        # An exchange's day may start on UTC's day before, so days are asked for widely and then cut.
        margin = int(interval == "1d")
        span = {"period1": yahoo.midnight(start, -margin) if start else 0}
        span["period2"] = yahoo.midnight(end, 1) if end else int(seedb.now().timestamp())
    found = yahoo.result(
        await yahoo.plain(f"/v8/finance/chart/{yahoo.in_path(symbol)}", interval=interval, **span),
        "chart",
        symbol,
    )
    bars = yahoo.price_bars(found, by_date=interval in ("1d", "1wk", "1mo"))
    if interval == "1d":
        first, last = (date and _days.parse(date).isoformat() for date in (start, end))
        bars = [bar for bar in bars if (first or "") <= bar["date"] <= (last or "9")]
    if not bars:
        raise empty(f"{symbol} has no prices in that span")
    return bars


async def quote(*symbols: str) -> Iterator[Record]:
    """The latest prices of one or more symbols.

    @example quote("AAPL", "^GSPC")
    @evidence recorded
    """
    wanted = [yahoo.symbol_of(symbol) for symbol in some(symbols, "symbol")]
    data = await yahoo.as_guest("/v7/finance/quote", symbols=",".join(wanted))
    return all_found(wanted, map(yahoo.quote, rows(data, "quoteResponse.result")))


async def profile(symbol: str) -> Record:
    """A company's business, key figures and analysts' view.

    @example profile("AAPL")
    """
    modules = "price,assetProfile,financialData,defaultKeyStatistics,summaryDetail"
    found = yahoo.result(
        await yahoo.as_guest(f"/v10/finance/quoteSummary/{yahoo.in_path(symbol)}", modules=modules),
        "quoteSummary",
        symbol,
    )

    def figure(path: str, times: int = 1) -> int | float | None:
        value = seedb.dig(found, path, None)
        return number(value.get("raw") if isinstance(value, dict) else value, times)

    return yahoo.security(
        yahoo.symbol_of(symbol),
        seedb.dig(found, "price").get("longName") or found["price"].get("shortName"),
        link=web_link(seedb.dig(found, "assetProfile.website", None)),
        **pick(found.get("assetProfile"), sector="sector", industry="industry", staff="fullTimeEmployees"),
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


async def options(
    symbol: str, *, expiry: str | None = None, type: Literal["call", "put"] | None = None
) -> list[Record]:
    """The option chain for one expiry date, by default the nearest. It has no Greeks.

    @example options("AAPL")
    @evidence recorded
    """
    data = await yahoo.as_guest(
        f"/v7/finance/options/{yahoo.in_path(symbol)}", date=expiry and yahoo.midnight(expiry)
    )
    chain = yahoo.result(data, "optionChain", symbol)
    found = [
        yahoo.security(
            seedb.dig(row, "contractSymbol"),
            None,
            type=kind,
            expiry=yahoo.day_of(seedb.dig(chain, "options.0.expirationDate")),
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
        dates = ", ".join(yahoo.day_of(stamp) for stamp in chain.get("expirationDates") or ())
        raise seedb.Error(
            "EMPTY", f"{symbol} has no such options", f"its expiry dates are: {dates or 'none'}"
        )
    return found


async def financials(symbol: str, *, quarterly: bool = False, limit: int = 4) -> Records:
    """The main lines of a company's statements by year or quarter, newest first.

    @example financials("AAPL", limit=2)
    """
    names = {("quarterly" if quarterly else "annual") + item: name for name, item in ITEMS.items()}
    now = int(seedb.now().timestamp())
    path = f"/ws/fundamentals-timeseries/v1/finance/timeseries/{yahoo.in_path(symbol)}"
    reports: dict[str, Record] = {}
    for series in rows(
        await yahoo.plain(path, period1=now - 10 * 366 * 86400, period2=now, type=",".join(names)),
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


async def trending(*, limit: int = 20) -> Records:
    """The symbols most looked up in the US; pipe them into `quote` for prices.

    @example trending(limit=2)
    """
    found = rows(await yahoo.plain("/v1/finance/trending/US", count=limit), "finance.result.0.quotes")
    return seedb.take((yahoo.security(seedb.dig(row, "symbol"), None) for row in found), limit)


async def movers(kind: Literal["gainers", "losers", "active"] = "gainers", *, limit: int = 20) -> Records:
    """The day's biggest US movers, 250 at most.

    @example movers("gainers", limit=2)
    """
    screen = "most_actives" if kind == "active" else f"day_{kind}"
    data = await yahoo.plain("/v1/finance/screener/predefined/saved", scrIds=screen, count=min(limit, 250))
    # The site's order is unreliable while markets are shut.
    key = "volume" if kind == "active" else "change_percent"
    found = map(yahoo.quote, rows(data, "finance.result.0.quotes"))
    return seedb.take(sorted(found, key=lambda row: row.get(key, 0), reverse=kind != "losers"), limit)
