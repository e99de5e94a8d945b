"""The `seedb` command. It hands the command line to a running daemon, which has Typer loaded already.

Starting Python is most of a command's time, so this imports nothing but built-in modules: even
`json` and `socket` would double it. Whatever the daemon refuses runs in this process instead.
"""

import _json
import _socket
import os
import sys

from seedb.common.build import BUILD
from seedb.common.socket_address import address, is_ours

_REFUSED = -32001
_INTERRUPTED = 130
# How Windows reports a write to a closed pipe.
_EINVAL = 22


def main() -> int:
    # Open any closed standard stream, or the socket would take its file descriptor.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(spare)
    try:
        status = _relay()
        if status is None:
            from seedb.cli.standalone import run

            status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        status = 0
    except OSError as fault:
        hint = "check the free space where it goes; the command may have run"
        status = _report({"code": "BAD_VALUE", "message": f"cannot print: {fault.strerror}", "hint": hint})
    # Tearing down the interpreter takes longer than the command, and a thread may be waiting on stdin.
    os._exit(status)


def write(stream: int, data: bytes) -> None:
    if sys.platform == "win32":
        return _write_on_windows(stream, data)
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(stream, rest) :]
    return None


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
            return file.read(1 << 16) or b""
    except OSError:
        return b""


def _relay() -> int | None:
    """The exit status, or None if no daemon took the command."""
    env = dict(os.environ)
    if "_SEEDB_COMPLETE" in env:
        return None
    try:
        cwd = os.getcwd()
        daemon = _connect(address(env, cwd))
        daemon.sendall(_call(env, cwd))
    except OSError:
        return None
    return _follow(daemon)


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


def _call(env: dict[str, str], cwd: str) -> bytes:
    quote = _json.encode_basestring_ascii
    words = ",".join(map(quote, sys.argv[1:]))
    variables = ",".join(f"{quote(name)}:{quote(value)}" for name, value in env.items())
    terminal = "true" if os.isatty(1) or os.isatty(2) else "false"
    return (
        f'{{"jsonrpc":"2.0","id":1,"method":"cli","params":{{"version":{quote(BUILD)},'
        f'"words":[{words}],"cwd":{quote(cwd)},"env":{{{variables}}},"terminal":{terminal}}}}}\n'
    ).encode()


class _ScannerContext:
    """The attributes that the C JSON scanner reads from a decoder."""

    strict = False
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


def _follow(daemon: _Connection) -> int | None:
    scan = _json.make_scanner(_ScannerContext)  # type: ignore[arg-type]
    pending = bytearray()
    while piece := _receive(daemon):
        pending += piece
        if b"\n" not in piece:
            continue
        *lines, pending = pending.split(b"\n")
        for line in lines:
            message = scan(line.decode(), 0)[0]
            if "result" in message:
                return int(message["result"])
            if "error" in message:
                if message["error"]["code"] == _REFUSED:
                    return None
                return _report(message["error"]["data"])
            if message["method"] == "$/read":
                import _thread

                _thread.start_new_thread(_feed, (daemon,))
            else:
                stream, text = message["params"]["value"]
                write(stream, text.encode())
    return _report(None)


def _report(error: dict[str, str] | None) -> int:
    from seedb.cli.standalone import report_daemon_fault

    return report_daemon_fault(error, sys.argv[1:])


def _receive(daemon: _Connection) -> bytes:
    try:
        return daemon.recv(1 << 18)
    except ConnectionError:
        return b""


def _feed(daemon: _Connection) -> None:
    import binascii

    piece = binascii.b2a_base64(read_stdin(), newline=False)
    try:
        daemon.sendall(b'{"jsonrpc":"2.0","method":"$/input","params":{"id":1,"value":"%s"}}\n' % piece)
    except OSError:
        return  # The daemon has gone, and the main thread says so.
