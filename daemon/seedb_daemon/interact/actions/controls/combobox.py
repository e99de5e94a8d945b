"""Text boxes with a list. Some keep any text, and some drop it unless an option is chosen."""

import dataclasses

from seedb.common.errors import Code, Error
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls import times, verdict
from seedb_daemon.interact.actions.controls.dropdown import Dropdown
from seedb_daemon.interact.actions.controls.field import Field
from seedb_daemon.interact.actions.controls.options import is_list
from seedb_daemon.interact.actions.controls.text import TextBox
from seedb_daemon.interact.actions.controls.time_picker import hinted_time, respell_time


async def fill_combobox(field: Field, act: Act) -> None:
    """Choose the option with this label. Where there is none, leaving the box shows whether it keeps text."""
    if not field.value:
        return await _empty(field, act)
    dropdown = Dropdown(field, act, tentative=not field.keeps_choice)
    if await _takes_hinted_time(field, act):
        return None
    if not field.searches or field.tags or (not field.in_form and await dropdown.lists_before_typing()):
        try:
            return await dropdown.fill()
        except Error as error:
            # Text that is left in a select's box may become a choice of whatever is highlighted.
            if error.code != Code.NO_OPTION or field.keeps_choice or dropdown.chosen:
                raise
    if await _takes_as_tags(field, act):
        return None
    await respell_time(field, act, dropdown.offered)
    await field.element.call("beginPopup")
    box = TextBox(field, act, field.value)
    await box.write()
    await act.rest()
    confirmed = await box.confirm()
    held = await _leave(field, act)
    if confirmed and _is_lost(field, held):
        # The picker does not follow what is typed, so its OK put back its own value.
        await box.write()
        held = await _leave(field, act)
    if _is_lost(field, held):
        return await Dropdown(field, act).fill()
    if held and times.same(field.value, held):
        return field.reformatted(act, held) if held != field.value else None
    if confirmed:
        return None
    # Enter the text again, so that the report shows the suggestions and Enter reaches the box.
    await box.fill(leaves=False)
    if dropdown.offered or (field.may_be_widget and field.kind == "combobox"):
        field.unverified(act, "holds the text, but it is none of its options, and none was chosen")
    elif field.tags and field.kind == "combobox":
        field.unverified(act, "holds the text, which did not become a tag")
    elif field.searches and await _is_suggested(field, act):
        hint = f"to choose it: seedb select {field.element.ref} OPTION"
        field.unverified(act, f"holds the text, and its suggestion was not chosen; {hint}")
    return None


async def _takes_hinted_time(field: Field, act: Act) -> bool:
    """A box that shows how to spell a time is made for typing one."""
    if field.keeps_choice or not (text := await hinted_time(field)):
        return False
    try:
        await TextBox(field, act, text).fill_and_leave()
    except Error as error:
        if error.code != Code.BAD_VALUE:
            raise
        return False
    if text != field.value:
        field.reformatted(act, text)
    return True


async def _takes_as_tags(field: Field, act: Act) -> bool:
    """Only trying shows whether a box with room for chips makes them."""
    if field.tags or field.searches or not (field.has_chip_room and is_list(field.value)):
        return False
    dropdown = Dropdown(dataclasses.replace(field, tags=True), act, tentative=True)
    try:
        await dropdown.fill()
    except Error as error:
        if error.code != Code.NO_OPTION or dropdown.chosen:
            raise
    return bool(dropdown.chosen)


async def _leave(field: Field, act: Act) -> str | None:
    """Leave the box, and give what it then holds."""
    await act.ask(field.element.call("leaveField"))
    await act.rest()
    held: str | None = await field.ask(act, "readField")
    return held


def _is_lost(field: Field, held: str | None) -> bool:
    return held is not None and verdict.judge(field.value, held) == "lost"


async def _is_suggested(field: Field, act: Act) -> bool:
    await act.rest()
    found = await field.ask(act, "findOption", field.value)
    return bool(found and found["real"] and found["matches"])


async def _empty(field: Field, act: Act) -> None:
    before = await field.element.call("choiceShown", False)
    await TextBox(field, act, "").fill_and_leave()
    now = await field.ask(act, "choiceShown", False)
    if field.keeps_choice and now and not before["typed"] and now["texts"] == before["texts"]:
        field.unverified(act, "shows what it did before; a choice is removed with its own clear button")
