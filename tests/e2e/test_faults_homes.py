"""Crowds at a cold start, an upgrade, a locked profile, and homes that are damaged, full or odd."""

import contextlib
import json
import subprocess
import sys
import threading

import pytest

from seedb import __version__
from seedb.common import limits
from seedb.protocol.caller import Caller
from seedb_daemon.browsers.executable import find_chrome
from tests.site import processes
from tests.site.desktop import eventually
from tests.site.faults import Trap
from tests.site.modules import log_in
from tests.site.server import OFFLINE_FLAGS
from tests.site.users_chrome import connected, paired_seedb

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these use Unix signals, locks and mounts")

AS_OLD = "import seedb; seedb.__version__ = '0.0.1'; from {} import main; main()"


def start_twelve(cli, site):
    agents = [cli.having(SEEDB_AGENT=f"agent{number}") for number in range(12)]
    racers = [
        agent.start("open", site.page(f"<title>{n}</title>"), "--timeout", 150)
        for n, agent in enumerate(agents)
    ]
    errors = [racer.communicate(timeout=170)[1] for racer in racers]
    assert errors == [""] * 12
    assert [agent.js("document.title") for agent in agents] == list(map(str, range(12)))


@pytest.mark.slow
def test_twelve_cold_starts_get_one_daemon_one_browser_and_a_tab_each(own_cli, site):
    start_twelve(own_cli, site)

    log = own_cli("daemon", "logs")
    assert (log.count("started: pid"), log.count("launched default")) == (1, 1)
    assert len(own_cli.records("tab", "list")) == 12
    processes.stop_and_find_nothing_left(own_cli)


@pytest.mark.slow
def test_twelve_cold_starts_all_get_the_users_browser(site):
    with paired_seedb() as (cli, _):
        cli("daemon", "stop")

        start_twelve(cli, site)

        assert cli("daemon", "logs").count("started: pid") == 2
        assert [browser["kind"] for browser in cli.records("browser", "list")] == ["extension"]


def test_an_upgrade_lets_the_old_daemon_finish(own_cli, site):
    asked, allowed = threading.Event(), threading.Event()
    site.routes["/held"] = lambda _: asked.set() or (allowed.wait(120) and "<title>Old</title>")
    how = {"env": own_cli.env, "stdout": subprocess.PIPE, "text": True}
    old = subprocess.Popen([sys.executable, "-c", AS_OLD.format("seedb_daemon.__main__")], **how)
    try:
        old.stdout.read()
        words = ["open", site.url("/held"), "--timeout", "150"]
        busy = subprocess.Popen([sys.executable, "-c", AS_OLD.format("seedb.cli.launcher"), *words], **how)
        assert asked.wait(90)
        new = own_cli.start("open", site.page("<title>New</title>"), "-o", "json")
        eventually(lambda: "asked to stop" in (own_cli.home / "state" / "daemon.log").read_text())

        allowed.set()

        assert busy.communicate(timeout=90)[0].startswith('t1 "Old"')
        opened = json.loads(new.communicate(timeout=90)[0])
        assert (opened["tab"], opened["title"], old.wait(60)) == ("t2", "New", 0)
        assert own_cli.json("daemon", "status")["version"] == __version__
    finally:
        old.kill()
        old.communicate()


