"""The extension's popup, in every paired browser: what it shows, and what the user chooses there."""

from collections.abc import Callable
from typing import Any

from seedb_daemon.browsers.browser import Browser
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.browsers.extension.driver import ExtensionBrowser
from seedb_daemon.core.daemon import Daemon, Service


class Popups(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self._shown: dict[str, list[Json]] = {}
        self._choices: dict[str, Callable[[str], Any]] = {}
        daemon.browsers.on("added", self._serve)

    def show(self, part: str, texts: dict[str, str]) -> None:
        """Replace one of the popup's lists with these texts, each under its id."""
        self._shown[part] = [{"id": id, "text": text} for id, text in texts.items()]
        for browser in self.daemon.browsers.connected.values():
            if isinstance(browser, ExtensionBrowser):
                browser.show(**{part: self._shown[part]})

    def on_choice(self, choice: str, act: Callable[[str], Any]) -> None:
        """Call `act` with an item's id when the user presses its button of this name."""
        self._choices[choice] = act

    def _serve(self, browser: Browser) -> None:
        if isinstance(browser, ExtensionBrowser):
            browser.on("popup", self._chosen)
            browser.show(**self._shown)

    def _chosen(self, said: Json) -> None:
        for choice in said.keys() & self._choices.keys():
            self._choices[choice](said[choice])
