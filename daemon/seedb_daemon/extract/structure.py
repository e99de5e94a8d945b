"""Trimming a page that is not an article: its outer wrappers and its duplicated blocks."""

from seedb_daemon.extract.cards import CARD, LONGEST_CARD, PRICE, repeated_siblings
from seedb_daemon.extract.tree import (
    HEADINGS,
    INLINE,
    Element,
    ancestry,
    drop,
    having,
    measure,
    text_of,
    title_ancestry,
)

_CONTAINERS = ("div", "main", "section", "article", "form")


def innermost_content(root: Element, cards: list[Element]) -> Element:
    """The innermost element that still holds the title and nearly all of the content."""
    sizes = measure(root)
    content = {element: size.prose for element, size in sizes.items()}
    for element in [*(card for card in cards if card in sizes), *root.iter("pre", "tr", *HEADINGS)]:
        for outer in ancestry(element):
            if outer in content:
                content[outer] += sizes[element].text - sizes[element].prose
    titled = title_ancestry(root)
    frames = [frame for frame in having(root, "frame") if sizes[frame].unlinked]
    inner = root
    while len(inner):
        child = max(inner, key=content.__getitem__)
        holds_all = (
            content[child] > max(500, 0.9 * content[root]) and sizes[child].text > 0.4 * sizes[root].text
        )
        if not holds_all or (titled and child not in titled) or child.tag not in _CONTAINERS:
            break
        if any(child not in ancestry(frame) for frame in frames):
            break
        inner = child
    return inner


def remove_duplicates(root: Element) -> None:
    """Remove blocks that the page has twice, once for each screen size.

    Text shared by two items of a list stays, and so does a line repeated under another heading.
    """
    sizes = measure(root)
    items = {
        item for group in repeated_siblings(sizes) for item in group if sizes[item].text < 2 * LONGEST_CARD
    }
    seen: set[tuple[Element | None, str, str]] = set()
    stack: list[tuple[Element, Element, Element | None]] = [(child, root, None) for child in reversed(root)]
    heading = ""
    while stack:
        element, parent, item = stack.pop()
        size = sizes[element]
        if element.tag in ("pre", "code", "tr", "dd", "dt", CARD):
            continue
        in_sentence = element.tag in INLINE and sizes[parent].run > size.run + 20
        if 3 < size.text < min(sizes[parent].text, 20_000) and not in_sentence:
            text = text_of(element)
            if size.text > (40 if item is None else 20) or (item is not None and PRICE.search(text)):
                stands_alone = size.prose > 150 or next(element.iter(*HEADINGS), None) is not None
                key = (None if size.prose > 300 else item, "" if stands_alone else heading, text)
                if key in seen:
                    drop(element)
                    continue
                seen.add(key)
        heading = text_of(element) if element.tag in HEADINGS else heading
        stack.extend((child, element, element if element in items else item) for child in reversed(element))
