"""Spares an action its first look, where the command just before it ended with one."""

import asyncio
import contextlib

from seedb_daemon.browsers.cdp import DocumentGone
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.model.view import View
from seedb_daemon.tabs.tab import Part, Tab

# js/changes.js sees neither an edited style sheet nor a new listener, so a view is trusted only briefly.
_FRESH_SECONDS = 0.25


class LastView(Part):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self._view: View | None = None
        self._commands_since = 0
        self._expiry: asyncio.TimerHandle | None = None
        tab.on("used", self._used)
        # What has come may be a style sheet or a script.
        tab.on("Network.loadingFinished", self._forget)

    def keep(self, view: View) -> None:
        """Call with a view of the whole page, after which the command does nothing more to it."""
        self._forget()
        if self.tab.users == 1:
            self._view, self._commands_since = view, 0
            self._expiry = asyncio.get_running_loop().call_at(view.time + _FRESH_SECONDS, self._forget)

    async def take(self) -> View | None:
        """That view, if the page is still as it shows it."""
        view, main = self._view, self.tab.part(Frames).main
        self._forget()
        if not view or main.children or main.navigating or main.parsing_since or view.url != main.url:
            return None
        with contextlib.suppress(DocumentGone):
            if view.worlds == {main: await main.world()} and await main.call("isAsWalked"):
                return view
        return None

    def _used(self) -> None:
        self._commands_since += 1
        if self._commands_since > 1:
            self._forget()

    def _forget(self, *_: object) -> None:
        self._view = None
        if self._expiry:
            self._expiry.cancel()
