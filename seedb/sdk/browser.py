"""Getting a tab."""

import asyncio
import re
from typing import Unpack
from urllib.parse import urlsplit

from seedb.client import calls
from seedb.common.errors import Code, Error
from seedb.protocol.read import Read, Reading
from seedb.protocol.tabs import TabCurrent, TabInfo, TabList, TabOpen
from seedb.sdk import context
from seedb.sdk.http import take_turn
from seedb.sdk.page import Tab
from seedb.sdk.page_data import ReadOptions
from seedb.web.urls import web_address


async def tab(site: str | None = None) -> Tab:
    """A background tab on a site, lent for this call; or the tab with an id such as `t5`.

    With no argument: in a site module a tab on its site, and elsewhere the current tab.
    """
    now = context.current()
    site = site or now.site
    if site is None or re.fullmatch(r"t\d+", site):
        _refuse_offline(now)
        found = await now.call(TabCurrent(), **({"tab": site} if site else {}))
        return Tab(now, found.url, found.tab)
    url = web_address(site)
    # Tasks that run side by side must not steer one tab.
    key = (asyncio.current_task(), urlsplit(url)[:2])
    lent: Tab | None = now.tabs.get(key)
    if lent is None:
        lent = now.tabs[key] = Tab(now, url)
    elif urlsplit(url)[2:] != ("/", "", "") and url != lent.url:
        await lent.goto(url)
    return lent


async def open(url: str = "about:blank") -> Tab:
    """Open a tab in the background, wait for its page, and make it current."""
    now = context.current()
    if now.har:
        return Tab(now, web_address(url))
    opened = await now.call(TabOpen(url=url))
    return Tab(now, opened.url, opened.tab)


async def read(url: str, **options: Unpack[ReadOptions]) -> Reading:
    """A page's main content, loaded out of sight; `.content` is its Markdown."""
    now = context.current()
    if now.har or now.recorder:
        return await (await tab(url)).read(**options)
    options.setdefault("budget", 0)
    await take_turn(now, url)
    return await now.call(Read(url=url, general=now.reading, **options))


async def tabs() -> list[TabInfo]:
    """Every tab."""
    return [found async for found in calls.records(TabList(), context.current().as_caller())]


def _refuse_offline(now: context.Context) -> None:
    if now.har:
        raise Error(Code.NETWORK, "a HAR cannot stand in for an open tab", "use seedb.tab(SITE)")
