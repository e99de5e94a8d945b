"""Installing, pairing, and finding each other again."""

import hmac
import json
import os
import queue
import shutil
import stat
import threading
import time
from pathlib import Path

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect
from websockets.sync.server import serve

from seedb_daemon.browsers.extension.folder import origin
from tests.site.cli import scratch_seedb
from tests.site.desktop import eventually
from tests.site.shop import PASSWORD
from tests.site.users_chrome import connected, paired_seedb, users_chrome

STATUS = "document.getElementById('status').textContent"


@pytest.fixture(scope="module")
def pair():
    """Unlike the shared pair, these tests may stop either side, and leave both running."""
    with paired_seedb() as running:
        yield running


def pairing(folder):
    return json.loads(Path(folder, "pairing.json").read_text())


def tabs(cli):
    return {one["tab"]: (one["url"], one["owner"], one["active"]) for one in cli.records("tab", "list")}


def make_old(folder):
    manifest = Path(folder, "manifest.json")
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "version_name": "older"}))


def log_in(chrome, shop):
    """As the user, without seedb."""
    target = chrome.open(shop.url("/login"))
    chrome.js(
        target, f"const [name, word] = document.forms[0]; name.value = 'Ada'; word.value = '{PASSWORD}'"
    )
    chrome.js(target, "document.forms[0].submit()")
    eventually(lambda: chrome.pages().get(shop.url("/account")))


def test_install_pairs_each_home_on_its_own(own_cli, site):
    own_cli("open", site.page("in the launched browser"))
    said = own_cli("extension", "install")
    folder = own_cli.json("extension", "install")["path"]
    mine = pairing(folder)
    with scratch_seedb() as other:
        theirs = pairing(other.json("extension", "install")["path"])

    assert all(step in said for step in ("1. Open chrome://extensions", "2. Turn on Developer", folder))
    assert mine["port"] != theirs["port"] and mine["secret"] != theirs["secret"]
    assert [stat.S_IMODE(os.stat(path).st_mode) for path in (folder, f"{folder}/pairing.json")] == [
        0o700,
        0o600,
    ]
    # The launched browser that this agent had fallen into must not stand in for the user's.
    assert "no browser has loaded it" in own_cli.fails("NO_BROWSER", "read", site.page("x"))
    assert "hello" in own_cli("read", site.page("hello"), "--browser", "default")

    own_cli("extension", "uninstall")
    assert not Path(folder).exists() and own_cli.json("open")["browser"] == "default"


def test_a_stranger_at_the_port_gets_nothing(pair):
    cli, chrome = pair
    port = pairing(chrome.extension)["port"]
    address = f"ws://127.0.0.1:{port}/"
    for foreign in ("http://shop.test", "chrome-extension://" + "a" * 32, None):
        with pytest.raises(InvalidStatus, match="403"):
            connect(address, origin=foreign, proxy=None)

    def wrong_secret(challenge):
        said = f"extension {port} {'0' * 64} {challenge['nonce']}"
        return json.dumps({"proof": hmac.new(b"guess", said.encode(), "sha256").hexdigest()})

    for answer in (wrong_secret, json.dumps, lambda _: "[", lambda _: b"\xff", lambda _: "x" * 100_000):
        with connect(address, origin=origin(), proxy=None) as stranger:
            stranger.send(json.dumps({"nonce": "0" * 64}))
            stranger.send(answer(json.loads(stranger.recv())))
            with pytest.raises(ConnectionClosed):
                stranger.recv(timeout=60)
    assert connected(cli) == ["chrome"] and "Traceback" not in cli("daemon", "logs")


def test_a_stand_in_daemon_gets_nothing_and_the_real_one_moves(pair, site):
    cli, chrome = pair
    port = pairing(chrome.extension)["port"]
    heard = queue.Queue()

    def stand_in(extension):
        said = [json.loads(extension.recv()), *extension.request.headers.get_all("Cookie")]
        try:
            extension.send(json.dumps({"nonce": "0" * 64, "proof": "0" * 64}).encode())
            extension.send(json.dumps({"id": 1, "method": "list", "params": {}}).encode())
            said.append(extension.recv())
        except ConnectionClosed:
            pass
        heard.put(said)

    # Cookies know no ports, so one of a local server's could go to any listener.
    chrome.close(chrome.open(site.page("<script>document.cookie = 'local=secret; path=/'</script>")))
    cli("daemon", "stop")
    with serve(stand_in, "127.0.0.1", port) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        (only,) = heard.get(timeout=60)
        assert list(only) == ["nonce"]

        assert connected(cli) == ["chrome"] and pairing(chrome.extension)["port"] != port


def test_the_users_login_is_read_without_moving_their_tab(pair, shop):
    cli, chrome = pair
    assert [one["kind"] for one in cli.records("browser", "list")] == ["extension"]
    log_in(chrome, shop)
    before = tabs(cli)
    assert (shop.url("/account"), "user", True) in before.values()

    for _ in ("at first", "and from a new daemon"):
        assert "Account of Ada" in cli("read", shop.url("/account"))
        assert tabs(cli) == before
        cli("daemon", "stop")


