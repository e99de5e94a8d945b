SITE = "osv.dev"


def test_query_on_a_real_response_merges_aliases(real):
    flaws = real(SITE)("query", "pypi:urllib3")
    assert len(flaws) == 19  # The response has 38 records.
    assert {flaw["severity"] for flaw in flaws} == {"critical", "high", "medium"}
    assert (flaws[0]["id"], flaws[0]["severity"], flaws[0]["fixed"]) == (
        "GHSA-mf9v-mfxr-j63j",
        "high",
        ["2.7.0"],
    )
    assert real(SITE)("query", "pkg:pypi/urllib3@2.6.0", "--limit", 1) == flaws[:1]


def test_batch_on_a_real_response(real):
    osv = real(SITE)
    found = osv("batch", "go:first@1.0", "go:second@1.0", "go:third@1.0")
    assert [row["count"] for row in found] == [2, 2, 18]
    assert found[0]["vulnerabilities"] == ["GHSA-c3h9-896r-86jm", "GO-2021-0053"]
    osv.fails("CHANGED", "batch", "go:first@1.0")


def test_a_range_is_refused_rather_than_found_safe(answering):
    osv = answering(SITE)
    for package in ("npm:react@^18.2.0", "npm:react@latest", "npm:react@18.x", "pypi:jinja2<3"):
        osv.fails("BAD_VALUE", "query", package)
    assert osv("query", "pypi:jinja2[i18n]==2.4.1")[0]["fixed"] == ["2.10.1"]


def test_an_id_may_start_in_lower_case(answering):
    id = "openSUSE-SU-2024:1-1"
    osv = answering(SITE, {"url": f"https://api.osv.dev/v1/vulns/{id}", "json": {"id": id}})
    assert osv("vulnerability", f"https://osv.dev/vulnerability/{id}")[0]["id"] == id
