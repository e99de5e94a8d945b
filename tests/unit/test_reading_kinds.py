"""Threads, products and articles are found by their layout when names and addresses say nothing."""

import json

import pytest

from seedb_daemon.extract.page import read_page

URL = "https://harbour.test/a/page"
FORUM = "https://harbour.test/forum/7"
LINE = "the ferry to the outer islands left on time, in spite of the wind, and nobody was left on the quay."
HEADLINES = (
    "<ul>"
    + "".join(
        f"<li><a href=/n{n}>Another headline that leads elsewhere, number {n}</a> <span>{n} views</span>"
        for n in range(30)
    )
    + "</ul>"
)
SAID = [("ann", f"Is it true that {LINE}"), ("bo", "Yes, it is."), ("cy", "Only in the summer months.")]


def read(body, url=URL, head=""):
    return read_page(f"<title>Night ferry</title>{head}<body>{body}", url)


def prose(topic, count=3):
    return "".join(f"<p>{topic} {n}: {LINE} Then {LINE}</p>" for n in range(count))


def post(name, text, after=""):
    byline = f"<a class=author href=/u/{name}>{name}</a> <time>May 1</time>"
    return f"<div class=entry>{byline}<div class=text>{text}</div>{after}</div>"


def test_posts_with_opaque_names_under_the_title_are_a_thread():
    posts = "".join(
        f"<div class=q1><div class=q2><span>{name}</span><span>05-20 10:0{n}</span></div><p>{text}</p></div>"
        for n, (name, text) in enumerate(SAID)
    )
    document = read(f"<div><h1>Night ferry</h1>{posts}</div>{HEADLINES}")
    expected = (f"## {name} · 05-20 10:0{n}\n\n{text}" for n, (name, text) in enumerate(SAID))
    assert (document.type, document.content) == ("thread", "\n\n".join(expected))


def test_a_thread_of_one_post_leaves_out_the_lists_beside_it():
    document = read(f"<div><h1>Night ferry</h1>{post(*SAID[0])}</div>{HEADLINES}", FORUM)
    assert document.content == f"## ann · May 1\n\n{SAID[0][1]}"


def test_long_signatures_are_not_taken_for_short_posts():
    posts = "".join(
        post(name, text, f"<div class=sign>{name} thinks {LINE} {LINE}</div>") for name, text in SAID
    )
    content = read(f"<h1>Night ferry</h1>{posts}", FORUM).content
    assert "Yes, it is." in content and "thinks" not in content


def test_only_a_quote_of_an_earlier_post_is_shortened():
    own, other = prose("Mine"), prose("Elsewhere").replace("ferry", "barge").replace("quay", "pier")
    posts = post("ann", own) + post(
        "bo", f"<blockquote>{own}</blockquote>No.<blockquote>{other}</blockquote>"
    )
    content = read(f"<h1>Night ferry</h1>{posts}", FORUM).content
    assert [content.count(words) for words in ("Mine 0", "Mine 2", "Elsewhere 2")] == [2, 1, 1]


def test_a_thread_says_when_it_leaves_prose_out():
    posts = "".join(post(*one) for one in SAID)
    document = read(f"<h1>Night ferry</h1><div>{posts}</div>{prose('Rules', 6)}", FORUM)
    assert (document.type, document.omitted) == ("thread", ["text beside the thread"])


def test_a_date_under_the_title_marks_an_article_among_many_links():
    notice = "<p>Sign up for our newsletter.</p>"
    document = read(
        f"<div><h1>Night ferry</h1><p>2024-05-20</p><div>{prose('Story')}{notice}</div></div>{HEADLINES}"
    )
    assert (document.type, document.published) == ("article", "2024-05-20")
    assert "Story 2" in document.content
    assert "headline" not in document.content and "newsletter" not in document.content


def test_a_product_keeps_its_sticky_price_and_names_what_it_leaves_out():
    tiles = "".join(f"<div class=t><a href=/p{n}><img src=p.jpg></a>Lamp ${n}9</div>" for n in range(3))
    document = read(
        "<h1>Night ferry</h1><div class=sticky-navbar>$229 <button>Add to cart</button></div>"
        f"{prose('Model')}<div>{tiles}</div><div><h2>Reviews</h2>Verified buyer{prose('Praise', 1)}</div>"
        "<div>Join our mailing list for offers <input type=email></div>"
    )
    assert (document.type, document.omitted) == ("product", ["other products", "reviews"])
    assert "$229" in document.content and "Model 2" in document.content
    assert not any(word in document.content for word in ("Lamp", "Praise", "mailing"))


@pytest.mark.parametrize("shown", [True, False])
def test_a_products_declared_description_is_given_once(shown):
    description = f"It says that {LINE} And that {LINE}"
    product = {"@type": "Product", "name": "Night ferry", "offers": {"price": 5}, "description": description}
    head = f"<script type='application/ld+json'>{json.dumps(product)}</script>"
    content = read(f"<h1>Night ferry</h1><p>$5</p><p>{description * shown}</p>", head=head).content
    assert content.count(description) == 1


def test_a_carousels_copies_of_its_slides_are_left_out():
    assert (
        read("<p class='slide cloned'>Two</p><p class=slide>One</p><p class=slide>Two</p>").content
        == "One\n\nTwo"
    )


def test_saved_html_has_its_closed_panels_but_no_other_hidden_text():
    panels = (
        f"<div class=content>{prose('Open', 1)}</div><div class=content hidden>{prose('Closed', 1)}</div>"
    )
    content = read(f"{panels}<div class=other hidden>{prose('Secret', 1)}</div>").content
    assert "Closed 0" in content and "Secret" not in content


def test_parts_that_a_server_streams_late_are_read_in_their_place():
    body = "<p>One</p><template id='B:0'></template><p>Three</p><div hidden id='S:0'><p>Two</p></div>"
    assert read(body).content == "One\n\nTwo\n\nThree"


def test_a_shops_widgets_leave_no_lines_behind_but_its_facts_stay():
    grid = "".join(f"<div class=cell>{text}</div>" for text in ("Warranty", "10 years", "10 years", "1 / 2"))
    document = read(
        f"""<h1>Night ferry</h1><div class=gallery><div>1 / 38</div></div><div>Sort by:</div>
        <button>Add to cart</button><p><span class=mobile>$12</span><span class=desktop>$12</span></p>
        <div class=tab>Description</div><h2>Description</h2>
        {prose("Deck", 4)}<div>{grid}</div><h2>Guests also viewed</h2><h2>Sold out until May</h2>"""
    )

    lines = [line for line in document.content.split("\n\n") if not line.startswith("Deck")]
    assert lines == [
        *("# Night ferry", "$12", "## Description", "Warranty", "10 years", "10 years", "1 / 2"),
        "## Sold out until May",
    ]


def test_items_that_are_mostly_prose_keep_their_linked_titles():
    titles = [f"What the harbour master said on day {n}" for n in range(6)]
    items = "".join(
        f"<div class=row><div><a href=/n{n}>{title}</a></div>{prose(n, 5)}</div>"
        for n, title in enumerate(titles)
    )
    document = read(
        f"<article><h1>Night ferry</h1><div>{items}</div></article>", "https://harbour.test/news/all"
    )

    assert document.type == "article"
    assert [title for title in titles if title not in document.content] == []
