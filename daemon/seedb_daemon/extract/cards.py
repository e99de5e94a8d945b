"""Cards: repeated items that each summarize and link to another page, such as results or products."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from lxml import etree

from seedb_daemon.extract.footnotes import NOTE
from seedb_daemon.extract.tree import (
    HEADINGS,
    INLINE,
    Element,
    TextSizes,
    empty,
    name_words,
    template_key,
    text_of,
)

PRICE = re.compile(r"[$€£¥￥₹₩]\s?\d|\d\s?(?:[€£元円]|kr\b|zł)|\b(?:USD|EUR|GBP|CHF)\b")
ADD_TO_CART = re.compile(
    r"add to (?:shopping )?(?:cart|bag|basket|trolley)|in den warenkorb|ajouter au panier|in winkelwagen"
    r"|a[ñn]adir al? (?:la )?(?:carrito|cesta)|aggiungi al carrello|加入购物车|カートに(?:入れる|追加)",
    re.I,
)
_TWO_SIGNS = re.compile(r"\S\S")
LONGEST_CARD = 900
# The tag of a card that has been made into one line.
CARD = "seedb-card"


def repeated_siblings(sizes: TextSizes) -> list[list[Element]]:
    """Every run of three or more siblings made from one template."""
    found = []
    for parent in sizes:
        if len(parent) > 2:
            groups = defaultdict(list)
            for child in parent:
                if sizes[child].text:
                    groups[template_key(child)].append(child)
            found += [group for group in groups.values() if len(group) > 2]
    return found


def find_cards(sizes: TextSizes) -> list[list[Element]]:
    found: list[list[Element]] = []
    holders: set[Element] = set()
    for group in reversed(repeated_siblings(sizes)):
        cards = [element for element in group if element not in holders and _is_card(element, sizes)]
        if len(cards) > max(2, 0.6 * len(group)):
            found.append(cards)
            holders.update(cards[0].iterancestors())
    return found


def _is_card(element: Element, sizes: TextSizes) -> bool:
    size = sizes[element]
    if not (size.links and 12 < size.text < LONGEST_CARD) or element.tag in ("p", "tr", "td", "dd", "dt"):
        return False
    if element.get(NOTE):
        return False
    if next(element.iter("pre", "table", "h1"), None) is not None or len(list(element.iter("h2", "h3"))) > 3:
        return False
    # A card links by its title or picture. A link in mid-sentence does not count.
    links = [
        link for link in element.iter("a") if link is element or sizes[next(link.iterancestors())].run < 30
    ]
    titled = any(sizes[link].text > 10 or link.find(".//img") is not None for link in links)
    addresses = {re.split("[?#]", link.get("href", ""))[0] for link in links if sizes[link].text}
    # Prose under an unlinked heading is a section of this page.
    headings = list(element.iter(*HEADINGS))
    if (
        size.prose > 200
        and headings
        and element.tag != "a"
        and not any(sizes[one].linked or next(one.iterancestors("a"), None) is not None for one in headings)
    ):
        return False
    return titled and len(addresses) < 12 and len(_fields(element)) > 1


def priced(group: list[Element]) -> bool:
    return sum(bool(PRICE.search(text_of(card))) for card in group) > len(group) / 2


@dataclass
class _CardField:
    text: str = ""
    href: str = ""
    heading: bool = False
    # How many of its characters lie outside links.
    plain: int = 0


def _fields(card: Element) -> list[_CardField]:
    """The card's lines. One that is mostly a link has its address."""
    fields = [_CardField()]

    def visit(element: Element, href: str, heading: bool, flowing: bool) -> None:
        href = element.get("href", "") if element.tag == "a" else href
        heading = heading or element.tag in HEADINGS
        starts_field = (
            element.tag not in INLINE or element.tag == "br" or (element.tag == "a" and not flowing)
        )
        children = list(element)
        texts = [element.text] + [child.tail for child in children]
        flowing = (flowing and not starts_field) or any(text and not text.isspace() for text in texts)
        mark = "~~" if element.tag in ("s", "del", "strike") and text_of(element) else ""
        if starts_field:
            fields.append(_CardField())
        fields[-1].text += mark
        for text, child in zip(texts, [*children, None], strict=True):
            field = fields[-1]
            if text and not text.isspace():
                field.href = field.href or href
                field.heading = heading
                field.plain += 0 if href else len(text)
            # Put a space between adjacent elements, but not after a single sign such as "$".
            field.text += text or (" " if not flowing and _TWO_SIGNS.match(field.text[-2:]) else "")
            if child is not None:
                visit(child, href, heading, flowing)
        if mark:
            fields[-1].text = fields[-1].text.rstrip() + mark
        if starts_field:
            fields.append(_CardField())

    visit(card, "", False, False)
    for field in fields:
        field.text = " ".join(field.text.split())
        if "~~" in field.text:
            field.text = re.sub(r"(?:^|(?<= ))~~ ", "~~", field.text)
        field.href = field.href if field.plain < 40 else ""
    return [field for field in fields if field.text and re.search(r"\w", field.text)]


def flatten_cards(groups: list[list[Element]]) -> None:
    """Rewrite each card as one line, with its title as the link and no field repeated."""
    written: dict[tuple[str, ...], list[Element]] = {}
    for group in groups:
        cards = [_fields(card) for card in group]
        # An address that several cards share, such as an author's or a tag's, is not a card's own link.
        uses = Counter(href for card in group for href in {link.get("href", "") for link in card.iter("a")})
        own = {
            href
            for href, count in uses.items()
            if count < 3 and href and not href.startswith(("#", "javascript"))
        }
        further_links = 0 if priced(group) else 2
        for card, fields in zip(group, cards, strict=True):
            line = _line(fields, [link.get("href", "") for link in card.iter("a")], own, further_links)
            key = tuple(field.href + field.text for field in line)
            # Drop a carousel's copies of its slides, but keep equal rows within one list.
            is_copy = (
                name_words(card) & {"clone", "cloned", "duplicate"}
                or written.setdefault(key, group) is not group
            )
            marker = card.get("marker", "-")
            empty(card)
            card.tag = CARD
            card.set("marker", marker)
            for field in [] if is_copy else line:
                link = etree.SubElement(card, "a", href=field.href)
                link.text = field.text
                link.tail = "" if field is line[-1] else " " if field.text.endswith((":", "：")) else " · "


def _line(fields: list[_CardField], hrefs: list[str], own: set[str], further_links: int) -> list[_CardField]:
    def title_rank(field: _CardField) -> tuple[bool, ...]:
        worded = bool(re.search(r"[^\W\d]{2}", field.text))
        return (
            worded,
            field.heading,
            field.href in own,
            not PRICE.match(field.text),
            12 < len(field.text) < 200,
        )

    title = max(fields, key=title_rank)
    line = [_CardField(title.text, title.href or next((href for href in hrefs if href in own), ""))]
    for field in fields:
        text = field.text
        if PRICE.search(text):
            duplicate = any(f" {text} " in f" {earlier.text} " for earlier in line)
        else:
            # Such as "Share this: <title>".
            repeats_title = len(title.text) > 15 and title.text in text and len(text) < len(title.text) + 25
            duplicate = repeats_title or any(
                text == earlier.text or (len(text) > 20 and text in earlier.text) for earlier in line
            )
        if field is not title and not duplicate:
            keeps_link = (
                further_links > 0
                and field.href in own
                and field.href != line[0].href
                and re.search(r"[^\W\d]", text)
            )
            further_links -= bool(keeps_link)
            line.append(_CardField(text, field.href if keeps_link else ""))
    return line
