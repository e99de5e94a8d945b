"""CoinGecko, through its official API. No login; a demo key in COINGECKO_API_KEY raises the limit.

Without a key it allows 5 to 15 calls a minute. A coin goes by its id (`bitcoin`), not by its ticker:
`search` finds it. `market` is the API's `global`, a word that Python keeps for itself.
"""

from collections.abc import Iterator
from math import ceil
from typing import Any, Literal

from _fields import number, numbers, pick, rows
from _refusals import all_found
from _typedefs import Json, Params, Record, RecordPage, Records
from _web import key_header

import seedb

PACE = 4

SITE = "https://www.coingecko.com/en"
SPANS = ("1h", "24h", "7d", "30d")


async def search(query: str, *, limit: int = 10) -> Records:
    """Find coins by name or ticker.

    @example search("btc", limit=2)
    """
    found = rows(await _get("/search", query=query), "coins")
    return seedb.take(map(_coin, found), limit, empty=f"no coin matches {query!r}")


async def top(
    *,
    currency: str = "usd",
    sort: Literal["market_cap", "volume"] = "market_cap",
    category: str | None = None,
    ids: list[str] | None = None,
    limit: int = 20,
) -> Records | Iterator[Record]:
    """The largest coins with their prices: of all, of one category, or every one of `--ids`.

    @example top(limit=2)
    @evidence recorded
    """
    wanted = list(dict.fromkeys(map(_id, ids or ())))
    limit = len(wanted) or limit
    size = min(limit, 250)
    params: Params = {"vs_currency": currency.lower(), "order": f"{sort}_desc", "category": category}
    params |= {"per_page": size, "ids": ",".join(wanted) or None}
    params |= {"price_change_percentage": ",".join(SPANS)}

    def priced(row: Json) -> Record:
        changes = {span: row.get(f"price_change_percentage_{span}_in_currency") for span in SPANS}
        changes["24h"] = row.get("price_change_percentage_24h")
        figures = numbers(
            row, price="current_price", market_cap="market_cap", turnover="total_volume", ath="ath"
        )
        return _coin(row, currency=currency.upper(), **figures, **_changes(changes))

    async def page(index: int) -> RecordPage:
        found = rows(await _get("/coins/markets", **params, page=index))
        return seedb.ListPage(map(priced, found), index + 1 if len(found) == size else None)

    if not wanted or category:
        return seedb.paged(page, limit, start=1, empty="no such coins are known")
    found = [coin for index in range(1, ceil(limit / size) + 1) for coin in (await page(index)).records]
    return all_found(list(dict.fromkeys([*(coin["id"] for coin in found), *wanted])), found)


async def coin(coin: str, *, currency: str = "usd") -> Record:
    """One coin's figures and description, by id or address.

    @example coin("bitcoin")
    @evidence recorded
    """
    without = dict.fromkeys(
        ("localization", "tickers", "community_data", "developer_data", "sparkline"), "false"
    )
    data = await _get(f"/coins/{_id(coin)}", **without)
    market = seedb.dig(data, "market_data")
    unit = _currency(currency, seedb.dig(market, "current_price"))
    priced = {
        "price": "current_price",
        "market_cap": "market_cap",
        "turnover": "total_volume",
        "ath": "ath",
        "atl": "atl",
    }
    changes = {
        span: seedb.dig(market, f"price_change_percentage_{span}_in_currency.{unit}", None) for span in SPANS
    }
    return _coin(
        data,
        link=next(filter(None, seedb.dig(data, "links.homepage", ())), None),
        currency=unit.upper(),
        **numbers(market, **{name: f"{key}.{unit}" for name, key in priced.items()}),
        ath_time=seedb.iso_date(seedb.dig(market, f"ath_date.{unit}", None)),
        **_changes(changes),
        **numbers(market, supply="circulating_supply", total_supply="total_supply", max_supply="max_supply"),
        **pick(data, tags="categories", launched="genesis_date"),
        text=seedb.html_text(seedb.dig(data, "description.en", "").replace("\r\n", "<br>")),
    )


