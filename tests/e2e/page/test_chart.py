"""`chart` on drawings that need no library. The real libraries are in tests/apps/test_seeing.py."""

import pytest

SALES = [
    {"series": "sales", "label": "May", "value": 1200},
    {"series": "sales", "label": "June", "value": -4.5},
]
TABLE = "<table id=data><tr><th>Month<th>sales<tr><th>May<td>1,200<tr><th>June<td>−4.5</table>"
CANVAS = "<canvas width=300 height=100></canvas>"


def bars(*labels, title=""):
    marks = "".join(
        f"<rect x={40 * at} width=30 height={90 - 30 * at} aria-label='{label}'></rect>"
        for at, label in enumerate(labels)
    )
    return f"<svg width=300 height=100 aria-label='{title}'>{marks}</svg>"


@pytest.mark.parametrize(
    "html",
    [
        bars("month: May; sales: 1,200", "month: June; sales: −4.5"),
        bars("May, 1,200. sales.", "June, -4.5. sales."),
        "<svg width=300 height=100><g aria-label=sales><circle r=4><title>May: 1200</title></circle>"
        "<circle r=4 cx=9><title>June: -4.5</title></circle></g></svg>",
        f"<canvas width=300 height=100>{TABLE}</canvas>",
        f"<figure>{CANVAS}<details><summary>Data</summary>{TABLE}</details></figure>",
    ],
    ids=["fields", "sentences", "titles", "fallback", "figure"],
)
def test_values_come_from_labels_or_a_table_and_the_snapshot_says_so(cli, show, html):
    show(html)

    assert "[ref=e1] [values: seedb chart]" in cli("snapshot", "-i")
    assert cli.records("chart") == cli.records("chart", "e1") == SALES


def test_of_two_numbers_the_one_that_is_drawn_is_the_value(cli, show):
    show(bars("sales: 9; year: 2030", "sales: 6; year: 2031", "sales: 3; year: 2032"))

    assert [(row["label"], row["value"]) for row in cli.records("chart")] == [
        ("2030", 9),
        ("2031", 6),
        ("2032", 3),
    ]


def test_pixels_and_a_table_that_only_stands_nearby_give_no_values(cli, show):
    show(f"<div>{CANVAS}{TABLE}</div>")

    assert "seedb chart" not in cli("snapshot")
    assert "seedb shot --target e1" in cli.fails("UNSUPPORTED", "chart")


def test_a_data_grid_on_a_canvas_is_no_chart(cli, show):
    grid = TABLE.replace("id=data", "role=grid")
    show(f"<canvas width=300 height=100>{grid}</canvas>{bars('May: 7', 'June: 8')}")

    assert [row["value"] for row in cli.records("chart")] == [7, 8]


def test_nor_is_its_table_that_of_a_drawing_beside_it(cli, show):
    grid = TABLE.replace("id=data", "role=grid")
    show(f"<div><canvas width=0 height=100>{grid}</canvas>{CANVAS}</div>")

    cli.fails("UNSUPPORTED", "chart")


def test_it_waits_for_a_chart_while_the_page_shows_that_it_is_loading(cli, show):
    # Longer than an absent element is waited for.
    show(f"""<h1>Sales</h1><div id=box><progress></progress></div><template id=late>{bars("a: 1", "b: 2")}</template>
    <script>setTimeout(() => box.replaceChildren(late.content), 4500)</script>""")

    assert [row["value"] for row in cli.records("chart")] == [1, 2]


def test_several_charts_are_named_and_an_unknown_one_is_noted(cli, show):
    axes = "<svg width=300 height=100><text y=20>0</text><text y=40>5</text><text y=60>10</text></svg>"
    framed = bars("a: 3", "b: 4", title="Costs").replace("'", "&quot;")
    show(f"{bars('a: 1', 'b: 2%', title='Sales')}{axes}<iframe srcdoc='{framed}'></iframe>")

    said = cli("chart", "-o", "csv")

    assert said.splitlines() == [
        "chart,series,label,value",
        "Sales,,a,1",
        "Sales,,b,2%",
        "Costs,,a,3",
        "Costs,,b,4",
    ]
    assert "the values of one more chart cannot be known" in said.err
    assert len(cli.records("chart", "--limit", "3")) == 3
