"""Replays sheets of rows into Django's admin, with bad rows and with kills, and judges by its database."""

import csv
import json
from pathlib import Path

from tests.apps.job import Job
from tests.apps.test_jobs import log_in, query
from tests.site.jobs import kill_at_random

BAD = {
    3: ({"ISBN": "12"}, "Enter 13 digits."),
    7: ({"Title": ""}, "This field is required."),
    11: ({"Author": "Nobody At All"}, "Nobody At All"),
    12: ({"Published": "someday"}, "valid date"),
    18: ({"ISBN": ""}, "This field is required."),
}


def test_django_twenty_rows(cli, job, django):
    url, folder = django
    log_in(job, f"{url}/admin/", "textbox .Username", "admin")
    for name in ("first.txt", "cover.txt"):
        (cli.cwd / name).write_text(name)
    job("goto", f"{url}/admin/books/book/add/", "--snap")
    cli("trace", "start", "book")
    cli("fill", job.ref("textbox .Title"), "Row zero")
    cli("fill", job.ref("combobox .Author"), "Author 117")
    cli("fill", job.ref("textbox .Isbn"), "9780000000002")
    cli("fill", job.ref("textbox .Published"), "2031-03-09")
    cli("upload", "getByLabel('Cover')", "first.txt")
    cli("click", "[name=_save]")
    print(Path(cli.json("trace", "stop")["steps"]).read_text())
    rows = [
        {
            "Title": f'Row {n}; "Zoë" and the error',
            "Author": f"Author {100 + n}",
            "ISBN": f"{9780000000100 + n}",
            "Published": f"2030-01-{n:02}",
            "Cover": "cover.txt" * (n % 4 == 0),
        }
        | BAD.get(n, ({}, ""))[0]
        for n in range(1, 21)
    ]
    with (cli.cwd / "books.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    [(before,)] = query(folder, "select max(id) from books_book")

    said = cli("replay", "book", "--rows", "books.csv", "-o", "jsonl", exits=1, limit=280)

    print(said)
    outcomes = [json.loads(line) for line in said.splitlines()]
    assert [(one["row"], one["ok"]) for one in outcomes] == [(n, n not in BAD) for n in range(1, 21)]
    assert all(words in outcomes[n - 1]["error"]["message"] for n, (_, words) in BAD.items())
    stored = "select title, name, isbn, published, cover != '' from books_book b"
    stored += f" join books_author a on a.id = author_id where b.id > {before} order by b.id"
    assert query(folder, stored) == [
        (row["Title"], row["Author"], row["ISBN"], row["Published"], bool(row["Cover"]))
        for n, row in enumerate(rows, 1)
        if n not in BAD
    ]


def test_django_fifty_rows_with_random_kills(own_cli, django):
    cli, job, (url, folder) = own_cli, Job(own_cli), django
    log_in(job, f"{url}/admin/", "textbox .Username", "admin")
    job("goto", f"{url}/admin/books/book/add/", "--snap")
    cli("trace", "start", "book")
    cli("fill", job.ref("textbox .Title"), "Recorded")
    cli("fill", job.ref("combobox .Author"), "Author 117")
    cli("fill", job.ref("textbox .Isbn"), "9781000000002")
    cli("fill", job.ref("textbox .Published"), "2031-03-09")
    cli("click", "[name=_save]")
    cli("trace", "stop")
    sheet = [f"Killed {n},Author {100 + n % 20},{9781000000100 + n},2030-01-09" for n in range(1, 51)]
    (cli.cwd / "books.csv").write_text("\n".join(["title,author,isbn,published", *sheet]))
    words = ("replay", "book", "--rows", "books.csv", "--job", "books")

    def stored():
        books = "select title, name, isbn, published from books_book join books_author a on a.id = author_id"
        return [",".join(row) for row in query(folder, f"{books} where title like 'Killed %'")]

    kill_at_random(cli, words, lambda: len(stored()), 50, 2)

    outcomes = cli.records(*words, exits=None, limit=800)
    unknown = [
        one["item"] for one in cli.json("job", "show", "books")["failures"] if one["status"] == "unknown"
    ]
    print(f"{len(stored())} stored; unknown: {[(n, sheet[n - 1] in stored()) for n in unknown]}")
    assert [(one["row"], one["ok"]) for one in outcomes] == [(n, n not in unknown) for n in range(1, 51)]
    assert len(unknown) <= 6
    assert len(stored()) == len(set(stored()))
    assert {row for n, row in enumerate(sheet, 1) if n not in unknown} <= set(stored()) <= set(sheet)

    # The user clears away what the unknown rows left, and has them sent again.
    for n in unknown:
        query(folder, f"delete from books_book where title = 'Killed {n}'")
    cli("job", "retry", "books", "--unknown", limit=400)
    assert all(one["ok"] for one in cli.records(*words))
    assert sorted(stored()) == sorted(sheet)
