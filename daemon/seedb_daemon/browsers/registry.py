"""The connected browsers, and which one a caller gets."""

import asyncio
import contextlib
import shlex
import time

from pyee import EventEmitter

from seedb.common.errors import Code, Error
from seedb.common.places import Places
from seedb.protocol.caller import Caller
from seedb.protocol.profiles import profile_folder
from seedb_daemon.browsers.browser import Browser
from seedb_daemon.browsers.extension.paired import Paired
from seedb_daemon.browsers.launched import LaunchedBrowser
from seedb_daemon.browsers.remote_store import RemoteStore
from seedb_daemon.util.tasks import spawn

DEFAULT_PROFILE = "default"


class Browsers(EventEmitter):
    """Emits "added" with each new `Browser`, and "renamed" with the old and new name of one."""

    def __init__(self, places: Places) -> None:
        super().__init__()
        self.connected: dict[str, Browser] = {}
        self.paired = Paired(places, self)
        self._places = places
        self._launching: dict[str, asyncio.Task[Browser]] = {}

    def add(self, browser: Browser) -> None:
        self.connected[browser.name] = browser
        browser.on("gone", lambda _: self._forget(browser))
        self.emit("added", browser)

    def get(self, name: str) -> Browser:
        if name not in self.connected:
            raise Error(Code.NO_BROWSER, f"no browser {name!r} is connected", "see: seedb browser list")
        return self.connected[name]

    def is_free(self, name: str) -> bool:
        """Whether a paired browser may take this name."""
        taken = name == DEFAULT_PROFILE or name in self.connected
        return not taken and not profile_folder(self._places, name).is_dir()

    async def choose(self, name: str | None, caller: Caller) -> Browser:
        """The browser of this name, or the default one. A profile that is not running is launched."""
        if name and "," in name:
            message = "only `crawl`, `replay` with rows, and commands given `-` take several browsers"
            raise Error(Code.USAGE, message, "name one")
        if name in self.paired.names or (not name and self.paired.installed):
            return await self.paired.choose(name)
        name = name or DEFAULT_PROFILE
        if isinstance(running := self.connected.get(name), LaunchedBrowser):
            running.last_used = time.monotonic()
            # Detects a browser that was just killed, so that it is launched again.
            with contextlib.suppress(Error):
                await running.root.send("Browser.getVersion")
            if running.is_closing:
                await running.close()
        if name in self.connected:
            return self.connected[name]
        # A mistyped name must not become a new, logged-out profile.
        if name != DEFAULT_PROFILE and not profile_folder(self._places, name).is_dir():
            hint = f"see `seedb browser list`, or make it: seedb browser launch {name}"
            if RemoteStore(self._places).has(name):
                hint = f"connect to it again: seedb browser connect {shlex.quote(name)}"
            raise Error(Code.NO_BROWSER, f"there is no browser or profile {name!r}", hint)
        return await self.launch(name, caller, headless=not caller.settings.headed)

    async def launch(self, name: str, caller: Caller, *, headless: bool) -> Browser:
        """Launch a profile. Concurrent callers share one launch, and cancelling a caller does not stop it."""
        if name in self.connected:
            return self.connected[name]
        if name in self.paired.names:
            raise Error(Code.USAGE, f"{name} is the name of the user's own browser", "choose another name")
        if name not in self._launching:
            self._launching[name] = spawn(self._launch(name, caller, headless))
        return await asyncio.shield(self._launching[name])

    def launch_early(self, name: str | None, caller: Caller, started: asyncio.Event) -> None:
        """Begin the launch that `choose` would make, while the daemon starts. It is added once that has."""
        name = name or DEFAULT_PROFILE
        exists = name == DEFAULT_PROFILE or profile_folder(self._places, name).is_dir()
        if exists and not self.paired.was_installed:
            self._launching[name] = spawn(self._launch(name, caller, not caller.settings.headed, started))

    def is_launching(self, name: str) -> bool:
        return name in self._launching

    async def close_all(self) -> None:
        await asyncio.gather(*self._launching.values(), return_exceptions=True)
        await asyncio.gather(*(browser.close() for browser in list(self.connected.values())))
        await self.paired.close()

    async def _launch(
        self, name: str, caller: Caller, headless: bool, started: asyncio.Event | None = None
    ) -> Browser:
        try:
            browser = await LaunchedBrowser.launch(name, self._places, caller, headless)
            if started:
                await started.wait()
        finally:
            del self._launching[name]
        self.add(browser)
        return browser

    def _forget(self, browser: Browser) -> None:
        if self.connected.get(browser.name) is browser:
            del self.connected[browser.name]
