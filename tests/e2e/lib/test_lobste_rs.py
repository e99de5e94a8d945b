SITE = "lobste.rs"


def test_stories_comments_and_search_on_real_responses(real):
    lobsters = real(SITE)
    stories = lobsters("stories")
    assert (len(stories), stories[0]["author"], stories[0]["comments"]) == (25, "technomancy", 9)
    assert stories[0]["published"] == "2025-02-13T13:30:54-06:00"
    replies = lobsters("comments", "https://lobste.rs/s/tdfoqh/ranking_comments")
    assert [reply["depth"] for reply in replies] == [0, 0, 1, 0, 1, 2, 0, 0, 0, 1]
    assert (replies[0]["author"], replies[0]["score"]) == ("dpercy", 17)
    found = lobsters("search", "chatgpt", "--sort", "new")
    assert (len(found), found[0]["id"], found[0]["author"], found[0]["comments"]) == (
        20,
        "wtplam",
        "carlana",
        0,
    )


def test_search_ends_with_its_total_and_passes_on_a_refusal(answering):
    def page(number, inside, *ids):
        rows = "".join(
            f'<li class="story" id="story_{id}"><a class="u-url" href="/">T</a></li>' for id in ids
        )
        html = f'<div class="searchresults">{inside}</div><ol>{rows}</ol>'
        return {"url": f"https://lobste.rs/search?page={number}", "html": html}

    total = '<span class="heading">4 results for</span>'
    assert (
        len(answering(SITE, page(1, total, "a", "b", "c"), page(2, total, "d")).queries("search", "x")) == 2
    )
    refusal = page(1, '<div class="flash-error">No search terms recognized</div>')
    assert "No search terms" in answering(SITE, refusal).fails("BAD_VALUE", "search", "go")
