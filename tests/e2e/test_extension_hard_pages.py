"""The hard pages of ../shared, in a background tab of the user's headed browser."""

import importlib

import pytest

from tests.site.cli import SEEDB, SHARED

pytestmark = [pytest.mark.slow, pytest.mark.driver("extension")]


@pytest.mark.parametrize("case", sorted(SHARED.glob("pages/*/case.json")), ids=lambda path: path.parent.name)
def test_hard_page(cli, case, monkeypatch):
    monkeypatch.syspath_prepend(SHARED / "checks")
    harness, pages = importlib.import_module("harness"), importlib.import_module("pages")
    front = [tab["tab"] for tab in cli.records("tab", "list") if tab["active"]]

    with harness.serve(SHARED / "pages") as base:
        pages.run_case(harness.Cli([SEEDB], cli.cwd, cli.env), case.parent, base)

    assert [browser["kind"] for browser in cli.records("browser", "list")] == ["extension"]
    assert [tab["tab"] for tab in cli.records("tab", "list") if tab["active"]] == front
