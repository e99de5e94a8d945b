"""Native lists. They are set by script, since their popup is no part of the page."""

from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls import verdict
from seedb_daemon.interact.actions.controls.dropdown import Dropdown
from seedb_daemon.interact.actions.controls.field import Field
from seedb_daemon.interact.actions.controls.options import listed, matching, one_option, split_labels
from seedb_daemon.interact.actions.controls.parts import set_options
from seedb_daemon.interact.actions.hit_test import HitTest
from seedb_daemon.tabs.model.element import Element, PermanentError

_LISTED_CHARACTERS = 4000


async def fill_select(field: Field, act: Act) -> None:
    native = await field.element.call("optionsOf")
    several = native["multiple"] and not matching(native["options"], field.value)
    await choose_in_select(field, split_labels(field.value) if several else [field.value], act)


async def choose_in_select(field: Field, wanted: list[str], act: Act) -> list[str]:
    """Choose these options, and give their labels."""
    native = await field.element.call("optionsOf")
    if native["replaced"]:
        return await _choose_behind_widget(field, native, wanted, act)
    aim = HitTest(act)

    async def prepare(element: Element) -> tuple[Element, dict[int, str]]:
        await aim.reach(element, keyboard=True)
        return element, _chosen(element, await element.call("optionsOf"), wanted)

    field.element, chosen = await act.ready(field.element, prepare)
    await _set(field, list(chosen), act)
    _check_later(field, list(chosen.values()), act)
    return list(chosen.values())


async def _choose_behind_widget(field: Field, native: Json, wanted: list[str], act: Act) -> list[str]:
    """Set the hidden select if the widget follows it and has the options. Else work the widget."""
    options = native["options"]
    if all(matching(options, label) for label in wanted):
        chosen = _chosen(field.element, native, wanted)
        wanted = list(chosen.values())
        former = {index: one["label"] for index, one in enumerate(options) if one["selected"]}
        await HitTest(act).reach(field.element.sibling(await field.element.call("openerOf")), keyboard=True)
        await _set(field, list(chosen), act)
        await act.rest()
        shown = await field.ask(act, "choiceShown", False)
        dropped = set(former.values()) - set(wanted)
        if not shown or all(
            verdict.shows(label, shown["texts"]) == (label in wanted)
            for label in {*wanted, *dropped}
            if label
        ):
            _check_later(field, wanted, act)
            return wanted
        await _set(field, list(former), act)
    return await Dropdown(field, act).choose(wanted)


def _chosen(select: Element, native: Json, wanted: list[str]) -> dict[int, str]:
    if len(wanted) > 1 and not native["multiple"]:
        raise Error(Code.BAD_VALUE, f"{select} takes one option", "name just one")
    indexes = [one_option(select, native["options"], label) for label in wanted]
    return {index: native["options"][index]["label"] for index in indexes}


async def _set(field: Field, indexes: list[int], act: Act) -> None:
    await set_options(field.element, indexes, act)
    act.verified(field.element)


def _check_later(field: Field, labels: list[str], act: Act) -> None:
    async def confirm() -> None:
        if (now := await act.again(field.element)) and (native := await now.call("optionsOf")):
            held = [one["label"] for one in native["options"] if one["selected"]]
            if sorted(held) != sorted(labels):
                message = f"{field} did not keep the choice: it shows {listed(held)}"
                raise Error(Code.BAD_VALUE, message, "the page refused it; see why: seedb snapshot --diff")

    act.checks.append(confirm)


async def list_options(element: Element, act: Act) -> str | None:
    """What a click on a native select gives, since its popup is no part of the page."""
    native = (
        await element.call("optionsOf")
        if element.sketch.startswith(("combobox", "listbox", "option"))
        else None
    )
    if not native or native["replaced"]:
        return None
    if native["id"] != element.id:
        raise PermanentError(
            Code.BAD_VALUE, f"{element} is in a native list", "choose it with `seedb select LIST LABEL`"
        )
    await HitTest(act).reach(element, keyboard=True)
    marks = [
        one["label"] + " [selected]" * one["selected"] + " [disabled]" * one["disabled"]
        for one in native["options"]
    ]
    text = " | ".join(marks)
    act.notes.append(
        "options: " + (text if len(text) <= _LISTED_CHARACTERS else f"{text:.{_LISTED_CHARACTERS}}…")
    )
    return f"did not click {element}; choose with: seedb select {element.ref} OPTION"
