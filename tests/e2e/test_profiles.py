import json
import os
import re
import stat

import psutil
import pytest

from tests.site.cli import scratch_seedb
from tests.site.proxy import Proxy
from tests.site.shop import PASSWORD


@pytest.fixture(scope="module")
def seedb():
    with scratch_seedb(DISPLAY="", WAYLAND_DISPLAY="") as cli:
        yield cli


def log_in(cli, name, *tab):
    form = json.dumps({"name": name, "password": PASSWORD})
    cli(
        *tab,
        "eval",
        f"fetch('/login', {{method: 'POST', body: new URLSearchParams({form})}}).then(r => r.ok)",
    )


def who(cli, shop):
    return cli.json("open", shop.url("/account"))["title"]


def test_two_profiles_hold_two_logins_and_a_proxy_sees_only_its_own(seedb, shop):
    ada, bob = seedb.having(SEEDB_BROWSER="ada"), seedb.having(SEEDB_BROWSER="bob")
    with Proxy(shop, "ada:p@ss/w#rd") as proxy:
        made = seedb("profile", "create", "ada", "--proxy", f"http://ada:p@ss/w#rd@127.0.0.1:{proxy.port}")
        seedb("profile", "create", "bob")
        for cli, name in (ada, "Ada"), (bob, "Bob"):
            cli("open", shop.url("/"))
            log_in(cli, name)
        bob("tab", "close", "--mine")
        assert (who(ada, shop), who(bob, shop)) == ("Account of Ada", "Account of Bob")
        ada("goto", shop.url("/products/1"))
        bob("goto", shop.url("/products/2"))
        assert "/products/1" in proxy.passed and "/products/2" not in proxy.passed
        assert proxy.passed.count("/login") == 1
    assert "ss/w" not in made + seedb("profile", "list") + seedb("daemon", "logs")
    assert stat.S_IMODE((seedb.home / "state/profiles/ada/profile.json").stat().st_mode) == 0o600

    for verb in "clear", "delete":
        assert "running" in seedb.fails("PROFILE", "profile", verb, "bob", "--yes")
    assert "restart" in seedb("profile", "update", "bob", "--locale", "fr").err
    for name in "ada", "bob":
        seedb("browser", "close", name)
    seedb.fails("USAGE", "profile", "clear", "bob")
    seedb.fails("USAGE", "profile", "delete", "bob", stdin="n\n")
    assert who(bob, shop) == "Account of Bob"
    seedb("browser", "close", "bob")
    seedb("profile", "clear", "bob", stdin="Y\r\n")
    assert who(bob, shop) == "Log in"
    assert bob.js("navigator.language") == "fr"
    seedb("browser", "close", "bob")
    seedb("profile", "delete", "bob", "--yes")
    assert "bob" not in [profile["name"] for profile in seedb.records("profile", "list")]
    bob.fails("NO_BROWSER", "open", shop.url("/"))


def test_a_wrong_proxy_password_fails_and_nothing_goes_round_the_proxy(seedb, shop):
    with Proxy(shop, "ada:right") as proxy:
        seedb("profile", "create", "wrong", "--proxy", f"ada:wrong@127.0.0.1:{proxy.port}")
        said = seedb("--browser", "wrong", "open", shop.url("/"), exits=None)
        seedb("browser", "close", "wrong")
    assert said.code != "TIMEOUT" and "Harbour" not in said
    assert proxy.asked and not shop.asked


