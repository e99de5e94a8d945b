SITE = "arxiv.org"


def test_search_on_a_real_response(real):
    found = real(SITE, only=["search.xml"])("search", "testing", "--limit", 10)
    assert (len(found), found[0]["id"], found[0]["tags"]) == (10, "2202.12139v1", ["cs.SE", "cs.LG"])
    assert found[0]["author"] == "Mohit Kumar Ahuja, Arnaud Gotlieb, Helge Spieker"


def test_paper_and_read_on_a_real_response(real):
    arxiv = real(SITE, only=["paper.xml"])
    (paper,) = arxiv("paper", "https://arxiv.org/pdf/1707.08567v1.pdf")
    assert (paper["published"], paper["comment"][:8]) == ("2017-07-27T08:18:33+00:00", "44 pages")
    assert paper["author"].endswith("Hirosuke Yamamoto")
    (page,) = arxiv("read", paper["url"])
    assert page["content"].startswith("The 10th Asia-Europe workshop")


def test_real_refusals(real):
    real(SITE, only=["not_found.xml"]).fails("NOT_FOUND", "paper", "0000.0000")
    assert "incorrect id format" in real(SITE, only=["bad_id.xml"]).fails("BAD_VALUE", "paper", "9999.9999")


def test_the_paper_is_a_section_with_its_formulas_as_tex(answering):
    html = '<nav>Menu</nav><article>So <math alttext="x^2"><mi>x</mi></math> <a href="#b1">[1]</a>.'
    arxiv = answering(SITE, {"url": "https://arxiv.org/html/2401.00001", "html": html})
    assert arxiv("read", "https://arxiv.org/abs/2401.00001", "--section", "paper") == [
        {"content": "So $x^2$ [1]."}
    ]
