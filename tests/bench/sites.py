"""Site functions: the cost of a call, a pipeline's rate and memory, and work side by side."""

import contextlib
import sys
import threading
import time
from functools import partial

import psutil

from tests.bench._timing import medians, report, timed
from tests.site.cli import scratch_seedb
from tests.site.modules import install
from tests.site.server import Site

MODULE = """
def one():
    return {"ok": True}

def count(upto: int):
    for number in range(upto):
        yield {"url": f"https://a.example/{number}", "n": number}

def same(record: dict):
    return record

async def plain(number: str):
    return {"said": await seedb.fetch(HOME + "slow", params={"ms": 100, "n": number})}

async def in_tab(number: str):
    tab = await seedb.tab(HOME)
    return {"said": await tab.fetch("/slow", params={"ms": 100, "n": number})}
"""
RECORDS = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
REQUESTS = 96


def pipeline(count, *, stall=0):
    """Records a second, and the peak resident megabytes of each kind of process, in a new daemon."""
    with scratch_seedb() as cli:
        module = install(cli, MODULE)
        cli("call", module, "one")
        daemon = psutil.Process(cli.json("daemon", "status")["pid"])
        (parent,) = daemon.children()
        started = time.perf_counter()
        first = cli.start("call", module, "count", count)
        second = cli.start("call", module, "same", "-", stdin=first.stdout)
        fixed = {"daemon": [daemon], "commands": [psutil.Process(one.pid) for one in (first, second)]}
        peaks, done = {}, threading.Event()

        def watch():
            while not done.wait(0.1):
                for name, processes in {**fixed, "workers": parent.children()}.items():
                    for process in processes:
                        with contextlib.suppress(psutil.Error):
                            peaks[name] = max(peaks.get(name, 0), process.memory_info().rss / 1e6)

        threading.Thread(target=watch).start()
        try:
            time.sleep(stall)
            assert sum(1 for _ in second.stdout) == count
        finally:
            done.set()
        assert (first.wait(), second.wait()) == (0, 0)
        return count / (time.perf_counter() - started), peaks


def main():
    with scratch_seedb() as cli, Site() as site:
        site.routes["/"] = "home"
        module = install(cli, MODULE, HOME=site.url())
        cli("open", site.url())
        cli("call", module, "in_tab", 0)
        steps = {"tab current": [], "call": [module, "one"], "lib list": []}
        times = medians({name: partial(cli, *name.split(), *rest) for name, rest in steps.items()})
        report("tab current", times["tab current"])
        for name in ("call", "lib list"):
            report(
                f"warm {name}, against tab current", times[name] / times["tab current"], "times", "3 or less"
            )
        stdin = "\n".join(map(str, range(REQUESTS)))
        for function, how, goal in (("plain", "seedb.fetch", 6), ("in_tab", "tab.fetch", 4.5)):
            one, eight = (
                timed(partial(cli, "call", module, function, "-", "--concurrency", n, stdin=stdin))
                for n in (1, 8)
            )
            report(f"--concurrency 8 against 1, {how}", one / eight, "times", f"{goal} or more")

    _, small = pipeline(RECORDS // 10)
    rate, large = pipeline(RECORDS)
    _, stalled = pipeline(RECORDS // 2, stall=10)
    report(f"{RECORDS:,} records through call | call -", rate, "a second", "10,000 or more")
    for name, size in small.items():
        report(f"peak memory of {name}, {RECORDS // 10:,} records", size, "MB")
        report("  with ten times the records", large[name] / size, "times", "1.2 or less")
        report("  behind a reader that stalls for 10 s", stalled[name] / size, "times", "1.2 or less")


if __name__ == "__main__":
    main()
