"""Streaming, stopping, saving, the size of the context, and a model's server that fails."""

import json
import signal
import subprocess
import sys
import threading

import pytest

from seedb.common import limits
from tests.site.model_server import KEY, PROTOCOLS, Call, Fault, Reply
from tests.site.policy import did
from tests.site.terminal import Dialogue, on_terminal

PAY = Call("click", target="#pay")
TOO_LONG = {
    "openai": Fault(400, "This model's maximum context length is 8192 tokens.", "context_length_exceeded"),
    "anthropic": Fault(400, "prompt is too long: 210000 tokens > 200000 maximum"),
}
LLAMA_FULL = Fault(
    400, "request (4385 tokens) exceeds the available context size (1024 tokens), try increasing it"
)
both_protocols = pytest.mark.parametrize("model", PROTOCOLS, indirect=True)


def test_a_conversation_streams_stops_and_goes_on(chat, model, site, form):
    held = threading.Event()
    model.says(Reply(("Half a thought", held, " and the rest")), Call("open", url=form), PAY, PAY, "Paid.")

    with Dialogue(chat, "chat") as terminal:
        terminal.reply("> ", "Pay it")
        terminal.until("Half a thought")
        terminal.ctrl_c()
        terminal.reply("\n> ", "/retry")
        held.set()
        terminal.until("[y/N] ")
        terminal.ctrl_c()
        terminal.reply("\n> ", "/approve auto")
        assert did(site) == []
        assert chat.env["SEEDB_AGENT"] not in [one["agent"] for one in chat.records("approvals")]
        terminal.reply("> ", "Yes, go on")
        terminal.until("Paid.")
        terminal.reply("> ", "/exit")
        assert terminal.end() == 0

    assert model.seen[-1].prompts == ["Pay it", "Yes, go on"]
    assert model.results[1].startswith("Not run")
    assert len(did(site, "click")) == 1
    assert terminal.shown.endswith("3 steps, 400 tokens in, 28 out\n")
    assert "Pay it" not in chat("chat", "list")


@pytest.mark.parametrize(
    "model", [PROTOCOLS[0], pytest.param(PROTOCOLS[1], marks=pytest.mark.slow)], indirect=True
)
def test_each_failure_has_its_error_and_loses_nothing(chat, model, site, form):
    limited = Fault(429, "Slow down.", "rate_limit_exceeded", "rate_limit_error")
    failures = [
        ("[BLOCKED] the provider's rate limit", [limited] * 3),
        (
            "[BAD_VALUE] the provider wants a valid key",
            [Fault(401, f"Bad key {KEY}", kind="authentication_error")],
        ),
        (
            "[BAD_VALUE] the provider has no such",
            [Fault(404, "model: scripted", "model_not_found", "not_found_error")],
        ),
        ("[TOO_LARGE] the conversation is too long", [TOO_LONG[model.protocol]]),
        ("[TOO_LARGE] the conversation is too long", [LLAMA_FULL]),
        ("[NETWORK] the model's server failed", [Fault(500, "Oops \x1b[2J", kind="api_error")] * 3),
        ("[NETWORK] the model's reply broke off", [Reply((PAY,), "cut")]),
        ("[NETWORK] the model's reply broke off", [Reply((PAY,), "closed")]),
        ("[NETWORK] the model's reply broke off", [Reply((PAY, b"event: message_delta\ndata: {]\n\n"))]),
        ("[INCOMPLETE] the model's reply was cut", [Reply((PAY,), "length")]),
        ("[EMPTY]", [""]),
        ("[TOO_LARGE] the model's reply is over", [Call("click", target="x" * limits.CHAT_REPLY_CHARACTERS)]),
    ]
    model.says(Call("open", url=form), *(turn for _, turns in failures for turn in turns), "It is a form.")

    with Dialogue(chat, "chat", "--approve", "auto") as terminal:
        terminal.reply("> ", "What is it?")
        for error, _ in failures:
            assert error in terminal.reply("\n> ", "/retry")
        assert "It is a form." in terminal.reply("\n> ", "/exit")
        assert terminal.end() == 0

    assert did(site) == []
    assert (model.seen[-1].prompts, len(model.results)) == (["What is it?"], 1)
    assert KEY not in terminal.shown and "\x1b" not in terminal.shown


@pytest.mark.slow
@both_protocols
def test_a_saved_job_is_listed_resumed_and_removed(own_cli, model, site, form):
    chat = own_cli.having(**model.env)
    model.says(Call("open", url=form), Call("shot"), PAY, Reply(("Pai",), "cut"), "Paid.")

    chat.fails("INCOMPLETE", "chat", "Pay", "--save", "pay", "--approve", "auto", "--max-steps", "2")
    assert did(site) == []
    chat.fails("NETWORK", "chat", "--resume", "pay")
    answer = chat.json("chat", "--resume", "pay")

    assert answer == {"answer": "Paid.", "steps": 0, "input_tokens": 100, "output_tokens": 7}
    assert "Pay" in model.seen[-1].prompts and model.seen[-1].pictures == 1
    assert "steps for this prompt are used up" in model.results[-1]
    [listed] = chat.records("chat", "list")
    assert (listed["name"], listed["prompt"], listed["model"]) == ("pay", "Pay", chat.env["SEEDB_MODEL"])
    chat.fails("BAD_VALUE", "chat", "Another", "--save", "pay")
    file = chat.home / "state/chats/pay.json"
    saved = json.loads(file.read_text())
    for damage, words in [({"format": 2}, "newer seedb"), ({"messages": [7]}, "damaged")]:
        file.write_text(json.dumps(saved | damage))
        assert words in chat.fails("BAD_VALUE", "chat", "More", "--resume", "pay")
        assert json.loads(file.read_text()) == saved | damage
    chat("chat", "rm", "pay")
    assert chat.records("chat", "list") == []
    chat.fails("BAD_VALUE", "chat", "rm", "../tabs")


