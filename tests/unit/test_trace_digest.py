"""What the digest makes of a visit, and the module that is written from it."""

import ast
import json
import random
from urllib.parse import urlencode

import pytest

from seedb.common.errors import Error
from seedb.web.traffic import Entry
from seedb_daemon.tracing.digest import digest
from seedb_daemon.tracing.events import TextSeen, Trace, TraceStep
from seedb_daemon.tracing.export import lib, script
from seedb_daemon.tracing.fields import RequestFields, endpoint
from seedb_daemon.tracing.report import report

HOME = "https://shop.example"
WORDS = ["amber", "birch", "cedar", "delta", "ember", "flint", "grove", "heron", "ivory", "jasper"]
NEXT = {"command": "click", "target": "getByRole('button', { name: 'Next' })"}


def things(page, kind="lamp"):
    return [{"id": page * 50 + n, "name": f"{WORDS[page]} {kind} {WORDS[n]}"} for n in range(4)]


class Visit:
    def __init__(self):
        self.events = []
        self.step({"command": "goto", "url": HOME})
        self.answer("/", "<title>Shop</title>", kind="document")

    @property
    def now(self):
        return 1_700_000_000 + len(self.events) / 10

    def step(self, action, **facts):
        number = 1 + sum(isinstance(one, TraceStep) for one in self.events)
        self.events.append(
            TraceStep(time=self.now, number=number, tab="t1", by="seedb", action=action, **facts)
        )

    def answer(self, path, body, shown=(), **facts):
        mime, text = ("text/html", body) if isinstance(body, str) else ("application/json", json.dumps(body))
        facts = {"page": HOME + "/", **facts, "status": 200, "mime": mime, "body": text, "size": len(text)}
        self.events.append(Entry(number=len(self.events), url=HOME + path, started=self.now, **facts))
        lines = [one["name"] if isinstance(one, dict) else one for one in shown]
        self.events.append(TextSeen(time=self.now, tab="t1", url=HOME, lines=lines))

    def pages(self, address, target=NEXT["target"]):
        for page in range(3):
            if page:
                self.step({"command": "click", "target": target.replace("WORD", WORDS[page])})
            self.answer(address(page), {"items": things(page)}, things(page))
        return self

    @property
    def digest(self):
        return digest(Trace(self.events))

    @property
    def report(self):
        return report(self.digest)


@pytest.mark.parametrize(
    ("address", "told"),
    [
        (lambda n: f"/api?page={n}", "query `page` counts from 0"),
        (lambda n: f"/api?z={n + 1}", "query `z` counts from 1"),
        (lambda n: "/api" + f"?page={n + 1}" * bool(n), "query `page` counts from 1"),
        (lambda n: f"/api?start={n * 4 + 1}", "query `start` starts at 1 and grows by 4"),
        (lambda n: f"/api/{n + 1}", "path segment 2 counts from 1"),
        (lambda n: f"/api/list_{n + 1}.json", "path segment 2 counts from 1"),
        (lambda n: "/api" + f"?after={n * 50 - 47}" * bool(n), "query `after` is `items.-1.id`"),
        (lambda n: "/api?" + urlencode({"v": json.dumps({"page": n + 1})}), "query `v.page` counts from 1"),
        (lambda n: f"/api?box={WORDS[n]}", "by a value that the page computes"),
    ],
)
def test_how_a_list_pages(address, told):
    visit = Visit().pages(address)

    assert told in visit.report
    ast.parse(lib.module(visit.digest)[0])


@pytest.mark.parametrize("address", [lambda n: f"/api?category={n + 1}", lambda n: f"/api/threads/{n + 1}"])
def test_going_from_item_to_item_is_no_paging(address):
    assert "Paging: none seen" in Visit().pages(address, "text=WORD").report


def test_one_nameless_button_that_is_clicked_again_turns_pages():
    assert "`z` counts from 1" in Visit().pages(lambda n: f"/api?z={n + 1}", "button.arrow").report


def test_a_search_that_adds_the_page_number_does_not_make_it_count_from_0():
    visit = Visit()
    visit.answer("/api", things(5), things(5))
    visit.step({"command": "fill", "target": "#q", "value": "lamp"})
    visit.pages(lambda n: f"/api?q=lamp&page={n + 1}")

    assert "`page` counts from 1" in visit.report and "`lamp`: typed in step 2" in visit.report


def test_what_was_typed_is_the_first_parameter_and_equal_values_of_the_address_stay_apart():
    visit, query = Visit(), "/goods/search?shelf=1&view=1&q=lamp"
    visit.step({"command": "fill", "target": "#q", "value": "lamp"})
    visit.answer(f"/api{query}", things(0), things(0), page=HOME + query)

    [function] = [
        one for one in ast.parse(lib.module(visit.digest)[0]).body if isinstance(one, ast.AsyncFunctionDef)
    ]

    assert [one.arg for one in function.args.args] == ["q", "shelf", "view"]


