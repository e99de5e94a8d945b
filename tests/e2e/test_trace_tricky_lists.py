"""An unedited export gives exactly the server's rows for a new argument, or fails."""

import json
import re

import pytest

from tests.site.tricky_lists import WAYS, TrickyLists, crates

PLUMS = crates("plum")
# The others take seconds each, and run with the slow tests.
QUICK = ["linked", "appended", "stubs", "broken", "slow", "events"]
# The ways whose records have these fields, and not one text.
NAMED = ["linked", "spanned", "appended", "arrays", "csv", "stubs", "events", "socket", "lengthy"]


@pytest.fixture
def lists():
    with TrickyLists() as running:
        yield running


def trace(cli, lists, way, name):
    cli("open", lists.url(f"/{way}" + "#/crates" * (way == "routed"), f"{name}.test"))
    cli("batch", stdin="\n".join([f"trace start {name}", *WAYS[way].steps]))
    print(cli("trace", "stop"))


def keep(cli, name, code):
    print(code, code.err)
    (cli.home / "lib").mkdir(exist_ok=True)
    # With a short wait, a page that takes a second is a slow one.
    quick = code.replace("PACE = 0.2", "PACE = 0").replace("more=more", "more=more, wait=0.5")
    (cli.home / "lib" / f"{name}.test.py").write_text(quick)


@pytest.mark.parametrize(
    "way", [pytest.param(way, marks=[pytest.mark.slow] * (way not in QUICK)) for way in WAYS]
)
def test_another_argument_gives_every_row_or_an_error(cli, lists, way):
    trace(cli, lists, way, name := f"tricky-{way}")
    keep(cli, name, code := cli("trace", "export", name))

    said = cli("call", f"{name}.test", "items", "plum", "-o", "jsonl", exits=None)

    records = [json.loads(line) for line in said.splitlines()]
    lots = [re.search(r"LOT\d+", json.dumps(record))[0] for record in records]
    assert "confirmed on the trace: it gives the" in code.err and "FAILED" not in code.err
    if WAYS[way].fails:
        assert said.code == WAYS[way].fails and lots == [one["lot"] for one in PLUMS[: len(lots)]] != []
    elif WAYS[way].warns:
        assert said.status == 0 and "may be incomplete" in said.err and len(lots) < len(PLUMS)
    else:
        assert (said.status, said.err, lots) == (0, "", [one["lot"] for one in PLUMS])
    if way in NAMED:
        assert [record["farm"] for record in records] == [one["farm"] for one in PLUMS]


def test_a_list_and_names_can_be_chosen_and_the_export_says_what_it_confirmed(cli, site):
    farms = "".join(f"<li><a href=/farms/{one['id']}>{one['farm']}</a>" for one in PLUMS[:4])
    rows = "".join("<tr><td>{lot}<td>{farm}".format(**one) for one in crates("pear"))
    lists = f"<table><tr><th>lot<th>farm{rows}</table><ul>{farms}</ul>"
    site.routes["/two"] = lambda asked: "<form><input id=q name=q></form>" + lists * bool(asked.query)
    cli("open", site.url("/two", "chosen.test"))
    cli("batch", stdin="trace start chosen\nfill #q pear --submit\ntrace stop")

    first = cli.json("trace", "export", "chosen")
    keep(
        cli,
        "chosen",
        cli("trace", "export", "chosen", "--list", "2", "--rename", "q=fruit", "--rename", "items=farms"),
    )

    assert first["confirmed"] == [
        "it gives the 14 records, of which the page showed all",
        "it sends what the page sent",
    ]
    assert first["unconfirmed"] == ["other values of q", "paging, since the visit saw one page"]
    assert [line.endswith("(exported)") for line in first["lists"]] == [True, False]
    found = cli.records("call", "chosen.test", "farms", "--fruit", "plum")
    assert [one["url"] for one in found] == [
        site.url(f"/farms/{one['id']}", "chosen.test") for one in PLUMS[:4]
    ]
    assert "give 1 to 2" in cli.fails("BAD_VALUE", "trace", "export", "chosen", "--list", "3")
    assert "its names are items, q" in cli.fails("BAD_VALUE", "trace", "export", "chosen", "--rename", "a=b")
