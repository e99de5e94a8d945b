import pytest

from tests.site.server import Reply

TABLES = {
    "spans": (
        """<table><tr><th rowspan=2>Ship<th colspan=2>Size<tr><th>Long<th>Wide
        <tr><td rowspan=2>Tern<td>9<td><input value=3><tr><td>8<td>2<tr><td colspan=3>No more</table>""",
        [
            {"Ship": "Tern", "Size Long": "9", "Size Wide": "3"},
            {"Ship": "Tern", "Size Long": "8", "Size Wide": "2"},
        ],
    ),
    "grid": (
        """<div role=grid><div role=row><b role=columnheader>Ship</b><b role=columnheader>Ship</b></div>
        <div role=row><i role=gridcell>Tern</i><i role=gridcell><a href=http://x.test/1>Gull</a></i></div></div>""",
        [{"Ship": "Tern", "Ship 2": "Gull", "url": "http://x.test/1"}],
    ),
    "cards": (
        "<nav><a>One</a><a>Two</a><a>Three</a></nav><div>"
        + "".join(
            f"<div class=card><h3>Jug {n}</h3><span class=price>€{n}</span><button>Buy</button></div>"
            for n in range(3)
        ),
        [{"title": f"Jug {n}", "price": f"€{n}"} for n in range(3)],
    ),
}


@pytest.mark.parametrize("kind", TABLES)
def test_table(cli, show, kind):
    show(TABLES[kind][0])

    assert cli.records("table") == TABLES[kind][1]


def test_table_follows_links_by_a_ref_that_its_page_outlives(cli, site):
    def page(asked):
        number = int(asked.query.get("p", 1))
        link = f"<a href=?p={number + 1}>Onward</a>" * (number < 3)
        return f"<table><tr><th>N<th>M<tr><td>{number}<td>a<tr><td>{number}<td>b</table>{link}"

    site.routes["/list"] = page
    cli("open", site.url("/list"))

    records = cli.records("table", "--next", cli.ref("link", "Onward"))

    assert [one["N"] + one["M"] for one in records] == ["1a", "1b", "2a", "2b", "3a", "3b"]


def test_table_takes_each_row_once_from_load_more_and_tells_a_failure_from_the_end(cli, show, site):
    site.routes["/more"] = lambda asked: "ok" if asked.query["n"] != "3" else Reply("", 500)
    show("""<table id=t><tr><th>N<th>M<tr><td>0<td>x</table><button onclick="fetch('/more?n=' + ++n).then(r =>
    r.ok && t.insertAdjacentHTML('beforeend', `<tr><td>${n}<td>x`))">Load more</button><script>n = 0</script>""")

    said = cli("table", "--next", "auto", "--columns", "N", "-o", "csv", exits=1)

    assert (said.split(), said.code) == (["N", "0", "1", "2"], "INCOMPLETE")


def test_a_list_of_one_hit_is_one_record(cli, show):
    show(
        "<nav><ul><li><a href=/>Home</a><li><a href=/us>About us</a></ul></nav><ul><li><a href=/p/1>Lamp</a></ul>"
    )

    assert [row["url"][-4:] for row in cli.records("table")] == ["/p/1"]
    assert "seedb open" in cli.fails("USAGE", "table", "https://shop.test/")
