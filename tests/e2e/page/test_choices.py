"""Lists for several choices, trees in a popup, and radio groups. Each test asks the page's own state."""

import pytest

# `choose(label)` gives the next `kept`, `offer(text)` the options, and `face()` what is shown.
LIST = """<div style="border:1px solid;width:300px"><span id=shown></span><input id=box role=combobox aria-controls=list
style=border:0></div><ul id=list role=listbox hidden style=position:absolute;margin:0></ul><script>var kept = [];
var choose = label => kept.includes(label) ? kept.filter(one => one != label) : [...kept, label],
  offer = text => ['red', 'green', 'blue'].filter(label => label.includes(text)), face = () => kept, marks = () => '';
{}
function draw(open) {{
  list.hidden = !open; box.ariaExpanded = open;
  list.innerHTML = offer(box.value).map((label, n) => `<li role=option id=o${{n}} ${{marks(n)}}>${{label}}`).join('');
  shown.innerHTML = face().map(text => `<b style=display:inline-block>${{text}}</b>`).join('');
}}
box.onclick = box.oninput = () => draw(true); box.onblur = () => {{ box.value = ''; draw(false) }};
list.onmousedown = () => false;
list.onclick = ({{ target }}) => {{ kept = choose(target.textContent); box.value = ''; draw(false) }};
draw(false)</script>"""


@pytest.mark.parametrize("before", ["[]", "['red', 'green', 'blue']"])
def test_choices_that_are_only_counted_are_neither_doubted_nor_undone(cli, show, before):
    show(
        LIST.format(
            f"kept = {before}; face = () => kept.length > 1 ? [kept[0], '+' + (kept.length - 1)] : kept"
        )
    )

    assert "unverified" not in cli("fill", "#box", "red, blue, green")
    assert sorted(cli.js("kept")) == ["blue", "green", "red"]


def test_a_count_that_does_not_rise_is_an_error(cli, show):
    show(LIST.format("kept = ['red', 'tan']; face = () => ['red', '+1']; choose = () => kept"))

    cli.fails("BAD_VALUE", "fill", "#box", "blue")


def test_an_option_that_is_only_highlighted_is_still_clicked(cli, show):
    setup = "list.ariaMultiSelectable = true; box.setAttribute('aria-activedescendant', 'o0');"
    show(LIST.format(setup + "marks = n => `aria-selected=${!n}`"))

    cli("select", "#box", "red", "blue")
    assert cli.js("kept") == ["red", "blue"]


@pytest.mark.parametrize(
    ("setup", "kept"), [("", ["rope", "tar"]), ("choose = label => [label]", ["rope, tar"])]
)
def test_a_list_that_offers_what_is_typed_gets_each_part_if_it_takes_several(cli, show, setup, kept):
    show(LIST.format("offer = text => [text || 'oak'];" + setup))

    said = cli("fill", "#box", "rope, tar")
    assert cli.js("kept") == kept
    assert ("was first given" in said) == bool(setup)


def test_an_offer_to_add_a_tag_is_clicked_though_the_tag_speaks_of_enter(cli, show):
    setup = (
        """offer = text => text ? [`Add "${text}"`] : []; choose = label => [...kept, label.slice(5, -1)]"""
    )
    show(LIST.format(setup))

    cli("fill", "#box", "do not enter here")
    assert cli.js("kept") == ["do not enter here"]


def test_a_list_that_asks_for_enter_gets_it(cli, show):
    setup = """offer = text => text ? [`Press Enter to add "${text}"`] : []; choose = () => kept;
    box.onkeydown = ({ key }) => { if (key == 'Enter') { kept.push(box.value); box.value = ''; draw(false) } }"""
    show(LIST.format(setup))

    cli("fill", "#box", "rope, tar")
    assert cli.js("kept") == ["rope", "tar"]


@pytest.mark.parametrize(
    "later",
    [
        "setTimeout(() => setTimeout(suggest, 200), 100)",
        "const tick = setInterval(() => { clearInterval(tick); suggest() }, 300)",
    ],
    ids=["two timers", "interval"],
)
def test_suggestions_that_come_after_a_debounce_are_waited_for(cli, show, later):
    show(f"""<input id=box name=town><ul id=list hidden style=position:absolute;margin:0;height:60px><li>Lima</ul>
    <script>var kept; const suggest = () => list.hidden = false; box.oninput = () => {{ {later} }};
    list.onclick = () => {{ kept = box.value = 'Lima'; list.hidden = true }}</script>""")

    cli("fill", "#box", "Lima")
    assert cli.js("kept") == "Lima"


