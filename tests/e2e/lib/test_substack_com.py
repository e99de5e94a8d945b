SITE = "substack.com"


def test_article_on_a_real_response(real):
    (post,) = real(SITE)("article", "https://substack.com/home/post/p-167180194")
    assert post["title"] == "Week of June 24, 2025: Build SaaS Without Code"
    assert (post["author"], post["score"], post["words"]) == ("Angel Rodriguez Santiago", 4, 409)
    assert "\n\nThis week’s content shatters the myth" in post["text"] and "paid" not in post


def test_search_pipes_into_comments(answering):
    substack = answering(SITE)
    free, paid = substack("search", "sqlite")
    assert paid["paid"]
    replies = substack("comments", "-", stdin=free["url"])
    assert [(reply["id"], reply["depth"]) for reply in replies] == [("5", 0), ("6", 1)]


def test_a_paid_posts_preview_says_that_it_is_cut_short(answering):
    url = "https://on.substack.com/p/paid"
    row = {"id": 1, "canonical_url": url, "audience": "only_paid", "body_html": "<p>Opening</p>"}
    (post,) = answering(SITE, {"url": "https://on.substack.com/api/v1/posts/paid", "json": row})(
        "article", url
    )
    assert (post["text"], post["truncated"]) == ("Opening", True)
