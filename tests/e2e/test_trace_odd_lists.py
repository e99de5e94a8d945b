"""Exports from lists that are less tidy than those of test_trace_export.py."""

import json
import re
from pathlib import Path

import pytest

from tests.site.odd_lists import GOODS, SEARCH, WAYS, OddLists

pytestmark = pytest.mark.slow


@pytest.fixture
def lists():
    with OddLists() as running:
        yield running


def names(records):
    """The name in each record, wherever it stands there."""
    texts = (re.sub("</?em>", "", json.dumps(record, ensure_ascii=False)) for record in records)
    return [name for text in texts for name in set(re.findall(r"(?:机械键盘|无线鼠标)第\d+款", text))]


@pytest.mark.parametrize("way", WAYS)
def test_three_pages_of_a_search_export_a_module_that_gives_all_five(cli, lists, way):
    site = f"odd-{way}.test"
    turns = [WAYS[way].turn.format(number=number) for number in (2, 3)]
    cli("open", lists.url(f"/{way}", site))
    cli("batch", stdin="\n".join([f"trace start odd-{way}", f"fill #query {SEARCH} --submit", *turns]))
    report = Path(cli.json("trace", "stop")["report"]).read_text()
    print(report)
    code = cli("trace", "export", f"odd-{way}", "--as", "lib")
    print(code, code.err)
    (cli.home / "lib").mkdir(exist_ok=True)
    (cli.home / "lib" / f"{site}.py").write_text(code.replace("PACE = 0.2", "PACE = 0"))

    found, other = (cli.records("call", site, "items", *words) for words in ([], ["鼠标"]))

    assert names(found) == names(GOODS[0::2]) and len(found) == 30
    assert names(other) == names(GOODS[1::2])
    assert "confirmed on the trace" in code.err and "FAILED" not in code.err
    assert WAYS[way].told in report and "None seen." in report
    assert ("has to make the requests" in code) == WAYS[way].driven
    assert not [token for token in lists.tokens if token in report + code]
