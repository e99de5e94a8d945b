"""Stops downloads that agents' pages may not make: from denied sites, too many, or for a closed tab."""

import functools
from collections import deque

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb_daemon.browsers.browser import Browser
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.core.daemon import Service
from seedb_daemon.guard import pages
from seedb_daemon.guard.rules import PolicyFile, sites_of
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.tab import Part, Tab

_DENIED = Error(
    Code.DENIED, "the download was stopped: the policy denies its site", "do not repeat it; tell the user"
)
_TOO_MANY = Error(
    Code.TOO_LARGE,
    f"the page started over {limits.DOWNLOADS_PER_ACTION} downloads; the later ones were stopped",
    "save files one by one: seedb download URL",
)
_CLOSED = Error(Code.NO_TAB, "the download was stopped, since its tab was closed", "start it again")


class TabDownloads(Part):
    """The downloads of a tab, and of the popups that it opened."""

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        # None until an action, so a page that is only read saves nothing.
        self._allowance = 0
        self._seen: deque[str] = deque(maxlen=limits.LOGGED_ENTRIES)
        self._admitted: deque[str] = deque(maxlen=limits.LOGGED_ENTRIES)
        tab.on("closing", self._stop_unfinished)

    def allow(self) -> None:
        """Called for each action, which may start this many."""
        self._allowance = limits.DOWNLOADS_PER_ACTION

    def began(self, guid: str, *, denied: bool) -> None:
        """Both the page and the browser may tell of one download."""
        if guid in self._seen:
            return
        self._seen.append(guid)
        if not denied and (payer := self._with_allowance()):
            payer._allowance -= 1
            self._admitted.append(guid)
        else:
            self.tab.browser.discard_download(guid, _DENIED if denied else _TOO_MANY, even_finished=True)

    def _with_allowance(self) -> "TabDownloads | None":
        if self._allowance:
            return self
        return self.tab.opener.part(TabDownloads)._with_allowance() if self.tab.opener else None

    def _stop_unfinished(self) -> None:
        for guid in self._admitted:
            self.tab.browser.discard_download(guid, _CLOSED, even_finished=False)


class DownloadGuard(Service):
    async def start(self) -> None:
        self.daemon.browsers.on("added", self._follow_browser)
        self.daemon.tabs.on("added", self._follow_tab)
        for browser in self.daemon.browsers.connected.values():
            self._follow_browser(browser)
        for tab in self.daemon.tabs.all.values():
            self._follow_tab(tab)

    def _follow_browser(self, browser: Browser) -> None:
        browser.on("download", functools.partial(self._began_in_browser, browser))

    def _follow_tab(self, tab: Tab) -> None:
        tab.on("Page.downloadWillBegin", lambda event, _: self._began(tab, event))

    def _began_in_browser(self, browser: Browser, event: Json) -> None:
        """A popup that turns into a download is not attached to, so only the browser tells of it."""
        if tab := self.daemon.tabs.by_key(browser, event["frameId"]):
            self._began(tab, event)

    def _began(self, tab: Tab, event: Json) -> None:
        # What the user downloads in a tab that they control is theirs.
        if tab.is_in_users_hands:
            return
        frame = tab.part(Frames).by_id.get(event["frameId"])
        sites = sites_of(event["url"]) + (pages.sites_around(frame) if frame else pages.sites_of_tab(tab))
        denied = self.daemon.service(PolicyFile).level_of_sites(sites) == "deny"
        tab.part(TabDownloads).began(event["guid"], denied=denied)
