"""`seedb.parse_list`: the records of a response, and its signs of more."""

import json
import random

import pytest

import seedb
from seedb.web.paging import Pager

URL = "https://shop.example/list?q=tea&page=2"
ITEMS = [{"id": 1}, {"id": 2}]


def answer(body, kind=None, url=URL, **headers):
    kind = kind or ("text/html" if isinstance(body, str) else "application/json")
    text = body if isinstance(body, str) else json.dumps(body)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return seedb.Response(url=url, headers={"content-type": kind, **headers}, content=text.encode())


def table(body, head="<tr><th>a<th>b"):
    page = f"<title>Shop</title><table><thead>{head}<tbody>{body}</table>"
    return seedb.parse_list(answer(page), rows="tbody > tr").records


@pytest.mark.parametrize(
    ("body", "records"),
    [
        ("<tr><td rowspan=2>1<td>2<tr><td>3", [{"a": "1", "b": "2"}, {"a": "1", "b": "3"}]),
        ("<tr><td>1<td rowspan=2>2<tr><td>3", [{"a": "1", "b": "2"}, {"a": "3", "b": "2"}]),
        ("<tr><td colspan=2>Green<tr><th scope=row>1<td>", [{"a": "1", "b": ""}]),
        ("<tr><td>1<td>2<tr><th>a<th>b<tr><td>a<td>b<tr><td>1<td>2", [{"a": "1", "b": "2"}] * 2),
        ("<tr><td>1<td>2<td>3", [{"a": "1", "b": "2", "column 3": "3"}]),
        ("<tr><td>nothing<td>no data", [{"a": "nothing", "b": "no data"}]),
        (
            "<tr><td><a href=#>1</a><td><a href=/x>2</a>",
            [{"a": "1", "b": "2", "url": "https://shop.example/x"}],
        ),
        ("<tr><td><input value=7><td><select><option>x<option selected>y</select>", [{"a": "7", "b": "y"}]),
        (
            "<tr><td><img alt=True><td><input type=hidden value=7><input type=checkbox checked>",
            [{"a": "True", "b": "✓"}],
        ),
        ("<tr><td>Inga träffar", []),
        ("<tr><td colspan=999999>Tom", []),
    ],
)
def test_a_tables_rows(body, records):
    assert table(body) == records


def test_headings_over_several_lines_are_joined_and_made_distinct():
    head = "<tr><th rowspan=2>name ▲<th colspan=2>price<th><th>name<tr><th>net<th>gross<th><th>"
    [record] = table("<tr><td>1<td>2<td>3<td><input type=checkbox><td>5", head)

    assert record == {"name": "1", "price net": "2", "price gross": "3", "name 2": "5"}


@pytest.mark.parametrize("seed", range(20))
def test_every_value_stays_under_its_heading_whatever_the_spans(seed):
    chance = random.Random(seed)
    grid, rows = [{} for _ in range(5)], [""] * 5
    for y, x in ((y, x) for y in range(5) for x in "abc" if x not in grid[y]):
        span = 1 if x == "b" else chance.randint(1, 5 - y)
        rows[y] += f"<td rowspan={span}>{x}{y}"
        for covered in grid[y : y + span]:
            covered[x] = f"{x}{y}"

    assert table("".join(f"<tr>{row}" for row in rows), "<tr><th>a<th>b<th>c") == grid


@pytest.mark.parametrize(
    ("last", "kept"),
    [
        ("<li><button>Load 20 more</button>", False),
        ("<li class=note>No more results.", False),
        ("<li><b>Nothing but tea</b>", True),
        ("<li><b>More tea</b>", True),
    ],
)
def test_the_last_row_of_a_list_may_be_no_record(last, kept):
    page = seedb.parse_list(answer(f"<ul><li><b>Green</b>{last}</ul>"), rows="ul > li")

    assert len(page.records) == 1 + kept


@pytest.mark.parametrize(
    ("links", "query"),
    [
        ("<a href='?q=tea&page=3'>Next (12 more)</a>", "page=3"),
        ("<a href='?q=tea&page=9'>»</a><a href='?q=tea&page=3'>›</a>", "page=3"),
        ("<a href='?q=tea&page=1'>1</a><a href='?q=tea&page=3'>3</a><a href='?q=tea&page=9'>9</a>", "page=3"),
        ("<a href='?q=tea&after=x1' aria-label='Nächste Seite'><svg></svg></a>", "after=x1"),
        ("<p class=pager><a href='?q=tea&z=a'>1</a> <b>2</b> <a href='?q=tea&z=c'>3</a>", "z=c"),
        ("<p class=pager><a href='?q=tea&z=a'>1</a> <a href='?q=tea&z=b'>2</a> 3", None),
        ("<div hx-get='?q=tea&page=3' hx-trigger=revealed></div>", "page=3"),
        ("<li class=disabled><a href='?q=tea&page=3'>Next</a>", None),
        ("<a href='?page=2&q=tea'>Next</a><a href='?q=tea&page=1'>«</a>", None),
        ("<a href=/news/7>Next article</a><a href='?q=tea&page=2&month=5'>Next</a>", None),
        ("<a href='?q=tea&page=2&size=50'>50</a><a href=/about>More</a>", None),
        ("<a href='https://other.example/list?page=3'>Next</a>", None),
    ],
)
def test_the_link_to_the_next_page(links, query):
    rows = "<ol><li><a href='?q=tea&page=7'>Next big thing</a></ol>"

    page = seedb.parse_list(answer(rows + links), rows="ol > li")

    assert page.next == (query and f"https://shop.example/list?q=tea&{query}")


