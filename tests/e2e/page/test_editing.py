"""`highlight`, `paste` and `press`."""

import json

import pytest

EDITOR = "<div id=editor contenteditable><p>The <b>price is</b> ten euros, often.</p><p>Ten <a href=/away>red ships</a></p></div>"


@pytest.mark.core
def test_typing_replaces_the_highlighted_word_in_a_frame(cli, show, site):
    page = site.page(
        EDITOR + "<script>editor.oninput = () => top.postMessage(editor.innerHTML, '*')</script>", "localhost"
    )
    show(
        f"<iframe src={page} style=margin:900px></iframe><script>onmessage = (event) => log.push(event.data)</script>"
    )

    assert "The price is [ten] euros, often." in cli("highlight", "ten", "--timeout", "20")
    cli("type", "six")

    assert (
        cli.js("log.at(-1)").replace("&nbsp;", " ").startswith("<p>The <b>price is</b> six euros, often.</p>")
    )


@pytest.mark.parametrize("phrase", ["price is ten", "often. Ten", "red", "ric"])
def test_highlight_selects_exactly_the_phrase_and_follows_no_link(cli, show, phrase):
    show(EDITOR.replace(" contenteditable", "") + "<p hidden>price is ten red</p>")

    assert not cli.json("highlight", phrase)["navigated"]
    assert " ".join(cli.js("getSelection().toString()").split()) == phrase


def test_highlight_is_a_drag_to_the_page(cli, show):
    show("<p>A calm sea</p><script>onmouseup = (event) => hit(event, `${getSelection()}`)</script>")
    cli("highlight", "calm")

    assert cli.js("log") == ["calm"]


def test_highlight_refuses_what_is_twice_there_missing_or_not_selectable(cli, show):
    show("<p>one fee</p><textarea id=note>the fee is due</textarea><p style=user-select:none>fixed words</p>")

    assert "one [fee]" in cli.fails("AMBIGUOUS", "highlight", "fee")
    cli.fails("NO_ELEMENT", "highlight", "tax", "--timeout", "1")
    cli.fails("BAD_VALUE", "highlight", "fixed")
    cli("highlight", "fee", "--in", "#note")
    cli("paste", "rent")

    assert cli.js("note.value") == "the rent is due"


@pytest.mark.core
def test_paste_gives_the_page_its_event_and_inserts_what_it_leaves(cli, show, tmp_path):
    (tmp_path / "rows.txt").write_bytes("\ufeffa\tb\r\nc\td\r\n".encode())
    show("""<textarea id=note>0</textarea><table><tr><td id=cell tabindex=0>1</table><div id=rich contenteditable></div><script>
    cell.onpaste = (event) => { cell.innerText = event.clipboardData.getData('text/plain'); event.preventDefault() };
    rich.onpaste = (event) => log.push(event.clipboardData.getData('text/plain'))</script>""")

    cli("paste", "@rows.txt", "--into", "#note")
    assert cli.json("paste", "@@home", "--into", "#cell")["notes"] == []
    cli("paste", "<p>a <b>bold</b></p><p>end<img src=x onerror=log.push(1)></p>", "--html", "--into", "#rich")

    assert cli.js("[note.value, cell.innerText, rich.querySelector('b').innerText]") == [
        "0a\tb\nc\td\n",
        "@home",
        "bold",
    ]
    assert cli.js("log") == ["a bold\nend"]


def test_a_paste_that_is_refused_or_cut_is_an_error(cli, show):
    show(
        "<input id=again onpaste='return false'><input id=short maxlength=3><button onclick=log.push(1)>Go</button>"
    )

    cli.fails("NOT_EDITABLE", "paste", "word")
    cli.fails("NOT_EDITABLE", "paste", "word", "--into", "#again")
    cli.fails("NOT_EDITABLE", "paste", "word", "--into", "button")
    assert 'holds "wor"' in cli.fails("BAD_VALUE", "paste", "word", "--into", "#short")
    assert cli.js("log") == []


def test_press_sends_keys_in_order_and_stops_at_a_new_page(cli, show, site):
    site.routes["/next"] = "<input autofocus>"
    show("<form action=/next><input id=a autofocus><input id=b><button>Go</button></form>")

    cli.fails("USAGE", "press", "a", "Nokey")
    cli.fails("USAGE", "press", "Control", "a")
    cli("press", "a", "b", "ArrowLeft", "Shift+c", "Tab", "d")
    assert cli.js("[a.value, b.value]") == ["aCb", "d"]

    assert "after 1 of 2 keys" in cli.fails("STALE_REF", "press", "Enter", "x")
    assert cli.js("document.querySelector('input').value") == ""


def test_a_trace_replays_and_exports_them_and_keeps_no_password(cli, show, tmp_path):
    show(
        "<textarea id=note>pay ten now</textarea><input id=word type=password><input id=again type=password>"
    )
    cli("trace", "start", "editing")
    cli("highlight", "ten", "--in", "#note")
    cli("paste", "six")
    cli("press", "End", "!", "?")
    cli("paste", "hunter-two", "--into", "#word")
    cli("press", "Tab", *"zq7xk", "Tab")
    cli("trace", "stop")
    plan = next(cli.home.rglob("editing/steps.json")).read_text()
    (tmp_path / "script.py").write_text(cli("trace", "export", "editing", "--as", "script"))
    secrets = [name for name, value in json.loads(plan)["variables"].items() if value is None]
    given = cli.having(**{f"SEEDB_VAR_{name.upper()}": "other" for name in secrets})

    assert "hunter-two" not in plan and '"q"' not in plan and "zq7xk" not in plan
    for command in (["replay", "editing"], ["run", "-f", "script.py"]):
        cli("eval", "note.value = word.value = again.value = ''")
        given(*command)
        assert cli.js("[note.value, word.value, again.value]") == ["pay six now!?", "other", "other"]
