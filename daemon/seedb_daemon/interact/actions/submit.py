"""`--submit`: send the field's own form, once."""

from seedb.common.errors import Code, Error
from seedb_daemon.interact.actions import keys
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.hit_test import HitTest
from seedb_daemon.tabs.model.element import Element

MOVED_ON = "the page then moved on by itself, so Enter was not pressed"
_NOT_SENT = "the value is in, but the form was not submitted"


async def watch_form(field: Element) -> None:
    """Call before the field's input, to which the page may answer by sending the form itself."""
    await field.call("watchSubmit")


async def submit(field: Element, act: Act, *, takes_enter: bool = False) -> bool:
    """Call once the page is at rest. False, with a note, if the page has left nothing to submit."""
    earlier = await act.ask(field.world.call("submitOutcome"))
    if earlier and earlier["sent"]:
        act.notes.append("the page then sent the form by itself, so it was not sent again")
        return False
    if not (earlier and (now := await _watched_again(field, act))):
        act.notes.append(MOVED_ON)
        return False
    act.expects_change = True
    if button := await now.call("submitButtonFor", takes_enter):
        await act.ready(now.sibling(button), HitTest(act).click)
    elif await now.call("focusElement", "keep"):
        await act.send(act.keyboard.press(*keys.chord("Enter")))
    else:
        message = f"{_NOT_SENT}: {now} no longer takes the focus"
        raise Error(Code.NOT_EDITABLE, message, "see what came in between: seedb snapshot -i")
    await _raise_complaints(now, act)
    return True


async def press_enter(focus: Element | None, act: Act) -> None:
    """Submit from wherever the focus is, such as a checkbox that a typed Tab has reached."""
    if focus:
        await watch_form(focus)
    await act.send(act.keyboard.press(*keys.chord("Enter")))
    if focus:
        await _raise_complaints(focus, act)


async def _raise_complaints(field: Element, act: Act) -> None:
    outcome = await act.ask(field.world.call("submitOutcome"))
    if outcome and outcome["complaints"]:
        message = "\n".join([f"{_NOT_SENT}:", *outcome["complaints"]])
        raise Error(Code.BAD_VALUE, message, "mend those fields, and submit again")


async def _watched_again(field: Element, act: Act) -> Element | None:
    """The field, or the one that a re-render has put in its place."""
    try:
        await watch_form(field)
        return field
    except Error as error:
        if error.code != Code.STALE_REF:
            raise
    if now := await act.again(field):
        await watch_form(now)
    return now
