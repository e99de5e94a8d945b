import threading

from seedb.common.places import bundled
from tests.site.server import Reply

SKILL = bundled("skill") / "seedb"
SEARCH = '''
import seedb

async def search(query: str, *, limit: int = 5):
    """Search."""
    return await seedb.fetch("{api}", params={{"q": query}})
'''


def test_it_is_installed_where_agents_look_and_loses_no_edit(own_cli):
    home = own_cli.home / "user"
    cli = own_cli.having(HOME=str(home), USERPROFILE=str(home), CLAUDE_CONFIG_DIR="")
    folders = [home / ".claude/skills/seedb", home / ".agents/skills/seedb"]

    assert cli.json("skill", "install")["paths"] == [str(folder) for folder in folders]

    assert all((folder / "examples/research.py").is_file() for folder in folders)
    (folders[0] / "SKILL.md").write_text("mine")
    assert cli("skill", "install").err.count("SKILL.md.old") == 1
    assert (folders[0] / "SKILL.md.old").read_text() == "mine"
    cli("skill", "install", "project/skills")
    for folder in [*folders, cli.cwd / "project/skills/seedb"]:
        assert (folder / "SKILL.md").read_text("utf-8") == cli("skill", "show")
    (home / "file").write_text("")
    cli.fails("BAD_VALUE", "skill", "install", home / "file")


def test_research_asks_six_sites_at_once_outlives_a_failure_and_resumes(own_cli, site):
    names = [f"site{number}.test" for number in range(6)]
    together = threading.Barrier(6, timeout=60)
    (own_cli.home / "lib").mkdir()
    hits = {}
    for name in names:
        (own_cli.home / "lib" / f"{name}.py").write_text(SEARCH.format(api=site.url(f"/{name}")))
        page = site.page(f"<title>Tea</title><p>{name} steeps it for three minutes.", name)
        hits[name] = [{"url": page, "title": f"Tea at {name}"}, {"url": "file:///secret.txt"}]
        reply = Reply("no", 403) if name == names[2] else hits[name]
        site.routes[f"/{name}"] = lambda asked, reply=reply: (together.wait(), reply)[1]
    hits[names[0]].insert(1, {"url": site.url("/gone"), "title": "Gone"})
    research = ["run", "-f", SKILL / "examples/research.py", "green tea", "--sites", ",".join(names)]

    report = own_cli(*research)

    assert report == (own_cli.cwd / "research/sources.md").read_text()
    assert f"{names[2]}: [BLOCKED]" in report
    assert f"{site.url('/gone')}: [NOT_FOUND]" in report
    assert "secret" not in report
    cited = [line.split() for line in report.splitlines() if "Tea at" in line]
    assert [words[3] for words in cited] == [name for name in names if name != names[2]]
    for words in cited:
        saved = (own_cli.cwd / words[-1]).read_text()
        assert words[5] in saved and f"{words[3]} steeps" in saved

    site.routes[f"/{names[2]}"] = hits[names[2]]
    site.asked.clear()
    assert f"Tea at {names[2]}" in own_cli(*research)
    assert [asked.path for asked in site.asked if "q" in asked.query] == [f"/{names[2]}"]
