"""Controls whose page keeps the value apart from the element. Each test asks the page's own state."""

import pytest

# A list of three towns under the box. `kept` is what the page has chosen.
SUGGESTING = """<input id=box {}><ul id=list role=listbox hidden style="position:absolute;margin:0"></ul>
<script>var kept = 'Oslo';
const open = to => {{ list.hidden = !to; box.ariaExpanded = to }};
box.oninput = () => {{ open(true); list.innerHTML = ['Oslo', 'Lima 30', 'Lima 3']
  .filter(town => town.includes(box.value)).map(town => `<li role=option style=height:40px>${{town}}`).join('') }};
list.onmousedown = event => {{ event.preventDefault(); box.value = kept = event.target.textContent; open(false) }};
box.onblur = () => {{ open(false); {} }}</script>"""

RELAY = """<div style="position:relative;min-height:60px"><pre id=view></pre>
<textarea id=keys style="position:absolute;top:0;opacity:0;width:1px"></textarea></div>
<script>var text = 'old', all = false;
const put = added => { view.textContent = text = all ? added : text + added; all = false; keys.value = '' };
keys.onkeydown = event => { all = event.key == 'a' };
keys.oninput = () => put(keys.value.replaceAll('\\n', '\\n  '));
keys.oncopy = event => { event.clipboardData.setData('text/plain', text); return false };
keys.onpaste = event => { put(event.clipboardData.getData('text/plain')); return false };
put('')</script>"""


@pytest.mark.core
def test_a_searchable_select_gets_the_very_option_or_an_error(cli, show):
    show(SUGGESTING.format("role=combobox aria-label=Town aria-controls=list", "box.value = kept"))

    cli("fill", "#box", "Lima 3")
    assert cli.js("kept") == "Lima 3"
    cli.fails("NO_OPTION", "fill", "#box", "Pune")
    assert cli.js("[kept, box.value]") == ["Lima 3", "Lima 3"]


@pytest.mark.parametrize("marks", ["type=search role=combobox", "role=combobox aria-label='Search towns'"])
def test_a_search_box_only_takes_the_text(cli, show, marks):
    show(SUGGESTING.format(marks, ""))

    assert "option" in cli("fill", "#box", "Lima 3")
    assert cli.js("[kept, box.value, document.activeElement.id]") == ["Oslo", "Lima 3", "box"]


@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        ("role=combobox aria-label='Search for option'", ""),
        ("style='border:1px solid'", "role=combobox style=border-color:transparent"),
    ],
)
def test_a_select_that_filters_with_a_search_box_gets_its_option(cli, show, outer, inner):
    box, rest = SUGGESTING.format(f"type=search aria-controls=list {inner}", "box.value = kept").split("<ul")
    show(f"<div {outer}>{box}</div><ul{rest}")

    cli("fill", "#box", "Lima 3")
    assert cli.js("kept") == "Lima 3"


@pytest.mark.parametrize("face", ["<input id=face value=Oslo>", "<div id=face>Oslo</div>"])
def test_a_face_with_no_role_stands_for_its_hidden_select(cli, show, face):
    show(f"""<div><select id=town hidden><option>Oslo<option>Lima</select>{face}
    <div id=list hidden style=position:absolute><p>Oslo<p>Lima</div></div>
    <script>face.onclick = () => list.hidden = false;
    list.onclick = ({{ target }}) => {{
      town.value = face.value = face.textContent = target.textContent; list.hidden = true }}</script>""")

    cli("fill", "#face", "Lima")
    assert cli.js("town.value") == "Lima"


@pytest.mark.parametrize(
    ("marks", "target"),
    [
        ("", "#face"),
        ("role=combobox aria-labelledby=name", "#name"),
        ("aria-haspopup=listbox aria-labelledby='name face'", "#face"),
    ],
)
def test_a_select_is_known_by_its_plea_or_reached_by_its_label(cli, show, marks, target):
    show(f"""<div><label id=name>Town</label><div id=face {marks} onclick="list.hidden = false">Select an option</div></div>
    <div id=list hidden style=position:absolute onclick="face.textContent = event.target.textContent; hidden = true">
    <p>Oslo<p>Lima</div>""")

    cli("fill", target, "Lima")
    assert cli.js("face.textContent") == "Lima"