def test_a_page_that_was_open_and_was_left_at_once_gives_no_data():
    visit = Visit()
    visit.events[0].by = "start"
    visit.answer("/api", things(0), things(0))
    assert visit.digest.lists

    visit.step({"command": "goto", "url": f"{HOME}/other"})
    assert not visit.digest.lists


def test_the_list_that_pages_beats_a_longer_one_beside_it():
    visit = Visit()
    offers = [one for page in range(9) for one in things(page, "offer")]
    visit.answer("/offers", offers, offers)
    for page in range(2):
        visit.step(NEXT)
        body = {"popular": offers[:20], "found": things(page)}
        visit.answer(f"/api?page={page + 1}", body, things(page) + offers)

    best = visit.digest.lists[0]
    assert (best.source.endpoint, best.source.place.path) == ("GET shop.example/api", ("found",))


def test_the_records_are_the_posts_and_not_their_tags():
    posts = [{**one, "tags": [{"name": f"{word} {one['id']}"} for word in WORDS[:2]]} for one in things(0)]
    visit = Visit()
    visit.answer("/api", {"posts": posts}, posts + [tag for post in posts for tag in post["tags"]])

    assert "4 items in the JSON, at `posts`" in visit.report


def test_one_page_that_names_the_next_is_followed_and_the_report_says_on_what_ground():
    visit = Visit()
    visit.answer("/api", {"next": f"{HOME}/api?c=x", "results": things(0)}, things(0))

    assert "link to the next page" in visit.report and "one page was seen" in visit.report


LINKS = "".join(f"<a class=item href=/{word}>{word}</a>" for word in WORDS[:4])
BLOCKS = "<div class=box><h2>amber hill</h2></div><div class=box><ul><li>birch wood</ul></div>"
BLOCKS += "<div class=box><table><tr><td>cedar park</table></div>"


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ({"items": things(0)}, things(1, "kettle")),
        ({"items": [{"id": n, "kind": "lamp"} for n in range(9)]}, ["lamp"]),
        (f"<div>{LINKS}</div>", WORDS),
        (f"<main>{BLOCKS}</main>", ["amber hill", "birch wood", "cedar park"]),
        (
            "".join(f"<div class=line>{word} name <input></div>" for word in WORDS),
            [f"{w} name" for w in WORDS],
        ),
    ],
    ids=["not shown", "the same in every item", "a menu", "a layout", "a form"],
)
def test_no_guess_is_exported(body, shown):
    visit = Visit()
    visit.answer("/api", body, shown)

    assert "No data source was found" in visit.report
    with pytest.raises(Error, match="no data source"):
        lib.module(visit.digest)


@pytest.mark.parametrize("path", ["/cart", "/wishlist", "/api/lists", "/list/addItem"])
def test_a_post_that_answers_with_the_list_is_a_write_and_is_never_exported(path):
    visit, cart = Visit(), things(0)
    for count in (1, 2, 3):
        cart = [*cart, things(count)[0]]
        visit.step({"command": "click", "target": "text=One more"})
        visit.answer(path, cart, cart, method="POST", request_body=json.dumps({"count": count}))

    assert f"`POST {path}` 200, in step 4" in visit.report.partition("## Writes")[2]
    with pytest.raises(Error):
        lib.module(visit.digest)


@pytest.mark.parametrize("seed", range(20))
def test_recorded_text_stays_text_in_exported_code(seed):
    pieces = ['"', "'", '"""', "\\", "\n", "{", "}}", "{{", "@example x()", "键", "\u2028", "#", "%s", " "]
    text = "a" + "".join(random.Random(seed).choices(pieces, k=8)) + "z"
    visit = Visit()
    visit.step({"command": "fill", "target": "#q", "value": text}, field=text)
    visit.pages(lambda n: "/api?" + urlencode({"q": text, text: text + "!", "page": n + 1}))

    for code in (lib.module(visit.digest)[0], script.script(visit.digest.trace)):
        assert text in [node.value for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant)]


def test_requests_that_differ_in_ids_have_one_endpoint():
    paths = ["/u/7/list_2.json?a=1", "/u/8/list_30.json", "/u/7/item_2.json", "/v2/7/list_2.json"]
    names = [endpoint(Entry(number=1, url=HOME + path)) for path in paths]

    assert names[0] == names[1] and len(set(names)) == 3


def test_a_request_is_taken_apart_through_its_encodings():
    body = urlencode({"tag": ["a", "b"], "call": json.dumps({"params": "q=a+b&page=2"})}, doseq=True)
    headers = {"content-type": "application/x-www-form-urlencoded"}
    sent = RequestFields(Entry(number=1, url=HOME, request_body=body, request_headers=headers))
    legacy = RequestFields(Entry(number=1, url=f"{HOME}/?q=%BC%FC%C5%CC", body="<meta charset=gb2312>"))

    assert sent.tree["form"] == {"tag": ["a", "b"], "call": {"params": {"q": "a b", "page": "2"}}}
    assert legacy.tree["query"] == {"q": "键盘"}
