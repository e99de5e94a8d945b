"""The state that lasts between commands: browsers, tabs and services."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, ClassVar, TypeVar, cast

from seedb.common.places import Places
from seedb_daemon.browsers.registry import Browsers
from seedb_daemon.core.events import EventBus
from seedb_daemon.tabs.registry import Tabs


class Service:
    """State that a feature keeps for the daemon's life. Defining a subclass is enough to get one."""

    kinds: ClassVar[list[type["Service"]]] = []

    def __init_subclass__(cls) -> None:
        Service.kinds.append(cls)

    def __init__(self, daemon: "Daemon") -> None:
        self.daemon = daemon

    async def start(self) -> None:
        """Runs before the daemon listens, so it must be quick."""

    async def close(self) -> None:
        """Runs while the browsers are still there."""


S = TypeVar("S", bound=Service)


class Daemon:
    def __init__(self, places: Places) -> None:
        self.places = places
        # Each is `async def interceptor(call, proceed)`, and runs around every handler.
        self.interceptors: Sequence[Callable[..., Awaitable[Any]]] = ()
        # Imports the handler of a kind of request that has none yet.
        self.load_handler: Callable[[type], None] = lambda kind: None
        self.running_commands = 0
        # The tasks of calls that only watch, which may last for ever.
        self.watchers: set[asyncio.Task[Any] | None] = set()
        self.events = EventBus()
        self.stopping = asyncio.Event()
        self.browsers = Browsers(places)
        self.tabs = Tabs(places, self.browsers)
        self._services: dict[type[Service], Service] = {}

    def service(self, kind: type[S]) -> S:
        if kind not in self._services:
            self._services[kind] = kind(self)
        return cast(S, self._services[kind])

    async def start(self) -> None:
        for kind in Service.kinds:
            await self.service(kind).start()

    async def close(self) -> None:
        steps = [self.tabs.close_internal, *(service.close for service in self._services.values())]
        for step in [*steps, self.browsers.close_all]:
            try:
                await step()
            except Exception:
                logging.exception("a step of stopping failed")
