import random

import pytest

from seedb_daemon.interact.virtual.stitch import Stitcher
from seedb_daemon.interact.virtual.window import DrawnWindow, Row, skips_columns, unbroken


def run_of(texts, start, end, drift=0.0, *, indexed=False):
    return [
        Row({"0": texts[n]}, 20 * n + drift, 20 * n + 20 + drift, n if indexed else None)
        for n in range(start, min(end, len(texts)))
    ]


def window_of(rows, y=0):
    return DrawnWindow(
        y=y, max_y=9999, height=100, x=0, max_x=0, width=0, above=0, below=0, total=0, rows=rows
    )


@pytest.mark.parametrize("seed", range(60))
def test_overlapping_runs_give_the_list_back(seed):
    """However few distinct texts there are, and though positions drift by under half a row a step."""
    dice = random.Random(seed)
    texts = [str(dice.randrange(dice.choice([1, 3, 1000]))) for _ in range(120)]
    stitcher, start, end, drift = Stitcher(), 0, 0, 0.0
    while end < len(texts):
        start = dice.randint(start, max(start, end - 2))
        end = max(end, start + dice.randint(3, 15))
        drift += dice.uniform(-9, 9)
        assert stitcher.add(run_of(texts, start, end, drift, indexed=seed % 3 == 0))

    assert [row.cells["0"] for row in stitcher.rows] == texts


@pytest.mark.parametrize("indexed", [True, False])
@pytest.mark.parametrize("period", [1, 3, 1000])
def test_a_gap_is_refused_even_where_the_texts_repeat(period, indexed):
    texts = [str(n % period) for n in range(60)]
    stitcher = Stitcher()
    stitcher.add(run_of(texts, 0, 10, indexed=indexed))

    assert not stitcher.add(run_of(texts, 13, 23, indexed=indexed))
    assert len(stitcher.rows) == 10


def test_values_that_change_between_runs_do_not_repeat_rows():
    def prices(start, end, tick):
        return [Row({"0": f"S{n}", "1": str(tick)}, 20 * n, 20 * n + 20) for n in range(start, end)]

    stitcher = Stitcher()

    assert stitcher.add(prices(0, 10, 1))
    assert stitcher.add(prices(7, 15, 2))
    assert [row.cells["0"] for row in stitcher.rows] == [f"S{n}" for n in range(15)]


def test_rows_kept_far_from_the_view_are_set_aside_even_if_they_are_most():
    texts = list(map(str, range(60)))
    near, far = run_of(texts, 0, 6), run_of(texts, 40, 60)

    assert unbroken(window_of(near + far), set()) == near


@pytest.mark.parametrize(("right", "skips"), [("0 3 4 5", False), ("0 5 6 7", True), ("0 1 2 3 4", False)])
def test_a_pinned_column_does_not_hide_skipped_ones(right, skips):
    def columns(keys):
        return window_of([Row(dict.fromkeys(keys.split(), "x"), 0, 20)])

    assert skips_columns(columns("0 1 2 3"), columns(right)) == skips
