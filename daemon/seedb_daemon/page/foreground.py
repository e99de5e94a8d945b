"""A tab that is not in front drops input and stops animating, unless it has focus and is being filmed."""

from collections.abc import Awaitable
from typing import Any

from seedb_daemon.browsers.browser import Target
from seedb_daemon.browsers.cdp import Session
from seedb_daemon.page.tab import Part


class Foreground(Part):
    def prepare(self, session: Session) -> list[Awaitable[Any]]:
        if session.kind == "page" and self.tab.settings.focus_emulation:
            session.send("Emulation.setFocusEmulationEnabled", enabled=True)
            # Filming takes a seventh of Chrome's time, so it waits until the tab can be covered.
            if self.tab.browser.shows_only(self.tab.target.key):
                self._film_in_company(session)
            else:
                _film(session)
        return []

    def _film_in_company(self, session: Session) -> None:
        browser = self.tab.browser

        def announced(target: Target) -> None:
            if target.key != self.tab.target.key:
                stop_listening()
                _film(session)

        def stop_listening() -> None:
            browser.remove_listener("target", announced)
            session.remove_listener("closed", stop_listening)

        browser.on("target", announced)
        session.on("closed", stop_listening)


def _film(session: Session) -> None:
    session.send("Page.startScreencast", format="jpeg", quality=1, maxWidth=16, maxHeight=16)
