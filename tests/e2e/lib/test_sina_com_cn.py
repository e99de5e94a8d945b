import json

SITE = "sina.com.cn"


def test_quote_on_real_responses(real):
    sina = real(SITE)
    (fund,) = sina("quote", "162411")
    assert (fund["title"], fund["price"], fund["change"], fund["change_percent"]) == (
        "华宝油气",
        0.491,
        0.003,
        0.61,
    )
    assert (fund["volume"], fund["time"]) == (133819867, "2019-03-12T15:00:03+08:00")
    said = sina.cli(*sina.words, *sina.har, "quote", "sz160922", "sz160923", "sz160924", exits=None)
    assert said.code == "NOT_FOUND" and "sz160923" in said.err
    untraded = [json.loads(line) for line in said.splitlines()]
    assert [(row["title"], row["previous_close"]) for row in untraded] == [
        ("恒生中小", 1.074),
        ("恒指LOF", 1.095),
    ]
    assert not untraded[0].keys() & {"price", "change", "change_percent"}


def test_each_market_has_its_layout(answering):
    quotes = answering(SITE)("quote", "600519", "aapl", "700", "NF_au0", "hf_GC", "fx_susdcny", "b_NKY")
    assert [(quote["title"], quote["price"], quote["change_percent"]) for quote in quotes] == [
        ("贵州茅台", 1500.5, 1.39),
        ("苹果", 250, 2.04),
        ("腾讯控股", 606, 1),
        ("黄金连续", 990, -1),
        ("纽约黄金", 4040, 1),
        ("在岸人民币", 7.07, 1),
        ("日经225", 50000, -0.2),
    ]
    assert quotes[2]["time"] == "2025-12-31T16:08:00+08:00"
    assert quotes[3]["time"] == "2025-12-31T15:00:00+08:00"
