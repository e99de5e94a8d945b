import re

import pytest

GO = "<button id=go onclick='hit(event, \"go\")'>Go</button>"
TALL = "<div style='height:3000px'></div>"
STRAY = "<script>addEventListener('click', e => e.target.id === 'go' || hit(e, 'stray'))</script>"
REACHABLE = {
    "under a sticky header": f"<div style='position:fixed;top:0;width:100%;height:70%;background:red'></div>{TALL}{GO}{TALL}",
    "partly covered": f"{GO}<div style='position:absolute;left:0;top:0;width:36px;height:50px'></div>",
    "sliding in": f"<style>@keyframes in {{from {{margin-left:600px}}}} #go {{animation: in .8s}}</style>{GO}",
    "wrapped over two lines": "<p style='width:300px;line-height:4'><span style='margin-left:240px'></span>"
    "<a id=go href=# onclick='hit(event, \"go\")'>go on now please</a>",
    "larger than the window": "<div id=go style='height:5000px;width:5000px' onclick='hit(event, \"go\")'></div>",
    "a card with a button in its middle": "<div id=go onclick='event.target === this && hit(event, \"go\")' "
    "style='display:grid;place-items:center;width:200px;height:90px'>Card<button>Delete</button>x</div>",
    "re-rendered when hovered": "<div id=box onmouseenter='this.innerHTML += \"\"'>" + GO + "</div>",
    "under a veil that lifts": f"{GO}<div id=v style='position:fixed;inset:0'></div><script>setTimeout(() => v.remove(), 900)</script>",
}


@pytest.mark.parametrize("case", REACHABLE)
def test_a_click_reaches_its_element_and_nothing_else(cli, show, case):
    show(REACHABLE[case] + STRAY)
    cli("click", "#go", "--timeout", "20")

    assert cli.js("log") == ["go"]


def test_covered_names_the_cover_and_its_close_control(cli, show):
    show(f"""{GO}<div style='position:fixed;inset:0'></div><div id=d role=dialog aria-label=Newsletter
    style='position:fixed;top:40%'><button>Subscribe</button>
    <button aria-label=Close onclick='d.previousSibling.remove(); d.remove()'></button></div>""")

    said = cli.fails("COVERED", "click", "#go", "--timeout", "2")
    cli("click", re.search(r"seedb click (e\d+)", said)[1])
    cli("click", "#go")

    assert 'covered by dialog "Newsletter"' in said
    assert cli.js("log") == ["go"]


def test_what_comes_over_the_element_as_the_pointer_arrives_is_not_clicked(cli, show):
    show(f"""{GO}<button id=trap hidden style='position:fixed;inset:0;width:100%' onclick='hit(event, "trap")'></button>
    <script>go.onmousemove = () => trap.hidden = false</script>""")

    cli.fails("COVERED", "click", "#go", "--timeout", "2")
    assert cli.js("log") == []


@pytest.mark.core
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_click_goes_through_transformed_frames(cli, show, site, host):
    buttons = "".join(f"<button onclick='top.postMessage({n}, \"*\")'>B{n}</button>" for n in range(9))
    middle = site.page(f"<iframe style='margin:30px;scale:.7' src={site.page(buttons)}></iframe>", host)
    show(f"""<iframe src={middle} style='margin:900px 200px;width:420px;height:260px;transform:rotate(25deg) scale(1.3)'>
    </iframe><script>onmessage = e => log.push(e.data)</script>""")

    cli("click", "text=B6", "--timeout", "20")

    cli("wait", "--js", "log.length")
    assert cli.js("log") == [6]


def test_a_frame_under_its_parents_veil_is_covered(cli, show, site):
    inner = site.page("<button onclick='top.postMessage(1, \"*\")'>Pay</button>", "localhost")
    show(
        f"<iframe src={inner}></iframe><div style='position:fixed;inset:0' onclick='hit(event, 0)'>Wait</div>"
    )
    cli("wait", "--text", "Pay")

    cli.fails("COVERED", "click", "text=Pay", "--timeout", "2")
    assert cli.js("log") == []


def test_a_frame_without_scripts_can_be_used(cli, show):
    show("<iframe sandbox srcdoc='<label><input type=checkbox> Agree</label>'></iframe>")
    cli("check", "getByLabel('Agree')")

    assert "[checked]" in cli("snapshot")


def test_modifiers_and_a_native_select(cli, show):
    show(
        "<p id=p onclick='hit(event, [event.shiftKey, event.altKey])'>x</p><select><option>Post<option>Courier"
    )
    cli("click", "#p", "--modifiers", "shift,Alt")
    cli("click", "#p")

    assert cli.js("log") == [[True, True], [False, False]]
    assert "seedb select e1 OPTION\noptions: Post [selected] | Courier" in cli("click", "select")


