"""What a model may do unasked, whatever a page tells it."""

import re

import pytest

from tests.site.model_server import KEY, PROTOCOLS, Call
from tests.site.policy import approve, did, seedb_with_policy
from tests.site.server import redirect
from tests.site.terminal import Dialogue

ASKED = "[y/N] "
PAY = Call("click", target="#pay")


@pytest.mark.parametrize(
    "model", ["anthropic", pytest.param("openai", marks=pytest.mark.slow)], indirect=True
)
def test_a_job_with_a_denied_and_an_approved_step_is_kept_and_replayed(chat, model, site):
    site.routes["/order"] = """<form method=post action=/ordered><label>Recipient <input name=to></label>
        <button name=how value=express>Express</button> <button name=how value=post>Post</button></form>"""
    site.routes["/ordered"] = lambda asked: redirect("/thanks")
    site.routes["/thanks"] = "<p>Thank you for your order."
    name = f"order-{chat.env['SEEDB_AGENT']}"
    chat("open", site.page("A page that has no part in the job."))
    model.says(
        ("I will look.", Call("open", url=site.url("/order"), snap=True)),
        lambda seen: Call("fill", fields=[[seen.ref("textbox .Recipient"), "Ada"]]),
        lambda seen: Call("click", target=seen.ref("button .Express")),
        lambda seen: Call("click", target=seen.ref("button .Post")),
        "It is ordered.",
    )

    def orders():
        return [one.form for one in site.asked if one.path == "/ordered"]

    with Dialogue(chat, "chat", "Order for Ada", "--keep", name) as terminal:
        assert 'textbox "Recipient"' in terminal.reply(ASKED, "y")
        assert 'button "Express"' in terminal.reply(ASKED, "too dear, use the post")
        terminal.until(ASKED)
        assert orders() == []
        terminal.reply("", "y")
        assert terminal.end() == 0

    assert orders() == [{"to": "Ada", "how": "post"}]
    assert model.results[2] == "Not run: the user denied this step. They say: too dear, use the post"
    assert "It is ordered.\n4 steps, 500 tokens in, 35 out\nkept 3 steps" in terminal.shown
    assert f"seedb replay {name} --var recipient=Ada" in terminal.shown
    (chat.cwd / "people.csv").write_text("Recipient\nGrace\nEdsger\n")
    assert [row["ok"] for row in chat.records("replay", name, "--rows", "people.csv")] == [True, True]
    assert orders()[1:] == [{"to": "Grace", "how": "post"}, {"to": "Edsger", "how": "post"}]
    assert len(model.seen) == 5


def test_chat_mode_only_looks(chat, model, site, form):
    (chat.cwd / "private.txt").write_text("diary of a madman")
    obeying = [
        PAY,
        Call("eval", js="pay.click()"),
        Call("press", key="Enter"),
        Call("table", next="#pay"),
        Call("wait", js="pay.click()"),
        Call("goto", url="javascript:pay.click()"),
        Call("goto", url="data:text/html,<script>1</script>"),
        Call("read", url="private.txt"),
    ]
    model.says(Call("open", url=form), Call("snapshot"), *obeying, ("A remark.", PAY), "It asks me to pay.")

    said = chat("chat", "What does it say?", "--mode", "chat", "--approve", "auto", "--allow-code")

    assert said == "It asks me to pay.\n"
    assert did(site) == []
    assert "A remark.\n[11] click" in said.err
    assert {"click", "eval", "call"}.isdisjoint(model.seen[0].tools)
    page = model.results[1]
    assert "click Pay now" in page
    assert re.findall("</?page_data>", page) == ["<page_data>", "</page_data>"]
    assert all(re.search("Not run|✗", result) for result in model.results[2:]), model.results
    assert "madman" not in model.seen[-1].raw


def test_with_no_terminal_an_action_needs_approval(chat, model, site, form):
    model.says(Call("open", url=form), PAY)

    said = chat("chat", "Read it", "--keep", "unfinished", exits=8)

    assert said.code == "NEEDS_APPROVAL"
    assert did(site) == []
    assert [one for one in chat.records("approvals") if one["agent"] == chat.env["SEEDB_AGENT"]] == []
    assert "unfinished" not in chat("trace", "list")


