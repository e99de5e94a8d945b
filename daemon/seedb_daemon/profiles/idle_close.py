"""Closes a headless browser that has been idle for `close_after` seconds. Its logins stay in its profile.

On macOS, a headless Chrome takes the place of the user's in the Dock, and gets the links that they click.
"""

import asyncio
import time

from seedb_daemon.browsers.browser import Browser
from seedb_daemon.browsers.launched import LaunchedBrowser
from seedb_daemon.core.daemon import Service
from seedb_daemon.tabs.tab import Tab
from seedb_daemon.util.tasks import spawn

_RECHECK_SECONDS = 1


class IdleClose(Service):
    async def start(self) -> None:
        self.daemon.browsers.on("added", self._watch_browser)
        self.daemon.tabs.on("added", self._watch_tab)

    def _watch_browser(self, browser: Browser) -> None:
        if isinstance(browser, LaunchedBrowser) and browser.close_after:
            waiting = spawn(self._close_when_idle(browser))
            browser.on("gone", lambda fault: waiting.cancel())

    def _watch_tab(self, tab: Tab) -> None:
        if isinstance(browser := tab.browser, LaunchedBrowser):
            tab.on("idle", lambda: setattr(browser, "last_used", time.monotonic()))

    async def _close_when_idle(self, browser: LaunchedBrowser) -> None:
        # A running command may have chosen this browser, and not yet have a tab in it.
        while (left := browser.last_used + browser.close_after - time.monotonic()) > 0 or self._is_needed(
            browser
        ):
            await asyncio.sleep(max(left, _RECHECK_SECONDS))
        await browser.close()

    def _is_needed(self, browser: Browser) -> bool:
        tabs = self.daemon.tabs.all.values()
        return bool(self.daemon.running_commands) or any(
            tab.browser is browser and tab.is_at_work() for tab in tabs
        )
