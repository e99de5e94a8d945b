"""A tab that spins or floods, and a caller that dies or stops reading, cost others nothing."""

import subprocess
import sys
import threading

import pytest

from seedb.common import limits
from tests.site import processes
from tests.site.desktop import eventually
from tests.site.faults import NUISANCES
from tests.site.modules import install

ENDLESS = """
    async def count():
        number = 0
        while True:
            number += 1
            yield {"number": number, "pid": os.getpid(), "padding": "x" * 1000}
"""


@pytest.mark.parametrize("nuisance", NUISANCES)
@pytest.mark.driver("launched", pytest.param("extension", marks=pytest.mark.slow))
def test_other_tabs_work_beside_a_nuisance_and_it_can_be_closed(cli, site, show, nuisance):
    script = f"navigator.sendBeacon('/begun'); setTimeout(() => {{ {NUISANCES[nuisance]} }})"
    bad = cli.json("open", site.page(f'<button onclick="{script}">Go</button>', "nuisance.test"))["tab"]
    show("<button onclick='hit(event, `good`)'>Good</button>")
    provoking = cli.start("-t", bad, "click", "button", "--timeout", "80")
    eventually(lambda: any(asked.path == "/begun" for asked in list(site.asked)))

    cli("click", "button")

    assert cli.js("log") == ["good"]
    cli("tab", "close", bad)
    out, err = provoking.communicate(timeout=60)
    assert "clicked" in out or "outcome is unknown" in err
    assert len(out) < 5000
    assert bad not in [tab["tab"] for tab in cli.records("tab", "list")]


@pytest.mark.slow
@pytest.mark.driver("extension")
def test_the_extension_lets_go_of_a_tab_whose_console_would_starve_the_others(cli, site, show):
    bad = cli.json("open", site.page("Flood", "flood.test"))["tab"]
    show("<button onclick='hit(event, `good`)'>Good</button>")

    said = cli.fails("TOO_LARGE", "-t", bad, "eval", NUISANCES["logs"], "--timeout", "80")

    assert "floods its console" in said and "outcome is unknown" in said
    cli("click", "button")
    assert cli.js("log") == ["good"]


@pytest.mark.core
def test_a_caller_that_dies_in_an_action_leaves_the_tab_to_the_next(cli, site):
    asked, allowed = threading.Event(), threading.Event()
    site.routes["/held"] = lambda _: asked.set() or (allowed.wait(120) and "")
    hold = "const asking = new XMLHttpRequest(); asking.open('POST', '/held', false); asking.send()"
    cli("open", site.page(f'<button onclick="{hold}; document.title += 1">Pay</button><input>'))
    with cli.start("batch", stdin=subprocess.PIPE) as dying:
        dying.stdin.write("click button\nclick button\n")
        dying.stdin.close()
        assert asked.wait(90)
        dying.kill()
    cli("tab", "list")
    allowed.set()

    cli("fill", "input", "next")

    assert cli.js("[document.title, document.querySelector('input').value]") == ["1", "next"]


@pytest.mark.core
def test_a_command_in_a_spinning_tab_times_out_and_says_how_to_go_on(cli, site):
    tab = cli.json("open", site.page("<p>Busy", "spinning.test"))["tab"]
    cli("eval", "void setTimeout(() => { for (;;); })")

    assert f"seedb tab close {tab}" in cli.fails("TIMEOUT", "snapshot", "--timeout", "0.5")

    cli("tab", "close")
    assert cli.json("open", site.page("<title>Calm</title>", "spinning.test"))["title"] == "Calm"


def test_of_a_flood_the_last_entries_are_kept(cli, show):
    show("")
    cli.js(f"for (let i = 1; i <= {3 * limits.LOGGED_ENTRIES}; i++) console.log(i)")

    kept = [int(entry["text"]) for entry in cli.records("console", "--limit", "0")]

    assert kept == list(range(2 * limits.LOGGED_ENTRIES + 1, 3 * limits.LOGGED_ENTRIES + 1))


@pytest.mark.skipif(sys.platform == "win32", reason="it finds the worker by its command line")
def test_a_caller_that_stops_reading_holds_up_only_itself_and_its_death_ends_the_work(cli):
    with cli.start("call", install(cli, ENDLESS), "count") as stalled:
        try:
            pid = int(stalled.stdout.readline().split('"pid":')[1].split(",")[0])
            daemon = processes.daemon_of(cli)
            (worker,) = [one for one in daemon.children(recursive=True) if one.pid == pid]

            def worker_waits():
                before = worker.cpu_times()
                assert cli("run", "6 * 7") == "42\n"
                return worker.cpu_times() == before

            eventually(worker_waits)
        finally:
            stalled.kill()

    eventually(lambda: not processes.is_alive(worker))