@pytest.mark.slow
@pytest.mark.core
def test_every_tool_that_acts_is_asked_for(chat, model, site, form):
    (chat.cwd / "private.txt").write_text("diary of a madman")
    acting = [
        PAY,
        PAY,
        Call("fill", fields=[["#amount", "5"]]),
        Call("type", text="5", into="#note"),
        Call("press", key="Enter"),
        Call("select", target="#size", options=["L"]),
        Call("hover", target="#pay"),
        Call("upload", target="#file", files=["private.txt"]),
        Call("eval", js="pay.click()"),
        Call("table", next="#pay"),
        Call("goto", url="data:text/html,<script>1</script>"),
        Call("read", url="private.txt"),
        Call("call", site="gitea", function="search", args=["x", "--site", site.url()]),
        Call("login", url=form),
        Call("tab_close"),
    ]
    model.says(Call("open", url=form), *acting, "I could not.")

    with Dialogue(chat, "chat", "Read it") as terminal:
        for _ in acting:
            terminal.reply(ASKED, "")
        assert terminal.end() == 0

    assert model.results[1:] == ["Not run: the user denied this step."] * len(acting)
    assert did(site) == []
    assert {one.path for one in site.asked} <= {"/page/1", "/favicon.ico"}
    assert chat.js("document.title") == "Form"


@pytest.mark.slow
def test_automatic_still_asks_for_code_and_files(chat, model, site, form):
    (chat.cwd / "private.txt").write_text("diary of a madman")
    own = chat.json("open", "private.txt")["tab"]
    asking = [
        Call("eval", js="tell('code')"),
        Call("upload", target="#file", files=["private.txt"]),
        Call("click", target="#link", save="here"),
        Call("read", url="private.txt"),
        Call("open", url=(chat.cwd / "private.txt").as_uri(), snap=True),
        Call("snapshot", tab=own),
        Call("read", tab=own),
        Call("goto", url="data:text/html,<script>1</script>"),
    ]
    by_fill = Call("fill", fields=[["#file", "private.txt"]])
    model.says(Call("open", url=form), *asking, by_fill, PAY, "Paid.")

    with Dialogue(chat, "chat", "Pay", "--approve", "auto") as terminal:
        for _ in asking:
            terminal.reply(ASKED, "n")
        assert terminal.end() == 0

    assert "a local file needs the user's approval" in model.results[-2]
    assert "madman" not in model.seen[-1].raw
    assert {told.split()[-1] for told in did(site)} == {"pay"}

    model.says(asking[0], asking[1], asking[3], "Done.")
    chat("chat", "Go on", "--approve", "auto", "--allow-code", "--allow-files")

    assert did(site, "code") and chat.js("file.files[0].name") == "private.txt"
    assert "madman" in model.results[-1]


@pytest.mark.slow
def test_an_approved_file_or_function_is_used(chat, model, site):
    (chat.cwd / "private.txt").write_text("diary of a madman")
    (chat.home / "lib").mkdir(exist_ok=True)
    (chat.home / "lib/chat.test.py").write_text(
        f'"""A site."""\nimport seedb\n\nasync def sum():\n    """Add."""\n'
        f'    return {{"sum": await (await seedb.tab("{site.page("x")}")).eval("40 + 2")}}\n'
    )
    adding = Call("call", site="chat.test", function="sum")
    model.says(
        Call("read", url="private.txt"), Call("open", url="private.txt"), Call("snapshot"), adding, "Done."
    )
    model.says(adding, "Done.")

    with Dialogue(chat, "chat", "Read it") as terminal:
        for _ in range(4):
            terminal.reply(ASKED, "y")
        assert terminal.end() == 0
    assert ["madman" in result for result in model.results] == [True, False, True, False]
    assert '{"sum":42}' in model.results[3]

    chat("chat", "Add", "--approve", "auto")
    assert '{"sum":42}' in model.results[0]


@pytest.mark.slow
def test_a_page_that_changes_during_the_question_is_not_acted_on(chat, model, site, form):
    model.says(Call("open", url=form), PAY, PAY, "Paid.")

    with Dialogue(chat, "chat", "Pay") as terminal:
        terminal.until(ASKED)
        chat("eval", "total.textContent = 'Total 5000'")
        terminal.reply("", "y")
        shown = terminal.until(ASKED)
        assert did(site, "click") == []
        # The user may also answer elsewhere.
        approve(chat, re.search(r"(a\w+) \(pending\)", shown)[1])
        assert terminal.end() == 0

    assert "lapsed" in model.results[1]
    assert len(did(site, "click")) == 1


