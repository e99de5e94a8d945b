"""`click`, `hover` and the `mouse` commands."""

from seedb.common.errors import Code, Error
from seedb.protocol.actions import Click, Hover, MouseClick, MouseDown, MouseMove, MouseUp, MouseWheel
from seedb_daemon.interact.actions import geometry, keys
from seedb_daemon.interact.actions.act import Act, action
from seedb_daemon.interact.actions.controls.native_select import list_options
from seedb_daemon.interact.actions.devices import Point
from seedb_daemon.interact.actions.hit_test import HitTest
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.model.element import Element


@action(Click)
async def click(request: Click, act: Act) -> str:
    if request.right and request.middle:
        raise Error(Code.USAGE, "a click has one button", "leave out --right or --middle")
    holding = keys.modifiers(request.modifiers)
    button = "right" if request.right else "middle" if request.middle else "left"
    act.wants_download = request.download or request.save is not None
    act.save_in = act.call.caller.path(request.save) if request.save else None
    if act.save_in:
        act.save_in.mkdir(parents=True, exist_ok=True)
    aim = HitTest(act)

    async def attempt(element: Element) -> str:
        if button == "left" and (listed := await list_options(element, act)):
            return listed
        await aim.click(element, button, 1 + request.double, holding)
        how = "double-" if request.double else "" if button == "left" else f"{button}-"
        return f"{how}clicked {element}"

    return await act.ready(request.target, attempt)


@action(Hover)
async def hover(request: Hover, act: Act) -> str:
    aim = HitTest(act)

    async def attempt(element: Element) -> str:
        point = await aim.hover(element)
        # A real pointer moves more than once, and some charts use the first move only to get ready.
        await act.ask(element.frame.call("nextFrame"))
        await act.send(act.mouse.move(point))
        return f"hovered over {element}"

    return await act.ready(request.target, attempt)


async def begin_at(act: Act, x: float, y: float) -> Point:
    await act.look()
    width, height = await act.tab.part(Frames).main.call("viewportSize")
    if not (0 <= x < width and 0 <= y < height):
        message = f"{x:g},{y:g} is outside the viewport, which is {width}×{height}"
        raise Error(Code.BAD_VALUE, message, "scroll first; points count from the viewport's corner")
    await act.begin(await geometry.frame_at(act.tab, Point(x, y)))
    return Point(x, y)


@action(MouseClick)
async def mouse_click(request: MouseClick, act: Act) -> str:
    point = await begin_at(act, request.x, request.y)
    under = await act.tab.part(Frames).main.call("describeElementAt", *point)
    await act.send(act.mouse.move(point) + act.mouse.click(request.button, 1 + request.double))
    return f"clicked at {point.x:g},{point.y:g}, on {under}"


@action(MouseMove)
async def mouse_move(request: MouseMove, act: Act) -> str:
    act.expects_change = False
    await act.send(act.mouse.move(await begin_at(act, request.x, request.y)))
    return f"moved to {request.x:g},{request.y:g}"


@action(MouseDown, MouseUp)
async def mouse_button(request: MouseDown | MouseUp, act: Act) -> str:
    if (request.x is None) != (request.y is None):
        raise Error(Code.USAGE, "a point needs both X and Y", "give both, or neither")
    x, y = act.mouse.at if request.x is None or request.y is None else (request.x, request.y)
    point, down = await begin_at(act, x, y), isinstance(request, MouseDown)
    act.expects_change = False
    await act.send(act.mouse.move(point) + (act.mouse.down if down else act.mouse.up)(request.button))
    return f"{request.button} button {'down' if down else 'up'} at {x:g},{y:g}"


@action(MouseWheel)
async def mouse_wheel(request: MouseWheel, act: Act) -> str:
    if not request.deltas:
        raise Error(Code.USAGE, "the wheel needs a distance", "write `mouse wheel X Y DY`")
    across, down = [0, *request.deltas][-2:]
    act.expects_change = False
    await act.send(act.mouse.move(await begin_at(act, request.x, request.y)) + act.mouse.wheel(across, down))
    return f"turned the wheel by {across:g},{down:g}"
