"""Data in HTML and XML: the state that a page embeds, and repeated rows."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import lxml.etree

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
_IS_HEADING = lxml.etree.XPath("self::tr[not(td)]")
_PAGE_PARTS = re.compile(r"breadcrumb|pagination|pager|footer|sidebar|toolbar|dropdown")
_MENU = re.compile(rf"menu|nav|tabs|{_PAGE_PARTS.pattern}")
_NOT_ROWS = {"p", "option", "label", "script", "style", "span", "td", "th", "button", "h1", "h2", "h3", "h4"}
_BOILERPLATE = (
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


def row_selectors(html: str) -> Iterator[tuple[str, list[set[str]]]]:
    """The CSS of each group of similar siblings outside the navigation, with the texts of each row."""
    whole, root = parse_html(html), parse_html(html)
    for element in root.xpath(_BOILERPLATE):
        element.clear()
    groups: dict[str, list[Any]] = defaultdict(list)
    repeated = set()
    for parent in root.iter("*"):
        alike = defaultdict(list)
        for child in parent.iterchildren("*"):
            if child.tag not in _NOT_ROWS and (own := _selector(child, row=True)):
                alike[own].append(child)
        place = _place(parent) if alike else ""
        for own, children in alike.items():
            groups[f"{place} > {own}"] += children
            if len(children) >= 3 or (len(children) == 2 and "." in own):
                repeated.add(f"{place} > {own}")
    found = {}
    for css, rows in ((css, rows) for css, rows in groups.items() if css in repeated):
        if any(map(_IS_HEADING, rows)):
            css, rows = f"{css}:has(td)", [row for row in rows if not _IS_HEADING(row)]
        if len(rows) >= 3 and not any(map(_IS_FIELD, rows)) and not _is_menu(css, rows) and _alike(rows):
            found[css] = rows
    sizes = {css: sum(len(_text(row)) for row in rows) for css, rows in found.items()}
    best = sorted(found, key=lambda css: -sizes[css])[:_MOST_GROUPS]
    # A selector that also matches something else would export that too.
    best = [css for css in best if len(whole.cssselect(css)) == len(found[css])]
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


def _alike(rows: list[Any]) -> bool:
    """True if most rows have the same structure. The blocks of a layout may share only a class."""
    builds = [{_selector(one, row=True) for one in row.iter("*")} for row in rows[:30]]
    counts = Counter(part for build in builds for part in build)
    usual = {part for part, count in counts.items() if count > len(builds) / 2}
    return sum(len(build & usual) >= len(build | usual) / 2 for build in builds) > len(builds) * 0.6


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
    names = (lxml.etree.QName(one).localname for one in _xml_elements(xml, "*") if len(one) or one.attrib)
    return [name for name, count in Counter(names).most_common(_MOST_GROUPS) if count > 1]


def xml_records(xml: str, tag: str) -> list[dict[str, str]]:
    return [
        {**row.attrib, **{lxml.etree.QName(one).localname: _text(one) for one in row.iterchildren("*")}}
        for row in _xml_elements(xml, tag)
    ]


def _xml_elements(xml: str, tag: str) -> list[Any]:
    parser = lxml.etree.XMLParser(encoding="utf-8", resolve_entities=False)
    try:
        return list(lxml.etree.fromstring(xml.strip().encode(errors="replace"), parser).iter(f"{{*}}{tag}"))
    except lxml.etree.XMLSyntaxError:
        return []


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
