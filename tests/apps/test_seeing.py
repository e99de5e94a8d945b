"""Jobs that only look: charts, a terminal, a map's popups, an editor's text and a PDF viewer."""

import re

import pytest

from tests.apps import widget_pages

SALES = {
    ("North", "Jan"): 12,
    ("North", "Feb"): 47.5,
    ("North", "Mar"): 31,
    ("South", "Jan"): 8,
    ("South", "Feb"): -3,
    ("South", "Mar"): 20,
}
CHARTS = {
    "plotly": "stacked sideways line pie",
    "vega": "stacked sideways line area pie",
    "chartjs": "stacked sideways line radar pie",
    "echarts": "stacked sideways line radar pie",
    "highcharts": "stacked sideways line pie",
    "recharts": "stacked sideways line area radar pie",
    "apex": "stacked line",
    "d3": "bars",
}


@pytest.fixture(scope="module")
def charts(tmp_path_factory):
    with widget_pages.serve("charts", tmp_path_factory.mktemp("charts")) as site:
        yield site.url()


def test_each_bundled_library_gives_the_values_of_each_kind_of_chart(cli, charts):
    cli("open", charts)
    kinds = [f"{library}-{kind}" for library, kinds in CHARTS.items() for kind in kinds.split()]

    found = {
        kind: sorted((row["series"], row["label"], row["value"]) for row in cli.records("chart", f"#{kind}"))
        for kind in kinds
    }

    both = sorted((*key, value) for key, value in SALES.items())
    assert found == {kind: both[:3] if kind.endswith("pie") else both for kind in kinds}
    assert cli("snapshot", "-i", "--budget", "0").count("[values: seedb chart]") == len(kinds)


@pytest.mark.parametrize("name", ["streamlit", "nicegui", "dash"])
def test_the_chart_of_a_dashboard(job, cli, request, name):
    cli("open", request.getfixturevalue(name)[0])

    rows = job("chart", "-o", "csv", "--columns", "label,value").splitlines()

    assert sorted(rows[1:]) == ["Feb,47", "Jan,12", "Mar,31"]
    job.done(f"{name}, read the chart", 1)


def test_the_output_of_a_terminal(job, cli, widget):
    cli("open", widget("xterm"))
    assert "+ text: file_60.txt 180" in cli("type", "ls", "--into", "textarea", "--submit")

    said = job("read")

    assert re.findall(r"file_(\d+)\.txt", said) == [str(number) for number in range(1, 61)]
    assert cli("get", "value", "textarea").startswith("$ ls\nfile_1.txt  3\n")
    job.done("xterm.js, read 60 lines", 1)


def test_the_popups_of_a_map(job, widget):
    job("open", widget("leaflet"), "--snap")
    markers = re.findall(r'(?:button "Marker"|clickable) \[ref=(e\d+)\]', job.read)

    said = "".join(job("click", marker) for marker in markers[:-1])
    # The last lies outside the map's view, and the map pans to what has the focus.
    said += job("focus", markers[-1]) + job("press", "Enter")

    popups = re.findall(r"\+ text: (\w+): (\d+) vans", said)
    assert dict(popups) == {"Depot": "14", "Shop": "3", "Yard": "9", "Far": "2"}
    job.done("Leaflet, read four popups", 6)


def test_the_text_of_tinymce(job, widget):
    said = job("read", widget("tinymce"))

    assert "Keep this **bold** line.\n\nThe price is ten euros." in said
    job.done("TinyMCE, read the text", 1)


def test_a_late_page_of_a_pdf_viewer(job, widget):
    said = job("read", widget("pdfjs"), "--grep", "Section 25")

    assert "the fee is 275 euros" in said
    job.done("PDF.js, read section 25", 1)
