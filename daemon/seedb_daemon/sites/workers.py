"""Worker processes: each runs one job, and is then killed with all that it started."""

import asyncio
import codecs
import contextlib
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Any

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.base import Channel, Note
from seedb.protocol.worker import Finished, Job, Printed, Report, WorkerStarted, timed_out
from seedb_daemon.core.daemon import Daemon, Service

_COMMAND = (sys.executable, "-P", "-X", "utf8", "-m", "seedb.sdk.worker")
# Windows has no fork, and on macOS the system's libraries can crash after one.
_FORKS = sys.platform == "linux"
# A worker times its own steps. If it is this late in reporting a timeout, it is stuck.
_GRACE_SECONDS = 1.5
_LAST_WORDS_SECONDS = 0.5
_reports = msgspec.json.Decoder(Report)


class WorkerLost(Error):
    """The worker crashed or is stuck, and can take no more calls."""


class Worker:
    def __init__(
        self, jobs: asyncio.WriteTransport, reports: asyncio.StreamReader, stderr: asyncio.StreamReader
    ):
        self._jobs = jobs
        self._reports = reports
        self.stderr = stderr
        self.pid = 0
        self.timeout = self._waited = 0.0
        self.transports: list[asyncio.BaseTransport] = [jobs]

    def send(self, message: Any) -> None:
        if not self._jobs.is_closing():
            self._jobs.write(msgspec.json.encode(message) + b"\n")

    async def receive(self) -> list[bytes | Report]:
        """All that has arrived: records as JSON, and reports."""
        started = time.monotonic()
        try:
            async with asyncio.timeout(
                self.timeout + _GRACE_SECONDS - self._waited if self.timeout else None
            ):
                data = await self._reports.read(1 << 16)
                while data and not data.endswith(b"\n"):
                    data += await self._rest_of_line()
        except TimeoutError:
            raise WorkerLost(**timed_out(self.timeout).to_dict()) from None
        except asyncio.IncompleteReadError:
            data = data.rpartition(b"\n")[0]
        if not data:
            message = "the worker process crashed or was ended, so its outcome is unknown"
            raise WorkerLost(
                Code.SCRIPT_ERROR, message, "see what it printed last, and check before repeating it"
            )
        messages = [line if line[:1] == b"{" else _reports.decode(line) for line in data.splitlines()]
        # Printing is not progress, so it does not restart the timeout.
        only_printed = all(isinstance(message, Printed) for message in messages)
        self._waited = self._waited + time.monotonic() - started if only_printed else 0
        return messages

    async def _rest_of_line(self) -> bytes:
        pieces: list[bytes] = []
        while True:
            try:
                return b"".join([*pieces, await self._reports.readuntil(b"\n")])
            except asyncio.LimitOverrunError as long:
                pieces.append(await self._reports.read(long.consumed))

    async def result(self, printed: Callable[[str], Awaitable[None]] | None = None) -> Finished:
        """Wait for the end of a job that streams no records."""
        while True:
            for report in await self.receive():
                if isinstance(report, Printed) and printed:
                    await printed(report.text)
                elif isinstance(report, Finished):
                    if report.error:
                        raise Error(**report.error)
                    return report

    def kill(self) -> None:
        if sys.platform == "win32":
            subprocess.Popen(["taskkill", "/F", "/T", "/PID", str(self.pid)], stdout=subprocess.DEVNULL)
        elif self.pid:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)


class Workers(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self._parent: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._spare: asyncio.Task[Worker] | None = None
        self._count = 0

    @contextlib.asynccontextmanager
    async def run(self, job: Job, channel: Channel) -> AsyncIterator[Worker]:
        """A worker that has begun the job. What it prints goes to the caller's stderr."""
        if self._count >= limits.WORKERS:
            raise Error(Code.TOO_LARGE, f"{limits.WORKERS} jobs are running already", "wait for some to end")
        self._count += 1
        try:
            worker = await (self._fork() if _FORKS else self._spawn())
            relay = asyncio.create_task(_relay(worker.stderr, channel))
            try:
                (born,) = await worker.receive()
                assert isinstance(born, WorkerStarted)
                worker.pid, worker.timeout = born.pid, job.timeout
                worker.send(job)
                yield worker
            finally:
                worker.kill()
                try:
                    await asyncio.wait([relay], timeout=_LAST_WORDS_SECONDS)
                finally:
                    relay.cancel()
                    for transport in worker.transports:
                        transport.close()
        finally:
            self._count -= 1

    async def close(self) -> None:
        if self._parent:
            self._parent[1].close()

    async def _fork(self) -> Worker:
        if not self._parent or self._parent[0].poll() is not None:
            await self.close()
            ours, theirs = socket.socketpair()
            with theirs:
                command = [*_COMMAND, str(theirs.fileno())]
                quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
                self._parent = subprocess.Popen(command, pass_fds=[theirs.fileno()], **quiet), ours  # type: ignore[call-overload]
        (stdin, jobs), (reports, stdout), (complaints, stderr) = os.pipe(), os.pipe(), os.pipe()
        pipes = [os.fdopen(jobs, "wb", 0), os.fdopen(reports, "rb", 0), os.fdopen(complaints, "rb", 0)]
        try:
            if sys.platform != "win32":
                socket.send_fds(self._parent[1], [b"."], [stdin, stdout, stderr])
        finally:
            for end in (stdin, stdout, stderr):
                os.close(end)
        loop = asyncio.get_running_loop()
        writer, _ = await loop.connect_write_pipe(asyncio.Protocol, pipes[0])
        readers = asyncio.StreamReader(), asyncio.StreamReader()
        worker = Worker(writer, *readers)
        for reader, pipe in zip(readers, pipes[1:], strict=True):
            transport, _ = await loop.connect_read_pipe(partial(asyncio.StreamReaderProtocol, reader), pipe)
            worker.transports.append(transport)
        return worker

    async def _spawn(self) -> Worker:
        """Start a worker as a new process. That is slow, so the next one is started ahead of need."""

        async def start() -> Worker:
            pipe = subprocess.PIPE
            process = await asyncio.create_subprocess_exec(
                *_COMMAND, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=sys.platform != "win32"
            )
            assert process.stdin and process.stdout and process.stderr
            return Worker(process.stdin.transport, process.stdout, process.stderr)

        ready, self._spare = self._spare or start(), asyncio.create_task(start())
        return await ready


async def _relay(stream: asyncio.StreamReader, channel: Channel) -> None:
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    while piece := await stream.read(1 << 16):
        await channel.emit(Note(decoder.decode(piece)))