@pytest.mark.slow
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_a_step_that_is_stopped_is_unknown_when_resumed(chat, model, site, how):
    reached, name = threading.Event(), chat.env["SEEDB_AGENT"]
    site.routes["/pay"] = lambda asked: reached.set() or site.stopping.wait(60) or ""
    page = site.page("<form method=post action=/pay><button id=pay>Pay</button></form>")
    model.says(Call("open", url=page), PAY, "I will check.")

    with Dialogue(chat, "chat", "Pay", "--approve", "auto", "--save", name) as terminal:
        assert reached.wait(90)
        assert "is open" in chat.fails("BAD_VALUE", "chat", "rm", name)
        terminal.process.send_signal(getattr(signal, how))
        assert terminal.end() == {"SIGINT": 130, "SIGKILL": -9}[how]
    chat("chat", "--resume", name)

    assert "outcome is unknown" in model.results[-1]
    assert ("2 steps, 200 tokens in" in terminal.shown) == (how == "SIGINT")


@pytest.mark.slow
def test_a_paused_chat_waits_for_the_user(chat, model, site, form):
    agent = chat.env["SEEDB_AGENT"]
    model.says(Call("open", url=form), lambda seen: chat("pause", agent) and PAY, PAY, "Paid.")

    with Dialogue(chat, "chat", "Pay", "--approve", "auto") as terminal:
        terminal.until("paused: ")
        assert (did(site), len(model.seen)) == ([], 2)
        assert on_terminal(chat, "resume", agent, typed="y\n")[0] == 0
        assert terminal.end() == 0

    assert "paused this agent. Look at the page again" in model.results[1]
    assert len(did(site, "click")) == 1


@pytest.mark.slow
def test_the_context_of_a_long_job_stays_bounded(chat, model, site):
    page = site.page("".join(f"<p><a href=#{n}>Link number {n} of a long page</a>" for n in range(200)))
    model.says(Call("open", url=page), *[Call("snapshot")] * 50, *[Call("read")] * 30, "Done.")

    chat("chat", "Look", limit=170)

    sizes = [sum(map(len, seen.results)) for seen in model.seen]
    assert sizes[2] > 8000
    assert sizes[51] < sizes[3] + 50 * 400
    assert ["Link number 100" in result for result in model.seen[51].results[-3:]] == [False, True, True]
    assert max(sizes) < limits.CHAT_CONTEXT_CHARACTERS + 80 * 400


@pytest.mark.slow
@both_protocols
def test_a_full_context_or_a_refused_picture_is_tried_again_with_less(chat, model, site):
    page = site.page("".join(f"<p><a href=#{n}>Link number {n} of a long page</a>" for n in range(200)))
    model.says(Call("open", url=page), Call("snapshot"), TOO_LONG[model.protocol], Call("shot"))
    model.says(Fault(400, "This model takes no images."), "Done.")

    assert chat("chat", stdin="Look\nat it\n") == "Done.\n"

    assert model.seen[0].prompts == ["Look\nat it"]
    assert len(model.seen[3].results[-1]) < len(model.seen[2].results[-1]) / 2
    assert [seen.pictures for seen in model.seen[-2:]] == [1, 0]


@pytest.mark.slow
def test_a_missing_model_key_or_provider_says_what_to_do(chat, model, site, tmp_path):
    def refusal(*flags, **variables):
        # Every run names the scripted server, so that no provider's own is called.
        return chat.having(**variables).fails("USAGE", "chat", "Hi", "--base-url", model.url, *flags)

    chat.env.pop("ANTHROPIC_API_KEY", None)
    (tmp_path / "anthropic.py").write_text("raise ModuleNotFoundError('anthropic', name='anthropic')")
    assert "no model is chosen" in refusal(SEEDB_MODEL="")
    assert "is not PROVIDER:NAME" in refusal("--model", "gpt")
    assert "no provider 'acme'" in refusal("--model", "acme:x")
    assert "needs ANTHROPIC_API_KEY" in refusal("--model", "anthropic:x")
    assert 'pip install "pydantic-ai-slim[anthropic]' in refusal(
        "--model", "anthropic:x", PYTHONPATH=str(tmp_path)
    )
    assert "no web address" in chat.fails("USAGE", "chat", "Hi", "--base-url", "127.0.0.1:80a")
    assert "no prompt" in chat.fails("USAGE", "chat")
    assert model.seen == []
    site.routes["/v1/chat/completions"] = "<p>A web page"
    chat.fails("NETWORK", "chat", "Hi", "--base-url", site.url("/v1"))


def test_no_other_command_loads_the_model_library():
    code = """
import importlib, pkgutil, sys
import seedb.cli.local, seedb.mcp.http, seedb.sdk.page
for module in pkgutil.iter_modules(seedb.cli.local.__path__):
    importlib.import_module(f"seedb.cli.local.{module.name}")
print(sorted({"pydantic_ai", "openai", "seedb.cli.local.chat"} & sys.modules.keys()))"""

    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout

    assert loaded.strip() == "['seedb.cli.local.chat']"