@pytest.mark.slow
@pytest.mark.parametrize("daemon", ["start", "stop"])
def test_the_login_is_still_read_after_90_idle_seconds(pair, shop, daemon):
    cli, chrome = pair
    log_in(chrome, shop)
    assert "Account of Ada" in cli("read", shop.url("/account"))
    cli("daemon", daemon)

    time.sleep(90)

    assert "Account of Ada" in cli("read", shop.url("/account"))


@pytest.mark.parametrize(
    "killed", [pytest.param(False, marks=pytest.mark.slow), True], ids=["stopped", "killed"]
)
def test_a_new_daemon_finds_the_same_tabs_and_none_of_seedbs_own(pair, site, killed):
    cli, chrome = pair
    url = site.page("<title>Mine</title><button>Keep</button><button>Delete</button>")
    tab = cli.json("open", url)["tab"]
    old = cli.ref("button", "Keep")
    before = tabs(cli)
    cli("run", f"await (await seedb.tab({site.url('/', 'lent.test')!r})).eval('1')")
    assert any("lent.test" in address for address in chrome.pages())

    if killed:
        psutil.Process(cli.json("daemon", "status")["pid"]).kill()
    else:
        cli("daemon", "stop")
        eventually(lambda: not any("lent.test" in address for address in chrome.pages()))
    eventually(lambda: not chrome.pages()[url]["attached"])

    assert cli.js("document.title") == "Mine"
    assert cli.ref("button", "Delete") != old
    cli.fails("STALE_REF", "click", old)
    eventually(lambda: tabs(cli) == before)
    assert before[tab] == (url, "default", False)
    cli("tab", "close", tab)


@pytest.mark.slow
def test_a_browser_that_is_away_has_no_stand_in_and_comes_back(pair, site):
    cli, chrome = pair
    old = cli.json("open", site.page("x"))["tab"]
    cli("daemon", "stop")
    chrome.quit()
    try:
        commands = [cli.start(*words) for words in (["read", site.page("x")], ["eval", "1"], ["tab", "list"])]
        for command in commands:
            assert "[NO_BROWSER] the user's browser chrome is not connected" in command.communicate()[1]
        assert cli.records("browser", "list") == []
    finally:
        chrome.start()

    assert connected(cli) == ["chrome"]
    cli.fails("NO_TAB", "eval", "1")
    assert all(int(id[1:]) > int(old[1:]) for id in tabs(cli))
    assert "back again" in cli("read", site.page("back again"))


@pytest.mark.slow
def test_a_second_browser_must_be_chosen_and_updates_itself(pair, site):
    cli, chrome = pair
    cli("daemon", "stop")
    make_old(chrome.extension)
    with users_chrome(chrome.extension) as second:
        with second.popup() as popup:
            assert popup("chrome.runtime.getManifest().version_name") == "older"
            assert popup(STATUS) == "Not connected"

        assert sorted(connected(cli, 2)) == ["chrome", "chrome-2"]

        newcomer = cli.having(SEEDB_AGENT="newcomer")
        assert "chrome, chrome-2" in newcomer.fails("NO_BROWSER", "open")
        newcomer("browser", "use", "chrome-2")
        newcomer("open", url := site.page("x"))
        assert url in second.pages() and url not in chrome.pages()
    assert "chrome-2 is not connected" in newcomer.fails("NO_BROWSER", "read", url)


@pytest.mark.slow
def test_a_copy_that_cannot_update_itself_says_what_to_click(own_cli, tmp_path):
    folder = own_cli.json("extension", "install")["path"]
    make_old(copy := shutil.copytree(folder, tmp_path / "copy"))
    with users_chrome(copy) as chrome:
        said = eventually(lambda: (said := own_cli.fails("NO_BROWSER", "open")).count("out of date") and said)
        with chrome.popup() as popup:
            eventually(lambda: popup(STATUS) == "Out of date")
            (copy / "pairing.json").unlink()
            own_cli("daemon", "stop")
            eventually(lambda: popup(STATUS) == "Not paired")
    assert "chrome://extensions" in said and folder in said


@pytest.mark.slow
def test_a_setting_that_is_in_the_way_is_named(site):
    site.routes["/report"] = b"report"
    with paired_seedb() as (cli, chrome):
        change = {"extensionId": origin().rpartition("/")[2], "fileAccess": False}
        page = chrome.open("chrome://extensions")
        chrome.js(page, f"chrome.developerPrivate.updateExtensionConfiguration({json.dumps(change)})")
        page = chrome.open("chrome://settings")
        chrome.js(page, "chrome.settingsPrivate.setPref('download.prompt_for_download', true)")
        # That change reloads the extension.
        eventually(lambda: cli("daemon", "logs").count("chrome connected") == 2)
        (file := cli.cwd / "note.txt").write_text("x")
        cli("open", site.page("<input type=file><a href=/report>Report</a>"))

        assert "Allow access to file URLs" in cli.fails("UNSUPPORTED", "upload", "input", file)
        assert "Allow access to file URLs" in cli.fails("UNSUPPORTED", "goto", file)
        assert "Ask where to save" in cli.fails("UNSUPPORTED", "click", "text=Report", "--download")
