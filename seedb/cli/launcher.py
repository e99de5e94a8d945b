"""The Python launcher. It hands the command line to a running daemon, which parses and runs it.

It is the `seedb` command where the native one (launcher/relay.c) could not be compiled, and it takes over
whatever that leaves. Starting Python is most of its time, so it imports nothing but built-in modules: even
`socket` would double it. Whatever the daemon refuses runs in this process instead.
"""

import _socket
import os
import sys

from seedb.common import frames
from seedb.common.build import BUILD
from seedb.common.socket_address import address, is_ours

_INTERRUPTED = 130
# How Windows reports a write to a closed pipe.
_EINVAL = 22


def main() -> int:
    # Open any closed standard stream, or the socket would take its file descriptor.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(spare)
    native, fault = os.environ.pop("_SEEDB_LAUNCHER", ""), os.environ.pop("_SEEDB_FAULT", "")
    try:
        status = _report(int(fault)) if fault else _relay(native)
        if status is None:
            from seedb.cli.standalone import run

            status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        status = 0
    except OSError as failure:
        status = _report(failure.errno or _EINVAL)
    # Tearing down the interpreter takes longer than the command, and a thread may be waiting on stdin.
    os._exit(status)


def write(stream: int, data: bytes) -> None:
    if sys.platform == "win32":
        return _write_on_windows(stream, data)
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(stream, rest) :]
        except BlockingIOError:
            _wait_for([], [stream])
    return None


def _wait_for(readable: list[int], writable: list[int]) -> None:
    """Another program may have made a standard stream non-blocking."""
    import select

    select.select(readable, writable, [])


def _write_on_windows(stream: int, data: bytes) -> None:
    try:
        # For a console this is Python's own writer, which needs no code page.
        with open(stream, "wb", closefd=False) as file:
            file.write(data)
    except OSError as fault:
        raise BrokenPipeError if fault.errno == _EINVAL else fault from None


def read_stdin() -> bytes:
    try:
        with open(0, "rb", buffering=0, closefd=False) as file:
            while (piece := file.read(1 << 16)) is None:
                _wait_for([0], [])
            return piece
    except OSError:
        return b""


def _relay(native: str) -> int | None:
    """The exit status, or None if no daemon took the command."""
    env = dict(os.environ)
    if "_SEEDB_COMPLETE" in env:
        return None
    try:
        cwd = os.getcwd()
        path = address(env, cwd)
        if sys.platform != "win32" and _is_plain_open(sys.argv[1:]) and not os.path.exists(path):
            from seedb.client.first_open import spawn_for_open

            spawn_for_open(env, cwd)
        daemon = _connect(path)
        daemon.sendall(_call(env, cwd, native))
    except OSError:
        return None
    return _follow(daemon)


def _is_plain_open(words: list[str]) -> bool:
    """The usual first command. It needs a daemon and the usual browser, which is known without parsing it."""
    return words[:1] == ["open"] and all(word == "--snap" or not word.startswith("-") for word in words)


if sys.platform == "win32":
    from seedb.common.windows_pipe import PipeClient as _Connection

    _connect = _Connection
else:
    _Connection = _socket.socket

    def _connect(path: str) -> _Connection:
        if not is_ours(path):
            raise PermissionError(path)
        daemon = _socket.socket(_socket.AF_UNIX)
        daemon.connect(path)
        return daemon


def _call(env: dict[str, str], cwd: str, native: str) -> bytes:
    fields = [frames.BUILD + BUILD, frames.LAUNCHER + native, frames.DIRECTORY + cwd]
    fields += [frames.TERMINAL] if os.isatty(1) or os.isatty(2) else []
    fields += [frames.WORD + word for word in sys.argv[1:]]
    fields += [f"{frames.VARIABLE}{name}={value}" for name, value in env.items()]
    return frames.GREETING + frames.frame(frames.CALL, os.fsencode("\0".join(fields) + "\0"))


def _follow(daemon: _Connection) -> int | None:
    header = _receive(daemon, frames.HEADER_BYTES)
    # A dying daemon says nothing, and one that does not know the greeting answers with an error in JSON.
    if not header or header.startswith((frames.REFUSED, b"{")):
        return None
    while header:
        kind, number = frames.parse_header(header)
        if kind == frames.EXIT:
            return number
        if kind == frames.READ:
            import _thread

            _thread.start_new_thread(_feed, (daemon,))
        elif kind in (frames.STDOUT, frames.STDERR) and (text := _receive(daemon, number)) is not None:
            write(1 if kind == frames.STDOUT else 2, text)
        elif kind != frames.STARTED:
            break
        header = _receive(daemon, frames.HEADER_BYTES)
    return _report(0)


def _report(number: int) -> int:
    from seedb.cli.standalone import report_fault

    return report_fault(number, sys.argv[1:])


def _receive(daemon: _Connection, size: int) -> bytes | None:
    """None if the daemon went away first."""
    data = bytearray()
    try:
        while len(data) < size and (piece := daemon.recv(min(size - len(data), 1 << 18))):
            data += piece
    except ConnectionError:
        return None
    return bytes(data) if len(data) == size else None


def _feed(daemon: _Connection) -> None:
    try:
        daemon.sendall(frames.frame(frames.INPUT, read_stdin()))
    except OSError:
        return  # The daemon has gone, and the main thread says so.
