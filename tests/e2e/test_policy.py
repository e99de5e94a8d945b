import itertools
import re
import threading

import psutil
import pytest

from tests.site.policy import FORM, RULES, approve, asks, did, seedb_with_policy
from tests.site.server import redirect
from tests.site.terminal import on_terminal
from tests.site.users_chrome import choose_in_popup, eventually

_agents = itertools.count(1)


@pytest.fixture(scope="module")
def home():
    with seedb_with_policy() as cli:
        yield cli


@pytest.fixture
def seedb(home):
    agent = home.having(SEEDB_AGENT=f"agent{next(_agents)}")
    yield agent
    rule(home, RULES)
    agent("tab", "close", "--mine")


def rule(cli, text):
    (cli.home / "policy.toml").write_text(text)


def test_a_read_site_can_be_navigated_and_looked_at(seedb, site):
    site.routes["/file"] = b"data"
    seedb("open", site.page(FORM, "www.mail.test"))
    for line in ["snapshot", "read", "find Pay", "get text #total", "scroll", "reload", "table", "shot"]:
        seedb(*line.split())
    seedb.fails("UNSUPPORTED", "chart", "--timeout", "1")
    seedb("wait", "--url", "page")
    seedb("fetch", site.url("/file", "mail.test"))
    seedb("download", site.url("/file", "mail.test"))
    seedb("cookies", "export", "jar.txt")
    assert did(site) == []
    assert seedb("policy", "show", "WWW.Mail.test.:8080") == "read  mail.test\n"


def test_a_denied_site_is_never_asked_for_anything(seedb, site):
    for host in "bank.test", "WWW.Bank.Test.", "b%61nk.test", "ｂａｎｋ.test", "user@bank.test":
        seedb.fails("DENIED", "open", site.url("/", host))
    for command in "read", "fetch", "download", "login", "cookies":
        seedb.fails("DENIED", command, site.url("/", "bank.test"))
    assert site.asked == []


def test_a_denied_sites_tabs_cookies_and_requests_are_hidden(seedb, site):
    rule(seedb, "")
    tab = seedb.json("open", site.page("<title>Balance</title>Balance", "my.bank.test"))["tab"]
    seedb("cookies", "set", "session", "Balance")
    rule(seedb, RULES)

    for command in "snapshot", "read", "state", "tab current", "cookies", "console", "net log", "reload":
        assert "Balance" not in seedb.fails("DENIED", *command.split())
    seedb.having(SEEDB_AGENT="other").fails("DENIED", "tab", "close", tab, "--force")
    seedb("open", site.page(f"<script>fetch('{site.url('/Balance', 'bank.test')}')</script>"))
    seedb("cookies", "export", "all.json", "--all")
    seen = seedb("tab", "list") + seedb("state") + seedb("cookies", "--all") + seedb("net", "log", "--all")
    assert "Balance" not in seen + (seedb.cwd / "all.json").read_text()
    seedb.fails("DENIED", "cdp", "Storage.getCookies")
    seedb("cdp", "Page.getLayoutMetrics")
    seedb.fails("DENIED", "cookies", "import", "-", stdin="bank.test\tFALSE\t/\tFALSE\t0\ta\tb")
    seedb("cookies", "clear", "--all")
    assert "Balance" not in seedb("tab", "close")
    rule(seedb, "")
    assert [cookie["value"] for cookie in seedb.records("cookies", "bank.test")] == ["Balance"]


def test_the_site_after_a_redirect_counts(seedb, site):
    site.routes["/bank"] = redirect(site.page("<title>Balance</title><h1>Balance</h1>", "bank.test"))
    site.routes["/mail"] = redirect(site.page(FORM, "mail.test"))
    for command in "open", "read", "fetch", "download":
        assert "Balance" not in seedb.fails("DENIED", command, site.url("/bank"))
    assert "DENIED" in seedb("run", f"await seedb.fetch('{site.url('/bank')}')", exits=8).err
    seedb("open", site.page("<a href=/mail target=_blank>Mail</a>"))
    assert "mail.test" in seedb("click", "text=Mail")
    seedb.fails("DENIED", "click", "#pay")
    seedb("open", site.page("<a href=/bank>Same</a> <a href=/bank target=_blank>There</a>"))
    assert "Balance" not in seedb("click", "text=There", "--snap")
    assert "Balance" not in seedb.fails("DENIED", "click", "text=Same")
    assert seedb.records("audit")[-1]["outcome"] == "withheld"
    seedb("back")
    site.routes["/statement"] = b"Balance"
    site.routes["/save"] = redirect(site.url("/statement", "bank.test"))
    seedb.fails("DENIED", "download", site.url("/save"), "--save", "files")
    assert not list((seedb.cwd / "files").iterdir())
    assert "statement" not in seedb.fails("DENIED", "goto", site.url("/save"))
    seedb("inject", "add", "fetch('/did', {method: 'POST', body: `${location.hostname} injected`})")
    seedb("goto", site.url("/mail"))
    seedb.fails("DENIED", "click", "#pay")
    assert did(site, "mail.test") == [] and eventually(lambda: did(site, "127.0.0.1 injected"))


