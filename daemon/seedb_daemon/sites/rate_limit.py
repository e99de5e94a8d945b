"""Limits the rate of requests to each site, over all callers."""

import asyncio
import time
from typing import Protocol

from seedb.common import limits
from seedb.protocol.caller import Caller
from seedb.protocol.sites import Pace
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.sites.library import Library, host_of


class SharedPace(Protocol):
    """The pace that the machines of a job keep together."""

    async def reserve(self, site: str, seconds: float) -> float:
        """Take the site's next slot, of this length, and give the seconds until it begins."""

    async def hold(self, site: str, seconds: float) -> None: ...


class _SiteQueue:
    def __init__(self) -> None:
        self.queue = asyncio.Lock()
        self.opens = 0.0


class RateLimiter(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self._gates: dict[str, _SiteQueue] = {}
        # By `Caller.shared_pace`.
        self.shared: dict[str, SharedPace] = {}

    async def turn(self, site: str, seconds: float, caller: Caller) -> None:
        """Wait for the site's next slot, in order of arrival. A cancelled caller frees its slot."""
        gate = self._gates.setdefault(site, _SiteQueue())
        async with gate.queue:
            while (wait := gate.opens - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            if shared := self.shared.get(caller.shared_pace):
                await asyncio.sleep(await shared.reserve(site, seconds))
            gate.opens = max(gate.opens, time.monotonic() + seconds)

    async def hold(self, site: str, seconds: float, caller: Caller) -> None:
        gate = self._gates.setdefault(site, _SiteQueue())
        gate.opens = max(gate.opens, time.monotonic() + seconds)
        if shared := self.shared.get(caller.shared_pace):
            await shared.hold(site, seconds)


@handles(Pace)
async def pace(request: Pace, call: Call) -> None:
    site, seconds = request.site, request.seconds
    if seconds is None:
        module = Library(call.caller).find(site)
        site, seconds = (module.site, module.pace) if module and module.trusted else (host_of(site), 0)
    if request.hold is None:
        await call.daemon.service(RateLimiter).turn(site, seconds, call.caller)
    else:
        await call.daemon.service(RateLimiter).hold(
            site, min(request.hold, limits.RETRY_SECONDS), call.caller
        )