@pytest.mark.slow
def test_an_upgrade_keeps_the_tabs_in_the_users_browser(site):
    with paired_seedb() as (cli, _):
        cli("daemon", "stop")
        how = {"env": cli.env, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", AS_OLD.format("seedb_daemon.__main__")], **how) as old:
            try:
                old.stdout.read()
                as_old = [sys.executable, "-c", AS_OLD.format("seedb.cli.launcher")]
                subprocess.run([*as_old, "open", site.page("<title>Old</title>")], check=True, **how)
                trap = Trap(site)
                script = (
                    "Promise.race([fetch('/trap'), new Promise(done => setTimeout(done, 5000, 'whole'))])"
                )
                busy = subprocess.Popen([*as_old, "eval", script], **how)
                trap.wait()

                assert cli.js("document.title") == "Old"

                assert (busy.communicate(timeout=60)[0], old.wait(60)) == ("whole\n", 0)
            finally:
                old.kill()


@pytest.mark.slow
def test_a_profile_that_another_chrome_holds_is_named_and_left_alone(own_cli):
    own_cli("profile", "create", "held")
    data = f"{own_cli.json('profile', 'show', 'held')['path']}/chrome"
    flags = ["--headless", "--no-sandbox", "--remote-debugging-port=0", f"--user-data-dir={data}"]
    command = [find_chrome(Caller.here()), *flags, *OFFLINE_FLAGS, "about:blank"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as other:
        try:
            assert any("DevTools listening" in line for line in other.stderr)

            assert f"pid {other.pid}" in own_cli.fails("PROFILE", "--browser", "held", "open")

            assert other.poll() is None
        finally:
            other.terminate()
    assert own_cli.json("--browser", "held", "open")["browser"] == "held"


def cut_short(folder):
    """Halve each JSON file, and give what is left of them."""
    left = {}
    for file in folder.glob("*.json"):
        left[file.name] = file.read_bytes()[: file.stat().st_size // 2]
        file.write_bytes(left[file.name])
    return left


def test_state_that_is_cut_short_is_kept_and_no_id_comes_again(own_cli, site):
    own_cli("open")
    own_cli("open")
    own_cli("profile", "create", "proxied", "--proxy", site.url("").rstrip("/"))
    profile = own_cli.home / own_cli.json("profile", "show", "proxied")["path"]
    own_cli("daemon", "stop")
    left = cut_short(own_cli.home / "state") | cut_short(profile)

    assert own_cli.json("open")["tab"] == "t3"

    own_cli.fails("NO_TAB", "-t", "t1", "snapshot")
    assert (own_cli.home / "state" / "tabs.json.damaged").read_bytes() == left["tabs.json"]
    # To start it without its proxy would be worse than not to start it.
    assert "profile.json is damaged" in own_cli.fails("PROFILE", "--browser", "proxied", "open")
    assert (profile / "profile.json").read_bytes() == left["profile.json"]


@pytest.mark.slow
def test_a_home_whose_state_is_cut_short_stays_paired(site):
    with paired_seedb() as (cli, _):
        old = cli.json("open", site.page("<title>Old</title>"))["tab"]
        cli("daemon", "stop")
        cut_short(cli.home / "state")
        cut_short(cli.home / "state" / "extension")

        assert connected(cli) == [cli.json("open")["browser"]]
        cli.fails("NO_TAB", "-t", old, "snapshot")


def mount(folder, options):
    folder.mkdir(parents=True, exist_ok=True)
    return not subprocess.run(
        ["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder], capture_output=True
    ).returncode


@pytest.fixture
def mounted(own_cli):
    """A `Cli` whose home is a small file system of its own."""
    home = own_cli.home / "disk"
    if sys.platform != "linux" or not mount(home, "size=64m"):
        pytest.skip("needs the right to mount a tmpfs")
    cli = own_cli.having(SEEDB_HOME=str(home))
    cli.home = home
    try:
        yield cli
    finally:
        cli("daemon", "stop", exits=None)
        subprocess.run(["umount", "--lazy", home], check=True)


def test_a_read_only_home_is_named(mounted):
    cli = mounted
    assert mount(cli.home, "remount,ro")

    said = cli.fails("DAEMON", "open")

    assert "Read-only" in said and "SEEDB_HOME" in said
    assert mount(cli.home, "remount,rw")
    assert cli.records("tab", "list") == []


def test_on_a_full_disk_pages_work_and_nothing_stored_is_lost(mounted, site):
    cli = mounted
    cli("profile", "create", "kept", "--locale", "de-DE")
    # Chrome frees a block now and then, so it gets a full disk of its own.
    disks = [cli.home, cli.home / "state" / "profiles" / "default"]
    assert mount(disks[1], "size=64m,mode=700")
    cli("open", site.page("<script>document.cookie = 'a=1'</script>"))
    (cli.home / "jar.json").write_text("older cookies")
    stored = (cli.home / "state" / "tabs.json").read_bytes()

    for disk in disks:
        with contextlib.suppress(OSError), (disk / "ballast").open("ab", 0) as ballast:
            while True:
                ballast.write(bytes(1 << 16))
    last = cli.json("open", site.page("<button onclick='document.title += `x`'>Go</button>"))["tab"]
    cli("click", "button")
    for words in (
        ["profile", "update", "kept", "--locale", "fr-FR"],
        ["shot"],
        ["cookies", "export", "--all", cli.home / "jar.json"],
        ["click", "button", "--once", "a"],
    ):
        assert "No space left" in cli.fails("BAD_VALUE", *words)

    assert cli.js("document.title") == "x"
    assert cli.json("profile", "show", "kept")["locale"] == "de-DE"
    assert (cli.home / "state" / "tabs.json").read_bytes() == stored
    assert (cli.home / "jar.json").read_text() == "older cookies"
    assert not list(cli.home.rglob(".draft-*"))
    processes.kill(processes.daemon_of(cli))
    assert cli.records("tab", "list") == []
    for disk in disks:
        (disk / "ballast").unlink()
    assert int(cli.json("open")["tab"][1:]) > int(last[1:])
    processes.stop_and_find_nothing_left(cli)


@pytest.mark.slow
def test_a_long_home_with_spaces_and_chinese_keeps_logins(own_cli, shop):
    folder = own_cli.home.resolve() / "我的 文件夹" / ("a long name " * 18).strip()
    room = limits.PROFILE_PATH_BYTES - len(bytes(folder / "state" / "profiles" / "default" / "chrome")) - 1
    cli = own_cli.having(SEEDB_HOME=str(folder / ("n" * room)))
    try:
        log_in(cli, shop, "shop.test")
        cli("daemon", "stop")

        assert cli.json("open", shop.url("/account", "shop.test"))["title"] == "Account of Ada"
        assert cli("run", "6 * 7") == "42\n"
    finally:
        processes.stop_and_find_nothing_left(cli)


def test_a_home_too_long_for_chrome_to_keep_logins_is_refused(own_cli):
    cli = own_cli.having(SEEDB_HOME=str(own_cli.home.joinpath(*["n" * 200] * 3)))
    try:
        assert "shorter SEEDB_HOME" in cli.fails("PROFILE", "open")
    finally:
        cli("daemon", "stop")


def test_an_act_whose_outcome_cannot_be_stored_is_reported_done_and_not_repeated(own_cli, site):
    def block_the_record(asked):
        (record,) = (own_cli.home / "state" / "once").iterdir()
        kept[record] = record.read_bytes()
        record.unlink()
        record.mkdir()
        return "paid"

    kept = {}
    site.routes["/pay"] = block_the_record
    own_cli("open", site.page("<button onclick='document.title += `x`; fetch(`/pay`)'>Pay</button>"))

    assert "clicked" in own_cli("click", "button", "--once", "a")

    ((record, content),) = kept.items()
    record.rmdir()
    record.write_bytes(content)
    assert "not repeated" in own_cli.fails("DAEMON", "click", "button", "--once", "a")
    assert own_cli.js("document.title") == "x"
