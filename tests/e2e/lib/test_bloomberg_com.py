SITE = "bloomberg.com"


def test_search_pipes_into_an_article_that_says_it_is_cut_short(answering):
    bloomberg = answering(SITE)
    (found,) = bloomberg("search", "inflation")
    (story,) = bloomberg("article", "-", stdin=found["url"] + "?srnd=home")
    assert (story["text"], story["truncated"]) == ("Prices moved.\n\n- Up", True)
    bloomberg.fails("BAD_VALUE", "article", "https://example.com/news/articles/a")
