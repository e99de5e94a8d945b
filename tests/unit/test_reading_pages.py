"""HTML in, document out."""

import json
import random

import pytest

from seedb.common.errors import Error
from seedb.common.limits import READ_DEPTH, READ_ELEMENTS
from seedb_daemon.extract.page import read_page

URL = "https://harbour.test/a/page"
MENU = "<nav>" + "".join(f"<a href='/m{n}'>Menu {n}</a>" for n in range(8)) + "</nav>"
FOOTER = "<footer>Harbour Press. All rights reserved.</footer>"


def prose(topic, count=4):
    line = (
        "the ferry to the outer islands left on time, in spite of the wind, and nobody was left on the quay."
    )
    return "".join(f"<p>{topic} {number}: {line} Then {line}</p>" for number in range(count))


def linked_data(**thing):
    return f"<script type='application/ld+json'>{json.dumps(thing)}</script>"


def read(body, head="", url=URL, **options):
    return read_page(f"<html><head>{head}</head><body>{MENU}{body}{FOOTER}</body></html>", url, **options)


def markdown(body):
    return read_page(body, URL, whole=True).content


def goods(count):
    return "".join(
        f"<li class='tile'><a href='/p/{n}'><img src='/{n}.jpg'></a><h3>"
        f"<a href='/p/{n}'>Desk lamp model {n}</a></h3>"
        f"<div><s>$3{n}.00</s> <span>$2{n}.00</span></div>"
        f"<button>{'Sold out' if n == 1 else 'Add to cart'}</button></li>"
        for n in range(count)
    )


def test_an_article_has_its_header_and_none_of_its_surroundings():
    head = "<title>Ferries return | Harbour Press</title>" + linked_data(
        **{"@type": "NewsArticle", "author": [{"name": "Ann Lee"}], "datePublished": "2024-05-01T08:00:00Z"}
    )
    comments = f"<section id='comments'>{prose('Comment', 2)}</section>"
    aside = "<div class='share-bar'>Share this on Mastodon</div>"
    document = read(f"<article><h1>Ferries return</h1>{aside}{prose('Story')}</article>{comments}", head)

    assert (document.type, document.title) == ("article", "Ferries return")
    assert (document.author, document.published) == ("Ann Lee", "2024-05-01")
    assert document.content.startswith("Story 0:")
    assert "Story 3:" in document.content
    assert not any(word in document.content for word in ("Menu", "Share", "Comment", "rights"))
    assert document.omitted == ["comments"]


def test_whole_keeps_menus_and_comments():
    content = read(
        f"<article>{prose('Story')}</article><div id='comments'>Well said</div>", whole=True
    ).content
    assert all(word in content for word in ("Menu 1", "Story 3", "Well said"))


def test_a_chinese_article_is_told_from_longer_lists_of_links():
    story = "<p>今天的渡轮准时出发，虽然风浪很大，但是没有一位乘客被留在码头上，船长对此十分满意。</p>" * 3
    links = "".join(f"<li><a href='/{n}'>另一条与此无关的新闻标题，第{n}条</a></li>" for n in range(30))
    body = (
        f"<div><h1>渡轮准时出发</h1><div>2024-05-20 13:15</div><div>{story}</div></div><div>"
        f"<ul>{links}</ul></div>"
    )
    document = read(body, "<title>渡轮准时出发_港口新闻</title>")
    assert (document.title, document.type) == ("渡轮准时出发", "article")
    assert document.content.count("今天的渡轮") == 3
    assert "无关" not in document.content


def test_framework_state_gives_the_header():
    state = {
        "props": {
            "other": {"title": "Else", "author": "No"},
            "post": {"title": "Tides", "author": {"name": "Bo"}, "publishedAt": "2023-02-03"},
        }
    }
    document = read(
        f"<h1>Tides</h1>{prose('Tide')}<script id='__NEXT_DATA__' "
        f"type='application/json'>{json.dumps(state)}</script>"
    )
    assert (document.title, document.author, document.published) == ("Tides", "Bo", "2023-02-03")


