"""Removing the lines that a shop's or a company's widgets leave behind, which tell a reader nothing."""

import re

from seedb_daemon.extract.cards import CARD
from seedb_daemon.extract.tree import (
    HEADINGS,
    INLINE,
    Element,
    ancestry,
    drop,
    measure,
    name_words,
    outermost,
    template_key,
    text_of,
    title_ancestry,
    word_set,
)

_PLACE = re.compile(r"\d{1,3} ?(?:/|of) ?\d{1,3}")
_FOR_A_SCREEN = re.compile(r"mobile|desktop|tablet|\b(?:hide|show|hidden|visible|d)-|\b(?:sm|md|lg):")
_GALLERY_WORDS = word_set("carousel slider slideshow gallery counter swiper pagination")
_CONTROL_LABEL = re.compile(
    r"(?:sort(?:ed)?(?: by)?|filters?(?: by)?|(?:sort|filter) (?:&|and) (?:sort|filter)|view(?: as)?|menu"
    r"|close|clear(?: all)?|prev(?:ious)?|next|top|share|quantity|qty|click here|get started|sponsored)\W*",
    re.I,
)
_SECTION_OF_TEASERS = re.compile(
    r"\b(?:similar|related|recommend\w+|also|recently|featured|more|reviews|faqs?|questions|shop|trending)\b",
    re.I,
)


def remove_leftovers(root: Element, *, rendered: bool) -> None:
    if not rendered:
        _remove_twins(root)
    sizes = measure(root)

    def is_line(element: Element) -> bool:
        whole = element.tag in ("table", "pre", "dl", CARD, *HEADINGS)
        return whole or (element.tag not in INLINE and sizes[element].run > 0) or element.tag == "a"

    lines = [(one, text_of(one)) for one in outermost(root, is_line) if sizes[one].text]
    titled = title_ancestry(root)
    for (line, text), (following, next_text) in zip(lines, [*lines[1:], (root, "")], strict=False):
        if line in titled or line.tag in ("table", "pre", "dl", "li", CARD):
            continue
        is_echo = (
            not rendered
            and text.casefold() == next_text.casefold()
            and template_key(line) != template_key(following)
            and line.tag != "a"
            and (following.tag in HEADINGS or " " in text)
        )
        if is_echo or _labels_a_control(line, text) or _heads_nothing(line, text, following, root):
            drop(line)


def _remove_twins(root: Element) -> None:
    """Remove one of two parts that say the same, where each is for another size of screen."""
    for parent in [one for one in root.iter(*HEADINGS, "a", "p", "div", "span") if len(one) == 2]:
        # Two cells of a comparison may be equal too, so the markup must say that these are twins.
        is_marked = parent.tag in HEADINGS or any(
            _FOR_A_SCREEN.search(one.get("class", "")) for one in parent
        )
        if is_marked and (text := text_of(parent[0])) and text == text_of(parent[1]):
            drop(parent[1] if parent[1].find(".//a") is None else parent[0])


def _labels_a_control(line: Element, text: str) -> bool:
    if _PLACE.fullmatch(text):
        return any(name_words(outer) & _GALLERY_WORDS for outer in ancestry(line)[:3])
    return len(text) < 20 and bool(_CONTROL_LABEL.fullmatch(text))


def _heads_nothing(line: Element, text: str, following: Element, root: Element) -> bool:
    """True for the heading of a section that was removed, or that a script would have filled."""
    is_empty = following is root or (following.tag in HEADINGS and following.tag <= line.tag)
    return (
        line.tag in HEADINGS[1:]
        and is_empty
        and len(text) < 40
        and "?" not in text
        and line.find(".//a") is None
        and bool(_SECTION_OF_TEASERS.search(text))
    )
