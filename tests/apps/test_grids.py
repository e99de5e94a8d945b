"""Grids, tables and code editors of real applications and libraries, each read with one command."""

import csv
import io
import re

import pytest

CITIES = ["Oslo", "Lima", "Pune"]
SOURCE = "\n".join(f"value_{n} = {n}" for n in range(300))


def table(job, *words):
    return list(csv.DictReader(io.StringIO(job("table", *words, "-o", "csv").removeprefix("\ufeff"))))


def as_text(rows):
    return [{name: str(value) for name, value in row.items()} for row in rows]


def opened(cli, url, shows):
    cli("open", url)
    cli("wait", "--js", f"document.querySelector({shows!r})", "--timeout", "90", limit=120)


def test_ag_grid(cli, job, widget):
    cli("open", widget("ag_grid"))

    rows = table(job)

    assert [{name.lower(): text for name, text in row.items()} for row in rows] == as_text(cli.js("rows"))
    job.done("AG Grid, 1,000 rows of 10 columns", 1)


def test_ag_grid_sorted_filtered_and_scrolled(cli, job, widget):
    cli("open", widget("ag_grid"))
    cli.js("grid.setFilterModel({city: {filterType: 'text', type: 'equals', filter: 'Lima'}})")
    cli.js("grid.applyColumnState({state: [{colId: 'a', sort: 'desc'}]})")
    cli.js("grid.ensureIndexVisible(150, 'top'); grid.setFocusedCell(152, 'qty')")
    position = cli.js("grid.getVerticalPixelRange().top")

    rows = table(job)

    assert [row["Sku"] for row in rows] == [f"S{n}" for n in range(997, 0, -3)]
    assert cli.js("grid.getVerticalPixelRange().top") == position > 0


def test_handsontable(cli, job, widget):
    cli("open", widget("handsontable"))

    rows = table(job)

    assert [[row["sku"], row["city"], int(row["qty"])] for row in rows] == cli.js("rows")
    job.done("Handsontable, 500 rows", 1)


def test_tabulator(cli, job, widget):
    cli("open", widget("tabulator"))

    assert table(job) == as_text(cli.js("rows"))
    job.done("Tabulator, 500 rows", 1)


def test_read_gives_a_whole_grid(cli, job, widget):
    cli("open", widget("tabulator"))

    assert re.findall(r"\| (S\d+) \|", job("read", "--budget", "0")) == [f"S{n}" for n in range(500)]


@pytest.mark.parametrize("editor", ["#first", "#first textarea", "#second", "#second [role=textbox]"])
def test_monaco_and_codemirror(cli, job, widget, editor):
    opened(cli, widget("code_editors"), "#first textarea")

    assert job("get", "value", editor) == SOURCE + "\n"
    job.done("A code editor, 300 lines", 1)


def test_read_gives_both_editors(cli, job, widget):
    opened(cli, widget("code_editors"), "#first textarea")

    assert job("read").count(SOURCE) == 2


def test_monaco_without_its_global_is_scrolled_through(cli, job, widget):
    opened(cli, widget("code_editors"), "#first textarea")
    text = "\n".join(
        "" if n % 9 == 4 else f"  line_{n} = " + "word " * (n % 5 * 20) + "end" for n in range(80)
    )
    cli.js(f"monacoEditor.setValue({text!r}); monacoEditor.updateOptions({{wordWrap: 'on'}})")
    cli.js("monacoEditor.setScrollTop(400); window.monaco = undefined")

    assert job("get", "value", "#first") == text + "\n"
    assert cli.js("monacoEditor.getScrollTop()") == pytest.approx(400, abs=20)


@pytest.mark.parametrize("editor", ["#five", "#backing", "#ace", "#ace textarea"])
def test_codemirror_5_and_ace(cli, job, widget, editor):
    cli("open", widget("older_editors"))

    assert job("get", "value", editor) == cli.js("source") + "\n"


def test_pdfjs(cli, job, widget):
    opened(cli, widget("pdfjs"), ".textLayer span")

    assert re.findall(r"fee is (\d+)", job("read")) == [str(11 * n) for n in range(1, 31)]
    job.done("PDF.js, 30 pages", 1)


def test_streamlit(cli, job, streamlit):
    opened(cli, streamlit[0], "canvas td")

    rows = table(job)

    assert [(row["sku"], row["qty"]) for row in rows] == [(f"S{n:03}", str(n * 7 % 53)) for n in range(200)]
    job.done("Streamlit, 200 rows", 1)


def test_gradio(cli, job, gradio):
    opened(cli, gradio[0], "[role=grid] :is(td, [role=gridcell])")

    assert table(job) == [{"sku": f"S{n}", "qty": str(n)} for n in range(120)]
    job.done("Gradio, 120 rows", 1)


def test_nicegui(cli, job, nicegui):
    opened(cli, nicegui[0], "td")

    rows = table(job, "--next", "auto")

    assert rows == [{"SKU": f"S{n}", "QTY": str(n * 7 % 53)} for n in range(45)]
    job.done("NiceGUI, 45 rows", 1)


def test_datasette(cli, job, datasette):
    cli("open", datasette[0] + "/depot/stock")

    rows = table(job, "--next", "auto")

    wanted = [[str(n), CITIES[n % 3], str(n * 7 % 53), "" if n % 2 else "007"] for n in range(1, 351)]
    assert [[row[name] for name in ("id", "city", "qty", "note")] for row in rows] == wanted
    job.done("Datasette, 350 rows", 1)


def test_datasette_query(cli, job, datasette):
    cli("open", datasette[0] + "/depot?sql=select+city,+sum(qty)+as+qty+from+stock+group+by+1")

    assert {row["city"]: row["qty"] for row in table(job)} == {"Lima": "3034", "Oslo": "3063", "Pune": "3005"}
