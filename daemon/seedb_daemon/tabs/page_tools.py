"""The WebMCP tools that a tab's frames offer."""

from collections.abc import Awaitable
from typing import Any

from seedb.common import limits
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.tab import Part, Tab


class PageTools(Part):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        # CDP's description of each, by its frame's id and its name.
        self._tools: dict[tuple[str, str], Json] = {}
        self.is_cut = False
        # The frames whose loading was seen. Of the others, Chrome lists only the top one of each process.
        self._followed: set[str] = set()
        tab.on("WebMCP.toolsAdded", self._added)
        tab.on("WebMCP.toolsRemoved", self._removed)
        tab.on("Page.frameNavigated", self._navigated)

    def prepare(self, session: Session) -> list[Awaitable[Any]]:
        if session.kind == "page":
            self._tools, self._followed = {}, set()
        if session.kind in ("page", "iframe"):
            # Not awaited: an older browser has no such command.
            session.send("WebMCP.enable")
        return []

    def offered(self) -> list[tuple[Frame, Json]]:
        """Each tool with its frame, except those of frames that the policy hides."""
        frames = self.tab.part(Frames).by_id
        found = [(frames.get(id), tool) for (id, _), tool in self._tools.items()]
        return [(frame, tool) for frame, tool in found if frame and not frame.hidden()]

    @property
    def may_lack_some(self) -> bool:
        frames = self.tab.part(Frames).by_id.values()
        inner = [frame for frame in frames if frame.parent and frame.parent.session is frame.session]
        return any(frame.id not in self._followed and frame.url.startswith("http") for frame in inner)

    def _added(self, event: Json, session: Session) -> None:
        for tool in event["tools"]:
            if len(self._tools) < limits.PAGE_TOOLS:
                self._tools[tool["frameId"], tool["name"]] = tool
            else:
                self.is_cut = True

    def _removed(self, event: Json, session: Session) -> None:
        for tool in event["tools"]:
            self._tools.pop((tool["frameId"], tool["name"]), None)

    def _navigated(self, event: Json, session: Session) -> None:
        frame = event["frame"]
        if "parentId" in frame:
            self._followed.add(frame["id"])
            self._tools = {key: tool for key, tool in self._tools.items() if key[0] != frame["id"]}
        else:
            self._tools, self._followed, self.is_cut = {}, set(), False
        if event.get("type") == "BackForwardCacheRestore":
            # The page registers nothing again, and only a new start makes Chrome list what it has.
            session.send("WebMCP.disable")
            session.send("WebMCP.enable")
