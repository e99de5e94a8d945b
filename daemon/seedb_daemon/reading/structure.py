"""Tidying a page that is not one run of prose."""

from seedb_daemon.reading.cards import CARD, LONGEST_CARD, PRICE, repeated
from seedb_daemon.reading.tree import (
    HEADINGS,
    INLINE,
    Element,
    drop,
    lineage,
    measure,
    text_of,
    title_lineage,
)

_CONTAINERS = ("div", "main", "section", "article", "form")


def narrow(root: Element, cards: list[Element]) -> Element:
    """The innermost element that still holds the title and nearly all that the page has to say."""
    sizes = measure(root)
    worth = {element: size.prose for element, size in sizes.items()}
    for element in [*(card for card in cards if card in sizes), *root.iter("pre", "tr", *HEADINGS)]:
        for outer in lineage(element):
            if outer in worth:
                worth[outer] += sizes[element].text - sizes[element].prose
    titled = title_lineage(root)
    frames = [frame for frame in root.iterfind(".//*[@frame]") if sizes[frame].unlinked]
    inner = root
    while len(inner):
        child = max(inner, key=worth.__getitem__)
        holds_all = worth[child] > max(500, 0.9 * worth[root]) and sizes[child].text > 0.4 * sizes[root].text
        if not holds_all or (titled and child not in titled) or child.tag not in _CONTAINERS:
            break
        if any(child not in lineage(frame) for frame in frames):
            break
        inner = child
    return inner


def remove_doubles(root: Element) -> None:
    """Blocks that stand twice, once for each screen size.

    What two items of a list share is no double, nor is a line that comes again under another heading.
    """
    sizes = measure(root)
    items = {item for group in repeated(sizes) for item in group if sizes[item].text < 2 * LONGEST_CARD}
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
                stands_alone = size.prose > 300 or next(element.iter(*HEADINGS), None) is not None
                key = (item, "" if stands_alone else heading, text)
                if key in seen:
                    drop(element)
                    continue
                seen.add(key)
        heading = text_of(element) if element.tag in HEADINGS else heading
        stack.extend((child, element, element if element in items else item) for child in reversed(element))
