"""The hard pages of ../shared: in launched Chrome, and in a background tab of the user's headed browser."""

import importlib
import os
import subprocess
import sys

import pytest

from tests.site.cli import SEEDB, SHARED

CASES = sorted(
    case for folder in ("pages", "acting", "seeing") for case in SHARED.glob(f"{folder}/*/case.json")
)


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_every_hard_page_holds(shared):
    command = [sys.executable, shared / "checks/pages.py"]
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "SEEDB_BIN": SEEDB})

    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.driver("extension")
@pytest.mark.parametrize("case", CASES, ids=lambda path: path.parent.name)
def test_hard_page_through_the_extension(cli, case, monkeypatch):
    monkeypatch.syspath_prepend(SHARED / "checks")
    harness, pages = importlib.import_module("harness"), importlib.import_module("pages")
    front = [tab["tab"] for tab in cli.records("tab", "list") if tab["active"]]

    with harness.serve(case.parent.parent) as base:
        pages.run_case(harness.Cli([SEEDB], cli.cwd, cli.env), case.parent, base)

    assert [browser["kind"] for browser in cli.records("browser", "list")] == ["extension"]
    assert [tab["tab"] for tab in cli.records("tab", "list") if tab["active"]] == front
