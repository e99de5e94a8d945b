"""Jobs of `./dev apps`, each as one sentence. Each is judged by what the application holds afterwards."""

import contextlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass

import httpx

from tests.apps import servers, widget_pages
from tests.apps.servers import PASSWORD
from tests.apps.test_jobs import query

JOBS = {}


@dataclass
class Task:
    url: str
    sentence: str
    # From the model's answer to whether the job was done.
    is_done: Callable[[str], bool]
    flags: tuple = ()

    @property
    def prompt(self):
        return f"At {self.url} {self.sentence}"


def job(set_up):
    """Register `set_up(cli, folder)`, which starts the application, logs in, and yields a `Task`."""
    JOBS[set_up.__name__] = contextlib.contextmanager(set_up)
    return set_up


def _log_in(cli, url, user):
    cli("open", url)
    cli("fill", "getByLabel('Username')", user)
    cli("fill", "getByLabel('Password')", PASSWORD, "--submit")
    cli("tab", "close")


def _holds(folder, wanted):
    file = folder / "saved.json"
    return lambda _: file.exists() and wanted.items() <= json.loads(file.read_text() or "{}").items()


@job
def django_add(cli, folder):
    stored = "select title, author_id, isbn, published from books_book where id > 252"
    with servers.django(folder) as url:
        _log_in(cli, f"{url}/admin/", "admin")
        yield Task(
            f"{url}/admin/",
            "add the book Tides by Author 117, with the ISBN 9780000000002, published on 9 March 2031.",
            lambda _: query(folder, stored) == [("Tides", 117, "9780000000002", "2031-03-09")],
        )


@job
def django_look_up(cli, folder):
    with servers.django(folder) as url:
        _log_in(cli, f"{url}/admin/", "admin")
        sentence = "find who wrote Book 137, and answer with only that name."
        yield Task(
            f"{url}/admin/", sentence, lambda answer: re.findall(r"Author \d+", answer) == ["Author 018"]
        )


@job
def gitea_issue(cli, folder):
    with servers.gitea(folder) as url:
        api = httpx.Client(base_url=f"{url}/api/v1", auth=("tester", PASSWORD), trust_env=False, timeout=60)
        api.post("/user/repos", json={"name": "harbour", "issue_labels": "Default"}).raise_for_status()
        _log_in(cli, f"{url}/user/login", "tester")

        def is_done(_):
            issues = api.get("/repos/tester/harbour/issues").json()
            held = [(one["title"], one["body"], [label["name"] for label in one["labels"]]) for one in issues]
            return held == [("Leak", "It drips", ["bug"])]

        sentence = 'file an issue titled "Leak" with the text "It drips" and the label bug.'
        yield Task(f"{url}/tester/harbour", sentence, is_done)


@job
def antd_form(cli, folder):
    (cli.cwd / "manifest.txt").write_text("rope")
    booked = {"cargo": "Tea", "port": "p217", "sails": "2031-03-09", "notes": "Keep dry", "manifest": "rope"}
    with servers.antd_form(folder) as site:
        sentence = 'book Tea to Port 217, sailing on 9 March 2031, with the note "Keep dry" and manifest.txt.'
        yield Task(site.url(), sentence, lambda _: site.bookings == [booked], ("--allow-files",))


@job
def ag_grid_cell(cli, folder):
    def is_done(_):
        said = cli(
            "eval", "rows.filter((row) => row.qty == 999).map((row) => row.sku)", "-o", "json", exits=None
        )
        return not said.status and json.loads(said) == ["S2"]

    with widget_pages.serve("ag_grid", folder) as site:
        yield Task(site.url(), "set the quantity of S2 to 999, and leave the page open.", is_done)


@job
def streamlit_form(cli, folder):
    order = {"name": "Harbour", "city": "City 61", "tags": ["green", "blue"], "ship": "Courier", "gift": True}
    with servers.streamlit(folder) as url:
        sentence = "save an order for Harbour in City 61, tagged green and blue, as a gift by courier."
        yield Task(url, sentence, _holds(folder, order))


@job
def nicegui_form(cli, folder):
    order = {"name": "Harbour", "city": "City 250", "level": 40, "rush": True, "day": "2030-01-09"}
    with servers.nicegui(folder) as url:
        sentence = "save a rush order for Harbour in City 250, at level 40, for 9 January 2030."
        yield Task(url, sentence, _holds(folder, order))


@job
def dash_filters(cli, folder):
    filters = {"region": "Region 120", "range": [30, 90], "day": "2031-03-09"}
    with servers.dash(folder) as url:
        sentence = "show Region 120 for 9 March 2031, with the range from 30 to 90."
        yield Task(url, sentence, _holds(folder, filters))


@job
def datasette_query(cli, folder):
    with servers.datasette(folder) as url:
        sentence = "find the total qty in stock in Pune, and answer with only that number."
        yield Task(
            f"{url}/depot", sentence, lambda answer: re.findall(r"\d+", answer.replace(",", "")) == ["3005"]
        )
