"""Follows the timers that an action's input sets in one frame; see js/own/timers.js."""

import asyncio
from typing import Self

from seedb_daemon.browsers.cdp import DocumentGone, Json, Refused
from seedb_daemon.page.frames import Frame
from seedb_daemon.page.world import own_world_function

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
        """Wait for the timers set so far. True if there were any."""
        try:
            waiting = self._call(await asyncio.shield(self._watch), stop=False)
            return bool(waiting and (await waiting)["result"].get("value"))
        except (DocumentGone, Refused):
            return False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._watch.add_done_callback(self._stop)

    def _stop(self, watch: asyncio.Future[Json]) -> None:
        if not watch.cancelled() and not watch.exception():
            self._call(watch.result(), stop=True)
            self._session.send("Runtime.releaseObject", objectId=watch.result()["result"].get("objectId", ""))

    def _call(self, watch: Json, stop: bool) -> asyncio.Future[Json] | None:
        if "exceptionDetails" in watch:
            return None
        return self._session.send(
            "Runtime.callFunctionOn",
            functionDeclaration="function (stop) { return this(stop); }",
            objectId=watch["result"]["objectId"],
            arguments=[{"value": stop}],
            awaitPromise=True,
        )
