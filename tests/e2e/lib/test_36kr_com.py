SITE = "36kr.com"


def test_search_asks_the_page_for_more_in_chrome(answering):
    row = '<p class="kr-flow-article-item"><a class="article-item-title" href="/p/{0}">{0}</a></p>'
    html = f"""{row.format(1)}<template>{row.format(2).replace("kr-flow", "later")}</template>
        <button class="kr-loading-more-button" onclick="
            this.outerHTML = document.querySelector('template').innerHTML.replace('later', 'kr-flow')
        ">more</button>"""
    site = answering(SITE, {"url": "https://www.36kr.com/search/articles/chips", "html": html})
    assert [hit["url"] for hit in site("search", "chips")] == [
        f"https://www.36kr.com/p/{id}" for id in (1, 2)
    ]


def test_the_feed_gives_the_address_and_id_that_the_other_lists_give(answering):
    (story,) = answering(SITE)("news")
    assert (story["url"], story["id"]) == ("https://www.36kr.com/p/2700542716409992", "2700542716409992")
    assert story["published"] == "2026-01-01T00:00:00+00:00"
