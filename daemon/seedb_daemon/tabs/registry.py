"""Every known tab, who owns it, and each agent's current one."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator

from pyee import EventEmitter

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.places import Places
from seedb.protocol.caller import Caller
from seedb.protocol.tabs import TabInfo
from seedb_daemon.browsers.browser import Browser, Target
from seedb_daemon.browsers.registry import Browsers
from seedb_daemon.tabs.tab import SEEDB, USER, Tab
from seedb_daemon.tabs.tab_store import Agent, BrowserRun, StoredTab, TabStore
from seedb_daemon.util.tasks import spawn

_NUMBER = re.compile(r"t\d{1,15}")
_SEE_LIST = "see `seedb tab list`, or open one: seedb open URL"


class Tabs(EventEmitter):
    """Emits "added" with each new `Tab`, "changed" with one that has a new address or title, and
    "current" with a tab and the agent whose current one it has become.
    """

    def __init__(self, places: Places, browsers: Browsers) -> None:
        super().__init__()
        self.all: dict[str, Tab] = {}
        self._by_key: dict[tuple[Browser, str], Tab] = {}
        self._ended: dict[str, Error] = {}
        self._left_open: list[Tab] = []
        store = TabStore(places.state)
        self._saved, self._save = store.saved, store.save
        self._browsers = browsers
        browsers.on("added", self._follow)
        browsers.on("renamed", self._renamed)

    def agent(self, name: str) -> Agent:
        return self._saved.agents.get(name) or Agent()

    def choose_browser(self, agent: str, browser: str) -> None:
        known = self._remember(agent)
        known.browser, known.chose = browser, True
        self._save()

    def drop_stand_ins(self, asking: str) -> None:
        """Switch to the default browser this agent, and every agent that did not choose its browser."""
        for name, agent in self._saved.agents.items():
            if (name == asking or not agent.chose) and agent.browser not in self._browsers.paired.names:
                agent.browser, agent.chose = None, False
        self._save()

    def forget_browsers(self, names: list[str]) -> None:
        for name in names:
            self._renamed(name, None)

    def give_up_browser(self, agent: str, browser: str) -> None:
        """Switch an agent to the default browser, after it has removed its own."""
        if self.agent(agent).browser == browser:
            known = self._remember(agent)
            known.browser, known.chose = None, False
            self._save()

    def make_current(self, agent: str, tab: Tab) -> None:
        known, name = self._remember(agent), tab.browser.name
        known.tabs[name] = tab.id
        known.browser, known.chose = name, known.chose and known.browser == name
        self._save()
        self.emit("current", tab, agent)

    def agents_of(self, tab: Tab) -> list[str]:
        """Its owner, if that is an agent, and every agent whose current tab it is."""
        names = [tab.owner, *(name for name in self._saved.agents if self.is_current(name, tab))]
        return [name for name in dict.fromkeys(names) if name not in (USER, SEEDB)]

    def is_current(self, agent: str, tab: Tab) -> bool:
        known = self.agent(agent)
        return known.tabs.get(known.browser or "") == tab.id

    def get(self, name: str) -> Tab:
        id = _id(name)
        if id in self.all:
            return self.all[id]
        if away := self._away_with(id):
            raise self._browsers.paired.away(away)
        if id in self._ended:
            raise self._ended[id].with_traceback(None)
        if _NUMBER.fullmatch(id) and 0 < int(id[1:]) <= self._saved.last_tab:
            raise Error(Code.NO_TAB, f"{id} is no longer open", _SEE_LIST)
        raise Error(Code.NO_TAB, f"there is no tab {name}", _SEE_LIST)

    async def expect(self, name: str | None) -> None:
        """If this tab is in a paired browser that is not connected, wait for that browser."""
        if name and _id(name) not in self.all and (away := self._away_with(_id(name))):
            await self._browsers.paired.choose(away)

    def id_meant_by(self, caller: Caller) -> str | None:
        settings = caller.settings
        agent = self.agent(settings.agent)
        return settings.tab or agent.tabs.get(settings.browser or agent.browser or "")

    def meant_by(self, caller: Caller) -> Tab:
        settings = caller.settings
        if not (id := self.id_meant_by(caller)):
            where = f" in the browser {settings.browser}" if settings.browser else ""
            raise Error(Code.NO_TAB, f"this agent has no current tab{where}", _SEE_LIST)
        return self.get(id)

    def info(self, tab: Tab, agent: str) -> TabInfo:
        return TabInfo(
            tab=tab.id,
            url=tab.target.url,
            title=tab.title,
            browser=tab.browser.name,
            owner=tab.owner,
            current=self.is_current(agent, tab),
            active=tab.target.active,
        )

    async def refresh(self, browser: Browser) -> None:
        self._note(browser, await browser.targets())

    def by_key(self, browser: Browser, key: str) -> Tab | None:
        return self._by_key.get((browser, key))

    async def open(self, browser: Browser, owner: str, *, new_window: bool = False) -> Tab:
        """A blank tab in the background. If the caller gives up meanwhile, none is left behind."""
        if sum(tab.owner != USER for tab in self.all.values()) >= limits.TABS:
            hint = "close some: seedb tab close --mine"
            raise Error(Code.TOO_LARGE, f"agents have {limits.TABS} tabs open, which is the limit", hint)
        opening = spawn(self._open(browser, owner, new_window))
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
            await asyncio.shield(spawn(self._close_temporary(tab)))

    async def close(self, tab: Tab) -> None:
        for finish in list(tab.before_closing):
            await finish()
        if not tab.fault:
            tab.emit("closing")
            await tab.browser.close_tab(tab.target.key)
            self._closed(tab.browser, tab.target.key)

    async def close_internal(self, browser: Browser | None = None) -> None:
        own = [tab for tab in self.all.values() if tab.owner == SEEDB and browser in (None, tab.browser)]
        async with asyncio.timeout(5):
            await asyncio.gather(*map(self.close, own))

    async def _open(self, browser: Browser, owner: str, new_window: bool) -> Tab:
        target = await browser.open_tab(owner, new_window=new_window)
        self._note(browser, [target])
        if not (tab := self.by_key(browser, target.key)):
            raise Error(Code.NO_TAB, "the tab was closed as it opened", _SEE_LIST)
        tab.owner = owner
        self._store(tab)
        return tab

    async def _close_temporary(self, tab: Tab) -> None:
        """Close a temporary tab. If the extension is paused, it is closed together with the next one."""
        try:
            await self.close(tab)
        except Error:
            self._left_open.append(tab)
            raise
        while self._left_open:
            spawn(self.close(self._left_open.pop()))

    async def _discard(self, opening: asyncio.Task[Tab]) -> None:
        await self.close(await opening)

    def _follow(self, browser: Browser) -> None:
        browser.on("listed", lambda targets: self._resume(browser, targets))
        browser.on("target", lambda target: self._note(browser, [target]))
        browser.on("closed", lambda key: self._closed(browser, key))
        browser.on("replaced", lambda old, new: self._replaced(browser, old, new))
        browser.on("gone", lambda fault: self._gone(browser, fault))

    def _resume(self, browser: Browser, targets: list[Target]) -> None:
        """Give a returning browser's tabs their ids and owners back, if it has not quit meanwhile."""
        before, keys = self._kept(browser), {target.key for target in targets}
        still_open = {key: kept for key, kept in before.items() if key in keys}
        self._saved.runs[browser.name] = BrowserRun(browser.run or "", still_open)
        self._note(browser, targets)
        self._save()
        for tab in self.all.values():
            # Left by a daemon that was killed; nothing would ever close them.
            if tab.browser is browser and tab.owner == SEEDB:
                spawn(self.close(tab))

    def _note(self, browser: Browser, targets: list[Target]) -> None:
        new = []
        for target in targets:
            if tab := self.by_key(browser, target.key):
                before, tab.target = tab.target, target
                tab.wake()
                if (before.url, before.title) != (target.url, target.title):
                    self.emit("changed", tab)
            # Chrome goes on listing a tab for a moment after it was told to close it.
            elif _mark(browser, target.key) not in self._ended:
                new.append(self._add(browser, target))
        if new:
            self._save()
        for tab in new:
            self.emit("added", tab)
            if tab.opener:
                tab.opener.emit("opened", tab)

    def _add(self, browser: Browser, target: Target) -> Tab:
        opener = self.by_key(browser, target.opener or "")
        if not (kept := self._kept(browser).get(target.key)):
            self._saved.last_tab += 1
            kept = StoredTab(f"t{self._saved.last_tab}", opener.owner if opener else USER)
        tab = self.all[kept.id] = self._by_key[browser, target.key] = Tab(
            kept.id, browser, target, kept.owner
        )
        tab.opener, tab.last_ref = opener, kept.last_ref
        if browser.run:
            tab.on("numbered", lambda: self._store(tab))
        self._keep(tab)
        return tab

    def _kept(self, browser: Browser) -> dict[str, StoredTab]:
        saved = self._saved.runs.get(browser.name)
        return saved.tabs if saved and saved.run == browser.run else {}

    def _keep(self, tab: Tab) -> None:
        self._kept(tab.browser)[tab.target.key] = StoredTab(tab.id, tab.owner, tab.last_ref)

    def _store(self, tab: Tab) -> None:
        if tab.id in self.all:
            self._keep(tab)
            self._save()

    def _away_with(self, id: str) -> str | None:
        """The disconnected browser that had this tab, if any."""
        away = (item for item in self._saved.runs.items() if item[0] not in self._browsers.connected)
        return next((name for name, run in away if any(kept.id == id for kept in run.tabs.values())), None)

    def _renamed(self, old: str, new: str | None) -> None:
        run = self._saved.runs.pop(old, None)
        if run and new:
            self._saved.runs[new] = run
        for agent in self._saved.agents.values():
            if (current := agent.tabs.pop(old, None)) and new:
                agent.tabs[new] = current
            if agent.browser == old:
                agent.browser = new
        self._save()

    def _closed(self, browser: Browser, key: str) -> None:
        if tab := self._by_key.get((browser, key)):
            fault = self._ended[_mark(browser, key)] = Error(Code.NO_TAB, f"{tab.id} was closed", _SEE_LIST)
            self._end(tab, fault)
            if self._kept(browser).pop(key, None):
                self._save()

    def _replaced(self, browser: Browser, old: str, new: str) -> None:
        if self.by_key(browser, new):
            self._closed(browser, old)
        elif tab := self._by_key.pop((browser, old), None):
            self._kept(browser).pop(old, None)
            tab.target.key = new
            self._by_key[browser, new] = tab
            self._store(tab)

    def _gone(self, browser: Browser, fault: Error) -> None:
        for tab in [tab for tab in self.all.values() if tab.browser is browser]:
            self._end(tab, Error(fault.code, f"{tab.id} is gone: {fault.message}", fault.hint))
            if browser.run:
                # Whether the tab still exists is known only when its browser reconnects.
                self._ended.pop(tab.id, None)

    def _end(self, tab: Tab, fault: Error) -> None:
        del self.all[tab.id], self._by_key[tab.browser, tab.target.key]
        self._ended[tab.id] = fault
        while len(self._ended) > limits.TABS:
            del self._ended[next(iter(self._ended))]
        tab.end(Error(fault.code, fault.message, fault.hint))

    def _remember(self, name: str) -> Agent:
        """The agent's record, marked as most recently used."""
        agents = self._saved.agents
        agents[name] = agents.pop(name, Agent())
        if len(agents) > limits.REMEMBERED_AGENTS:
            del agents[next(iter(agents))]
        return agents[name]


def _id(name: str) -> str:
    """A tab's id in its one spelling: `t5` for `5` and `T5` too."""
    id = "t" + name.strip().lower().removeprefix("t")
    return id if _NUMBER.fullmatch(id) else name


def _mark(browser: Browser, key: str) -> str:
    return f"{browser.name} {browser.run} {key}"