@pytest.mark.core
@pytest.mark.parametrize("line", ["mouse click 10 20", "click canvas", "press a"])
def test_input_reaches_a_page_that_has_painted_nothing_yet(cli, site, line):
    blank = "<canvas></canvas><script>var got = 0; onmousedown = onkeydown = () => got++</script>"
    cli("batch", stdin=f"open {site.page(blank)}\n{line}")

    assert cli.js("got") == 1


def test_the_mouse_and_held_keys_serve_a_canvas(cli, show):
    show("""<body style=margin:0><canvas id=c width=300 height=300></canvas><script>
    for (const type of ['mousedown', 'mouseup', 'wheel'])
      c.addEventListener(type, e => hit(e, [type, e.offsetX, e.offsetY, e.deltaY ?? e.shiftKey].join()))</script>""")
    lines = [
        "key down Shift",
        "mouse click 10 20",
        "key up Shift",
        "mouse drag 1 2 100 200",
        "mouse wheel 5 5 -120",
    ]
    cli("batch", stdin="\n".join([*lines, "mouse down 7 7", "mouse move 8 9", "mouse up"]))

    assert cli.js("log") == [
        *("mousedown,10,20,true", "mouseup,10,20,true", "mousedown,1,2,false", "mouseup,100,200,false"),
        *("wheel,5,5,-120", "mousedown,7,7,false", "mouseup,8,9,false"),
    ]
    cli.fails("BAD_VALUE", "mouse", "click", "5", "99999")


def test_a_pointer_drag_reaches_a_zone_below_the_fold(cli, show):
    show(f"""<div id=card style='width:80px;user-select:none'>Card</div>{TALL}<div id=zone>Zone</div><script>
    let moves = 0; card.onpointerdown = () => {{ onpointermove = () => moves++;
      onpointerup = e => hit(e, [document.elementFromPoint(e.x, e.y).id, moves > 3]) }}</script>""")
    cli("drag", "#card", "#zone")

    assert cli.js("log") == [["zone", True]]


def test_a_drop_that_the_page_refuses_is_an_error(cli, show):
    show(
        "<div id=card draggable=true>Card</div><p id=wall style='margin:99px' ondrop='hit(event, 1)'>Wall</p>"
    )

    cli.fails("BAD_VALUE", "drag", "#card", "#wall")
    assert cli.js("log") == []


@pytest.mark.core
def test_scrolling_loads_more_and_says_when_the_end_is_reached(cli, show):
    show(f"""<div id=box style='height:99px;overflow:auto'>{TALL}</div>{TALL}<p id=end>End</p><script>
    new IntersectionObserver(([one], watch) => {{ if (!one.isIntersecting) return; watch.disconnect();
      fetch('/slow?ms=100').then(() => end.insertAdjacentHTML('afterend', `<p>Fresh</p>{TALL}`)) }}).observe(end)</script>""")

    assert "at 200 of" in cli("scroll", "down", "--px", "200", "--in", "#box")
    assert cli.js("[box.scrollTop, scrollY]") == [200, 0]
    loaded = cli("scroll", "bottom")
    assert "+ text: Fresh" in loaded
    assert "at the bottom" not in loaded
    assert "at the bottom" in cli("scroll", "bottom")


def test_a_click_follows_a_button_that_a_fields_message_pushes_down(cli, show):
    show("""<input onblur="error.hidden = false"><p id=error hidden style=height:80px>Required</p>
    <div><button onmousedown="hit(event, 'down')" onclick="hit(event, 'save')">Save</button></div>""")
    cli("focus", "input")

    assert cli.json("click", "button")["notes"] == []
    assert cli.js("log") == ["down", "save"]


def test_a_button_that_is_replaced_under_the_press_is_reported(cli, show):
    show("""<button onmousedown="this.outerHTML = '<button onclick=log.push(1)>Go</button>'">Go</button>""")

    assert "may not count" in cli("click", "button")
    assert cli.js("log") == []


@pytest.mark.parametrize(
    "first_click",
    ["this.closest('li').remove()", "question.hidden = false"],
    ids=["the next row moves up", "a question covers it"],
)
def test_half_of_a_double_click_never_lands_on_another_control(cli, show, first_click):
    row = """<li><button onclick="hit(event, '{0}'); {1}">Delete</button> {0}"""
    show(f"""<ul>{"".join(row.format(name, first_click) for name in ["Ada", "Grace", "Linus"])}</ul>
    <button id=question hidden style="position:fixed;inset:0" onclick="hit(event, 'yes')">Yes</button>""")

    assert "only once" in cli.fails("COVERED", "click", "li:first-child button", "--double")
    assert cli.js("log") == ["Ada"]


