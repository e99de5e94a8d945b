"""A job's memory at two sizes, and its speed: `python -m tests.bench.jobs [ITEMS [call|crawl]]`."""

import contextlib
import subprocess
import sys
import time

import psutil

from tests.bench._timing import report
from tests.site import processes
from tests.site.cli import scratch_seedb
from tests.site.jobs import add_tree
from tests.site.modules import install
from tests.site.server import Site

MODULE = "async def note(number: int):\n    return {'number': number, 'text': f'{number:10}' * 200}"


def words_for(kind, count, cli, site):
    if kind == "crawl":
        return ["crawl", add_tree(site, count), "--limit", "0", "--delay", "0", "--concurrency", "8"]
    (cli.cwd / "numbers.txt").write_text("\n".join(map(str, range(count))))
    return ["call", install(cli, MODULE), "note", "-", "--rows", "numbers.txt", "--concurrency", "8"]


def measure(kind, count):
    """The peak of the resident memory of seedb's own processes together, in MB. Chrome is left out."""
    with scratch_seedb() as cli, Site() as site, (cli.cwd / "out.jsonl").open("w+") as out:
        cli("open")
        daemon, peak, seconds = processes.daemon_of(cli), 0, {}
        began = time.perf_counter()
        command = cli.start(*words_for(kind, count, cli, site), "--job", "bench", stdout=out, stderr=None)
        while command.poll() is None:
            with contextlib.suppress(psutil.Error, subprocess.TimeoutExpired):
                own = [psutil.Process(command.pid), daemon, *processes.below(daemon, " -m seedb")]
                peak = max(peak, sum(one.memory_info().rss for one in own))
                seconds |= {one.pid: sum(one.cpu_times()[:2]) for one in own}
                command.wait(0.5)
        out.seek(0)
        assert (command.returncode, sum(1 for _ in out)) == (0, count)
        report(f"{kind}, {count:,} items: speed", count / (time.perf_counter() - began), "a second")
        report("  CPU for each, with the start", 1000 * sum(seconds.values()) / count)
        report("  peak memory", peak / 1e6, "MB RSS")
        return peak


def main(count="20000", *kinds):
    for kind in kinds or ("call", "crawl"):
        small, large = measure(kind, int(count) // 10), measure(kind, int(count))
        report(f"{kind}: memory with ten times the items", large / small, "times", "at most 1.5")


if __name__ == "__main__":
    main(*sys.argv[1:])
