"""Pages that are old, sandboxed or built in a way that trips up scripts."""

from pathlib import Path

import pytest

from tests.site.server import Reply


def test_a_script_that_never_comes_is_waited_for_once_and_the_page_is_called_unfinished(cli, show):
    show("<button onclick='this.append(` on`)'>Go</button><script src=/hang></script><p>The rest")

    assert 'button "Go on"' in cli("click", "text=Go", "--timeout", "9")
    assert "not come whole" in cli("snapshot", "--timeout", "9")
    assert "not come whole" in cli("read")
    cli.js("stop()")
    assert "not come whole" not in cli("snapshot") + cli("read")


def test_a_page_that_is_cut_short_says_so(cli, site):
    site.routes["/cut"] = Reply("<p>The start" + " " * 3000, headers={"Content-Length": 99999})

    assert "GET /cut net::ERR_CONTENT_LENGTH_MISMATCH" in cli("open", site.url("/cut"))
    assert "not come whole" in cli("snapshot") and cli.json("read", site.url("/cut"))["partial"]
    cli.fails("NETWORK", "wait", "--load")


def test_a_short_timeout_tells_a_stalled_page_from_a_silent_server(cli, site):
    cli("open")
    stalled = site.page("<link rel=stylesheet href=/hang><script>1</script>")
    assert "answered, but" in cli.fails("TIMEOUT", "goto", stalled, "--timeout", "4")


def test_marks_in_an_xml_document(cli, site):
    site.routes["/data"] = Reply(b"<a><b>x</b></a>", headers={"Content-Type": "application/xml"})
    cli("open", site.url("/data"))
    assert Path(cli.json("shot", "--marks")["path"]).read_bytes().startswith(b"\x89PNG")


def test_a_drop_cap_stays_in_its_word(cli, show):
    show("""<style>span { float: left }</style><p><span>“O</span>nce upon a time.<p><span>A</span> king ruled.
    <p><span>Chapter</span>one<p><span>Q</span>What?""")

    for seen in [cli("snapshot"), cli("read")]:
        assert "“Once upon a time." in seen and "A king ruled." in seen
        assert "Chapterone" not in seen and "QWhat" not in seen


def test_fields_and_images_named_after_dom_members_break_nothing(cli, show):
    show("""<form style="overflow:auto"><p>Tell us who is travelling.</p><label>Wishes <textarea></textarea></label>
    <table><tr><th>Name<th>Age<tr><td>Ann<td>7</table><select aria-label=Deck><option>A<option>B</select>
    <button>Go</button></form><script>
    const form = document.forms[0];
    form.onsubmit = (event) => { log.push('sent'); event.preventDefault() };
    let fields = '', images = '';
    for (const name in form) fields += `<input type=hidden name=${name}>`;
    for (const name in document) images += `<img name=${name} alt="">`;
    form.insertAdjacentHTML('beforeend', fields + images)</script>""")

    assert 'textbox "Wishes"' in cli("snapshot")
    assert "who is travelling" in cli("read")
    assert "who is travelling" in cli("get", "text", "form")
    assert cli.records("table") == [{"Name": "Ann", "Age": "7"}]
    cli("trace", "start", "members")
    cli("select", cli.ref("combobox", "Deck"), "B")
    cli("fill", "getByLabel('Wishes')", "A cot", "--submit")
    cli("click", "text=Go")
    cli("hover", "form")
    cli("trace", "stop")
    assert cli.js("log") == ["sent", "sent"]


@pytest.mark.core
def test_a_page_that_replaces_built_ins_takes_actions_and_eval(cli, show):
    show("""<button onclick="setTimeout(() => this.textContent = 'Done', 300)">Go</button><script>
    Array.prototype.toJSON = Array.prototype.map = Array.prototype.includes = () => 'junk';
    Array.from = Array.isArray = Object.entries = Object.assign = Object.fromEntries = () => 'junk';
    var odd = new Set([NaN]);
    for (const name of 'JSON Map Set Promise Proxy Reflect Number String Boolean Math performance'.split(' '))
      window[name] = function () {};</script>""")

    assert '"Done"' in cli("click", "button")
    assert cli.js(r"""({list: [1, odd, null], text: '"\\\n\x01é😀'})""") == {
        "list": [1, ["NaN"], None],
        "text": '"\\\n\x01é😀',
    }
    given = {"z": [None, 1.5, []], "a": {"__proto__": False}}
    echoed = cli.json("run", f"await (await seedb.tab()).eval('(given) => given', args=[{given}])")
    assert (echoed, list(echoed)) == (given, ["z", "a"])


