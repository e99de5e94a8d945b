"""`call` as a Unix tool, and the workers that run it."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest
import yaml

from tests.site.cli import HEEDING_CTRL_C
from tests.site.modules import install
from tests.site.server import Reply

TOOLS = """
async def count(upto: int):
    '''Count from 0.

    @example count(3)
    '''
    for number in range(upto):
        yield {"url": f"https://a.example/{number}", "n": number}

def same(record: dict):
    return record

async def act(what: str, *, suffix: str = ""):
    if what == "spin":
        while True:
            pass
    if what == "hang":
        await asyncio.Event().wait()
    if what == "crash":
        os._exit(3)
    if what == "exit":
        sys.exit(0)
    if what == "raise":
        return 1 / 0
    if what in ("EMPTY", "NOT_FOUND"):
        raise seedb.Error(what, "as asked", "ask for less")
    if what == "print":
        print('{"forged": 1}')
        subprocess.run(["echo", "from a child"])
    return {"did": what + suffix}

async def forever():
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
    while True:
        yield {"pids": [os.getpid(), child.pid]}

def surroundings():
    return {"cwd": os.getcwd(), "variable": os.environ.get("FLAVOUR"), "stdin": sys.stdin.read()}
"""


@pytest.fixture
def tools(cli):
    return install(cli, TOOLS)


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_one_function_pipes_into_another(cli, tools):
    first = cli.start("call", tools, "count", 5000)
    second = cli.start("call", tools, "same", "-", "--concurrency", 3, stdin=first.stdout)
    assert [record["n"] for record in lines(second.communicate()[0])] == list(range(5000))
    assert (first.wait(), second.returncode) == (0, 0)


def test_field_keep_columns_and_options_apply_to_each_input(cli, tools):
    given = cli("call", tools, "count", 2, "-o", "json")
    words = ["call", tools, "act", "-", "--field", "n", "--keep", "url,n", "--suffix", "!"]
    assert cli.records(*words, "--columns", "url,did", stdin=given) == [
        {"url": f"https://a.example/{n}", "did": f"{n}!"} for n in range(2)
    ]
    clash = cli.records("call", tools, "act", "-", "--keep", "did", stdin='{"url": "new", "did": "old"}')
    assert clash == [{"input_did": "old", "did": "new"}]
    assert cli.records("call", tools, "act", "-", stdin="") == []


def test_records_stream_before_stdin_ends(cli, tools):
    running = cli.start("call", tools, "act", "-", "--concurrency", 4, stdin=subprocess.PIPE)
    for word in "ab":
        running.stdin.write(word + "\n")
        running.stdin.flush()
        assert json.loads(running.stdout.readline()) == {"did": word}
    assert running.communicate() == ("", "")


def test_a_failed_record_goes_to_stderr_and_the_rest_go_on(cli, tools):
    stdin = 'a\nraise\n{"url": \nNOT_FOUND\ncrash\nb\nexit\n{"id": 1}\nc'
    said = cli("call", tools, "act", "-", "-o", "jsonl", stdin=stdin, exits=1)
    assert [record["did"] for record in lines(said)] == ["a", "b", "c"]
    failures = {failure["error"]["message"].partition(":")[0]: failure for failure in lines(said.err)}
    assert {line: failure["error"]["code"] for line, failure in failures.items()} == {
        **dict.fromkeys(["line 2", "line 5", "line 7"], "SCRIPT_ERROR"),
        **dict.fromkeys(["line 3", "line 8"], "BAD_VALUE"),
        "line 4": "NOT_FOUND",
    }
    assert failures["line 5"]["input"] == "crash"
    assert "[EMPTY] line 1" in cli("call", tools, "act", "-", stdin="EMPTY\na").err


def test_a_record_that_spins_or_hangs_costs_only_itself(cli, tools):
    running = cli.start("call", tools, "act", "-", "--timeout", 1, stdin=subprocess.PIPE)
    running.stdin.write("a\nspin\nb\nhang\nc\n")
    running.stdin.flush()
    assert json.loads(running.stdout.readline()) == {"did": "a"}
    assert cli.records("call", tools, "act", "meanwhile") == [{"did": "meanwhile"}]
    out, err = running.communicate()
    assert ([record["did"] for record in lines(out)], err.count("[TIMEOUT]")) == (["b", "c"], 2)


def test_waiting_for_stdin_or_a_slow_reader_is_not_timed(cli, tools):
    waiting = cli.start("call", tools, "act", "-", "--timeout", 1, stdin=subprocess.PIPE)
    unread = cli.start("call", tools, "count", 100_000, "--timeout", 1)
    # These two outlast the others' timeout and its grace.
    cli.fails("TIMEOUT", "call", tools, "act", "spin", "--timeout", 1.5)
    assert waiting.communicate("late\n") == ('{"did":"late"}\n', "")
    assert (len(unread.communicate()[0].splitlines()), unread.returncode) == (100_000, 0)


def test_prints_go_to_stderr_and_errors_name_their_line(cli, tools):
    said = cli("call", tools, "act", "print")
    assert (lines(said), said.err.split("\n")) == ([{"did": "print"}], ['{"forged": 1}', "from a child", ""])
    line = TOOLS.splitlines().index("        return 1 / 0") + 1
    assert f"{tools}.py:{line}: ZeroDivisionError" in cli.fails("SCRIPT_ERROR", "call", tools, "act", "raise")
    cli.fails("SCRIPT_ERROR", "call", tools, "act", "crash")


@pytest.mark.parametrize("how", ["closed pipe", "Ctrl-C"])
def test_stopping_ends_the_worker_and_its_children(cli, tools, how):
    running = cli.start("call", tools, "forever", **HEEDING_CTRL_C)
    processes = [psutil.Process(pid) for pid in json.loads(running.stdout.readline())["pids"]]
    if how == "Ctrl-C":
        running.send_signal(signal.SIGINT)
    else:
        running.stdout.close()
    assert (running.wait(), running.stderr.read()) == (130 if how == "Ctrl-C" else 0, "")
    alive = psutil.wait_procs(processes, 5)[1]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_a_job_has_the_callers_surroundings_and_the_newest_code(cli, tools, tmp_path):
    found = cli.having(FLAVOUR="茶").records("call", tools, "surroundings", stdin="not for it")
    assert found == [{"cwd": str(tmp_path), "variable": "茶", "stdin": ""}]
    for version in range(2):
        (cli.home / "lib" / "_edited.py").write_text(f"HELPER = {version}")
        source = "from _edited import HELPER\ndef get(): return {'v': [HELPER, V]}"
        assert cli.records("call", install(cli, source, "edited.test", V=version), "get") == [
            {"v": [version] * 2}
        ]


@pytest.mark.skipif(sys.platform == "win32", reason="it forks")
def test_a_function_that_forks_is_cancelled_or_raises_oddly(cli):
    source = """
        import asyncio, os, time

        def twice():
            os.fork()
            yield {"once": True}

        def crash():
            time.sleep(200) if os.fork() == 0 else os._exit(3)

        def odd():
            raise seedb.Error("NOT_FOUND", {"id": 1}, 5)

        async def cancelled(word: str):
            if word == "b":
                raise asyncio.CancelledError
            return {"word": word}
    """
    name = install(cli, source)

    assert cli.records("call", name, "twice") == [{"once": True}]
    assert "crashed" in cli.fails("SCRIPT_ERROR", "call", name, "crash", "--timeout", "30")
    assert "{'id': 1}" in cli.fails("NOT_FOUND", "call", name, "odd")
    assert cli.records("call", name, "cancelled", "-", stdin="a\nb\nc", exits=1) == [
        {"word": "a"},
        {"word": "c"},
    ]


def test_help_and_bad_calls(cli, tools):
    assert cli("call", tools, "count", "--help").startswith("count UPTO\n    Count from 0.")
    assert f"seedb call {tools} count UPTO" in cli.fails("USAGE", "call", tools, "count")
    assert "did you mean count" in cli.fails("USAGE", "call", tools, "cont")
    assert "news.ycombinator.com" in cli.fails("USAGE", "call", "ycombinator", "top")
    cli.fails("BAD_VALUE", "call", tools, "count", "many")
    cli.fails("BAD_VALUE", "call", tools, "count", 1, "--har", "absent.har")
    cli.fails("SCRIPT_ERROR", "call", install(cli, "def words(): return ['a']"), "words")
    assert cli.records("call", f"https://eu.{tools.upper()}/page", "act", "-python") == [{"did": "-python"}]


def test_csv_and_yaml_lose_nothing(cli, tools):
    records = [
        {"a": "第一", "deep": {"b": [1]}},
        {"a": "no", "late": "=1+1", "n": 1e100, "when": "2024-01-01"},
    ]
    stdin = json.dumps(records)
    table = cli("call", tools, "same", "-", "-o", "csv", stdin=stdin)
    first, second = csv.DictReader(io.StringIO(table.removeprefix("\ufeff")))
    assert table[0] == "\ufeff"
    assert (first["a"], json.loads(first["deep"]), second["late"]) == ("第一", {"b": [1]}, "'=1+1")
    assert yaml.safe_load(str(cli("call", tools, "same", "-", "-o", "yaml", stdin=stdin))) == records


HTTP = """
async def get(path: str):
    return await seedb.fetch(HOME + path)