def test_a_product_has_its_own_price_and_not_its_neighbours():
    offer = {"price": "49.90", "priceCurrency": "EUR", "availability": "https://schema.org/InStock"}
    head = linked_data(**{"@type": "Product", "name": "Kettle", "offers": offer})
    document = read(f"<main><h1>Kettle</h1><p>€49.90</p>{prose('Kettle')}<ul>{goods(4)}</ul></main>", head)
    assert document.type == "product"
    assert document.facts == {"price": "49.90 EUR", "availability": "InStock"}
    assert "€49.90" in document.content
    assert "Desk lamp" not in document.content
    assert document.omitted == ["other products"]


@pytest.mark.parametrize(
    "head", ["", linked_data(**{"@type": "Product"}), "<meta property='og:type' content='article'>"]
)
def test_a_listing_gives_each_item_one_line_whatever_it_claims_to_be(head):
    document = read(f"<main><h1>Lamps</h1>{prose('Intro', 2)}<ul>{goods(20)}</ul></main>", head)
    assert document.type == "listing"
    assert "- [Desk lamp model 0](https://harbour.test/p/0) · ~~$30.00~~ $20.00\n" in document.content
    assert "(https://harbour.test/p/1) · ~~$31.00~~ $21.00 · Sold out\n" in document.content
    assert document.content.count("Desk lamp") == 20
    assert "Intro 1" in document.content


SAID = [
    ("ann", "Does the night ferry take bicycles, and must one book a place for them beforehand?"),
    ("bo", "Yes."),
    ("cy", "It does, but only six at a time, so do book early in the summer months."),
]
POSTS = {
    "name above": (
        "<div class='post'><a class='username' href='/x/{0}'>{0}</a> <time>May 1</time>"
        "<div class='text'>{1}</div><div class='signature'>Sent from my boat</div></div>"
    ),
    "name below": (
        "<div class='answer'><div class='prose'>{1}</div><div>"
        "<time>May 1</time> <a href='/users/{0}'>{0}</a></div></div>"
    ),
    "tables": (
        "<table><tr><td class='side'><a href='space-uid-1.html'>{0}</a></td><td><time>May 1</time><table>"
        "<tr><td class='t_f'>{1}</td></tr></table></td></tr></table>"
    ),
    "flat": (
        "<div class='head'><a href='user?id={0}'>{0}</a> <span class='age'>May 1</span></div>"
        "<div class='said'>{1}</div>"
    ),
}


@pytest.mark.parametrize("layout", POSTS)
def test_a_thread_keeps_who_said_what(layout):
    posts = "".join(POSTS[layout].format(*post) for post in SAID)
    document = read(f"<h1>Bicycles</h1><div>{posts}</div>", url="https://harbour.test/forum/7")
    assert document.type == "thread"
    assert document.content == "\n\n".join(f"## {who} · May 1\n\n{what}" for who, what in SAID)


def test_a_question_of_its_own_shape_opens_the_thread():
    posts = "".join(POSTS["name above"].format(*post) for post in SAID)
    content = read(
        f"<h1>Bicycles</h1><div>{prose('Question', 2)}</div><div>{posts}</div>",
        url="https://harbour.test/t/7",
    ).content
    assert content.index("Question 0") < content.index("Question 1") < content.index("## ann")


def test_a_manual_keeps_sections_that_are_named_like_boilerplate():
    sections = "".join(
        f"<section id='{name}'><h2>{name.title()}</h2>{prose(name, 1)}</section>"
        for name in ("cookies", "pagination", "comments", "login")
    )
    document = read(f"<main><h1>API</h1>{sections}</main>", url="https://harbour.test/docs/api")
    assert document.type == "documentation"
    assert all(f"{name} 0:" in document.content for name in ("cookies", "pagination", "comments", "login"))


