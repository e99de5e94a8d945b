SITE = "toutiao.com"


def test_hot_and_article_on_real_responses(real):
    toutiao = real(SITE, moved={"article.html": "https://www.toutiao.com/article/6763000000000000001/"})
    first, _ = toutiao("hot")
    assert (first["id"], first["title"], first["heat"]) == (
        "7699050489820332074",
        "直击台风“蔷琵”实时路径",
        11555875,
    )
    assert first["link"].startswith("https://webcast-open.douyin.com/")
    (article,) = toutiao("article", "https://www.toutiao.com/a6763000000000000001/")
    assert article["title"] == "较强冷空气来袭 全国多地开启“抖抖抖”模式"
    assert (article["author"], article["published"]) == ("中国网", "2019-11-25T10:37:31+08:00")
    assert article["text"].startswith("综合消息，近日，较强冷空气袭击多地")
