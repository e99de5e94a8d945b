"""A worker's connection to the daemon, and the timeouts of its steps."""

import asyncio
import codecs
import os
import sys
import threading
import time
from typing import Any, TypeVar

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol import rpc
from seedb.protocol.worker import Alive, Printed, timed_out
from seedb.sdk.context import Clock

T = TypeVar("T")
_TICK = 0.1


class Link:
    """Takes over stdin and stdout, so that nothing user code reads or prints can touch the records.

    Writing blocks: a slow reader stops the whole worker, and what was sent outlives a crash.
    """

    def __init__(self) -> None:
        self._jobs = os.fdopen(os.dup(0), "rb")
        self._reports = os.fdopen(os.dup(1), "wb")
        self._lock = threading.Lock()
        self._relay: threading.Thread | None = None
        self.blocked = 0.0
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout, sys.stderr = (open(fd, "w", 1, "utf-8", "replace", closefd=False) for fd in (1, 2))  # noqa: SIM115
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._let_go)

    def _let_go(self) -> None:
        """Close the pipes in a forked child, so that it cannot write records or hide the worker's crash."""
        self._lock = threading.Lock()
        with open(os.devnull, "r+b") as nothing:
            for pipe in (self._jobs, self._reports):
                os.dup2(nothing.fileno(), pipe.fileno(), inheritable=False)

    def receive(self, kind: type[T]) -> T:
        line = self._jobs.readline()
        if not line:
            os._exit(0)
        return rpc.decode(line, kind)

    def send(self, report: Any) -> None:
        self.write(encode(report))

    def write(self, line: bytes) -> None:
        started = time.monotonic()
        with self._lock:
            self._reports.write(line + b"\n")
            self._reports.flush()
        self.blocked += time.monotonic() - started

    def relay_stdout(self) -> None:
        """Send on what this process and its children print, as a script's own output."""
        source, sink = os.pipe()
        os.dup2(sink, 1)
        os.close(sink)

        def relay() -> None:
            decoder = codecs.getincrementaldecoder("utf-8")("replace")
            while piece := os.read(source, 1 << 16):
                self.send(Printed(decoder.decode(piece)))

        self._relay = threading.Thread(target=relay, daemon=True)
        self._relay.start()

    def flush(self) -> None:
        for stream in (sys.stdout, sys.stderr):
            if not stream.closed:
                stream.flush()
        os.dup2(2, 1)
        # A child that is still running keeps the pipe open, so wait only while there is more to send.
        while self._relay and self._relay.is_alive():
            self._relay.join(_TICK)
            if not self._lock.locked():
                break


def _fallback(value: Any) -> Any:
    if isinstance(value, str | os.PathLike):
        return str(value)
    raise TypeError(f"JSON cannot hold a {type(value).__name__}")


_encoder = msgspec.json.Encoder(enc_hook=_fallback)


def encode(value: Any) -> bytes:
    line = _encoder.encode(value)
    if len(line) > limits.RECORD_BYTES:
        message = f"a result is over {limits.RECORD_BYTES // limits.MIB} MiB"
        raise Error(Code.TOO_LARGE, message, "yield it in parts, or write it to a file")
    return line


class Timer:
    """Cancels a step that has used up its time, and sends the daemon heartbeats."""

    def __init__(self, link: Link, seconds: float) -> None:
        self.seconds = seconds
        self.running: dict[Clock, asyncio.Task[Any]] = {}
        self._link = link
        self._ticking = asyncio.create_task(self._tick())

    def start(self) -> Clock:
        task = asyncio.current_task()
        assert task
        self.running[clock := Clock()] = task
        return clock

    def error(self, clock: Clock) -> Error | None:
        """TIMEOUT, if this timer is what cancelled the step."""
        task = asyncio.current_task()
        if clock in self.running or not task:
            return None
        task.uncancel()
        return timed_out(self.seconds)

    async def _tick(self) -> None:
        last = time.monotonic() - self._link.blocked
        while self.seconds:
            await asyncio.sleep(_TICK)
            now = time.monotonic() - self._link.blocked
            for clock in list(self.running):
                # Capped, as a step may have begun since the last tick; the daemon sees to a stuck loop.
                clock.used += 0 if clock.holds else min(now - last, 2 * _TICK)
                if clock.used > self.seconds + _TICK:
                    self.running.pop(clock).cancel()
            last = now
            self._link.send(Alive())