async def post(path: str):
    return await seedb.fetch(HOME + path, json={})

async def change(path: str):
    '''@writes'''
    return await seedb.fetch(HOME + path)
"""


def test_records_run_side_by_side_and_keep_their_order(cli, site):
    together = threading.Barrier(4, timeout=30)
    site.routes["/n"] = lambda asked: [together.wait(), {"n": asked.query["n"]}][1]
    stdin = "\n".join(f"/n?n={n}" for n in range(8))
    # With no browser of that name, this also shows that plain HTTP starts none.
    words = ["call", install(cli, HTTP, HOME=site.url("")), "get", "-", "--browser", "absent"]
    assert cli.records(*words, "--concurrency", 4, stdin=stdin) == [{"n": str(n)} for n in range(8)]


def test_one_pace_holds_across_callers_and_is_not_timed(cli, site):
    site.routes["/n"] = lambda asked: {"at": time.monotonic()}
    words = ["call", install(cli, HTTP, HOME=site.url(""), PACE=0.25), "get", "-", "--concurrency", 4]
    started = time.monotonic()
    callers = [cli.start(*words, "--timeout", 2, stdin=subprocess.PIPE) for _ in range(3)]
    for caller in callers:
        caller.stdin.write("/n\n" * 4)
        caller.stdin.close()
    times = sorted(record["at"] for caller in callers for record in lines(caller.stdout.read()))
    assert [caller.wait() for caller in callers] == [0, 0, 0]
    assert len(times) == 12 and all(at >= started + 0.25 * number for number, at in enumerate(times))


def test_reads_honour_retry_after_and_writes_are_never_retried(cli, site):
    times = []

    def busy_once(asked):
        times.append(time.monotonic())
        return Reply({}, 429, {"Retry-After": 1}) if len(times) == 1 else {"ok": True}

    site.routes |= {"/once": busy_once, "/busy": Reply({}, 429, {"Retry-After": 0})}
    module = install(cli, HTTP, HOME=site.url(""))
    assert cli.records("call", module, "get", "/once") == [{"ok": True}]
    assert times[1] - times[0] >= 1
    for function, tries in (("get", 4), ("post", 1), ("change", 1)):
        site.asked.clear()
        cli.fails("BLOCKED", "call", module, function, "/busy")
        assert len(site.asked) == tries


def test_a_saved_har_answers_offline(cli, site, tmp_path):
    site.routes["/n"] = lambda asked: Reply({"n": asked.query["n"]}, headers={"Set-Cookie": "id=SECRETvalue"})
    words = ["call", install(cli, HTTP, HOME=site.url("")), "get", "-"]
    live = cli(*words, "--save-har", "kept.har", stdin="/n?n=1\n/n?n=2&token=SECRET")
    site.stop()
    assert "SECRET" not in (tmp_path / "kept.har").read_text()
    assert cli(*words, "--har", "kept.har", stdin="/n?n=1\n/n?n=2") == live
    assert "[NETWORK]" in cli(*words, "--har", "kept.har", stdin="/other", exits=1).err


def test_progress_shows_on_a_terminal(cli, tools):
    screen, terminal = os.openpty()
    running = cli.having(TERM="xterm").start(
        "call", tools, "act", "-", stdin=subprocess.PIPE, stderr=terminal
    )
    os.close(terminal)
    running.stdin.write("a\nb\n")
    running.stdin.flush()
    shown = b""
    while b"2/?" not in shown:
        shown += os.read(screen, 4096)
    running.stdin.close()
    assert lines(running.stdout.read()) == [{"did": "a"}, {"did": "b"}]
    os.close(screen)
