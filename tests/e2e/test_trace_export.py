import itertools
from pathlib import Path

import pytest

from tests.site.lists import THINGS, WAYS, Lists

NAMES = [thing["name"] for thing in THINGS]
# What the report must say of each way.
TOLD = {
    "number": ["at `items`", "query `page` counts from 1", "`total_pages` pages are read", "the clock"],
    "offset": ["at `data.rows`", "`offset` starts at 0 and grows by 10", "`data.total` items", "a counter"],
    "cursor": ["query `after` is `paging.next` of the previous response"],
    "graphql": ["`data.things.pageInfo.hasNextPage` is false", "`x-csrf-token`: the meta tag `csrf-token`"],
    "signed": ["query `sig`: computed by the page for each request (a signature)"],
    "scrolled": ["(a signature)"],
    "sealed": ["by a value that the page computes"],
    "link": ["`since` in the header `link`"],
    "cookie": ["header `x-xsrf`: the cookie `xsrf`"],
    "storage": ["header `authorization`: localStorage `me.key`"],
    "config": ["`client.key` in the response to r"],
    "inline": ["the HTML of r"],
    "html": ["the HTML, as rows"],
    "state": ["the embedded state `__DATA__`, at `props.things`"],
}
TOKENED = ["graphql", "cookie", "storage", "config", "inline"]
RELEASED = Path(__file__).parents[1] / "released/exports"
_numbers = itertools.count(1)


@pytest.fixture
def lists():
    with Lists() as running:
        yield running


def visit(cli, lists, way, turns, search=None):
    """Trace a visit and keep its module. Gives the site, the report and the module."""
    name = f"list{next(_numbers)}"
    site = f"{name}.test"
    steps = [f"fill #query {search} --submit"] * bool(search)
    steps += ["scroll bottom" if way == "scrolled" else "click #next"] * turns
    cli("open", lists.url(f"/{way}", site))
    cli("batch", stdin="\n".join([f"trace start {name}", *steps]))
    report = Path(cli.json("trace", "stop")["report"])
    code = cli("trace", "export", name, "--as", "lib")
    (cli.home / "lib").mkdir(exist_ok=True)
    (cli.home / "lib" / f"{site}.py").write_text(code.replace("PACE = 0.2", "PACE = 0"))
    written = code + "".join(file.read_text() for file in report.parent.iterdir())
    assert not [token for token in lists.tokens[1:] if token in written and way in TOKENED]
    print(report.read_text(), code)
    return site, report.read_text(), code


@pytest.mark.parametrize("way", WAYS)
def test_three_pages_export_a_module_that_gives_all_five(cli, lists, way):
    site, report, code = visit(cli, lists, way, turns=2)

    assert [fact for fact in TOLD[way] if fact not in report] == []
    assert "confirmed on the trace" in code.err and "FAILED" not in code.err
    assert "/collect" not in report and "None seen." in report and len(report) < 3000
    assert ("has to make the requests" in code) == (way in ["signed", "scrolled", "sealed"])
    assert [record["name"] for record in cli.records("call", site, "items")] == NAMES
    if way in ["number", "offset", "cursor", "graphql", "signed"]:
        assert "40 records" in cli("lib", "test", site)


@pytest.mark.parametrize("way", ["graphql", "signed", "html"])
def test_typed_text_becomes_a_parameter(cli, lists, way):
    site, report, _ = visit(cli, lists, way, turns=1, search="lamp")

    assert "`lamp`: typed in step 2" in report
    assert [record["name"] for record in cli.records("call", site, "items", "kettle")] == NAMES[1::2]


def test_three_short_commands_find_the_api_behind_a_list(cli, lists):
    said = [cli("open", lists.url("/cursor")), cli("net", "log")]
    [line] = [line for line in said[1].splitlines() if "results[10]" in line]
    said.append(cli("net", "show", line.split()[0]))

    assert "/api/cursor" in said[2] and 'name: string "Lamp model 1"' in said[2]
    print(size := sum(len(one) + len(one.err) for one in said))
    assert size <= 3000


@pytest.mark.parametrize("way", ["signed", "html"])
def test_a_trace_and_a_module_of_version_0_1_still_work(cli, lists, way):
    def released(ending):
        return (RELEASED / f"{way}.{ending}").read_text().replace(":PORT", f":{lists.port}")

    (folder := cli.home / f"state/traces/released-{way}").mkdir(parents=True)
    (folder / "events.jsonl").write_text(released("events.jsonl"))
    (cli.home / "lib").mkdir(exist_ok=True)

    for code in (released("module.txt"), cli("trace", "export", folder.name)):
        (cli.home / f"lib/{way}.test.py").write_text(code.replace("PACE = 0.2", "PACE = 0"))
        assert [one["name"] for one in cli.records("call", f"{way}.test", "items", "kettle")] == NAMES[1::2]
