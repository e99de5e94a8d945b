"""The daemon's memory, idle and over a long mixed run: `python -m tests.bench.memory [COMMANDS]`."""

import itertools
import sys

from tests.bench._timing import report
from tests.site import processes
from tests.site.cli import scratch_seedb
from tests.site.desktop import eventually
from tests.site.modules import install
from tests.site.server import Site

PAGE = """<!doctype html><title>Order {number}</title><h1>Order {number}</h1>
<p>Each order has a page of its own, with a form, a frame from another site and a table.
<label>Note <input id=note></label><select id=size><option>Small<option>Large</select>
<button id=save onclick="console.log(note.value); fetch('/api?note=' + note.value)">Save</button>
<button id=ask onclick="confirm('Sure?')">Ask</button><a href="/order?number={number}b">Next</a>
<iframe src="{frame}"></iframe><table><tr><th>Item<th>Price{rows}</table>"""

MODULE = """
    async def order(number: str):
        tab = await seedb.tab(URL)
        return await tab.fetch("/api", params={"note": number})
"""


def mixed_run(site, module):
    """Commands without end, fifty to a tab. No address or value comes twice."""
    for number in itertools.count():
        yield ["open", site.url(f"/order?number={number}")]
        for turn in range(4):
            yield ["snapshot"]
            yield ["fill", "#note", f"note{number}.{turn}"]
            yield ["click", "#save"]
            yield ["find", "Save"]
            yield ["eval", f"document.title + {turn}"]
            yield ["get", "text", "h1"]
            yield ["console"]
            yield ["net", "log"]
            yield ["tab", "list"]
            yield ["state"]
        yield ["select", "#size", "Large"]
        yield ["click", "#ask"]
        yield ["click", "#missing", "--timeout", "0.05"]
        yield ["table"]
        yield ["read"]
        yield ["click", "a"]
        yield ["call", module, "order", number]
        yield ["run", f"{number} + 1"]
        yield ["tab", "close"]


def megabytes(process, kind):
    """Only Linux has PSS. Elsewhere this is the process's unshared memory."""
    found = process.memory_full_info()
    return getattr(found, kind, found.uss) / 1e6


def report_idle(daemon, when, goal="at most 85"):
    workers = processes.below(daemon, ".worker")
    total = sum(megabytes(one, "pss") for one in [daemon, *workers])
    report(f"the daemon and {len(workers)} workers, {when}", total, "MB PSS", goal)


def main(commands=10_000):
    with scratch_seedb() as cli, Site() as site:
        frame = site.page("<button>Help</button>", "frame.test")
        rows = "".join(f"<tr><td>Item {row}<td>{row}.50" for row in range(20))
        site.routes["/order"] = lambda asked: PAGE.format(**asked.query, frame=frame, rows=rows)
        site.routes["/api"] = lambda asked: {"saved": asked.query["note"]}
        module = install(cli, MODULE, URL=site.page("Orders", "lent.test"))
        cli("open")
        daemon, sizes = processes.daemon_of(cli), []
        report_idle(daemon, "idle with one tab")
        for count, words in enumerate(itertools.islice(mixed_run(site, module), commands), 1):
            said = cli(*words, exits=None)
            assert bool(said.status) == ("#missing" in words), (words, said.err)
            if count % (commands // 10) == 0:
                # PSS would move as other programs that share Python's libraries come and go.
                sizes.append(megabytes(daemon, "rss"))
                report(f"the daemon after {count:,} commands", sizes[-1], "MB RSS")
        report(
            "growth from the first of those to the last", 100 * (sizes[-1] / sizes[0] - 1), "%", "under 10"
        )
        report_idle(daemon, "straight after the run", goal="")
        eventually(lambda: not processes.below(daemon, "extract.worker"), 90)
        report_idle(daemon, "idle for a minute")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
