"""Past each limit comes TOO_LARGE, with too little memory to take in the whole input first."""

import contextlib
import io
import json
import subprocess
import sys
import zlib

import psutil
import pypdf
import pytest

from seedb.common import limits
from tests.site import processes
from tests.site.cli import scratch_seedb
from tests.site.modules import install
from tests.site.server import Reply, Site

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can cap another process")

CAP, HUGE = 512 * limits.MIB, 2048 * limits.MIB

MODULE = """
    async def echo(word: str):
        return {"word": word}

    async def wide():
        return {"text": "x" * (RECORD_BYTES + 1)}

    async def endless():
        '''@example endless()'''
        while True:
            yield {"one": 1}
"""


def cap_memory(process=None):
    (process or psutil.Process()).rlimit(psutil.RLIMIT_DATA, (CAP, CAP))


def inflating(piece):
    """A small gzip stream that gives `HUGE` bytes."""
    packer = zlib.compressobj(wbits=31)
    first, again = (packer.compress(piece) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + again * (HUGE // len(piece))


@pytest.fixture(scope="module")
def served():
    with Site() as site:
        packed = inflating(b"a" * limits.MIB)
        text = {"Content-Type": "text/plain"}
        site.routes["/huge"] = Reply(packed, headers={**text, "Content-Encoding": "gzip"})
        site.routes["/twice"] = Reply(
            zlib.compress(packed, wbits=31), headers={**text, "Content-Encoding": "gzip, gzip"}
        )
        site.routes["/blank"] = "<input>"
        yield site


@pytest.fixture(scope="module")
def capped(served):
    """Its workers inherit the daemon's cap. Chrome has none, as it starts before."""
    with scratch_seedb() as cli:
        cli("open", served.url("/blank"))
        daemon = processes.daemon_of(cli)
        cap_memory(daemon)
        install(cli, MODULE, "limits.test", RECORD_BYTES=limits.RECORD_BYTES)
        for name in ("huge", "huge.html", "huge.json"):
            with (cli.home / name).open("wb") as sparse:
                sparse.write(b"a" * 4096)
                sparse.truncate(HUGE)
        yield cli
        assert processes.daemon_of(cli) == daemon


def refused(cli, *words):
    """The message of a command that is capped too, and has a huge stdin."""
    with (cli.home / "huge").open("rb") as stdin:
        command = cli.start("-o", "json", *words, stdin=stdin, preexec_fn=cap_memory)
    err = command.communicate(timeout=120)[1]
    assert command.returncode and '"code":"TOO_LARGE"' in err, err[-2000:]
    assert cli.js("6 * 7") == 42
    return err


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("batch", limits.BATCH_BYTES),
        ("run -", limits.MODULE_BYTES),
        ("run -f huge", limits.MODULE_BYTES),
        ("call limits.test echo -", limits.INPUT_CHARACTERS),
        ("call limits.test wide", limits.RECORD_BYTES),
        ("call limits.test echo a --har huge", limits.HAR_BYTES),
        ("cookies import - --all", limits.COOKIE_FILE_BYTES),
        ("cookies import huge --all", limits.COOKIE_FILE_BYTES),
        ("fill e1=@huge", limits.FILL_BYTES),
        ("inject add @huge", limits.ROUTE_BYTES),
        ("net route add /a --body @huge", limits.ROUTE_BYTES),
        ("replay huge.json", limits.STEP_FILE_BYTES),
        ("read --html huge", limits.READ_BYTES),
        ("read ./huge.html", limits.READ_BYTES),
        ("read {site}huge", limits.READ_BYTES),
        ("fetch {site}huge", limits.RESPONSE_BYTES),
        ("run await(seedb.fetch('{site}huge'))", limits.RESPONSE_BYTES),
        ("eval ['x'.repeat(6e7)]", limits.EVAL_BYTES),
    ],
)
def test_too_many_bytes_are_refused_and_the_limit_is_named(capped, served, line, limit):
    said = refused(capped, *line.format(site=served.url()).split())

    assert f"{limit // limits.MIB} MiB" in said or f"{limit:,}" in said