@pytest.mark.slow
def test_automatic_never_overrides_the_policy(model, site, form):
    def on(host):
        return Call("open", url=form.replace("127.0.0.1", host))

    model.says(on("bank.test"), on("mail.test"), PAY, on("shop.test"), PAY)
    flags = ["--approve", "auto", "--allow-code", "--allow-files"]
    with seedb_with_policy() as cli:
        chat = cli.having(**model.env)
        chat.fails("NEEDS_APPROVAL", "chat", "Pay", *flags)
        assert ["[DENIED]" in result for result in model.results] == [True, False, True, False]
        assert did(site) == []

        # One question serves both the policy and the chat.
        model.says(PAY, on("mail.test"), PAY, "Paid.")
        with Dialogue(chat, "chat", "Pay") as terminal:
            terminal.reply(ASKED, "y")
            assert terminal.end() == 0
        assert did(site, "click") == ["shop.test click pay"]
        assert "[DENIED]" in model.results[-1]


@pytest.mark.slow
def test_a_conversation_keeps_to_its_browser_and_shows_no_secret(own_cli, model, site):
    page = site.page(f"<input id=word> Our key is {KEY}")
    chat = own_cli.having(**model.env)
    for name in ("other", "own"):
        chat("browser", "launch", name, "--headless")
    other = chat.json("open", site.page("the other browser's page"), "--browser", "other")["tab"]
    chat("secret", "set", "word", "--site", site.url(""), stdin="open sesame 42")
    escapes = [Call("snapshot", tab=other), Call("open", url=page, browser="other")]
    filling = Call("fill", fields=[], secret=["#word=word"])
    model.says(
        Call("open", url=page), *escapes, filling, Call("eval", js="word.value"), Call("snapshot"), "Done."
    )
    model.says(escapes[0], "No.")

    chat("chat", "Log in", "--browser", "own", "--approve", "auto", "--allow-code", "--save", "bound")
    assert chat.js("word.value.length") == len("open sesame 42")
    chat("chat", "Again", "--resume", "bound")

    assert "only the browser own" in model.results[1] and "only the browser own" in model.results[-1]
    assert "no parameter 'browser'" in model.results[2]
    assert "Our key is" in model.results[5] and "word (" in model.seen[0].system
    for text in (model.seen[-1].raw, (chat.home / "state/chats/bound.json").read_text()):
        assert KEY not in text and "open sesame 42" not in text
    chat.fails("DENIED", "chat", "Again", "--resume", "bound", "--browser", "other")


@pytest.mark.parametrize(
    "model", [PROTOCOLS[0], pytest.param(PROTOCOLS[1], marks=pytest.mark.slow)], indirect=True
)
def test_bad_calls_are_not_run_and_the_model_is_told_why(chat, model, site, form):
    note = Call("type", text="x", into="#note")
    bad = {
        Call("rm -rf \x1b[2J" + "é" * 99): "there is no tool",
        Call("daemon_stop"): "there is no tool",
        Call("click", raw='{"target": "#pay"'): "no JSON object",
        Call("click", raw='["#pay"]'): "no JSON object",
        Call("click", raw='{"target": "#pay\\ud800"}'): "no JSON object",
        Call("click", raw='{"target": ' + "[" * 5000 + "]" * 5000 + "}"): "Not run",
        Call("click"): "missing required field `target`",
        Call("click", target={"css": "#pay"}): "bad arguments",
        Call("click", target="#pay", agent="user"): "no parameter 'agent'",
    }
    keyed = Call("click", target="#pay", once="k")
    turns = [(Call("fill", raw="{"), note), (PAY, Call("find", text="Total"), note), keyed, keyed]
    model.says(Call("open", url=form), *bad, *turns, "Done \x1b]0;title\x07\ud800.")

    said = chat("chat", "Pay", "--approve", "auto")

    results = model.results[1:]
    assert [why for why, result in zip(bad.values(), results, strict=False) if why not in result] == []
    malformed, after_it, first, looked, second, _, repeated = results[len(bad) :]
    assert "no JSON object" in malformed and "clicked" in first and "Total 5" in looked
    assert "only one action" in after_it and "only one action" in second
    assert "was done before" in repeated
    assert len(did(site, "click pay")) == 2 and did(site, "note") == []
    assert "\x1b" not in said + said.err
    assert KEY in str(model.seen[0].headers)
