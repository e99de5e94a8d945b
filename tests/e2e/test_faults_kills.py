"""The daemon, the browser, a renderer or a worker is killed, when idle and in the middle of a command."""

import json
import subprocess
import sys

import pytest

from tests.site import processes
from tests.site.cli import scratch_seedb
from tests.site.desktop import eventually
from tests.site.faults import Rig, Trap, error_of
from tests.site.modules import install, log_in
from tests.site.server import Reply
from tests.site.users_chrome import paired_seedb

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these use Unix signals")

GONE = {"NO_TAB", "BROWSER_GONE"}


@pytest.fixture(scope="module", params=["launched", pytest.param("extension", marks=pytest.mark.slow)])
def rig(request):
    """Every test leaves it working, and at the end no process of any of them may be left."""
    with paired_seedb() if request.param == "extension" else scratch_seedb() as made:
        rig = Rig(*made) if request.param == "extension" else Rig(made)
        yield rig
        rig.stop()
        eventually(lambda: not processes.of_home(rig.cli), 30)


@pytest.mark.parametrize("victim", ["daemon", "browser"])
def test_after_a_kill_old_ids_name_no_new_page_and_logins_stay(rig, shop, victim):
    cli, host = rig.cli, f"{victim}.test"
    log_in(cli, shop, host)
    old = cli.json("tab", "current")["tab"]
    family = [] if rig.chrome else rig.browser().children(recursive=True)

    processes.kill(*rig.victims(victim))
    rig.recover(victim)

    if rig.chrome and victim == "daemon":
        assert cli.js("location.href") == shop.url("/login", host)
    else:
        assert cli("snapshot", exits=4).code in GONE
    opened = cli.json("open", shop.url("/account", host))
    assert int(opened["tab"][1:]) > int(old[1:])
    if not (rig.chrome and victim == "daemon"):
        assert cli("-t", old, "eval", "1", exits=4).code in GONE
    # When the user's own Chrome stores its cookies is not up to seedb.
    if not (rig.chrome and victim == "browser"):
        assert opened["title"] == "Account of Ada"
    eventually(lambda: not any(map(processes.is_alive, family)))


@pytest.mark.parametrize("victim", ["daemon", "browser", "renderer"])
def test_a_click_that_is_cut_short_says_so_and_is_not_repeated(rig, site, victim):
    cli, trap = rig.cli, Trap(site)
    cli("open", trap.url)
    victims = rig.victims(victim)
    click = cli.start("click", "button", "-o", "json", "--timeout", "80")
    trap.wait()

    processes.kill(*victims)

    error = error_of(click)
    assert error["code"] == {"daemon": "DAEMON", "browser": "BROWSER_GONE", "renderer": "NO_TAB"}[victim]
    assert "outcome is unknown" in error["message"]
    rig.recover(victim)
    if victim == "renderer":
        cli("reload")
    assert cli.json("open", site.page("<title>Next</title>", "next.test"))["title"] == "Next"
    assert trap.clicks == 1


def test_a_post_that_runs_out_of_time_says_that_it_may_have_happened(rig, site):
    trap = Trap(site)
    rig.cli("fetch", trap.url)

    said = rig.cli.fails("TIMEOUT", "fetch", "-X", "POST", site.url("/trap"), "--timeout", "2")

    trap.wait()
    assert "outcome is unknown" in said and trap.clicks == 1


def test_a_function_that_writes_and_runs_out_of_time_says_so(rig, site):
    source = "async def pay():\n    '''@writes'''\n    await seedb.fetch(URL, method='POST')"
    name = install(rig.cli, source, URL=site.url("/hang"))

    assert "outcome is unknown" in rig.cli.fails("TIMEOUT", "call", name, "pay", "--timeout", "1")