def test_a_face_with_the_role_of_a_list_is_opened(cli, show):
    show("""<div id=face role=listbox tabindex=0 aria-controls=list onclick="list.hidden = false">None</div>
    <div id=list hidden onclick="face.textContent = event.target.textContent; hidden = true"><p role=option>Lima</div>""")

    cli("fill", "#face", "Lima")
    assert cli.js("face.textContent") == "Lima"


def test_a_box_that_shows_once_its_frame_is_clicked_is_filled(cli, show):
    show("""<form onsubmit="log.push('sent'); return false">
    <div id=frame onclick="box.hidden = false; box.focus()">Cargo <input id=box hidden></div></form>
    <div id=trap>Name <input hidden oninput="log.push(value)"></div>""")

    cli("fill", "#frame", "rope", "--submit")
    cli.fails("NOT_EDITABLE", "fill", "#trap", "tar")
    assert cli.js("[box.value, log]") == ["rope", ["sent"]]


def test_a_box_with_no_role_is_opened_if_it_looks_like_a_select(cli, show):
    show("""<div id=frame style="position:relative;border:1px solid;width:200px;display:flex">
    <span id=shown style=position:absolute;pointer-events:none>Select</span>
    <input id=box style=border:0;width:180px><svg width=12 height=12></svg></div>
    <div id=list hidden style=position:absolute><p>Oslo<p>Lima</div>
    <script>var kept; frame.onmousedown = () => list.hidden = false;
    list.onclick = ({ target }) => { kept = shown.textContent = target.textContent; list.hidden = true }</script>""")

    cli("fill", "#box", "Lima")
    assert cli.js("kept") == "Lima"


@pytest.mark.parametrize("place", ["top:100%", "bottom:100%"])
def test_a_list_that_typing_brings_up_is_found_at_the_foot_of_the_screen(cli, show, place):
    show(f"""<div style="margin:calc(100vh - 30px) 0 300px;position:relative"><input id=box name=town>
    <div id=list hidden style="position:absolute;{place};width:150px;line-height:30px"><div>Lima</div></div></div>
    <script>var kept; box.oninput = () => list.hidden = false;
    list.onclick = ({{ target }}) => {{ kept = box.value = target.textContent; list.hidden = true }}</script>""")

    cli("fill", "#box", "Lima")
    assert cli.js("kept") == "Lima"


@pytest.mark.parametrize("old", ["", "Oslo"])
def test_a_box_that_refuses_a_list_gets_its_old_value_back(cli, show, old):
    show(f"<input id=box value='{old}' oninput='value = value.slice(0, 6)'>")

    assert "its old value again" in cli.fails("BAD_VALUE", "fill", "#box", "Lima, Peru")
    assert cli.js("box.value") == old


def test_a_placeholder_that_was_there_before_is_no_choice(cli, show):
    show("""<input id=box role=combobox aria-controls=menu placeholder=Lima readonly onclick="menu.hidden = false">
    <div id=menu role=listbox hidden onclick="hidden = true"><div role=option>Lima</div></div>""")

    assert "did not take" in cli.fails("BAD_VALUE", "fill", "#box", "Lima")


def test_a_box_that_gives_way_to_its_twin_for_editing_is_filled_there(cli, show):
    show("""<p><input id=face value=$5.00><input id=own name=amount value=5 hidden></p><script>
    face.onfocus = () => { face.hidden = true; own.hidden = false; own.focus() };
    own.onblur = () => { own.hidden = true; face.hidden = false; face.value = '$' + own.value }</script>""")

    cli("fill", "#face", "12.5")
    assert cli.js("[own.value, face.value]") == ["12.5", "$12.5"]


