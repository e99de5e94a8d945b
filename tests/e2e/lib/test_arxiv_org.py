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


def test_the_paper_keeps_its_equations_figures_and_outside_links(answering):
    html = """<base href="/html/2401.00001v2/"><article><table class="ltx_equation ltx_eqn_table"><tbody>
        <tr class="ltx_eqn_row"><td></td><td><math alttext="x^{*}=\\alpha%&#10;+1"></math></td><td>(1)</td>
        </tr></tbody></table><p><img src="x1.png" alt="Plot"> <a href="https://example.org/#code">Code</a>"""
    arxiv = answering(SITE, {"url": "https://arxiv.org/html/2401.00001", "html": html})
    (page,) = arxiv("read", "https://arxiv.org/abs/2401.00001", "--section", "paper")
    assert page["content"].split("\n\n") == [
        r"$x^{*}=\alpha+1$ (1)",
        "![Plot](https://arxiv.org/html/2401.00001v2/x1.png) [Code](https://example.org/#code)",
    ]


def test_a_pasted_title_stays_words_and_an_archive_is_all_its_categories(answering):
    arxiv = answering(SITE)
    words = 'BERT: Pre-training - (really? "deep nets" au:devlin'
    (asked,) = arxiv.queries("search", words, "--category", "cs", "--limit", 1)
    assert asked["search_query"] == (
        '(all:BERT AND all:"Pre training" AND all:really AND all:"deep nets" AND au:devlin) AND cat:cs.*'
    )
    arxiv.fails("BAD_VALUE", "search", "?")
