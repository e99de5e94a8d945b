"""The rows of an HTML list or table as records."""

import copy
import re
from collections.abc import Sequence
from typing import Any

from seedb.web.text import html_text

NO_RESULTS = re.compile(
    r"\bno (\w+ ){0,2}(results?|items?|records?|rows?|entries|data|match(es|ing)?|found|yet|available)\b"
    r"|\bno more\b|\bnothing\b|\b0 (results|items|records|rows)\b|\bis empty\b|\bnot find\b|\bend of\b"
    r"|\bkeine |\baucun|\bno hay\b|\bnenhum|\bnessun|не найден"
    r"|暂无|没有(找到|更多|相关|数据)|見つかりません|없습니다",
    re.IGNORECASE,
)
_LOAD_MORE = re.compile(
    r"\W*((load|show|view|see) (\d+ )?more\b.{0,25}|loading( more\b.{0,20})?|more|next( page)?"
    r"|(加载|查看)更多|加载中|下一页)[\W\d]*",
    re.IGNORECASE,
)
_PLACEHOLDER_CLASS = re.compile(
    r"(?<![a-z])(no-?(results?|data|items)|load-?more|sentinel|pagination|pager|empty)(?![a-z:])"
)
_WHOLE_PAGE = re.compile(r"<(!doctype|html|head|body|title)[\s>]", re.IGNORECASE)
_SORT_MARKS = " ▲▼△▽▴▾↑↓⇅↕"
# As in browsers. A larger span would only fill the memory.
_WIDEST_SPAN = 1000


def is_fragment(html: str) -> bool:
    return not _WHOLE_PAGE.search(html[:5000])


def select_rows(root: Any, css: str, *, fragment: bool = False) -> list[Any]:
    """The elements that match. A fragment, such as the answer to "load more", may lack their parents."""
    found: list[Any] = root.cssselect(css)
    steps = css.split(" > ")
    for start in range(1, len(steps)) if fragment else ():
        rest = " > ".join(steps[start:])
        found = found or root.cssselect(f"body > {rest}, template > {rest}")
    return found


def without_placeholders(rows: list[Any], link: str = "") -> list[Any]:
    """The rows that are records: no headings, dividers, "nothing here" or "load more".

    `link` is the CSS of a link that records have.
    """
    widths = {table: _width(table) for table in {_table_of(row) for row in rows if row.tag == "tr"}}
    kept: list[Any] = []
    for index, row in enumerate(rows):
        text = " ".join(row.text_content().split())
        has_link = bool(_links(row))
        if not (text or has_link or row.xpath("descendant-or-self::img[@alt != '']")):
            continue
        if _PLACEHOLDER_CLASS.search(row.get("class", "")):
            continue
        if row.tag == "tr" and (_is_heading(row) or _is_divider(row, widths[_table_of(row)])):
            continue
        if index == len(rows) - 1 and len(text) < 200:
            is_note = not has_link and (NO_RESULTS.search(text) or (link and len(rows) == 1))
            # A record may say "no data" too, but then it is built like the others.
            if _LOAD_MORE.fullmatch(text) or (is_note and _differs(row, kept)):
                continue
        kept.append(row)
    return kept


def records_of(rows: list[Any], *, link: str = "", columns: Sequence[str] = ()) -> list[dict[str, Any]]:
    """A record for each row: its cells by heading, or else its `text`; and its `url` and `links`.

    `link` is the CSS of the row's own link. `columns` names the cells of a table that has no headings.
    """
    tables = {
        table: _CellGrid(table, columns) for table in {_table_of(row) for row in rows if row.tag == "tr"}
    }
    records = []
    for row in rows:
        table = tables[_table_of(row)] if row.tag == "tr" else None
        if table and table.repeats_headings(row):
            continue
        record: dict[str, Any] = (table.cells(row) if table else {}) or {"text": html_text(row)}
        links = _links(row)
        own = [url for one in row.cssselect(link) for url in _links(one)] if link else []
        if links:
            record.setdefault("url", (own or links)[0])
        if len(links) > 1:
            record.setdefault("links", links)
        records.append(record)
    return records


def headings(row: Any) -> list[str]:
    """The column headings of the table that holds a row. Empty if it has none."""
    return _CellGrid(_table_of(row), ()).titles if row.tag == "tr" else []


def _links(row: Any) -> list[str]:
    """The addresses that a row links to, without repeats and without links that only run a script."""
    found = row.xpath("@data-href | descendant-or-self::a/@href")
    return list(dict.fromkeys(str(url) for url in found if is_address(url)))


def is_address(link: str) -> bool:
    """False for a link that only runs a script or stays on its page."""
    return bool(link.strip()) and not link.strip().lower().startswith(("javascript:", "#"))


def _differs(row: Any, others: list[Any]) -> bool:
    if not others:
        return sum(bool(text.strip()) for text in row.itertext()) <= 2
    return all(_outline(row) != _outline(other) for other in others[-5:])


def _outline(row: Any) -> list[Any]:
    return [row.get("class"), *(child.tag for child in row.iterchildren("*"))]


def _table_of(row: Any) -> Any:
    """The row's table. In a fragment that has only rows, their parent."""
    return next(row.iterancestors("table"), row.getparent())


