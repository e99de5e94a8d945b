SITE = "bing.com"


def test_search_on_a_real_page_of_2020(real):
    found = real(SITE, only=["search_2020.html"])("search", "abrir arquivo em python")
    assert len(found) == 5 and found[0]["url"].startswith("https://pt.stackoverflow.com/questions/361861/")


def test_search_on_a_real_rendered_page(real):
    # Every link in this recording is one placeholder, so its rows count as repeats.
    (row,) = real(SITE, only=["search_rendered.html"])("search", "how to read file in JS")
    assert row["title"] == "How to read a local text file using JavaScript? - GeeksforGeeks"
    assert row["published"].startswith("2025-07-12") and row["text"].startswith("JavaScript can read")


def test_a_tracking_link_gives_its_target(answering):
    found = answering(SITE)("search", "sqlite")
    assert [row["url"] for row in found] == ["https://example.org/", "https://example.com/ab"]
