"""Keeps a background tab running and taking input, by focus emulation and a tiny screencast."""

from collections.abc import Awaitable
from typing import Any

from seedb_daemon.browsers.browser import Target
from seedb_daemon.browsers.cdp import Session
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.screencast import Screencast
from seedb_daemon.tabs.tab import Part, Tab
from seedb_daemon.util.tasks import spawn


class Foreground(Part):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        # True of a popup until a later command uses it.
        self._is_opening = False
        tab.on("opened", self._opened)
        tab.on("used", self._used)

    def prepare(self, session: Session) -> list[Awaitable[Any]]:
        if session.kind == "page" and self.tab.settings.focus_emulation:
            if self._is_opening:
                spawn(self._focus_once_open(session))
            else:
                _focus(session)
            # The screencast costs a seventh of Chrome's time, so it starts only once the tab can be covered.
            if self.tab.browser.shows_only(self.tab.target.key):
                self._film_in_company(session)
            else:
                self.tab.part(Screencast).keep_awake()
        return []

    def _opened(self, popup: Tab) -> None:
        popup.part(Foreground)._is_opening = True

    def _used(self) -> None:
        if self._is_opening and self.tab.users == 1:
            self._is_opening = False
            self.tab.wake()

    async def _focus_once_open(self, session: Session) -> None:
        """Emulate focus once a popup has its page. On its first, blank document that can crash the opener."""
        await self.tab.until(lambda: not self._is_opening or self.tab.part(Frames).has_page)
        _focus(session)

    def _film_in_company(self, session: Session) -> None:
        browser = self.tab.browser

        def announced(target: Target) -> None:
            if target.key != self.tab.target.key:
                stop_listening()
                self.tab.part(Screencast).keep_awake()

        def stop_listening() -> None:
            browser.remove_listener("target", announced)
            session.remove_listener("closed", stop_listening)

        browser.on("target", announced)
        session.on("closed", stop_listening)


def _focus(session: Session) -> None:
    session.send("Emulation.setFocusEmulationEnabled", enabled=True)
