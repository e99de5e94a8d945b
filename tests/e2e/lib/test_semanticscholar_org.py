SITE = "semanticscholar.org"
API = "https://api.semanticscholar.org/graph/v1/paper"
MOVED = {
    "citations.json": f"{API}/ARXIV:1706.03762/citations",
    "references.json": f"{API}/DOI:10.2139/ssrn.2250500/references",
    "not_found.json": f"{API}/CorpusId:0",
}


def test_lists_and_a_refusal_on_real_responses(real):
    scholar = real(SITE, moved=MOVED)
    found = scholar("search", "attention", "--limit", 3)
    assert (len(found), found[0]["citations"], found[0]["doi"]) == (3, 2865, "10.1016/J.NEUCOM.2021.03.091")
    citing = scholar("citations", "https://arxiv.org/abs/1706.03762v7", "--limit", 3)
    assert (len(citing), citing[0]["arxiv"]) == (3, "2607.22410")
    cited = scholar("references", "https://doi.org/10.2139/ssrn.2250500")
    assert len(cited) == 17
    assert cited[0] == {
        "title": "Does Gender Matter for Firm Performance? Evidence from Eastern Europe and Central Asia"
    }
    scholar.fails("NOT_FOUND", "paper", "CorpusId:0")


def test_a_search_ends_at_its_reach_or_where_the_site_runs_out(answering):
    def page(offset, following):
        body = {"next": following, "data": [{"paperId": str(offset)}]}
        return {"url": f"{API}/search?offset={offset}", "json": body}

    asked = answering(SITE, page(0, 900), page(900, 999)).queries("search", "x", "--limit", 1000, exits=1)
    assert [(one["offset"], one["limit"]) for one in asked] == [("0", "100"), ("900", "99")]
    error = {"error": "Requested data for this limit and/or offset is not available"}
    scholar = answering(SITE, page(0, 1), {"url": f"{API}/search?offset=1", "status": 400, "json": error})
    assert len(scholar("search", "x")) == 1