async def history(coin: str, *, currency: str = "usd", days: int = 30) -> Records:
    """A coin's price by day, oldest first, up to 365 days back; the last record is the present.

    @example history("bitcoin", days=1)
    @evidence recorded
    """
    if not 1 <= days <= 365:
        raise seedb.Error(
            "BAD_VALUE", f"--days is {days}", "give 1 to 365, which is as far as the free API goes"
        )
    data = await _get(
        f"/coins/{_id(coin)}/market_chart", vs_currency=currency.lower(), days=days, interval="daily"
    )
    prices, caps, volumes = (
        dict(seedb.validate(seedb.dig(data, key), list[tuple[int, float | None]]))
        for key in ("prices", "market_caps", "total_volumes")
    )
    found = [
        seedb.record(
            time=seedb.iso_date(stamp), price=price, market_cap=caps.get(stamp), turnover=volumes.get(stamp)
        )
        for stamp, price in prices.items()
    ]
    return seedb.take(found, len(found) + 1, empty=f"{coin} has no prices")


async def trending(*, limit: int = 15) -> Records:
    """The coins most searched for in the last 24 hours; `price` is in dollars.

    @example trending(limit=2)
    @evidence recorded
    """
    items = [seedb.dig(row, "item") for row in rows(await _get("/search/trending"), "coins")]
    return seedb.take(
        (_coin(item, price=number(seedb.dig(item, "data.price", None))) for item in items), limit
    )


async def market(*, currency: str = "usd") -> Record:
    """The size of the whole market, and Bitcoin's share of it.

    @example market()
    """
    data = seedb.dig(await _get("/global"), "data")
    unit = _currency(currency, seedb.dig(data, "total_market_cap"))
    return seedb.record(
        currency=unit.upper(),
        **numbers(data, market_cap=f"total_market_cap.{unit}", turnover=f"total_volume.{unit}"),
        **numbers(
            data,
            bitcoin_percent="market_cap_percentage.btc",
            change_usd_percent="market_cap_change_percentage_24h_usd",
        ),
        time=seedb.iso_date(data.get("updated_at")),
    )


async def categories(*, limit: int = 20) -> Records:
    """Categories by their value in dollars; an `id` serves for `top --category`.

    @example categories(limit=2)
    """
    figures = {
        "market_cap": "market_cap",
        "change_percent": "market_cap_change_24h",
        "turnover": "volume_24h",
    }
    found = rows(await _get("/coins/categories", order="market_cap_desc"))
    return seedb.take((_named("categories", row, **numbers(row, **figures)) for row in found), limit)


async def exchanges(*, limit: int = 20) -> Records:
    """Exchanges in the order of their trust score, which is out of 10.

    @example exchanges(limit=2)
    """
    size = min(limit, 250)
    fields = {
        "link": "url",
        "country": "country",
        "score": "trust_score",
        "turnover_btc": "trade_volume_24h_btc",
    }

    async def page(index: int) -> RecordPage:
        found = rows(await _get("/exchanges", per_page=size, page=index))
        records = [_named("exchanges", row, **pick(row, **fields)) for row in found]
        return seedb.ListPage(records, index + 1 if len(found) == size else None)

    return seedb.paged(page, limit, start=1)


def _id(coin: str) -> str:
    return seedb.find_id(coin.lower(), r"[\w-]+", r"coingecko\.com/(?:[\w-]+/)?coins/{}", what="a coin's id")


def _currency(currency: str, known: Json) -> str:
    if known and currency.lower() not in known:
        raise seedb.Error(
            "BAD_VALUE", f"there are no prices in {currency!r}", f"give one of: {', '.join(known)}"
        )
    return currency.lower()


async def _get(path: str, **params: Any) -> Json:
    headers = key_header("x-cg-demo-api-key", "COINGECKO_API_KEY")
    response = await seedb.request(f"https://api.coingecko.com/api/v3{path}", params=params, headers=headers)
    if response.status == 401:
        hint = "put a valid demo key in COINGECKO_API_KEY"
        raise seedb.Error("NEED_LOGIN", "CoinGecko wants an API key for this, or refused the one given", hint)
    if response.status == 404:
        raise seedb.Error(
            "NOT_FOUND", "CoinGecko knows no such id", "find a coin's: seedb call coingecko.com search NAME"
        )
    return response.check().json()


def _named(folder: str, row: Json, **fields: Any) -> Record:
    id = seedb.dig(row, "id")
    return seedb.record(url=f"{SITE}/{folder}/{id}", id=id, title=seedb.dig(row, "name"), **fields)


def _coin(row: Json, **fields: Any) -> Record:
    return _named(
        "coins", row, symbol=seedb.dig(row, "symbol").upper(), rank=row.get("market_cap_rank"), **fields
    )


def _changes(by_span: dict[str, float | None]) -> Record:
    return {f"change_{span}_percent": round(value, 2) for span, value in by_span.items() if value is not None}
