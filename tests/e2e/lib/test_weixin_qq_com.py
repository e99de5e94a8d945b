SITE = "weixin.qq.com"
ARTICLE = "https://mp.weixin.qq.com/s?__biz=MzIwOTc2ODc1NQ==&mid=2247484727"


def test_search_article_and_read_on_real_pages(real):
    weixin = real(SITE, only=["sogou_search.html", "article.html"])
    hits = weixin("search", "高考")
    assert (len(hits), hits[0]["title"]) == (10, "高考有多重要,为什么要重视高考?丨微观点")
    assert (hits[0]["author"], hits[0]["published"]) == ("占豪", "2017-07-01T19:35:51+08:00")
    (article,) = weixin("article", hits[0]["url"])
    assert (article["title"], article["author"]) == ("关于音乐", "闲云野鹤古刹")
    assert article["published"] == "2018-04-07T22:21:55+08:00"
    assert article["text"].startswith("![](https://mmbiz.qpic.cn/mmbiz_png/SIMPyKdOu2")
    assert weixin("read", ARTICLE)[0]["content"] == article["text"]


def test_real_refusals(real):
    assert "链接已过期" in real(SITE, only=["article_expired.html"]).fails("NOT_FOUND", "article", ARTICLE)
    moved = {"sogou_captcha.html": "https://weixin.sogou.com/weixin"}
    real(SITE, only=list(moved), moved=moved).fails("BLOCKED", "search", "高考")


def test_another_sites_address_is_never_opened(answering):
    answering(SITE).fails("BAD_VALUE", "article", "https://example.com/s/abc")


def test_the_lasting_address_is_unescaped(answering):
    link = r"https://mp.weixin.qq.com/s?__biz=a\x26amp;mid=1\x26timestamp=2&amp;sn=3#rd"
    page = {"url": ARTICLE, "html": f'<p id="js_content">正文<script>var msg_link = "{link}";</script>'}
    (article,) = answering(SITE, page)("article", ARTICLE)
    assert article["url"] == "https://mp.weixin.qq.com/s?__biz=a&mid=1&timestamp=2&sn=3"