@pytest.mark.parametrize(
    ("beside", "headers", "signs"),
    [
        ({}, {}, (None, None, None)),
        ({"count": 2, "next": None}, {}, (None, None, None)),
        ({"count": 9, "next": "/list?page=3"}, {}, ("https://shop.example/list?page=3", 9, None)),
        ({"_links": {"next": {"href": "?c=x"}}}, {}, ("https://shop.example/list?c=x", None, None)),
        ({}, {"link": '</list?c=x>; rel="next"'}, ("https://shop.example/list?c=x", None, None)),
        ({"next": "https://other.example/x"}, {}, (None, None, True)),
        ({"nextPageToken": "x"}, {}, (None, None, True)),
        ({"meta": {"has_more": False, "cursor": "x"}}, {}, (None, None, False)),
        ({"total_pages": 3}, {}, (None, None, True)),
        ({}, {"x_total_count": "9"}, (None, 9, None)),
        ({"recordsTotal": 90, "recordsFiltered": 2}, {}, (None, None, None)),
        ({"related": {"items": [{"id": 5}], "total": 40}}, {}, (None, None, None)),
    ],
)
def test_the_signs_of_more_beside_a_json_list(beside, headers, signs):
    page = seedb.parse_list(answer({"items": ITEMS, **beside}, **headers), "items")

    assert (page.next, page.total, page.more) == signs


@pytest.mark.parametrize(
    "body",
    [{}, {"total": 0}, {"items": None}, {"items": [], "error": None}, {"code": 0, "msg": "ok", "data": None}],
)
def test_an_empty_list_may_be_left_out(body):
    assert seedb.parse_list(answer(body), "items").records == []


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"items": [], "errors": [{"message": "Rate limit exceeded"}]}, "BLOCKED"),
        ({"items": None, "success": False}, "NETWORK"),
        ({"code": -412, "items": []}, "NETWORK"),
        ({"retry_after": 5}, "CHANGED"),
        ({"results": ITEMS}, "CHANGED"),
        ("<h1>Busy</h1>", "CHANGED"),
    ],
)
def test_an_error_with_status_200_is_no_empty_list(body, code):
    with pytest.raises(seedb.Error) as raised:
        seedb.parse_list(answer(body), "items", next=3)

    assert raised.value.code == code


def test_an_error_page_is_no_empty_list():
    with pytest.raises(seedb.Error, match="error page"):
        seedb.parse_list(answer("<title>Shop</title><ul></ul>Something went wrong."), rows="ul > li", next=3)


@pytest.mark.parametrize(
    ("body", "kind", "how"),
    [
        ({"columns": ["a", "b"], "rows": [["1", "x;y"]]}, None, {"path": "rows"}),
        ([["a", "b"], ["1", "x;y"]], None, {"columns": ["a", "b"]}),
        ({"edges": [{"node": {"a": "1", "b": "x;y"}}]}, None, {"path": "edges.*.node"}),
        ('\ufeffa;b\r\n\r\n1;"x;y"\r\n', "text/csv", {}),
        ('{"a": "1", "b": "x;y"}\n', "application/x-ndjson", {}),
        ("<r><row a='1'><b>x;y</b></row></r>", "text/xml", {"rows": "row"}),
        ("<tr><td>1<td>x;y", None, {"rows": "#list > tbody > tr", "columns": ["a", "b"]}),
        ('<pre>HTTP 200 OK\n\n[{"a": "1", "b": "x;y"}]</pre>', None, {}),
        ('show([{"a": "1", "b": "x;y"}])', "text/javascript", {"marker": ""}),
    ],
)
def test_each_format_gives_named_fields(body, kind, how):
    assert seedb.parse_list(answer(body, kind), **how).records == [{"a": "1", "b": "x;y"}]


def test_a_records_link_is_its_absolute_url():
    page = seedb.parse_list(answer([{"permalink": "/p/1"}, {"url": "/p/2"}, {"link": "USB"}]))

    assert [one.get("url") for one in page.records] == [
        "https://shop.example/p/1",
        "https://shop.example/p/2",
        None,
    ]


def test_only_a_row_that_equals_one_of_an_earlier_page_is_a_repeat():
    first, second = [{"id": 1, "n": 1}] * 2, [{"id": 1, "n": 1}, {"id": 1, "n": 2}, {"id": 2}]
    pager = Pager()

    found = [pager.add(seedb.parse_list(answer(page), next=n)) for n, page in enumerate([first, second])]

    assert found == [first, second[1:]]
