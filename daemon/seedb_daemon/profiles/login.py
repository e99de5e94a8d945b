"""`login`: hands a page to the user, in any kind of browser."""

import asyncio

from seedb.common.errors import Code, Error
from seedb.protocol.base import Done
from seedb.protocol.profiles import Login
from seedb.web.urls import to_url
from seedb_daemon.browsers.browser import Browser
from seedb_daemon.browsers.launched import LaunchedBrowser, has_display
from seedb_daemon.core.call import Call, handles
from seedb_daemon.guard.dashboards import Dashboards
from seedb_daemon.guard.pauses import Pauses
from seedb_daemon.interact.navigation import navigate
from seedb_daemon.tabs.tab import SEEDB, USER, Tab
from seedb_daemon.util.tasks import spawn


@handles(Login)
async def login(request: Login, call: Call) -> Done:
    url = to_url(request.url, call.caller.cwd)
    browser = await call.browser()
    was_headless = isinstance(browser, LaunchedBrowser) and browser.headless
    if was_headless and not has_display(call.caller):
        return await _in_dashboard(url, browser, call)
    if was_headless:
        if lost := _agents_tabs(browser, call):
            call.note(f"{browser.name} reopens with a window, which closes {', '.join(lost)}")
        browser = await _relaunch(browser, call, headless=False)
    tab = await call.daemon.tabs.open(browser, USER)
    # Runs on if the caller gives up, since the user may be in the middle of typing.
    finished = spawn(_finish(tab, was_headless, call))
    try:
        await navigate(await call.use(tab), url, call)
    except Error:
        if not tab.fault:
            await call.daemon.tabs.close(tab)
            await finished
            raise
    if not tab.fault:
        await browser.activate(tab.target.key)
    call.note(f"{url} is open in {browser.name} as {tab.id}; waiting until the user closes it")
    hint = "it stays open: go on when the user says that they are done"
    call.if_late = Error(Code.TIMEOUT, f"the user has not closed {tab.id} yet", hint)
    await asyncio.shield(finished)
    if was_headless:
        call.note(
            "if the site blocks it again, it refuses headless browsers: use SEEDB_HEADED=1 or the extension"
        )
    return Done(message=f"the user closed the page; repeat what needed the login in {browser.name}")


async def _in_dashboard(url: str, browser: Browser, call: Call) -> Done:
    if not any(one.takes_over for one in call.daemon.service(Dashboards).served):
        hint = "ask the user to run `seedb dashboard`, then repeat this command: they log in from there"
        raise Error(Code.NO_BROWSER, "there is no display to show the page on", hint)
    tabs, logins = call.daemon.tabs, call.daemon.service(Pauses).logins
    tab, done = await tabs.open(browser, USER), asyncio.Event()
    tab.on("handed back", done.set)
    tab.on("closed", done.set)
    try:
        await navigate(await call.use(tab), url, call)
    except BaseException:
        spawn(tabs.close(tab))
        raise

    async def close_when_done() -> None:
        await done.wait()
        logins.discard(tab)
        await tabs.close(tab)

    logins.add(tab)
    tabs.emit("changed", tab)
    # Runs on if the caller gives up, since the user may be in the middle of typing.
    finished = spawn(close_when_done())
    call.note(
        f"{url} is open as {tab.id}; waiting until the user takes it over in the dashboard, and hands back"
    )
    hint = "it stays open in the dashboard: go on when the user says that they are done"
    call.if_late = Error(Code.TIMEOUT, f"the user has not handed back {tab.id} yet", hint)
    await asyncio.shield(finished)
    return Done(message=f"the user is done with the page; repeat what needed the login in {browser.name}")


async def _finish(tab: Tab, was_headless: bool, call: Call) -> None:
    closed = asyncio.Event()
    tab.on("closed", closed.set)
    if not tab.fault:
        await closed.wait()
    if was_headless and not _agents_tabs(tab.browser, call) and not call.daemon.stopping.is_set():
        await _relaunch(tab.browser, call, headless=True)


async def _relaunch(browser: Browser, call: Call, *, headless: bool) -> Browser:
    await browser.close()
    again = await call.daemon.browsers.launch(browser.name, call.caller, headless=headless)
    if again.info().headless and not headless:
        raise Error(Code.PROFILE, f"another command relaunched {browser.name}", "repeat it when that is done")
    return again


def _agents_tabs(browser: Browser, call: Call) -> list[str]:
    tabs = call.daemon.tabs.all.values()
    return [tab.id for tab in tabs if tab.browser is browser and tab.owner not in (USER, SEEDB)]
