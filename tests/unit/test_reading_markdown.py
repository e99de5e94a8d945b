"""Formulas, code, lists, notes, grids, panels and replies keep their meaning in Markdown."""

import pytest

from seedb_daemon.extract.page import read_page

URL = "https://harbour.test/a/page"
LINE = "The ferry to the outer islands left on time, in spite of the wind, and nobody was left on the quay."
STORY = "".join(f"<p>{n}: {LINE} {LINE}</p>" for n in range(4))


def markdown(body):
    return read_page(body, URL, whole=True).content


@pytest.mark.parametrize(
    ("mathml", "tex"),
    [
        ("<msqrt><mn>49</mn></msqrt>", r"\sqrt{49}"),
        ("<mroot><mi>x</mi><mn>3</mn></mroot>", r"\sqrt[3]{x}"),
        ("<mfrac><mrow><mi>a</mi><mo>−</mo><mn>1</mn></mrow><mn>2</mn></mfrac>", r"\frac{a-1}{2}"),
        ("<mfrac linethickness=0><mi>n</mi><mi>k</mi></mfrac>", r"{n \atop k}"),
        ("<msup><mrow><mi>a</mi><mi>b</mi></mrow><mn>2</mn></msup>", "{ab}^{2}"),
        ("<munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover><mi>α</mi>", r"\sum_{i}^{n}α"),
        (
            "<mi>sin</mi><mo>&#x2061;</mo><mover><mi>x</mi><mo>^</mo></mover><mi>ln</mi><mi>y</mi>",
            r"\sin\hat{x}\ln y",
        ),
        (
            "<mmultiscripts><mi>C</mi><mprescripts></mprescripts><mn>6</mn><mn>14</mn></mmultiscripts>",
            "{}_{6}^{14}C",
        ),
        (
            "<mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr>"
            "<mtr><mtd><mn>3</mn></mtd></mtr></mtable>",
            r"\begin{matrix}1 & 2 \\ 3\end{matrix}",
        ),
        ("<mfrac><mn>1</mn></mfrac><mn>2</mn><mtext> if 5%</mtext>", r"1 2\text{ if 5\%}"),
        ("<semantics><mi>x</mi><annotation encoding='StarMath'>other</annotation></semantics>", "x"),
    ],
)
def test_mathml_becomes_tex(mathml, tex):
    assert markdown(f"<p>So <math>{mathml}</math> it is.</p>") == f"So `${tex}$` it is."


@pytest.mark.parametrize(
    "html",
    [
        "<span><span><math><semantics><mi>x</mi><annotation encoding='application/x-tex'>x^2</annotation>"
        "</semantics></math></span><span aria-hidden=true>x2</span></span>",
        "<span class=MathJax_Preview></span><span class=MathJax>x2</span>"
        "<script type='math/tex'>x^2</script>",
        "<mjx-container><mjx-math data-latex='x^2'>x2</mjx-math></mjx-container>",
        "<img class=latex alt='x^2' src=x.png>",
    ],
)
def test_a_formula_is_given_once_by_its_source(html):
    assert markdown(f"<p>So {html} it is.</p>") == "So `$x^2$` it is."


@pytest.mark.parametrize(
    "html",
    [
        "<pre><b>9</b>if a:\n<b>10</b>\n<b>11</b>    go(2)</pre>",
        "<pre><i class=linenos> 9</i>if a:\n<i class=linenos>10</i>\n<i class=linenos>11</i>    go(2)</pre>",
        "<table><tr><td><pre>9\n10\n11</pre></td><td><pre>if a:\n\n    go(2)</pre></td></tr></table>",
        "<table>\n<tr><td>1</td> <td class=code>if a:</td></tr>\n<tr><td>2</td><td class=code></td></tr>"
        "<tr><td>3</td><td class=code>    go(2)</td></tr></table>",
        "<pre><div>if a:</div><div></div><div>&nbsp; &nbsp; go(2)</div></pre>",
        "<pre><span class=line>if a:</span><span class=line><br></span>"
        "<span class=line>    go(2)</span></pre>",
        "<div><code>if a:\n\n    go(2)</code></div>",
    ],
)
def test_code_keeps_its_lines_and_loses_its_line_numbers(html):
    assert markdown(html) == "```\nif a:\n\n    go(2)\n```"


def test_numbers_that_are_data_stay_in_code():
    assert markdown("<pre><b>1</b> apple\n<b>2</b> pears</pre>") == "```\n1 apple\n2 pears\n```"


