import itertools
import json
import shutil
import stat
import subprocess

import pytest

from tests.site.shop import PASSWORD

_hosts = itertools.count(1)


@pytest.fixture
def host():
    """Cookies ignore ports, and the browser is shared, so each test has a host of its own."""
    return f"jar{next(_hosts)}.test"


def sent(cli, site, host):
    """The cookies that a new request carries."""
    site.routes["/echo"] = lambda asked: asked.cookies
    return json.loads(
        cli("open", site.url("/echo", host)) and cli.js("document.querySelector('pre').innerText")
    )


@pytest.mark.core
@pytest.mark.core
def test_set_list_and_clear_cover_only_the_tabs_site(cli, site, host):
    other = f"other-{host}"
    cli("open", site.page("", host))
    cli("cookies", "set", "plain", "1")
    cli("cookies", "set", "hidden", "2", "--http-only", "--expires", 2**31, "--same-site", "strict")
    cli("cookies", "set", "wide", "3", "--domain", host)
    cli("cookies", "set", "theirs", "4", other)

    assert cli.js("document.cookie") == "plain=1; wide=3"
    listed = {cookie["name"]: cookie for cookie in cli.records("cookies")}
    assert listed.keys() == {"plain", "hidden", "wide"}
    assert listed["hidden"]["http_only"] and listed["hidden"]["expires"] and not listed["plain"]["expires"]
    assert "theirs" in cli("cookies", "list", "--all")
    assert sent(cli, site, f"www.{host}") == {"wide": "3"}
    cli("cookies", "clear", host, "--name", "plain")
    assert sent(cli, site, host) == {"hidden": "2", "wide": "3"}
    assert "removed 2 cookies" in cli("cookies", "clear")
    assert (sent(cli, site, host), sent(cli, site, other)) == ({}, {"theirs": "4"})


def test_a_cookie_that_cannot_be_set_is_refused(cli, host):
    for words in [("a", "b;c"), ("a=b", "c"), ("__Secure-a", "b"), ("a", "b" * 5000)]:
        cli.fails("BAD_VALUE", "cookies", "set", *words, host)
    cli.fails("BAD_VALUE", "cookies", "set", "a", "b", host, "--expires", "3600")
    cli.fails("NO_TAB", "cookies", "clear")
    assert cli.records("cookies", host) == []


@pytest.mark.parametrize("kind", ["netscape", "playwright", "editor"])
def test_an_export_brings_the_login_back(cli, shop, host, kind):
    cli("open", shop.url("/", host))
    form = json.dumps({"name": "Ada", "password": PASSWORD})
    cli("eval", f"fetch('/login', {{method: 'POST', body: new URLSearchParams({form})}}).then(r => r.ok)")
    cli("eval", "localStorage.token = 'é 🙂'")
    file = cli.cwd / "saved"
    file.write_text("readable by all")
    cli("cookies", "export", file.name, "--format", kind)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    if kind == "netscape" and shutil.which("curl"):
        local = ["--noproxy", "*", "--resolve", f"{host}:{shop.port}:127.0.0.1"]
        asked = subprocess.check_output(["curl", "-s", *local, "-b", file, shop.url("/api/me", host)])
        assert json.loads(asked) == {"name": "Ada"}

    cli("cookies", "clear")
    cli("eval", "localStorage.clear()")
    assert cli.json("open", shop.url("/account", host))["title"] == "Log in"
    requests = len([one for one in shop.asked if one.path == "/"])
    assert cli.json("cookies", "import", file.name)["format"] == kind
    assert len([one for one in shop.asked if one.path == "/"]) == requests
    assert cli.json("open", shop.url("/account", host))["title"] == "Account of Ada"
    assert cli.js("[document.cookie, localStorage.getItem('token')]") == [
        "",
        "é 🙂" if kind == "playwright" else None,
    ]


def test_a_bad_line_is_named_before_anything_is_set(cli, site, host):
    good = f"\ufeff# saved\r\n\r\n#HttpOnly_{host}\tFALSE\t/\tFALSE\t0\ta\t1\r\n"
    good += f"{host}\tFALSE\t/\tFALSE\t5\told\t1\r\n"
    failed = cli.fails("BAD_VALUE", "cookies", "import", "-", stdin=f"{good}{host}\tFALSE\t/\tsecret\r\n")
    assert "line 5" in failed and "secret" not in failed
    assert sent(cli, site, host) == {}
    assert cli("cookies", "import", "-", stdin=good) == "imported 1 cookie; 1 had expired\n"
    assert sent(cli, site, host) == {"a": "1"}


def test_watch_streams_each_change(cli, site, host):
    cli("open", site.page("", host))
    with cli.start("cookies", "watch", "--limit", "3", "--timeout", "40") as watch:
        assert "watching" in watch.stderr.readline()
        cli("cookies", "set", "elsewhere", "1", f"other-{host}")
        for crumb, change in [("a=1", "added"), ("a=2", "changed"), ("a=2; max-age=0", "removed")]:
            cli("eval", f"document.cookie = '{crumb}'")
            seen = json.loads(watch.stdout.readline())
            assert (seen["change"], f"{seen['name']}={seen['value']}") == (change, crumb[:3])
        assert watch.wait(30) == 0
