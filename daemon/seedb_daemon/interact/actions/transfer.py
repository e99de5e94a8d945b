"""`upload`, `drag` and `mouse drag`."""

import contextlib
import fnmatch
import mimetypes
import os
from collections.abc import Awaitable, Callable
from pathlib import Path

from seedb.common.errors import Code, Error
from seedb.protocol.actions import Drag, MouseDrag, Upload
from seedb_daemon.browsers.cdp import CdpError, Json, Session
from seedb_daemon.interact.actions import geometry
from seedb_daemon.interact.actions.act import Act, action
from seedb_daemon.interact.actions.devices import Point
from seedb_daemon.interact.actions.hit_test import HitTest
from seedb_daemon.interact.actions.pointer import begin_at
from seedb_daemon.tabs.frames import Frame
from seedb_daemon.tabs.model.element import Element, PermanentError

_CHOOSER_SECONDS = 1.5
_DRAG_STEPS = 8
_COPY = 1
# Gives where the goal is now, if the drag itself has moved it from under the pointer.
Follow = Callable[[], Awaitable[Point | None]]


def existing_files(names: list[str], act: Act) -> list[Path]:
    paths = [act.call.caller.path(name) for name in names]
    for path in paths:
        if not path.is_file() or not os.access(path, os.R_OK):
            cause = (
                "is a folder" if path.is_dir() else "cannot be read" if path.exists() else "does not exist"
            )
            raise Error(Code.BAD_VALUE, f"{path} {cause}", "name a file; relative paths start where you are")
    return paths


@action(Upload)
async def upload(request: Upload, act: Act) -> str:
    paths = existing_files(request.files, act)

    async def route_of(element: Element) -> tuple[Element, Json]:
        return element, await element.call("uploadTarget")

    element, route = await act.ready(request.target, route_of)
    if route["input"]:
        await give_files(element.sibling(route["input"]), paths, act)
    else:
        ways = [_through_chooser, _by_dropping] if route["clicks"] else [_by_dropping, _through_chooser]
        if route["refuses"] or not (await ways[0](element, paths, act) or await ways[1](element, paths, act)):
            tried = "" if route["refuses"] else ": a click on it opened no chooser, and it takes no drop"
            hint = "name the file field itself, which may be hidden: input[type=file]"
            raise Error(Code.NOT_EDITABLE, f"{element} takes no files{tried}", hint)
    return f"gave {', '.join(path.name for path in paths)} to {element}"


async def give_files(field: Element, paths: list[Path], act: Act) -> None:
    facts = await field.call("fileInputInfo")
    if facts["disabled"]:
        raise Error(Code.DISABLED, f"{field} is disabled", "do what the page needs first")
    _check_count(paths, facts["multiple"], field)
    await act.begin(field)
    await _set_files(field.world.session, paths, act, objectId=(await field.handle()).object_id)
    act.verified(field)


def _check_count(paths: list[Path], multiple: bool, element: Element) -> None:
    if len(paths) > 1 and not multiple:
        raise Error(Code.BAD_VALUE, f"{element} takes one file at a time", "upload them one by one")


def _is_accepted(name: str, accept: str) -> bool:
    """Whether a chooser would offer this file for that `accept` attribute. An unknown type might be."""
    wanted = [word.strip().lower() for word in accept.split(",") if "/" in word or word.strip()[:1] == "."]
    kind = mimetypes.guess_type(name)[0]
    return not wanted or any(
        name.lower().endswith(one) if one[0] == "." else not kind or fnmatch.fnmatch(kind, one)
        for one in wanted
    )


async def _set_files(session: Session, paths: list[Path], act: Act, **node: object) -> None:
    """Chrome heeds none of the field's attributes here."""
    listed = (await session.send("DOM.describeNode", **node))["node"]["attributes"]
    attributes = dict(zip(listed[::2], listed[1::2], strict=True))
    if "webkitdirectory" in attributes:
        raise Error(Code.UNSUPPORTED, "that field takes a folder, and not files", "look for one for files")
    accept = attributes.get("accept", "")
    if unwanted := [path.name for path in paths if not _is_accepted(path.name, accept)]:
        act.notes.append(f"the field asks for {accept:.100}, so the site may refuse {', '.join(unwanted)}")
    try:
        await act.send([session.send("DOM.setFileInputFiles", files=list(map(str, paths)), **node)])
    except CdpError as fault:
        if "Not allowed" not in fault.reason:
            raise
        hint = 'in chrome://extensions, open seedb\'s Details and turn on "Allow access to file URLs"'
        raise Error(Code.UNSUPPORTED, "Chrome does not let the extension read files", hint) from fault


