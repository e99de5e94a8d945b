"""A tab that spins or floods, and a caller that dies or stops reading, cost others nothing."""

import sys

import pytest

from seedb.protocol import limits
from tests.site import processes
from tests.site.desktop import eventually
from tests.site.modules import install

NUISANCES = {
    "spins": "for (;;);",
    "logs": "for (let i = 0; ; i++) console.log('line', i, {i})",
    "throws": "setInterval(() => { for (let i = 0; i < 50; i++) setTimeout(() => { throw Error(i) }) })",
    "fetches": "for (let i = 0; i < 50; i++) (async () => { for (;;) await fetch('/none') })()",
    "alerts": "for (;;) alert('again')",
}

ENDLESS = """
    async def count():
        number = 0
        while True:
            number += 1
            yield {"number": number, "pid": os.getpid(), "padding": "x" * 1000}
"""


@pytest.mark.core
@pytest.mark.parametrize("nuisance", NUISANCES)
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


@pytest.mark.core
def test_a_command_in_a_spinning_tab_times_out_and_says_how_to_go_on(cli, site):
    tab = cli.json("open", site.page("<p>Busy", "spinning.test"))["tab"]
    cli.fails("TIMEOUT", "eval", "for (;;);", "--timeout", "0.5")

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
