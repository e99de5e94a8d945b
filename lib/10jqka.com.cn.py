"""Tonghuashun's popularity charts of A shares and sectors, by plain HTTP. No login, and no paging."""

from typing import Any, Literal

from _fields import numbers, pick, rows
from _stocks import mainland
from _typedefs import Json, Record, Records

import seedb

PACE = 0.5

API = "https://dq.10jqka.com.cn/fuyao/hot_list_data/out/hot_list/v1"


async def hot(*, period: Literal["hour", "day"] = "hour", limit: int = 20) -> Records:
    """The 100 most watched A shares.

    @example hot(limit=2)
    @evidence recorded
    """
    return await _stocks("normal", period, limit)


async def rising(*, period: Literal["hour", "day"] = "hour", limit: int = 20) -> Records:
    """The A shares that gain attention fastest.

    @example rising(limit=2)
    """
    return await _stocks("skyrocket", period, limit)


async def hot_sectors(kind: Literal["concept", "industry"] = "concept", *, limit: int = 20) -> Records:
    """The 20 most watched sectors.

    @example hot_sectors("concept", limit=2)
    """
    folder = "gn" if kind == "concept" else "thshy"
    found = [
        seedb.record(
            url=f"https://q.10jqka.com.cn/{folder}/detail/code/{seedb.dig(row, 'code')}/",
            id=row["code"],
            **_ranked(row),
            **pick(row, label="hot_tag", etf="etf_name", text="tag"),
        )
        for row in await _chart("plate", type=kind)
    ]
    return seedb.take(found, limit)


async def _chart(name: str, **params: Any) -> list[Record]:
    headers = {"Referer": "https://eq.10jqka.com.cn/"}
    data = await seedb.fetch(f"{API}/{name}", params=params, headers=headers, shape=dict)
    if seedb.dig(data, "status_code"):
        raise seedb.changed(f"Tonghuashun answered {data['status_code']}: {data.get('status_msg')}")
    return rows(data, f"data.{name}_list")


def _ranked(row: Json) -> Record:
    figures = numbers(
        row, rank="order", rank_change="hot_rank_chg", heat="rate", change_percent="rise_and_fall"
    )
    return {"title": seedb.dig(row, "name"), **figures}


async def _stocks(kind: str, period: str, limit: int) -> Records:
    found = [
        seedb.record(
            url=f"https://stockpage.10jqka.com.cn/{seedb.dig(row, 'code')}/",
            id=mainland(row["code"]) or row["code"],
            **_ranked(row),
            **pick(row, tags="tag.concept_tag", label="tag.popularity_tag", text="topic.title"),
        )
        for row in await _chart("stock", stock_type="a", type=period, list_type=kind)
    ]
    return seedb.take(found, limit)
