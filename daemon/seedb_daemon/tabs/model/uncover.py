"""Tells the in-page scripts what they cannot see: closed shadow roots, click listeners and frames' ids."""

import asyncio
import contextlib
from collections.abc import Awaitable, Iterable, Iterator
from itertools import starmap
from typing import TypeVar

from seedb_daemon.browsers.cdp import CdpError, DocumentGone, Json, Session
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.world import Handle, World

T = TypeVar("T")

_CLICKS = {"click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "drop"}
_ARGUMENTS_PER_CALL = 500


async def uncover(top: Frame) -> None:
    """Do so for this frame and all others in its process."""
    frames = [frame for frame in top.tab.part(Frames).by_id.values() if frame.session is top.session]
    made = await asyncio.gather(*(frame.world() for frame in frames), return_exceptions=True)
    worlds = {frame: world for frame, world in zip(frames, made, strict=True) if isinstance(world, World)}
    closed_roots = _unless_gone(_closed_roots(top.session, list(worlds.values())))
    await asyncio.gather(_listeners(worlds), closed_roots, *starmap(_frames, worlds.items()))


async def _unless_gone(step: Awaitable[T]) -> T | None:
    """A frame that goes meanwhile is no reason to give up on the page."""
    with contextlib.suppress(DocumentGone, CdpError):
        return await step
    return None


async def _listeners(worlds: dict[Frame, World]) -> None:
    """A node goes only to its own frame. One that a frame above has had first fails every `instanceof`."""
    lists = await asyncio.gather(*map(_unless_gone, starmap(_click_listeners, worlds.items())))
    found = {frame: nodes for frame, nodes in zip(worlds, lists, strict=True) if nodes}
    own = {frame: set(nodes) for frame, nodes in found.items()}
    for frame, nodes in found.items():
        above = frame.parent
        while above:
            own.get(above, set()).difference_update(nodes)
            above = above.parent
    adopting = (_adopt(worlds[frame], "registerListeners", nodes) for frame, nodes in own.items())
    await asyncio.gather(*map(_unless_gone, adopting))


async def _click_listeners(frame: Frame, world: World) -> set[int]:
    """The nodes that listen for clicks, with those of the frames in it."""
    if not frame.context:
        return set()
    if not world.own_document_object:
        own = await world.session.send(
            "Runtime.evaluate", expression="document", uniqueContextId=frame.context
        )
        world.own_document_object = own["result"]["objectId"]
    # Asked about an isolated world's document, Chrome mixes the page's wrappers of nodes into that world.
    found = await world.session.send(
        "DOMDebugger.getEventListeners", objectId=world.own_document_object, depth=-1, pierce=True
    )
    nodes = {one["backendNodeId"] for one in found["listeners"] if one["type"] in _CLICKS}
    changes, others = (
        {one["backendNodeId"] for one in found["listeners"] if one["type"] in types}
        for types in ({"change"}, {"blur", "focusout", "keydown"})
    )
    world.awaiting_change = changes - others
    return nodes


async def _frames(frame: Frame, world: World) -> None:
    async def adopt(child: Frame) -> None:
        owner = await world.session.send("DOM.getFrameOwner", frameId=child.id)
        await world.call("registerFrame", await world.node(owner["backendNodeId"]), child.id)
        world.frame_owners[child.id] = owner["backendNodeId"]

    new = [child for child in frame.children if child.id not in world.frame_owners]
    await asyncio.gather(*(_unless_gone(adopt(child)) for child in new))


async def _closed_roots(session: Session, worlds: list[World]) -> None:
    """Fetching the whole DOM is slow, so it is done only when Chrome counts nodes that scripts cannot."""
    if not worlds:
        return
    if worlds[0].unexplained_nodes is None:
        worlds[0].unexplained_nodes = 0
        session.send("DOM.enable")
    searching = session.send("DOM.performSearch", query="<")
    counts = await asyncio.gather(*(world.call("countNodes") for world in worlds))
    search = await searching
    session.send("DOM.discardSearchResults", searchId=search["searchId"])
    if search["resultCount"] - sum(counts) == worlds[0].unexplained_nodes:
        return
    for world in worlds:
        document = await session.send("Runtime.evaluate", expression="document", contextId=world.context_id)
        tree = await session.send(
            "DOM.describeNode", objectId=document["result"]["objectId"], depth=-1, pierce=True
        )
        await _adopt(world, "registerClosedRoots", _closed_in(tree["node"]))
    recounts = await asyncio.gather(*(world.call("countNodes") for world in worlds))
    worlds[0].unexplained_nodes = search["resultCount"] - sum(recounts)


def _closed_in(document: Json) -> Iterator[int]:
    nodes = [document]
    for node in nodes:
        nodes += node.get("children", []) + node.get("shadowRoots", [])
        if node.get("shadowRootType") == "closed":
            yield node["backendNodeId"]


async def _adopt(world: World, function: str, nodes: Iterable[int]) -> None:
    told = world.told.setdefault(function, set())
    new = set(nodes) - told
    if not new:
        return
    resolved = await asyncio.gather(*(world.node(node) for node in new), return_exceptions=True)
    handles = [handle for handle in resolved if isinstance(handle, Handle)]
    for start in range(0, len(handles), _ARGUMENTS_PER_CALL):
        await world.call(function, *handles[start : start + _ARGUMENTS_PER_CALL])
    for handle in handles:
        world.session.send("Runtime.releaseObject", objectId=handle.object_id)
    told |= new
