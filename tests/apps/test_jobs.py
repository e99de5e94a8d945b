"""Jobs in real applications, with seedb's commands alone and no `eval`. Each prints what it cost."""

import csv
import io
import json
import sqlite3

import httpx
import pytest

from tests.apps import servers
from tests.apps.job import Job
from tests.apps.servers import PASSWORD


def query(folder, sql):
    with sqlite3.connect(folder / "db.sqlite3") as database:
        return database.execute(sql).fetchall()


def log_in(job, url, name, user):
    job("open", url, "--snap")
    job("fill", f"{job.ref(name)}={user}", f"{job.ref('textbox .Password')}={PASSWORD}", "--submit")


@pytest.fixture
def admin(cli, django):
    if "Log in" in cli("open", f"{django[0]}/admin/"):
        log_in(Job(cli), f"{django[0]}/admin/", "textbox .Username", "admin")
    return django


def test_django_log_in(job, django):
    url, folder = django
    log_in(job, f"{url}/admin/", "textbox .Username", "admin")

    assert query(folder, "select last_login is not null from auth_user") == [(1,)]
    job.done("Django, log in", 3)


def test_django_export(job, admin, cli):
    url, folder = admin
    cli("goto", f"{url}/admin/books/book/")
    print(f"\nDjango, snapshot of 100 rows: {len(cli('snapshot', '--budget', '0')):,} characters")

    rows = list(csv.DictReader(io.StringIO(job("table", "--next", "auto", "-o", "csv"))))

    stored = "select title, name from books_book b join books_author a on a.id = author_id order by b.id desc"
    assert [(row["Title"], row["Author"]) for row in rows] == query(folder, stored)
    assert len(rows) >= 252
    job.done("Django, export (the characters are the CSV)", 1)


def test_django_add_a_record(job, admin, tmp_path):
    url, folder = admin
    (tmp_path / "cover.txt").write_text("blue cloth")
    ref = job.ref

    job("goto", f"{url}/admin/books/book/add/", "--snap")
    job("click", ref("button .Add another Chapter"))
    fields = {
        ref("textbox .Title"): "Tides",
        ref("combobox .Author"): "Author 117",
        ref("textbox .Isbn"): "12",
        ref("textbox .Published"): "2031-03-09",
        ref("textbox .Heading", 0): "Ebb",
        ref("spinbutton .Pages", 0): "3",
        ref("textbox .Heading", 1): "Flood",
        ref("spinbutton .Pages", 1): "4",
    }
    refused = job("fill", *(f"{field}={value}" for field, value in fields.items()), "--submit")
    assert "[invalid: Enter 13 digits.]" in refused
    job("upload", "getByLabel('Cover')", "cover.txt")
    assert "added successfully" in job("fill", ref("textbox .Isbn"), "9780000000002", "--submit")

    stored = query(folder, "select author_id, isbn, published, cover from books_book where title = 'Tides'")
    assert stored == [(117, "9780000000002", "2031-03-09", "cover.txt")]
    assert query(folder, "select heading, pages from books_chapter") == [("Ebb", 3), ("Flood", 4)]
    assert (folder / "media/cover.txt").read_text() == "blue cloth"
    job.done("Django, add a record", 8)


def test_antd_form(job, tmp_path, tmp_path_factory):
    (tmp_path / "manifest.txt").write_text("rope")
    with servers.antd_form(tmp_path_factory.mktemp("antd")) as site:
        job("open", site.url("/"), "--snap")
        values = {"textbox .Cargo": "Tea", "combobox .Port": "Port 217", "textbox .Sails": "2031-03-09"}
        values["textbox .Notes"] = "Keep dry"
        job("fill", *(f"{job.ref(field)}={value}" for field, value in values.items()))
        job("upload", job.ref("button .Choose a file"), "manifest.txt")
        job("click", job.ref('button "Book"'))
        assert "Booked" in job("click", job.ref('button "OK"'))

        booked = {
            "cargo": "Tea",
            "port": "p217",
            "sails": "2031-03-09",
            "notes": "Keep dry",
            "manifest": "rope",
        }
        assert site.bookings == [booked]
    job.done("antd and Quill, a form", 7)


def test_gitea_issue(job, cli, tmp_path, tmp_path_factory):
    (tmp_path / "leak.txt").write_text("drip")
    with servers.gitea(tmp_path_factory.mktemp("gitea")) as url:
        api = httpx.Client(base_url=f"{url}/api/v1", auth=("tester", PASSWORD), trust_env=False, timeout=60)
        api.post("/user/repos", json={"name": "harbour", "issue_labels": "Default"}).raise_for_status()
        log_in(Job(cli), f"{url}/user/login", "textbox .Username", "tester")

        job("goto", f"{url}/tester/harbour/issues/new", "--snap")
        job("select", job.ref(r"combobox.*Labels"), "bug")
        job("upload", job.ref("button .Drop files"), "leak.txt")
        job(
            "fill", f"{job.ref('textbox .Title')}=Leak", f"{job.ref('textbox .Leave a')}=It drips", "--submit"
        )
        saved = job("download", "getByRole('link', { name: 'leak.txt' })", "--save", "got")

        issue = api.get("/repos/tester/harbour/issues/1").json()
    assert (issue["title"], issue["body"]) == ("Leak", "It drips")
    assert [label["name"] for label in issue["labels"]] == ["bug"]
    assert [asset["name"] for asset in issue["assets"]] == ["leak.txt"]
    assert saved.strip() == str(tmp_path / "got/leak.txt")
    assert (tmp_path / "got/leak.txt").read_text() == "drip"
    job.done("Gitea, an issue with a label and an attachment", 9)


def test_jupyter_notebook(job, cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("jupyter")
    with servers.jupyter(folder) as url:
        job("open", f"{url}/lab?token=sesame")
        job("click", "getByRole('button', { name: 'Python 3' }).first()", "--timeout", "60")
        job("wait", "--text", "Idle", "--timeout", "60")
        job("fill", "getByRole('textbox')", "print(1234 * 5678)")
        job("press", "Shift+Enter")
        assert "7006652" in job("wait", "--target", ".jp-OutputArea-output")
        job.done("JupyterLab, run a cell", 7)

        cli("press", "Control+s")
        cli("click", "text=Rename and Save")
        cli("wait", "--js", "!document.querySelector('.jp-mod-dirty')")
    cell = json.loads((folder / "Untitled.ipynb").read_text())["cells"][0]
    assert cell["outputs"][0]["text"] == ["7006652\n"]
