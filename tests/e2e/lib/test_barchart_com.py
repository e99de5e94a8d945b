SITE = "barchart.com"


def test_volatility_is_a_percent_whichever_unit_the_site_uses(answering):
    site = answering(SITE)
    call, put = site("options", "https://www.barchart.com/stocks/quotes/AAPL/options")
    assert (call["type"], put["type"]) == ("call", "put")
    assert call["iv_percent"] == site("flow")[0]["iv_percent"] == site("quote", "aapl")[0]["iv_percent"] == 25


def test_another_dates_chain_is_not_given_for_the_one_asked_for(answering):
    site = answering(SITE)
    assert len(site("options", "AAPL", "--expiry", site("options", "AAPL")[0]["expiry"])) == 2
    site.fails("NOT_FOUND", "options", "AAPL", "--expiry", "2031-01-01")
    site.fails("BAD_VALUE", "options", "AAPL", "--expiry", "2026-13-45")
