SITE = "coingecko.com"


def test_everything_on_real_responses(real):
    gecko = real(SITE)
    bitcoin, _ = gecko("top", "--ids", "bitcoin,ethereum", "--currency", "eth")
    assert (bitcoin["symbol"], bitcoin["price"], bitcoin["change_24h_percent"]) == ("BTC", 12.666344, 2.44)
    (coin,) = gecko("coin", bitcoin["url"])
    assert (coin["price"], coin["ath"], coin["max_supply"], coin["change_7d_percent"]) == (
        49007,
        64805,
        21e6,
        -14.56,
    )
    assert coin["link"] == "http://www.bitcoin.org" and "<a" not in coin["text"]
    assert "usd" in gecko.fails("BAD_VALUE", "coin", "bitcoin", "--currency", "dollars")
    days = gecko("history", "bitcoin", "--days", 90)
    assert (len(days), days[0]["time"], days[0]["price"]) == (
        91,
        "2021-02-15T00:00:00+00:00",
        48607.8745224845,
    )
    first = gecko("trending")[0]
    assert (first["id"], first["title"], first["rank"]) == ("matic-network", "Polygon", 16)


def test_no_id_is_passed_over_and_a_bad_key_is_named(answering):
    url = "https://api.coingecko.com/api/v3"
    ids = [f"coin-{n}" for n in range(21)]
    coins = [{"id": id, "name": id, "symbol": id, "current_price": 1} for id in ids]
    gecko = answering(
        SITE, {"url": f"{url}/coins/markets", "json": coins}, {"url": f"{url}/*", "status": 401}
    )
    assert len(gecko("top", "--ids", ",".join(ids))) == 21
    assert "known of btc" in gecko.fails("NOT_FOUND", "top", "--ids", ",".join([*ids, "btc"]))
    assert "COINGECKO_API_KEY" in gecko.fails("NEED_LOGIN", "market")
