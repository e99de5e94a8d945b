"""The `tab` commands."""

import asyncio
from collections.abc import AsyncIterator

import msgspec

from seedb.protocol.acting import Goto
from seedb.protocol.base import Done
from seedb.protocol.errors import Code, Error
from seedb.protocol.tabs import Opened, TabActivate, TabClose, TabCurrent, TabInfo, TabList, TabOpen, TabUse
from seedb_daemon.page.addresses import to_url
from seedb_daemon.page.tab import USER, Tab
from seedb_daemon.server.dispatch import Call, handles
from seedb_daemon.tasks import spawn


@handles(TabList)
async def list_tabs(request: TabList, call: Call) -> AsyncIterator[TabInfo]:
    tabs = call.daemon.tabs
    named = call.caller.settings.browser
    browsers = [await call.browser()] if named else list(call.daemon.browsers.connected.values())
    await asyncio.gather(*(tabs.refresh(browser) for browser in browsers))
    for tab in list(tabs.all.values()):
        if tab.browser in browsers:
            yield tabs.info(tab, call.agent)


@handles(TabOpen)
async def open_tab(request: TabOpen, call: Call) -> Opened:
    tabs = call.daemon.tabs
    url = to_url(request.url, call.caller)
    tab = await tabs.open(await call.browser(), call.agent)
    try:
        # Its own deadline lets the navigation say what it was waiting for.
        with call.off_the_clock():
            loaded = await call.run(Goto(url=url, snap=request.snap), call.caller.having(tab=tab.id))
    except BaseException:
        await asyncio.shield(spawn(tabs.close(tab)))
        raise
    tabs.make_current(call.agent, tab)
    info = msgspec.structs.asdict(tabs.info(tab, call.agent))
    rest = msgspec.structs.replace(loaded, navigated=False, snapshot=None).render().splitlines()[1:]
    if loaded.snapshot:
        rest += filter(None, [loaded.snapshot.tree, loaded.snapshot.cut])
    return Opened(**{**info, "url": loaded.url, "title": loaded.title}, notes=rest)


@handles(TabUse)
async def use(request: TabUse, call: Call) -> TabInfo:
    tab = call.daemon.tabs.get(request.id)
    call.daemon.tabs.make_current(call.agent, tab)
    return await _fresh_info(tab, call)


@handles(TabCurrent)
async def current(request: TabCurrent, call: Call) -> TabInfo:
    return await _fresh_info(call.daemon.tabs.meant_by(call.caller), call)


@handles(TabActivate)
async def activate(request: TabActivate, call: Call) -> TabInfo:
    tabs = call.daemon.tabs
    tab = tabs.get(request.id) if request.id else tabs.meant_by(call.caller)
    await tab.browser.activate(tab.target.key)
    return await _fresh_info(tab, call)


@handles(TabClose)
async def close(request: TabClose, call: Call) -> Done:
    tabs = call.daemon.tabs
    chosen = [tabs.get(id) for id in request.ids]
    if request.mine:
        named = call.caller.settings.browser
        chosen += [
            tab for tab in tabs.all.values() if tab.owner == call.agent and named in (None, tab.browser.name)
        ]
    elif not chosen:
        chosen = [tabs.meant_by(call.caller)]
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


def _successor(closed: Tab, call: Call) -> Tab | None:
    """The tab that opened the closed one, or else the agent's newest in that browser."""
    mine = [tab for tab in call.daemon.tabs.all.values() if tab.owner == call.agent]
    if closed.opener in mine:
        return closed.opener
    return next((tab for tab in reversed(mine) if tab.browser is closed.browser), None)


async def _fresh_info(tab: Tab, call: Call) -> TabInfo:
    await call.daemon.tabs.refresh(tab.browser)
    return call.daemon.tabs.info(tab, call.agent)
