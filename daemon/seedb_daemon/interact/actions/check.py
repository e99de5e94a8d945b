"""`check` and `uncheck`: click a box if need be, then read it back."""

from seedb.common.errors import Code, Error
from seedb.protocol.actions import Check, Uncheck
from seedb_daemon.interact.actions.act import Act, action
from seedb_daemon.interact.actions.fields import Field
from seedb_daemon.interact.actions.hit_test import HitTest


@action(Check, Uncheck)
async def check(request: Check | Uncheck, act: Act) -> str:
    wanted = isinstance(request, Check)
    field = await act.ready(request.target, Field.of)
    if field.kind != "check":
        hint = f"to press it: seedb click {field.element.ref}"
        raise Error(Code.BAD_VALUE, f"{field.element} is not a checkbox, radio button or switch", hint)
    word = "checked" if wanted else "unchecked"
    return (
        f"{word} {field.element}"
        if await set_checked(field, wanted, act)
        else f"{field.element} was already {word}"
    )


async def set_checked(field: Field, wanted: bool, act: Act) -> bool:
    """False if there was nothing to do."""
    element = field.element
    act.verified(element)
    state = await element.call("readChecked")
    if state != wanted:
        if field.radio and not wanted:
            raise Error(Code.BAD_VALUE, f"{element} cannot be unchecked", "check another of its group")
        element = await act.ready(element, HitTest(act).click)
        if state == "mixed" and await element.call("readChecked") not in (wanted, "mixed"):
            element = await act.ready(element, HitTest(act).click)

    async def confirm() -> None:
        if not (now := await act.again(element)):
            act.notes.append(f"{element} then left the page, so its state was not read back")
        elif await now.call("readChecked") != wanted:
            how = "was clicked, but is still" if state != wanted else "has become"
            message = f"{element} {how} {'unchecked' if wanted else 'checked'}"
            raise Error(Code.BAD_VALUE, message, "the page refused it; see why: seedb snapshot --diff")

    act.checks.append(confirm)
    return bool(state != wanted)
