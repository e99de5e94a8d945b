import pytest

from tests.site.server import Reply


def click(cli, show, code, more=""):
    show(f'<button id=go onclick="{code}">Go</button><p id=out></p>{more}')
    return cli.json("click", "#go")


@pytest.mark.core
def test_it_waits_for_a_timer_then_a_request_and_gives_refs(cli, show):
    code = "setTimeout(() => fetch('/slow?ms=300').then(() => out.innerHTML = '<a href=#>Saved</a>'), 300)"

    assert click(cli, show, code)["changes"] == ['+ link "Saved" [ref=e1]']


def test_it_says_when_nothing_changed_and_leaves_no_trace(cli, show):
    assert click(cli, show, "", "<script>before = setTimeout</script>")["notes"] == ["nothing changed"]
    assert cli.js("[before === setTimeout, typeof seedb]") == [True, "undefined"]


def test_errors_and_failed_and_pending_requests_are_reported(cli, show, site):
    site.routes["/broken"] = Reply("", 500)

    report = click(cli, show, "fetch('/broken', {method: 'POST'}); fetch('/hang'); null.x")

    assert report["failed_requests"] == ["POST /broken 500"]
    assert report["pending_requests"] == ["GET /hang"]
    assert report["errors"][0].startswith("TypeError")


def test_polling_a_ticking_clock_and_a_hanging_image_hold_nothing_up(cli, show):
    restless = """<img src=/hang><b id=clock></b><script>setInterval(() => clock.textContent = Date.now(), 5);
    (async () => { for (;;) await fetch('/slow?ms=20&at=' + Date.now()) })()</script>"""

    report = click(cli, show, "out.textContent = 'Done'", restless)

    assert "+ text: Done" in report["changes"]
    assert report["pending_requests"] == []


@pytest.mark.core
def test_a_navigation_is_followed_and_history_works(cli, show, site):
    there = site.page("<title>There</title><h1>Arrived</h1><button>On</button>", "localhost")
    report = click(cli, show, f"location = '{there}'")

    assert (report["navigated"], report["url"], report["title"]) == (True, there, "There")
    assert '+ heading "Arrived"' in report["changes"]
    assert 'button "Go" [ref=' in cli("back", "--snap")
    cli.fails("NAVIGATION_FAILED", "back")
    assert cli.json("forward")["title"] == cli.json("reload")["title"] == "There"


def test_a_navigation_that_never_answers_is_pending_and_can_be_left(cli, show, site):
    show("<a href=/hang>Go</a>")

    assert "request pending: GET /hang" in cli("click", "a", "--timeout", "3")
    assert cli.json("goto", site.page("<title>Alive</title>"))["title"] == "Alive"


@pytest.mark.core
def test_a_popup_becomes_current_and_hands_back_when_it_closes(cli, show, site):
    popup = site.page(
        "<title>Consent</title><button onclick='opener.log.push(1); window.close()'>Allow</button>"
    )
    report = click(cli, show, f"window.open('{popup}')")

    assert [(tab["title"], tab["current"]) for tab in report["new_tabs"]] == [("Consent", True)]
    assert f"current is now {report['tab']}" in cli("click", "text=Allow")
    assert cli.js("log") == [1]


def test_a_middle_click_reports_its_tab(cli, show, site):
    show(f"<a href={site.page('<title>Other</title>')}>Go</a>")

    assert [tab["title"] for tab in cli.json("click", "a", "--middle")["new_tabs"]] == ["Other"]


@pytest.mark.core
def test_dialogs_never_block_whenever_they_open(cli, show, site):
    assert 'alert "Welcome"' in cli("open", site.page("<script>alert('Welcome')</script>"))
    assert cli.js("confirm('Really?')") is False
    assert [one["answer"] for one in cli.records("dialogs")] == ["accepted", "dismissed"]

    # The stylesheet stands for a real server's delay. A dialog that beats the attaching cannot be seen.
    style = "<link rel=stylesheet href=/slow?ms=1000>"
    popup = site.page(style + "<script>alert('Early'); document.title = 'Through'</script>")
    assert click(cli, show, f"window.open('{popup}')")["new_tabs"][0]["title"] == "Through"