def test_doubles_go_but_what_two_plans_share_stays():
    feature = "<ul><li>Unlimited crossings on every route, all year round</li><li>{}</li></ul>"
    plans = f"<h2>Basic</h2>{feature.format('No cars')}<h2>Plus</h2>{feature.format('One car')}"
    twice = f"<div class='wide'>{prose('Offer', 2)}</div><div class='narrow'>{prose('Offer', 2)}</div>"
    content = read(f"<main>{twice}<div>{plans}</div></main>", url="https://harbour.test/").content
    assert (content.count("Offer 0"), content.count("Unlimited crossings")) == (1, 2)


def test_a_heading_and_its_panel_are_no_double_of_their_parent():
    details = (
        "<details><summary><h2>Size</h2></summary>"
        "<div>Seventy-one inches long and twenty-four wide.</div></details>"
    )
    assert "Seventy-one" in read(f"<main>{prose('Mat')}{details}</main>", url="https://harbour.test/").content


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<pre><code class='language-python'>if a:\n    <b>b</b>()</code></pre>",
            "```python\nif a:\n    b()\n```",
        ),
        (
            "<div class='highlight-sh'><div><pre>ls<br>```<button>Copy</button></pre></div></div>",
            "````sh\nls\n```\n````",
        ),
        (
            "<p><a href='../b c?utm_source=x&n=1'>go</a> <a href='#top'>up</a> <a "
            "href='javascript:x()'>no</a>",
            "[go](https://harbour.test/b%20c?n=1) up no",
        ),
        ("<base href='https://other.test/d/'><a href='e'>e</a>", "[e](https://other.test/d/e)"),
        (
            "<a href='/c'><div><h3>Title</h3><p>Text</p></div></a>",
            "### [Title](https://harbour.test/c)\n\nText",
        ),
        (
            "<table><tr><th>A<th>B<tr><td rowspan=2>x|y<td>1<tr><td>2</table>",
            "| A | B |\n| --- | --- |\n| x\\|y | 1 |\n| x\\|y | 2 |",
        ),
        ("<table><tr><td><h2>Layout</h2><p>only</table>", "## Layout\n\nonly"),
        ("<ol start=9><li>a<ul><li>b</ul><li>c</ol>", "9. a\n   - b\n10. c"),
        (
            "<p>10<sup>2</sup> snake_case *</p><p># not a heading</p>",
            "10^2 snake_case *\n\n\\# not a heading",
        ),
        (
            "<p>a<span hidden>1</span><i style='display: none'>2</i><b class='sr-only'>3</b>&#1;b\x00</p>",
            "ab",
        ),
        (
            "<p>one\n   phrase&nbsp; <b> here </b> </p><pre>a  b \n\n\n c</pre>",
            "one phrase **here**\n\n```\na  b \n\n\n c\n```",
        ),
        ("<div><span>Price</span><span>$</span><span>19</span><span>.99</span></div>", "Price $19.99"),
        ("<p>Cafe\u0301</p>", "Caf\xe9"),
        ("<title>t</title><main>no body tag</main>", "no body tag"),
        ("<body><p>a<embed src=x>b</p></body><p>late</p>", "ab\n\nlate"),
        ("<div><template shadowrootmode=open>shadow</template><template>inert</template></div>", "shadow"),
        ("<p><math alttext='x^2'><mi>x</mi><mn>2</mn></math></p>", "`$x^2$`"),
    ],
)
def test_markdown(html, expected):
    assert markdown(html) == expected


LOGIN_FORM = "<form><input name=u><input type=password><button>Log in</button></form>"


