"""Limits the rate of requests to each site, over all callers."""

import asyncio
import time

from seedb.common import limits
from seedb.protocol.sites import Pace
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.sites.library import Library, host_of


class _SiteQueue:
    def __init__(self) -> None:
        self.queue = asyncio.Lock()
        self.opens = 0.0


class RateLimiter(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self._gates: dict[str, _SiteQueue] = {}

    async def turn(self, site: str, seconds: float) -> None:
        """Wait for the site's next slot, in order of arrival. A cancelled caller frees its slot."""
        gate = self._gates.setdefault(site, _SiteQueue())
        async with gate.queue:
            while (wait := gate.opens - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            gate.opens = time.monotonic() + seconds

    def hold(self, site: str, seconds: float) -> None:
        gate = self._gates.setdefault(site, _SiteQueue())
        gate.opens = max(gate.opens, time.monotonic() + seconds)


@handles(Pace)
async def pace(request: Pace, call: Call) -> None:
    site, seconds = request.site, request.seconds
    if seconds is None:
        module = Library(call.caller).find(site)
        site, seconds = (module.site, module.pace) if module and module.trusted else (host_of(site), 0)
    if request.hold is None:
        await call.daemon.service(RateLimiter).turn(site, seconds)
    else:
        call.daemon.service(RateLimiter).hold(site, min(request.hold, limits.RETRY_SECONDS))
