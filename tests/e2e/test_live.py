"""What the daemon gives a dashboard: live pictures, takeover, and the user's rights."""

import base64
import json

import pytest

import seedb
from seedb.protocol import live
from seedb.protocol.actions import Click
from seedb.protocol.policy import ApprovalsApprove
from seedb.protocol.watching import Box, Resume
from seedb_daemon.util.jpeg import jpeg_size
from tests.site.cli import scratch_seedb
from tests.site.policy import FORM, RULES, asks, did
from tests.site.server import Site, redirect
from tests.site.shop import PASSWORD
from tests.site.terminal import on_terminal
from tests.site.users_chrome import choose_in_popup, eventually
from tests.site.watcher import click_at, pressing, watching

PLACED = "position: absolute; left: 40px; top: 60px; width: 100px; height: 30px"
_COLOUR = """(async () => {
  const picture = await createImageBitmap(await (await fetch("data:image/jpeg;base64,%s")).blob());
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  pen.drawImage(picture, -picture.width / 2, -picture.height / 2);
  return [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)].map((part) => Math.round(part / 255));
})()"""
RED, BLUE = [1, 0, 0], [0, 0, 1]


@pytest.fixture
def page(cli):
    with watching(cli) as watcher:
        yield watcher


@pytest.fixture
def restricted(cli):
    yield lambda: (cli.home / "policy.toml").write_text(RULES)
    (cli.home / "policy.toml").unlink(missing_ok=True)


def colour_of(picture, cli):
    """The colour in its middle, as the current tab decodes it."""
    return cli.js(_COLOUR % base64.b64encode(picture.jpeg).decode())


def code_of(attempt):
    with pytest.raises(seedb.Error) as raised:
        attempt()
    return raised.value.code


@pytest.mark.core
def test_viewers_share_a_background_tabs_pictures_and_it_stays_awake(cli, site, show, page):
    tab = show("<body style='background: red'><button onclick='hit(event, 1)'>Go</button>")
    size = cli.js("[innerWidth, innerHeight]")
    front = show("")
    cli("tab", "activate", front)
    assert {one.tab for one in page.stream(live.LiveTabs())} >= {tab, front}

    small = page.stream(live.LivePictures(id=tab, size=200, per_second=2))
    first = next(small)
    assert (max(jpeg_size(first.jpeg)), colour_of(first, cli)) == (200, RED)
    assert [first.width, first.height] == size
    # The last of a burst must come, though the slow viewer misses those before it.
    flicker = "for (let n = 0; n < 20; n++) { await new Promise(requestAnimationFrame); %s }"
    cli(
        "eval", flicker % "document.body.style.background = n == 19 ? 'blue' : `rgb(${n * 9} 0 0)`", "-t", tab
    )
    small.until(lambda picture: colour_of(picture, cli) == BLUE)

    large = page.stream(live.LivePictures(id=tab, size=800))
    large.until(lambda picture: max(jpeg_size(picture.jpeg)) == 800)
    cli("goto", site.page("<body style='background: red'>", "other.test"), "-t", tab)
    for viewer in (small, large):
        viewer.until(lambda picture: colour_of(picture, cli) == RED)
        viewer.close()

    cli("back", "-t", tab)
    cli("click", "button", "-t", tab)
    assert cli.json("eval", "new Promise(requestAnimationFrame).then(() => log)", "-t", tab) == [1]
    last = page.stream(live.LivePictures(id=tab))
    next(last)
    cli("tab", "close", tab)
    assert code_of(lambda: list(last)) == "NO_TAB"


def test_only_an_unlocked_page_sees_past_the_policy(cli, site, show, page, restricted):
    bank = cli.json("open", site.page("<body style='background: red'>", "bank.test"))["tab"]
    framing = show(f"<iframe src={site.page('Balance', 'bank.test')}></iframe>")
    running = page.stream(live.LivePictures(id=bank))
    assert next(running).jpeg
    restricted()
    show("")

    assert running.until(lambda picture: picture.withheld).jpeg == b""
    page.ask_for_rights()
    assert bank not in {one.tab for one in page.stream(live.LiveTabs())}
    assert all(next(page.stream(live.LivePictures(id=tab))).withheld for tab in (bank, framing))

    rights = page.unlock()
    assert bank in {one.tab for one in page.stream(live.LiveTabs())}
    assert colour_of(next(page.stream(live.LivePictures(id=bank))), cli) == RED
    # The rights are to see, and not to act as an agent on a denied site.
    page.caller = page.caller.having(tab=bank)
    assert code_of(lambda: page.call(Click(target="body"))) == "DENIED"

    seeing, control = page.stream(live.LivePictures(id=bank)), page.take_over(bank)
    next(seeing)
    rights.close()
    seeing.until(lambda picture: picture.withheld)
    assert code_of(lambda: next(control)) == "DENIED"


