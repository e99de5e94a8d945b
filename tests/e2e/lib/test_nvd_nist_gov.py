SITE = "nvd.nist.gov"


def test_cve_on_a_real_response(real):
    (flaw,) = real(SITE, only=["cve.json"])("cve", "https://nvd.nist.gov/vuln/detail/cve-2021-26855")
    assert (flaw["score"], flaw["severity"], flaw["exploited"]) == (9.8, "critical", "2021-11-03")
    assert flaw["weaknesses"] == ["CWE-918"]
    assert flaw["products"][0] == "microsoft exchange_server 2013 cumulative_update_21"


def test_recent_on_a_real_response_is_newest_first(real):
    nvd = real(SITE, only=["date_range.json"])
    assert [flaw["id"] for flaw in nvd("recent")] == ["CVE-2022-0558", "CVE-2021-25992"]
    nvd.fails("BAD_VALUE", "recent", "--days", 121)


def test_a_long_list_is_read_from_its_end(answering):
    found = answering(SITE)("search", "log4j", "--limit", 2)
    assert [flaw["id"] for flaw in found] == ["CVE-2025-0003", "CVE-2025-0002"]


def test_an_empty_page_below_the_total_is_not_called_empty(answering):
    url = "https://services.nvd.nist.gov/rest/json/cves/2.0"
    answering(SITE, {"url": url, "json": {"totalResults": 5, "vulnerabilities": []}}).fails(
        "NETWORK", "recent"
    )


def test_a_weakness_may_be_just_its_number(answering):
    assert answering(SITE).queries("search", "log4j", "--cwe", 79, "--limit", 2)[0]["cweId"] == "CWE-79"
