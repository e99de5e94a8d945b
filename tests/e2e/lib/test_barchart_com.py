SITE = "barchart.com"


def test_volatility_is_a_percent_whichever_unit_the_site_uses(answering):
    site = answering(SITE)
    call, put = site("options", "https://www.barchart.com/stocks/quotes/AAPL/options")
    assert (call["type"], put["type"]) == ("call", "put")
    assert call["iv_percent"] == site("flow")[0]["iv_percent"] == site("quote", "aapl")[0]["iv_percent"] == 25
