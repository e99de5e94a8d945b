SITE = "bbc.com"


def test_article_on_a_real_page(real):
    (story,) = real(SITE)("article", "https://www.bbc.co.uk/news/articles/clymn8zyrp9o?at_medium=RSS")
    assert (story["title"], story["author"]) == (
        "What is Nato and which countries are in it?",
        "Duncan Walker",
    )
    assert story["published"] == "2026-04-24T11:16:53+00:00"
    assert "\n## What has Trump said about Nato?\n" in story["text"]
    assert story["text"].endswith("have supplied arms and equipment.")
    assert "No 10 says Falklands" not in story["text"]


def test_a_live_page_is_no_story(answering):
    live = "https://www.bbc.com/news/live/c1"
    answering(SITE, {"url": live, "html": "<h1>Live</h1>"}).fails("UNSUPPORTED", "article", live)
