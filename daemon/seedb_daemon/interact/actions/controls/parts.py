"""Works the parts of a widget: its face, an option, a button or a native list in its popup."""

from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls.entry import enter, press
from seedb_daemon.interact.actions.controls.field import Field, allow_step
from seedb_daemon.interact.actions.hit_test import HitTest
from seedb_daemon.tabs.model.element import Element, unless_gone

_SLIDE_WAITS, _SLIDE_MS = 4, 120


async def click_part(part: Element, act: Act, *, rests: bool = True) -> None:
    """Click a part of a widget, and let the page react."""
    allow_step(act)
    noted = len(act.notes)
    await act.ready(part, HitTest(act).click)
    # The outcome is read back, so doubts about the click are no news.
    del act.notes[noted:]
    if rests:
        await act.rest()


async def wait_out_slide(field: Field, act: Act) -> None:
    """While a calendar's page or a number slides in, the old one is there too."""
    for _ in range(_SLIDE_WAITS):
        await act.rest()
        if not await field.element.world.call("waitForMutation", _SLIDE_MS):
            break


async def click_opener(field: Field, act: Act) -> None:
    # A choice may have changed the widget's name, and with that its ref.
    await act.look()
    await click_part(field.element.sibling(await field.element.call("openerOf")), act)


async def open_by_key(field: Field, act: Act) -> None:
    """Press the standard key for a combobox's popup."""
    await enter(field.element, act, lambda: press(act, "Alt+ArrowDown"), "keep")
    await act.rest()


async def set_options(select: Element, indexes: list[int], act: Act) -> None:
    await act.begin(select)
    await act.send([select.world.send("setOptions", select.id, indexes)])


async def confirm_popup(picked: Element, act: Act) -> None:
    """Press OK, if the popup that holds what was picked has stayed open and has such a button."""
    if button := await act.ask(unless_gone(picked.call("confirmButton"))):
        await click_part(picked.sibling(button), act)
