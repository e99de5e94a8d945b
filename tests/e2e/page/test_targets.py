import re

import pytest

# Each keeps its nodes and writes other data into them, as virtual lists and unkeyed frameworks do.
REUSED_ROWS = {
    "table": "<table id=list>" + "<tr><td class=n></td><td class=name></td><td><button>Fell</button>" * 3,
    "cards": "<div id=list>"
    + "<div><i class=n></i><p class=name></p><div><button>Fell</button></div></div>" * 3,
    "flat": "<div id=list>" + "<i class=n></i> <span class=name></span> <button>Fell</button><br>" * 3,
    "fields": "<div id=list>" + "<div><i class=n></i><input class=name><button>Fell</button></div>" * 3,
}
DRAW = """<script>
function draw(...names) {
  list.querySelectorAll('.n').forEach((cell, n) => cell.textContent = n + 1);
  list.querySelectorAll('.name').forEach((cell, n) => cell['value' in cell ? 'value' : 'textContent'] = names[n]);
  list.querySelectorAll('button').forEach((button, n) => button.onclick = e => hit(e, names[n]));
}
draw('Alder', 'Birch', 'Cedar')</script>"""


def refs(cli, name):
    return re.findall(rf'"{name}" \[ref=(e\d+)', cli("snapshot"))


@pytest.mark.parametrize("layout", REUSED_ROWS)
def test_a_ref_follows_its_record_when_nodes_are_reused(cli, show, layout):
    show(REUSED_ROWS[layout] + DRAW)
    alder, birch, _ = refs(cli, "Fell")
    cli("eval", "draw('Birch', 'Cedar', 'Damson')")

    assert "Alder" in cli.fails("STALE_REF", "click", alder)
    assert "found again" in cli("click", birch)
    assert cli.js("log") == ["Birch"]


def test_a_reused_control_with_another_name_is_another_control(cli, show):
    show("<button id=b onclick='hit(event, this.textContent)'>Save order 17</button>")
    ref = cli.ref("button", "Save order 17")
    for name in ("Save order 18", "Delete account"):
        cli("eval", f"b.textContent = '{name}'")
        cli.fails("STALE_REF", "click", ref)

    assert cli.js("log") == []


def test_a_ref_lasts_through_what_its_own_action_changes(cli, show):
    row = "<li>{} × <b>1</b> <button onclick='this.previousElementSibling.textContent++'>More</button>"
    toggle = "<button onclick=\"hit(event, this.textContent); this.textContent = 'Pause'\">Play</button>"
    show(f"<ul>{row.format('Jug')}{row.format('Mug')}</ul>{toggle}")
    more, play = refs(cli, "More")[1], cli.ref("button", "Play")
    for ref in (more, more, play, play):
        cli("click", ref)

    assert cli.js("[[...document.querySelectorAll('b')].map(b => b.textContent), log]") == [
        ["1", "3"],
        ["Play", "Pause"],
    ]


def test_typing_in_a_row_keeps_its_refs(cli, show):
    show(REUSED_ROWS["fields"] + DRAW)
    field = re.search(r"\[ref=(e\d+)\]: Birch", cli("snapshot"))[1]
    button = refs(cli, "Fell")[1]
    cli("fill", field, "Beech")
    cli("click", button)

    assert cli.js("log") == ["Birch"]


def test_a_dialog_drawn_again_for_another_record_is_not_found_again(cli, show):
    show("""<div id=app></div><script>
    ask = name => app.innerHTML = `<div><p>Delete ${name}?</p><button onclick="hit(event, '${name}')">Yes</button></div>`;
    ask('Alder')</script>""")
    yes = cli.ref("button", "Yes")
    cli("eval", "ask('Birch')")

    cli.fails("STALE_REF", "click", yes)
    assert cli.js("log") == []


def test_twins_are_never_found_again(cli, show):
    show("<ul id=list>" + "<li>Same <button onclick='hit(event, 1)'>Go</button>" * 2)
    first, _ = refs(cli, "Go")
    cli("eval", "list.innerHTML += ''")

    cli.fails("STALE_REF", "click", first)
    cli.fails("NO_ELEMENT", "click", "e999")