def test_a_page_whose_sandbox_forbids_scripts_takes_actions(cli, site):
    html = "<a href=#end>Down</a><input type=checkbox aria-label=Agree><button>Idle</button>"
    site.routes["/raw"] = Reply(html, headers={"Content-Security-Policy": "sandbox"})
    cli("open", site.url("/raw"))

    assert cli.json("click", "button")["notes"] == ["nothing changed"]
    assert cli.json("click", "a")["notes"] == []
    cli("check", "input")
    assert cli.js("[location.hash, document.querySelector('input').checked]") == ["#end", True]


@pytest.mark.parametrize(
    "html",
    [
        "<iframe src=/old></iframe>",
        "<object data=/old></object>",
        "<embed src=/old type=text/html>",
        "<frameset cols=50%,50%><frame src=/blank><frame src=/old></frameset>",
    ],
)
def test_a_frame_of_any_kind_with_no_doctype_is_seen_and_clicked(cli, site, html):
    site.routes.update({"/": html, "/blank": "", "/old": "<button onclick='top.pressed = 1'>Inside</button>"})
    cli("open", site.url("/"))

    cli("click", cli.ref("button", "Inside"))

    assert cli.js("pressed") == 1
    assert "Inside" in cli("read")


def test_the_areas_of_an_image_map_are_links(cli, show):
    show("""<div style=height:2000px></div>
    <img usemap=#m width=200 height=100 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
    <map name=m><area coords=0,0,100,100 href=#west alt=West><area shape=circle coords=150,50,20 href=#east alt=East></map>""")

    cli("click", cli.ref("link", "East"))

    assert cli.js("location.hash") == "#east"


def test_a_button_that_pulses_for_ever_is_clicked(cli, show):
    show("""<style>@keyframes pulse {50% {scale: 1.2}}</style>
    <button style="animation: pulse 1s infinite; margin: 50px" onclick="hit(event, 'buy')">Buy</button>""")

    cli("click", "button")

    assert cli.js("log") == ["buy"]


def test_a_trap_field_is_marked_and_not_filled(cli, show):
    show("""<div style="position:absolute;left:-5000px"><input id=trap aria-label=Website></div>
    <input id=real aria-label=Name><div style=height:4000px></div><script>scrollTo(0, 3000)</script>""")

    assert [line.endswith("[off screen]") for line in cli("snapshot").splitlines()[1:]] == [True, False]
    cli.fails("NOT_VISIBLE", "fill", "#trap", "x", "--timeout", "1")
    cli("fill", "#real", "x")
    assert cli.js("[trap.value, real.value]") == ["", "x"]


def test_what_is_not_drawn_is_left_out_and_a_link_labels_no_field(cli, show):
    show("<div style=content-visibility:hidden><button>Never</button></div><a href=#>Home</a><input>")

    assert cli.json("snapshot")["tree"] == '- link "Home" [ref=e1]\n- textbox [ref=e2]'


def test_a_password_prompt_is_need_login(cli, site):
    site.routes["/private"] = Reply("", 401, {"WWW-Authenticate": "Basic realm=staff"})

    cli.fails("NEED_LOGIN", "open", site.url("/private"))


def test_what_listens_for_clicks_in_a_frame_of_its_parents_process_is_seen(cli, site):
    site.routes["/inner"] = "<button onclick=go()>Go</button>"
    site.routes["/outer"] = "<iframe src=/inner></iframe>"
    site.routes["/between"] = f"<iframe src={site.url('/outer')}></iframe>"
    page = site.page(f"<iframe src={site.url('/between', 'other.test')}></iframe>")

    # Which frame Chrome answers first varies.
    for _ in range(3):
        cli("open", page)
        cli("wait", "--load")
        assert 'button "Go"' in cli("snapshot", "-i")
