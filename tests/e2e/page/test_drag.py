"""Drags that pass over things, and drops before or after an item."""

import pytest

LISTS = """<style>ul { float: left; width: 150px; padding: 30px; user-select: none } li { height: 40px }</style>
<ul id=left><li>Ash<li>Birch<li>Cedar<li>Elm</ul><ul id=right><li>Fir<li>Oak</ul>
<script>var held, items = [...document.querySelectorAll('li')];
var order = () => [left, right].map((list) => list.innerText.split('\\n').join(' '))</script>"""
NATIVE = """for (const item of items) item.draggable = true;
ondragstart = (event) => { held = event.target }; ondragover = (event) => event.preventDefault();"""
KINDS = {
    "drops by the half of an item": NATIVE
    + """ondrop = ({ target, offsetY }) => target[offsetY < 20 ? 'before' : 'after'](held)""",
    "swaps with each item that the pointer enters": """onpointerdown = (event) => { held = event.target };
    onpointerup = () => { held = null };
    onpointermove = ({ target }) => { if (held && target !== held && target.matches('li'))
      target[held.nextElementSibling === target ? 'after' : 'before'](held) }""",
}


@pytest.mark.parametrize("kind", KINDS)
def test_an_item_lands_on_the_side_that_was_asked_for(cli, show, kind):
    show(f"{LISTS}<script>{KINDS[kind]}</script>")

    cli("drag", "text=Ash", "text=Elm", "--before")
    assert cli.js("order()") == ["Birch Cedar Ash Elm", "Fir Oak"]
    cli("drag", "text=Elm", "text=Birch", "--after")
    assert cli.js("order()") == ["Birch Elm Cedar Ash", "Fir Oak"]
    cli("drag", "text=Birch", "text=Oak", "--after")
    assert cli.js("order()") == ["Elm Cedar Ash", "Fir Oak Birch"]
    assert "already" in cli("drag", "text=Fir", "text=Oak", "--before")


def test_an_item_that_lands_elsewhere_is_an_error(cli, show):
    show(f"{LISTS}<script>{NATIVE} ondrop = () => right.append(held)</script>")

    assert 'it is after "Oak"' in cli.fails("BAD_VALUE", "drag", "text=Ash", "text=Fir", "--before")
    cli.fails("USAGE", "drag", "text=Ash", "text=Fir", "--before", "--after")


@pytest.mark.core
def test_a_native_drag_passes_over_what_is_on_its_way(cli, show):
    show(f"""{LISTS}<script>{NATIVE} ondrop = (event) => event.preventDefault();
    ondragenter = (event) => hit(event, event.target.id || event.target.innerText)</script>""")

    cli("drag", "text=Ash", "text=Fir")

    assert cli.js("log")[-3:] == ["left", "right", "Fir"]


def test_a_drag_waits_out_a_long_press(cli, show):
    show(f"""{LISTS}<script>let timer; onpointerdown = (event) => timer = setTimeout(() => held = event.target, 400);
    onpointermove = () => clearTimeout(timer); onpointerup = (event) => held && event.target.after(held)</script>""")

    cli("drag", "text=Ash", "text=Fir")

    assert cli.js("order()")[1] == "Fir Ash Oak"
