import base64
import json
import pickle
import sqlite3

import pytest

from tests.site.jobs import Tripwire, add_members, add_tree, counts, kill, kill_at_random, lines, page, visits
from tests.site.modules import install
from tests.site.policy import approve, asks, seedb_with_policy
from tests.site.processes import stop_and_find_nothing_left
from tests.site.server import Reply, redirect
from tests.site.terminal import on_terminal

FAST = ("--delay", "0")


def titles(records):
    return sorted(one["title"] for one in records)


def stored_bytes(cli):
    return b"".join(file.read_bytes() for file in (cli.home / "state" / "jobs").iterdir())


def test_a_crawl_job_gives_what_a_crawl_gives_and_then_prints_from_the_store(cli, site):
    links = ["a?y=2&x=1", "a?x=1&y=2", "moved", "b", "gone", "away", "secret", "logout", "flaky", "renamed"]
    site.routes |= {
        "/robots.txt": "User-agent: *\nDisallow: /docs/secret",
        "/sitemap.xml": f"<urlset><url><loc>{site.url('/docs/lone')}</loc></url></urlset>",
        "/old/": redirect("/docs/"), "/docs/": page("Start", *links), "/docs/a": page("A"),
        "/docs/b": page("B"), "/docs/moved": redirect("/docs/b"), "/docs/lone": page("Lone", "c"),
        "/docs/away": redirect("/blog"), "/blog": page("Blog"), "/docs/flaky": Reply("Who?", 401),
        "/docs/renamed": redirect("/docs/c"), "/docs/c": page("C"),
    }  # fmt: skip
    words = ("crawl", site.url("/old/"), *FAST, "-o", "jsonl")
    plain = cli(*words, exits=1)

    first = cli(*words, "--job", "docs", exits=1)

    assert titles(lines(first)) == titles(lines(plain)) == ["A", "B", "C", "Lone", "Start"]
    assert set(plain.err.splitlines()) < set(first.err.splitlines())
    assert "seedb job retry docs" in first.err
    site.asked.clear()
    assert cli(*words, "--job", "docs", exits=1) == first
    assert not site.asked
    shown = cli.json("job", "show", "docs")
    assert (shown["status"], shown["done"], shown["failed"], shown["skipped"]) == ("finished", 5, 1, 3)
    assert [(one["input"], one["error"]["code"]) for one in shown["failures"]] == [
        (site.url("/docs/flaky"), "NEED_LOGIN")
    ]

    site.routes["/docs/flaky"] = page("Flaky")
    assert cli.json("job", "retry", "docs")["done"] == 6
    assert visits(site) == ["/docs/flaky"]
    cli(*words, "--job", "docs", "--out", "out")
    assert len(list(cli.cwd.glob("out/**/*.md"))) == 6

    assert "job rm docs" in cli.fails("BAD_VALUE", "crawl", site.url("/blog"), "--job", "docs")
    assert "docs" in [one["name"] for one in cli.records("job", "list")]
    cli("job", "rm", "docs")
    assert "no job" in cli.fails("BAD_VALUE", "job", "show", "docs")


@pytest.mark.slow
def test_a_limit_and_a_depth_hold_and_a_higher_limit_goes_on(cli, site):
    words = ("crawl", add_tree(site, 40), *FAST, "--depth", "2", "--job", "deep")

    assert len(cli.records(*words, "--limit", "3")) == 3
    assert counts(cli, "deep") == [3, 0, 0, 0]

    assert titles(cli.records(*words)) == sorted(f"Page {n}" for n in range(1, 14))
    assert len(visits(site)) == len(set(visits(site))) == 14


