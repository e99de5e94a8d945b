"""Removing boilerplate: navigation, widgets, comments, controls and menus."""

import re
from collections import Counter
from itertools import takewhile

from seedb_daemon.extract.cards import ADD_TO_CART, CARD, PRICE
from seedb_daemon.extract.tree import (
    HEADINGS,
    INLINE,
    Element,
    TextSize,
    TextSizes,
    ancestry,
    drop,
    having,
    in_order,
    measure,
    name_words,
    outermost,
    prune,
    text_of,
    title_ancestry,
    word_set,
)

_BOILERPLATE_ROLES = word_set(
    "navigation banner contentinfo complementary search dialog alertdialog menu menubar toolbar tooltip"
)
_BOILERPLATE_WORDS = word_set(
    "nav navbar navigation menu megamenu submenu breadcrumb breadcrumbs crumbs footer sidebar topbar "
    "masthead toolbar pagination pager toc skip consent gdpr onetrust modal popup popover drawer "
    "flyout offcanvas lightbox tooltip share sharing social newsletter subscribe signup "
    "login ad ads advert advertisement advertising sponsor announcement related recommended "
    "recommendations recommend upsell upsells recently filter filters facet facets refinement "
    "refinements minicart wishlist copyright"
)
_AMBIGUOUS_WORDS = word_set("nav navigation menu filter filters social toolbar drawer")
_CONSENT = word_set("cookie cookies consent gdpr onetrust")
_ASKS_CONSENT = re.compile("(?:cookie|consent).*(?:accept|agree|allow|got it|ok)|同意", re.I)
_CALLOUT_WORDS = word_set("note footnote admonition callout quote tip warning onebox")
_CALL_TO_ACTION = re.compile(
    r"(?:(?:read|learn|see|view|show|load|find out) (?:more|less|all|details?|product)|quick ?(?:view"
    r"|shop|add|look|buy)"
    r"|add to (?:cart|bag|basket|wish ?list|compare|favou?rites)|(?:shop|buy) now|compare|(?:choose"
    r"|select) options"
    r"|continue reading|back to top|loading(?: content)?"
    r"|advert(?:isement)?|查看(?:更多|详情)|阅读(?:全文|更多)"
    r"|加入购物车|广告)\W*",
    re.I,
)
_SIGN_UP = re.compile(r"sign(?:ing)? ?up|subscri|newsletter|inbox|mailing list|订阅|abonn|suscr", re.I)
_PLAYER_WORDS = word_set("video audio player")
_PLAYER_CLOCK = re.compile(r"\s*0?0:00(?:\s*/\s*[\d:]+)?\s*")
_COPYRIGHT = re.compile(r"\s*(?:©|copyright\s+(?:©|\(c\)|\d{4})|版权所有)", re.I)
_SOLD_OUT = re.compile("sold out|out of stock|unavailable|售罄|缺货", re.I)
COMMENTS = word_set("comment comments commentlist disqus respond replies")
REVIEWS = frozenset(("review", "reviews"))
_RELATED_HEADING = re.compile(
    r"(related|similar|recommended|recently viewed|you (may|might) (also|like|be)|(customers"
    r"|people) (who|also)|more (from|like)"
    r"|frequently bought|read (next|more)|also (read|like)|share this|subscribe|sign up for|join our"
    r"|stay (in|up|connected)|follow us|leave a (reply|comment))\b"
    r"|相关(文章|阅读|推荐|新闻|内容)|推荐阅读|猜你喜欢|热门(文章|推荐)",
    re.I,
)


def main_landmark(body: Element, sizes: TextSizes | None = None) -> Element:
    """The `<main>` element if it holds most of the text, else the body."""
    marked = in_order(body, list(body.iter("main")), having(body, "role", "main"))
    if not marked or body.get("role") == "main":
        return body
    sizes = sizes or measure(body)
    best = max(marked, key=lambda element: sizes[element].text)
    plausible = sizes[best].text > 0.25 * sizes[body].unlinked and sizes[body].prose - sizes[
        best
    ].prose < max(1500, sizes[best].prose)
    return best if plausible else body


