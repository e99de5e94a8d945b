SITE = "google.com"


def test_search_and_read_on_a_real_page(real):
    google = real(SITE, only=["search.html"])
    found = google("search", "site:stackoverflow.com format date bash")
    assert len(found) == 10 and all(row["text"] for row in found)
    assert (
        found[0]["url"]
        == "https://stackoverflow.com/questions/1401482/yyyy-mm-dd-format-date-in-shell-script"
    )
    assert found[0]["published"].startswith("2009-09-10") and found[0]["text"].startswith("In bash (>=4.2)")
    (page,) = google("read", "https://www.google.com/search?q=bash")
    assert page["content"].startswith("1. [YYYY-MM-DD format date in shell script - Stack Overflow](")
    assert google("read", "https://docs.google.com/search?q=bash") == []


def test_news_on_a_real_feed(real):
    news = real(SITE, only=["news.xml"])("news", "--limit", 99)
    assert (len(news), news[0]["author"], news[0]["published"]) == (38, "CNN", "2022-07-28T02:43:00+00:00")
    assert news[0]["title"].endswith("energy and health care bill")


def test_interest_on_real_responses(real):
    google = real(SITE, moved={"trends_explore.txt": "GET https://trends.google.com/trends/api/explore"})
    points = google("interest", "pizza", "bagel", "--period", "2021-01-01 2021-01-05")
    assert points[0] == {"published": "2021-01-01T00:00:00+00:00", "interest": {"pizza": 100, "bagel": 2}}
    assert [point["interest"]["pizza"] for point in points] == [100, 83, 78, 49, 50]


def test_a_language_picks_its_own_edition_of_the_news(answering):
    (asked,) = answering(SITE).queries("news", "茶", "--language", "zh-CN")
    assert asked == {"q": "茶", "hl": "zh-CN", "gl": "CN", "ceid": "CN:zh-Hans"}
    assert "quarter" in answering(SITE).fails("BAD_VALUE", "interest", "tea", "--period", "fortnight")


def test_a_rating_that_opens_a_snippet_is_no_date(answering):
    html = '<div id="search"><a href="https://example.com/"><h3>Tea</h3></a><p class="VwiC3b">4.5 · Good</p>'
    found = answering(SITE, {"url": "https://www.google.com/search", "html": html})("search", "tea")
    assert found == [{"url": "https://example.com/", "title": "Tea", "text": "4.5 · Good"}]


def test_a_result_behind_an_opaque_link_names_its_source(answering):
    html = """<div id="search"><a href="/goto?url=CAES1"><h3>Tea</h3><cite>example.com › tea</cite></a>
        <a href="/url?url=CAES2"><h3>Mate</h3></a><a href="/url?q=https://example.org/"><h3>Chai</h3></a>"""
    found = answering(SITE, {"url": "https://www.google.com/search", "html": html})("search", "tea")
    assert [(row["url"], row.get("source")) for row in found] == [
        ("https://www.google.com/goto?url=CAES1", "example.com › tea"),
        ("https://www.google.com/url?url=CAES2", None),
        ("https://example.org/", None),
    ]
