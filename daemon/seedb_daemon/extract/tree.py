"""HTML parsing, small tree helpers, and the text sizes that the other steps compare."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import accumulate, chain
from typing import Any, cast

from lxml import etree
from msgspec import Struct

from seedb.common.errors import Code, Error
from seedb.common.limits import READ_DEPTH, READ_ELEMENTS

Element = etree._Element


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
INLINE = word_set(
    "a abbr acronym b bdi bdo big br cite code data del dfn em font i img ins kbd label mark nobr q "
    "rp rt ruby s samp small span strike strong sub sup time tt u var wbr"
)
# A block with this much text outside links is prose.
SENTENCE = 70

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Classes such as `has-sidebar` or `tag-ads` give a state or a topic, not what the element is.
_MODIFIER = re.compile(
    r"^(?:has|with|without|no|is|not|show|hide|tag|category|product_cat|product_tag)[-_]|[\[:(]"
)
_HASH = re.compile(r"[a-zA-Z]*\d+[a-zA-Z][a-zA-Z\d]*")
# Control characters, which lxml cannot store. A form feed is a space.
_CONTROLS = bytes.maketrans(b"\f", b" "), bytes([*range(9), 11, *range(14, 32), 127])
# In UTF-8: more of them, invisible characters, and the private ones of icon fonts. A pattern that starts
# with one fixed byte is five times as quick to look for.
_NOT_TEXT = [
    re.compile(rb"\xc2[\x80-\x9f\xad]"),
    re.compile(rb"\xe2(?:\x80\x8b|\x81\xa0)"),
    re.compile(rb"\xee.."),
    re.compile(rb"\xef(?:[\x80-\xa3].|\xbb\xbf|\xbf[\xbe\xbf])"),
]
# The same, as references.
_NOT_TEXT_REFERENCE = re.compile(
    "&#(?:x0*(?:1?[1-8bcef]|1[09ad]|e[0-9a-f]{3}|f[0-8][0-9a-f]{2}|fff[ef]|200b)(?![0-9a-f])|0*(?:[1-8]|1[124-9]|2\\d|3[01]|6553[45])(?!\\d));?",
    re.I,
)
_NAMING_ATTRIBUTES = word_set("class id data-testid itemprop")
_TITLE = "seedb-title"
_HEAD = ("title", "meta", "link", "base", "script", "style", "noscript", "template")
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.I)


def parse(html: str) -> Element:
    """The `<html>` element, which always has a `<body>`."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    html = unicodedata.normalize("NFC", html)
    # A browser reads on after </body>, and lxml cannot store control characters.
    data = _NOT_TEXT_REFERENCE.sub("", _EARLY_END.sub("", html)).encode(errors="ignore").translate(*_CONTROLS)
    for pattern in _NOT_TEXT:
        data = pattern.sub(b"", data)
    root = etree.fromstring(data, parser) if html else None
    if root is None:
        root = etree.Element("html")
    too_deep = root.xpath(f"boolean({'/*' * (READ_DEPTH + 1)})")
    if too_deep or root.xpath(f"count(//*) > {READ_ELEMENTS}"):
        cause = f"is nested over {READ_DEPTH} deep" if too_deep else f"has over {READ_ELEMENTS:,} elements"
        raise Error(Code.TOO_LARGE, f"the page {cause}", "take one part of it: seedb get text TARGET")
    body = root.find("body")
    if body is None:
        body = etree.SubElement(root, "body")
    # libxml2 follows HTML 4: it leaves newer elements in <head>, and does not know the newer void tags.
    strays = [element for element in root.iterfind("head/*") if element.tag not in _HEAD]
    if strays:
        strays[-1].tail, body.text = (strays[-1].tail or "") + (body.text or ""), None
        body[:0] = strays
    for embed in list(body.iter("embed")):
        embed.addprevious(etree.Element("object", data=embed.get("src", ""), type=embed.get("type", "")))
    etree.strip_tags(body, "embed", "source", "track", "wbr")
    return root


@contextmanager
def kept_alive(root: Element) -> Iterator[None]:
    """Meanwhile each element keeps its Python object and its `name_words`."""
    elements = list(root.iter())
    try:
        yield
    finally:
        name_words.cache_clear()
        # A list frees its last first. In any other order, lxml searches a removed tree again for each.
        elements.clear()


def wrap(parts: list[Element]) -> Element:
    """A new `<div>` that the parts are moved into, without their tail text."""
    holder = etree.Element("div")
    for part in parts:
        part.tail = None
        holder.append(part)
    return holder


def text_of(element: Element) -> str:
    return " ".join(etree.tostring(element, method="text", encoding="unicode", with_tail=False).split())


def has_text(element: Element, least: int = 1) -> bool:
    """Whether its `text_length` comes to at least this much. It reads no further than that."""
    return any(total >= least for total in accumulate(text_length(str(text)) for text in element.itertext()))


def text_length(text: str | None) -> int:
    """Length in UTF-8 bytes, so that a Han character counts as three letters."""
    return len(" ".join(text.split()).encode()) if text and not text.isspace() else 0


@lru_cache(maxsize=8192)
def _words(names: str) -> frozenset[str]:
    return frozenset(chain.from_iterable(map(_words_of_one, names.split())))


