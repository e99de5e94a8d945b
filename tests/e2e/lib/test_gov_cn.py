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


def test_search_reads_the_librarys_rows_and_its_way_of_finding_nothing(answering):
    url = "https://sousuo.www.gov.cn/search-gov/data"
    row = {"url": "/a.htm", "title": "a", "pcode": "<em>国发</em>1号", "pubtimeStr": "2025.08.26"}
    some = {"url": f"{url}?p=1&q=a", "json": {"searchVO": {"catMap": {"gongwen": {"listVO": [row]}}}}}
    none = {"url": f"{url}?p=2", "json": {"code": 1001, "msg": "抱歉，没有找到相关结果", "searchVO": None}}
    (hit,) = answering(SITE, some, none)("search", "a")
    assert (hit["number"], hit["published"]) == ("国发1号", "2025-08-26T00:00:00+08:00")
    answering(SITE, none).fails("EMPTY", "search", "a")


def test_a_document_that_plain_http_is_refused_is_asked_from_a_tab(answering):
    url = "https://www.gov.cn/zhengce/content_1.htm"
    refused = {"url": url, "status": 403, "html": "<title>403</title>"}
    gov = answering(SITE, refused, {"url": url, "html": '<p id="UCAP-CONTENT">正文'})
    assert gov("article", url)[0]["text"] == "正文"
