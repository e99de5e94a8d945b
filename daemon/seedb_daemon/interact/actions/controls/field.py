"""The field that a target means, and the three things that can be reported about setting it."""

from dataclasses import dataclass
from typing import Any

from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.tabs.model.element import Element, PermanentError, unless_gone

_SHOWN_CHARACTERS = 200
_STEP_SECONDS = 8


@dataclass
class Field:
    element: Element
    # What a person sees and clicks, which differs where the element itself is hidden.
    surface: Element
    # The boxes of a code.
    parts: list[Element]
    # The parts of a date or time, each with its `name` and `element`.
    segments: list[Json]
    kind: str
    # The value to set, as the field would store it.
    value: str
    readonly: bool
    disabled: bool
    secret: bool
    radio: bool
    # It has a datalist.
    suggests: bool
    # Its name says that it is for searching, and nothing says that it keeps a choice.
    searches: bool
    # A text box that may turn out to be a select or a tag box.
    may_be_widget: bool
    # Its widget holds a choice apart from the text in its box.
    keeps_choice: bool
    # It is read-only, and listens for clicks.
    clickable: bool
    # It looks as if it turns what is typed into chips.
    tags: bool
    # A combobox in a row with room for chips, as those for one choice and for several may both be.
    has_chip_room: bool
    may_leave: bool
    one_line: bool
    # It is in a form that has a button to send it.
    in_form: bool
    # The id of its frame, if it is an iframe.
    frame: str
    # The key that was seen to end a tag in it.
    tag_key: str = ""

    def __str__(self) -> str:
        return str(self.element)

    @property
    def typeable(self) -> bool:
        return self.kind in ("text", "combobox", "tags") and not self.readonly

    @classmethod
    async def of(cls, element: Element, value: str | None = None) -> "Field":
        """Raises BAD_VALUE if the field cannot hold the value."""
        facts = await element.call("fieldInfo", value)
        field, surface = (element.sibling(facts.pop(name)) for name in ("element", "surface"))
        return cls(field, surface, [element.sibling(part) for part in facts.pop("parts")], **facts)

    async def ask(self, act: Act, function: str, *args: Any) -> Any:
        """Call an in-page function on the field or its re-rendered copy. None if it has left the page."""
        answer = await act.ask(unless_gone(self.element.call(function, *args)))
        if answer is None and (copy := await act.again(self.element) or await self._new_face(act)):
            self.element = copy
            return await act.ask(unless_gone(copy.call(function, *args)))
        return answer

    async def _new_face(self, act: Act) -> Element | None:
        face = await act.ask(unless_gone(self.element.call("newFaceOf")))
        return self.element.sibling(face) if face else None

    def quote(self, text: str) -> str:
        if self.secret and text:
            return "something else"
        return repr(text if len(text) < _SHOWN_CHARACTERS else f"{text:.{_SHOWN_CHARACTERS}}…")

    def reformatted(self, act: Act, shown: str) -> None:
        act.notes.append(f"{self} reformatted the value to {self.quote(shown)}")

    def unverified(self, act: Act, why: str) -> None:
        act.notes.append(f"unverified: {self} {why}")

    def refused(self, state: str, hint: str = "give what the field allows, or try `seedb type`") -> Error:
        return PermanentError(Code.BAD_VALUE, f"{self} did not keep the value: {state}", hint)


def allow_step(act: Act) -> None:
    """A form takes many steps. Each puts the deadline off, unless the caller has set a timeout."""
    if not act.call.caller.settings.timeout:
        act.call.allow(_STEP_SECONDS)


def read_only(element: Element) -> Error:
    hint = f"if it opens a picker, click it: seedb click {element.ref}"
    return Error(Code.NOT_EDITABLE, f"{element} is read-only", hint)


def refuses_focus(element: Element) -> Error:
    hint = f"a dialog may be holding it; or try: seedb click {element.ref}"
    return Error(Code.NOT_EDITABLE, f"{element} does not take the focus", hint)
