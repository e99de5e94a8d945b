"""Lists, grids and editors that draw only a part: all of it is given, or the command says why not."""

import re

import pytest

from tests.site import virtual_lists as pages
from tests.site.server import Reply

SKUS = [f"S{n}" for n in range(80)]
STOCK = [{"sku": f"S{n}", "qty": str(n % 3)} for n in range(80)]

GRIDS = {
    "no indexes, uneven rows": pages.grid(index="", declares=0, uneven=True),
    "indexes that count the drawn rows": pages.grid(index="at + 2"),
    "a focused row kept far away": pages.grid(index="", declares=0, keeps=70),
    "drawn after a pause": pages.grid(late=80, count=80),
    "moved by the wheel": pages.grid(wheel=True),
}


@pytest.mark.core
def test_table_gives_every_row_and_puts_the_position_back(cli, show):
    show(pages.grid())
    cli.js("port.scrollTop = 700")

    assert cli.records("table") == STOCK
    assert cli.js("port.scrollTop") == 700
    assert cli.records("table", "--limit", "3") == STOCK[:3]
    assert "grid [partly drawn; all: table]" in cli("snapshot")


@pytest.mark.parametrize("kind", GRIDS)
def test_other_ways_to_draw_a_grid(cli, show, kind):
    show(GRIDS[kind])

    assert cli.records("table") == STOCK
    assert cli.js("position()") == 0


def test_a_plain_list_that_scrolls_with_the_page(cli, show):
    show(pages.plain_list(in_page=True))

    assert [row["text"] for row in cli.records("table")] == SKUS
    assert re.findall(r"S\d+", cli("read")) == SKUS


def test_a_table_with_empty_rows_for_spacers_and_a_sticky_total(cli, show):
    show("""<div id=port style=height:300px;overflow:auto><table id=stock style=border-spacing:0></table></div>
    <script>function draw() {
      const first = Math.floor(port.scrollTop / 30), end = Math.min(80, first + 12);
      const space = (rows) => `<tr style=height:${30 * rows}px><td style=padding:0><td style=padding:0>`;
      const rows = Array.from({length: end - first}, (_, k) => first + k)
        .map((n) => `<tr style=height:30px><td>S${n}<td>${n % 3}`).join("");
      stock.innerHTML = `<thead><th>sku<th>qty<tbody>${space(first)}${rows}${space(80 - end)}
        <tfoot style=position:sticky;bottom:0><td>Total<td>79`;
    }
    port.onscroll = draw; draw()</script>""")

    assert cli.records("table") == [*STOCK, {"sku": "Total", "qty": "79"}]


def test_a_feed_that_sets_a_timer_before_its_end_is_in_sight(cli, show):
    show("""<div id=port style=height:300px;overflow:auto><ul id=list></ul><p style=height:700px>End</div><script>
    var n = 0, add = () => { for (let k = 0; k < 40; k++) list.innerHTML += `<li>S${n++}`; };
    add(); port.addEventListener("scroll", () => setTimeout(add, 1500), {once: true})</script>""")

    assert [row["text"] for row in cli.records("table")] == SKUS


def test_equal_rows_are_all_kept(cli, show):
    show(pages.plain_list("Same ${n < 70 ? '' : n}"))

    assert [row["text"] for row in cli.records("table")] == ["Same"] * 70 + [
        f"Same {n}" for n in range(70, 80)
    ]


@pytest.mark.parametrize("numbered", [True, False])
def test_columns_out_of_sight(cli, show, numbered):
    show(pages.wide_grid(numbered=numbered))
    cli.js("port.scrollLeft = 250")

    rows = cli.records("table")

    assert [list(row.items()) for row in rows] == [
        [(f"c{c}", f"r{r}c{c}") for c in range(12)] for r in (1, 2)
    ]
    assert cli.js("port.scrollLeft") == 250


