"""`paste`: a paste event at the selection, which leaves the user's clipboard alone."""

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.actions import Paste
from seedb_daemon.interact.actions.act import Act, action
from seedb_daemon.interact.actions.hit_test import HitTest
from seedb_daemon.interact.actions.keyboard import find_focus
from seedb_daemon.interact.actions.type_text import focus_for_typing
from seedb_daemon.tabs.frames import Frame
from seedb_daemon.tabs.model.element import Element, PermanentError


@action(Paste)
async def paste(request: Paste, act: Act) -> str:
    if len(request.text.encode()) > limits.FILL_BYTES:
        raise Error(Code.TOO_LARGE, f"paste takes at most {limits.FILL_BYTES >> 20} MiB", "paste it in parts")
    if request.into:
        await _put_caret_in(request.into, act)
    else:
        await act.look()
    frame, element, _ = await find_focus(act)
    await act.begin(element or frame)
    text = request.text.replace("\r\n", "\n").replace("\r", "\n")
    await act.send([(await frame.world()).send("paste", text, request.html)])
    act.checks.append(lambda: _confirm(frame, element, act))
    return f"pasted {len(text)} characters" + f" into {element}" * bool(element)


async def _put_caret_in(target: str, act: Act) -> None:
    """A field gets the focus. Anything else, such as a grid's cell, gets a click."""
    aim = HitTest(act)

    async def click_unless_field(element: Element) -> bool:
        route = await element.call("pasteRoute")
        if route == "none":
            raise PermanentError(Code.NOT_EDITABLE, f"{element} takes no text", "name a field or a cell")
        if route == "click":
            await aim.click(element)
            await act.rest()
        return bool(route == "click")

    if not await act.ready(target, click_unless_field):
        await focus_for_typing(target, act)


async def _confirm(frame: Frame, element: Element | None, act: Act) -> None:
    outcome = await act.ask(frame.call("pasteOutcome")) or {"verdict": "unknown"}
    receiver = element or "the page"
    if outcome["verdict"] == "shown":
        act.expects_change = False
    elif outcome["verdict"] == "cut":
        message = f"{receiver} did not take all of the text: it holds {outcome['held']}"
        raise Error(Code.BAD_VALUE, message, "set it with `seedb fill`")
    elif outcome["verdict"] == "ignored" and not (act.happened or act.happened.requests):
        code, hint = Code.NOT_EDITABLE, "name a field with --into; if it forbids pasting, use `seedb type`"
        raise Error(code, f"{receiver} did not take the paste: nothing changed", hint)
    else:
        act.notes.append(
            "unverified: the page took the paste itself, and does not show the text as it was given"
        )
