SITE = "xueqiu.com"


def test_quote_kline_and_search_on_real_responses(real):
    xueqiu = real(SITE)
    (quote,) = xueqiu("quote", "600104")
    assert (quote["id"], quote["title"], quote["price"], quote["pe"]) == (
        "SH600104",
        "上汽集团",
        20.86,
        10.099,
    )
    assert (quote["session"], quote["time"]) == ("已收盘", "2021-12-07T15:00:00+08:00")
    bars = xueqiu("kline", "https://xueqiu.com/S/SH601288")
    assert (len(bars), bars[0]["time"]) == (5, "2022-12-30T00:00:00+08:00")
    assert [bars[0][key] for key in ("open", "high", "low", "close", "volume")] == [
        2.89,
        2.92,
        2.88,
        2.91,
        385463989,
    ]
    assert xueqiu("search", "tyzn")[0] == {
        "url": "https://xueqiu.com/S/SH603273",
        "id": "SH603273",
        "title": "天元智能",
    }


def test_behind_the_firewall_the_answer_is_read_from_the_page(answering):
    url = "https://xueqiu.com/query/v1/suggest_stock.json"
    firewall = {"url": url, "html": '<textarea id="renderData">{"_waf_1": ""}</textarea>'}
    shown = {
        "url": url + "?seedb-rendered=1",
        "html": '<pre>{"data": [{"code": "T", "query": "AT&amp;T"}]}</pre>',
    }
    assert answering(SITE, firewall, shown)("search", "t")[0]["title"] == "AT&T"


def test_a_chart_is_a_markets_and_a_hong_kong_code_has_five_digits(answering):
    api = "https://stock.xueqiu.com/v5/stock"
    charts = [
        {
            "url": f"{api}/hot_stock/list.json?type={n}",
            "json": {"data": {"items": [{"symbol": id, "value": 1}]}},
        }
        for n, id in [(10, "AAPL"), (12, "SH600519")]
    ]
    tencent = {"url": f"{api}/quote.json", "json": {"data": {"quote": {"symbol": "00700", "current": 600}}}}
    xueqiu = answering(SITE, *charts, tencent)
    assert xueqiu("hot_stocks", "--market", "cn")[0]["id"] == "SH600519"
    assert [quote["id"] for quote in xueqiu("quote", "-", stdin="700\n0700.HK\nhk00700")] == ["00700"] * 3
