"""`seedb chat` in real applications. The model is a script, so this measures the tools and no model."""

import re

import pytest

from tests.apps.test_jobs import admin, query  # noqa: F401
from tests.eval.jobs import JOBS
from tests.eval.run import run_job
from tests.site.dashboard import Person, dashboard
from tests.site.model_server import TOKENS_IN, Call, ModelServer
from tests.site.terminal import Dialogue


def opening(path=""):
    return lambda seen: Call("open", url=seen.prompts[0].split()[1] + path, snap=True)


def filling(values, **more):
    return lambda seen: Call(
        "fill", fields=[[seen.ref(field), value] for field, value in values.items()], **more
    )


def on(tool, pattern, **more):
    return lambda seen: Call(tool, target=seen.ref(pattern), **more)


def loaded(text):
    return [opening(), Call("wait", text=text, timeout=120), Call("snapshot", interactive=True)]


def quoting(pattern):
    """Answer with what the last result says."""
    return lambda seen: re.search(pattern, seen.results[-1])[1]


def book(title):
    fields = {"textbox .Title": title, "combobox .Author": "Author 117", "textbox .Isbn": "9780000000002"}
    return filling({**fields, "textbox .Published": "2031-03-09"})


SOLUTIONS = {
    "django_add": [opening("books/book/add/"), book("Tides"), on("click", 'button "(?i:save)"'), "Added."],
    "django_look_up": [opening("books/book/137/change/"), quoting(r"(Author \d+)")],
    "gitea_issue": [
        opening("/issues/new"),
        on("select", "combobox.*Labels", options=["bug"]),
        filling({"textbox .Title": "Leak", "textbox .Leave a": "It drips"}, submit=True),
        "Filed.",
    ],
    "antd_form": [
        opening(),
        filling({"textbox .Cargo": "Tea", "combobox .Port": "Port 217", "textbox .Sails": "2031-03-09"}),
        filling({"textbox .Notes": "Keep dry"}),
        on("upload", "button .Choose a file", files=["manifest.txt"]),
        on("click", 'button "Book"'),
        on("click", 'button "OK"'),
        "Booked.",
    ],
    "ag_grid_cell": [
        opening(),
        Call("fill", fields=[["getByRole('row', { name: 'S2 Pune' }).getByText('14')", "999"]]),
        "Set.",
    ],
    "streamlit_form": [
        *loaded("Slow report"),
        Call("wait", target="text=Courier", timeout=120),
        Call("snapshot", interactive=True),
        filling({"textbox .Name": "Harbour", "combobox.*City": "City 61"}),
        filling({"radio .Courier": "true", "checkbox .Gift": "true"}),
        on("select", "combobox.*Tags", options=["green", "blue"]),
        on("click", "button .Save"),
        Call("wait", text="Saved"),
        "Saved.",
    ],
    "nicegui_form": [
        *loaded("Courier"),
        filling(
            {"textbox .Name": "Harbour", "combobox .City": "City 250", "slider": "40", "switch .Rush": "true"}
        ),
        on("click", 'button "9 January'),
        on("click", "button .Save"),
        Call("wait", text="Saved"),
        "Saved.",
    ],
    "dash_filters": [
        *loaded("Jan"),
        filling(
            {"button .Region": "Region 120", "slider .Minimum": "30", "textbox .Select Date": "2031-03-09"}
        ),
        "Shown.",
    ],
    "datasette_query": [
        opening(),
        filling({"textbox": "select sum(qty) as total from stock where city = 'Pune'"}),
        on("click", "button .Run SQL"),
        Call("table"),
        quoting(r'"total":"(\d+)"'),
    ],
}


@pytest.mark.parametrize("name", JOBS)
def test_each_job_of_the_eval_can_be_done_and_is_not_done_by_saying_so(name):
    with ModelServer() as model:
        model.says(*SOLUTIONS[name], opening(), "It is done: Author 001, 7.")
        solved, claimed = (run_job(name, **model.env) for _ in range(2))

    print(solved.log)
    assert (solved.done, claimed.done, claimed.error) == (True, False, "")
    turns = len(SOLUTIONS[name])
    assert (solved.steps, solved.tokens_in) == (turns - 1, turns * TOKENS_IN)


def test_django_with_a_denied_step_then_replayed(cli, admin):  # noqa: F811
    url, folder = admin
    added = "select title, author_id from books_book where id > 252"
    with ModelServer("anthropic") as model:
        saving = [on("click", "button .Save and add another"), on("click", 'button "(?i:save)"')]
        model.says(opening("books/book/add/"), book("Tides"), *saving, "Tides is added.")
        prompt = f"At {url}/admin/ add the book Tides"
        with Dialogue(cli.having(**model.env), "chat", prompt, "--keep", "book") as terminal:
            terminal.reply("[y/N] ", "y")
            assert "Save and add another" in terminal.reply("[y/N] ", "n")
            terminal.until("[y/N] ")
            assert query(folder, added) == []
            terminal.reply("", "y")
            assert terminal.end() == 0
    print(terminal.shown)
    assert query(folder, added) == [("Tides", 117)]

    cli("replay", "book", "--var", "title=Ebb")
    (cli.cwd / "books.csv").write_text("title,author\nFlood,Author 003\nNeap,Author 120\n")
    cli("replay", "book", "--rows", "books.csv")

    assert query(folder, added) == [("Tides", 117), ("Ebb", 117), ("Flood", 3), ("Neap", 120)]


def test_django_from_the_dashboard(cli, admin, own_cli):  # noqa: F811
    url, folder = admin
    added = "select title, author_id from books_book where title like 'Surf%'"
    with ModelServer() as model, dashboard(cli.having(**model.env)) as address:
        saving = [on("click", "button .Save and add another"), on("click", 'button "(?i:save)"')]
        model.says(opening("books/book/add/"), book("Surf"), *saving, "Surf is added.")
        person = Person(own_cli.having(SEEDB_TIMEOUT="80"), cli, address).open("chat")
        person.unlock()
        person.fill("Keep the steps as", "surf")
        person.fill("The job", f"At {url}/admin/ add the book Surf")
        person.press("Start")
        person.sees("Let it fill")
        person.press("Approve")
        person.sees("Save and add another")
        person.press("Deny")
        person.sees("denied", "Let it click")
        assert query(folder, added) == []
        person.press("Approve")
        person.sees("Surf is added.")
        person.press("Keep the steps")
        person.sees("seedb replay surf")

    cli("replay", "surf", "--var", "title=Surfeit")

    assert query(folder, added) == [("Surf", 117), ("Surfeit", 117)]
