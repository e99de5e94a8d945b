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
