SITE = "osv.dev"


def test_query_on_a_real_response_merges_aliases(real):
    flaws = real(SITE)("query", "pypi:urllib3")
    assert len(flaws) == 19  # The response has 38 records.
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
