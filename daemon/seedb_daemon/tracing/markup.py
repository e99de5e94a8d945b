"""Data in HTML: the state that a page embeds, and its repeated rows."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from seedb.sdk.shapes import embedded_json
from seedb.sdk.text import parse_html

_STATE = re.compile(
    r"""<script[^>]*?\sid=["']?([\w-]+)[^>]*>\s*[{\[]|type=["']?(application/(?:ld\+)?json)[^>]*>\s*[{\[]"""
    r"""|(?:window\.|self\.|var |let |const )([\w$]{3,})\s*=\s*[{\[]\s*["{\[]"""
)
_MOST_STATES = 12
_NOT_ROWS = {"p", "option", "label", "script", "style", "span", "td", "th", "button", "h1", "h2", "h3", "h4"}
_FURNITURE = (
    "//nav|//body/header|//body/footer|//aside|//thead|//script|//style|//template|//select|//head"
    "|//*[@role='navigation' or @role='menu' or @role='banner' or @role='contentinfo']"
)
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*")


def states(html: str) -> Iterator[tuple[str, Any]]:
    """Each embedded JSON value, with the marker by which `seedb.embedded_json` finds it."""
    markers = dict.fromkeys("".join(found) for found in _STATE.findall(html))
    for marker in list(markers)[:_MOST_STATES]:
        if (data := state(html, marker)) is not None:
            yield marker, data


def state(html: str, marker: str) -> Any:
    try:
        return embedded_json(html, marker, None)
    except RecursionError:
        return None


def row_selectors(html: str) -> Iterator[tuple[str, list[str]]]:
    """CSS for each set of like siblings outside the page's furniture, with the text of each."""
    whole, root = parse_html(html), parse_html(html)
    for element in root.xpath(_FURNITURE):
        element.clear()
    groups: dict[str, list[str]] = defaultdict(list)
    for parent in root.iter("*"):
        alike = defaultdict(list)
        for child in parent.iterchildren("*") if len(parent) >= 3 else ():
            if child.tag not in _NOT_ROWS and not child.xpath(".//input[not(@type='checkbox')]|.//textarea"):
                alike[_selector(child, row=True)].append(child)
        for own, children in alike.items():
            if own and len(children) >= 3:
                groups[f"{_place(parent)} > {own}"] += map(_text, children)
    best = sorted(groups.items(), key=lambda group: -sum(map(len, group[1])))[:8]
    # A selector that also matches something else would export that too.
    return ((css, texts) for css, texts in best if len(whole.cssselect(css)) == len(texts))


def rows(html: str, css: str) -> list[str]:
    return [_text(row) for row in parse_html(html).cssselect(css)]


def headings(html: str, css: str) -> list[str]:
    """The names of the columns, if the rows are a table's and each column has its own."""
    first = parse_html(html).cssselect(css)[-1]
    names = [_text(cell) for cell in first.xpath("self::tr/ancestor::table[1]//tr[th][not(td)][1]/th")]
    return names if len(set(names)) == len(names) == len(first.xpath("td|th")) else []


def own_link(html: str, css: str) -> int | None:
    """The position of the first link that differs in every row."""
    links = [row.xpath("descendant-or-self::a[@href]/@href") for row in parse_html(html).cssselect(css)]
    links = [found for found in links if found]
    for index in range(min(map(len, links), default=0)):
        if len({found[index] for found in links}) == len(links):
            return index
    return None


def _text(element: Any) -> str:
    return " ".join(" ".join(element.itertext()).split())


def _selector(element: Any, *, row: bool = False) -> str:
    if not re.fullmatch(r"[a-z][a-z\d-]*", element.tag):
        return "" if row else "*"
    if not row and _PLAIN_NAME.fullmatch(element.get("id", "")):
        return f"#{element.get('id')}"
    names = (name for name in element.get("class", "").split() if _PLAIN_NAME.fullmatch(name))
    name = next((name for name in names if name not in ("odd", "even", "active", "first", "last")), "")
    return f"{element.tag}.{name}" if name else str(element.tag)


def _place(element: Any) -> str:
    steps = [_selector(element)]
    for above in element.iterancestors():
        if steps[0].startswith(("#", "body", "main")) or len(steps) == 3:
            break
        steps.insert(0, _selector(above))
    return " > ".join(steps)
