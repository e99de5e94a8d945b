"""Why a list ends: `seedb.paged` over made-up sites."""

import asyncio
import random

import pytest

import seedb
from seedb import ListPage
from seedb.common import limits


def rows(start, stop):
    return [{"id": number} for number in range(start, stop)]


class Outcome:
    """Runs `paged` over `pages`, which are returned or raised in turn. The last one repeats."""

    def __init__(self, *pages, limit=1000, stream=False, **options):
        self.records, self.error, self.asked = [], None, 0

        async def page(_):
            found = pages[min(self.asked, len(pages) - 1)]
            self.asked += 1
            if isinstance(found, Exception):
                raise found
            return found

        async def streamed():
            for _ in pages:
                yield await page(None)

        async def gather():
            try:
                async for record in seedb.paged(streamed() if stream else page, limit, **options):
                    self.records.append(record)
            except seedb.Error as error:
                self.error = error

        asyncio.run(gather())
        self.code = self.error and self.error.code


@pytest.mark.parametrize(
    "last",
    [
        (rows(2, 4), None),
        ListPage(rows(2, 4), 3, more=False),
        ListPage(rows(2, 4), "c3", more=False),
        ListPage(rows(2, 4), 3, total=4),
    ],
)
def test_the_sites_own_sign_ends_a_list_at_no_further_request(last, capsys):
    got = Outcome((rows(0, 2), 2), last)
    assert (got.records, got.error, got.asked, capsys.readouterr().err) == (rows(0, 4), None, 2, "")


def test_a_limit_ends_it_at_no_further_request():
    got = Outcome(ListPage(rows(0, 2), 2, total=90), ListPage(rows(2, 4), 3, total=90), limit=4)
    assert (got.records, got.error, got.asked) == (rows(0, 4), None, 2)


@pytest.mark.parametrize("cursor", [int, "c{}".format])
def test_empty_pages_in_the_middle_are_no_end(cursor):
    got = Outcome((rows(0, 2), cursor(2)), ([], cursor(3)), ([], cursor(4)), (rows(2, 4), None))
    assert (got.records, got.error) == (rows(0, 4), None)


@pytest.mark.parametrize(
    "pages",
    [
        [(rows(0, 3), 2), ([], 3), ([], 4), ([], 5)],
        [(rows(0, 3), 2), ([], 3), seedb.Error("NOT_FOUND", "no such page")],
        [(rows(0, 3), 2), ([], 3), KeyError("items")],
        [(rows(0, 3), 2), ([], 3), (rows(0, 3), 4)],
        [(rows(0, 3), 3), ([], 3)],
        [(rows(0, 3), "c2"), ([], "c2")],
        [(rows(0, 2), 2), (rows(2, 3), 3), (rows(2, 3), 4)],
        [(rows(0, 2), "/2"), (rows(2, 3), "/2")],
    ],
)
def test_a_module_that_asks_past_the_end_still_ends_well(pages, capsys):
    got = Outcome(*pages)
    assert (got.records, got.error, capsys.readouterr().err) == (rows(0, 3), None, "")


@pytest.mark.parametrize(
    ("pages", "said"),
    [
        (
            [ListPage(rows(0, 2), None, total=9)],
            "2 of 9 records, though the site has more: the site offers no",
        ),
        ([ListPage(rows(0, 2), 2, total=9, more=False)], "2 of 9 records"),
        ([ListPage(rows(0, 2), None, more=True)], "after 2 records"),
        ([ListPage(rows(0, 2), 2, total=9), ListPage([], None, total=0)], "2 of 9 records"),
        ([ListPage(rows(0, 2), 2, total=9), ([], 3), ([], 4), ([], 5)], "3 pages in a row are empty"),
        ([ListPage(rows(0, 2), 2, more=True), ListPage([], 2, more=True)], "is empty"),
        ([ListPage(rows(0, 2), 2, more=True)], "only repeats"),
        ([(rows(0, 2), "c2")], "only repeats"),
        ([(rows(0, 2), "c2"), seedb.changed("no `items`")], "page 2 failed with [CHANGED] no `items`"),
        ([ListPage(rows(0, 2), 2, total=9), seedb.Error("BLOCKED", "429")], "[BLOCKED] 429"),
        ([ListPage(rows(0, 1), 2, total=3), ListPage(rows(0, 2)[::-1], None, total=3)], "left out: 1"),
    ],
)
def test_a_broken_promise_gives_the_records_so_far_and_then_incomplete(pages, said):
    got = Outcome(*pages)
    assert (got.records, got.code, got.error.exit_status) == (rows(0, 2), "INCOMPLETE", 1)
    assert said in got.error.message


