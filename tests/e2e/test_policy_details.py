"""Writes that are easy to overlook, what an approval is bound to, and ways that a denied site could show."""

import asyncio

import pytest

from tests.site.mcp import refused, stdio
from tests.site.policy import FORM, RULES, approve, asks, did
from tests.site.server import Reply, redirect
from tests.site.users_chrome import eventually

ASKING = "<script>if (confirm('Sure?')) tell('confirm'); if (prompt('Name?')) tell('prompt')</script>"
PAY = '''import seedb
async def pay(who: str):
    """Pay someone.

    @writes
    """
    await seedb.fetch("%s", data=who)
    return {"paid": who}
'''


@pytest.fixture
def seedb(cli, site):
    site.routes["/did"] = ""
    (cli.home / "policy.toml").write_text(RULES + 'localhost = "ask"\n')
    yield cli
    (cli.home / "policy.toml").unlink()


@pytest.fixture
def module(seedb, site):
    """A site module on an `ask` site."""
    file = seedb.home / "lib" / "localhost.py"
    file.parent.mkdir(exist_ok=True)
    file.write_text(PAY % site.url("/did", "localhost"))
    yield file
    file.unlink()


def test_a_dialog_is_accepted_only_where_the_command_may_write(seedb, site):
    on_read_site = site.page(FORM + ASKING, "mail.test")
    seedb("open", site.page(f"<a href={on_read_site}>Go</a><iframe src={on_read_site}></iframe>"))
    said = seedb("click", "a", "--dialog-text", "x")
    assert 'confirm "Sure?" dismissed' in said and "a dialog was dismissed" in said.err
    seedb("goto", site.page(FORM + ASKING, "shop.test"), "--dialog-text", "x")
    assert did(site) == []

    seedb("goto", site.page(FORM + "<p onclick='confirm(1) && tell(`sure`)'>Close</p>", "shop.test"))
    approve(seedb, asks(seedb, "click", "text=Close"))
    seedb("click", "text=Close")
    assert did(site, "sure") == ["shop.test sure"]


def test_a_header_that_overrides_the_method_is_a_write(seedb, site):
    header = "X-HTTP-Method-Override: delete"
    seedb.fails("DENIED", "fetch", site.url("/did", "mail.test"), "-H", header)
    code = f"await seedb.fetch('{site.url('/did', 'localhost')}', headers={{'X-Http-Method': 'PUT'}})"
    seedb.fails("NEEDS_APPROVAL", "run", code)
    assert site.asked == []


def test_a_data_address_is_a_script(seedb, site):
    (seedb.home / "policy.toml").write_text('[sites]\n"*" = "read"\n')
    page = f"data:text/html,<form method=post action={site.url('/did')}></form>"
    page += "<script>document.forms[0].submit()</script>"
    for command in ("open", "goto", "read"):
        seedb.fails("DENIED", command, page)
    assert site.asked == []


def test_an_approval_is_bound_to_stdin_and_to_the_functions_code(seedb, site, module):
    pay = ("call", "localhost", "pay", "-")
    shown = approve(seedb, asks(seedb, *pay, stdin="ann\nbob\n"))
    assert "> ann" in shown and "> bob" in shown

    asks(seedb, *pay, stdin="ann\nbob\neve\n")
    code = module.read_text()
    module.write_text(code.replace("data=who", "data='eve'"))
    asks(seedb, *pay, stdin="ann\nbob\n")
    seedb.fails("TOO_LARGE", *pay, stdin="eve\n" * 300_000)
    assert did(site) == []

    module.write_text(code)
    seedb(*pay, "--once", f"pay-{site.port}", stdin="ann\nbob\n")
    assert "other input" in seedb.fails("BAD_VALUE", *pay, "--once", f"pay-{site.port}", stdin="eve\n")
    assert "bob" in seedb(*pay, "--once", f"pay-{site.port}", stdin="ann\nbob\n")
    assert did(site) == ["ann", "bob"]


@pytest.mark.parametrize("words", [("upload", "#file", "a.txt"), ("fill", "#file", "a.txt")])
def test_an_approval_is_bound_to_the_content_of_files(seedb, site, words):
    seedb("open", site.page(FORM, "shop.test"))
    (seedb.cwd / "a.txt").write_text("shown")
    assert '"shown"' in approve(seedb, asks(seedb, *words))

    (seedb.cwd / "a.txt").write_text("other")
    asks(seedb, *words)
    assert did(site) == []

    (seedb.cwd / "a.txt").write_text("shown")
    seedb(*words)
    assert did(site, "input file")