async def _through_chooser(element: Element, paths: list[Path], act: Act) -> bool:
    await act.ready(element, HitTest(act).click)
    await act.tab.until(lambda: act.happened.chooser, _CHOOSER_SECONDS)
    if not act.happened.chooser:
        return False
    (chooser, session), act.happened.chooser = act.happened.chooser, None
    if "backendNodeId" not in chooser:
        raise Error(
            Code.UNSUPPORTED, f"{element} opens a picker that only a person can use", "try a drop zone"
        )
    _check_count(paths, chooser["mode"] == "selectMultiple", element)
    await _set_files(session, paths, act, backendNodeId=chooser["backendNodeId"])
    act.expects_change = False
    return True


async def _by_dropping(element: Element, paths: list[Path], act: Act) -> bool:
    point = await act.ready(element, HitTest(act).reach)
    await act.begin(element)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": _COPY}
    return await _drop(element.frame, point, data, act)


async def _drop(frame: Frame, point: Point, data: Json, act: Act, follow: Follow | None = None) -> bool:
    """Drop only where the page takes it: anywhere else Chrome would open what was dropped."""

    async def send(kind: str) -> None:
        await act.send(
            [act.tab.session.send("Input.dispatchDragEvent", type=kind, x=point.x, y=point.y, data=data)]
        )

    await frame.call("watchDrags")
    for kind in ("dragEnter", "dragOver", "dragOver"):
        await send(kind)
        await frame.call("nextFrame")
    if follow and (moved := await follow()):
        act.mouse.at = moved
        return await _drop(frame, moved, data, act)
    taken = bool(await frame.call("acceptsDrop"))
    await send("drop" if taken else "dragCancel")
    return taken


@action(Drag)
async def drag(request: Drag, act: Act) -> str:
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

    async def destination() -> tuple[Frame, Point]:
        if not (spot := await goal.call("centerOf")):
            raise PermanentError(
                Code.NOT_VISIBLE, f"{goal} went out of sight during the drag", "take a new snapshot"
            )
        return goal.frame, await geometry.to_tab(goal.frame, Point(**spot))

    # An item of a sortable list makes way, and the drop belongs where it was.
    makes_way = goal.frame is source.frame and await goal.call("isPeerOf", source.id)

    async def follow() -> Point | None:
        with contextlib.suppress(Error):
            if not makes_way and await goal.call("hasLeftCenter"):
                return (await destination())[1]
        return None

    if not await _carry(destination, act, lambda: aim.confirm_press(source), follow):
        raise Error(Code.BAD_VALUE, f"{goal} does not take a drop of {source}", "name the drop zone itself")
    return f"dragged {source} to {goal}"


@action(MouseDrag)
async def mouse_drag(request: MouseDrag, act: Act) -> str:
    end = await begin_at(act, request.to_x, request.to_y)
    frame = await geometry.frame_at(act.tab, end)
    await act.send(act.mouse.move(await begin_at(act, request.x, request.y)))

    async def destination() -> tuple[Frame, Point]:
        return frame, end

    if not await _carry(destination, act):
        act.notes.append("nothing there takes the drop")
    return f"dragged from {request.x:g},{request.y:g} to {end.x:g},{end.y:g}"


async def _carry(
    destination: Callable[[], Awaitable[tuple[Frame, Point]]],
    act: Act,
    confirm_press: Callable[[], Awaitable[None]] | None = None,
    follow: Follow | None = None,
) -> bool:
    """Press, move and let go. If the page starts an HTML5 drag, that is carried on instead.

    False if that drag's drop was refused.
    """
    session, mouse, start = act.tab.session, act.mouse, act.mouse.at
    native: list[Json] = []
    with act.tab.listening("Input.dragIntercepted", lambda event, _: native.append(event["data"])):
        session.send("Input.setInterceptDrags", enabled=True)
        try:
            await act.send(mouse.down())
            if confirm_press:
                await confirm_press()
                # The drag must start before any scrolling takes its source from under the pointer.
                for nudge in (4, 8):
                    await act.send(mouse.move(Point(start.x + nudge, start.y + nudge)))
            frame, end = await destination()
            for step in [*range(1, _DRAG_STEPS + 1), _DRAG_STEPS]:
                if native:
                    break
                share = step / _DRAG_STEPS
                await act.send(
                    mouse.move(
                        Point(start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share)
                    )
                )
            if native:
                mouse.at = end
                return await _drop(frame, end, native[0], act, follow)
            await frame.call("nextFrame")
            if follow and (moved := await follow()):
                await act.send(mouse.move(moved))
                await frame.call("nextFrame")
            return True
        finally:
            with contextlib.suppress(Error):
                session.send("Input.setInterceptDrags", enabled=False)
                await act.send(mouse.up())
