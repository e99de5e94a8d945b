"""`run`, and the SDK in an ordinary program."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import seedb
from seedb.protocol.catalog import commands
from tests.site.modules import install


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("1 + 1", 2),
        ("await seedb.sleep(0)\n{'a': '茶'}", {"a": "茶"}),
        ("n = 2\ndef twice(): return n * 2\nif n: return twice()\n0", 4),
        ("await seedb.sleep(0)\nfor n in range(9):\n  if n == 3: return [n]", [3]),
        ("import asyncio\nasync def main(): return 5\nasyncio.run(main())", 5),
        ("try:\n  return 1\nexcept Exception:\n  return 2", 1),
        ("print('aside'); x = 1", None),
    ],
)
def test_run_gives_the_last_expression_or_return(cli, code, value):
    assert cli.json("run", code) == value


def test_a_script_has_its_arguments_output_and_status(cli, tmp_path):
    script = "import os, sys\r\nprint(seedb.args)\r\nos.system('echo child')\r\nsys.exit(4)\r\n"
    (tmp_path / "job.py").write_bytes(b"\xef\xbb\xbf" + script.encode())
    assert cli("run", "-f", "job.py", "-o", "--help", exits=4) == "['-o', '--help']\nchild\n"
    assert cli("run", "-", stdin="print('first')\n'last'") == "first\nlast\n"


def test_a_bad_script_says_where(cli):
    assert "<code>:2: KeyError" in cli.fails("SCRIPT_ERROR", "run", "x = {}\nx['a']")
    assert "<code>:1: SyntaxError" in cli.fails("SCRIPT_ERROR", "run", "x = (")
    cli.fails("NO_TAB", "run", "await seedb.tab('t99999')")
    cli.fails("TIMEOUT", "run", "await seedb.sleep(60)", "--timeout", 0.2)
    cli.fails("TIMEOUT", "run", "import time\nwhile True: print('.'); time.sleep(0.05)", "--timeout", 0.2)
    cli.fails("BAD_VALUE", "run", "-f", "absent.py")
    cli.fails("USAGE", "run")


def test_a_large_result_goes_to_a_file(cli):
    said = cli("run", "[{'n': n} for n in range(5000)]")
    assert len(said) < 600 and "a list of 5,000, the first an object with n" in said
    assert json.loads(Path(said.splitlines()[0]).read_text())[-1] == {"n": 4999}
    assert Path(cli.json("run", "'x' * 20", "--max", 10)["path"]).read_text() == "x" * 20


def test_a_script_calls_site_functions(cli):
    module = install(
        cli, "def one(n): return {'n': n}\nasync def many(n):\n  for i in range(n): yield {'n': i}"
    )
    code = f"site = seedb.lib('{module}')\n"
    code += "[await site.one(7), await site.many(2), [r async for r in site.many(1)]]"
    assert cli.json("run", code) == [{"n": 7}, [{"n": 0}, {"n": 1}], [{"n": 0}]]


def test_an_ordinary_program_starts_the_daemon_and_drives_a_page(own_cli, site):
    site.routes["/api"] = {"ok": True}
    program = f"""
import asyncio, seedb
async def main():
    tab = await seedb.open({site.page("<title>Here</title>")!r})
    lent = await seedb.tab({site.url()!r})
    print(await tab.eval("document.title"), await tab.fetch("/api"), await lent.eval("location.pathname"))
    (current,) = [found.tab for found in await seedb.tabs() if found.current]
    print(current == tab.id == (await seedb.tab()).id)
asyncio.run(main())
"""
    done = subprocess.run([sys.executable, "-c", program], env=own_cli.env, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("Here {'ok': True} /\nTrue\n", "")


def test_a_tab_has_a_method_for_every_page_command():
    names = {kind.command for kind in commands().values() if kind.on_tab} - {"tab current"}
    assert [name for name in sorted(names) if not hasattr(seedb.Tab, name.replace(" ", "_"))] == []


def test_a_script_uses_cookies_routes_and_the_log(cli, site):
    code = f"""
    tab = await seedb.open({site.page("", "tools.test")!r})
    await tab.cookies_set("a", "1", http_only=True)
    route = await tab.net_route_add("/api", body="routed")
    text = await tab.eval("fetch('/api').then(reply => reply.text())")
    (logged,) = await tab.net_log("/api")
    await tab.net_route_rm(route.id)
    found = [text, logged.status, await tab.net_route_list(), await tab.cookie("a")]
    await tab.cookies_clear()
    answer = await tab.cdp("Runtime.evaluate", {{"expression": "6 * 7"}})
    [*found, await tab.cookies(), answer["result"]["value"]]
    """
    assert cli.json("run", code) == ["routed", 200, [], "1", [], 42]


def test_a_script_takes_data_out_of_a_page(cli, site, tmp_path):
    page = site.page("<table><tr><th>Name<tr><td>茶<tr><td>Cake</table><script>console.log('hello')</script>")
    code = f"""
    tab = await seedb.open({page!r})
    await tab.storage_set("k", "v")
    found = [await tab.table(), await tab.get("text", "th"), await tab.exists("#absent")]
    [*found, await tab.storage_get("k"), (await tab.console())[0].text, await tab.shot("page.png")]
    """
    rows = [{"Name": "茶"}, {"Name": "Cake"}]
    assert cli.json("run", code) == [rows, "Name", False, "v", "hello", str(tmp_path / "page.png")]