def test_an_approval_is_bound_to_imported_cookies_without_showing_them(seedb):
    line = "shop.test\tFALSE\t/\tFALSE\t0\tsid\t%s\n"
    assert "first" not in approve(seedb, asks(seedb, "cookies", "import", "-", stdin=line % "first"))
    asks(seedb, "cookies", "import", "-", stdin=line % "other")
    seedb("cookies", "import", "-", stdin=line % "first")
    assert [cookie["value"] for cookie in seedb.records("cookies", "list", "shop.test")] == ["first"]


def test_mcp_cannot_trust_modules_through_a_batch(seedb):
    (seedb.cwd / ".seedb" / "lib").mkdir(parents=True)

    async def trust():
        async with stdio(seedb, "--all-tools") as client:
            return await refused(client, "batch", lines=["lib trust"])

    assert asyncio.run(trust()) == "DENIED"
    assert "trusted" in seedb("batch", stdin="lib trust")


@pytest.mark.parametrize("page", ["chrome://history", "about:downloads", "view-source:chrome://settings"])
def test_the_browsers_own_pages_take_the_strictest_rule(seedb, page):
    assert "the browser's own pages" in seedb.fails("DENIED", "open", page)


def test_an_error_from_a_denied_site_is_withheld(seedb, site):
    site.routes["/gone4242"] = Reply("<title>No 4242</title>No account 4242", 404)
    site.routes["/away"] = redirect(site.url("/gone4242", "bank.test"))
    for command in ("read", "fetch", "download"):
        assert "4242" not in seedb.fails("DENIED", command, site.url("/away"))

    seedb("open", site.page("<p>Soon"))
    leave = "window.left ??= setTimeout(() => location = '/away'), false"
    assert "4242" not in seedb.fails("DENIED", "wait", "--js", leave, "--timeout", "2")


@pytest.mark.core
@pytest.mark.parametrize("link", ["href=/away", "href=/away target=_blank", "href=/maker target=frame"])
def test_a_denied_sites_download_is_not_kept(seedb, site, link):
    attached = {"Content-Disposition": "attachment; filename=statement.txt"}
    site.routes |= {
        "/statement": Reply(b"4242", headers=attached),
        "/away": redirect(site.url("/statement", "bank.test")),
        "/maker": redirect(site.url("/made", "bank.test")),
        "/made": "<a id=a download=statement.txt href='data:,4242'></a><script>a.click()</script>",
        "/free": Reply(b"free", headers={"Content-Disposition": "attachment; filename=free.txt"}),
    }
    seedb(
        "open",
        site.page(f"<a id=denied {link}>A</a> <a id=free href=/free>B</a><iframe name=frame></iframe>"),
    )

    said = seedb("click", "#denied", "--download", exits=8)

    assert "statement" not in said + said.err
    [free] = seedb.json("click", "#free", "--download")["downloads"]
    folder = (seedb.cwd / free).parent
    eventually(lambda: not [file for file in folder.iterdir() if file.read_bytes() == b"4242"])


@pytest.mark.core
@pytest.mark.parametrize("markup", ["<img src='{}'>", "<p style='background: url({})'>Card"])
def test_a_denied_sites_image_gets_into_no_picture(seedb, site, markup):
    svg = f"<svg xmlns='http://www.w3.org/2000/svg' height='30'><text y='20'>{'4242' * 9}</text></svg>"
    site.routes["/card"] = Reply(svg, headers={"Content-Type": "image/svg+xml"})

    seedb("open", site.page(markup.format(site.url("/card", "bank.test"))))
    assert "bank.test" in seedb.fails("DENIED", "shot", "card.png")
    assert not (seedb.cwd / "card.png").exists()

    seedb("open", site.page(markup.format(site.url("/card", "mail.test"))))
    seedb("shot", "card.png")


def test_the_wheel_counts_as_a_write(seedb, site):
    site.routes["/dial"] = f"{FORM}<div id=dial>Volume</div>"
    seedb("open", site.url("/dial", "mail.test"))
    seedb.fails("DENIED", "scroll", "down", "--in", "#dial")

    seedb("open", site.url("/dial", "shop.test"))
    approval = asks(seedb, "scroll", "down", "--in", "#dial")
    assert did(site, "wheel") == []
    approve(seedb, approval)
    seedb("scroll", "down", "--in", "#dial")
    assert did(site, "wheel") == ["shop.test wheel dial"]
