SITE = "finance.yahoo.com"
CRUMB = {"url": "https://query1.finance.yahoo.com/v1/test/getcrumb", "text": "abc"}


def test_search_news_and_chart_on_real_responses(real):
    yahoo = real(SITE)
    hits = yahoo("search", "AAPL")
    assert (len(hits), hits[0]["title"], hits[0]["exchange"]) == (6, "Apple Inc.", "NASDAQ")
    story = yahoo("news", hits[0]["url"])[0]
    assert (story["author"], story["published"]) == ("Yahoo Finance Video", "2025-02-25T00:20:00+00:00")
    assert yahoo("chart", "aapl", "--start", "2020-08-31")[0] == {
        "date": "2020-08-31",
        "open": 127.58,
        "high": 131,
        "low": 126,
        "close": 129.04,
        "adjusted_close": 125.8267,
        "volume": 225702700,
    }


def test_quote_and_options_on_real_responses(real):
    yahoo = real(SITE, CRUMB)
    alibaba, apple = yahoo("quote", "BABA", "AAPL")
    assert (alibaba["id"], apple["price"], apple["market_cap"]) == ("BABA", 244.6, 3674405863424)
    assert "NOSUCH" in yahoo.fails("NOT_FOUND", "quote", "AAPL", "nosuch")
    puts = yahoo("options", "AAPL", "--type", "put")
    assert (len(puts), puts[0]["id"], puts[0]["expiry"]) == (48, "AAPL250228P00100000", "2025-02-28")
    assert (puts[0]["strike"], puts[0]["iv_percent"], puts[0]["in_the_money"]) == (100, 50.0005, False)


def test_a_stale_crumb_is_renewed_once(answering):
    url = "https://query2.finance.yahoo.com/v7/finance/quote"
    fresh = {
        "url": url + "?crumb=new",
        "json": {"quoteResponse": {"result": [{"symbol": "A", "regularMarketPrice": 1}]}},
    }
    yahoo = answering(SITE, CRUMB, CRUMB | {"text": "new"}, {"url": url + "?crumb=abc", "status": 401}, fresh)
    assert yahoo("quote", "A")[0]["price"] == 1


def chart(offset, *stamps):
    bars = {"quote": [{"close": [1] * len(stamps)}]}
    result = {"meta": {"gmtoffset": offset}, "timestamp": stamps, "indicators": bars}
    return {"url": "https://query2.finance.yahoo.com/v8/*", "json": {"chart": {"result": [result]}}}


def test_a_bar_has_its_exchanges_date(answering):
    new_year, day = 1767225600, 86400
    late = answering(SITE, chart(0, new_year + day - 600))
    assert late("chart", "BTC-USD")[0]["date"] == "2026-01-01"
    # Sydney opens at 23:00 UTC.
    sydney = answering(SITE, chart(11 * 3600, *(new_year - 3600 + n * day for n in range(4))))
    bars = sydney("chart", "BHP.AX", "--start", "2026-01-02", "--end", "2026-01-03")
    assert [bar["date"] for bar in bars] == ["2026-01-02", "2026-01-03"]
