SITE = "tdx.com.cn"


def test_the_table_becomes_records_without_its_blanks(answering):
    shanghai, beijing = answering(SITE)("hot")
    assert (shanghai["id"], shanghai["price"], shanghai["tags"]) == ("SH600519", 1500.5, ["白酒"])
    assert beijing == {"id": "BJ920001", "title": "示例股份", "rank": 2, "heat": 800}


def test_movers_go_the_way_asked_for_whichever_chart_holds_them(answering):
    url = "https://pul.tdx.com.cn/TQLEX?Entry=JNLPSE.changeStockList&RI="
    heading = [[0], ["sec_code", "stock_name", "now_price", "lastRanking", "nowRanking"], []]
    charts = [
        {"url": url, "method": "POST", "body": [{"changeType": kind}], "json": [*heading, row]}
        for kind, row in [("0", ["600001", "降", 1, 5, 90]), ("1", ["600002", "升", 1, 90, 5])]
    ]
    tdx = answering(SITE, *charts)
    assert [row["title"] for row in tdx("movers", "climbing") + tdx("movers", "falling")] == ["升", "降"]
