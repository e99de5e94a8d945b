"""The `browser` commands."""

from collections.abc import AsyncIterator

from seedb.common.errors import Code, Error
from seedb.protocol.base import Done
from seedb.protocol.browsers import (
    BrowserClose,
    BrowserInfo,
    BrowserLaunch,
    BrowserList,
    BrowserRestart,
    BrowserUse,
)
from seedb_daemon.browsers.browser import Browser
from seedb_daemon.browsers.launched import LaunchedBrowser
from seedb_daemon.core.call import Call, handles


@handles(BrowserList)
async def list_browsers(request: BrowserList, call: Call) -> AsyncIterator[BrowserInfo]:
    await call.daemon.browsers.paired.gather()
    for browser in list(call.daemon.browsers.connected.values()):
        yield describe(browser, call)


@handles(BrowserUse)
async def use(request: BrowserUse, call: Call) -> BrowserInfo:
    return adopt(await call.daemon.browsers.choose(request.name, call.caller), call)


@handles(BrowserLaunch)
async def launch(request: BrowserLaunch, call: Call) -> BrowserInfo:
    browser = await call.daemon.browsers.launch(request.name, call.caller, headless=request.headless)
    if not isinstance(browser, LaunchedBrowser):
        raise Error(Code.USAGE, f"{request.name} is the name of a connected browser", "choose another name")
    if browser.headless != request.headless:
        call.note(f"{browser.name} was running already; to change its window, close it first")
    return adopt(browser, call)


@handles(BrowserClose)
async def close(request: BrowserClose, call: Call) -> Done:
    await _launched(request.name, call).close()
    return Done(message=f"closed {request.name}")


@handles(BrowserRestart)
async def restart(request: BrowserRestart, call: Call) -> BrowserInfo:
    old = _launched(request.name, call)
    await old.close()
    return describe(await call.daemon.browsers.launch(old.name, call.caller, headless=old.headless), call)


def adopt(browser: Browser, call: Call) -> BrowserInfo:
    call.daemon.tabs.choose_browser(call.agent, browser.name)
    return describe(browser, call)


def describe(browser: Browser, call: Call) -> BrowserInfo:
    info = browser.info()
    info.current = call.daemon.tabs.agent(call.agent).browser == browser.name
    return info


def _launched(name: str, call: Call) -> LaunchedBrowser:
    browser = call.daemon.browsers.get(name)
    if not isinstance(browser, LaunchedBrowser):
        hint = "close your tabs there instead: seedb tab close --mine"
        raise Error(Code.UNSUPPORTED, f"seedb did not launch {name}, so it does not close it", hint)
    return browser
