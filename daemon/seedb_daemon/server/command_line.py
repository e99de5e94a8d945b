"""Runs a command line for a launcher, with the same parsing and printing as the CLI itself."""

import asyncio
import os
import sys
from collections import defaultdict

from msgspec import Struct

from seedb.cmdline.parser import parse, wants_json
from seedb.cmdline.printer import ERR, Printer, Screen, error_text
from seedb.common import frames, limits
from seedb.common.quoting import without_surrogates
from seedb.protocol import rpc
from seedb.protocol.base import Records
from seedb_daemon.core.call import Call
from seedb_daemon.core.daemon import Daemon
from seedb_daemon.server import builds
from seedb_daemon.server.failures import as_error


class CommandLine(Struct):
    words: list[str]
    cwd: str
    env: dict[str, str]
    terminal: bool
    build: str
    launcher: str

    @classmethod
    def of(cls, call: bytes) -> "CommandLine":
        fields = defaultdict(list)
        for field in without_surrogates(os.fsdecode(call)).split("\0"):
            fields[field[:1]].append(field[1:])
        env = {}
        # The first of two variables with one name counts, as in `os.environ`.
        for name, _, value in (entry.partition("=") for entry in reversed(fields[frames.VARIABLE])):
            env[name.upper() if sys.platform == "win32" else name] = value
        env.pop("", None)
        return cls(
            words=fields[frames.WORD],
            cwd="".join(fields[frames.DIRECTORY]),
            env=env,
            terminal=frames.TERMINAL in fields,
            build="".join(fields[frames.BUILD]),
            launcher="".join(fields[frames.LAUNCHER]),
        )


class Launcher:
    """A connection that began with the launcher's greeting. It is the `Streams` of one command."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._input: asyncio.Queue[bytes] = asyncio.Queue()
        self._asked = False

    async def receive(self, wanted: bytes) -> bytes:
        """The data of the next frame. Anything unexpected counts as a hang-up."""
        try:
            kind, size = frames.parse_header(await self._reader.readexactly(frames.HEADER_BYTES))
            if kind == wanted and size <= limits.MESSAGE_BYTES:
                return await self._reader.readexactly(size)
        except asyncio.IncompleteReadError:
            pass
        raise ConnectionResetError

    async def take_input(self) -> None:
        """Input comes only when asked for, so the socket is always read and a hang-up is seen at once."""
        while True:
            self._input.put_nowait(await self.receive(frames.INPUT))

    def send(self, data: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(data)

    def write(self, stream: int, text: str) -> None:
        data = rpc.bounded(text.encode(errors="replace"), "result")
        self.send(frames.frame(frames.STDERR if stream == ERR else frames.STDOUT, data))

    async def drain(self) -> None:
        await self._writer.drain()

    async def read(self) -> bytes:
        if not self._asked:
            self._asked = True
            self.send(frames.header(frames.READ))
        piece = await self._input.get()
        self._asked = False
        return piece


async def answer(daemon: Daemon, line: CommandLine, launcher: Launcher) -> None:
    try:
        status = await _run(daemon, line, launcher)
    except (Exception, asyncio.CancelledError) as fault:
        error = as_error(fault, daemon)
        launcher.write(ERR, error_text(error, wants_json(line.words, line.env)))
        status = error.exit_status
    launcher.send(frames.header(frames.REFUSED) if status is None else frames.header(frames.EXIT, status))


async def _run(daemon: Daemon, line: CommandLine, launcher: Launcher) -> int | None:
    """The exit status, or None if the command must run in the caller's process."""
    build = builds.behind(line.launcher, line.env, line.build) if line.launcher else line.build
    if daemon.stopping.is_set() or not build or not builds.is_same_code(build):
        return None
    invocation = parse(line.words, line.env, line.cwd)
    request = invocation.request
    draws = isinstance(request, Records) or invocation.holds_rows
    # Rows that are held back until the end must outlive the daemon and Ctrl-C, if they tell of writes.
    holds_writes = invocation.holds_rows and (request.writes or request.own_timing)
    if request.local or request.needs_terminal or (line.terminal and draws) or holds_writes:
        return None
    launcher.send(frames.header(frames.STARTED))
    printer = Printer(invocation, launcher, Screen())
    return await printer.show(Call(daemon, request, invocation.caller, printer).execute())
