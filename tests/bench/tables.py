"""How long `table` takes to scroll through AG Grid, and how that grows with its rows."""

import tempfile
from pathlib import Path

from tests.apps import widget_pages
from tests.bench._timing import medians, report
from tests.site.cli import scratch_seedb

FILL = (
    "grid.setGridOption('rowData', [...Array({0}).keys()].map((n) => ({{...rows[n % 1000], sku: 'S' + n}})))"
)


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        widget_pages.serve("ag_grid", Path(folder)) as site,
        scratch_seedb() as cli,
    ):

        def table_of(rows):
            tab = cli.json("open", site.url())["tab"]
            cli("eval", FILL.format(rows), "-t", tab)

            def step():
                records = cli.records("table", "-t", tab, limit=900)
                assert [record["Sku"] for record in records] == [f"S{n}" for n in range(rows)]
                assert all(len(record) == 10 and all(record.values()) for record in records)

            return step

        times = medians({rows: table_of(rows) for rows in (1000, 10_000)}, rounds=1)
    report("table of 1,000 rows of 10 columns from AG Grid", times[1000] / 1000, "s", "under 10")
    report("10,000 rows / 1,000", times[10_000] / times[1000], "times", "at most 12")


if __name__ == "__main__":
    main()