def test_pages_and_their_frames_see_the_profiles_settings(seedb, site, tmp_path):
    script = {"matches": ["<all_urls>"], "js": ["mark.js"], "run_at": "document_start"}
    manifest = {"manifest_version": 3, "name": "Mark", "version": "1", "content_scripts": [script]}
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    (tmp_path / "mark.js").write_text("document.documentElement.dataset.mark = 'here'")
    settings = ["--locale", "de_de", "--timezone", "asia/tokyo", "--user-agent", "Tester/1"]
    settings += ["--viewport", "500X400", "--geolocation", "-33.9, 18.4", "--extension", tmp_path]
    settings += ["--arg", "--js-flags=--expose-gc", "--arg", "--disable-features=Translate"]
    seedb("profile", "create", "far", *settings)
    far = seedb.having(SEEDB_BROWSER="far")
    facts = "[navigator.language, 1.5.toLocaleString(), new Date(0).getHours(), navigator.userAgent]"
    frame = site.page(f"<script>parent.postMessage({facts}, '*')</script>", "other.test")
    listen = "<script>var framed = new Promise(done => onmessage = event => done(event.data))</script>"
    far("open", site.page(f"{listen}<iframe src={frame}></iframe>"))

    assert far.js(facts) == far.js("framed") == ["de-DE", "1,5", 9, "Tester/1"]
    assert site.asked[0].headers["Accept-Language"].startswith("de-DE")
    rest = "[innerWidth, innerHeight, typeof gc, document.documentElement.dataset.mark]"
    assert far.js(rest) == [500, 400, "function", "here"]
    position = "new Promise((done, failed) => navigator.geolocation.getCurrentPosition(done, failed))"
    assert far.js(f"{position}.then(({{coords}}) => [coords.latitude, coords.longitude])") == [-33.9, 18.4]
    (pid,) = [one["pid"] for one in seedb.records("browser", "list") if one["name"] == "far"]
    # Chrome would heed only the last of two.
    (off,) = re.findall(r"--disable-features=(\S+)", " ".join(psutil.Process(pid).cmdline()))
    assert {"Translate", "RenderDocument"} <= set(off.split(","))
    seedb("browser", "close", "far")

    changed = seedb.json("profile", "update", "far", "--locale", "", "--arg", "")
    assert (changed["locale"], changed["args"], changed["timezone"]) == (None, [], "Asia/Tokyo")
    (tmp_path / "manifest.json").write_text("{")
    assert str(tmp_path) in far.fails("PROFILE", "open")


@pytest.mark.parametrize("name", ["..", "../out", "/tmp/out", "a/b", "a\\b", ".hidden", "dot.", "", "x" * 64])
def test_a_name_cannot_leave_its_folder(seedb, name):
    seedb.fails("USAGE", "profile", "create", name)
    seedb.fails("USAGE", "profile", "delete", name, "--yes")


def test_a_bad_setting_makes_no_profile(seedb):
    for option in [
        ("--proxy", "ftp://127.0.0.1:1"),
        ("--proxy", "http://me:hunter2@127.0.0.1:port"),
        ("--proxy", "socks5://me:hunter2@127.0.0.1:1"),
        ("--locale", "German"),
        ("--timezone", "Mars/Olympus"),
        ("--user-agent", "a\r\nX-Other: b"),
        ("--viewport", "0x100"),
        ("--geolocation", "91,0"),
        ("--extension", "nowhere"),
        ("--arg", "--user-data-dir=elsewhere"),
    ]:
        assert "hunter2" not in seedb.fails("BAD_VALUE", "profile", "create", "bad", *option)
    seedb.fails("PROFILE", "profile", "show", "bad")


def test_login_shows_a_window_and_the_profile_is_headless_again_afterwards(seedb, shop, screen):
    seedb("profile", "create", "desk")
    desk = seedb.having(SEEDB_BROWSER="desk")
    assert who(desk, shop) == "Log in"
    assert "no display" in desk.fails("NO_BROWSER", "login", shop.url("/login"))
    assert desk.js("document.title") == "Log in"

    def headless():
        return next(one["headless"] for one in seedb.records("browser", "list") if one["name"] == "desk")

    with desk.having(**screen.env).start("login", shop.url("/login")) as waiting:
        assert any("waiting until" in line for line in waiting.stderr)
        [page] = [tab for tab in desk.records("tab", "list") if tab["url"] == shop.url("/login")]
        assert page["owner"] == "user" and page["active"] and not headless()
        log_in(desk, "Cy", "--tab", page["tab"])
        assert waiting.poll() is None
        desk("tab", "close", page["tab"], "--force")
        assert waiting.wait(60) == os.EX_OK
    assert headless()
    assert who(desk, shop) == "Account of Cy"


@pytest.mark.driver("extension")
def test_login_brings_the_page_to_the_front_of_the_users_own_chrome(cli, shop):
    with cli.start("login", shop.url("/login"), "--timeout", "60") as waiting:
        assert "waiting until" in waiting.stderr.readline()
        [page] = [tab for tab in cli.records("tab", "list") if tab["url"] == shop.url("/login")]
        assert page["active"] and waiting.poll() is None
        cli("tab", "close", page["tab"], "--force")
        assert waiting.wait(60) == os.EX_OK