def test_the_users_rights_take_a_step_at_a_terminal(cli, site, page, restricted):
    restricted()
    tab = cli.json("open", site.page(f"{FORM}<style>#pay {{{PLACED}}}</style>", "shop.test"))["tab"]
    id = asks(cli, "click", "#pay")
    picture = page.call(live.ApprovalPicture(id=id))
    assert picture.jpeg and picture.boxes == [Box(40, 60, 100, 30)]

    _, code = page.ask_for_rights()
    cli.fails("DENIED", "unlock", code, stdin="y\n")
    assert on_terminal(cli, "unlock", code, typed="n\n")[0] == 8
    assert on_terminal(cli, "unlock", "WRONG", typed="y\n")[0] == 2
    for request in [ApprovalsApprove(id=id), Resume(), live.TakeoverInput(id=tab, inputs=click_at(50, 70))]:
        assert code_of(lambda request=request: page.call(request)) == "DENIED"
    assert code_of(lambda: page.take_over(tab)) == "DENIED"

    page.unlock()
    with watching(cli) as another:
        another.ask_for_rights()
        assert code_of(lambda: another.call(ApprovalsApprove(id=id))) == "DENIED"
    assert did(site) == []
    cli("pause", cli.env["SEEDB_AGENT"])
    page.call(ApprovalsApprove(id=id))
    page.call(Resume())
    cli("click", "#pay")
    assert did(site, "click") == ["shop.test click pay"]


@pytest.mark.driver("extension")
def test_the_popup_unlocks_or_refuses(chrome, page):
    with chrome.popup() as popup:
        refused, code = page.ask_for_rights()
        choose_in_popup(popup, code, "Refuse")
        assert code_of(lambda: next(refused)) == code_of(lambda: page.call(Resume())) == "DENIED"

        granted, code = page.ask_for_rights()
        assert code in choose_in_popup(popup, code, "Unlock")
        assert next(granted).unlocked and page.call(Resume())


@pytest.mark.core
def test_in_a_takeover_the_user_acts_and_the_agent_waits(cli, show, page):
    tab = show(f"""<input id=box style="{PLACED}" onclick="hit(event, 'click')" value=old>
        <body style="height: 5000px" onkeyup="event.key == 'Shift' && hit(event, 'let go')"
          onkeydown="event.key == 'F2' && log.push(prompt('Name?', 'none'))">""")
    page.unlock()
    assert code_of(lambda: page.send(tab, *click_at(50, 70))) == "USAGE"
    control = page.take_over(tab)

    cli.fails("PAUSED", "open")
    assert "taken over" in cli.fails("PAUSED", "snapshot", "--agent", "another", "-t", tab)
    assert code_of(lambda: page.take_over(tab)) == "PAUSED"
    page.send(tab, *click_at(50, 70), *pressing("a", "KeyA", 65, ["Control"]), *pressing("é"))
    page.send(tab, live.TextInput(" pasted!"), *pressing("Backspace", "Backspace", 8))
    page.send(tab, *pressing("F2", "F2", 113))
    assert next(control).dialog == live.PageDialog("prompt", "Name?", "none")
    page.send(tab, live.DialogAnswer(accept=True, text="Ada"))
    assert next(control).dialog is None
    page.send(tab, live.WheelInput(300, 300, dy=400), live.KeyInput("down", "Shift", "ShiftLeft", 16))
    control.close()

    cli("paused", "--wait")
    assert cli.js("[box.value, log]") == ["é pasted", ["click", "Ada", "let go"]]
    assert eventually(lambda: cli.js("scrollY") == 400)
    assert [one["command"] for one in cli.records("audit", "--by", "user")][-2:] == ["take over", "hand back"]


