"""A kill or Ctrl-C loses no record of what was done."""

import contextlib
import os
import queue
import signal

import psutil
import pytest

from tests.site import processes
from tests.site.cli import HEEDING_CTRL_C
from tests.site.faults import Trap

MODULE = '''import seedb
async def pay():
    """Pay two, and then wait for the third.

    @writes
    """
    yield {"paid": "ann"}
    yield {"paid": "bob"}
    await seedb.sleep(0.3)
    await seedb.fetch("%s")
'''


def write_module(cli, url):
    (cli.home / "lib").mkdir()
    (cli.home / "lib" / "pay.test.py").write_text(MODULE % url)


def test_records_held_for_csv_survive_ctrl_c_sigterm_a_failing_batch_and_a_killed_daemon(own_cli, site):
    reached = queue.Queue()
    site.routes["/third"] = lambda asked: reached.put(None) or site.stopping.wait(120)
    write_module(own_cli, site.url("/third"))
    for ending in (signal.SIGINT, signal.SIGTERM, None):
        with own_cli.start("call", "pay.test", "pay", "-o", "csv", **HEEDING_CTRL_C) as running:
            reached.get(timeout=90)
            running.send_signal(ending) if ending else processes.daemon_of(own_cli).kill()
            assert running.communicate(timeout=60)[0] == "paid\nann\nbob\n"
            assert running.returncode == (128 + ending if ending else 3)

    del site.routes["/third"]
    assert "bob" in own_cli("batch", stdin="call pay.test pay", exits=7)


@pytest.mark.skipif(os.name != "posix", reason="needs SIGSTOP")
def test_after_a_kill_the_audit_has_the_action_and_a_frozen_browser_lets_go(own_cli, site):
    trap = Trap(site)
    own_cli("open", trap.url)
    with own_cli.start("click", "button"):
        trap.wait()
        browser = processes.browser_of(own_cli)
        browser.suspend()
        processes.daemon_of(own_cli).kill()
    try:
        last = own_cli.records("audit")[-1]
        assert (last["command"], last["outcome"], last["details"]) == ("click", "unknown", ['button "Pay"'])
        assert own_cli("open")
        assert [entry["command"] for entry in own_cli.records("audit")].count("click") == 1
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):
            browser.resume()
