"""The `extension` commands, and what every command needs of a paired browser."""

from typing import Any

from seedb.common.errors import Code, Error
from seedb.protocol.base import Done
from seedb.protocol.extension import (
    ExtensionInstall,
    ExtensionInstalled,
    ExtensionState,
    ExtensionStatus,
    ExtensionUninstall,
)
from seedb_daemon.browsers.browser import Browser
from seedb_daemon.browsers.extension.driver import ExtensionBrowser
from seedb_daemon.core.call import Call, Proceed, handles
from seedb_daemon.core.daemon import Service


class ExtensionListener(Service):
    async def start(self) -> None:
        await self.daemon.browsers.paired.start()


async def wait_for_extension(call: Call, proceed: Proceed) -> Any:
    """Wait for the browser of the caller's tab. After a restart, its extension must connect first."""
    if call.request.on_tab:
        await call.daemon.tabs.expect(call.daemon.tabs.id_meant_by(call.caller))
    elif not call.request.local:
        await call.daemon.tabs.expect(call.caller.settings.tab)
    return await proceed()


@handles(ExtensionInstall)
async def install(request: ExtensionInstall, call: Call) -> ExtensionInstalled:
    paired = call.daemon.browsers.paired
    await paired.install()
    call.daemon.tabs.drop_stand_ins(call.agent)
    await paired.gather()
    return ExtensionInstalled(
        path=str(paired.folder), connected=[browser.name for browser in paired.connected]
    )


@handles(ExtensionUninstall)
async def uninstall(request: ExtensionUninstall, call: Call) -> Done:
    paired = call.daemon.browsers.paired
    if not paired.installed:
        return Done(message="the extension is not installed")
    names = paired.names
    await paired.uninstall()
    call.daemon.tabs.forget_browsers(names)
    return Done(message="unpaired; now remove seedb in chrome://extensions")


@handles(ExtensionStatus)
async def status(request: ExtensionStatus, call: Call) -> ExtensionState:
    paired = call.daemon.browsers.paired
    await paired.gather()
    connected = [browser.name for browser in paired.connected]
    return ExtensionState(
        installed=paired.installed, path=str(paired.folder), known=paired.names, connected=connected
    )


def through_extension(browser: Browser, call: Call) -> ExtensionBrowser:
    if not isinstance(browser, ExtensionBrowser):
        message = (
            f"{call.request.command} needs the extension, and {browser.name} is a {browser.kind} browser"
        )
        raise Error(Code.UNSUPPORTED, message, "use the user's own browser: seedb extension install")
    return browser
