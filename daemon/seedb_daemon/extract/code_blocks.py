"""Code blocks as plain `<pre>` text, with their lines and indentation and without line numbers."""

import re
from itertools import pairwise

from seedb_daemon.extract.tree import Element, drop, name_words, text_length, text_of

_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush:\s*|sourceCode\s+)([\w+#-]+)"
)
_NO_LANGUAGE = ("default", "none", "text", "plaintext", "undefined")
_GUTTER = re.compile(r"line[-_]?(?:nos?|num)|gutter|(?:^|\s)lnt?(?:\s|$)", re.I)
_UNSELECTABLE = re.compile(r"user-select\s*:\s*none")
_BLOCK_STYLE = re.compile(r"display\s*:\s*(?:block|flex|grid)")
_LINE_TAGS = ("div", "p", "li", "tr", "pre")


def flatten_code(body: Element) -> None:
    for table in reversed(list(body.iter("table"))):
        _unwrap_numbered_table(table)
    blocks = [one for one in body.iter("pre", "code") if _is_code_block(one)]
    for block in [one for one in blocks if next(one.iterancestors("pre", "code"), None) is None]:
        language = _language(block)
        _remove_line_numbers(block)
        code = re.sub(r"(?m)^ +$", "", _text_with_lines(block).replace("\xa0", " "))
        del block[:]
        block.tag, block.text = "pre", code
        block.set("code-language", language)


def _is_code_block(element: Element) -> bool:
    if element.tag != "code":
        return element.tag == "pre"
    parent = next(element.iterancestors())
    alone = len(parent) == 1 and not text_length(parent.text) and not text_length(element.tail)
    return alone and parent.tag == "div" and ("\n" in _raw(element).strip() or element.find("br") is not None)


def _raw(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def _language(block: Element) -> str:
    for element in (*block.iterchildren("code"), block, *list(block.iterancestors())[:7]):
        named = _LANGUAGE.search(element.get("class", ""))
        language = element.get("data-language") or element.get("data-lang") or (named[1] if named else "")
        if language:
            return (
                language if re.fullmatch(r"[\w+#-]{1,20}", language) and language not in _NO_LANGUAGE else ""
            )
        if len(element.findall(".//pre")) > 1 or element.find("p") is not None:
            break
    return ""


def _counts_up(numbers: list[str]) -> bool:
    are_numbers = all(number.isdecimal() and len(number) < 10 for number in numbers)
    return are_numbers and all(int(one) + 1 == int(other) for one, other in pairwise(numbers))


def _unwrap_numbered_table(table: Element) -> None:
    """Make a `<pre>` of a table with line numbers in its first cells and code in its last."""
    rows = []
    for row in table.iter("tr"):
        cells = list(row.iterchildren("td", "th"))
        if len(cells) < 2 or not all(re.fullmatch(r"[\d\s]*", _raw(cell)) for cell in cells[:-1]):
            return
        rows.append(cells)
    if not rows or not all(_holds_code(cells[-1]) for cells in rows):
        return
    numbers = [word for cells in rows for text in cells[0].itertext() for word in str(text).split()]
    if not _counts_up(numbers) and not _GUTTER.search(rows[0][0].get("class", "")):
        return
    for cells in rows:
        for gutter in cells[:-1]:
            drop(gutter)
    for part in table.iter("table", "tbody", "tr"):
        part.text = None
        for child in part:
            child.tail = None
    if len(rows) == 1 and table.find(".//pre") is not None:
        for part in list(table.iter("table", "tbody", "tr", "td")):
            part.tag = "div"
    else:
        table.tag = "pre"


def _holds_code(cell: Element) -> bool:
    return bool(
        cell.get("preformatted")
        or "code" in name_words(cell)
        or cell.find(".//pre") is not None
        or next(cell.iterancestors("pre"), None) is not None
    )


def _remove_line_numbers(block: Element) -> None:
    for button in list(block.iter("button")):
        drop(button)
    numbers = [
        part for part in block.iterdescendants() if not len(part) and (part.text or "").strip().isdecimal()
    ]
    marked = [
        part
        for part in block.iterdescendants()
        if (
            part.get("unselectable")
            or _GUTTER.search(part.get("class", ""))
            or _UNSELECTABLE.search(part.get("style", ""))
        )
        # Dots alone are a prompt, such as Python's for a further line.
        and re.fullmatch(r"(?!\.\.+:?$)[\d .:|]+", text_of(part))
        and part.tag != "code"
    ]
    for part in marked or (_unmarked_line_numbers(block, numbers) if len(numbers) > 1 else []):
        # `drop` would put a space in the place of a block.
        part.tag = "span"
        drop(part)


def _unmarked_line_numbers(block: Element, numbers: list[Element]) -> list[Element]:
    """Consecutive numbers that open every line. One must touch its line's text, or they could be data."""
    for number, part in enumerate(numbers):
        part.text = f"\ue000{number}\ue001{part.text}\ue002"
    lines = _text_with_lines(block).strip("\n").split("\n")
    for part in numbers:
        part.text = (part.text or "").partition("\ue001")[2][:-1]
    starts = [found for line in lines if (found := re.match("\ue000(\\d+)\ue001 *(\\d+)\ue002(.?)", line))]
    touches = any(found[3].isalpha() for found in starts)
    if len(starts) == len(lines) > 1 and touches and _counts_up([found[2] for found in starts]):
        return [numbers[int(found[1])] for found in starts]
    return []


def _text_with_lines(block: Element) -> str:
    """The text, with a line break for each `<br>` and around each element that is a line."""
    has_breaks = "\n" in _raw(block).strip()
    pieces: list[str] = []

    def end_line() -> None:
        if pieces and not pieces[-1].endswith("\n"):
            pieces.append("\n")

    def visit(element: Element) -> bool:
        is_line = (
            element.tag in _LINE_TAGS
            or bool(_BLOCK_STYLE.search(element.get("style", "")))
            or (not has_breaks and "line" in element.get("class", "").split())
        )
        if is_line:
            end_line()
        start = len(pieces)
        pieces.extend(filter(None, ["\n" if element.tag == "br" else element.text]))
        for child in element:
            tail = (child.tail or "").removeprefix("\n") if visit(child) else child.tail
            pieces.extend(filter(None, [tail]))
        if is_line and len(pieces) == start:
            pieces.append("\n")
        if is_line:
            end_line()
        return is_line

    visit(block)
    return "".join(pieces)
