"""Actions of several inputs, on a page that changes between two of them."""

import pytest

NEWSLETTER = """<dialog id=offer><form onsubmit="log.push('subscribed'); return false">
<button>Subscribe</button></form></dialog>"""
SEARCH = """<form id=form onsubmit="log.push('sent ' + box.value); return false">
<input id=box aria-label=Search><button>Go</button></form>"""
SUBMITS = pytest.mark.parametrize("words", [["fill", "#box", "123"], ["type", "123", "--into", "#box"]])


def dropdown(shown, options, on_pick):
    items = "".join(f"<li role=option>{option}" for option in options)
    return f"""<div><div id=size role=combobox aria-label=Size tabindex=0 aria-expanded=false aria-controls=list
    onclick="ariaExpanded = !(list.hidden = !list.hidden)">{shown}</div><ul id=list role=listbox hidden
    onclick="hidden = true; size.ariaExpanded = false; {on_pick}">{items}</ul></div>"""


@pytest.mark.parametrize(
    "interruption",
    [
        "offer.showModal()",
        "form.outerHTML = '<form><input id=other aria-label=Comment></form>'; other.focus()",
        "form.innerHTML += ''",
    ],
    ids=["dialog", "next view", "re-render"],
)
def test_typing_stops_when_the_field_loses_the_focus(cli, show, interruption):
    show(
        f"{SEARCH}{NEWSLETTER}<script>box.oninput = () => {{ if (box.value == 'the') {{ {interruption} }} }}</script>"
    )

    said = cli.fails("STALE_REF", "type", "the quick fox", "--into", "#box", "--submit")

    assert "after 3 of 13 characters" in said
    assert cli.js("[log, window.other?.value ?? '']") == [[], ""]


def test_typing_follows_the_focus_through_a_form_and_a_re_render(cli, show):
    show("""<form><input id=a aria-label=Card oninput="value.length == 2 && b.focus()"><span id=holder>
    <input id=b aria-label=Date oninput="if (value == '3') { holder.innerHTML += ''; b.focus(); b.value = 3 }">
    </span><input type=checkbox id=c><input id=d></form>""")

    cli("type", "1234\t \t5", "--into", "#a")

    assert cli.js("[a.value, b.value, c.checked, d.value]") == ["12", "34", True, "5"]


@SUBMITS
def test_submit_presses_nothing_in_a_dialog_that_came_up(cli, show, words):
    late = "setTimeout(() => offer.showModal(), 50)"
    show(f"{SEARCH}{NEWSLETTER}<script>box.oninput = () => box.value == '123' && {late}</script>")

    assert "not submitted" in cli.fails("NOT_EDITABLE", *words, "--submit")
    assert cli.js("log") == []


@SUBMITS
def test_a_form_that_sends_itself_is_sent_once(cli, show, words):
    show(f"{SEARCH}<script>box.oninput = () => box.value == '123' && form.requestSubmit()</script>")

    assert "not sent again" in cli(*words, "--submit")
    assert cli.js("log") == ["sent 123"]


@SUBMITS
def test_submit_finds_a_field_that_was_rendered_anew(cli, show, words):
    again = "setTimeout(() => { form.innerHTML += ''; box.value = '123' }, 50)"
    show(f"{SEARCH}<script>box.oninput = () => box.value == '123' && {again}</script>")

    assert "and submitted" in cli(*words, "--submit")
    assert cli.js("log") == ["sent 123"]


@pytest.mark.parametrize("on_pick", ["document.body.append('Out of stock')", "ask.showModal()"])
def test_a_choice_that_did_not_take_is_not_read_from_other_text(cli, show, on_pick):
    show("<dialog id=ask>Change to <b>L</b>?</dialog>" + dropdown("XL", ["M", "L", "XL"], on_pick))

    cli.fails("BAD_VALUE", "select", "#size", "L")


@pytest.mark.parametrize(
    "reset", ["window.size.textContent = 'M'", "setTimeout(() => insured.checked = true, 500)"]
)
def test_a_form_is_not_sent_once_one_field_has_undone_another(cli, show, reset):
    show(f"""<form onsubmit="log.push('sent'); return false"><input type=checkbox id=insured aria-label=Insured>
    {dropdown("M", ["M", "L"], "size.textContent = event.target.textContent")}
    <select aria-label=Item onchange="{reset}"><option>Cap<option>Shirt</select><button>Go</button></form>""")
    size, insured, item = (
        cli.ref("combobox", "Size"),
        cli.ref("checkbox", "Insured"),
        cli.ref("combobox", "Item"),
    )

    cli.fails("BAD_VALUE", "fill", f"{size}=L", f"{insured}=false", f"{item}=Shirt", "--submit")

    assert cli.js("log") == []


def test_a_file_field_that_another_field_empties_is_noted(cli, show, tmp_path):
    (tmp_path / "a.txt").write_text("a")
    show("""<input type=file id=file aria-label=Paper>
    <select aria-label=Kind onchange="file.value = ''"><option>A<option>B</select>""")

    assert "emptied" in cli("fill", f"{cli.ref('button', 'Paper')}=a.txt", f"{cli.ref('combobox', 'Kind')}=B")


@pytest.mark.parametrize(
    "script",
    [
        """card.draggable = true; ondragenter = () => bin.hidden = false;
        ondragover = e => e.preventDefault(); ondrop = e => log.push(e.target.id)""",
        """onpointermove = e => { if (e.buttons && e.clientY > 50) bin.hidden = false };
        onpointerup = e => log.push(e.target.id)""",
    ],
    ids=["html5", "pointer"],
)
def test_a_drop_follows_a_zone_that_the_drag_has_moved(cli, show, script):
    show(f"""<style>* {{ user-select: none }} div {{ height: 60px }}</style><p id=card>Card</p>
    <div id=bin hidden>Bin</div><div id=todo>To do</div><div id=done>Done</div><script>{script}</script>""")

    cli("drag", "#card", "#done")

    assert cli.js("log") == ["done"]


def test_a_drop_stays_where_an_item_of_a_list_made_way(cli, show):
    rows = "".join(f"<div class=row id={name}><b>{name}</b></div>" for name in "abc")
    show(f"""<style>* {{ user-select: none }} .row {{ height: 40px }}</style><main>{rows}</main><script>
    onpointermove = ({{buttons, target}}) => {{ const over = target.closest('.row');
    if (buttons && over && over != a) over[over.offsetTop > a.offsetTop ? 'after' : 'before'](a) }}</script>""")

    cli("drag", "#a b", "#c")

    assert cli.js("document.querySelector('main').textContent") == "bca"


def test_placeholder_rows_are_no_page_of_a_table(cli, show):
    show("""<table><thead><tr><th>N<th>V<tbody id=rows><tr><td>1<td>a<tr><td>2<td>b</table>
    <button onclick="disabled = true; rows.innerHTML = '<tr><td>Loading…<td>';
    fetch('/slow?ms=2600').then(() => rows.innerHTML = '<tr><td>3<td>c<tr><td>4<td>d')">Next</button>""")

    assert [row["N"] for row in cli.records("table", "--next", "auto")] == ["1", "2", "3", "4"]
