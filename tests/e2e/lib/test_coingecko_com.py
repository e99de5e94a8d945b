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
