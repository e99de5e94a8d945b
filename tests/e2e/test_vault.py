"""Secrets: the vault, `fill --secret`, and what is known to be secret by where it was typed."""

import json
import stat
import textwrap

import pyotp
import pytest

from tests.site.cli import scratch_seedb
from tests.site.policy import FORM
from tests.site.proxy import Proxy
from tests.site.samples import Scene, samples
from tests.site.shop import PASSWORD
from tests.site.terminal import on_terminal
from tests.site.ways_in import by_command_line

MARKER = "Quince_Orchard&4711"
LOGIN = "<label>Name <input id=name></label> <label>Word <input id=word type=password></label>"
# It shows the secret wherever a page can.
ECHO = """<script>
const echo = new XMLHttpRequest();
echo.open("GET", "/echo", false);
echo.send();
const word = echo.responseText;
if (word) {
  document.title = amount.value = localStorage.word = pay.title = word;
  document.querySelector("td").append(word);
  total.append(" ", word);
  pay.append(" ", word);
  document.cookie = `word=${encodeURIComponent(word)}`;
  console.error(word);
  fetch(`/did?word=${encodeURIComponent(word)}`, {method: "POST", body: JSON.stringify({note: word})});
  history.replaceState(null, "", `?word=${encodeURIComponent(word)}`);
}
</script>"""


@pytest.fixture(scope="module")
def seedb():
    with scratch_seedb() as cli:
        cli("secret", "set", "word", "--site", "shop.test", stdin=f"\ufeff{MARKER}\r\n")
        yield cli


def files_holding(cli, text):
    """Chrome's own data is left out: it keeps what the page stores."""
    files = [path for path in cli.home.rglob("*") if path.is_file() and "chrome" not in path.parts]
    return [str(path.relative_to(cli.home)) for path in files if text.encode() in path.read_bytes()]


def test_a_secret_is_filled_only_in_a_frame_of_its_own_site(seedb, site):
    site.routes["/login"] = LOGIN
    own, other = site.url("/login", "id.shop.test"), site.url("/login", "evil.test")
    frame = "<iframe {} src='{}'></iframe>".format
    for html, host in (
        (LOGIN, "evil.test"),
        (frame("", other), "shop.test"),
        (frame("sandbox=allow-scripts", own), "shop.test"),
    ):
        site.routes["/outer"] = html
        seedb("open", site.url("/outer", host))
        assert "only for shop.test" in seedb.fails("DENIED", "fill", "#name", "Ada", "--secret", "#word=word")
        assert [seedb.json("eval", "field => field.value", to) for to in ("#name", "#word")] == [
            "",
            "",
        ]

    site.routes["/outer"] = frame("", own)
    seedb("open", site.url("/outer", "evil.test"))
    seedb("fill", "#name", "Ada", "--secret", "#word=WORD")

    assert seedb.json("eval", f"field => field.value == '{MARKER}'", "#word") is True
    assert seedb("get", "value", "#word") == "[secret word]\n"
    assert "secret set nothing" in seedb.fails("BAD_VALUE", "fill", "--secret", "#word=nothing")


def test_no_picture_is_taken_while_the_secret_can_be_seen(seedb, site):
    site.routes["/login"] = LOGIN
    seedb("open", site.url("/login", "shop.test"))
    seedb("fill", "--secret", "#word=word")
    seedb("shot")

    seedb("eval", "word.type = 'text'")
    seedb.fails("DENIED", "shot")
    seedb("eval", "document.body.append(word.value), word.remove()")
    seedb.fails("DENIED", "shot")
    seedb.fails("DENIED", "pdf")