def remove_boilerplate(body: Element, sizes: TextSizes) -> None:
    main = main_landmark(body, sizes)
    above_main = set(ancestry(main))
    titled = title_ancestry(main)
    page = sizes[main]
    code = Counter[Element]()
    for block in body.iter("pre"):
        code.update(dict.fromkeys(ancestry(block), sizes[block].text))
    # An editor keeps its document in a frame, under wrappers with any names.
    editors = {outer for frame in having(body, "editable") for outer in ancestry(frame)}

    def is_bulk(element: Element) -> bool:
        size = sizes[element]
        most_prose = size.prose > 0.5 * page.prose > 0 and size.text > 0.25 * page.text
        return most_prose or (size.unlinked > 0.6 * page.unlinked and main in ancestry(element))

    def is_boilerplate(element: Element) -> bool:
        if element in above_main or element in editors:
            return False
        size, words, tag = sizes[element], name_words(element), element.tag
        # A looping carousel's copies of its slides.
        if "cloned" in words or {"slide", "duplicate"} <= words:
            return True
        if tag == "header" or ("header" in words and tag != "table"):
            is_menu = size.links > 3 and size.link_density > 0.5 and size.prose < 300
            if (
                is_menu
                and not is_bulk(element)
                and next(element.iterancestors("article", "main", "table"), None) is None
            ):
                return True
        if element in titled or "embed" in words or code.get(element, 0) > 0.5 * size.text:
            return False
        if (
            (tag == "footer" or "footer" in words)
            and size.text < 150
            and size.links < 3
            and PRICE.search(text_of(element))
        ):
            return False
        if tag == "nav" or (tag == "footer" and next(element.iterancestors("blockquote"), None) is None):
            # Testimonials can make the page's footer longer than its content.
            follows_content = tag == "footer" and titled and page.prose - size.prose > 300
            return bool(size.prose < 600 or follows_content or not is_bulk(element))
        if (
            words & _CONSENT
            and (element.find(".//button") is not None or words & {"banner", "notice", "bar"})
            and _ASKS_CONSENT.search(text_of(element))
        ):
            return True
        if words & {"modal", "popup"} and size.unlinked < 0.6 * sizes[body].unlinked:
            return True
        # A class such as `sidebar-layout` can mislead, so an element with most of the text always stays.
        if is_bulk(element):
            return False
        if size.run and size.text < 500 and _COPYRIGHT.match(element.text or "") and tag in ("p", "div"):
            return True
        if tag == "aside":
            return not words & _CALLOUT_WORDS
        if tag == "dialog" or element.get("role") in _BOILERPLATE_ROLES:
            return True
        named = words & _BOILERPLATE_WORDS
        if named and named <= _AMBIGUOUS_WORDS | {"navbar", "sidebar"} and _is_buy_box(element, size):
            return False
        if not named or _in_sentence(element, sizes) or named <= _heading_words(element):
            return False
        # Content is often named after a nearby widget, as in `nav-target`, so prose outweighs the name.
        wordy = size.prose > max(150, 0.5 * size.text) and named <= _AMBIGUOUS_WORDS
        tiles = (
            named <= _AMBIGUOUS_WORDS
            and main is not body
            and main in ancestry(element)
            and len(element.findall(".//img")) > (0 if tag == "a" else 3)
        )
        return not (wordy or tiles or (size.text > 0.3 * page.text and size.prose > 0.3 * size.text))

    prune(body, is_boilerplate)


def _is_buy_box(element: Element, size: TextSize) -> bool:
    """True for a product's price with its cart button, which many shops put in a sticky bar or column."""
    text = text_of(element) if size.text < 1500 else ""
    return len(ADD_TO_CART.findall(text)) == 1 and bool(PRICE.search(text))


def _heading_words(element: Element) -> set[str]:
    """The words of a section's heading. Its id often repeats them, as `#pagination` does in a manual."""
    is_section = (
        element.tag in ("section", "dt", "dl", *HEADINGS) or "section" in element.get("class", "").split()
    )
    heading = next(element.iter(*HEADINGS, "dt"), None) if is_section and element.get("id") else None
    return set() if heading is None else set(re.findall("[a-z]+", text_of(heading).lower()))


def _in_sentence(element: Element, sizes: TextSizes) -> bool:
    if element.tag not in INLINE and element.tag != "button":
        return False
    return sizes[element].text < 40 and sizes[next(element.iterancestors())].run > sizes[element].run + 20


def remove_comments(root: Element, words: frozenset[str]) -> bool:
    """Remove comments or reviews. True if any had real text."""
    titled = title_ancestry(root)
    # Most pages have none, and need no measuring.
    sizes: TextSizes = {}
    # Keep a product's short rating summary.
    least = 100 if words is REVIEWS else 0

    def comments(element: Element) -> bool:
        if element in titled or element.tag in (*HEADINGS, "td", "th") or element.tag in INLINE:
            return False
        if name_words(element).isdisjoint(words):
            return False
        if not sizes:
            sizes.update(measure(root))
        return least < sizes[element].text < 0.95 * sizes[root].text

    found = list(outermost(root, comments))
    for element in found:
        drop(element)
    return any(sizes[element].unlinked > 100 for element in found)


