"""Jobs that act in widget libraries. `eval` serves only to ask the library what it holds."""

from tests.apps.job import CODE


def test_ag_grid_cell_and_filter(job, cli, widget):
    job("open", widget("ag_grid"), "--snap")
    job("fill", "getByRole('row', { name: 'S2 Pune' }).getByText('14')", "999")
    job("click", job.ref(r"clickable \S+ .hint: ag-icon-filter. clickable .City"))
    job("fill", job.ref("textbox .Filter Value"), "Lima")

    assert cli.js("rows[2].qty") == 999
    cli("wait", "--js", "grid.getDisplayedRowCount() == 333")
    job.done("AG Grid, edit a cell and filter", 4)


def test_handsontable_cell(job, cli, widget):
    job("open", widget("handsontable"))
    job("fill", "getByRole('row', { name: 'S2 Pune' }).getByText('14')", "999")

    assert cli.js("rows[2]") == ["S2", "Pune", "999"]
    job.done("Handsontable, edit a cell", 2)


def test_code_editors(job, cli, widget, tmp_path):
    (tmp_path / "new.py").write_text(CODE)
    job("open", widget("code_editors"))
    job("wait", "--target", "getByLabel('Editor content')")
    job("snapshot", "-i")
    job("fill", f"{job.ref('textbox .Editor content')}=@new.py", f"{job.ref('textbox')}=@new.py")

    assert cli.js("[monacoEditor.getValue(), codeMirror.state.doc.toString()]") == [CODE, CODE]
    job.done("Monaco and CodeMirror, replace the code", 4)


def test_code_editors_take_a_change_to_one_word(cli, widget):
    cli("open", widget("code_editors"))
    cli("wait", "--target", "getByLabel('Editor content')")

    for editor in ("#first", "#second"):
        assert "unverified" not in cli("highlight", "value_3", "--in", editor) + cli("paste", "third")

    texts = cli.js("[monacoEditor.getValue(), codeMirror.state.doc.toString()]")
    assert texts == [cli.js("source").replace("value_3 ", "third ")] * 2


def test_tinymce_bold(job, cli, widget):
    job("open", widget("tinymce"))
    job("highlight", "ten euros")
    job("click", "getByRole('button', { name: 'Bold' })")

    content = "<p>Keep this <strong>bold</strong> line.</p>\n<p>The price is <strong>ten euros</strong>.</p>"
    assert cli.js("tinymce.activeEditor.getContent()") == content
    job.done("TinyMCE, make two words bold", 3)


def test_pickers(job, cli, widget):
    job("open", widget("pickers"), "--snap")
    values = {
        "City": "City 150",
        "Owner": "Anna Berg",
        "Town": "City 150",
        "Day": "2031-03-09",
        "Due": "2031-03-09",
    }
    job("fill", *(f"{job.ref(f'box .{name}')}={value}" for name, value in values.items()))
    job("select", job.ref("combobox .Tags"), "red", "blue")
    job("select", job.ref("combobox .Labels"), "bug", "ui")

    sent = cli.js("[...new FormData(document.forms[0])].map((pair) => pair.join('=')).sort()")
    assert sent == [
        *("city=City 150", "day=2031-03-09", "due=2031-03-09", "labels=bug", "labels=ui"),
        *("owner=Anna Berg", "tags=blue", "tags=red", "town=City 150"),
    ]
    job.done("Select2, Tom Select and flatpickr, a form", 4)


def test_fullcalendar_drag(job, cli, widget):
    job("open", widget("fullcalendar"), "--snap")
    job("drag", job.ref("clickable .10a Audit"), 'text="20"')

    assert cli.js("calendar.getEventById('audit').startStr").startswith("2031-03-20T10:00")
    job.done("FullCalendar, move an event", 2)


def test_sortable_lists(job, cli, widget):
    job("open", widget("sortable"))
    job("drag", "text=Delta", "text=Beta", "--before")
    job("drag", "text=Alpha", "text=One")

    todo, done = cli.js("order()")
    assert (todo, sorted(done[:2]), done[2:]) == (["Delta", "Beta", "Gamma"], ["Alpha", "One"], ["Two"])
    job.done("SortableJS, reorder and move", 3)


def test_leaflet_popups(job, widget):
    job("open", widget("leaflet"), "--snap")
    for marker in [job.ref("clickable"), *(job.ref("button .Marker", nth) for nth in range(3))]:
        job("click", marker)

    for popup in ("Depot: 14 vans", "Shop: 3 vans", "Yard: 9 vans", "Far: 2 vans"):
        assert popup in job.read
    job.done("Leaflet, open four popups", 5)


def test_terminal_command(job, cli, widget):
    job("open", widget("xterm"), "--snap")
    job("type", "ls", "--into", job.ref("textbox"), "--submit")

    assert cli.js("commands") == ["ls"]
    job.done("xterm.js, run a command", 2)


def test_shoelace_form(job, cli, widget):
    job("open", widget("shoelace"))
    job("wait", "--target", "getByRole('button', { name: 'Save' })")
    job("snapshot", "-i")
    values = {
        "Name": "Harbour",
        "City": "Lima",
        "Gift": "true",
        "Rush": "true",
        "Courier": "true",
        "Level": 40,
        "Stars": 4,
    }
    job("fill", *(f"{job.ref(f' .{name}. ')}={value}" for name, value in values.items()))
    job("select", job.ref("combobox .Tags"), "red", "green", "blue")
    job("click", job.ref("button .Save"))

    assert sorted(f"{name}={value}" for name, value in cli.js("saved")) == [
        *(
            "city=lim",
            "gift=on",
            "level=40",
            "name=Harbour",
            "rush=on",
            "ship=courier",
            "stars=4",
            "tags=b",
            "tags=g",
            "tags=r",
        )
    ]
    job.done("Shoelace, a form", 6)


def test_mui_form(job, cli, widget):
    job("open", widget("mui"), "--snap")
    values = {
        "combobox .City": "City 150",
        "combobox .Size": "L",
        "slider .Level": 40,
        "checkbox .Rush": "true",
    }
    values["radio .4 Stars"] = "true"
    job("fill", *job.pairs(values))
    job("select", job.ref("combobox .Tags"), "red", "green", "blue")

    wanted = {
        "city": "City 150",
        "size": "L",
        "tags": ["red", "green", "blue"],
        "level": 40,
        "rush": True,
        "stars": 4,
    }
    assert cli.js("order") == wanted
    job.done("Material UI, a form", 3)


def test_pdf_form_field(job, cli, widget):
    job("open", widget("pdfjs"))
    job("fill", "getByLabel('Payer')", "Ann Lee", "--timeout", "30")

    assert [field["value"] for field in cli.js("pdf.annotationStorage.getAll()").values()] == ["Ann Lee"]
    job.done("PDF.js, fill a field", 2)
