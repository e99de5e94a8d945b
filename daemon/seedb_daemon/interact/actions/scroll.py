"""`scroll`."""

from seedb.common.errors import Code, Error
from seedb.protocol.actions import Scroll
from seedb_daemon.guard import pages
from seedb_daemon.guard.gate import Gate
from seedb_daemon.interact.actions.act import Act, action
from seedb_daemon.interact.actions.hit_test import HitTest
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.model.element import Element

_ENDS = {
    "up": "top",
    "top": "top",
    "down": "bottom",
    "bottom": "bottom",
    "left": "left end",
    "right": "right end",
}
# A page that loads more at its end is given this long to start.
_MORE_MS = 400
_WHEEL_PIXELS = 500


@action(Scroll)
async def scroll(request: Scroll, act: Act) -> str:
    act.expects_change = False
    way = request.to.lower()
    if way not in _ENDS:
        return await act.ready(request.to, lambda element: _scroll_to(element, act))
    within = await act.ready(request.within, _shown) if request.within else None
    frame = within.frame if within else act.tab.part(Frames).main
    await act.begin(within or frame)
    id = within.id if within else None
    moved = await frame.call("scrollInDirection", id, way, request.px)
    if moved is None:
        return (
            await _turn_wheel(within, way, request.px, act)
            if within
            else "did not scroll: the page fits the window"
        )

    async def tell_position() -> None:
        position, end = await frame.call("scrollRange", id, way)
        if position >= end - 1 and _ENDS[way] == "bottom" and await frame.call("waitForMutation", _MORE_MS):
            await act.rest()
            position, end = await frame.call("scrollRange", id, way)
        reached = position <= 0 if way in ("up", "top", "left") else position >= end - 1
        act.notes.append(f"at the {_ENDS[way]}" if reached else f"at {position} of {end} px")

    act.checks.append(tell_position)
    return f"scrolled {way} {moved} px"


async def _shown(element: Element) -> Element:
    if not element.shown:
        raise Error(Code.NOT_VISIBLE, f"{element} is not visible", "open what holds it first")
    return element


async def _scroll_to(element: Element, act: Act) -> str:
    await act.begin(await _shown(element))
    await element.call("scrollToElement")
    return f"scrolled to {element}"


async def _turn_wheel(element: Element, way: str, pixels: int | None, act: Act) -> str:
    """For a widget that draws its own scrolling. It counts as a write, since a wheel also sets numbers."""
    if act.call.caller.only_looks:
        message = f"{element} has no scroll bar, and a read-only caller cannot turn the wheel"
        raise Error(Code.DENIED, message, "for all its text: seedb read")
    await Gate.of(act.call).permit(pages.sites_around(element.frame), [element.listed], act.tab)
    await act.ready(element, HitTest(act).hover)
    distance = 1_000_000 if way in ("top", "bottom") else pixels or _WHEEL_PIXELS
    distance *= -1 if way in ("up", "top", "left") else 1
    await act.send(act.mouse.wheel(*((distance, 0) if way in ("left", "right") else (0, distance))))
    act.expects_change = True
    return f"turned the wheel {way} over {element}, which has no scroll bar"
