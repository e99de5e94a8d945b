"""What kind of page this is, from what it declares, its address and where its text lies."""

import re
from enum import StrEnum
from itertools import takewhile
from urllib.parse import urlsplit

from seedb_daemon.extract.bylines import is_date_line
from seedb_daemon.extract.cards import PRICE
from seedb_daemon.extract.metadata import PageMetadata
from seedb_daemon.extract.thread import Post
from seedb_daemon.extract.tree import Element, TextSizes, text_length, text_of, title_ancestry

_FORUM_ADDRESS = re.compile(
    r"forum|communit|discuss|\bbbs|\b(?:threads?|topics?|boards?|issues|pull)\b|(?:view|show)(?:topic|thread)"
    r"|/(?:questions?|comments|t|d|q)(?:/|$)"
)
_FORUM_NAME = re.compile(r"forum|\bbbs\b|discuz|discourse|flarum|phpbb|vbulletin|论坛|社区|问答")
_REPLY = re.compile("reply|quote|回复|引用", re.I)
_DOCS_ADDRESS = re.compile(
    r"^(?:docs?|developers?|learn|wiki)\.|/(?:docs?|documentation|manual|reference|api|handbook|wiki)(?:/|$)"
)
_DOCS_GENERATOR = re.compile("sphinx|docutils|mkdocs|docusaurus|doxygen|vitepress|rustdoc|gitbook")
_STORY_ADDRESS = re.compile(r"20\d\d[-/]?[01]\d|\b(?:news|blog|articles?|story|posts?)\b.*/.")
_TIME_OF_PUBLISHING = re.compile(r"20\d\d[-/.年]\d\d?[-/.月]\d\d?日? ?\d\d?:\d\d")


class PageKind(StrEnum):
    ARTICLE = "article"
    THREAD = "thread"
    PRODUCT = "product"
    LISTING = "listing"
    DOCUMENTATION = "documentation"
    PAGE = "page"


class Hints:
    """What the metadata and the URL suggest about the page's kind. Its structure can overrule them."""

    def __init__(self, metadata: PageMetadata, url: str) -> None:
        parts = urlsplit(url.lower()[:500])
        address, types = f"{parts.netloc}{parts.path}", metadata.types
        self.article = any(re.search("(?<!Tech)Article|BlogPosting", name) for name in types)
        # Weaker than `article`: many sites give every page a date.
        self.story = bool(
            self.article or metadata.published or "og:article" in types or _STORY_ADDRESS.search(address)
        )
        self.forum = bool(
            types & {"DiscussionForumPosting", "QAPage"}
            or _FORUM_ADDRESS.search(address)
            or re.search(r"\btid=", parts.query)
            or _FORUM_NAME.search(f"{metadata.site} {metadata.generator}")
        )
        self.product = bool(types & {"Product", "ProductGroup", "og:product"})
        addressed = _DOCS_ADDRESS.search(address) and not _STORY_ADDRESS.search(parts.path)
        self.documentation = bool(
            addressed or "TechArticle" in types or _DOCS_GENERATOR.search(metadata.generator)
        )
        self.numbered = bool(re.search(r"\d{6}", parts.path))
        self.home = parts.path in ("", "/") and not parts.query and not self.story


def is_thread(posts: list[Post], body: Element, sizes: TextSizes, hints: Hints) -> bool:
    """True if the posts are the page's main content, and not comments under something else."""
    page = sizes[body]
    post_text, prose, linked = (
        sum(getattr(sizes[post.body], name) for post in posts) for name in ("unlinked", "prose", "linked")
    )
    # A list of stories or boards has authors and dates too, but also a linked headline for each item.
    headlines = {
        text_of(heading)
        for post in posts
        for heading in post.container.iter("h2", "h3", "h4")
        if (sizes[heading].linked > 8 or next(heading.iterancestors("a"), None) is not None)
        and post.author not in list(heading.iter())
        and post.body not in heading.iterancestors()
    }
    if len(headlines) > max(2, len(posts) / 2) or linked > post_text:
        return False
    if hints.forum or (not hints.story and _have_reply_links(posts)) or _open_the_page(posts, body, sizes):
        return prose >= 0.5 * page.prose or (not hints.article and post_text > 25 * len(posts))
    return (
        len(posts) > 2 and prose > 0.8 * page.prose and post_text > 0.4 * page.unlinked and not hints.article
    )