@lru_cache(maxsize=8192)
def _words_of_one(name: str) -> list[str]:
    return [] if _MODIFIER.search(name) else [word.lower() for word in _WORD.findall(_HASH.sub(" ", name))]


@cache
def name_words(element: Element) -> frozenset[str]:
    """The words in an element's class, id and similar names: `siteFooter x-2` gives site, footer and x."""
    # Asking for an attribute is slow, and most elements have one of these or none.
    tag = element.tag
    names = tag if "-" in tag else ""
    for key in element.keys():  # noqa: SIM118
        if key in _NAMING_ATTRIBUTES:
            names += f" {element.get(key)}"
    return _words(names)


def template_key(element: Element) -> tuple[str, str]:
    """The tag and first class without digits, which elements made from one template share."""
    return element.tag, _first_class(element.get("class", ""))


@lru_cache(maxsize=8192)
def _first_class(classes: str) -> str:
    return re.sub(r"\d+", "", next(iter(classes.split()), ""))


def drop(element: Element) -> None:
    """Remove an element and keep the text after it."""
    parent = element.getparent()
    if parent is None:
        return
    tail = element.tail or ""
    if tail and element.tag not in INLINE:
        tail = " " + tail
    if tail:
        previous = element.getprevious()
        if previous is None:
            parent.text = (parent.text or "") + tail
        else:
            previous.tail = (previous.tail or "") + tail
    parent.remove(element)


def empty(element: Element) -> None:
    """Remove an element's content and attributes, and keep the text after it."""
    tail = element.tail
    element.clear()
    element.tail = tail


def keep_attributes(element: Element, wanted: Iterable[str]) -> None:
    if present := element.keys():
        kept = [(name, value) for name in wanted if name in present and (value := element.get(name))]
        element.attrib.clear()
        element.attrib.update(kept)


def having(root: Element, attribute: str, value: str | None = None) -> list[Element]:
    """The descendants that have an attribute. An XPath with a predicate takes several times as long."""
    found = cast(list[Any], root.xpath(f"descendant::*/@{attribute}"))
    return [one.getparent() for one in found if value is None or one == value]


def in_order(root: Element, *lists: list[Element]) -> list[Element]:
    """The elements of several such lists, in the order of the page."""
    if len(filled := list(filter(None, lists))) < 2:
        return filled[0] if filled else []
    return list(filter(set(chain(*filled)).__contains__, root.iter()))


def outermost(root: Element, test: Callable[[Element], bool]) -> Iterator[Element]:
    """The descendants that pass the test, in order. It does not look inside those, or inside code."""
    stack = list(reversed(root))
    while stack:
        element = stack.pop()
        if test(element):
            yield element
        elif len(element) and element.tag not in ("pre", "code"):
            stack.extend(reversed(element))


def prune(root: Element, test: Callable[[Element], bool]) -> None:
    for element in list(outermost(root, test)):
        drop(element)


def is_inline_only(element: Element) -> bool:
    return all(part.tag in INLINE for part in element.iterdescendants())


def ancestry(element: Element) -> list[Element]:
    return [element, *element.iterancestors()]


def mark_title(body: Element, title: str) -> None:
    """Mark the heading that has the page's title. The first `<h1>` may be a logo's or a menu's."""
    for heading in sorted(body.iter(*HEADINGS[:3]), key=lambda heading: heading.tag):
        text = text_of(heading).strip(" ¶#")
        if text and title.startswith(text) and 2 * len(text) > len(title):
            heading.set(_TITLE, "1")
            return


def title_ancestry(root: Element) -> set[Element]:
    """The heading that `mark_title` chose, or else the first `<h1>` with text, and its ancestors."""
    titles = (title for title in root.iter(*HEADINGS) if title.get(_TITLE))
    return next((set(ancestry(title)) for title in chain(titles, root.iter("h1")) if text_of(title)), set())


class TextSize(Struct, gc=False):
    text: int = 0
    linked: int = 0
    prose: int = 0
    links: int = 0
    # Unlinked text directly in this element or in its inline descendants.
    run: int = 0

    @property
    def link_density(self) -> float:
        return self.linked / self.text if self.text else 0.0

    @property
    def unlinked(self) -> int:
        return self.text - self.linked


TextSizes = dict[Element, TextSize]


def measure(root: Element) -> TextSizes:
    """The size of every element, in one pass from the leaves up."""
    # This runs many times for each page, so it reads each property of an element once.
    sizes: TextSizes = {element: TextSize() for element in root.iter()}
    for element, size in reversed(sizes.items()):
        tag, text = element.tag, element.text
        if text and not text.isspace():
            own = len(" ".join(text.split()).encode())
            size.text += own
            size.run += own
        if tag == "a" and element.get("href") is not None:
            size.linked, size.links, size.run = size.text, 1, 0
        elif size.run >= SENTENCE and tag not in INLINE:
            size.prose += size.run
        if element is root:
            break
        tail = element.tail
        after = len(" ".join(tail.split()).encode()) if tail and not tail.isspace() else 0
        if size.text or size.links or after:
            outer = sizes[element.getparent()]  # type: ignore[index]
            outer.text += size.text + after
            outer.linked += size.linked
            outer.prose += size.prose
            outer.links += size.links
            outer.run += after + size.run if tag in INLINE else after
    return sizes
