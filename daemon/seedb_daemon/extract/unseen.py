"""Removing hidden elements, and those that hold no readable text."""

import re
from functools import lru_cache
from itertools import chain

from lxml import etree

from seedb_daemon.extract.panels import PANEL_WORDS, POPUP_WORDS
from seedb_daemon.extract.tree import (
    Element,
    drop,
    empty,
    having,
    name_words,
    prune,
    text_of,
    word_set,
)

_NEVER_TEXT = word_set(
    "script style svg canvas iframe frame object video audio map select datalist textarea link meta "
    "title noembed noframes rp rt annotation-xml"
)
_INVISIBLE = re.compile(
    r"\s*(?:display\s*:\s*none|visibility\s*:\s*hidden|font-size\s*:\s*0(?:px)?\s*$)", re.I
)
_FOR_SCREEN_READERS = re.compile(
    r"(?:^|\s)(?:\w+[-_]+)?(?:sr-only|visually-?hidden|screen-reader(?:-\w+)?|offscreen|show-for-sr)(?:\s|$)",
    re.I,
)
_HIDING_CLASS = re.compile(
    rf"{_FOR_SCREEN_READERS.pattern}|(?:^|\s)(?:hidden|hide|d-none|is-hidden)(?:\s|$)", re.I
)
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table|contents)")


def remove_hidden(body: Element, *, rendered: bool) -> None:
    """Remove hidden content. A `rendered` page has none left; saved HTML is judged by its markup."""
    etree.strip_elements(body, *_NEVER_TEXT, with_tail=False)
    for template in list(body.iter("template")):
        if template.get("shadowrootmode"):
            template.tag = "div"
        elif not len(template) and (slot := re.fullmatch(r"(\w*)[BP](:[0-9a-f]+)", template.get("id", ""))):
            template.tag = "slot"
            template.set("id", f"{slot[1]}S{slot[2]}")
        else:
            drop(template)
    whole = _length(body)
    for fallback in list(body.iter("noscript")):
        # A fallback this large is the page's content.
        if _length(fallback) > max(300, whole / 2):
            fallback.tag = "div"
        else:
            whole -= _length(fallback)
            drop(fallback)
    if not rendered:
        _place_streamed_parts(body)
        _prefer_spoken_numbers(body)
        # A wrapper of nearly everything is only hidden until a script has run.
        panels = {
            name for owner in having(body, "aria-controls") for name in owner.get("aria-controls", "").split()
        }
        prune(
            body,
            lambda element: (
                _is_hidden(element)
                and not (whole > 2000 and _length(element) > 0.7 * whole)
                and not _is_closed_panel(element, panels)
            ),
        )
        _remove_echoes(body)


def _prefer_spoken_numbers(body: Element) -> None:
    """Without its styles, a drawn price lacks its point or its sign. Its twin for screen readers is whole."""
    for drawn in having(body, "aria-hidden", "true"):
        if len(next(drawn.iterancestors(), ())) != 2:
            continue
        twin = next(chain(drawn.itersiblings(), drawn.itersiblings(preceding=True)), drawn)
        if _FOR_SCREEN_READERS.search(twin.get("class", "")) and len(spoken := text_of(twin)) < 40:
            digits = re.sub(r"\D", "", text_of(drawn))
            if digits and digits == re.sub(r"\D", "", spoken) and len(drawn):
                empty(drawn)
                drawn.text = spoken


def _remove_echoes(body: Element) -> None:
    """Remove a copy for screen readers, whatever its class: it says again the text right beside it."""
    for span in list(body.iter("span")):
        text = "" if len(span) else (span.text or "").strip()
        if len(text) > 7 and text == _text_beside(span) and span.get("class"):
            drop(span)


def _text_beside(span: Element) -> str:
    parent, before = next(span.iterancestors()), span.getprevious()
    if len(parent) == 1:
        return f"{parent.text or ''}{span.tail or ''}".strip()
    is_twin = len(parent) == 2 and before is not None and before.get("aria-hidden") == "true"
    return text_of(before) if is_twin and before is not None else ""


def _length(element: Element) -> int:
    return len(text_of(element).encode())


def _place_streamed_parts(body: Element) -> None:
    """Show what React's server streams as hidden blocks, which its script then moves into the page."""
    for part in body.findall("div[@hidden][@id]"):
        if re.fullmatch(r"\w*S:[0-9a-f]+", part.get("id", "")):
            slot = next((one for one in body.iter("slot") if one.get("id") == part.get("id")), None)
            del part.attrib["hidden"]
            if slot is not None and part not in slot.iterancestors():
                part.tail = None
                slot.append(part)


def _is_hidden(element: Element) -> bool:
    has = element.keys()
    return bool(
        ("hidden" in has and element.get("hidden") != "until-found")
        or (element.tag == "dialog" and "open" not in has)
        or ("style" in has and _is_invisible(element.get("style", "")))
        or ("class" in has and _are_hiding(element.get("class", "")))
    )


@lru_cache(maxsize=8192)
def _is_invisible(style: str) -> bool:
    return any(map(_INVISIBLE.match, style.split(";")))


@lru_cache(maxsize=8192)
def _are_hiding(classes: str) -> bool:
    return any(map(_is_hiding, classes.split())) and not _SHOWN_WHEN_WIDE.search(classes)


@lru_cache(maxsize=8192)
def _is_hiding(name: str) -> bool:
    return bool(_HIDING_CLASS.match(name))


def _is_closed_panel(element: Element, panels: set[str]) -> bool:
    """True for the closed panel of a tab or an accordion, which is content like the open one."""
    return (
        element.get("role") == "tabpanel"
        or (element.get("id") in panels and element.find(".//p") is not None)
        or _follows_question(element)
        or (element.tag in ("div", "section") and _is_named_as_panel(element))
    )


def _is_named_as_panel(element: Element) -> bool:
    """True by its own name, or if it shares a class for content with a sibling that is shown."""
    words = name_words(element)
    if words & POPUP_WORDS or _length(element) < 100:
        return False
    classes = {name for name in element.get("class", "").split() if re.search("content|pane", name)}
    siblings = (
        one for one in next(element.iterancestors()) if classes.intersection(one.get("class", "").split())
    )
    return bool(words & PANEL_WORDS) or not all(map(_is_hidden, siblings))


def _follows_question(element: Element) -> bool:
    question = element.getprevious()
    return (
        question is not None
        and element.tag == "div"
        and len(text := text_of(question)) < 200
        and text.endswith(("?", "？"))
    )