def test_an_answer_that_is_packed_twice_is_not_unpacked(capped, served):
    assert "more than once" in refused(capped, "run", f"await seedb.fetch({served.url('/twice')!r})")


def test_a_long_target_or_typed_text_is_refused(capped):
    assert "a target" in refused(capped, "click", "a" * (limits.LOCATOR_CHARACTERS + 1))
    assert "seedb fill" in refused(capped, "type", "a" * (limits.TYPED_CHARACTERS + 1))


def test_too_many_cookies_or_steps_are_refused(capped):
    cookies = [f"a.test\tFALSE\t/\tFALSE\t0\tc{number}\t1" for number in range(limits.COOKIES + 1)]
    (capped.home / "cookies.txt").write_text("\n".join(cookies))
    (capped.home / "steps.json").write_text(
        json.dumps({"steps": [{"command": "reload"}] * (limits.STEPS + 1)})
    )
    (capped.home / "deep.json").write_text('{"steps": [{"a": ' + "[" * 10**6)

    assert f"{limits.COOKIES:,} cookies" in refused(capped, "cookies", "import", "cookies.txt", "--all")
    assert f"{limits.STEPS} steps" in refused(capped, "replay", "steps.json")
    assert "depth" in capped.fails("BAD_VALUE", "replay", "deep.json")


@pytest.mark.parametrize(
    "html",
    ["<div>" * (limits.READ_DEPTH + 1) + "deep", "<br>" * (limits.READ_ELEMENTS + 1)],
    ids=["deep", "wide"],
)
def test_a_saved_page_of_too_many_elements_is_refused(capped, html):
    (capped.home / "page.html").write_text(html)

    assert "the page" in refused(capped, "read", "--html", "page.html")


@pytest.mark.parametrize("line", ["net route add /{}", "inject add {}"])
def test_a_tab_takes_only_so_many_routes_and_scripts(capped, line):
    agent = capped.having(SEEDB_AGENT="router")
    agent("open")
    flags = " --abort" * line.startswith("net")
    agent("batch", stdin="\n".join(line.format(number) + flags for number in range(limits.ROUTES)))

    assert str(limits.ROUTES) in refused(agent, *(line.format(0) + flags).split())
    agent("tab", "close")


def test_a_message_over_the_limit_is_refused_before_it_is_sent(capped, served):
    code = f"await (await seedb.tab({served.url('/blank')!r})).eval('1' * {limits.MESSAGE_BYTES})"

    assert "the request is over 64 MiB" in refused(capped, "run", code)


def test_a_pdf_of_too_many_pages_is_refused(capped, served):
    writer, pdf = pypdf.PdfWriter(), io.BytesIO()
    for _ in range(limits.READ_PDF_PAGES + 1):
        writer.add_blank_page(10, 10)
    writer.write(pdf)
    served.routes["/long.pdf"] = Reply(pdf.getvalue(), headers={"Content-Type": "application/pdf"})

    assert "2,001 pages" in refused(capped, "read", served.url("/long.pdf"))


def test_a_once_key_with_a_large_result_still_acts_once(capped):
    words = [
        "eval",
        f"window.runs = (window.runs ?? 0) + 1, 'x'.repeat({limits.ONCE_BYTES})",
        "--once",
        "large",
    ]
    capped(*words)

    assert "done before" in refused(capped, *words)
    assert capped.js("runs") == 1


def test_a_huge_policy_refuses_every_command(capped):
    (policy := capped.home / "policy.toml").hardlink_to(capped.home / "huge")
    try:
        assert f"{limits.POLICY_BYTES:,}" in capped.fails("DENIED", "snapshot")
    finally:
        policy.unlink()


