"""One browser profile whose extension is connected."""

import asyncio
from collections import defaultdict
from pathlib import Path
from typing import Any

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb_daemon.browsers.browser import Browser, Target
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.browsers.downloads import no_space
from seedb_daemon.browsers.extension.refusals import ended

_POLL_SECONDS = 0.05
# A download with no file after this long means that Chrome is asking the user where to save it.
_ASKING_SECONDS = 10
_HARMLESS = ("safe", "accepted", "allowlistedByPolicy", "deepScannedSafe", "asyncScanning")


class ExtensionBrowser(Browser):
    """The user's browser. It also emits "popup" with each message from the extension's popup."""

    kind = "extension"
    shows_banner = True

    def __init__(self, name: str, root: Session, run: str) -> None:
        super().__init__(name)
        self.root = root
        self.run = run
        self._discarded: dict[str, Error] = {}
        root.on("target", lambda target: self.emit("target", msgspec.convert(target, Target)))
        root.on("closed tab", lambda event: self.emit("closed", event["key"]))
        root.on("replaced tab", lambda event: self.emit("replaced", event["key"], event["by"]))
        root.on("download", lambda event: self.emit("download", event))
        root.on("popup", lambda said: self.emit("popup", said))
        root.on("detached", self._detached)
        root.on("closed", lambda: self.emit("gone", root.fault))

    def show(self, **parts: Any) -> None:
        """Send values to the popup, which reads them from `state.shown`."""
        self.root.send("show", **parts)

    async def chrome(self, api: str, *args: Any) -> Any:
        """Call one of the extension APIs that worker.js passes on."""
        return (await self.root.send("chrome", api=api, args=args))["value"]

    async def targets(self) -> list[Target]:
        return msgspec.convert((await self.root.send("list"))["targets"], list[Target])

    async def windows(self) -> dict[int, list[str]]:
        found = defaultdict(list)
        for tab in await self.chrome("tabs.query", {}):
            found[tab["windowId"]].append(str(tab["id"]))
        return found

    async def open_tab(self, owner: str, *, new_window: bool = False) -> Target:
        return msgspec.convert(await self.root.send("open", owner=owner, newWindow=new_window), Target)

    async def close_tab(self, key: str) -> None:
        await self.root.send("close", tabId=int(key))

    async def activate(self, key: str) -> None:
        await self.root.send("activate", tabId=int(key))

    async def attach(self, key: str, *, own: bool) -> Session:
        return self.root.child((await self.root.send("attach", tabId=int(key), own=own))["sessionId"], "page")

    def detach(self, key: str, session: Session) -> None:
        session.close(Error(Code.NO_TAB, "seedb let go of the idle tab", "run the command again"))
        self.root.send("detach", tabId=int(key), reason="idle")

    async def downloaded(self, guid: str, url: str) -> Path:
        loop = asyncio.get_running_loop()
        patience = loop.time() + _ASKING_SECONDS
        # Polled: no event tells that Chrome is waiting for the user.
        while True:
            item = (await self.root.send("download", guid=guid))["item"] or {}
            if guid in self._discarded:
                raise self._discarded[guid]
            if item.get("state") == "complete":
                return Path(item["filename"])
            if fault := _stuck(item, url[:200], late=loop.time() > patience):
                raise fault
            await asyncio.sleep(_POLL_SECONDS)

    def discard_download(self, guid: str, why: Error, *, even_finished: bool) -> None:
        self._discarded[guid] = why
        if len(self._discarded) > limits.LOGGED_ENTRIES:
            del self._discarded[next(iter(self._discarded))]
        self.root.send("discard download", guid=guid, evenFinished=even_finished)

    async def close(self) -> None:
        """The browser is the user's, so it stays. Its extension lets go of every tab as the socket closes."""
        self.root.close(Error(Code.BROWSER_GONE, f"seedb let go of {self.name}", "run the command again"))

    def _detached(self, event: Json) -> None:
        if session := self.root.connection.sessions.get(event["sessionId"]):
            session.close(ended(event["reason"]))


def _stuck(item: Json, url: str, *, late: bool) -> Error | None:
    if item.get("error") == "FILE_NO_SPACE":
        return no_space(url, "Chrome's download folder")
    if item.get("state") == "interrupted":
        return Error(Code.NETWORK, f"the download of {url} failed: {item.get('error')}", "try it again")
    if item.get("danger", "safe") not in _HARMLESS:
        message = f"Chrome holds back the download of {url} as unsafe ({item['danger']})"
        return Error(Code.UNSUPPORTED, message, "the user can keep it in chrome://downloads")
    if late and not item.get("filename"):
        hint = (
            'in chrome://settings/downloads turn off "Ask where to save each file", '
            "and allow the site in chrome://settings/content/automaticDownloads"
        )
        return Error(Code.UNSUPPORTED, f"Chrome is asking the user about the download of {url}", hint)
    return None
