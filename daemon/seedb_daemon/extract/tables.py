"""Rewriting tables for Markdown, which has neither spans nor nested tables."""

import re
from bisect import bisect_left

from lxml import etree

from seedb_daemon.extract.tree import HEADINGS, Element, empty, is_inline_only, text_of

_WIDEST_SPAN = 50

Rows = list[list[Element]]


def normalize_table(table: Element) -> None:
    """Make a data table a plain grid, and replace a layout table by its content."""
    rows = [[cell for cell in row if cell.tag in ("td", "th")] for row in table.iter("tr")]
    if not _holds_data(table, rows):
        _unwrap_layout(table)
        return
    grid = [line for line in _grid(rows) if any(map(_filled, line))]
    for caption in table.findall("caption"):
        caption.tag = "p"
        table.addprevious(caption)
    empty(table)
    used = sorted({column for line in grid for column, cell in enumerate(line) if _filled(cell)})
    for line in grid:
        # The first row says how many columns there are; any other may end early.
        columns = used if line is grid[0] else used[: bisect_left(used, len(line))]
        cells = [line[column] if column < len(line) else etree.Element("td") for column in columns]
        etree.SubElement(table, "tr").extend(cells)


def _filled(cell: Element) -> bool:
    return bool(text_of(cell)) or any(image.get("alt") for image in cell.iter("img"))


def _holds_data(table: Element, rows: Rows) -> bool:
    if table.get("role") == "presentation" or table.find(".//table") is not None:
        return False
    cells = [cell for row in rows for cell in row]
    if sum(len(row) > 1 for row in rows) < 2:
        return False
    return any(cell.tag == "th" for cell in cells) or (
        next(table.iter("pre", "blockquote", *HEADINGS), None) is None
        and all(len(text_of(cell)) < 600 for cell in cells)
    )


def _unwrap_layout(table: Element) -> None:
    for part in list(table.iter("tr", "td", "th", "caption")):
        if next(part.iterancestors("table")) is table:
            part.tag = "span" if part.tag in ("td", "th") and is_inline_only(part) else "div"
            part.tail = " " + (part.tail or "")
    table.tag = "div"


def _grid(rows: Rows) -> Rows:
    """The rows without spans: a rowspan repeats its text, and a colspan is padded with empty cells."""
    row_spans: dict[int, tuple[int, str]] = {}
    grid: Rows = []
    for row in rows:
        line: list[Element] = []
        pending = row[::-1]
        while pending or len(line) in row_spans:
            if len(line) in row_spans:
                cell = etree.Element("td")
                left, cell.text = row_spans.pop(len(line))
                across, down = 1, left
            else:
                cell = pending.pop()
                across, down = (
                    _span(cell, name) if len(line) < _WIDEST_SPAN else 1 for name in ("colspan", "rowspan")
                )
            for extra in range(across):
                if down > 1:
                    row_spans[len(line)] = (down - 1, "" if extra else text_of(cell)[:80])
                line.append(etree.Element("td") if extra else cell)
        grid.append(line)
    return grid


def _span(cell: Element, name: str) -> int:
    value = cell.get(name, "")
    return min(max(int(value), 1), _WIDEST_SPAN) if re.fullmatch("[0-9]{1,4}", value) else 1
