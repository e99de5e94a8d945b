"""What a list has drawn at one scroll position, as js/scan.js reports it."""

import itertools
import re
import statistics

from msgspec import Struct, structs

_LOADING = re.compile(r"(loading|fetching|please wait|加载中)( \w+){0,2} ?(\.\.\.|…)|loading( more)?", re.I)
# Tops that differ by less than this are the same.
SAME_PX = 2.0


class Row(Struct):
    """A row. `top` and `bottom` count from the start of what scrolls, and are equal if it has no box."""

    cells: dict[str, str]
    top: float = 0
    bottom: float = 0
    # Its `aria-rowindex`.
    index: int | None = None
    url: str = ""
    # It is a message or a group's title, and no record.
    divider: bool = False
    # It stays in sight while the other rows scroll.
    pinned: bool = False
    busy: bool = False

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells.values()))

    @property
    def only_text(self) -> str:
        """Its text if it has just one, else ""."""
        texts = set(self.cells.values()) - {""}
        return texts.pop() if len(texts) == 1 else ""

    @property
    def is_loading(self) -> bool:
        return self.busy or bool(_LOADING.fullmatch(self.only_text))


class DrawnWindow(Struct):
    y: float
    max_y: float
    height: float
    x: float
    max_x: float
    width: float
    # The empty space that the list keeps above and below its drawn rows.
    above: float
    below: float
    # The number of rows that it declares, or 0.
    total: int
    # None if they are as in the previous window.
    rows: list[Row] | None
    # A table's titles by column. A list of items has None, and names the cells themselves.
    columns: dict[str, str] | None = None
    # The columns are counted by `aria-colindex`.
    numbered: bool = False
    headings: int = 0

    @property
    def moving_rows(self) -> list[Row]:
        return [row for row in self.rows or [] if not row.pinned]

    @property
    def has_boxes(self) -> bool:
        return any(row.height for row in self.rows or [])

    @property
    def fewest_cells(self) -> int:
        """How many cells the shortest record in sight has."""
        return min(
            (len(row.cells) for row in self.moving_rows if self.shows(row) and not row.divider), default=0
        )

    @property
    def is_at_bottom(self) -> bool:
        return self.y >= self.max_y - SAME_PX

    def shows(self, row: Row) -> bool:
        return not row.height or (row.bottom > self.y and row.top < self.y + self.height)

    @property
    def has_gap(self) -> bool:
        """True if a part of the view is empty where rows belong, as before a late redraw."""
        rows = self.moving_rows
        if not rows:
            return True
        if not self.has_boxes:
            return False
        shown = [row for row in rows if self.shows(row)]
        if not shown:
            return True
        slack = min(max(2 * min(row.height for row in shown), 60), self.height / 3)
        goes_up = self.above > slack or shown[0] is not rows[0]
        goes_down = self.below > slack or shown[-1] is not rows[-1]
        lacks_top = goes_up and shown[0].top > self.y + self.height / 3
        return lacks_top or (goes_down and shown[-1].bottom < self.y + self.height - slack)


def unbroken(window: DrawnWindow, unfinished: set[int]) -> list[Row]:
    """The rows in sight, with those that follow on from them without a break.

    A grid also keeps its focused row, wherever that is. `unfinished` has the ids of placeholder rows.
    """
    rows = window.moving_rows
    shown = [at for at, row in enumerate(rows) if window.shows(row)]
    if not window.has_boxes or not rows:
        return rows
    if not shown:
        shown = [min(range(len(rows)), key=lambda at: abs(rows[at].top - window.y))]
    gaps = [below.top - above.bottom for above, below in itertools.pairwise(rows)]
    height = statistics.median_low(row.height for row in rows)
    # Cards that stand side by side have no gap of this sort.
    spacing = statistics.median_low([gap for gap in gaps if -height / 2 < gap < height / 2] or [0])
    widest = spacing + 0.75 * min(row.height for row in rows)
    first, last = shown[0], shown[-1]
    while first and gaps[first - 1] <= widest and id(rows[first - 1]) not in unfinished:
        first -= 1
    while last < len(gaps) and gaps[last] <= widest and id(rows[last + 1]) not in unfinished:
        last += 1
    return rows[first : last + 1]


def is_stale(before: DrawnWindow, now: DrawnWindow) -> bool:
    """True if the same rows are at the same place on the screen, though the list has scrolled."""
    olds, news = before.moving_rows, now.moving_rows
    if not olds or len(olds) != len(news):
        return False
    if now.has_boxes and abs((news[0].top - now.y) - (olds[0].top - before.y)) > SAME_PX:
        return False
    # `before` may have the cells of several sideways positions.
    pairs = zip(olds, news, strict=True)
    are_same = all(old.index == new.index and new.cells.items() <= old.cells.items() for old, new in pairs)
    return are_same and any((row.index, row.cells) != (news[0].index, news[0].cells) for row in news)


def skips_columns(left: DrawnWindow, right: DrawnWindow) -> bool:
    """True if columns may lie between those of two windows: none is shared where they meet."""
    before, after = (_drawn_columns(window) for window in (left, right))
    dropped, added = before - after, after - before
    if not dropped or not added or (left.numbered and max(dropped) + 1 >= min(added)):
        return False
    return not any(max(dropped) < column < min(added) for column in before & after)


def _drawn_columns(window: DrawnWindow) -> set[float]:
    return {float(column) for row in window.moving_rows if window.shows(row) for column in row.cells}


def side_by_side(windows: list[DrawnWindow]) -> DrawnWindow:
    """One window with the cells of all, which differ only in `x`. Rows that one lacks are left out."""
    whole = windows[-1]
    rows = whole.rows or []
    columns: dict[str, str] = {}
    for window in windows:
        columns |= {
            key: title for key, title in (window.columns or {}).items() if title or key not in columns
        }
        parts = {_place(row): row for row in window.rows or []}
        rows = [_joined(row, parts[_place(row)]) for row in rows if _place(row) in parts]
    return structs.replace(whole, rows=rows, columns=columns)


def _place(row: Row) -> tuple[bool, float]:
    return row.pinned, round(row.top) if row.index is None else row.index


def _joined(row: Row, part: Row) -> Row:
    cells = part.cells | row.cells | {column: text for column, text in part.cells.items() if text}
    divider = row.divider and part.divider and len(set(cells.values()) - {""}) <= 1
    return structs.replace(row, cells=cells, url=row.url or part.url, divider=divider)
