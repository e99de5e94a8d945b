SITE = "baidu.com"
SEARCH = "https://www.baidu.com/s"


def test_search_on_real_pages(real, answering, shared):
    assert (
        real(SITE, only=["search_results.html"])("search", "x", "--limit", 1)[0]["title"] == "Baidu Translate"
    )
    # The page's publisher gave every result the same address.
    first, *rest = (
        (shared / "sites" / SITE / "recorded/search_results.html").read_text("utf-8").split("//test.test")
    )
    html = first + "".join(f"//test.test/{number}{part}" for number, part in enumerate(rest))
    hits = answering(SITE, {"url": SEARCH, "html": html}).incomplete("search", "what is megadeath")
    assert (len(hits), hits[7]["title"], hits[7]["source"]) == (
        9,
        "Megadeth | Fandom",
        "megadeth.fandom.com/",
    )
    assert hits[8]["text"].startswith("I come home and enter")


def test_real_refusals(real):
    real(SITE, only=["search_no_results.html"]).fails("EMPTY", "search", "x")
    real(SITE, only=["search_captcha.html"], moved={"search_captcha.html": SEARCH}).fails(
        "BLOCKED", "search", "x"
    )
