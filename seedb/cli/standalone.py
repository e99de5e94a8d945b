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
from seedb.common.quoting import without_surrogates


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
    words = [without_surrogates(word) for word in words]
    env = {without_surrogates(name): without_surrogates(value) for name, value in os.environ.items()}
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


def report_fault(number: int, words: list[str]) -> int:
    """Print why a launcher's call ended: the errno of a failure to print, or 0 if the daemon went away."""
    hint = "check the free space where it goes; the command may have run"
    unprinted = Error(Code.BAD_VALUE, f"cannot print: {os.strerror(number)}", hint)
    return _report(unprinted if number else calls.lost(), words)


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
        cancel_on_sigterm()
    return await printer.show(running)


def cancel_on_sigterm() -> None:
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