def test_piped_inputs_keep_their_order_and_their_places(cli, site):
    site.routes |= {f"/{n}": Reply({"n": n}, headers={"Set-Cookie": "sid=crumb-1234567"}) for n in range(9)}
    urls = [site.url(f"/{n}") for n in range(9)]
    words = ("fetch", "-", "--job", "piped", "--concurrency", "3", "-H", "Authorization: Bearer hush-7654321")

    def run(given, **how):
        return cli(*words, "-o", "jsonl", stdin="\n".join(given), **how)

    first = run([*urls[:3], site.url("/typo"), *urls[4:6]], exits=1)

    assert [one["body"]["n"] for one in lines(first)] == [0, 1, 2, 4, 5]
    assert "line 4" in first.err
    site.asked.clear()
    assert "input 1 has run" in run(urls[::-1], exits=2).err
    assert "input 3 has run" in run(urls[:2], exits=2).err
    assert "no input" in run([], exits=2).err
    assert [one["body"]["n"] for one in lines(run(urls))] == list(range(9))
    assert sorted(asked.path for asked in site.asked) == ["/3", "/6", "/7", "/8"]
    assert all(asked.headers["Authorization"] == "Bearer hush-7654321" for asked in site.asked)
    assert b"hush-" not in stored_bytes(cli) and b"crumb-" not in stored_bytes(cli)
    assert "the header Authorization" in cli.fails("USAGE", "job", "work", "piped")


def test_a_row_that_was_cut_off_while_sent_is_unknown_and_runs_again_only_when_told(own_cli, site):
    cli = own_cli
    add_members(site, cli.cwd)
    (cli.cwd / "rows.csv").write_text("email\nann\ntaken\nbo\ncy\n")
    words = ("replay", "members.json", "--rows", "rows.csv", "--job", "members", "-o", "jsonl")
    sending = Tripwire(site, ["/new"], lambda asked: asked.form.get("email") == "bo")

    with cli.start(*words) as command, sending:
        assert "running" in cli.fails("BAD_VALUE", "job", "rm", "members")
        kill("daemon", cli, command)
    assert counts(cli, "members") == [1, 1, 1, 1]
    rows = lines(cli(*words, exits=1))

    assert [(one["row"], one["ok"]) for one in rows] == [(1, True), (2, False), (3, False), (4, True)]
    assert rows[2]["sent"] and "unknown" in rows[2]["error"]["message"]
    site.taken.clear()
    cli("job", "retry", "members", exits=1)
    assert site.stored == ["ann", "bo", "cy", "taken"]
    cli("job", "retry", "members", "--unknown", "--later")
    assert all(one["ok"] for one in lines(cli(*words)))
    assert site.stored == ["ann", "bo", "cy", "taken", "bo"]
    stop_and_find_nothing_left(cli)


@pytest.mark.slow
@pytest.mark.parametrize("victim", ["command", "daemon", "browser"])
def test_a_row_that_was_cut_off_before_it_was_sent_runs_again(own_cli, site, victim):
    cli = own_cli
    add_members(site, cli.cwd)
    (cli.cwd / "rows.csv").write_text("email\nann\nbo\ncy\n")
    words = ("replay", "members.json", "--rows", "rows.csv", "--job", "members")
    loading = Tripwire(site, ["/new"], lambda asked: asked.method == "GET" and site.stored)

    with cli.start(*words) as command:
        with loading:
            kill(victim, cli, command)
        command.communicate()
    cli(*words)

    assert site.stored == ["ann", "bo", "cy"]


@pytest.mark.slow
def test_a_write_that_fails_after_sending_is_not_retried(cli, site):
    add_members(site, cli.cwd)
    cli("replay", "members.json", "--job", "crashed", stdin="email\ncrash\n", exits=1)
    site.routes["/order"] = Reply("Oops", 500)
    cli("fetch", "-", "--data", "n=1", "--job", "posted", stdin=site.url("/order"), exits=1)

    for name in ("crashed", "posted"):
        cli("job", "retry", name, exits=1)
        assert counts(cli, name) == [0, 0, 1, 0]
    assert [asked.path for asked in site.asked if asked.method == "POST"] == ["/new", "/order"]


FUNCTIONS = """
async def double(number: int, api_key: str = ""):
    if number == 3 and not os.path.exists("mended"):
        os._exit(1)
    yield {"twice": 2 * number}
    yield {"key": len(api_key)}

async def hire(title: str, *, job: str):
    return {"hired": title, "job": job}
"""


