"""The chosen elements as Markdown."""

import re
from typing import Any

from bs4 import BeautifulSoup, Tag
from lxml import etree
from markdownify import MarkdownConverter

from seedb_daemon.extract.cards import CARD
from seedb_daemon.extract.footnotes import NOTE
from seedb_daemon.extract.links import choose_links
from seedb_daemon.extract.tables import normalize_table
from seedb_daemon.extract.tree import (
    HEADINGS,
    INLINE,
    Element,
    TextSizes,
    ancestry,
    having,
    is_inline_only,
    keep_attributes,
    measure,
    text_length,
    text_of,
    word_set,
)

_EMPHASIS = ("b", "strong", "i", "em")
_KEPT = {
    CARD,
    *HEADINGS,
    *_EMPHASIS,
    *word_set("a code kbd samp del s img sup sub p ul ol li dl dt dd blockquote pre table"),
}
_BLOCKS = word_set("div p ul ol li dl dt dd blockquote table tr td th").union(HEADINGS)
_BOXES = ("span", "a", "time", "label", "button")
_FENCED = re.compile(r"((`{3,})[\w+#-]*\n.*?\n[ >]*\2)", re.S)
_LIKE_MARKUP = re.compile(r"^(\s*)(#{1,6}\s|```)")
_SPACES = re.compile("[ \t\r\n\xa0]+")
_KEPT_ATTRIBUTES = {"href", "src", "alt", "marker", "code-language"}


class _Tag(Tag):
    def find_parent(self, name: Any = None, *_: Any, **__: Any) -> Tag | None:
        # markdownify asks this of every element, by name. The general search is a third of its time.
        return next((parent for parent in self.parents if parent.name == name), None)


