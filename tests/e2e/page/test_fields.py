import re

import pytest


def values(cli):
    return cli.js(
        "[...document.querySelectorAll('input, textarea, select')].map(f => f.type === 'checkbox' ? f.checked : f.value)"
    )


@pytest.mark.core
def test_pairs_fill_every_kind_of_field_and_submit(cli, show, tmp_path):
    (tmp_path / "card.txt").write_bytes("\ufeffDear 第一\r\nBye".encode())
    show("""<form onsubmit='hit(event, "sent"); return false'><input><textarea></textarea><input type=date>
    <select><option>Post<option value=c>Courier</select><input type=checkbox><input><button>Send</button></form>""")
    cli("snapshot")

    cli(
        "fill",
        "e1=-5 a=b 🙂",
        "e2=@card.txt",
        "e3=2031-03-09",
        "e4=Courier",
        "e6=@@me",
        "e5=TRUE",
        "--submit",
    )

    assert values(cli) == ["-5 a=b 🙂", "Dear 第一\nBye", "2031-03-09", "c", True, "@me"]
    assert cli.js("log") == ["sent"]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("type=number value=3", "many"),
        ("type=date value=2031-03-09", "2031-02-30"),
        ("type=range max=10 value=3", "11"),
        ("maxlength=3 value=abc", "abcd"),
        ("value=one", "two\nlines"),
        ("value=12 oninput=\"value = value.replace(/\\D/g, '')\"", "3a4"),
        ("value=12 oninput=\"value = value.replace('.', '')\"", "3.5"),
        ("value=old oninput=\"setTimeout(() => value = 'old', 200)\"", "new"),
    ],
)
def test_a_value_that_the_field_cannot_hold_leaves_the_old_one(cli, show, field, value):
    show(f"<input {field}>")
    before = values(cli)

    cli.fails("BAD_VALUE", "fill", "input", value)

    assert values(cli) == before


def test_a_mistake_in_the_last_pair_leaves_the_first_field_alone(cli, show):
    show("<input><input type=number>")
    cli("snapshot")

    cli.fails("BAD_VALUE", "fill", "e1=new", "e2=many")
    assert values(cli) == ["", ""]


def test_a_reformatted_value_is_reported_but_a_password_never_shown(cli, show):
    show("""<input id=tel oninput="value = value.replace(/(\\d{3})(\\d+)/, '($1) $2')">
    <input id=pin type=password oninput='value = value.toUpperCase()'>""")

    assert "reformatted the value to '(555) 1234'" in cli("fill", "#tel", "5551234")
    assert "hunter" not in cli("fill", "#pin", "hunter2", "--snap").lower()


def test_a_field_behind_a_modal_is_covered(cli, show):
    show("<input id=f><dialog id=d>Hello</dialog><script>d.showModal()</script>")

    cli.fails("COVERED", "fill", "#f", "x", "--timeout", "2")
    assert values(cli) == [""]


def test_an_editor_in_a_frame_takes_several_lines(cli, show):
    show("<iframe id=f srcdoc='<body contenteditable aria-label=Story><p>Old'></iframe>")
    cli("fill", "getByLabel('Story')", "One\nTwo")

    assert cli.js("f.contentDocument.body.innerText").split() == ["One", "Two"]


def test_a_custom_slider_moves_by_its_keys(cli, show):
    show("""<div id=s role=slider tabindex=0 aria-valuenow=2 aria-valuemax=9
    onkeydown="this.ariaValueNow = +this.ariaValueNow + (event.key === 'ArrowRight' ? 1 : -1)">o</div>""")
    cli("fill", "#s", "6")

    assert cli.js("s.ariaValueNow") == "6"


def test_check_reads_the_state_back(cli, show):
    show("""<input id=stuck type=checkbox onclick='return false'><button id=b>Go</button><input id=r type=radio checked>
    <input id=late type=checkbox onchange='setTimeout(() => checked = false, 150)'>
    <div id=s role=switch aria-checked=false onclick='this.ariaChecked = true'>Lights</div>""")

    for words in (["check", "#stuck"], ["check", "#late"], ["check", "#b"], ["uncheck", "#r"]):
        cli.fails("BAD_VALUE", *words)
    cli("check", "#s")

    assert "already checked" in cli("check", "#s")
    assert cli.js("[stuck.checked, r.checked, s.ariaChecked]") == [False, True, "true"]


