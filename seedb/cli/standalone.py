"""Runs a command line in the caller's own process."""

import asyncio
import os
import signal
import sys
import threading
from typing import Any

from seedb.cli import local
from seedb.cli.launcher import read_stdin, write
from seedb.client import calls
from seedb.cmdline.parser import parse, wants_json
from seedb.cmdline.printer import Printer, Screen, error_text
from seedb.common.errors import Code, Error


class OwnStreams:
    def write(self, stream: int, text: str) -> None:
        write(stream, text.encode(errors="replace"))

    async def drain(self) -> None:
        """Nothing to wait for, since `write` blocks while the reader is behind."""

    async def read(self) -> bytes:
        loop = asyncio.get_running_loop()
        piece: asyncio.Future[bytes] = loop.create_future()

        def wait_for_stdin() -> None:
            data = read_stdin()
            if not loop.is_closed():
                loop.call_soon_threadsafe(lambda: None if piece.done() else piece.set_result(data))

        # Not asyncio's thread pool, which would wait for stdin before it lets the program end.
        threading.Thread(target=wait_for_stdin, daemon=True).start()
        return await piece


def run(words: list[str]) -> int:
    words = [_valid(word) for word in words]
    env = {_valid(name): _valid(value) for name, value in os.environ.items()}
    if env.get("_SEEDB_COMPLETE"):
        from seedb.cli.completion import complete

        return complete(env)
    try:
        return asyncio.run(_run(words, env))
    except Error as error:
        return _report(error, words)
    except asyncio.CancelledError:
        return 128 + signal.SIGTERM
    except BrokenPipeError:
        raise
    except Exception as fault:
        if "--debug" in words:
            sys.excepthook(type(fault), fault, fault.__traceback__)
        return _report(Error.unexpected(fault, "repeat it with --debug, and report the output"), words)


def report_daemon_fault(error: dict[str, str] | None, words: list[str]) -> int:
    """Print the error that ended the launcher's call. None means that the daemon went away."""
    return _report(Error(**error) if error else calls.lost(), words)


async def _run(words: list[str], env: dict[str, str]) -> int:
    try:
        cwd = os.getcwd()
    except FileNotFoundError as fault:
        raise Error(Code.USAGE, "the working directory no longer exists", "cd to another") from fault
    invocation = parse(words, env, cwd)
    screen = Screen(out=os.isatty(1), err=os.isatty(2))
    printer = Printer(invocation, OwnStreams(), screen)
    request, caller = invocation.request, invocation.caller
    caller.terminal = request.needs_terminal and os.isatty(0)
    running: Any = local.run(invocation, printer) if request.local else calls.call(request, caller, printer)
    if invocation.holds_rows:
        _cancel_on_sigterm()
    return await printer.show(running)


def _cancel_on_sigterm() -> None:
    """Make SIGTERM end the command as Ctrl-C does, which prints the rows so far. A second one kills."""
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task

    def cancel(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        loop.call_soon_threadsafe(task.cancel)

    signal.signal(signal.SIGTERM, cancel)


def _report(error: Error, words: list[str]) -> int:
    OwnStreams().write(2, error_text(error, wants_json(words, dict(os.environ))))
    return error.exit_status


def _valid(text: str) -> str:
    """Bytes that were not UTF-8 become U+FFFD, as they do through the launcher."""
    return "".join("\ufffd" if "\ud800" <= char <= "\udfff" else char for char in text)
