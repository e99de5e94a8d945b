"""Tag boxes, and text boxes that look like them. Each test asks the page's own state."""

import pytest


def test_a_comma_tells_a_tag_box_from_a_text_box_that_looks_the_same(cli, show):
    frame = '<p style="border:1px solid;width:200px;display:flex"><input id={} style=border:0></p>'.format
    show(f"""{frame("cargo")}{frame("place")}<script>var tags = [];
    place.onkeydown = event => event.key == 'Enter' && log.push('sent');
    cargo.onkeydown = event => {{ if (!/,|Enter/.test(event.key)) return; event.preventDefault(); tags.push(cargo.value);
      cargo.before(Object.assign(document.createElement('b'), {{ textContent: cargo.value }})); cargo.value = '' }}
    </script>""")

    said = cli("fill", "#cargo", "rope, tar") + cli("fill", "#place", "Lima, Peru")

    assert cli.js("[tags, place.value, log]") == [["rope", "tar"], "Lima, Peru", []]
    assert said.count("unverified") == 1 and "holds this as one text" in said


def test_a_box_that_stands_for_a_hidden_text_box_gets_tags(cli, show):
    show("""<div style="border:1px solid"><input id=own name=topics hidden><input id=box style=border:0></div>
    <script>var tags = []; box.onkeydown = ({ key }) => { if (key != 'Enter') return; tags.push(box.value);
      box.before(Object.assign(document.createElement('b'), { textContent: box.value })); box.value = '' }</script>""")

    cli("fill", "#box", "rope, tar")
    assert cli.js("tags") == ["rope", "tar"]


def test_an_editor_beside_its_hidden_box_for_links_is_no_tag_box(cli, show):
    show("<div style='border:1px solid'><div id=notes contenteditable><p>Old</div><input hidden></div>")

    cli("fill", "#notes", "Keep dry, and cool")
    assert cli.js("notes.innerText").strip() == "Keep dry, and cool"


def test_tags_are_entered_one_by_one_and_the_form_is_not_sent(cli, show):
    show("""<form onsubmit="log.push('sent'); return false"><div style="display:flex;flex-wrap:wrap;border:1px solid">
    <input id=box style=border:0></div></form><script>box.onkeydown = event => { if (event.key == 'Enter') {
      log.push(box.value); box.insertAdjacentHTML('beforebegin', `<b>${box.value}</b>`); box.value = '' } }</script>""")

    cli("fill", "#box", "rope, tar")

    assert cli.js("log") == ["rope", "tar"]


@pytest.mark.parametrize(("marks", "tags"), [("", ["rope", "tar"]), ("name=cargo", ["rope, tar"])])
def test_a_box_that_makes_a_chip_as_it_is_left_gets_each_tag_or_says_so(cli, show, marks, tags):
    show(f"""<p style="border:1px solid;width:200px;display:flex"><input id=box {marks} style=border:0></p><script>
    box.onblur = () => {{ if (!box.value) return;
      log.push(box.value); box.insertAdjacentHTML('beforebegin', `<b>${{box.value}}</b>`); box.value = '' }};
    box.onkeydown = event => {{ if (event.key == 'Enter') box.onblur() }}</script>""")

    assert ("unverified" in cli("fill", "#box", "rope, tar")) == (len(tags) == 1)
    assert cli.js("log") == tags


@pytest.mark.parametrize(("place", "status"), [("#chips", 0), ("#far", 2)])
def test_a_tag_box_in_a_form_of_its_own_gets_every_tag_or_says_so(cli, show, place, status):
    show(f"""<div><span id=chips></span><form><input id=box placeholder="Add a tag"></form></div>
    <p id=far style=margin-top:300px></p><script>box.onkeydown = ({{ key }}) => {{ if (key != 'Enter') return;
      log.push(box.value); document.querySelector('{place}').append(new Text(log.length > 1 ? ', ' : ''), '{place}' == '#far' ? '*' : box.value); box.value = '' }}</script>""")

    cli("fill", "#box", "rope, tar", exits=status)
    assert cli.js("[log, box.value]") == [["rope", "tar"], ""]


@pytest.mark.parametrize(
    "rest",
    ["aria-orientation=horizontal><input id=box></span>", "></span><input id=box placeholder='Add a tag'>"],
)
def test_a_row_of_chips_stands_for_its_box(cli, show, rest):
    show(f"""<p><span id=row role=listbox style=padding:9px {rest}</p><script>
    box.onkeydown = event => {{ if (event.key == 'Enter') {{ log.push(box.value);
      row.insertAdjacentHTML('afterbegin', `<b role=option>${{box.value}}</b>`); box.value = '' }} }}</script>""")

    cli("fill", "#row", "rope, tar")
    assert cli.js("log") == ["rope", "tar"]


def test_a_plain_box_that_looks_like_one_for_tags_keeps_the_whole_text(cli, show):
    show("""<form onsubmit="log.push('sent'); return false"><div style="display:flex;flex-wrap:wrap;border:1px solid">
    <input id=box style=border:0></div></form>""")

    cli("fill", "#box", "12 Quay Street, Oban")

    assert cli.js("[box.value, log]") == ["12 Quay Street, Oban", []]
