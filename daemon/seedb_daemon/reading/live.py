"""What a tab shows, written out as HTML with its frames in place."""

import asyncio
import re

from seedb.protocol.errors import Error
from seedb.protocol.limits import READ_BYTES, READ_DEPTH, READ_ELEMENTS
from seedb_daemon.browsers.cdp import DocumentGone
from seedb_daemon.page.frames import Frame, Frames
from seedb_daemon.page.navigation import failed
from seedb_daemon.page.requests import Requests
from seedb_daemon.page.settling import settle
from seedb_daemon.page.tab import Tab
from seedb_daemon.page.world import Handle, World
from seedb_daemon.reading.document import Source, check_size
from seedb_daemon.reading.media import check_status
from seedb_daemon.server.dispatch import Call

# How long a page that shows only a placeholder is given, and a frame that does not answer.
_LATE_SECONDS = 5.0
_FRAME_SECONDS = 3.0
_HOSTS_ASKED = 100
_LIMITS = {"depth": READ_DEPTH, "elements": READ_ELEMENTS, "characters": READ_BYTES}
_FRAME = re.compile(r"<seedb-frame (\d+)>")


async def capture(tab: Tab, call: Call, *, just_loaded: bool) -> Source:
    """The top document. Where it is no HTML, the body is its text, if it has any."""
    loop = asyncio.get_running_loop()
    deadline = loop.time() + min(_LATE_SECONDS, call.remaining / 2)
    while True:
        frame = tab.part(Frames).main
        if frame.unreachable:
            sent = tab.part(Requests).documents.get(frame.id)
            check_status((sent and sent.status) or 0, frame.unreachable)
            raise failed(frame.unreachable, (sent and sent.failure) or "the tab shows an error page")
        try:
            if await frame.call("awaitContent", max(0, deadline - loop.time()) * 1000, just_loaded):
                await settle(tab)
            shown = await frame.call("shownDocument")
            text = await _written(frame) if shown["text"] is None else shown["text"]
            break
        except DocumentGone:
            await settle(tab)
    body = text.encode(errors="replace")
    check_size(len(body), "the page", "take one part of it: seedb get text TARGET")
    return Source(frame.url, body, f"{shown['type']}; charset=utf-8", shown["status"] or 200, rendered=True)


async def _written(frame: Frame) -> str:
    world = await frame.world()
    await _open_closed_roots(world)
    children = frame.children
    owners = await asyncio.gather(*(_owner(frame, child) for child in children))
    html = await world.call("writeVisible", _LIMITS, frame.parent_id is None, *owners)
    pieces = _FRAME.split(html)
    pieces[1::2] = await asyncio.gather(*(_framed(children[int(number)]) for number in pieces[1::2]))
    return "".join(pieces)


async def _open_closed_roots(world: World) -> None:
    """A script cannot see a closed shadow root, so Chrome is asked about each likely host."""
    send = world.session.send
    roots: list[Handle] = []
    while True:
        hosts = await world.handle("possibleShadowHosts", _HOSTS_ASKED, *roots)
        assert hosts
        listed = await send("Runtime.getProperties", objectId=hosts.object_id, ownProperties=True)
        ids = [item["value"]["objectId"] for item in listed["result"] if item["name"].isdecimal()]
        nodes = await asyncio.gather(
            *(send("DOM.describeNode", objectId=id, depth=0, pierce=True) for id in ids)
        )
        found = [root for node in nodes for root in node["node"].get("shadowRoots", [])]
        closed = [root["backendNodeId"] for root in found if root["shadowRootType"] == "closed"]
        if not closed:
            return
        roots = await asyncio.gather(*map(world.node, closed))


async def _owner(parent: Frame, child: Frame) -> Handle | None:
    try:
        found = await parent.session.send("DOM.getFrameOwner", frameId=child.id)
        return await (await parent.world()).node(found["backendNodeId"])
    except Error:
        return None


async def _framed(frame: Frame) -> str:
    if frame.unreachable or frame.hidden():
        return ""
    try:
        async with asyncio.timeout(_FRAME_SECONDS):
            return await _written(frame)
    except (TimeoutError, DocumentGone):
        return "<p>(A frame here did not answer.)</p>"
