"""Footnotes: marking the references, and keeping each note wherever the page has put it."""

import copy
import re
from urllib.parse import unquote

from lxml import etree

from seedb_daemon.extract.panels import CLOSED
from seedb_daemon.extract.tree import INLINE, Element, drop, empty, having, name_words, text_of

_MARKER = re.compile(r"[\[(]?\s*((?:note |nb |n )?(?:\d{1,4}|[a-z]|[ivx]{1,5})|[*†‡§]{1,3})\s*[\])]?")
_NOTE_NAME = re.compile(r"foot|note|\bfn|\bftn|\bedn", re.I)
_BACKLINK_WORDS = {"backlink", "backref", "backrefs"}
_NOTE_TAGS = ("li", "p", "div", "aside", "dd")
_LONGEST_NOTE = 3000
# The attributes that tie a reference to its note. Both hold the note's id.
NOTE, _REFERENCE = "note", "note-reference"


def mark_footnotes(body: Element, url: str) -> None:
    """Write each reference as `[^1]`, and label its note the same."""
    page = url.partition("#")[0]
    links = [
        (link, unquote(name), marker[1])
        for link in body.iter("a")
        for address, _, name in [link.get("href", "").partition("#")]
        if name and address in ("", page) and (marker := _MARKER.fullmatch(text_of(link)))
    ]
    if not links:
        return
    order = {element: number for number, element in enumerate(body.iter())}
    targets = {name: one for one in reversed(order) for name in (one.get("id"), one.get("name")) if name}
    for link, name, label in links:
        target = targets.get(name)
        if target is None or order[target] < order[link] or not _looks_like_reference(link):
            continue
        note = next(one for one in (target, *target.iterancestors()) if one.tag not in INLINE)
        if (
            note.tag not in _NOTE_TAGS
            or note in link.iterancestors()
            or not 3 < len(text_of(note)) < _LONGEST_NOTE
        ):
            continue
        _label(note, name, label)
        outer = next(link.iterancestors())
        if len(outer) == 1 and (outer.text, link.tail) == ("[", "]"):
            outer.text = link.tail = None
        empty(link)
        link.tag, link.text = "span", f"[^{label}]"
        link.set(_REFERENCE, note.get(NOTE, ""))


def _looks_like_reference(link: Element) -> bool:
    """False for a pager's or an index's links, which are also short and lead down the page."""
    named = " ".join(link.get(name, "") for name in ("href", "class", "role", "rel")).rpartition("#")[2]
    raised = next(link.iterancestors()).tag == "sup" or link.find("sup") is not None
    return raised or bool(_NOTE_NAME.search(named)) or text_of(link).startswith("[")


def _label(note: Element, name: str, label: str) -> None:
    if note.get(NOTE):
        return
    for part in list(note.iterdescendants()):
        text = text_of(part).rstrip("\ufe0e\ufe0f")
        is_link = part.tag == "a" and "#" in part.get("href", "")
        if (is_link and text in ("↩", "↑", "^", "⤴", "←")) or (
            name_words(part) & _BACKLINK_WORDS and len(text) < 40
        ):
            drop(part)
    # Its own number would now be there twice.
    first = note[0] if len(note) and not (note.text or "").strip() else None
    if first is not None and text_of(first).strip("[]().: ") == label:
        first.tail = (first.tail or "").removeprefix(". ")
        drop(first)
    note.attrib.update({NOTE: name, "marker": f"[^{label}]:"})
    # A note that opens as a popup is hidden until then.
    for attribute in (CLOSED, "hidden", "style"):
        note.attrib.pop(attribute, "")


def copy_notes(body: Element) -> dict[str | None, Element]:
    return {note.get(NOTE): copy.deepcopy(note) for note in having(body, NOTE)}


def append_missing_notes(content: Element, notes: dict[str | None, Element]) -> None:
    """Add each note that `content` refers to and has lost."""
    wanted = dict.fromkeys(one.get(_REFERENCE) for one in having(content, _REFERENCE))
    if not wanted:
        return
    kept = {note.get(NOTE) for note in having(content, NOTE)}
    listed = etree.SubElement(content, "ul")
    for name in wanted:
        if name not in kept and name in notes:
            note = notes[name]
            note.tag, note.tail = "li", None
            listed.append(note)
