"""The `tab` commands."""

import asyncio
from collections.abc import AsyncIterator

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.quoting import cut
from seedb.protocol.actions import Goto
from seedb.protocol.base import Done
from seedb.protocol.extension import WindowOpen
from seedb.protocol.tabs import Opened, TabActivate, TabClose, TabCurrent, TabInfo, TabList, TabOpen, TabUse
from seedb.web.urls import to_url
from seedb_daemon.browsers.browser import Browser
from seedb_daemon.core.call import Call, handles
from seedb_daemon.tabs.tab import USER, Tab
from seedb_daemon.util.tasks import spawn


@handles(TabList)
async def list_tabs(request: TabList, call: Call) -> AsyncIterator[TabInfo]:
    tabs = call.daemon.tabs
    named = call.caller.settings.browser
    browsers = [await call.browser()] if named else await _all_browsers(call)

    async def refresh(browser: Browser) -> None:
        try:
            await tabs.refresh(browser)
        except Error as fault:
            # One browser that is paused or gone must not hide the others.
            if browsers == [browser]:
                raise
            browsers.remove(browser)
            call.note(f"{browser.name} is left out: {fault.message}")

    await asyncio.gather(*map(refresh, browsers))
    for tab in list(tabs.all.values()):
        if tab.browser in browsers:
            info = tabs.info(tab, call.agent)
            yield msgspec.structs.replace(info, url=cut(info.url, limits.ADDRESS_CHARACTERS))


async def _all_browsers(call: Call) -> list[Browser]:
    browsers = call.daemon.browsers
    await browsers.paired.gather()
    if browsers.paired.installed and not browsers.connected:
        # Raise why no browser is connected: an empty list would claim that the user has no tabs.
        await browsers.paired.choose(None)
    return list(browsers.connected.values())


@handles(TabOpen, WindowOpen)
async def open_tab(request: TabOpen, call: Call) -> Opened:
    tabs = call.daemon.tabs
    url = to_url(request.url, call.caller.cwd)
    tab = await tabs.open(await call.browser(), call.agent, new_window=isinstance(request, WindowOpen))
    try:
        # The navigation has its own deadline, so that its timeout can say what it waited for.
        with call.off_the_clock():
            loaded = await call.run(Goto(url=url, snap=request.snap), call.caller.having(tab=tab.id))
    except BaseException as fault:
        await asyncio.shield(spawn(tabs.close(tab)))
        if tab.crashed and isinstance(fault, Error):
            raise Error(Code.NO_TAB, "the page crashed as it opened", "open it again") from fault
        raise
    tabs.make_current(call.agent, tab)
    info = msgspec.structs.asdict(tabs.info(tab, call.agent))
    rest = msgspec.structs.replace(loaded, navigated=False, snapshot=None).render().splitlines()[1:]
    if loaded.snapshot:
        rest += filter(None, [loaded.snapshot.tree, loaded.snapshot.cut])
    return Opened(**{**info, "url": loaded.url, "title": loaded.title}, notes=rest)


@handles(TabUse)
async def use(request: TabUse, call: Call) -> TabInfo:
    tab = await named_tab(request.id, call)
    call.daemon.tabs.make_current(call.agent, tab)
    return await _fresh_info(tab, call)


@handles(TabCurrent)
async def current(request: TabCurrent, call: Call) -> TabInfo:
    return await _fresh_info(call.daemon.tabs.meant_by(call.caller), call)


@handles(TabActivate)
async def activate(request: TabActivate, call: Call) -> TabInfo:
    tab = await named_tab(request.id, call)
    await tab.browser.activate(tab.target.key)
    return await _fresh_info(tab, call)


@handles(TabClose)
async def close(request: TabClose, call: Call) -> Done:
    tabs = call.daemon.tabs
    chosen = [await named_tab(id, call) for id in request.ids]
    if request.mine:
        await call.daemon.browsers.paired.gather()
        named = call.caller.settings.browser
        chosen += [
            tab for tab in tabs.all.values() if tab.owner == call.agent and named in (None, tab.browser.name)
        ]
    elif not chosen:
        chosen = [await named_tab(None, call)]
    for tab in chosen:
        if tab.owner != call.agent and not request.force:
            whose = "the user" if tab.owner == USER else f"the agent {tab.owner!r}"
            raise Error(Code.DENIED, f"{tab.id} belongs to {whose}", "if it really should close, add --force")
    was_current = next((tab for tab in chosen if tabs.is_current(call.agent, tab)), None)
    await asyncio.gather(*(tabs.close(tab) for tab in set(chosen)))
    message = f"closed {', '.join(dict.fromkeys(tab.id for tab in chosen)) or 'no tab'}"
    if was_current and (successor := _successor(was_current, call)):
        tabs.make_current(call.agent, successor)
        message += f"; current is now {tabs.info(successor, call.agent).render()}"
    return Done(message=message)


async def named_tab(id: str | None, call: Call) -> Tab:
    """That tab or the current one, without attaching to it."""
    tabs = call.daemon.tabs
    await tabs.expect(id or tabs.id_meant_by(call.caller))
    tab = tabs.get(id) if id else tabs.meant_by(call.caller)
    # An agent may always close or move its own tabs.
    if tab.owner != call.agent:
        await call.gate.admit(tab)
    return tab


def _successor(closed: Tab, call: Call) -> Tab | None:
    """The tab that opened the closed one, or else the agent's newest in that browser."""
    mine = [tab for tab in call.daemon.tabs.all.values() if tab.owner == call.agent]
    mine = [tab for tab in mine if tab.rule_for(tab.target.url) != "deny"]
    if closed.opener in mine:
        return closed.opener
    return next((tab for tab in reversed(mine) if tab.browser is closed.browser), None)


async def _fresh_info(tab: Tab, call: Call) -> TabInfo:
    await call.daemon.tabs.refresh(tab.browser)
    return call.daemon.tabs.info(tab, call.agent)