@pytest.mark.driver("extension")
@pytest.mark.slow
def test_pictures_and_input_agree_in_a_zoomed_tab(cli, chrome, site, page):
    url = site.page(f"{FORM}<style>#pay {{{PLACED}}}</style>", "zoomed.test")
    tab = cli.json("open", url)["tab"]
    with chrome.popup() as popup:
        popup(
            f"chrome.tabs.query({{url: {json.dumps(url)}}}).then(([tab]) => chrome.tabs.setZoom(tab.id, 2))"
        )
    width = eventually(lambda: cli.js("devicePixelRatio == 2 && innerWidth"))

    page.stream(live.LivePictures(id=tab)).until(lambda picture: abs(picture.width - width) <= 1)
    page.unlock()
    control = page.take_over(tab)
    page.send(tab, *click_at(135, 85))
    control.close()
    cli("paused", "--wait")

    assert eventually(lambda: did(site, "click")) == ["zoomed.test click pay"]


@pytest.mark.slow
def test_with_no_display_the_user_logs_in_through_a_takeover(shop):
    with scratch_seedb(DISPLAY="", WAYLAND_DISPLAY="") as cli, watching(cli) as page, Site() as dashboard:
        assert "seedb dashboard" in cli.fails("NO_BROWSER", "login", shop.url("/login"))
        next(page.stream(live.DashboardServing(port=dashboard.port)))
        page.unlock()

        with cli.start("login", shop.url("/login")) as waiting:
            assert "dashboard" in waiting.stderr.readline()
            [tab] = [one.tab for one in page.stream(live.LiveTabs()) if one.wants_login]
            control = page.take_over(tab)
            for text in ("ada", PASSWORD):
                page.send(tab, *pressing("Tab", "Tab", 9), *(key for one in text for key in pressing(one)))
            page.send(tab, *pressing("Enter", "Enter", 13))
            eventually(lambda: any(one.path == "/account" for one in shop.asked))
            control.close()

        assert waiting.returncode == 0
        assert "Account of ada" in cli("open", shop.url("/account"))


def test_a_password_typed_in_a_takeover_is_masked_in_the_request_log(cli, site, show, page):
    send = "event.key == 'Enter' && (fetch('/in', {method: 'POST', body: `x=${word.value}`}), word.remove())"
    tab = show(f'<input id=word type=password style="{PLACED}" onkeydown="{send}">')
    page.unlock()
    control = page.take_over(tab)
    page.send(tab, *click_at(50, 70), live.TextInput("swordfish"), *pressing("Enter", "Enter", 13))
    eventually(lambda: any(one.body == b"x=swordfish" for one in site.asked))
    control.close()
    cli("paused", "--wait")

    [sent] = cli.records("net", "log", "--filter", "/in")
    shown = cli("net", "show", sent["id"])
    assert "x=" in shown and "swordfish" not in shown


@pytest.mark.slow
def test_a_new_daemon_refuses_a_dashboard_that_has_not_reconnected_yet(own_cli, site):
    with watching(own_cli) as page:
        next(page.stream(live.DashboardServing(port=site.port)))
        own_cli("daemon", "stop")

        assert "dashboard" in own_cli.fails("DENIED", "open", site.page(FORM))


@pytest.mark.core
def test_no_command_reaches_a_dashboard(cli, site, page):
    with Site() as dashboard:
        url = dashboard.page(FORM)
        tab = cli.json("open", url)["tab"]
        serving = page.stream(live.DashboardServing(port=dashboard.port))
        next(serving)
        site.routes["/there"] = redirect(url)

        for words in [
            ("click", "#pay"),
            ("snapshot",),
            ("eval", "1"),
            ("shot",),
            ("open", site.url("/there")),
        ]:
            assert "dashboard" in cli.fails("DENIED", *words)
        for host in ("127.0.0.1", "LOCALHOST", "127.1"):
            cli.fails("DENIED", "read", url.replace("127.0.0.1", host))
        assert url not in cli("tab", "list")
        assert next(page.stream(live.LivePictures(id=tab))).withheld
        assert did(dashboard) == []

        serving.close()
        eventually(lambda: cli("click", "#pay", exits=None).status == 0)
