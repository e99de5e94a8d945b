SITE = "eastmoney.com"


def test_quote_sectors_and_money_flow_on_real_responses(real):
    site = real(SITE)
    moutai, bank = site("quote", "600519.SH", "https://quote.eastmoney.com/unify/r/0.000001")
    assert (moutai["id"], moutai["price"], moutai["previous_close"]) == ("SH600519", 1215, 1240)
    assert (bank["title"], bank["change_percent"], bank["volume_lots"]) == ("平安银行", -2.41, 1426893)
    first = site("sectors", "--sort", "inflow", "--limit", 3)[0]
    assert (first["id"], first["title"], first["main_inflow"]) == ("BK1203", "非银金融", 12377014272)
    day = site("money_flow", "600519")[-1]
    assert (day["date"], day["close"], day["change_percent"]) == ("2026-06-18", 1215, -2.02)
    assert day["main_inflow"] == day["large_inflow"] + day["extra_large_inflow"] == -869933072


def test_an_index_is_not_taken_for_the_stock_with_its_code(answering):
    assert "SH000001" in answering(SITE).fails("NOT_FOUND", "quote", "SH000001")


def test_an_index_has_no_filings_of_the_stock_with_its_code(answering):
    answering(SITE).fails("BAD_VALUE", "notices", "SH000001")
    answering(SITE).fails("BAD_VALUE", "billboard", "116.00700")


def test_a_future_keeps_its_lower_case_code(answering):
    quotes = {"data": {"total": 1, "diff": [{"f12": "rbm", "f13": 113, "f2": 3100}]}}
    site = answering(SITE, {"url": "https://push2.eastmoney.com/api/qt/ulist.np/get", "json": quotes})
    assert site("quote", "https://quote.eastmoney.com/unify/r/113.rbm")[0]["id"] == "113.rbm"
