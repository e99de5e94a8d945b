"""The checks of `doctor` that need the daemon. Each tries the real thing, and all run even if one fails."""

import asyncio
import functools
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path
from urllib.parse import urlsplit

from seedb.common.errors import Code, Error
from seedb.protocol.agents import CheckResult, DoctorChecks
from seedb.protocol.profiles import Profile, profile_folders
from seedb.protocol.snapshot import Snapshot
from seedb_daemon.browsers.proxy import Proxy
from seedb_daemon.core.call import Call, handles
from seedb_daemon.sites.library import Library

_PROXY_SECONDS = 5
# Chrome's default ports, for a proxy address that has none.
_PROXY_PORTS = {"http": 80, "https": 443, "socks4": 1080, "socks5": 1080}


@handles(DoctorChecks)
async def examine(request: DoctorChecks, call: Call) -> AsyncIterator[CheckResult]:
    extension = await _check("extension", _extension, call)
    yield extension
    if extension.ok or call.caller.settings.browser or call.daemon.tabs.agent(call.agent).browser:
        yield await _check("browser", _browser, call)
    for folder in profile_folders(call.daemon.places):
        yield await _check(f"profile {folder.name}", functools.partial(_profile, folder), call)
    for finding in await asyncio.to_thread(_modules, call):
        yield finding


async def _check(name: str, check: Callable[[Call], Awaitable[str]], call: Call) -> CheckResult:
    try:
        async with asyncio.timeout(call.timeout):
            return CheckResult.fine(name, await check(call))
    except Error as error:
        return CheckResult.fault(name, error)
    except TimeoutError:
        late = Error(Code.TIMEOUT, "it does not answer", "start afresh with `seedb daemon stop`")
        return CheckResult.fault(name, late)


async def _extension(call: Call) -> str:
    paired = call.daemon.browsers.paired
    if not paired.installed:
        return "not installed; to use your own browser and its logins: seedb extension install"
    await paired.gather()
    if not paired.connected:
        raise paired.away(None)
    return f"connected: {', '.join(browser.name for browser in paired.connected)}"


async def _browser(call: Call) -> str:
    browser = await call.browser()
    async with call.daemon.tabs.temporary(browser) as tab:
        await call.run(Snapshot(), call.caller.having(tab=tab.id))
        version = await tab.session.send("Runtime.evaluate", expression="navigator.userAgent")
    chrome = str(version["result"]["value"]).partition("Chrome/")[2].partition(".")[0]
    return f"{browser.info().render()} opens tabs" + (f"; Chrome {chrome}" if chrome else "")


async def _profile(folder: Path, call: Call) -> str:
    profile = Profile.load(folder)
    update = f"seedb profile update {folder.name}"
    if missing := [path for path in profile.extensions if not Path(path, "manifest.json").is_file()]:
        raise Error(Code.PROFILE, f"its extension {missing[0]} is gone", f"{update} --extension DIR")
    if not profile.proxy:
        return "no proxy"
    proxy = Proxy.parse(profile.proxy)
    place = urlsplit(f"//{proxy.place}")
    try:
        async with asyncio.timeout(_PROXY_SECONDS):
            _, writer = await asyncio.open_connection(
                place.hostname, place.port or _PROXY_PORTS[proxy.scheme]
            )
    except OSError as fault:
        message = f"its proxy {proxy} takes no connection"
        raise Error(Code.NETWORK, message, f"start the proxy, or change it: {update} --proxy URL") from fault
    writer.close()
    return f"its proxy {proxy} takes connections"


def _modules(call: Call) -> list[CheckResult]:
    library, faults = Library(call.caller), []
    try:
        modules = library.modules()
    except Error as error:
        return [CheckResult.fault("modules", error)]
    for module in modules:
        try:
            library.runnable(module)
            for function in module.functions:
                module.function(function.name)
        except Error as error:
            faults.append(CheckResult.fault(f"module {module.site}", error))
    usable = f"{len(modules) - len(faults)} parse; `seedb lib test SITE` tries one on its site"
    return [CheckResult.fine("modules", usable), *faults]
