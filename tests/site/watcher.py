"""A client that sends the dashboard's private requests, and a reader of `seedb events`."""

import asyncio
import contextlib
import json
import queue
import threading

import msgspec

from seedb.client import calls
from seedb.protocol import live
from seedb.protocol.caller import Caller, Options
from tests.site.terminal import on_terminal

_SECONDS = 60


class Stream:
    """The records of a running request. `next` gives one, or raises the error that ended it."""

    def __init__(self, loop, request, caller):
        self._items, self._loop = queue.Queue(), loop
        self._task = asyncio.run_coroutine_threadsafe(self._read(request, caller), loop)

    async def _read(self, request, caller):
        try:
            async with contextlib.aclosing(calls.records(request, caller)) as records:
                async for record in records:
                    self._items.put(record)
            self._items.put(StopIteration())
        except Exception as fault:
            self._items.put(fault)

    def __iter__(self):
        return self

    def __next__(self):
        if isinstance(item := self._items.get(timeout=_SECONDS), Exception):
            raise item
        return item

    def until(self, holds):
        return next(record for record in self if holds(record))

    def close(self):
        self._task.cancel()


class Watcher:
    """One page of a dashboard, as the daemon sees it."""

    def __init__(self, cli, loop):
        self.cli, self._loop = cli, loop
        self.caller = Caller.of(Options(agent="watcher"), cli.env, str(cli.cwd))
        self.streams = []

    def call(self, request):
        running = asyncio.run_coroutine_threadsafe(calls.call(request, self.caller), self._loop)
        return running.result(_SECONDS)

    def stream(self, request):
        self.streams.append(Stream(self._loop, request, self.caller))
        return self.streams[-1]

    def ask_for_rights(self):
        """The stream that holds them, and the code. The token goes with every request from now on."""
        asking = self.stream(live.RightsAsk())
        rights = next(asking)
        self.caller = msgspec.structs.replace(self.caller, user_token=rights.token)
        return asking, rights.code

    def unlock(self):
        asking, code = self.ask_for_rights()
        status, shown = on_terminal(self.cli, "unlock", code, typed="y\n")
        assert status == 0, shown
        assert next(asking).unlocked
        return asking

    def take_over(self, tab):
        control = self.stream(live.TakeOver(id=tab))
        next(control)
        return control

    def send(self, tab, *inputs):
        self.call(live.TakeoverInput(id=tab, inputs=list(inputs)))


def click_at(x, y):
    return [
        live.MouseInput("move", x, y),
        live.MouseInput("down", x, y, buttons=1),
        live.MouseInput("up", x, y),
    ]


def pressing(key, code="", number=0, modifiers=()):
    return [live.KeyInput(way, key, code, number, list(modifiers)) for way in ("down", "up")]


@contextlib.contextmanager
def watching(cli):
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()

    async def end_all():
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    try:
        yield Watcher(cli, loop)
    finally:
        asyncio.run_coroutine_threadsafe(end_all(), loop).result(_SECONDS)
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


@contextlib.contextmanager
def events_of(cli, *options):
    """Runs `seedb events`. Gives a function that returns the events up to one with these fields."""
    with cli.start("events", "--timeout", _SECONDS, *options) as running:
        assert "listening" in running.stderr.readline()

        def until(**fields):
            read = []
            while not (read and fields.items() <= read[-1].items()):
                line = running.stdout.readline()
                assert line, f"no event has {fields}: {read}"
                read.append(json.loads(line))
            return read

        try:
            yield until
        finally:
            running.terminate()
