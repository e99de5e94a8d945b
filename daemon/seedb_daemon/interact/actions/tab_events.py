"""What happens in a tab during one action, apart from changes to its page."""

import asyncio
import contextlib
import functools
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pyee import EventEmitter

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.actions import Dialog
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.core.call import Call
from seedb_daemon.guard.gate import Gate
from seedb_daemon.interact.actions.system_dialogs import PRINT_NOTE
from seedb_daemon.tabs.dialogs import Dialogs
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.requests import PendingRequest
from seedb_daemon.tabs.settle import settle
from seedb_daemon.tabs.tab import USER, Tab

_MOST_LISTED = 5
_POPUP_SECONDS = 5.0
_DOWNLOAD_SECONDS = 10.0
_CHROME_SCHEMES = ("http", "file:", "about:", "blob:", "data:", "javascript:", "chrome", "view-source:")


class TabEvents:
    def __init__(self, call: Call, tab: Tab, stack: contextlib.ExitStack) -> None:
        self._call = call
        self._tab = tab
        self.dialogs: list[Dialog] = []
        self.errors: list[str] = []
        self.requests: list[PendingRequest] = []
        self.popups: list[Tab] = []
        # Tabs that the page opened earlier and has now sent somewhere, as a link with a named target does.
        self.reused: dict[Tab, str] = {}
        self.chooser: Json | None = None
        self.printed = False
        # Chrome's id and the address of each download.
        self.downloads: dict[str, str] = {}
        # Addresses for another program, such as mailto: ones.
        self.handed_over: list[str] = []
        self.shapes = Counter[str]()
        self._promised_popups: list[str] = []

        def follow(source: EventEmitter, event: str, listener: Callable[..., Any]) -> None:
            source.on(event, listener)
            stack.callback(source.remove_listener, event, listener)

        follow(tab, "dialog", _keeping(self.dialogs))
        follow(tab, "page error", _keeping(self.errors))
        follow(tab, "request", self._keep_request)
        follow(tab, "Page.windowOpen", lambda event, _: self._promised_popups.append(event["url"]))
        follow(tab, "Page.frameRequestedNavigation", self._requested)
        follow(tab, "Page.fileChooserOpened", lambda event, _: setattr(self, "chooser", event))
        follow(tab, "Runtime.consoleAPICalled", self._logged)
        follow(tab, "Page.downloadWillBegin", self._download)
        follow(tab.browser, "download", self._download_anywhere)
        follow(call.daemon.tabs, "added", self._added)
        for child in [one for one in call.daemon.tabs.all.values() if one.opener is tab]:
            follow(child, "Page.frameStartedNavigating", functools.partial(self._redirected, child))

    def __bool__(self) -> bool:
        elsewhere = self.popups or self.reused or self.handed_over
        return any([self.dialogs, self.errors, self.chooser, self.printed, self.downloads, elsewhere])

    @property
    def failed_requests(self) -> list[str]:
        failed = [sent for sent in self.requests if sent.fault]
        # An ad blocker at work is not news.
        failed = [sent for sent in failed if sent.failure != "net::ERR_BLOCKED_BY_CLIENT"]
        return few([f"{self._named(sent)} {sent.fault}" for sent in failed])

    @property
    def pending_requests(self) -> list[str]:
        done_before = {sent.shape for sent in self.requests if sent.started < 0}
        waiting = [sent for sent in self.requests if sent.started >= 0 and not sent.streams]
        return few([self._named(sent) for sent in waiting if sent.shape not in done_before])

    async def await_popups(self) -> None:
        """Wait for the tabs that the page asked for, and for their pages."""
        if self._promised_popups:
            await self._tab.until(lambda: len(self.popups) >= len(self._promised_popups), 1.5)
        for popup in self.popups[:_MOST_LISTED]:
            popup.owner, popup.opener = (
                self._call.agent if self._tab.owner == USER else self._tab.owner,
                self._tab,
            )
            # One that turns out to be a download closes by itself.
            with contextlib.suppress(Error, TimeoutError):
                async with asyncio.timeout(_POPUP_SECONDS):
                    await self._load(popup)
            # This lets the news of its closing come in.
            await popup.is_lost()
        if self.popups:
            await self._call.daemon.tabs.refresh(self._tab.browser)

    async def await_download(self) -> None:
        """A server may take long to make a file, but a page that is asking for nothing soon has no excuse."""
        self._call.if_late = self._no_download()
        patient = self._call.caller.patience is not None
        while not await self._tab.until(lambda: self.downloads, 0.5 if self.errors else _DOWNLOAD_SECONDS):
            if not (patient or self.pending_requests):
                raise self._no_download()

    def _no_download(self) -> Error:
        causes = few(self.errors) + self.failed_requests
        message = "\n".join(["the click was made, but no download started", *causes])
        hint = "see what it did: seedb snapshot --diff; for a slow export, raise --timeout"
        return Error(Code.TIMEOUT, message, hint)

    async def saved(self) -> list[Path]:
        for url in self.downloads.values():
            Gate.of(self._call).refuse_arrival(url)
        files = [await self._tab.browser.downloaded(guid, url) for guid, url in list(self.downloads.items())]
        # The extension may tell of a popup's download under two ids.
        return list(dict.fromkeys(files))

    def stop_downloads(self) -> None:
        why = Error(Code.TIMEOUT, "the download was stopped with its command", "raise --timeout")
        for guid in self.downloads:
            self._tab.browser.discard_download(guid, why, even_finished=False)

    def _keep_request(self, sent: PendingRequest) -> None:
        denied = "deny" in (self._tab.rule_for(sent.url), self._tab.rule_for(sent.page))
        if len(self.requests) < limits.LOGGED_ENTRIES and not denied:
            self.requests.append(sent)

    def _named(self, sent: PendingRequest) -> str:
        page = urlsplit(self._tab.target.url)
        url = sent.url.replace(f"{page.scheme}://{page.netloc}/", "/", 1)
        return f"{sent.method} {url if len(url) <= 120 else url[:119] + '…'}"

    async def _load(self, popup: Tab) -> None:
        await self._call.use(popup)
        frames = popup.part(Frames)
        if any(url.startswith(("http", "file")) for url in self._promised_popups):
            await popup.until(lambda: frames.has_page)
        await settle(popup)
        if await frames.main.call("isClosing"):
            await popup.until(lambda: popup.fault)

    def _logged(self, event: Json, session: Session) -> None:
        self.printed |= any(value.get("value") == PRINT_NOTE for value in event["args"])

    def _requested(self, event: Json, session: Session) -> None:
        if not event["url"].startswith(_CHROME_SCHEMES):
            self.handed_over.append(event["url"])
        elif event["disposition"] in ("newTab", "newWindow") and event["url"] not in self._promised_popups:
            self._promised_popups.append(event["url"])

    def _added(self, tab: Tab) -> None:
        # A tab from a middle click has no opener, and is known only by its address.
        promised = tab.browser is self._tab.browser and tab.target.url in self._promised_popups
        if tab.opener is self._tab or (promised and not tab.opener and tab.target.url != "about:blank"):
            self.popups.append(tab)
            self._call.cleanup.enter_context(tab.in_use())
            self._call.cleanup.enter_context(tab.listening("Page.downloadWillBegin", self._download))
            self._call.cleanup.enter_context(tab.listening("dialog", _keeping(self.dialogs)))
            self._call.cleanup.enter_context(tab.part(Dialogs).answering(self._tab.part(Dialogs).answer))
            self._tab.wake()

    def _redirected(self, child: Tab, event: Json, session: Session) -> None:
        if event["frameId"] == child.part(Frames).main.id and not child.users:
            self.reused[child] = event["url"]

    def _download(self, event: Json, session: Session | None = None) -> None:
        if len(self.downloads) < limits.LOGGED_ENTRIES:
            self.downloads[event["guid"]] = event["url"]
        self._tab.wake()

    def _download_anywhere(self, event: Json) -> None:
        if event["frameId"] in [tab.target.key for tab in (self._tab, *self.popups)]:
            self._download(event)


def _keeping(items: list[Any]) -> Callable[[Any], None]:
    """A page can flood, so only the first are kept."""
    return lambda item: items.append(item) if len(items) < limits.LOGGED_ENTRIES else None


def few(texts: list[str]) -> list[str]:
    texts = list(dict.fromkeys(texts))
    more = len(texts) - _MOST_LISTED
    return texts[:_MOST_LISTED] + ([f"… and {more} more"] if more > 0 else [])
