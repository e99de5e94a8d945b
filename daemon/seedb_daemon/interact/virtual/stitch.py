"""Joins overlapping runs of rows into one list, with each row once."""

from seedb_daemon.interact.virtual.window import SAME_PX, Row

# Rows that match this far by their text are the same rows, wherever they are drawn.
_CONVINCING_OVERLAP = 3
# Past this many rows in a run, only their positions are tried.
_SEARCHED_ROWS = 3000


class Stitcher:
    """Text alone would merge equal rows, and positions alone drift where heights are estimated."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        # False once `aria-rowindex` has turned out to count only the drawn rows.
        self.trusts_indexes = True
        # Where the latest run starts in `rows`.
        self._start = 0

    def add(self, run: list[Row]) -> bool:
        """Add a run that overlaps or follows the previous one. False if rows may lie between them."""
        while self.rows and self.rows[-1].is_loading:
            self.rows.pop()
        previous = self.rows[self._start :]
        if not previous:
            self._start = len(self.rows)
            self.rows += run
            return True
        offset = self._offset(previous, run) if run else None
        if offset is None:
            return False
        self._start = max(0, self._start + offset)
        self.rows[self._start :] = run
        return True

    def _offset(self, previous: list[Row], run: list[Row]) -> int | None:
        """The position in `previous` of the run's first row. It is negative if the run starts earlier."""
        if self.trusts_indexes and previous[0].index is not None and run[0].index is not None:
            offset = _by_index(previous, run)
            if offset is None or not _is_renumbered(_pairs(previous, run, offset)):
                return offset
            self.trusts_indexes = False
        return _by_content(previous, run)


def _pairs(previous: list[Row], run: list[Row], offset: int) -> list[tuple[Row, Row]]:
    return list(zip(previous[max(0, offset) :], run[max(0, -offset) :], strict=False))


def _by_index(previous: list[Row], run: list[Row]) -> int | None:
    places = {row.index: at for at, row in enumerate(previous)}
    for at, row in enumerate(run):
        if row.index in places:
            return places[row.index] - at
    return len(previous) if run[0].index == (previous[-1].index or 0) + 1 else None


def _is_renumbered(pairs: list[tuple[Row, Row]]) -> bool:
    """True if rows with the same index are elsewhere, and say something else."""
    moved = any(abs(old.top - new.top) > old.height / 2 > 0 for old, new in pairs[:1])
    return (
        moved
        and any(old.cells != new.cells for old, new in pairs)
        and not any(old.cells == new.cells for old, new in pairs[:1] + pairs[-1:])
    )


def _by_content(previous: list[Row], run: list[Row]) -> int | None:
    def drift(offset: int) -> float:
        return abs(previous[max(0, offset)].top - run[max(0, -offset)].top)

    def matches(offset: int) -> bool:
        olds = range(max(0, offset), min(len(previous), len(run) + offset))
        return all(_is_same(previous[at], run[at - offset]) for at in olds)

    offsets = sorted(range(1 - len(run), len(previous)), key=lambda offset: (drift(offset), abs(offset)))
    level = offsets[0] if drift(offsets[0]) < SAME_PX else None
    if level is not None and matches(level):
        return level
    found = [offset for offset in offsets[:_SEARCHED_ROWS] if matches(offset)]
    if found:
        overlap = len(_pairs(previous, run, found[0]))
        touches = run[0].top < previous[-1].bottom and (overlap > 1 or drift(found[0]) < 3 * run[0].height)
        if touches or (len(found) == 1 and overlap >= _CONVINCING_OVERLAP):
            return found[0]
    # Values that change as they are read, such as prices, leave the position and the other cells.
    if level is not None and (level == 0 or _are_alike(_pairs(previous, run, level))):
        return level
    return None


def _is_same(old: Row, new: Row) -> bool:
    return old.cells == new.cells or old.is_loading or new.is_loading


def _are_alike(pairs: list[tuple[Row, Row]]) -> bool:
    """True if some column that tells rows apart has stayed the same."""
    for column in pairs[0][0].cells:
        olds, news = ([pair[side].cells.get(column) for pair in pairs] for side in (0, 1))
        if olds == news and len(set(olds)) > 1:
            return True
    return 2 * sum(old.cells == new.cells for old, new in pairs) > len(pairs)