# `draw` fills the list. Each way of reaching an option is one that real widgets have.
DROPDOWN = """<p>Pier 44</p><div><div id=box role=combobox aria-expanded=false tabindex=0>Choose</div></div>
<div id=menu hidden style='position:fixed;top:99px;height:100px;width:200px;overflow:auto;background:#eee'></div>
<script>const piers = Array.from({length: 90}, (_, n) => `Pier ${n}`);
const toggle = open => { menu.hidden = !open; box.ariaExpanded = open };
const rows = names => names.map(name => `<div class=row style=height:20px>${name}</div>`).join('');
box.onclick = () => { toggle(true); draw() };
onkeydown = e => e.key === 'Escape' && toggle(false);
menu.onclick = e => { if (e.target.matches('.row')) { hit(e, box.textContent = e.target.textContent); toggle(false) } };
"""
LISTS = {
    "whole": "draw = () => menu.innerHTML = rows(piers)",
    "searched": """draw = () => { menu.innerHTML = '<input id=q><div id=found></div>'; q.focus();
      q.oninput = () => fetch('/slow?ms=200').then(() => found.innerHTML = rows(piers.filter(p => p.includes(q.value)))) }""",
    "virtual": """menu.innerHTML = '<div style="height:1800px"><div id=part></div></div>';
      menu.onscroll = draw = () => { const top = Math.floor(menu.scrollTop / 20);
      part.style.translate = `0 ${top * 20}px`; part.innerHTML = rows(piers.slice(top, top + 6)) }""",
}


@pytest.mark.parametrize("kind", LISTS)
def test_select_works_a_custom_dropdown(cli, show, kind):
    show(f"{DROPDOWN}{LISTS[kind]}</script>")

    assert 'selected "Pier 44"' in cli("select", "#box", "pier 44" if kind == "whole" else "Pier 44")
    assert cli.js("log") == ["Pier 44"]


def test_a_missing_option_lists_near_ones_and_closes_the_dropdown(cli, show):
    show(f"{DROPDOWN}{LISTS['whole']}</script>")

    assert "Pier 44" in cli.fails("NO_OPTION", "select", "#box", "Pier 444")
    assert cli.js("[log, menu.hidden]") == [[], True]


def test_a_choice_that_does_not_take_is_an_error(cli, show):
    show(f"""{DROPDOWN}{LISTS["whole"]}; menu.onclick = () => toggle(false)</script>
    <select onchange='selectedIndex = 0'><option>A<option>B</select>""")

    cli.fails("BAD_VALUE", "select", "#box", "Pier 3")
    cli.fails("BAD_VALUE", "select", "select", "B")


@pytest.mark.core
def test_chords_do_what_they_do_for_a_person(cli, show):
    show("<input id=a value=copied><input id=b type=email value=x><input id=c>")
    lines = ["focus #a", "press ControlOrMeta+A", "press ControlOrMeta+c", "type @y.z --into #b", "press Tab"]
    said = cli(
        "batch", stdin="\n".join([*lines, "press ControlOrMeta+v", "press Backspace", "press Shift+d"])
    )

    assert values(cli) == ["copied", "x@y.z", "copieD"]
    assert re.search(r"focus: e\d+ textbox \(c\)", said)
    cli.fails("USAGE", "press", "Hello")


def test_typing_that_the_field_drops_is_an_error(cli, show):
    show("<input id=a maxlength=3><input id=b onkeydown='return false'>")

    cli.fails("BAD_VALUE", "type", "abcdef", "--into", "#a")
    cli.fails("BAD_VALUE", "type", "abc", "--into", "#b")


