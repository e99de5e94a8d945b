"""Connects to the daemon's Unix socket or named pipe."""

import asyncio
import errno
import socket
import sys
from typing import Any

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.socket_address import is_ours

SANDBOX_HINT = (
    "ask the user to allow seedb's socket (Claude Code: sandbox.network.allowUnixSockets; Codex: "
    "sandbox_workspace_write.network_access), or to add `seedb mcp` as an MCP server, which runs outside it"
)

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


async def connect(address: str) -> Streams | None:
    """A connection, or None if nothing listens there."""
    try:
        return await _open(address)
    except (FileNotFoundError, ConnectionError, NotADirectoryError):
        return None
    except OSError as fault:
        if fault.errno == errno.EPERM:
            raise Error(Code.DAEMON, f"a sandbox refuses the socket {address}", SANDBOX_HINT) from fault
        raise Error(Code.DAEMON, f"cannot reach {address}: {fault}", "check SEEDB_HOME") from fault


def _not_ours(address: str) -> Error:
    return Error(Code.DAEMON, f"{address} belongs to another user", "set your own SEEDB_HOME")


async def _open(address: str) -> Streams:
    if sys.platform == "win32":
        from asyncio.windows_utils import PipeHandle

        from seedb.common.windows_pipe import ForeignPipe, open_pipe

        try:
            pipe = PipeHandle(await asyncio.to_thread(open_pipe, address))
        except ForeignPipe:
            raise _not_ours(address) from None
        loop: Any = asyncio.get_running_loop()
        reader = asyncio.StreamReader(limit=limits.MESSAGE_BYTES)
        protocol = asyncio.StreamReaderProtocol(reader)
        # `create_pipe_connection` would open the pipe itself, for any owner.
        transport = loop._make_duplex_pipe_transport(pipe, protocol, extra={"addr": address})
        return reader, asyncio.StreamWriter(transport, protocol, reader, loop)
    # Some sandboxes refuse every Unix socket. Found out here, that is no daemon's failure to start.
    socket.socket(socket.AF_UNIX).close()
    if not is_ours(address):
        raise _not_ours(address)
    return await asyncio.open_unix_connection(address, limit=limits.MESSAGE_BYTES)