def test_a_list_that_draws_only_once_its_scrolling_pauses_is_searched_whole(cli, show):
    show("""<div id=face role=combobox tabindex=0 aria-controls=list aria-expanded=false>None</div>
    <div id=list role=listbox hidden style="height:200px;overflow:auto;position:relative">
    <div id=rows style=height:2000px></div></div><script>var timer;
    const draw = () => rows.innerHTML = Array.from({ length: 12 }, (_, n) => n + Math.floor(list.scrollTop / 20))
      .map(n => `<div role=option style="position:absolute;top:${n * 20}px;height:20px">Row ${n}</div>`).join('');
    const open = is => { list.hidden = !is; face.ariaExpanded = is; draw() };
    face.onclick = () => open(true);
    list.onscroll = () => { clearTimeout(timer); timer = setTimeout(draw, 100) };
    list.onclick = ({ target }) => { face.textContent = target.textContent; open(false) }</script>""")

    cli("fill", "#face", "Row 50")
    assert cli.js("face.textContent") == "Row 50"


def test_a_button_that_looks_like_a_select_is_followed_as_it_is_drawn_anew(cli, show):
    show("""<div id=whole style=width:200px><div id=top></div><div id=list hidden style=position:absolute><p>Oslo<p>Lima</div></div>
    <button id=next type=button style=width:200px onclick="log.push('next')">Next <i>›</i></button>
    <script>var kept = 'Choose'; const draw = () => whole.firstChild.innerHTML = `<button type=button class=face
      style=width:100%;display:flex;justify-content:space-between><span>${kept}</span><svg width=12 height=12></svg></button>`;
    whole.onclick = ({ target }) => { if (target.matches('p')) kept = target.textContent; list.hidden = !list.hidden; draw() };
    draw()</script>""")

    assert "unverified" not in cli("fill", ".face", "Lima")
    cli.fails("NOT_EDITABLE", "fill", "#next", "Lima")
    assert cli.js("[kept, log]") == ["Lima", []]


def test_a_widget_that_ignores_its_hidden_select_is_worked_itself(cli, show):
    show("""<select id=sent hidden><option>Post<option>Courier</select><div style=width:99px
      onclick="list.hidden = !list.hidden"><span id=face>Post</span></div><div id=list hidden style=position:absolute
      onclick="sent.value = face.textContent = event.target.textContent; hidden = true"><p>Post<p>Courier</div>""")

    cli("select", "#sent", "Courier")

    assert cli.js("[sent.value, face.textContent]") == ["Courier", "Courier"]


@pytest.mark.core
def test_a_code_editor_gets_its_whole_document_exactly(cli, show):
    show(RELAY)

    cli("fill", "#keys", "if a:\n    b()\n\nc()")

    assert cli.js("text") == "if a:\n    b()\n\nc()"


def test_a_code_editor_that_changes_the_indentation_is_an_error(cli, show):
    show(RELAY + "<script>keys.onpaste = null</script>")

    assert "it now holds 'a\\n  b'" in cli.fails("BAD_VALUE", "fill", "#keys", "a\nb")
    assert cli.js("text") == "a\n  b"


def test_a_mask_that_works_by_keys_gets_keys(cli, show):
    show("""<input id=box><script>var kept = '';
    box.onkeypress = event => { box.value = kept += event.key; return false };
    box.onkeydown = event => { if (event.key == 'Backspace') box.value = kept = '' }</script>""")

    cli("fill", "#box", "ab12")

    assert cli.js("kept") == "ab12"


def test_a_country_code_that_moves_beside_the_field_is_a_success(cli, show):
    show("""<p><span id=code>+1</span><input id=box
      oninput="if (value.startsWith('+47')) { code.textContent = '+47'; value = value.slice(3) }">""")

    assert "with '+47' beside it" in cli("fill", "#box", "+4791234567")
    assert cli.js("box.value") == "91234567"


def test_a_failure_says_what_the_form_would_still_send(cli, show):
    show(
        """<form><input id=box oninput="if (value) sent.value = value = 'guess'"><input type=hidden name=sent id=sent>"""
    )

    assert "but its form would send 'guess'" in cli.fails("BAD_VALUE", "fill", "#box", "soon")
    assert cli.js("[box.value, sent.value]") == ["", "guess"]


def test_text_that_is_dropped_on_leaving_is_typed_again_and_called_unverified(cli, show):
    show("<input id=box onblur=\"value = ''\"><input id=other>")

    assert "unverified" in cli("fill", "#box", "lamp")
    assert cli.js("box.value") == "lamp"
    cli("snapshot")
    cli.fails("BAD_VALUE", "fill", "e1=oil", "e2=wick")