def test_a_wrapper_named_like_a_widget_keeps_its_code():
    page = f"<article>{STORY}<div class=code-toolbar><pre>make tides</pre></div>{STORY}</article>"
    assert "make tides" in read_page(page, URL).content


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<ol start=4><li>a<li value=9>b<li>c</ol>", "4. a\n9. b\n10. c"),
        ("<ol reversed><li>a<li hidden>x<li>b</ol>", "2. a\n1. b"),
        ("<ol type=a start=26><li>x<li>y</ol><ol type=I start=14><li>z</ol>", "z. x\naa. y\n\nXIV. z"),
        ("<ul><li><label><input type=checkbox disabled checked>Moor</label></ul>", "- [x] Moor"),
        ("<p>2<sup>n</sup> 4<sup>th</sup> 101<sub>2</sub> H<sub>2</sub>O</p>", "2^n 4th 101_2 H2O"),
        (
            "<table><tr><th>A<th>B"
            "<tr><td><svg><title>Yes</title></svg><td><input type=checkbox checked></table>",
            "| A | B |\n| --- | --- |\n| Yes | [x] |",
        ),
        (
            "<div role=grid><div role=row aria-rowindex=2><i role=gridcell aria-colindex=2>b</i></div>"
            "<div role=row aria-rowindex=1><i role=columnheader aria-colindex=1>A</i>"
            "<i role=columnheader aria-colindex=2>B</i></div>"
            "<div role=row aria-rowindex=2><i role=gridcell aria-colindex=1>a</i></div></div>",
            "| A | B |\n| --- | --- |\n| a | b |",
        ),
    ],
)
def test_lists_ticks_and_grids(html, expected):
    assert markdown(html) == expected


@pytest.mark.parametrize(
    "lazy", ["data-original=big.jpg", "data-lazy-src=big.jpg", "data-srcset='s.jpg 1x, big.jpg 2x'"]
)
def test_a_lazy_picture_has_its_real_address(lazy):
    picture = f"<p><img alt='The ferry at the north quay' src=blank.gif {lazy} data-lazy=true></p>"
    assert (
        "(https://harbour.test/a/big.jpg)" in read_page(f"<article>{STORY}{picture}</article>", URL).content
    )


def test_a_footnote_is_kept_wherever_it_is():
    marks = (
        "<p>Lost in a flood<sup><a href=#n1 id=r1>1</a></sup> and a fire.<sup>[<a href=#fn2>2</a>]</sup></p>"
    )
    notes = "<footer><ol><li id=n1>In the cellar. <a href=#r1>↩</a></ol><p id=fn2 hidden>In May.</footer>"
    content = read_page(f"<article>{STORY}{marks}</article>{notes}", URL).content
    assert content.endswith("Lost in a flood[^1] and a fire.[^2]\n\n[^1]: In the cellar.\n[^2]: In May.")


def test_an_open_accordion_keeps_its_title():
    panel = "<button aria-expanded=true>Summer</button><div>At five</div><button>Share</button>"
    assert read_page(f"<article>{STORY}{panel}</article>", URL).content.endswith("Summer\n\nAt five")


def test_an_index_of_letters_has_no_footnotes():
    assert markdown("<p><a href=#a>a</a></p><p id=a>anchor</p>") == "a\n\nanchor"


def test_an_embedded_pdf_is_named_even_beside_the_article():
    page = f"<article>{STORY}</article><aside><embed src='/fees.pdf#page=2'></aside>"
    assert read_page(page, URL).content.endswith("address: https://harbour.test/fees.pdf ]")


def post(name, inside="", extra=""):
    said = f"<div class=text>{name} says: {LINE}</div>"
    byline = f"<a class=author href=/u/{name}>{name}</a><time>May 1</time>"
    return f"<div class=entry {extra}>{byline}{said}{inside}</div>"


@pytest.mark.parametrize(
    "posts",
    [
        post("ann", post("bo", post("cy")) + post("di")) + post("ed"),
        f"{post('ann')}<div class=replies>{post('bo')}"
        f"<div class=replies>{post('cy')}</div>{post('di')}</div>{post('ed')}",
        *(
            "".join(post(name, extra=mark.format(depth * 20)) for name, depth in depths)
            for depths in [[("ann", 0), ("bo", 1), ("cy", 2), ("di", 1), ("ed", 0)]]
            for mark in ("data-indent={}", "style='margin-left:{}px'")
        ),
    ],
    ids=["inside", "after", "attribute", "margin"],
)
def test_replies_are_nested_under_what_they_answer(posts):
    content = read_page(f"<h1>Bicycles</h1><div>{posts}</div>", "https://harbour.test/forum/7").content
    assert [line for line in content.split("\n") if line.startswith("#")] == [
        "## ann · May 1",
        "### bo · May 1 · reply to ann",
        "#### cy · May 1 · reply to bo",
        "### di · May 1 · reply to ann",
        "## ed · May 1",
    ]


def test_a_prompt_that_cannot_be_selected_is_no_line_number():
    prompt = "<span style='user-select: none'>%s</span>"
    block = f"<pre>{prompt % '&gt;&gt;&gt; '}if x:\n{prompt % '... '}    go()</pre>"

    assert ">>> if x:\n...     go()" in markdown(block)
