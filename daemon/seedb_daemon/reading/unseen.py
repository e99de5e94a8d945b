"""Removing what a person looking at the page would not see as text."""

import re

from lxml import etree

from seedb_daemon.reading.tree import Element, drop, empty, measure, prune, text_of, weight, word_set

_NEVER_TEXT = word_set(
    "script style svg canvas iframe frame object video audio map select datalist textarea link meta "
    "title noembed noframes rp rt annotation-xml"
)
_INVISIBLE = re.compile(
    r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden|font-size\s*:\s*0(?:px)?\s*(?:;|$))", re.I
)
_HIDING_CLASS = re.compile(
    r"(?:^|\s)(?:\w+[-_]+)?(?:sr-only|visually-?hidden|screen-reader(?:-\w+)?|offscreen"
    r"|show-for-sr)(?:\s|$)|(?:^|\s)(?:hidden|hide|d-none|is-hidden)(?:\s|$)",
    re.I,
)
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table|contents)")


def remove_unseen(body: Element, *, rendered: bool) -> None:
    """A `rendered` page has lost its hidden parts already; in saved HTML only the markup tells."""
    _write_formulas(body)
    etree.strip_elements(body, *_NEVER_TEXT, with_tail=False)
    for template in list(body.iter("template")):
        if template.get("shadowrootmode"):
            template.tag = "div"
        else:
            drop(template)
    sizes = measure(body)
    whole = sizes[body].text
    for fallback in list(body.iter("noscript")):
        # Without its scripts, such a page consists of the fallback.
        if sizes[fallback].text > max(300, whole / 2):
            fallback.tag = "div"
        else:
            whole -= sizes[fallback].text
            drop(fallback)
    if not rendered:
        # A wrapper of nearly everything is only hidden until a script has run.
        panels = {
            name
            for owner in body.iterfind(".//*[@aria-controls]")
            for name in owner.get("aria-controls", "").split()
        }
        prune(
            body,
            lambda element: (
                _hidden(element)
                and not (whole > 2000 and sizes[element].text > 0.7 * whole)
                and not _folded(element, panels)
            ),
        )


def _hidden(element: Element) -> bool:
    classes = element.get("class", "")
    return bool(
        element.get("hidden") not in (None, "until-found")
        or (element.tag == "dialog" and element.get("open") is None)
        or _INVISIBLE.search(element.get("style", ""))
        or (classes and _HIDING_CLASS.search(classes) and not _SHOWN_WHEN_WIDE.search(classes))
    )


def _folded(element: Element, panels: set[str]) -> bool:
    """The panel of a tab or an accordion, which is the page's text as much as the one that is open."""
    return (
        element.get("role") == "tabpanel"
        or (element.get("id") in panels and element.find(".//p") is not None)
        or _answers(element)
    )


def _answers(element: Element) -> bool:
    question = element.getprevious()
    return (
        question is not None
        and element.tag == "div"
        and len(text := text_of(question)) < 200
        and text.endswith(("?", "？"))
    )


def _write_formulas(body: Element) -> None:
    """A formula becomes its TeX source, once, in place of its several renderings."""
    for formula in list(body.iter("math")):
        source = formula.get("alttext") or next((text_of(note) for note in formula.iter("annotation")), "")
        if not weight(source):
            formula.tag = "span"
            continue
        holder = formula
        for outer in formula.iterancestors("span"):
            if re.search(r"katex|math", outer.get("class", "")):
                holder = outer
        empty(holder)
        holder.tag, holder.text = "code", f"${source}$"
