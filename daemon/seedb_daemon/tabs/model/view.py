"""Walks a tab's frames and joins them into one view of the page."""

import asyncio
import contextlib
import functools
from collections.abc import Iterator

from msgspec import Struct

from seedb.common import limits
from seedb.protocol import rpc
from seedb_daemon.browsers.cdp import DocumentGone
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.model import tree
from seedb_daemon.tabs.model.refs import Refs
from seedb_daemon.tabs.model.uncover import uncover
from seedb_daemon.tabs.settle import arrive
from seedb_daemon.tabs.tab import Tab
from seedb_daemon.tabs.world import World


class _FrameTree(Struct):
    title: str
    url: str
    scroll: str
    loading: bool
    parts: list[tree.Part]
    # The values of its password, card and one-time-code fields, whoever typed them.
    secrets: list[str]


class View:
    """The page at one moment. `worlds` has the frames on show, the top one first."""

    def __init__(self, walked: _FrameTree, worlds: dict[Frame, World]) -> None:
        self.title, self.url, self.scroll, self.parts = walked.title, walked.url, walked.scroll, walked.parts
        # The page is an empty shell, or shows little but a sign of loading.
        self.loading = walked.loading
        self.worlds = worlds
        self.time = asyncio.get_running_loop().time()
        self.document = next(iter(worlds.values())).document

    @functools.cached_property
    def lines(self) -> list[tree.Line]:
        return tree.render(self.parts, self.document)

    @functools.cached_property
    def interactive_lines(self) -> list[tree.Line]:
        return tree.render(self.parts, self.document, interactive=True)


async def look(tab: Tab) -> View:
    while True:
        await arrive(tab)
        try:
            view = await look_within(tab.part(Frames).main)
        except DocumentGone:
            await tab.until(lambda: tab.part(Frames).main.navigating, 0.05)
            continue
        tab.part(Refs).follow(view.document)
        view.url = tab.part(Frames).main.unreachable or view.url
        return view


async def look_within(frame: Frame, element_id: int | None = None) -> View:
    """A view of one frame, or of one element in it."""
    return View(*await _walk(frame, element_id, first_in_process=True))


async def _walk(
    frame: Frame, id: int | None, first_in_process: bool
) -> tuple[_FrameTree, dict[Frame, World]]:
    if first_in_process:
        await uncover(frame)
    world = await frame.world()
    walked = rpc.decode((await world.call("snapshot", limits.PAGE_ELEMENTS, id)).encode(), _FrameTree)
    for value in walked.secrets:
        frame.tab.emit("secret", value)
    worlds = {frame: world}
    if frame.children:
        for inner in await asyncio.gather(*(_fill(node, frame) for node in _iframes(walked.parts))):
            worlds.update(inner)
    return walked, worlds


async def _fill(node: tree.Node, parent: Frame) -> dict[Frame, World]:
    frame = parent.tab.part(Frames).by_id.get(node.frame or "")
    if not frame or frame.hidden() or frame.unreachable:
        node.states.append("not shown" if frame and frame.hidden() else "not loaded")
        return {}
    try:
        async with contextlib.nullcontext() if frame.session is parent.session else frame.briefly():
            walked, worlds = await _walk(frame, None, frame.session is not parent.session)
    except (TimeoutError, DocumentGone):
        node.states.append("crashed" if frame.session.crash else "loading or busy")
        return {}
    node.children, node.document = walked.parts, worlds[frame].document
    if "lazy" in node.states:
        node.states = [] if walked.parts else ["loads once it is scrolled to"]
    return worlds


def _iframes(parts: list[tree.Part]) -> Iterator[tree.Node]:
    for part in parts:
        if isinstance(part, tree.Node):
            yield from [part] if part.role == "iframe" else _iframes(part.children)