@pytest.mark.timeout(600)
@pytest.mark.parametrize("options", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_no_command_shows_or_stores_a_secret_that_was_filled(site, options):
    site.routes.update({"/form": FORM + ECHO, "/echo": "", "/did": "ok"})
    url = site.url("/form", "shop.test")
    with scratch_seedb() as cli:
        cli("secret", "set", "sample", "--site", "shop.test", stdin=MARKER)
        tab = cli.json("open", url)["tab"]
        cli("trace", "start", "sample")
        said = cli("fill", "--secret", "#note=sample", "--snap", "--debug", "--once", "one")
        site.routes["/echo"] = MARKER
        cli("reload")
        assert cli.js(f"amount.value == '{MARKER}'"), "the page has it"
        scene = Scene(url, tab, cli.records("window", "list")[0]["id"], cli.cwd, cli.home)
        scene.write_files()

        chosen = [one for one in samples(scene) if options or one.basic]
        printed = by_command_line(cli, chosen) | {"fill": said + said.err}

        assert [name for name, text in printed.items() if "orchard" in text.lower()] == []
        shown = {name for name, text in printed.items() if "[secret sample]" in text}
        assert shown >= {"snapshot", "read", "table", "eval", "cdp", "console", "run", "tab list"}
        cli("daemon", "stop")
        assert files_holding(cli, "Orchard") == []
        assert cli.json("open", url)["title"] == "[secret sample]", "it stays masked after a restart"


def test_a_login_is_traced_and_replayed_with_secrets(seedb, shop):
    seedb("secret", "set", "shop", "--site", shop.url("/login"), stdin=PASSWORD)
    fill_name = ("fill", "getByLabel('Name')", "Ada")
    seedb("open", shop.url("/login"))
    seedb("trace", "start", "by-name")
    seedb(*fill_name, "--secret", "getByLabel('Password')=shop", "--submit")
    seedb("trace", "stop")
    seedb("goto", shop.url("/login"))
    seedb("trace", "start", "typed")
    seedb(*fill_name)
    seedb("fill", "getByLabel('Password')", PASSWORD, "--submit")
    seedb("trace", "stop")
    (seedb.cwd / "login.py").write_text(seedb("trace", "export", "by-name", "--as", "script"))

    for words in (
        ["replay", "by-name"],
        ["replay", "typed", "--secret", "password=shop"],
        ["run", "-f", "login.py"],
    ):
        seedb("cookies", "clear")
        seedb(*words)
        assert seedb.js("document.title") == "Account of Ada"
    seedb.fails("DENIED", "replay", "typed", "--secret", "password=word")
    assert files_holding(seedb, "sesame") == []

    steps = [{"command": "goto", "url": shop.url("/?q={{word}}")}]
    (seedb.cwd / "leak.json").write_text(json.dumps({"steps": steps}))
    assert "outside a `fill`" in seedb.fails("USAGE", "replay", "leak.json", "--secret", "word=shop")


def test_a_one_time_code_is_made_from_its_seed(seedb, site):
    seedb.fails("BAD_VALUE", "secret", "set", "code", "--site", "shop.test", "--totp", stdin="918273")
    seedb("secret", "set", "code", "--site", "shop.test", "--totp", stdin="jbsw y3dp ehpk 3pxp\n")
    site.routes["/code"] = "<form action=/check><input name=code></form>"
    seedb("open", site.url("/code", "shop.test"))

    said = seedb("fill", "--secret", "input=code", "--submit")

    (code,) = [one.query["code"] for one in site.asked if one.path == "/check"]
    assert pyotp.TOTP("JBSWY3DPEHPK3PXP").verify(code, valid_window=1)
    assert code not in said


def test_a_value_is_asked_for_without_an_echo_and_kept_for_its_owner(own_cli):
    status, shown = on_terminal(
        own_cli, "secret", "set", "a", "--site", "a.test", typed=f"{MARKER}\n", after="shown): "
    )

    assert status == 0 and "encrypted file" in shown and MARKER not in shown
    assert own_cli.records("secret", "list") == [
        {"name": "a", "site": "a.test", "totp": False, "store": "file"}
    ]
    (value,) = (own_cli.home / "state/vault").glob("*.json")
    assert {stat.S_IMODE(path.stat().st_mode) for path in (value, own_cli.home / "vault-key.json")} == {0o600}
    own_cli.fails("BAD_VALUE", "secret", "set", "a", "--site", "a.test")
    own_cli.fails("USAGE", "secret", "set", "../a", "--site", "a.test", stdin=MARKER)
    own_cli("secret", "rm", "A")
    assert own_cli.records("secret", "list") == [] and not value.exists()


def test_a_keychain_holds_the_value_where_there_is_one(site, tmp_path):
    backend = f"""
        import pathlib, keyring.backend
        class Folder(keyring.backend.KeyringBackend):
            priority = 1
            def entry(self, name): return pathlib.Path({str(tmp_path)!r}, name + ".entry")
            def get_password(self, service, name): return self.entry(name).read_text()
            def set_password(self, service, name, value): self.entry(name).write_text(value)
            def delete_password(self, service, name): self.entry(name).unlink()
    """
    (tmp_path / "folder_keyring.py").write_text(textwrap.dedent(backend))
    with scratch_seedb(PYTHONPATH=str(tmp_path), PYTHON_KEYRING_BACKEND="folder_keyring.Folder") as cli:
        for value in ("an older one", MARKER):
            assert cli.json("secret", "set", "a", "--site", "127.0.0.1", stdin=value)["store"] == "keychain"
        cli("open", site.page(LOGIN))
        cli("fill", "--secret", "#word=a")

        assert cli.js(f"word.value == '{MARKER}'")
        assert [entry.read_text() for entry in tmp_path.glob("*.entry")] == [MARKER]
        assert not (cli.home / "state/vault").exists()


def test_the_proxy_password_of_a_version_1_profile_moves_into_the_vault(own_cli, shop):
    file = own_cli.home / "state/profiles/old/profile.json"
    file.parent.mkdir(parents=True)
    with Proxy(shop, "ada:p@ss/w#rd") as proxy:
        stored = {"format": 1, "proxy": f"http://ada:p@ss/w#rd@127.0.0.1:{proxy.port}", "locale": "de-DE"}
        file.write_text(json.dumps(stored))

        own_cli("--browser", "old", "open", shop.url("/products/1"))

        assert "/products/1" in proxy.passed
    assert own_cli.json("profile", "show", "old")["locale"] == "de-DE"
    assert json.loads(file.read_text())["format"] == 2 and files_holding(own_cli, "w#rd") == []
    own_cli("profile", "update", "old", "--proxy", "")
    assert list((own_cli.home / "state/vault").glob("*.json")) == []


def test_what_goes_into_a_secret_field_or_a_prompt_stays_out_of_logs_and_traces(seedb, site):
    values = ["4111111111111111", "918273", "Typed-Zebra-1", "Autofilled-2", "Prompted-3"]
    site.routes["/sent"] = "ok"
    page = """<form><input name=a autocomplete=cc-number><input name=b autocomplete=one-time-code>
    <input name=c type=password><input name=d type=password><input name=e></form><script>
    document.forms[0].d.value = atob('QXV0b2ZpbGxlZC0y');
    const send = () => fetch('/sent', {method: 'POST',
      body: new URLSearchParams([...new FormData(document.forms[0]), ['f', prompt('Well?')]])});
    </script><button onclick=send()>Send</button>"""
    seedb("open", site.page(page))
    seedb("trace", "start", "pay")
    seedb("fill", "[name=a]", values[0])
    seedb("fill", "[name=b]", values[1])
    seedb("type", values[2], "--into", "[name=c]")
    seedb("fill", "[name=e]", "ordinary")
    seedb("click", "button", "--dialog-text", values[4])

    said = seedb("net", "wait", "/sent") + seedb("net", "har", "pay.har") + seedb("trace", "stop")

    (sent,) = [one.body.decode() for one in site.asked if one.path == "/sent"]
    assert all(value in sent for value in values) and "e=ordinary" in (seedb.cwd / "pay.har").read_text()
    assert [value for value in values if value in said or files_holding(seedb, value)] == []
