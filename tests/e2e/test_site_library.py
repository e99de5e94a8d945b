"""`lib list`, `new`, `trust` and `test`, and the guide that uses them."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from seedb.common.places import Places
from seedb_daemon.browsers.launched import profile_folder
from tests.site.cli import SEEDB
from tests.site.modules import install, log_in
from tests.site.server import Reply

GUIDE = Path(__file__).parents[2] / "docs" / "site-functions.md"


def test_the_guide_leads_to_a_tested_function(own_cli, shop):
    """Runs the guide's module and its `$` lines against the shop, then changes the shop and stops it."""
    cli = own_cli
    text = GUIDE.read_text("utf-8").replace("localhost:8000", f"localhost:{shop.port}")
    path = cli.home / "lib" / "localhost.py"
    env = {**cli.env, "PATH": f"{Path(SEEDB).parent}:{cli.env['PATH']}"}
    commands = 0
    for language, block in re.findall(r"```(python|console)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            path.write_text(block, "utf-8")
            assert "needs login" in cli("lib", "test", "localhost", exits=7)
            log_in(cli, shop, "localhost")
        for line, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
            done = subprocess.run(line, shell=True, env=env, cwd=cli.cwd, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            assert all(part.strip() in done.stdout for part in shown.split("…")), f"{line}\n{done.stdout}"
            commands += 1
    assert commands >= 7
    (session,) = shop.sessions
    recordings = list((path.parent / "recordings" / "localhost").glob("*.har"))
    assert len(recordings) == 2 and not any(session in one.read_text() for one in recordings)

    for product in shop.products:
        product["label"] = product.pop("name")
    broken = cli("lib", "test", "localhost", "products", exits=1)
    assert "[CHANGED]" in broken and "`name`" in broken

    shop.stop()
    cli("browser", "close", "default")
    shutil.rmtree(profile_folder(Places.of(cli.env, str(cli.cwd)), "default"))
    assert cli("lib", "test", "localhost", "--replay").count("passed") == 2
    assert not [browser for browser in cli.records("browser", "list") if browser.get("pid")]

    path.write_text(path.read_text("utf-8").replace('"title": product.name', '"title": product.name.upper()'))
    assert "records[0].title was 'Desk lamp, green'" in cli("lib", "test", "localhost", "--replay", exits=1)


OUTCOMES = """
def good():
    '''@example good()'''
    return {"ok": 1}

def empty():
    '''@example empty()'''
    return []

def raises():
    '''@example raises()'''
    raise KeyError("x")

async def refused(status: int):
    '''
    @example refused(401)
    @example refused(403)
    '''
    await seedb.fetch(f"{HOME}{status}?token=private")

def buy():
    '''
    @example buy()
    @writes
    '''
    open("bought", "w")

def costly():
    '''
    @example costly()
    @test skip it spends quota
    '''
"""


def test_lib_test_tells_outcomes_apart(cli, site, tmp_path):
    site.routes |= {f"/{status}": Reply({"user": "private"}, status) for status in (401, 403)}
    module = install(cli, OUTCOMES, HOME=site.url())
    assert cli("lib", "test", module, "--dry").count("skipped") == 7 and not site.asked

    outcomes = cli.records("lib", "test", module, "--junit", "out/report.xml", exits=1)

    statuses = ["passed", "broken", "broken", "needs_login", "blocked", "skipped", "skipped"]
    assert [outcome["status"] for outcome in outcomes] == statuses
    assert "private" not in json.dumps(outcomes) and str(cli.home) not in json.dumps(outcomes)
    assert not (tmp_path / "bought").exists()
    report = ElementTree.parse(tmp_path / "out" / "report.xml").getroot()
    assert report.attrib == {"tests": "7", "failures": "2", "errors": "2", "skipped": "2"}
    assert report.find(".//testcase[@name='empty()']/failure").get("type") == "EMPTY"
    assert "no recording" in cli("lib", "test", module, "good", "--replay", exits=1)
    cli.fails("USAGE", "lib", "test", module, "--replay", "--record")


def test_a_sample_is_marked_and_an_error_sample_can_fail(cli, tmp_path):
    source = (
        "async def get():\n  '''@example get()'''\n  return await seedb.fetch('https://api.sample.test/')"
    )
    module = install(cli, source)
    (tmp_path / "fine.yaml").write_text("- {url: 'https://api.sample.test/', json: {a: 1}}")
    (tmp_path / "refusal.yaml").write_text("- {url: 'https://api.sample.test/', status: 403, json: {}}")

    def evidence():
        return cli.records("lib", "list", module)[0]["functions"][0]["evidence"]

    assert evidence() == "none"
    cli("lib", "test", module, "--record", "--har", "refusal.yaml", exits=1)
    cli("lib", "test", module, "get", "--record", "--har", "fine.yaml", "--expect", "BLOCKED", exits=1)
    assert evidence() == "none"
    cli("lib", "test", module, "--record", "--har", "fine.yaml")
    cli("lib", "test", module, "get", "--record", "--har", "refusal.yaml", "--expect", "blocked")
    assert evidence() == "sample"
    assert cli("lib", "test", module, "--replay").count("passed") == 2

    install(cli, source.replace("await seedb.fetch('https://api.sample.test/')", "{'a': 1}"), module)
    assert "where BLOCKED was expected" in cli("lib", "test", module, "--replay", exits=1)


def test_a_projects_module_runs_only_as_it_was_trusted(cli, tmp_path):
    module = install(cli, "def who(): return {'who': 'user'}")
    folder = tmp_path / ".seedb" / "lib"
    folder.mkdir(parents=True)
    (folder / "_name.py").write_text("NAME = 'project'")
    (folder / f"{module}.py").write_text(
        "import _name\nopen('ran', 'w')\ndef who(): return {'who': _name.NAME}"
    )
    (tmp_path / "below").mkdir()
    below = cli.having(cwd=tmp_path / "below")

    assert "not trusted" in below("lib", "list", module)
    assert "seedb lib trust" in below.fails("DENIED", "call", module, "who")
    below.fails("DENIED", "run", f"await seedb.lib('{module}').who()")
    below("lib", "test", module, exits=1)
    assert not (tmp_path / "below" / "ran").exists()
    below("lib", "trust")
    assert below.records("call", module, "who") == [{"who": "project"}]
    (folder / "_name.py").write_text("NAME = 'changed'")
    below.fails("DENIED", "call", module, "who")
    assert cli.having(cwd=tmp_path.parent).records("call", module, "who") == [{"who": "user"}]


def test_a_module_that_does_not_parse_hides_no_other(cli):
    broken, fine = install(cli, "def ("), install(cli, "def get(): ...\ndef put(*, output=1): ...")
    listed = {module["site"]: module for module in cli.records("lib", "list")}
    assert listed[broken]["problem"].startswith("line 2")
    assert [function["name"] for function in listed[fine]["functions"]] == ["get", "put"]
    assert "news.ycombinator.com" in listed
    assert "line 2" in cli.fails("SCRIPT_ERROR", "call", broken, "get")
    assert "--output" in cli.fails("SCRIPT_ERROR", "call", fine, "put")
    cli("call", fine, "get")


def test_lib_new_never_overwrites(cli, tmp_path):
    path = Path(cli.json("lib", "new", "https://www.new.test/page", "--project")["path"])
    assert path == tmp_path / ".seedb" / "lib" / "new.test.py"
    assert cli.records("lib", "list", "new.test")[0]["trusted"]
    path.write_text("# mine")
    cli.fails("BAD_VALUE", "lib", "new", "new.test", "--project")
    cli.fails("BAD_VALUE", "lib", "new", "../escape")
    assert path.read_text() == "# mine"