def test_a_dialog_in_another_sites_frame_is_answered(cli, show, site):
    inner = site.page("<button onclick='this.textContent = confirm(1)'>Ask</button>", "localhost")
    show(f"<iframe src={inner}></iframe>")

    assert '"true"' in cli("click", "text=Ask", "--timeout", "20")


def test_a_file_chooser_points_to_upload(cli, show):
    show("<input type=file>")

    assert "seedb upload" in cli("click", "input")


def test_wait(cli, show):
    show("""<p id=spin>Loading</p><script>setTimeout(() => { spin.outerHTML = '<button>Ready <b>now</b></button>';
    history.pushState(0, 0, '/done/7') }, 700)</script>""")

    said = cli(
        "wait",
        "--text",
        "ready now",
        "--gone",
        "#spin",
        "--url",
        "*/done/*",
        "--js",
        "document.body",
        "--load",
    )

    assert 'button "Ready now" [ref=e1]' in said
    assert "never" in cli.fails("TIMEOUT", "wait", "--target", "#never", "--timeout", "2")
    cli.fails("JS_ERROR", "wait", "--js", "(")
    cli.fails("USAGE", "wait")


def test_batch_stops_at_the_first_error_and_parses_before_it_runs(cli, show):
    show("<textarea id=t></textarea><button onclick='hit(event, t.value)'>Go</button>")
    script = "\ufeff# a note\r\n\r\nseedb fill #t 'two\r\nlines'\r\nclick button\r\nclick e99\r\nclick button"

    assert "line 2" in cli.fails("USAGE", "batch", stdin="click button\nclik button")
    assert "line 2" in cli.fails("USAGE", "batch", stdin="click button\nclick button --agent user")
    said = cli("batch", stdin=script, exits=5)

    assert said.count("clicked") == 1
    assert "line 6" in said.err
    assert cli.records("batch", stdin="eval log")[0]["result"] == ["two\nlines"]


def test_a_message_that_comes_and_goes_within_the_wait_is_told(cli, show):
    code = "out.textContent = 'Could not save'; busy.hidden = false; fetch('/slow?ms=1500').then(() => { out.remove(); busy.remove() })"

    report = click(cli, show, code, "<p id=busy hidden>Working…</p>")

    assert report["notes"] == ["shown for a moment: Could not save"]


def test_a_link_for_another_program_and_a_dead_link_say_so(cli, show):
    show("<a id=mail href=mailto:shop@example.test>Mail</a> <a id=dead href=http://nowhere.invalid/>Dead</a>")

    assert "another program to open mailto:shop@example.test" in cli("click", "#mail")
    report = cli.json("click", "#dead")
    assert "could not be loaded" in report["notes"][0]
    assert report["changes"] == []


@pytest.mark.parametrize("mode", ["open", "closed"])
def test_a_timer_that_a_listener_in_a_shadow_tree_sets_is_waited_for(cli, show, mode):
    show(f"""<div id=host></div><script>const root = host.attachShadow({{mode: '{mode}'}});
    root.innerHTML = '<button>Next</button>';
    root.firstChild.onclick = () => setTimeout(() => root.innerHTML = '<h2>Step 2</h2>', 500)</script>""")

    assert '+ heading "Step 2"' in cli("click", "text=Next")


def test_a_form_that_the_server_shows_again_says_that_its_refs_are_new(cli, show):
    show("<form method=post><input aria-label=Version><button>Publish</button></form>")

    assert "all its refs are new" in cli("click", "button")


@pytest.mark.parametrize(
    "code",
    [
        "setTimeout(() => setTimeout(done, 400), 300)",
        "fetch('/slow?ms=50').then(() => setTimeout(done, 500))",
        "setInterval(done, 400)",
        "setTimeout(done, 1500)",
    ],
)
def test_nothing_changed_is_not_said_while_a_timer_is_about_to_fire(cli, show, code):
    report = click(cli, show, code, "<script>done = () => out.textContent = 'Done'</script>")

    assert report["changes"] == ["+ text: Done"]