@pytest.mark.core
def test_text_never_reaches_a_field_that_takes_the_focus(cli, show):
    show("""<input id=pin type=password onselect="chat.focus()" onfocus="setTimeout(() => chat.focus())">
    <input id=chat oninput="log.push(value)">""")

    cli("fill", "#pin", "hunter2", exits=None)

    assert cli.js("[log, chat.value]") == [[], ""]


@pytest.mark.parametrize("words", [["fill", "#first", "4071"], ["type", "4071", "--into", "#first"]])
def test_a_code_is_spread_over_its_boxes(cli, show, words):
    box = "maxlength=1 size=1 oninput='setTimeout(() => this.nextSibling?.focus(), 40)'>"
    show(f"<p><input id=first {box}" + f"<input {box}" * 3)

    cli(*words)

    assert cli.js("[...document.querySelectorAll('input')].map(box => box.value)") == list("4071")


def test_sliders_are_moved_and_let_go(cli, show):
    show("""<input id=range type=range value=10 onkeyup="log.push(+value)">
    <div id=thumb role=slider tabindex=0 aria-valuenow=0 aria-valuemax=50 style=width:200px;height:20px></div>
    <script>var level = 0; thumb.onkeydown = event => { level += { ArrowRight: 5, ArrowLeft: -5 }[event.key] ?? 0;
      setTimeout(() => thumb.ariaValueNow = level, 50) }</script>""")

    cli("fill", "#range", "55")
    cli("fill", "#thumb", "35")
    assert cli.js("[log, level]") == [[55], 35]
    assert "went from 35 to 40" in cli.fails("BAD_VALUE", "fill", "#thumb", "41")


@pytest.mark.parametrize("value", [3, 55, 100])
def test_a_slider_that_hears_only_of_the_pointer_gets_its_value(cli, show, value):
    show("<input id=range type=range value=10 onmouseup='log.push(+value)'>")

    cli("fill", "#range", str(value))
    assert cli.js("log") == [value]


def test_a_tree_item_is_checked_by_its_tick_and_a_radio_group_by_a_label(cli, show):
    show("""<div role=tree><div id=item role=treeitem aria-checked=false><i style=display:inline-block;width:16px;height:16px
      onclick="item.ariaChecked = true"></i> Lima</div></div>
    <fieldset id=ship><label><input type=radio name=s>Post</label><label><input type=radio name=s id=fast>Courier</label>""")

    cli("check", "#item")
    cli("select", "#ship", "Courier")

    assert cli.js("[item.ariaChecked, fast.checked]") == ["true", True]


@pytest.mark.parametrize("marks", ["role=grid", ""])
def test_a_grids_cell_is_opened_set_and_confirmed(cli, show, marks):
    show(
        f"<table {marks}><tr><td id=fixed>Rope<td id=cell>14</table>"
        + """<script>cell.ondblclick = () => {
      cell.innerHTML = '<input id=box value=14>'; box.focus();
      box.onkeydown = event => event.key == 'Enter' && log.push(cell.textContent = box.value) }</script>"""
    )

    cli("fill", "#cell", "999")
    cli.fails("NOT_EDITABLE", "fill", "#fixed", "Tar")

    assert cli.js("log") == ["999"]


def test_a_cell_is_opened_through_the_frame_that_marks_it_as_selected(cli, show):
    show("""<table role=grid><tr><td id=cell>14</table><div id=mark style=position:fixed></div><script>
    cell.onclick = () => { const { x, y, width, height } = cell.getBoundingClientRect();
      mark.style.cssText += `left:${x}px;top:${y}px;width:${width}px;height:${height}px` };
    mark.ondblclick = () => { mark.innerHTML = '<input id=box>'; box.focus();
      box.onkeydown = ({ key }) => { if (key == 'Enter') { log.push(cell.textContent = box.value); mark.remove() } } }
    </script>""")

    cli("fill", "#cell", "999")
    assert cli.js("log") == ["999"]
