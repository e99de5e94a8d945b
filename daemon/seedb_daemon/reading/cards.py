"""Repeated items that each present one other page in a few lines: results, goods, stories."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from lxml import etree

from seedb_daemon.reading.tree import HEADINGS, INLINE, Element, Sizes, empty, names, shape, text_of

PRICE = re.compile(r"[$€£¥￥₹₩]\s?\d|\d\s?(?:[€£元円]|kr\b|zł)|\b(?:USD|EUR|GBP|CHF)\b")
LONGEST_CARD = 900
# The tag of a card that has been made into one line.
CARD = "seedb-card"


def repeated(sizes: Sizes) -> list[list[Element]]:
    """Every run of three or more siblings made from one template."""
    found = []
    for parent in sizes:
        if len(parent) > 2:
            groups = defaultdict(list)
            for child in parent:
                if sizes[child].text:
                    groups[shape(child)].append(child)
            found += [group for group in groups.values() if len(group) > 2]
    return found


def find_cards(sizes: Sizes) -> list[list[Element]]:
    found: list[list[Element]] = []
    holders: set[Element] = set()
    for group in reversed(repeated(sizes)):
        cards = [element for element in group if element not in holders and _is_card(element, sizes)]
        if len(cards) > max(2, 0.6 * len(group)):
            found.append(cards)
            holders.update(cards[0].iterancestors())
    return found


def _is_card(element: Element, sizes: Sizes) -> bool:
    size = sizes[element]
    if not (size.links and 12 < size.text < LONGEST_CARD) or element.tag in ("p", "tr", "td", "dd", "dt"):
        return False
    if next(element.iter("pre", "table", "h1"), None) is not None or len(list(element.iter("h2", "h3"))) > 3:
        return False
    # Its links are a title or a picture. One in mid-sentence is just a reference.
    links = [
        link for link in element.iter("a") if link is element or sizes[next(link.iterancestors())].run < 30
    ]
    titled = any(sizes[link].text > 10 or link.find(".//img") is not None for link in links)
    addresses = {re.split("[?#]", link.get("href", ""))[0] for link in links if sizes[link].text}
    # A heading that leads nowhere, over prose, opens a section of this page.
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
class _Field:
    text: str = ""
    href: str = ""
    heading: bool = False
    # How many of its characters lie outside links.
    plain: int = 0


def _fields(card: Element) -> list[_Field]:
    """The card's lines, each with its address if it is little but a link."""
    fields = [_Field()]

    def visit(element: Element, href: str, heading: bool, flowing: bool) -> None:
        href = element.get("href", "") if element.tag == "a" else href
        heading = heading or element.tag in HEADINGS
        apart = element.tag not in INLINE or element.tag == "br" or (element.tag == "a" and not flowing)
        texts = [element.text, *(child.tail for child in element)]
        flowing = (flowing and not apart) or any(text and not text.isspace() for text in texts)
        mark = "~~" if element.tag in ("s", "del", "strike") and text_of(element) else ""
        if apart:
            fields.append(_Field())
        fields[-1].text += mark
        for text, child in zip(texts, [*element, None], strict=True):
            field = fields[-1]
            if text and not text.isspace():
                field.href = field.href or href
                field.heading = heading
                field.plain += 0 if href else len(text)
            # Boxes side by side are words, unless one is a mere sign such as "$".
            field.text += text or (" " if not flowing and re.search(r"\S\S$", field.text[-2:]) else "")
            if child is not None:
                visit(child, href, heading, flowing)
        if mark:
            fields[-1].text = fields[-1].text.rstrip() + mark
        if apart:
            fields.append(_Field())

    visit(card, "", False, False)
    for field in fields:
        field.text = re.sub(r"(?:^|(?<= ))~~ ", "~~", " ".join(field.text.split()))
        field.href = field.href if field.plain < 40 else ""
    return [field for field in fields if re.search(r"\w", field.text)]


def write_cards(groups: list[list[Element]]) -> None:
    """One line a card, with its title as the link and nothing said twice."""
    written: dict[tuple[str, ...], list[Element]] = {}
    for group in groups:
        cards = [_fields(card) for card in group]
        # An address that many cards have, such as an author's or a tag's, is none's own.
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
            # A carousel holds copies of its slides, but two equal rows of one list are two facts.
            is_copy = (
                names(card) & {"clone", "cloned", "duplicate"} or written.setdefault(key, group) is not group
            )
            empty(card)
            card.tag = CARD
            for field in [] if is_copy else line:
                link = etree.SubElement(card, "a", href=field.href)
                link.text = field.text
                link.tail = "" if field is line[-1] else " " if field.text.endswith((":", "：")) else " · "


def _line(fields: list[_Field], hrefs: list[str], own: set[str], further_links: int) -> list[_Field]:
    def fitness_as_title(field: _Field) -> tuple[bool, ...]:
        worded = bool(re.search(r"[^\W\d]{2}", field.text))
        return (
            worded,
            field.heading,
            field.href in own,
            not PRICE.match(field.text),
            12 < len(field.text) < 200,
        )

    title = max(fields, key=fitness_as_title)
    line = [_Field(title.text, title.href or next((href for href in hrefs if href in own), ""))]
    for field in fields:
        text = field.text
        if PRICE.search(text):
            said = any(f" {text} " in f" {earlier.text} " for earlier in line)
        else:
            # Such as "Share this: <title>".
            echo = len(title.text) > 15 and title.text in text and len(text) < len(title.text) + 25
            said = echo or any(
                text == earlier.text or (len(text) > 20 and text in earlier.text) for earlier in line
            )
        if field is not title and not said:
            leads_on = (
                further_links > 0
                and field.href in own
                and field.href != line[0].href
                and re.search(r"[^\W\d]", text)
            )
            further_links -= bool(leads_on)
            line.append(_Field(text, field.href if leads_on else ""))
    return line