def test_a_function_resumes_after_its_process_crashed(cli):
    name = install(cli, FUNCTIONS)
    words = ("call", name, "double", "-", "--api-key", "hush-24680", "--job", "doubles", "-o", "jsonl")

    first = cli(*words, stdin="1\nx\n3\n4\n", exits=1)

    assert lines(first) == [{"twice": 2}, {"key": 10}, {"twice": 8}, {"key": 10}]
    assert counts(cli, "doubles") == [2, 2, 0, 0]
    (cli.cwd / "mended").touch()
    cli("job", "retry", "doubles", "--later")
    assert [one.get("twice") for one in lines(cli(*words, stdin="1\n2\n3\n4\n"))][::2] == [2, 4, 6, 8]
    assert b"hush-" not in stored_bytes(cli)
    assert cli.records("call", name, "hire", "Ada", "--job", "cook") == [{"hired": "Ada", "job": "cook"}]
    cli.fails("USAGE", "call", name, "double", "1", "--job", "single")


@pytest.mark.slow
def test_a_password_in_a_row_is_sent_and_not_stored(cli, site):
    add_members(site, cli.cwd)
    steps = cli.cwd / "members.json"
    steps.write_text(steps.read_text().replace("{{email}}", "{{name}}:{{password}}"))

    cli("replay", "members.json", "--job", "logins", stdin="name,password\nann,hush-13579\n")

    assert site.stored == ["ann:hush-13579"]
    assert b"hush-" not in stored_bytes(cli)
    assert "password" in cli.fails("USAGE", "job", "work", "logins")


@pytest.mark.slow
def test_items_are_spread_over_browsers_each_with_its_own_login(own_cli, site):
    cli = own_cli
    start = add_tree(site, 12)
    add_members(site, cli.cwd)
    site.routes["/in"] = lambda asked: Reply("In", headers={"Set-Cookie": f"who={asked.query['who']}"})
    for name in "ab":
        cli("browser", "launch", name, "--headless")
        cli("open", site.url(f"/in?who={name}"), "--browser", name)
    module = install(cli, "async def get(url: str):\n    await seedb.read(url)\n    return {'url': url}")
    urls = [f"{start}{n}" for n in range(1, 7)]

    def tabs():
        return [(one["tab"], one["url"]) for one in cli.records("tab", "list") if one["owner"] != "seedb"]

    before = tabs()

    for job in (False, True):
        for words, stdin, path in [
            (("crawl", start, *FAST), "", "/docs/"),
            (("read", "-"), "\n".join(urls), "/docs/"),
            (("call", module, "get", "-"), "\n".join(urls), "/docs/"),
            (("replay", "members.json"), "email\nann\nbo\ncy\ndi\n", "/new"),
        ]:
            site.asked.clear()
            records = cli.records(*words, "--browser", "a,b", *["--job", words[0]] * job, stdin=stdin)

            assert {one.cookies["who"] for one in site.asked if one.path.startswith(path)} == {"a", "b"}
            if words[0] in ("read", "call"):
                assert [one["url"] for one in records] == urls
            else:
                assert len(records) == (12 if words[0] == "crawl" else 4)
    assert sorted(site.stored) == sorted(["ann", "bo", "cy", "di"] * 2)
    assert tabs() == before
    cli.fails("NO_BROWSER", "read", "-", "--browser", "a,typo", stdin=urls[0])
    cli.fails("USAGE", "read", urls[0], "--browser", "a,b")


@pytest.mark.slow
def test_the_policy_holds_for_stored_records_and_for_a_retry(site):
    site.routes["/a"] = page("Plans")
    with seedb_with_policy() as cli:
        read = ("read", "-", "--job", "pages")
        assert "Plans" in cli(*read, stdin=site.url("/a"))
        (cli.home / "policy.toml").write_text('[sites]\n"127.0.0.1" = "deny"\n')
        denied = cli(*read, stdin=site.url("/a"), exits=1)
        assert denied.code == "DENIED" and "Plans" not in denied + denied.err

        (cli.home / "policy.toml").write_text('[sites]\n"127.0.0.1" = "ask"\n')
        add_members(site, cli.cwd)
        (cli.cwd / "rows.csv").write_text("email\ntaken\n")
        words = ("replay", "members.json", "--rows", "rows.csv", "--job", "members")
        approve(cli, asks(cli, *words))
        cli(*words, exits=1)
        site.taken.clear()
        waiting = asks(cli, "job", "retry", "members")
        assert not site.stored
        approve(cli, waiting)
        cli("job", "retry", "members")
        assert site.stored == ["taken"]