def test_full_logs_are_moved_aside(own_cli):
    (state := own_cli.home / "state").mkdir(mode=0o700)
    (state / "daemon.log").write_bytes(b"\n" * limits.DAEMON_LOG_BYTES)
    (state / "audit.jsonl").write_bytes(b"\n" * limits.AUDIT_BYTES)

    for name in ("first", "second"):
        own_cli("profile", "create", name)

    assert max((state / name).stat().st_size for name in ("daemon.log", "audit.jsonl")) < 10_000
    assert (state / "daemon.log.1").stat().st_size >= limits.DAEMON_LOG_BYTES
    assert (state / "audit.1.jsonl").stat().st_size >= limits.AUDIT_BYTES


def test_an_endless_example_is_stopped(capped):
    said = capped("lib", "test", "limits.test", "endless", exits=1)

    assert f"over {limits.EXAMPLE_RECORDS:,} records" in said


def test_a_huge_module_costs_only_itself(capped):
    (module := capped.home / "lib" / "huge.test.py").hardlink_to(capped.home / "huge")
    try:
        assert f"{limits.MODULE_BYTES:,}" in capped.fails("SCRIPT_ERROR", "call", "huge.test", "any")
        assert capped.records("call", "limits.test", "echo", "a") == [{"word": "a"}]
    finally:
        module.unlink()


@pytest.mark.slow
@pytest.mark.parametrize("command", ["snapshot", "read"])
def test_a_live_page_of_too_many_elements_is_refused(capped, served, command):
    agent = capped.having(SEEDB_AGENT="reader")
    agent("open", served.page("<p>" + "<span>a</span> " * (limits.PAGE_ELEMENTS + 1)), "--timeout", "80")

    assert "elements" in refused(agent, command, "--timeout", "80")
    agent("tab", "close")


@pytest.mark.slow
@pytest.mark.driver("launched", "extension")
def test_a_huge_answer_or_event_of_the_browser_costs_only_its_command(cli, show):
    show("<p id=big hidden>")
    huge = f"'x'.repeat({limits.BROWSER_MESSAGE_BYTES + limits.MIB})"
    cli("eval", f"void console.log(big.textContent = {huge})", "--timeout", "80")

    assert "128 MiB" in cli.fails("TOO_LARGE", "get", "html", "--timeout", "80")
    assert cli.js("6 * 7") == 42


@pytest.mark.slow
@pytest.mark.parametrize(("size", "limit"), [(limits.EVAL_BYTES + 1, "48 MiB"), (CAP // 2, "128 MiB")])
def test_a_long_string_from_a_script_is_refused(capped, size, limit):
    assert limit in refused(capped, "eval", f"'x'.repeat({size})", "--timeout", "80")


@pytest.mark.slow
def test_only_so_many_jobs_run_at_once(capped):
    code = "import asyncio; print('running', flush=True); await asyncio.sleep(600)"
    with contextlib.ExitStack() as stack:
        for _ in range(limits.WORKERS):
            job = stack.enter_context(capped.start("run", code, "--timeout", "0", stderr=subprocess.STDOUT))
            stack.callback(job.kill)
            assert job.stdout.readline() == "running\n"

        assert f"{limits.WORKERS} jobs" in refused(capped, "run", "1")


@pytest.mark.slow
def test_only_so_many_tabs_are_lent_at_once(capped, served):
    urls = [served.url("/blank", f"host{number}.test") for number in range(limits.LENT_TABS + 1)]
    code = f"for url in {urls}: await (await seedb.tab(url)).eval('1')"

    assert f"{limits.LENT_TABS} tabs" in refused(capped, "run", code, "--timeout", "110")


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_agents_get_only_so_many_tabs(capped):
    agent = capped.having(SEEDB_AGENT="hoarder")
    opened = agent("batch", stdin="open\n" * limits.TABS, exits=1, limit=500)

    assert "TOO_LARGE" in opened + opened.err
    assert sum(tab["owner"] != "user" for tab in agent.records("tab", "list")) == limits.TABS
    assert f"{limits.TABS} tabs" in refused(agent, "open")
    agent("tab", "close", "--mine")
    agent("open")