def remove_related_sections(root: Element) -> None:
    """Remove blocks that open with a heading such as "You may also like"."""
    headings = list(root.iter(*HEADINGS[1:]))
    if not any(_RELATED_HEADING.match(text_of(heading)) for heading in headings):
        return
    sizes = measure(root)
    for heading in headings:
        if sizes[heading].text > 60 or not _RELATED_HEADING.match(text_of(heading)):
            continue
        block = heading
        while (parent := block.getparent()) in sizes and sizes[block].text < sizes[heading].text + 30:
            if any(sizes[before].text for before in block.itersiblings(preceding=True)):
                break
            block = parent
        size = sizes[block]
        if (
            block is not heading
            and size.text < 0.4 * sizes[root].text
            and (size.prose < 300 or size.links > 2)
        ):
            drop(block)


def remove_widgets(root: Element) -> None:
    """Remove newsletter boxes and the controls of media players, whatever they are named."""
    fields = [one for one in root.iter("input") if "email" in f"{one.get('type')} {one.get('name')}".lower()]
    clocks = [
        one for one in root.iter("span", "div", "em", "time") if _PLAYER_CLOCK.fullmatch(one.text or "")
    ]
    if not fields and not clocks:
        return
    sizes = measure(root)
    titled = title_ancestry(root)

    def boxes_around(part: Element, limit: int) -> list[Element]:
        most = min(limit, 0.6 * sizes[root].text)
        small = takewhile(
            lambda one: one is not root and one not in titled and sizes[one].text <= most,
            part.iterancestors(),
        )
        return list(takewhile(lambda one: one.tag not in ("tr", "li"), small))

    boxes = [
        box
        for field in fields
        for box in boxes_around(field, 350)
        if _SIGN_UP.search(text := text_of(box)) and not PRICE.search(text)
    ]
    boxes += [box for clock in clocks for box in boxes_around(clock, 600) if name_words(box) & _PLAYER_WORDS]
    for box in boxes:
        drop(box)


def remove_controls(root: Element) -> None:
    """Remove buttons, small forms and calls to action, except those with facts such as "Sold out"."""
    sizes = measure(root)
    links_to = Counter(link.get("href") for link in root.iter("a") if sizes[link].text)

    def control(element: Element) -> bool:
        size = sizes[element]
        if not size.text or _in_sentence(element, sizes):
            return False
        if element.tag == "button" or element.get("role") == "button":
            in_heading = next(element.iterancestors()).tag in (*HEADINGS, "th")
            expands = element.get("aria-expanded") == "true" or (
                element.get("aria-expanded") and size.text > 15
            )
            return not (in_heading or expands or size.text > 40 or _SOLD_OUT.search(text_of(element)))
        if element.tag in ("form", "fieldset"):
            # A shop's form often holds the price.
            small = size.text < min(1500, 0.3 * sizes[root].text)
            return (
                small
                and next(element.iter("h1", "table"), None) is None
                and not 0 < len(PRICE.findall(text_of(element))) < 4
            )
        if element.tag == "label":
            return size.text < 60 and (element.get("for") is not None or element.find(".//input") is not None)
        if (
            size.text > 24
            or element.tag in ("td", "th", "tr", "code", *HEADINGS)
            or not _CALL_TO_ACTION.fullmatch(text := text_of(element))
        ):
            return False
        # "Read more" stays if no other link goes to that page.
        only_link = any(links_to[link.get("href")] == 1 for link in element.iter("a"))
        return not (only_link and re.match("read|learn|view|see|cont|查|阅", text, re.I))

    prune(root, control)


def remove_menus(root: Element) -> None:
    """Remove lists of short links that have no other text."""
    sizes = measure(root)

    def menu(element: Element) -> bool:
        size = sizes[element]
        return (
            element.tag in ("ul", "div", "ol", "section")
            and size.links >= 4
            and size.link_density > 0.8
            and size.linked / size.links < 22
            and size.text < 0.5 * sizes[root].text
            and next(element.iter("h1", "table", CARD), None) is None
            and not PRICE.search(text_of(element))
        )

    menus = list(outermost(root, menu))
    # A page that consists of such lists is a directory, and they are its content.
    if sum(sizes[element].text for element in menus) < 0.4 * sizes[root].text:
        for element in menus:
            drop(element)
