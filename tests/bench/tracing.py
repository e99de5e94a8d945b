"""Traces: what recording costs, how the digest grows, and the daemon's memory beside tabs that poll.

`python -m tests.bench.tracing [SECONDS]` polls for that long in place of ten minutes.
"""

import secrets
import statistics
import sys
import time
from functools import partial

from seedb_daemon.tracing import report as reports
from seedb_daemon.tracing.digest import digest
from seedb_daemon.tracing.folder import Folder
from tests.bench._timing import medians, report, timed
from tests.bench.extension import FORM, job
from tests.site import processes
from tests.site.cli import scratch_seedb
from tests.site.server import Reply, Site

PAGE = """<title>Feed</title><ul id=list></ul><script>
let page = 0;
async function turn() {
  const {items} = await (await fetch(`/api/feed?page=${++page}&t=${Date.now()}`)).json();
  list.innerHTML = items.map((item) => `<li>${item.name}`).join("");
  await fetch(`/api/items/${items[0].id}`);
  await fetch("/api/seen", {method: "POST", body: JSON.stringify({page})});
  await fetch("/api/unread");
}
async function turns(count) { while (count--) await turn(); }
</script>"""
REQUESTS_A_TURN = 4


def feed_site():
    def feed(asked):
        first = int(asked.query["page"]) * 20
        items = [{"id": n % 20, "name": f"Lamp {n}", "text": "word " * 40} for n in range(first, first + 20)]
        return Reply({"items": items}, headers={"Set-Cookie": f"session={secrets.token_hex(12)}"})

    site = Site()
    site.routes |= {"/": PAGE, "/api/feed": feed, "/api/items/0": {"stock": 3}}
    site.routes |= {"/api/seen": {"ok": True}, "/api/unread": {"count": 0}}
    return site


def recording(cli, url, rounds=15):
    """The same tab takes turns with and without a trace."""
    cli("open", url)
    plain, recorded = [], []
    for _ in range(rounds):
        plain.append(timed(partial(job, cli, url)))
        cli("trace", "start", "form", "--force")
        recorded.append(timed(partial(job, cli, url)))
        assert "click" in cli("trace", "stop")
    plain, recorded = statistics.median(plain), statistics.median(recorded)
    report("form job", plain)
    report("form job while it is recorded", recorded)
    report("  slower by", 100 * (recorded / plain - 1), "%", "at most 25")


def digests(cli, site):
    """Timed in this process, since a command's fixed cost would flatter the ratio."""

    def read_and_report(count):
        trace = Folder(cli.home / "state", f"feed{count}").read()
        assert len(trace.requests) >= count and "`page` counts from 1" in reports.report(digest(trace))

    for count in (500, 5000):
        cli("open", site.url())
        cli("trace", "start", f"feed{count}")
        for _ in range(count // 100):
            cli("eval", f"turns({100 // REQUESTS_A_TURN})")
        cli("trace", "stop")
    times = medians({count: partial(read_and_report, count) for count in (500, 5000)}, rounds=5)
    for count, milliseconds in times.items():
        report(f"digest of {count:,} requests", milliseconds)
    report("  ten times the requests take", times[5000] / times[500], "times", "at most 12")


def polling(cli, site, seconds):
    """Two tabs make 20 requests a second each, and one of them is recorded."""
    for recorded in (False, True):
        cli("open", site.url())
        if recorded:
            cli("trace", "start", "polling")
        cli("eval", "void setInterval(turn, 200)")
    daemon, sizes = processes.daemon_of(cli), []
    site.asked.clear()
    for tenth in range(1, 11):
        time.sleep(seconds / 10)
        sizes.append(daemon.memory_info().rss / 1e6)
        report(
            f"the daemon after {tenth * seconds / 10:.0f} s, {len(site.asked):,} requests",
            sizes[-1],
            "MB RSS",
        )
    # Until then the tabs' logs are filling up to their limit.
    report("growth from the second of those to the last", 100 * (sizes[-1] / sizes[1] - 1), "%", "under 10")


def main(seconds=600):
    with scratch_seedb() as cli, feed_site() as site:
        recording(cli, site.page(FORM))
        digests(cli, site)
    with scratch_seedb() as cli, feed_site() as site:
        polling(cli, site, seconds)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
