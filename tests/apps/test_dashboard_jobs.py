"""Jobs that act in Python dashboards, each checked in what the application's server was given."""

import csv
import json
import time

from tests.apps.job import CODE


def eventually(read, wanted):
    """What `read` gives, once that is as wanted or after a while. A dashboard saves in its own time."""
    deadline = time.monotonic() + 20
    while (held := read()) != wanted and time.monotonic() < deadline:
        time.sleep(0.2)
    return held


def stored(path, wanted):
    return eventually(lambda: path.exists() and json.loads(path.read_text() or "null"), wanted)


def open_form(job, url, *parts):
    """A dashboard loads each kind of control apart, so the last ones to come are waited for."""
    job("open", url)
    for part in parts:
        job("wait", "--target", part, "--timeout", "90")
    job("snapshot", "-i")


def test_streamlit_form(job, streamlit):
    url, folder = streamlit
    open_form(job, url, "text=Slow report", "text=Courier")
    values = {
        "textbox .Name": "Harbour",
        "combobox.*City": "City 61",
        "spinbutton .Count": 5,
        "slider .Level": 40,
    }
    values |= {"radio .Courier": "true", "checkbox .Gift": "true", "switch .Rush": "true"}
    job("fill", *job.pairs(values))
    job("fill", job.ref("spinbutton .year, Day"), "2031-03-09")
    job("select", job.ref("combobox.*Tags"), "green", "blue")
    job("click", job.ref("button .Save"))

    order = {"name": "Harbour", "city": "City 61", "tags": ["green", "blue"], "count": 5, "level": 40}
    order |= {"day": "2031-03-09", "ship": "Courier", "gift": True, "rush": True}
    assert stored(folder / "saved.json", order) == order
    job.done("Streamlit, a form", 8)


def test_streamlit_downloads(job, streamlit):
    open_form(job, streamlit[0], "text=Slow report")
    for button in ("Get CSV", "Download as CSV"):
        [path] = json.loads(
            job("click", f"getByRole('button', {{ name: '{button}' }})", "--download", "-o", "json")
        )["downloads"]
        with open(path, encoding="utf-8-sig") as file:
            assert [row["qty"] for row in csv.DictReader(file)] == [str(n * 7 % 53) for n in range(200)]
    job.done("Streamlit, two downloads", 5)


def test_streamlit_grid_cell(job, streamlit):
    url, folder = streamlit
    open_form(job, url, "canvas[data-testid]")
    job("click", job.ref("clickable.*DataEditor"))
    job("press", "Control+Home", "End", "Enter")
    job("fill", "textarea, input:focus", "999")
    job("press", "Enter")

    def first_row():
        return (folder / "edited.csv").read_text().splitlines()[1:2]

    assert eventually(first_row, ["S000,999"]) == ["S000,999"]
    job.done("Streamlit, edit a cell of a canvas grid", 7)


def test_gradio_form(job, gradio, tmp_path):
    url, folder = gradio
    (tmp_path / "doc.txt").write_text("rope")
    (tmp_path / "new.py").write_text(CODE)
    open_form(job, url, "getByLabel('Code input container')")
    values = {"textbox .Name": "Harbour", "combobox .City": "Lima", "slider": 40, "radio .Courier": "true"}
    job("fill", *job.pairs({**values, "textbox .Code": "@new.py"}))
    job("select", job.ref("combobox .Tags"), "green", "blue")
    job("upload", job.ref("button .Click to upload"), "doc.txt")
    job("click", job.ref("button .Submit"))
    job("wait", "--text", "Stored Harbour")

    order = {"name": "Harbour", "city": "Lima", "tags": ["green", "blue"], "level": 40, "ship": "Courier"}
    order |= {"code": CODE, "doc": "rope", "stock": [[f"S{n}", n] for n in range(120)]}
    assert stored(folder / "saved.json", order) == order
    job.done("Gradio, a form with a file and code", 8)


def test_nicegui_form(job, nicegui):
    url, folder = nicegui
    open_form(job, url, "text=Save")
    values = {
        "textbox .Name": "Harbour",
        "combobox .City": "City 250",
        "slider": 40,
        "checkbox .Gift": "true",
    }
    values |= {
        "switch .Rush": "true",
        "radio .Courier": "true",
        "textbox": "Keep dry",
        "radio .grade 4": "true",
    }
    job("fill", *job.pairs(values))
    job("select", job.ref("combobox .Tags"), "green", "blue")
    job("click", job.ref('button "9 January'))
    job("click", job.ref("button .Save"))

    order = {"name": "Harbour", "city": "City 250", "tags": ["green", "blue"], "level": 40, "gift": True}
    order |= {"rush": True, "ship": "Courier", "day": "2030-01-09", "body": "Keep dry", "stars": 4}
    assert stored(folder / "saved.json", order) == order
    job.done("NiceGUI, a form", 7)


def test_dash_filters(job, dash):
    url, folder = dash
    open_form(job, url, "text=Jan")
    values = {"button .Region": "Region 120", "slider .Minimum": 30, "textbox .Select Date": "2031-03-09"}
    job("fill", *job.pairs(values))

    filters = {"region": "Region 120", "range": [30, 90], "day": "2031-03-09"}
    assert stored(folder / "saved.json", filters) == filters
    job.done("Dash, three filters", 4)


def test_datasette_query(job, cli, datasette):
    sql = "select city, sum(qty) from stock group by 1"
    job("open", f"{datasette[0]}/depot", "--snap")
    job("fill", job.ref("textbox"), sql)
    job("click", job.ref("button .Run SQL"))

    assert cli.js("new URL(location).searchParams.get('sql')") == sql
    assert [list(row.values()) for row in cli.records("table")] == [
        ["Lima", "3034"],
        ["Oslo", "3063"],
        ["Pune", "3005"],
    ]
    job.done("Datasette, run a query", 3)
