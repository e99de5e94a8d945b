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
