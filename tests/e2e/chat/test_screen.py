"""The dashboard's Chat screen."""

import threading

import pytest

from tests.site.dashboard import Person, Socket, colour_shown, dashboard, label
from tests.site.model_server import Call, Fault, Reply
from tests.site.policy import did
from tests.site.server import redirect

ORDER = """<title>Order</title><body style="background: #00f"><form method=post action=/ordered>
    <label>Recipient <input name=to></label>
    <button name=how value=express>Express</button> <button name=how value=post>Post</button></form>"""


@pytest.fixture
def address(chat):
    with dashboard(chat) as served:
        yield served


@pytest.fixture
def person(cli, address, own_cli):
    """The shared seedb is the watched one here, so the person's browser has a home of its own."""
    yield Person(own_cli.having(SEEDB_TIMEOUT="80"), cli, address)
    assert "Uncaught" not in own_cli("console", "--errors")


def state_when(socket, wanted):
    watching = socket.start("chat watch")
    while not wanted(state := socket.next(watching)["record"]["state"]):
        pass
    return state


@pytest.mark.slow
@pytest.mark.core
def test_a_job_is_approved_step_by_step_and_kept(person, cli, model, site):
    site.routes |= {
        "/order": ORDER,
        "/ordered": redirect("/thanks"),
        "/thanks": "<p>Thank you for your order.",
    }
    name, held = f"order-{cli.env['SEEDB_AGENT']}", threading.Event()
    model.says(
        Call("open", url=site.url("/order"), snap=True),
        lambda seen: Call("fill", fields=[[seen.ref("textbox .Recipient"), "Ada"]]),
        lambda seen: Call("click", target=seen.ref("button .Express")),
        lambda seen: Call("click", target=seen.ref("button .Post")),
        Reply(("<img src=x> It is ", held, "ordered.")),
    )

    def orders():
        return [one.form for one in site.asked if one.path == "/ordered"]

    person.open("chat").sees("Keep the steps as")
    person.check_accessibility()
    person.fill("Keep the steps as", name)
    person.fill("The job", "Order for Ada")
    person.browser("press", "Enter")
    person.sees('textbox "Recipient"')
    person.sees_element(".stage .target")
    [tab] = [one["tab"] for one in cli.records("tab", "list") if one["url"] == site.url("/order")]
    person.until(f"{colour_shown(tab)}[2] > 200")
    person.check_accessibility()
    person.press("Approve")
    person.confirm_code()
    person.sees('button "Express"')
    person.fill("What to do instead", "too dear")
    person.press("Deny")
    person.sees('button "Post"')
    assert orders() == []
    person.press("Approve")
    person.sees("<img src=x> It is")
    # The job goes on without its page.
    person.browser("reload")
    held.set()
    person.sees("<img src=x> It is ordered.", "4 steps, 500 tokens in")

    assert person.texts(".step .badge") == ["done", "done", "denied", "done"]
    assert orders() == [{"to": "Ada", "how": "post"}]
    assert model.results[2].endswith("They say: too dear")
    person.press("Keep the steps")
    person.sees(f"seedb replay {name} --var recipient=Ada")
    person.check_accessibility()
    cli("tab", "close", tab, "--force")
    cli("replay", name, "--var", "recipient=Grace")
    assert orders()[1:] == [{"to": "Grace", "how": "post"}]


@pytest.mark.slow
def test_errors_stopping_and_saved_conversations(person, cli, model):
    name, held = f"talk-{cli.env['SEEDB_AGENT']}", threading.Event()
    model.says(
        Fault(401, "No such key."), Reply(("Half a thought", held)), Call("tab_list"), "No tabs.", "Yes."
    )

    person.open("chat").fill("Model", "scripted")
    person.fill("The job", "Any tabs?")
    person.press("Start")
    person.sees("is not PROVIDER:NAME")
    person.fill("Model", "openai:scripted")
    person.browser("select", label("Mode"), "Only looks")
    person.press("Start")
    person.sees("wants a valid key")
    person.press("Go on")
    person.sees("Half a thought")
    person.press("Stop")
    person.press("Go on")
    held.set()
    person.sees("No tabs.")
    person.press("Save")
    person.fill("Name", name)
    person.press("Save it")
    person.sees(f"saved as {name}")
    person.press("New chat")
    person.sees("Saved conversations")
    person.check_accessibility()
    person.press(f"Resume {name}")
    person.sees("Any tabs?", "tab_list", "No tabs.")
    person.fill("Message", "Sure?")
    person.press("Send")
    person.sees("Yes.")

    assert model.seen[-1].prompts == ["Any tabs?", "Sure?"]
    assert "click" not in model.seen[-1].tools
    person.press("New chat")
    person.press(f"Delete {name}")
    person.press("Delete")
    person.sees_no(name)
    assert name not in cli("chat", "list")


def test_an_agent_with_the_key_cannot_approve_or_redirect_the_model(address, cli, model, site, form):
    model.says(Call("open", url=form), Call("click", target="#pay"))

    with Socket(address) as socket:
        assert socket.call("chat setup")["result"]["model"] == "openai:scripted"
        assert socket.call("chat start", base_url=site.url())["error"]["code"] == "USAGE"
        socket.call("chat start")
        socket.call("chat send", text="Pay")
        approval = state_when(socket, lambda state: state["approval"])["approval"]

        assert socket.call("chat decide", id=approval["id"], approved=True)["error"]["code"] == "DENIED"
        assert socket.call("chat send", text="And more")["error"]["code"] == "USAGE"
        assert socket.call("chat end")["result"] == []

    assert did(site) == []
    assert approval["id"] not in cli("approvals")
    cli("tab", "close", approval["tab"], "--force")
