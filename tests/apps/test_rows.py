"""Replays a sheet of rows, some of them bad, into Django's admin, and judges by its database."""

import csv
import json
from pathlib import Path

from tests.apps.test_jobs import log_in, query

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
