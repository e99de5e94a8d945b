"""Connects to the daemon's Unix socket or named pipe."""

import asyncio
import sys

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.socket_address import is_ours

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


async def connect(address: str) -> Streams | None:
    """A connection, or None if nothing listens there."""
    try:
        if not is_ours(address):
            raise Error(Code.DAEMON, f"{address} belongs to another user", "set your own SEEDB_HOME")
        return await _open(address)
    except (FileNotFoundError, ConnectionError, NotADirectoryError):
        return None
    except OSError as fault:
        raise Error(Code.DAEMON, f"cannot reach {address}: {fault}", "check SEEDB_HOME") from fault


async def _open(address: str) -> Streams:
    if sys.platform == "win32":
        loop = asyncio.get_running_loop()
        assert isinstance(loop, asyncio.ProactorEventLoop)
        reader = asyncio.StreamReader(limit=limits.MESSAGE_BYTES)
        protocol = asyncio.StreamReaderProtocol(reader)
        pipe, _ = await loop.create_pipe_connection(lambda: protocol, address)
        return reader, asyncio.StreamWriter(pipe, protocol, reader, loop)
    return await asyncio.open_unix_connection(address, limit=limits.MESSAGE_BYTES)
