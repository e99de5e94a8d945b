"""Real software is traced for otters. The unedited export must give exactly its rows for herons."""

import json
import re

import pytest

from tests.apps.catalogues import servers
from tests.apps.catalogues.books import BOOKS

QUERY = "SELECT * FROM book WHERE animal = '{}'"


def link(name):
    return ["click", f"getByRole('link', {{ name: '{name}', exact: true }}).first()"]


def search(target):
    return ["fill", target, "otter", "--submit"]


# The steps of each visit, and the field that holds a book's title.
VISITS = {
    "flask_admin": ([search("input[name=search]"), link(">"), link(">")], "Title"),
    "pypiserver": ([link("otter")], None),
    "datasette": ([["click", ".facet-info a[href*=otter]"], link("Next page")], "title"),
    "rest_framework": (
        [["click", "text=Filters"], search("input[name=search]"), ["click", "[aria-label=Next]"]],
        "title",
    ),
    "htmx": (
        [["fill", "input", "otter"], ["click", "text=Load more"], ["click", "text=Load more"]],
        "Title",
    ),
    "sqladmin": ([search("#search-input"), *[["click", ".pagination li:last-child a"]] * 2], "title"),
    "starlette_admin": ([search("input[type=search]"), link("2"), link("3")], "Title"),
    "sqlite_web": (
        [
            ["fill", "textarea[name=sql]", QUERY.format("otter")],
            ["click", "getByRole('button', { name: 'Execute' })"],
        ],
        "title",
    ),
    "django_admin": (
        [["click", "#changelist-filter a[href*=otter]"], ["click", ".paginator a[href*='p=2']"]],
        "Title",
    ),
    "django_tables2": ([search("input[name=q]"), ["click", ".next a"]], "Title"),
    "appbuilder": (
        [
            link("Search"),
            ["click", "text=Add Filter"],
            ["click", ".filter[name=animal]"],
            search("input.filter_val"),
            link("2"),
        ],
        "Title",
    ),
    "piccolo": (
        [
            ["click", "text=Show filters"],
            search("input[name=animal]"),
            ["click", "#pagination li:last-child a"],
        ],
        "title",
    ),
    "http_server": ([link("otter/")], None),
}
SIGN_IN = ["django_admin", "appbuilder", "piccolo"]


@pytest.mark.parametrize("name", VISITS)
def test_an_export_gives_the_rows_for_another_argument(cli, tmp_path, name):
    steps, field = VISITS[name]
    site = f"{name.replace('_', '-')}.test"
    with getattr(servers, name)(tmp_path) as url:
        cli("open", url)
        if name in SIGN_IN:
            cli("fill", "input[name=username]", "admin")
            cli("fill", "input[type=password]", "open sesame", "--submit")
            cli("goto", url)
        cli("trace", "start", site)
        for step in steps:
            cli(*step)
        print(cli("trace", "stop"), code := cli("trace", "export", site), code.err)
        (cli.home / "lib").mkdir(exist_ok=True)
        (cli.home / "lib" / f"{site}.py").write_text(code)

        def call(animal, **how):
            argument = QUERY.format(animal) if name == "sqlite_web" else animal
            said = cli("call", site, "items", argument, "--limit", "1000", "-o", "jsonl", **how)
            return [json.loads(line) for line in said.splitlines()], said

        (herons, said), (stoats, _), (_, nothing) = call("heron"), call("stoat"), call("yak", exits=None)

    print(herons[:1])
    assert "confirmed on the trace" in code.err and "FAILED" not in code.err and not said.err
    assert nothing.code in ("EMPTY", "NOT_FOUND") and not nothing
    for animal, records in {"heron": herons, "stoat": stoats}.items():
        books = [book for book in BOOKS if book["animal"] == animal]
        if field:
            pages = "pages" if field == "title" else "Pages"
            found = sorted((record[field], int(record[pages])) for record in records)
            assert found == sorted((book["title"], book["pages"]) for book in books)
        else:
            numbers = [
                int(re.search(r"\d{3}(?=\.tar|$)", record["text"], re.MULTILINE)[0]) for record in records
            ]
            assert sorted(numbers) == [book["id"] for book in books]
