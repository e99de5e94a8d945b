"""Keeps the daemon told of the server's port, so that it drives no tab that shows the page."""

import asyncio
import contextlib

from seedb.client import calls, daemon
from seedb.common.errors import Error
from seedb.protocol.caller import Caller
from seedb.protocol.live import DashboardServing

_POLL_SECONDS = 0.5


class Registration:
    def __init__(self, request: DashboardServing, caller: Caller) -> None:
        self._request = request
        self._caller = caller.having(tab=None, browser=None, timeout=None)
        self._tried = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    async def begin(self) -> None:
        """Return when the daemon knows, or has failed: the page is also where its faults are shown."""
        self._task = self._task or asyncio.create_task(self._hold())
        await self._tried.wait()

    async def _hold(self) -> None:
        while True:
            with contextlib.suppress(Error):
                async for _ in calls.records(self._request, self._caller):
                    self._tried.set()
            self._tried.set()
            # Only wait for the next daemon, since starting one would undo `daemon stop`.
            await asyncio.sleep(_POLL_SECONDS)
            while not await daemon.is_ready(self._caller.places):
                await asyncio.sleep(_POLL_SECONDS)
