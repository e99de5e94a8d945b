"""Eight agents work on loopback while the run's own daemon, browser, renderers and workers are killed."""

import argparse
import contextlib
import random
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.site import processes
from tests.site.cli import scratch_seedb
from tests.site.desktop import eventually
from tests.site.faults import Rig
from tests.site.modules import install
from tests.site.server import Site
from tests.site.users_chrome import paired_seedb
from tests.soak.agent import DESK, MODULE, Agent
from tests.soak.ledger import Ledger

AGENTS = 8
VICTIMS = {"daemon": 1, "browser": 1, "renderer": 3, "worker": 2}
SECONDS_BETWEEN_KILLS = 1, 7


def candidates(rig, kind):
    """None while the daemon or its browser is still starting."""
    if not (pid := rig.cli.json("daemon", "status")["pid"]):
        return []
    daemon = psutil.Process(pid)
    if kind in ("daemon", "worker"):
        return [daemon] if kind == "daemon" else processes.below(daemon, ".worker")
    piped = processes.below(daemon, "--remote-debugging-pipe")
    browsers = [rig.browser()] if rig.chrome else [one for one in piped if one.ppid() == pid]
    return browsers if kind == "browser" else [one for b in browsers for one in processes.renderers(b)]


def kill_at_random(rig, seconds, chance):
    kills, end = Counter(), time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        time.sleep(min(left, chance.uniform(*SECONDS_BETWEEN_KILLS)))
        (kind,) = chance.choices(list(VICTIMS), list(VICTIMS.values()))
        share = chance.random()
        with contextlib.suppress(psutil.NoSuchProcess):
            if found := candidates(rig, kind):
                processes.kill(*random.Random(share).sample(found, 1 + int(share * len(found))))
                kills[kind] += 1
                rig.recover(kind)
    return kills


def strays(cli):
    with contextlib.suppress(AssertionError):
        eventually(lambda: not processes.of_home(cli), 30)
    return [f"{one.pid} is left: {' '.join(one.cmdline())[:200]}" for one in processes.of_home(cli)]


def soak(rig, site, seconds, seed):
    """Print the figures, and give all that went wrong."""
    ledger, stopping = Ledger(), threading.Event()
    site.routes["/desk"] = lambda asked: DESK.format(agent=asked.query["agent"])
    site.routes["/pay"] = lambda asked: (
        ledger.arrived(asked.query.get("token", ""), asked.query["desk"]) or {}
    )
    module = install(rig.cli, MODULE, URL=site.url("/desk?agent=seedb", "lent.test"))
    agents = [Agent(f"agent{number}", rig.cli, site, module, ledger, seed) for number in range(AGENTS)]
    with ThreadPoolExecutor(AGENTS) as pool:
        working = [pool.submit(agent.work, stopping) for agent in agents]
        try:
            kills = kill_at_random(rig, seconds, random.Random(seed))
        finally:
            stopping.set()
        wrongs = [f"an agent broke down: {one.exception()!r}" for one in working if one.exception()]
        list(pool.map(Agent.finish, agents))
    rig.stop()
    left = strays(rig.cli)
    tabs = Counter(tab for agent in agents for tab in agent.tabs)
    wrongs += [f"{tab} named {count} tabs" for tab, count in tabs.items() if count > 1]
    log = (rig.cli.home / "state" / "daemon.log").read_text()
    wrongs += (
        [f"the daemon logged a fault:\n{log[log.index('Traceback') :][:4000]}"] if "Traceback" in log else []
    )
    wrongs += ledger.wrongs()
    print(f"kills     {listed(kills)}")
    print(f"commands  {sum(agent.commands for agent in agents):,}, with {len(tabs):,} tabs opened")
    print(f"errors    {listed(sum((agent.errors for agent in agents), Counter()))}")
    print(f"actions   {ledger.summary()}")
    print(f"wrong     {len(wrongs)}\nstrays    {len(left)}")
    return wrongs + left


def listed(counts):
    return f"{counts.total():,}: " + ", ".join(f"{count:,} {name}" for name, count in counts.most_common())


def main():
    parser = argparse.ArgumentParser(prog="./dev soak", description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="fixes choices, not timing")
    parser.add_argument("--driver", choices=["launched", "extension"], default="launched")
    given = parser.parse_args()
    print(f"{AGENTS} agents for {given.seconds:g} s, {given.driver}, seed {given.seed}", flush=True)
    with Site() as site, paired_seedb() if given.driver == "extension" else scratch_seedb() as made:
        rig = Rig(*made) if given.driver == "extension" else Rig(made)
        wrongs = soak(rig, site, given.seconds, given.seed)
    sys.exit("\n".join(f"✗ {wrong}" for wrong in wrongs) or 0)


if __name__ == "__main__":
    main()
