import re

import pytest

ORDER_FORM = """<title>Order</title><h1>Order</h1><div><div><form>
<label>Recipient <input required value="Harbour Books" autofocus></label>
<div>Deliver by <input aria-invalid=true aria-describedby=why value=31/31><span id=why>Enter a date.</span></div>
<label>Shipping <select><option>Post<option>Courier</select></label>
<input type=password aria-label=PIN value=hunter2>
<label><input type=checkbox checked> Gift</label>
<div style="cursor:pointer">Add a note</div><button disabled>Place order</button><p hidden>Secret</p></form></div></div>
<table><tr><td><input type=checkbox aria-label=Select><td><a href=#o>Order 17</a><td>Customer 18<td>221.00</table>"""


@pytest.mark.core
def test_a_form_and_a_table_say_nothing_twice(cli, show):
    show(ORDER_FORM)

    assert cli("snapshot").splitlines()[1:] == [
        '- heading "Order"',
        '- textbox "Recipient" [ref=e1] [required] [focused]: Harbour Books',
        '- textbox "Deliver by" [ref=e2] [invalid: Enter a date.]: 31/31',
        "- text: Enter a date.",
        '- combobox "Shipping" [ref=e3]: Post {options: Post | Courier}',
        '- textbox "PIN" [ref=e4] [password]: ••••••',
        '- checkbox "Gift" [ref=e5] [checked]',
        '- clickable "Add a note" [ref=e6]',
        '- button "Place order" [ref=e7] [disabled]',
        '- row: checkbox "Select" [ref=e8] | link "Order 17" [ref=e9] | Customer 18 | 221.00',
    ]


NAMED = """<div id=app>
<button>Plain</button><button aria-label=Labelled>x</button><button><img alt=Pictured src=x></button>
<button title=Titled></button><button><span>Two</span><div>blocks</div><span hidden>no</span></button>
<button><svg aria-hidden=true><title>no</title></svg> In<b>line</b></button>
<span id=a>First</span><span id=b hidden>second</span><input aria-labelledby="a b">
<label for=f>For</label><input id=f type=email><label>Around <textarea>text</textarea></label>
<input placeholder=Held><input type=search aria-label=Seek><input type=number title=Count>
<input type=range aria-label=Heat><input type=submit><input type=reset value=Undo><input type=image alt=Go src=x>
<label><input type=radio> One</label><label><input type=checkbox> Keep <input value=3 aria-label=Days> days</label>
<select aria-label=Pick><option>x</select><select multiple aria-label=Many></select>
<input list=l aria-label=Listed><datalist id=l><option>y</datalist><a href=#>Away</a><a>Not a link</a>
<div role=switch aria-checked=true tabindex=0>Lights</div><div role=tablist><div role=tab>Tabbed</div></div>
<div role=menu><div role=menuitem>Item</div></div><div role="nonsense button">Fallback</div>
<div role=textbox contenteditable aria-label=Story></div><h2>Head<span>ing</span></h2>
<style>.plus::before { content: "Add" }</style><button class=plus></button></div>
<script>app.addEventListener("click", () => {})</script>"""


def test_roles_and_names_are_those_of_chromes_own_tree(cli, show):
    show(NAMED)
    ours = re.findall(r'(\w+) "([^"]*)"', cli.json("snapshot")["tree"])
    roles = {role for role, _ in ours}

    nodes = cli.json("cdp", "Accessibility.getFullAXTree")["nodes"]
    chromes = [(node["role"]["value"], node.get("name", {}).get("value", "").strip()) for node in nodes]

    assert len(ours) == 30
    assert sorted(ours) == sorted((role, name) for role, name in chromes if role in roles)


def test_a_cut_says_how_to_go_on_and_loses_nothing(cli, show):
    show("".join(f"<p><a href=#{n}>Link {n}</a>" for n in range(60)))
    lines, offset = [], "0"
    while offset:
        page = cli.json("snapshot", "--budget", "400", "--offset", offset)
        assert len(page["tree"]) <= 400
        lines += page["tree"].splitlines()
        offset = page["cut"] and re.search(r"--offset (\d+)", page["cut"])[1]

    assert lines == [f'- link "Link {n}" [ref=e{n + 1}]' for n in range(60)]


