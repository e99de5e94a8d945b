"""What `call` and `seedb.lib` say about the end of a list, and whose helpers a module gets."""

import json

import pytest

from seedb.common.places import bundled

MODULE = """
import seedb

async def items(name="", *, limit: int = 20):
    async def page(number):
        data = await seedb.fetch("{url}", params={{"page": number}}, shape=dict)
        return seedb.ListPage(seedb.dig(data, "items"), number + 1, total=data["total"])

    return seedb.paged(page, limit, start=1)

async def sliced(*, limit: int = 3):
    return [{{"n": n}} for n in range(9)][:limit]
"""


@pytest.fixture
def serve(cli, site):
    """Serves `total` rows, ten a page; page `failing` is an error with status 200."""

    def start(total, failing=None):
        def answer(asked):
            page = int(asked.query["page"])
            items = [{"id": n} for n in range(total)][page * 10 - 10 : page * 10]
            return {"error": "slow down"} if page == failing else {"items": items, "total": total}

        site.routes["/api"] = answer
        (cli.cwd / ".seedb/lib").mkdir(parents=True)
        (cli.cwd / ".seedb/lib/lists.test.py").write_text(MODULE.format(url=site.url("/api")))
        cli("lib", "trust")

    return start


def test_only_a_default_limit_that_cut_the_list_is_mentioned(cli, site, serve):
    serve(90)
    said = cli("call", "lists.test", "items", "-o", "jsonl")
    assert (
        said.err
        == "stopped at the default limit, after 20 of 90 records, and there are more: raise --limit\n"
    )
    assert (len(said.splitlines()), len(site.asked)) == (20, 2)
    assert cli("call", "lists.test", "items", "--limit", "20").err == ""
    assert cli("call", "lists.test", "items", "-", stdin="a\nb\n").err.count("default limit") == 1
    assert "there may be more" in cli("call", "lists.test", "sliced").err
    assert "20 of 90" in cli("run", "len(await seedb.lib('lists.test').items())").err
    assert "20 of 90" in cli("run", "len([row async for row in seedb.lib('lists.test').items()])").err
    assert cli("run", "len(await seedb.lib('lists.test').items(limit=20))").err == ""


def test_a_list_as_long_as_its_default_limit_is_whole(cli, serve):
    serve(20)
    assert cli("call", "lists.test", "items").err == ""


def test_a_list_that_breaks_off_prints_its_records_and_then_fails(cli, serve):
    serve(90, failing=5)
    said = cli("call", "lists.test", "items", "--limit", "500", "-o", "jsonl", exits=1)
    assert [json.loads(line)["id"] for line in said.splitlines()] == list(range(40))
    assert said.code == "INCOMPLETE" and "40 of 90" in said.err and "`items`" in said.err


def test_a_helper_with_a_built_in_ones_name_breaks_no_built_in_module(cli):
    folder = cli.cwd / ".seedb/lib"
    folder.mkdir(parents=True)
    (folder / "_fields.py").write_text("OWNER = 'project'")
    (folder / "mine.test.py").write_text(
        "import seedb, _fields, _eastmoney\n"
        "async def both():\n"
        "    (stock,) = await seedb.lib('10jqka.com.cn').hot(limit=1)\n"
        "    import _fields as again\n"
        "    owner = _fields.OWNER + again.OWNER\n"
        "    return {'owner': owner, 'rank': stock['rank'], 'id': _eastmoney.id_of('1.6')}\n"
    )
    cli("lib", "trust")
    samples = bundled("lib") / "recordings" / "10jqka.com.cn"
    found = cli.records("call", "mine.test", "both", "--har", samples)
    assert found == [{"owner": "projectproject", "rank": 1, "id": "SH6"}]