def test_bad_names_settings_and_stores_are_refused(own_cli):
    cli = own_cli
    assert cli("job", "list") == ""
    assert not (cli.home / "state" / "jobs").exists()
    cli.fails("BAD_VALUE", "read", "-", "--job", "../up", stdin="a.test")
    cli.fails("USAGE", "read", "a.test", "--job", "one")
    assert "password" in cli.fails("BAD_VALUE", "read", "-", "--job", "one", stdin="http://a:b@a.test/")
    other = cli.having(SEEDB_JOBS="mysql://ada:hush-1@db.test/jobs")
    assert "hush-1" not in other.fails("USAGE", "job", "list") + other("config", "show")

    (cli.home / "state" / "jobs").mkdir(exist_ok=True)
    with sqlite3.connect(cli.home / "state" / "jobs" / "jobs.sqlite") as newer:
        newer.executescript("create table seedb_format (format); insert into seedb_format values (2)")
    assert "upgrade seedb" in cli.fails("DAEMON", "job", "list")


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_a_crawl_that_is_killed_at_random_gives_every_page_once(own_cli, site):
    words = ("crawl", add_tree(site, 200), "--delay", "0.05", "--limit", "0", "--job", "docs", "--out", "out")

    kill_at_random(own_cli, words, lambda: len(set(visits(site))), 200, 0.2)

    assert titles(own_cli.records(*words, limit=600)) == sorted(f"Page {n}" for n in range(1, 201))
    assert len(list(own_cli.cwd.glob("out/**/*.md"))) == 200
    # Only what was under way at a kill is asked for again.
    assert len(visits(site)) <= 201 + 6 * 4
    stop_and_find_nothing_left(own_cli)


@pytest.mark.slow
def test_the_sdk_crawls_as_a_job(cli, site):
    script = f"[page.title async for page in seedb.crawl({add_tree(site, 3)!r}, delay=0, job='by-sdk')]"

    assert sorted(cli.json("run", script)) == ["Page 1", "Page 2", "Page 3"]
    assert counts(cli, "by-sdk") == [3, 0, 0, 0]


class _MakesFile:
    def __init__(self, path):
        self._path = path

    def __reduce__(self):
        return open, (str(self._path), "w")


@pytest.mark.slow
def test_a_pickle_in_the_queue_is_not_loaded_and_its_item_still_runs(own_cli, site):
    cli, site.routes["/a"] = own_cli, "Answer"
    (cli.cwd / "rows.csv").write_text(f"url\n{site.url('/a')}\n")
    words, asked = ("fetch", "-", "--rows", "rows.csv", "--job", "one"), Tripwire(site, ["/a"], bool)
    with cli.start(*words) as command, asked:
        kill("daemon", cli, command)
    pickled = base64.b64encode(pickle.dumps(_MakesFile(cli.cwd / "loaded"))).decode()
    with sqlite3.connect(cli.home / "state" / "jobs" / "jobs.sqlite") as store:
        assert store.execute("update workflow_status set serialization = 'py_pickle'").rowcount
        assert store.execute("update workflow_input set inputs = ?", [pickled]).rowcount

    assert "Answer" in cli(*words)
    assert not (cli.cwd / "loaded").exists()


@pytest.mark.slow
def test_a_job_waits_while_its_agent_is_paused_and_tells_of_its_progress(own_cli, site):
    cli = own_cli
    add_members(site, cli.cwd)
    (cli.cwd / "rows.csv").write_text("email\nann\nbo\ncy\n")
    loading = Tripwire(site, ["/new"], lambda asked: asked.method == "GET" and site.stored)
    with cli.start("events", "--kind", "job", "-o", "jsonl") as events:
        assert "listening" in events.stderr.readline()
        with cli.start("replay", "members.json", "--rows", "rows.csv", "--job", "members") as command:
            with loading:
                cli("pause")
            assert "the job waits" in command.stderr.readline()
            assert counts(cli, "members") == [1, 0, 0, 2]
            assert on_terminal(cli, "resume", typed="y\n")[0] == 0
            command.communicate()
        told = map(json.loads, events.stdout)
        ended = next(one for one in told if one["event"] == "ended")
        events.kill()

    assert (command.returncode, site.stored) == (0, ["ann", "bo", "cy"])
    assert (ended["id"], ended["outcome"], ended["counts"]["done"]) == ("members", "finished", 3)
