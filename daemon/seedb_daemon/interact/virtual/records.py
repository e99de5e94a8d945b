"""Turns scanned rows into records."""

import re

from seedb_daemon.interact.virtual.scan import ScannedRows
from seedb_daemon.interact.virtual.window import Row

NOTHING_HERE = re.compile(
    r"\b(no|0) (more |matching )?(results?|items?|data|records?|rows|entries|matches)\b"
    r"|\bnothing (here|found|to (show|see|display))|暂无数据|没有更多",
    re.I,
)
_LOAD_MORE = re.compile(r"(load|show|view|see) (\d+ )?more\b.{0,20}|加载更多", re.I)
_SORT_ARROW = re.compile(r"(?<=\S) ?[▲▼▴▾↑↓]$")
_LONGEST_MESSAGE = 60


def column_names(columns: dict[str, str]) -> dict[str, str]:
    """A distinct name for each column, from left to right."""
    names: dict[str, str] = {}
    used = set[str]()
    sorted_by = [key for key, title in columns.items() if _SORT_ARROW.search(title)]
    # Arrows on several columns may be what tells them apart.
    if len(sorted_by) == 1:
        columns = columns | {sorted_by[0]: _SORT_ARROW.sub("", columns[sorted_by[0]])}
    are_counts = max(map(float, columns), default=0) < 2 * len(columns) + 8
    for place, key in enumerate(sorted(columns, key=float)):
        # The key is a count from 0, or else a position in pixels.
        number = int(key) + 1 if are_counts else place + 1
        name = title = columns[key] or f"column {number}"
        suffix = 2
        while name in used:
            name, suffix = f"{title} {suffix}", suffix + 1
        used.add(name)
        names[key] = name
    return names


def data_rows(found: ScannedRows) -> list[Row]:
    """The rows without group titles and messages."""
    rows = [row for row in found.rows if not row.divider]
    return rows[:-1] if rows and _is_message(rows[-1], rows[:-1]) else rows


def records_of(found: ScannedRows) -> list[dict[str, str]]:
    names = None if found.columns is None else column_names(found.columns)
    records = []
    for row in data_rows(found):
        record = row.cells if names is None else {name: row.cells.get(key, "") for key, name in names.items()}
        records.append({**record, "url": row.url} if row.url and "url" not in record else record)
    return records


def _is_message(last: Row, others: list[Row]) -> bool:
    """True for a last row such as "Load more" or "No results"."""
    text = last.only_text
    if not last.cells:
        return True
    if len(text) > _LONGEST_MESSAGE:
        return False
    says_nothing_here = NOTHING_HERE.search(text) and not any(
        NOTHING_HERE.search(row.only_text) for row in others
    )
    return bool(_LOAD_MORE.fullmatch(text) or says_nothing_here)
