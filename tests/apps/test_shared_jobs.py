"""Homes that stand for machines share jobs through a real Postgres."""

import contextlib
import subprocess
import time
from collections import Counter

import psycopg
import pytest

from tests.apps.postgres import PASSWORD, postgres
from tests.site.cli import scratch_seedb
from tests.site.desktop import eventually
from tests.site.jobs import Tripwire, add_members, add_tree, counts, kill, lines
from tests.site.server import Reply

PAGES, DELAY = 150, 0.4


@pytest.fixture(scope="module")
def database():
    with postgres() as address:
        yield address


@pytest.fixture
def machines(database):
    """Gives a function that makes a further home."""
    with contextlib.ExitStack() as stack:
        yield lambda: stack.enter_context(scratch_seedb(SEEDB_JOBS=database))


def everything_in(database):
    with psycopg.connect(database) as connection:
        tables = "select schemaname, tablename from pg_tables where schemaname in ('public', 'seedb_queue')"
        rows = (
            connection.execute(f'select * from "{schema}"."{table}"').fetchall()
            for schema, table in connection.execute(tables).fetchall()
        )
        return repr(list(rows))


def test_three_workers_share_a_crawl_and_two_finish_it_within_the_pace(database, machines, site):
    homes, visits = {name: machines() for name in "abc"}, []
    start = add_tree(site, PAGES)

    def noting(reply):
        return lambda asked: visits.append((time.monotonic(), asked.path, asked.cookies["who"])) or reply

    site.routes |= {path: noting(reply) for path, reply in site.routes.items() if path[-1].isdigit()}
    site.routes["/in"] = lambda asked: Reply("In", headers={"Set-Cookie": f"who=hush-{asked.query['who']}"})
    for name, cli in homes.items():
        cli("open", site.url(f"/in?who={name}"))
    words = ("crawl", start, "--delay", DELAY, "--limit", "0", "--concurrency", "2", "--job", "docs")
    first = homes["a"].start(*words, stdout=subprocess.DEVNULL)
    eventually(lambda: visits, 120)
    others = [homes[name].start("job", "work", "docs", "-o", "json") for name in "bc"]
    eventually(lambda: len({who for _, _, who in visits}) == 3, 120)

    # The one that began the job dies, with a page in hand.
    hold = Tripwire(
        site, [f"/docs/{n}" for n in range(1, PAGES + 1)], lambda asked: asked.cookies["who"] == "hush-a"
    )
    with hold:
        kill("daemon", homes["a"], first)
    first.communicate()
    ended = [lines(worker.communicate()[0].replace("\n", ""))[0] for worker in others]

    assert [worker.returncode for worker in others] == [0, 0]
    assert [(one["status"], one["done"]) for one in ended] == [("finished", PAGES)] * 2
    times = [moment for moment, _, _ in visits]
    # A request may reach the site late, and so be close to the next, but the pace may not be outrun.
    fastest = min(later - earlier for earlier, later in zip(times, times[20:], strict=False)) / 20
    print(f"{Counter(who for _, _, who in visits)}; at most one request in {fastest:.3f} s, over any twenty")
    assert fastest > DELAY * 0.85
    repeated = [path for path, count in Counter(path for _, path, _ in visits).items() if count > 1]
    assert 1 <= len(repeated) <= 2
    visits.clear()
    titles = sorted(page["title"] for page in homes["b"].records(*words))
    assert titles == sorted(f"Page {n}" for n in range(1, PAGES + 1)) and not visits
    stored = everything_in(database)
    assert "Page 77" in stored and "hush-" not in stored
    homes["c"]("job", "rm", "docs")
    assert "Page 77" not in everything_in(database) and "'job-" not in everything_in(database)


def test_a_worker_needs_its_own_trust_steps_and_policy(machines, site):
    first, second = machines(), machines()
    for cli in (first, second):
        (cli.cwd / ".seedb" / "lib").mkdir(parents=True)
        source = "import os\nasync def get(name: str):\n    return {'text': open(name).read()}\n"
        (cli.cwd / ".seedb" / "lib" / "files.test.py").write_text(source)
    first("lib", "trust")
    first("call", "files.test", "get", "-", "--job", "files", stdin="note", exits=1)
    (second.cwd / "note").write_text("second's")

    assert "lib trust" in second.fails("DENIED", "job", "retry", "files")
    second("lib", "trust")
    second("job", "retry", "files")
    assert first.records("call", "files.test", "get", "-", "--job", "files", stdin="note") == [
        {"text": "second's"}
    ]

    add_members(site, first.cwd)
    first("replay", "members.json", "--job", "members", stdin="email\ntaken\n", exits=1)
    site.taken.clear()
    steps = (first.cwd / "members.json").read_text()
    (second.cwd / "members.json").write_text(steps.replace("{{email}}", "x{{email}}"))
    second.fails("CHANGED", "job", "retry", "members")
    (second.cwd / "members.json").write_text(steps)
    (second.home / "policy.toml").write_text('[sites]\n"127.0.0.1" = "read"\n')
    second.fails("DENIED", "job", "retry", "members")
    assert not site.stored
    (second.home / "policy.toml").unlink()
    second("job", "retry", "members")
    assert site.stored == ["taken"] and counts(first, "members") == [1, 0, 0, 0]


def test_a_wrong_password_is_an_error_that_does_not_show_it(database, machines):
    cli = machines().having(SEEDB_JOBS=database.replace(PASSWORD, "hush-wrong"))

    said = cli.fails("NETWORK", "job", "list")

    assert "authentication failed" in said and "hush-" not in said + cli("daemon", "logs")