@pytest.mark.parametrize(
    ("html", "status", "code"),
    [
        (f"<title>Sign in</title>{MENU}{LOGIN_FORM}", 200, "NEED_LOGIN"),
        (LOGIN_FORM, 200, "NEED_LOGIN"),
        (f"<h1>用户登录</h1>{LOGIN_FORM}<div class='g-recaptcha'>I'm not a robot</div>", 403, "NEED_LOGIN"),
        ("<p>You must be logged in to see this page.</p>", 200, "NEED_LOGIN"),
        ("<p>Who are you?</p>", 401, "NEED_LOGIN"),
        ("<title>Just a moment...</title><h1>harbour.test</h1>", 503, "BLOCKED"),
        ("<p>Our systems have detected unusual traffic from your network.</p>", 200, "BLOCKED"),
        ("<div class='h-captcha'></div>", 200, "BLOCKED"),
        ("<p>Slow down</p>", 429, "BLOCKED"),
        (prose("Try these instead"), 404, "NOT_FOUND"),
        (f"{MENU}<h1>Page not found</h1>", 200, "NOT_FOUND"),
        ("<p>Bad gateway</p>", 502, "NETWORK"),
        ("<div id=app></div><script>go()</script>", 200, "EMPTY"),
        ("<div>Loading…</div>", 200, "EMPTY"),
    ],
)
def test_a_wall_is_an_error(html, status, code):
    with pytest.raises(Error) as raised:
        read_page(html, URL, status=status)
    assert raised.value.code == code


@pytest.mark.parametrize(
    "html",
    [
        f"<h1>Ferries</h1>{prose('Kept')}<aside><h2>Log in</h2>{LOGIN_FORM}</aside>",
        f"<header>{LOGIN_FORM}</header><h1>Notice</h1>"
        f"<p>Kept 0: the quay is closed on Monday for repairs to the ramp.</p>",
        f"<title>Are you a robot?</title>"
        f"<h1>Are you a robot?</h1>{prose('Kept')}<p>Verify you are human.</p>",
        f"<article><h1>Why sites ask you to verify you are human</h1>{prose('Kept', 1)}</article>",
        f"<h1>404 Not Found</h1>{prose('Kept')}",
        "<h1>Change password</h1><p>Kept 0</p><input type=password><a href=/out>Log out</a>",
    ],
)
def test_a_page_that_only_resembles_a_wall_is_read(html):
    assert "Kept 0" in read_page(html, URL).content


@pytest.mark.parametrize("html", ["<div>" * (READ_DEPTH + 1), "<br>" * READ_ELEMENTS], ids=["deep", "wide"])
def test_past_a_limit(html):
    with pytest.raises(Error, match="TOO_LARGE"):
        read_page(html + "text", URL)


def test_tag_soup_gives_text_or_a_known_error():
    chance = random.Random(5)
    tags = [
        "div",
        "p",
        "a",
        "li",
        "ul",
        "ol",
        "table",
        "tr",
        "td",
        "th",
        "pre",
        "code",
        "h1",
        "h2",
        "main",
        "article",
        "nav",
        "form",
        "button",
        "span",
        "b",
        "img",
        "time",
        "math",
        "figcaption",
        "o:p",
        "svg",
    ]
    marks = [
        "class='post'",
        "class='username'",
        "class='comment'",
        "href='/u/x'",
        "href='http://[bad'",
        "hidden",
        "rowspan=3",
        "colspan=x",
        "alt='a picture of a ferry at sea'",
        "",
    ]
    texts = [
        "$5",
        "2024-05-01",
        "Word",
        "A sentence that is long enough to count as prose, with commas, and an end to it. ",
        "中文",
    ]
    for _ in range(150):
        pieces = [
            chance.choice(
                [
                    f"<{chance.choice(tags)} {chance.choice(marks)}>",
                    f"</{chance.choice(tags)}>",
                    chance.choice(texts),
                ]
            )
            for _ in range(chance.randrange(80))
        ]
        html = "".join(pieces) * chance.choice([1, 4])
        try:
            assert read_page(
                html, chance.choice([URL, "https://harbour.test/forum/1", "https://harbour.test/news/1"])
            ).content.strip(), html
        except Error as error:
            assert error.code == "EMPTY", html