def test_cookies_that_no_open_tab_saw_survive_a_kill(own_cli, site):
    site.routes["/in"] = Reply("Welcome", headers={"Set-Cookie": "read=1"})

    own_cli("read", site.url("/in"))
    # Left alone, Chrome would take half a minute.
    eventually(lambda: b"127.0.0.1" in next(own_cli.home.glob("**/Cookies")).read_bytes(), 20)
    own_cli("cookies", "set", "given", "1", site.url())
    processes.kill(processes.browser_of(own_cli))

    assert [one["name"] for one in own_cli.records("cookies", "list", "--all")] == ["given", "read"]


def test_a_script_that_is_cut_short_says_so(rig, site):
    cli, trap = rig.cli, Trap(site)
    cli("open", trap.url)
    script = cli.start("eval", trap.script, "-o", "json", "--timeout", "80")
    trap.wait()

    processes.kill(*rig.victims("renderer"))

    assert "outcome is unknown" in error_of(script)["message"]
    cli("reload")
    assert (cli.js("document.title"), trap.clicks) == ("Trap", 1)


@pytest.mark.parametrize("mend", ["reload", "goto"])
def test_a_crashed_page_says_so_until_it_is_loaded_again(rig, site, mend):
    cli = rig.cli
    frame = site.page("<button onclick='this.textContent=`Inner done`'>Inner</button>", "frame.test")
    url = site.page(f"<button onclick='document.title=`done`'>Go</button><iframe src={frame}></iframe>")
    cli("open", url)
    old = cli.ref("button", "Go")
    waiting = cli.start("wait", "--text", "never", "-o", "json", "--timeout", "80")

    processes.kill(*rig.victims("renderer"))

    assert "crashed" in error_of(waiting)["message"]
    assert "seedb reload" in cli.fails("NO_TAB", "snapshot")
    cli(*{"reload": ["reload"], "goto": ["goto", url]}[mend])
    cli.fails("STALE_REF", "click", old)
    cli("click", cli.ref("button", "Go"))
    assert cli.js("document.title") == "done"
    assert "Inner done" in cli("click", cli.ref("button", "Inner"))


def test_a_tab_that_crashed_before_its_first_command_can_be_loaded_again(rig, site):
    cli, url = rig.cli, site.page("<title>Unseen</title><button onclick='document.title=`done`'>Go</button>")
    if rig.chrome:
        rig.chrome.open(url)
    else:
        cli("open")
        cli("cdp", "Target.createTarget", json.dumps({"url": url}))
    tab = eventually(lambda: [one["tab"] for one in cli.records("tab", "list") if one["title"] == "Unseen"])[
        0
    ]

    processes.kill(*rig.victims("renderer"))

    # To the extension it is a tab that Chrome has put to sleep, which it wakes.
    if not rig.chrome:
        assert "crashed" in cli.fails("NO_TAB", "-t", tab, "snapshot")
    cli("-t", tab, "reload")
    cli("-t", tab, "click", "button")
    assert cli.json("-t", tab, "eval", "document.title") == "done"


def test_a_crash_while_a_page_loads_is_no_loaded_page(rig, site):
    trap = Trap(site)
    opening = rig.cli.start("open", site.page("<script src=/trap></script>"), "-o", "json", "--timeout", "80")
    trap.wait()

    processes.kill(*rig.victims("renderer"))

    assert "crashed" in error_of(opening)["message"]


def test_a_crashed_frame_leaves_its_page_working(rig, site):
    cli = rig.cli
    cli("open", site.page("<button onclick='document.title=`done`'>Go</button>", "outer.test"))
    trap = Trap(site)
    frame = site.page(f'<button onclick="{trap.script}">Inner</button>', "inner.test")
    # A spare renderer may be waiting for the frame, so the page's own is told by its work.
    before = {one: sum(one.cpu_times()[:2]) for one in rig.victims("renderer")}
    cli.js("for (let i = 0; i < 3e8; i++);")
    own = max(filter(processes.is_alive, before), key=lambda one: sum(one.cpu_times()[:2]) - before[one])
    cli.js(f"document.body.insertAdjacentHTML('beforeend', '<iframe src={frame}></iframe>')")
    cli("wait", "--target", "getByRole('button', {name: 'Inner'})")

    click = cli.start("click", "text=Inner", "-o", "json", "--timeout", "80")
    trap.wait()

    processes.kill(*(one for one in rig.victims("renderer") if one != own))

    assert "frame crashed, after the input was sent, so its outcome is unknown" in error_of(click)["message"]
    seen = cli("snapshot")
    assert 'button "Go"' in seen and "[crashed]" in seen and "Inner" not in seen
    assert "Go" in cli("read")
    cli("click", "text=Go")
    assert cli.js("document.title") == "done"


