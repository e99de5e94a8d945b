"""A product page: recognising one, and leaving out its reviews and other products."""

import re
from urllib.parse import unquote

from lxml import etree

from seedb_daemon.extract.boilerplate import REVIEWS, remove_comments
from seedb_daemon.extract.cards import ADD_TO_CART, PRICE, repeated_siblings
from seedb_daemon.extract.tree import (
    HEADINGS,
    Element,
    TextSizes,
    drop,
    measure,
    name_words,
    parse,
    text_of,
    title_ancestry,
)

_BY_CUSTOMERS = re.compile(
    r"verified|(?:write|add|leave) (?:a|your) review|based on \d|helpful|[追好差]评", re.I
)
_REVIEWS_HEADING = re.compile(
    r"(?:(?:customer|user|product|verified|top) |ratings (?:&|and) )?(?:reviews|testimonials)\W*\d*\W*"
    r"|what (?:our )?(?:customers|clients|people) (?:say|are saying)\W*|(?:用户|商品|累计)评[价论].{0,8}",
    re.I,
)
_OTHER_PRODUCTS_HEADING = re.compile(
    r"\b(?:similar|related|recommended|also (?:like|love|bought|viewed)|recently viewed|bought together"
    r"|complete (?:the|your)|pairs? (?:well )?with|best ?sellers)\b|猜你喜欢|看了又看|相关(?:商品|推荐)",
    re.I,
)


def count_cart_buttons(body: Element) -> int:
    """A product's page has one or two, and a list of products has many."""
    return sum(
        bool(ADD_TO_CART.search(control.get("value") or text_of(control)[:60]))
        or {"add", "cart"} <= name_words(control)
        for control in body.iter("button", "input", "a")
    )


def trim_product(main: Element, cards: list[Element]) -> list[str]:
    """Remove other products and reviews, and return their names for `omitted`."""
    sizes = measure(main)
    titled = title_ancestry(main)
    tiles = [
        item
        for group in repeated_siblings(sizes)
        if all(_is_tile(item, sizes) and item not in titled for item in group)
        for item in group
    ]
    others = [*cards, *tiles, *_sections(main, _OTHER_PRODUCTS_HEADING, sizes, linked=True)]
    for element in others:
        drop(element)
    return ["other products"] * bool(others) + ["reviews"] * (
        _remove_reviews(main) | remove_comments(main, REVIEWS)
    )


def _remove_reviews(main: Element) -> bool:
    """Remove customers' reviews by their heading. True if any had text."""
    if not any(_REVIEWS_HEADING.fullmatch(text_of(heading)) for heading in main.iter(*HEADINGS[1:])):
        return False
    sizes = measure(main)
    # Quotes from the press under such a heading are part of the description.
    reviews = [
        one
        for one in _sections(main, _REVIEWS_HEADING, sizes, linked=False)
        if _BY_CUSTOMERS.search(text_of(one))
    ]
    for section in reviews:
        drop(section)
    return any(sizes[one].unlinked > 100 for one in reviews)


def _is_tile(item: Element, sizes: TextSizes) -> bool:
    """True for another product's picture, link and price. A variant of this one has no link."""
    return (
        sizes[item].text < 400
        and item.tag != "tr"
        and item.find(".//img") is not None
        and any(link.get("href", "#")[:1] not in "#?" for link in item.iter("a"))
        and bool(PRICE.search(text_of(item)))
    )


def _sections(main: Element, pattern: re.Pattern[str], sizes: TextSizes, *, linked: bool) -> list[Element]:
    """The blocks that open with a matching heading, each as far as the next heading of its rank."""
    titled = title_ancestry(main)
    found = []
    for heading in main.iter(*HEADINGS[1:]):
        matches = pattern.search if linked else pattern.fullmatch
        if heading in titled or sizes[heading].text > 60 or not matches(text_of(heading)):
            continue
        block = heading
        while (parent := block.getparent()) in sizes and parent not in titled:
            is_first = not any(sizes[before].text for before in block.itersiblings(preceding=True))
            peers = (one for one in parent.iter(*HEADINGS[: int(heading.tag[1])]) if one is not heading)
            if not is_first or next(peers, None) is not None or sizes[block].text > sizes[heading].text + 200:
                break
            block = parent
        if not linked or sizes[block].links or block is heading:
            found.append(block)
    return found


def add_description(content: Element, description: str) -> None:
    """Append the description that the page declares, if it shows that only in a dialog or not at all."""
    text = " ".join(" ".join(map(str, parse(unquote(description)).itertext())).split())
    words = re.findall(r"\w+", text.casefold())
    shown = set(re.findall(r"\w+", " ".join(map(str, content.itertext())).casefold()))
    if len(text) > 150 and sum(word in shown for word in words) < 0.6 * len(words):
        etree.SubElement(content, "p").text = text