class _MarkdownWriter(MarkdownConverter):
    def convert_pre(self, el: Any, text: str, parent_tags: set[str]) -> str:
        code = el.get_text().strip("\n").rstrip()
        if "_inline" in parent_tags:
            return f" `{' '.join(code.split())}` "
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])
        return f"\n\n{fence}{el.get('code-language', '')}\n{code}\n{fence}\n\n" if code else ""

    def convert_td(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return " " + " ".join(text.replace("|", "\\|").split()) + " |"

    convert_th = convert_td

    def convert_li(self, el: Any, text: str, parent_tags: set[str]) -> str:
        # markdownify counts an item's earlier siblings, which makes a long list quadratic.
        bullet = f"{el.get('marker', '-')} "
        text = re.sub(r"\n(?=.)", "\n" + " " * min(len(bullet), 4), text.strip())
        return f"{bullet}{text}\n" if text else ""

    def convert_seedb_card(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return f" {text} " if "_inline" in parent_tags else f"\n{el.get('marker', '-')} {text.strip()}\n"

    def convert_br(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return " " if "_inline" in parent_tags else "\n"

    def convert_sup(self, el: Any, text: str, parent_tags: set[str]) -> str:
        # Without a mark, ten squared would read as 102.
        if not re.fullmatch(r"(?!(?:st|nd|rd|th|er?|re|ème|TM|SM)$)[-−+]?\w[\w.,+−/ -]{0,12}", text):
            return text
        return f"^{text}" if re.fullmatch(r"[-−+]?[\w.,]+ ?", text) else f"^({text})"

    def convert_sub(self, el: Any, text: str, parent_tags: set[str]) -> str:
        # H2O is clear as it is, but 101 in base 2 is not 1012.
        return f"_{text}" if (str(el.previous_sibling)[-1:] + text[:1]).isdigit() else text

    def escape(self, text: str, parent_tags: set[str]) -> str:
        # Escape only what would look like a heading or a fence; other escapes would only add noise.
        return _LIKE_MARKUP.sub(r"\1\\\2", text, count=1) if _LIKE_MARKUP.match(text) else text


_CONVERTER = _MarkdownWriter(heading_style="atx", bullets="-", table_infer_header=True)


def to_markdown(root: Element, url: str, base: str, *, images: bool) -> str:
    root.tag = "div"
    for table in reversed(list(root.iter("table"))):
        normalize_table(table)
    for note in having(root, NOTE):
        if note.tag != "li":
            note.tag = "li"
            note.addprevious(holder := etree.Element("ul"))
            holder.tail, note.tail = note.tail, None
            holder.append(note)
    choose_links(root, url, base, images=images)
    _simplify(root)
    html = etree.tostring(root, encoding="unicode", method="html", with_tail=False)
    text = _CONVERTER.convert_soup(
        BeautifulSoup(html, "lxml", multi_valued_attributes=None, element_classes={Tag: _Tag})
    )
    pieces = _FENCED.split(text)
    pieces[::3] = map(_tidy, pieces[::3])
    del pieces[2::3]
    return "".join(pieces).strip()


def _tidy(text: str) -> str:
    """Remove redundant spaces and blank lines. Not for code."""
    text = re.sub(r" (?: *$|(?<=\S  ) ?(?=\S)|(?<=^ )(?=\S))", "", text, flags=re.M)
    return re.sub(
        r"^((?:-|\d+\.|\[\^.+?\]:) .*\n)\n(?=- |\d+\. |\[\^.+?\]: )",
        r"\1",
        re.sub(r"\n{3,}", "\n\n", text),
        flags=re.M,
    )


def _simplify(root: Element) -> None:
    """Unwrap every element that has no Markdown form, because markdownify is slow and recursive."""
    sizes = measure(root)
    pictured = {outer for image in root.iter("img") for outer in ancestry(image)}
    for element in list(root.iterdescendants()):
        tag = element.tag
        keep_attributes(element, _KEPT_ATTRIBUTES)
        if tag in _BOXES and not element.tail and _needs_space_after(element, sizes):
            element.tail = " "
        if tag in _EMPHASIS and (not is_inline_only(element) or element.find(".//br") is not None):
            element.tag = "span"
        elif tag in ("br", "td", "th", "tr") or (
            (sizes[element].text or element in pictured) and tag in _KEPT
        ):
            continue
        elif tag in INLINE or (("-" in tag or tag == "button") and _is_in_text(element, sizes)):
            element.tag = "span"
        elif not (len(element) or sizes[element].text) and _is_in_text(element, sizes):
            # markdownify writes nothing for an empty block, and joins the words on either side.
            element.tag, element.text = "span", " "
        else:
            element.tag = "div"
    for element in list(root.iterdescendants("div")):
        if not sizes[element].run and len(element) and all(child.tag not in INLINE for child in element):
            element.tag = "wrapper"
    etree.strip_tags(root, "span", "wrapper")
    for element in root.iter():
        # A line break in the source would hide a phrase from `--grep`.
        # Spaces beside a block mean nothing, and would be half of markdownify's nodes.
        is_block = element.tag in _BLOCKS
        if tail := element.tail:
            element.tail = None if is_block and tail.isspace() else _SPACES.sub(" ", tail)
        if (text := element.text) and element.tag != "pre":
            element.text = None if is_block and text.isspace() else _SPACES.sub(" ", text)


def _is_in_text(element: Element, sizes: TextSizes) -> bool:
    return bool(sizes[next(element.iterancestors())].run)


def _needs_space_after(element: Element, sizes: TextSizes) -> bool:
    """True if this element and the next look like separate words that only CSS keeps apart."""
    following, parent = element.getnext(), next(element.iterancestors())
    # An empty element between two others is a drawn separator.
    if following is not None and not (sizes[following].text or len(following) or following.tail):
        following = following.getnext()
    if following is None or following.tag not in _BOXES:
        return False
    if (
        parent.tag in ("p", "code", *HEADINGS, *_EMPHASIS)
        or text_length(parent.text)
        or sizes[element].text < 2
    ):
        return False
    # Within a line of styled pieces, only a capital or a digit starts a new word.
    return bool(re.match(r"[A-Z0-9$€£(]" if parent.tag == "span" else r"[\w$€£(]", text_of(following)))
