SITE = "10jqka.com.cn"


def test_hot_on_a_real_response(real):
    assert real(SITE)("hot", "--period", "day") == [
        {
            "url": "https://stockpage.10jqka.com.cn/688836/",
            "id": "SH688836",
            "title": "宇树科技",
            "rank": 1,
            "rank_change": 0,
            "heat": 13526222,
            "change_percent": 0.8734,
            "tags": ["新股与次新股", "注册制次新股"],
        }
    ]
