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


def rows_html(numbers, titles="<th>N<th>M"):
    return f"<table><tr>{titles}" + "".join(f"<tr><td>{n}<td>x" for n in numbers) + "</table>"


def open_pages(cli, site, pages):
    """Serve these bodies as pages 0, 1 and so on. `{next}` is a link to the following one."""

    def page(asked):
        number = int(asked.query.get("p", 0))
        return pages[number].replace("{next}", f"<a href=?p={number + 1}>Next ({90 - number} more)</a>")

    site.routes["/list"] = page
    cli("open", site.url("/list"))


def test_only_the_sites_own_sign_ends_a_list(cli, site):
    pages = [
        rows_html([1, 1]) + "{next}",
        rows_html([]) + "{next}",
        "<p>Nothing on this page</p>{next}",
        "<table><tr><th>M<th>N<tr><td>x<td>2<tr><td>x<td>1</table>{next}",
        "<table><tr><th>N<th>M<tr><td><td colspan=2>There are no items here.</table>",
    ]
    open_pages(cli, site, pages)

    said = cli("table", "--next", "auto", "--columns", "N", "-o", "csv")

    assert (said.split(), said.err) == (["N", "1", "1", "2", "1"], "")


ERROR_PAGES = {
    "with a list of its own": "<h1>Oops</h1><ul><li>Go home<li>Search<li>Write to us</ul>",
    "in the table": "<table><tr><th>N<th>M<tr><td colspan=2>Database error</table>",
}


@pytest.mark.parametrize("kind", ERROR_PAGES)
def test_an_error_page_is_no_end(cli, site, kind):
    open_pages(cli, site, [rows_html([1, 2]) + "{next}", ERROR_PAGES[kind]])

    said = cli("table", "--next", "auto", "--columns", "N", "-o", "csv", exits=1)

    assert (said.split(), said.code) == (["N", "1", "2"], "INCOMPLETE")


def test_one_page_of_several_says_so(cli, site):
    open_pages(cli, site, [rows_html([1, 2]) + "{next}"])

    assert "--next auto" in cli("table").err
    assert cli("table", "--limit", "1").err == ""


def test_a_page_that_comes_after_a_long_timer_is_waited_for(cli, show):
    show(f"""<div id=box>{rows_html([1, 2])}</div><button onclick="setTimeout(() =>
    {{ box.innerHTML = '{rows_html([3])}'; this.disabled = true }}, 4500)">Next</button>""")

    assert [row["N"] for row in cli.records("table", "--next", "auto")] == ["1", "2", "3"]


def test_a_last_page_of_one_card_and_a_load_more_item(cli, site):
    def cards(numbers):
        return "<main>" + "".join(f"<div class=card><h3>Jug {n}</h3></div>" for n in numbers)

    more = "<div class=card><a href=?p=1>Load more</a></div>"
    open_pages(cli, site, [cards([1, 2, 3]) + more, cards([4])])

    assert cli.records("table", "--next", "auto") == [{"title": f"Jug {n}"} for n in (1, 2, 3, 4)]


def test_spans_have_a_limit(cli, show):
    show("<table><tr><th>A<th>B<tr>" + "<td colspan=100 rowspan=999>x" * 10 + "<tr><td>1<td>2" * 300)

    assert "200,000" in cli.fails("TOO_LARGE", "table")
