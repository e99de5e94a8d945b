"""What `fill`, `type` and `check` share: the field that a target means, and its focus."""

from dataclasses import dataclass

from seedb.common.errors import Code, Error
from seedb_daemon.tabs.model.element import Element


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
        facts = await element.call("fieldInfo")
        return cls(element.sibling(facts.pop("element")), **facts)


async def take_focus(element: Element, selection: str) -> None:
    if not await element.call("focusElement", selection):
        message = f"{element} does not take the focus"
        raise Error(
            Code.NOT_EDITABLE, message, f"a dialog may be holding it; or try: seedb click {element.ref}"
        )
