SITE = "duckduckgo.com"
PAGE = """<div id="rows"></div><button id="more-results" onclick="add(2); this.remove()">More</button><script>
  const add = n => rows.insertAdjacentHTML("beforeend", `<article data-testid="result">
    <a data-testid="result-title-a" href="https://example.com/${n}">Result ${n}</a></article>`);
</script><article data-testid="result">
<a data-testid="result-title-a" href="https://example.com/1">Result 1</a>"""


def test_search_on_real_pages(real):
    duck = real(SITE, moved={"search_html.html": "POST https://html.duckduckgo.com/html/"})
    (row,) = duck("search", "how to fetch in javascript", "--limit", 1)
    assert row["title"] == "Using the Fetch API - Web APIs | MDN - MDN Web Docs"
    assert row["published"].startswith("2025-08-20") and row["text"].startswith("Using the")
    found = duck.incomplete("search", "exit vim", "--plain", "--limit", 99)
    assert len(found) == 30 and found[0]["text"].startswith("In order to exit Vim")
    assert found[0]["url"] == "https://stackoverflow.com/questions/11828270/how-do-i-exit-the-vim-editor"


def test_more_results_are_clicked_for_and_a_bang_is_refused(answering):
    duck = answering(SITE, {"url": "https://duckduckgo.com/", "html": PAGE})
    assert sorted(row["title"] for row in duck("search", "sqlite")) == ["Result 1", "Result 2"]
    for jump in ("sqlite !w", "! sqlite", "\\ sqlite"):
        duck.fails("BAD_VALUE", "search", jump)


def test_an_empty_202_is_a_refusal_of_plain_http(answering):
    refusal = {"url": "https://html.duckduckgo.com/html/", "method": "POST", "status": 202, "html": ""}
    assert "leave out --plain" in answering(SITE, refusal).fails("BLOCKED", "search", "tea", "--plain")
