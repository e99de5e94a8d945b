"""`webmcp list` and `webmcp call`."""

import pytest

from tests.site.cli import scratch_seedb
from tests.site.policy import approve, asks
from tests.site.server import OFFLINE_FLAGS

OFFER = """<ul id=list></ul><script>
const offer = (name, execute, more) =>
  document.modelContext.registerTool({name, description: `Does ${name}`, execute, ...more});
</script>"""
TOOLS = f"""{OFFER}<script>
const inputSchema = {{type: "object", properties: {{text: {{type: "string"}}}}, required: ["text"]}};
offer("add", ({{text}}) => {{
  list.append(Object.assign(document.createElement("li"), {{textContent: text}}));
  return {{content: [{{type: "text", text: `added ${{text}}`}}]}};
}}, {{inputSchema}});
offer("count", async () => ({{items: list.children.length}}), {{annotations: {{readOnlyHint: true}}}});
offer("fail", () => {{ throw new Error("out of stock") }});
offer("leave", () => new Promise(() => location = "/slow?ms=0"));
</script>"""


def names(cli):
    return sorted(tool["name"] for tool in cli.records("webmcp", "list"))


@pytest.mark.core
def test_open_mentions_the_tools_and_a_call_reports_its_changes_and_result(cli, site):
    assert "offers 4 tools: seedb webmcp list" in cli("open", site.page(TOOLS))
    tools = {tool["name"]: tool for tool in cli.records("webmcp", "list")}
    assert tools["add"]["input_schema"]["required"] == ["text"]
    assert [name for name, tool in tools.items() if tool["read_only"]] == ["count"]

    said = cli("webmcp", "call", "add", '{"text": "lamp"}')
    assert "result: added lamp" in said and said.count("lamp") == 2
    assert cli.json("webmcp", "call", "count")["result"] == {"items": 1}

    assert "out of stock" in cli.fails("JS_ERROR", "webmcp", "call", "fail")
    for given in ("{}", "[1]", "{text"):
        cli.fails("BAD_VALUE", "webmcp", "call", "add", given)
    cli.fails("NO_OPTION", "webmcp", "call", "none", "--timeout", "1")
    assert cli.js("list.textContent") == "lamp"

    assert cli.json("webmcp", "call", "leave")["navigated"]
    assert names(cli) == []
    cli("back")
    assert names(cli) == ["add", "count", "fail", "leave"]


def test_a_forms_tool_fills_it_and_says_whether_it_was_sent(cli, site):
    site.routes["/found"] = lambda asked: f"Found {asked.query['q']}"
    form = (
        "<form action=/found toolname={} tooldescription=Search {}><input name=q><button>{}</button></form>"
    )
    cli("open", site.page(form.format("draft", "", "One") + form.format("search", "toolautosubmit", "Two")))

    assert "not sent yet" in cli("webmcp", "call", "draft", '{"q": "lamp"}')
    assert cli.js("document.forms[0].q.value") == "lamp"
    cli("webmcp", "call", "search", '{"q": "kettle"}')
    assert cli.js("document.body.innerText") == "Found kettle"


def test_a_call_is_a_write_on_the_site_of_its_frame(cli, site):
    policy = cli.home / "policy.toml"
    frame = site.page(f"{OFFER}<script>offer('inner', () => list.textContent = 'done')</script>", "localhost")
    cli("open", site.page(f"{TOOLS}<iframe allow=tools src={frame}></iframe>"))
    assert "inner" in names(cli)
    try:
        policy.write_text('[sites]\n"localhost" = "deny"\n"127.0.0.1" = "read"')
        assert "inner" not in names(cli)
        cli.fails("DENIED", "webmcp", "call", "count")

        policy.write_text('[sites]\n"localhost" = "ask"')
        shown = approve(cli, asks(cli, "webmcp", "call", "inner"))
        assert "inner" in shown and "localhost" in shown
        assert cli.json("webmcp", "call", "inner")["result"] == "done"
    finally:
        policy.unlink()


@pytest.mark.driver("extension")
@pytest.mark.slow
def test_tools_that_the_users_tab_offered_earlier_are_found(cli, chrome, site):
    frame = site.page(f"{OFFER}<script>offer('inner', () => 1)</script>")
    target = chrome.open(url := site.page(f"{TOOLS}<iframe src={frame}></iframe>"))
    [tab] = [one["tab"] for one in cli.records("tab", "list") if one["url"] == url]

    cli = cli.having(SEEDB_TAB=tab)
    assert names(cli) == ["add", "count", "fail", "leave"]
    assert "may offer more" in cli("webmcp", "list").err
    cli("reload")
    assert "inner" in names(cli) and not cli("webmcp", "list").err
    chrome.close(target)


@pytest.mark.slow
def test_a_browser_without_webmcp_says_so(site):
    flags = " ".join(f"'{flag}'" for flag in [*OFFLINE_FLAGS, "--enable-features="])
    with scratch_seedb(SEEDB_CHROME_ARGS=flags) as cli:
        cli("open", site.page(""))

        assert "WebMCP" in cli.fails("UNSUPPORTED", "webmcp", "list")
