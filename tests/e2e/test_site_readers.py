"""A site module's part in `read`, and `read -`."""

import json

import pytest

from tests.site.modules import install

READER = """
def search(query: str, *, limit: int = 5): ...
def hot(): ...

async def read(tab, *, section=None):
    if "/thread" in tab.url:
        if section:
            return {"content": f"the part called {section}"}
        text = await tab.eval("document.title")
        later = [{"id": "replies", "title": "Talk"}]
        return {"title": "Own", "content": f"## Top\\n{text}", "sections": later}
    if "/rotten" in tab.url:
        raise seedb.changed("no `posts`")
    if "/private" in tab.url:
        raise seedb.Error("NEED_LOGIN", "members only")
    if "/wrapped" in tab.url:
        return (await tab.read()).content.upper()
"""
TEXT = "Orders leave the harbour warehouse every weekday at noon, and arrive within three days."


@pytest.fixture
def forum(cli, site):
    install(cli, READER, "forum.test")
    for path in ("/thread", "/rotten", "/wrapped", "/about"):
        site.routes[path] = f"<title>At {path}</title><article><p>{TEXT}</p></article>"
    return lambda path: site.url(path, "eu.forum.test")


def test_a_modules_reader_takes_over_and_loads_sections_on_demand(cli, forum):
    page = cli.json("read", forum("/thread"))
    assert (page["via"], page["title"], page["content"]) == ("forum.test", "Own", "## Top\nAt /thread")
    assert cli.json("read", forum("/thread"), "-s", "talk")["content"] == "the part called replies"
    assert cli.json("read", forum("/thread"), "-s", "top")["content"] == "## Top\nAt /thread"
    assert "replies" in cli.fails("BAD_VALUE", "read", forum("/thread"), "-s", "absent")
    assert cli.json("read", forum("/thread"), "--general")["content"].strip() == TEXT
    assert cli.json("read", forum("/wrapped"))["content"].strip() == TEXT.upper()

    cli("open", forum("/thread"))
    cli.js("document.title = 'as the user left it'")
    said = cli("read")
    assert "as the user left it" in said and "--section: replies" in said
    assert said.endswith("Site functions: seedb call forum.test search QUERY, hot\n")


def test_the_general_reader_takes_what_a_module_leaves_or_fails_at(cli, forum):
    page = cli.json("read", forum("/about"))
    assert (page["via"], page["functions"][1]) == ("page", "seedb call forum.test hot")
    said = cli("read", forum("/rotten"))
    assert TEXT in said and "[CHANGED] no `posts`" in said.err
    cli.fails("NEED_LOGIN", "read", forum("/private"))


def test_read_takes_piped_records(cli, forum):
    given = [{"url": forum(path), "rank": rank} for rank, path in enumerate(["/about", "/absent", "/thread"])]
    said = cli(
        "read",
        "-",
        "--keep",
        "rank",
        "--columns",
        "rank,title",
        "--concurrency",
        2,
        stdin=json.dumps(given),
        exits=1,
    )
    assert list(map(json.loads, said.splitlines())) == [
        {"rank": 0, "title": "At /about"},
        {"rank": 2, "title": "Own"},
    ]
    assert "[NOT_FOUND]" in said.err
    assert cli.json("run", f"(await seedb.read({forum('/about')!r})).content").strip() == TEXT
