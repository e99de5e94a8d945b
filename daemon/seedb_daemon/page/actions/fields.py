"""What `fill`, `type` and `check` share: the field that a target means, its focus, and its form."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass

from seedb.protocol.errors import Code, Error
from seedb_daemon.page.actions import keys
from seedb_daemon.page.actions.act import Act
from seedb_daemon.page.actions.aiming import Aim
from seedb_daemon.page.model.locate import Element


@dataclass
class Field:
    element: Element
    kind: str
    readonly: bool
    disabled: bool
    secret: bool
    radio: bool
    suggests: bool

    @classmethod
    async def of(cls, element: Element) -> "Field":
        facts = await element.call("fieldFacts")
        return cls(element.sibling(facts.pop("element")), **facts)


async def take_focus(element: Element, selection: str) -> None:
    if not await element.call("takeFocus", selection):
        message = f"{element} does not take the focus"
        raise Error(
            Code.NOT_EDITABLE, message, f"a dialog may be holding it; or try: seedb click {element.ref}"
        )


async def submit(element: Element, act: Act) -> None:
    async with submitting(element, act):
        if button := await element.call("submitButtonFor"):
            await act.ready(element.sibling(button), Aim(act).click)
        else:
            await element.call("takeFocus", "keep")
            await act.send(act.keyboard.press(*keys.chord("Enter")))


@contextlib.asynccontextmanager
async def submitting(element: Element | None, act: Act) -> AsyncIterator[None]:
    """Around the input that submits this field's form. Fails if the browser's own checks stop the form."""
    act.expects_change = True
    if element:
        await act.ask(element.world.call("watchSubmit"))
    yield
    if element and (complaints := await act.ask(element.world.call("submitComplaints"))):
        message = "\n".join(["the value is in, but the form was not submitted:", *complaints])
        raise Error(Code.BAD_VALUE, message, "mend those fields, and submit again")