def test_cells_that_a_busy_grid_draws_late(cli, show):
    show("""<div id=port role=grid aria-rowcount=24 style="width:300px;height:160px;overflow:auto">
    <div id=sheet style="position:relative;width:800px;height:960px"></div></div><script>
    const cell = (r, c) => `<i role=gridcell aria-colindex=${c + 1}
      style="position:absolute;left:${c * 100}px">r${r}c${c}</i>`;
    const from = (first, count, end) => [...Array(count).keys()].map(n => n + first).filter(n => n < end);
    function draw(isLate) {
      const [top, left] = [port.scrollTop / 40 | 0, port.scrollLeft / 100 | 0];
      sheet.innerHTML = from(top, 5, 24).map(r => `<div role=row aria-rowindex=${r + 1}
        style="position:absolute;top:${r * 40}px;height:40px;width:800px">${from(left, 4, 8)
        .filter(c => isLate || r != 13 || c != 7).map(c => cell(r, c)).join('')}</div>`).join('');
    }
    port.onscroll = () => { draw(); clearTimeout(window.rest); rest = setTimeout(draw, 120, true) };
    draw()</script>""")

    rows = cli.records("table")

    assert [list(row.values()) for row in rows] == [[f"r{r}c{c}" for c in range(8)] for r in range(24)]


def test_rows_that_are_fetched_as_they_come_into_sight(cli, show, site):
    site.routes["/rows"] = lambda asked: site.stopping.wait(0.15) or "ok"
    cells = """(n) => { const block = n >> 5; window.blocks ??= {0: true};
      if (!(block in blocks)) { blocks[block] = false; fetch("/rows").then(() => { blocks[block] = true; draw(); }); }
      return `<span role=gridcell>${blocks[block] ? "S" + n : "Loading…"}</span>
        <span role=gridcell>${blocks[block] ? n % 3 : ""}</span>`; }"""
    show(pages.grid(cells=cells))

    assert cli.records("table") == STOCK


def test_a_grid_that_stops_drawing_is_incomplete(cli, show):
    show(pages.grid(index="", declares=0, stopsAt=20))

    said = cli("table", "-o", "csv", "--columns", "sku", exits=1)

    got = said.split()[1:]
    assert (said.code, got) == ("INCOMPLETE", SKUS[: len(got)])
    assert 20 < len(got) < 80
    assert cli.js("port.scrollTop") == 0


def test_fewer_rows_than_declared_is_incomplete_in_every_command(cli, show):
    show(pages.grid(count=20, declares=501))

    assert "20 of 500" in cli.fails("INCOMPLETE", "table")
    assert "declares 500" in cli.fails("INCOMPLETE", "get", "value", "[role=grid]")
    assert "declares 500" in cli("read")


def test_read_and_get_value_give_a_whole_grid(cli, show):
    show("<h1>Stock</h1>" + pages.grid())

    assert re.findall(r"\| (S\d+) \|", cli("read")) == SKUS
    lines = cli("get", "value", "[role=grid]").splitlines()
    assert lines == ["sku\tqty", *("\t".join(row.values()) for row in STOCK)]
    assert "seedb table" in cli("get", "text", "[role=grid]").err


def test_a_grid_on_a_canvas_with_a_separate_scrollbar(cli, show):
    show("""<div style=position:relative;height:200px><canvas id=paint height=200></canvas>
    <div id=port style=position:absolute;inset:0;overflow:auto><div style=height:1000px></div></div></div><script>
    function draw() {
      const first = Math.floor(port.scrollTop / 25);
      paint.innerHTML = "<table role=grid aria-rowcount=41><tr><th>sku<th>qty" + [...Array(8).keys()].map((k) =>
        `<tr aria-rowindex=${first + k + 2}><td>S${first + k}<td>${(first + k) % 3}`).join("");
    }
    port.onscroll = () => setTimeout(draw, 60); draw()</script>""")

    assert cli.records("table") == STOCK[:40]


