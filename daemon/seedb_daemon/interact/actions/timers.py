"""Follows the timers that an action's input sets in one frame; see js/own/timers.js."""

import asyncio
from typing import Any, Self

from seedb_daemon.browsers.cdp import CdpError, DocumentGone, Json
from seedb_daemon.tabs.frames import Frame
from seedb_daemon.tabs.world import own_world_function

_LONGEST_MS = 1000


class Timers:
    def __init__(self, frame: Frame) -> None:
        self._session = frame.session
        self._watch = self._session.send(
            "Runtime.callFunctionOn",
            functionDeclaration=own_world_function("timers"),
            uniqueContextId=frame.context or "",
            arguments=[{"value": _LONGEST_MS}],
        )

    async def elapse(self) -> bool:
        """Wait for the timers that the input has set so far. True if there were any."""
        return bool(await self._ask("elapse"))

    async def outstanding(self, within_ms: float) -> float:
        """In how many ms the last of the other timers fires, of those that do so in time."""
        return float(await self._ask("outstanding", within_ms) or 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._watch.add_done_callback(self._stop)

    async def _ask(self, method: str, argument: float = 0) -> Any:
        try:
            asked = self._call(await asyncio.shield(self._watch), method, argument)
            return asked and (await asked)["result"].get("value")
        except (DocumentGone, CdpError):
            return None

    def _stop(self, watch: asyncio.Future[Json]) -> None:
        if not watch.cancelled() and not watch.exception():
            self._call(watch.result(), "stop")
            self._session.send("Runtime.releaseObject", objectId=watch.result()["result"].get("objectId", ""))

    def _call(self, watch: Json, method: str, argument: float = 0) -> asyncio.Future[Json] | None:
        if "exceptionDetails" in watch:
            return None
        return self._session.send(
            "Runtime.callFunctionOn",
            functionDeclaration="function (method, argument) { return this[method](argument); }",
            objectId=watch["result"]["objectId"],
            arguments=[{"value": method}, {"value": argument}],
            awaitPromise=True,
        )
