"""What the benchmarks share. Each prints its figures and asserts no speed."""

import statistics
import time


def timed(step):
    """How long one call takes, in milliseconds."""
    start = time.perf_counter()
    step()
    return (time.perf_counter() - start) * 1000


def medians(steps, rounds=15):
    """The median milliseconds of each named step. They take turns, so that noise hits all alike."""
    times = [{name: timed(step) for name, step in steps.items()} for _ in range(rounds)]
    return {name: statistics.median(one[name] for one in times) for name in steps}


def report(name, value, unit="ms", goal=""):
    print(f"{name:58}{value:12,.2f} {unit:8}{f'(goal: {goal})' if goal else ''}", flush=True)
