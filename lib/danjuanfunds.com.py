"""Danjuan, Xueqiu's fund platform, by plain HTTP. Only `my_funds` needs a login.

A fund is its six-digit code. Money-market funds and new ones have no holdings or risk figures, and
exchange-traded ones only their returns. The site's own search needs a login, so `search` asks Eastmoney.
"""

import asyncio
from collections.abc import Callable, Iterator
from typing import Any, Literal

from _fields import number, numbers, pick, rows
from _refusals import empty, need_login, not_found
from _typedefs import Json, Record, RecordPage, Records

import seedb

PACE = 0.3

SITE = "https://danjuanfunds.com"
KINDS = ("stock", "bond", "mixed", "money", "index", "fof")
RETURNS = {"1d": "nav_grtd", "ytd": "nav_grlty", "all": "nav_grbase"}
RETURNS |= {span: f"nav_grl{span}" for span in ("1w", "1m", "3m", "6m", "1y", "3y", "5y")}


async def fund(code: str) -> Record:
    """A fund's facts, net asset value and returns; `risk` runs from 1 (low) to 5.

    @example fund("008975")
    @evidence recorded
    """
    code = _code(code)
    facts, derived = await asyncio.gather(_optional(f"/fund/{code}"), _optional(f"/fund/derived/{code}"))
    derived = derived or seedb.dig(facts, "fund_derived", None)
    if not facts and not derived:
        raise not_found(f"there is no fund {code}")
    returns = {span: number(seedb.dig(derived, key, None)) for span, key in RETURNS.items()}
    return _fund(
        code,
        facts and seedb.dig(facts, "fd_name"),
        **pick(facts, type="type_desc", company="keeper_name", manager="manager_name", founded="found_date"),
        size=seedb.parse_count(seedb.dig(facts, "totshare", None)),
        risk=number(seedb.dig(facts, "risk_level", None)),
        **numbers(derived, nav="unit_nav", total_nav="unit_acc_nav")
        if seedb.dig(derived, "unit_nav", None)
        else {},
        **pick(derived, date="end_date", rank_1y="srank_l1y"),
        return_percent={span: round(value, 2) for span, value in returns.items() if value is not None},
    )


async def holdings(code: str) -> list[Record]:
    """A fund's largest stocks and bonds as last reported.

    @example holdings("008975")
    @evidence recorded
    """
    position = seedb.dig(await _api(f"/fund/detail/{_code(code)}"), "fund_position", {})
    found = [
        seedb.record(
            id=row.get("xq_symbol") or seedb.dig(row, "code"),
            title=seedb.dig(row, "name"),
            type=kind,
            **numbers(
                row, weight_percent="percent", price="current_price", change_percent="change_percentage"
            ),
            date=position.get("enddate"),
        )
        for kind in ("stock", "bond")
        for row in position.get(f"{kind}_list") or ()
    ]
    if not found:
        raise empty(f"fund {code} reports no holdings")
    return found


async def managers(code: str) -> Iterator[Record]:
    """A fund's managers, with their return on this fund.

    @example managers("008975")
    @evidence recorded
    """
    code = _code(code)

    def manager(row: Json) -> Record:
        funds = row.get("achievement_list") or []
        this: Json = next((entry for entry in funds if entry.get("fund_code") == code), {})
        return seedb.record(
            title=seedb.dig(row, "name"),
            years=number(row.get("work_year")),
            funds=len(funds),
            since=this.get("post_date"),
            return_percent=number(this.get("cp_rate")),
            text=seedb.dig(row, "resume", "").strip(),
        )

    found = rows(await _api(f"/fund/detail/{code}"), "manager_list")
    if not found:
        raise empty(f"fund {code} names no manager")
    return map(manager, found)


async def nav(code: str, *, limit: int = 30) -> Records:
    """A fund's net asset value by day, newest first.

    @example nav("008975", limit=2)
    @evidence recorded
    """

    def day(row: Json) -> Record:
        return seedb.record(
            date=seedb.dig(row, "date"), **numbers(row, nav="nav", change_percent="percentage")
        )

    return _paged(f"/fund/nav/history/{_code(code)}", day, limit)


async def risk(code: str) -> list[Record]:
    """A fund's volatility, deepest fall and Sharpe ratio by period, beside its peers' average.

    @example risk("008975")
    """

    def figures(index: Json) -> Record:
        percents = {"volatility_percent": "volatility_rank", "max_drawdown_percent": "max_draw_down"}
        found = {name: number(index.get(key), 100) for name, key in percents.items()}
        return seedb.record(**found, sharpe=number(index.get("sharpe_rank")))

    data = await _api(f"/fund/base/quote/data/index/analysis/{_code(code)}")
    found = [
        {
            "period": seedb.dig(row, "index_time_period"),
            **figures(seedb.dig(row, "self_index")),
            "peers": figures(row.get("average_index") or {}),
        }
        for row in (rows(data, "index_data_list") if data else ())
    ]
    if not found:
        raise empty(f"fund {code} has no risk figures")
    return found


