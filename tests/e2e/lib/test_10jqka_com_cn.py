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


def test_a_share_has_its_exchange_whatever_its_market_number(answering):
    shares = [{"code": "600001", "market": 22, "name": "ST示例", "order": 1}]
    chart = {"url": "https://dq.10jqka.com.cn/*", "json": {"status_code": 0, "data": {"stock_list": shares}}}
    assert answering(SITE, chart)("hot")[0]["id"] == "SH600001"