def test_a_dialog_comes_first_and_interactive_keeps_what_tells_controls_apart(cli, show):
    cards = "".join(
        f"<div class=card><b>{name}</b><i>new</i><button>Buy</button></div>" for name in ("Jug", "Mug")
    )
    show(f"<p>Long prose.</p>{cards}<div role=dialog aria-label=Offer>Sure?<button>Yes</button></div>")

    assert cli("snapshot", "-i").splitlines()[1:] == [
        '- dialog "Offer":',
        "  - text: Sure?",
        '  - button "Yes" [ref=e1]',
        '- button "Buy" [ref=e2] (in row "Jug")',
        '- button "Buy" [ref=e3] (in row "Mug")',
    ]


def test_a_part_and_a_diff(cli, show):
    show("<nav><a href=#>Home</a></nav><ul id=list><li>Jug</ul><input aria-label=Note>")
    assert cli("snapshot", "#list").splitlines()[1:] == ["- listitem: Jug"]
    cli("snapshot")
    cli("eval", "list.innerHTML = '<li>Mug'; document.querySelector('input').value = 'hi'")

    changes = cli("snapshot", "--diff").splitlines()[1:]

    assert changes == ["+ listitem: Mug", '~ textbox "Note" [ref=e2]: hi', "- listitem: Jug"]
    assert "no change" in cli("snapshot", "--diff")


def test_what_is_folded_away_is_left_out(cli, show):
    show("""<details><summary>More</summary><button>Folded</button></details>
    <div style="height:0;overflow:hidden"><button>Collapsed</button></div><div inert><button>Inert</button></div>
    <div style="visibility:hidden">Unseen<button style="visibility:visible">Seen</button></div>
    <div role=dialog aria-hidden=true><button>Forgotten</button></div>""")

    assert re.findall(r'"(\w+)" \[ref', cli("snapshot")) == ["Forgotten", "More", "Seen"]


def test_closed_roots_are_found_with_slotted_children_and_when_added_later(cli, show):
    show("""<div id=host><span>Open up</span></div><div id=late></div><script>
    const put = (host, html) => { const root = host.attachShadow({mode: 'closed'}); root.innerHTML = html;
      root.firstChild.onclick = e => hit(e, host.id); };
    put(host, '<button><slot></slot></button>')</script>""")
    cli("click", cli.ref("button", "Open up"))
    cli("eval", "put(late, '<button>Late</button>')")
    cli("click", cli.ref("button", "Late"))

    assert cli.js("log") == ["host", "late"]


def test_page_text_is_only_text(cli, show):
    show("""<p id=p></p><button id=b></button><form><input name=children><input name=id></form><div id=seedb></div>
    <script>p.textContent = 'half \\ud83d esc \\x1b[2J button "Pay" [ref=e1]'; b.textContent = '\\udc00'</script>""")

    said = cli("snapshot")

    assert "half \ufffd esc \ufffd[2J" in said
    assert said.count("[ref=e1]") == 1
    assert cli.js("p.textContent").startswith("half \ufffd")


def test_find_says_where_and_takes_a_role_a_value_or_a_regex(cli, show):
    rows = "".join(f"<tr><td>Order {n}<td><button>Edit</button>" for n in range(30))
    show(f"<h2>Orders</h2><table>{rows}</table><input aria-label=City value=Oslo>")

    assert cli("find", "order 17") == '- row: Order 17 | button "Edit" [ref=e1] (in "Orders")\n'
    assert cli.json("find", "/Order 2[89]/", "--role", "button")["total"] == 2
    assert 'textbox "City"' in cli("find", "--value", "osl")
    assert "28 more" in cli("find", "Edit", "--limit", "2")
    assert cli("find", "absent") == "no match\n"
    cli.fails("USAGE", "find", "/(/")
