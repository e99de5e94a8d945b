"""Brings the pointer to an element, and presses only if the press would reach it."""

import asyncio
import itertools
from collections.abc import Sequence

from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import DocumentGone, Json
from seedb_daemon.interact.actions import geometry
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.devices import Point
from seedb_daemon.interact.actions.keys import Key
from seedb_daemon.tabs.frames import Frame
from seedb_daemon.tabs.model.element import Element, PermanentError, TransientError
from seedb_daemon.tabs.world import World


class HitTest:
    """Attempts at one target. Each failure is an error that `Act.ready` may wait out."""

    def __init__(self, act: Act) -> None:
        self._act = act
        self._attempts = itertools.count()
        self._leaves_field = False

    async def reach(self, element: Element, *, enabled: bool = True, keyboard: bool = False) -> Point:
        """Scroll it into view, and give a point of the tab that belongs to it through every frame above."""
        needs = {"enabled": enabled, "keyboard": keyboard, "attempt": next(self._attempts)}
        aimed = await _unless_replaced(element, "findClickPoint", {**needs, "pattern": element.words})
        if aimed.get("mayFollowFocus") and self._act.call.request.acts:
            # A map or a carousel brings what has the focus into view, in time for the next attempt.
            await self._act.begin(element)
            await element.call("focusElement", "keep")
        _raise_problem(aimed, element, element.frame, element.world)
        if not aimed["spot"]:
            return Point(0, 0)
        point = Point(**aimed["spot"])
        async for parent, child, outer in geometry.climb(element.frame, point):
            world = await parent.world()
            _raise_problem(await world.call("hitTestFrame", child.id, *outer), element, parent, world)
            point = outer
        return point

    async def hover(self, element: Element, *, to_press: bool = False) -> Point:
        point = await self.reach(element, enabled=to_press)
        await self._act.begin(element)
        await asyncio.gather(*self._act.mouse.move(point))
        if not (held := await _unless_replaced(element, "confirmClickPoint", to_press)):
            raise _unsteady(element)
        self._leaves_field = held["leavesField"]
        return point

    async def click(
        self, element: Element, button: str = "left", times: int = 1, holding: Sequence[Key] = ()
    ) -> Element:
        await self.hover(element, to_press=True)
        if self._leaves_field and (button, times) == ("left", 1) and not holding:
            await self._click_following(element)
        else:
            await self._act.send(self._act.mouse.click(button, times, holding))
        await self.confirm_press(element)
        return element

    async def _click_following(self, element: Element) -> None:
        """The field that the press leaves may show a message, which moves the target."""
        mouse = self._act.mouse
        try:
            await self._act.send(mouse.down())
            if spot := await self._act.ask(element.call("pointAfterMove")):
                mouse.at = await geometry.to_tab(element.frame, Point(**spot))
        finally:
            released = mouse.up()
        await self._act.send(released)

    async def confirm_press(self, element: Element) -> None:
        verdict = await self._act.ask(element.world.call("pressResult"))
        if verdict == "missed":
            # The page saw none of it, so another try is safe.
            raise _unsteady(element)
        if verdict == "halved":
            message = f"{element} was clicked only once: that brought another control under the pointer"
            raise PermanentError(Code.COVERED, message, "see what the one click did: seedb snapshot --diff")
        if verdict == "slipped":
            self._act.notes.append(
                f"{element} moved or was replaced while the button was down, so it may not count"
            )
        if verdict == "unseen":
            message = f"the click was sent, but {element} did not get it: something else took it"
            raise PermanentError(
                Code.COVERED, message, "see what it did before repeating it: seedb snapshot --diff"
            )


async def _unless_replaced(element: Element, function: str, argument: object) -> Json:
    """An element that is re-rendered at this very moment is looked for afresh."""
    try:
        return await element.call(function, argument)  # type: ignore[no-any-return]
    except Error as error:
        if error.code == Code.STALE_REF and not isinstance(error, DocumentGone):
            raise TransientError(
                error.code, f"{element} keeps being replaced", "try again when the page is at rest"
            ) from error
        raise


def _unsteady(element: Element) -> Error:
    message = f"{element} keeps moving, or something comes over it as the pointer arrives"
    return TransientError(
        Code.NOT_VISIBLE, message, "wait for the page to rest, or use `seedb mouse click X Y`"
    )


def _raise_problem(told: Json, element: Element, frame: Frame, world: World) -> None:
    reason = f": {told['reason']}" if "reason" in told else ""
    match told.get("problem"):
        case "NOT_VISIBLE":
            hint = "open the menu, tab or section that holds it; see `seedb snapshot -i`"
            raise Error(Code.NOT_VISIBLE, f"{element} is not visible{reason}", hint)
        case "DISABLED":
            hint = "do what the page needs first, such as filling required fields"
            raise Error(Code.DISABLED, f"{element} is disabled{reason}", hint)
        case "FILLED":
            hint = f"name the one that you mean: seedb snapshot {element.ref}"
            raise Error(
                Code.COVERED, f"a click anywhere on {element} would land on a control inside it", hint
            )
        case "COVERED":
            cover = Element(frame, world, **told["cover"])
            if told["closer"]:
                closer = Element(frame, world, **told["closer"])
                hint = f"close it first with its {closer}: seedb click {closer.ref}"
            else:
                hint = f"try `seedb press Escape`, or look at it: seedb snapshot {cover.ref}"
            raise Error(Code.COVERED, f"{element} is covered by {cover}", hint)