async def rank(
    kind: Literal["stock", "bond", "mixed", "money", "index", "fof"] = "stock",
    *,
    period: Literal["1w", "1m", "3m", "6m", "ytd", "1y", "2y", "3y", "5y", "all"] = "1y",
    limit: int = 20,
) -> Records:
    """The funds of one kind with the best return over a period.

    @example rank("stock", limit=2)
    """

    def ranked(row: Json) -> Record:
        return _fund(
            seedb.dig(row, "fd_code"),
            row.get("fd_name"),
            **numbers(row, return_percent="yield", nav="unit_nav"),
        )

    order = {"ytd": "ty", "all": "base"}.get(period, period)
    return _paged("/v3/filter/fund", ranked, limit, type=KINDS.index(kind) + 1, order_by=order)


async def search(query: str, *, limit: int = 10) -> Records:
    """Find funds by name, code or pinyin initials. The query goes to Eastmoney.

    @example search("消费", limit=2)
    """
    url = "https://fundsuggest.eastmoney.com/FundSearch/api/FundSearchAPI.ashx"
    found = [
        _fund(
            seedb.dig(row, "CODE"),
            row.get("NAME"),
            **pick(row.get("FundBaseInfo"), type="FTYPE", company="JJGS", manager="JJJL", date="FSRQ"),
            nav=number(seedb.dig(row, "FundBaseInfo.DWJZ", None)),
        )
        for row in rows(await seedb.fetch(url, params={"m": 1, "key": query}, shape=dict), "Datas")
        if number(seedb.dig(row, "CATEGORY")) == 700
    ]
    return seedb.take(found, limit, empty=f"no fund matches {query!r}")


async def my_funds() -> list[Record]:
    """The funds that you hold, in each of your accounts.

    @example my_funds()
    @login required
    """
    tab = await seedb.tab(SITE)
    overview = await _api("/fundx/profit/assets/gain", tab, gains='["private"]')
    groups = [group for group in rows(overview, "items") if group.get("summary_type") == "FUND"]
    amounts = {
        "value": "market_value",
        "shares": "volume",
        "nav": "nav",
        "day_gain": "daily_gain",
        "gain": "hold_gain",
    }
    found = []
    for account in (account for group in groups for account in rows(group, "invest_account_list")):
        id = str(seedb.dig(account, "invest_account_id"))
        for row in rows(await _api("/fundx/profit/assets/summary", tab, invest_account_id=id), "items"):
            figures = numbers(row, **amounts, gain_rate="hold_gain_rate")
            found.append(_fund(seedb.dig(row, "fd_code"), row.get("fd_name"), account=id, **figures))
    if not found:
        raise empty("you hold no funds")
    return found


def _code(code: str) -> str:
    return seedb.find_id(code, r"\d{6}", r"danjuan\w+\.com/funding/{}", what="a fund's six-digit code")


def _fund(code: str, name: str, **fields: Any) -> Record:
    return seedb.record(url=f"{SITE}/funding/{code}", id=code, title=name, **fields)


async def _api(path: str, through: Any = seedb, **params: Any) -> Json:
    data = await through.fetch(f"{SITE}/djapi{path}", params=params, shape=dict)
    code = number(seedb.dig(data, "result_code"))
    if code == 300001:
        raise need_login(SITE)
    if code:
        said = f"Danjuan answered {code}: {data.get('message')}"
        raise not_found(said) if path.startswith("/fund/") else seedb.changed(said)
    return data.get("data")


async def _optional(path: str) -> Json:
    try:
        return await _api(path)
    except seedb.Error as error:
        if error.code != "NOT_FOUND":
            raise
        return None


def _paged(path: str, convert: Callable[[Json], Record], limit: int, **params: Any) -> Records:
    async def page(index: int) -> RecordPage:
        data = await _api(path, **params, page=index, size=min(limit, 200))
        found = rows(data, "items")
        more = index < data["total_pages"] if "total_pages" in data else None
        following = index + 1 if found or more else None
        return seedb.ListPage(map(convert, found), following, total=data.get("total_items"), more=more)

    return seedb.paged(page, limit, start=1, key=lambda row: row.get("id") or row["date"])
