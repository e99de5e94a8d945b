"""A browser that is driven through its own DevTools connection."""

import asyncio
import contextlib
from pathlib import Path

from seedb.common.errors import Code, Error
from seedb_daemon.browsers.browser import Browser, Target
from seedb_daemon.browsers.cdp import CdpError, Connection, Json, Session
from seedb_daemon.browsers.downloads import Downloads


class DevtoolsBrowser(Browser):
    tracks_downloads = Downloads

    def __init__(self, name: str, connection: Connection, downloads: Path) -> None:
        super().__init__(name)
        self.root = connection.root
        self._downloads = self.tracks_downloads(self.root, downloads)
        # CDP does not say which tab is in front, so this is the last one known to have come there.
        self._active: str | None = None
        self.keys: set[str] = set()
        self.root.on("Target.targetCreated", self._announce)
        self.root.on("Target.targetInfoChanged", self._announce)
        self.root.on("Target.targetDestroyed", self._destroyed)
        self.root.on("Browser.downloadWillBegin", lambda event: self.emit("download", event))
        self.root.on("closed", lambda: self.emit("gone", self.root.fault))

    async def start(self) -> None:
        discovering = self.root.send("Target.setDiscoverTargets", discover=True, filter=[{"type": "page"}])
        await asyncio.gather(discovering, self._start_downloads())

    async def _start_downloads(self) -> None:
        await self._downloads.start()

    async def targets(self) -> list[Target]:
        found = await self.root.send("Target.getTargets")
        return [self._target(info) for info in found["targetInfos"] if self._is_tab(info)]

    async def windows(self) -> dict[int, list[str]]:
        found: dict[int, list[str]] = {}
        for target in await self.targets():
            with contextlib.suppress(CdpError):
                window = await self.root.send("Browser.getWindowForTarget", targetId=target.key)
                found.setdefault(window["windowId"], []).append(target.key)
        return found

    async def open_tab(self, owner: str, *, new_window: bool = False) -> Target:
        where = {"newWindow": True} if new_window else {}
        try:
            made = await self.root.send("Target.createTarget", url="about:blank", background=True, **where)
        except CdpError as fault:
            if "Failed to open" not in fault.reason:
                raise
            raise Error(Code.BROWSER_GONE, f"the browser {self.name} is closing", "try again") from fault
        return self._target({"targetId": made["targetId"], "url": "about:blank", "title": ""})

    async def close_tab(self, key: str) -> None:
        with contextlib.suppress(CdpError):
            await self.root.send("Target.closeTarget", targetId=key)

    async def activate(self, key: str) -> None:
        await self.root.send("Target.activateTarget", targetId=key)
        self._active = key

    async def attach(self, key: str, *, own: bool) -> Session:
        try:
            attached = await self.root.send("Target.attachToTarget", targetId=key, flatten=True)
        except CdpError as fault:
            raise Error(Code.NO_TAB, "the tab was closed", "see the others: seedb tab list") from fault
        return self.root.child(attached["sessionId"], "page")

    async def downloaded(self, guid: str, url: str) -> Path:
        return await self._downloads.finished(guid)

    def discard_download(self, guid: str, why: Error, *, even_finished: bool) -> None:
        self._downloads.discard(guid, why, even_finished=even_finished)

    def _target(self, info: Json) -> Target:
        key = info["targetId"]
        self._active = self._active or key
        opener = info.get("openerId")
        return Target(
            key=key, url=info["url"], title=info["title"], active=key == self._active, opener=opener
        )

    def _announce(self, event: Json) -> None:
        if self._is_tab(event["targetInfo"]):
            self.keys.add(event["targetInfo"]["targetId"])
            self.emit("target", self._target(event["targetInfo"]))

    def _destroyed(self, event: Json) -> None:
        self.keys.discard(event["targetId"])
        if self._active == event["targetId"]:
            self._active = None
        self.emit("closed", event["targetId"])

    def _is_tab(self, info: Json) -> bool:
        # A subtype marks a prerendered page.
        is_page = info["type"] == "page" and not info.get("subtype")
        return is_page and not info["url"].startswith("devtools://")
