"""Pages, frames and popups that move on, or do not, at an awkward moment."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.site.cli import scratch_seedb
from tests.site.desktop import eventually
from tests.site.server import Reply, redirect

COMMENT = "<form method=post action=/sent><input name=comment autofocus></form>"
PAY = "<form method=post action=/pay><button>Pay</button></form>"


def posts(site):
    return [asked.path for asked in site.asked if asked.method == "POST"]


@pytest.mark.core
def test_typing_stops_when_the_page_navigates(cli, site, show):
    site.routes["/results"] = COMMENT
    show("<form action=/results><input name=q></form>")

    said = cli.fails("STALE_REF", "type", "first\n" + "second line " * 40 + "\n", "--into", "input")

    assert "the rest was not typed" in said
    cli("wait", "--target", "[name=comment]")
    assert cli.js("document.forms[0].comment.value") == "" and posts(site) == []


def test_a_form_that_refuses_is_reported_when_typing_ends_on_a_checkbox(cli, site, show):
    show(
        "<form method=post><input id=name><input type=checkbox required title=Terms><button>Join</button></form>"
    )

    assert "Terms" in cli.fails("BAD_VALUE", "type", "Ada\t", "--into", "#name", "--submit")
    assert posts(site) == []


def test_enter_is_not_pressed_in_the_page_that_typing_led_to(cli, site, show):
    show(f"<input oninput='if (value.length == 3) location = `{site.page(COMMENT)}`'>")

    said = cli("type", "123", "--into", "input", "--submit")

    assert "Enter was not pressed" in said and "submitted" not in said and posts(site) == []


@pytest.mark.core
def test_reload_sends_a_form_again_only_when_forced(cli, site, show):
    site.routes["/pay"] = "Paid"
    show(PAY)
    cli("click", "button")

    assert "--force" in cli.fails("DENIED", "reload")
    assert posts(site) == ["/pay"]
    cli("reload", "--force")
    assert posts(site) == ["/pay"] * 2

    site.routes["/pay"] = redirect(site.page("Thanks"))
    show(PAY)
    cli("click", "button")
    cli("reload")
    cli("goto", site.page("Elsewhere"))
    cli("back")
    cli("reload")
    assert posts(site) == ["/pay"] * 3


def test_a_reload_that_brings_no_page(cli, site):
    site.routes["/report"] = "<title>Kept</title>"
    cli("open", site.url("/report"))

    site.routes["/report"] = Reply("", 204)
    assert "stayed" in cli.fails("NAVIGATION_FAILED", "reload")
    site.routes["/report"] = Reply(b"a,b", headers={"Content-Disposition": "attachment; filename=a.csv"})
    assert len(cli.json("reload")["downloads"]) == 1
    site.routes["/report"] = site.routes["/hang"]
    cli.fails("TIMEOUT", "reload", "--timeout", "1")
    assert cli.js("document.title") == "Kept"


def test_a_step_back_that_the_page_cancels(cli, show):
    show("""<button onclick="history.pushState(1, '', '#on')">On</button><script>
    navigation.onnavigate = event => event.navigationType != 'traverse'</script>""")
    cli("click", "button")

    assert "stayed" in cli.fails("NAVIGATION_FAILED", "back")
    assert cli.js("location.hash") == "#on"


def test_a_step_back_that_the_page_puts_off(cli, show):
    show("""<button onclick="history.pushState(1, '', '#on')">On</button><script>navigation.onnavigate = e => {
    if (e.navigationType == 'traverse') e.intercept({precommitHandler: () => fetch('/slow?ms=1500')}) }</script>""")
    cli("click", "button")

    assert "#on" not in cli.json("back")["url"] and cli.js("location.hash") == ""


def test_another_sites_frame_that_awaits_its_server_is_waited_for_once(cli, site, show):
    frame = site.page("<a href=/hang>Away</a>", "other.test")
    show(f"<button onclick='hit(event, 1)'>Go</button><iframe src={frame}></iframe>")

    assert "clicked link" in cli("click", "text=Away")
    assert "loading or busy" in cli("snapshot")
    assert "loading or busy" in cli("snapshot", "--timeout", "2.9")
    cli("click", "text=Go")
    assert cli.js("log") == [1]


def test_a_popup_that_signs_in_and_closes(cli, site, show):
    tell = "<script>opener.postMessage(1, '*'); close()</script>"
    popup = site.page(f"<link rel=stylesheet href=/slow?ms=1000>{tell}", "localhost")
    show(f"""<button onclick="window.open('{popup}')">Sign in</button>
    <script>onmessage = () => document.body.append('Signed in')</script>""")

    said = cli("click", "button")

    assert "it opened a tab, which then closed" in said and "Signed in" in said


@pytest.mark.parametrize(("answer", "title"), [("accept", "true"), ("dismiss", "false")])
def test_a_popups_dialog_gets_the_actions_answer(cli, site, show, answer, title):
    popup = site.page("<link rel=stylesheet href=/slow?ms=1000><script>document.title = confirm()</script>")
    show(f"<a target=_blank href={popup}>Open</a>")

    assert cli.json("click", "a", "--dialog", answer)["new_tabs"][0]["title"] == title


def test_a_popup_that_a_script_writes_and_leaves_open_is_whole(cli, show):
    show("""<button onclick="window.open().document.write('<p>Receipt')">Print</button>""")
    cli("click", "button")
    assert cli("snapshot").endswith("Receipt\n")


@pytest.mark.driver("extension")
@pytest.mark.parametrize("loads", [True, False], ids=["with a page", "blank"])
def test_a_popup_behind_the_users_tab_runs_as_if_in_front(cli, site, show, loads):
    show(f"""<button onclick="window.open('{site.page("x", "localhost") * loads}')">Open</button>""")
    cli("click", "button")
    eventually(lambda: not cli.json("tab", "current")["active"])

    assert cli.js("[!!opener, document.hasFocus(), document.visibilityState]") == [True, True, "visible"]


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_popups_on_another_site_never_crash_their_opener(site):
    """The race needs a busy machine, and even then is lost only once in a hundred popups."""
    popup = site.page("<link rel=stylesheet href=/slow?ms=50><script>close()</script>", "localhost")
    opener = site.page(f"""<button onclick="window.open('{popup}')">Sign in</button>""")

    def sign_in_often(_):
        with scratch_seedb() as cli:
            for _ in range(100):
                cli("open", opener)
                assert "which then closed" in cli("click", "button")
                cli("tab", "close", "--mine")

    with ThreadPoolExecutor() as pool:
        list(pool.map(sign_in_often, range(3)))


def test_a_link_to_a_tab_that_is_open_already(cli, site, show):
    first, second = site.page("1"), site.page("2")
    tab = show(f"<a target=help href={first}>One</a> <a target=help href={second}>Two</a>")
    (popup,) = cli.json("click", "text=One")["new_tabs"]

    assert cli.json("click", "text=Two", "-t", tab)["notes"] == [f"it sent {popup['tab']} to {second}"]


@pytest.mark.core
@pytest.mark.parametrize("control", ["a", "button"])
def test_a_download_in_a_new_tab(cli, site, show, control):
    site.routes["/file"] = Reply(b"a,b", headers={"Content-Disposition": "attachment; filename=a.csv"})
    show("<a target=_blank href=/file>Link</a><button onclick='window.open(`/file`)'>Button</button>")

    (file,) = cli.json("click", control, "--download")["downloads"]

    assert (cli.cwd / file).read_bytes() == b"a,b"
