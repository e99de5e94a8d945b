"""An HTML page as a document: decide what kind of page it is, then take that kind's main content."""

import copy

from seedb_daemon.reading import boilerplate, structure
from seedb_daemon.reading.article import locate_article, trim_article, with_frames
from seedb_daemon.reading.cards import find_cards, priced, write_cards
from seedb_daemon.reading.document import Document
from seedb_daemon.reading.kinds import Claims, Kind, is_article, is_product, is_thread
from seedb_daemon.reading.links import absolute, next_page
from seedb_daemon.reading.markdown import to_markdown
from seedb_daemon.reading.metadata import declared
from seedb_daemon.reading.thread import find_posts, write_posts
from seedb_daemon.reading.tree import Element, drop, gather, measure, parse, text_of
from seedb_daemon.reading.unseen import remove_unseen
from seedb_daemon.reading.walls import check_for_wall

# In a page with less text than this, choosing could only lose something.
_SMALL_PAGE = 600
# Where this much prose is not part of the main content, the reader is told.
_NOTABLE_PROSE = 500


def read_page(
    html: str, url: str, *, status: int = 200, rendered: bool = False, whole: bool = False
) -> Document:
    """`rendered` HTML was written out from a live page. With `whole`, menus and comments stay in."""
    root = parse(html)
    about = declared(root)
    base = (
        next((absolute(url, tag.get("href", "")) for tag in root.iter("base") if tag.get("href")), "") or url
    )
    body = next(root.iter("body"))
    remove_unseen(body, rendered=rendered)
    check_for_wall(body, html, about.title, url, status, lenient=whole)
    document = Document(url, Kind.PAGE, "", about.title, about.author, about.published, about.facts)
    if following := next_page(root, base):
        document.facts["next page"] = following
    document.via = "page" if rendered else "html"
    content = body if whole else _main_content(copy.deepcopy(body), Claims(about, url), document, rendered)
    if not text_of(content):
        content, document.type, document.omitted = body, Kind.PAGE, []
    illustrated = document.type in (Kind.ARTICLE, Kind.DOCUMENTATION, Kind.THREAD)
    document.content = to_markdown(content, url, base, images=illustrated)
    return document


def _main_content(body: Element, claims: Claims, document: Document, rendered: bool) -> Element:
    """Takes `body` apart, and notes on `document` its kind and what was left out."""
    sizes = measure(body)
    posts = find_posts(body, sizes)
    if posts and is_thread(posts, sizes[body], sizes, claims):
        document.type = Kind.THREAD
        return write_posts(body, posts, document.title)

    boilerplate.remove_surroundings(body, sizes)
    sizes = measure(body)
    if sizes[body].text < _SMALL_PAGE and not claims.story:
        document.type = Kind.PRODUCT if claims.product else Kind.PAGE
        write_cards(find_cards(sizes))
        return body
    commented = (claims.article or not claims.forum) and not claims.manual
    if commented and boilerplate.remove_comments(body, boilerplate.COMMENTS):
        document.omitted.append("comments")
    if not claims.manual:
        boilerplate.remove_pointers_elsewhere(body)
    boilerplate.remove_controls(body)
    main = boilerplate.landmark(body, measure(body))

    sizes = measure(main)
    groups = find_cards(sizes)
    cards = [card for group in groups for card in group]
    goods = [card for group in groups if priced(group) for card in group]

    def share(elements: list[Element]) -> float:
        return sum(sizes[element].text for element in elements) / max(1, sizes[main].text)

    if share(goods) < 0.5 and is_product(main, goods, claims):
        document.type = Kind.PRODUCT
        for card in goods:
            drop(card)
        if goods:
            document.omitted.append("other products")
        if boilerplate.remove_comments(main, boilerplate.REVIEWS):
            document.omitted.append("reviews")
    elif claims.manual:
        document.type, groups = Kind.DOCUMENTATION, []
    elif (
        share(goods) < 0.2
        and not claims.home
        and sizes[main].prose
        and is_article(main, parts := locate_article(main, document.title), cards, sizes, claims)
    ):
        document.type = Kind.ARTICLE
        if sizes[main].prose - sum(sizes[part].prose for part in parts) > _NOTABLE_PROSE:
            document.omitted.append("text beside the article")
        return trim_article(gather(with_frames(parts, sizes)), document.title, document.url)
    elif share(cards) > 0.3:
        document.type = Kind.LISTING
    elif claims.article:
        document.type = Kind.ARTICLE

    main = structure.narrow(main, cards)
    write_cards(groups)
    if not claims.manual:
        # A live page has hidden its doubles itself, so there two equal lines are two facts.
        if not rendered:
            structure.remove_doubles(main)
        boilerplate.remove_menus(main)
    return main