def test_two_equal_rows_of_a_list_are_two_facts():
    row = "<div class='payment'><a href='/shops/1'>Harbour Coffee Company</a><div>$3.00</div></div>"
    assert read(f"<main>{row * 3}</main>").content.count("$3.00") == 3


def test_a_short_signed_question_opens_the_thread_and_a_like_is_no_signature():
    question = "<h1>Bicycles</h1><div><a href='/member/di'>di</a> 3 days ago</div><div>Any room?</div>"
    post = (
        "<div class='post'><a href='/u/{0}'>{0}</a><div><time>May 1</time><div class='text'>{1}</div>"
        "<div class='likes'><a href='/u/ed'>ed</a></div></div></div>"
    )
    content = read(
        question + "".join(post.format(*said) for said in SAID), url="https://harbour.test/t/7"
    ).content
    posts = "\n\n".join(f"## {who} · May 1\n\n{what}" for who, what in SAID)
    assert content == f"[di](https://harbour.test/member/di) 3 days ago\n\nAny room?\n\n{posts}"


def test_an_empty_block_keeps_the_words_around_it_apart():
    found = read(
        f"<article>{prose('Ferry')}<div>Departs at noon<div></div>Returns at six</div></article>", whole=True
    )

    assert "noon Returns" in found.content


def test_the_header_has_no_facts_of_an_event_that_a_sidebar_declares():
    head = linked_data(
        **{"@type": "Event", "name": "Boat show", "startDate": "2031-05-01", "offers": {"price": 630}}
    )
    head += "<title>Ferry fares rise</title><meta name=date content='Tue Nov 19 2019 03:05:46 GMT+0000'>"

    document = read(f"<article><h1>Ferry fares rise</h1>{prose('Fares')}</article>", head)

    assert (document.facts, document.published) == ({}, "2019-11-19")


def test_posts_that_can_be_answered_are_a_thread_at_any_address():
    post = (
        "<div class='entry'><a class='siteuser' href='/x/{0}'>{0}</a> <span class='age'>2 hours ago</span>"
        "<div class='posttext'>{1}</div><a href='/answer'>reply</a></div>"
    )
    document = read("<h1>Bicycles</h1>" + "".join(post.format(*one) for one in SAID[:2]))
    assert document.content == "\n\n".join(f"## {who} · 2 hours ago\n\n{what}" for who, what in SAID[:2])


def test_a_name_stays_in_its_sentence_when_its_hover_card_goes():
    card = "<img src=/a.jpg>" + "".join(
        f"<a href=/s{n}>Another story about the quay, {n}</a>" for n in range(3)
    )
    name = f"<span><a href=/ann>Ann Berg</a><span>{card}</span></span>"
    body = f"<article>{prose('Day')}<p>Captain {name} said that the boat is in, and will stay.</p></article>"

    content = read(body, linked_data(**{"@type": "NewsArticle"})).content

    assert "Ann Berg" in content and "Another story" not in content


def test_a_short_paragraph_with_a_link_stays_between_wrapped_ones():
    short = "<p>The timetable was announced on Monday in the <a href=/g>harbour gazette</a>.</p>"
    texts = [prose(f"Day {n}", 1) for n in range(4)]
    wrapped = [
        f"<div class=item><div class=text>{one}</div></div>" for one in (*texts[:2], short, *texts[2:])
    ]

    content = read(f"<div>{''.join(wrapped)}</div>", linked_data(**{"@type": "NewsArticle"})).content

    assert content.index("Day 1") < content.index("announced on Monday") < content.index("Day 2")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<div><span>EUR 163.12<span class=clip>EUR 163.12</span></span></div>", "EUR 163.12"),
        (
            "<div><span class=sr-only>$4.99</span><span aria-hidden=true>$<b>4</b><i>99</i></span></div>",
            "$4.99",
        ),
        ("<div><span>4.9</span><span class=bar></span><span>358 reviews</span></div>", "4.9 358 reviews"),
    ],
)
def test_a_number_in_saved_html_is_given_once_and_apart(html, text):
    assert markdown(html) == text
