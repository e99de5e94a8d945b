"""Rewriting ARIA roles, ticks and list attributes as the plain HTML that the later steps understand."""

import re

from lxml import etree

from seedb_daemon.extract.tree import (
    HEADINGS,
    Element,
    drop,
    empty,
    having,
    name_words,
    outermost,
    text_of,
)

_TABLE_ROLES = ("table", "grid", "treegrid")
_CELL_TAGS = {"cell": "td", "gridcell": "td", "rowheader": "td", "columnheader": "th"}
_NUMERALS = list(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"],
        strict=True,
    )
)


def apply_roles(body: Element) -> None:
    for element in reversed(having(body, "role")):
        role = element.get("role")
        if role in _TABLE_ROLES and element.tag != "table":
            _make_table(element)
        elif role == "heading" and element.tag in ("div", "span", "p"):
            element.tag = HEADINGS[min(max(_integer(element, "aria-level", 2), 1), 6) - 1]


def _integer(element: Element, name: str, default: int) -> int:
    found = re.fullmatch(r"\s*([-+]?[0-9]{1,9})\s*", element.get(name, ""))
    return int(found[1]) if found else default


def _make_table(grid: Element) -> None:
    """Put a `<table>` in an ARIA grid. Row and column indexes rejoin a row that pinned columns split."""
    rows = list(outermost(grid, lambda one: one.get("role") == "row"))
    indexed = all(row.get("aria-rowindex") for row in rows)
    lines: dict[int, list[Element]] = {}
    for number, row in enumerate(rows):
        cells = list(outermost(row, lambda one: one.get("role") in _CELL_TAGS))
        if cells:
            lines.setdefault(_integer(row, "aria-rowindex", number) if indexed else number, []).extend(cells)
    if len(lines) < 2 or max(map(len, lines.values())) < 2:
        return
    cells = [cell for line in lines.values() for cell in line]
    placed = all(cell.get("aria-colindex") for cell in cells)
    columns = sorted({_integer(cell, "aria-colindex", 0) for cell in cells})
    table = etree.Element("table")
    rows[0].addprevious(table)
    for _, line in sorted(lines.items()):
        if placed:
            by_column = {_integer(cell, "aria-colindex", 0): cell for cell in line}
            line = [by_column.get(column, etree.Element("td")) for column in columns]
        for cell in line:
            cell.tag, cell.tail = _CELL_TAGS.get(cell.get("role", ""), "td"), None
            if not placed:
                cell.set("colspan", cell.get("aria-colspan", "1"))
        etree.SubElement(table, "tr").extend(line)
    for row in rows:
        if not text_of(row):
            drop(row)
    # A grid that was built of several tables must not look like tables in a table.
    for part in grid.iter("table", "tr", "td", "th"):
        if part is not table and table not in part.iterancestors():
            part.tag = "div"


def write_ticks(body: Element) -> None:
    """Write the checkboxes of task lists and tables as `[x]`, and an icon that fills a cell as its label."""
    for cell in body.iter("td"):
        icons = [] if cell.find(".//input") is not None else list(cell.iter("svg", "i", "span"))
        if icons and text_of(cell) in ("", *(text_of(icon) for icon in icons if icon.tag == "svg")):
            labels = (icon.get("aria-label") or icon.get("title") or icon.findtext("title") for icon in icons)
            cell.text = next(filter(None, labels), cell.text)
    boxes = body.findall(".//input[@type='checkbox']")
    # A column of boxes that are all empty and can be clicked only selects rows.
    meaningful = {
        outer
        for box in boxes
        if box.get("checked") is not None or box.get("disabled") is not None
        for outer in box.iterancestors()
        if outer.tag == "table" or outer.get("role") in _TABLE_ROLES
    }
    for box in boxes:
        holder = next(
            (one for one in box.iterancestors() if one.tag in ("li", "td") or one.get("role") in _CELL_TAGS),
            None,
        )
        if holder is None:
            continue
        if holder.tag == "li":
            named = (name_words(holder) | name_words(next(holder.iterancestors()))) & {
                "task",
                "todo",
                "checklist",
            }
            wanted = bool(named) or (
                box.get("disabled") is not None and next(box.iterancestors("form"), None) is None
            )
        else:
            wanted = not meaningful.isdisjoint(holder.iterancestors())
        if wanted:
            mark = "[ ] " if box.get("checked") is None else "[x] "
            empty(box)
            box.tag, box.text = "span", mark
            for label in holder.iter("label"):
                label.tag = "span"


def number_lists(body: Element) -> None:
    """Give each item of an ordered list the `marker` that the page shows, before any item is removed."""
    for ordered in body.iter("ol"):
        items = list(outermost(ordered, lambda one: one.tag in ("li", "ol", "ul")))
        items = [item for item in items if item.tag == "li"]
        step = 1 if ordered.get("reversed") is None else -1
        number = _integer(ordered, "start", 1 if step == 1 else len(items))
        for item in items:
            number = _integer(item, "value", number)
            if (
                item.get("marker") is None
                and (style := item.get("type") or ordered.get("type", "1")) != "none"
            ):
                item.set("marker", f"{_numeral(number, style)}.")
            number += step


def _numeral(number: int, style: str) -> str:
    if style not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number)
    text = ""
    if style in "aA":
        while number:
            number, letter = divmod(number - 1, 26)
            text = chr(ord("a") + letter) + text
    else:
        for value, numeral in _NUMERALS:
            count, number = divmod(number, value)
            text += numeral * count
    return text.upper() if style.isupper() else text
