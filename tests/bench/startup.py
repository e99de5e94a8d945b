"""Whole-process times of the command: `python -m tests.bench.startup`."""

import statistics
import subprocess
import sys
from dataclasses import replace

from tests.bench._timing import medians, report, timed
from tests.site.cli import scratch_seedb
from tests.site.launchers import PYTHON_LAUNCHER
from tests.site.shop import Shop


def main():
    with scratch_seedb() as cli, Shop() as shop:

        def cold_start():
            cli("daemon", "stop")
            return timed(lambda: cli("open", shop.url("/login")))

        # The first start also makes the profile.
        cold_start()
        cold = statistics.median(cold_start() for _ in range(5))
        steps = {
            "python -c pass": lambda: subprocess.run([sys.executable, "-c", "pass"], check=True),
            "tab current": lambda: cli("tab", "current"),
            "tab current, by the Python launcher": lambda: replace(cli, program=PYTHON_LAUNCHER)(
                "tab", "current"
            ),
            "snapshot of a login form": lambda: cli("snapshot"),
        }
        times = medians(steps, rounds=40)
    for name, milliseconds in times.items():
        report(name, milliseconds)
    report("tab current, over Python's own start", times["tab current"] / times["python -c pass"], "times")
    report("cold start: daemon, Chrome and a page", cold)


if __name__ == "__main__":
    main()