def test_a_failure_keeps_its_code_if_nothing_was_promised_or_the_user_must_act():
    assert Outcome(seedb.changed("x")).error.message == "x"
    assert Outcome((rows(0, 2), 2), seedb.changed("x")).code == "CHANGED"
    got = Outcome(ListPage(rows(0, 2), 2, total=9), seedb.Error("NEED_LOGIN", "sign in"))
    assert (got.code, got.error.message) == ("NEED_LOGIN", "sign in (after 2 of 9 records)")


def test_a_list_that_may_be_short_says_so(capsys):
    assert Outcome((rows(0, 2), 2)).error is None
    assert "may be incomplete" in capsys.readouterr().err
    got = Outcome((rows(0, 2), "c"), *(([], f"c{number}") for number in range(99)))
    assert (got.error, got.asked) == (None, limits.EMPTY_PAGES + 1)
    assert "may be incomplete" in capsys.readouterr().err


def test_no_records_is_empty_unless_some_were_promised():
    assert Outcome(([], None)).code == "EMPTY"
    assert Outcome(ListPage([], None, total=5)).code == "INCOMPLETE"


@pytest.mark.parametrize("later_total", [3, 5])
def test_a_list_may_shrink_or_grow_while_it_is_read(later_total):
    first, rest = ListPage(rows(0, 2), 2, total=4), rows(2, min(later_total, 4))
    assert Outcome(first, ListPage(rest, None, total=later_total)).error is None


def test_equal_rows_are_kept_unless_they_have_the_same_identity():
    sale, link = {"sum": 5}, {"url": "/buyer/1"}
    first = [sale, sale, {**link, "sum": 1}, {**link, "sum": 2}, {"id": 1, "score": 1}]
    second = [sale, {**link, "sum": 2}, {"id": 1, "score": 2}]
    assert Outcome((first, 2), (second, None)).records == [*first, sale]
    assert Outcome((first, 2), (second, None), key=lambda row: None).records == first + second
    assert len(Outcome((first, None), key=lambda row: row.get("url")).records) == 4


def test_a_page_that_grew_gives_only_its_new_rows():
    shown = [{"sum": 5}, {"sum": 6}, {"sum": 5}, {"sum": 7}]
    assert Outcome((shown[:2], 2), (shown, None)).records == shown


def test_a_stream_of_pages_must_keep_its_promise():
    first = ListPage(rows(0, 2), more=True)
    assert Outcome(first, ListPage(rows(2, 4), more=False), stream=True).error is None
    assert Outcome(ListPage(rows(0, 2)), ListPage(rows(2, 4)), stream=True).records == rows(0, 4)
    assert "did not come" in Outcome(first, stream=True).error.message
    assert Outcome(ListPage(rows(0, 2), total=3), stream=True).code == "INCOMPLETE"


@pytest.mark.parametrize("seed", range(60))
def test_a_site_with_a_total_gives_all_records_or_an_error_whatever_goes_wrong(seed):
    chance = random.Random(seed)
    total, size, limit = chance.randrange(1, 60), chance.randrange(1, 9), chance.randrange(1, 80)
    pages = [rows(start, min(start + size, total)) for start in range(0, total, size)]
    fault = chance.choice(["none", "empty", "repeat", "skip", "cut", "error"])
    at = chance.randrange(len(pages))
    pages[at : at + 1] = {"empty": [[], pages[at]], "repeat": [pages[at]] * 2, "skip": []}.get(
        fault, [pages[at]]
    )
    pages = [*(pages[:at] if fault == "cut" else pages), [], [], []]
    answers = [ListPage(page, number, total=total) for number, page in enumerate(pages, 2)]
    if fault == "error":
        answers[at] = seedb.changed("no `items`")
    got = Outcome(*answers, limit=limit)
    assert got.error or len(got.records) == min(total, limit)
    if fault in ("none", "empty", "repeat"):
        assert (got.records, got.error) == (rows(0, min(total, limit)), None)
