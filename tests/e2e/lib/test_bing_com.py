SITE = "bing.com"


def test_search_on_a_real_page_of_2020(real):
    found = real(SITE, only=["search_2020.html"]).incomplete("search", "abrir arquivo em python")
    assert len(found) == 5 and found[0]["url"].startswith("https://pt.stackoverflow.com/questions/361861/")


def test_search_on_a_real_rendered_page(real):
    # Every link in this recording is one placeholder, so its rows count as repeats.
    (row,) = real(SITE, only=["search_rendered.html"]).incomplete("search", "how to read file in JS")
    assert row["title"] == "How to read a local text file using JavaScript? - GeeksforGeeks"
    assert row["published"].startswith("2025-07-12") and row["text"].startswith("JavaScript can read")


def test_a_tracking_link_gives_its_target(answering):
    found = answering(SITE)("search", "sqlite")
    assert [row["url"] for row in found] == ["https://example.org/", "https://example.com/ab"]


def page(query, numbers, following=None):
    rows = "".join(f'<li class="b_algo"><h2><a href="https://example.org/{n}">{n}</a></h2>' for n in numbers)
    link = f'<a class="sb_pagN" href="/search?{following}"></a>' if following else ""
    url = f"https://www.bing.com/search?{query}&seedb-rendered=1"
    return {"url": url, "html": f'<ol id="b_results">{rows}</ol>{link}'}


def test_the_next_page_is_the_one_that_the_page_links_to(answering):
    own_link = "q=tea&first=3&FPIG=AB12"
    first, by_hand = page("q=tea", [1, 2], own_link), page("q=tea&first=3", [1, 2], own_link)
    found = answering(SITE, first, by_hand, page(own_link, [2, 3]))("search", "tea")
    assert [row["title"] for row in found] == ["1", "2", "3"]
    assert len(answering(SITE, first).incomplete("search", "tea")) == 2