def test_every_kind_of_target(cli, show):
    show("""<body onclick="hit(event, event.target.id)"><button id=book>Book</button><button id=ok>OK</button>
    <button id=hid hidden>OK</button><label>Town <input id=town placeholder="e.g. Oslo" data-testid=place></label>
    <table><tr><td>Jug<td><button id=jug>Drop</button><tr><td>Mug<td><button id=mug>Drop</button></table>""")
    targets = {
        "css=#book": "book",
        "text=ok": "ok",
        "xpath=//tr[2]//button": "mug",
        "getByRole('button', { name: /^bo+k$/i })": "book",
        "getByRole('button', {name: 'Drop'}).first()": "jug",
        'getByText("Drop", { exact: true }).nth(1)': "mug",
        "getByRole('row', { name: 'Jug' }).getByRole('button')": "jug",
        "getByLabel('town')": "town",
        "getByPlaceholder('Oslo')": "town",
        "getByTestId('place')": "town",
    }

    assert {target: cli.json("get", "attr", target, "id") for target in targets} == targets


def test_ambiguous_candidates_can_be_typed(cli, show):
    show(
        "<ul><li>Desk lamp <button onclick='hit(event, 1)'>Remove</button><li>Kettle <button onclick='hit(event, 2)'>Remove</button>"
    )

    said = cli.fails("AMBIGUOUS", "click", "text=Remove")
    cli("click", re.search(r'(e\d+) button "Remove" \(in row "Kettle"\)', said)[1])

    assert cli.js("log") == [2]


def test_a_malformed_locator_is_a_usage_error(cli, show):
    show("<button>Go</button>")
    for target in (
        "getByRole('button'",
        "getByColour('red')",
        "button[",
        "xpath=//[",
        "text=",
        "getByText(/(/)",
    ):
        cli.fails("USAGE", "click", target)


def test_a_reused_row_that_has_only_a_picture_is_told_by_it(cli, show):
    show("""<div id=list><div><img><button>Delete</button></div><div><img><button>Delete</button></div></div><script>
    const photos = [1, 2], draw = () => [...list.children].forEach((row, at) => {
      if (!photos[at]) return row.remove();
      row.firstChild.src = `/photo${photos[at]}.png`;
      row.lastChild.onclick = () => { log.push(...photos.splice(at, 1)); draw() };
    }); draw()</script>""")
    cli("snapshot")

    cli("click", "e1")
    cli.fails("STALE_REF", "click", "e1")
    assert cli.js("log") == [1]


def test_a_button_that_an_app_keeps_for_the_next_record_gets_a_new_ref(cli, show):
    show("""<h1 id=title>Invoice 1</h1><button onclick="log.push(1)">Delete</button>
    <a href=#/2 onclick="document.querySelector('h1').textContent = 'Invoice 2'">Next</a>""")
    cli("snapshot")

    assert '+ button "Delete" [ref=e3]' in cli("click", "e2")
    cli.fails("STALE_REF", "click", "e1")
    cli("click", "e2")
    assert cli.js("log") == []


def test_the_yes_of_one_question_does_not_answer_the_next(cli, show):
    show("""<dialog id=box><p id=question></p><button onclick="log.push(question.textContent)">Yes</button></dialog>
    <script>ask = (text) => { question.textContent = text; box.showModal() }; ask('Delete order 1?')</script>""")
    first = cli.ref("button", "Yes")
    cli("eval", "box.close(); ask('Delete order 2?')")

    cli.fails("STALE_REF", "click", first)
    second = cli.ref("button", "Yes")
    cli("eval", "question.insertAdjacentHTML('afterend', '<p>It cannot be undone.')")
    cli("click", second)
    assert cli.js("log") == ["Delete order 2?"]


def test_the_buttons_of_a_calendar_keep_their_refs_from_month_to_month(cli, show):
    show("""<div role=dialog><b id=month>May</b><button onclick="month.textContent = months.shift()">Later</button></div>
    <script>months = ['June', 'July']</script>""")
    later = cli.ref("button", "Later")

    cli("click", later)
    cli("click", later)

    assert cli.js("month.textContent") == "July"
