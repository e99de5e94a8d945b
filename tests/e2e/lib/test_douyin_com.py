SITE = "douyin.com"


def test_hot_on_a_real_response(real):
    hot = real(SITE, moved={"hot_words.json": "https://www.douyin.com/aweme/v1/web/hot/search/list/"})("hot")
    assert (len(hot), hot[0]["rank"], hot[0]["heat"]) == (3, 1, 11629010)
    assert hot[0]["title"] == "青岛货轮火灾已造成20人遇难"


def test_counts_that_cannot_be_told_apart_are_left_out(answering):
    url = "https://www.douyin.com/video/7300000000000000001"
    html = '<div data-e2e="detail-video-info"><h1>拉花</h1><b>9</b><b>抢首评</b><b>2</b><b>1</b></div>'
    douyin = answering(SITE, {"url": url, "html": html})
    assert douyin("video", url) == [{"url": url, "id": "7300000000000000001", "text": "拉花"}]
    assert "no request" in douyin.fails("CHANGED", "comments", url)


def test_a_pinned_word_takes_no_rank(answering):
    words = {"data": {"word_list": [{"word": "置顶"}, {"word": "咖啡", "position": 1}]}}
    douyin = answering(SITE, {"url": "https://www.douyin.com/aweme/v1/web/hot/search/list/", "json": words})
    assert [word.get("rank") for word in douyin("hot")] == [None, 1]


def test_an_order_that_the_page_ignored_is_not_passed_off(answering):
    page = {"url": "https://www.douyin.com/search/tea", "html": ""}
    url = "https://www.douyin.com/aweme/v1/web/search/item/?sort_type=1"
    douyin = answering(SITE, page, {"url": url, "json": {"data": [{"aweme_info": {"aweme_id": "7"}}]}})
    assert douyin("search", page["url"], "--sort", "top")[0]["id"] == "7"
    douyin.fails("CHANGED", "search", "tea", "--sort", "new")


def test_a_shared_link_is_followed(answering):
    id = "7300000000000000001"
    link = {"url": "https://v.douyin.com/a-B/", "redirect": f"https://www.iesdouyin.com/share/video/{id}/"}
    page = {"url": f"https://www.douyin.com/video/{id}", "html": '<p data-e2e="detail-video-info">'}
    assert answering(SITE, link, page)("video", f"看看 {link['url']} 复制此链接")[0]["id"] == id
