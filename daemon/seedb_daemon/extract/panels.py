"""Tabs and accordions: naming each panel, and leaving a note in the place of a closed one.

A live page marks hidden elements that may be panels. Those for which no label is found are dropped.
"""

from lxml import etree

from seedb_daemon.extract.tree import (
    Element,
    drop,
    empty,
    having,
    in_order,
    name_words,
    template_key,
    text_of,
    word_set,
)

CLOSED = "seedb-closed"
PANEL_WORDS = word_set("transcript tab tabs tabbed pane accordion collapse collapsible faq")
POPUP_WORDS = word_set("menu dropdown modal popup popover tooltip")
_TARGETS = ("aria-controls", "data-bs-target", "data-target", "href")
_LONGEST_LABEL = 200
# On the note that stands for a panel. It holds the entry for `omitted`.
_OMITTED = "omitted"
_MOST_NAMED = 8


def name_panels(body: Element, url: str, *, keep_closed: bool) -> None:
    panels = in_order(body, having(body, CLOSED), having(body, "role", "tabpanel"))
    tabs = having(body, "role", "tab")
    if not panels and not tabs:
        return
    by_id = {one.get("id"): one for one in having(body, "id")}
    controls = _controls_by_target(body, url)
    # The open panel of a set of tabs is often marked only by being like its closed siblings.
    for panel in list(panels):
        if panel.get(CLOSED) and name_words(panel) & PANEL_WORDS:
            panels += [one for one in _alike(panel) if not one.get(CLOSED) and one not in panels]
    named = []
    for panel in panels:
        control = None if name_words(panel) & POPUP_WORDS else _control(panel, controls, by_id)
        if control is not None and 0 < len(label := text_of(control)) < _LONGEST_LABEL:
            named.append((panel, control, label, _is_tab(control, panel)))
    for panel in set(panels) - {panel for panel, *_ in named}:
        if panel.get(CLOSED):
            drop(panel)
    used = {control for _, control, *_ in named}
    _note_unloaded_tabs([tab for tab in tabs if tab not in used], used)
    for panel, control, label, is_tab in named:
        text = text_of(panel)
        if panel.get(CLOSED) and not (text and keep_closed):
            _leave_note(panel, label, loaded=bool(text))
        elif is_tab and text and not text.startswith(label):
            title = etree.Element("p")
            etree.SubElement(title, "b").text = label
            title.tail, panel.text = panel.text, None
            panel.insert(0, title)
        if is_tab:
            # The panel now has its label, so the row of tabs would only repeat it.
            drop(control)


def _controls_by_target(body: Element, url: str) -> dict[str, Element]:
    page = url.partition("#")[0]
    controls: dict[str, Element] = {}
    for element in in_order(body, *(having(body, name) for name in _TARGETS)):
        if element.get("aria-haspopup", "false") != "false" or element.get("role") == "combobox":
            continue
        ids = element.get("aria-controls", "").split()
        for name in _TARGETS[1:]:
            address, _, target = element.get(name, "").partition("#")
            ids += [target] if target and address in ("", page) else []
        for id in ids if ids and text_of(element) else ():
            if id not in controls or element.get("role") == "tab":
                controls[id] = element
    return controls


def _alike(panel: Element) -> list[Element]:
    return [one for one in next(panel.iterancestors()) if template_key(one) == template_key(panel)]


def _control(
    panel: Element, controls: dict[str, Element], by_id: dict[str | None, Element]
) -> Element | None:
    """The tab or button that opens the panel."""
    if (control := controls.get(panel.get("id", ""))) is not None:
        return control
    is_panel = panel.get("role") == "tabpanel" or bool(name_words(panel) & PANEL_WORDS)
    if is_panel and (control := by_id.get(panel.get("aria-labelledby", "-"))) is not None:
        return control
    alike = _alike(panel)
    before = panel.getprevious()
    if before is not None and before not in alike and text_of(panel) and (text := text_of(before)):
        expands = any(one.get("aria-expanded") and not one.get("aria-haspopup") for one in before.iter())
        named = is_panel or name_words(before) & PANEL_WORDS
        if (expands or named or text.endswith(("?", "？"))) and len(_tabs_in(before)) < 2:
            return before
    # Nothing ties them together, so the nth tab opens the nth panel.
    for holder in [alike[0], *panel.iterancestors()][:3] if is_panel and len(alike) > 1 else ():
        row = holder.getprevious()
        if row is not None and len(tabs := _tabs_in(row)) == len(alike):
            return tabs[alike.index(panel)]
    return None


def _tabs_in(row: Element) -> list[Element]:
    for path in (".//*[@role='tab']", ".//label", ".//li", ".//button", ".//a"):
        if tabs := [tab for tab in row.iterfind(path) if text_of(tab)]:
            return tabs
    return []


def _is_tab(control: Element, panel: Element) -> bool:
    """True for a tab in a row of tabs. An accordion's button is a heading right above its panel."""
    before = panel.getprevious()
    is_above = before is not None and control in before.iter() and text_of(before) == text_of(control)
    is_control = control.get("role") == "tab" or control.tag in ("label", "li", "button", "a")
    is_around = control in panel.iterancestors() or panel in control.iterancestors()
    in_set = control.get("role") == "tab" or len(_alike(panel)) > 1
    return is_control and in_set and not is_around and (control.tag == "label" or not is_above)


def _note_unloaded_tabs(tabs: list[Element], used: set[Element]) -> None:
    """Many frameworks make a panel only when its tab is chosen."""
    for tab in reversed(tabs):
        row = next((one for one in tab.iterancestors() if one.get("role") == "tablist"), None)
        label = text_of(tab)
        if row is None or used.isdisjoint(row.iter()):
            continue
        if tab.get("aria-selected") == "false" and 0 < len(label) < _LONGEST_LABEL:
            row.addnext(note := etree.Element("p"))
            _leave_note(note, label, loaded=False)
            drop(tab)


def _leave_note(panel: Element, label: str, *, loaded: bool) -> None:
    empty(panel)
    panel.tag = "p"
    panel.text = f"[closed: {label}]" if loaded else f"[closed, and empty until clicked: {label}]"
    panel.set(_OMITTED, label if loaded else "")


def closed_panels(content: Element) -> list[str]:
    """The entry for `omitted` that names the closed panels in `content`, if it has any."""
    labels = list(dict.fromkeys(one.get(_OMITTED, "")[:60] for one in having(content, _OMITTED)))
    labels = [label for label in labels if label]
    more = [f"{len(labels) - _MOST_NAMED} more"] if len(labels) > _MOST_NAMED else []
    return [f"closed panels ({'; '.join(labels[:_MOST_NAMED] + more)})"] if labels else []
