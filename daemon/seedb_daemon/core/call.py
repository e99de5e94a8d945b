"""Runs a request: finds its handler, and applies the deadline and whatever else holds for every command."""

import asyncio
import contextlib
import functools
import inspect
import logging
import math
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, Protocol, TypeVar, cast

from seedb.common.errors import Code, Error
from seedb.protocol.base import Channel, Event, Jsonl, Request
from seedb.protocol.caller import Caller
from seedb_daemon.browsers.browser import Browser
from seedb_daemon.core.daemon import Daemon
from seedb_daemon.core.progress import CallProgress
from seedb_daemon.tabs.tab import USER, Tab
from seedb_daemon.util import debug

R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])
Proceed = Callable[[], Awaitable[Any]]

_handlers: dict[type[Request[Any]], Callable[..., Any]] = {}


def handles(*kinds: type[Request[Any]]) -> Callable[[F], F]:
    """Register `async def handler(request, call)`. It returns the result, or yields records and events."""

    def register(handler: F) -> F:
        _handlers.update(dict.fromkeys(kinds, handler))
        return handler

    return register


def has_handler(kind: type) -> bool:
    return kind in _handlers


class AccessCheck(Protocol):
    """What a call asks of the policy. Handlers that need more of it use `guard.gate.Gate.of(call)`."""

    def look(self, tab: Tab) -> None: ...

    async def admit(self, tab: Tab) -> None: ...

    def passes(self, item: Any) -> bool: ...

    def hides_notes(self) -> bool: ...


class Call:
    """One running command. It is its handler's `Channel`. Waiting for the caller is off the clock."""

    # The policy, which is in place before the handler runs.
    gate: AccessCheck

    def __init__(
        self,
        daemon: Daemon,
        request: Request[Any],
        caller: Caller,
        channel: Channel,
        parent: "Call | None" = None,
    ) -> None:
        self.daemon = daemon
        self.request = request
        self.caller = caller
        self.channel = channel
        self.parent = parent
        self.agent = caller.settings.agent
        # Whether it comes from a dashboard's page that the user has unlocked, and that is so still.
        self.is_by_user: Callable[[], bool] = lambda: False
        seconds = caller.settings.timeout
        self.timeout = (request.default_timeout if seconds is None else seconds) or None
        # What to report in place of a bare TIMEOUT, set by whoever knows what is being waited for.
        self.if_late: Error | None = None
        self.progress = CallProgress()
        self.cleanup = contextlib.ExitStack()
        self._clock = asyncio.timeout(None if request.own_timing else self.timeout)
        self._tab: Tab | None = None

    async def execute(self) -> Any:
        sink = debug.Sink(self.note) if self.caller.settings.debug else None
        token = debug.sink.set(sink)
        try:
            if sink:
                sink.log(f"rpc → {self.request.method()}", self.request)
            proceed: Proceed = self._handle
            for interceptor in reversed(self.daemon.interceptors):
                proceed = functools.partial(interceptor, self, proceed)
            with self._counted(), self.cleanup:
                async with self._clock:
                    result = await proceed()
            if sink:
                sink.log(f"rpc ← {self.request.method()}", type(result).__name__)
            return result
        except TimeoutError as fault:
            raise self.if_late or self._late() from fault
        except (Error, ConnectionError):
            raise
        except Exception as fault:
            logging.exception("%s failed", self.request.command)
            raise Error.unexpected(fault, "please report it, with `seedb daemon logs`") from fault
        finally:
            debug.sink.reset(token)
            if sink:
                sink.open = False

    async def run(
        self, request: Request[R], caller: Caller | None = None, channel: Channel | None = None
    ) -> R:
        """Run another command as a part of this one, under the same rules."""
        return cast(
            R, await Call(self.daemon, request, caller or self.caller, channel or self, self).execute()
        )

    async def browser(self, caller: Caller | None = None) -> Browser:
        """The browser that the caller means, launched if need be."""
        caller = caller or self.caller
        if caller.settings.tab:
            return self.daemon.tabs.get(caller.settings.tab).browser
        name = caller.settings.browser or self.daemon.tabs.agent(self.agent).browser
        return await self.daemon.browsers.choose(name, caller)

    async def tab(self, *, even_crashed: bool = False) -> Tab:
        """The tab that the caller means, attached."""
        self._tab = self._tab or self.daemon.tabs.meant_by(self.caller)
        return await self.use(self._tab, even_crashed=even_crashed)

    async def use(self, tab: Tab, *, even_crashed: bool = False) -> Tab:
        """Attach to a tab, and count it as in use until this command ends."""
        self.gate.look(tab)
        self.cleanup.enter_context(tab.in_use())
        if not even_crashed:
            tab.check()
        await tab.attach(self.caller.settings)
        await self.gate.admit(tab)
        return tab

    async def emit(self, item: Any) -> None:
        if not self.gate.passes(item):
            return
        with self.off_the_clock():
            await self.channel.emit(item)
        if self.timeout and (isinstance(item, Jsonl) or not isinstance(item, Event)):
            self.allow(self.timeout)

    def note(self, text: str) -> None:
        if not (hasattr(self, "gate") and self.gate.hides_notes()):
            self.channel.note(text)

    async def read(self) -> bytes:
        with self.off_the_clock():
            return await self.channel.read()

    @property
    def remaining(self) -> float:
        deadline = self._clock.when()
        return math.inf if deadline is None else deadline - asyncio.get_running_loop().time()

    def allow(self, seconds: float) -> None:
        """Move the deadline, if need be, so that at least this much time is left."""
        if self.remaining < seconds and not self._clock.expired():
            self._clock.reschedule(asyncio.get_running_loop().time() + seconds)

    @contextlib.contextmanager
    def off_the_clock(self) -> Iterator[None]:
        left = self.remaining
        if left == math.inf or self._clock.expired():
            yield
            return
        self._clock.reschedule(None)
        try:
            yield
        finally:
            self._clock.reschedule(asyncio.get_running_loop().time() + left)

    @contextlib.contextmanager
    def _counted(self) -> Iterator[None]:
        """A running command keeps browsers open, and the daemon from being replaced. A watcher does not."""
        is_watcher, task = self.request.watches and not self.parent, asyncio.current_task()
        self.daemon.running_commands += not is_watcher
        if is_watcher:
            self.daemon.watchers.add(task)
        try:
            yield
        finally:
            self.daemon.running_commands -= not is_watcher
            self.daemon.watchers.discard(task)

    async def _handle(self) -> Any:
        if not has_handler(type(self.request)):
            self.daemon.load_handler(type(self.request))
        running = _handlers[type(self.request)](self.request, self)
        if not inspect.isasyncgen(running):
            return await running
        async with contextlib.aclosing(running):
            async for item in running:
                await self.emit(item)
        return None

    def _late(self) -> Error:
        message = f"{self.request.command} did not finish in {self.timeout or 0:g} s"
        if self._tab and self._tab.owner == USER:
            hint = "the page may be busy, or show a dialog that only the user can answer: ask them"
            return Error(Code.TIMEOUT, message, hint)
        if self._tab:
            hint = f"the page may be busy: raise --timeout, or give up with `seedb tab close {self._tab.id}`"
            return Error(Code.TIMEOUT, message, hint)
        return Error(Code.TIMEOUT, message, "raise --timeout")
