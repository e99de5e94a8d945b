"""Libraries that draw only the rows in sight. One `table` must give the rows that the page gave them."""

import re

import pytest

from tests.apps import widget_pages

SOURCE = (widget_pages.PAGES / "virtual_lists.jsx").read_text()
LIBRARIES = re.findall(r'^  "?([a-z\d-]+)"?\(\) \{', SOURCE, re.MULTILINE)
PAGED = {"mui", "gridjs"}
UNTITLED = {"react-window-grid"}


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with widget_pages.serve("virtual_lists", tmp_path_factory.mktemp("virtual_lists")) as site:
        yield site.url()


@pytest.mark.parametrize("library", LIBRARIES)
def test_table_gives_every_row(cli, address, library):
    cli("open", f"{address}?{library}")
    cli("wait", "--text", "Lima")

    records = cli.records("table", *["--next", "auto"] * (library in PAGED), limit=300)

    rows, fields = cli.js("[rows, window.shown]")
    if not fields:
        assert records == [{"text": f"{row['sku']} {row['city']}"} for row in rows]
        return
    assert [list(record.values()) for record in records] == [
        [str(row[name]) for name in fields] for row in rows
    ]
    assert library in UNTITLED or list(records[0]) == fields
