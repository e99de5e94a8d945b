"""Data in HTML and XML: the state that a page embeds, and repeated rows."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import lxml.etree

from seedb.common.errors import Error
from seedb.web.html_rows import is_address, is_fragment, select_rows, without_placeholders
from seedb.web.list_parser import xml_elements
from seedb.web.shapes import embedded_json
from seedb.web.text import parse_html

_STATE = re.compile(
    r"""<script[^>]*?\sid=["']?([\w-]+)[^>]*>\s*[{\[]|type=["']?(application/(?:ld\+)?json)[^>]*>\s*[{\[]"""
    r"""|(?:window\.|self\.|var |let |const )([\w$]{3,})\s*=\s*(?:[{\[]\s*["{\[]|JSON\.parse\()"""
    r"""|\s([a-z:][\w:-]*)=(?:"[{\[]\{?&(?:quot|#34);[^"]{100}|'[{\[]\{?"[^']{100})"""
)
_MOST_STATES = 12
_MOST_GROUPS = 10
# A row of a form has an input and no link. A product card with a quantity field has both.
_IS_FIELD = lxml.etree.XPath(
    "(.//input[not(@type='checkbox' or @type='hidden' or @type='submit')] or .//textarea)"
    " and not(.//a[@href])"
)
_PAGE_PARTS = re.compile(r"breadcrumb|pagination|pager|footer|sidebar|toolbar|dropdown")
_MENU = re.compile(rf"menu|nav|tabs|{_PAGE_PARTS.pattern}")
_NOT_ROWS = {
    "b",
    "i",
    "em",
    "strong",
    "p",
    "option",
    "label",
    "script",
    "style",
    "span",
    "td",
    "th",
    "button",
    "h1",
    "h2",
    "h3",
    "h4",
}
_BOILERPLATE = (
    "//nav|//body/header|//body/footer|//aside|//thead|//script|//style|//template|//select|//head"
    "|//*[@role='navigation' or @role='menu' or @role='banner' or @role='contentinfo']"
)
_PLAIN_TAG = re.compile(r"[a-z][a-z\d-]*")
_STATE_CLASS = re.compile(r"(^|[-_])(odd|even|alt|active|selected|first|last)$|^(is|has)-")
_ACTION_LINK = re.compile(r"(?<![a-z])(edit|delete|remove|destroy|vote|reply|share|star|cart|login)(?![a-z])")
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


def row_selectors(html: str) -> Iterator[tuple[str, list[set[str]]]]:
    """The CSS of each group of similar siblings outside the navigation, with the texts of each row."""
    whole, root = parse_html(html), parse_html(html)
    for element in root.xpath(_BOILERPLATE):
        element.clear()
    selectors = dict.fromkeys(
        f"{_place(parent)} > {own}"
        for parent in root.iter("*")
        if len(parent) > 1
        for own in _row_kinds(parent)
    )
    found = {}
    for css in selectors:
        rows = without_placeholders(root.cssselect(css))
        if len(rows) >= 3 and not _is_form(rows) and not _is_menu(css, rows) and _alike(rows):
            found[css] = rows
    sizes = {css: sum(len(_text(row)) for row in rows) for css, rows in found.items()}
    best = sorted(found, key=lambda css: -sizes[css])[:_MOST_GROUPS]
    # A selector that also matches something else would export that too.
    best = [css for css in best if len(without_placeholders(whole.cssselect(css))) == len(found[css])]
    lesser = set()
    for outer, inner in itertools.permutations(best, 2):
        around = set(found[outer])
        holders = {above for row in found[inner] for above in row.iterancestors() if above in around}
        if len(holders) > len(around) * 0.7:
            # Either the outer ones are the lines of a grid, or the inner ones are parts of a record.
            grid = sizes[inner] > sizes[outer] * 0.7 and _each_links_elsewhere(found[inner])
            lesser.add(outer if grid else inner)
    for css in (css for css in best if css not in lesser):
        yield css, [{text.strip() for text in row.itertext()} for row in found[css]]


def _row_kinds(parent: Any) -> Iterator[str]:
    """A selector for each kind of child that repeats. It is as wide as it can be, since another search
    may have rows with other classes, such as `sold-out`."""
    by_tag = defaultdict(list)
    for child in parent.iterchildren("*"):
        if child.tag not in _NOT_ROWS and _PLAIN_TAG.fullmatch(child.tag):
            by_tag[child.tag].append(child)
    for tag, children in by_tag.items():
        rows = without_placeholders(children) if len(children) > 1 else []
        by_class = defaultdict(list)
        for row in rows:
            for name in _classes(row):
                by_class[f"{tag}.{name}"].append(row)
        groups = sorted(by_class.items(), key=lambda group: -len(group[1]))
        uniform = len(rows) >= 2 and not any(_is_first_line(group, rows) for _, group in groups)
        # Any element can be a `div` or a link, so those keep the class that they share.
        uniform = uniform and (tag in ("tr", "li") or not groups or len(groups[0][1]) < len(rows) * 0.7)
        if uniform and (tag == "tr" or _alike(rows, share=0.85)) and (len(rows) > 2 or groups):
            yield tag
            continue
        taken: set[Any] = set()
        for selector, group in groups:
            if len(group) >= 2 and taken.isdisjoint(group):
                taken.update(group)
                yield selector


