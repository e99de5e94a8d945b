"""What kind of page this is, from what it declares, its address and where its text lies."""

import re
from enum import StrEnum
from itertools import takewhile
from urllib.parse import urlsplit

from seedb_daemon.reading.cards import PRICE
from seedb_daemon.reading.metadata import Metadata
from seedb_daemon.reading.thread import Post
from seedb_daemon.reading.tree import Element, Size, Sizes, names, text_of

_FORUM_ADDRESS = re.compile(
    r"forum|communit|discuss|\bbbs|\b(?:threads?|topics?|boards?|issues|pull)\b|(?:view|show)(?:topic|thread)"
    r"|/(?:questions?|comments|t|d|q|item)(?:/|$)"
)
_FORUM_NAME = re.compile(r"forum|\bbbs\b|discuz|discourse|flarum|phpbb|vbulletin|论坛|社区|问答|贴吧")
_MANUAL_ADDRESS = re.compile(
    r"^(?:docs?|developers?|learn|wiki)\.|/(?:docs?|documentation|manual|reference|api|handbook|wiki)(?:/|$)"
)
_MANUAL_MAKER = re.compile("sphinx|docutils|mkdocs|docusaurus|doxygen|vitepress|rustdoc|gitbook")
_STORY_ADDRESS = re.compile(r"20\d\d[-/]?[01]\d|\b(?:news|blog|articles?|story|posts?)\b.*/.")
_TIME_OF_PUBLISHING = re.compile(r"20\d\d[-/.年]\d\d?[-/.月]\d\d?日? ?\d\d?:\d\d")


class Kind(StrEnum):
    ARTICLE = "article"
    THREAD = "thread"
    PRODUCT = "product"
    LISTING = "listing"
    DOCUMENTATION = "documentation"
    PAGE = "page"


class Claims:
    """What the page and its address suggest. Any of it may be wrong, so the structure has the last word."""

    def __init__(self, about: Metadata, url: str) -> None:
        parts = urlsplit(url.lower()[:500])
        address, types = f"{parts.netloc}{parts.path}", about.types
        self.article = any(re.search("(?<!Tech)Article|BlogPosting", name) for name in types)
        # Weaker than `article`: many a site gives every page a date.
        self.story = bool(
            self.article or about.published or "og:article" in types or _STORY_ADDRESS.search(address)
        )
        self.forum = bool(
            types & {"DiscussionForumPosting", "QAPage"}
            or _FORUM_ADDRESS.search(address)
            or re.search(r"\btid=", parts.query)
            or _FORUM_NAME.search(f"{about.site} {about.generator}")
        )
        self.product = bool(types & {"Product", "ProductGroup", "og:product"})
        addressed = _MANUAL_ADDRESS.search(address) and not _STORY_ADDRESS.search(parts.path)
        self.manual = bool(addressed or "TechArticle" in types or _MANUAL_MAKER.search(about.generator))
        self.numbered = bool(re.search(r"\d{6}", parts.path))
        self.home = parts.path in ("", "/") and not parts.query and not self.story


def is_thread(posts: list[Post], page: Size, sizes: Sizes, claims: Claims) -> bool:
    """Whether the posts are what the page is for, and not comments under something else."""
    said, prose, linked = (
        sum(getattr(sizes[post.body], name) for post in posts) for name in ("unlinked", "prose", "linked")
    )
    # In a list of stories or of boards, each name stands beside a headline that leads elsewhere.
    headlines = {
        text_of(heading)
        for post in posts
        for heading in post.frame.iter("h2", "h3", "h4")
        if (sizes[heading].linked > 8 or next(heading.iterancestors("a"), None) is not None)
        and post.signer not in list(heading.iter())
        and post.body not in heading.iterancestors()
    }
    if len(headlines) > max(2, len(posts) / 2) or linked > said or claims.product:
        return False
    if claims.forum:
        return prose >= 0.5 * page.prose or (not claims.article and said > 25 * len(posts))
    return len(posts) > 2 and prose > 0.8 * page.prose and said > 0.4 * page.unlinked and not claims.article


def is_product(main: Element, goods: list[Element], claims: Claims) -> bool:
    """Whether a price or a way to buy comes before any list of goods, which is then only an afterthought."""
    listed = set(goods)
    own = list(takewhile(lambda element: element not in listed, main.iter()))
    has_price = bool(PRICE.search("".join(f"{element.text or ''}{element.tail or ''}" for element in own)))
    ways_to_buy = sum({"add", "cart"} <= names(element) for element in own)
    if claims.article:
        return False
    if claims.product:
        return has_price or bool(ways_to_buy) or not (goods or claims.story)
    return has_price and 0 < ways_to_buy < 6 and any(element.tag == "h1" for element in own)


def is_article(
    main: Element, parts: list[Element], cards: list[Element], sizes: Sizes, claims: Claims
) -> bool:
    """Whether taking only `parts`, the best run of prose, leaves nothing of weight behind."""
    text, prose, linked = (
        sum(getattr(sizes[part], name) for part in parts) for name in ("text", "prose", "linked")
    )
    inside = {element for part in parts for element in part.iter()}
    if prose <= 0.3 * text or sum(sizes[card].text for card in cards if card in inside) > 0.4 * text:
        return False
    page = sizes[main]
    other_cards = [sizes[card] for card in cards if card not in inside]
    in_cards = sum(card.text for card in other_cards)
    prose_share = prose / max(1, page.prose - sum(card.prose for card in other_cards))
    if claims.forum and not claims.article and prose_share < 0.95:
        return False
    if in_cards > 3 * text and not (claims.article or claims.numbered):
        return False
    lines = (text_of(element) for element, size in sizes.items() if 10 < size.text < 60)
    if claims.story or any(map(_TIME_OF_PUBLISHING.search, lines)):
        rest_is_links = page.linked - linked > 0.35 * (page.text - text)
        return prose_share > (0.3 if rest_is_links else 0.7)
    dominant = text > 0.5 * page.unlinked and text > 0.3 * page.text and in_cards < 0.25 * page.text
    return dominant and prose_share > 0.85 and prose > 0.7 * text
