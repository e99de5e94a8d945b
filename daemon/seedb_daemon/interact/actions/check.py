"""`check` and `uncheck`: click a box if need be, then read it back."""

from seedb.common.errors import Code, Error
from seedb.protocol.actions import Check, Uncheck
from seedb_daemon.interact.actions.act import Act, action
from seedb_daemon.interact.actions.controls.checkbox import set_checked
from seedb_daemon.interact.actions.controls.field import Field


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