def test_pinned_columns_are_joined_and_rows_are_in_the_order_shown(cli, show):
    def part(header, texts):
        rows = [
            f"<div role=row style=position:absolute;top:{top}px><i role=gridcell>{text}</i></div>"
            for top, text in zip((60, 30), texts, strict=True)
        ]
        title = f"<div role=row><b role=columnheader>{header}</b></div>"
        return f"<div style=position:relative;width:99px;height:90px>{title}{''.join(rows)}</div>"

    show(f"<div role=grid style=display:flex>{part('Ship', ['Tern', 'Auk'])}{part('Tons', [14, 9])}</div>")

    assert cli.records("table") == [{"Ship": "Auk", "Tons": "9"}, {"Ship": "Tern", "Tons": "14"}]


def test_a_feed_is_followed_to_its_end_and_a_failure_is_no_end(cli, show, site):
    site.routes["/more"] = "ok"
    show(pages.feed(loads=2))

    said = cli("table", "-o", "csv")

    assert (said.split()[1:], said.err, cli.js("scrollY")) == (SKUS[:30], "", 0)

    site.routes["/more"] = lambda asked: "ok" if asked.query["n"] == "10" else Reply("", 500)
    show(pages.feed(loads=5))

    assert "got only 20 records" in cli.fails("INCOMPLETE", "table")


def test_an_endless_feed_stops_at_a_stated_limit(cli, show, site):
    site.routes["/more"] = "ok"
    show(pages.feed(loads=10**6))

    said = cli("table", "-o", "csv")

    got = said.split()[1:]
    assert got == [f"S{n}" for n in range(len(got))]
    assert f"stopped after {len(got)} records" in said.err
    assert "--limit" in said.err


def test_space_that_a_layout_leaves_is_not_missing_rows(cli, show):
    show("""<div style=display:flex><ul><li>Oak board<li>Ash board<li>Elm board</ul>
    <aside style=height:4000px>Filters</aside></div><div style=height:3000px></div>""")

    said = cli("table")

    assert (len(said.splitlines()), said.err) == (3, "")
    assert "partly" not in cli("snapshot")


def test_text_above_a_list_is_not_missing_rows(cli, show):
    intro = "<p>The terms below apply to every order that leaves the harbour." * 90
    sections = "".join(
        f"<section><h3>Term {n}</h3><p>{'It holds for a year. ' * 60}</section>" for n in range(20)
    )
    show(f"<div><div><section><section>{intro}</section><section>{sections}</section></section></div></div>")

    said = cli("read", "--budget", "0")

    assert said.err == "" and "### Term 19" in said and "never drawn" not in said


def test_a_small_grid_under_a_listener_keeps_its_rows_in_the_snapshot(cli, show):
    show(
        "<div role=grid><div onmousedown=1><p role=row><i role=gridcell>Oak</i><p role=row><i role=gridcell>Ash</i>"
    )

    assert "Oak Ash" not in cli("snapshot")


def test_an_unknown_editor_is_scrolled_through(cli, show):
    lines = pages.plain_list("${n % 9 == 4 ? '' : `  line ${n}`}")
    show(
        f"""<section id=editor style=white-space:pre><textarea aria-label=Code style=opacity:0></textarea>{lines}"""
    )

    assert "[partly drawn; all: get value]" in cli("snapshot")
    assert cli("get", "value", "textarea").splitlines() == [
        "" if n % 9 == 4 else f"  line {n}" for n in range(80)
    ]


def test_an_editors_model_is_read_and_its_search_box_is_not_the_editor(cli, show):
    show("""<div id=editor><textarea id=keys></textarea><input id=search value=needle></div><script>
    editor.CodeMirror = {getInputField: () => keys, getValue: () => "\\tone\\n\\ntwo"}</script>""")

    assert cli("get", "value", "#keys") == cli("get", "value", "#editor") == "\tone\n\ntwo\n"
    assert cli("get", "value", "#search") == "needle\n"
