"""An action starts from the view that the command before it ended with, but only if that still holds."""

import shlex

import pytest

PAGE = """<style>#late { display: none }</style>
<button id=open onclick="window.open('about:blank')">Open</button> <button id=idle>Idle</button>
<input id=field value=one> <input id=box type=checkbox aria-label=Agree>
<select id=size><option>S<option>M</select> <p id=text>Old</p> <p id=late>Late</p>
<div id=host></div> <script>root = host.attachShadow({mode: 'closed'}); root.innerHTML = '<p>Inner</p>'</script>
<table><tr><td><input id=who value=Ann><td><button onclick="text.append(who.value)">Delete</button>
<tr><td><input value=Bob><td><button>Delete</button></table>"""


@pytest.fixture
def between(cli, show):
    """Runs a snapshot, some code and a click in one batch. The code runs in another tab, or in the same."""
    show(PAGE)
    page = cli.json("tab", "current")["tab"]
    other = cli.json("click", "#open")["new_tabs"][0]["tab"]
    cli("tab", "use", page)

    def run(code, target, *, same_tab=False, exits=0):
        change = ["eval", f"void (opener ?? window).eval({code!r})", "-t", page if same_tab else other]
        lines = [["snapshot"], change, ["click", target]]
        return cli("batch", stdin="\n".join(map(shlex.join, lines)), exits=exits)

    return run


def test_what_changed_just_before_an_action_is_not_said_to_be_its_doing(cli, between):
    cli("click", "#idle")
    for code in [
        "text.textContent = 'New'",
        "field.value = 'two'",
        "box.checked = true",
        "size.value = 'M'",
        "root.firstChild.append(' text')",
    ]:
        assert "nothing changed" in between(code, "#idle"), code
    assert "nothing changed" in between("document.styleSheets[0].deleteRule(0)", "#idle", same_tab=True)


def test_a_row_that_has_just_been_given_to_another_record_is_not_clicked(cli, between):
    delete = cli.ref("button", "Delete", within="Ann")

    said = between(
        "who.value = 'Bob'; document.querySelector('[value=Bob]').value = 'Cy'", delete, exits=None
    )

    assert said.code == "STALE_REF"
    assert cli.js("text.textContent") == "Old"
