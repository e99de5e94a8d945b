"""Lets go of an idle tab, so that Chrome's debugging banner goes away. The next command attaches again."""

import asyncio

from seedb_daemon.tabs.tab import Part, Tab

_SOONEST_RECHECK_SECONDS = 1


class IdleDetach(Part):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self._timer: asyncio.TimerHandle | None = None
        if tab.browser.shows_banner:
            tab.on("idle", self._wait)
            tab.on("closed", self._cancel)
            # The command that attached may have given up already.
            self._wait()

    def _cancel(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _wait(self, at_least: float = 0) -> None:
        self._cancel()
        if seconds := self.tab.settings.detach_after:
            self._timer = asyncio.get_running_loop().call_later(max(seconds, at_least), self._detach)

    def _detach(self) -> None:
        tab = self.tab
        if tab.users or not tab.sessions:
            return
        if tab.is_at_work():
            self._wait(_SOONEST_RECHECK_SECONDS)
        else:
            tab.browser.detach(tab.target.key, tab.session)
