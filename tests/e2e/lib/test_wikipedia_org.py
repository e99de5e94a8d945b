SITE = "wikipedia.org"


def test_search_summary_and_page_on_real_responses(real):
    wikipedia = real(SITE)
    found = wikipedia("search", "retrieval augmented generation", "--limit", 3)
    assert (len(found), found[0]["url"]) == (
        3,
        "https://en.wikipedia.org/wiki/Retrieval-augmented_generation",
    )
    assert found[0]["text"].startswith("Retrieval-augmented generation (RAG) is")
    (summary,) = wikipedia("summary", "https://en.m.wikipedia.org/wiki/Wikipedia#History")
    assert summary["description"] == "Free online encyclopedia that anyone can edit"
    (page,) = wikipedia("page", "Sealand_Dynasty")
    assert (page["id"], page["title"]) == ("27746595", "Sealand Dynasty")
    assert "\n## The King list tradition\n" in page["text"] and "\n### Gulkišar\n" in page["text"]


def test_raw_counts_lose_the_main_page_and_special_pages(answering):
    assert [row["title"] for row in answering(SITE)("trending", "--language", "eo")] == ["Nova jaro"]


def test_refusals_name_their_way_out(answering):
    wikipedia = answering(
        SITE,
        {"url": "https://en.wikipedia.org/api/rest_v1/page/summary/Tea", "status": 429},
        {"url": "https://en.wikipedia.org/api/rest_v1/feed/featured/2026/01/01", "json": {}},
        {"url": "https://wikimedia.org/api/rest_v1/metrics/*", "status": 404},
        {"url": "https://en.wikipedia.org/w/api.php", "json": {"query": {"interwiki": [{"iw": "de"}]}}},
    )
    assert "WIKIMEDIA_CONTACT" in wikipedia.fails("BLOCKED", "summary", "Tea")
    assert "earlier --day" in wikipedia.fails("EMPTY", "trending")
    assert "--language" in wikipedia.fails("BAD_VALUE", "page", "de:Tee")


def test_a_long_job_slows_down_unless_it_gives_a_contact(answering):
    wikipedia = answering(SITE)

    def said(count, contact=""):
        cli = wikipedia.cli.having(WIKIMEDIA_CONTACT=contact)
        return cli(*wikipedia.words, *wikipedia.har, "summary", "-", stdin="SQLite\n" * count).err

    assert said(12).count("slowing down") == 1
    assert said(10) == said(12, "ada@example.org") == ""
