"""`drag` and `mouse drag`, and the drop that `upload` shares."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator

from seedb.common.errors import Code, Error
from seedb.protocol.actions import Drag, MouseDrag
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.interact.actions import geometry
from seedb_daemon.interact.actions.act import Act, action
from seedb_daemon.interact.actions.devices import Point
from seedb_daemon.interact.actions.hit_test import HitTest
from seedb_daemon.interact.actions.pointer import begin_at
from seedb_daemon.tabs.frames import Frame
from seedb_daemon.tabs.model.element import Element, PermanentError

_STEP_PIXELS = 16
_FEWEST_STEPS, _MOST_STEPS = 4, 40
# How often the pointer follows a goal that the drag has moved.
_CORRECTIONS = 4
_ANIMATION_MS = 500
# A list may put its item in place only after an animation, or once its server has answered.
_LANDING_SECONDS = 1.5


class Carrier:
    """Moves a held pointer. Once the page starts an HTML5 drag, it sends that drag's events instead."""

    def __init__(self, act: Act, data: Json | None = None) -> None:
        self._act = act
        # What an HTML5 drag carries.
        self.data = data
        self._entered = False

    async def move(self, to: Point) -> None:
        if self.data is None:
            await self._act.send(self._act.mouse.move(to))
            return
        self._act.mouse.at = to
        await self._send("dragOver" if self._entered else "dragEnter")
        self._entered = True

    async def travel(self, to: Point, frame: Frame) -> None:
        """Go in small steps, so that all that lies on the way sees the pointer pass."""
        start = self._act.mouse.at
        steps = min(max(math.ceil(math.dist(start, to) / _STEP_PIXELS), _FEWEST_STEPS), _MOST_STEPS)
        for step in range(1, steps + 1):
            await self.move(Point(*(a + (b - a) * step / steps for a, b in zip(start, to, strict=True))))
            if self.data is not None:
                # Unlike mouse moves, these do not wait for the page to draw.
                await frame.call("nextFrame")

    async def drop(self, frame: Frame) -> bool:
        """End an HTML5 drag. False if the page refuses it, where Chrome would open what was dropped."""
        if self.data is None:
            return True
        await frame.call("watchDrags")
        # A frame in another process takes a drop only after a `dragEnter` of its own.
        for kind in ["dragEnter"] * (not self._entered or bool(frame.parent)) + ["dragOver", "dragOver"]:
            await self._send(kind)
            await frame.call("nextFrame")
        taken = bool(await frame.call("acceptsDrop"))
        await self._send("drop" if taken else "dragCancel")
        self._entered = False
        return taken

    def cancel(self) -> None:
        if self._entered:
            self._event("dragCancel")

    async def _send(self, kind: str) -> None:
        await self._act.send([self._event(kind)])

    def _event(self, kind: str) -> asyncio.Future[Json]:
        x, y = self._act.mouse.at
        modifiers = self._act.keyboard.modifiers
        return self._act.tab.session.send(
            "Input.dispatchDragEvent", type=kind, x=x, y=y, data=self.data, modifiers=modifiers
        )


@contextlib.asynccontextmanager
async def holding(act: Act) -> AsyncIterator[Carrier]:
    """Hold the button down where the pointer is."""
    carrier, session = Carrier(act), act.tab.session
    with act.tab.listening("Input.dragIntercepted", lambda event, _: setattr(carrier, "data", event["data"])):
        session.send("Input.setInterceptDrags", enabled=True)
        try:
            await act.send(act.mouse.down())
            yield carrier
        finally:
            with contextlib.suppress(Error):
                carrier.cancel()
                session.send("Input.setInterceptDrags", enabled=False)
                await act.send(act.mouse.up())