def _rows_of(table: Any) -> list[Any]:
    return list(table.xpath("tr | *[not(self::table or self::tr)]/tr"))


def _cells_of(row: Any) -> list[Any]:
    return list(row.iterchildren("td", "th"))


def _span(cell: Any, name: str) -> int:
    digits = re.match(r"\s*(\d{1,6})", cell.get(name, ""))
    span = int(digits[1]) if digits else 1
    # A rowspan of 0 reaches to the end of its section.
    return min(_WIDEST_SPAN, span or (_WIDEST_SPAN if name == "rowspan" else 1))


def _width(table: Any) -> int:
    return max((len(_cells_of(row)) for row in _rows_of(table) if _is_heading(row)), default=0)


def _is_heading(row: Any) -> bool:
    if row.getparent().tag == "thead":
        return True
    titles = row.xpath("th[not(@scope = 'row')]")
    return bool(titles) and not row.xpath("td[normalize-space() or .//a or .//img]")


def _is_divider(row: Any, width: int) -> bool:
    """True for one cell across the table. A cell beside those that reach down from above is none."""
    cells = _cells_of(row)
    if len(cells) != 1:
        return False
    if _span(cells[0], "colspan") > 1:
        return _span(cells[0], "colspan") >= width or not _under_rowspan(row)
    return width > 1 and not _under_rowspan(row)


def _under_rowspan(row: Any) -> bool:
    above = enumerate(row.itersiblings("tr", preceding=True), 1)
    return any(_span(cell, "rowspan") > distance for distance, one in above for cell in _cells_of(one))


class _CellGrid:
    """A table's cells by row and column, with each spanning cell in every place that it covers."""

    def __init__(self, table: Any, columns: Sequence[str]) -> None:
        rows = _rows_of(table)
        self._grid = _grid(rows)
        count = next((index for index, row in enumerate(rows) if not _is_heading(row)), len(rows))
        # One cell across the table is a caption, unless the table has only one column.
        heads = [self._grid[row] for row in rows[:count]]
        heads = [cells for cells in heads if len(set(cells)) > 1] or [one for one in heads if len(one) == 1]
        self.titles = [
            " ".join(dict.fromkeys(filter(None, (_title(cells[n]) for cells in heads if n < len(cells)))))
            for n in range(max(map(len, heads), default=0))
        ]
        if not any(self.titles):
            fits = any(len(cells) == len(columns) for cells in self._grid.values())
            self.titles = list(columns) if fits else []

    def cells(self, row: Any) -> dict[str, str]:
        """The row's texts by heading. Empty if the table has no headings."""
        record: dict[str, str] = {}
        for index, cell in enumerate(self._grid.get(row, []) if self.titles else []):
            title = self.titles[index] if index < len(self.titles) else ""
            text = _cell_text(cell)
            if title or text:
                name = title or f"column {index + 1}"
                names = (name if number == 1 else f"{name} {number}" for number in range(1, len(record) + 2))
                record[next(one for one in names if one not in record)] = text
        return record

    def repeats_headings(self, row: Any) -> bool:
        return len(self.titles) > 1 and list(map(html_text, self._grid.get(row, []))) == self.titles


def _cell_text(cell: Any) -> str:
    """A cell's text, with the values of its fields. Without any, the names of its icons."""
    if cell is None or not cell.xpath(".//input | .//select | .//img"):
        return html_text(cell)
    cell = copy.deepcopy(cell)
    for field in cell.xpath(".//select"):
        chosen = (
            field.xpath(".//option[@selected]") or field.xpath(".//option")[: "multiple" not in field.attrib]
        )
        field.clear(keep_tail=True)
        field.text = ", ".join(map(html_text, chosen))
    for field in cell.xpath(".//input"):
        kind = field.get("type", "").lower()
        if kind in ("checkbox", "radio"):
            field.text = "✓" * ("checked" in field.attrib)
        elif kind not in ("hidden", "password", "submit", "button", "image", "reset"):
            field.text = re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", field.get("value", ""))
    return html_text(cell) or " ".join(cell.xpath(".//img/@alt")).strip()


def _title(cell: Any) -> str:
    if cell is None:
        return ""
    hidden = "ancestor::*[self::select or self::script or self::style or @aria-hidden = 'true']"
    return " ".join("".join(cell.xpath(f".//text()[not({hidden})]")).split()).strip(_SORT_MARKS)


def _grid(rows: list[Any]) -> dict[Any, list[Any]]:
    grid: dict[Any, list[Any]] = {}
    # By column: a cell of an earlier row, and the index of the first row that it no longer covers.
    reaching: dict[int, tuple[Any, int]] = {}
    for index, row in enumerate(rows):
        same_section = index > 0 and row.getparent() is rows[index - 1].getparent()
        reaching = {column: one for column, one in reaching.items() if same_section and one[1] > index}
        column = 0
        for cell in _cells_of(row):
            while column in reaching:
                column += 1
            end = min(_WIDEST_SPAN, column + _span(cell, "colspan"))
            reaching |= dict.fromkeys(range(column, end), (cell, index + _span(cell, "rowspan")))
        grid[row] = [reaching[n][0] if n in reaching else None for n in range(max(reaching, default=-1) + 1)]
    return grid
