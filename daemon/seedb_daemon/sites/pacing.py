"""One pace for each site, over all callers."""

import asyncio
import time


class _Gate:
    def __init__(self) -> None:
        self.queue = asyncio.Lock()
        self.opens = 0.0


class Pacer:
    def __init__(self) -> None:
        self._gates: dict[str, _Gate] = {}

    async def turn(self, site: str, seconds: float) -> None:
        """Wait, first come first served. A caller that gives up leaves its turn to the next."""
        gate = self._gates.setdefault(site, _Gate())
        async with gate.queue:
            while (wait := gate.opens - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            gate.opens = time.monotonic() + seconds

    def hold(self, site: str, seconds: float) -> None:
        gate = self._gates.setdefault(site, _Gate())
        gate.opens = max(gate.opens, time.monotonic() + seconds)
