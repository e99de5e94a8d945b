"""Tongdaxin's popularity charts, by plain HTTP. No login, and no paging.

No capture confirms these shapes. Securities have no page on the site, so records have no `url`: pipe them on
with `--field id`.
"""

import asyncio
import json
from typing import Any, Literal

from _fields import number, numbers
from _stocks import mainland
from _typedefs import Json, Record, Records

import seedb

PACE = 0.5

SITE = "https://pul.tdx.com.cn"
HEADERS = {"Content-Type": "text/plain", "Referer": f"{SITE}/site/app/gzhbd/tdx-topsearch/page-main.html"}
OTHERS = {"etfs": 2, "convertibles": 3, "futures": 11, "hk": 12, "us": 13}


async def hot(
    by: Literal["popular", "followed", "searched"] = "popular",
    *,
    period: Literal["latest", "30m", "60m"] = "latest",
    limit: int = 20,
) -> Records:
    """The 100 A shares that draw most attention.

    @example hot("popular", limit=2)
    """
    kind, cycle = ("popular", "followed", "searched").index(by), ("latest", "30m", "60m").index(period)
    return await _chart("hotStockList", limit, listType=kind, cycle=cycle)


async def movers(direction: Literal["climbing", "falling"] = "climbing", *, limit: int = 20) -> Records:
    """The A shares whose rank in popularity has changed most.

    @example movers("climbing", limit=2)
    """
    # Clients disagree on which of the two charts is which, so the ranks themselves decide.
    first, second = await asyncio.gather(*(_table("changeStockList", changeType=kind) for kind in (0, 1)))
    sign = 1 if direction == "climbing" else -1
    found = [_row(row, shares=True) for row in first + second]
    ranked = [row for row in found if "rank" in row and "previous_rank" in row]
    if found and not ranked:
        raise seedb.changed("the response has no `lastRanking`")
    moved = (row for row in ranked if (row["previous_rank"] - row["rank"]) * sign > 0)
    return seedb.take(moved, limit, empty=f"no share is listed as {direction}")


async def sectors(kind: Literal["industry", "concept"] = "industry", *, limit: int = 20) -> Records:
    """The 20 most watched sectors.

    @example sectors("industry", limit=2)
    """
    return await _chart("bkList", limit, shares=False, subType=int(kind == "concept"))


async def others(kind: Literal["etfs", "convertibles", "futures", "hk", "us"], *, limit: int = 20) -> Records:
    """The most watched securities of another kind.

    @example others("etfs", limit=2)
    """
    return await _chart(
        "expandList", limit, shares=kind in ("etfs", "convertibles"), categoryType=OTHERS[kind]
    )


async def _chart(entry: str, limit: int, *, shares: bool = True, **asked: Any) -> Records:
    return seedb.take((_row(row, shares) for row in await _table(entry, **asked)), limit)


async def _table(entry: str, **asked: Any) -> list[Record]:
    body = json.dumps([{name: str(value) for name, value in asked.items()}])
    table = await seedb.fetch(
        f"{SITE}/TQLEX?Entry=JNLPSE.{entry}&RI=", data=body, headers=HEADERS, shape=list[list[Json]]
    )
    if number(seedb.dig(table, "0.0")) != 0:
        raise seedb.changed(f"Tongdaxin answered {table[0][0]}: {seedb.dig(table, '0.1', '')}")
    return [dict(zip(table[1], cells, strict=False)) for cells in table[3:]]


def _row(row: Json, shares: bool) -> Record:
    code = str(seedb.dig(row, "sec_code"))
    concepts = seedb.embedded_json(row.get("gnbk") or "", default=[])
    return seedb.record(
        id=(shares and mainland(("SH" if str(row.get("market")) == "1" else "") + code)) or code,
        title=seedb.dig(row, "stock_name"),
        rank=number(row.get("ranking") or row.get("nowRanking")),
        previous_rank=number(row.get("lastRanking")),
        heat=number(row.get("totalCount") or row.get("nowTotal")),
        **numbers(row, price="now_price", change_percent="chg"),
        tags=list(seedb.find_all(concepts, "name")),
        text=row.get("reason"),
    )
