"""`type`: one key for each character, for as long as they reach the field."""

import contextlib
import math
import time

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.actions import Type
from seedb_daemon.interact.actions import keys
from seedb_daemon.interact.actions.act import Act, action
from seedb_daemon.interact.actions.controls.field import Field, refuses_focus
from seedb_daemon.interact.actions.controls.segments import fill_boxes
from seedb_daemon.interact.actions.controls.verdict import holds, judge
from seedb_daemon.interact.actions.hit_test import HitTest
from seedb_daemon.interact.actions.keyboard import find_focus, focused
from seedb_daemon.interact.actions.submit import MOVED_ON, press_enter, submit, watch_form
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.model.element import Element, PermanentError, unless_gone


@action(Type)
async def type_text(request: Type, act: Act) -> str:
    if len(request.text) > limits.TYPED_CHARACTERS:
        message = f"type takes at most {limits.TYPED_CHARACTERS} characters"
        raise Error(Code.TOO_LARGE, message, "use `seedb fill`")
    if request.into:
        await focus_for_typing(request.into, act)
    else:
        await act.look()
    element, takes_text = await focused(act)
    text = request.text.replace("\r\n", "\n").replace("\r", "\n")
    old = await element.call("readField") if element and takes_text else None
    typing = _KeySender(act, element if takes_text else None, element.frame if element else None)
    if request.submit and typing.field:
        await watch_form(typing.field)
    if element and takes_text and (row := await _boxes_for(element, text)):
        await fill_boxes(row, act)
        submitted = request.submit and await typing.submit()
        return f"typed {len(text)} characters into {len(row.parts)} boxes" + " and submitted" * submitted
    # Each key puts the command's deadline off, so only a timeout that was asked for ends a long text.
    deadline = time.monotonic() + (act.call.remaining if act.call.caller.settings.timeout else math.inf)
    for count, character in enumerate(text):
        if time.monotonic() > deadline:
            message = f"the time ran out after {count} of {len(text)} characters, so the rest was not typed"
            raise Error(Code.TIMEOUT, message, "`fill` sets a long text at once")
        if count and (cause := await typing.interruption(text[count - 1])):
            message = f"{cause} after {count} of {len(text)} characters, so the rest was not typed"
            raise PermanentError(
                Code.STALE_REF, message, "see what came in between: seedb snapshot; or use `fill`"
            )
        await act.send(act.keyboard.press(keys.for_character(character)))
    if element and old is not None and text.strip() and not {"\n", "\t"} & set(text):
        await act.ask(unless_gone(_confirm_typed(element, old, text, act)))
    elif not takes_text:
        act.notes.append("no text field has the focus, so the keys went to the page; --into names one")
    submitted = request.submit and await typing.submit()
    return f"typed {len(text)} characters" + f" into {element}" * bool(element) + " and submitted" * submitted


async def _boxes_for(element: Element, text: str) -> Field | None:
    """The row of boxes that a code is to be spread over, if the element is the first of one."""
    if not text.isalnum():
        return None
    with contextlib.suppress(Error):
        field = await Field.of(element, text)
        return field if field.kind == "boxes" else None
    return None


class _KeySender:
    """Keys go to whatever has the focus, also in a dialog that pops up or in the next page."""

    def __init__(self, act: Act, field: Element | None, frame: Frame | None) -> None:
        self.field = field
        self._act = act
        self._frames = act.tab.part(Frames)
        self._frame = frame or self._frames.main
        self._loader = self._frame.loader

    async def interruption(self, last_typed: str) -> str | None:
        """Why the next key must not be pressed."""
        if await self._has_navigated():
            return "the page navigated"
        former = self.field
        if last_typed != "\t" and (not former or await self._says(former, "hasFocus")):
            return None
        await self._act.ask(self._frame.call("nextFrame"))
        found = await self._act.ask(find_focus(self._act))
        if await self._has_navigated():
            return "the page navigated"
        self.field = found[1] if found and found[2] else None
        if last_typed == "\t" or not former or await self._follows(former):
            return None
        return f"{former} lost the focus"

    async def submit(self) -> bool:
        await self._act.rest()
        if self.field:
            return await submit(self.field, self._act, takes_enter=True)
        if await self._has_navigated():
            self._act.notes.append(MOVED_ON)
            return False
        await press_enter((await find_focus(self._act))[1], self._act)
        return True

    async def _has_navigated(self) -> bool:
        frame, frames = self._frame, self._frames
        await self._act.tab.until(lambda: not (frame.navigating or frames.main.navigating))
        return frame.loader != self._loader or frames.by_id.get(frame.id) is not frame

    async def _follows(self, former: Element) -> bool:
        """It was re-rendered, or passed the focus on: a payment form has a frame for each field."""
        if not (field := self.field):
            return False
        if field.sketch == former.sketch or field.frame is not former.frame:
            return True
        return await self._says(field, "isNextField", former.id)

    async def _says(self, element: Element, function: str, *args: int) -> bool:
        return bool(await self._act.ask(unless_gone(element.call(function, *args))))


async def focus_for_typing(target: str, act: Act) -> None:
    aim = HitTest(act)

    async def attempt(element: Element) -> None:
        field = await Field.of(element)
        if field.readonly:
            raise Error(Code.NOT_EDITABLE, f"{field.element} is read-only", "type into another field")
        await aim.reach(field.surface, keyboard=True)
        await act.begin(field.element)
        if not await field.element.call("focusElement", "end"):
            raise refuses_focus(field.element)

    await act.ready(target, attempt)


async def _confirm_typed(element: Element, old: str, text: str, act: Act) -> None:
    await element.world.call("nextFrame")
    now = await element.world.call("focusedField")
    # Where the page moves the focus on, as boxes for a code do, the change report shows the outcome.
    if not now or now["element"]["id"] != element.id:
        return
    held = await element.call("readField")
    field = await Field.of(element)
    # A terminal takes each key and keeps its own text box empty.
    if not held and not now["plain"]:
        return
    if held == old or not (holds(text, held) or judge(old + text, held) != "lost"):
        shown = "something else" if field.secret else repr(held[-200:])
        raise PermanentError(
            Code.BAD_VALUE,
            f"{element} did not take all of the text: it holds {shown}",
            "set it with `seedb fill`",
        )
