"""Finding an article's text in a page, and removing the clutter inside it."""

import copy
import re
from functools import partial
from itertools import accumulate, islice, pairwise, takewhile
from operator import is_not
from typing import Any
from urllib.parse import urlsplit

from lxml import etree
from readability import Document
from readability.htmls import build_doc

from seedb_daemon.extract.cards import repeated_siblings
from seedb_daemon.extract.tree import (
    HEADINGS,
    INLINE,
    SENTENCE,
    Element,
    TextSizes,
    ancestry,
    keep_attributes,
    measure,
    name_words,
    outermost,
    prune,
    template_key,
    text_length,
    text_of,
    word_set,
)

_FILE = re.compile(r"\.(?:pdf|zip|csv|xlsx?|docx?|gz)$")
_HAN = re.compile("[\u3040-\u9fff]+")
# Lines that a publisher adds to every article: its newsletter, editor, source and disclaimer.
_NOTICE = re.compile(
    r"\b(?:sign up|subscribe)\b.*\b(?:newsletters?|inbox)\b|your inbox\b.*\b(?:sign up|subscribe)\b"
    r"|^\W*(?:责任编辑|责编|编辑|校对|审核|(?:平台|免责|特别|版权)声明)\s*[:：|｜]"
    r"|^(?:(?:发布)?(?:时间|日期)[:：]\s*)?20\d\d[-./年][^。]{4,30}(?:来源|作者)[^。]{0,40}$",
    re.I,
)
_BYLINE_WORDS = word_set("credit byline author bio tags meta timestamp dateline promo prev")


class _ReadabilityLocator(Document):  # type: ignore[misc]
    """Readability, used only to locate the article. Its own cleaning loses headings, lists and tables."""

    def __init__(self, html: str, proximity: list[float]) -> None:
        super().__init__(html)
        self._title_proximity = proximity
        self.found: set[str | None] = set()

    def _parse(self, html: str) -> Element:
        # Its own goes on to remove scripts, styles and hidden parts, which are gone already.
        parsed: Element = build_doc(html)[0]
        return parsed

    def get_link_density(self, element: Element) -> float:
        # Its own runs three patterns over each text, which takes a third of its time.
        linked = sum(len(text_of(link)) for link in element.iterdescendants("a"))
        return linked and linked / len(text_of(element))

    def select_best_candidate(self, candidates: dict[Element, dict[str, Any]]) -> Any:
        for element, candidate in candidates.items():
            if candidate["content_score"] > 0:
                candidate["content_score"] *= self._title_proximity[int(element.get("n", 0))]
        return super().select_best_candidate(candidates)

    def sanitize(self, node: Element, *_: object) -> str:
        self.found = {element.get("n") for element in node.iter()}
        return etree.tostring(node, encoding="unicode", method="text")


def locate_article(root: Element, title: str) -> list[Element]:
    """The elements of `root` that hold the article's text."""
    draft = copy.deepcopy(root)
    for number, element in enumerate(draft.iter()):
        keep_attributes(element, ("class", "id", "itemprop"))
        element.set("n", str(number))
    html = etree.tostring(draft, encoding="unicode", method="html", with_tail=False)
    # Readability counts letters and ASCII commas, so Chinese and Japanese are replaced by letters.
    html = _HAN.sub(lambda run: "xxx" * len(run[0]), re.sub("[，、。；]", ",", html))
    locator = _ReadabilityLocator(html, _title_proximity(root, title))
    locator.summary(html_partial=True)
    found = {element for number, element in enumerate(root.iter()) if str(number) in locator.found}
    return [root] if root in found else _with_gaps_filled(list(outermost(root, found.__contains__)))


def _with_gaps_filled(parts: list[Element]) -> list[Element]:
    """Readability skips a short paragraph with a link, where each paragraph has a wrapper of its own."""
    filled = parts[:1]
    for before, after in pairwise(parts):
        first, last = _outermost_wrapper(before), _outermost_wrapper(after)
        if first.getparent() is last.getparent() and template_key(first) == template_key(last):
            between = takewhile(partial(is_not, last), first.itersiblings())
            filled += [
                one for one in between if template_key(one) == template_key(last) and _is_sentence(one)
            ]
        filled.append(after)
    return filled


