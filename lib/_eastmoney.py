"""Eastmoney's symbols, its hosts, and its tables of quotes."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from _fields import numbers, rows
from _stocks import mainland
from _typedefs import Json, Params, Record, RecordPage, Records

import seedb

SORTS = {"change": "f3", "turnover": "f6", "market_cap": "f20", "inflow": "f62"}


def secid_of(symbol: str) -> str:
    # Case is kept, since the codes of futures are such as 113.rbm.
    if own := re.search(r"(?:^|/unify/r/)(\d{1,3}\.[\w.-]+)(?:$|[?#])", symbol.strip()):
        return own[1]
    if re.fullmatch(r"(?i)BK\d+", symbol.strip()):
        return f"90.{symbol.strip().upper()}"
    if found := mainland(symbol):
        return f"{int(found.startswith('SH'))}.{found[2:]}"
    raise seedb.Error(
        "BAD_VALUE", f"{symbol[:200]!r} is not a symbol", "find it: seedb call eastmoney.com search NAME"
    )


def share_code(symbol: str) -> str:
    """The six digits of a company's shares. An index may have the same ones: SH000001 is not SZ000001."""
    secid = secid_of(symbol)
    code = secid.partition(".")[2]
    if mainland(code) != id_of(secid):
        raise seedb.Error("BAD_VALUE", f"{symbol!r} is not a mainland share", "give one such as 600519")
    return code


def id_of(secid: str) -> str:
    market, _, code = secid.partition(".")
    exchange = "SH" if market == "1" else "BJ" if mainland(code) == f"BJ{code}" else "SZ"
    return exchange + code if market in ("0", "1") else code if market == "90" else secid


def security(secid: str, name: str | None, **fields: Any) -> Record:
    return seedb.record(
        url=f"https://quote.eastmoney.com/unify/r/{secid}", id=id_of(secid), title=name, **fields
    )


def priced(row: Json, fields: Params, **more: Any) -> Record:
    return security(
        f"{seedb.dig(row, 'f13')}.{seedb.dig(row, 'f12')}", row.get("f14"), **numbers(row, **fields), **more
    )


async def get(host: str, path: str, **params: Any) -> Json:
    try:
        url, headers = f"https://{host}.eastmoney.com{path}", {"Referer": "https://data.eastmoney.com/"}
        return seedb.embedded_json(await seedb.fetch(url, params=params, headers=headers, shape=str))
    except seedb.Error as error:
        if host.startswith("push2") and error.code == "NETWORK" and "disconnected" in error.message:
            message = f"{host}.eastmoney.com dropped the connection, which is how it bans an address"
            raise seedb.Error("BLOCKED", message, "try tomorrow, or use sina.com.cn") from None
        raise


async def _market(
    path: str, fields: Params, **params: Any
) -> tuple[list[Json], int] | tuple[list[Record], int]:
    names = ",".join(["f12", "f13", "f14", *fields.values()])
    data = await get("push2", f"/api/qt/{path}/get", fltt=2, fields=names, **params)
    return (
        ([], 0)
        if data.get("data", True) is None
        else (rows(data, "data.diff"), seedb.dig(data, "data.total"))
    )


async def quotes(secids: Iterable[str], fields: Params) -> list[Record]:
    found, _ = await _market("ulist.np", fields, secids=",".join(secids))
    return [priced(row, fields) for row in found]


def ranking(
    members: str, sort: str, ascending: bool, limit: int, fields: Params, convert: Callable[[Json], Record]
) -> Records:
    size = min(limit, 100)
    params = {"fs": members, "fid": SORTS[sort], "po": int(not ascending), "pz": size, "np": 1, "invt": 2}

    async def page(index: int) -> RecordPage:
        found, total = await _market("clist", fields, **params, pn=index)
        return seedb.ListPage(map(convert, found), index + 1, total=total, more=index * size < total)

    return seedb.paged(page, limit, start=1, empty="the list is empty, or does not exist")
