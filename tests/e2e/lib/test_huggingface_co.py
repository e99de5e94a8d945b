SITE = "huggingface.co"


def test_models_and_top_on_real_responses(real):
    hub = real(SITE)
    models = hub("models")
    assert (len(models), models[0]["score"], models[0]["downloads"]) == (6, 1205, 1173001)
    assert (models[0]["task"], models[0]["license"]) == ("image-text-to-text", "apache-2.0")
    papers = hub("top", "--day", "2026-07-31")
    assert (len(papers), papers[0]["id"], papers[0]["score"], papers[0]["comments"]) == (
        5,
        "2607.28582",
        17,
        2,
    )


def test_a_files_address_names_its_model(answering):
    address = "https://huggingface.co/google-bert/bert-base-uncased/blob/main/config.json"
    assert answering(SITE)("model", address, "--card")[0]["text"] == "# A sample card"


def test_the_top_of_a_week_is_taken_from_all_its_pages(answering):
    def page(number, *votes):
        rows = [{"paper": {"id": f"2512.0000{vote}", "title": "Paper", "upvotes": vote}} for vote in votes]
        return {"url": f"https://huggingface.co/api/daily_papers?p={number}", "json": rows}

    hub = answering(SITE, page(0, 2, 1), page(1, 9), page(2))
    words = ("top", "--period", "week", "--day", "2025-12-31", "--limit", 2)
    assert [paper["score"] for paper in hub(*words)] == [9, 2]
    assert [asked["week"] for asked in hub.queries(*words)] == ["2026-W01"] * 3