def test_the_closed_branches_of_a_tree_are_searched_and_none_is_chosen(cli, show):
    branch = """<li role=treeitem><i class=toggle style=display:inline-block;width:16px;height:16px
    onclick="event.stopPropagation(); nextElementSibling.hidden = false"><b></b></i>{}<ul hidden><li role=treeitem>{}</ul>"""
    tree = branch.format("Chile", "Talca") + branch.format("Peru", "Lima")
    show(f"""<div id=face role=combobox style=width:200px onclick="pop.hidden = false">Place</div>
    <ul id=pop role=tree hidden style=position:absolute
    onclick="log.push(face.textContent = event.target.textContent); hidden = true">{tree}</ul>""")

    cli("fill", "#face", "Lima")
    assert cli.js("log") == ["Lima"]


def test_a_clear_box_under_the_text_of_its_choice_is_opened_by_its_frame(cli, show):
    show("""<div style=position:relative;width:200px onclick="list.hidden = false">
    <span style=position:absolute;inset:0><input id=box role=combobox readonly style=opacity:0></span>
    <div id=face style=position:relative>Oslo</div></div><ul id=list role=listbox hidden style=position:absolute
    onclick="face.textContent = 'Lima'; hidden = true"><li role=option>Lima</ul>""")

    cli("fill", "#box", "Lima")
    assert cli.js("face.textContent") == "Lima"


def test_a_face_that_does_not_follow_the_clear_select_under_it_is_worked(cli, show):
    show("""<div style=position:relative;width:200px><select id=town style=position:absolute;inset:0;opacity:0>
    <option>Oslo<option>Lima</select><div id=face style=position:relative onclick="list.hidden = false">Oslo</div></div>
    <ul id=list hidden style=position:absolute onclick="face.textContent = town.value = 'Lima'; hidden = true"><li>Lima</ul>""")

    cli("select", "#town", "Lima")
    assert cli.js("[face.textContent, town.value]") == ["Lima", "Lima"]


@pytest.mark.parametrize(
    ("labels", "value"),
    [(["red", "blue", "tan"], "blue"), (["1 star", "2 stars", "3 stars"], "2"), (["star"] * 3, "2")],
)
def test_any_radio_button_stands_for_its_group(cli, show, labels, value):
    show("".join(f"<input type=radio name=pick id=r{n} aria-label='{one}'>" for n, one in enumerate(labels)))

    cli.fails("NO_OPTION", "fill", "#r0", "7", "--timeout", "1")
    assert labels[1] in cli("fill", "#r0", value)
    assert cli.js("r1.checked")


def test_an_arrow_in_a_flat_list_is_not_taken_for_a_branch(cli, show):
    icon = "<i class=arrow-up style=display:inline-block;width:16px;height:16px><b></b></i>"
    show(LIST.format(f"offer = () => ['{icon}Rising']"))

    cli.fails("NO_OPTION", "select", "#box", "Falling")
    assert cli.js("kept") == []


def test_an_option_whose_element_goes_to_another_as_the_pointer_arrives_is_found_again(cli, show):
    show(
        LIST.format("""list.onmouseover = () => { list.onmouseover = null;
    [...list.children].forEach((option, n) => option.textContent = ['green', 'blue', 'red'][n]) }""")
    )

    cli("fill", "#box", "green")
    assert cli.js("kept") == ["green"]


def test_a_choice_that_is_shown_in_a_live_region_counts(cli, show):
    show(LIST.format("").replace("<b ", "<b aria-live=polite "))

    assert "unverified" not in cli("fill", "#box", "blue")
    assert cli.js("kept") == ["blue"]


def test_an_option_that_a_search_only_adds_to_the_hidden_select_is_still_clicked(cli, show):
    setup = """shown.insertAdjacentHTML('beforebegin', '<select id=own hidden></select>');
    offer = text => { if (text) own.innerHTML = `<option>${text}`; return text ? [text] : [] }"""
    show(LIST.format(setup))

    cli("fill", "#box", "Lima")
    assert cli.js("kept") == ["Lima"]
