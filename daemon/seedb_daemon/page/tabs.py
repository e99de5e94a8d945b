"""Every known tab, who owns it, and each agent's current one."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator

from msgspec import Struct
from pyee import EventEmitter

from seedb.protocol import files, limits
from seedb.protocol.errors import Code, Error
from seedb.protocol.places import Places
from seedb.protocol.settings import Caller
from seedb.protocol.tabs import TabInfo
from seedb_daemon.browsers.browser import Browser, Target
from seedb_daemon.browsers.registry import Browsers
from seedb_daemon.page.tab import SEEDB, USER, Tab
from seedb_daemon.tasks import spawn

_SEE_LIST = "see `seedb tab list`, or open one: seedb open URL"


class Agent(Struct, omit_defaults=True):
    browser: str | None = None
    # Its current tab in each browser. One that has gone stays, so that the next command can say so.
    tabs: dict[str, str] = {}


class _Saved(files.Stored):
    last_tab: int = 0
    agents: dict[str, Agent] = {}


class Tabs(EventEmitter):
    """Emits "added" with each new `Tab`."""

    def __init__(self, places: Places, browsers: Browsers) -> None:
        super().__init__()
        self.all: dict[str, Tab] = {}
        self._by_key: dict[tuple[Browser, str], Tab] = {}
        self._ended: dict[str, Error] = {}
        self._file = places.state / "tabs.json"
        self._saved = files.load(self._file, _Saved) or _Saved()
        browsers.on("added", self._follow)

    def agent(self, name: str) -> Agent:
        return self._saved.agents.get(name) or Agent()

    def choose_browser(self, agent: str, browser: str) -> None:
        self._remember(agent).browser = browser
        self._save()

    def make_current(self, agent: str, tab: Tab) -> None:
        self._remember(agent).tabs[tab.browser.name] = tab.id
        self.choose_browser(agent, tab.browser.name)

    def is_current(self, agent: str, tab: Tab) -> bool:
        known = self.agent(agent)
        return known.tabs.get(known.browser or "") == tab.id

    def get(self, name: str) -> Tab:
        number = re.fullmatch(r"t?(\d{1,15})", name.strip().lower())
        id = f"t{number[1]}" if number else name
        if id in self.all:
            return self.all[id]
        if id in self._ended:
            raise self._ended[id].with_traceback(None)
        if number and 0 < int(number[1]) <= self._saved.last_tab:
            raise Error(Code.NO_TAB, f"{id} is no longer open", _SEE_LIST)
        raise Error(Code.NO_TAB, f"there is no tab {name}", _SEE_LIST)

    def meant_by(self, caller: Caller) -> Tab:
        settings = caller.settings
        agent = self.agent(settings.agent)
        id = settings.tab or agent.tabs.get(settings.browser or agent.browser or "")
        if not id:
            where = f" in the browser {settings.browser}" if settings.browser else ""
            raise Error(Code.NO_TAB, f"this agent has no current tab{where}", _SEE_LIST)
        return self.get(id)

    def info(self, tab: Tab, agent: str) -> TabInfo:
        return TabInfo(
            tab=tab.id,
            url=tab.target.url,
            title=tab.target.title,
            browser=tab.browser.name,
            owner=tab.owner,
            current=self.is_current(agent, tab),
            active=tab.target.active,
        )

    async def refresh(self, browser: Browser) -> None:
        for target in await browser.targets():
            self._note(browser, target)

    async def open(self, browser: Browser, owner: str) -> Tab:
        """A blank tab in the background. If the caller gives up meanwhile, none is left behind."""
        if sum(tab.owner != USER for tab in self.all.values()) >= limits.TABS:
            hint = "close some: seedb tab close --mine"
            raise Error(Code.TOO_LARGE, f"agents have {limits.TABS} tabs open, which is the limit", hint)
        opening = spawn(self._open(browser, owner))
        try:
            return await asyncio.shield(opening)
        except asyncio.CancelledError:
            spawn(self._discard(opening))
            raise

    @contextlib.asynccontextmanager
    async def temporary(self, browser: Browser) -> AsyncIterator[Tab]:
        """A tab of seedb's own that is closed afterwards."""
        tab = await self.open(browser, SEEDB)
        try:
            yield tab
        finally:
            await asyncio.shield(spawn(self.close(tab)))

    async def close(self, tab: Tab) -> None:
        if not tab.fault:
            await tab.browser.close_tab(tab.target.key)
            self._closed(tab.browser, tab.target.key)

    async def close_internal(self) -> None:
        async with asyncio.timeout(5):
            await asyncio.gather(*(self.close(tab) for tab in list(self.all.values()) if tab.owner == SEEDB))

    async def _open(self, browser: Browser, owner: str) -> Tab:
        tab = self._note(browser, await browser.open_tab(owner))
        assert tab
        tab.owner = owner
        return tab

    async def _discard(self, opening: asyncio.Task[Tab]) -> None:
        await self.close(await opening)

    def _follow(self, browser: Browser) -> None:
        browser.on("target", lambda target: self._note(browser, target))
        browser.on("closed", lambda key: self._closed(browser, key))
        browser.on("gone", lambda fault: self._gone(browser, fault))

    def _note(self, browser: Browser, target: Target) -> Tab | None:
        if tab := self._by_key.get((browser, target.key)):
            tab.target = target
            tab.wake()
            return tab
        # Chrome goes on listing a tab for a moment after it was told to close it.
        if f"{browser.name} {target.key}" in self._ended:
            return None
        self._saved.last_tab += 1
        self._save()
        opener = self._by_key.get((browser, target.opener or ""))
        tab = Tab(f"t{self._saved.last_tab}", browser, target, opener.owner if opener else USER)
        tab.opener = opener
        self.all[tab.id] = self._by_key[browser, target.key] = tab
        self.emit("added", tab)
        return tab

    def _closed(self, browser: Browser, key: str) -> None:
        if tab := self._by_key.get((browser, key)):
            fault = self._ended[f"{browser.name} {key}"] = Error(
                Code.NO_TAB, f"{tab.id} was closed", _SEE_LIST
            )
            self._end(tab, fault)

    def _gone(self, browser: Browser, fault: Error) -> None:
        for tab in [tab for tab in self.all.values() if tab.browser is browser]:
            self._end(tab, Error(fault.code, f"{tab.id} is gone: {fault.message}", fault.hint))

    def _end(self, tab: Tab, fault: Error) -> None:
        del self.all[tab.id], self._by_key[tab.browser, tab.target.key]
        self._ended[tab.id] = fault
        while len(self._ended) > limits.TABS:
            del self._ended[next(iter(self._ended))]
        tab.end(Error(fault.code, fault.message, fault.hint))

    def _remember(self, name: str) -> Agent:
        """The agent's record, moved to the end so that the longest unused are the ones dropped."""
        agents = self._saved.agents
        agents[name] = agents.pop(name, Agent())
        if len(agents) > limits.REMEMBERED_AGENTS:
            del agents[next(iter(agents))]
        return agents[name]

    def _save(self) -> None:
        files.save(self._file, self._saved)
