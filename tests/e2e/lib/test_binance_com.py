SITE = "binance.com"
SPOT = "https://data-api.binance.vision/api/v3"
# They were recorded on the main host, which has the same paths.
MOVED = {
    "ticker_24hr.json": f"{SPOT}/ticker/24hr",
    "klines.json": f"{SPOT}/klines",
    "depth.json": f"{SPOT}/depth",
}


def test_price_klines_and_depth_on_real_responses(real):
    binance = real(SITE, only=list(MOVED), moved=MOVED)
    (pair,) = binance("price", "https://www.binance.com/en/trade/LTC_BTC?type=spot")
    assert (pair["id"], pair["price"], pair["change_percent"], pair["trades"]) == (
        "LTCBTC",
        0.003446,
        1.953,
        65580,
    )
    bar, _ = binance("klines", "ltc/btc", "--start", "2021-03-18")
    assert (bar["time"], bar["close"], bar["turnover"]) == (
        "2021-03-18T00:00:00+00:00",
        0.003495,
        36.31825436,
    )
    assert binance("depth", "BTCUSDT", "--limit", 1) == [
        {"side": "bid", "price": 56902.15, "quantity": 0.003715},
        {"side": "ask", "price": 56905.88, "quantity": 0.012152},
    ]


def test_a_real_unknown_symbol(real):
    moved = {"error_invalid_symbol.json": f"{SPOT}/ticker/24hr"}
    assert "IDONTEXIST" in real(SITE, only=list(moved), moved=moved).fails("NOT_FOUND", "price", "IDONTEXIST")


def test_rankings_leave_out_stablecoins_and_dormant_and_thin_pairs(answering):
    binance = answering(SITE)
    assert [pair["id"] for pair in binance("losers")] == ["ETHUSDT", "BTCUSDT", "SOLUSDT"]
    assert [pair["id"] for pair in binance("gainers", "--min-turnover", 200)] == ["BTCUSDT", "ETHUSDT"]


def test_a_quote_asset_is_not_taken_for_the_end_of_another(answering):
    quotes = {"BTCFDUSD": "FDUSD", "DOTUSD": "USD"}
    pairs = [{"symbol": id, "baseAsset": id[:3], "quoteAsset": q, "price": "1"} for id, q in quotes.items()]
    known = {"url": f"{SPOT}/exchangeInfo", "json": {"symbols": pairs}}
    binance = answering(SITE, known, {"url": f"{SPOT}/ticker/price", "json": pairs})
    assert [pair["id"] for pair in binance("prices", "--quote", "usd")] == ["DOTUSD"]


def test_a_refused_region_is_not_sent_to_a_login(answering):
    refused = {"url": "https://fapi.binance.com/*", "status": 451}
    assert "login" not in answering(SITE, refused).fails("BLOCKED", "futures", "BTCUSDT")