def _open_the_page(posts: list[Post], body: Element, sizes: TextSizes) -> bool:
    """True if dated posts start right under the title. Comments would have an article above them."""
    titled = title_ancestry(body)
    if len(posts) < 3 or not titled or posts[0].container in titled or not all(post.date for post in posts):
        return False
    if any(
        sizes[link].text > 40
        for link in posts[0].container.iter("a")
        if posts[0].body not in link.iterancestors()
    ):
        return False
    above = list(takewhile(lambda element: element is not posts[0].container, sizes))
    between = takewhile(lambda element: element not in titled, reversed(above))
    has_title = len(titled.intersection(above)) == len(titled & sizes.keys())
    return has_title and sum(text_length(one.text) + text_length(one.tail) for one in between) < 150


def _have_reply_links(posts: list[Post]) -> bool:
    """True if most posts have a link or a button for answering them."""
    answerable = sum(
        any(_REPLY.fullmatch(text_of(control)) for control in post.container.iter("a", "button"))
        for post in posts
    )
    return answerable > len(posts) / 2


def is_product(main: Element, products: list[Element], cart_buttons: int, hints: Hints) -> bool:
    """True if a price or a cart button comes before any list of other products."""
    listed = set(products)
    own = list(takewhile(lambda element: element not in listed, main.iter()))
    has_price = bool(PRICE.search("".join(f"{element.text or ''}{element.tail or ''}" for element in own)))
    if hints.article:
        return False
    if hints.product:
        return has_price or 0 < cart_buttons < 4 or not (products or hints.story)
    return (
        (has_price or not (products or hints.story))
        and 0 < cart_buttons < 4
        and any(element.tag == "h1" for element in own)
    )


def date_line(parts: list[Element], cards: list[Element], sizes: TextSizes) -> str:
    """The line with a date that stands just above the article or at its start, if any."""
    elements = list(sizes)
    start = elements.index(parts[0])
    in_cards = set(cards)
    above = elements[:start][::-1]
    for nearby in (above, elements[start:]):
        passed = 0
        for element in nearby:
            if is_date_line(element, sizes) and in_cards.isdisjoint(element.iterancestors()):
                return text_of(element)
            passed += text_length(element.text) + text_length(element.tail)
            # Above the title it may be today's date, in the site's header.
            if passed > 200 or (nearby is above and element.tag == "h1"):
                break
    return ""


def is_article(
    main: Element, parts: list[Element], cards: list[Element], sizes: TextSizes, hints: Hints
) -> bool:
    """True if `parts`, the located article, holds nearly all of the page's real content."""
    text, prose, linked = (
        sum(getattr(sizes[part], name) for part in parts) for name in ("text", "prose", "linked")
    )
    inside = {element for part in parts for element in part.iter()}
    if prose <= 0.3 * text or sum(sizes[card].text for card in cards if card in inside) > 0.4 * text:
        return False
    page = sizes[main]
    other_cards = [sizes[card] for card in cards if card not in inside]
    in_cards = sum(card.text for card in other_cards)
    # A card that is nearly all prose may be a post.
    teaser_prose = sum(card.prose for card in other_cards if card.link_density > 0.25)
    prose_share = prose / max(1, page.prose - sum(card.prose for card in other_cards))
    if not hints.story and not set(cards).isdisjoint(parts[0].iterancestors()):
        return False
    if hints.forum and not hints.article and prose < 0.95 * (page.prose - teaser_prose):
        return False
    dated = date_line(parts, cards, sizes)
    if in_cards > 3 * text and not (hints.article or hints.numbered or dated):
        return False
    lines = (text_of(element) for element, size in sizes.items() if 10 < size.text < 60)
    if hints.story or dated or any(map(_TIME_OF_PUBLISHING.search, lines)):
        rest_is_links = page.linked - linked > 0.35 * (page.text - text)
        # On a landing page the prose is a small part of what there is to read.
        if not (hints.article or dated or rest_is_links) and text < 0.5 * page.unlinked:
            return False
        return prose_share > (0.3 if rest_is_links else 0.7)
    dominant = text > 0.5 * page.unlinked and text > 0.3 * page.text and in_cards < 0.25 * page.text
    return dominant and prose_share > 0.85 and prose > 0.7 * text
