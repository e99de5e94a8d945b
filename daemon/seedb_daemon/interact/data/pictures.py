"""`shot` and `pdf`."""

import asyncio
import base64
import contextlib
import time
from collections.abc import AsyncIterator
from pathlib import Path

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.files import numbered, private_folder, write_whole
from seedb.protocol.data import Pdf, Saved, Shot
from seedb_daemon.browsers.cdp import CdpError, Json
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.locate import locate
from seedb_daemon.guard.pictures import check_picture
from seedb_daemon.interact.actions import geometry
from seedb_daemon.interact.actions.devices import Point
from seedb_daemon.interact.lazy_content import load_by_scrolling
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.model.element import Element
from seedb_daemon.tabs.model.refs import Refs
from seedb_daemon.tabs.model.view import look
from seedb_daemon.tabs.settle import arrive
from seedb_daemon.tabs.tab import Tab

_FORMATS = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}


@handles(Shot)
async def shot(request: Shot, call: Call) -> Saved:
    kind = _FORMATS.get(Path(request.file or "shot.png").suffix.lower())
    if not kind:
        raise Error(
            Code.BAD_VALUE, f"{request.file} is not a picture's name", "end it in .png, .jpg or .webp"
        )
    if request.quality and kind == "png":
        raise Error(Code.USAGE, "PNG has no --quality", "name a .jpg or .webp file")
    tab = await call.tab()
    await arrive(tab)
    element = await locate(call, request.target) if request.target else None
    if tab.part(Frames).main.loading:
        message = "the page has drawn nothing in time, as when a stylesheet hangs"
        call.if_late = Error(Code.TIMEOUT, message, "give up what is pending: seedb eval 'stop()'")
    # Taking it beyond the viewport resizes the page for a moment, which would upset an action.
    whole = request.full and not element
    async with tab.turn, _unrolled(tab, request.scrolls, call) if whole else contextlib.nullcontext():
        clip, beyond = await _area(tab, element, request.full, call)
        await check_picture(tab, call)
        async with _marks(tab, beyond) if request.marks else contextlib.nullcontext():
            quality = {"quality": request.quality} if request.quality else {}
            taken = await tab.session.send(
                "Page.captureScreenshot", format=kind, clip=clip, captureBeyondViewport=beyond, **quality
            )
    return await _save(taken["data"], request.file, f"{tab.id}.png", call)


@contextlib.asynccontextmanager
async def _unrolled(tab: Tab, scrolls: int, call: Call) -> AsyncIterator[None]:
    """Bring in what loads on scrolling, and stretch the panes that scroll until the block ends."""
    main = tab.part(Frames).main
    await load_by_scrolling(main, call, scrolls, for_picture=True)
    world = await main.world()
    try:
        if await world.call("stretchPanes", limits.SHOT_PIXELS):
            call.note("a pane that scrolls on its own could not be shown whole; scroll it and take another")
        if scrolls and (missing := await world.call("waitForPictures", min(3, call.remaining / 2) * 1000)):
            call.note(f"{missing} of the page's pictures had not loaded")
        yield
    finally:
        world.send("releasePanes")


async def _area(tab: Tab, element: Element | None, full: bool, call: Call) -> tuple[Json, bool]:
    """The part of the page to take, at one pixel a CSS pixel, and whether it reaches past the viewport."""
    corners = await _corners(element) if element else []
    page = await tab.part(Frames).main.call("pageSize")
    x, y, width, height = page["viewport"]
    beyond = full
    if corners:
        xs, ys = zip(*corners, strict=True)
        beyond = min(xs) < 0 or min(ys) < 0 or max(xs) > width or max(ys) > height
        x, y, width, height = x + min(xs), y + min(ys), max(xs) - min(xs), max(ys) - min(ys)
    elif full:
        x, y, (width, height) = 0, 0, page["whole"]
    if max(width, height) > limits.SHOT_PIXELS:
        call.note(f"the picture stops at {limits.SHOT_PIXELS} px, of {max(width, height):.0f}")
    width, height = (min(side, limits.SHOT_PIXELS) for side in (width, height))
    return {"x": x, "y": y, "width": width, "height": height, "scale": 1 / page["density"]}, beyond


async def _corners(element: Element) -> list[Point]:
    if not element.shown:
        raise Error(Code.NOT_VISIBLE, f"{element} is not visible", "open what holds it first")
    return [
        await geometry.to_tab(element.frame, Point(*corner)) for corner in await element.call("cornersOf")
    ]


@contextlib.asynccontextmanager
async def _marks(tab: Tab, beyond: bool) -> AsyncIterator[None]:
    worlds, refs = (await look(tab)).worlds.values(), tab.part(Refs)
    try:
        for world in worlds:
            ids = await world.call("labelableIds", beyond)
            await world.call("drawLabels", [(id, refs.of(world.document, id)) for id in ids])
        yield
    finally:
        for world in worlds:
            world.send("removeLabels")


@handles(Pdf)
async def pdf(request: Pdf, call: Call) -> Saved:
    tab = await call.tab()
    await arrive(tab)
    await check_picture(tab, call, with_title=True)
    try:
        printed = await tab.session.send("Page.printToPDF", printBackground=True, preferCSSPageSize=True)
    except CdpError as fault:
        message = f"this browser cannot print the page: {fault.reason}"
        raise Error(Code.UNSUPPORTED, message, "take a picture: seedb shot --full") from fault
    return await _save(printed["data"], request.file, f"{tab.id}.pdf", call)


async def _save(encoded: str, file: str | None, default: str, call: Call) -> Saved:
    if file:
        path = call.caller.path(file)
    else:
        folder = private_folder(call.daemon.places.state / "shots")
        path = numbered(folder / f"{time.strftime('%Y%m%d-%H%M%S')}-{default}")
    await asyncio.to_thread(write_whole, path, base64.b64decode(encoded), private=not file)
    return Saved(path=str(path))
