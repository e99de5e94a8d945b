"""How a snapshot's time grows with the rows of a table."""

from tests.bench._timing import medians, report
from tests.site.cli import scratch_seedb
from tests.site.server import Site

ROW = """<tr><td><input type=checkbox aria-label="Pick {0}"><td><a href=#{0}>Book {0}</a>
<td>{0}.00<td><button>Edit</button>"""


def main():
    with Site() as site, scratch_seedb() as cli:

        def snapshot_of(rows):
            tab = cli.json("open", site.page("<table>" + "".join(map(ROW.format, range(rows)))))["tab"]

            def step():
                assert f"Book {rows - 1}" in cli("snapshot", "-t", tab, "--budget", "0")

            return step

        times = medians({rows: snapshot_of(rows) for rows in (200, 2000, 20000)}, rounds=5)
    for rows, milliseconds in times.items():
        report(f"snapshot of {rows:,} rows", milliseconds)
    for rows in (200, 2000):
        report(f"{10 * rows:,} rows / {rows:,}", times[10 * rows] / times[rows], "times", "at most 12")


if __name__ == "__main__":
    main()
