SITE = "gov.cn"


def test_article_on_a_real_page(real):
    (article,) = real(SITE)("article", "http://www.gov.cn/gongbao/")
    assert article["title"].startswith("全国人民代表大会常务委员会关于批准财政部") and article[
        "title"
    ].endswith("的决议")
    assert (article["published"], article["section"]) == ("2007-08-20T23:59:59+08:00", "2007年第23号")
    assert "第二十八次会议通过" in article["text"] and "无障碍" not in article["text"]


def test_no_match_is_empty_and_another_shape_is_not(answering):
    url = "https://sousuo.www.gov.cn/search-gov/data"
    answering(SITE, {"url": url, "json": {"searchVO": {"listVO": []}}}).fails("EMPTY", "search", "x")
    answering(SITE, {"url": url, "json": {"searchVO": {"rows": []}}}).fails("CHANGED", "search", "x")
