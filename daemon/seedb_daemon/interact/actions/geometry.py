"""Carries points between a frame's viewport and the tab's, through any CSS transforms on the way."""

import asyncio
from collections.abc import AsyncIterator
from typing import NamedTuple

from seedb.common.errors import Code, Error
from seedb.protocol.watching import Box
from seedb_daemon.browsers.cdp import CdpError
from seedb_daemon.interact.actions.devices import Point
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.model.element import Element
from seedb_daemon.tabs.tab import Tab


class Placement(NamedTuple):
    """Where a frame's viewport lies: its origin, and where one pixel across and one down lead."""

    origin: complex = 0
    across: complex = 1
    down: complex = 1j

    def outward(self, point: Point) -> Point:
        moved = self.origin + self.across * point.x + self.down * point.y
        return Point(moved.real, moved.imag)

    def inward(self, point: Point) -> Point:
        offset, area = complex(*point) - self.origin, _cross(self.across, self.down)
        return Point(_cross(offset, self.down) / area, _cross(self.across, offset) / area)


def _cross(one: complex, other: complex) -> float:
    return one.real * other.imag - one.imag * other.real


async def climb(frame: Frame, point: Point) -> AsyncIterator[tuple[Frame, Frame, Point]]:
    """Each frame above this one, with its child and the point in its own viewport."""
    while parent := frame.parent:
        point = (await _within_process(parent)).inward((await _placement(frame, parent)).outward(point))
        yield parent, frame, point
        frame = parent


async def to_tab(frame: Frame, point: Point) -> Point:
    async for _, _, outer in climb(frame, point):
        point = outer
    return point


async def box_of(element: Element) -> Box | None:
    """Where the element lies in the tab's viewport, without scrolling. None if it has gone."""
    try:
        corners = [await to_tab(element.frame, Point(*corner)) for corner in await element.call("boundsOf")]
    except Error:
        return None
    (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))
    return Box(*(round(side, 1) for side in (left, top, right - left, bottom - top)))


async def frame_at(tab: Tab, point: Point) -> Frame:
    """The innermost frame under a point of the tab's viewport."""
    frames = tab.part(Frames)
    frame = frames.main
    while frame.children and (child := frames.by_id.get(await frame.call("frameIdAt", *point))):
        point = (await _placement(child, frame)).inward((await _within_process(frame)).outward(point))
        frame = child
    return frame


async def _within_process(frame: Frame) -> Placement:
    """Chrome measures boxes from the top frame of their process."""
    parent = frame.parent
    return await _placement(frame, parent) if parent and parent.session is frame.session else Placement()


async def _placement(frame: Frame, parent: Frame) -> Placement:
    hidden = Error(Code.NOT_VISIBLE, "the element's frame is hidden", "take a new snapshot")
    try:
        owner = await parent.session.send("DOM.getFrameOwner", frameId=frame.id)
        box, (width, height) = await asyncio.gather(
            parent.session.send("DOM.getBoxModel", backendNodeId=owner["backendNodeId"]),
            frame.call("viewportSize"),
        )
    except CdpError as fault:
        raise hidden from fault
    quad = box["model"]["content"]
    origin, right, _, bottom = (complex(quad[n], quad[n + 1]) for n in range(0, 8, 2))
    if not (width and height and _cross(right - origin, bottom - origin)):
        raise hidden
    return Placement(origin, (right - origin) / width, (bottom - origin) / height)