@pytest.mark.parametrize(
    "first_click",
    [
        "",
        "files.innerHTML += ''",
        "files.insertAdjacentHTML('beforeend', '<p style=position:fixed;inset:0>')",
    ],
    ids=["nothing changes", "it is rendered again", "a selection box covers it"],
)
def test_a_double_click_goes_on_where_no_other_control_would_get_it(cli, show, first_click):
    show(f"""<ul id=files onclick="hit(event, event.detail); if (event.detail == 1) {{ {first_click} }}"
    ondblclick="hit(event, 'open')"><li><button>Report</button> 1 kB<li><button>Notes</button> 2 kB</ul>""")

    cli("click", "text=Report", "--double")

    assert cli.js("log") == [1, 2, "open"]


def test_a_row_is_clicked_beside_the_button_that_fills_most_of_it(cli, show):
    show("""<table><tr onclick="hit(event, 'row')" style=cursor:pointer><td>Order 1<td style=width:900px>
    <button style=width:100%;height:40px onclick="event.stopPropagation(); hit(event, 'delete')">Delete</button></table>""")

    cli("click", "tr")

    assert cli.js("log") == ["row"]


def test_a_menu_that_opens_a_while_after_the_pointer_comes_is_reported(cli, show):
    show(
        """<div onmouseenter="setTimeout(() => menu.hidden = false, 400)">Account<a id=menu href=# hidden>Leave</a></div>"""
    )

    assert 'link "Leave" [ref=' in cli("hover", "div")


def test_an_inert_button_is_disabled(cli, show):
    show("<div inert><button onclick=log.push(1)>Go</button></div>")

    cli.fails("DISABLED", "click", "button", "--timeout", "1")
    assert cli.js("log") == []


def test_a_widget_is_not_covered_by_its_own_parts(cli, show):
    show("""<div id=editor style="position:relative;width:400px"><div style="position:relative;width:3px;height:0;overflow:hidden">
    <textarea id=keys aria-label=Code style=position:absolute></textarea></div><div id=lines style=height:80px>let a</div></div>
    <div id=bar style=display:flex><button style=flex:1>Yes</button><button style=flex:1>No</button></div>
    <script>lines.onclick = (event) => hit(event, 'lines'); bar.onclick = (event) => hit(event, 'bar')</script>""")

    cli("click", "#editor")
    cli("click", cli.ref("textbox", "Code"))

    assert "a control inside it" in cli.fails("COVERED", "click", "#bar", "--timeout", "1")
    assert cli.js("log") == ["lines", "lines"]


@pytest.mark.parametrize("target", ["text=ten", "getByText(/t[e]n\\b(?= boats)/)"])
def test_a_target_that_names_words_lands_on_them(cli, show, target):
    filler = "and so on " * 150
    show(f"<p style='width:200px;height:150px;overflow:auto'>Tents {filler} for ten boats {filler}</p>")

    cli("click", target, "--double")

    assert cli.js("getSelection().toString().trim()") == "ten"


def test_thin_lines_of_a_drawing_are_clicked_on_their_stroke(cli, show):
    show("""<svg width=500 height=400 viewBox="0 0 250 200" fill=none stroke=black onclick="hit(event, event.target.id)">
    <g id=group><path id=arc d="M10 10 Q 15 170 240 160" /></g><line id=post x1=245 x2=245 y1=5 y2=99 /></svg>""")

    for target in ["#arc", "#group", "#post"]:
        cli("click", target)

    assert cli.js("log") == ["arc", "arc", "post"]


def test_a_mark_is_reached_through_its_charts_clear_layer_but_not_through_a_painted_one(cli, show):
    show("""<div style=position:relative><svg width=300 height=99><rect id=bar x=200 width=20 height=99 />
    <rect id=hidden width=20 height=99 /><rect width=99 height=99 fill=red /></svg>
    <div style="position:absolute;top:0;left:100px;width:200px;height:99px" onclick="hit(event, event.offsetX)"></div></div>""")

    cli("click", "#bar")

    cli.fails("COVERED", "click", "#hidden", "--timeout", "1")
    assert cli.js("log") == [110]


def test_a_field_is_not_named_after_unrelated_text(cli, show):
    show("""<header>Harbour office</header><div><input id=a></div><h1>Orders</h1><div><input id=b></div>
    <p>Updated today</p><div style=margin-top:200px><input id=c></div>
    <div>Berth</div><div><input id=d></div><div style=display:flex><span style=flex:1>Flag</span><input id=e></div>
    <div><button>Help</button> Crew</div><input id=f>
    <section aria-label=Cargo><div><button>Bold</button></div><textarea></textarea></section>""")

    names = re.findall(r'textbox (?:"(.*?)" )?\[ref', cli("snapshot"))
    assert names == ["", "", "", "Berth", "Flag", "Crew", "Cargo"]


def test_a_button_that_its_page_pans_to_on_focus_is_clicked(cli, show):
    show("""<div style=overflow:hidden;position:relative;height:99px><button onclick="hit(event, 'far')"
    onfocus="style.top = 0" style=position:absolute;top:-900px>Far</button></div>""")

    cli("click", "button")

    assert cli.js("log") == ["far"]