@pytest.mark.slow
def test_a_browser_that_ends_leaves_no_descriptor_open(rig):
    if rig.chrome:
        pytest.skip("the extension has no pipe")
    cli = rig.cli
    cli("open")
    daemon = processes.daemon_of(cli)
    before = daemon.num_fds()

    processes.kill(rig.browser())
    cli("open")
    cli("browser", "restart", "default")

    eventually(lambda: daemon.num_fds() <= before, 10)


@pytest.mark.parametrize("victim", ["worker", "its parent", "daemon"])
def test_a_function_whose_process_is_killed_is_not_run_again(rig, site, victim):
    if rig.chrome:
        pytest.skip("workers are the same on both drivers")
    cli, trap = rig.cli, Trap(site)
    source = """
        async def pay():
            '''@writes'''
            await seedb.fetch(URL, method="POST")

        async def ping():
            return {"pong": True}
    """
    name = install(cli, source, URL=site.url("/trap"))
    paying = cli.start("call", name, "pay", "-o", "json")
    trap.wait()
    daemon = processes.daemon_of(cli)
    parent, worker = processes.below(daemon, "seedb.sdk.worker")

    processes.kill(*{"worker": [worker], "its parent": [parent, worker], "daemon": [daemon]}[victim])

    assert "outcome is unknown" in error_of(paying)["message"]
    eventually(lambda: not processes.is_alive(worker))
    assert (cli.records("call", name, "ping"), trap.clicks) == ([{"pong": True}], 1)


@pytest.mark.slow
@pytest.mark.parametrize("victim", ["worker", "daemon"])
def test_a_read_whose_process_is_killed_fails_and_leaves_no_worker(rig, victim):
    if rig.chrome:
        pytest.skip("workers are the same on both drivers")
    cli = rig.cli
    (cli.home / "page.html").write_text(f"<p>Green tea is steeped for two minutes. {'a' * 80}")
    cli("read", "--html", "page.html")
    workers = processes.below(processes.daemon_of(cli), "extract.worker")
    spent = lambda: sum(one.cpu_times().user for one in workers)  # noqa: E731
    before = spent()
    stuck = cli.start("read", "--html", "page.html", "--grep", "(a|aa)+b", "-o", "json", "--timeout", "80")
    eventually(lambda: spent() > before + 0.3)

    processes.kill(*(workers if victim == "worker" else rig.victims(victim)))

    assert ("extracts text ended" if victim == "worker" else "daemon") in error_of(stuck)["message"]
    eventually(lambda: not any(map(processes.is_alive, workers)), 20)
    assert "two minutes" in cli("read", "--html", "page.html")


def test_a_reading_worker_ends_quietly_when_its_daemon_dies_halfway_through_a_job():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "seedb_daemon.extract.worker"], **pipes) as worker:
        worker.stdout.close()
        worker.stdin.write((1000).to_bytes(8) + b"half")
        worker.stdin.close()

        assert worker.stderr.read() == b""


def test_killed_idle_workers_are_replaced(rig, site):
    if rig.chrome:
        pytest.skip("workers are the same on both drivers")
    cli, url = rig.cli, site.page("<title>Tea</title><p>Green tea is steeped for two minutes.")
    cli("read", url)
    cli("run", "1")
    workers = processes.below(processes.daemon_of(cli), ".worker")
    assert len(workers) >= 2

    processes.kill(*workers)

    assert "two minutes" in cli("read", url)
    assert json.loads(cli("run", "6 * 7")) == 42
