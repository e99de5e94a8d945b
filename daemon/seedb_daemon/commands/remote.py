"""`browser connect` and `browser disconnect`."""

import asyncio
import itertools

from seedb.common.errors import Code, Error
from seedb.protocol.base import Done
from seedb.protocol.browsers import BrowserConnect, BrowserDisconnect, BrowserInfo
from seedb.protocol.profiles import profile_folder
from seedb_daemon.browsers.debugging_port import find_debugging_port
from seedb_daemon.browsers.registry import DEFAULT_PROFILE
from seedb_daemon.browsers.remote_store import RemoteStore
from seedb_daemon.commands.browsers import adopt
from seedb_daemon.core.call import Call, handles

_ALLOW_SECONDS = 120


@handles(BrowserConnect)
async def connect(request: BrowserConnect, call: Call) -> BrowserInfo:
    # Its HTTP client is slow to load, and few daemons need it.
    from seedb_daemon.browsers import remote

    store = RemoteStore(call.daemon.places)
    stored = request.endpoint and await asyncio.to_thread(store.address_of, request.endpoint)
    if stored:
        request = BrowserConnect(endpoint=stored, name=request.name or request.endpoint)
    address = remote.parse_endpoint(request.endpoint or await find_debugging_port(call.caller.env))
    for known in call.daemon.browsers.connected.values():
        same = isinstance(known, remote.RemoteBrowser) and known.address == address
        if same and request.name in (None, known.name):
            return adopt(known, call)
    names = itertools.chain(["remote"], (f"remote-{number}" for number in itertools.count(2)))
    name = request.name or next(name for name in names if not _is_taken(name, call))
    taken = Error(Code.USAGE, f"there is a browser or profile {name!r} already", "choose another --name")
    if _is_taken(name, call):
        raise taken
    call.if_late = remote.unreachable(address, "it did not answer in time")
    url = await remote.socket_url(address)
    if remote.asks_user(url):
        call.note('Chrome asks "Allow remote debugging?": waiting until the user presses Allow')
        call.if_late = Error(Code.TIMEOUT, "the user has not pressed Allow", "ask them to, and connect again")
        if call.caller.settings.timeout is None:
            call.allow(_ALLOW_SECONDS)
    kind = remote.UsersBrowser if remote.asks_user(url) or not request.endpoint else remote.RemoteBrowser
    browser = await kind.connect(name, address, url, call.daemon.places)
    if _is_taken(name, call):
        await browser.close()
        raise taken
    call.daemon.browsers.add(browser)
    if request.name and request.endpoint and not stored:
        try:
            await asyncio.to_thread(store.remember, name, address.geturl())
        except (Error, OSError) as fault:
            call.note(f"its address could not be kept in the vault: {fault}")
    await call.daemon.tabs.refresh(browser)
    return adopt(browser, call)


@handles(BrowserDisconnect)
async def disconnect(request: BrowserDisconnect, call: Call) -> Done:
    store = RemoteStore(call.daemon.places)
    if store.has(request.name):
        await asyncio.to_thread(store.forget, request.name)
        if request.name not in call.daemon.browsers.connected:
            call.daemon.tabs.give_up_browser(call.agent, request.name)
            return Done(message=f"forgot the address of {request.name}")
    browser = call.daemon.browsers.get(request.name)
    if browser.kind != "remote":
        launched = browser.kind == "launched"
        hint = f"use: seedb browser close {browser.name}" if launched else "turn the extension off in Chrome"
        raise Error(Code.UNSUPPORTED, f"{browser.name} did not come from `browser connect`", hint)
    await call.daemon.tabs.close_internal(browser)
    await browser.close()
    call.daemon.tabs.give_up_browser(call.agent, browser.name)
    return Done(message=f"disconnected {browser.name}")


def _is_taken(name: str, call: Call) -> bool:
    is_profile = name == DEFAULT_PROFILE or profile_folder(call.daemon.places, name).exists()
    browsers = call.daemon.browsers
    return is_profile or name in browsers.connected or name in browsers.paired.names