@pytest.mark.core
def test_long_texts(cli, show, tmp_path):
    show("<textarea id=notes aria-label=Notes oninput='log.push(value.length)'></textarea>")
    (tmp_path / "long.txt").write_text("A line of text\n" * 20_000 + "End")

    cli("fill", f"{cli.ref('textbox', 'Notes')}=@long.txt")
    assert "(300,004 characters)" in cli("type", "!", "--into", "#notes")
    assert cli.js("log") == [300_003, 300_004]

    show("<textarea id=notes></textarea>")
    said = cli.fails("TIMEOUT", "type", "a" * 20_000, "--into", "#notes", "--timeout", "3")
    assert f"after {cli.js('notes.value.length')} of 20000 characters" in said


def test_upload_to_a_hidden_field_and_a_drop_zone(cli, show, tmp_path):
    for name in ("a.txt", "第一.txt"):
        (tmp_path / name).write_text(name)
    show("""<label id=l>Photo <input type=file hidden onchange='log.push(files[0].name)'></label><p id=plain>Text</p>
    <div id=zone style=height:99px ondragover='return false'
      ondrop='hit(event, [...event.dataTransfer.files].map(f => f.name)); return false'>Drop here</div>""")

    cli.fails("BAD_VALUE", "upload", "#l", "a.txt", "第一.txt")
    cli.fails("NOT_EDITABLE", "upload", "#plain", "a.txt")
    cli("upload", "#l", "第一.txt")
    cli("upload", "#zone", "a.txt", "第一.txt")

    assert cli.js("log") == ["第一.txt", ["a.txt", "第一.txt"]]


def test_upload_heeds_what_the_field_asks_for(cli, show, tmp_path):
    for name in ("a.txt", "b.PNG", "c.pdf"):
        (tmp_path / name).write_text(name)
    show(
        """<input id=some type=file multiple accept="image/*, .PDF"><input id=folder type=file webkitdirectory>"""
    )

    assert "refuse" not in cli("upload", "#some", "b.PNG", "c.pdf")
    assert "may refuse a.txt\n" in cli("upload", "#some", "a.txt", "c.pdf")
    cli.fails("BAD_VALUE", "upload", "#folder", "a.txt")

    assert cli.js("[some.files.length, folder.files.length]") == [2, 0]


def test_a_page_that_listens_only_for_keyup_or_change_hears_of_the_value_once(cli, show):
    show(
        "<input id=a onkeyup='hit(event, value)'><input id=b onchange='hit(event, value)'><button>On</button>"
    )

    cli("fill", "#a", "lamp")
    cli("fill", "#b", "3")
    assert cli.js("[log, document.activeElement.id]") == [["lamp", "3"], "b"]
    cli("click", "button")
    assert cli.js("log") == ["lamp", "3"]


def test_a_value_that_is_cut_down_on_change_is_bad_value(cli, show):
    show("<input id=count value=2 onchange='value = window.kept = Math.min(10, value)'>")

    assert "it held '10'; it has its old value again" in cli.fails("BAD_VALUE", "fill", "#count", "50")
    assert cli.js("[count.value, kept]") == ["2", 2]


@pytest.mark.parametrize("words", [["fill", "#mail", "ann"], ["type", "ann", "--into", "#mail"]])
def test_submit_fails_where_the_browser_stops_the_form(cli, show, words):
    show("<form onsubmit='log.push(1); return false'><input id=mail type=email aria-label=Mail></form>")

    assert "textbox \"Mail\": Please include an '@'" in cli.fails("BAD_VALUE", *words, "--submit")
    assert cli.js("log") == []
    cli("fill", "#mail", "ann@example.test", "--submit")
    assert cli.js("log") == [1]


def test_a_datalists_suggestions_are_shown(cli, show):
    show("<input list=cities aria-label=City><datalist id=cities><option>Oslo<option>Lima</datalist>")

    assert "{options: Oslo | Lima}" in cli("snapshot")
    assert "seedb fill e1" in cli.fails("NOT_EDITABLE", "select", "e1", "Lima")


def test_a_value_that_breaks_the_fields_rules_is_reported_at_once(cli, show):
    show("<input type=number max=5 aria-label=Seats>")

    assert "[invalid: Value must be less than or equal to 5.]" in cli("fill", "input", "9")