def _outermost_wrapper(element: Element) -> Element:
    while (parent := element.getparent()) is not None and len(parent) == 1 and not text_length(parent.text):
        element = parent
    return element


def _is_sentence(element: Element) -> bool:
    size = measure(element)[element]
    return size.unlinked > 20 and size.link_density < 0.5 and text_of(element)[-1] in '.!?。！？"”'


def with_frames(parts: list[Element], sizes: TextSizes) -> list[Element]:
    """The parts plus any iframes with text, in page order. A frame that is mostly a link is an ad."""
    frames = [
        one for one, size in sizes.items() if one.get("frame") and size.unlinked > max(20, 2 * size.linked)
    ]
    chosen = {*parts, *frames}
    return [one for one in sizes if one in chosen and chosen.isdisjoint(one.iterancestors())]


def _title_proximity(root: Element, title: str) -> list[float]:
    """A factor for each element: 1 right under the title, falling with the text in between."""
    elements = list(root.iter())
    starts = list(
        accumulate((text_length(element.text) + text_length(element.tail) for element in elements), initial=0)
    )
    headings = (
        number
        for number, element in enumerate(elements)
        if element.tag in HEADINGS[:3] and len(text := text_of(element)) > 8 and text in title
    )
    top = next(headings, None)
    if top is None:
        return [1.0] * len(elements)
    above = set(ancestry(elements[top]))
    return [
        1.0 if element in above else max(0.3, 1 / (1 + abs(start - starts[top]) / 2000))
        for element, start in zip(elements, starts, strict=False)
    ]


def _item_titles(sizes: TextSizes) -> set[Element]:
    """In a run of like items that each have prose, the part that is a link: it is the item's title."""
    return {
        part
        for group in repeated_siblings(sizes)
        if len(group) > 4 and all(sizes[item].prose and sizes[item].links for item in group)
        for item in group
        for link in islice(item.iter("a"), 1)
        if sizes[link].text > 20
        for part in takewhile(partial(is_not, item), ancestry(link))
    }


def trim_article(article: Element, title: str, url: str) -> Element:
    """Remove the title, bylines and links to other stories. A caption becomes its picture's description."""
    sizes = measure(article)
    whole = sizes[article].text
    host = urlsplit(url).hostname or ""
    titles = _item_titles(sizes)

    def leaves_site(link: Element) -> bool:
        other = re.match(r"(?:https?:)?//([^/:?#]+)", link.get("href", ""))
        return bool(
            (other and other[1].split(".")[-2:] != host.split(".")[-2:]) or _FILE.search(link.get("href", ""))
        )

    def is_clutter(element: Element) -> bool:
        size, words = sizes[element], name_words(element)
        if element.tag in HEADINGS[:2] and text_of(element) == title:
            return True
        if (
            element.tag in ("table", "tr", "td", "th", "a", "li", "blockquote")
            or size.text > 0.3 * whole
            or "embed" in words
        ):
            return False
        if (element.tag == "figcaption" or "caption" in words) and size.text < 800:
            image = next(
                (
                    image
                    for outer in ancestry(element)[:3]
                    if sizes.get(outer, size).text < size.text + 100
                    for image in outer.iter("img")
                ),
                None,
            )
            if image is not None:
                image.set("alt", text_of(element) or image.get("alt", ""))
                if element in image.iterancestors():
                    element.addprevious(copy.deepcopy(image))
            return image is not None or element.tag != "figcaption"
        if words & _BYLINE_WORDS:
            return size.text < 800
        if element.tag in INLINE:
            # A hover card: a picture and more links, after a link in a sentence.
            is_card = size.links > 2 and size.link_density > 0.9 and element.find(".//img") is not None
            return is_card and not (element[0].tag == "a" and sizes[element[0]].text)
        if (
            size.text < 400
            and (size.run > size.unlinked / 2 or size.text < 100)
            and _NOTICE.search(text_of(element))
        ):
            return True
        is_headlines = (
            element.tag == "ul" and size.links >= len(element) > 2 and size.linked > 30 * size.links
        )
        is_links = size.link_density > 0.7 and size.run < SENTENCE
        teaser = whole > 1000 and (is_links or (is_headlines and size.link_density > 0.6))
        return teaser and element not in titles and not all(leaves_site(link) for link in element.iter("a"))

    prune(article, is_clutter)
    return article
