"""Starts Chrome with a debugging pipe: it opens no port, and ends when the daemon does."""

import asyncio
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import IO

from seedb.common import limits
from seedb_daemon.browsers.cdp import Connection

FLAG = "--remote-debugging-pipe"


class _MessageSplitter(asyncio.Protocol):
    """Splits what Chrome writes at each NUL, and keeps no message that is over the limit."""

    def __init__(self, connection: Connection, ended: Callable[[], None]) -> None:
        self._connection = connection
        self._ended = ended
        self._pieces: list[bytes] = []
        self._size = 0

    def data_received(self, data: bytes) -> None:
        *ends, rest = data.split(b"\0")
        for end in ends:
            message, whole = b"".join([*self._pieces, end]), self._size <= limits.BROWSER_MESSAGE_BYTES
            self._pieces, self._size = [], 0
            if whole:
                self._connection.receive(message)
        if self._size <= limits.BROWSER_MESSAGE_BYTES:
            self._pieces.append(rest)
            self._size += len(rest)
            if self._size > limits.BROWSER_MESSAGE_BYTES:
                self._connection.skip(b"".join(self._pieces[:32]))
                self._pieces = []

    def connection_lost(self, exc: Exception | None) -> None:
        self._ended()


async def start(
    command: list[str], env: dict[str, str], log: IO[bytes], ended: Callable[[Connection], None]
) -> tuple[subprocess.Popen[bytes], Connection]:
    """Run the command. `ended` is called when Chrome closes its end of the pipe."""
    loop = asyncio.get_running_loop()
    (its_input, our_output), (our_input, its_output) = os.pipe(), os.pipe()
    # Unbuffered, and closed by the transports below.
    reading, writing = open(our_input, "rb", 0), open(our_output, "wb", 0)  # noqa: SIM115
    try:
        process = _spawn([*command, FLAG], env, log, its_input, its_output)
    finally:
        os.close(its_input)
        os.close(its_output)
    if sys.platform == "win32":
        # Windows cannot wait on an anonymous pipe, so threads do.
        writer = ThreadPoolExecutor(1)
        connection = Connection(lambda message: writer.submit(writing.write, message + b"\0"))
        connection.root.on("closed", lambda: writer.submit(writing.close))
        frames = _MessageSplitter(connection, lambda: ended(connection))
        threading.Thread(target=_pump, args=(reading, frames, loop), daemon=True).start()
    else:
        transport, _ = await loop.connect_write_pipe(asyncio.Protocol, writing)
        connection = Connection(lambda message: transport.write(message + b"\0"))
        connection.root.on("closed", transport.close)
        await loop.connect_read_pipe(lambda: _MessageSplitter(connection, lambda: ended(connection)), reading)
    return process, connection


def _pump(reading: IO[bytes], frames: _MessageSplitter, loop: asyncio.AbstractEventLoop) -> None:
    with reading:
        while data := reading.read(1 << 18):
            loop.call_soon_threadsafe(frames.data_received, data)
    loop.call_soon_threadsafe(frames.connection_lost, None)


# Chrome wants the pipe as descriptors 3 and 4, which Popen cannot arrange. They arrive as stdin and
# stdout, and a shell moves them.
_MOVE_PIPE = 'exec "$0" "$@" 3<&0 4>&1 </dev/null >&2'


def _spawn(
    command: list[str], env: dict[str, str], log: IO[bytes], reads: int, writes: int
) -> subprocess.Popen[bytes]:
    if sys.platform == "win32":
        import msvcrt

        handles = [msvcrt.get_osfhandle(reads), msvcrt.get_osfhandle(writes)]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        command = [*command, f"--remote-debugging-io-pipes={handles[0]},{handles[1]}"]
        inherit = subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})
        return subprocess.Popen(command, env=env, stdout=log, stderr=log, startupinfo=inherit)
    moved = ["/bin/sh", "-c", _MOVE_PIPE, *command]
    return subprocess.Popen(moved, env=env, stdin=reads, stdout=writes, stderr=log, start_new_session=True)
