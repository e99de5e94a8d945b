SITE = "danjuanfunds.com"
API = "https://danjuanfunds.com/djapi/fund"
# They were recorded under the site's former name.
MOVED = {
    "fund.json": f"{API}/008975",
    "detail.json": f"{API}/detail/008975",
    "derived.json": f"{API}/derived/008975",
    "nav_history.json": f"{API}/nav/history/008975",
}


def test_a_fund_on_real_responses(real):
    site = real(SITE, moved=MOVED)
    (fund,) = site("fund", "008975")
    assert (fund["title"], fund["size"], fund["nav"], fund["risk"]) == (
        "富国中证消费50ETF联接A",
        500_000_000,
        1.3635,
        3,
    )
    assert (fund["return_percent"]["1y"], fund["return_percent"]["ytd"]) == (-11.44, -13.89)
    held = site("holdings", fund["url"])
    assert (len(held), held[0]["id"], held[0]["weight_percent"]) == (11, "SH600519", 0.07)
    assert (held[-1]["title"], held[-1]["type"]) == ("21国债10", "bond")
    (manager,) = site("managers", "008975")
    assert (manager["title"], manager["years"], manager["funds"]) == ("王乐乐", 12, 38)
    assert site("nav", "008975", "--limit", 1) == [
        {"date": "2022-08-15", "nav": 1.3635, "change_percent": -0.8}
    ]


def test_a_fund_that_is_not_sold_still_has_its_returns(real):
    unsold = {"url": MOVED["fund.json"], "json": {"result_code": 600001, "message": "该基金暂不销售"}}
    (fund,) = real(SITE, unsold, only=["derived.json"], moved=MOVED)("fund", "008975")
    assert fund["nav"] == 1.3635 and "title" not in fund


def test_a_refused_ranking_is_no_missing_fund(answering):
    site = answering(SITE, {"url": "https://danjuanfunds.com/*", "json": {"result_code": 999001}})
    site.fails("CHANGED", "rank")
    site.fails("NOT_FOUND", "nav", "000000")