@action(Drag)
async def drag(request: Drag, act: Act) -> str:
    if request.before and request.after:
        raise Error(Code.USAGE, "a drop has one side", "leave out --before or --after")
    side = "before" if request.before else "after" if request.after else "on"
    aim = HitTest(act)

    async def in_sight(element: Element) -> Element:
        await aim.reach(element, enabled=False)
        return element

    async def grab(element: Element) -> Element:
        await aim.hover(element, to_press=True)
        return element

    goal = await act.ready(request.to, in_sight)
    await act.begin(goal)
    source = await act.ready(request.source, grab)
    await goal.call("planDrop", source.id if source.frame is goal.frame else None, side)
    if side != "on" and (await goal.world.call("dropOutcome"))["placed"]:
        await source.world.call("pressResult")
        act.expects_change = False
        return f"{source} is {side} {goal} already"
    async with holding(act) as carrier:
        await aim.confirm_press(source)
        await _lift(carrier, source.frame, act)
        await _bring_to(goal, carrier, act)
        taken = await carrier.drop(goal.frame)
    if side != "on":
        act.checks.append(lambda: _confirm_place(source, side, goal, taken, act))
    elif not taken:
        raise _refused(source, goal)
    return f"dragged {source} {'to' if side == 'on' else side} {goal}"


async def _lift(carrier: Carrier, frame: Frame, act: Act) -> None:
    """Start the drag, before any scrolling takes its source from under the pointer."""
    # Some lists start a drag only after a long press.
    await act.wait_for_timers()
    x, y = act.mouse.at
    for nudge in (2, 4, 8):
        await carrier.move(Point(x + nudge, y + nudge))
    await frame.call("nextFrame")


async def _bring_to(goal: Element, carrier: Carrier, act: Act) -> None:
    for attempt in range(1 + _CORRECTIONS):
        if not (spot := await goal.world.call("dropPoint")):
            if attempt:
                return
            message = f"{goal} went out of sight during the drag"
            raise PermanentError(Code.NOT_VISIBLE, message, "take a new snapshot")
        point = await geometry.to_tab(goal.frame, Point(**spot))
        if attempt and math.dist(point, act.mouse.at) < 2:
            return
        await carrier.travel(point, goal.frame)
        # A list takes no notice of the pointer while its items slide, so it is told again afterwards.
        for _ in range(2):
            await goal.world.call("waitForStableDom", _ANIMATION_MS)
            await act.wait_for_timers()
            await carrier.move(point)


async def _confirm_place(source: Element, side: str, goal: Element, taken: bool, act: Act) -> None:
    loop = asyncio.get_running_loop()
    deadline = loop.time() + min(_LANDING_SECONDS, act.call.remaining - 0.5)
    while (outcome := await act.ask(goal.world.call("dropOutcome"))) and loop.time() < deadline:
        if outcome["placed"]:
            break
        await act.ask(goal.world.call("waitForMutation", 100))
    if outcome and outcome["placed"]:
        act.expects_change = False
    elif not taken:
        raise _refused(source, goal)
    elif not outcome or outcome["placed"] is None:
        act.notes.append("unverified: the two cannot be found in one list now")
    else:
        message = f"{source} was dragged, but it is {outcome['place']}, and not right {side} {goal}"
        raise Error(Code.BAD_VALUE, message, "if the item has a handle, drag that; see: seedb snapshot")


def _refused(source: Element, goal: Element) -> Error:
    return Error(Code.BAD_VALUE, f"{goal} does not take a drop of {source}", "name the drop zone itself")


@action(MouseDrag)
async def mouse_drag(request: MouseDrag, act: Act) -> str:
    end = await begin_at(act, request.to_x, request.to_y)
    frame = await geometry.frame_at(act.tab, end)
    await act.send(act.mouse.move(await begin_at(act, request.x, request.y)))
    async with holding(act) as carrier:
        await carrier.travel(end, frame)
        await carrier.move(end)
        await frame.call("nextFrame")
        if not await carrier.drop(frame):
            act.notes.append("nothing there takes the drop")
    return f"dragged from {request.x:g},{request.y:g} to {end.x:g},{end.y:g}"
