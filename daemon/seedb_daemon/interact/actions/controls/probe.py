"""Tries a text box that may be a select or a tag box with no role, in ways that do a plain one no harm."""

import contextlib
import functools

from seedb.common.errors import Error
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls import times, verdict
from seedb_daemon.interact.actions.controls.entry import enter, insert
from seedb_daemon.interact.actions.controls.field import Field
from seedb_daemon.interact.actions.controls.options import is_list, split_labels
from seedb_daemon.interact.actions.hit_test import HitTest
from seedb_daemon.tabs.model.element import unless_gone


async def probe(field: Field, act: Act) -> None:
    """Correct the field's kind, or its element, by how it behaves."""
    if _is_tried(field) and (field.may_be_widget or times.parse(field.value)):
        await _click(field, act)
    if _is_tried(field) and is_list(field.value) and await _makes_chip(field, act):
        field.kind, field.tags = "tags", True


async def note_if_tags_are_likely(field: Field, act: Act) -> None:
    """Enter would tell, but it might also send the text."""
    may_be_tags = _is_tried(field) and is_list(field.value)
    if not (shown := may_be_tags and await field.ask(act, "choiceShown", False)):
        return
    if field.may_be_widget and shown["typed"] == field.value:
        field.unverified(act, "holds this as one text; if it takes tags, fill each and press Enter")
    elif not shown["typed"] and field.value in shown["texts"]:
        field.unverified(act, "made one tag of the whole text; for several, fill each alone")


def _is_tried(field: Field) -> bool:
    is_box = field.kind == "text" and field.one_line and not field.readonly
    return is_box and bool(field.value) and not (field.secret or field.searches)


async def _click(field: Field, act: Act) -> None:
    await field.element.call("watchForPopup")
    noted = len(act.notes)
    # A box that the pointer cannot reach may still take keys.
    with contextlib.suppress(Error):
        await HitTest(act).click(field.element.sibling(await field.element.call("openerOf")))
    del act.notes[noted:]
    await act.rest()
    outcome = await act.ask(unless_gone(field.element.call("outcomeOfClick")))
    if outcome and outcome["twin"]:
        act.verified(field.element)
        field.element = field.element.sibling(outcome["twin"])
    elif outcome and outcome["popup"]:
        field.kind = "combobox"


async def _makes_chip(field: Field, act: Act) -> bool:
    """A tag box is empty at rest. Any other box is left empty again, so that its old value stays known."""
    if await field.ask(act, "readField") != "":
        return False
    label = split_labels(field.value)[0]
    for separator, key in ((",", ","), (" ", "Space")):
        await enter(field.element, act, functools.partial(insert, act, label + separator, last_by_key=True))
        if await _shows_chip(field, label, act):
            field.tag_key = key
            return True
    if field.may_be_widget and field.may_leave:
        await enter(field.element, act, functools.partial(insert, act, label, last_by_key=True))
        await field.ask(act, "commitField", True)
        if await _shows_chip(field, label, act):
            return True
    await enter(field.element, act, functools.partial(insert, act, ""))
    return False


async def _shows_chip(field: Field, label: str, act: Act) -> bool:
    await act.rest()
    shown = await field.ask(act, "choiceShown", False)
    return bool(shown and label not in shown["typed"] and verdict.shows(label, shown["texts"]))
