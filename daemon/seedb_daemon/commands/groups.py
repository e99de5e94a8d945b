"""Tab groups and windows."""

from collections.abc import AsyncIterator, Iterable
from typing import Any

from seedb.common.errors import Code, Error
from seedb.protocol.base import Done
from seedb.protocol.extension import (
    Group,
    GroupCreate,
    GroupList,
    GroupUngroup,
    GroupUpdate,
    Window,
    WindowClose,
    WindowList,
)
from seedb.protocol.tabs import TabClose
from seedb_daemon.browsers.browser import Browser
from seedb_daemon.browsers.cdp import CdpError
from seedb_daemon.browsers.extension.driver import ExtensionBrowser
from seedb_daemon.commands.extension import through_extension
from seedb_daemon.commands.tabs import named_tab
from seedb_daemon.core.call import Call, handles


@handles(GroupList)
async def list_groups(request: GroupList, call: Call) -> AsyncIterator[Group]:
    for group in (await _groups(through_extension(await call.browser(), call), call)).values():
        yield group


@handles(GroupCreate)
async def create(request: GroupCreate, call: Call) -> Group:
    browser, keys = await _in_one_browser(request.tabs, call)
    # Left to itself Chrome makes the group in the window in front, and moves the tabs there.
    window = next((id for id, its in (await browser.windows()).items() if str(keys[0]) in its), None)
    id = await _arrange(browser, "tabs.group", {"tabIds": keys, "createProperties": {"windowId": window}})
    return await _restyle(browser, id, request, request.collapsed, call)


@handles(GroupUpdate)
async def update(request: GroupUpdate, call: Call) -> Group:
    if request.collapsed and request.expanded:
        raise Error(Code.USAGE, "a group cannot be both collapsed and expanded", "give one of the two")
    browser = through_extension(await call.browser(), call)
    if request.id not in await _groups(browser, call):
        raise Error(Code.BAD_VALUE, f"there is no group {request.id}", "see: seedb group list")
    collapsed = request.collapsed if request.collapsed or request.expanded else None
    return await _restyle(browser, request.id, request, collapsed, call)


@handles(GroupUngroup)
async def ungroup(request: GroupUngroup, call: Call) -> Done:
    browser, keys = await _in_one_browser(request.tabs, call)
    await _arrange(browser, "tabs.ungroup", keys)
    return Done(message=f"ungrouped {', '.join(_ids(browser, keys, call))}")


@handles(WindowList)
async def list_windows(request: WindowList, call: Call) -> AsyncIterator[Window]:
    for window in (await _windows(call)).values():
        yield window


@handles(WindowClose)
async def close_window(request: WindowClose, call: Call) -> Done:
    window = (await _windows(call)).get(request.id)
    if not window or not window.tabs:
        raise Error(Code.BAD_VALUE, f"there is no window {request.id}", "see: seedb window list")
    return await call.run(TabClose(ids=window.tabs, force=request.force))


async def _windows(call: Call) -> dict[int, Window]:
    browser = await call.browser()
    windows = await browser.windows()
    await call.daemon.tabs.refresh(browser)
    return {
        id: Window(id=id, browser=browser.name, tabs=_ids(browser, keys, call))
        for id, keys in windows.items()
    }


async def _groups(browser: ExtensionBrowser, call: Call) -> dict[int, Group]:
    groups, tabs = await browser.chrome("tabGroups.query", {}), await browser.chrome("tabs.query", {})
    await call.daemon.tabs.refresh(browser)
    return {
        group["id"]: Group(
            id=group["id"],
            title=group.get("title", ""),
            color=group["color"],
            collapsed=group["collapsed"],
            window=group["windowId"],
            tabs=_ids(browser, (tab["id"] for tab in tabs if tab["groupId"] == group["id"]), call),
        )
        for group in groups
    }


async def _restyle(
    browser: ExtensionBrowser, id: int, request: GroupCreate | GroupUpdate, collapsed: bool | None, call: Call
) -> Group:
    style = {"title": request.title, "color": request.color, "collapsed": collapsed}
    await _arrange(
        browser, "tabGroups.update", id, {key: one for key, one in style.items() if one is not None}
    )
    return (await _groups(browser, call))[id]


async def _arrange(browser: ExtensionBrowser, api: str, *args: Any) -> Any:
    try:
        return await browser.chrome(api, *args)
    except CdpError as fault:
        raise Error(Code.UNSUPPORTED, f"Chrome refused: {fault.reason}", "see: seedb group list") from fault


async def _in_one_browser(ids: list[str], call: Call) -> tuple[ExtensionBrowser, list[int]]:
    tabs = [await named_tab(id, call) for id in ids]
    if len({tab.browser for tab in tabs}) > 1:
        raise Error(Code.USAGE, "those tabs are in different browsers", "see: seedb tab list")
    browser = through_extension(tabs[0].browser, call)
    return browser, list(dict.fromkeys(int(tab.target.key) for tab in tabs))


def _ids(browser: Browser, keys: Iterable[str | int], call: Call) -> list[str]:
    return [tab.id for key in keys if (tab := call.daemon.tabs.by_key(browser, str(key)))]