def test_the_site_inside_a_frame_counts(seedb, site):
    hidden = "<h1>Balance</h1><button>Send</button><script>console.log('Balance')</script>"
    frames = [site.page(FORM, "mail.test"), site.page(hidden, "bank.test")]
    own = "<label>Mine <input id=mine></label>"
    seedb("open", site.page(own + "".join(f"<iframe width=500 src={url}></iframe>" for url in frames)))
    seedb("wait", "--load")

    pay, amount = seedb.ref("button", "Pay"), seedb.ref("textbox", "Amount")
    seedb.fails("DENIED", "click", pay)
    seedb.fails("DENIED", "eval", "el.click()", pay)
    seedb.fails("DENIED", "mouse", "click", "300", "100")
    seedb.fails("DENIED", "fill", f"{seedb.ref('textbox', 'Mine')}=a", f"{amount}=b")
    assert seedb.js("mine.value") == "" and did(site) == []
    seedb("fill", "#mine", "allowed")
    for line in "snapshot", "read --all", "get text", "find Send", "console":
        assert not re.search("Balance|Send", seedb(*line.split()))
    for line in "shot", "pdf", "cdp DOM.getDocument":
        seedb.fails("DENIED", *line.split())


def test_an_approval_shows_the_act_comes_from_a_terminal_and_works_once(seedb, site):
    seedb("open", site.page(FORM, "shop.test"))
    id = asks(seedb, "click", "#pay")
    assert asks(seedb, "click", "#pay") == id
    assert 'button "Pay"' in seedb("approvals", "list")
    seedb.fails("DENIED", "approvals", "approve", id, stdin="y\n")
    assert on_terminal(seedb, "approvals", "approve", id, typed="\n")[0] == 8
    assert asks(seedb, "click", "#pay") == id and did(site) == []

    assert 'button "Pay"' in approve(seedb, id)
    assert asks(seedb, "click", "#gift") != id
    tab = seedb.json("tab", "current")["tab"]
    assert asks(seedb.having(SEEDB_AGENT="other"), "click", "#pay", "--tab", tab) != id
    seedb("click", "#pay")
    again = asks(seedb, "click", "#pay")
    seedb("approvals", "deny", again)
    assert "refused" in seedb.fails("DENIED", "click", "#pay")
    assert did(site, "click") == ["shop.test click pay"]

    fill = ["fill", f"{seedb.ref('textbox', 'Amount')}=500", f"{seedb.ref('textbox', 'Note')}=rent"]
    shown = approve(seedb, asks(seedb, *fill))
    assert all(part in shown for part in ["500", "rent", '"Amount"', '"Note"'])
    seedb(*fill)
    assert seedb("get", "value", "#note") == "rent\n"
    assert 'textbox "Note"' in approve(seedb, asks(seedb, "press", "Enter"))


def test_an_approval_lapses_when_the_page_changes(seedb, site):
    go = threading.Event()
    site.routes["/price"] = lambda asked: go.wait(60) and "Total 900"
    script = "<script>fetch('/price').then(r => r.text()).then(text => total.textContent = text)</script>"
    seedb("open", site.page(f"{FORM}<p style=height:300vh>{script}", "shop.test"))
    approve(seedb, first := asks(seedb, "click", "#pay"))
    go.set()
    seedb("wait", "--text", "Total 900")
    assert f"{first} lapsed" in seedb.fails("NEEDS_APPROVAL", "click", "#pay")

    approve(seedb, asks(seedb, "mouse", "click", "20", "20"))
    seedb("scroll", "down")
    assert "lapsed" in seedb.fails("NEEDS_APPROVAL", "mouse", "click", "20", "20")

    second = asks(seedb, "click", "#pay")
    seedb("reload")
    status, shown = on_terminal(seedb, "approvals", "approve", second, typed="y\n")
    assert status and "lapsed" in shown and did(site) == []


def test_one_approval_covers_a_whole_call_of_a_function_that_writes(seedb, site):
    (seedb.home / "lib").mkdir(exist_ok=True)
    (seedb.home / "lib/shop.test.py").write_text(f'''"""Shop."""
import seedb

async def pay(amount: str):
    """Pay.

    @writes
    """
    tab = await seedb.open("{site.page(FORM, "shop.test")}")
    await tab.fill("#amount", amount)
    await tab.click("#pay")
    return {{"paid": amount}}
''')
    approve(seedb, asks(seedb, "call", "shop.test", "pay", "5"))
    asks(seedb, "call", "shop.test", "pay", "6")
    assert seedb.records("call", "shop.test", "pay", "5") == [{"paid": "5"}]
    asks(seedb, "call", "shop.test", "pay", "5")
    assert did(site, "click pay") == ["shop.test click pay"]

    site.routes["/did"] = "ok"
    post = ["fetch", site.url("/did", "shop.test"), "--data", "sum=7"]
    assert "sum=7" in approve(seedb, asks(seedb, *post))
    seedb(*post)
    asks(seedb, *post)
    assert did(site, "sum") == ["sum=7"]


