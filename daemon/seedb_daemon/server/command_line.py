"""Runs a command line for the launcher, with the same parsing and printing as the CLI itself."""

from msgspec import Struct

from seedb.cmdline.parser import parse, wants_json
from seedb.cmdline.printer import ERR, Printer, Screen, Streams, error_text
from seedb.common.errors import Error
from seedb.protocol.base import Records
from seedb_daemon.core.call import Call
from seedb_daemon.core.daemon import Daemon


class CommandLine(Struct):
    words: list[str]
    cwd: str
    env: dict[str, str]
    terminal: bool = False


async def run(daemon: Daemon, line: CommandLine, streams: Streams) -> int | None:
    """The exit status, or None if the command must run in the caller's process."""
    try:
        invocation = parse(line.words, line.env, line.cwd)
    except Error as error:
        streams.write(ERR, error_text(error, wants_json(line.words, line.env)))
        return error.exit_status
    request = invocation.request
    draws = isinstance(request, Records) or invocation.holds_rows
    # Rows that are held back until the end must outlive the daemon and Ctrl-C, if they tell of writes.
    holds_writes = invocation.holds_rows and (request.writes or request.own_timing)
    if request.local or request.needs_terminal or (line.terminal and draws) or holds_writes:
        return None
    printer = Printer(invocation, streams, Screen())
    return await printer.show(Call(daemon, request, invocation.caller, printer).execute())