def _is_first_line(group: list[Any], rows: list[Any]) -> bool:
    """True if each record takes several rows, and `group` has one row of each."""
    members = set(group)
    places = [index for index, row in enumerate(rows) if row in members]
    strides = {after - before for before, after in itertools.pairwise(places)}
    if len(group) < 3 or len(strides) != 1 or strides == {1}:
        return False
    return _usual_structure(group) != _usual_structure([row for row in rows if row not in members])


def _structure(row: Any) -> set[str]:
    """The kinds of element within a row, and which of them hold text."""
    inner = {_selector(one, row=True) for one in row.iterdescendants("*")}
    return inner | {f"{one.tag} text" for one in row.iter("*") if one.xpath("text()[normalize-space()]")}


def _usual_structure(rows: list[Any]) -> set[str]:
    counts = Counter(part for row in rows[:30] for part in _structure(row))
    return {part for part, count in counts.items() if count > len(rows[:30]) / 2}


def _alike(rows: list[Any], share: float = 0.6) -> bool:
    """True if most rows have the same structure. The blocks of a layout may share only a class."""
    usual, structures = _usual_structure(rows), list(map(_structure, rows[:30]))
    return sum(len(one & usual) >= len(one | usual) / 2 for one in structures) > len(structures) * share


def _is_form(rows: list[Any]) -> bool:
    return any(map(_IS_FIELD, rows)) and len(rows[0].xpath("self::tr/td")) < 3


def _is_menu(css: str, rows: list[Any]) -> bool:
    if _PAGE_PARTS.search(css.rpartition(" > ")[2]):
        return True
    # In bytes, since a few Chinese characters say as much as several words.
    texts = [_text(row).encode() for row in rows]
    if max(map(len, texts)) > 30 or any(len(row.xpath(".//text()[normalize-space()]")) > 2 for row in rows):
        return False
    links = all(row.xpath("descendant-or-self::*[self::a or self::button]") for row in rows)
    return bool(_MENU.search(css)) or (links and len(rows) <= 6 and sum(map(len, texts)) <= 12 * len(rows))


def _each_links_elsewhere(rows: list[Any]) -> bool:
    links = [tuple(row.xpath("descendant-or-self::a/@href")) for row in rows]
    return all(links) and len(set(links)) == len(links) and len({len(row) for row in rows}) <= 2


def xml_tags(xml: str) -> list[str]:
    """The names of the elements that repeat and have fields."""
    try:
        elements = xml_elements(xml, "*")
    except Error:
        return []
    names = (lxml.etree.QName(one).localname for one in elements if len(one) or one.attrib)
    return [name for name, count in Counter(names).most_common(_MOST_GROUPS) if count > 1]


def row_elements(html: str, css: str) -> list[Any]:
    """The rows that are records, as `seedb.parse_list` finds them."""
    return without_placeholders(select_rows(parse_html(html), css, fragment=is_fragment(html)))


def row_texts(html: str, css: str) -> list[str]:
    return list(map(_text, row_elements(html, css)))


def own_link(rows: list[Any]) -> str:
    """The CSS of the link that differs in every row. Empty if a row's first link will always do."""
    links = [
        [one for one in row.xpath("descendant-or-self::a[@href]") if is_address(one.get("href"))]
        for row in rows
    ]
    if not all(links) or all(len({one.get("href") for one in found}) == 1 for found in links):
        return "a" if links and all(links) and rows[0].tag not in ("tr", "a") else ""

    def preference(link: Any) -> tuple[bool, bool]:
        acts = _ACTION_LINK.search(f"{link.get('href')} {_text(link)}".lower())
        return bool(acts), not link.xpath("ancestor::*[self::h1 or self::h2 or self::h3 or self::h4]")

    for link in sorted(links[0], key=preference):
        for css in _link_selectors(link, rows[0]):
            firsts = [next(iter(row.cssselect(css)), None) for row in rows]
            if firsts[0] is link and len({one.get("href") for one in firsts if one is not None}) == len(rows):
                return css
    return ""


def _link_selectors(link: Any, row: Any) -> list[str]:
    """Selectors of a link within its row, those first that depend least on its position."""
    own, parent = _selector(link, row=True), _selector(link.getparent(), row=True)
    position = f":nth-of-type({len(link.xpath('preceding-sibling::a')) + 1})"
    cells = [one for one in link.iterancestors("td", "th") if one.getparent() is row]
    in_cell = [f"{one.tag}:nth-child({len(one.xpath('preceding-sibling::*')) + 1}) a" for one in cells]
    return [
        *[own] * ("." in own),
        *[f"{parent} > {own}", f"{parent} > {own}{position}"] * bool(parent),
        *in_cell,
        "a",
    ]


def _text(element: Any) -> str:
    return " ".join(" ".join(element.itertext()).split())


def _classes(element: Any) -> list[str]:
    """Its classes, without those that tell a state or a position."""
    names = element.get("class", "").split()
    return [name for name in names if _PLAIN_NAME.fullmatch(name) and not _STATE_CLASS.search(name)]


def _selector(element: Any, *, row: bool = False) -> str:
    if not _PLAIN_TAG.fullmatch(element.tag):
        return "" if row else "*"
    if not row and _PLAIN_NAME.fullmatch(element.get("id", "")):
        return f"#{element.get('id')}"
    return ".".join([element.tag, *_classes(element)[:1]])


def _place(element: Any) -> str:
    steps = [_selector(element)]
    for above in element.iterancestors():
        if steps[0].startswith(("#", "body", "main")) or len(steps) == 3:
            break
        steps.insert(0, _selector(above))
    return " > ".join(steps)