def test_a_broken_policy_refuses_everything_with_its_line(seedb, site):
    seedb("open", site.page(FORM))
    rule(seedb, RULES + '"news.test" = "maybe"\n')
    for line in "snapshot", "click #pay", "tab list", "policy show", "run 1", f"open {site.url()}":
        assert "policy.toml line 5" in seedb.fails("DENIED", *line.split())
    seedb("daemon", "status")
    assert did(site) == []


def test_the_audit_says_who_did_what_and_where_without_secrets(seedb, site):
    path = "/reset/hunter2hunter2hunter2hunter2"
    site.routes[path] = FORM
    seedb("open", site.url(f"{path}?token=hunter2#hunter2", "me:hunter2@news.test"))
    seedb("fill", "#note", "hunter2")
    seedb("snapshot")
    seedb("eval", "'hunter2'")
    seedb("cookies", "set", "a", "hunter2")
    seedb.fails("DENIED", "fetch", site.url("/send?hunter2", "mail.test"), "--data", "hunter2")

    deeds = seedb.records("audit", "--by", seedb.env["SEEDB_AGENT"])
    here = site.url("/reset/•••", "news.test")
    assert [(deed["command"], deed["outcome"], deed["url"]) for deed in deeds] == [
        *((command, "done", here) for command in ["tab open", "fill", "eval", "cookies set"]),
        ("fetch", "DENIED", site.url("/send", "mail.test")),
    ]
    assert deeds[0]["tab"] == deeds[1]["tab"] == seedb.json("tab", "current")["tab"]
    assert deeds[1]["details"] == ['textbox "Note"']
    assert seedb.records("audit", "--site", "mail.test", "--limit", "1") == deeds[-1:]
    assert "hunter2" not in (seedb.home / "state/audit.jsonl").read_text()


def test_once_acts_once_across_races_and_a_restart(seedb, site):
    seedb("open", site.page(FORM))
    seedb.fails("NO_ELEMENT", "click", "#later", "--once", "pay", "--timeout", "1")
    racers = [seedb.start("click", "#pay", "--once", "pay") for _ in range(3)]
    [first] = {racer.communicate()[0] for racer in racers}
    seedb.fails("BAD_VALUE", "click", "#gift", "--once", "pay")
    lines = "click #gift\nfill #note a\n"
    batch = seedb("batch", "--once", "both", stdin=lines)
    twice = "tab = await seedb.tab(seedb.args[0])\nfor _ in 'ab': await tab.click('#total', once='sdk')"
    seedb("run", twice, seedb.json("tab", "current")["tab"])
    # `fill` sends a key too, to find out whether the field has a mask.
    keys_of_fill = len(did(site, "keydown"))
    seedb("batch", stdin="press x --once line\npress x --once line\n")
    broken = ["eval", "pay.click(); missing()", "--once", "broken"]
    seedb.fails("JS_ERROR", *broken)
    assert "not repeated" in seedb.fails("JS_ERROR", *broken)

    arrived = threading.Event()
    site.routes["/order"] = lambda asked: arrived.set() or (site.stopping.wait(60) and "")
    order = ["fetch", site.url("/order"), "--data", "1", "--once", "order"]
    with seedb.start(*order):
        assert arrived.wait(30)
        psutil.Process(seedb.json("daemon", "status")["pid"]).kill()

    assert seedb("click", "#pay", "--once", "pay") == first and "Pay" in first
    assert seedb("batch", "--once", "both", stdin=lines) == batch
    assert "unknown" in seedb.fails("DAEMON", *order)
    assert [len(did(site, what)) for what in ["click pay", "click gift", "click total"]] == [2, 1, 1]
    assert len(did(site, "keydown")) == keys_of_fill + 1
    assert [one.path for one in site.asked].count("/order") == 1


@pytest.mark.driver("extension")
def test_the_popup_approves_and_history_hides_a_denied_site(cli, chrome, site):
    cli("open", site.page("<title>Balance</title>", "bank.test"))
    cli = cli.having(SEEDB_DETACH_AFTER="0.1")
    cli("open", url := site.page(FORM, "shop.test"))
    eventually(lambda: "Balance" in cli("history"))
    rule(cli, RULES)
    try:
        assert "Balance" not in cli("history") + cli("tab", "list")
        for button, outcome in [("Approve once", 0), ("Deny", 8)]:
            id = asks(cli, "click", "#pay")
            # A person takes longer than seedb stays attached to an idle tab.
            eventually(lambda: not chrome.pages()[url]["attached"])
            with chrome.popup() as popup:
                assert 'button "Pay"' in choose_in_popup(popup, id, button)
            assert cli("click", "#pay", exits=outcome).code in (None, "DENIED")
        assert did(site, "click") == ["shop.test click pay"]
    finally:
        (cli.home / "policy.toml").unlink()
