"""Sliders. Many pages take the value only when a key or the pointer is let go, so real input moves them."""

import math

from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.interact.actions import geometry
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls.entry import enter, press
from seedb_daemon.interact.actions.controls.field import Field
from seedb_daemon.interact.actions.devices import Point

# How long a slider may take to show that it has moved.
_LAG_MS = 400
_ROUNDS = 40
_KEYS_A_ROUND = 200
# Beyond this many key presses, dragging the thumb near the goal is quicker.
_MOST_KEYS = 60


async def fill_slider(field: Field, act: Act) -> None:
    try:
        goal = float(field.value)
    except ValueError as fault:
        message = f"{field} takes a number, not {field.value[:80]!r}"
        raise Error(Code.BAD_VALUE, message, "give a number") from fault
    state = await field.element.call("sliderState")
    if state["now"] is None:
        message = f"{field} does not say what its value is"
        raise Error(Code.NOT_EDITABLE, message, "move it with `seedb press ArrowRight`, and look")
    if not state["least"] <= goal <= state["most"]:
        message = f"{field} goes from {state['least']:g} to {state['most']:g}"
        raise Error(Code.BAD_VALUE, message, "give a number in that range")
    act.verified(field.element)
    slider = _Slider(field, act, state, goal)
    await slider.move()

    async def check() -> None:
        if (now := await field.ask(act, "sliderState")) and not _is_at(now["now"], goal):
            raise field.refused(f"it is at {now['now']:g}")

    act.checks.append(check)


def _is_at(now: float, goal: float) -> bool:
    return math.isclose(now, goal, abs_tol=1e-9)


class _Slider:
    def __init__(self, field: Field, act: Act, state: Json, goal: float) -> None:
        self._field, self._act, self._state, self._goal = field, act, state, goal
        self._handle = field.element.sibling(state["handle"])

    @property
    def _left(self) -> float:
        """How far it is from the goal."""
        return 0 if _is_at(self._state["now"], self._goal) else self._goal - self._state["now"]

    async def move(self) -> None:
        start = self._state["now"]
        if self._left and self._state["step"] is not None:
            await self._set_one_step_short()
        if self._left and not await self._by_keys():
            for _ in range(4):
                if not self._left or not await self._drag():
                    break
        elif self._state["now"] != start and not self._left:
            await self._let_go()
        if self._left:
            message = (
                f"{self._field} went from {start:g} to {self._state['now']:g}, and not to {self._goal:g}"
            )
            raise Error(Code.BAD_VALUE, message, "give a value on its steps, within what the page allows")
        await self._act.rest()
        if self._field.may_leave:
            await self._field.ask(self._act, "commitField", True)

    async def _let_go(self) -> None:
        """Press and release the thumb where it stands, for a page that hears of no keys."""
        field, act = self._field, self._act
        if not (point := await field.ask(act, "thumbPoint")):
            return
        at = await geometry.to_tab(field.element.frame, Point(**point))
        await act.send(act.mouse.move(at) + act.mouse.down() + act.mouse.up())
        await act.rest()
        self._state = await field.ask(act, "sliderState") or self._state
        # Its steps are finer than a pixel.
        if self._left:
            await self._by_keys()

    async def _set_one_step_short(self) -> None:
        """A native range is set by script, but for the last step."""
        element, step = self._field.element, self._state["step"]
        near = self._goal - math.copysign(step, self._left)
        await self._act.send([element.world.send("setValue", element.id, f"{near:.12g}", not step)])
        await self._act.rest()
        self._state = await self._field.ask(self._act, "sliderState") or self._state

    async def _by_keys(self) -> bool:
        """False if keys do not move it. The first key shows the size of a step, and its direction."""
        if not await self._handle.call("focusElement", "keep"):
            return False
        pairs = [("ArrowRight", "ArrowLeft"), ("ArrowUp", "ArrowDown")]
        for pair in [*pairs, pairs[0][::-1]]:
            up, down = pair
            rising = self._left > 0
            if step := await self._press(up if rising else down, 1):
                break
        else:
            return False
        if (step > 0) != rising:
            up, down = down, up
        if abs(self._left / step) > _MOST_KEYS:
            await self._drag()
        for _ in range(_ROUNDS):
            before = abs(self._left)
            if not (count := min(round(before / abs(step)), _KEYS_A_ROUND)):
                break
            await self._press(up if self._left > 0 else down, count)
            if abs(self._left) >= before:
                break
        return True

    async def _press(self, key: str, times: int) -> float:
        await enter(self._handle, self._act, lambda: press(self._act, key, times), "keep")
        return await self._movement()

    async def _drag(self) -> float:
        element, act = self._field.element, self._act
        track = await element.call("sliderTrack")
        way = track["length"] * self._left / (self._state["most"] - self._state["least"])
        start = await geometry.to_tab(element.frame, Point(track["x"], track["y"]))
        across, down = (way, 0) if track["length"] > 0 else (0, way)
        # A first move of a few pixels starts the drag, even where the goal is nearer than that.
        path = [
            Point(start.x + 6 * bool(across), start.y + 6 * bool(down)),
            Point(start.x + across, start.y + down),
        ]
        await act.send(act.mouse.move(start) + act.mouse.down())
        try:
            for point in path:
                await act.send(act.mouse.move(point))
                await element.world.call("nextFrame")
        finally:
            released = act.mouse.up()
        await act.send(released)
        return await self._movement()

    async def _movement(self) -> float:
        before = self._state["now"]
        await self._field.ask(self._act, "sliderAfterMove", before, _LAG_MS)
        await self._act.rest()
        self._state = await self._field.ask(self._act, "sliderState") or self._state
        return float(self._state["now"] - before)
