"""`emulate`: a tab's own device, size, colour scheme and connection, over those of its profile."""

import asyncio
import re
from collections.abc import Awaitable
from typing import Any

import msgspec

from seedb.common.errors import Code, Error
from seedb.protocol.emulation import Emulate, Emulated
from seedb_daemon.browsers.cdp import Session
from seedb_daemon.core.call import Call, handles
from seedb_daemon.profiles.devices import device_named
from seedb_daemon.profiles.emulation import Emulation
from seedb_daemon.profiles.values import viewport
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.screencast import Screencast
from seedb_daemon.tabs.settle import settle
from seedb_daemon.tabs.tab import Part, Tab

_NOTHING = Emulated()


class TabEmulation(Part):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.now = _NOTHING
        # The browser's major version, which an Android device states.
        self.chrome = ""

    def needs_session(self) -> bool:
        return self.now != _NOTHING

    def prepare(self, session: Session) -> list[Awaitable[Any]]:
        return self._send(session, _NOTHING)

    async def change_to(self, wanted: Emulated) -> None:
        before, self.now = self.now, wanted
        page, *others = [self._send(session, before) for session in self.tab.sessions]
        await asyncio.gather(*page)
        # A frame may be leaving, and a worker has only some of these commands.
        await asyncio.gather(*(reply for sent in others for reply in sent), return_exceptions=True)

    def _send(self, session: Session, before: Emulated) -> list[Awaitable[Any]]:
        """Send what differs from `before`."""
        now, send, is_page = self.now, session.send, session.kind == "page"
        device = device_named(now.device) if now.device else None
        sent: list[Awaitable[Any]] = []
        if now.offline != before.offline:
            unlimited = {"latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
            sent.append(send("Network.emulateNetworkConditions", offline=now.offline, **unlimited))
        if not (is_page or session.kind == "iframe"):
            return sent
        if now.color_scheme != before.color_scheme:
            preference = {"name": "prefers-color-scheme", "value": now.color_scheme or ""}
            sent.append(send("Emulation.setEmulatedMedia", features=[preference]))
        if now.device != before.device:
            identity = device.identity(self.chrome) if device else {"userAgent": ""}
            sent.append(send("Emulation.setUserAgentOverride", **identity))
            sent.append(send("Emulation.setTouchEmulationEnabled", enabled=bool(device), maxTouchPoints=5))
        if is_page and now.viewport and (now.viewport, now.device) != (before.viewport, before.device):
            width, height = viewport(now.viewport)
            screen = {"deviceScaleFactor": device.density if device else 0, "mobile": bool(device)}
            sent.append(send("Emulation.setDeviceMetricsOverride", width=width, height=height, **screen))
        elif is_page and before.viewport and not now.viewport:
            sent.append(send("Emulation.clearDeviceMetricsOverride"))
            sent += self.tab.part(Emulation).prepare(session)
        return sent


@handles(Emulate)
async def emulate(request: Emulate, call: Call) -> Emulated:
    if request.offline and request.online:
        raise Error(Code.USAGE, "--offline and --online contradict each other", "give one of them")
    changes = _changes(request)
    tab = await call.tab()
    emulation = tab.part(TabEmulation)
    async with tab.turn, tab.part(Screencast).capturing:
        if request.device and not emulation.chrome:
            agent = await tab.session.send("Runtime.evaluate", expression="navigator.userAgent")
            version = re.search(r"Chrome/(\d+)", str(agent["result"].get("value")))
            emulation.chrome = version[1] if version else "140"
        before = emulation.now
        await emulation.change_to(msgspec.structs.replace(_NOTHING if request.reset else before, **changes))
        await settle(tab)
    if emulation.now.device != before.device and tab.part(Frames).has_page:
        call.note("this page was loaded for the device before; to ask the site again: seedb reload")
    return emulation.now


def _changes(request: Emulate) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if request.device is not None:
        device = device_named(request.device)
        changes |= {"device": device.name, "viewport": f"{device.width}x{device.height}"}
    if request.viewport is not None:
        changes["viewport"] = "{}x{}".format(*viewport(request.viewport.strip()))
    if request.color_scheme:
        changes["color_scheme"] = request.color_scheme
    if request.offline or request.online:
        changes["offline"] = request.offline
    return changes
