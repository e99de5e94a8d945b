"""`search | comments -` from the shipped samples, as two processes joined by a pipe."""

import re

import pytest

from seedb.common.places import bundled


@pytest.mark.parametrize(
    ("site", "query", "texts"),
    [
        ("bilibili.com", "python", ["置顶说明", "讲得清楚", "求下一集"]),
        ("news.ycombinator.com", "sqlite", ["Does it do joins?", "Yes. See /docs."]),
        ("reddit.com", "sqlite", ["Copy the file.", "While it is open?", "Use the backup command."]),
        ("youtube.com", "sqlite", ["Does it do joins?", "Thanks."]),
    ],
)
def test_search_pipes_into_a_table_of_comments(running_seedb, site, query, texts):
    samples = "--har", bundled("lib") / "recordings" / site
    with (
        running_seedb.start("call", site, "search", query, "--limit", 1, *samples) as search,
        running_seedb.start(
            "call", site, "comments", "-", *samples, "-o", "table", stdin=search.stdout
        ) as pipe,
    ):
        table, errors = pipe.communicate(timeout=90)
    assert (search.returncode, pipe.returncode, errors) == (0, 0, "")
    heading, *rows = (re.split(r"\s{2,}", line) for line in table.splitlines())
    assert {"url", "id", "author", "published"} < set(heading) and heading[-1] == "text"
    assert [row[-1] for row in rows[: len(texts)]] == texts
