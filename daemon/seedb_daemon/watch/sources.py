"""Makes events of what browsers, tabs and commands do."""

import functools
import itertools
import time
from collections import deque
from typing import Any

from seedb.common import limits
from seedb.common.errors import Error
from seedb.common.quoting import cut
from seedb.protocol.actions import Action
from seedb_daemon.browsers.browser import Browser
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.core.call import Call, Proceed
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.guard import pages
from seedb_daemon.guard.audit import AuditLog, outcome_of
from seedb_daemon.interact.actions.geometry import box_of
from seedb_daemon.tabs.model.element import Element
from seedb_daemon.tabs.tab import Tab
from seedb_daemon.util.tasks import spawn


class EventSources(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self._events = daemon.events
        # The id of each running command whose start was told.
        self._commands: dict[Call, str] = {}
        self._numbers = itertools.count(1)
        self._downloads: deque[str] = deque(maxlen=limits.LOGGED_ENTRIES)

    async def start(self) -> None:
        self.daemon.browsers.on("added", self._browser_added)
        self.daemon.tabs.on("added", self._tab_added)
        self.daemon.tabs.on("changed", functools.partial(self._tell_of_tab, "changed"))
        self.daemon.tabs.on("current", functools.partial(self._tell_of_tab, "current"))
        for browser in self.daemon.browsers.connected.values():
            self._browser_added(browser)
        for tab in self.daemon.tabs.all.values():
            self._tab_added(tab)

    async def run(self, call: Call, proceed: Proceed) -> Any:
        id = self._commands[call] = f"c{next(self._numbers)}"
        began, fault = time.monotonic(), None
        tab = self.daemon.tabs.all.get(self.daemon.tabs.id_meant_by(call.caller) or "")
        where = _place_of(tab) if tab and call.request.on_tab else {"browser": call.caller.settings.browser}
        self._events.emit(
            "command", "started", id=id, agent=call.agent, command=call.request.command, **where
        )
        try:
            return await proceed()
        except BaseException as raised:
            fault = raised
            raise
        finally:
            del self._commands[call]
            # The audit's account, which has nothing that was typed or sent.
            entry = self.daemon.service(AuditLog).entry_of(call, outcome_of(call, fault))
            names = ("agent", "command", "outcome", "url", "browser", "details")
            facts = {name: getattr(entry, name) for name in names}
            seconds = round(time.monotonic() - began, 3)
            used = entry.tab or where.get("tab")
            self._events.emit("command", "ended", id=id, tab=used, seconds=seconds, **facts)

    def _browser_added(self, browser: Browser) -> None:
        self._events.emit("browser", "connected", browser=browser.name)
        browser.on("gone", lambda _: self._events.emit("browser", "gone", browser=browser.name))
        browser.on("download", lambda began: self._download(self._tab_of(browser, began), began))

    def _tab_of(self, browser: Browser, download: Json) -> Tab | None:
        return self.daemon.tabs.by_key(browser, download["frameId"])

    def _tab_added(self, tab: Tab) -> None:
        self._tell_of_tab("opened", tab)
        tab.on("closed", lambda: self._events.emit("tab", "closed", **_place_of(tab)))
        tab.on("acting", self._acting)
        tab.on("Page.downloadWillBegin", lambda began, _: self._download(tab, began))

    def _tell_of_tab(self, event: str, tab: Tab, agent: str | None = None) -> None:
        if self._events.has_listeners:
            url, title = (
                cut(tab.target.url, limits.ADDRESS_CHARACTERS),
                cut(tab.title, limits.TITLE_CHARACTERS),
            )
            self._events.emit("tab", event, agent=agent, url=url, title=title, **_place_of(tab))

    def _acting(self, call: Call, element: Element) -> None:
        if id := self._commands.get(call):
            spawn(self._tell_of_target(id, call, element))

    async def _tell_of_target(self, id: str, call: Call, element: Element) -> None:
        facts = {"id": id, "agent": call.agent, "command": call.request.command, "details": [element.sketch]}
        box = await box_of(element)
        self._events.emit("command", "target", box=box, **facts, **_place_of(element.frame.tab))

    def _download(self, tab: Tab | None, began: Json) -> None:
        """Both the page and the browser may tell of one download. The user's own are left out."""
        if not (tab and self._events.has_listeners) or tab.is_in_users_hands:
            return
        if began["guid"] not in self._downloads:
            self._downloads.append(began["guid"])
            spawn(self._follow_download(tab, began, pages.address_of(tab)))

    async def _follow_download(self, tab: Tab, began: Json, page: str) -> None:
        # Of a denied site or by its page, it is told under that address, which the policy then hides.
        url = page if tab.rule_for(page) == "deny" else began["url"]
        facts = {"id": began["guid"], "url": self.daemon.service(AuditLog).place(url), **_place_of(tab)}
        self._events.emit("download", "started", **facts)
        try:
            file = await tab.browser.downloaded(began["guid"], began["url"])
        except Error as error:
            self._events.emit("download", "failed", outcome=error.code.value, **facts)
        else:
            self._events.emit("download", "done", details=[str(file)], **facts)


def _place_of(tab: Tab) -> dict[str, Any]:
    return {"tab": tab.id, "browser": tab.browser.name}


async def tell_of_command(call: Call, proceed: Proceed) -> Any:
    if call.daemon.events.has_listeners and _is_news(call):
        return await call.daemon.service(EventSources).run(call, proceed)
    return await proceed()


def _is_news(call: Call) -> bool:
    """Lists make no event, so that a listener may ask for one on every event."""
    request = call.request
    if request.watches or (call.parent and call.parent.request.address):
        return False
    uses_page = request.on_tab or request.address or request.own_timing or isinstance(request, Action)
    return bool(request.acts or (not request.internal and (uses_page or request.writes)))
